if(UNIX AND TARGET thud_command)
  add_test(NAME app_inspect_test COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/inspect_test.sh $<TARGET_FILE:thud_command>)
endif()

if(NOT TARGET thud_window)
  return()
endif()

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(app_${name} ${source})
  target_link_libraries(app_${name} PRIVATE thud_window cmocka)
  add_test(NAME app_${name} COMMAND app_${name})
endforeach()
# OpenGL drivers keep memory to the end.
set_tests_properties(app_render_test PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

if(UNIX AND NOT APPLE)
  add_test(NAME app_no_display_test COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/no_display_test.sh $<TARGET_FILE:thud_command>)
  add_test(NAME app_window_test COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh $<TARGET_FILE:thud_command>)
  # Both run on a software renderer. The second is skipped without Xvfb and xdotool.
  set_tests_properties(app_no_display_test app_window_test PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77)
endif()
