/** @file
 * Errors, memory, handles and limits: what every other header builds on.
 *
 * Three rules hold throughout the API.
 * - A call that fails changes nothing, and says why in a ::thud_error.
 * - A definition (`thud_..._def`) starts from its `thud_..._defaults()` function.
 * - Structs grow at their ends. Recompile for a new release; the shared library's soname rises when a layout changes.
 */
#ifndef THUD_BASE_H
#define THUD_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** @cond */
#if defined(_WIN32) && defined(THUD_BUILDING_SHARED)
#define THUD_LINKAGE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define THUD_LINKAGE __attribute__((visibility("default")))
#else
#define THUD_LINKAGE
#endif
#ifdef __cplusplus
#define THUD_API extern "C" THUD_LINKAGE
#else
#define THUD_API THUD_LINKAGE
#endif
/** @endcond */

#define THUD_VERSION_MAJOR 1 /**< Source keeps compiling within one major version. */
#define THUD_VERSION_MINOR 1 /**< Rises with new features. */
#define THUD_VERSION_PATCH 0 /**< Rises with fixes. */

#define THUD_MAX_COORDINATE 1.0e6f /**< Metres from the origin on each axis; also the largest size. */
#define THUD_MIN_SIZE 1.0e-4f      /**< Metres: the smallest radius or edge of a shape. */
#define THUD_MAX_SPEED 1.0e5f      /**< Metres a second. */
#define THUD_MAX_SPIN 1.0e4f       /**< Radians a second. */
#define THUD_MAX_BODIES 16000000   /**< Bodies, and likewise joints, in one world. */
#define THUD_MAX_THREADS 64        /**< Workers in one world. */

/** The linked library's version, such as "1.1.0". */
THUD_API const char *thud_version(void);

/** How a call ended. Zero is success. */
typedef enum thud_result {
    THUD_OK = 0,             /**< It worked. */
    THUD_ERROR_ARGUMENT = 1, /**< A value is missing, not finite or out of range. */
    THUD_ERROR_HANDLE = 2,   /**< A handle is null, or what it named is destroyed. */
    THUD_ERROR_MEMORY = 3,   /**< The allocator refused. */
    THUD_ERROR_LIMIT = 4,    /**< A stated limit was passed, or a buffer is too small. */
    THUD_ERROR_SYSTEM = 5,   /**< The processor or system lacks something, or a file operation failed. */
    THUD_ERROR_DATA = 6      /**< A file or buffer is damaged, too new, or from another scene. */
} thud_result;

/** Why a call failed. Calls on a world keep theirs in it: see thud_world_error(). */
typedef struct thud_error {
    thud_result code;  /**< The kind of failure. */
    char message[508]; /**< One sentence that names the argument and the cause. */
} thud_error;

/** Where memory comes from. All zero means the C library. A world never makes two calls at once. */
typedef struct thud_allocator {
    /** Gives `size` bytes at a multiple of `alignment` (a power of two, at most 64), or NULL. */
    void *(*allocate)(void *context, size_t size, size_t alignment);
    /** Takes back what `allocate` gave, with the size that was asked for. */
    void (*release)(void *context, void *memory, size_t size);
    void *context; /**< Passed to both. */
} thud_allocator;

/** An instruction set. All give the same bits. */
typedef enum thud_simd {
    THUD_SIMD_AUTO = 0,   /**< The widest that this processor has. */
    THUD_SIMD_SCALAR = 1, /**< Plain C. */
    THUD_SIMD_SSE2 = 2,   /**< x86, 4 lanes. */
    THUD_SIMD_AVX2 = 3,   /**< x86, 8 lanes. */
    THUD_SIMD_AVX512 = 4, /**< x86, 16 lanes. */
    THUD_SIMD_NEON = 5,   /**< 64-bit Arm, 4 lanes. */
    THUD_SIMD_SIMD128 = 6 /**< WebAssembly, 4 lanes. */
} thud_simd;

/** Whether this build can run `simd` on this processor. */
THUD_API bool thud_simd_supported(thud_simd simd);

/** "auto", "scalar", "sse2", "avx2", "avx512", "neon" or "simd128"; NULL for any other value. */
THUD_API const char *thud_simd_name(thud_simd simd);

/** A simulation. Worlds share nothing, so each may live on its own thread. */
typedef struct thud_world thud_world;

/** Names a body in one world. */
typedef struct thud_body {
    uint64_t id; /**< Zero for none. Equal ids are the same body. */
} thud_body;

/** Names a character in one world. */
typedef struct thud_character {
    thud_body body; /**< The character as queries, events and `thud_body_` functions know it. */
} thud_character;

/** Names a joint in one world. */
typedef struct thud_joint {
    uint64_t id; /**< Zero for none. Equal ids are the same joint. */
} thud_joint;

#endif
