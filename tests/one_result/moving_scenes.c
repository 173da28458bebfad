// The scenes of characters, timed moves and projectiles.
#include "one_result/stage.h"

// The first bodies of the walkers' scene.
enum { LIFT, TURNTABLE, PRESS };

static void add_character(Stage *stage, thud_vec3 position) {
    uint32_t index = stage->character_count++;
    thud_character_def def = thud_character_defaults();
    def.position = position;
    def.ground_acceleration = index % 3 == 2 ? 30 : 0;
    def.air_acceleration = index % 3 == 2 ? 8 : 0;
    def.coyote_time = def.jump_buffer = index % 4 == 3 ? 0.1F : 0;
    def.follow_gravity = index % 7 == 5;
    def.flying = index % 11 == 10;
    def.launch_off_ramps = def.slide_on_steep = def.crouch_jump = def.pushes_characters = index % 5 == 1;
    if (index % 13 == 12) def.up = thud_xyz(0.2F, 1, -0.1F);
    stage->characters[index] = thud_character_create(stage->world, &def);
}

// A pool, a zone of slanted gravity, and a slippery belt.
static void add_surroundings(Stage *stage) {
    thud_body_def zone = body_at(THUD_STATIC, thud_box(5, 3, 5), -3, 1, -3);
    zone.sensor = true;
    thud_water_def water = thud_water_defaults();
    water.flow = thud_xyz(0.5F, 0, 0);
    thud_body_set_water(stage->world, thud_body_create(stage->world, &zone), &water);
    zone.position = thud_xyz(3, 1, 3);
    thud_field_def field = thud_field_defaults();
    field.gravity = thud_xyz(2, -8, 1);
    field.pull = 1;
    thud_body_set_field(stage->world, thud_body_create(stage->world, &zone), &field);
    thud_material_def material = thud_material_defaults();
    material.traction = 5;
    material.velocity = thud_xyz(1, 0, 0);
    thud_world_set_material(stage->world, 9, &material);
    thud_body_def belt = body_at(THUD_STATIC, thud_box(4, 1, 3), 3, 0.2F, -3);
    belt.material = 9;
    thud_body_create(stage->world, &belt);
}

// The first four characters ride the lift and the turntable, stand under the press and climb the ladder. The others
// roam over terrain, stairs, slopes and crates.
static void build_walkers(Stage *stage) {
    add_body(stage, body_at(THUD_KINEMATIC, thud_box(2, 0.2F, 2), -9, 0.5F, -9));
    add_body(stage, body_at(THUD_KINEMATIC, thud_box(3, 0.2F, 3), 9, 0.5F, -9));
    add_body(stage, body_at(THUD_KINEMATIC, thud_box(4, 0.5F, 4), -9, 3, 9));
    thud_body_def ladder = body_at(THUD_STATIC, thud_box(1, 5, 0.2F), 9, 2.5F, 8);
    ladder.ladder = true;
    add_body(stage, ladder);
    add_character(stage, thud_xyz(-9, 0.7F, -9));
    add_character(stage, thud_xyz(9.8F, 0.7F, -9));
    add_character(stage, thud_xyz(-9, 0.4F, 9));
    add_character(stage, thud_xyz(9, 0.4F, 9));

    add_owner(stage, body_at(THUD_STATIC, terrain(stage), -12, 0, -12));
    thud_body_def hill = body_at(THUD_STATIC, bowl(), -3, 1.5F, 0);
    hill.scale = thud_xyz(0.3F, -0.5F, 0.3F);
    add_owner(stage, hill);
    for (int i = 0; i < 8; i++)
        add_body(stage, body_at(THUD_STATIC, thud_box(0.4F, 0.5F * (float)(i + 1), 4), 1 + 0.4F * (float)i, 0, 0));
    thud_body_def shelf = body_at(THUD_STATIC, thud_box(6, 0.1F, 3), 0, 1, -4);
    shelf.one_way = true;
    add_body(stage, shelf);
    thud_body_def zone = body_at(THUD_STATIC, thud_sphere(2), 0, 1, 4);
    zone.sensor = true;
    add_body(stage, zone);
    add_surroundings(stage);
    thud_world_set_bounds(stage->world, -11.5F, -11.5F, 11.5F, 11.5F);
    for (uint32_t i = 0; i < 30; i++) {
        thud_vec3 at = chance_vector(&stage->chance, 5);
        add_character(stage, thud_xyz(at.x, 1.2F + at.y / 5, at.z));
        thud_body_def crate = body_at(THUD_DYNAMIC, any_solid(stage, i), at.z, 4, at.x);
        crate.mass = 20;
        add_owner(stage, crate);
    }
}

static void start_machines(Stage *stage) {
    thud_move_def move = thud_move_defaults();
    move.seconds = 2;
    move.up = 2;
    move.ease = THUD_EASE_SMOOTH;
    thud_move_start(stage->world, stage->bodies[LIFT], &move);
    move.up = -2.2F;
    thud_move_start(stage->world, stage->bodies[PRESS], &move);
    thud_body_set_velocity(stage->world, stage->bodies[TURNTABLE], thud_xyz(0, 0, 0.3F), thud_xyz(0, 1, 0));
    thud_character_steer(stage->world, stage->characters[3], (thud_input){.forward = 1, .speed = 2});
}

static void drive_walkers(Stage *stage, uint32_t step) {
    thud_world *world = stage->world;
    if (step == 0) start_machines(stage);
    for (uint32_t i = 5; i < stage->character_count; i++) {
        if ((step + i) % 20 != 0) continue;
        uint32_t choice = chance_below(&stage->chance, 8);
        thud_input input = {.forward = 1, .right = 0.3F, .speed = 4, .jump = choice < 2, .crouch = choice == 2};
        thud_character_turn(world, stage->characters[i], chance_between(&stage->chance, -2, 2), 0.1F);
        thud_character_steer(world, stage->characters[i], input);
        if (choice == 3) thud_character_push(world, stage->characters[i], chance_vector(&stage->chance, 6));
    }

    // One is predicted, as by a client, and then moved by hand.
    thud_input input = {.move = thud_xyz(3 * thud_cos((float)step / 40), 0, 1)};
    thud_character_snapshot snapshot;
    thud_character_save(world, stage->characters[4], &snapshot);
    see_bytes(stage, &snapshot, sizeof snapshot);
    thud_character_replay(world, stage->characters[4], input, 0.03F);
    thud_character_restore(world, stage->characters[4], &snapshot);
    thud_character_move(world, stage->characters[4], input, 0.02F);
}

const Scene WALKERS = {"walkers", build_walkers, drive_walkers,
                       THUD_EVENT_BEGIN | THUD_EVENT_END | THUD_EVENT_ARRIVED | THUD_EVENT_CRUSHED};

// The first bodies of the projectiles' scene.
enum { DOOR, LID, SHIP };

// Projectiles of every convex shape in a bowl, with a door, a mesh that turns and grows, a sensor and loose bodies.
static void build_flight(Stage *stage) {
    add_body(stage, body_at(THUD_KINEMATIC, thud_box(3, 3, 0.2F), 1.5F, 1.6F, 0));
    thud_body_def lid = body_at(THUD_KINEMATIC, bowl(), 0, 8, 0);
    lid.scale = thud_xyz(0.5F, -0.5F, 0.5F);
    add_owner(stage, lid);
    thud_body_def ship = body_at(THUD_PROJECTILE, thud_capsule(0.3F, 1.5F), -2, 3, 2);
    ship.gravity_scale = 0;
    add_body(stage, ship);
    add_owner(stage, body_at(THUD_STATIC, bowl(), 0, 0, 0));
    thud_body_def zone = body_at(THUD_KINEMATIC, thud_box(4, 0.1F, 4), 0, 2, 0);
    zone.sensor = true;
    zone.spin = thud_xyz(0.3F, 0, 0);
    add_body(stage, zone);
    add_surroundings(stage);
    thud_world_set_bounds(stage->world, -5.5F, -5.5F, 5.5F, 5.5F);
    add_character(stage, thud_xyz(-1, 0.3F, 3));
    for (uint32_t i = 0; i < 10; i++)
        add_owner(stage, body_at(THUD_DYNAMIC, any_solid(stage, i), (float)i - 4.5F, 2.5F, -2));
}

static void drive_flight(Stage *stage, uint32_t step) {
    if (step < 100) {
        thud_body_def shot = body_at(THUD_PROJECTILE, any_solid(stage, step % 4), -1, 1.8F, 3);
        shot.scale = thud_xyz(0.3F, 0.3F, 0.3F);
        shot.velocity = chance_vector(&stage->chance, step % 10 == 0 ? 300 : 12);
        shot.owner = stage->characters[0].body;
        shot.bounce = chance_between(&stage->chance, 0, 0.9F);
        shot.slide = chance_between(&stage->chance, 0.5F, 1);
        shot.smooth = step % 3 == 0;
        add_owner(stage, shot);
    }
    if (step % 50 != 0) return;

    thud_move_def swing = thud_move_defaults(), grow = swing, fly = swing;
    swing.seconds = 0.7F;
    swing.about_pivot = true;
    swing.angle = 2;
    thud_move_start(stage->world, stage->bodies[DOOR], &swing);
    grow.seconds = 1;
    grow.yaw = 7;
    grow.to_scale = true;
    grow.scale = thud_xyz(0.6F + (float)step / 500, -0.5F, 0.7F);
    thud_move_start(stage->world, stage->bodies[LID], &grow);
    fly.seconds = 0.6F;
    fly.front = 4;
    fly.pitch = -0.6F;
    fly.roll = 1;
    thud_move_start(stage->world, stage->bodies[SHIP], &fly);
}

const Scene FLIGHT = {"flight", build_flight, drive_flight,
                      THUD_EVENT_BEGIN | THUD_EVENT_END | THUD_EVENT_IMPACT | THUD_EVENT_ARRIVED};
