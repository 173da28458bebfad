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
// Up to RAY_BATCH, against a mesh that is no height field. Gives a bit for each that hits.
DECLARE_WIDE(uint32_t, mesh_rays, (const Mesh *mesh, const MeshRay *rays, uint32_t count, MeshCrossing *crossings));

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
