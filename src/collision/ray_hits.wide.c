// Describes the hits of a batch of rays on a mesh, one in each lane, with the bits that a single ray gets from
// hit_from_crossing and shape_describe_hit.
#include "collision/ray_lanes.wide.h"

// The triangles that were hit, and what follows from them.
typedef struct HitRows {
    _Alignas(CACHE_LINE) float corners[3][3][RAY_BATCH];
    uint32_t packed_normals[3][RAY_BATCH];
    const float *rays[RAY_BATCH];
    float *points[RAY_BATCH]; // in the hits
} HitRows;

typedef struct SurfaceLanes {
    float distance[BLOCK], is_steep[BLOCK], side[BLOCK], normal[3][BLOCK];
    float is_smooth[BLOCK], corner_normals[3][3][BLOCK];
} SurfaceLanes;

ALWAYS_INLINE void start_hit(HitRows *restrict rows, size_t at, const Mesh *mesh, const RayFind *find,
                             const thud_hit *blank, thud_hit *restrict hit) {
    MeshLeaf leaf = leaf_of_mesh(mesh, find->leaf);
    const float *from = leaf.rows + (find->id - leaf.first);
    const MeshTriangle *triangle = &mesh->triangles[find->id];
    UNROLL for (size_t k = 0; k < 3; k++) {
        UNROLL for (size_t axis = 0; axis < 3; axis++, from += leaf.stride) rows->corners[k][axis][at] = *from;
        rows->packed_normals[k][at] = triangle->normals[k];
    }
    rows->points[at] = (float *)&hit->point;
    hit->body = blank->body;
    hit->user_data = blank->user_data;
    hit->triangle = (int32_t)triangle->index;
    hit->part = -1;
    hit->material = mesh->materials ? mesh->materials[find->id] : blank->material;
    hit->started_inside = hit->failed = false;
}

ALWAYS_INLINE Vec3 hit_corner(const HitRows *rows, size_t k, size_t at) {
    return v3(rows->corners[k][0][at], rows->corners[k][1][at], rows->corners[k][2][at]);
}

ALWAYS_INLINE void set_lane(float rows[3][BLOCK], size_t lane, Vec3 v) {
    rows[0][lane] = v.x;
    rows[1][lane] = v.y;
    rows[2][lane] = v.z;
}

// The wide interface has neither doubles nor integers. These loops have no branches, so compilers widen them.
ALWAYS_INLINE void find_surfaces(const HitRows *restrict rows, size_t first, const RayLanes *own,
                                 SurfaceLanes *restrict surfaces) {
    float origin[3][BLOCK], direction[3][BLOCK];
    w3_store(origin, 0, own->origin);
    w3_store(direction, 0, own->direction);
    for (size_t lane = 0; lane < LANES; lane++) {
        size_t at = first + lane;
        const Vec3 corners[3] = {hit_corner(rows, 0, at), hit_corner(rows, 1, at), hit_corner(rows, 2, at)};
        PlaneCrossing plane = cross_plane(corners, v3(origin[0][lane], origin[1][lane], origin[2][lane]),
                                          v3(direction[0][lane], direction[1][lane], direction[2][lane]));
        surfaces->distance[lane] = plane.distance;
        surfaces->is_steep[lane] = plane.is_steep ? 1.0F : 0.0F;
        surfaces->side[lane] = plane.side;
        set_lane(surfaces->normal, lane, plane.normal);
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        uint32_t all = 0;
        UNROLL for (size_t k = 0; k < 3; k++) {
            all |= rows->packed_normals[k][first + lane];
            set_lane(surfaces->corner_normals[k], lane, normal_unpack(rows->packed_normals[k][first + lane]));
        }
        surfaces->is_smooth[lane] = all == FLAT_NORMAL ? 0.0F : 1.0F;
    }
}

ALWAYS_INLINE Mask lanes_set(const float *flags) { return w_greater(w_load(flags), w_zero()); }

ALWAYS_INLINE Wide3 lanes_normalized(Wide3 v) {
    Wide square = w3_dot(v, v);
    return w3_select(w_greater(square, w_splat(1e-30F)), w3_scale(v, w_div(w_splat(1), w_sqrt(square))), w3_zero());
}

ALWAYS_INLINE Wide3 lanes_normal_in_world(const Transform *transform, Wide3 normal) {
    return lanes_normalized(lanes_rotated(transform->rotation, lanes_unscaled(transform->scale, normal)));
}

// Repeats the test that found each hit. Gives the corners' weights.
ALWAYS_INLINE Wide3 cross_triangles(const HitRows *rows, size_t first, const RayLanes *own, Wide *distance) {
    MajorAxes major = major_axes(own->direction);
    Wide rate;
    Shear shear = shear_lanes(own, major, &rate);
    Wide3 corners[3];
    UNROLL for (size_t k = 0; k < 3; k++) {
        Wide3 corner = {w_load(rows->corners[k][0] + first), w_load(rows->corners[k][1] + first),
                        w_load(rows->corners[k][2] + first)};
        corners[k] = shear_corner(&shear, major_axis_last(major, corner));
    }
    Wide3 weights = sheared_weights(corners[0], corners[1], corners[2]);
    *distance = sheared_distance(weights, (Wide3){corners[0].z, corners[1].z, corners[2].z}, rate);
    return weights;
}

ALWAYS_INLINE Wide3 blend_corner_normals(const SurfaceLanes *surfaces, Wide3 weights) {
    weights = w3_abs(weights);
    Wide whole = w_add(w_add(w_add(weights.x, weights.y), weights.z), w_splat(FLT_MIN));
    weights = w3_scale(weights, w_div(w_load(surfaces->side), whole));
    Wide3 sum = w3_scale(w3_load(surfaces->corner_normals[0], 0), weights.x);
    sum = w3_add_scaled(sum, w3_load(surfaces->corner_normals[1], 0), weights.y);
    return w3_add_scaled(sum, w3_load(surfaces->corner_normals[2], 0), weights.z);
}

_Static_assert(offsetof(thud_hit, distance) - offsetof(thud_hit, point) == 9 * sizeof(float), "written as ten floats");

ALWAYS_INLINE void finish_hits(const HitRows *rows, size_t first, const Transform *transform, bool only_moved) {
    RayLanes rays = gather_rays(rows->rays + first), own = lanes_in_mesh(transform, only_moved, rays);
    SurfaceLanes found;
    find_surfaces(rows, first, &own, &found);
    const SurfaceLanes *surfaces = &found;

    Wide distance;
    Wide3 smooth = blend_corner_normals(surfaces, cross_triangles(rows, first, &own, &distance));
    distance = w_select(lanes_set(surfaces->is_steep), w_load(surfaces->distance), distance);
    distance = w_min(w_max(distance, w_zero()), rays.length);
    Wide3 point = w3_add_scaled(rays.origin, rays.direction, distance), normal = w3_load(surfaces->normal, 0);
    if (!only_moved) normal = lanes_normal_in_world(transform, normal);
    smooth = only_moved ? lanes_normalized(smooth) : lanes_normal_in_world(transform, smooth);
    smooth =
        w3_select(m_and(lanes_set(surfaces->is_smooth), w_greater(w3_dot(smooth, normal), w_zero())), smooth, normal);
    w_scatter4(rows->points + first, 0, w4_of(point, normal.x));
    w_scatter4(rows->points + first, 3, w4_of(normal, smooth.x));
    w_scatter4(rows->points + first, 6, w4_of(smooth, distance));
}

void WIDE(describe_ray_hits)(PlacedShape target, const thud_ray *rays, const RayFinds *finds, const thud_hit *blank,
                             thud_hit *hits) {
    const Mesh *mesh = shape_mesh(target.shape);
    HitRows rows;
    // Spare lanes repeat the last hit.
    uint32_t count = (finds->count + LANES - 1) / LANES * LANES;
    for (uint32_t at = 0; at < count; at++) {
        const RayFind *find = &finds->items[min_u32(at, finds->count - 1)];
        rows.rays[at] = (const float *)&rays[find->ray];
        start_hit(&rows, at, mesh, find, blank, &hits[find->ray]);
    }
    bool only_moved = transform_is_translation(target.transform);
    for (size_t first = 0; first < count; first += LANES) finish_hits(&rows, first, target.transform, only_moved);
}
