// A small world that fills every kind of state, and a script that keeps changing it. For snapshots and saves.
#ifndef SUPPORT_BUSY_WORLD_H
#define SUPPORT_BUSY_WORLD_H

#include <thud/thud.h>

enum { BUSY_BODY_LIMIT = 256 };

static inline thud_shape busy_ground(float bump) {
    const thud_vec3 corners[] = {{-12, 0, -12}, {-12, 0, 12}, {12, 0, 12}, {12, 0, -12}, {0, bump, 0}};
    const uint32_t indices[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4};
    thud_mesh_def def = thud_mesh_defaults();
    def.vertices = corners, def.vertex_count = 5, def.indices = indices, def.triangle_count = 4;
    return thud_mesh_create(&def, NULL, NULL);
}

static inline thud_shape busy_hull(float size) {
    const thud_vec3 points[] = {{size, 0, 0},  {-size, 0, 0.1F}, {0, size, 0},
                                {0, -0.2F, 0}, {0, 0, size},     {0, 0, -size}};
    return thud_hull_create(points, 6, NULL, NULL);
}

static inline thud_shape busy_compound(float size) {
    thud_part parts[] = {{.shape = busy_hull(size), .transform = thud_transform_at(thud_xyz(0.3F, 0, 0))},
                         {.shape = thud_box(0.5F, 0.3F, 0.3F), .transform = thud_transform_at(thud_xyz(-0.2F, 0, 0))}};
    parts[1].transform.rotation = thud_quat_about(thud_xyz(1, 2, 3), 1);
    thud_shape compound = thud_compound_create(parts, 2, NULL, NULL);
    thud_shape_release(&parts[0].shape);
    return compound;
}

// Takes the shape's reference.
static inline thud_body busy_add(thud_world *world, thud_body_type type, thud_shape shape, thud_vec3 position) {
    thud_body_def def = thud_body_defaults();
    def.type = type, def.shape = shape, def.position = position;
    def.user_data = 1000 + thud_world_step_count(world);
    if (type == THUD_PROJECTILE) def.velocity = thud_xyz(-9, 0, 1), def.bounce = 0.5F;
    def.sensor = type == THUD_STATIC && shape.kind == THUD_SHAPE_BOX;
    thud_body body = thud_body_create(world, &def);
    thud_shape_release(&shape);
    return body;
}

// The level alone, as a player who joins late has it.
static inline thud_world *busy_level(const thud_world_def *def) {
    thud_world *world = thud_world_create(def, NULL);
    busy_add(world, THUD_STATIC, busy_ground(0.1F), thud_xyz(0, 0, 0));
    return world;
}

static inline void busy_add_chain(thud_world *world) {
    thud_joint_def joint = thud_joint_defaults();
    for (int type = THUD_JOINT_BALL; type <= THUD_JOINT_FIXED; type++) {
        joint.type = (thud_joint_type)type;
        joint.anchor = thud_xyz((float)type - 6.5F, 3, -6);
        thud_vec3 end = thud_xyz((float)type - 6, 3, -6);
        joint.anchor_b = type == THUD_JOINT_DISTANCE ? end : thud_xyz(0, 0, 0);
        joint.axis = thud_xyz(0, 0, 1);
        bool limited = type == THUD_JOINT_HINGE || type == THUD_JOINT_SLIDER;
        joint.limits = limited ? (thud_joint_limits){true, -0.3F, 0.3F} : (thud_joint_limits){0};
        joint.motor = (thud_joint_motor){0, type == THUD_JOINT_HINGE ? 2.F : 0.F};
        joint.a = joint.b;
        joint.b = busy_add(world, THUD_DYNAMIC, thud_box(0.8F, 0.2F, 0.2F), end);
        thud_joint_create(world, &joint);
    }
}

// A cart, and a puddle with its own gravity that rides on it.
static inline void busy_add_cart(thud_world *world) {
    thud_wheel_def wheels[3];
    for (int i = 0; i < 3; i++) {
        wheels[i] = thud_wheel_defaults();
        wheels[i].position = thud_xyz(0.4F * (float)(i - 1), -0.1F, i == 1 ? -0.5F : 0.4F);
        wheels[i].radius = 0.25F;
        wheels[i].steers = wheels[i].drives = i == 1;
    }
    thud_vehicle_def cart = thud_vehicle_defaults();
    cart.body = busy_add(world, THUD_DYNAMIC, thud_box(0.8F, 0.2F, 1), thud_xyz(-4, 0.5F, -6));
    cart.wheels = wheels;
    cart.wheel_count = 3;
    thud_vehicle_set_input(world, thud_vehicle_create(world, &cart),
                           &(thud_vehicle_input){.throttle = 0.2F, .steer = 0.5F});
    thud_body puddle = busy_add(world, THUD_STATIC, thud_box(2, 1, 2), thud_xyz(-4, 0.5F, -6));
    thud_body chip = busy_add(world, THUD_DYNAMIC, thud_sphere(0.1F), thud_xyz(-4.7F, 0.5F, -6));
    thud_water_def water = thud_water_defaults();
    thud_field_def field = thud_field_defaults();
    thud_material_def material = thud_material_defaults();
    field.pull = material.friction = 1;
    thud_body_set_water(world, puddle, &water);
    thud_body_set_field(world, puddle, &field);
    thud_body_attach(world, puddle, cart.body);
    thud_body_set_ignored(world, puddle, cart.body, true);
    thud_world_set_material(world, 1, &material);
    thud_body_set_material(world, chip, 1);
    thud_body_set_enabled(world, busy_add(world, THUD_PROJECTILE, thud_sphere(0.1F), thud_xyz(0, 9, 0)), false);
}

static inline thud_world *busy_world(const thud_world_def *def) {
    thud_world *world = busy_level(def);
    thud_world_set_events(world, 0xFF);
    thud_world_set_bounds(world, -10, -10, 10, 10);
    busy_add(world, THUD_STATIC, thud_box(3, 3, 3), thud_xyz(0, 1, 0));
    for (int i = 0; i < 10; i++) {
        thud_shape shape = i % 5 == 0   ? thud_sphere(0.3F)
                           : i % 5 == 1 ? thud_capsule(0.2F, 0.8F)
                           : i % 5 == 2 ? busy_hull(0.4F)
                           : i % 5 == 3 ? busy_compound(0.3F)
                                        : thud_box(0.5F, 0.5F, 0.5F);
        busy_add(world, THUD_DYNAMIC, shape, thud_xyz(0.5F * (float)(i % 3), 0.6F + 0.6F * (float)i, 0));
    }
    for (int i = 0; i < 2; i++) busy_add(world, THUD_DYNAMIC, thud_box(1, 1, 1), thud_xyz(-7, 0.56F + (float)i, 2));
    busy_add_chain(world);
    busy_add_cart(world);

    thud_move_def move = thud_move_defaults();
    move.seconds = 2.5F, move.yaw = 2, move.up = 1, move.ease = THUD_EASE_SMOOTH;
    thud_move_start(world, busy_add(world, THUD_KINEMATIC, thud_box(3, 0.2F, 3), thud_xyz(6, 0.2F, 6)), &move);
    thud_move_start(world, busy_add(world, THUD_PROJECTILE, thud_sphere(0.1F), thud_xyz(6, 5, -6)), &move);
    thud_character_def character = thud_character_defaults();
    character.position = thud_xyz(6, 0.3F, 6);
    thud_character_create(world, &character);
    character.position = thud_xyz(0.3F, 0.1F, 3);
    thud_character_steer(world, thud_character_create(world, &character), (thud_input){.move = {0, 0, -2}});
    return world;
}

// What the game does between steps. It depends only on the world, so it happens again after a rollback.
static inline void busy_meddle(thud_world *world) {
    uint64_t step = thud_world_step_count(world);
    float drift = 0.001F * (float)(step % 200);
    thud_body bodies[BUSY_BODY_LIMIT];
    size_t count = thud_world_bodies(world, bodies, BUSY_BODY_LIMIT);
    if (count == 0 || count >= BUSY_BODY_LIMIT) return;
    thud_body chosen = bodies[step * 7 % count];
    thud_body_def def = thud_body_get_def(world, chosen);
    if (step % 13 == 5) busy_add(world, THUD_DYNAMIC, busy_compound(0.2F + drift), thud_xyz(drift, 3, 1));
    if (step % 17 == 3) busy_add(world, THUD_PROJECTILE, busy_hull(0.1F + drift), thud_xyz(5, 1, 0));
    if (def.type == THUD_CHARACTER) {
        thud_character_move(world, (thud_character){chosen}, (thud_input){.jump = step % 2}, 0.01F);
    } else if (def.shape.geometry && def.type != THUD_STATIC && step % 3 == 0) {
        thud_body_destroy(world, chosen);
    } else if (def.shape.geometry && def.type == THUD_DYNAMIC && step % 3 == 1) {
        def.shape = busy_hull(0.2F + drift);
        thud_body_set_def(world, chosen, &def);
        thud_shape_release(&def.shape);
    } else if (def.type == THUD_DYNAMIC && def.position.x > -6) {
        thud_body_add_force_at(world, chosen, thud_xyz(0, 500, 0), thud_xyz(0, 0, 0.1F));
    }
}

// Gives a digest of the state and the events after each step.
static inline uint64_t busy_run(thud_world *world, int steps) {
    uint64_t digest = 0;
    for (int i = 0; i < steps; i++) {
        thud_world_step(world);
        busy_meddle(world);
        thud_events events = thud_world_events(world);
        digest = digest * 31 + thud_world_hash(world);
        for (const thud_event *event = events.items; event && event < events.items + events.count; event++)
            digest = digest * 31 + event->kind + 3 * event->a.id + 5 * event->b.id + 7 * event->user_data_b;
    }
    return digest;
}

#endif
