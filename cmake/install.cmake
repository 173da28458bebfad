# What `cmake --install` and CPack lay out.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/thud)

# The .pc files find their prefix from where they lie, so that an installed tree can be moved.
file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM system_libraries REPLACE "^m$" -lm OUTPUT_VARIABLE pc_system_libraries)
list(JOIN pc_system_libraries " " pc_system_libraries)

function(thud_install_library name)
  string(REPLACE "_" "-" file_name ${name})
  set(targets ${name})
  if(TARGET ${name}_shared)
    list(APPEND targets ${name}_shared)
  endif()
  install(TARGETS ${targets} EXPORT ${file_name}-targets)
  install(EXPORT ${file_name}-targets NAMESPACE thud:: DESTINATION ${package_folder})
  configure_file(cmake/${file_name}.pc.in ${file_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${file_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

thud_install_library(thud)
install(DIRECTORY include/thud TYPE INCLUDE PATTERN io.h EXCLUDE)
install(FILES ${two_files}/thud.c ${two_files}/thud.h DESTINATION ${CMAKE_INSTALL_DATADIR}/thud/two-files)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)

configure_package_config_file(cmake/thud-config.cmake.in thud-config.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(thud-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/thud-config.cmake ${PROJECT_BINARY_DIR}/thud-config-version.cmake
        DESTINATION ${package_folder})

if(NOT THUD_CORE_ONLY)
  # libthud-io finds libthud beside itself.
  set_target_properties(thud_io_shared PROPERTIES INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
  thud_install_library(thud_io)
  install(FILES include/thud/io.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/thud)
  install(TARGETS thud_command)
  install(DIRECTORY scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/thud)
  install(FILES docs/thud.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
  if(DPKG_SHLIBDEPS AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_VENDOR "The Thud authors")
  set(CPACK_PACKAGE_CONTACT "The Thud authors")
  set(CPACK_PACKAGE_DESCRIPTION "Characters, rigid bodies, joints, projectiles and queries for games, in C.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  if(NOT THUD_CORE_ONLY)
    # OpenGL is loaded at run time, and the -dev packages are for linking libthud-io.
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgl1, libegl1, libassimp-dev, libjansson-dev, pkg-config")
  endif()
  include(CPack)
endif()
