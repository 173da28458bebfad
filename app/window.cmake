# thud_window: everything of the command that draws. It is left undefined where a package is missing.
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(WINDOW QUIET IMPORTED_TARGET glfw3>=3.3 epoxy)
endif()
find_path(CGLM_FOLDER cglm/cam.h)
find_path(STB_FOLDER stb_ds.h PATH_SUFFIXES stb)
if(NOT WINDOW_FOUND OR NOT CGLM_FOLDER OR NOT STB_FOLDER)
  message(STATUS "thud play and thud view are left out: they need GLFW 3.3, libepoxy, cglm and stb")
  return()
endif()

set(here ${CMAKE_CURRENT_LIST_DIR})
file(GLOB window_sources CONFIGURE_DEPENDS ${here}/window/*.c ${here}/render/*.c ${here}/level/*.c ${here}/game/*.c
     ${here}/view/*.c)
file(GLOB embedded CONFIGURE_DEPENDS ${here}/render/shaders/*.glsl ${here}/../scenes/*.json)
list(FILTER embedded EXCLUDE REGEX "\\.schema\\.json$")
set(embedded_source ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c)
add_custom_command(
  OUTPUT ${embedded_source}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded}" -DOUTPUT=${embedded_source} -P ${here}/window/embed.cmake
  DEPENDS ${embedded} ${here}/window/embed.cmake
  VERBATIM)

add_library(thud_window STATIC ${window_sources} ${embedded_source})
# stb_ds's hash maps need `typeof`.
set_target_properties(thud_window PROPERTIES C_EXTENSIONS ON)
target_include_directories(thud_window PUBLIC ${here})
target_include_directories(thud_window SYSTEM PUBLIC ${CGLM_FOLDER} ${STB_FOLDER})
target_compile_definitions(thud_window PUBLIC GLFW_INCLUDE_NONE)
target_compile_options(thud_window PRIVATE ${THUD_WARNINGS})
if(NOT MSVC)
  # stb shifts into the sign bit on purpose.
  set_source_files_properties(${here}/window/stb.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=undefined)
endif()
target_link_libraries(thud_window PUBLIC thud_options thud_io thud PkgConfig::WINDOW)
