# The benchmark. Each NAME_section.c here defines `void NAME_section(Bench *)`, and each file in peers/ belongs to the
# engine that its name starts with. Peers are used if they are installed: point CMAKE_PREFIX_PATH at them.
file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB sections RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_section.c)
list(TRANSFORM sections REPLACE "(.*)_section.c" "SECTION(\\1)\n")
string(JOIN "" sections ${sections})
file(CONFIGURE OUTPUT sections.inc CONTENT "${sections}")

add_executable(thud_bench EXCLUDE_FROM_ALL ${sources})
target_include_directories(thud_bench PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(thud_bench PRIVATE thud thud_io ${system_libraries})

# Each peer's adapters are a library of their own, so that its compiler flags reach nothing else.
function(add_peer name library)
  file(GLOB adapters CONFIGURE_DEPENDS peers/${name}*.c peers/${name}*.cpp)
  if(NOT adapters)
    return()
  endif()
  add_library(peer_${name} STATIC EXCLUDE_FROM_ALL ${adapters})
  target_include_directories(peer_${name} PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(peer_${name} PRIVATE ${library})
  set_target_properties(peer_${name} PROPERTIES CXX_STANDARD 17)
  target_link_libraries(thud_bench PRIVATE peer_${name})
  string(TOUPPER ${name} upper)
  target_compile_definitions(thud_bench PRIVATE HAVE_${upper})
endfunction()

find_package(Threads)
find_package(box3d CONFIG QUIET)
if(TARGET box3d::box3d)
  add_peer(box3d box3d::box3d)
endif()

find_package(embree 3...<5 CONFIG QUIET)
if(TARGET embree)
  add_peer(embree embree)
  target_compile_definitions(peer_embree PRIVATE EMBREE_MAJOR=${embree_VERSION_MAJOR})
endif()

find_package(Jolt CONFIG QUIET)
if(TARGET Jolt::Jolt)
  enable_language(CXX)
  add_peer(jolt Jolt::Jolt)
  # Jolt's headers must see the settings that its library was built with.
  target_compile_definitions(peer_jolt PRIVATE NDEBUG)
  target_compile_options(peer_jolt PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-fno-rtti>)
endif()

find_package(Bullet MODULE QUIET)
if(BULLET_FOUND)
  enable_language(CXX)
  add_peer(bullet "${BULLET_LIBRARIES}")
  target_include_directories(peer_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()
