# libthud, from the generated thud.c or file by file.

file(GLOB_RECURSE core_files CONFIGURE_DEPENDS src/*.c src/*.h src/*.inl include/thud/*.h)
set(two_files ${PROJECT_BINARY_DIR}/two-files)
add_custom_command(
  OUTPUT ${two_files}/thud.c ${two_files}/thud.h
  COMMAND ${CMAKE_COMMAND} -D OUTPUT=${two_files} -P ${CMAKE_CURRENT_LIST_DIR}/two_files.cmake
  DEPENDS ${core_files} ${CMAKE_CURRENT_LIST_DIR}/two_files.cmake ${CMAKE_CURRENT_LIST_DIR}/file_scope_names.cmake
  VERBATIM)
add_custom_target(thud_two_files DEPENDS ${two_files}/thud.c)

# Gives each *.wide.c a small file for each instruction set.
function(thud_separate_sources result)
  set(sets SCALAR)
  if(EMSCRIPTEN)
    list(APPEND sets SIMD128)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    list(APPEND sets SSE2 AVX2 AVX512)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|ARM64|arm64)$")
    list(APPEND sets NEON)
  endif()
  if(NOT MSVC)
    set(flags_AVX2 -mavx2)
    set(flags_AVX512 -mavx512f -mavx512vl)
  endif()

  set(sources "")
  foreach(file IN LISTS core_files)
    if(file MATCHES "([^/]+)\\.wide\\.c$")
      foreach(set IN LISTS sets)
        set(wrapper ${PROJECT_BINARY_DIR}/wide/${CMAKE_MATCH_1}_${set}.c)
        file(CONFIGURE OUTPUT ${wrapper} CONTENT "#define WIDE_${set}\n#include \"${file}\"\n")
        set_source_files_properties(${wrapper} PROPERTIES COMPILE_OPTIONS "${flags_${set}}")
        list(APPEND sources ${wrapper})
      endforeach()
    elseif(file MATCHES "\\.c$")
      list(APPEND sources ${file})
    endif()
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

if(NOT WIN32 AND NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  set(system_libraries m ${CMAKE_THREAD_LIBS_INIT})
endif()

if(THUD_ONE_FILE)
  thud_library(thud SOURCES ${two_files}/thud.c LINK ${system_libraries})
  add_dependencies(thud thud_two_files)
  if(TARGET thud_shared)
    add_dependencies(thud_shared thud_two_files)
  endif()
else()
  thud_separate_sources(sources)
  thud_library(thud SOURCES ${sources} INCLUDES ${PROJECT_SOURCE_DIR}/src LINK ${system_libraries})
endif()
