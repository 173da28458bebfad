// The short way for a body on gentle ground, where a few triangles meet only at flat edges and make one manifold.
// It takes the same kinds of point as the general way, but only those that add something.
#ifndef COLLISION_MANIFOLD_GROUND_INL
#define COLLISION_MANIFOLD_GROUND_INL

#include "collision/manifold/mesh.inl"

#define GROUND_MAX_VERTICES (2 * BLOCK)
// Radians: the widest angle between the first triangle and any other.
#define GROUND_GENTLE 0.35F

typedef struct Ground {
    Convex body;
    float vertices[3][GROUND_MAX_VERTICES];
    Aabb bounds; // of the body
    float margin, tolerance;
    Nearby nearby;
    Vec3 up; // the first live triangle's normal
    uint32_t count;
    bool crowded; // points may lie on each other, or have been left out
    ContactPoint points[MAX_CANDIDATES];
    uint32_t slots[MAX_CANDIDATES]; // the triangle that holds each
} Ground;

ALWAYS_INLINE Vec3 ground_vertex(const Ground *ground, uint32_t i) {
    return v3(ground->vertices[0][i], ground->vertices[1][i], ground->vertices[2][i]);
}

// Works out the bounds, and a polyhedron's vertices. Gives false for a body that only the general way can take.
ALWAYS_INLINE bool ground_place_body(Ground *ground) {
    const Convex *body = &ground->body;
    if (solid_is_round(body)) {
        ground->bounds =
            aabb_from_centre(v3_splat(0), v3_add_scaled(v3_splat(body->radius), v3_abs(body->axes.y), body->scale.y));
        return !body->curved;
    }
    if (body->core->vertex_count > GROUND_MAX_VERTICES) return false;
    Wide3 x = w3_splat(v3_scale(body->axes.x, body->scale.x)), y = w3_splat(v3_scale(body->axes.y, body->scale.y));
    Wide3 z = w3_splat(v3_scale(body->axes.z, body->scale.z));
    Wide3 low = w3_splat(v3_splat(FLT_MAX)), high = w3_splat(v3_splat(-FLT_MAX));
    for (uint32_t i = 0; i < body->core->vertex_count; i += LANES) {
        Wide3 own = w3_load(body->core->vertex_blocks[i / BLOCK].rows, i % BLOCK);
        Wide3 v = w3_add_scaled(w3_add_scaled(w3_scale(x, own.x), y, own.y), z, own.z);
        w_store(ground->vertices[0] + i, v.x);
        w_store(ground->vertices[1] + i, v.y);
        w_store(ground->vertices[2] + i, v.z);
        low = w3_min(v, low);
        high = w3_max(v, high);
    }
    ground->bounds = (Aabb){{w_reduce_min(low.x), w_reduce_min(low.y), w_reduce_min(low.z)},
                            {w_reduce_max(high.x), w_reduce_max(high.y), w_reduce_max(high.z)}};
    return true;
}

// Bounds the gap to each triangle by how far the body is outside one of its planes, and gives the least.
ALWAYS_INLINE float ground_sift(Ground *ground) {
    Nearby *nearby = &ground->nearby;
    const Convex *body = &ground->body;
    Wide3 end = w3_splat(v3_scale(body->axes.y, body->scale.y)), centre = w3_splat(body->centre);
    Wide least = w_splat(FLT_MAX);
    nearby->live = 0;
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        Wide3 normal = nearby_normals(nearby, SHEET_FACE, lane);
        Wide gap = w_zero();
        if (solid_is_round(body)) {
            UNROLL for (uint32_t k = 0; k < 4; k++) {
                Wide reach = w_add(w_abs(w3_dot(nearby_normals(nearby, k, lane), end)), w_splat(body->radius));
                gap = w_max(w_negate(w_add(w_load(nearby->planes[k][3] + lane), reach)), gap);
            }
        } else {
            Wide lowest = w_splat(FLT_MAX);
            for (uint32_t i = 0; i < body->core->vertex_count; i++)
                lowest = w_min(w3_dot(normal, w3_splat(ground_vertex(ground, i))), lowest);
            gap = w_max(w_sub(lowest, w_load(nearby->planes[SHEET_FACE][3] + lane)), gap);
            UNROLL for (uint32_t k = 0; k < 3; k++) gap =
                w_max(w_sub(nearby_heights(nearby, k, lane, centre), w_splat(body->outer)), gap);
        }
        gap = w_select(m_and(lanes_below(lane, nearby->count), has_area(normal)), gap, w_splat(FLT_MAX));
        w_store(nearby->gaps + lane, gap);
        least = w_min(gap, least);
        nearby->live |= m_bits(w_less_equal(gap, w_splat(ground->margin))) << lane;
    }
    return w_reduce_min(least);
}

ALWAYS_INLINE Mask ground_lanes(const Ground *ground, uint32_t lane) {
    return w_less_equal(w_load(ground->nearby.gaps + lane), w_splat(ground->margin));
}

// Takes a point of the body's core, at a height over a triangle, if it is within the margin.
ALWAYS_INLINE void ground_add(Ground *ground, uint32_t slot, Vec3 point, float height) {
    float radius = ground->body.radius;
    Vec3 at = v3_add_scaled(point, nearby_normal(&ground->nearby, slot), -radius);
    ground->points[ground->count] = (ContactPoint){at, height - radius};
    ground->slots[ground->count] = slot;
    ground->count += (height - radius <= ground->margin) & (ground->count < MAX_CANDIDATES - 1);
}

// A point in the wedge over a fold is over no triangle, and is held by the nearest.
static float ground_point_in_wedge(Ground *ground, Vec3 point, const float *heights, const float *outsides,
                                   bool wanted) {
    float brim = solid_brim(&ground->body, ground->margin), least = FLT_MAX;
    uint32_t nearest = 0;
    for (uint32_t bits = ground->nearby.live; bits; bits &= bits - 1) {
        uint32_t slot = lowest_bit(bits);
        // Nearly the true distance, and never more than the fold could explain.
        float outside = outsides[slot], height = heights[slot];
        height += outside * outside / max_f(2 * height, outside / FLAT_FOLD_SLOPE);
        if (outside <= brim && height < least) {
            least = height;
            nearest = slot;
        }
    }
    if (wanted) ground_add(ground, nearest, point, least);
    return least;
}

// Gives the height of a point of the core over the ground, and takes it as a point if it is `wanted`.
ALWAYS_INLINE float ground_point(Ground *ground, Vec3 point, bool wanted) {
    const Nearby *nearby = &ground->nearby;
    float heights[NEARBY_MAX], outsides[NEARBY_MAX];
    Wide3 at = w3_splat(point);
    uint32_t over = 0, low = 0;
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        Wide outside = w_max(w_max(nearby_heights(nearby, 0, lane, at), nearby_heights(nearby, 1, lane, at)),
                             nearby_heights(nearby, 2, lane, at));
        Wide height = nearby_heights(nearby, SHEET_FACE, lane, at);
        w_store(heights + lane, height);
        w_store(outsides + lane, outside);
        over |= m_bits(w_less_equal(outside, w_zero())) << lane;
        low |= m_bits(w_less_equal(height, w_splat(ground->body.radius + ground->margin))) << lane;
    }
    over &= nearby->live;
    if (!over) return low & nearby->live ? ground_point_in_wedge(ground, point, heights, outsides, wanted) : FLT_MAX;
    float least = FLT_MAX;
    ground->crowded |= (over & (over - 1)) != 0;
    do {
        least = min_f(least, heights[lowest_bit(over)]);
        if (wanted) ground_add(ground, lowest_bit(over), point, heights[lowest_bit(over)]);
    } while (over &= over - 1);
    return least;
}

// Takes the place where the ground rises furthest toward an edge of the core, above a line between the edge's ends.
ALWAYS_INLINE void ground_edge(Ground *ground, Vec3 from, Vec3 to, float from_height, float to_height) {
    const Nearby *nearby = &ground->nearby;
    float dips[NEARBY_MAX], times[NEARBY_MAX], heights[NEARBY_MAX];
    // An end that is over no triangle is well clear of the ground.
    float clear = ground->body.radius + ground->margin + 2 * FLAT_FOLD_SLOPE * ground->body.outer;
    Wide start_line = w_splat(min_f(from_height, clear)), end_line = w_splat(min_f(to_height, clear)),
         deepest = w_splat(FLT_MAX);
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        Wide enter = w_zero(), leave = w_splat(1);
        Mask crosses = ground_lanes(ground, lane);
        UNROLL for (uint32_t k = 0; k < 3; k++) {
            Wide before = nearby_heights(nearby, k, lane, w3_splat(from)),
                 after = nearby_heights(nearby, k, lane, w3_splat(to));
            Mask was_out = w_greater(before, w_zero()), is_out = w_greater(after, w_zero());
            Wide t = w_div(w_abs(before), w_max(w_abs(w_sub(before, after)), w_splat(FLT_MIN)));
            enter = w_select(was_out, w_max(t, enter), enter);
            leave = w_select(is_out, w_min(t, leave), leave);
            crosses = m_and_not(crosses, m_and(was_out, is_out));
        }
        Wide start = nearby_heights(nearby, SHEET_FACE, lane, w3_splat(from));
        Wide height = w_add_mul(start, w_sub(nearby_heights(nearby, SHEET_FACE, lane, w3_splat(to)), start), leave);
        crosses = m_and(crosses, m_and(w_less_equal(enter, leave), w_less(leave, w_splat(1))));
        Wide dip = w_select(crosses, w_sub(height, w_add_mul(start_line, w_sub(end_line, start_line), leave)),
                            w_splat(FLT_MAX));
        w_store(dips + lane, dip);
        w_store(times + lane, leave);
        w_store(heights + lane, height);
        deepest = w_min(dip, deepest);
    }
    float dip = w_reduce_min(deepest);
    if (!(dip < -2 * ground->tolerance)) return;
    // Where it crosses several folds, the one that dips most need not be the nearest.
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        for (uint32_t bits = m_bits(w_less(w_load(dips + lane), w_splat(dip / 2))); bits; bits &= bits - 1) {
            uint32_t slot = lane + lowest_bit(bits);
            ground_add(ground, slot, v3_lerp(from, to, times[slot]), heights[slot]);
        }
    }
}

// Takes the ground's corners that are under a face of the body.
ALWAYS_INLINE void ground_corners(Ground *ground) {
    const Nearby *nearby = &ground->nearby;
    const Convex *body = &ground->body;
    Wide3 middle = w3_splat(aabb_centre(ground->bounds));
    Wide3 half = w3_splat(v3_add_scaled(aabb_half(ground->bounds), v3_abs(ground->up), ground->margin));
    uint32_t left[3] = {0, 0, 0};
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        UNROLL for (uint32_t k = 0; k < 3; k++) {
            Wide3 beyond = w3_sub(w3_abs(w3_sub(nearby_corners(nearby, k, lane), middle)), half);
            left[k] |=
                m_bits(w_less_equal(w_max(beyond.x, w_max(beyond.y, beyond.z)), w_zero())) << lane & nearby->live;
        }
    }
    while (left[0] | left[1] | left[2]) {
        uint32_t k = left[0] ? 0 : left[1] ? 1 : 2, slot = lowest_bit(left[k]);
        Vec3 corner = v3(nearby->corners[k][0][slot], nearby->corners[k][1][slot], nearby->corners[k][2][slot]);
        for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
            UNROLL for (k = 0; k < 3; k++) {
                Wide3 other = nearby_corners(nearby, k, lane);
                Mask same = m_and(w_equal(other.x, w_splat(corner.x)), w_equal(other.y, w_splat(corner.y)));
                left[k] &= ~(m_bits(m_and(same, w_equal(other.z, w_splat(corner.z)))) << lane);
            }
        }
        Vec3 normal = nearby_normal(nearby, slot);
        float height = polyhedron_entry(body, mat3_apply_transposed(&body->axes, corner),
                                        mat3_apply_transposed(&body->axes, normal));
        ground_add(ground, slot, v3_add_scaled(corner, normal, min_f(height, ground->margin)), height);
    }
}

ALWAYS_INLINE void ground_polyhedron(Ground *ground, float spread) {
    const Nearby *nearby = &ground->nearby;
    const Hull *core = ground->body.core;
    Wide3 up = w3_splat(ground->up);
    Wide top = w_splat(-FLT_MAX);
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        Wide highest = w_max(w3_dot(nearby_corners(nearby, 0, lane), up), w3_dot(nearby_corners(nearby, 1, lane), up));
        highest = w_max(highest, w3_dot(nearby_corners(nearby, 2, lane), up));
        top = w_select(ground_lanes(ground, lane), w_max(highest, top), top);
    }
    float level = w_reduce_max(top), levels[GROUND_MAX_VERTICES], heights[GROUND_MAX_VERTICES];
    uint32_t low = 0;
    for (uint32_t i = 0; i < core->vertex_count; i += LANES) {
        Wide along = w3_dot(
            (Wide3){w_load(ground->vertices[0] + i), w_load(ground->vertices[1] + i), w_load(ground->vertices[2] + i)},
            up);
        w_store(levels + i, along);
        low |= m_bits(w_less_equal(along, w_splat(level + ground->margin))) << i;
    }
    low &= (uint32_t)(((uint64_t)1 << core->vertex_count) - 1);

    for (uint32_t bits = low; bits; bits &= bits - 1)
        heights[lowest_bit(bits)] = ground_point(ground, ground_vertex(ground, lowest_bit(bits)), true);
    if (spread < CONTACT_TOLERANCE / 8) return;

    // An edge that is steeper than all the ground is nearest at an end.
    uint8_t picked[3 * GROUND_MAX_VERTICES] = {0};
    uint32_t count = 0, known = low;
    float steepest = 2 * spread * ground->body.outer;
    for (uint32_t i = 0; i < core->edge_count; i++) {
        uint32_t from = core->edges[i].from, to = core->edges[i].to;
        picked[count] = (uint8_t)i;
        count += (low >> from | low >> to) & (fabsf(levels[from] - levels[to]) <= steepest);
    }
    for (uint32_t i = 0; i < count; i++) {
        const HullEdge *edge = &core->edges[picked[i]];
        Vec3 from = ground_vertex(ground, edge->from), to = ground_vertex(ground, edge->to);
        float rise = levels[edge->to] - levels[edge->from];
        if (rise * rise > spread * spread * v3_length_squared(v3_sub(to, from))) continue;
        if (!(known >> edge->from & 1)) heights[edge->from] = ground_point(ground, from, false);
        if (!(known >> edge->to & 1)) heights[edge->to] = ground_point(ground, to, false);
        known |= 1U << edge->from | 1U << edge->to;
        ground_edge(ground, from, to, heights[edge->from], heights[edge->to]);
    }
    if (count) ground_corners(ground);
}

// How far the triangles' normals are from the first, at most.
ALWAYS_INLINE float ground_spread(const Ground *ground) {
    const Nearby *nearby = &ground->nearby;
    Wide3 first = w3_splat(ground->up);
    Wide most = w_zero();
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        Wide3 off = w3_sub(nearby_normals(nearby, SHEET_FACE, lane), first);
        most = w_select(ground_lanes(ground, lane), w_max(w3_dot(off, off), most), most);
    }
    return sqrtf(w_reduce_max(most));
}

// Gives false if the points are too deep, too many or too different for one manifold.
ALWAYS_INLINE bool ground_manifold(Ground *ground, Manifold *manifold) {
    uint32_t deepest = 0, count = ground->count;
    float least = FLT_MAX, agreement = 1;
    Vec3 blend = v3_splat(0), first = nearby_normal(&ground->nearby, ground->slots[0]);
    for (uint32_t i = 0; i < count; i++) {
        float gap = ground->points[i].gap;
        Vec3 normal = nearby_normal(&ground->nearby, ground->slots[i]);
        deepest = gap < least ? i : deepest;
        least = min_f(gap, least);
        blend = v3_add_scaled(blend, normal, normal_weight(gap, ground->tolerance));
        agreement = min_f(agreement, v3_dot(normal, first));
    }
    if (agreement < SHARED_NORMAL || least < -MESH_DEEP * ground->body.inner || count == MAX_CANDIDATES - 1)
        return false;
    Vec3 normal = count == 1 ? first : v3_normalize_or(blend, first);
    manifold->feature_a = ground->nearby.ids[ground->slots[deepest]];
    manifold->feature_b = NO_INDEX;
    if (ground->crowded || count > MANIFOLD_POINTS)
        count = reduce_points(ground->points, count, normal, ground->tolerance);
    manifold_set(manifold, normal, ground->points, count);
    return true;
}

ALWAYS_INLINE void ground_rod(Ground *ground, float spread) {
    const Convex *body = &ground->body;
    Vec3 end = v3_scale(body->axes.y, body->scale.y);
    float to = ground_point(ground, end, true);
    if (solid_is_ball(body)) return;
    float from = ground_point(ground, v3_negate(end), true);
    if (fabsf(v3_dot(body->axes.y, ground->up)) < spread) ground_edge(ground, v3_negate(end), end, from, to);
}

// Whether the body could reach no ridge, and no hollow edge between live triangles.
ALWAYS_INLINE bool ground_is_smooth(const Ground *ground, const Mesh *mesh, float spread) {
    const Nearby *nearby = &ground->nearby;
    for (uint32_t bits = nearby->live; bits; bits &= bits - 1) {
        uint32_t slot = lowest_bit(bits), flags = mesh_triangle_edges(mesh, nearby->ids[slot]);
        if (flags == EDGE_FLAT) continue;
        uint32_t sharp = ridges_seen(flags, nearby->back >> slot & 1);
        if (spread > FLAT_FOLD) sharp = ridges_seen(flags, 0) | ridges_seen(flags, 1);
        for (; sharp; sharp &= sharp - 1) {
            const float(*side)[NEARBY_ROW] = nearby->planes[lowest_bit(sharp)];
            float reach = convex_reach(&ground->body, v3(side[0][slot], side[1][slot], side[2][slot]));
            if (reach + ground->margin > side[3][slot]) return false;
        }
    }
    return true;
}

// Gives false if it takes the general way to tell. The manifold is left in the mesh's directions.
ALWAYS_INLINE bool ground_holds(Ground *ground, const Mesh *mesh, Manifolds *found) {
    ground->up = nearby_normal(&ground->nearby, lowest_bit(ground->nearby.live));
    ground->tolerance = CONTACT_TOLERANCE * ground->body.inner;
    ground->count = 0;
    ground->crowded = false;
    float spread = ground_spread(ground);
    if (spread > GROUND_GENTLE || !ground_is_smooth(ground, mesh, spread)) return false;
    if (solid_is_round(&ground->body))
        ground_rod(ground, spread);
    else
        ground_polyhedron(ground, spread);
    found->count = ground->count > 0;
    return !ground->count || ground_manifold(ground, found->items);
}

static void collide_mesh(PlacedShape a, PlacedShape b, float margin, Manifolds *found) {
    Ground ground;
    Convex *body = &ground.body;
    const Mesh *mesh = shape_mesh(a.shape);
    Quat rotation = b.transform->rotation, back = quat_inverse(a.transform->rotation);
    Vec3 origin = v3_sub(b.transform->position, a.transform->position), scale = a.transform->scale;
    bool turned = !quat_equal(back, quat_identity());
    if (turned) {
        origin = quat_rotate(back, origin);
        rotation = quat_mul(back, rotation);
    }
    convex_init(body, b.shape, b.transform->scale, mat3_from_quat(rotation), v3_splat(0));
    if (!ground_place_body(&ground) ||
        !nearby_gather(&ground.nearby, mesh, mesh_box_about(ground.bounds, margin, origin, scale))) {
        convex_against_whole_mesh(a, b, margin, found);
        return;
    }
    found->count = 0;
    found->clearance = margin + min_f(ground.nearby.clearance, THUD_MAX_COORDINATE) * v3_min_component(v3_abs(scale));
    if (!ground.nearby.count) return;
    ground.margin = margin;
    nearby_prepare(&ground.nearby, scale, origin, body->centre);
    found->clearance = min_f(ground_sift(&ground), found->clearance);
    if (!ground.nearby.live) return;
    if (!ground_holds(&ground, mesh, found)) {
        convex_against_nearby(a, b, margin, &ground.nearby, found);
    } else if (turned && found->count) {
        Manifold *manifold = found->items;
        manifold->normal = quat_rotate(a.transform->rotation, manifold->normal);
        for (uint32_t i = 0; i < manifold->count; i++)
            manifold->points[i] = quat_rotate(a.transform->rotation, manifold->points[i]);
    }
}

#endif
