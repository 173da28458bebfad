// Seams: the one rule that makes flush triangles, parts and bodies into one surface.
//
// A face that holds a body keeps it in front of that face's plane, so whatever lies behind the plane is out of its
// reach. A contact there, with another normal, comes from an edge that is not really there (a ghost collision). It is
// moved to the face of its own piece that carries on from the plane, or dropped if there is none.
#ifndef COLLISION_MANIFOLD_SEAMS_INL
#define COLLISION_MANIFOLD_SEAMS_INL

#include "collision/manifold/clip.inl"
#include "collision/manifold/clusters.inl"

#define MAX_PENDING 32
// The cosine of the widest angle, 22 degrees, between faces that are one surface, and both hold a body.
#define SAME_SURFACE 0.927F

typedef struct FaceSearch {
    float own_cosine;       // a face that is as near as this to the contact's normal is the contact's own
    Vec3 wanted;            // the direction that the best face looks in
    float depth, clearance; // how far b may be behind the face's plane, and in front of it
} FaceSearch;

// The best of the other faces of a that meet at a contact, or NO_INDEX.
static uint32_t adjacent_face(const Convex *a, const Convex *b, const Manifold *manifold, FaceSearch search) {
    const Hull *core = a->core;
    Vec3 point = manifold_point_on_a(manifold, manifold_deepest(manifold)), inverse = v3_div(v3_splat(1), a->scale);
    Wide3 local = w3_splat(v3_mul(mat3_apply_transposed(&a->axes, v3_sub(point, a->position)), inverse));
    Wide3 centre = w3_splat(v3_mul(mat3_apply_transposed(&a->axes, v3_sub(b->centre, point)), inverse));
    Wide3 own = w3_splat(v3_mul(mat3_apply_transposed(&a->axes, manifold->normal), inverse));
    uint32_t best = NO_INDEX;
    float best_cosine = -FLT_MAX;
    for (uint32_t first = 0; first < core->face_count; first += LANES) {
        Wide3 normals = w3_load(core->normal_blocks[first / BLOCK].rows, first % BLOCK);
        Wide3 scaled = w3_mul(normals, w3_splat(inverse));
        Wide height = w_sub(w3_dot(normals, local), w_load(core->face_offsets + first));
        Wide length = w3_length(scaled);
        Mask near = w_less(w_abs(height), w_mul(w_splat(search.depth), length));
        near = m_and(near, w_less(w3_dot(normals, own), w_mul(w_splat(search.own_cosine), length)));
        // Most planes pass too near to b's centre to have all of it in front.
        near = m_and(near, w_greater(w3_dot(normals, centre), w_mul(w_splat(b->inner - 2 * search.depth), length)));
        for (uint32_t bits = m_bits(m_and(near, lanes_below(first, core->face_count))); bits; bits &= bits - 1) {
            uint32_t face = first + lowest_bit(bits);
            Vec3 normal = convex_face_normal(a, face);
            if (v3_dot(normal, search.wanted) <= best_cosine) continue;
            float over = -convex_reach(b, v3_negate(normal)) - v3_dot(normal, point);
            if (over < -search.depth || over > search.clearance) continue;
            best = face;
            best_cosine = v3_dot(normal, search.wanted);
        }
    }
    return best;
}

static SeamRisk seam_risk(const Convex *a, const Convex *b, const Manifold *manifold) {
    if (!manifold->count || !convex_is_polyhedron(a)) return SEAM_NONE;
    float graze = graze_depth(b);
    FaceSearch level = {on_face_cosine(b), manifold->normal, graze, graze};
    return adjacent_face(a, b, manifold, level) == NO_INDEX ? SEAM_POSSIBLE : SEAM_LIKELY;
}

// How much wider a face must be to reach under the lowest point of a body that is this far from its edge.
ALWAYS_INLINE float border_ahead(const Convex *body, float separation) {
    float rounding = body->radius + v3_max_component(body->semi_axes);
    return separation > 0 ? sqrtf(separation * (separation + 2 * rounding)) : 0;
}

// With a triangle, a part, or all of a convex shape.
typedef struct PieceContact {
    Convex piece;
    Manifold manifold;
    float distance; // the piece's true one, if the manifold is on a widened face; otherwise zero
    bool has_plane;
} PieceContact;

// Gathers the contacts of each piece of b in turn. Coordinates are along a's axes, from b's position.
typedef struct Collector {
    const Shape *shape_a, *shape_b;
    Mat3 axes; // a's
    float margin, clearance;
    bool on_bumps;
    bool rocking;                 // the pair may get points beyond CONTACT_POINTS
    Vec3 last_axis;               // the normal of the last triangle that was tried as a separating axis, or zero
    const FacePlanes *neighbours; // planes to heed besides a's own, or NULL
    FacePlanes *reported;         // where a's planes are wanted in place of manifolds, or NULL

    Convex body; // the piece of b
    uint32_t part;
    FacePlanes planes;
    uint32_t count;
    PieceContact pending[MAX_PENDING];
    PointClusters clusters;
} Collector;

static void add_face_plane(FacePlanes *planes, FacePlane plane, float graze) {
    for (FacePlane *known = planes->items; known < planes->items + planes->count; known++) {
        if (known->part != plane.part || v3_dot(known->normal, plane.normal) < PARALLEL_NORMAL ||
            fabsf(known->offset - plane.offset) > graze / 4)
            continue;
        known->separation = min_f(known->separation, plane.separation);
        return;
    }
    if (planes->count < MAX_FACE_PLANES) planes->items[planes->count++] = plane;
}

// Takes the plane of the face that a contact lies on, if the whole body is as far in front of it as the contact is.
static void take_face_plane(Collector *collector, PieceContact *contact) {
    const Convex *piece = &contact->piece, *body = &collector->body;
    const Manifold *manifold = &contact->manifold;
    Extreme face = supporting_face(piece, manifold->normal);
    float least = manifold_least(manifold), graze = graze_depth(body);
    if (manifold->seam == SEAM_LIKELY || face.height < PARALLEL_NORMAL) return;
    Vec3 normal = supporting_normal(piece, face.index);
    float offset = convex_reach(piece, normal), height = -convex_reach(body, v3_negate(normal)) - offset;
    if (height < min_f(least, 0) - graze) return;
    contact->has_plane = true;
    add_face_plane(&collector->planes, (FacePlane){normal, offset, least, collector->part}, graze);
}

ALWAYS_INLINE bool is_behind_plane(const Manifold *manifold, const FacePlane *plane, float graze) {
    for (uint32_t i = 0; i < manifold->count; i++)
        if (v3_dot(manifold_point_on_a(manifold, i), plane->normal) > plane->offset + graze) return false;
    return true;
}

// A face hides only what is no nearer than itself, and another face only if it is nearer, so the nearest always stays.
// A piece that rises out of its plane is a ramp or a wall, whose face is widened to hold the body before it gets there.
static void apply_face_plane(const Collector *collector, const FacePlane *plane, PieceContact *contact) {
    const Convex *piece = &contact->piece, *body = &collector->body;
    Manifold *manifold = &contact->manifold;
    float graze = graze_depth(body), least = manifold_least(manifold);
    float agreement = v3_dot(manifold->normal, plane->normal);
    if (agreement >= PARALLEL_NORMAL || plane->separation > max_f(least, 0) + graze) return;
    bool on_face = manifold->seam == SEAM_NONE || supporting_face(piece, manifold->normal).height >= PARALLEL_NORMAL;
    if (agreement > SAME_SURFACE ? on_face || least < plane->separation
                                 : contact->has_plane && least <= plane->separation)
        return;
    bool buried = convex_reach(piece, plane->normal) <= plane->offset + graze;
    if (!is_behind_plane(manifold, plane, graze) && !(buried && manifold->seam != SEAM_NONE)) return;

    FaceSearch search = {PARALLEL_NORMAL, plane->normal, graze + max_f(-plane->separation, 0), FLT_MAX};
    uint32_t face = adjacent_face(piece, body, manifold, search);
    float carries_on = face == NO_INDEX ? -1 : v3_dot(convex_face_normal(piece, face), plane->normal);
    if (carries_on > max_f(agreement, buried ? SAME_SURFACE : 0)) {
        manifold_on_face(piece, face, body, buried ? 0 : border_ahead(body, least), collector->margin, manifold);
        for (uint32_t i = 0; !buried && i < manifold->count; i++)
            manifold->separations[i] = max_f(manifold->separations[i], min_f(plane->separation, least));
    } else if (buried) {
        manifold->count = 0;
    }
}

static void collector_keep(Collector *collector, Manifold *manifold, bool is_reduced) {
    manifold->feature_b = collector->part;
    uint64_t material_a = shape_feature_material(collector->shape_a, manifold->feature_a, 0);
    uint64_t material_b =
        collector->part == NO_INDEX ? 0 : shape_compound(collector->shape_b)->parts[collector->part].material;
    clusters_add(&collector->clusters, manifold, is_reduced, material_a << 32 | material_b,
                 CONTACT_TOLERANCE * collector->body.inner);
}

ALWAYS_INLINE bool collector_is_alone(const Collector *collector) {
    return !collector->neighbours && !collector->reported && !collector->planes.count;
}

// A widened face runs on behind its neighbour, so it cannot be nearer than everything that is really there.
static void limit_widened_faces(PieceContact *first, const PieceContact *end) {
    float nearest = FLT_MAX;
    for (const PieceContact *contact = first; contact < end; contact++)
        nearest = min_f(nearest, contact->distance > 0 ? contact->distance : manifold_least(&contact->manifold));
    for (PieceContact *contact = first; contact < end; contact++)
        for (uint32_t i = 0; contact->distance > 0 && i < contact->manifold.count; i++)
            contact->manifold.separations[i] = max_f(contact->manifold.separations[i], nearest);
}

static void collector_resolve(Collector *collector) {
    PieceContact *first = collector->pending, *end = first + collector->count;
    if (shape_has_triangles(collector->shape_a)) limit_widened_faces(first, end);
    const FacePlanes *planes = &collector->planes;
    if (collector->count > 1 || !collector_is_alone(collector))
        for (PieceContact *contact = first; contact < end; contact++) take_face_plane(collector, contact);
    collector->count = 0;
    if (collector->reported) return;
    for (PieceContact *contact = first; contact < end; contact++) {
        Manifold *manifold = &contact->manifold;
        float least = manifold_least(manifold);
        for (uint32_t i = 0; i < planes->count && manifold->count && convex_is_polyhedron(&contact->piece); i++)
            apply_face_plane(collector, &planes->items[i], contact);
        if (manifold->count)
            collector_keep(collector, manifold, true);
        else
            collector->clearance = min_f(collector->clearance, max_f(least, 0));
    }
}

// Room for one more contact. It counts once collector_commit has seen it.
ALWAYS_INLINE PieceContact *collector_next(Collector *collector) {
    if (collector->count == MAX_PENDING) collector_resolve(collector);
    collector->pending[collector->count].distance = 0;
    collector->pending[collector->count].has_plane = false;
    return &collector->pending[collector->count];
}

// `separation` is a lower bound, for a contact with no points.
ALWAYS_INLINE void collector_commit(Collector *collector, uint32_t feature, float separation) {
    Manifold *manifold = &collector->pending[collector->count].manifold;
    manifold->feature_a = feature;
    if (manifold->count)
        collector->count++;
    else
        collector->clearance = min_f(collector->clearance, max_f(separation, 0));
}

// Call it once `body` is set.
ALWAYS_INLINE void collector_begin_piece(Collector *collector, uint32_t part, float margin) {
    collector->margin = margin;
    collector->part = part;
    collector->count = collector->planes.count = 0;
    for (uint32_t i = 0; collector->neighbours && i < collector->neighbours->count; i++) {
        FacePlane plane = collector->neighbours->items[i];
        plane.normal = mat3_apply_transposed(&collector->axes, plane.normal);
        if (plane.part == part) collector->planes.items[collector->planes.count++] = plane;
    }
}

ALWAYS_INLINE void collector_end_piece(Collector *collector) {
    if (collector->count) collector_resolve(collector);
    for (uint32_t i = 0; collector->reported && i < collector->planes.count; i++) {
        FacePlane plane = collector->planes.items[i];
        plane.normal = mat3_apply(&collector->axes, plane.normal);
        add_face_plane(collector->reported, plane, graze_depth(&collector->body));
    }
}

#endif
