file(GLOB sources CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/io)
  target_compile_definitions(${name} PRIVATE _DEFAULT_SOURCE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                                             THUD_COMMAND="$<TARGET_FILE:thud_command>")
  target_link_libraries(${name} PRIVATE thud_io cmocka PkgConfig::JANSSON PkgConfig::ASSIMP meshoptimizer::meshoptimizer
                                        ${system_libraries})
  add_test(NAME ${name} COMMAND ${name})
endforeach()
add_dependencies(run_test thud_command)
add_dependencies(progress_test thud_command)
