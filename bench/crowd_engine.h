// A crowd of characters that ignore each other, in any engine.
#ifndef BENCH_CROWD_ENGINE_H
#define BENCH_CROWD_ENGINE_H

#include "level.h"

#ifdef __cplusplus
extern "C" {
#endif

// The characters are those of thud_character_defaults(), stepped 60 times a second.
typedef struct CrowdEngine {
    const char *name;
    void *(*create)(const Bench *bench, const Level *level, const thud_vec3 *starts, size_t count);
    void (*destroy)(void *crowd);
    // Puts them back at their starts.
    void (*restart)(void *crowd, const thud_vec3 *starts);
    // One step, with an input for each.
    void (*step)(void *crowd, const thud_input *inputs);
    thud_vec3 (*position)(const void *crowd, size_t index);
} CrowdEngine;

extern const CrowdEngine jolt_crowd_engine;

#ifdef __cplusplus
}
#endif

#endif
