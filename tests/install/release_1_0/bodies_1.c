#include <stdio.h>
#include <thud/thud.h>

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def def = thud_body_defaults();
    def.shape = thud_plane();
    thud_body_create(world, &def);

    def.type = THUD_DYNAMIC;
    def.shape = thud_box(1, 0.5f, 1);
    def.position.y = 0.25f;
    def.mass = 20;
    thud_body crate = thud_body_create(world, &def);
    thud_body_add_impulse(world, crate, thud_xyz(100, 0, 0));

    while (thud_body_get_state(world, crate).awake) thud_world_step(world);
    printf("It slid %.1f m.\n", thud_body_transform(world, crate).position.x); // 5^2 / (2 * 0.5 * 9.81)
    thud_world_destroy(world);
}
