// A client predicts its own character on a lift. It moves at once and sends each input to the server. When the
// server's answer arrives, the client takes that state and replays the inputs that the server had not yet seen.
#include <stdio.h>
#include <stdlib.h>
#include <thud/thud.h>

enum { TICKS = 180, DELAY = 5, KNOCK_TICK = 60 };

typedef struct Side {
    thud_world *world;
    thud_body lift;
    thud_character hero;
} Side;

static Side start(void) {
    Side side = {.world = thud_world_create(NULL, NULL)};
    thud_body_def lift = thud_body_defaults();
    lift.type = THUD_KINEMATIC;
    lift.shape = thud_box(8, 0.2F, 8);
    lift.position.y = -0.1F;
    side.lift = thud_body_create(side.world, &lift);

    thud_move_def rise = thud_move_defaults();
    rise.up = 6;
    rise.right = 2;
    rise.seconds = 4;
    rise.ease = THUD_EASE_SMOOTH;
    thud_move_start(side.world, side.lift, &rise);

    thud_character_def hero = thud_character_defaults();
    hero.manual = true; // it moves once for each input, however the packets bunch up
    side.hero = thud_character_create(side.world, &hero);
    return side;
}

static void play_tick(const Side *side, thud_input input) {
    thud_character_move(side->world, side->hero, input, thud_world_step_seconds(side->world));
    thud_world_step(side->world);
}

// Stands in for the keyboard: a walk to the left and back, then a rest.
static thud_input read_input(int tick) {
    return (thud_input){.right = tick < 50 ? -1.F : tick < 100 ? 1.F : 0.F, .speed = 2};
}

static thud_vec3 place_on_lift(const Side *side) {
    return thud_sub(thud_character_get_state(side->world, side->hero).position,
                    thud_body_transform(side->world, side->lift).position);
}

// The server has told where the character was after `answered`.
static void correct(const Side *client, const thud_character_snapshot *answer, int answered, int now) {
    thud_character_restore(client->world, client->hero, answer);
    for (int tick = answered + 1; tick < now; tick++)
        thud_character_replay(client->world, client->hero, read_input(tick), thud_world_step_seconds(client->world));
}

int main(void) {
    Side client = start(), server = start();
    static thud_character_snapshot answers[TICKS];
    float largest_correction = 0;
    for (int tick = 0; tick < TICKS + DELAY; tick++) {
        int arrived = tick - DELAY, answered = tick - 2 * DELAY;
        if (arrived >= 0) {
            // Another player's shove, which the client could not foresee.
            if (arrived == KNOCK_TICK) thud_character_push(server.world, server.hero, thud_xyz(0, 0, 3));
            play_tick(&server, read_input(arrived));
            thud_character_save(server.world, server.hero, &answers[arrived]);
        }
        if (tick >= TICKS) continue;
        if (answered >= 0) {
            thud_vec3 predicted = place_on_lift(&client);
            correct(&client, &answers[answered], answered, tick);
            float correction = thud_length(thud_sub(place_on_lift(&client), predicted));
            if (correction > largest_correction) largest_correction = correction;
        }
        play_tick(&client, read_input(tick));
    }

    thud_character_state hero = thud_character_get_state(client.world, client.hero);
    float apart = thud_length(thud_sub(hero.position, thud_character_get_state(server.world, server.hero).position));
    printf("The hero rode up %.2f m. The shove cost a correction of %.0f cm; client and server end %.2f mm apart.\n",
           (double)hero.position.y, (double)largest_correction * 100, (double)apart * 1000);
    bool sound = hero.grounded && apart < 0.001F && thud_world_error(client.world).code == THUD_OK &&
                 thud_world_error(server.world).code == THUD_OK;
    thud_world_destroy(client.world);
    thud_world_destroy(server.world);
    return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
