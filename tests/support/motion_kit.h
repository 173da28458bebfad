// Small worlds for the tests of moves, projectiles and events.
#ifndef SUPPORT_MOTION_KIT_H
#define SUPPORT_MOTION_KIT_H

#include "support/check.h"

#define GRAVITY 9.81F
#define V(x, y, z) thud_xyz((float)(x), (float)(y), (float)(z))

static inline thud_world *make_world(float rate, float gravity) {
    thud_world_def def = thud_world_defaults();
    def.rate = rate;
    def.gravity = V(0, -gravity, 0);
    def.events = THUD_EVENTS_ALL;
    thud_world *world = thud_world_create(&def, NULL);
    assert_non_null(world);
    return world;
}

static inline void run_seconds(thud_world *world, float seconds) {
    run_steps(world, (int)(seconds / thud_world_step_seconds(world) + 0.5F));
}

static inline thud_body_def body_of(thud_body_type type, thud_shape shape, thud_vec3 position) {
    thud_body_def def = thud_body_defaults();
    def.type = type;
    def.shape = shape;
    def.position = position;
    return def;
}

// Takes over the definition's reference to its shape.
static inline thud_body add(thud_world *world, thud_body_def def) {
    thud_body body = thud_body_create(world, &def);
    if (!body.id) fail_msg("%s", thud_world_error(world).message);
    thud_shape_release(&def.shape);
    return body;
}

static inline thud_body_def shot_of(thud_shape shape, thud_vec3 position, thud_vec3 velocity, float bounce) {
    thud_body_def def = body_of(THUD_PROJECTILE, shape, position);
    def.velocity = velocity;
    def.bounce = bounce;
    return def;
}

static inline thud_shape mesh_of(const thud_vec3 *vertices, const thud_vec3 *normals, size_t triangles) {
    thud_mesh_def def = thud_mesh_defaults();
    def.vertices = vertices;
    def.vertex_count = 3 * triangles;
    def.triangle_count = triangles;
    def.normals = normals;
    def.normal_count = normals ? 3 * triangles : 0;
    thud_shape shape = thud_mesh_create(&def, NULL, NULL);
    assert_int_equal(shape.kind, THUD_SHAPE_MESH);
    return shape;
}

// The hollow surface of a box.
static inline thud_shape box_mesh(float width, float height, float depth) {
    thud_triangle triangles[12];
    thud_vec3 vertices[36];
    assert_int_equal(thud_shape_triangles(thud_box(width, height, depth), triangles, 12), 12);
    for (size_t i = 0; i < 36; i++) vertices[i] = triangles[i / 3].corners[i % 3];
    return mesh_of(vertices, NULL, 12);
}

// A flat square at y = 0, of 200 unwelded triangles.
static inline thud_shape tiled_sheet(float width) {
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    thud_vec3 vertices[600];
    for (int i = 0; i < 600; i++) {
        int column = i / 60 + corners[i % 6][0] - 5, row = i / 6 % 10 + corners[i % 6][1] - 5;
        vertices[i] = V((float)column * width / 10, 0, (float)row * width / 10);
    }
    return mesh_of(vertices, NULL, 200);
}

static inline thud_body add_floor(thud_world *world) {
    return add(world, body_of(THUD_STATIC, thud_box(100, 1, 100), V(0, -0.5, 0)));
}

static inline thud_move_def move_to(thud_vec3 position, float seconds) {
    thud_move_def def = thud_move_defaults();
    def.to_position = true;
    def.position = position;
    def.seconds = seconds;
    return def;
}

static inline void start(thud_world *world, thud_body body, thud_move_def def) {
    if (thud_move_start(world, body, &def)) fail_msg("%s", thud_world_error(world).message);
}

static inline thud_vec3 position_of(const thud_world *world, thud_body body) {
    return thud_body_get_state(world, body).position;
}

static inline thud_vec3 velocity_of(const thud_world *world, thud_body body) {
    return thud_body_get_state(world, body).velocity;
}

static inline int count_events(const thud_world *world, uint32_t kinds) {
    thud_events events = thud_world_events(world);
    int count = 0;
    for (size_t i = 0; i < events.count; i++) count += (events.items[i].kind & kinds) != 0;
    return count;
}

// Steps until an event of the kind comes, and gives the first.
static inline thud_event await_event(thud_world *world, thud_event_kind kind, int most_steps) {
    for (int step = 0; step < most_steps; step++) {
        run_steps(world, 1);
        thud_events events = thud_world_events(world);
        for (size_t i = 0; i < events.count; i++)
            if (events.items[i].kind == kind) return events.items[i];
    }
    fail_msg("no event of kind %d in %d steps", (int)kind, most_steps);
    return (thud_event){0};
}

// Counts the events of some kinds over a number of steps.
static inline int count_over(thud_world *world, uint32_t kinds, int steps) {
    int count = 0;
    for (int step = 0; step < steps; step++) {
        run_steps(world, 1);
        count += count_events(world, kinds);
    }
    return count;
}

#endif
