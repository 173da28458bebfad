// The triangles of a mesh that are near a convex body, a batch at a time, as planes that face the body's centre.
#ifndef COLLISION_MANIFOLD_NEARBY_INL
#define COLLISION_MANIFOLD_NEARBY_INL

#include "collision/manifold/seams.inl"
#include "shapes/mesh/traverse.wide.h"

#define NEARBY_MAX 64
// With room to fill up the last register.
#define NEARBY_ROW (NEARBY_MAX + LANES)
// Plane k of a triangle stands on its edge k and looks outward. This one is the triangle's own.
#define FACE_PLANE 3
// A polyhedron with no more has its vertices placed once, and held against a register of triangles at a time.
#define MAX_PLACED_VERTICES 64

// Coordinates are the collector's.
typedef struct Nearby {
    Collector *collector;
    const Mesh *mesh;
    Vec3 scale, origin; // a point p of the mesh is at p * scale - origin
    float margin;

    const Convex *body;
    Obb box; // of its core
    Mat3 half_axes;
    Aabb bounds;
    uint32_t vertex_count; // zero unless they are placed
    float vertices[3][MAX_PLACED_VERTICES];

    uint32_t count, batches;
    uint64_t live, back;    // a bit for each that may be within the margin, and for each that the body is behind
    uint64_t sharp, hollow; // for each with a sharp edge in reach, and each with a gentle concave one
    float corners[3][3][NEARBY_ROW];
    float planes[4][4][NEARBY_ROW]; // a normal, then an offset
    uint32_t ids[NEARBY_ROW];
} Nearby;

ALWAYS_INLINE uint32_t lowest_bit64(uint64_t bits) {
    return (uint32_t)bits ? lowest_bit((uint32_t)bits) : 32 + lowest_bit((uint32_t)(bits >> 32));
}

ALWAYS_INLINE Wide3 load_rows(const float (*rows)[NEARBY_ROW], uint32_t lane) {
    return (Wide3){w_load(rows[0] + lane), w_load(rows[1] + lane), w_load(rows[2] + lane)};
}

ALWAYS_INLINE void store_rows(float (*rows)[NEARBY_ROW], uint32_t lane, Wide3 v) {
    w_store(rows[0] + lane, v.x);
    w_store(rows[1] + lane, v.y);
    w_store(rows[2] + lane, v.z);
}

ALWAYS_INLINE Wide3 nearby_corners(const Nearby *nearby, uint32_t k, uint32_t lane) {
    return load_rows(nearby->corners[k], lane);
}
ALWAYS_INLINE Wide3 nearby_normals(const Nearby *nearby, uint32_t plane, uint32_t lane) {
    return load_rows(nearby->planes[plane], lane);
}
ALWAYS_INLINE Wide nearby_heights(const Nearby *nearby, uint32_t plane, uint32_t lane, Wide3 point) {
    return w_sub(w3_dot(nearby_normals(nearby, plane, lane), point), w_load(nearby->planes[plane][3] + lane));
}

ALWAYS_INLINE Vec3 nearby_corner(const Nearby *nearby, uint32_t k, uint32_t slot) {
    return v3(nearby->corners[k][0][slot], nearby->corners[k][1][slot], nearby->corners[k][2][slot]);
}
ALWAYS_INLINE Vec3 nearby_normal(const Nearby *nearby, uint32_t plane, uint32_t slot) {
    return v3(nearby->planes[plane][0][slot], nearby->planes[plane][1][slot], nearby->planes[plane][2][slot]);
}
ALWAYS_INLINE float nearby_height(const Nearby *nearby, uint32_t plane, uint32_t slot, Vec3 point) {
    return v3_dot(nearby_normal(nearby, plane, slot), point) - nearby->planes[plane][3][slot];
}

ALWAYS_INLINE Convex nearby_triangle(const Nearby *nearby, uint32_t slot) {
    Vec3 corners[] = {nearby_corner(nearby, 0, slot), nearby_corner(nearby, 1, slot), nearby_corner(nearby, 2, slot)};
    return convex_from_triangle(corners, nearby_normal(nearby, FACE_PLANE, slot));
}

ALWAYS_INLINE void nearby_turn_over(Nearby *nearby, uint32_t slot) {
    for (uint32_t k = 0; k < 4; k++) nearby->planes[FACE_PLANE][k][slot] *= -1;
    nearby->back ^= (uint64_t)1 << slot;
}

// A bit for each edge of a triangle that is convex as seen from the body's side, or from the other.
ALWAYS_INLINE uint32_t convex_edges(const Nearby *nearby, uint32_t slot, bool from_behind) {
    uint32_t flags = mesh_triangle_edges(nearby->mesh, nearby->ids[slot]) >> ((nearby->back >> slot & 1) ^ from_behind);
    return (flags & 1) | (flags >> 1 & 2) | (flags >> 2 & 4);
}

ALWAYS_INLINE uint32_t concave_edges(const Nearby *nearby, uint32_t slot) {
    bool any = nearby->mesh->edges[nearby->ids[slot]] & HAS_HIDDEN_FOLD;
    return (any ? 7 : convex_edges(nearby, slot, true)) & ~convex_edges(nearby, slot, false);
}

ALWAYS_INLINE Vec3 placed_vertex(const Nearby *nearby, uint32_t i) {
    return v3(nearby->vertices[0][i], nearby->vertices[1][i], nearby->vertices[2][i]);
}

ALWAYS_INLINE void place_vertices(Nearby *nearby) {
    const Convex *body = nearby->body;
    Mat3 axes = mat3_stretched(body->axes, body->scale);
    Wide3 x = w3_splat(axes.x), y = w3_splat(axes.y), z = w3_splat(axes.z), position = w3_splat(body->position);
    Wide3 low = w3_splat(v3_splat(FLT_MAX)), high = w3_splat(v3_splat(-FLT_MAX));
    nearby->vertex_count = body->core->vertex_count;
    for (uint32_t i = 0; i < nearby->vertex_count; i += LANES) {
        Wide3 own = w3_load(body->core->vertex_blocks[i / BLOCK].rows, i % BLOCK);
        Wide3 v = w3_add_scaled(w3_add_scaled(w3_add_scaled(position, x, own.x), y, own.y), z, own.z);
        w_store(nearby->vertices[0] + i, v.x);
        w_store(nearby->vertices[1] + i, v.y);
        w_store(nearby->vertices[2] + i, v.z);
        low = w3_min(v, low);
        high = w3_max(v, high);
    }
    if (convex_is_box(body)) return;
    nearby->bounds = (Aabb){{w_reduce_min(low.x), w_reduce_min(low.y), w_reduce_min(low.z)},
                            {w_reduce_max(high.x), w_reduce_max(high.y), w_reduce_max(high.z)}};
}

ALWAYS_INLINE void nearby_take_body(Nearby *nearby, const Convex *body) {
    nearby->body = body;
    nearby->box = convex_core_box(body);
    nearby->half_axes = mat3_stretched(nearby->box.axes, nearby->box.half);
    nearby->bounds = aabb_expanded(obb_bounds(&nearby->box), body->radius);
    nearby->vertex_count = 0;
    if (convex_is_polyhedron(body) && body->core->vertex_count <= MAX_PLACED_VERTICES) place_vertices(nearby);
}

ALWAYS_INLINE Wide3 nearby_from_mesh(const Nearby *nearby, Wide3 point) {
    return w3_sub(w3_mul(point, w3_splat(nearby->scale)), w3_splat(nearby->origin));
}

// Of unit length, on the side from which the corners run anticlockwise; zero where there is no area.
ALWAYS_INLINE Wide3 triangle_normals(const Wide3 edges[3], const Wide squares[3]) {
    // The two long edges of a needle are nearly parallel, so the shortest must be one of those crossed.
    Mask first_is_shortest = w_less(squares[0], w_min(squares[1], squares[2]));
    Wide3 area = w3_cross(edges[1], w3_select(first_is_shortest, w3_negate(edges[0]), edges[2]));
    return w3_scale(area, w_div(w_splat(1), w_sqrt(w_max(w3_dot(area, area), w_splat(FLT_MIN)))));
}

// Of the box of the body's core, over one plane of each triangle.
ALWAYS_INLINE Wide core_heights(const Nearby *nearby, uint32_t plane, uint32_t lane) {
    Wide3 normal = nearby_normals(nearby, plane, lane);
    Wide extent = convex_is_capsule(nearby->body) ? w_abs(w3_dot(normal, w3_splat(nearby->half_axes.y)))
                                                  : box_extents(&nearby->half_axes, normal);
    return w_sub(nearby_heights(nearby, plane, lane, w3_splat(nearby->box.centre)), extent);
}

// Works out the planes of a register of triangles. Gives how far the body is outside one of them, at least.
ALWAYS_INLINE Wide nearby_prepare_lanes(Nearby *nearby, uint32_t lane) {
    Wide3 c[3];
    UNROLL for (uint32_t k = 0; k < 3; k++) {
        c[k] = nearby_from_mesh(nearby, nearby_corners(nearby, k, lane));
        store_rows(nearby->corners[k], lane, c[k]);
    }
    Wide3 edges[] = {w3_sub(c[1], c[0]), w3_sub(c[2], c[1]), w3_sub(c[0], c[2])};
    Wide squares[] = {w3_dot(edges[0], edges[0]), w3_dot(edges[1], edges[1]), w3_dot(edges[2], edges[2])};
    Wide3 face = triangle_normals(edges, squares);
    Mask behind = w_less(w3_dot(face, w3_sub(w3_splat(nearby->body->centre), c[0])), w_zero());
    nearby->back |= (uint64_t)m_bits(behind) << lane;
    UNROLL for (uint32_t k = 0; k < 4; k++) {
        Wide3 normal = k == FACE_PLANE ? w3_select(behind, w3_negate(face), face)
                                       : w3_scale(w3_cross(edges[k % 3], face),
                                                  w_div(w_splat(1), w_sqrt(w_max(squares[k % 3], w_splat(FLT_MIN)))));
        store_rows(nearby->planes[k], lane, normal);
        w_store(nearby->planes[k][3] + lane, w3_dot(normal, c[k % 3]));
    }
    Wide apart = core_heights(nearby, FACE_PLANE, lane);
    // A triangle that is smaller than the body is rarely apart by its edges, once it has met the body's box.
    float size = convex_is_capsule(nearby->body) ? 0 : nearby->body->outer;
    Mask large = w_greater(w_max(w_max(squares[0], squares[1]), squares[2]), w_splat(size * size));
    if (m_bits(large)) {
        UNROLL for (uint32_t k = 0; k < 3; k++) apart =
            w_select(large, w_max(core_heights(nearby, k, lane), apart), apart);
    }
    Mask real = m_and(lanes_below(lane, nearby->count), w_greater(w3_dot(face, face), w_splat(0.5F)));
    return w_select(real, w_sub(apart, w_splat(nearby->body->radius)), w_splat(FLT_MAX));
}

ALWAYS_INLINE void nearby_prepare(Nearby *nearby) {
    UNROLL for (uint32_t k = 0; k < 3; k++) store_rows(nearby->corners[k], nearby->count, w3_splat(v3_splat(0)));
    Wide least = w_splat(FLT_MAX);
    nearby->live = nearby->back = 0;
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        Wide apart = nearby_prepare_lanes(nearby, lane);
        least = w_min(apart, least);
        nearby->live |= (uint64_t)m_bits(w_less_equal(apart, w_splat(nearby->margin))) << lane;
    }
    if (nearby->scale.x * nearby->scale.y * nearby->scale.z < 0) nearby->back = ~nearby->back;
    // A live triangle that turns out to give no point is about as far as the margin.
    float clearance = max_f(w_reduce_min(least), 0.9F * nearby->margin);
    nearby->collector->clearance = min_f(nearby->collector->clearance, clearance);
}

#endif
