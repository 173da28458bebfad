// The distance between convex cores (Gilbert, Johnson and Keerthi, 1988).
#include "geometry/gjk.h"

// Polyhedra need a handful; only a stretched ball comes near this.
enum { MOST_GJK_ROUNDS = 64 };

static Precise reduce_segment(Simplex *s) {
    Precise from = s->corners[0].point, along = p3_sub(s->corners[1].point, from);
    double gone = -p3_dot(from, along), whole = p3_square(along);
    if (gone > 0 && gone < whole) {
        s->weights[1] = gone / whole, s->weights[0] = 1 - s->weights[1];
        // Unlike a blend of the ends, this stays square to the segment however near the origin is.
        return p3_scale(p3_cross(along, p3_cross(from, along)), 1 / whole);
    }
    if (gone > 0) s->corners[0] = s->corners[1];
    s->count = 1, s->weights[0] = 1;
    return s->corners[0].point;
}

// Tries each side whose opposite corner has no positive weight.
static Precise reduce_to_side(Simplex *s, Precise (*reduce)(Simplex *)) {
    Simplex whole = *s;
    Precise nearest = {0, 0, 0};
    double least = DBL_MAX;
    for (uint32_t left_out = 0; left_out < whole.count; left_out++) {
        if (whole.weights[left_out] > 0) continue;
        Simplex side;
        side.count = 0;
        for (uint32_t i = 0; i < whole.count; i++)
            if (i != left_out) side.corners[side.count++] = whole.corners[i];
        Precise point = reduce(&side);
        if (p3_square(point) < least) least = p3_square(point), nearest = point, *s = side;
    }
    return nearest;
}

// Divides the weights by their sum, and gives whether all are positive. A flat simplex is left with none that are.
static bool share_weights(Simplex *s, double sum, bool flat) {
    bool inside = true;
    double scale = flat ? 0 : 1 / sum;
    for (uint32_t i = 0; i < s->count; i++) {
        s->weights[i] *= scale;
        inside &= s->weights[i] > 0;
    }
    return inside;
}

static Precise reduce_triangle(Simplex *s) {
    Precise a = s->corners[0].point, b = s->corners[1].point, c = s->corners[2].point;
    Precise ab = p3_sub(b, a), ac = p3_sub(c, a), normal = p3_cross(ab, ac);
    double square = p3_square(normal);
    s->weights[1] = p3_dot(normal, p3_cross(ac, a));
    s->weights[2] = p3_dot(normal, p3_cross(a, ab));
    s->weights[0] = square - s->weights[1] - s->weights[2];
    if (!share_weights(s, square, square <= 1e-26 * p3_square(ab) * p3_square(ac)))
        return reduce_to_side(s, reduce_segment);
    return p3_scale(normal, p3_dot(normal, a) / square);
}

static Precise reduce_tetrahedron(Simplex *s) {
    Precise a = s->corners[0].point;
    Precise ab = p3_sub(s->corners[1].point, a), ac = p3_sub(s->corners[2].point, a);
    Precise ad = p3_sub(s->corners[3].point, a), base = p3_cross(ab, ac);
    double volume = p3_dot(base, ad);
    s->weights[1] = -p3_dot(a, p3_cross(ac, ad));
    s->weights[2] = -p3_dot(a, p3_cross(ad, ab));
    s->weights[3] = -p3_dot(a, base);
    s->weights[0] = volume - s->weights[1] - s->weights[2] - s->weights[3];
    if (!share_weights(s, volume, volume * volume <= 1e-26 * p3_square(ab) * p3_square(ac) * p3_square(ad)))
        return reduce_to_side(s, reduce_triangle);
    return (Precise){0, 0, 0};
}

Precise simplex_reduce(Simplex *s) {
    return s->count == 2 ? reduce_segment(s) : s->count == 3 ? reduce_triangle(s) : reduce_tetrahedron(s);
}

Precise simplex_on_a(const Simplex *s) {
    Precise sum = {0, 0, 0};
    for (uint32_t i = 0; i < s->count; i++) sum = p3_add_scaled(sum, s->corners[i].on_a, s->weights[i]);
    return sum;
}

CoreGap core_gap(const CorePair *pair, Precise guess, double reach) {
    Simplex simplex = {.corners = {pair_extreme(pair, guess)}, .weights = {1}, .count = 1};
    Precise nearest = simplex.corners[0].point;
    double distance = p3_length(nearest);
    for (int round = 0; round < MOST_GJK_ROUNDS && distance > pair->resolution; round++) {
        Precise normal = p3_scale(nearest, -1 / distance);
        Extreme next = pair_extreme(pair, normal);
        double at_least = -p3_dot(next.point, normal);
        if (at_least > reach) return (CoreGap){.normal = normal, .distance = at_least};
        if (distance - at_least <= pair->resolution) break;

        Simplex grown = simplex;
        grown.corners[grown.count++] = next;
        Precise nearer = simplex_reduce(&grown);
        double shorter = p3_length(nearer);
        if (shorter >= distance) break;
        simplex = grown, nearest = nearer, distance = shorter;
    }
    if (distance <= pair->resolution) return core_penetration(pair, &simplex);
    return (CoreGap){simplex_on_a(&simplex), p3_scale(nearest, -1 / distance), distance};
}
