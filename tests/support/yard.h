// A world with one character in it, and the pieces that levels for it are built from.
#ifndef SUPPORT_YARD_H
#define SUPPORT_YARD_H

#include "support/check.h"

#define YARD_GRAVITY 9.81
#define JUMP_HEIGHT (5 * 5 / (2 * YARD_GRAVITY))
// The most air that a character keeps between itself and what it touches.
#define AIR 0.008
#define DEGREES(angle) ((float)(angle)*THUD_PI / 180)

typedef struct Yard {
    thud_world *world;
    thud_character hero;
    float rate;
    bool meshes;            // blocks are made of triangles
    thud_aabb range;        // of the feet in the last run
    float travel;           // likewise
    float slowest, fastest; // level speeds, likewise
    int aloft;              // steps of it off the ground
} Yard;

static inline Yard yard_at_rate(float rate) {
    thud_world_def def = thud_world_defaults();
    def.rate = rate;
    Yard yard = {.world = thud_world_create(&def, NULL), .rate = rate};
    assert_non_null(yard.world);
    return yard;
}

// Takes over the reference to the shape.
static inline thud_body yard_add(Yard *yard, thud_body_def def) {
    thud_body body = thud_body_create(yard->world, &def);
    if (!body.id) fail_msg("%s", thud_world_error(yard->world).message);
    thud_shape_release(&def.shape);
    return body;
}

static inline thud_body_def def_of(thud_shape shape, thud_vec3 position) {
    thud_body_def def = thud_body_defaults();
    def.shape = shape;
    def.position = position;
    return def;
}

static inline thud_shape soup_shape(const thud_vec3 *corners, size_t triangles) {
    thud_mesh_def def = thud_mesh_defaults();
    def.vertices = corners;
    def.vertex_count = 3 * triangles;
    def.triangle_count = triangles;
    return thud_mesh_create(&def, NULL, NULL);
}

static inline thud_body_def block_def(const Yard *yard, thud_vec3 low, thud_vec3 high) {
    thud_vec3 size = thud_sub(high, low), corners[36];
    thud_shape shape = thud_box(size.x, size.y, size.z);
    if (yard->meshes) {
        thud_triangle triangles[12];
        assert_int_equal(thud_shape_triangles(shape, triangles, 12), 12);
        for (int i = 0; i < 36; i++) corners[i] = triangles[i / 3].corners[i % 3];
        shape = soup_shape(corners, 12);
    }
    return def_of(shape, thud_scale(thud_add(low, high), 0.5F));
}

static inline thud_body yard_block(Yard *yard, thud_vec3 low, thud_vec3 high) {
    return yard_add(yard, block_def(yard, low, high));
}

static inline thud_body yard_typed_block(Yard *yard, thud_body_type type, thud_vec3 low, thud_vec3 high) {
    thud_body_def def = block_def(yard, low, high);
    def.type = type;
    return yard_add(yard, def);
}

// With its top at y = 0.
static inline thud_body yard_floor(Yard *yard) { return yard_block(yard, thud_xyz(-80, -1, -80), thud_xyz(80, 0, 80)); }

static inline Yard yard_with_floor(bool meshes) {
    Yard yard = yard_at_rate(60);
    yard.meshes = meshes;
    yard_floor(&yard);
    return yard;
}

// A sheet through up to 64 points of x and y, drawn out along z.
static inline thud_body yard_profile(Yard *yard, const float *points, size_t count) {
    thud_vec3 corners[6 * 63];
    for (size_t i = 0; i < 6 * (count - 1); i++) {
        static const int next[6] = {0, 0, 1, 0, 1, 1}, side[6] = {-40, 40, 40, -40, 40, -40};
        const float *point = points + 2 * (i / 6 + (size_t)next[i % 6]);
        corners[i] = thud_xyz(point[0], point[1], (float)side[i % 6]);
    }
    return yard_add(yard, def_of(soup_shape(corners, 2 * (count - 1)), thud_xyz(0, 0, 0)));
}

// Rises along x from x = 1, to a long landing.
static inline void yard_stairs(Yard *yard, int count, float rise, float run) {
    for (int i = 0; i < count; i++)
        yard_block(yard, thud_xyz(1 + (float)i * run, (float)i * rise, -20), thud_xyz(60, (float)(i + 1) * rise, 20));
}

// Gravity towards the origin, within this radius.
static inline void add_pull(thud_world *world, float radius, float pull) {
    thud_body_def def = def_of(thud_sphere(radius), thud_xyz(0, 0, 0));
    def.sensor = true;
    thud_field_def field = thud_field_defaults();
    field.pull = pull;
    assert_ok(thud_body_set_field(world, thud_body_create(world, &def), &field));
}

static inline thud_character yard_character(Yard *yard, thud_character_def def, thud_vec3 position) {
    def.position = position;
    thud_character character = thud_character_create(yard->world, &def);
    if (!character.body.id) fail_msg("%s", thud_world_error(yard->world).message);
    if (!yard->hero.body.id) yard->hero = character;
    return character;
}

static inline thud_character yard_hero(Yard *yard, float x, float y, float z) {
    return yard_character(yard, thud_character_defaults(), thud_xyz(x, y, z));
}

static inline thud_character_state hero_state(const Yard *yard) {
    return thud_character_get_state(yard->world, yard->hero);
}
static inline thud_vec3 hero_feet(const Yard *yard) { return hero_state(yard).position; }
static inline thud_input going(float x, float z) { return (thud_input){.move = {x, 0, z}}; }
static inline thud_input jumping(float x, float z) { return (thud_input){.move = {x, 0, z}, .jump = true}; }

// Steers the hero once, and keeps count of where it goes.
static inline thud_vec3 yard_run(Yard *yard, thud_input input, float seconds) {
    assert_ok(thud_character_steer(yard->world, yard->hero, input));
    thud_vec3 feet = hero_feet(yard);
    yard->range = (thud_aabb){feet, feet};
    yard->travel = yard->fastest = 0, yard->slowest = INFINITY, yard->aloft = 0;
    for (long left = lroundf(seconds * yard->rate); left > 0; left--) {
        run_steps(yard->world, 1);
        thud_vec3 move = thud_sub(hero_feet(yard), feet), *low = &yard->range.min, *high = &yard->range.max;
        feet = hero_feet(yard);
        *low = thud_xyz(fminf(low->x, feet.x), fminf(low->y, feet.y), fminf(low->z, feet.z));
        *high = thud_xyz(fmaxf(high->x, feet.x), fmaxf(high->y, feet.y), fmaxf(high->z, feet.z));
        yard->travel += thud_length(move);
        yard->slowest = fminf(yard->slowest, hypotf(move.x, move.z) * yard->rate);
        yard->fastest = fmaxf(yard->fastest, hypotf(move.x, move.z) * yard->rate);
        yard->aloft += !hero_state(yard).grounded;
    }
    return feet;
}

static inline thud_vec3 yard_wait(Yard *yard, float seconds) { return yard_run(yard, going(0, 0), seconds); }

static inline void yard_send(Yard *yard, thud_body body, thud_vec3 travel, float seconds) {
    thud_move_def move = thud_move_defaults();
    move.seconds = seconds;
    move.to_position = true;
    move.position = thud_add(thud_body_transform(yard->world, body).position, travel);
    assert_ok(thud_move_start(yard->world, body, &move));
}

// In the last step or advance; the first of them, if `first` is not NULL.
static inline int count_events(const Yard *yard, thud_event_kind kind, thud_body a, thud_event *first) {
    thud_events events = thud_world_events(yard->world);
    int count = 0;
    for (size_t i = 0; i < events.count; i++) {
        const thud_event *event = &events.items[i];
        if (event->kind != kind || event->a.id != a.id) continue;
        if (count++ == 0 && first) *first = *event;
    }
    return count;
}

static inline void yard_close(Yard *yard) { thud_world_destroy(yard->world); }

#endif
