// Takes a pair that may have several contacts apart, into the convex pieces of b that are near a.
#ifndef COLLISION_MANIFOLD_PIECES_INL
#define COLLISION_MANIFOLD_PIECES_INL

#include "collision/manifold/parts.inl"
#include "collision/manifold/seams.inl"

// Coordinates are the collector's.
typedef struct PairOfPieces {
    PlacedShape a, b;
    Mat3 axes_a, axes_b;
    Vec3 origin;     // b's position, from a's
    Convex target;   // a, if it is convex; otherwise it has no core
    float clearance; // from the parts that were passed over
    bool rocking;    // it may get points beyond CONTACT_POINTS
    ManifoldHint *hint;
    Manifolds *found; // NULL where the planes are reported
} PairOfPieces;

ALWAYS_INLINE void place_pair(PairOfPieces *pair, const ManifoldQuery *query) {
    PlacedShape a = pair->a = query->a, b = pair->b = query->b;
    Quat rotation = b.transform->rotation;
    pair->axes_a = mat3_from_quat(quat_identity());
    pair->origin = v3_sub(b.transform->position, a.transform->position);
    // Most of a level is not turned.
    if (!v3_is_zero(quat_vector(a.transform->rotation))) {
        pair->axes_a = mat3_from_quat(a.transform->rotation);
        pair->origin = mat3_apply_transposed(&pair->axes_a, pair->origin);
        rotation = quat_mul(quat_inverse(a.transform->rotation), rotation);
    }
    pair->axes_b = mat3_from_quat(rotation);
    pair->clearance = FLT_MAX;
    pair->found = query->found;
    pair->hint = query->hint;
    pair->rocking = !query->motion.is_fast;
    pair->target.core = NULL;
    if (shape_is_convex(a.shape))
        convex_init(&pair->target, a.shape, a.transform->scale, mat3_from_quat(quat_identity()),
                    v3_negate(pair->origin));
}

ALWAYS_INLINE void begin_pair(Collector *collector, const PairOfPieces *pair) {
    collector->shape_a = pair->a.shape;
    collector->shape_b = pair->b.shape;
    collector->axes = pair->axes_a;
    collector->clearance = FLT_MAX;
    collector->clusters.count = 0;
    collector->on_bumps = false;
    collector->rocking = pair->rocking;
    collector->last_axis = v3_splat(0);
}

ALWAYS_INLINE void end_pair(Collector *collector, const PairOfPieces *pair) {
    if (!pair->found) return;
    clusters_finish(&collector->clusters, &collector->axes, collector->rocking, pair->found);
    pair->found->clearance = min_f(pair->clearance, collector->clearance);
    pair->found->on_bumps = collector->on_bumps;
}

// Holds all of a, along b's axes and from b's position. For a plane it holds as much as b can reach.
ALWAYS_INLINE Obb box_of_a_from_b(const PairOfPieces *pair) {
    Vec3 scale = pair->a.transform->scale;
    Obb box = {mat3_from_quat(quat_identity()), v3_splat(0), v3_splat(0)};
    if (pair->target.core) {
        box = convex_box(&pair->target);
    } else if (pair->a.shape->geometry) {
        box.centre = v3_sub(v3_mul(aabb_centre(pair->a.shape->geometry->bounds), scale), pair->origin);
        box.half = v3_mul(aabb_half(pair->a.shape->geometry->bounds), v3_abs(scale));
    } else {
        Aabb own = pair->b.shape->geometry->bounds;
        float reach = v3_length(v3_mul(v3_max(v3_abs(own.min), v3_abs(own.max)), pair->b.transform->scale));
        float side = scale_signs(scale).y, depth = reach + max_f(-side * pair->origin.y, 0);
        box.centre.y = -pair->origin.y - side * depth;
        box.half = v3(reach, depth, reach);
    }
    const Mat3 *b = &pair->axes_b;
    Mat3 axes = {mat3_apply_transposed(b, box.axes.x), mat3_apply_transposed(b, box.axes.y),
                 mat3_apply_transposed(b, box.axes.z)};
    return (Obb){axes, mat3_apply_transposed(b, box.centre), box.half};
}

// `part` is NO_INDEX if b is convex.
typedef void (*PieceVisitor)(void *context, PairOfPieces *pair, uint32_t part, float margin);

typedef struct PieceSearch {
    PairOfPieces *pair;
    float margin;
    PieceMotion motion;
    Convex *body;
    PieceVisitor visit;
    void *context;
} PieceSearch;

static inline void visit_part_of_b(void *context, uint32_t part) {
    const PieceSearch *search = context;
    PairOfPieces *pair = search->pair;
    Convex scaled, *body = search->body;
    convex_turn(body, part_convex(shape_compound(pair->b.shape), pair->b.transform->scale, part, &scaled),
                &pair->axes_b);
    const PieceMotion *motion = &search->motion;
    Vec3 way = v3_add(motion->translation, v3_cross(motion->rotation, body->centre));
    float margin = motion->margin + v3_length(way) + v3_length(motion->rotation) * body->outer;
    search->visit(search->context, pair, part, min_f(margin, search->margin));
}

// Places each piece in `body`, and visits it.
ALWAYS_INLINE void visit_pieces_of_b(PairOfPieces *pair, const ManifoldQuery *query, Convex *body, PieceVisitor visit,
                                     void *context) {
    PlacedShape b = pair->b;
    if (shape_is_convex(b.shape)) {
        convex_init(body, b.shape, b.transform->scale, pair->axes_b, v3_splat(0));
        visit(context, pair, NO_INDEX, query->margin);
        return;
    }
    PieceMotion motion = {mat3_apply_transposed(&pair->axes_a, query->motion.translation),
                          mat3_apply_transposed(&pair->axes_a, query->motion.rotation), query->motion.margin,
                          query->motion.is_fast};
    PieceSearch search = {pair, query->margin, motion, body, visit, context};
    float clearance = visit_parts_near(shape_compound(b.shape), b.transform->scale, box_of_a_from_b(pair),
                                       query->margin, visit_part_of_b, &search);
    pair->clearance = min_f(pair->clearance, clearance);
}

#endif
