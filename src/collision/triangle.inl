// The nearest points between a point or a segment and a register of triangles. No lane ever gives NaN.
#ifndef COLLISION_TRIANGLE_INL
#define COLLISION_TRIANGLE_INL

#include "simd/wide.h"

// What does not change while a point or segment moves about.
typedef struct WideTriangles {
    Wide3 corners[3];
    Wide3 edges[3];          // from corner k to corner k + 1
    Wide inverse_squares[3]; // of their lengths
    Wide3 normal;            // of unit length, or zero where there is no area
} WideTriangles;

typedef struct WideClosest {
    Wide3 point;  // on the triangle
    Wide3 offset; // from there to the point or segment
    Wide square;  // of that
} WideClosest;

// Keeps divisions finite, and is too small to change any that matters.
#define TRIANGLE_TINY 1e-36F

ALWAYS_INLINE WideTriangles triangles_of(Wide3 a, Wide3 b, Wide3 c) {
    WideTriangles f = {.corners = {a, b, c}, .edges = {w3_sub(b, a), w3_sub(c, b), w3_sub(a, c)}};
    Wide squares[3] = {w3_dot(f.edges[0], f.edges[0]), w3_dot(f.edges[1], f.edges[1]), w3_dot(f.edges[2], f.edges[2])};
    UNROLL
    for (int k = 0; k < 3; k++) f.inverse_squares[k] = w_div(w_splat(1), w_max(squares[k], w_splat(1e-20F)));
    // The two long edges of a needle are nearly parallel, so the shortest edge must be one of those crossed.
    Mask first_is_shortest = w_less(squares[0], w_min(squares[1], squares[2]));
    Wide3 area = w3_cross(f.edges[1], w3_select(first_is_shortest, w3_negate(f.edges[0]), f.edges[2]));
    f.normal = w3_scale(area, w_div(w_splat(1), w_sqrt(w_max(w3_dot(area, area), w_splat(TRIANGLE_TINY)))));
    return f;
}

ALWAYS_INLINE WideClosest closest_select(Mask mask, WideClosest yes, WideClosest no) {
    return (WideClosest){w3_select(mask, yes.point, no.point), w3_select(mask, yes.offset, no.offset),
                         w_select(mask, yes.square, no.square)};
}

ALWAYS_INLINE WideClosest closest_of(WideClosest first, WideClosest second) {
    return closest_select(w_less(second.square, first.square), second, first);
}

ALWAYS_INLINE Wide unit_clamped(Wide value) { return w_clamp(value, w_zero(), w_splat(1)); }

ALWAYS_INLINE Mask inside_triangle_edge(const WideTriangles *f, int k, Wide3 point) {
    return w_greater(w3_dot(w3_cross(f->normal, f->edges[k]), w3_sub(point, f->corners[k])), w_zero());
}

// Whether a point is straight above or below the inside of the triangle.
ALWAYS_INLINE Mask triangles_cover(const WideTriangles *f, Wide3 point) {
    return m_and(m_and(inside_triangle_edge(f, 0, point), inside_triangle_edge(f, 1, point)),
                 inside_triangle_edge(f, 2, point));
}

ALWAYS_INLINE Wide triangles_height(const WideTriangles *f, Wide3 point) {
    return w3_dot(f->normal, w3_sub(point, f->corners[0]));
}

ALWAYS_INLINE WideClosest plane_to_point(const WideTriangles *f, Wide3 point, Wide height) {
    Wide3 offset = w3_scale(f->normal, height);
    return (WideClosest){w3_sub(point, offset), offset, w_mul(height, height)};
}

ALWAYS_INLINE WideClosest edge_to_point(const WideTriangles *f, int k, Wide3 point) {
    Wide along = unit_clamped(w_mul(w3_dot(w3_sub(point, f->corners[k]), f->edges[k]), f->inverse_squares[k]));
    Wide3 nearest = w3_add_scaled(f->corners[k], f->edges[k], along), offset = w3_sub(point, nearest);
    return (WideClosest){nearest, offset, w3_dot(offset, offset)};
}

ALWAYS_INLINE WideClosest triangles_to_point(const WideTriangles *f, Wide3 point) {
    WideClosest rim =
        closest_of(closest_of(edge_to_point(f, 0, point), edge_to_point(f, 1, point)), edge_to_point(f, 2, point));
    return closest_select(triangles_cover(f, point), plane_to_point(f, point, triangles_height(f, point)), rim);
}

// The lines' nearest point, clamped to the segment, then to the edge, then to the segment again (Lumelsky, 1985).
ALWAYS_INLINE WideClosest edge_to_segment(const WideTriangles *f, int k, Wide3 start, Wide3 axis, Wide inverse_square) {
    Wide3 edge = f->edges[k], to_corner = w3_sub(f->corners[k], start), across = w3_cross(axis, edge);
    Wide skew = w_max(w3_dot(across, across), w_splat(TRIANGLE_TINY));
    Wide on_axis = unit_clamped(w_div(w3_dot(w3_cross(to_corner, edge), across), skew));
    Wide on_edge = unit_clamped(w_mul(w3_dot(w3_sub(w3_scale(axis, on_axis), to_corner), edge), f->inverse_squares[k]));
    Wide3 to_nearest = w3_add_scaled(to_corner, edge, on_edge);
    Wide3 offset = w3_sub(w3_scale(axis, unit_clamped(w_mul(w3_dot(to_nearest, axis), inverse_square))), to_nearest);
    return (WideClosest){w3_add(start, to_nearest), offset, w3_dot(offset, offset)};
}

// The segment runs from `start` to `start + axis`. Where it pierces the triangle, the offset is zero.
ALWAYS_INLINE WideClosest triangles_to_segment(const WideTriangles *f, Wide3 start, Wide3 axis) {
    Wide inverse_square = w_div(w_splat(1), w_max(w3_dot(axis, axis), w_splat(1e-20F)));
    WideClosest rim = edge_to_segment(f, 0, start, axis, inverse_square);
    rim = closest_of(rim, edge_to_segment(f, 1, start, axis, inverse_square));
    rim = closest_of(rim, edge_to_segment(f, 2, start, axis, inverse_square));

    Wide height = triangles_height(f, start), rise = w3_dot(f->normal, axis);
    Wide lowest = w_div(w_negate(height), w_select(w_equal(rise, w_zero()), w_splat(1), rise));
    Mask crosses = w_less(w_mul(height, w_add(height, rise)), w_zero());
    lowest = unit_clamped(lowest);
    Wide3 point = w3_add_scaled(start, axis, lowest);
    height = w_select(crosses, w_zero(), w_add_mul(height, rise, lowest));
    return closest_select(triangles_cover(f, point), plane_to_point(f, point, height), rim);
}

#endif
