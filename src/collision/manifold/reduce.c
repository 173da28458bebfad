#include "collision/manifold/reduce.h"

// Tolerances: points that are this near to being the deepest are chosen by their spread alone. If a swaying stack
// changed its points as it leant, that would keep it swaying.
static const float SPOT_EVEN = 12;
// Tolerances: a point that is this much further again counts for half its spread.
static const float SPOT_HALF_WORTH = 40;
// Under a flat body, this fraction of its breadth is added. At the slightest tilt a coin would else be held along one
// side only, and its other side would fall into the ground.
static const float SPOT_FLAT_WORTH = 0.07F;
// Radians: the first point is the deepest on a floor tilted by this much, so that noise does not choose among equals.
static const float SPOT_TILT_U = 0.0018F, SPOT_TILT_V = 0.0007F;
// Tolerances: a point must widen the manifold by this much to be worth solving.
static const float SPOT_MIN_SPREAD = 8;
// A point bulges if it is this many tolerances deeper than a triangle of others, and outside it by no more than this
// fraction.
static const float SPOT_MIN_BULGE = 3, SPOT_NEARLY_OVER = 0.25F;
// Tolerances, on each axis: points that are nearer are one point of the body.
static const float TWIN_SPOTS = 2;
// The cosine of the widest angle, 25 degrees, across which normals are merged when there is no room for another.
static const float CROWDED_NORMAL = 0.9F;

// The points as seen along the normal.
typedef struct Projection {
    uint32_t count;
    float u[MAX_CANDIDATES], v[MAX_CANDIDATES], worth[MAX_CANDIDATES];
    float least_square; // of the spread that a point must add
} Projection;

typedef struct PointChoice {
    uint32_t index;
    float score;
} PointChoice;

ALWAYS_INLINE void consider_spot(PointChoice *best, const Projection *map, uint32_t index, float square) {
    float score = square > map->least_square ? square * map->worth[index] : 0;
    best->index = score > best->score ? index : best->index;
    best->score = max_f(score, best->score);
}

static uint32_t spot_furthest_from_segment(const Projection *map, uint32_t from, uint32_t to) {
    float eu = map->u[to] - map->u[from], ev = map->v[to] - map->v[from];
    float inverse = from == to ? 0 : 1 / (eu * eu + ev * ev);
    PointChoice best = {NO_INDEX, 0};
    for (uint32_t i = 0; i < map->count; i++) {
        float u = map->u[i] - map->u[from], v = map->v[i] - map->v[from];
        float along = clamp_f((u * eu + v * ev) * inverse, 0, 1);
        u -= along * eu;
        v -= along * ev;
        consider_spot(&best, map, i, u * u + v * v);
    }
    return best.index;
}

static uint32_t spot_furthest_from_triangle(const Projection *map, const uint32_t corners[3]) {
    float out_u[3], out_v[3], offset[3];
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t from = corners[k], to = corners[(k + 1) % 3], other = corners[(k + 2) % 3];
        float u = map->v[to] - map->v[from], v = map->u[from] - map->u[to];
        float inward = u * (map->u[other] - map->u[from]) + v * (map->v[other] - map->v[from]);
        float factor = (inward > 0 ? -1.F : 1.F) / sqrtf(u * u + v * v);
        out_u[k] = u * factor;
        out_v[k] = v * factor;
        offset[k] = out_u[k] * map->u[from] + out_v[k] * map->v[from];
    }
    PointChoice best = {NO_INDEX, 0};
    for (uint32_t i = 0; i < map->count; i++) {
        float beyond = 0;
        for (uint32_t k = 0; k < 3; k++)
            beyond = max_f(beyond, out_u[k] * map->u[i] + out_v[k] * map->v[i] - offset[k]);
        consider_spot(&best, map, i, beyond * beyond);
    }
    return best.index;
}

// Adds the deepest, which the others missed: beside them where there is room, or else in the place of the nearest.
// It moves a point far only if it is `much` deeper.
static uint32_t keep_deepest_spot(const Projection *map, uint32_t chosen[MANIFOLD_POINTS], uint32_t count,
                                  uint32_t deepest, bool much) {
    uint32_t nearest = 0;
    float least = FLT_MAX;
    for (uint32_t k = 0; k < count; k++) {
        float u = map->u[chosen[k]] - map->u[deepest], v = map->v[chosen[k]] - map->v[deepest];
        if (u * u + v * v < least) {
            least = u * u + v * v;
            nearest = k;
        }
    }
    bool apart = least > map->least_square;
    if (apart && count < MANIFOLD_POINTS)
        chosen[count++] = deepest;
    else if (!apart || much)
        chosen[nearest] = deepest;
    return count;
}

// Whether a point is over a triangle of others, or nearly, and is deeper than their plane.
static bool spot_bulges(const Projection *map, const ContactPoint *points, const uint32_t corners[3],
                        uint32_t candidate, float tolerance) {
    float area = 0, shares[3];
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t from = corners[(k + 1) % 3], to = corners[(k + 2) % 3];
        shares[k] = (map->u[from] - map->u[candidate]) * (map->v[to] - map->v[candidate]) -
                    (map->v[from] - map->v[candidate]) * (map->u[to] - map->u[candidate]);
        area += shares[k];
    }
    if (fabsf(area) < map->least_square) return false;
    float plane = 0;
    for (uint32_t k = 0; k < 3; k++) {
        if (shares[k] / area < -SPOT_NEARLY_OVER) return false;
        plane += shares[k] / area * points[corners[k]].gap;
    }
    return points[candidate].gap < plane - SPOT_MIN_BULGE * tolerance;
}

// On a curved side, a point between the chosen ones touches before the furthest of them does, and so takes its place.
// Left out, it would sink in and be pushed back at each rock of the body, which would never come to rest.
static void prefer_bulging_spot(const Projection *map, const ContactPoint *points, uint32_t chosen[MANIFOLD_POINTS],
                                float tolerance) {
    uint32_t furthest = 0;
    for (uint32_t k = 1; k < MANIFOLD_POINTS; k++)
        if (points[chosen[k]].gap > points[chosen[furthest]].gap) furthest = k;
    uint32_t far = chosen[furthest], others[3];
    for (uint32_t k = 0; k < 3; k++) others[k] = chosen[(furthest + 1 + k) % MANIFOLD_POINTS];
    float least = points[far].gap - SPOT_MIN_BULGE * tolerance;
    for (uint32_t i = 0; i < map->count; i++) {
        if (points[i].gap >= least) continue;
        bool apart = true, bulges = false;
        for (uint32_t k = 0; k < 3; k++) {
            float u = map->u[others[k]] - map->u[i], v = map->v[others[k]] - map->v[i];
            apart &= u * u + v * v > map->least_square;
        }
        for (uint32_t k = 0; k < 3 && apart && !bulges; k++)
            bulges = spot_bulges(map, points, (uint32_t[]){far, others[k], others[(k + 1) % 3]}, i, tolerance);
        if (bulges) {
            chosen[furthest] = i;
            least = points[i].gap;
        }
    }
}

// Gives their breadth: the deviation from their middle in the direction in which it is least.
static float map_spots(Projection *map, const ContactPoint *points, uint32_t count, Vec3 normal) {
    Vec3 across = v3_perpendicular(normal), along = v3_cross(normal, across);
    float sum_u = 0, sum_v = 0, uu = 0, uv = 0, vv = 0, share = 1 / (float)count;
    for (uint32_t i = 0; i < count; i++) {
        Vec3 offset = v3_sub(points[i].at, points[0].at);
        float u = map->u[i] = v3_dot(offset, across), v = map->v[i] = v3_dot(offset, along);
        sum_u += u;
        sum_v += v;
        uu += u * u;
        uv += u * v;
        vv += v * v;
    }
    map->count = count;
    uu -= sum_u * sum_u * share;
    uv -= sum_u * sum_v * share;
    vv -= sum_v * sum_v * share;
    return sqrtf(max_f(uu + vv - sqrtf((uu - vv) * (uu - vv) + 4 * uv * uv), 0) * share / 2);
}

uint32_t reduce_points(ContactPoint *points, uint32_t count, Vec3 normal, float tolerance) {
    if (count <= 1) return count;
    Projection map;
    float flatness = max_f(map_spots(&map, points, count, normal) - tolerance / CONTACT_TOLERANCE, 0);
    float half_worth = SPOT_HALF_WORTH * tolerance + SPOT_FLAT_WORTH * flatness;
    map.least_square = SPOT_MIN_SPREAD * SPOT_MIN_SPREAD * tolerance * tolerance;
    uint32_t chosen[MANIFOLD_POINTS] = {0}, kept = 1, deepest = 0;
    float least = FLT_MAX, least_tilted = FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        deepest = points[i].gap < least ? i : deepest;
        least = min_f(points[i].gap, least);
    }
    for (uint32_t i = 0; i < count; i++) {
        float aloof = max_f(points[i].gap - least - SPOT_EVEN * tolerance, 0),
              worth = half_worth / (aloof + half_worth);
        float tilted = aloof + SPOT_TILT_U * map.u[i] + SPOT_TILT_V * map.v[i];
        map.worth[i] = worth * worth;
        chosen[0] = tilted < least_tilted ? i : chosen[0];
        least_tilted = min_f(tilted, least_tilted);
    }

    float least_kept = points[chosen[0]].gap;
    for (; kept < min_u32(count, MANIFOLD_POINTS); kept++) {
        chosen[kept] = kept < 3 ? spot_furthest_from_segment(&map, chosen[0], chosen[kept - 1])
                                : spot_furthest_from_triangle(&map, chosen);
        if (chosen[kept] == NO_INDEX) break;
        least_kept = min_f(least_kept, points[chosen[kept]].gap);
    }
    if (least < least_kept - tolerance / 2)
        kept = keep_deepest_spot(&map, chosen, kept, deepest, least < least_kept - SPOT_EVEN / 4 * tolerance);
    if (kept == MANIFOLD_POINTS && count > MANIFOLD_POINTS) prefer_bulging_spot(&map, points, chosen, tolerance);

    for (uint32_t k = 0; k < kept; k++) {
        SWAP(ContactPoint, points[k], points[chosen[k]]);
        for (uint32_t later = k + 1; later < MANIFOLD_POINTS; later++)
            chosen[later] = chosen[later] == k ? chosen[k] : chosen[later];
    }
    return kept;
}

// The best so far may not be best once more have come, so it also keeps the outermost in eight directions, which
// include every corner of a box.
static void thin_out_cluster(PointCluster *cluster, float tolerance) {
    ContactPoint *points = cluster->points;
    uint32_t kept = reduce_points(points, cluster->count, cluster->normal, tolerance);
    Vec3 across = v3_perpendicular(cluster->normal), along = v3_cross(cluster->normal, across);
    const Vec3 directions[] = {across, along, v3_add(across, along), v3_sub(across, along)};
    for (uint32_t k = 0; k < 2 * COUNT_OF(directions); k++) {
        Vec3 out = v3_scale(directions[k / 2], k % 2 ? -1.F : 1.F);
        uint32_t best = 0;
        float furthest = -FLT_MAX;
        for (uint32_t i = 0; i < cluster->count; i++) {
            float reach = v3_dot(points[i].at, out) - points[i].gap;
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
static PointCluster *cluster_for(PointClusters *clusters, const PointGroup *group) {
    PointCluster *closest = NULL, *shallowest = clusters->items;
    float agreement = CROWDED_NORMAL;
    for (PointCluster *cluster = clusters->items; cluster < clusters->items + clusters->count; cluster++) {
        float cosine = v3_dot(cluster->normal, group->normal);
        if (cosine > agreement) {
            agreement = cosine;
            closest = cluster;
        }
        if (cluster->least > shallowest->least) shallowest = cluster;
    }
    bool full = clusters->count == MAX_MANIFOLDS;
    if (closest && (full || agreement > SHARED_NORMAL)) return closest;
    if (full && shallowest->least <= group->least) return NULL;
    PointCluster *cluster = full ? shallowest : &clusters->items[clusters->count++];
    cluster->blend = v3_splat(0);
    cluster->least = FLT_MAX;
    cluster->count = 0;
    return cluster;
}

void clusters_add(PointClusters *clusters, const PointGroup *group) {
    PointCluster *cluster = cluster_for(clusters, group);
    if (!cluster) return;
    if (group->least < cluster->least) {
        cluster->normal = group->normal;
        cluster->least = group->least;
        cluster->feature_a = group->feature_a;
        cluster->feature_b = group->feature_b;
    }

    cluster->blend = v3_add_scaled(cluster->blend, group->normal, normal_weight(group->least, clusters->tolerance));
    if (cluster->count + COUNT_OF(group->points) > CLUSTER_POINTS) thin_out_cluster(cluster, clusters->tolerance);
    memcpy(cluster->points + cluster->count, group->points, sizeof group->points);
    cluster->count += group->count;
}

// A point near a flat edge is also held by the triangle beside it, from further off. The choice may have taken that.
static ContactPoint deepest_twin(const PointCluster *cluster, uint32_t chosen, uint32_t first_unchosen,
                                 float tolerance) {
    ContactPoint deepest = cluster->points[chosen];
    for (const ContactPoint *candidate = cluster->points + first_unchosen; candidate < cluster->points + cluster->count;
         candidate++)
        if (candidate->gap < deepest.gap &&
            v3_within(v3_sub(candidate->at, cluster->points[chosen].at), TWIN_SPOTS * tolerance))
            deepest = *candidate;
    return deepest;
}

void clusters_finish(PointClusters *clusters, const Mat3 *axes, Manifolds *found) {
    found->count = clusters->count;
    for (uint32_t i = 0; i < clusters->count; i++) {
        PointCluster *cluster = &clusters->items[i];
        Manifold *manifold = &found->items[i];
        Vec3 normal = v3_normalize_or(cluster->blend, cluster->normal);
        manifold->normal = mat3_apply(axes, normal);
        manifold->count = reduce_points(cluster->points, cluster->count, normal, clusters->tolerance);
        for (uint32_t k = 0; k < manifold->count; k++) {
            ContactPoint candidate = deepest_twin(cluster, k, manifold->count, clusters->tolerance);
            manifold->points[k] = mat3_apply(axes, candidate.at);
            manifold->separations[k] = candidate.gap;
        }
        manifold->feature_a = cluster->feature_a;
        manifold->feature_b = cluster->feature_b;
    }
}
