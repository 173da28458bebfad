// A gravity gun. A joint's drive lifts a crate with a bounded force, so the crate stops at a wall however far the
// player aims into it. Then it is thrown.
#include <math.h>
#include <stdio.h>
#include <thud/thud.h>

static const float MAX_FORCE = 1500;

static thud_body add_box(thud_world *world, thud_body_type type, thud_vec3 size, thud_vec3 position) {
    thud_body_def def = thud_body_defaults();
    def.type = type;
    def.shape = thud_box(size.x, size.y, size.z);
    def.position = position;
    def.mass = 20;
    return thud_body_create(world, &def);
}

// With no body `a`, the joint holds on to the world itself.
static thud_joint grab(thud_world *world, thud_body body) {
    thud_joint_def def = thud_joint_defaults();
    def.type = THUD_JOINT_FREE;
    def.b = body;
    def.anchor = thud_body_get_state(world, body).centre;
    def.drive = (thud_joint_drive){.frequency = 5, .damping = 1, .force = MAX_FORCE, .torque = 300};
    return thud_joint_create(world, &def);
}

// A game aims anew in each frame, at a point ahead of thud_character_eye().
static thud_vec3 hold_at(thud_world *world, thud_joint grip, thud_vec3 point) {
    thud_joint_drive_to(world, grip, thud_transform_at(thud_xyz(0, 0, 0)), thud_transform_at(point));
    for (int step = 0; step < 90; step++) thud_world_step(world);
    thud_joint_state state = thud_joint_get_state(world, grip);
    printf("held at (%.2f, %.2f, %.2f) with %.0f N\n", state.anchor_b.x, state.anchor_b.y, state.anchor_b.z,
           thud_length(state.force));
    return state.anchor_b;
}

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    add_box(world, THUD_STATIC, thud_xyz(60, 1, 60), thud_xyz(0, -0.5F, 0));
    add_box(world, THUD_STATIC, thud_xyz(8, 4, 0.2F), thud_xyz(0, 2, -3.1F)); // a wall, with its face at z = -3
    thud_body crate = add_box(world, THUD_DYNAMIC, thud_xyz(0.5F, 0.5F, 0.5F), thud_xyz(0, 0.25F, -1));

    thud_joint grip = grab(world, crate);
    thud_vec3 lifted = hold_at(world, grip, thud_xyz(0, 1.5F, -2));
    thud_vec3 pressed = hold_at(world, grip, thud_xyz(0, 1.5F, -6));
    bool bounded = thud_length(thud_joint_get_state(world, grip).force) < 1.01F * MAX_FORCE;

    thud_joint_destroy(world, grip);
    thud_body_add_impulse(world, crate, thud_xyz(0, 60, 200));
    for (int step = 0; step < 180; step++) thud_world_step(world);
    float thrown = thud_body_transform(world, crate).position.z - pressed.z;
    printf("thrown %.1f m\n", thrown);

    thud_world_destroy(world);
    return fabsf(lifted.y - 1.5F) < 0.02F && fabsf(pressed.z + 2.75F) < 0.02F && bounded && thrown > 8 ? 0 : 1;
}
