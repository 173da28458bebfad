#include "ray_engine.h"

static void *create_world(const Bench *bench, const Level *level) {
    thud_world_def def = bench_world_defaults(bench);
    thud_world *world = bench_world(&def);
    level_add(world, level);
    return world;
}

static void destroy_world(void *world) { thud_world_destroy(world); }

static void cast_rays(void *world, const thud_ray *rays, size_t count, float *distances) {
    thud_hit hit;
    for (size_t i = 0; i < count; i++) distances[i] = thud_cast_ray(world, rays[i], NULL, &hit) ? hit.distance : -1;
}

size_t ray_engines(const RayEngine *engines[MAX_RAY_ENGINES]) {
    static const RayEngine thud = {"Thud", create_world, destroy_world, cast_rays};
    size_t count = 0;
    engines[count++] = &thud;
#ifdef HAVE_JOLT
    engines[count++] = &JOLT_RAYS;
#endif
#ifdef HAVE_BOX3D
    engines[count++] = &BOX3D_RAYS;
#endif
#ifdef HAVE_EMBREE
    engines[count++] = &EMBREE_RAYS;
#endif
    return count;
}
