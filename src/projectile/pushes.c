#include "projectile/pushes.h"

// NULL unless its momentum pushes, and the game has since left it a projectile.
static Body *recoiling_body(const ProjectilePush *push, const Space *space) {
    uint32_t index = push->recoils ? space_find(space, push->projectile) : NO_INDEX;
    return index != NO_INDEX && space_body(space, index)->type == THUD_PROJECTILE ? space_body(space, index) : NULL;
}

bool projectiles_prepare(Projectiles *projectiles, Space *space, const Step *step) {
    if (!ARRAY_RESERVE_MORE(space->allocator, space->rows, projectiles->pushes.count)) return false;
    projectiles->first_row = space->rows.count;
    for (uint32_t i = 0; i < projectiles->pushes.count; i++) {
        const ProjectilePush *push = &projectiles->pushes.items[i];
        const Body *projectile = recoiling_body(push, space);
        Row row = {.b = push->body, .by = push->projectile, .arm = push->arm, .direction = push->direction};
        if (projectile) {
            row.speed = v3_dot(projectile->velocity, push->direction);
            row.inverse_inertia = 1 / projectile->mass;
            row.max_force = projectile->mass * max_f(row.speed, 0) / step->seconds;
        } else if (!push->recoils) {
            row.speed = push->speed;
            row.force = row.max_force = push->force;
        }
        space->rows.items[space->rows.count++] = row;
    }
    return true;
}

void projectiles_read_solver(Projectiles *projectiles, Space *space, const Step *step) {
    for (uint32_t i = 0; i < projectiles->pushes.count; i++) {
        const Row *row = &space->rows.items[projectiles->first_row + i];
        Body *projectile = recoiling_body(&projectiles->pushes.items[i], space);
        if (projectile && row->force > 0)
            projectile->velocity =
                v3_add_scaled(projectile->velocity, row->direction, -row->force * step->seconds / projectile->mass);
    }
    projectiles->pushes.count = 0;
}
