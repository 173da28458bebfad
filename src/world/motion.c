#include "world/motion.h"

static bool is_kinematic(const Space *space, uint32_t body) { return space_body(space, body)->type == THUD_KINEMATIC; }
static bool is_projectile(const Space *space, uint32_t body) {
    return space_body(space, body)->type == THUD_PROJECTILE;
}

void motion_release(Motion *motion, Allocator *allocator) {
    ARRAY_RELEASE(allocator, motion->kinematics.moves);
    projectiles_release(&motion->projectiles, allocator);
}

bool motion_reserve(Motion *motion, Allocator *allocator) {
    return ARRAY_RESERVE_MORE(allocator, motion->kinematics.moves, 1) &&
           ARRAY_RESERVE_MORE(allocator, motion->projectiles.all, 1);
}

void motion_add(Motion *motion, Space *space, uint32_t body, const thud_body_def *def) {
    if (is_kinematic(space, body)) {
        kinematic_add(&motion->kinematics, space, body);
        return;
    }
    space_body(space, body)->slot = motion->projectiles.all.count;
    motion->projectiles.all.items[motion->projectiles.all.count++] = (Projectile){.body = body, .move = NO_INDEX};
    motion_redefine(motion, space, body, def);
}

void motion_remove(Motion *motion, Space *space, uint32_t body) {
    if (is_kinematic(space, body)) {
        kinematic_remove(&motion->kinematics, space, body);
        return;
    }
    Projectile *projectile = projectile_of(&motion->projectiles, space, body);
    projectile_drop_move(&motion->projectiles, space, projectile);
    *projectile = motion->projectiles.all.items[--motion->projectiles.all.count];
    space_body(space, projectile->body)->slot = space_body(space, body)->slot;
}

void motion_redefine(Motion *motion, Space *space, uint32_t body, const thud_body_def *def) {
    if (is_kinematic(space, body)) {
        if (kinematic_activate(&motion->kinematics, space, body)->kind == MOVE_CONSTANT)
            kinematic_interrupt(&motion->kinematics, space, body);
        return;
    }
    Projectile *projectile = projectile_of(&motion->projectiles, space, body);
    projectile->owner = def->owner;
    projectile->position_error = v3_splat(0);
    projectile->slide = def->slide;
    projectile->linear_damping = def->linear_damping;
    projectile->angular_damping = def->angular_damping;
    projectile_wake(projectile, space_body(space, body));
}

void motion_describe(const Motion *motion, const Space *space, uint32_t body, thud_body_def *def) {
    if (!is_projectile(space, body)) return;
    const Projectile *projectile = projectile_of(&motion->projectiles, space, body);
    def->owner = space_handle(space, space_find(space, projectile->owner));
    def->slide = projectile->slide;
    def->linear_damping = projectile->linear_damping;
    def->angular_damping = projectile->angular_damping;
}

void motion_interrupt(Motion *motion, Space *space, uint32_t body) {
    if (is_kinematic(space, body)) kinematic_interrupt(&motion->kinematics, space, body);
    if (!is_projectile(space, body)) return;
    Projectile *projectile = projectile_of(&motion->projectiles, space, body);
    if (projectile->move != NO_INDEX) space_body(space, body)->angular_velocity = v3_splat(0);
    projectile_drop_move(&motion->projectiles, space, projectile);
    projectile_wake(projectile, space_body(space, body));
}

bool motion_reserve_move(Motion *motion, Space *space, uint32_t body) {
    return is_kinematic(space, body) || ARRAY_RESERVE_MORE(space->allocator, motion->projectiles.moves, 1);
}

void motion_start_move(Motion *motion, Space *space, const Move *move) {
    if (is_kinematic(space, move->body)) {
        *kinematic_activate(&motion->kinematics, space, move->body) = *move;
        return;
    }
    Projectile *projectile = projectile_of(&motion->projectiles, space, move->body);
    if (projectile->move == NO_INDEX) projectile->move = motion->projectiles.moves.count++;
    motion->projectiles.moves.items[projectile->move] = *move;
    projectile_wake(projectile, space_body(space, move->body));
}

const Move *motion_timed_move(const Motion *motion, const Space *space, uint32_t body) {
    if (is_kinematic(space, body)) {
        const Move *move = &motion->kinematics.moves.items[space_body(space, body)->slot];
        return move->kind == MOVE_TIMED ? move : NULL;
    }
    uint32_t move = is_projectile(space, body) ? projectile_of(&motion->projectiles, space, body)->move : NO_INDEX;
    return move == NO_INDEX ? NULL : &motion->projectiles.moves.items[move];
}
