// The narrow phase: sorts pairs by their kinds, and takes compounds apart.
#include "collision/manifold/mesh.inl"
#include "collision/manifold/pairs.inl"
#include "collision/manifold/parts.inl"

// A pair that may have several contacts. Coordinates are the collector's.
typedef struct PairOfPieces {
    PlacedShape a, b;
    Mat3 axes_b;
    Vec3 origin;   // b's position, from a's
    Convex target; // a, if it is convex; otherwise it has no core
    float margin;
    PieceMotion motion;
    Collector collector;
} PairOfPieces;

ALWAYS_INLINE void collide_with_piece(Collector *collector, PieceContact *contact, uint32_t feature) {
    float separation = collide_convex(&contact->piece, &collector->body, collector->margin, &(ManifoldHint){{0, 0}},
                                      &contact->manifold);
    collector_commit(collector, feature, separation);
}

static void collide_with_part(void *context, uint32_t part) {
    PairOfPieces *pair = context;
    PieceContact *contact = collector_next(&pair->collector);
    place_part(&contact->piece, shape_compound(pair->a.shape), pair->a.transform->scale, part);
    contact->piece.position = v3_sub(contact->piece.position, pair->origin);
    contact->piece.centre = v3_sub(contact->piece.centre, pair->origin);
    collide_with_piece(&pair->collector, contact, part);
}

static void collide_with_compound(PairOfPieces *pair) {
    Collector *collector = &pair->collector;
    Obb box = convex_box(&collector->body);
    box.centre = v3_add(box.centre, pair->origin);
    float clearance = visit_parts_near(shape_compound(pair->a.shape), pair->a.transform->scale, box, collector->margin,
                                       collide_with_part, pair);
    collector->clearance = min_f(collector->clearance, clearance);
}

// A plane has no edge to hide, but may hide those of its neighbours.
static void collide_with_plane(PairOfPieces *pair) {
    Collector *collector = &pair->collector;
    Vec3 normal = v3(0, scale_signs(pair->a.transform->scale).y, 0);
    float offset = -v3_dot(normal, pair->origin);
    Manifold manifold;
    float separation = manifold_on_plane(normal, offset, &collector->body, collector->margin, &manifold);
    manifold.feature_a = NO_INDEX;
    if (!manifold.count)
        collector->clearance = min_f(collector->clearance, separation);
    else if (collector->reported)
        add_face_plane(&collector->planes, (FacePlane){normal, offset, manifold_least(&manifold), collector->part}, 0);
    else
        collector_keep(collector, &manifold, true);
}

// The collector's body, which is this part of b, against all of a.
static void collide_piece_of_b(PairOfPieces *pair, uint32_t part) {
    Collector *collector = &pair->collector;
    collector_begin_piece(collector, part);
    switch (shape_category(pair->a.shape)) {
    case SHAPE_CONVEX:
        collector_next(collector)->piece = pair->target;
        collide_with_piece(collector, collector->pending, NO_INDEX);
        break;
    case SHAPE_COMPOUND:
        collide_with_compound(pair);
        break;
    case SHAPE_TRIANGLES:
        collide_with_mesh(collector, shape_mesh(pair->a.shape), pair->a.transform->scale, pair->origin);
        break;
    case SHAPE_PLANE:
        collide_with_plane(pair);
        break;
    case SHAPE_INVALID:
        break;
    }
    collector_end_piece(collector);
}

static void collide_part_of_b(void *context, uint32_t part) {
    PairOfPieces *pair = context;
    place_part(&pair->collector.body, shape_compound(pair->b.shape), pair->b.transform->scale, part);
    convex_move(&pair->collector.body, &pair->axes_b, v3_splat(0));
    const PieceMotion *motion = &pair->motion;
    Vec3 way = v3_add(motion->translation, v3_cross(motion->rotation, pair->collector.body.centre));
    pair->collector.margin =
        min_f(motion->margin + v3_length(way) + v3_length(motion->rotation) * pair->collector.body.outer, pair->margin);
    collide_piece_of_b(pair, part);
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

// `found` is NULL where the planes are `reported`.
static void collide_pieces(PlacedShape a, PlacedShape b, float margin, const PieceMotion *motion,
                           const FacePlanes *neighbours, FacePlanes *reported, Manifolds *found) {
    PairOfPieces pair;
    Collector *collector = &pair.collector;
    pair.a = a;
    pair.b = b;
    collector->shape_a = a.shape;
    collector->shape_b = b.shape;
    collector->axes = mat3_from_quat(a.transform->rotation);
    collector->margin = margin;
    collector->clearance = FLT_MAX;
    collector->neighbours = neighbours;
    collector->reported = reported;
    collector->clusters.count = 0;
    collector->on_bumps = false;
    collector->last_axis = v3_splat(0);
    pair.axes_b = mat3_from_quat(quat_mul(quat_inverse(a.transform->rotation), b.transform->rotation));
    pair.origin = mat3_apply_transposed(&collector->axes, v3_sub(b.transform->position, a.transform->position));
    pair.target.core = NULL;
    if (shape_is_convex(a.shape))
        convex_init(&pair.target, a.shape, a.transform->scale, mat3_from_quat(quat_identity()), v3_negate(pair.origin));
    if (shape_is_convex(b.shape)) {
        convex_init(&collector->body, b.shape, b.transform->scale, pair.axes_b, v3_splat(0));
        collide_piece_of_b(&pair, NO_INDEX);
    } else {
        pair.margin = margin;
        pair.motion = (PieceMotion){.margin = margin};
        if (motion)
            pair.motion = (PieceMotion){mat3_apply_transposed(&collector->axes, motion->translation),
                                        mat3_apply_transposed(&collector->axes, motion->rotation), motion->margin};
        float clearance = visit_parts_near(shape_compound(b.shape), b.transform->scale, box_of_a_from_b(&pair), margin,
                                           collide_part_of_b, &pair);
        collector->clearance = min_f(collector->clearance, clearance);
    }
    if (!found) return;
    clusters_finish(&collector->clusters, &collector->axes, found);
    found->clearance = collector->clearance;
    found->on_bumps = collector->on_bumps;
}

ALWAYS_INLINE void finish_convex_pair(Manifolds *found, float clearance) {
    found->clearance = clearance;
    found->count = found->items[0].count > 0;
    found->on_bumps = false;
    found->items[0].feature_a = found->items[0].feature_b = NO_INDEX;
}

void WIDE(find_manifolds)(PlacedShape a, PlacedShape b, float margin, ManifoldHint *hint, Manifolds *found) {
    if (!shape_is_convex(b.shape) || !(shape_is_convex(a.shape) || a.shape->kind == THUD_SHAPE_PLANE)) {
        collide_pieces(a, b, margin, NULL, NULL, NULL, found);
        return;
    }
    finish_convex_pair(found, collide_shapes(a, b, margin, hint, &found->items[0]));
}

// A far larger box is most often just a plane to the other.
ALWAYS_INLINE bool are_like_boxes(const ManifoldQuery *query) {
    return query->a.shape->kind == THUD_SHAPE_BOX && query->b.shape->kind == THUD_SHAPE_BOX &&
           v3_length_squared(half_of_box(query->a)) < 4 * v3_length_squared(half_of_box(query->b));
}

// Spare lanes repeat the last pair.
ALWAYS_INLINE void gather_box_pairs(const ManifoldQuery *const *queries, uint32_t count, WideBox boxes[2],
                                    float *margins) {
    _Static_assert(offsetof(Transform, rotation) == sizeof(Vec3) && offsetof(Transform, scale) == 7 * sizeof(float) &&
                       offsetof(Shape, size) == sizeof(float),
                   "they are read as runs of four floats");
    const float *transforms[2][LANES], *shapes[2][LANES];
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const ManifoldQuery *query = queries[min_u32(lane, count - 1)];
        transforms[0][lane] = (const float *)query->a.transform;
        transforms[1][lane] = (const float *)query->b.transform;
        shapes[0][lane] = (const float *)query->a.shape;
        shapes[1][lane] = (const float *)query->b.shape;
        margins[lane] = query->margin;
    }
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        Wide4 scale = w_gather4(transforms[side], 6), size = w_gather4(shapes[side], 0);
        Wide3 whole = w3_mul((Wide3){size.y, size.z, size.w}, w3_abs((Wide3){scale.y, scale.z, scale.w}));
        boxes[side] = (WideBox){wq_axes(w_gather4(transforms[side], 3)), w3_of(w_gather4(transforms[side], 0)),
                                w3_scale(whole, w_splat(0.5F))};
    }
    boxes[0].position = w3_sub(boxes[0].position, boxes[1].position);
    boxes[1].position = w3_zero();
}

static void collide_box_pairs(const ManifoldQuery *const *queries, uint32_t count) {
    WideBox boxes[2];
    BoxLanes lanes;
    float margins[LANES];
    gather_box_pairs(queries, count, boxes, margins);
    collide_box_lanes(boxes, w_load(margins), &lanes);
    for (uint32_t lane = 0; lane < count; lane++) {
        const ManifoldQuery *query = queries[lane];
        Manifold *manifold = &query->found->items[0];
        float separation = lanes.separation[lane];
        manifold->count = 0;
        if ((lanes.near >> lane & 1) && !take_box_lane(&lanes, lane, manifold)) {
            Vec3 origin = query->b.transform->position;
            Convex a = convex_from_shape(query->a.shape, query->a.transform, origin),
                   b = convex_from_shape(query->b.shape, query->b.transform, origin);
            separation = clip_boxes(&lanes, lane, &a, &b, query->margin, query->hint, manifold);
        }
        if (manifold->count) set_box_seam_risk(&lanes, lane, manifold);
        finish_convex_pair(query->found, max_f(separation, 0));
    }
}

void WIDE(find_many_manifolds)(const ManifoldQuery *queries, uint32_t count) {
    const ManifoldQuery *boxes[BLOCK];
    uint32_t box_count = 0;
    for (const ManifoldQuery *query = queries; query < queries + count; query++) {
        if (are_like_boxes(query))
            boxes[box_count++] = query;
        else if (!shape_is_convex(query->b.shape))
            collide_pieces(query->a, query->b, query->margin, &query->motion, NULL, NULL, query->found);
        else
            WIDE(find_manifolds)(query->a, query->b, query->margin, query->hint, query->found);
    }
    for (uint32_t first = 0; first < box_count; first += LANES)
        collide_box_pairs(boxes + first, min_u32(box_count - first, LANES));
}

void WIDE(find_face_planes)(PlacedShape a, PlacedShape b, float margin, FacePlanes *planes) {
    collide_pieces(a, b, margin, NULL, NULL, planes, NULL);
}

void WIDE(find_manifolds_among)(PlacedShape a, PlacedShape b, float margin, const FacePlanes *neighbours,
                                Manifolds *found) {
    collide_pieces(a, b, margin, NULL, neighbours, NULL, found);
}
