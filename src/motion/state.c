// The state of kinematic bodies, projectiles and their timed moves.
#include "motion/state.h"

#include "motion/motion.h"

// clang-format off
#define MOVE_LIST(F, U, B, C, T) \
    F(T, elapsed, "elapsed") F(T, from, "from") F(T, to, "to") F(T, travel, "travel") F(T, arm, "arm") \
    F(T, own_turn, "own_turn") F(T, short_turn, "short_turn") F(T, last_turn, "last_turn") F(T, sweep, "sweep") \
    F(T, seconds, "seconds") F(T, kind, "kind") F(T, ease, "ease") F(T, body, "body")
DEFINE_FIELDS(MOVE_FIELDS, Move, MOVE_LIST);

#define PROJECTILE_LIST(F, U, B, C, T) \
    F(T, body, "body") F(T, calm_steps, "calm_steps") B(T, static_digest, "static_digest") \
    B(T, other_digest, "other_digest") F(T, owner, "owner") F(T, course, "course") F(T, slide, "slide") \
    F(T, linear_damping, "linear_damping") F(T, angular_damping, "angular_damping") \
    F(T, contact_count, "contact_count") F(T, contact_normals, "contact_normals") \
    F(T, contact_bodies, "contact_bodies") B(T, contact_features, "contact_features") B(T, spare, "spare")
DEFINE_FIELDS(PROJECTILE_FIELDS, Projectile, PROJECTILE_LIST);

static const Field MOTION_FIELDS[] = {HASHED_FIELD(Motion, moving, "motion.moving")};

static const Table MOTION_TABLES[] = {
    {SINGLE_TABLE(Motion, MOTION_FIELDS)},
    {ARRAY_TABLE(Motion, kinematics, "kinematics", MOVE_FIELDS)},
    {ARRAY_TABLE(Motion, projectiles, "projectiles", PROJECTILE_FIELDS)},
    {ARRAY_TABLE(Motion, courses, "courses", MOVE_FIELDS)},
};
// clang-format on

STATE_ENDS(offsetof(Motion, batches), 56);

static bool is_saved_move(const Move *move) {
    if (move->kind > MOVE_ARRIVED || move->ease > THUD_EASE_SMOOTH) return false;
    if (move->kind == MOVE_FRESH) return true;
    Vec3 turns = v3_max(v3_abs(move->own_turn), v3_max(v3_abs(move->short_turn), v3_abs(move->last_turn)));
    return move->elapsed >= 0 && move->elapsed <= (double)FLT_MAX && move->seconds >= 0 &&
           is_saved_transform(&move->from) && (move->kind == MOVE_ENDLESS || is_saved_transform(&move->to)) &&
           is_saved_point(move->travel) && is_saved_point(move->arm) && v3_within(turns, 2 * MAX_ANGLE) &&
           is_between(move->sweep, 0, 8 * MAX_ANGLE);
}

static const char *kinematics_fault(const Motion *motion, const Space *space) {
    if (motion->kinematics.count != count_of_type(space, THUD_KINEMATIC) || motion->moving > motion->kinematics.count)
        return "the count is wrong";
    for (uint32_t i = 0; i < motion->kinematics.count; i++) {
        const Move *move = &motion->kinematics.items[i];
        if (!is_record_of(space, move->body, THUD_KINEMATIC, i)) return "one has the wrong body";
        if (!is_saved_move(move)) return "a move is out of range";
    }
    return NULL;
}

static const char *projectiles_fault(const Motion *motion, const Space *space) {
    if (motion->projectiles.count != count_of_type(space, THUD_PROJECTILE)) return "the count is wrong";
    uint32_t courses = 0;
    for (uint32_t i = 0; i < motion->projectiles.count; i++) {
        const Projectile *projectile = &motion->projectiles.items[i];
        if (!is_record_of(space, projectile->body, THUD_PROJECTILE, i)) return "one has the wrong body";
        if (projectile->contact_count > KEPT_CONTACTS || !is_between(projectile->slide, 0, SAVED_SIZE) ||
            projectile->linear_damping < 0 || projectile->angular_damping < 0)
            return "one has a number out of range";
        for (uint32_t c = 0; c < KEPT_CONTACTS; c++)
            if (!is_saved_direction(projectile->contact_normals[c])) return "a normal is out of range";
        if (projectile->course == NO_INDEX) continue;
        const Move *course =
            projectile->course < motion->courses.count ? &motion->courses.items[projectile->course] : NULL;
        if (!course || course->body != projectile->body || course->kind != MOVE_TIMED || !is_saved_move(course))
            return "a move is missing, or out of range";
        courses++;
    }
    return courses == motion->courses.count ? NULL : "a move has no projectile";
}

// Stale digests are zero, which wakes a resting projectile to look round again.
static bool load_motion(void *self, Loading *loading) {
    return load_check(loading, "kinematics", kinematics_fault(self, loading->space)) &&
           load_check(loading, "projectiles", projectiles_fault(self, loading->space));
}

const StateModule *motion_state(void) {
    static const StateModule module = {
        .name = "motion", .version = 1, .tables = {MOTION_TABLES, COUNT_OF(MOTION_TABLES)}, .load = load_motion};
    return &module;
}
