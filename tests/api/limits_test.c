// Each stated limit of worlds, bodies and joints is allowed. Past it, and for other bad input, comes an error that
// names the argument, and nothing changes.
#include "support/bodies.h"

// A float in a definition, and the range that it may take.
typedef struct Range {
    const char *name;
    size_t offset;
    float low, high;
} Range;

#define RANGE(Type, member, part, low, high) \
    { #member, offsetof(Type, member) + (part) * sizeof(float), low, high }

enum { LEGAL_TRIES = 2, TRIES = 6 };

static void put_try(void *def, const Range *range, int which) {
    const float tries[TRIES] = {
        range->low, range->high, nextafterf(range->low, -INFINITY), nextafterf(range->high, INFINITY), NAN, INFINITY};
    memcpy((char *)def + range->offset, &tries[which], sizeof(float));
}

static void assert_refused(const thud_world *world, uint64_t hash, thud_result code, const char *words) {
    assert_error(thud_world_error(world), code, words);
    assert_int_equal(thud_world_hash(world), hash);
}

static void a_bodys_numbers_have_their_ranges(void **state) {
    (void)state;
    static const Range ranges[] = {RANGE(thud_body_def, position, 1, -THUD_MAX_COORDINATE, THUD_MAX_COORDINATE),
                                   RANGE(thud_body_def, velocity, 0, -THUD_MAX_SPEED, THUD_MAX_SPEED),
                                   RANGE(thud_body_def, spin, 2, -THUD_MAX_SPIN, THUD_MAX_SPIN),
                                   RANGE(thud_body_def, friction, 0, 0, 1e3F),
                                   RANGE(thud_body_def, bounce, 0, 0, 1),
                                   RANGE(thud_body_def, rolling_resistance, 0, 0, 1e3F),
                                   RANGE(thud_body_def, mass, 0, 1e-9F, 1e15F),
                                   RANGE(thud_body_def, centre, 0, -THUD_MAX_COORDINATE, THUD_MAX_COORDINATE),
                                   RANGE(thud_body_def, gravity_scale, 0, -1e3F, 1e3F),
                                   RANGE(thud_body_def, linear_damping, 0, 0, 1e4F),
                                   RANGE(thud_body_def, angular_damping, 0, 0, 1e4F),
                                   RANGE(thud_body_def, slide, 0, 0, 10)};
    for (size_t i = 0; i < TRIES * (sizeof ranges / sizeof *ranges); i++) {
        thud_world *world = world_with_floor();
        thud_body_def def = crate_def(0, 0.5F, 0);
        def.custom_centre = true;
        put_try(&def, &ranges[i / TRIES], (int)(i % TRIES));
        uint64_t hash = thud_world_hash(world);
        thud_body body = thud_body_create(world, &def);
        assert_int_equal(body.id != 0, i % TRIES < LEGAL_TRIES);
        if (!body.id) assert_refused(world, hash, THUD_ERROR_ARGUMENT, ranges[i / TRIES].name);
        run_steps(world, 3);
        assert_between(position_of(world, body).y, -THUD_MAX_COORDINATE, THUD_MAX_COORDINATE);
        thud_world_destroy(world);
    }
}

static void a_joints_numbers_have_their_ranges(void **state) {
    (void)state;
    static const Range ranges[] = {RANGE(thud_joint_def, anchor, 0, -THUD_MAX_COORDINATE, THUD_MAX_COORDINATE),
                                   RANGE(thud_joint_def, limits.low, 0, -THUD_PI, THUD_PI),
                                   RANGE(thud_joint_def, limits.high, 0, 0, THUD_PI),
                                   RANGE(thud_joint_def, motor.speed, 0, -1e4F, 1e4F),
                                   RANGE(thud_joint_def, motor.strength, 0, 0, 1e20F),
                                   RANGE(thud_joint_def, spring.frequency, 0, 0, 1e4F),
                                   RANGE(thud_joint_def, spring.damping, 0, 0, 1e3F),
                                   RANGE(thud_joint_def, spring.target, 0, -1e6F, 1e6F),
                                   RANGE(thud_joint_def, cone_angle, 0, 0, THUD_PI),
                                   RANGE(thud_joint_def, break_force, 0, 0, 1e20F),
                                   RANGE(thud_joint_def, break_torque, 0, 0, 1e20F)};
    for (size_t i = 0; i < TRIES * (sizeof ranges / sizeof *ranges); i++) {
        thud_world *world = world_with_floor();
        thud_joint_def def = thud_joint_defaults();
        def.b = add_body(world, crate_def(0, 1, 0)), def.limits = (thud_joint_limits){true, 0, THUD_PI};
        put_try(&def, &ranges[i / TRIES], (int)(i % TRIES));
        uint64_t hash = thud_world_hash(world);
        thud_joint joint = thud_joint_create(world, &def);
        assert_int_equal(joint.id != 0, i % TRIES < LEGAL_TRIES);
        if (!joint.id) assert_refused(world, hash, THUD_ERROR_ARGUMENT, ranges[i / TRIES].name);
        run_steps(world, 3);
        assert_between(position_of(world, def.b).y, -THUD_MAX_COORDINATE, THUD_MAX_COORDINATE);
        thud_world_destroy(world);
    }
}

static void try_world(thud_world_def def, bool legal, const char *name) {
    thud_error error = {0};
    thud_world *world = thud_world_create(&def, &error);
    assert_int_equal(world != NULL, legal);
    if (!legal) assert_error(error, THUD_ERROR_ARGUMENT, name);
    thud_world_destroy(world);
}

static void a_worlds_numbers_have_their_ranges(void **state) {
    (void)state;
    static const Range ranges[] = {RANGE(thud_world_def, gravity, 1, -1e5F, 1e5F),
                                   RANGE(thud_world_def, rate, 0, 1, 1e4F)};
    for (int i = 0; i < 2 * TRIES; i++) {
        thud_world_def def = thud_world_defaults();
        put_try(&def, &ranges[i / TRIES], i % TRIES);
        try_world(def, i % TRIES < LEGAL_TRIES, ranges[i / TRIES].name);
    }
    const char *const names[] = {"substeps", "max_catch_up", "threads"};
    const uint32_t highest[] = {64, 100000, THUD_MAX_THREADS};
    for (int i = 0; i < 12; i++) {
        thud_world_def def = thud_world_defaults();
        uint32_t *counts[] = {&def.substeps, &def.max_catch_up, &def.threads};
        *counts[i / 4] = (uint32_t[]){1, highest[i / 4], 0, highest[i / 4] + 1}[i % 4];
        try_world(def, i % 4 < LEGAL_TRIES, names[i / 4]);
    }
    try_world((thud_world_def){0}, false, "thud_world_defaults");
}

static void refuse_body(thud_world *world, thud_body existing, thud_body_def def, const char *words) {
    uint64_t hash = thud_world_hash(world);
    assert_int_equal(thud_body_create(world, &def).id, 0);
    assert_refused(world, hash, THUD_ERROR_ARGUMENT, words);
    assert_int_equal(thud_body_set_def(world, existing, &def), THUD_ERROR_ARGUMENT);
    assert_refused(world, hash, THUD_ERROR_ARGUMENT, words);
}

static void a_body_that_makes_no_sense_is_told_what_to_do(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    const thud_body_def crate = crate_def(0, 0.5F, 0);
    thud_body body = add_body(world, crate);
    thud_height_field_def field = thud_height_field_defaults();
    field.heights = (const float[]){0, 0, 0, 0}, field.columns = field.rows = 2;
    thud_body_def def = body_def(THUD_DYNAMIC, thud_height_field_create(&field, NULL, NULL), 0, 0, 0);
    refuse_body(world, body, def, "use a hull or a compound");
    thud_shape_release(&def.shape);
    refuse_body(world, body, def, "shape");
    def.shape = thud_plane(), refuse_body(world, body, def, "use a box");
    def.shape = thud_box(1, THUD_MIN_SIZE / 2, 1), refuse_body(world, body, def, "shape");
    def.shape = thud_box(1, 2 * THUD_MAX_COORDINATE, 1), refuse_body(world, body, def, "shape");
    def = crate, def.mass = 0, refuse_body(world, body, def, "make it static or kinematic");
    def = crate, def.density = -1, refuse_body(world, body, def, "density");
    def = crate, def.inertia.x = 1, refuse_body(world, body, def, "use locks");
    def = crate, def.scale.y = 0, refuse_body(world, body, def, "scale");
    def = crate, def.rotation.w = 0, refuse_body(world, body, def, "rotation");
    def = crate, def.locks = 64, refuse_body(world, body, def, "locks");
    def = crate, def.type = THUD_PROJECTILE, def.sensor = true, refuse_body(world, body, def, "sensor");
    def = crate, def.type = THUD_CHARACTER, refuse_body(world, body, def, "thud_character_create");
    def = floor_def(), def.velocity.x = 1, refuse_body(world, body, def, "make it kinematic");
    refuse_body(world, body, (thud_body_def){.shape = crate.shape}, "thud_body_defaults");
    thud_world_destroy(world);
}

static void count_error(void *count, const thud_error *error) { *(int *)count += error->code != THUD_OK; }

#define assert_call_refused(call, code, words)    \
    do {                                          \
        assert_int_equal(call, code);             \
        assert_refused(world, hash, code, words); \
    } while (0)

static void bad_calls_are_refused_and_heard(void **state) {
    (void)state;
    int heard = 0;
    thud_world_def def = thud_world_defaults();
    def.on_error = count_error, def.error_context = &heard;
    thud_world *world = thud_world_create(&def, NULL);
    thud_body floor = add_body(world, floor_def()), gone = add_body(world, crate_def(0, 0, 0));
    assert_ok(thud_body_destroy(world, gone));
    thud_body crate = add_body(world, crate_def(0, 0.5F, 0));
    thud_joint_def weld = thud_joint_defaults();
    weld.type = THUD_JOINT_FIXED, weld.b = crate;
    thud_joint joint = add_joint(world, weld);
    uint64_t hash = thud_world_hash(world);
    assert_int_equal(thud_world_error(world).code, THUD_OK);
    assert_call_refused(thud_body_add_force(world, crate, thud_xyz(NAN, 0, 0)), THUD_ERROR_ARGUMENT, "force");
    assert_call_refused(thud_body_add_impulse(world, crate, thud_xyz(2e20F, 0, 0)), THUD_ERROR_ARGUMENT, "impulse");
    assert_call_refused(thud_body_add_torque(world, floor, ZERO), THUD_ERROR_ARGUMENT, "make it dynamic");
    assert_call_refused(thud_body_wake(world, gone), THUD_ERROR_HANDLE, "stale");
    assert_call_refused(thud_body_set_type(world, (thud_body){0}, THUD_STATIC), THUD_ERROR_HANDLE, "null");
    assert_call_refused(thud_world_advance(world, -1), THUD_ERROR_ARGUMENT, "seconds");
    assert_call_refused(thud_world_set_bounds(world, 1, 0, -1, 1), THUD_ERROR_ARGUMENT, "must be less than max");
    assert_call_refused(thud_joint_set_motor(world, joint, (thud_joint_motor){1, 1}), THUD_ERROR_ARGUMENT, "fixed");
    assert_call_refused(thud_joint_destroy(world, (thud_joint){joint.id + 1}), THUD_ERROR_HANDLE, "stale");
    weld.a = crate;
    assert_int_equal(thud_joint_create(world, &weld).id, 0);
    assert_refused(world, hash, THUD_ERROR_ARGUMENT, "same body");
    assert_int_equal(heard, 10);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bodys_numbers_have_their_ranges),
        cmocka_unit_test(a_joints_numbers_have_their_ranges),
        cmocka_unit_test(a_worlds_numbers_have_their_ranges),
        cmocka_unit_test(a_body_that_makes_no_sense_is_told_what_to_do),
        cmocka_unit_test(bad_calls_are_refused_and_heard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
