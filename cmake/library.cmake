# thud_library(NAME SOURCES ... [INCLUDES ...] [LINK ...] [USES thud])
#
# Makes the static library NAME and, for installing, the shared library NAME_shared. LINK is what they need of the
# system, and USES is another of Thud's libraries, which each takes in its own kind.
#
# Internal names have no prefix. Compiling a library as one file, with INTERNAL as `static`, keeps them from a
# game's linker, and lets the compiler inline across files.
function(thud_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "USES" "SOURCES;INCLUDES;LINK")
  list(LENGTH arg_SOURCES count)
  if(THUD_ONE_FILE AND count GREATER 1)
    thud_join_sources(${name} arg_SOURCES)
  endif()

  add_library(${name} STATIC ${arg_SOURCES})
  set(targets ${name})
  if(THUD_INSTALL AND NOT EMSCRIPTEN)
    if(WIN32)
      add_library(${name}_shared SHARED ${arg_SOURCES})
      target_compile_definitions(${name}_shared PRIVATE THUD_BUILDING_SHARED)
    else()
      add_library(${name}_shared SHARED $<TARGET_OBJECTS:${name}>)
    endif()
    set_target_properties(${name}_shared PROPERTIES VERSION ${THUD_SOVERSION}.${PROJECT_VERSION} SOVERSION ${THUD_SOVERSION})
    list(APPEND targets ${name}_shared)
  endif()

  string(REPLACE "_" "-" file_name ${name})
  foreach(target IN LISTS targets)
    string(REGEX REPLACE "^thud_" "" short_name ${target})
    add_library(thud::${short_name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name} EXPORT_NAME ${short_name}
                                               POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    target_include_directories(${target} PRIVATE ${arg_INCLUDES} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_compile_options(${target} PRIVATE ${THUD_WARNINGS} $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    target_link_libraries(${target} PRIVATE ${arg_LINK})
    if(arg_USES)
      string(REPLACE ${name} ${arg_USES} used ${target})
      target_link_libraries(${target} PUBLIC ${used})
    endif()
  endforeach()
  if(MSVC)
    # The DLL's import library has the plain name.
    set_target_properties(${name} PROPERTIES OUTPUT_NAME ${file_name}-static)
  endif()
  set_property(GLOBAL APPEND PROPERTY THUD_LIBRARIES ${targets})
endfunction()

# Replaces the list named `sources` with one file that includes them all.
function(thud_join_sources name sources)
  set(text "#define _DEFAULT_SOURCE\n#define INTERNAL static\n")
  foreach(source IN LISTS ${sources})
    cmake_path(ABSOLUTE_PATH source)
    string(APPEND text "#include \"${source}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${name}.c CONTENT "${text}" @ONLY)
  set(${sources} ${CMAKE_CURRENT_BINARY_DIR}/${name}.c PARENT_SCOPE)
endfunction()
