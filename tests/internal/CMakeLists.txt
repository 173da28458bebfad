# Tests of geometry that the public API shows only through its effects. The one-file library hides internal names, so
# beside it these link their own copy of the rooms that they need.
set(library thud)
if(THUD_ONE_FILE)
  list(FILTER core_files INCLUDE REGEX "/src/(base|simd|geometry)/")
  thud_separate_sources(sources)
  set(library thud_geometry)
  add_library(${library} STATIC ${sources})
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  # The world's tests read its structs, but call no internal function.
  target_link_libraries(${name} PRIVATE $<IF:$<STREQUAL:${name},world_lists_test>,thud,${library}> cmocka
                                        ${system_libraries})
  add_test(NAME ${name} COMMAND ${name})
endforeach()
