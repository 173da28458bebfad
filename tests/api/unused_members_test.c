// A member that would do nothing, now or until a later version, is refused rather than passed over.
#include "support/motion_kit.h"

// The call fails with these words, and leaves the world as it was.
#define assert_refused(world, failed, words)                               \
    do {                                                                   \
        uint64_t before_ = thud_world_hash(world);                         \
        assert_true(failed);                                               \
        assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, words); \
        assert_int_equal(thud_world_hash(world), before_);                 \
    } while (0)

static void a_target_needs_its_flag(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    thud_body door = add(world, body_of(THUD_KINEMATIC, thud_box(1, 1, 1), V(0, 0, 0)));
    thud_move_def move = thud_move_defaults();
    move.seconds = 1;
    move.position.y = 1, move.rotation.y = 1, move.scale.y = 2, move.pivot.x = 1;
    const struct {
        bool *flag;
        const char *words;
    } steps[] = {{&move.to_position, "position is set, but to_position is false"},
                 {&move.to_rotation, "rotation is set, but to_rotation is false"},
                 {&move.to_scale, "scale is set, but to_scale is false"},
                 {&move.about_pivot, "pivot is set, but about_pivot is false"}};
    for (size_t i = 0; i < 4; i++) {
        assert_refused(world, thud_move_start(world, door, &move), steps[i].words);
        *steps[i].flag = true;
    }
    assert_ok(thud_move_start(world, door, &move));
    thud_world_destroy(world);
}

static void a_centre_needs_its_flag(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    thud_body_def def = body_of(THUD_DYNAMIC, thud_box(1, 1, 1), V(0, 0, 0));
    def.centre.y = -0.25F;
    assert_refused(world, !thud_body_create(world, &def).id, "centre is set, but custom_centre is false");
    def.custom_centre = true;
    thud_body body = add(world, def);
    assert_ok(thud_body_set_type(world, body, THUD_STATIC));
    assert_ok(thud_body_set_type(world, body, THUD_DYNAMIC));
    assert_vec3_near(thud_body_get_state(world, body).centre, def.centre, 0);
    thud_world_destroy(world);
}

static void a_joint_takes_only_what_it_uses(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    thud_joint_def hinge = thud_joint_defaults();
    hinge.type = THUD_JOINT_HINGE;
    hinge.b = add(world, body_of(THUD_DYNAMIC, thud_box(1, 1, 1), V(0, 0, 0)));
    thud_joint_def def = hinge;
    def.limits.high = 1;
    assert_refused(world, !thud_joint_create(world, &def).id, "limits.high is set, but limits.enabled is false");
    def = hinge, def.anchor_b.x = 1;
    assert_refused(world, !thud_joint_create(world, &def).id, "anchor_b is set");
    def = hinge, def.cone_angle = 1;
    assert_refused(world, !thud_joint_create(world, &def).id, "cone_angle is set");

    thud_joint joint = thud_joint_create(world, &hinge);
    assert_refused(world, thud_joint_set_limits(world, joint, (thud_joint_limits){.low = -1}), "limits.low is set");
    assert_ok(thud_joint_set_limits(world, joint, (thud_joint_limits){0}));
    thud_world_destroy(world);
}

static void bodies_and_characters_take_only_known_events(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    thud_body_def body = body_of(THUD_KINEMATIC, thud_box(1, 1, 1), V(0, 0, 0));
    body.events = THUD_EVENTS_ALL + 1;
    assert_refused(world, !thud_body_create(world, &body).id, "events is 0x100");

    thud_character_def person = thud_character_defaults();
    person.events = THUD_EVENTS_ALL + 1;
    assert_refused(world, !thud_character_create(world, &person).body.id, "events is 0x100");
    thud_world_destroy(world);
}

static void a_world_takes_only_known_events(void **state) {
    (void)state;
    thud_error error;
    thud_world_def world = thud_world_defaults();
    world.events = THUD_EVENTS_ALL + 1;
    assert_null(thud_world_create(&world, &error));
    assert_error(error, THUD_ERROR_ARGUMENT, "events is 0x100");
}

static void draw_no_line(void *context, thud_vec3 from, thud_vec3 to, uint32_t colour) {
    (void)context, (void)from, (void)to, (void)colour;
    fail_msg("%s", "a line was drawn");
}

static void drawing_takes_only_known_flags(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    thud_draw draw = {.line = draw_no_line, .flags = UINT32_MAX};
    assert_refused(world, thud_world_draw(world, &draw), "draw.flags is 0xFFFFFFFF");
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_target_needs_its_flag),
        cmocka_unit_test(a_centre_needs_its_flag),
        cmocka_unit_test(a_joint_takes_only_what_it_uses),
        cmocka_unit_test(bodies_and_characters_take_only_known_events),
        cmocka_unit_test(a_world_takes_only_known_events),
        cmocka_unit_test(drawing_takes_only_known_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
