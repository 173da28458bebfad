// A convex body against a mesh.
//
// A triangle holds the part of the body that is straight over it, along its own normal: the body's vertices, the
// places where its edges cross the triangle's, and the triangle's corners. That never meets an inner edge sideways.
// Only near a ridge does the general search look for another normal.
#ifndef COLLISION_MANIFOLD_MESH_INL
#define COLLISION_MANIFOLD_MESH_INL

#include "collision/manifold/clip.inl"
#include "collision/manifold/internal_edges.h"
#include "collision/manifold/nearby.inl"
#include "collision/mesh_cast.h"

// The tangent of the sharpest fold that a mesh calls flat, with a little to spare.
#define FLAT_FOLD_SLOPE 0.1F
// Of the body's inner radius: what is deeper than this behind a triangle may have got there round its edge.
#define MESH_DEEP 0.5F
// The cosine and tangent of the widest angle, 0.8 degrees, at which a normal found at a ridge is just the triangle's
// own.
#define RIDGE_IS_FACE 0.9999F
#define RIDGE_IS_FACE_SLOPE 0.015F
// The least y of the normal of a floor.
#define FLOOR_FACING 0.7F
#define MESH_CACHED_VERTICES 64

typedef struct MeshContact {
    Convex body;   // unturned, at the origin
    Quat rotation; // from there to the world
    SheetFrame frame;
    float margin, tolerance, brim;
    Sheet sheet;
    Hold *held[2][BLOCK]; // each triangle's hold, and its hold on what is past a hollow edge
    uint32_t has_held[2]; // a bit for each of those that there is
    uint32_t sharp;       // a bit for each triangle with an edge that is not flat,
    uint32_t pierced;     // for each that is known to run through the body,
    uint32_t measured;    // for each that `apart` speaks of,
    uint32_t apart;       // and for each of those that does not touch the body
    bool visited;         // by an earlier block
    Holds holds;
} MeshContact;

// How far past a flat edge a triangle holds, to cover the wedge over a gentle fold.
ALWAYS_INLINE float solid_brim(const Convex *body, float margin) {
    return FLAT_FOLD_SLOPE * (body->radius + margin) + CONTACT_TOLERANCE * body->inner;
}

ALWAYS_INLINE Vec3 body_vertex(const MeshContact *contact, uint32_t index) {
    return v3_mul(contact->body.core->vertices[index], contact->body.scale);
}

static Hold *start_hold(MeshContact *contact, uint32_t slot, Vec3 normal, HoldKind kind) {
    Hold *hold = &contact->holds.items[contact->holds.count++];
    hold->group.normal = normal;
    hold->group.least = FLT_MAX;
    hold->group.count = 0;
    hold->group.feature_a = contact->sheet.block->ids[slot];
    hold->group.feature_b = NO_INDEX;
    for (uint32_t k = 0; k < 3; k++) hold->corners[k] = sheet_corner(&contact->sheet, k, slot);
    hold->kind = kind;
    hold->shields = false;
    hold->give = 0;
    return hold;
}

ALWAYS_INLINE Hold *face_hold(MeshContact *contact, uint32_t slot, bool ahead) {
    if (!(contact->has_held[ahead] >> slot & 1)) {
        HoldKind kind = ahead ? HOLD_AHEAD : sheet_hollows(&contact->sheet, slot) ? HOLD_HOLLOW : HOLD_FACE;
        contact->held[ahead][slot] = start_hold(contact, slot, sheet_normal(&contact->sheet, SHEET_FACE, slot), kind);
        contact->has_held[ahead] |= 1U << slot;
    }
    return contact->held[ahead][slot];
}

static PairAxis triangle_axis(const MeshContact *contact, uint32_t slot, Convex *triangle) {
    const Sheet *sheet = &contact->sheet;
    Vec3 corners[3];
    for (uint32_t k = 0; k < 3; k++) corners[k] = sheet_corner(sheet, k, slot);
    *triangle = convex_from_triangle(corners, sheet_normal(sheet, SHEET_FACE, slot));
    return find_pair_axis(triangle, &contact->body, contact->margin, &(ManifoldHint){{0, 0}});
}

// A body that leans over a ledge, with its centre below the top, seems to have come through the top from underneath.
static bool only_leans_over(MeshContact *contact, uint32_t slot) {
    if (!(contact->sharp >> slot & 1)) return false;
    if (!(contact->measured >> slot & 1)) {
        Convex triangle;
        contact->apart |= (uint32_t)(triangle_axis(contact, slot, &triangle).gap > 0) << slot;
        contact->measured |= 1U << slot;
    }
    return contact->apart >> slot & 1;
}

// Takes a point of the body's core, at a height over a triangle.
ALWAYS_INLINE void hold_point(MeshContact *contact, uint32_t slot, Vec3 point, float height, bool ahead) {
    const Convex *body = &contact->body;
    if (height - body->radius > contact->margin) return;
    if (height < -MESH_DEEP * body->inner && !(contact->pierced >> slot & 1)) return;
    if (height - body->radius < -contact->holds.graze && only_leans_over(contact, slot)) return;
    PointGroup *group = &face_hold(contact, slot, ahead)->group;
    ContactPoint candidate = {v3_add(point, convex_rounding(body, v3_negate(group->normal))), height - body->radius};
    group_add(group, candidate, contact->tolerance);
}

// Takes a vertex that is just outside the space over a triangle, if the edges that it is past allow.
static void hold_vertex_outside(MeshContact *contact, uint32_t slot, Vec3 vertex, float height) {
    const Sheet *sheet = &contact->sheet;
    uint32_t ridges = sheet_ridges(sheet, slot, false), hollows = sheet_hollows(sheet, slot);
    float outside[3], furthest = 0;
    for (uint32_t k = 0; k < 3; k++) outside[k] = sheet_height(sheet, k, slot, vertex);
    bool ahead = false;
    for (uint32_t k = 0; k < 3; k++) {
        if (outside[k] <= 0) continue;
        Vec3 start = sheet_corner(sheet, k, slot), edge = v3_sub(sheet_corner(sheet, (k + 1) % 3, slot), start);
        float along = v3_dot(v3_sub(vertex, start), edge), square = v3_length_squared(edge);
        float past_end = along - clamp_f(along, 0, square);
        float distance = sqrtf(outside[k] * outside[k] + past_end * past_end / square);
        if (ridges >> k & 1 && outside[k] > contact->tolerance + RIDGE_IS_FACE_SLOPE * fabsf(height)) return;
        ahead = ahead || (hollows >> k & 1 && height > 0 && distance > contact->tolerance);
        furthest = furthest > 0 ? min_f(furthest, distance) : distance;
    }
    if (!ahead && furthest > (height > 0 ? contact->brim : contact->tolerance)) return;
    // The true distance, so that it never holds sooner than the triangle would.
    hold_point(contact, slot, vertex, height > 0 ? sqrtf(height * height + furthest * furthest) : height, ahead);
}

// A vertex that is deep behind a triangle is held by it only if the line from the centre went in through it.
static void hold_sunken_vertex(MeshContact *contact, uint32_t slot, Vec3 vertex) {
    const Sheet *sheet = &contact->sheet;
    float above = sheet_height(sheet, SHEET_FACE, slot, contact->body.centre);
    float height = sheet_height(sheet, SHEET_FACE, slot, vertex);
    Vec3 entry = v3_lerp(contact->body.centre, vertex, above / (above - height));
    for (uint32_t k = 0; k < 3; k++)
        if (!(sheet_height(sheet, k, slot, entry) <= contact->tolerance)) return;
    contact->pierced |= 1U << slot;
    hold_point(contact, slot, vertex, height, false);
}

// Takes the places where an edge of the body enters and leaves the space over a triangle (Liang and Barsky).
ALWAYS_INLINE void hold_crossings(MeshContact *contact, uint32_t slot, Vec3 from, Vec3 to) {
    const Sheet *sheet = &contact->sheet;
    float start = sheet_height(sheet, SHEET_FACE, slot, from), rise = sheet_height(sheet, SHEET_FACE, slot, to) - start;
    // Over a flat edge, a line that is steeper than the fold has a lower point on one side.
    bool level = rise * rise <= FLAT_FOLD_SLOPE * FLAT_FOLD_SLOPE * v3_length_squared(v3_sub(to, from));
    if (!level && !(contact->sharp >> slot & 1)) return;
    float enter = 0, leave = 1;
    uint32_t flags = sheet->block->edges[slot], enter_flags = 0, leave_flags = 0;
    for (uint32_t k = 0; k < 3; k++, flags >>= 2) {
        float before = sheet_height(sheet, k, slot, from), after = sheet_height(sheet, k, slot, to);
        if ((before > 0) == (after > 0)) continue;
        float t = before / (before - after);
        if (before > 0 && t > enter) {
            enter = t;
            enter_flags = flags & EDGE_OPEN;
        }
        if (after > 0 && t < leave) {
            leave = t;
            leave_flags = flags & EDGE_OPEN;
        }
    }
    if (enter > leave) return;
    // Where it enters over a flat edge, it leaves the neighbour.
    if (enter_flags) hold_point(contact, slot, v3_lerp(from, to, enter), start + rise * enter, false);
    if (leave < 1 && (level || leave_flags))
        hold_point(contact, slot, v3_lerp(from, to, leave), start + rise * leave, false);
}

static void hold_vertices_and_edges(MeshContact *contact, bool with_edges) {
    const Hull *core = contact->body.core;
    const Sheet *sheet = &contact->sheet;
    float ceiling = contact->margin + contact->body.radius;
    SheetLevels levels = {ceiling, -MESH_DEEP / 2 * contact->body.inner,
                          contact->sharp ? max_f(ceiling, contact->brim) : contact->brim};
    uint64_t cached[MESH_CACHED_VERTICES];

    for (uint32_t i = 0; i < (solid_is_ball(&contact->body) ? 1 : core->vertex_count); i++) {
        Vec3 vertex = body_vertex(contact, i);
        Whereabouts where = sheet_locate(sheet, vertex, &levels);
        cached[i % MESH_CACHED_VERTICES] = where.beyond;
        uint64_t outside = where.beyond | where.beyond >> BLOCK | where.beyond >> 2 * BLOCK;
        for (uint32_t bits = where.sunken & sheet->live; bits; bits &= bits - 1)
            hold_sunken_vertex(contact, lowest_bit(bits), vertex);
        for (uint32_t bits = where.near & sheet->live; bits; bits &= bits - 1) {
            uint32_t slot = lowest_bit(bits);
            float height = sheet_height(sheet, SHEET_FACE, slot, vertex);
            if (outside >> slot & 1)
                hold_vertex_outside(contact, slot, vertex, height);
            else
                hold_point(contact, slot, vertex, height, false);
        }
    }
    for (const HullEdge *edge = core->edges; with_edges && edge < core->edges + core->edge_count; edge++) {
        uint32_t bits = core->vertex_count <= MESH_CACHED_VERTICES
                            ? sheet_crossings(cached[edge->from], cached[edge->to])
                            : sheet_crossings(sheet_locate(sheet, body_vertex(contact, edge->from), &levels).beyond,
                                              sheet_locate(sheet, body_vertex(contact, edge->to), &levels).beyond);
        for (bits &= sheet->live; bits; bits &= bits - 1)
            hold_crossings(contact, lowest_bit(bits), body_vertex(contact, edge->from), body_vertex(contact, edge->to));
    }
}

// How far along a line it enters a polyhedron, or FLT_MAX if it misses, or has left it before the start.
static float polyhedron_entry(const Convex *body, Vec3 start, Vec3 direction) {
    const Hull *core = body->core;
    Wide3 from = w3_splat(v3_div(start, body->scale)), along = w3_splat(v3_div(direction, body->scale));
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

// Takes the triangles' corners that are under a face of the body.
static void hold_corners(MeshContact *contact) {
    const Sheet *sheet = &contact->sheet;
    const Convex *body = &contact->body;
    Aabb bounds = body->core->geometry.bounds;
    Wide3 middle = w3_splat(v3_mul(aabb_centre(bounds), body->scale));
    Wide3 half = w3_splat(v3_add(v3_mul(aabb_half(bounds), v3_abs(body->scale)), v3_splat(contact->margin)));
    Vec3 last = v3_splat(FLT_MAX);
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t bits = 0;
        for (uint32_t lane = 0; lane < sheet->block->count; lane += LANES) {
            Wide3 beyond = w3_sub(w3_abs(w3_sub(w3_load(sheet->corners[k], lane), middle)), half);
            bits |= m_bits(w_less_equal(w_max(beyond.x, w_max(beyond.y, beyond.z)), w_zero())) << lane;
        }
        for (bits &= sheet->live; bits; bits &= bits - 1) {
            uint32_t slot = lowest_bit(bits);
            Vec3 corner = sheet_corner(sheet, k, slot), normal = sheet_normal(sheet, SHEET_FACE, slot);
            // Triangles that meet flat at a corner need it only once.
            bool flat = !(contact->sharp >> slot & 1);
            if (flat && v3_equal(corner, last)) continue;
            if (flat) last = corner;
            float height = polyhedron_entry(body, corner, normal);
            if (height <= contact->margin)
                hold_point(contact, slot, v3_add_scaled(corner, normal, height), height, false);
        }
    }
}

// Whether the part of the triangle that is furthest along a normal is, or ends, a ridge.
static bool normal_leaves_ridge(const MeshContact *contact, uint32_t slot, Vec3 normal, bool from_behind) {
    float heights[3];
    for (uint32_t k = 0; k < 3; k++) heights[k] = v3_dot(sheet_corner(&contact->sheet, k, slot), normal);
    float level = max_f(heights[0], max_f(heights[1], heights[2])) - contact->tolerance;
    uint32_t top =
        (uint32_t)(heights[0] >= level) | (uint32_t)(heights[1] >= level) << 1 | (uint32_t)(heights[2] >= level) << 2;
    uint32_t ends = top >> 1 | top << 2; // a bit for each edge that ends at such a corner
    return (top & ends ? top & ends : top | ends) & sheet_ridges(&contact->sheet, slot, from_behind);
}

ALWAYS_INLINE float give_of_floor(const MeshContact *contact, Vec3 normal, float gap) {
    return quat_rotate(contact->rotation, normal).y > FLOOR_FACING ? rim_give(contact->holds.graze, gap) : 0;
}

// Gives true if the triangle holds the body by a ridge or not at all, rather than by its face.
static bool hold_by_ridge(MeshContact *contact, uint32_t slot) {
    const Sheet *sheet = &contact->sheet;
    const Convex *body = &contact->body;
    uint32_t ridges = sheet_ridges(sheet, slot, false);
    Vec3 face = sheet_normal(sheet, SHEET_FACE, slot);
    Vec3 lowest = body_vertex(contact, convex_extreme(body, v3_negate(face)).index);
    float height = sheet_height(sheet, SHEET_FACE, slot, lowest), gap = height - body->radius;
    if (gap > contact->margin) return true;
    // It is held by the face if it is clear of the ridges, or its lowest point is further in from the edges than deep.
    // A stretched body needs the search on gentle folds too: how far its point of contact moves there is not known.
    bool near = body->curved, past = false, settled = height > -MESH_DEEP * body->inner;
    for (uint32_t k = 0; k < 3; k++) {
        float outside = ridges >> k & 1 ? sheet_height(sheet, k, slot, body->centre) : -FLT_MAX;
        near = near || outside > -body->outer;
        past = past || outside > 0;
        settled = settled && sheet_height(sheet, k, slot, lowest) <= (ridges >> k & 1 ? min_f(height, 0) : 0);
    }
    if (!near || settled || (gap > -contact->holds.graze && !solid_is_round(body))) return false;

    Convex triangle;
    PairAxis axis = triangle_axis(contact, slot, &triangle);
    if (axis.gap > contact->margin) return true;
    float facing = v3_dot(axis.normal, face);
    bool grazes = fabsf(gap) < contact->holds.graze && axis.gap > 0;
    bool deep = axis.gap < -MESH_DEEP * body->inner - body->radius, from_behind = facing < -FLAT_FOLD_SLOPE;
    contact->pierced |= (uint32_t)deep << slot;
    bool on_fold = body->curved && facing > SHARED_NORMAL;
    if (grazes || (deep && (from_behind || !past))) return false;
    if (!on_fold && (facing > RIDGE_IS_FACE || !normal_leaves_ridge(contact, slot, axis.normal, from_behind)))
        return false;
    float give = give_of_floor(contact, face, gap);
    if (give > 0) start_hold(contact, slot, face, HOLD_FACE)->give = give;
    Manifold manifold;
    manifold_along_axis(&triangle, body, &axis, contact->margin, &manifold);
    Hold *hold = start_hold(contact, slot, axis.normal, HOLD_RIDGE);
    hold->shields = true;
    for (uint32_t i = 0; i < manifold.count; i++)
        group_add(&hold->group, (ContactPoint){manifold.points[i], manifold.separations[i]}, contact->tolerance);
    return true;
}

// A triangle shields others if the whole body is as far in front of its plane as the part that it holds.
static void mark_shields(MeshContact *contact) {
    const Sheet *sheet = &contact->sheet;
    for (uint32_t bits = sheet->live & (contact->has_held[0] | contact->sharp); bits; bits &= bits - 1) {
        uint32_t slot = lowest_bit(bits);
        Hold *hold = face_hold(contact, slot, false);
        float gap = -convex_extreme(&contact->body, v3_negate(hold->group.normal)).height -
                    sheet->offsets[SHEET_FACE][slot] - contact->body.radius;
        hold->shields = gap > min_f(hold->group.least, 0) - contact->holds.graze;
        if (contact->sharp >> slot & 1) hold->give = give_of_floor(contact, hold->group.normal, gap);
    }
}

// Moves each triangle's planes so that a stretched sphere or capsule meets them as its bare core would.
static void allow_for_stretch(Sheet *sheet, const Convex *body) {
    for (uint32_t bits = sheet->live; bits; bits &= bits - 1) {
        uint32_t slot = lowest_bit(bits);
        Vec3 swelling = convex_rounding(body, v3_negate(sheet_normal(sheet, SHEET_FACE, slot)));
        for (uint32_t k = 0; k < 4; k++) sheet->offsets[k][slot] -= v3_dot(sheet_normal(sheet, k, slot), swelling);
    }
}

static bool hold_by_triangles(void *context, const TriangleBlock *block) {
    MeshContact *contact = context;
    Sheet *sheet = &contact->sheet;
    sheet_load(sheet, block, &contact->frame, contact->body.centre, contact->body.outer + contact->margin);
    if (!sheet->live) return true;
    if (contact->body.curved) allow_for_stretch(sheet, &contact->body);
    if (contact->holds.count > MAX_HOLDS - 2 * BLOCK) holds_settle(&contact->holds);
    contact->has_held[0] = contact->has_held[1] = contact->sharp = contact->pierced = 0;
    contact->measured = contact->apart = 0;
    for (uint32_t slot = 0; slot < block->count; slot++) contact->sharp |= (uint32_t)(block->edges[slot] != 0) << slot;
    contact->sharp &= sheet->live;
    for (uint32_t bits = contact->body.curved ? sheet->live : contact->sharp; bits; bits &= bits - 1)
        if (hold_by_ridge(contact, lowest_bit(bits))) sheet->live &= ~(1U << lowest_bit(bits));
    bool only_block = !contact->visited && block->count < BLOCK;
    contact->visited = true;
    if (!sheet->live) return true;
    // Where all that is near is one plane, the body's own vertices are enough.
    bool plane = only_block && !contact->sharp && sheet_is_one_plane(sheet);
    hold_vertices_and_edges(contact, !plane && !solid_is_ball(&contact->body));
    if (!plane && !solid_is_round(&contact->body)) hold_corners(contact);
    mark_shields(contact);
    return true;
}

// The bounds of the body and its margin, in the mesh's own space.
ALWAYS_INLINE Aabb mesh_search_box(const MeshContact *contact) {
    const Convex *body = &contact->body;
    const Mat3 *turn = &contact->frame.turn;
    Aabb bounds = body->core->geometry.bounds;
    Vec3 half = v3_mul(aabb_half(bounds), v3_abs(body->scale));
    Mat3 spread = {v3_abs(turn->x), v3_abs(turn->y), v3_abs(turn->z)};
    if (body->curved) half = v3_add(half, body->semi_axes);
    Aabb box = aabb_from_centre(mat3_apply_transposed(turn, v3_mul(aabb_centre(bounds), body->scale)),
                                v3_add(mat3_apply_transposed(&spread, half), v3_splat(body->radius)));
    Aabb ball = aabb_from_centre(mat3_apply_transposed(turn, body->centre), v3_splat(body->outer));
    box = (Aabb){v3_max(box.min, ball.min), v3_min(box.max, ball.max)};
    return mesh_box_about(box, contact->margin, contact->frame.origin, contact->frame.scale);
}

// The frame is left for the caller to move and scale.
static void start_mesh_contact(MeshContact *contact, PlacedShape a, PlacedShape b, float margin) {
    Convex *body = &contact->body;
    convex_init(body, b.shape, b.transform->scale, mat3_from_quat(quat_identity()), v3_splat(0));
    // A ball's own turn would only add rounding.
    contact->rotation = solid_is_ball(body) && !body->curved ? a.transform->rotation : b.transform->rotation;
    Mat3 turn = mat3_from_quat(quat_mul(quat_inverse(contact->rotation), a.transform->rotation));
    contact->frame = (SheetFrame){v3_splat(1), v3_splat(0), turn, scale_mirrors(a.transform->scale)};
    contact->margin = margin;
    contact->visited = false;
    contact->tolerance = contact->holds.clusters.tolerance = CONTACT_TOLERANCE * body->inner;
    contact->brim = solid_brim(body, margin);
    contact->holds.round = solid_is_round(body);
    contact->holds.graze = solid_graze(body);
    contact->holds.count = contact->holds.clusters.count = 0;
}

static void finish_mesh_contact(MeshContact *contact, Manifolds *found) {
    holds_settle(&contact->holds);
    Mat3 axes = mat3_from_quat(contact->rotation);
    clusters_finish(&contact->holds.clusters, &axes, found);
}

// For any number of triangles.
static void convex_against_whole_mesh(PlacedShape a, PlacedShape b, float margin, Manifolds *found) {
    MeshContact contact;
    start_mesh_contact(&contact, a, b, margin);
    contact.frame.scale = a.transform->scale;
    contact.frame.origin = quat_unrotate(a.transform->rotation, v3_sub(b.transform->position, a.transform->position));
    Aabb box = mesh_search_box(&contact);
    WIDE(mesh_visit_box)(shape_mesh(a.shape), &box, hold_by_triangles, &contact);
    finish_mesh_contact(&contact, found);
    found->clearance = 0;
}

// For those that are already gathered.
static void convex_against_nearby(PlacedShape a, PlacedShape b, float margin, const Nearby *nearby, Manifolds *found) {
    MeshContact contact;
    start_mesh_contact(&contact, a, b, margin);
    for (uint32_t left = nearby->live; left;) {
        TriangleBlock block;
        nearby_fill_block(nearby, shape_mesh(a.shape), &left, &block);
        hold_by_triangles(&contact, &block);
    }
    finish_mesh_contact(&contact, found);
}

#endif
