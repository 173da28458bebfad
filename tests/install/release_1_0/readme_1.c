#include <stdio.h>
#include <thud/thud.h>

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);

    thud_body_def def = thud_body_defaults();
    def.shape = thud_plane();
    thud_body_create(world, &def); // the ground
    def.shape = thud_box(4, 1, 20);
    def.position = thud_xyz(0, 0.5f, -15);
    thud_body_create(world, &def); // a ledge, 5 m ahead

    thud_character_def person = thud_character_defaults();
    thud_character hero = thud_character_create(world, &person);

    for (int frame = 0; frame < 180; frame++) {
        thud_character_steer(world, hero, (thud_input){.forward = 1, .speed = 4, .jump = frame == 50});
        thud_world_advance(world, 1.0 / 60); // any frame time: the steps inside are fixed
    }
    thud_frame camera = thud_character_eye(world, hero);
    printf("The eye is %.1f m up and %.0f m along.\n", camera.position.y, -camera.position.z);
    thud_world_destroy(world);
}
