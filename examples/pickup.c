// A character runs through a row of coins. Each is a sensor, with its worth as its user data.
#include <stdio.h>
#include <thud/thud.h>

static void add_coin(thud_world *world, float z, uint64_t worth) {
    thud_body_def coin = thud_body_defaults();
    coin.shape = thud_sphere(0.25F);
    coin.position = thud_xyz(0, 1, z);
    coin.sensor = true;
    coin.user_data = worth;
    thud_body_create(world, &coin);
}

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def ground = thud_body_defaults();
    ground.shape = thud_plane();
    thud_body_create(world, &ground);
    add_coin(world, -2, 1);
    add_coin(world, -4, 5);
    add_coin(world, -6, 10);

    thud_character_def person = thud_character_defaults();
    thud_character hero = thud_character_create(world, &person);
    thud_character_steer(world, hero, (thud_input){.forward = 1, .speed = 8});

    int score = 0;
    for (int frame = 0; frame < 30; frame++) {
        thud_world_advance(world, 1.0 / 30);
        thud_events events = thud_world_events(world);
        for (size_t i = 0; i < events.count; i++) {
            const thud_event *event = &events.items[i];
            if (event->kind != THUD_EVENT_BEGIN || !event->sensor || event->b.id != hero.body.id) continue;
            // One frame may hold several events of a coin, so only the first finds it there.
            if (!thud_body_exists(world, event->a)) continue;
            thud_body_destroy(world, event->a);
            score += (int)event->user_data_a;
            printf("score %d\n", score);
        }
    }

    thud_world_destroy(world);
    return score == 16 ? 0 : 1;
}
