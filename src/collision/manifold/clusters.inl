// Merges the manifolds of many pieces into a few, by normal and material.
#ifndef COLLISION_MANIFOLD_CLUSTERS_INL
#define COLLISION_MANIFOLD_CLUSTERS_INL

#include "collision/manifold/reduce.inl"

// The cosine of the widest angle, 25 degrees, across which normals are merged when there is no room for another.
#define CROWDED_NORMAL 0.9F
enum { CLUSTER_POINTS = MAX_CANDIDATES };

// The points of manifolds whose normals nearly agree.
typedef struct PointCluster {
    Vec3 normal; // at the deepest
    Vec3 blend;  // of all their normals, weighted to those that touch
    float least; // separation
    float tolerance;
    uint64_t materials;
    uint32_t feature_a, feature_b, count;
    bool is_reduced;
    SeamRisk seam;
    ContactPoint points[CLUSTER_POINTS];
} PointCluster;

// Takes any number of manifolds in bounded memory. Set `count` to zero to start.
typedef struct PointClusters {
    uint32_t count;
    PointCluster items[MAX_MANIFOLDS];
} PointClusters;

// The best so far may not be best once more have come, so it also keeps the outermost in eight directions, which
// include every corner of a box.
static void thin_out_cluster(PointCluster *cluster, float tolerance) {
    ContactPoint *points = cluster->points;
    uint32_t kept = reduce_points(points, cluster->count, cluster->normal, tolerance, true);
    Vec3 across = v3_perpendicular(cluster->normal), along = v3_cross(cluster->normal, across);
    const Vec3 directions[] = {across, along, v3_add(across, along), v3_sub(across, along)};
    for (uint32_t k = 0; k < 2 * COUNT_OF(directions); k++) {
        Vec3 out = v3_scale(directions[k / 2], k % 2 ? -1.F : 1.F);
        uint32_t best = 0;
        float furthest = -FLT_MAX;
        for (uint32_t i = 0; i < cluster->count; i++) {
            float reach = v3_dot(points[i].at, out) - points[i].separation;
            if (reach > furthest) {
                furthest = reach;
                best = i;
            }
        }
        if (best < kept) continue;
        SWAP(ContactPoint, points[kept], points[best]);
        kept++;
    }
    cluster->count = kept;
}

// NULL if all the room is taken by deeper points that face other ways.
static PointCluster *cluster_for(PointClusters *clusters, Vec3 normal, float least, uint64_t materials) {
    PointCluster *closest = NULL, *shallowest = clusters->items;
    bool full = clusters->count == MAX_MANIFOLDS;
    float agreement = full ? CROWDED_NORMAL : SHARED_NORMAL;
    for (PointCluster *cluster = clusters->items; cluster < clusters->items + clusters->count; cluster++) {
        float cosine = v3_dot(cluster->normal, normal);
        if (cosine > agreement && (full || cluster->materials == materials)) {
            agreement = cosine;
            closest = cluster;
        }
        if (cluster->least > shallowest->least) shallowest = cluster;
    }
    if (closest || (full && shallowest->least <= least)) return closest;
    PointCluster *cluster = full ? shallowest : &clusters->items[clusters->count++];
    cluster->blend = v3_splat(0);
    cluster->least = cluster->tolerance = FLT_MAX;
    cluster->materials = materials;
    cluster->count = 0;
    cluster->seam = SEAM_NONE;
    return cluster;
}

// Manifolds of different `materials` are merged only when there is no other room.
static void clusters_add(PointClusters *clusters, const Manifold *manifold, bool is_reduced, uint64_t materials,
                         float tolerance) {
    float least = manifold_least(manifold);
    PointCluster *cluster = cluster_for(clusters, manifold->normal, least, materials);
    if (!cluster) return;
    if (!cluster->count || least < cluster->least) {
        cluster->normal = manifold->normal;
        cluster->least = least;
        cluster->feature_a = manifold->feature_a;
        cluster->feature_b = manifold->feature_b;
    }
    cluster->tolerance = min_f(cluster->tolerance, tolerance);
    cluster->seam = manifold->seam > cluster->seam ? manifold->seam : cluster->seam;
    cluster->blend = v3_add_scaled(cluster->blend, manifold->normal, normal_weight(least, tolerance));
    cluster->is_reduced = is_reduced && !cluster->count;
    if (cluster->count + manifold->count > CLUSTER_POINTS) thin_out_cluster(cluster, cluster->tolerance);
    for (uint32_t i = 0; i < manifold->count; i++)
        cluster->points[cluster->count++] = (ContactPoint){manifold->points[i], manifold->separations[i]};
}

// A point near a flat edge is also held by the triangle beside it, from further off. The choice may have taken that.
static void take_deepest_twins(PointCluster *cluster, uint32_t chosen) {
    ContactPoint *points = cluster->points;
    Wide near = w_splat(TWIN_POINTS * cluster->tolerance);
    for (uint32_t first = chosen; first < cluster->count; first += LANES) {
        const float *rows[LANES];
        for (uint32_t lane = 0; lane < LANES; lane++)
            rows[lane] = (const float *)&points[min_u32(first + lane, cluster->count - 1)];
        Wide4 others = w_gather4(rows, 0);
        for (uint32_t k = 0; k < chosen; k++) {
            Wide apart = w3_max_component(w3_abs(w3_sub(w3_of(others), w3_splat(points[k].at))));
            for (uint32_t bits = m_bits(w_less_equal(apart, near)); bits; bits &= bits - 1)
                points[k].separation = min_f(rows[lowest_bit(bits)][offsetof(ContactPoint, separation) / sizeof(float)],
                                             points[k].separation);
        }
    }
}

static void manifold_from_cluster(PointCluster *cluster, const Mat3 *axes, bool rocking, Manifold *manifold) {
    manifold->count = cluster->count;
    if (!cluster->is_reduced) {
        cluster->normal = v3_normalize_or(cluster->blend, cluster->normal);
        manifold->count = reduce_points(cluster->points, cluster->count, cluster->normal, cluster->tolerance, rocking);
        take_deepest_twins(cluster, manifold->count);
    }
    manifold->normal = mat3_apply(axes, cluster->normal);
    for (uint32_t k = 0; k < manifold->count; k++) {
        manifold->points[k] = mat3_apply(axes, cluster->points[k].at);
        manifold->separations[k] = cluster->points[k].separation;
    }
    manifold->feature_a = cluster->feature_a;
    manifold->feature_b = cluster->feature_b;
    manifold->seam = cluster->seam;
}

// `axes` takes the points and normals into the world's directions. Leaves the clearance alone.
static void clusters_finish(PointClusters *clusters, const Mat3 *axes, bool rocking, Manifolds *found) {
    found->count = clusters->count;
    for (uint32_t i = 0; i < clusters->count; i++)
        manifold_from_cluster(&clusters->items[i], axes, rocking, &found->items[i]);
}

#endif
