// What the mesh and ray sections ask of each engine, through its own public interface and on one thread.
#ifndef BENCH_RAY_ENGINE_H
#define BENCH_RAY_ENGINE_H

#include "level.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct RayEngine {
    const char *name;
    // A world whose one body is the level, ready for queries.
    void *(*create)(const Bench *bench, const Level *level);
    void (*destroy)(void *world);
    // Finds each ray's closest hit and its normal. Writes the distance, or -1 for a miss.
    void (*cast)(void *world, const thud_ray *rays, size_t count, float *distances);
} RayEngine;

extern const RayEngine JOLT_RAYS, BOX3D_RAYS, EMBREE_RAYS;

enum { MAX_RAY_ENGINES = 4 };

// Thud, and then the peers that are installed. Gives how many.
size_t ray_engines(const RayEngine *engines[MAX_RAY_ENGINES]);

#ifdef __cplusplus
}
#endif

#endif
