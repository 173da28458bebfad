// A monkey's life, and what must hold after each of its calls.
#ifndef SUPPORT_MONKEY_CHECKS_H
#define SUPPORT_MONKEY_CHECKS_H

#include "support/monkey_calls.h"

#define monkey_assert(monkey, condition)                                                                   \
    do {                                                                                                   \
        if (!(condition))                                                                                  \
            fail_msg("seed %u, call %u (%s): not %s", (unsigned)(monkey)->seed, (unsigned)(monkey)->calls, \
                     (monkey)->last_call, #condition);                                                     \
    } while (0)

// THUD_SEEDS=first,count tries other seeds, or more of them.
static inline void for_each_seed(uint32_t count, void (*trial)(uint32_t seed)) {
    uint32_t first = 1;
    char *rest = getenv("THUD_SEEDS");
    if (rest) first = (uint32_t)strtoul(rest, &rest, 10), count = *rest ? (uint32_t)strtoul(rest + 1, NULL, 10) : 1;
    for (uint32_t seed = first; seed < first + count; seed++) trial(seed);
}

// The seed also chooses the rate, the substeps and the wildness. `def` gives the rest.
static inline Monkey *monkey_create(uint32_t seed, thud_world_def def) {
    static const float rates[] = {60, 60, 60, 20, 240, 1, 10000};
    static const uint32_t wildness[] = {0, 5, 20, 80};
    Monkey *monkey = calloc(1, sizeof *monkey);
    monkey->chance.state = monkey->seed = seed;
    monkey->last_call = "none", monkey->wildness = wildness[seed % LENGTH_OF(wildness)];
    def.rate = rates[seed % LENGTH_OF(rates)], def.substeps = seed % 5 ? 4 : 1 + seed / 5 % 8;
    monkey->world = thud_world_create(&def, NULL);
    make_props(monkey->props, NULL);
    thud_body_def floor = thud_body_defaults();
    floor.shape = seed % 3 ? thud_box(40, 0.2F, 40) : thud_plane();
    thud_body_create(monkey->world, &floor);
    return monkey;
}

static inline void monkey_destroy(Monkey *monkey) {
    thud_world_destroy(monkey->world);
    for (uint32_t i = 0; i < PROP_COUNT; i++) thud_shape_release(&monkey->props[i]);
    free(monkey);
}

static inline bool is_within(thud_vec3 v, float limit) {
    return fabsf(v.x) <= limit && fabsf(v.y) <= limit && fabsf(v.z) <= limit;
}

static inline void check_touch_event(Monkey *monkey, const thud_event *event) {
    Couple couple = event->a.id < event->b.id ? (Couple){event->a.id, event->b.id} : (Couple){event->b.id, event->a.id};
    uint32_t at = 0;
    while (at < monkey->touch_count && memcmp(&monkey->touches[at], &couple, sizeof couple) != 0) at++;
    bool begun = at < monkey->touch_count;
    monkey_assert(monkey, begun == (event->kind != THUD_EVENT_BEGIN) && at < MONKEY_TOUCHES);
    if (event->kind == THUD_EVENT_BEGIN) monkey->touches[monkey->touch_count++] = couple;
    if (event->kind == THUD_EVENT_END) monkey->touches[at] = monkey->touches[--monkey->touch_count];
}

static inline void check_events(Monkey *monkey) {
    thud_events events = thud_world_events(monkey->world);
    for (size_t i = 0; i < events.count; i++) {
        const thud_event *event = &events.items[i];
        monkey->digest = monkey->digest * 31 + event->kind + 3 * event->a.id + 5 * event->b.id;
        monkey_assert(monkey, is_within(event->point, FLT_MAX) && is_within(event->normal, 1.01F));
        monkey_assert(monkey, isfinite(event->speed) && isfinite(event->impulse));
        if (event->kind <= THUD_EVENT_END) check_touch_event(monkey, event);
    }
}

static inline void check_body_is_found(Monkey *monkey, thud_body body) {
    thud_body_def def = thud_body_get_def(monkey->world, body);
    // Floats are too coarse for so small a probe against a shape of kilometres.
    thud_aabb box = thud_shape_bounds(def.shape, (thud_transform){{0, 0, 0}, def.rotation, def.scale});
    if (!def.layers || def.disabled || !is_within(thud_sub(box.max, box.min), 1000)) return;
    thud_hit hits[MONKEY_BODIES + 1];
    size_t count = thud_overlap(monkey->world, thud_sphere(0.25F), thud_transform_at(def.position),
                                &(thud_filter){.kinds = THUD_FIND_SOLID | THUD_FIND_SENSORS}, hits, LENGTH_OF(hits));
    bool found = false;
    for (size_t i = 0; i < count; i++) found |= hits[i].body.id == body.id;
    monkey_assert(monkey, found);
}

static inline void check_body(Monkey *monkey, thud_body body) {
    thud_body_state state = thud_body_get_state(monkey->world, body);
    thud_quat q = state.rotation;
    monkey_assert(monkey, fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-4F);
    monkey_assert(monkey, is_within(state.centre, FLT_MAX) && isfinite(state.mass));
    monkey_assert(monkey, is_within(thud_body_draw_transform(monkey->world, body).position, FLT_MAX));
    monkey_assert(monkey, is_within(state.velocity, FLT_MAX) && is_within(state.spin, FLT_MAX));
    if (state.type == THUD_CHARACTER) {
        thud_vec3 feet = thud_character_get_state(monkey->world, (thud_character){body}).position;
        monkey_assert(monkey, is_within(feet, THUD_MAX_COORDINATE));
        monkey_assert(monkey, is_within(thud_character_eye(monkey->world, (thud_character){body}).position, FLT_MAX));
        monkey_assert(monkey, is_within(thud_character_pose(monkey->world, (thud_character){body}).position, FLT_MAX));
        return;
    }
    monkey_assert(monkey, is_within(state.position, THUD_MAX_COORDINATE));
    if (state.type != THUD_DYNAMIC) return;
    const float rounding = 1.00001F;
    monkey_assert(monkey, is_within(state.velocity, rounding * THUD_MAX_SPEED));
    monkey_assert(monkey, is_within(state.spin, rounding * THUD_MAX_SPIN));
}

static inline void check_bodies_and_joints(Monkey *monkey) {
    thud_body bodies[MONKEY_BODIES + 1];
    size_t count = thud_world_bodies(monkey->world, bodies, LENGTH_OF(bodies)), awake = 0;
    for (size_t i = 0; i < count; i++) {
        thud_body_state state = thud_body_get_state(monkey->world, bodies[i]);
        awake += state.awake && state.type == THUD_DYNAMIC;
        check_body(monkey, bodies[i]);
        if (i % 8 == monkey->calls % 8 && is_within(state.position, THUD_MAX_COORDINATE))
            check_body_is_found(monkey, bodies[i]);
    }
    monkey_assert(monkey, thud_world_stats(monkey->world).awake == awake);
    thud_joint joints[MONKEY_JOINTS];
    count = thud_world_joints(monkey->world, joints, MONKEY_JOINTS);
    for (size_t i = 0; i < count; i++) {
        thud_joint_state state = thud_joint_get_state(monkey->world, joints[i]);
        monkey_assert(monkey, thud_body_exists(monkey->world, state.b));
        monkey_assert(monkey, is_within(state.force, FLT_MAX) && is_within(state.torque, FLT_MAX));
        monkey_assert(monkey, isfinite(state.coordinate));
    }
}

// Makes one call with no more checks than those of its events.
static inline thud_result monkey_call(Monkey *monkey) {
    const MonkeyCall *call = any_call(monkey);
    uint64_t steps = thud_world_step_count(monkey->world);
    monkey->calls++, monkey->last_call = call->name;
    thud_result result = call->make(monkey);
    if (thud_world_step_count(monkey->world) != steps) check_events(monkey);
    monkey->digest = monkey->digest * 31 + result;
    return result;
}

static inline thud_result monkey_call_checked(Monkey *monkey, uint64_t *hash) {
    thud_result result = monkey_call(monkey);
    uint64_t before = *hash;
    *hash = thud_world_hash(monkey->world);
    bool stepped = result == THUD_ERROR_MEMORY && strcmp(monkey->last_call, "step") == 0;
    if ((result != THUD_OK && !stepped) || strcmp(monkey->last_call, "query") == 0)
        monkey_assert(monkey, *hash == before);
    check_bodies_and_joints(monkey);
    return result;
}

// Leaves the world alone for long enough that things fall asleep.
static inline void monkey_rest(Monkey *monkey) {
    monkey->last_call = "rest";
    for (int i = 0; i < 45; i++) {
        monkey_assert(monkey, thud_world_step(monkey->world) == THUD_OK);
        check_events(monkey);
    }
}

// Every touch that has begun ends when everything goes.
static inline void monkey_clear(Monkey *monkey) {
    monkey->last_call = "clear";
    for (thud_body body; thud_world_bodies(monkey->world, &body, 1);) assert_ok(thud_body_destroy(monkey->world, body));
    assert_ok(thud_world_clear_bounds(monkey->world));
    assert_ok(thud_world_step(monkey->world));
    check_events(monkey);
    thud_stats stats = thud_world_stats(monkey->world);
    monkey_assert(monkey, stats.bodies + stats.awake + stats.joints + stats.contacts == 0);
    monkey_assert(monkey, monkey->touch_count == 0);
}

#endif
