// One character in the middle of a move: what the stages in this folder share.
//
// The rule that all of them keep: it starts clear of everything, and goes only where a query has shown that
// nothing is. Depenetration is for what it cannot prevent.
#ifndef CHARACTER_MOVE_CONTEXT_H
#define CHARACTER_MOVE_CONTEXT_H

#include "character/query/cache.h"
#include "character/slide/clip.h"

enum { MAX_BLOCKERS = 6 };

// The planes that turned a move aside.
typedef struct Blockers {
    uint32_t count;
    ContactPlane items[MAX_BLOCKERS];
} Blockers;

// What holds the character up.
typedef struct Support {
    ContactPlane plane;
    float height; // the height of the surface that it counts as standing on
} Support;

// Where a move has got to.
typedef struct GroundedMove {
    Vec3 feet;
    Support support;
} GroundedMove;

typedef struct MoveContext {
    Character *character;
    CharacterState *state;
    const CharacterSettings *settings;
    CharacterState before;
    CollisionQuery query;
    const Step *step;
    float seconds; // of one substep
    float gravity; // along its up
    float height;
    Vec3 flow;           // while it swims: the velocity of the water
    float reach;         // of its queries
    float ground_height; // on the ground: as in Support
    Vec3 ground_point;   // likewise: where it touches
    Vec3 gradient;       // likewise: the metres that the ground rises for each along x and z
    bool on_slope;       // likewise: it rests on its ground at a walkable angle, rather than hanging from an edge
    uint32_t crusher;    // the body that crushed it last, or NO_INDEX
    bool engulfed;       // as CHARACTER_ENGULFED, by that body
    bool solitary;       // no other character is in its way
    bool overcrowded;    // as in IslandLink

    // What has happened so far.
    const Coupling *solved; // unless NULL, it has already gone where its proxy went
    Vec3 desired;           // the horizontal velocity that it is after
    Vec3 incoming_velocity; // the velocity that it had before anything blocked it
    bool landed, added_ground_velocity, has_support;
    float landing_speed;
    float stepped; // metres that steps took it up
    Support support;
    Blockers hits;
} MoveContext;

// Changed by no more than `most`.
static inline Vec3 v3_towards(Vec3 from, Vec3 to, float most) {
    float distance = v3_length(v3_sub(to, from));
    return distance <= most ? to : v3_lerp(from, to, most / distance);
}

// Whether it would roll from under the feet: a ball, a capsule, or a barrel on its side.
static inline bool can_roll(const CharacterState *state, const Body *body) {
    if (body->shape.kind != THUD_SHAPE_CYLINDER)
        return body->shape.kind == THUD_SHAPE_SPHERE || body->shape.kind == THUD_SHAPE_CAPSULE;
    return fabsf(vector_to_local(state, quat_rotate(body->transform.rotation, v3(0, 1, 0))).y) < 0.5F;
}

static inline const Body *context_body(const MoveContext *ctx, uint32_t index) {
    return space_body(ctx->query.space, index);
}

static inline bool is_immovable(const MoveContext *ctx, const ContactPlane *plane) {
    uint32_t type = context_body(ctx, plane->body)->type;
    return type == THUD_STATIC || type == THUD_KINEMATIC;
}

static inline bool is_own_ground(const MoveContext *ctx, const ContactPlane *plane) {
    return is_supported(ctx->state) && space_handle(ctx->query.space, plane->body).id == ctx->state->ground.id;
}

// With its skin.
static inline UprightCapsule capsule_at(const MoveContext *ctx, Vec3 feet) {
    float radius = ctx->settings->radius;
    return (UprightCapsule){v3_add(feet, v3(0, radius, 0)), ctx->height - 2 * radius, radius + CHARACTER_SKIN};
}

static inline PlaneView planes_at(MoveContext *ctx, Vec3 feet, float reach) {
    UprightCapsule capsule = capsule_at(ctx, feet);
    return query_planes(&ctx->query, &capsule, reach);
}

static inline bool is_walkable(const MoveContext *ctx, Vec3 normal) { return normal.y >= ctx->settings->min_ground_y; }

// Rather than at an edge: the two normals agree to within their rounding.
static inline bool is_on_face(const ContactPlane *plane) {
    return v3_dot(plane->normal, plane->face) > 1 - 8 * FLT_EPSILON;
}

// Flat enough to be a floor or a ceiling.
static inline bool is_floor_or_ceiling(const MoveContext *ctx, Vec3 normal) {
    return fabsf(normal.y) >= ctx->settings->min_ground_y;
}

// Normals within 25 degrees: one surface, or one that bends too little to be hit anew.
static inline bool is_same_surface(Vec3 a, Vec3 b) { return v3_dot(a, b) > 0.9F; }

// Metres up or down for each metre along the steepest ground that it stands on.
static inline float max_gradient(const CharacterSettings *settings) {
    return sqrtf(1 - settings->min_ground_y * settings->min_ground_y) / settings->min_ground_y;
}

// The highest top that it can step onto at a place: a step at the head of a ramp is measured from the ramp.
static inline float highest_step_at(const MoveContext *ctx, Vec3 point) {
    float ramp = max_f(v3_dot(ctx->gradient, v3_sub(point, ctx->ground_point)), 0);
    return ctx->ground_height + ramp + ctx->settings->step_height;
}

static inline Vec3 surface_velocity(const MoveContext *ctx, const ContactPlane *plane) {
    const Body *body = context_body(ctx, plane->body);
    if (body->type == THUD_STATIC) return v3_splat(0);
    return vector_to_local(ctx->state, body_velocity_at(body, point_to_world(ctx->state, plane->point)));
}

// Whether a plane deflects its whole velocity, rather than being a wall.
static inline bool surfs_on(const MoveContext *ctx, Vec3 normal) {
    return has_option(ctx->settings, CHARACTER_SURFS) && !is_supported(ctx->state) && normal.y >= MIN_SUPPORT_Y &&
           !is_walkable(ctx, normal);
}

// Whether the body is too light to carry the character off, as a vehicle does.
static inline bool is_too_light(const MoveContext *ctx, const Body *body) {
    return body->type == THUD_DYNAMIC && body->mass < ctx->settings->mass;
}

// On the ground, a one-way surface still bears it with this fraction of its radius below: it may have rolled round an
// edge.
#define ONE_WAY_SAG 0.25F

static inline QueryScope scope_for(const MoveContext *ctx, uint32_t trees) {
    float slack = ctx->state->footing == THUD_ON_GROUND ? ctx->settings->radius * ONE_WAY_SAG : 0;
    if (ctx->state->flags & CHARACTER_PLACED) slack = CHARACTER_SKIN;
    return (QueryScope){trees, 1, capsule_at(ctx, ctx->state->feet), slack + PENETRATION_SLOP, false};
}

#endif
