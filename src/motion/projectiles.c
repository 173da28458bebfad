#include "motion/projectiles.h"

void projectiles_release(Motion *motion, Heap *heap) {
    ARRAY_RELEASE(heap, motion->projectiles);
    ARRAY_RELEASE(heap, motion->courses);
}

void projectile_wake(Projectile *projectile, Body *body) {
    projectile->calm_steps = 0;
    body->flags |= BODY_AWAKE;
}

void projectile_drop_course(Motion *motion, const Space *space, Projectile *projectile) {
    if (projectile->course == NO_INDEX) return;
    Move *course = &motion->courses.items[projectile->course];
    *course = motion->courses.items[--motion->courses.count];
    projectile_of(motion, space, course->body)->course = projectile->course;
    projectile->course = NO_INDEX;
}

void projectiles_step(Motion *motion, Space *space, const Step *step) {
    for (uint32_t i = 0; i < motion->projectiles.count; i++) {
        Body *body = space_body(space, motion->projectiles.items[i].body);
        Transform place = body->previous = body->place;
        place.position = v3_add_scaled(place.position, body->velocity, step->seconds);
        body_place(body, &place);
    }
}
