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
// Radians: the tilt that a manifold allows for. A point counts if that would sink it by this many tolerances or metres.
static const float ALLOWED_TILT = 0.1F, MIN_SINKING = 4, MIN_SINKING_DEPTH = 0.0002F;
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
static uint32_t keep_deepest_point(const Projection *map, uint32_t chosen[CONTACT_POINTS], uint32_t count,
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
    if (apart && count < CONTACT_POINTS)
        chosen[count++] = deepest;
    else if (!apart || much)
        chosen[nearest] = deepest;
    return count;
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

// Moves to the front the four, at most, that hold a body best.
static uint32_t choose_spread_points(ContactPoint *points, uint32_t count, Vec3 normal, float tolerance) {
    if (count <= 1) return count;
    Projection map;
    float flatness = max_f(project_points(&map, points, count, normal) - tolerance / CONTACT_TOLERANCE, 0);
    float half_weight = HALF_WEIGHT_DEPTH * tolerance + FLAT_BODY_DEPTH * flatness;
    map.least_square = MIN_POINT_SPREAD * MIN_POINT_SPREAD * tolerance * tolerance;
    uint32_t chosen[CONTACT_POINTS] = {0}, kept = 1, deepest = 0;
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
    for (; kept < min_u32(count, CONTACT_POINTS); kept++) {
        chosen[kept] =
            kept < 3 ? farthest_from_segment(&map, chosen[0], chosen[kept - 1]) : farthest_from_triangle(&map, chosen);
        if (chosen[kept] == NO_INDEX) break;
        least_kept = min_f(least_kept, points[chosen[kept]].separation);
    }
    if (least < least_kept - tolerance / 2)
        kept = keep_deepest_point(&map, chosen, kept, deepest, least < least_kept - EVEN_DEPTH / 4 * tolerance);

    for (uint32_t k = 0; k < kept; k++) {
        SWAP(ContactPoint, points[k], points[chosen[k]]);
        for (uint32_t later = k + 1; later < CONTACT_POINTS; later++)
            chosen[later] = chosen[later] == k ? chosen[k] : chosen[later];
    }
    return kept;
}

// Planes that touch the first four points from below, where a point's height is its separation. A point under one of
// them would be the first to bear at that tilt.
enum { TILTS = 16 };
typedef struct Tilts {
    float u[TILTS], v[TILTS], offset[TILTS];
} Tilts;

// The body may lie on any three of the points, or turn either way about any two.
static void find_tilts(const Vec3 corners[CONTACT_POINTS], Tilts *tilts) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        Vec3 across = v3_cross(v3_sub(corners[(i + 1) % CONTACT_POINTS], corners[i]),
                               v3_sub(corners[(i + 2) % CONTACT_POINTS], corners[i]));
        float scale = fabsf(across.z) > fabsf(across.x) + fabsf(across.y) ? -1 / across.z : 0;
        tilts->u[count] = across.x * scale;
        tilts->v[count++] = across.y * scale;
        for (uint32_t k = 0; k < i; k++) {
            Vec3 edge = v3_sub(corners[k], corners[i]);
            float inverse = 1 / max_f(edge.x * edge.x + edge.y * edge.y, 1e-20F);
            float along = edge.z * inverse, aside = ALLOWED_TILT * sqrtf(inverse);
            for (uint32_t side = 0; side < 2; side++, aside = -aside) {
                tilts->u[count] = edge.x * along + edge.y * aside;
                tilts->v[count++] = edge.y * along - edge.x * aside;
            }
        }
    }
    for (uint32_t k = 0; k < TILTS; k++) {
        float least = FLT_MAX;
        for (uint32_t i = 0; i < CONTACT_POINTS; i++)
            least = min_f(corners[i].z - tilts->u[k] * corners[i].x - tilts->v[k] * corners[i].y, least);
        tilts->offset[k] = least;
    }
}

// A point that was left out would sink in at each rock of the body and be pushed back, which would keep it rocking. So
// those that could follow the first four, in the order of the tilt that each needs. Gives how many there are in all.
static uint32_t add_rocking_points(ContactPoint *points, uint32_t kept, uint32_t count, Vec3 normal, float tolerance) {
    Vec3 across = v3_perpendicular(normal), along = v3_cross(normal, across), corners[CONTACT_POINTS];
    float sinking = min_f(MIN_SINKING * tolerance, MIN_SINKING_DEPTH);
    Tilts tilts;
    uint32_t end = kept;
    for (uint32_t i = 0; i < count; i++) {
        Vec3 offset = v3_sub(points[i].at, points[0].at);
        Vec3 at = {v3_dot(offset, across), v3_dot(offset, along), points[i].separation};
        if (i < kept) {
            for (uint32_t k = i; k < CONTACT_POINTS; k++) corners[k] = at;
            continue;
        }
        if (i == kept) find_tilts(corners, &tilts);
        uint32_t under = 0;
        for (uint32_t k = 0; k < TILTS; k++)
            under |= at.z + sinking < tilts.offset[k] + tilts.u[k] * at.x + tilts.v[k] * at.y;
        if (!under) continue;
        SWAP(ContactPoint, points[end], points[i]);
        end++;
    }
    for (; kept < min_u32(end, MANIFOLD_POINTS); kept++) {
        PointChoice best = {NO_INDEX, 0};
        for (uint32_t i = kept; i < end; i++) {
            float square = FLT_MAX, height = max_f(points[i].separation - points[0].separation, 0) + 2 * sinking;
            for (uint32_t k = 0; k < kept; k++)
                square = min_f(v3_length_squared(v3_sub(points[i].at, points[k].at)), square);
            float score =
                square > 4 * TWIN_POINTS * TWIN_POINTS * tolerance * tolerance ? square / (height * height) : 0;
            if (score > best.score) best = (PointChoice){i, score};
        }
        if (best.index == NO_INDEX) break;
        SWAP(ContactPoint, points[kept], points[best.index]);
    }
    return kept;
}

uint32_t reduce_points(ContactPoint *points, uint32_t count, Vec3 normal, float tolerance) {
    uint32_t kept = choose_spread_points(points, count, normal, tolerance);
    return kept == 1 || kept == count ? kept : add_rocking_points(points, kept, count, normal, tolerance);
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
    if (cluster->count + manifold->count > CLUSTER_POINTS) thin_out_cluster(cluster, cluster->tolerance);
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

static void manifold_from_cluster(PointCluster *cluster, const Mat3 *axes, Manifold *manifold) {
    manifold->count = cluster->count;
    if (cluster->sources > 1) {
        cluster->normal = v3_normalize_or(cluster->blend, cluster->normal);
        manifold->count = reduce_points(cluster->points, cluster->count, cluster->normal, cluster->tolerance);
    }
    manifold->normal = mat3_apply(axes, cluster->normal);
    for (uint32_t k = 0; k < manifold->count; k++) {
        ContactPoint point = deepest_twin(cluster, k, manifold->count, cluster->tolerance);
        manifold->points[k] = mat3_apply(axes, point.at);
        manifold->separations[k] = point.separation;
    }
    manifold->feature_a = cluster->feature_a;
    manifold->feature_b = cluster->feature_b;
    manifold->seam = cluster->seam;
}

void clusters_finish(PointClusters *clusters, const Mat3 *axes, Manifolds *found) {
    found->count = clusters->count;
    for (uint32_t i = 0; i < clusters->count; i++) manifold_from_cluster(&clusters->items[i], axes, &found->items[i]);
}
