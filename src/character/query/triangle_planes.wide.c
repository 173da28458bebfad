// Contact planes from triangles. The capsule is upright, which halves the work of finding its nearest points.
#include "character/query/planes.h"
#include "simd/wide.h"

// Square metres: keeps divisions finite.
#define TINY_AREA 1e-20F
// A triangle whose first corner has a smaller squared sine is only its edges: its normal is mostly rounding.
#define SLIVER_SINE_SQUARED 1e-10F
// Square metres: nearer than this, the axis runs through the triangle and the offset has no direction.
#define PIERCED_DISTANCE_SQUARED 1e-9F

typedef struct AxisApproach {
    Wide3 away;
    Wide along, square;
} AxisApproach;

// The axis runs up from the origin. Seen from above it is a point, which gives the nearest place on the two lines.
// That is clamped to the axis, then to the edge, then to the axis again (Lumelsky, 1985).
ALWAYS_INLINE AxisApproach axis_to_edge(Wide3 start, Wide3 edge, Wide length) {
    Wide horizontal_square = w_add(w_add_mul(w_mul(edge.x, edge.x), edge.z, edge.z), w_splat(TINY_AREA));
    Wide horizontal_dot = w_sub_mul(w_negate(w_mul(start.x, edge.x)), start.z, edge.z);
    Wide along = w_clamp(w_add_mul(start.y, edge.y, w_div(horizontal_dot, horizontal_square)), w_zero(), length);
    Wide fraction =
        w_div(w_add_mul(horizontal_dot, w_sub(along, start.y), edge.y), w_add_mul(horizontal_square, edge.y, edge.y));
    Wide3 point = w3_add_scaled(start, edge, w_clamp(fraction, w_zero(), w_splat(1)));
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
    Wide3 rotated = w3_cross(area, (Wide3){corner.x, w_sub(corner.y, along), corner.z});
    Wide u = w_negate(w3_dot(second, rotated)), v = w3_dot(first, rotated);
    Wide minimum = w_add_mul(w_splat(TINY_AREA), w_mul(w3_dot(first, first), w_splat(SLIVER_SINE_SQUARED)),
                             w3_dot(second, second));
    Mask over = m_and(m_and(w_greater_equal(w_min(u, v), w_zero()), w_less_equal(w_add(u, v), area_square)),
                      w_greater(area_square, minimum));
    Wide3 away = w3_scale(area, w_div(w_sub(w_mul(area.y, along), below), w_max(area_square, w_splat(TINY_AREA))));
    return axis_select(over, (AxisApproach){away, along, w3_dot(away, away)}, rim);
}

ALWAYS_INLINE Mask triangles_in_box(Wide3 a, Wide3 b, Wide3 c, const Aabb *box) {
    Wide3 over = w3_sub(w3_min(w3_min(a, b), c), w3_splat(box->max));
    Wide3 under = w3_sub(w3_splat(box->min), w3_max(w3_max(a, b), c));
    Wide3 outside = w3_max(over, under);
    return w_less_equal(w_max(w_max(outside.x, outside.y), outside.z), w_zero());
}

// Gives a bit for each triangle within reach.
ALWAYS_INLINE uint32_t measure_triangles(const PlacedTriangles *block, uint32_t count, const UprightCapsule *capsule,
                                         float reach, const Aabb *box, TriangleDistances *nearness) {
    uint32_t live = 0;
    Wide3 low = w3_splat(capsule->low);
    Wide length = w_splat(capsule->length), furthest = w_splat((capsule->radius + reach) * (capsule->radius + reach));
    for (uint32_t lane = 0; lane < count; lane += LANES) {
        Wide3 a = w3_load(block->corners[0], lane), b = w3_load(block->corners[1], lane);
        Wide3 c = w3_load(block->corners[2], lane);
        uint32_t boxed = m_bits(triangles_in_box(a, b, c, box));
        if (!boxed) continue;
        Wide3 first = w3_sub(b, a), second = w3_sub(c, a), corner = w3_sub(a, low);
        AxisApproach near = axis_nearer(axis_to_edge(corner, first, length), axis_to_edge(corner, second, length));
        near = axis_nearer(near, axis_to_edge(w3_sub(b, low), w3_sub(c, b), length));
        near = axis_to_face(corner, first, second, length, near);
        w_store(nearness->square + lane, near.square);
        w_store(nearness->along + lane, near.along);
        w3_store(nearness->away, lane, near.away);
        live |= (boxed & m_bits(w_less_equal(near.square, furthest))) << lane;
    }
    return live & ((1U << count) - 1);
}

static ContactPlane plane_from_triangle(const TriangleDistances *nearness, uint32_t slot,
                                        const UprightCapsule *capsule) {
    const PlacedTriangles *block = nearness->block;
    Vec3 a = placed_corner(block, 0, slot);
    Vec3 area = v3_cross(v3_sub(placed_corner(block, 1, slot), a), v3_sub(placed_corner(block, 2, slot), a));
    Vec3 away = v3(nearness->away[0][slot], nearness->away[1][slot], nearness->away[2][slot]);
    ContactPlane plane = {.point = v3_sub(v3_add(capsule->low, v3(0, nearness->along[slot], 0)), away),
                          .body = block->bodies[slot],
                          .feature = block->features[slot]};
    if (nearness->square[slot] > PIERCED_DISTANCE_SQUARED) {
        float distance = sqrtf(nearness->square[slot]);
        plane.normal = v3_scale(away, 1 / distance);
        plane.separation = distance - capsule->radius;
        plane.face = v3_normalize_or(v3_dot(area, away) < 0 ? v3_negate(area) : area, plane.normal);
        return plane;
    }
    // The way out is to the side that has more of the axis.
    Vec3 face = v3_normalize_or(area, v3(0, 1, 0));
    float middle = v3_dot(face, v3_sub(capsule->low, a)) + face.y * capsule->length / 2;
    plane.normal = plane.face = middle < 0 || (middle == 0 && face.y < 0) ? v3_negate(face) : face;
    plane.separation = min_f(fabsf(middle) - fabsf(face.y) * capsule->length / 2, 0) - capsule->radius;
    return plane;
}

ALWAYS_INLINE uint32_t triangles_behind(const TriangleDistances *nearness, const ContactPlane *plane) {
    uint32_t behind = 0;
    Wide3 normal = w3_splat(plane->normal);
    Wide limit = w_splat(v3_dot(plane->normal, plane->point) + FLUSH_HEIGHT);
    for (uint32_t lane = 0; nearness->live >> lane; lane += LANES) {
        if (!((nearness->live >> lane) & ((1U << LANES) - 1))) continue;
        Wide front = w_max(w3_dot(normal, w3_load(nearness->block->corners[0], lane)),
                           w3_dot(normal, w3_load(nearness->block->corners[1], lane)));
        front = w_max(front, w3_dot(normal, w3_load(nearness->block->corners[2], lane)));
        behind |= m_bits(w_less_equal(front, limit)) << lane;
    }
    return behind & nearness->live;
}

// A plane hides other bodies only if the character will keep to it: not one that it is deep in, or that gives way.
// Another body that is just as near is touched too, so it stays, as a copy of the plane.
static void hide_triangles(const TriangleSearch *search, uint32_t count, const ContactPlane *plane) {
    bool hides_others = plane->separation > -search->crushed_depth && search->bodies[plane->body].type != THUD_DYNAMIC;
    float as_near = plane->separation + search->capsule.radius + FLUSH_HEIGHT;
    for (TriangleDistances *nearness = search->distances; nearness < search->distances + count; nearness++) {
        for (uint32_t bits = triangles_behind(nearness, plane); bits; bits &= bits - 1) {
            uint32_t slot = lowest_bit(bits);
            bool own = nearness->block->bodies[slot] == plane->body;
            if (own || (hides_others && nearness->square[slot] > as_near * as_near)) {
                nearness->live &= ~(1U << slot);
            } else if (hides_others) {
                Vec3 away = v3_scale(plane->normal, sqrtf(nearness->square[slot]));
                nearness->away[0][slot] = away.x;
                nearness->away[1][slot] = away.y;
                nearness->away[2][slot] = away.z;
            }
        }
    }
}

static uint64_t triangle_rank(const TriangleDistances *nearness, uint32_t slot) {
    return (uint64_t)nearness->block->bodies[slot] << 32 | nearness->block->features[slot];
}

// Gives NULL if none is left. Ties do not depend on the order in which bodies were gathered.
static TriangleDistances *nearest_live_triangle(TriangleDistances *distances, uint32_t count, uint32_t *found) {
    TriangleDistances *nearest = NULL;
    float minimum = FLT_MAX;
    for (TriangleDistances *nearness = distances; nearness < distances + count; nearness++) {
        for (uint32_t bits = nearness->live; bits; bits &= bits - 1) {
            uint32_t slot = lowest_bit(bits);
            float square = nearness->square[slot];
            if (square > minimum) continue;
            if (nearest && square == minimum && triangle_rank(nearness, slot) >= triangle_rank(nearest, *found))
                continue;
            nearest = nearness;
            *found = slot;
            minimum = square;
        }
    }
    return nearest;
}

void WIDE(planes_from_triangles)(const TriangleSearch *search, PlaneSet *set) {
    float reach = set->reach + FLUSH_HEIGHT;
    Aabb box = upright_bounds(&search->capsule, reach);
    uint32_t count = 0;
    for (const TriangleSpan *run = search->runs; run < search->runs + COUNT_OF(search->runs); run++) {
        for (uint32_t first = 0; first < run->count; first += BLOCK) {
            TriangleDistances *nearness = &search->distances[count];
            nearness->block = &run->blocks[first / BLOCK];
            nearness->live = measure_triangles(nearness->block, min_u32(run->count - first, BLOCK), &search->capsule,
                                               reach, &box, nearness);
            count += nearness->live != 0;
        }
    }

    for (uint32_t i = 0; i < set->count; i++) hide_triangles(search, count, &set->planes[i]);
    for (uint32_t taken = 0, slot = 0; taken <= MAX_CONTACT_PLANES; taken++) {
        TriangleDistances *nearest = nearest_live_triangle(search->distances, count, &slot);
        if (!nearest) return;
        ContactPlane plane = plane_from_triangle(nearest, slot, &search->capsule);
        plane_set_add(set, &plane);
        nearest->live &= ~(1U << slot);
        hide_triangles(search, count, &plane);
    }
}

void WIDE(place_triangles)(const TriangleBlock *triangles, const Mat3 *axes, Vec3 position, uint32_t body,
                           PlacedTriangles *placed) {
    for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
        for (uint32_t k = 0; k < 3; k++) {
            Wide3 local = w3_load(triangles->corners[k], lane), rotated = w3_scale(w3_splat(axes->x), local.x);
            rotated = w3_add_scaled(w3_add_scaled(rotated, w3_splat(axes->y), local.y), w3_splat(axes->z), local.z);
            w3_store(placed->corners[k], lane, w3_add(rotated, w3_splat(position)));
        }
    }
    for (uint32_t slot = 0; slot < BLOCK; slot++) placed->bodies[slot] = body;
    memcpy(placed->features, triangles->ids, sizeof placed->features);
}
