#include <stdio.h>
#include <thud/thud.h>

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def door = thud_body_defaults();
    door.type = THUD_DYNAMIC;
    door.shape = thud_box(1, 2, 0.05f);
    door.position = thud_xyz(0.5f, 1, 0);
    door.mass = 25;

    thud_joint_def def = thud_joint_defaults();
    def.type = THUD_JOINT_HINGE;
    def.b = thud_body_create(world, &door);
    def.anchor = thud_xyz(0, 1, 0);
    def.axis = thud_xyz(0, 1, 0);
    def.limits = (thud_joint_limits){.enabled = true, .low = 0, .high = 90 * THUD_DEGREE};
    def.spring = (thud_joint_spring){.frequency = 0.4f, .damping = 1};
    thud_joint hinge = thud_joint_create(world, &def);

    thud_body_add_impulse_at(world, def.b, thud_xyz(0, 0, -60), thud_xyz(0.9f, 1, 0));
    for (int step = 1; step <= 180; step++) {
        thud_world_step(world);
        if (step % 20 == 0) printf("%.0f degrees\n", thud_joint_get_state(world, hinge).coordinate / THUD_DEGREE);
    }
    thud_world_destroy(world);
}
