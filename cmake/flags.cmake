# Compiler settings for every target in this project. None reaches a project that embeds Thud.

set(CMAKE_C_STANDARD 17)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
  endif()
  if(NOT THUD_ONE_FILE AND NOT MSVC)
    # A developer's build is for debugging and profiling too.
    set(CMAKE_C_FLAGS_RELEASE "-O2 -g -DNDEBUG")
  endif()
endif()

# THUD_WARNINGS is the stricter set, for the libraries and the command.
if(MSVC)
  set(common /W3 /fp:precise /utf-8 /D_CRT_SECURE_NO_WARNINGS $<$<BOOL:${THUD_WERROR}>:/WX>)
  set(THUD_WARNINGS "")
else()
  # These undo an embedding project's fast-math. -fno-math-errno changes no result: a square root is one instruction.
  set(common -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wvla -Wundef $<$<BOOL:${THUD_WERROR}>:-Werror>
             -fno-fast-math -ffp-contract=off -fno-math-errno)
  # clang takes -Wdouble-promotion to mean even an assignment to a double.
  set(THUD_WARNINGS -Wconversion -Wmissing-prototypes $<$<C_COMPILER_ID:GNU>:-Wdouble-promotion>
                    $<$<C_COMPILER_ID:Clang>:-Wcomma>)
endif()
if(EMSCRIPTEN)
  # clang 14 can give wrong results in WebAssembly when it lets local variables share their places on the stack.
  add_compile_options(-msimd128 "SHELL:-mllvm -no-stack-coloring")
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${common}>")
