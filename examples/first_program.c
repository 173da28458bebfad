// A character walks along a level and jumps onto a crate.
#include <stdio.h>
#include <thud/thud.h>

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);

    thud_body_def solid = thud_body_defaults();
    solid.shape = thud_plane();
    thud_body_create(world, &solid);
    solid.shape = thud_box(4, 1, 4);
    solid.position = thud_xyz(0, 0.5F, -6);
    thud_body crate = thud_body_create(world, &solid);

    thud_character_def person = thud_character_defaults();
    thud_character hero = thud_character_create(world, &person);

    for (int frame = 0; frame < 216; frame++) {
        thud_character_steer(world, hero, (thud_input){.forward = 1, .speed = 4, .jump = frame == 90});
        thud_world_advance(world, 1.0 / 144);
        thud_frame camera = thud_character_eye(world, hero);
        if (frame % 36 == 35) printf("eye at height %.2f, %.2f m along\n", camera.position.y, -camera.position.z);
    }

    bool on_crate = thud_character_get_state(world, hero).ground.id == crate.id;
    puts(on_crate ? "standing on the crate" : "missed the crate");
    thud_world_destroy(world);
    return on_crate ? 0 : 1;
}
