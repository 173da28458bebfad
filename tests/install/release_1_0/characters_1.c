#include <stdio.h>
#include <thud/thud.h>

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def ground = thud_body_defaults();
    ground.shape = thud_plane();
    thud_body_create(world, &ground);

    thud_character_def def = thud_character_defaults();
    def.coyote_time = 0.1F;
    thud_character hero = thud_character_create(world, &def);

    for (int frame = 0; frame < 288; frame++) {
        thud_character_turn(world, hero, 0.002F, 0);
        thud_character_steer(world, hero, (thud_input){.forward = 1, .speed = 4, .jump = frame == 10});
        thud_world_advance(world, 1.0 / 144);

        thud_character_state state = thud_character_get_state(world, hero);
        if (state.landing_speed > 0) printf("landed at %.1f m/s\n", (double)state.landing_speed);
    }
    printf("the eye is %.2f m up\n", (double)thud_character_eye(world, hero).position.y);
    thud_world_destroy(world);
    return 0;
}
