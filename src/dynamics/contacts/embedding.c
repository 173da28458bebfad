#include "dynamics/contacts/embedding.h"

#include "collision/convex.h"
#include "collision/manifold/points.h"
#include "dynamics/contacts/pairs.h"
#include "shapes/compound.h"

// Directions whose cosine is within this of zero lie along a seam, and those beyond it lie across.
static const float ACROSS_SEAM = 0.5F;

enum { MAX_COVERS = 8 };

// One piece of a solid, which is a compound or all static bodies together, and another body's piece that is in it.
// Coordinates are from b's position.
typedef struct Embedding {
    const StepContext *sim;
    Vec3 origin;
    uint32_t host, part, guest;
    Convex piece, embedded;
} Embedding;

// The solid's other pieces at a point.
typedef struct Covers {
    const Embedding *embedding;
    Vec3 point;
    uint32_t body; // whose parts are being visited
    uint32_t count;
    Convex pieces[MAX_COVERS];
} Covers;

static bool has_convex_pieces(const Body *body) {
    return shape_is_convex(&body->shape) || shape_category(&body->shape) == SHAPE_COMPOUND;
}

static Convex piece_of_body(const Body *body, uint32_t part, Vec3 origin) {
    if (shape_is_convex(&body->shape)) return convex_from_shape(&body->shape, &body->transform, origin);
    const thud_part *own = &shape_compound(&body->shape)->parts[part];
    Transform near = {v3_sub(body->transform.position, origin), body->transform.rotation, body->transform.scale};
    Transform placed = part_transform(own, &near);
    return convex_from_shape(&own->shape, &placed, v3_splat(0));
}

static void offer_cover(void *context, uint32_t part) {
    Covers *covers = context;
    const Embedding *embedding = covers->embedding;
    if ((covers->body == embedding->host && part == embedding->part) || covers->count == MAX_COVERS) return;
    Convex piece = piece_of_body(space_body(embedding->sim->space, covers->body), part, embedding->origin);
    Convex point = convex_from_corners(&covers->point, 1, 0);
    Separation separation;
    if (convex_separation(&piece, &point, GRAZE_DEPTH, &separation)) covers->pieces[covers->count++] = piece;
}

static bool offer_covers(void *context, const uint32_t *bodies, uint32_t count) {
    Covers *covers = context;
    const Embedding *embedding = covers->embedding;
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = space_body(embedding->sim->space, covers->body = bodies[i]);
        if (!has_convex_pieces(body) || !pair_is_wanted(embedding->sim, embedding->guest, bodies[i])) continue;
        if (shape_is_convex(&body->shape)) {
            offer_cover(covers, NO_INDEX);
            continue;
        }
        const Transform *at = &body->transform;
        Vec3 local = quat_unrotate(at->rotation, v3_add(v3_sub(embedding->origin, at->position), covers->point));
        compound_visit(shape_compound(&body->shape),
                       aabb_from_centre(v3_div(local, at->scale), v3_div(v3_splat(GRAZE_DEPTH), v3_abs(at->scale))),
                       offer_cover, covers);
    }
    return true;
}

static void find_covers(const Embedding *embedding, Vec3 point, Covers *covers) {
    const Space *space = embedding->sim->space;
    covers->embedding = embedding;
    covers->point = point;
    covers->count = 0;
    if (space_body(space, embedding->host)->type != THUD_STATIC)
        offer_covers(covers, &embedding->host, 1);
    else
        space_visit_box(space, IN_STATIC, aabb_from_centre(v3_add(embedding->origin, point), v3_splat(GRAZE_DEPTH)),
                        offer_covers, covers);
}

typedef struct WayOut {
    Vec3 normal;
    float distance;
} WayOut;

// Tries the faces of a piece that are reached along the seam from a point of it.
static void shorten_way_out(const Embedding *embedding, const Convex *piece, Vec3 point, Vec3 across, WayOut *best) {
    for (uint32_t face = 0; face < piece->core->face_count; face++) {
        Vec3 normal = convex_face_normal(piece, face);
        if (fabsf(v3_dot(normal, across)) > ACROSS_SEAM) continue;
        float height = convex_height_along(piece, normal),
              distance = height + convex_height_along(&embedding->embedded, v3_negate(normal));
        if (distance >= best->distance) continue;
        Covers covers;
        find_covers(embedding, v3_add_scaled(point, normal, height - v3_dot(point, normal) + 2 * GRAZE_DEPTH), &covers);
        if (covers.count == 0) *best = (WayOut){normal, distance};
    }
}

// `point` is where the host's surface has this normal. There is no way unless a piece that covers it would push back.
static WayOut find_way_out(const Embedding *embedding, Vec3 point, Vec3 normal) {
    Covers covers;
    WayOut best = {normal, FLT_MAX};
    find_covers(embedding, point, &covers);
    for (const Convex *cover = covers.pieces; cover < covers.pieces + covers.count; cover++) {
        Separation separation;
        convex_separation(cover, &embedding->embedded, THUD_MAX_COORDINATE, &separation);
        if (v3_dot(separation.normal, normal) > -ACROSS_SEAM) continue;
        // To leave either piece is enough, as from under a wall that stands on a floor.
        shorten_way_out(embedding, &embedding->piece, point, normal, &best);
        shorten_way_out(embedding, cover, point, normal, &best);
    }
    return best;
}

void free_embedded_piece(const StepContext *sim, const Pair *pair, Manifold *manifold) {
    const Body *a = space_body(sim->space, pair->a), *b = space_body(sim->space, pair->b);
    float radius = rigid_of(sim, pair->b)->inner_radius;
    if (pair->flags & PAIR_BOTH_DYNAMIC) radius = min_f(radius, rigid_of(sim, pair->a)->inner_radius);
    if (manifold_least(manifold) > -EMBEDDED_FRACTION * radius || !has_convex_pieces(a)) return;
    Vec3 origin = b->transform.position;
    Convex of_a = piece_of_body(a, manifold->feature_a, origin), of_b = piece_of_body(b, manifold->feature_b, origin);
    uint32_t deepest = manifold_deepest(manifold);
    WayOut way = find_way_out(&(Embedding){sim, origin, pair->a, manifold->feature_a, pair->b, of_a, of_b},
                              manifold_point_on_a(manifold, deepest), manifold->normal);
    if (way.distance == FLT_MAX) {
        way = find_way_out(&(Embedding){sim, origin, pair->b, manifold->feature_b, pair->a, of_b, of_a},
                           manifold->points[deepest], v3_negate(manifold->normal));
        way.normal = v3_negate(way.normal);
    }
    if (way.distance == FLT_MAX) return;
    float further = max_f(way.distance + manifold->separations[deepest], 0);
    manifold->normal = way.normal;
    for (uint32_t i = 0; i < manifold->count; i++) manifold->separations[i] -= further;
}
