#include "view/drag.h"

#include "window/numbers.h"

#define PULL_RATE 12.0f    // The hand's speed for each metre that it is short of the cursor,
#define FASTEST_PULL 14.0f // up to this many metres a second.
#define STEADYING 5.0f     // The rate at which a held body's spin dies away.
#define STAND_OFF 0.3f     // Metres that the cursor stays in front of the level.

void drag_grab(Drag *drag, thud_world *world, thud_ray ray) {
    thud_hit hit;
    if (!thud_cast_ray(world, ray, NULL, &hit) || thud_body_get_state(world, hit.body).type != THUD_DYNAMIC) return;
    thud_body_def hand = thud_body_defaults();
    hand.type = THUD_KINEMATIC;
    hand.shape = thud_sphere(0.01f);
    hand.position = hit.point;
    hand.layers = hand.mask = 0;
    thud_joint_def joint = thud_joint_defaults();
    joint.a = thud_body_create(world, &hand);
    joint.b = hit.body;
    joint.anchor = hit.point;
    if (joint.a.id) *drag = (Drag){joint.a, thud_joint_create(world, &joint), hit.distance, hit.point};
}

void drag_aim(Drag *drag, const thud_world *world, thud_ray ray) {
    thud_hit hit;
    ray.length = drag->distance;
    if (thud_cast_ray(world, ray, &(thud_filter){.kinds = THUD_FIND_STATIC}, &hit))
        drag->target = thud_add(hit.point, thud_scale(hit.normal, STAND_OFF));
    else
        drag->target = thud_add(ray.origin, thud_scale(ray.direction, ray.length));
}

void drag_release(Drag *drag, thud_world *world) {
    if (drag->hand.id) thud_body_destroy(world, drag->hand);
    *drag = (Drag){0};
}

// The hand starts each step back at the grabbed point, so it never gets far ahead of a body that is stuck.
void drag_pull(void *drag, thud_world *world) {
    const Drag *held = drag;
    if (!thud_joint_exists(world, held->joint)) return;
    thud_joint_state joint = thud_joint_get_state(world, held->joint);
    thud_vec3 way = thud_sub(held->target, joint.anchor_b);
    float seconds = thud_world_step_seconds(world);
    float speed = fminf(fminf(PULL_RATE, 1 / seconds) * thud_length(way), FASTEST_PULL);
    thud_body_teleport(world, held->hand, thud_transform_at(joint.anchor_b));
    thud_body_set_velocity(world, held->hand, thud_scale(thud_normalize(way), speed), thud_xyz(0, 0, 0));
    thud_body_state body = thud_body_get_state(world, joint.b);
    thud_body_set_velocity(world, joint.b, body.velocity, thud_scale(body.spin, expf(-STEADYING * seconds)));
}
