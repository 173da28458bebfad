// The one place where the stb libraries are compiled.
#ifndef __clang_analyzer__
#define STB_DS_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#endif
#include <stb_ds.h>
#include <stb_image_write.h>
#include <stb_perlin.h>
