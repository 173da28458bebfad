// The distance between convex cores (Gilbert, Johnson and Keerthi, 1988).
#include "collision/gjk.h"

// Polyhedra need a handful; only a stretched ball comes near this.
enum { MAX_GJK_ROUNDS = 64 };

static DVec3 reduce_segment(Simplex *s) {
    DVec3 from = s->corners[0].point, along = d3_sub(s->corners[1].point, from);
    double gone = -d3_dot(from, along), whole = d3_length_squared(along);
    if (gone > 0 && gone < whole) {
        s->weights[1] = gone / whole;
        s->weights[0] = 1 - s->weights[1];
        // Unlike a blend of the ends, this stays square to the segment however near the origin is.
        return d3_scale(d3_cross(along, d3_cross(from, along)), 1 / whole);
    }
    if (gone > 0) s->corners[0] = s->corners[1];
    s->count = 1;
    s->weights[0] = 1;
    return s->corners[0].point;
}

// Tries each side whose opposite corner has no positive weight.
static DVec3 reduce_to_side(Simplex *s, DVec3 (*reduce)(Simplex *)) {
    Simplex whole = *s;
    DVec3 nearest = {0, 0, 0};
    double least = DBL_MAX;
    for (uint32_t left_out = 0; left_out < whole.count; left_out++) {
        if (whole.weights[left_out] > 0) continue;
        Simplex side;
        side.count = 0;
        for (uint32_t i = 0; i < whole.count; i++)
            if (i != left_out) side.corners[side.count++] = whole.corners[i];
        DVec3 point = reduce(&side);
        if (d3_length_squared(point) < least) {
            least = d3_length_squared(point);
            nearest = point;
            *s = side;
        }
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

static DVec3 reduce_triangle(Simplex *s) {
    DVec3 a = s->corners[0].point, b = s->corners[1].point, c = s->corners[2].point;
    DVec3 ab = d3_sub(b, a), ac = d3_sub(c, a), normal = d3_cross(ab, ac);
    double square = d3_length_squared(normal);
    s->weights[1] = d3_dot(normal, d3_cross(ac, a));
    s->weights[2] = d3_dot(normal, d3_cross(a, ab));
    s->weights[0] = square - s->weights[1] - s->weights[2];
    if (!share_weights(s, square, square <= 1e-26 * d3_length_squared(ab) * d3_length_squared(ac)))
        return reduce_to_side(s, reduce_segment);
    return d3_scale(normal, d3_dot(normal, a) / square);
}

static DVec3 reduce_tetrahedron(Simplex *s) {
    DVec3 a = s->corners[0].point;
    DVec3 ab = d3_sub(s->corners[1].point, a), ac = d3_sub(s->corners[2].point, a);
    DVec3 ad = d3_sub(s->corners[3].point, a), base = d3_cross(ab, ac);
    double volume = d3_dot(base, ad);
    s->weights[1] = -d3_dot(a, d3_cross(ac, ad));
    s->weights[2] = -d3_dot(a, d3_cross(ad, ab));
    s->weights[3] = -d3_dot(a, base);
    s->weights[0] = volume - s->weights[1] - s->weights[2] - s->weights[3];
    if (!share_weights(s, volume,
                       volume * volume <=
                           1e-26 * d3_length_squared(ab) * d3_length_squared(ac) * d3_length_squared(ad)))
        return reduce_to_side(s, reduce_triangle);
    return (DVec3){0, 0, 0};
}

DVec3 simplex_reduce(Simplex *s) {
    return s->count == 2 ? reduce_segment(s) : s->count == 3 ? reduce_triangle(s) : reduce_tetrahedron(s);
}

DVec3 simplex_on_a(const Simplex *s) {
    DVec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < s->count; i++) sum = d3_add_scaled(sum, s->corners[i].on_a, s->weights[i]);
    return sum;
}

CoreGap core_gap(const CorePair *pair, DVec3 guess, double reach) {
    Simplex simplex = {.corners = {pair_extreme(pair, guess)}, .weights = {1}, .count = 1};
    DVec3 nearest = simplex.corners[0].point;
    double distance = d3_length(nearest);
    for (int round = 0; round < MAX_GJK_ROUNDS && distance > pair->resolution; round++) {
        DVec3 normal = d3_scale(nearest, -1 / distance);
        Extreme next = pair_extreme(pair, normal);
        double at_least = -d3_dot(next.point, normal);
        if (at_least > reach) return (CoreGap){.normal = normal, .distance = at_least};
        if (distance - at_least <= pair->resolution) break;

        Simplex grown = simplex;
        grown.corners[grown.count++] = next;
        DVec3 nearer = simplex_reduce(&grown);
        double shorter = d3_length(nearer);
        if (shorter >= distance) break;
        simplex = grown;
        nearest = nearer;
        distance = shorter;
    }
    if (distance <= pair->resolution) return core_penetration(pair, &simplex);
    return (CoreGap){simplex_on_a(&simplex), d3_scale(nearest, -1 / distance), distance};
}
