// Barriers from triangles. The capsule is upright, which halves the work of finding its nearest points.
#include "character/survey.h"
#include "simd/wide.h"

// Square metres: keeps divisions finite.
#define SURVEY_TINY 1e-20F
// A triangle whose first corner has a smaller squared sine is only its edges: its normal is mostly rounding.
#define SURVEY_SLIVER 1e-10F
// Square metres: nearer than this, the axis runs through the triangle and the offset has no direction.
#define SURVEY_PIERCED 1e-9F

typedef struct AxisApproach {
    Wide3 away;
    Wide along, square;
} AxisApproach;

// The axis runs up from the origin. Seen from above it is a point, which gives the nearest place on the two lines.
// That is clamped to the axis, then to the edge, then to the axis again (Lumelsky, 1985).
ALWAYS_INLINE AxisApproach axis_to_edge(Wide3 start, Wide3 edge, Wide length) {
    Wide level_square = w_add(w_add_mul(w_mul(edge.x, edge.x), edge.z, edge.z), w_splat(SURVEY_TINY));
    Wide level_dot = w_sub_mul(w_negate(w_mul(start.x, edge.x)), start.z, edge.z);
    Wide along = w_clamp(w_add_mul(start.y, edge.y, w_div(level_dot, level_square)), w_zero(), length);
    Wide share = w_div(w_add_mul(level_dot, w_sub(along, start.y), edge.y), w_add_mul(level_square, edge.y, edge.y));
    Wide3 point = w3_add_scaled(start, edge, w_clamp(share, w_zero(), w_splat(1)));
    along = w_clamp(point.y, w_zero(), length);
    Wide3 away = {w_negate(point.x), w_sub(along, point.y), w_negate(point.z)};
    return (AxisApproach){away, along, w3_dot(away, away)};
}

ALWAYS_INLINE AxisApproach axis_select(Mask mask, AxisApproach yes, AxisApproach no) {
    return (AxisApproach){w3_select(mask, yes.away, no.away), w_select(mask, yes.along, no.along),
                          w_select(mask, yes.square, no.square)};
}

ALWAYS_INLINE AxisApproach axis_nearer(AxisApproach first, AxisApproach second) {
    return axis_select(w_less(second.square, first.square), second, first);
}

// The point of the axis that is nearest to the plane, if it is over the triangle; or else `rim`.
ALWAYS_INLINE AxisApproach axis_to_face(Wide3 corner, Wide3 first, Wide3 second, Wide length, AxisApproach rim) {
    Wide3 area = w3_cross(first, second);
    Wide area_square = w3_dot(area, area), below = w3_dot(area, corner);
    Wide along = w_clamp(w_div(below, w_select(w_equal(area.y, w_zero()), w_splat(1), area.y)), w_zero(), length);
    Wide3 turned = w3_cross(area, (Wide3){corner.x, w_sub(corner.y, along), corner.z});
    Wide u = w_negate(w3_dot(second, turned)), v = w3_dot(first, turned);
    Wide least =
        w_add_mul(w_splat(SURVEY_TINY), w_mul(w3_dot(first, first), w_splat(SURVEY_SLIVER)), w3_dot(second, second));
    Mask over = m_and(m_and(w_greater_equal(w_min(u, v), w_zero()), w_less_equal(w_add(u, v), area_square)),
                      w_greater(area_square, least));
    Wide3 away = w3_scale(area, w_div(w_sub(w_mul(area.y, along), below), w_max(area_square, w_splat(SURVEY_TINY))));
    return axis_select(over, (AxisApproach){away, along, w3_dot(away, away)}, rim);
}

ALWAYS_INLINE Mask facets_in_box(Wide3 a, Wide3 b, Wide3 c, const Aabb *box) {
    Wide3 over = w3_sub(w3_min(w3_min(a, b), c), w3_splat(box->max));
    Wide3 under = w3_sub(w3_splat(box->min), w3_max(w3_max(a, b), c));
    Wide3 outside = w3_max(over, under);
    return w_less_equal(w_max(w_max(outside.x, outside.y), outside.z), w_zero());
}

// Gives a bit for each triangle within reach.
ALWAYS_INLINE uint32_t read_facets(const FacetBlock *block, uint32_t count, const Upright *capsule, float reach,
                                   const Aabb *box, FacetReading *reading) {
    uint32_t live = 0;
    Wide3 low = w3_splat(capsule->low);
    Wide length = w_splat(capsule->length), furthest = w_splat((capsule->radius + reach) * (capsule->radius + reach));
    for (uint32_t lane = 0; lane < count; lane += LANES) {
        Wide3 a = w3_load(block->corners[0], lane), b = w3_load(block->corners[1], lane);
        Wide3 c = w3_load(block->corners[2], lane);
        uint32_t boxed = m_bits(facets_in_box(a, b, c, box));
        if (!boxed) continue;
        Wide3 first = w3_sub(b, a), second = w3_sub(c, a), corner = w3_sub(a, low);
        AxisApproach near = axis_nearer(axis_to_edge(corner, first, length), axis_to_edge(corner, second, length));
        near = axis_nearer(near, axis_to_edge(w3_sub(b, low), w3_sub(c, b), length));
        near = axis_to_face(corner, first, second, length, near);
        w_store(reading->square + lane, near.square);
        w_store(reading->along + lane, near.along);
        w3_store(reading->away, lane, near.away);
        live |= (boxed & m_bits(w_less_equal(near.square, furthest))) << lane;
    }
    return live & ((1U << count) - 1);
}

static Barrier barrier_from_facet(const FacetReading *reading, uint32_t slot, const Upright *capsule) {
    const FacetBlock *block = reading->block;
    Vec3 a = facet_corner(block, 0, slot);
    Vec3 area = v3_cross(v3_sub(facet_corner(block, 1, slot), a), v3_sub(facet_corner(block, 2, slot), a));
    Vec3 away = v3(reading->away[0][slot], reading->away[1][slot], reading->away[2][slot]);
    Barrier barrier = {.point = v3_sub(v3_add(capsule->low, v3(0, reading->along[slot], 0)), away),
                       .body = block->bodies[slot],
                       .feature = block->features[slot]};
    if (reading->square[slot] > SURVEY_PIERCED) {
        float distance = sqrtf(reading->square[slot]);
        barrier.normal = v3_scale(away, 1 / distance);
        barrier.gap = distance - capsule->radius;
        barrier.face = v3_normalize_or(v3_dot(area, away) < 0 ? v3_negate(area) : area, barrier.normal);
        return barrier;
    }
    // The way out is to the side that has more of the axis.
    Vec3 face = v3_normalize_or(area, v3(0, 1, 0));
    float middle = v3_dot(face, v3_sub(capsule->low, a)) + face.y * capsule->length / 2;
    barrier.normal = barrier.face = middle < 0 || (middle == 0 && face.y < 0) ? v3_negate(face) : face;
    barrier.gap = min_f(fabsf(middle) - fabsf(face.y) * capsule->length / 2, 0) - capsule->radius;
    return barrier;
}

ALWAYS_INLINE uint32_t facets_behind(const FacetReading *reading, const Barrier *barrier) {
    uint32_t behind = 0;
    Wide3 normal = w3_splat(barrier->normal);
    Wide limit = w_splat(v3_dot(barrier->normal, barrier->point) + FLUSH_HEIGHT);
    for (uint32_t lane = 0; reading->live >> lane; lane += LANES) {
        if (!((reading->live >> lane) & ((1U << LANES) - 1))) continue;
        Wide front = w_max(w3_dot(normal, w3_load(reading->block->corners[0], lane)),
                           w3_dot(normal, w3_load(reading->block->corners[1], lane)));
        front = w_max(front, w3_dot(normal, w3_load(reading->block->corners[2], lane)));
        behind |= m_bits(w_less_equal(front, limit)) << lane;
    }
    return behind & reading->live;
}

// A barrier hides other bodies only if the character will keep to it: not one that it is deep in, or that gives way.
// Another body that is just as near is touched too, so it stays, as a copy of the barrier.
static void hide_facets(const FacetSearch *search, uint32_t count, const Barrier *barrier) {
    bool hides_others = barrier->gap > -CRUSHED_DEPTH && search->bodies[barrier->body].type != THUD_DYNAMIC;
    float as_near = barrier->gap + search->capsule.radius + FLUSH_HEIGHT;
    for (FacetReading *reading = search->readings; reading < search->readings + count; reading++) {
        for (uint32_t bits = facets_behind(reading, barrier); bits; bits &= bits - 1) {
            uint32_t slot = lowest_bit(bits);
            bool own = reading->block->bodies[slot] == barrier->body;
            if (own || (hides_others && reading->square[slot] > as_near * as_near)) {
                reading->live &= ~(1U << slot);
            } else if (hides_others) {
                Vec3 away = v3_scale(barrier->normal, sqrtf(reading->square[slot]));
                reading->away[0][slot] = away.x, reading->away[1][slot] = away.y, reading->away[2][slot] = away.z;
            }
        }
    }
}

static uint64_t facet_rank(const FacetReading *reading, uint32_t slot) {
    return (uint64_t)reading->block->bodies[slot] << 32 | reading->block->features[slot];
}

// Gives NULL if none is left. Ties do not depend on the order in which bodies were gathered.
static FacetReading *nearest_facet(FacetReading *readings, uint32_t count, uint32_t *found) {
    FacetReading *nearest = NULL;
    float least = FLT_MAX;
    for (FacetReading *reading = readings; reading < readings + count; reading++) {
        for (uint32_t bits = reading->live; bits; bits &= bits - 1) {
            uint32_t slot = lowest_bit(bits);
            float square = reading->square[slot];
            if (square > least) continue;
            if (nearest && square == least && facet_rank(reading, slot) >= facet_rank(nearest, *found)) continue;
            nearest = reading, *found = slot, least = square;
        }
    }
    return nearest;
}

void WIDE(survey_facets)(const FacetSearch *search, Survey *survey) {
    float reach = survey->reach + FLUSH_HEIGHT;
    Aabb box = upright_bounds(&search->capsule, reach);
    uint32_t count = 0;
    for (const FacetRun *run = search->runs; run < search->runs + COUNT_OF(search->runs); run++) {
        for (uint32_t first = 0; first < run->count; first += BLOCK) {
            FacetReading *reading = &search->readings[count];
            reading->block = &run->blocks[first / BLOCK];
            reading->live =
                read_facets(reading->block, min_u32(run->count - first, BLOCK), &search->capsule, reach, &box, reading);
            count += reading->live != 0;
        }
    }

    for (uint32_t i = 0; i < survey->count; i++) hide_facets(search, count, &survey->barriers[i]);
    for (uint32_t taken = 0, slot = 0; taken <= MAX_BARRIERS; taken++) {
        FacetReading *nearest = nearest_facet(search->readings, count, &slot);
        if (!nearest) return;
        Barrier barrier = barrier_from_facet(nearest, slot, &search->capsule);
        survey_add(survey, &barrier);
        nearest->live &= ~(1U << slot);
        hide_facets(search, count, &barrier);
    }
}

void WIDE(place_facets)(const TriangleBlock *triangles, const Mat3 *axes, Vec3 position, uint32_t body,
                        FacetBlock *placed) {
    for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
        for (uint32_t k = 0; k < 3; k++) {
            Wide3 local = w3_load(triangles->corners[k], lane), turned = w3_scale(w3_splat(axes->x), local.x);
            turned = w3_add_scaled(w3_add_scaled(turned, w3_splat(axes->y), local.y), w3_splat(axes->z), local.z);
            w3_store(placed->corners[k], lane, w3_add(turned, w3_splat(position)));
        }
    }
    for (uint32_t slot = 0; slot < BLOCK; slot++) placed->bodies[slot] = body;
    memcpy(placed->features, triangles->ids, sizeof placed->features);
}
