// The wide searches of a mesh, and the scalar tests that they share. cast.h is the way in from other layers.
#ifndef COLLISION_MESH_CAST_H
#define COLLISION_MESH_CAST_H

#include "collision/cast.h"
#include "collision/convex.h"
#include "shapes/mesh/mesh.h"
#include "simd/dispatch.h"

// In the mesh's own space, where the direction need not be of unit length. Only hits from `start` to `end` count.
typedef struct MeshRay {
    Vec3 origin, direction;
    float start, end;
    bool any; // the first hit found will do
} MeshRay;

typedef struct MeshCrossing {
    Vec3 corners[3];
    Vec3 weights; // of the corners, in any proportion
    float distance;
    uint32_t id;
} MeshCrossing;

DECLARE_WIDE(bool, mesh_ray, (const Mesh *mesh, const MeshRay *ray, MeshCrossing *crossing));
DECLARE_WIDE(void, mesh_rays, (PlacedShape target, const thud_ray *rays, uint32_t count, bool any, RayFinds *finds));
DECLARE_WIDE(void, describe_ray_hits,
             (PlacedShape target, const thud_ray *rays, const RayFinds *finds, const thud_hit *blank, thud_hit *hits));

static inline Vec3 direction_back(const Transform *transform, Vec3 direction) {
    return v3_div(quat_unrotate(transform->rotation, direction), transform->scale);
}

ALWAYS_INLINE void ray_in_mesh(const Transform *transform, const thud_ray *ray, MeshRay *own) {
    own->start = 0;
    own->end = ray->length;
    own->any = false;
    if (transform_is_translation(transform)) {
        own->origin = v3_sub(ray->origin, transform->position);
        own->direction = ray->direction;
    } else {
        own->origin = inverse_transform_point(transform, ray->origin);
        own->direction = direction_back(transform, ray->direction);
    }
}

// A hit's distance is found again from the triangle's plane, in doubles, as a huge triangle blurs the first one.
typedef struct PlaneCrossing {
    Vec3 normal; // against the ray
    float side;  // one from the front, and minus one from behind
    float distance;
    bool is_steep; // or else the distance is of no use
} PlaneCrossing;

ALWAYS_INLINE PlaneCrossing cross_plane(const Vec3 corners[3], Vec3 origin, Vec3 direction) {
    DVec3 area = d3_area(corners);
    double rate = d3_dot(area, d3_of(direction)), square = d3_length_squared(area);
    return (PlaneCrossing){d3_rounded(d3_scale(area, copysign(1 / sqrt(square), -rate))), copysignf(1, (float)-rate),
                           (float)(d3_dot(area, d3_sub(d3_of(corners[0]), d3_of(origin))) / rate),
                           rate * rate > 1e-8 * square * (double)v3_length_squared(direction)};
}

// A convex thing in search of the best hit, which may be one of several parts or targets. Its coordinates, and the
// hit's, are along the world's axes from `origin`.
typedef struct Probe {
    Convex convex;
    Vec3 origin;
    float rounding; // of the origin: a sweep from where another stopped may start this far in
    // It lies within `convex.radius` of this box, and for a sphere, capsule or box fills that exactly.
    Vec3 centre;
    Mat3 half_axes;

    const Sweep *sweep; // NULL in a search for the nearest
    float limit;        // no hit counts that is further than this
    float gap;          // at a sweep's hit
    bool found;
    Hit hit;
} Probe;

DECLARE_WIDE(void, mesh_sweep, (PlacedShape target, Probe *probe));
DECLARE_WIDE(void, mesh_nearest, (PlacedShape target, Probe *probe));

// A triangle in a probe's coordinates.
typedef struct ProbeTriangle {
    Vec3 corners[3];
    uint32_t id, edges;
    bool mirrored;
} ProbeTriangle;

// Each keeps the hit if it counts, and is the best yet.
INTERNAL void probe_offer_impact(Probe *probe, const Impact *impact, uint32_t feature);
INTERNAL void probe_offer_triangle_impact(Probe *probe, Impact impact, const ProbeTriangle *triangle);
INTERNAL void probe_offer_nearest(Probe *probe, Vec3 point, Vec3 normal, float distance, uint32_t feature);
// These find the hit too.
INTERNAL void probe_sweep_triangle(Probe *probe, const ProbeTriangle *triangle);
INTERNAL void probe_near_triangle(Probe *probe, const ProbeTriangle *triangle);

// An impact is confirmed a little past where it is reported, so a sweep looks this many metres past its best yet.
#define SWEEP_OVERRUN 0.01F
static inline float probe_sweep_length(const Probe *probe) {
    return min_f(probe->sweep->length, probe->limit + SWEEP_OVERRUN);
}

static inline bool probe_sweep_convex(const Probe *probe, const Convex *target, Impact *impact) {
    ConvexSweep sweep = {probe->sweep->direction, probe_sweep_length(probe), probe->sweep->skin, probe->rounding};
    return convex_sweep(target, &probe->convex, &sweep, impact);
}

static inline bool probe_is_round(const Probe *probe) { return convex_is_capsule(&probe->convex); }

#endif
