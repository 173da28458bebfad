// A body on gentle ground: triangles that face much the same way, and meet with no sharp edge.
//
// Each triangle holds the part of the body that is straight over it: the body's vertices, the places where its edges
// cross the triangle's, and the triangle's corners. So no internal edge is ever met sideways, and a register of
// triangles is done at once. Only the points that add something are taken.
#ifndef COLLISION_MANIFOLD_GROUND_INL
#define COLLISION_MANIFOLD_GROUND_INL

#include "collision/manifold/nearby.inl"

// Radians: the widest angle between the first triangle and any other. No fold that is not sharp is wider.
#define GROUND_GENTLE 0.37F
// The tangent of the widest fold that a mesh calls flat, with a little to spare, and its cosine.
#define FLAT_FOLD_SLOPE 0.1F
#define FLAT_FOLD_COSINE 0.995F
// Metres by which a body may tilt before its next search.
#define GROUND_TILT_MOTION 0.01F

typedef struct Ground {
    Nearby *nearby;
    uint64_t members;
    float is_member[NEARBY_ROW]; // above zero for each
    Vec3 up;                     // the first one's normal
    float spread;                // radians from there to any other's, at most
    float tolerance;

    uint32_t count;
    float least;  // of their separations
    bool crowded; // points may lie on each other
    ContactPoint points[MAX_CANDIDATES];
    Vec3 normals[MAX_CANDIDATES];
    uint32_t slots[MAX_CANDIDATES]; // the triangle that holds each
} Ground;

ALWAYS_INLINE Mask ground_lanes(const Ground *ground, uint32_t lane) {
    return w_greater(w_load(ground->is_member + lane), w_zero());
}

// Takes those of the `waiting` triangles that face as the first does.
ALWAYS_INLINE void ground_choose(Ground *ground, uint64_t waiting) {
    const Nearby *nearby = ground->nearby;
    ground->up = nearby_normal(nearby, FACE_PLANE, lowest_bit64(waiting));
    ground->members = 0;
    Wide most = w_zero();
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        Wide3 off = w3_sub(nearby_normals(nearby, FACE_PLANE, lane), w3_splat(ground->up));
        Wide square = w3_dot(off, off);
        Mask member = m_and(lanes_from_bits((uint32_t)(waiting >> lane)),
                            w_less_equal(square, w_splat(GROUND_GENTLE * GROUND_GENTLE)));
        w_store(ground->is_member + lane, w_select(member, w_splat(1), w_zero()));
        ground->members |= (uint64_t)m_bits(member) << lane;
        most = w_select(member, w_max(square, most), most);
    }
    ground->spread = sqrtf(w_reduce_max(most));
    ground->count = 0;
    ground->least = FLT_MAX;
    ground->crowded = false;
}

static uint32_t shallowest_point(const Ground *ground) {
    uint32_t shallowest = 0;
    for (uint32_t i = 1; i < ground->count; i++)
        if (ground->points[i].separation > ground->points[shallowest].separation) shallowest = i;
    return shallowest;
}

ALWAYS_INLINE uint32_t deepest_ground_point(const Ground *ground) {
    uint32_t deepest = 0;
    float least = ground->points[0].separation;
    for (uint32_t i = 1; i < ground->count; i++) {
        deepest += (i - deepest) * (ground->points[i].separation < least);
        least = min_f(ground->points[i].separation, least);
    }
    return deepest;
}

// Takes a point of the body's core, at a height along a normal, if it is within the margin.
ALWAYS_INLINE void ground_add(Ground *ground, uint32_t slot, Vec3 point, Vec3 normal, float height) {
    float radius = ground->nearby->body->radius, separation = height - radius;
    if (!(separation <= ground->nearby->margin)) return;
    uint32_t at = ground->count < MAX_CANDIDATES ? ground->count++ : shallowest_point(ground);
    ground->points[at] = (ContactPoint){v3_add_scaled(point, normal, -radius), separation};
    ground->least = min_f(separation, ground->least);
    ground->normals[at] = normal;
    ground->slots[at] = slot;
}

// The edge of a triangle that a point is farthest past.
ALWAYS_INLINE uint32_t nearest_edge(const Nearby *nearby, uint32_t slot, Vec3 point) {
    float first = nearby_height(nearby, 0, slot, point), second = nearby_height(nearby, 1, slot, point);
    return nearby_height(nearby, 2, slot, point) > max_f(first, second) ? 2 : second > first;
}

// A point in the wedge over a convex fold is over no triangle, and is held by the nearest edge. One in a crack, or in
// the wedge under a concave fold, is held by a face.
static float ground_point_in_wedge(Ground *ground, Vec3 point, const float *heights, const float *outsides,
                                   bool wanted) {
    const Nearby *nearby = ground->nearby;
    float least = FLT_MAX, height = FLT_MAX, crack = graze_depth(nearby->body) / 4;
    uint32_t nearest = 0, claims = 0;
    Vec3 normal = ground->up;
    for (uint64_t bits = ground->members; bits; bits &= bits - 1) {
        uint32_t slot = lowest_bit64(bits), folds = convex_edges(nearby, slot, heights[slot] < 0);
        if (outsides[slot] > (folds ? GROUND_GENTLE : FLAT_FOLD_SLOPE) * fabsf(heights[slot]) + crack) continue;
        uint32_t k = nearest_edge(nearby, slot, point);
        Vec3 start = nearby_corner(nearby, k, slot), edge = v3_sub(nearby_corner(nearby, (k + 1) % 3, slot), start);
        Vec3 offset = v3_sub(point, start);
        offset = v3_add_scaled(offset, edge, -clamp_f(v3_dot(offset, edge) / v3_length_squared(edge), 0, 1));
        float distance = v3_length(offset);
        claims++;
        if (!(distance < least)) continue;
        bool is_above = heights[slot] > crack, leans = is_above && folds && distance < 1.1F * heights[slot];
        least = distance;
        nearest = slot;
        height = is_above ? distance : heights[slot];
        normal = leans ? v3_scale(offset, 1 / distance) : nearby_normal(nearby, FACE_PLANE, slot);
    }
    // A wedge has two sides. If the other is sharp, it holds the point itself.
    if (wanted && (claims > 1 || !nearby->sharp)) ground_add(ground, nearest, point, normal, height);
    return height;
}

// A point near a concave edge may be heading for the face beyond it, whose plane runs on under the ground that it is
// over, `least` below it.
static void ground_point_ahead(Ground *ground, Vec3 point, const float *heights, const float *outsides, float least) {
    const Nearby *nearby = ground->nearby;
    for (uint64_t bits = nearby->hollow & ground->members; bits; bits &= bits - 1) {
        uint32_t slot = lowest_bit64(bits);
        if (outsides[slot] <= 0 || outsides[slot] > nearby->margin ||
            heights[slot] < max_f(least, nearby->body->radius))
            continue;
        uint32_t concave = concave_edges(nearby, slot), past = 0;
        for (uint32_t k = 0; k < 3; k++) past |= (uint32_t)(nearby_height(nearby, k, slot, point) > 0) << k;
        if (!(past & ~concave)) ground_add(ground, slot, point, nearby_normal(nearby, FACE_PLANE, slot), heights[slot]);
    }
}

// Whether one of these triangles, which are done apart, is more of the same ground.
ALWAYS_INLINE bool over_neighbour(const Ground *ground, uint64_t over) {
    for (over &= ground->nearby->live; over; over &= over - 1)
        if (v3_dot(nearby_normal(ground->nearby, FACE_PLANE, lowest_bit64(over)), ground->up) > CAP_FACING) return true;
    return false;
}

// Gives the height of a point of the core over the ground, or FLT_MAX, and takes it if it is `wanted`.
ALWAYS_INLINE float ground_point(Ground *ground, Vec3 point, bool wanted) {
    const Nearby *nearby = ground->nearby;
    float heights[NEARBY_ROW], outsides[NEARBY_ROW];
    Wide3 at = w3_splat(point);
    uint64_t over = 0, low = 0;
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        Wide outside = w_max(w_max(nearby_heights(nearby, 0, lane, at), nearby_heights(nearby, 1, lane, at)),
                             nearby_heights(nearby, 2, lane, at));
        Wide height = nearby_heights(nearby, FACE_PLANE, lane, at);
        w_store(heights + lane, height);
        w_store(outsides + lane, outside);
        over |= (uint64_t)m_bits(w_less_equal(outside, w_zero())) << lane;
        Mask in_wedge = w_less_equal(outside, w_add_mul(w_splat(GRAZE_DEPTH), w_abs(height), w_splat(GROUND_GENTLE)));
        low |= (uint64_t)m_bits(m_and(in_wedge, w_less_equal(height, w_splat(nearby->body->radius + nearby->margin))))
               << lane;
    }
    float least = FLT_MAX;
    if (!(over & ground->members))
        return low & ground->members
                   ? ground_point_in_wedge(ground, point, heights, outsides, wanted && !over_neighbour(ground, over))
                   : least;
    over &= ground->members;
    ground->crowded |= (over & (over - 1)) != 0;
    for (; over; over &= over - 1) {
        uint32_t slot = lowest_bit64(over);
        least = min_f(least, heights[slot]);
        if (wanted) ground_add(ground, slot, point, nearby_normal(nearby, FACE_PLANE, slot), heights[slot]);
    }
    if (wanted && nearby->hollow) ground_point_ahead(ground, point, heights, outsides, least);
    return least;
}

static float ground_height(Ground *ground, Vec3 point) { return ground_point(ground, point, false); }

// Where an edge of the core passes over a convex fold, the normal is perpendicular to both. The crossing is
// `height` over the face, at a fraction `t` of the way.
ALWAYS_INLINE void ground_add_crossing(Ground *ground, uint32_t slot, Vec3 from, Vec3 to, float t, float height) {
    const Nearby *nearby = ground->nearby;
    Vec3 point = v3_lerp(from, to, t), face = nearby_normal(nearby, FACE_PLANE, slot), along = v3_sub(to, from);
    // In the plane of the ground's edge, the normal leans from the face's by as much as the body's edge falls.
    uint32_t convex = convex_edges(nearby, slot, false), k = convex ? nearest_edge(nearby, slot, point) : 0;
    Vec3 outward = nearby_normal(nearby, k, slot);
    float fall = -v3_dot(face, along), run = v3_dot(outward, along);
    if (!(convex >> k & 1) || !(fall > 0 && fall < GROUND_GENTLE * run)) {
        ground_add(ground, slot, point, face, height);
        return;
    }
    float inverse = 1 / sqrtf(run * run + fall * fall);
    Vec3 normal = v3_add_scaled(v3_scale(face, run * inverse), outward, fall * inverse);
    t = clamp_f(t + height * fall * inverse * inverse, 0, 1);
    Vec3 closest = v3_lerp(from, to, t);
    ground_add(ground, slot, closest, normal, height * run * inverse);
}

// Takes the places where the ground rises toward an edge of the core, above a line between the edge's ends.
// Each triangle clips the edge (Liang and Barsky), and offers the place where that leaves it.
ALWAYS_INLINE void ground_edge(Ground *ground, Vec3 from, Vec3 to, float from_height, float to_height) {
    const Nearby *nearby = ground->nearby;
    float times[LANES], heights[LANES], ceiling = nearby->body->radius + nearby->margin;
    // An end that is over no triangle is well clear of the ground.
    float clear = ceiling + 2 * ground->spread * nearby->body->outer;
    Wide start_line = w_splat(min_f(from_height, clear)), end_line = w_splat(min_f(to_height, clear));
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        Wide enter = w_zero(), leave = w_splat(1);
        Mask crosses = ground_lanes(ground, lane);
        UNROLL for (uint32_t k = 0; k < 3; k++) {
            Wide before = nearby_heights(nearby, k, lane, w3_splat(from)),
                 after = nearby_heights(nearby, k, lane, w3_splat(to));
            Mask was_out = w_greater(before, w_zero()), is_out = w_greater(after, w_zero());
            Wide t = w_div(w_abs(before), w_max(w_abs(w_sub(before, after)), w_splat(1e-20F)));
            enter = w_select(was_out, w_max(t, enter), enter);
            leave = w_select(is_out, w_min(t, leave), leave);
            crosses = m_and_not(crosses, m_and(was_out, is_out));
        }
        Wide start = nearby_heights(nearby, FACE_PLANE, lane, w3_splat(from));
        Wide height = w_add_mul(start, w_sub(nearby_heights(nearby, FACE_PLANE, lane, w3_splat(to)), start), leave);
        Wide dip = w_sub(height, w_add_mul(start_line, w_sub(end_line, start_line), leave));
        crosses = m_and(crosses, m_and(w_less_equal(enter, leave), w_less(leave, w_splat(1))));
        crosses =
            m_and(crosses, m_and(w_less(dip, w_splat(-2 * ground->tolerance)), w_less_equal(height, w_splat(ceiling))));
        w_store(times, leave);
        w_store(heights, height);
        for (uint32_t bits = m_bits(crosses); bits; bits &= bits - 1)
            ground_add_crossing(ground, lane + lowest_bit(bits), from, to, times[lowest_bit(bits)],
                                heights[lowest_bit(bits)]);
    }
}

// How far along a line it enters a polyhedron, or FLT_MAX if it misses, or has left it before the start.
static float polyhedron_entry(const Convex *body, Vec3 start, Vec3 direction) {
    const Hull *core = body->core;
    Wide3 from = w3_splat(v3_div(mat3_apply_transposed(&body->axes, v3_sub(start, body->position)), body->scale));
    Wide3 along = w3_splat(v3_div(mat3_apply_transposed(&body->axes, direction), body->scale));
    Wide enter = w_splat(-FLT_MAX), leave = w_splat(FLT_MAX);
    for (uint32_t face = 0; face < core->face_count; face += LANES) {
        Wide3 normal = w3_load(core->normal_blocks[face / BLOCK].rows, face % BLOCK);
        Wide height = w_sub(w3_dot(normal, from), w_load(core->face_offsets + face)), rise = w3_dot(normal, along);
        Mask enters = w_less(rise, w_zero());
        Wide t = w_div(height, w_max(w_abs(rise), w_splat(1e-12F)));
        enter = w_select(enters, w_max(t, enter), enter);
        leave = w_select(enters, leave, w_min(w_negate(t), leave));
    }
    float first = w_reduce_max(enter) + 0.0F, last = w_reduce_min(leave);
    return first <= last && last >= 0 ? first : FLT_MAX;
}

// Takes the ground's corners that are under the body, if it has a face that is level with some of the ground. Of the
// triangles round a corner, only that speaks for it which a fixed direction points into, unless that may be done apart.
ALWAYS_INLINE void ground_corners(Ground *ground, float spread) {
    const Nearby *nearby = ground->nearby;
    const Convex *body = nearby->body;
    Extreme face = convex_face_along(body, v3_negate(ground->up));
    if (2 * (1 - face.height) > spread * spread) return;
    Vec3 down = convex_face_normal(body, face.index), across = v3_perpendicular(ground->up);
    float level = v3_dot(down, convex_vertex(body, body->core->loops[body->core->faces[face.index].first]));
    Wide3 fixed = w3_splat(v3_add_scaled(v3_scale(across, 0.92F), v3_cross(ground->up, across), 0.39F));
    Wide3 middle = w3_splat(aabb_centre(nearby->bounds));
    Wide3 half = w3_splat(v3_add_scaled(aabb_half(nearby->bounds), v3_abs(ground->up), nearby->margin));
    float slack = ground->members == nearby->live ? spread * spread : 2;
    uint64_t corners[3] = {0, 0, 0};
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        Mask inward[3];
        UNROLL for (uint32_t k = 0; k < 3; k++) inward[k] =
            w_less(w3_dot(nearby_normals(nearby, k, lane), fixed), w_splat(slack));
        UNROLL for (uint32_t k = 0; k < 3; k++) {
            Wide3 corner = nearby_corners(nearby, k, lane), beyond = w3_sub(w3_abs(w3_sub(corner, middle)), half);
            Mask near = m_and(w_less_equal(w_max(beyond.x, w_max(beyond.y, beyond.z)), w_zero()),
                              w_less_equal(w3_dot(corner, w3_splat(down)), w_splat(level + nearby->margin)));
            corners[k] |= (uint64_t)m_bits(m_and(near, m_and(inward[k], inward[(k + 2) % 3]))) << lane;
        }
    }
    for (uint32_t k = 0; k < 3; k++) {
        for (uint64_t bits = corners[k] & ground->members; bits; bits &= bits - 1) {
            uint32_t slot = lowest_bit64(bits);
            Vec3 corner = nearby_corner(nearby, k, slot), normal = v3_negate(down);
            float height = polyhedron_entry(body, corner, normal);
            ground_add(ground, slot, v3_add_scaled(corner, normal, min_f(height, nearby->margin)), normal, height);
        }
    }
}

// A bit for each vertex that is no higher along `up` than the margin over the ground's highest corner.
ALWAYS_INLINE uint64_t low_vertices(const Ground *ground, float *levels) {
    const Nearby *nearby = ground->nearby;
    Wide3 up = w3_splat(ground->up);
    Wide top = w_splat(-FLT_MAX);
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        Wide highest = w_max(w3_dot(nearby_corners(nearby, 0, lane), up), w3_dot(nearby_corners(nearby, 1, lane), up));
        highest = w_max(highest, w3_dot(nearby_corners(nearby, 2, lane), up));
        top = w_select(ground_lanes(ground, lane), w_max(highest, top), top);
    }
    Wide level = w_splat(w_reduce_max(top) + 1.1F * nearby->margin);
    uint64_t low = 0;
    for (uint32_t i = 0; i < nearby->vertex_count; i += LANES) {
        const float(*rows)[MAX_PLACED_VERTICES] = nearby->vertices;
        Wide along = w3_dot((Wide3){w_load(rows[0] + i), w_load(rows[1] + i), w_load(rows[2] + i)}, up);
        w_store(levels + i, along);
        low |= (uint64_t)m_bits(w_less_equal(along, level)) << i;
    }
    return low & UINT64_MAX >> (64 - nearby->vertex_count);
}

// `spread` also covers the folds to any ground that is done apart.
ALWAYS_INLINE void ground_polyhedron(Ground *ground, float spread) {
    const Nearby *nearby = ground->nearby;
    const Hull *core = nearby->body->core;
    float levels[MAX_PLACED_VERTICES], heights[MAX_PLACED_VERTICES];
    uint64_t low = low_vertices(ground, levels), known = low;
    for (uint64_t bits = low; bits; bits &= bits - 1)
        heights[lowest_bit64(bits)] = ground_point(ground, placed_vertex(nearby, lowest_bit64(bits)), true);
    if (spread < CONTACT_TOLERANCE / 8) return;
    nearby->collector->on_bumps = true;

    // An edge that is steeper than all the ground is nearest at an end.
    uint8_t picked[3 * MAX_PLACED_VERTICES];
    uint32_t count = 0;
    float steepest = 2 * spread * nearby->body->outer;
    for (uint32_t i = 0; i < core->edge_count; i++) {
        uint32_t from = core->edges[i].from, to = core->edges[i].to;
        picked[count] = (uint8_t)i;
        count += (uint32_t)(low >> from | low >> to) & (fabsf(levels[from] - levels[to]) <= steepest);
    }
    for (uint32_t i = 0; i < count; i++) {
        const HullEdge *edge = &core->edges[picked[i]];
        Vec3 from = placed_vertex(nearby, edge->from), to = placed_vertex(nearby, edge->to);
        float rise = levels[edge->to] - levels[edge->from];
        if (rise * rise > spread * spread * v3_length_squared(v3_sub(to, from))) continue;
        if (!(known >> edge->from & 1)) heights[edge->from] = ground_height(ground, from);
        if (!(known >> edge->to & 1)) heights[edge->to] = ground_height(ground, to);
        known |= (uint64_t)1 << edge->from | (uint64_t)1 << edge->to;
        ground_edge(ground, from, to, heights[edge->from], heights[edge->to]);
    }
    if (count) ground_corners(ground, spread);
}

ALWAYS_INLINE void ground_capsule(Ground *ground, float spread) {
    const Convex *body = ground->nearby->body;
    Vec3 half = ground->nearby->half_axes.y, from = v3_sub(body->position, half), to = v3_add(body->position, half);
    float to_height = ground_point(ground, to, true);
    if (convex_is_sphere(body)) return;
    float from_height = ground_point(ground, from, true);
    if (fabsf(v3_dot(body->axes.y, ground->up)) < spread) ground_edge(ground, from, to, from_height, to_height);
}

// Gives false if the body is of a kind that this can hold only on a plane, and the ground is none.
ALWAYS_INLINE bool ground_find_points(Ground *ground) {
    const Nearby *nearby = ground->nearby;
    float spread = ground->spread + (ground->members == nearby->live ? 0 : GROUND_GENTLE);
    bool is_flat = spread < CONTACT_TOLERANCE / 8;
    // An edge that lies along the steepest triangle must not lose its points at the slightest tilt.
    if (!is_flat) spread += min_f(GROUND_TILT_MOTION / nearby->body->outer, ALLOWED_TILT);
    if (convex_is_capsule(nearby->body)) {
        ground_capsule(ground, spread);
    } else if (nearby->vertex_count) {
        ground_polyhedron(ground, spread);
    } else if (is_flat) {
        Manifold flat;
        manifold_on_plane(ground->up, nearby->planes[FACE_PLANE][3][lowest_bit64(ground->members)], nearby->body,
                          nearby->margin, &flat);
        for (uint32_t i = 0; i < flat.count; i++) ground_point(ground, flat.points[i], true);
    } else {
        return false;
    }
    return true;
}

ALWAYS_INLINE bool needs_reduction(const Ground *ground, uint32_t count) {
    return ground->crowded || count > CONTACT_POINTS;
}

// Takes out the deepest point, and all that share its normal and material. Gives its triangle.
ALWAYS_INLINE uint32_t ground_take_manifold(Ground *ground, Manifold *manifold, bool reduce_later) {
    const Nearby *nearby = ground->nearby;
    uint32_t deepest = deepest_ground_point(ground), taken = 0, left = 0;
    uint32_t slot = ground->slots[deepest], material = mesh_triangle_material(nearby->mesh, nearby->ids[slot], 0);
    Vec3 normal = ground->normals[deepest], blend = v3_splat(0);
    ContactPoint points[MAX_CANDIDATES];
    for (uint32_t i = 0; i < ground->count; i++) {
        bool shares = v3_dot(ground->normals[i], normal) > SHARED_NORMAL &&
                      mesh_triangle_material(nearby->mesh, nearby->ids[ground->slots[i]], 0) == material;
        if (shares || i == deepest) {
            blend = v3_add_scaled(blend, ground->normals[i],
                                  normal_weight(ground->points[i].separation, ground->tolerance));
            points[taken++] = ground->points[i];
        } else {
            ground->points[left] = ground->points[i];
            ground->normals[left] = ground->normals[i];
            ground->slots[left++] = ground->slots[i];
        }
    }
    ground->count = left;
    if (taken > 1) normal = v3_normalize_or(blend, normal);
    if (reduce_later ? taken > MANIFOLD_POINTS : needs_reduction(ground, taken))
        taken = reduce_points(points, taken, normal, ground->tolerance, nearby->collector->rocking);
    manifold_set(manifold, normal, points, taken);
    manifold->feature_a = nearby->ids[slot];
    manifold->seam = SEAM_NONE;
    return slot;
}

#endif
