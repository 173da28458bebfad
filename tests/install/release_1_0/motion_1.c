#include <stdio.h>
#include <thud/thud.h>

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def def = thud_body_defaults();
    def.type = THUD_KINEMATIC;
    def.shape = thud_box(1, 2, 0.1f);
    def.position = thud_xyz(0.5f, 1, 0);
    thud_body door = thud_body_create(world, &def);

    thud_move_def swing = thud_move_defaults();
    swing.seconds = 0.5f;
    swing.ease = THUD_EASE_SMOOTH;
    swing.yaw = 90 * THUD_DEGREE;
    swing.about_pivot = true;
    swing.pivot = thud_xyz(0, 0, 0);
    thud_move_start(world, door, &swing);

    while (thud_move_get_state(world, door).moving) thud_world_step(world);
    printf("z = %.2f\n", thud_body_transform(world, door).position.z); // -0.50
    thud_world_destroy(world);
}
