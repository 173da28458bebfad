#include "projectile/state.h"
#include "kinematic/state.h"
#include "projectile/projectiles.h"

// clang-format off
DEFINE_FIELDS(PROJECTILE_MOVE_FIELDS, Move, MOVE_LIST);

#define PROJECTILE_LIST(F, U, B, C, T) \
    F(T, body, "body") F(T, still_steps, "calm_steps") B(T, static_digest, "static_digest") \
    B(T, other_digest, "other_digest") F(T, owner, "owner") F(T, move, "course") F(T, slide, "slide") \
    F(T, linear_damping, "linear_damping") F(T, angular_damping, "angular_damping") \
    F(T, contact_count, "contact_count") F(T, contact_normals, "contact_normals") \
    F(T, contact_bodies, "contact_bodies") B(T, contact_features, "contact_features") B(T, position_error, "position_error")
DEFINE_FIELDS(PROJECTILE_FIELDS, Projectile, PROJECTILE_LIST);

#define PROJECTILE_PUSH_LIST(F, U, B, C, T) \
    F(T, projectile, "projectile") F(T, body, "body") F(T, arm, "arm") F(T, direction, "direction") \
    F(T, speed, "speed") F(T, force, "force") F(T, recoils, "recoils")
DEFINE_FIELDS(PROJECTILE_PUSH_FIELDS, ProjectilePush, PROJECTILE_PUSH_LIST);

static const Table PROJECTILE_TABLES[] = {
    {ARRAY_TABLE(Projectiles, all, "projectiles", PROJECTILE_FIELDS)},
    {ARRAY_TABLE(Projectiles, moves, "courses", PROJECTILE_MOVE_FIELDS)},
    {ARRAY_TABLE(Projectiles, pushes, "projectile_pushes", PROJECTILE_PUSH_FIELDS), .bookkeeping = true},
};
// clang-format on

STATE_ENDS(offsetof(Projectiles, batches), 48);

static const char *projectiles_fault(const Projectiles *projectiles, const Space *space) {
    if (projectiles->all.count != count_of_type(space, THUD_PROJECTILE)) return "the count is wrong";
    uint32_t moves = 0;
    for (uint32_t i = 0; i < projectiles->all.count; i++) {
        const Projectile *projectile = &projectiles->all.items[i];
        if (!is_record_of(space, projectile->body, THUD_PROJECTILE, i)) return "one has the wrong body";
        if (projectile->contact_count > KEPT_CONTACTS || !is_between(projectile->slide, 0, SAVED_SIZE) ||
            !v3_within(projectile->position_error, 1) || projectile->linear_damping < 0 ||
            projectile->angular_damping < 0)
            return "one has a number out of range";
        for (uint32_t c = 0; c < KEPT_CONTACTS; c++)
            if (!is_saved_direction(projectile->contact_normals[c])) return "a normal is out of range";
        if (projectile->move == NO_INDEX) continue;
        const Move *move =
            projectile->move < projectiles->moves.count ? &projectiles->moves.items[projectile->move] : NULL;
        if (!move || move->body != projectile->body || move->kind != MOVE_TIMED || !is_saved_move(move))
            return "a move is missing, or out of range";
        moves++;
    }
    for (uint32_t i = 0; i < projectiles->pushes.count; i++) {
        const ProjectilePush *push = &projectiles->pushes.items[i];
        if (!is_saved_point(push->arm) || !is_saved_direction(push->direction) ||
            !(fabsf(push->speed) <= SAVED_SPEED) || push->force < 0)
            return "a push is out of range";
    }
    return moves == projectiles->moves.count ? NULL : "a move has no projectile";
}

// Stale digests are zero, which wakes a sleeping projectile to look round again.
static bool load_projectiles(void *self, Loading *loading) {
    return load_check(loading, "projectiles", projectiles_fault(self, loading->space));
}

static void shift_projectiles(void *self, Space *space, Vec3 offset) { projectiles_shift(self, space, offset); }

const StateModule *projectiles_state(void) {
    static const StateModule module = {.name = "projectiles",
                                       .version = 3,
                                       .tables = {PROJECTILE_TABLES, COUNT_OF(PROJECTILE_TABLES)},
                                       .load = load_projectiles,
                                       .shift = shift_projectiles};
    return &module;
}
