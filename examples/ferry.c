// The logic of a small game, without its graphics. The player lifts a crate on to a truck with a gravity gun, drives it
// to the quay, loads it into a boat, rides the boat to an island and throws the crate ashore. A script stands in for
// the player, and the course runs along -z.
#include <math.h>
#include <stdio.h>
#include <thud/thud.h>

static const float QUAY = -60, ISLAND = -110, SEA_LEVEL = -0.4F, THRUST = 2500;

typedef struct Game {
    thud_world *world;
    thud_character player;
    thud_vehicle truck;
    thud_body crate, boat;
    thud_joint grip;
    float throttle; // The boat's.
} Game;

static thud_body add_body(Game *game, thud_shape shape, thud_vec3 position, float mass) {
    thud_body_def def = thud_body_defaults();
    def.type = mass > 0 ? THUD_DYNAMIC : THUD_STATIC;
    def.shape = shape;
    def.position = position;
    def.friction = 0.9F;
    if (mass > 0) def.mass = mass;
    return thud_body_create(game->world, &def);
}

static thud_vehicle add_truck(Game *game, thud_vec3 position) {
    thud_wheel_def wheels[4];
    for (int i = 0; i < 4; i++) {
        wheels[i] = thud_wheel_defaults();
        wheels[i].position = thud_xyz(i % 2 ? 0.9F : -0.9F, -0.2F, i < 2 ? -1.5F : 1.5F);
        wheels[i].radius = 0.4F;
        wheels[i].steers = i < 2;
        wheels[i].drives = true;
    }
    thud_vehicle_def def = thud_vehicle_defaults();
    def.body = add_body(game, thud_box(2, 0.4F, 4.5F), position, 1500);
    def.wheels = wheels;
    def.wheel_count = 4;
    return thud_vehicle_create(game->world, &def);
}

static void build_level(Game *game) {
    add_body(game, thud_box(40, 6, 80), thud_xyz(0, -3, QUAY + 40), 0);
    add_body(game, thud_box(40, 6, 40), thud_xyz(0, -3, ISLAND - 20), 0);
    thud_body_def sea = thud_body_defaults();
    sea.shape = thud_plane();
    sea.position.y = SEA_LEVEL;
    sea.sensor = true;
    thud_water_def water = thud_water_defaults();
    thud_body_set_water(game->world, thud_body_create(game->world, &sea), &water);

    game->crate = add_body(game, thud_box(0.6F, 0.6F, 0.6F), thud_xyz(2, 0.3F, 3), 25);
    game->truck = add_truck(game, thud_xyz(0, 0.6F, 0));
    game->boat = add_body(game, thud_box(2.6F, 0.6F, 6), thud_xyz(3, SEA_LEVEL + 0.2F, QUAY - 3.2F), 1500);
    thud_character_def player = thud_character_defaults();
    player.position = thud_xyz(2, 0, 5);
    game->player = thud_character_create(game->world, &player);
}

static void turn_propeller(void *context, thud_world *world) {
    const Game *game = context;
    thud_transform boat = thud_body_transform(world, game->boat);
    thud_vec3 propeller = thud_transform_point(boat, thud_xyz(0, -0.45F, 2.8F));
    if (game->throttle != 0 && thud_world_water_at(world, propeller, NULL))
        thud_body_add_force_at(world, game->boat, thud_rotate(boat.rotation, thud_xyz(0, 0, -THRUST * game->throttle)),
                               propeller);
}

static thud_vec3 position_of(const Game *game, thud_body body) {
    return thud_body_transform(game->world, body).position;
}

static void pass(Game *game, float seconds) {
    for (int step = 0; step < (int)(60 * seconds); step++) thud_world_step(game->world);
}

static void grab_crate(Game *game) {
    thud_joint_def def = thud_joint_defaults();
    def.type = THUD_JOINT_FREE;
    def.b = game->crate;
    def.anchor = position_of(game, game->crate);
    def.drive = (thud_joint_drive){.frequency = 3, .damping = 1, .force = 1000, .torque = 200};
    game->grip = thud_joint_create(game->world, &def);
}

static void hold_crate_at(Game *game, thud_vec3 point) {
    thud_joint_drive_to(game->world, game->grip, thud_transform_at(thud_xyz(0, 0, 0)), thud_transform_at(point));
    pass(game, 1.5F);
}

static void load_crate(Game *game, thud_body carrier) {
    grab_crate(game);
    hold_crate_at(game, thud_add(position_of(game, game->crate), thud_xyz(0, 1.5F, 0)));
    hold_crate_at(game, thud_add(position_of(game, carrier), thud_xyz(0, 1.5F, -1)));
    hold_crate_at(game, thud_add(position_of(game, carrier), thud_xyz(0, 0.65F, -1)));
    thud_joint_destroy(game->world, game->grip);
}

// Walks there, and jumps on.
static bool board(Game *game, thud_body carrier) {
    for (int step = 0; step < 150; step++) {
        thud_character_state player = thud_character_get_state(game->world, game->player);
        thud_vec3 way = thud_sub(thud_add(position_of(game, carrier), thud_xyz(0, 0, 1)), player.position);
        way.y = 0;
        bool jump = player.grounded && player.ground.id != carrier.id && thud_length(way) < 3;
        thud_vec3 move = thud_scale(thud_normalize(way), fminf(4, 4 * thud_length(way)));
        thud_character_steer(game->world, game->player, (thud_input){.move = move, .jump = jump});
        thud_world_step(game->world);
    }
    thud_character_steer(game->world, game->player, (thud_input){0});
    return thud_character_get_state(game->world, game->player).ground.id == carrier.id;
}

// Whether the player and the crate are still on it.
static bool report(const Game *game, const char *name, thud_body carrier, int steps) {
    thud_vec3 at = position_of(game, carrier);
    bool riding = thud_character_get_state(game->world, game->player).ground.id == carrier.id;
    bool loaded = thud_length(thud_sub(position_of(game, game->crate), at)) < 2;
    printf("after %.1f s the %s is at (%.1f, %.1f), %s the player and %s the crate\n", steps / 60.0, name, at.x, at.z,
           riding ? "with" : "without", loaded ? "with" : "without");
    return riding && loaded;
}

static bool drive_to_quay(Game *game) {
    int steps = 0;
    thud_vehicle_set_input(game->world, game->truck, &(thud_vehicle_input){.throttle = 0.3F});
    for (; steps < 1200; steps++) {
        float speed = thud_vehicle_get_state(game->world, game->truck).speed;
        if (speed * speed / 7.5F > position_of(game, game->truck.body).z - QUAY - 4) break;
        thud_world_step(game->world);
    }
    thud_vehicle_set_input(game->world, game->truck, &(thud_vehicle_input){.brake = 0.3F});
    pass(game, 5);
    return report(game, "truck", game->truck.body, steps + 300);
}

static bool sail_to_island(Game *game) {
    int steps = 0;
    game->throttle = 1;
    for (; steps < 2400 && position_of(game, game->boat).z > ISLAND + 10; steps++) thud_world_step(game->world);
    game->throttle = 0;
    return report(game, "boat", game->boat, steps);
}

static bool throw_ashore(Game *game) {
    thud_body_add_impulse(game->world, game->crate, thud_xyz(0, 150, -200));
    pass(game, 4);
    thud_vec3 at = position_of(game, game->crate);
    printf("the crate lands %.1f m inland\n", ISLAND - at.z);
    return at.z < ISLAND && at.y > 0;
}

int main(void) {
    Game game = {0};
    thud_world_def settings = thud_world_defaults();
    settings.before_step = turn_propeller;
    settings.step_context = &game;
    game.world = thud_world_create(&settings, NULL);
    build_level(&game);

    load_crate(&game, game.truck.body);
    bool won = board(&game, game.truck.body) && drive_to_quay(&game);
    load_crate(&game, game.boat);
    won = won && board(&game, game.boat) && sail_to_island(&game) && throw_ashore(&game);

    puts(won ? "delivered" : "lost");
    thud_world_destroy(game.world);
    return won ? 0 : 1;
}
