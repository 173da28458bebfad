// The narrow phase: sorts pairs by their kinds.
#include "collision/manifold/mesh.inl"
#include "collision/manifold/solids.inl"

// A plane has no edge to hide, but may hide those of its neighbours.
static void collide_with_plane(Collector *collector, const PairOfPieces *pair) {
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

static void collide_piece_with_surface(void *context, PairOfPieces *pair, uint32_t part, float margin) {
    Collector *collector = context;
    collector_begin_piece(collector, part, margin);
    if (shape_has_triangles(pair->a.shape))
        collide_with_mesh(collector, shape_mesh(pair->a.shape), pair->a.transform->scale, pair->origin, pair->hint);
    else
        collide_with_plane(collector, pair);
    collector_end_piece(collector);
}

// `a` is a mesh or a plane. `neighbours` and `reported` are as in Collector.
static void collide_with_surface(const ManifoldQuery *query, const FacePlanes *neighbours, FacePlanes *reported) {
    PairOfPieces pair;
    Collector collector;
    collector.neighbours = neighbours;
    collector.reported = reported;
    place_pair(&pair, query);
    begin_pair(&collector, &pair);
    visit_pieces_of_b(&pair, query, &collector.body, collide_piece_with_surface, &collector);
    end_pair(&collector, &pair);
}

ALWAYS_INLINE bool is_surface(const Shape *shape) {
    return shape_has_triangles(shape) || shape->kind == THUD_SHAPE_PLANE;
}

// One pair alone. Nothing is predicted of its motion.
static void collide_pieces(PlacedShape a, PlacedShape b, float margin, ManifoldHint *hint, const FacePlanes *neighbours,
                           FacePlanes *reported, Manifolds *found) {
    const ManifoldQuery *query = &(ManifoldQuery){a, b, margin, {.margin = margin}, hint, found};
    if (is_surface(a.shape))
        collide_with_surface(query, neighbours, reported);
    else
        collide_solids(&query, 1, neighbours, reported);
}

ALWAYS_INLINE void finish_convex_pair(Manifolds *found, float clearance) {
    found->clearance = clearance;
    found->count = found->items[0].count > 0;
    found->on_bumps = false;
    found->items[0].feature_a = found->items[0].feature_b = NO_INDEX;
}

ALWAYS_INLINE bool has_pieces(PlacedShape a, PlacedShape b) {
    return !shape_is_convex(b.shape) || !(shape_is_convex(a.shape) || a.shape->kind == THUD_SHAPE_PLANE);
}

static void collide_convex_pair(PlacedShape a, PlacedShape b, float margin, ManifoldHint *hint, Manifolds *found) {
    finish_convex_pair(found, collide_shapes(a, b, margin, hint, &found->items[0]));
}

void WIDE(find_manifolds)(PlacedShape a, PlacedShape b, float margin, ManifoldHint *hint, Manifolds *found) {
    if (has_pieces(a, b))
        collide_pieces(a, b, margin, hint, NULL, NULL, found);
    else
        collide_convex_pair(a, b, margin, hint, found);
}

// A far larger box is most often just a plane to the other.
ALWAYS_INLINE bool are_like_boxes(const ManifoldQuery *query) {
    return query->a.shape->kind == THUD_SHAPE_BOX && query->b.shape->kind == THUD_SHAPE_BOX &&
           v3_length_squared(half_of_box(query->a)) < 4 * v3_length_squared(half_of_box(query->b));
}

// Spare lanes repeat the last pair.
ALWAYS_INLINE void gather_box_pairs(const ManifoldQuery *const *queries, uint32_t count, WideBox boxes[2],
                                    float *margins) {
    _Static_assert(offsetof(Transform, scale) == 7 * sizeof(float) && offsetof(Shape, size) == sizeof(float),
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
        WidePose pose = gather_pose(transforms[side]);
        boxes[side] = (WideBox){wq_axes(pose.rotation), pose.position, w3_scale(whole, w_splat(0.5F))};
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
        if ((lanes.near >> lane & 1) && !take_box_lane(&lanes, lane, !query->motion.is_fast, manifold)) {
            Vec3 origin = query->b.transform->position;
            Convex a = convex_from_shape(query->a.shape, query->a.transform, origin),
                   b = convex_from_shape(query->b.shape, query->b.transform, origin);
            separation = clip_boxes(&lanes, lane, &a, &b, query->margin, query->hint, manifold);
        }
        finish_convex_pair(query->found, max_f(separation, 0));
    }
}

// Each pair's part of its mesh is on its way while the two before it are done.
static void collide_with_meshes(const ManifoldQuery *const *queries, uint32_t count) {
    for (uint32_t i = 0; i < count + 2; i++) {
        if (i < count) prefetch_hinted_node(shape_mesh(queries[i]->a.shape), queries[i]->hint);
        if (i > 1 && i <= count) prefetch_hinted_leaves(shape_mesh(queries[i - 1]->a.shape), queries[i - 1]->hint);
        if (i > 1) collide_with_surface(queries[i - 2], NULL, NULL);
    }
}

void WIDE(find_many_manifolds)(const ManifoldQuery *queries, uint32_t count) {
    const ManifoldQuery *boxes[BLOCK], *solids[BLOCK], *meshes[BLOCK];
    uint32_t box_count = 0, solid_count = 0, mesh_count = 0;
    for (const ManifoldQuery *query = queries; query < queries + count; query++) {
        if (are_like_boxes(query))
            boxes[box_count++] = query;
        else if (!has_pieces(query->a, query->b))
            collide_convex_pair(query->a, query->b, query->margin, query->hint, query->found);
        else if (shape_has_triangles(query->a.shape))
            meshes[mesh_count++] = query;
        else if (is_surface(query->a.shape))
            collide_with_surface(query, NULL, NULL);
        else
            solids[solid_count++] = query;
    }
    collide_with_meshes(meshes, mesh_count);
    if (solid_count) collide_solids(solids, solid_count, NULL, NULL);
    for (uint32_t first = 0; first < box_count; first += LANES)
        collide_box_pairs(boxes + first, min_u32(box_count - first, LANES));
}

void WIDE(find_face_planes)(PlacedShape a, PlacedShape b, float margin, FacePlanes *planes) {
    collide_pieces(a, b, margin, &(ManifoldHint){{0, 0}}, NULL, planes, NULL);
}

void WIDE(find_manifolds_among)(PlacedShape a, PlacedShape b, float margin, const FacePlanes *neighbours,
                                Manifolds *found) {
    collide_pieces(a, b, margin, &(ManifoldHint){{0, 0}}, neighbours, NULL, found);
}
