#include "collision/manifold/reduce.h"

// Tolerances: points that are this near to being the deepest are chosen by their spread alone. If a swaying stack
// changed its points as it leant, that would keep it swaying.
static const float EVEN_DEPTH = 12;
// Tolerances: a point that is this much further again counts for half its spread.
static const float HALF_WEIGHT_DEPTH = 40;
// Under a flat body, this fraction of its breadth is added. At the slightest tilt a coin would else be held along one
// side only, and its other side would fall into the ground.
static const float FLAT_BODY_DEPTH = 0.07F;
// Radians: the first point is the deepest on a floor tilted by this much, so that noise does not choose among equals.
static const float TIE_TILT_U = 0.0018F, TIE_TILT_V = 0.0007F;
// Tolerances: a point must widen the manifold by this much to be worth solving.
static const float MIN_POINT_SPREAD = 8;
// A point bulges if it is this many tolerances deeper than a triangle of others, and outside it by no more than this
// fraction.
static const float MIN_BULGE = 3, NEARLY_INSIDE = 0.25F;
// Of the width that the points could hold: deeper ones may not leave them less.
static const float MIN_KEPT_WIDTH = 0.1F;
// Tolerances: a bump stands this far out of the plane of a manifold's points, and is no further than this from the
// body.
static const float MIN_BUMP = 5, BUMP_GAP = 100;
// Tolerances, on each axis: points that are nearer are one point of the body.
static const float TWIN_POINTS = 2;
// The cosine of the widest angle, 25 degrees, across which normals are merged when there is no room for another.
static const float CROWDED_NORMAL = 0.9F;

// The points as seen along the normal.
typedef struct Projection {
    uint32_t count;
    float u[MAX_CANDIDATES], v[MAX_CANDIDATES], weight[MAX_CANDIDATES];
    float least_square; // of the spread that a point must add
} Projection;

typedef struct PointChoice {
    uint32_t index;
    float score;
} PointChoice;

ALWAYS_INLINE void consider_point(PointChoice *best, const Projection *map, uint32_t index, float square) {
    float score = square > map->least_square ? square * map->weight[index] : 0;
    best->index = score > best->score ? index : best->index;
    best->score = max_f(score, best->score);
}

static uint32_t farthest_from_segment(const Projection *map, uint32_t from, uint32_t to) {
    float eu = map->u[to] - map->u[from], ev = map->v[to] - map->v[from];
    float inverse = from == to ? 0 : 1 / (eu * eu + ev * ev);
    PointChoice best = {NO_INDEX, 0};
    for (uint32_t i = 0; i < map->count; i++) {
        float u = map->u[i] - map->u[from], v = map->v[i] - map->v[from];
        float along = clamp_f((u * eu + v * ev) * inverse, 0, 1);
        u -= along * eu;
        v -= along * ev;
        consider_point(&best, map, i, u * u + v * v);
    }
    return best.index;
}

static uint32_t farthest_from_triangle(const Projection *map, const uint32_t corners[3]) {
    float out_u[3], out_v[3], offset[3];
    bool is_line = false; // and so has an outside on both sides of each edge
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t from = corners[k], to = corners[(k + 1) % 3], other = corners[(k + 2) % 3];
        float u = map->v[to] - map->v[from], v = map->u[from] - map->u[to];
        float inward = u * (map->u[other] - map->u[from]) + v * (map->v[other] - map->v[from]);
        float factor = (inward > 0 ? -1.F : 1.F) / sqrtf(u * u + v * v);
        is_line |= inward * inward <= map->least_square * (u * u + v * v);
        out_u[k] = u * factor;
        out_v[k] = v * factor;
        offset[k] = out_u[k] * map->u[from] + out_v[k] * map->v[from];
    }
    PointChoice best = {NO_INDEX, 0};
    for (uint32_t i = 0; i < map->count; i++) {
        float beyond = 0;
        for (uint32_t k = 0; k < 3; k++) {
            float height = out_u[k] * map->u[i] + out_v[k] * map->v[i] - offset[k];
            beyond = max_f(beyond, is_line ? fabsf(height) : height);
        }
        consider_point(&best, map, i, beyond * beyond);
    }
    return best.index;
}

// Adds the deepest, which the others missed: beside them where there is room, or else in the place of the nearest.
// It moves a point far only if it is `much` deeper.
static uint32_t keep_deepest_point(const Projection *map, uint32_t chosen[MANIFOLD_POINTS], uint32_t count,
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
static bool point_bulges(const Projection *map, const ContactPoint *points, const uint32_t corners[3],
                         uint32_t candidate, float tolerance) {
    float area = 0, weights[3];
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t from = corners[(k + 1) % 3], to = corners[(k + 2) % 3];
        weights[k] = (map->u[from] - map->u[candidate]) * (map->v[to] - map->v[candidate]) -
                     (map->v[from] - map->v[candidate]) * (map->u[to] - map->u[candidate]);
        area += weights[k];
    }
    if (fabsf(area) < map->least_square) return false;
    float plane = 0;
    for (uint32_t k = 0; k < 3; k++) {
        if (weights[k] / area < -NEARLY_INSIDE) return false;
        plane += weights[k] / area * points[corners[k]].separation;
    }
    return points[candidate].separation < plane - MIN_BULGE * tolerance;
}

// On a curved side, a point between the chosen ones touches before the furthest of them does, and so takes its place.
// Left out, it would sink in and be pushed back at each rock of the body, which would never come to rest.
static void prefer_bulging_point(const Projection *map, const ContactPoint *points, uint32_t chosen[MANIFOLD_POINTS],
                                 float tolerance) {
    uint32_t furthest = 0;
    for (uint32_t k = 1; k < MANIFOLD_POINTS; k++)
        if (points[chosen[k]].separation > points[chosen[furthest]].separation) furthest = k;
    uint32_t far = chosen[furthest], others[3];
    for (uint32_t k = 0; k < 3; k++) others[k] = chosen[(furthest + 1 + k) % MANIFOLD_POINTS];
    float least = points[far].separation - MIN_BULGE * tolerance;
    for (uint32_t i = 0; i < map->count; i++) {
        if (points[i].separation >= least) continue;
        bool apart = true, bulges = false;
        for (uint32_t k = 0; k < 3; k++) {
            float u = map->u[others[k]] - map->u[i], v = map->v[others[k]] - map->v[i];
            apart &= u * u + v * v > map->least_square;
        }
        for (uint32_t k = 0; k < 3 && apart && !bulges; k++)
            bulges = point_bulges(map, points, (uint32_t[]){far, others[k], others[(k + 1) % 3]}, i, tolerance);
        if (bulges) {
            chosen[furthest] = i;
            least = points[i].separation;
        }
    }
}

// Twice that of a triangle.
static float projected_area(const Projection *map, uint32_t a, uint32_t b, uint32_t c) {
    return fabsf((map->u[b] - map->u[a]) * (map->v[c] - map->v[a]) - (map->v[b] - map->v[a]) * (map->u[c] - map->u[a]));
}

// Deeper points along one edge of a rod may have taken the place of the only one on its other edge, and it would rock
// for ever. That one comes back from the `widest` choice, in place of the higher of the two between the ends.
static void restore_width(const Projection *map, const ContactPoint *points, const uint32_t widest[MANIFOLD_POINTS],
                          uint32_t chosen[MANIFOLD_POINTS]) {
    // Each pair, and then the other two.
    static const uint8_t orders[6][4] = {{0, 1, 2, 3}, {0, 2, 1, 3}, {0, 3, 1, 2},
                                         {1, 2, 0, 3}, {1, 3, 0, 2}, {2, 3, 0, 1}};
    const uint8_t *order = orders[0];
    float longest = 0, most = 0;
    for (uint32_t k = 0; k < COUNT_OF(orders); k++) {
        uint32_t from = chosen[orders[k][0]], to = chosen[orders[k][1]];
        float square = v3_length_squared(v3(map->u[to] - map->u[from], map->v[to] - map->v[from], 0));
        order = square > longest ? orders[k] : order;
        longest = max_f(square, longest);
    }
    uint32_t from = chosen[order[0]], to = chosen[order[1]], first = chosen[order[2]], second = chosen[order[3]];
    uint32_t aside = widest[0];
    for (uint32_t k = 0; k < MANIFOLD_POINTS; k++) {
        float area = projected_area(map, from, to, widest[k]);
        aside = area > most ? widest[k] : aside;
        most = max_f(area, most);
    }
    float held = max_f(projected_area(map, from, to, first), projected_area(map, from, to, second));
    if (held < MIN_KEPT_WIDTH * most && most * most > map->least_square * longest)
        chosen[order[points[first].separation > points[second].separation ? 2 : 3]] = aside;
}

// Gives their breadth: the deviation from their middle in the direction in which it is least.
static float project_points(Projection *map, const ContactPoint *points, uint32_t count, Vec3 normal) {
    Vec3 across = v3_perpendicular(normal), along = v3_cross(normal, across);
    float sum_u = 0, sum_v = 0, uu = 0, uv = 0, vv = 0, inverse_count = 1 / (float)count;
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
    uu -= sum_u * sum_u * inverse_count;
    uv -= sum_u * sum_v * inverse_count;
    vv -= sum_v * sum_v * inverse_count;
    return sqrtf(max_f(uu + vv - sqrtf((uu - vv) * (uu - vv) + 4 * uv * uv), 0) * inverse_count / 2);
}

uint32_t reduce_points(ContactPoint *points, uint32_t count, Vec3 normal, float tolerance) {
    if (count <= 1) return count;
    Projection map;
    float flatness = max_f(project_points(&map, points, count, normal) - tolerance / CONTACT_TOLERANCE, 0);
    float half_weight = HALF_WEIGHT_DEPTH * tolerance + FLAT_BODY_DEPTH * flatness;
    map.least_square = MIN_POINT_SPREAD * MIN_POINT_SPREAD * tolerance * tolerance;
    uint32_t chosen[MANIFOLD_POINTS] = {0}, kept = 1, deepest = 0;
    float least = FLT_MAX, least_tilted = FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        deepest = points[i].separation < least ? i : deepest;
        least = min_f(points[i].separation, least);
    }
    for (uint32_t i = 0; i < count; i++) {
        float higher = max_f(points[i].separation - least - EVEN_DEPTH * tolerance, 0),
              weight = half_weight / (higher + half_weight);
        float tilted = higher + TIE_TILT_U * map.u[i] + TIE_TILT_V * map.v[i];
        map.weight[i] = weight * weight;
        chosen[0] = tilted < least_tilted ? i : chosen[0];
        least_tilted = min_f(tilted, least_tilted);
    }

    float least_kept = points[chosen[0]].separation;
    for (; kept < min_u32(count, MANIFOLD_POINTS); kept++) {
        chosen[kept] =
            kept < 3 ? farthest_from_segment(&map, chosen[0], chosen[kept - 1]) : farthest_from_triangle(&map, chosen);
        if (chosen[kept] == NO_INDEX) break;
        least_kept = min_f(least_kept, points[chosen[kept]].separation);
    }
    uint32_t widest[MANIFOLD_POINTS];
    for (uint32_t k = 0; k < MANIFOLD_POINTS; k++) widest[k] = chosen[min_u32(k, kept - 1)];
    if (least < least_kept - tolerance / 2)
        kept = keep_deepest_point(&map, chosen, kept, deepest, least < least_kept - EVEN_DEPTH / 4 * tolerance);
    if (kept == MANIFOLD_POINTS && count > MANIFOLD_POINTS) prefer_bulging_point(&map, points, chosen, tolerance);
    if (kept == MANIFOLD_POINTS && memcmp(widest, chosen, sizeof widest) != 0)
        restore_width(&map, points, widest, chosen);

    for (uint32_t k = 0; k < kept; k++) {
        SWAP(ContactPoint, points[k], points[chosen[k]]);
        for (uint32_t later = k + 1; later < MANIFOLD_POINTS; later++)
            chosen[later] = chosen[later] == k ? chosen[k] : chosen[later];
    }
    return kept;
}

// How the separation changes along the widest triangle of a manifold's points. False if they are all in a line.
static bool find_separation_slope(const ContactPoint *points, Vec3 normal, float tolerance, Vec3 *slope,
                                  uint32_t *corner) {
    float widest = MIN_POINT_SPREAD * MIN_POINT_SPREAD * tolerance * tolerance;
    *corner = NO_INDEX;
    for (uint32_t k = 0; k < MANIFOLD_POINTS; k++) {
        const ContactPoint *a = &points[k], *b = &points[(k + 1) % MANIFOLD_POINTS],
                           *c = &points[(k + 2) % MANIFOLD_POINTS];
        Vec3 ab = v3_cross(normal, v3_sub(b->at, a->at)), ac = v3_cross(normal, v3_sub(c->at, a->at));
        float area = v3_dot(ab, v3_sub(c->at, a->at));
        if (fabsf(area) <= widest) continue;
        widest = fabsf(area);
        *corner = k;
        *slope = v3_add_scaled(v3_scale(ab, (c->separation - a->separation) / area), ac,
                               (a->separation - b->separation) / area);
    }
    return *corner != NO_INDEX;
}

uint32_t take_bumps(ContactPoint *points, uint32_t count, Vec3 normal, float tolerance) {
    float touching = min_f(BUMP_GAP * tolerance, GRAZE_DEPTH / 2), fourth = 0;
    uint32_t corner = 0, bumps = 0, near = 0;
    for (uint32_t i = MANIFOLD_POINTS; i < count; i++) near += points[i].separation < touching;
    Vec3 slope = v3_splat(0);
    if (!near || !find_separation_slope(points, normal, tolerance, &slope, &corner)) return 0;
    for (uint32_t i = 0; i < count; i++) {
        float over =
            points[i].separation - points[corner].separation - v3_dot(slope, v3_sub(points[i].at, points[corner].at));
        if (i < MANIFOLD_POINTS) {
            fourth = min_f(fourth, over);
        } else if (points[i].separation < touching && over < fourth - MIN_BUMP * tolerance) {
            SWAP(ContactPoint, points[MANIFOLD_POINTS + bumps], points[i]);
            bumps++;
        }
    }
    return bumps ? reduce_points(points + MANIFOLD_POINTS, bumps, normal, tolerance) : 0;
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
    cluster->count = cluster->sources = 0;
    cluster->seam = SEAM_NONE;
    return cluster;
}

void clusters_add(PointClusters *clusters, const Manifold *manifold, uint64_t materials, float tolerance) {
    float least = manifold_least(manifold);
    PointCluster *cluster = cluster_for(clusters, manifold->normal, least, materials);
    if (!cluster) return;
    if (!cluster->sources || least < cluster->least) {
        cluster->normal = manifold->normal;
        cluster->least = least;
        cluster->feature_a = manifold->feature_a;
        cluster->feature_b = manifold->feature_b;
    }
    cluster->tolerance = min_f(cluster->tolerance, tolerance);
    cluster->seam = manifold->seam > cluster->seam ? manifold->seam : cluster->seam;
    cluster->blend = v3_add_scaled(cluster->blend, manifold->normal, normal_weight(least, tolerance));
    cluster->sources++;
    if (cluster->count + MANIFOLD_POINTS > CLUSTER_POINTS) thin_out_cluster(cluster, cluster->tolerance);
    for (uint32_t i = 0; i < manifold->count; i++)
        cluster->points[cluster->count++] = (ContactPoint){manifold->points[i], manifold->separations[i]};
}

// A point near a flat edge is also held by the triangle beside it, from further off. The choice may have taken that.
static ContactPoint deepest_twin(const PointCluster *cluster, uint32_t chosen, uint32_t first_unchosen,
                                 float tolerance) {
    ContactPoint deepest = cluster->points[chosen];
    for (const ContactPoint *candidate = cluster->points + first_unchosen; candidate < cluster->points + cluster->count;
         candidate++)
        if (candidate->separation < deepest.separation &&
            v3_within(v3_sub(candidate->at, cluster->points[chosen].at), TWIN_POINTS * tolerance))
            deepest = *candidate;
    return deepest;
}

// Of `count` points from `first` on. Those from `unchosen` on were passed over.
static void manifold_from_cluster(const PointCluster *cluster, uint32_t first, uint32_t count, uint32_t unchosen,
                                  const Mat3 *axes, Manifold *manifold) {
    manifold->normal = mat3_apply(axes, cluster->normal);
    manifold->count = count;
    for (uint32_t k = 0; k < count; k++) {
        ContactPoint point = deepest_twin(cluster, first + k, unchosen, cluster->tolerance);
        manifold->points[k] = mat3_apply(axes, point.at);
        manifold->separations[k] = point.separation;
    }
    manifold->feature_a = cluster->feature_a;
    manifold->feature_b = cluster->feature_b;
    manifold->seam = cluster->seam;
}

void clusters_finish(PointClusters *clusters, const Mat3 *axes, Manifolds *found) {
    found->count = clusters->count;
    for (uint32_t i = 0; i < clusters->count; i++) {
        PointCluster *cluster = &clusters->items[i];
        uint32_t kept = cluster->count, bumps = 0;
        if (cluster->sources > 1) {
            cluster->normal = v3_normalize_or(cluster->blend, cluster->normal);
            kept = reduce_points(cluster->points, cluster->count, cluster->normal, cluster->tolerance);
        }
        if (kept == MANIFOLD_POINTS && found->count < MAX_MANIFOLDS)
            bumps = take_bumps(cluster->points, cluster->count, cluster->normal, cluster->tolerance);
        manifold_from_cluster(cluster, 0, kept, kept + bumps, axes, &found->items[i]);
        if (bumps) manifold_from_cluster(cluster, kept, bumps, kept + bumps, axes, &found->items[found->count++]);
    }
}
