// A monkey makes random calls on a world, wrong ones among them. This file has its state and the arguments that it
// dreams up; monkey_calls.h has the calls, and monkey_checks.h what must hold after each.
#ifndef SUPPORT_MONKEY_H
#define SUPPORT_MONKEY_H

#include "support/check.h"

#include <float.h>
#include <stdlib.h>

#define LENGTH_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

enum { MONKEY_BODIES = 48, MONKEY_JOINTS = 16, MONKEY_TOUCHES = 2048 };
enum { PROP_HULL, PROP_COMPOUND, PROP_MESH, PROP_FIELD, PROP_COUNT };

typedef struct Couple {
    uint64_t low, high;
} Couple;

// A plain value, so a copy made beside a snapshot makes the same calls again.
typedef struct Monkey {
    thud_world *world;
    Chance chance;
    uint32_t seed, calls;
    uint32_t wildness;            // in a thousand numbers, how many are extreme or illegal
    thud_shape props[PROP_COUNT]; // each has its origin within it or on it
    thud_body bodies[MONKEY_BODIES];
    thud_joint joints[MONKEY_JOINTS];
    thud_character_snapshot saved_character;
    const char *last_call;
    uint64_t digest; // of every hash and event so far
    uint32_t touch_count;
    Couple touches[MONKEY_TOUCHES]; // begun and not ended
} Monkey;

static inline uint32_t any_below(Monkey *monkey, uint32_t limit) { return chance_below(&monkey->chance, limit); }
static inline bool one_in(Monkey *monkey, uint32_t count) { return any_below(monkey, count) == 0; }
static inline bool goes_wild(Monkey *monkey) { return any_below(monkey, 1000) < monkey->wildness; }

static inline float any_float(Monkey *monkey, float low, float high) {
    static const float extremes[] = {NAN,  INFINITY, 0,    0,    1e-40F, 1e-20F, 1e-9F,  1e-6F, 1e-4F, 1e-3F, 1e-2F,
                                     1e2F, 1e3F,     1e3F, 1e4F, 1e5F,   1e6F,   999990, 1e9F,  1e15F, 1e20F, FLT_MAX};
    if (!goes_wild(monkey)) return chance_between(&monkey->chance, low, high);
    float extreme = extremes[any_below(monkey, LENGTH_OF(extremes))];
    return one_in(monkey, low < 0 ? 2 : 8) ? -extreme : extreme;
}

// Usually `usual`.
static inline float now_and_then(Monkey *monkey, float usual, float low, float high) {
    return one_in(monkey, 6) ? any_float(monkey, low, high) : usual;
}

static inline thud_vec3 any_between(Monkey *monkey, float low, float high) {
    float x = any_float(monkey, low, high), y = any_float(monkey, low, high);
    return thud_xyz(x, y, any_float(monkey, low, high));
}
static inline thud_vec3 any_vector(Monkey *monkey, float reach) { return any_between(monkey, -reach, reach); }

static inline thud_vec3 any_point(Monkey *monkey) {
    thud_vec3 point = any_vector(monkey, 3);
    return thud_xyz(point.x, 0.5F * point.y + 1.5F, point.z);
}

static inline thud_quat any_rotation(Monkey *monkey) {
    if (one_in(monkey, 2)) return (thud_quat){0, 0, 0, goes_wild(monkey) ? 0.F : 1.F};
    thud_vec3 part = any_vector(monkey, 1);
    return (thud_quat){part.x, part.y, part.z, any_float(monkey, -1, 1)};
}

static inline thud_vec3 any_scale(Monkey *monkey) {
    if (one_in(monkey, 12)) return any_vector(monkey, 2);
    float scale = now_and_then(monkey, 1, 0.5F, 2);
    return thud_xyz(scale, scale, scale);
}

static inline thud_transform any_transform(Monkey *monkey) {
    thud_transform transform = thud_transform_at(any_point(monkey));
    transform.rotation = any_rotation(monkey);
    transform.scale = any_scale(monkey);
    return transform;
}

static inline thud_shape any_shape(Monkey *monkey) {
    if (goes_wild(monkey)) return (thud_shape){.kind = (thud_shape_kind)any_below(monkey, 11)};
    uint32_t choice = any_below(monkey, 40);
    thud_vec3 size = any_between(monkey, 0.1F, 1.5F);
    if (choice < 12) return thud_box(size.x, size.y, size.z);
    if (choice < 18) return thud_sphere(size.x / 2);
    if (choice < 21) return thud_cylinder(size.x / 2, size.y);
    if (choice < 24) return thud_capsule(size.x / 3, size.x + size.y);
    return choice < 39 ? monkey->props[choice % PROP_COUNT] : thud_plane();
}

// Living, stale, null or made up.
static inline thud_body any_body(Monkey *monkey) {
    thud_body body = monkey->bodies[any_below(monkey, MONKEY_BODIES)];
    if (goes_wild(monkey)) return (thud_body){body.id ^ (uint64_t)1 << any_below(monkey, 64)};
    for (int tries = 0; tries < 4 && !thud_body_exists(monkey->world, body); tries++)
        body = monkey->bodies[any_below(monkey, MONKEY_BODIES)];
    return body;
}

// Usually of this type, if there is one.
static inline thud_body any_body_of(Monkey *monkey, thud_body_type type) {
    thud_body body = any_body(monkey);
    for (int tries = 0; tries < 12 && thud_body_get_state(monkey->world, body).type != type; tries++)
        body = any_body(monkey);
    return body;
}

static inline thud_character any_character(Monkey *monkey) {
    return (thud_character){any_body_of(monkey, THUD_CHARACTER)};
}

static inline thud_joint any_joint(Monkey *monkey) {
    thud_joint joint = monkey->joints[any_below(monkey, MONKEY_JOINTS)];
    return goes_wild(monkey) ? (thud_joint){joint.id ^ (uint64_t)1 << any_below(monkey, 64)} : joint;
}

static inline thud_body_type any_type(Monkey *monkey) {
    if (goes_wild(monkey)) return (thud_body_type)any_below(monkey, 7);
    return one_in(monkey, 2) ? THUD_DYNAMIC : (thud_body_type)any_below(monkey, THUD_CHARACTER);
}

static inline uint32_t any_layers(Monkey *monkey, uint32_t usual) {
    return one_in(monkey, 6) ? any_below(monkey, 4) : usual;
}

static inline void vary_body(Monkey *monkey, thud_body_def *def) {
    def->friction = any_float(monkey, 0, 1);
    def->bounce = now_and_then(monkey, def->bounce, 0, 1);
    def->rolling_resistance = now_and_then(monkey, def->rolling_resistance, 0, 0.1F);
    def->density = now_and_then(monkey, def->density, 10, 10000);
    def->mass = now_and_then(monkey, def->mass, 0.1F, 1000);
    def->gravity_scale = now_and_then(monkey, def->gravity_scale, -1, 2);
    def->linear_damping = now_and_then(monkey, def->linear_damping, 0, 5);
    def->angular_damping = now_and_then(monkey, def->angular_damping, 0, 5);
    def->slide = now_and_then(monkey, def->slide, 0, 1);
    def->layers = any_layers(monkey, 1);
    def->mask = any_layers(monkey, UINT32_MAX);
    def->locks = one_in(monkey, 8) ? any_below(monkey, 66) : 0;
    def->events = one_in(monkey, 8) ? any_below(monkey, 256) : 0;
    if (one_in(monkey, 10)) def->inertia = any_between(monkey, 1, 100);
    if (one_in(monkey, 10)) def->custom_centre = true, def->centre = any_vector(monkey, 0.3F);
    if (one_in(monkey, 4)) def->owner = any_body(monkey);
    def->sensor = one_in(monkey, def->type < THUD_DYNAMIC ? 3 : 20);
    def->buoyancy = now_and_then(monkey, 1, 0, 2);
    def->disabled = one_in(monkey, 20);
    def->material = any_below(monkey, 4);
    def->ladder = one_in(monkey, 10), def->one_way = one_in(monkey, 10), def->smooth = one_in(monkey, 4);
    def->can_sleep = !one_in(monkey, 20), def->asleep = one_in(monkey, 4);
    if (goes_wild(monkey)) def->tag = 0;
}

static inline thud_input any_input(Monkey *monkey) {
    thud_input input = {.move = any_vector(monkey, 3)};
    input.forward = now_and_then(monkey, 0, -1, 1), input.right = now_and_then(monkey, 0, -1, 1);
    input.speed = any_float(monkey, 0, 6), input.jump = one_in(monkey, 4), input.crouch = one_in(monkey, 4);
    return input;
}

static inline void vary_character(Monkey *monkey, thud_character_def *def) {
    def->yaw = any_float(monkey, -3, 3);
    def->radius = now_and_then(monkey, def->radius, 0.02F, 0.5F);
    def->height = now_and_then(monkey, def->height, 1, 2.5F);
    def->step_height = now_and_then(monkey, def->step_height, 0, 0.6F);
    def->max_slope = now_and_then(monkey, def->max_slope, 0, 1.5F);
    def->jump_speed = now_and_then(monkey, def->jump_speed, 0, 10);
    def->gravity_scale = now_and_then(monkey, def->gravity_scale, 0, 2);
    def->mass = now_and_then(monkey, def->mass, 1, 200);
    def->strength = now_and_then(monkey, def->strength, 0, 2000);
    def->ground_acceleration = now_and_then(monkey, 0, 0, 50);
    def->coyote_time = now_and_then(monkey, 0, 0, 0.3F);
    def->mask = any_layers(monkey, UINT32_MAX);
    def->ghost = one_in(monkey, 6), def->manual = one_in(monkey, 6);
    def->follow_gravity = one_in(monkey, 4);
    def->flying = one_in(monkey, 8);
    def->launch_off_ramps = def->slide_on_steep = one_in(monkey, 2);
    def->pushes_characters = def->crouch_jump = one_in(monkey, 4);
    if (one_in(monkey, 6)) def->up = any_vector(monkey, 1);
}

static inline thud_joint_limits any_limits(Monkey *monkey) {
    thud_joint_limits limits = {one_in(monkey, 2), 0, 0};
    if (!limits.enabled && !goes_wild(monkey)) return limits;
    limits.low = now_and_then(monkey, 0, -1, 0.5F), limits.high = any_float(monkey, 0.4F, 2);
    return limits;
}

static inline thud_joint_motor any_motor(Monkey *monkey) {
    float speed = any_float(monkey, -3, 3);
    return (thud_joint_motor){speed, one_in(monkey, 2) ? any_float(monkey, 0, 1000) : 0};
}

static inline thud_joint_spring any_spring(Monkey *monkey) {
    thud_vec3 numbers = any_between(monkey, 0, 2);
    return (thud_joint_spring){
        .frequency = one_in(monkey, 2) ? 3 * numbers.x : 0, .damping = numbers.y, .target = numbers.z};
}

static inline thud_world *any_world(Monkey *monkey) { return goes_wild(monkey) ? NULL : monkey->world; }
static inline const void *or_null(Monkey *monkey, const void *pointer) { return goes_wild(monkey) ? NULL : pointer; }

static inline thud_result result_of_creating(const Monkey *monkey, uint64_t id) {
    return id ? THUD_OK : thud_world_error(monkey->world).code;
}

static inline thud_axis_def any_axis(Monkey *monkey) {
    thud_axis_def axis = {.mode = (thud_axis_mode)any_below(monkey, goes_wild(monkey) ? 4 : 3)};
    if (axis.mode == THUD_AXIS_LOCKED) return axis;
    axis.limits = any_limits(monkey);
    axis.motor = any_motor(monkey);
    axis.spring = any_spring(monkey);
    return axis;
}

static inline thud_joint_drive any_drive(Monkey *monkey) {
    thud_joint_drive drive = {.offset = any_vector(monkey, 1)};
    thud_vec3 numbers = any_between(monkey, 0, 2);
    drive.rotation = any_rotation(monkey);
    drive.frequency = 3 * numbers.x;
    drive.damping = numbers.y;
    drive.force = drive.torque = 1000 * numbers.z;
    return drive;
}

static inline void make_props(thud_shape props[PROP_COUNT], const thud_allocator *allocator) {
    const thud_vec3 points[] = {{0.5F, 0, 0}, {-0.4F, 0.1F, 0}, {0, 0.6F, 0}, {0, -0.2F, 0}, {0, 0, 0.4F}, {0, 0, -1}};
    props[PROP_HULL] = thud_hull_create(points, LENGTH_OF(points), allocator, NULL);
    const thud_part parts[] = {{.shape = thud_box(1, 0.3F, 0.3F), .transform = thud_transform_at(thud_xyz(0, 0, 0))},
                               {.shape = thud_sphere(0.3F), .transform = thud_transform_at(thud_xyz(0.6F, 0, 0))},
                               {.shape = props[PROP_HULL], .transform = thud_transform_at(thud_xyz(-0.5F, 0.2F, 0))}};
    props[PROP_COMPOUND] = thud_compound_create(parts, LENGTH_OF(parts), allocator, NULL);
    const thud_vec3 corners[] = {{-2, 0.5F, -2}, {-2, 0, 2}, {2, 1, 2}, {2, 0, -2}, {0, 0, 0}};
    const uint32_t indices[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4};
    thud_mesh_def mesh = thud_mesh_defaults();
    mesh.vertices = corners, mesh.vertex_count = LENGTH_OF(corners), mesh.indices = indices, mesh.triangle_count = 4;
    props[PROP_MESH] = thud_mesh_create(&mesh, allocator, NULL);
    const float heights[] = {0, 0.2F, 0, 0.1F, -0.3F, 0.4F, 0, 0, 0};
    thud_height_field_def field = thud_height_field_defaults();
    field.heights = heights, field.columns = field.rows = 3;
    props[PROP_FIELD] = thud_height_field_create(&field, allocator, NULL);
}

#endif
