// The nearest point of a simplex of b - a to a target, for Gilbert, Johnson and Keerthi's search.
#ifndef COLLISION_MANIFOLD_SIMPLEX_H
#define COLLISION_MANIFOLD_SIMPLEX_H

#include "math/vector.h"

typedef struct PairCorner {
    Vec3 at, on_b; // of b - a, and of b
    uint32_t index_a, index_b;
} PairCorner;

typedef struct PairSimplex {
    PairCorner corners[3];
    float weights[3];
    uint32_t count;
    Vec3 toward;  // from the target to the nearest point, of any length
    float square; // of that distance
} PairSimplex;

ALWAYS_INLINE void pair_simplex_point(PairSimplex *out, const PairCorner *p, Vec3 target) {
    out->corners[0] = *p;
    out->weights[0] = 1;
    out->count = 1;
    out->toward = v3_sub(p->at, target);
    out->square = v3_length_squared(out->toward);
}

// In these, `out` holds none of the corners that are given.
static inline void pair_simplex_segment(PairSimplex *out, const PairCorner *p, const PairCorner *q, Vec3 target) {
    Vec3 start = v3_sub(p->at, target), edge = v3_sub(q->at, p->at);
    float along = -v3_dot(start, edge), length = v3_length_squared(edge);
    if (!(along > 0 && along < length)) {
        pair_simplex_point(out, along > 0 ? q : p, target);
        return;
    }
    along /= length;
    out->corners[0] = *p;
    out->corners[1] = *q;
    out->count = 2;
    out->weights[0] = 1 - along;
    out->weights[1] = along;
    // Made square to the edge once more: on a long edge, rounding leaves more along it than across.
    Vec3 nearest = v3_add_scaled(start, edge, along);
    out->toward = v3_add_scaled(nearest, edge, -v3_dot(nearest, edge) / length);
    out->square = v3_length_squared(out->toward);
}

// Twice the area, as a vector, from the shortest edge: the other two may be nearly parallel.
ALWAYS_INLINE Vec3 pair_triangle_normal(Vec3 pq, Vec3 qr, Vec3 rp) {
    bool first_is_shortest = v3_length_squared(pq) < min_f(v3_length_squared(qr), v3_length_squared(rp));
    return first_is_shortest ? v3_cross(pq, qr) : v3_cross(qr, rp);
}

// The target's barycentric weights, times the square of the normal.
ALWAYS_INLINE Vec3 pair_triangle_weights(Vec3 p, Vec3 q, Vec3 r, Vec3 target, Vec3 *normal) {
    Vec3 pq = v3_sub(q, p), qr = v3_sub(r, q), rp = v3_sub(p, r);
    *normal = pair_triangle_normal(pq, qr, rp);
    return v3(v3_dot(*normal, v3_cross(v3_sub(q, target), qr)), v3_dot(*normal, v3_cross(v3_sub(r, target), rp)),
              v3_dot(*normal, v3_cross(v3_sub(p, target), pq)));
}

ALWAYS_INLINE void pair_simplex_weigh(PairSimplex *out, Vec3 weights) {
    float inverse = 1 / (weights.x + weights.y + weights.z);
    out->weights[0] = weights.x * inverse;
    out->weights[1] = weights.y * inverse;
    out->weights[2] = weights.z * inverse;
}

static inline void pair_simplex_triangle(PairSimplex *out, const PairCorner *p, const PairCorner *q,
                                         const PairCorner *r, Vec3 target) {
    Vec3 normal, weights = pair_triangle_weights(p->at, q->at, r->at, target, &normal);
    if (v3_min_component(weights) > 0) {
        float height = v3_dot(normal, v3_sub(p->at, target));
        out->corners[0] = *p;
        out->corners[1] = *q;
        out->corners[2] = *r;
        out->count = 3;
        pair_simplex_weigh(out, weights);
        out->toward = v3_scale(normal, height < 0 ? -1.F : 1.F);
        out->square = height * (height / v3_length_squared(normal));
        return;
    }
    const PairCorner *ring[] = {q, r, p, q};
    uint32_t outside =
        (uint32_t) !(weights.x > 0) | (uint32_t) !(weights.y > 0) << 1 | (uint32_t) !(weights.z > 0) << 2;
    uint32_t k = lowest_bit(outside | 4);
    pair_simplex_segment(out, ring[k], ring[k + 1], target);
    // Where the nearest point is inside an edge that the target is beyond, no other edge has a nearer one.
    for (outside &= outside - 1; outside && (out->count == 1 || outside & (outside - 1)); outside &= outside - 1) {
        PairSimplex other;
        k = lowest_bit(outside);
        pair_simplex_segment(&other, ring[k], ring[k + 1], target);
        if (other.square < out->square) *out = other;
    }
}

// From one to three corners.
static inline void pair_simplex_of(PairSimplex *out, const PairCorner *corners, uint32_t count, Vec3 target) {
    if (count == 3)
        pair_simplex_triangle(out, &corners[0], &corners[1], &corners[2], target);
    else if (count == 2)
        pair_simplex_segment(out, &corners[0], &corners[1], target);
    else
        pair_simplex_point(out, &corners[0], target);
}

// Adds a corner that is nearer to the target than the simplex's plane. Gives false if the target is then enclosed.
static inline bool pair_simplex_grow(PairSimplex *out, const PairSimplex *from, const PairCorner *added, Vec3 target) {
    const PairCorner *c = from->corners;
    if (from->count == 1) {
        pair_simplex_segment(out, added, &c[0], target);
        return true;
    }
    if (from->count == 2) {
        pair_simplex_triangle(out, added, &c[0], &c[1], target);
        return true;
    }
    Vec3 apex = v3_sub(added->at, target), spokes[3];
    for (uint32_t k = 0; k < 3; k++) spokes[k] = v3_sub(c[k].at, added->at);
    Vec3 normals[] = {v3_cross(spokes[0], spokes[1]), v3_cross(spokes[1], spokes[2]), v3_cross(spokes[2], spokes[0])};
    // The added corner is on the target's side of the old triangle, which fixes the winding even if all is flat.
    float winding = v3_dot(v3_add(v3_add(normals[0], normals[1]), normals[2]), from->toward);
    bool found = false;
    for (uint32_t k = 0; k < 3; k++) {
        if ((v3_dot(normals[k], apex) < 0) == (winding > 0)) continue;
        PairSimplex other;
        pair_simplex_triangle(found ? &other : out, added, &c[k], &c[k == 2 ? 0 : k + 1], target);
        if (found && other.square < out->square) *out = other;
        found = true;
        if (out->count == 3) break;
    }
    return found;
}

#endif
