file(GLOB sources CONFIGURE_DEPENDS command/*.c)
add_library(thud_options STATIC ${sources})
target_include_directories(thud_options PUBLIC .)
target_compile_options(thud_options PRIVATE ${THUD_WARNINGS})
target_link_libraries(thud_options PUBLIC thud_io)

file(GLOB sources CONFIGURE_DEPENDS main.c run/*.c inspect/*.c)
add_executable(thud_command ${sources})
target_compile_options(thud_command PRIVATE ${THUD_WARNINGS})
target_link_libraries(thud_command PRIVATE thud_options PkgConfig::JANSSON)

# Defines thud_window where the OpenGL packages are installed. Without them the command offers only `run` and `inspect`.
include(window.cmake OPTIONAL)
if(TARGET thud_window)
  target_compile_definitions(thud_command PRIVATE HAS_WINDOW)
  target_link_libraries(thud_command PRIVATE thud_window)
endif()
