// Quake-style movement: before each step the game reads the character's own velocity, applies its own friction and
// acceleration, and writes it back. Running has a top speed, but strafing in the air gains more: bunny hopping.
#include <math.h>
#include <stdio.h>
#include <thud/thud.h>

static const float RUN_SPEED = 10, AIR_WISH_SPEED = 0.94F, STOP_SPEED = 3, JUMP_SPEED = 8.4F; // metres a second
static const float FRICTION = 4, ACCELERATION = 10;                                           // for each second

typedef struct Player {
    thud_character character;
    thud_vec3 wish; // The direction that the keys ask for: level, and of length one or zero.
    bool jump;
} Player;

static float level_speed(thud_vec3 velocity) { return hypotf(velocity.x, velocity.z); }

static void move_player(void *context, thud_world *world) {
    const Player *player = context;
    float seconds = thud_world_step_seconds(world);
    thud_character_state state = thud_character_get_state(world, player->character);
    // Not `velocity`, which holds a platform's too: that would be added again in every step.
    thud_vec3 velocity = state.own_velocity;
    bool running = state.grounded && !player->jump;
    if (state.grounded) velocity.y = player->jump ? JUMP_SPEED : 0;

    float speed = level_speed(velocity);
    if (running && speed > 0)
        velocity = thud_scale(velocity, fmaxf(1 - FRICTION * seconds * fmaxf(speed, STOP_SPEED) / speed, 0));
    // Only the speed along the wish is capped, which is what lets a strafe gain speed.
    float headroom = (running ? RUN_SPEED : AIR_WISH_SPEED) - thud_dot(velocity, player->wish);
    velocity =
        thud_add(velocity, thud_scale(player->wish, fminf(fmaxf(headroom, 0), ACCELERATION * RUN_SPEED * seconds)));
    thud_character_set_velocity(world, player->character, velocity, state.push_velocity);
}

int main(void) {
    Player player = {.wish = {0, 0, -1}};
    thud_world_def settings = thud_world_defaults();
    settings.gravity.y = -25;
    settings.before_step = move_player;
    settings.step_context = &player;
    thud_world *world = thud_world_create(&settings, NULL);
    thud_body_def ground = thud_body_defaults();
    ground.shape = thud_plane();
    thud_body_create(world, &ground);

    thud_character_def def = thud_character_defaults();
    def.launch_off_ramps = true;
    def.slide_on_steep = true; // for surfing
    def.crouch_jump = true;
    player.character = thud_character_create(world, &def);

    for (int step = 0; step < 120; step++) thud_world_step(world);
    float running = level_speed(thud_character_get_state(world, player.character).velocity);

    // A perfect strafe is square to the velocity, and so adds AIR_WISH_SPEED squared to the square of the speed.
    player.jump = true;
    for (int step = 0; step < 180; step++) {
        thud_vec3 velocity = thud_character_get_state(world, player.character).own_velocity;
        player.wish = thud_normalize(thud_cross(velocity, thud_xyz(0, 1, 0)));
        thud_world_step(world);
    }
    float hopping = level_speed(thud_character_get_state(world, player.character).velocity);
    float expected = sqrtf(RUN_SPEED * RUN_SPEED + 180 * AIR_WISH_SPEED * AIR_WISH_SPEED);
    printf("running at %.1f m/s, and after three seconds of hopping at %.1f m/s\n", running, hopping);

    thud_world_destroy(world);
    return fabsf(running - RUN_SPEED) < 0.01F && fabsf(hopping - expected) < 0.05F ? 0 : 1;
}
