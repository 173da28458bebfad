// A lift carries a character up, and comes back down when it arrives.
#include <stdio.h>
#include <thud/thud.h>

static void send_lift(thud_world *world, thud_body lift, float metres) {
    thud_move_def move = thud_move_defaults();
    move.seconds = 3;
    move.ease = THUD_EASE_SMOOTH;
    move.up = metres;
    thud_move_start(world, lift, &move);
}

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);

    thud_body_def cabin = thud_body_defaults();
    cabin.type = THUD_KINEMATIC;
    cabin.shape = thud_box(2, 0.2F, 2);
    cabin.position.y = -0.1F;
    thud_body lift = thud_body_create(world, &cabin);

    thud_character_def person = thud_character_defaults();
    thud_character rider = thud_character_create(world, &person);

    int stops = 0, carried = 0;
    send_lift(world, lift, 10);
    for (int step = 0; step < 400; step++) {
        thud_world_step(world);
        thud_events events = thud_world_events(world);
        for (size_t i = 0; i < events.count; i++) {
            if (events.items[i].kind != THUD_EVENT_ARRIVED) continue;
            thud_character_state state = thud_character_get_state(world, rider);
            printf("step %d: the lift stops with its rider at %.2f m\n", step + 1, state.position.y);
            carried += state.ground.id == lift.id;
            if (++stops == 1) send_lift(world, lift, -10);
        }
    }

    thud_world_destroy(world);
    return carried == 2 ? 0 : 1;
}
