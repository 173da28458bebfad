pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.14)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET GLOBAL assimp)
find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)
find_package(meshoptimizer REQUIRED)
set_target_properties(meshoptimizer::meshoptimizer PROPERTIES IMPORTED_GLOBAL ON) # the tests encode with it

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
thud_library(thud_io SOURCES ${sources} INCLUDES . USES thud
             LINK PkgConfig::JANSSON PkgConfig::ASSIMP Iconv::Iconv ZLIB::ZLIB meshoptimizer::meshoptimizer)
