// Contact reduction: from many candidate points to those that hold a body best.
#ifndef COLLISION_MANIFOLD_REDUCE_INL
#define COLLISION_MANIFOLD_REDUCE_INL

#include "collision/manifold/points.h"
#include "collision/manifold/support.inl"

// Tolerances: points that are this near to being the deepest are chosen by their spread alone. If a swaying stack
// changed its points as it leant, that would keep it swaying.
#define EVEN_DEPTH 12.0F
// Tolerances: a point that is this much further again counts for half its spread.
#define HALF_WEIGHT_DEPTH 40.0F
// Under a flat body, this fraction of its breadth is added. At the slightest tilt a coin would else be held along one
// side only, and its other side would fall into the ground.
#define FLAT_BODY_DEPTH 0.07F
// Radians: the first point is the deepest on a floor tilted by this much, so that noise does not choose among equals.
#define TIE_TILT_U 0.0018F
#define TIE_TILT_V 0.0007F
// Tolerances: a point must widen the manifold by this much to be worth solving.
#define MIN_POINT_SPREAD 8.0F
// Radians: the tilt that a manifold allows for. A point counts if that would sink it by this many tolerances or metres.
#define ALLOWED_TILT 0.1F
#define MIN_SINKING 4.0F
#define MIN_SINKING_DEPTH 0.0002F
// Tolerances, on each axis: points that are nearer are one point of the body.
#define TWIN_POINTS 2.0F
#define CANDIDATE_ROW (MAX_CANDIDATES + LANES)

// The points as seen along the normal. Copies of the first fill the last register, and lose every tie to it.
typedef struct Projection {
    uint32_t count;
    float u[CANDIDATE_ROW], v[CANDIDATE_ROW], height[CANDIDATE_ROW], weight[CANDIDATE_ROW], score[CANDIDATE_ROW];
    float least_square; // of the spread that a point must add
} Projection;

#define EACH_PROJECTED(map, i) for (uint32_t i = 0; (i) < (map)->count; (i) += LANES)

// The first point with this value in a row, or the first of all.
ALWAYS_INLINE uint32_t first_with(const Projection *map, const float *row, float value) {
    EACH_PROJECTED(map, i) {
        uint32_t bits = m_bits(w_equal(w_load(row + i), w_splat(value)));
        if (bits) return i + lowest_bit(bits);
    }
    return 0;
}

// `best` has the highest score in each lane. NO_INDEX if none is above zero.
ALWAYS_INLINE uint32_t best_scored(const Projection *map, Wide best) {
    float score = w_reduce_max(best);
    return score > 0 ? first_with(map, map->score, score) : NO_INDEX;
}

ALWAYS_INLINE Wide score_spread(Projection *map, uint32_t i, Wide square, Wide best) {
    Wide score =
        w_select(w_greater(square, w_splat(map->least_square)), w_mul(square, w_load(map->weight + i)), w_zero());
    w_store(map->score + i, score);
    return w_max(score, best);
}

ALWAYS_INLINE uint32_t farthest_from_segment(Projection *map, uint32_t from, uint32_t to) {
    float run_u = map->u[to] - map->u[from], run_v = map->v[to] - map->v[from];
    Wide eu = w_splat(run_u), ev = w_splat(run_v), best = w_zero();
    Wide inverse = w_splat(from == to ? 0 : 1 / (run_u * run_u + run_v * run_v));
    EACH_PROJECTED(map, i) {
        Wide u = w_sub(w_load(map->u + i), w_splat(map->u[from])), v = w_sub(w_load(map->v + i), w_splat(map->v[from]));
        Wide along = w_clamp(w_mul(w_add_mul(w_mul(u, eu), v, ev), inverse), w_zero(), w_splat(1));
        u = w_sub_mul(u, along, eu);
        v = w_sub_mul(v, along, ev);
        best = score_spread(map, i, w_add_mul(w_mul(u, u), v, v), best);
    }
    return best_scored(map, best);
}

ALWAYS_INLINE uint32_t farthest_from_triangle(Projection *map, const uint32_t corners[3]) {
    float out_u[3], out_v[3], offset[3], mirror[3];
    UNROLL for (uint32_t k = 0; k < 3; k++) {
        uint32_t from = corners[k], to = corners[(k + 1) % 3], other = corners[(k + 2) % 3];
        float u = map->v[to] - map->v[from], v = map->u[from] - map->u[to];
        float inward = u * (map->u[other] - map->u[from]) + v * (map->v[other] - map->v[from]);
        float factor = copysignf(1, -inward) / sqrtf(u * u + v * v);
        // An edge with the third corner on its line has an outside on both sides.
        mirror[k] = -(float)(inward * inward <= map->least_square * (u * u + v * v));
        out_u[k] = u * factor;
        out_v[k] = v * factor;
        offset[k] = out_u[k] * map->u[from] + out_v[k] * map->v[from];
    }
    Wide best = w_zero();
    EACH_PROJECTED(map, i) {
        Wide beyond = w_zero();
        UNROLL for (uint32_t k = 0; k < 3; k++) {
            Wide height =
                w_add_mul(w_mul(w_splat(out_u[k]), w_load(map->u + i)), w_splat(out_v[k]), w_load(map->v + i));
            height = w_sub(height, w_splat(offset[k]));
            beyond = w_max(w_max(height, w_mul(height, w_splat(mirror[k]))), beyond);
        }
        best = score_spread(map, i, w_mul(beyond, beyond), best);
    }
    return best_scored(map, best);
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
    if (apart && count < CONTACT_POINTS)
        chosen[count++] = deepest;
    else if (!apart || much)
        chosen[nearest] = deepest;
    return count;
}

// Gives their breadth: the deviation from their middle in the direction in which it is least.
ALWAYS_INLINE float project_points(Projection *map, const ContactPoint *points, uint32_t count, Vec3 normal) {
    Vec3 across = v3_perpendicular(normal), along = v3_cross(normal, across);
    float sum_u = 0, sum_v = 0, uu = 0, uv = 0, vv = 0, inverse_count = 1 / (float)count;
    for (uint32_t i = 0; i < count; i++) {
        Vec3 offset = v3_sub(points[i].at, points[0].at);
        float u = map->u[i] = v3_dot(offset, across), v = map->v[i] = v3_dot(offset, along);
        map->height[i] = points[i].separation;
        sum_u += u;
        sum_v += v;
        uu += u * u;
        uv += u * v;
        vv += v * v;
    }
    map->count = count;
    w_store(map->u + count, w_zero());
    w_store(map->v + count, w_zero());
    w_store(map->height + count, w_splat(points[0].separation));
    uu -= sum_u * sum_u * inverse_count;
    uv -= sum_u * sum_v * inverse_count;
    vv -= sum_v * sum_v * inverse_count;
    return sqrtf(max_f(uu + vv - sqrtf((uu - vv) * (uu - vv) + 4 * uv * uv), 0) * inverse_count / 2);
}

// Chooses the four, at most, that hold a body best.
ALWAYS_INLINE uint32_t choose_spread_points(Projection *map, float breadth, float tolerance, uint32_t *chosen) {
    float flatness = max_f(breadth - tolerance / CONTACT_TOLERANCE, 0);
    Wide half_weight = w_splat(HALF_WEIGHT_DEPTH * tolerance + FLAT_BODY_DEPTH * flatness);
    Wide lowest = w_splat(FLT_MAX), lowest_tilted = lowest;
    map->least_square = MIN_POINT_SPREAD * MIN_POINT_SPREAD * tolerance * tolerance;
    EACH_PROJECTED(map, i) lowest = w_min(w_load(map->height + i), lowest);
    float least = w_reduce_min(lowest) + 0.0F; // never a negative zero
    EACH_PROJECTED(map, i) {
        Wide higher = w_sub(w_sub(w_load(map->height + i), w_splat(least)), w_splat(EVEN_DEPTH * tolerance));
        higher = w_max(higher, w_zero());
        Wide weight = w_div(half_weight, w_add(higher, half_weight));
        Wide tilted = w_add_mul(w_add_mul(higher, w_splat(TIE_TILT_U), w_load(map->u + i)), w_splat(TIE_TILT_V),
                                w_load(map->v + i));
        w_store(map->weight + i, w_mul(weight, weight));
        w_store(map->score + i, tilted);
        lowest_tilted = w_min(tilted, lowest_tilted);
    }
    chosen[0] = first_with(map, map->score, w_reduce_min(lowest_tilted));

    uint32_t kept = 1;
    float least_kept = map->height[chosen[0]];
    for (; kept < min_u32(map->count, CONTACT_POINTS); kept++) {
        chosen[kept] =
            kept < 3 ? farthest_from_segment(map, chosen[0], chosen[kept - 1]) : farthest_from_triangle(map, chosen);
        if (chosen[kept] == NO_INDEX) break;
        least_kept = min_f(least_kept, map->height[chosen[kept]]);
    }
    if (!(least < least_kept - tolerance / 2)) return kept;
    return keep_deepest_point(map, chosen, kept, first_with(map, map->height, least),
                              least < least_kept - EVEN_DEPTH / 4 * tolerance);
}

// Planes that touch the first four points from below, where a point's height is its separation. A point under one of
// them would be the first to bear at that tilt.
typedef struct Tilts {
    float u[BLOCK], v[BLOCK], offset[BLOCK];
} Tilts;

// The body may lie on any three of the points, or turn either way about any two. Each plane runs along the edge that
// the first table sums the points to, and either leans by TILT_ASIDE or also runs along the second table's.
static const float TILT_EDGES[2][CONTACT_POINTS][BLOCK] = {
    {{-1, 0, 0, 1, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0},
     {1, -1, 0, 0, -1, -1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0},
     {0, 1, -1, 0, 0, 0, -1, -1, -1, -1, 0, 0, 0, 0, 1, 1},
     {0, 0, 1, -1, 0, 0, 0, 0, 0, 0, -1, -1, -1, -1, -1, -1}},
    {{-1, 0, 1, 0}, {0, -1, 0, 1}, {1, 0, -1, 0}, {0, 1, 0, -1}}};
static const float TILT_ASIDE[BLOCK] = {0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1};

ALWAYS_INLINE void find_tilts(const Vec3 corners[CONTACT_POINTS], Tilts *tilts) {
    for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
        Wide3 edges[2] = {w3_splat(v3_splat(0)), w3_splat(v3_splat(0))};
        UNROLL for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
            UNROLL for (uint32_t k = 0; k < 2; k++) edges[k] =
                w3_add_scaled(edges[k], w3_splat(corners[i]), w_load(TILT_EDGES[k][i] + lane));
        }
        Wide3 edge = edges[0], across = w3_cross(edge, edges[1]);
        Mask is_face = w_greater(w_abs(across.z), w_add(w_abs(across.x), w_abs(across.y)));
        Wide square = w_max(w_add_mul(w_mul(edge.x, edge.x), edge.y, edge.y), w_splat(1e-20F));
        Wide inverse = w_div(w_splat(1), w_select(is_face, w_negate(across.z), square));
        Wide aside = w_mul(w_mul(w_load(TILT_ASIDE + lane), w_splat(ALLOWED_TILT)), w_sqrt(square));
        Wide rise = w_mul(edge.z, w_abs(w_load(TILT_ASIDE + lane)));
        Wide u = w_mul(w_select(is_face, across.x, w_add_mul(w_mul(edge.x, rise), edge.y, aside)), inverse);
        Wide v = w_mul(w_select(is_face, across.y, w_sub_mul(w_mul(edge.y, rise), edge.x, aside)), inverse);
        Wide least = w_splat(FLT_MAX);
        UNROLL for (uint32_t i = 0; i < CONTACT_POINTS; i++) least = w_min(
            w_sub_mul(w_sub_mul(w_splat(corners[i].z), u, w_splat(corners[i].x)), v, w_splat(corners[i].y)), least);
        w_store(tilts->u + lane, u);
        w_store(tilts->v + lane, v);
        w_store(tilts->offset + lane, least);
    }
}

ALWAYS_INLINE Wide squares_from(const Projection *map, uint32_t i, uint32_t point) {
    Wide u = w_sub(w_load(map->u + i), w_splat(map->u[point])), v = w_sub(w_load(map->v + i), w_splat(map->v[point]));
    return w_add_mul(w_mul(u, u), v, v);
}

// A point that was left out would sink in at each rock of the body and be pushed back, which would keep it rocking. So
// those that could follow the first four, in the order of the tilt that each needs. Gives how many there are in all.
ALWAYS_INLINE uint32_t add_rocking_points(Projection *map, float tolerance, uint32_t *chosen, uint32_t kept) {
    float sinking = min_f(MIN_SINKING * tolerance, MIN_SINKING_DEPTH), squares[CANDIDATE_ROW];
    Vec3 corners[CONTACT_POINTS];
    Tilts tilts;
    UNROLL for (uint32_t k = 0; k < CONTACT_POINTS; k++) {
        uint32_t point = chosen[min_u32(k, kept - 1)];
        corners[k] = v3(map->u[point], map->v[point], map->height[point]);
    }
    find_tilts(corners, &tilts);
    EACH_PROJECTED(map, i) {
        Wide u = w_load(map->u + i), v = w_load(map->v + i), height = w_load(map->height + i);
        Wide highest[2] = {w_splat(-FLT_MAX), w_splat(-FLT_MAX)}, square = w_splat(FLT_MAX);
        UNROLL_FULLY for (uint32_t k = 0; k < BLOCK; k++) highest[k % 2] =
            w_max(w_add_mul(w_add_mul(w_splat(tilts.offset[k]), w_splat(tilts.u[k]), u), w_splat(tilts.v[k]), v),
                  highest[k % 2]);
        Wide rise = w_add(w_max(w_sub(height, w_splat(corners[0].z)), w_zero()), w_splat(2 * sinking));
        Mask under = w_less(w_add(height, w_splat(sinking)), w_max(highest[0], highest[1]));
        w_store(map->weight + i, w_select(under, w_div(w_splat(1), w_mul(rise, rise)), w_zero()));
        UNROLL for (uint32_t k = 0; k < CONTACT_POINTS - 1; k++) square =
            w_min(squares_from(map, i, chosen[min_u32(k, kept - 1)]), square);
        w_store(squares + i, square);
    }
    map->least_square = 4 * TWIN_POINTS * TWIN_POINTS * tolerance * tolerance;
    for (; kept < MANIFOLD_POINTS; kept++) {
        Wide best = w_zero();
        EACH_PROJECTED(map, i) {
            Wide square = w_min(squares_from(map, i, chosen[kept - 1]), w_load(squares + i));
            w_store(squares + i, square);
            best = score_spread(map, i, square, best);
        }
        chosen[kept] = best_scored(map, best);
        if (chosen[kept] == NO_INDEX) break;
    }
    return kept;
}

// Moves a manifold's points to the front, the deepest among the first four, and gives how many there are. No two are
// closer than `tolerance`. `count` is at most MAX_CANDIDATES. Without `rocking`, it keeps no more than four.
static uint32_t reduce_points(ContactPoint *points, uint32_t count, Vec3 normal, float tolerance, bool rocking) {
    if (count <= 1) return count;
    Projection map;
    uint32_t chosen[MANIFOLD_POINTS] = {0};
    uint32_t kept = choose_spread_points(&map, project_points(&map, points, count, normal), tolerance, chosen);
    if (rocking && kept > 1 && kept < count) kept = add_rocking_points(&map, tolerance, chosen, kept);
    // One from an earlier place has been swapped away. Where each now is, and which is at each place:
    uint8_t places[MAX_CANDIDATES], holders[MAX_CANDIDATES];
    UNROLL_FULLY for (uint32_t i = 0; i < MANIFOLD_POINTS; i++) places[i] = holders[i] = (uint8_t)i;
    for (uint32_t k = 0; k < kept; k++) {
        uint8_t at =
            (uint8_t)(chosen[k] < MANIFOLD_POINTS ? places[min_u32(chosen[k], MANIFOLD_POINTS - 1)] : chosen[k]);
        places[holders[at] = holders[k]] = at;
        SWAP(ContactPoint, points[k], points[at]);
    }
    return kept;
}

#endif
