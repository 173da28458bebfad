// A convex body against a mesh. Gentle ground is done a register of triangles at a time. A triangle with a sharp edge
// in reach is done as a convex shape of its own, but gives another normal than its face's only past a convex edge.
#ifndef COLLISION_MANIFOLD_MESH_INL
#define COLLISION_MANIFOLD_MESH_INL

#include "collision/convex.h"
#include "collision/manifold/ground.inl"
#include "collision/manifold/midphase.inl"

// The cosine of the widest angle, 0.8 degrees, at which the search's normal is just the triangle's own.
#define EDGE_IS_FACE 0.9999F
// Of the body's inner radius: a triangle that cuts this deep into its core has pierced it.
#define MESH_DEEP 0.5F

// A bit for each of these edges that the body comes within `distance` of passing over.
static uint32_t edges_in_reach(const Nearby *nearby, uint32_t slot, uint32_t edges, float distance) {
    for (uint32_t bits = edges; bits; bits &= bits - 1) {
        uint32_t k = lowest_bit(bits);
        if (convex_reach(nearby->body, nearby_normal(nearby, k, slot)) + distance < nearby->planes[k][3][slot])
            edges ^= 1U << k;
    }
    return edges;
}

// Whether the part of the triangle that is farthest along a normal is, or ends, one of these edges.
static bool normal_leaves_by(const Nearby *nearby, uint32_t slot, Vec3 normal, uint32_t edges) {
    float heights[3];
    for (uint32_t k = 0; k < 3; k++) heights[k] = v3_dot(nearby_corner(nearby, k, slot), normal);
    float level = max_f(heights[0], max_f(heights[1], heights[2])) - CONTACT_TOLERANCE * nearby->body->inner;
    uint32_t top =
        (uint32_t)(heights[0] >= level) | (uint32_t)(heights[1] >= level) << 1 | (uint32_t)(heights[2] >= level) << 2;
    uint32_t ends = (top >> 1 | top << 2) & 7; // a bit for each edge that ends at such a corner
    return (top & ends ? top & ends : top | ends) & edges;
}

// A triangle, and what its plane tells of the body.
typedef struct TriangleView {
    uint32_t slot;
    uint32_t convex, concave; // a bit for each such edge; an open one is convex
    Vec3 face;
    float separation; // from the plane
    float outside;    // how far the body's lowest point is past an edge
    bool settled;     // that point is over the face, further in from any fold than it is deep
} TriangleView;

static TriangleView view_triangle_plane(const Nearby *nearby, uint32_t slot) {
    const Convex *body = nearby->body;
    TriangleView view = {
        slot, convex_edges(nearby, slot, false), 0, nearby_normal(nearby, FACE_PLANE, slot), 0, -FLT_MAX, true};
    view.concave = concave_edges(nearby, slot);
    Vec3 lowest = convex_farthest(body, v3_negate(view.face));
    view.separation = nearby_height(nearby, FACE_PLANE, slot, lowest);
    float depth = min_f(view.separation + body->radius, 0);
    for (uint32_t k = 0; k < 3; k++) {
        float outside = nearby_height(nearby, k, slot, lowest);
        view.outside = max_f(view.outside, outside);
        view.settled &= outside <= ((view.convex | view.concave) >> k & 1 ? 4 * depth : 0);
    }
    view.settled &= depth > -MESH_DEEP * body->inner;
    return view;
}

// `axis` is the true one, or NULL if the body is known not to wrap round the triangle. The face is widened past a
// concave edge, where its plane runs behind the neighbour: that is how a body on a floor sees a ramp ahead.
static void collide_with_face(const Nearby *nearby, const TriangleView *view, const PairAxis *axis,
                              PieceContact *contact) {
    const Convex *body = nearby->body;
    float graze = graze_depth(body), tolerance = CONTACT_TOLERANCE * body->inner;
    bool off_face = axis && v3_dot(axis->normal, view->face) <= EDGE_IS_FACE;
    bool ahead = off_face && axis->separation > 0 && normal_leaves_by(nearby, view->slot, axis->normal, view->concave);
    if (ahead) contact->distance = axis->separation;
    Clipped clipped;
    // One that is further past the edge than its height allows is behind the neighbour, as under the rim of a groove.
    float allowed = max_f(view->separation, 0) / FLAT_FOLD_SLOPE + graze;
    float border = ahead ? border_ahead(body, min_f(axis->separation, allowed)) : 0;
    clip_to_face(&contact->piece, 0, body, border, &clipped);
    float least = FLT_MAX, deepest = axis ? 2 * min_f(axis->separation, 0) - graze / 4 : -FLT_MAX;
    for (uint32_t i = 0; i < clipped.count; i++) {
        clipped.points[i].separation = max_f(clipped.points[i].separation, deepest);
        least = min_f(least, clipped.points[i].separation);
    }
    // It is in the triangle by a part that is not on its lowest face.
    if (axis && axis->separation < 0 && least > axis->separation + tolerance)
        clipped.points[clipped.count++] = (ContactPoint){axis->on_b, axis->separation};
    manifold_from_points(&contact->manifold, view->face, clipped.points, clipped.count, nearby->margin, tolerance);
    // A body that has a shorter way out may be level with a surface that covers this face.
    contact->manifold.seam = off_face ? SEAM_LIKELY : SEAM_NONE;
}

// So may one that only laps over a fold.
static bool laps_over_fold(const Nearby *nearby, const TriangleView *view) {
    for (uint32_t bits = view->convex | view->concave; bits; bits &= bits - 1) {
        uint32_t k = lowest_bit(bits);
        float inward = convex_reach(nearby->body, v3_negate(nearby_normal(nearby, k, view->slot)));
        if (inward + nearby->planes[k][3][view->slot] < MESH_DEEP / 2 * nearby->body->inner) return true;
    }
    return false;
}

// Gives a lower bound on the separation, if there are no points.
static float collide_by_true_axis(const Nearby *nearby, const TriangleView *view, PieceContact *contact) {
    const Convex *body = nearby->body;
    PairAxis axis = find_pair_axis(&contact->piece, body, nearby->margin, &(ManifoldHint){{0, 0}});
    if (axis.separation > nearby->margin) return axis.separation;
    float facing = v3_dot(axis.normal, view->face);
    bool from_behind = facing < -FLAT_FOLD_SLOPE, deep = axis.separation < -MESH_DEEP * body->inner - body->radius;
    bool past = false, in_front = view->separation > -graze_depth(body);
    for (uint32_t k = 0; k < 3; k++)
        past |= (view->convex >> k & 1) && nearby_height(nearby, k, view->slot, body->centre) > 0;

    // A body that a triangle has pierced leaves by the side that its centre is on, unless that is past the edge.
    uint32_t active = deep && (from_behind || !past) ? 0 : convex_edges(nearby, view->slot, from_behind);
    bool on_face = facing > EDGE_IS_FACE && (convex_is_polyhedron(body) || view->outside <= 0);
    if (!on_face &&
        ((facing > FLAT_FOLD_COSINE && !deep) || normal_leaves_by(nearby, view->slot, axis.normal, active))) {
        manifold_along_axis(&contact->piece, body, &axis, nearby->margin, &contact->manifold);
        contact->manifold.seam = SEAM_POSSIBLE;
    } else if (in_front || deep || on_face || (axis.separation <= 0 && facing > FLAT_FOLD_SLOPE)) {
        collide_with_face(nearby, view, &axis, contact);
        if (on_face && !contact->manifold.count)
            manifold_of_one(&contact->manifold, view->face, axis.on_b, axis.separation, nearby->margin);
    }
    return axis.separation;
}

// Gives a lower bound on the separation, if there are no points.
static float find_triangle_contact(const Nearby *nearby, uint32_t slot, PieceContact *contact) {
    TriangleView view = view_triangle_plane(nearby, slot);
    const Convex *body = nearby->body;
    float separation = view.separation;
    contact->manifold.count = 0;
    if (separation > nearby->margin) return separation;
    // With the body in front, and no fold in reach but for flat ones far from its lowest point, the face is all.
    float wedge = FLAT_FOLD_SLOPE * (max_f(separation, 0) + body->outer - body->inner * convex_is_polyhedron(body));
    bool plain = view.settled || (separation > -graze_depth(body) && view.outside > wedge &&
                                  !edges_in_reach(nearby, slot, view.convex | view.concave, nearby->margin));
    contact->piece = nearby_triangle(nearby, slot);
    if (plain)
        collide_with_face(nearby, &view, NULL, contact);
    else
        separation = collide_by_true_axis(nearby, &view, contact);
    if (contact->manifold.count && laps_over_fold(nearby, &view)) contact->manifold.seam = SEAM_LIKELY;
    return separation;
}

// Whether the line from the body's centre to a triangle's contact goes through the surface somewhere else, where that
// faces the other way. The two sides of a thin wall both face a body that pierces it.
static bool is_seen_through_surface(const Nearby *nearby, uint32_t slot, const Manifold *manifold) {
    Vec3 centre = nearby->body->centre, face = nearby_normal(nearby, FACE_PLANE, slot), middle = v3_splat(0);
    for (uint32_t i = 0; i < manifold->count; i++)
        middle = v3_add_scaled(middle, manifold_point_on_a(manifold, i), 1 / (float)manifold->count);
    middle = v3_add_scaled(middle, face, -nearby_height(nearby, FACE_PLANE, slot, middle));
    for (uint64_t bits = nearby->live & ~((uint64_t)1 << slot); bits; bits &= bits - 1) {
        uint32_t other = lowest_bit64(bits), inside = 0;
        float before = nearby_height(nearby, FACE_PLANE, other, centre),
              after = nearby_height(nearby, FACE_PLANE, other, middle);
        if (before * after >= 0 || v3_dot(nearby_normal(nearby, FACE_PLANE, other), face) > -CAP_FACING) continue;
        Vec3 crossing = v3_lerp(centre, middle, crossing_time(before, after));
        for (uint32_t k = 0; k < 3; k++) inside += nearby_height(nearby, k, other, crossing) <= 0;
        if (inside == 3) return true;
    }
    return false;
}

// Beyond a crest, a triangle's plane can pass over the centre of a thin body that lies on the ground. If it cuts that
// body, it must push it out on the side that the centre is really on, or the two slopes would hold it between them.
static void collide_with_triangle(Nearby *nearby, uint32_t slot) {
    PieceContact *contact = collector_next(nearby->collector);
    float separation = find_triangle_contact(nearby, slot, contact);
    if (manifold_least(&contact->manifold) < -graze_depth(nearby->body) &&
        is_seen_through_surface(nearby, slot, &contact->manifold)) {
        nearby_turn_over(nearby, slot);
        separation = find_triangle_contact(nearby, slot, contact);
    }
    collector_commit(nearby->collector, nearby->ids[slot], separation);
}

ALWAYS_INLINE void find_folded_triangles(Nearby *nearby) {
    nearby->sharp = nearby->hollow = 0;
    uint32_t any = 0;
    for (uint32_t slot = 0; slot < nearby->count; slot++) any |= nearby->mesh->edges[nearby->ids[slot]];
    if (!(any & (ALL_EDGES | HAS_HIDDEN_FOLD))) return;
    for (uint64_t bits = nearby->live; bits; bits &= bits - 1) {
        uint32_t slot = lowest_bit64(bits), flags = nearby->mesh->edges[nearby->ids[slot]];
        if (!(flags & (ALL_EDGES | HAS_HIDDEN_FOLD))) continue;
        uint32_t convex = convex_edges(nearby, slot, false), folds = convex | concave_edges(nearby, slot);
        if (flags & HAS_SHARP_EDGE) {
            if (edges_in_reach(nearby, slot, folds, nearby->margin)) nearby->sharp |= (uint64_t)1 << slot;
        } else {
            nearby->hollow |= (uint64_t)(folds != convex) << slot;
        }
    }
}

typedef struct PointSearch {
    const Nearby *nearby;
    Convex point;
    float reach;
} PointSearch;

static bool misses_triangles(void *context, const TriangleBlock *block) {
    const PointSearch *search = context;
    for (uint32_t slot = 0; slot < block->count; slot++) {
        Vec3 corners[3];
        corners_from_rows((const float *)block->corners + slot, BLOCK, corners);
        for (uint32_t k = 0; k < 3; k++)
            corners[k] = v3_sub(v3_mul(corners[k], search->nearby->scale), search->nearby->origin);
        Convex triangle = convex_from_corners(corners, 3, 0);
        Separation separation;
        if (convex_separation(&triangle, &search->point, search->reach, &separation)) return false;
    }
    return true;
}

// Of all the mesh, and not only this batch.
static bool is_on_mesh(const Nearby *nearby, Vec3 point) {
    PointSearch search = {nearby, convex_from_corners(&point, 1, 0), graze_depth(nearby->body) / 4};
    Aabb box = box_in_mesh((Aabb){point, point}, search.reach, nearby->scale, nearby->origin);
    return !WIDE(mesh_visit_box)(nearby->mesh, &box, misses_triangles, &search);
}

// A point well behind a triangle has gone through the surface only if that is one sheet, which faces one way, has no
// edge to get round, and lies between the point and the body's centre. Otherwise the body may just lean over it.
ALWAYS_INLINE bool ground_is_trusted(Ground *ground, bool is_whole) {
    const Nearby *nearby = ground->nearby;
    if (ground->least >= -graze_depth(nearby->body)) return true;
    uint32_t deepest = deepest_ground_point(ground);
    ContactPoint point = ground->points[deepest];
    if (ground->members != nearby->live || !(is_whole || ground->spread < CONTACT_TOLERANCE)) return false;
    float height = nearby_height(nearby, FACE_PLANE, ground->slots[deepest], nearby->body->centre);
    Vec3 crossing = v3_lerp(point.at, nearby->body->centre, crossing_time(point.separation, height));
    return ground_height(ground, crossing) < FLT_MAX || (!is_whole && is_on_mesh(nearby, crossing));
}

static void collide_with_batch(Nearby *nearby, bool is_last) {
    Collector *collector = nearby->collector;
    bool is_whole = is_last && nearby->batches == 0;
    nearby_prepare(nearby);
    find_folded_triangles(nearby);
    uint64_t single = nearby->sharp;
    Ground ground;
    ground.nearby = nearby;
    ground.tolerance = CONTACT_TOLERANCE * nearby->body->inner;
    for (uint64_t waiting = nearby->live & ~single; waiting; waiting &= ~ground.members) {
        ground_choose(&ground, waiting);
        if (!ground_find_points(&ground) || !ground_is_trusted(&ground, is_whole)) {
            single |= ground.members;
            continue;
        }
        bool has_no_seam = is_whole && ground.members == nearby->live && collector_is_alone(collector);
        // A part's points will be reduced with those of the others.
        bool reduce_later = has_no_seam && collector->part != NO_INDEX;
        while (ground.count) {
            PieceContact *contact = collector_next(collector);
            uint32_t slot = ground_take_manifold(&ground, &contact->manifold, reduce_later);
            if (has_no_seam) {
                collector_keep(collector, &contact->manifold,
                               !(reduce_later && needs_reduction(&ground, contact->manifold.count)));
            } else {
                contact->piece = nearby_triangle(nearby, slot);
                collector_commit(collector, nearby->ids[slot], 0);
            }
        }
    }
    for (; single; single &= single - 1) {
        collide_with_triangle(nearby, lowest_bit64(single));
    }
    nearby->count = 0;
    nearby->batches++;
}

// Gives lower bounds on the distances to the triangles that it leaves out.
ALWAYS_INLINE Wide take_leaves(Nearby *nearby, const MeshWalk *walk, bool has_slabs) {
    Midphase search;
    midphase_begin(&search, nearby, walk->box);
    if (has_slabs) midphase_place_slabs(&search);
    for (uint32_t i = 0; i < walk->leaf_count; i++) {
        if (nearby->count + leaf_count(walk->leaves[i]) > NEARBY_MAX) collide_with_batch(nearby, false);
        midphase_take_leaf(&search, walk->leaves[i], has_slabs);
    }
    return search.clear;
}

// The collector's body against a mesh whose point p is at p * scale - origin.
static void collide_with_mesh(Collector *collector, const Mesh *mesh, Vec3 scale, Vec3 origin, ManifoldHint *hint) {
    Nearby nearby;
    nearby.collector = collector;
    nearby.mesh = mesh;
    nearby.scale = scale;
    nearby.origin = origin;
    nearby.margin = collector->margin;
    nearby.count = nearby.batches = 0;
    nearby_take_body(&nearby, &collector->body);
    MeshWalk walk;
    walk_begin(&walk, mesh, box_in_mesh(nearby.bounds, nearby.margin, scale, origin), hint);
    Wide clear = w_splat(FLT_MAX);
    while (walk_on(&walk)) {
        // A sphere or capsule meets so few triangles that it is quicker to take all within its bounds.
        clear = w_min(convex_is_capsule(nearby.body) ? take_leaves(&nearby, &walk, false)
                                                     : take_leaves(&nearby, &walk, true),
                      clear);
    }
    Wide by_nodes = w_add_mul(w_splat(nearby.margin), walk.clear, w_splat(v3_min_component(v3_abs(scale))));
    collector->clearance = min_f(collector->clearance, w_reduce_min(w_min(by_nodes, clear)));
    if (nearby.count) collide_with_batch(&nearby, true);
}

#endif
