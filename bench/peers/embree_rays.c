// Embree's single rays, with its default settings.
#include "ray_engine.h"

#include <stdlib.h>
#include <string.h>

#if EMBREE_MAJOR == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

static void *create_scene(const Bench *bench, const Level *level) {
    (void)bench;
    RTCDevice device = rtcNewDevice("threads=1");
    bench_require(device != NULL, "Embree did not start");
    RTCScene scene = rtcNewScene(device);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, level->vertex_count),
           level->vertices, 12 * level->vertex_count);
    memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, level->triangle_count),
           level->indices, 12 * level->triangle_count);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcCommitScene(scene);
    rtcReleaseGeometry(mesh);
    rtcReleaseDevice(device);
    return scene;
}

static void destroy_scene(void *scene) { rtcReleaseScene(scene); }

static void cast_rays(void *scene, const thud_ray *rays, size_t count, float *distances) {
#if EMBREE_MAJOR == 3
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
#endif
    for (size_t i = 0; i < count; i++) {
        thud_vec3 from = rays[i].origin, along = rays[i].direction;
        struct RTCRayHit cast;
        cast.ray = (struct RTCRay){from.x, from.y, from.z, 0, along.x, along.y, along.z, 0, rays[i].length, ~0U, 0, 0};
        cast.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if EMBREE_MAJOR == 3
        rtcIntersect1(scene, &context, &cast);
#else
        rtcIntersect1(scene, &cast, NULL);
#endif
        distances[i] = cast.hit.geomID == RTC_INVALID_GEOMETRY_ID ? -1 : cast.ray.tfar;
    }
}

const RayEngine EMBREE_RAYS = {"Embree", create_scene, destroy_scene, cast_rays};
