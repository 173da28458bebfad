pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET GLOBAL assimp)
find_package(Iconv REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
thud_library(thud_io SOURCES ${sources} INCLUDES . LINK PkgConfig::JANSSON PkgConfig::ASSIMP Iconv::Iconv USES thud)
