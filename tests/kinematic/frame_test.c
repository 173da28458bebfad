#include "support/motion_kit.h"

static thud_vec3 through(const float m[16], thud_vec3 p) {
    return V(m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12], m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
             m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]);
}

static void assert_orthonormal(thud_frame frame) {
    assert_near(thud_length(frame.front), 1, 1e-6);
    assert_near(thud_length(frame.right), 1, 1e-6);
    assert_near(thud_dot(frame.front, frame.right), 0, 1e-6);
    assert_vec3_near(thud_cross(frame.right, frame.front), frame.up, 1e-6);
}

static void turns_follow_the_right_hand_rule(void **state) {
    (void)state;
    thud_frame frame = thud_frame_at(V(1, 2, 3));
    assert_ok(thud_frame_yaw(&frame, THUD_PI / 2, NULL));
    assert_vec3_near(frame.front, V(-1, 0, 0), 1e-6);
    assert_ok(thud_frame_pitch(&frame, THUD_PI / 2, NULL));
    assert_vec3_near(frame.front, V(0, 1, 0), 1e-6);
    assert_vec3_near(frame.up, V(1, 0, 0), 1e-6);
    assert_ok(thud_frame_roll(&frame, THUD_PI / 2, NULL));
    assert_vec3_near(frame.right, V(-1, 0, 0), 1e-6);
    assert_ok(thud_frame_move(&frame, 5, 2, 1, NULL));
    assert_vec3_near(frame.position, V(-1, 7, 2), 1e-5);
}

static void turns_and_orbits_about_any_axis(void **state) {
    (void)state;
    thud_frame frame = thud_frame_at(V(3, 0, 0));
    assert_ok(thud_frame_turn(&frame, V(7, 7, 7), 2 * THUD_PI / 3, NULL));
    assert_vec3_near(frame.right, V(0, 1, 0), 1e-6);
    assert_vec3_near(frame.position, V(3, 0, 0), 0);
    assert_ok(thud_frame_orbit(&frame, V(1, 0, 0), V(0, 0, 1e-20), THUD_PI / 2, NULL));
    assert_vec3_near(frame.position, V(1, 2, 0), 1e-6);
    assert_vec3_near(frame.right, V(-1, 0, 0), 1e-6);
}

static void stays_orthonormal_after_a_million_turns(void **state) {
    (void)state;
    thud_result (*const turns[])(thud_frame *, float, thud_error *) = {thud_frame_yaw, thud_frame_pitch,
                                                                       thud_frame_roll};
    Chance chance = {1};
    thud_frame frame = thud_frame_at(V(0, 0, 0));
    for (int i = 0; i < 1000000; i++) turns[i % 3](&frame, chance_between(&chance, -1, 1), NULL);
    assert_orthonormal(frame);
}

static void looks_at_any_point(void **state) {
    (void)state;
    thud_vec3 targets[] = {V(4, 1, -2), V(0, 9, 0), V(0, -9, 0), V(1e-3, 5, 0), V(0, 0, 5)};
    for (size_t i = 0; i < 5; i++) {
        thud_frame frame = thud_frame_at(V(0, 0, 0));
        assert_ok(thud_frame_look_at(&frame, targets[i], V(0, 1, 0), NULL));
        assert_orthonormal(frame);
        assert_vec3_near(frame.front, thud_normalize(targets[i]), 1e-6);
        assert_near(frame.right.y, 0, 1e-6);
        assert_between(frame.up.y, -1e-6, 1);
    }
}

static void its_heading_rebuilds_it(void **state) {
    (void)state;
    Chance chance = {3};
    for (int i = 0; i < 200; i++) {
        thud_frame frame = thud_frame_at(V(0, 0, 0)), rebuilt = frame;
        thud_vec3 turns = chance_vector(&chance, 9);
        thud_frame_yaw(&frame, turns.x, NULL);
        thud_frame_pitch(&frame, i % 10 ? turns.y : copysignf(THUD_PI / 2, turns.y), NULL);
        thud_frame_roll(&frame, turns.z, NULL);
        thud_heading heading = thud_frame_heading(frame);
        thud_frame_yaw(&rebuilt, heading.yaw, NULL);
        thud_frame_pitch(&rebuilt, heading.pitch, NULL);
        thud_frame_roll(&rebuilt, heading.roll, NULL);
        assert_vec3_near(rebuilt.front, frame.front, 1e-5);
        assert_vec3_near(rebuilt.up, frame.up, 1e-4);
    }
}

static void conversions_and_matrices_agree(void **state) {
    (void)state;
    Chance chance = {2};
    for (int i = 0; i < 200; i++) {
        thud_transform place = thud_transform_at(chance_vector(&chance, 10));
        place.rotation = chance_rotation(&chance);
        thud_frame frame = thud_frame_from_transform(place);
        place.scale = V(2, -0.5, 3);
        assert_ok(thud_frame_scale(&frame, place.scale, NULL));
        thud_vec3 own = chance_vector(&chance, 3), point = thud_transform_point(place, own);
        thud_vec3 direction = thud_rotate(place.rotation, own);
        assert_vec3_near(thud_frame_point_to_world(frame, own), point, 1e-4);
        assert_vec3_near(thud_frame_point_to_local(frame, point), own, 1e-4);
        assert_vec3_near(thud_frame_direction_to_world(frame, own), direction, 1e-5);
        assert_vec3_near(thud_frame_direction_to_local(frame, direction), own, 1e-5);
        assert_vec3_near(thud_transform_point(thud_frame_transform(frame), own), point, 1e-4);

        float matrix[16];
        thud_frame_world_matrix(frame, matrix);
        assert_vec3_near(through(matrix, own), point, 1e-4);
        thud_frame_view_matrix(frame, matrix);
        assert_vec3_near(through(matrix, thud_add(frame.position, direction)), own, 1e-4);
        assert_true(matrix[3] == 0 && matrix[7] == 0 && matrix[11] == 0 && matrix[15] == 1);
    }
}

static void bad_input_changes_nothing(void **state) {
    (void)state;
    thud_frame before = thud_frame_at(V(1, 2, 3)), frame = before, blank = {0};
    thud_error error;
    assert_int_equal(thud_frame_turn(&frame, V(0, 0, 0), 1, &error), THUD_ERROR_ARGUMENT);
    assert_error(error, THUD_ERROR_ARGUMENT, "axis is zero");
    assert_int_equal(thud_frame_scale(&frame, V(1, 0, 1), &error), THUD_ERROR_ARGUMENT);
    assert_error(error, THUD_ERROR_ARGUMENT, "factors");
    assert_int_equal(thud_frame_yaw(&frame, NAN, &error), THUD_ERROR_ARGUMENT);
    assert_error(error, THUD_ERROR_ARGUMENT, "angle");
    assert_int_equal(thud_frame_move(&frame, 1, INFINITY, 0, &error), THUD_ERROR_ARGUMENT);
    assert_error(error, THUD_ERROR_ARGUMENT, "right");
    assert_int_equal(thud_frame_look_at(&frame, frame.position, V(0, 1, 0), &error), THUD_ERROR_ARGUMENT);
    assert_error(error, THUD_ERROR_ARGUMENT, "own position");
    assert_int_equal(thud_frame_orbit(&frame, V(NAN, 0, 0), V(0, 1, 0), 1, &error), THUD_ERROR_ARGUMENT);
    assert_error(error, THUD_ERROR_ARGUMENT, "pivot");
    assert_memory_equal(&frame, &before, sizeof frame);
    assert_int_equal(thud_frame_roll(&blank, 1, &error), THUD_ERROR_ARGUMENT);
    assert_error(error, THUD_ERROR_ARGUMENT, "thud_frame_at");
    assert_int_equal(thud_frame_pitch(NULL, 1, NULL), THUD_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_follow_the_right_hand_rule),
        cmocka_unit_test(turns_and_orbits_about_any_axis),
        cmocka_unit_test(stays_orthonormal_after_a_million_turns),
        cmocka_unit_test(looks_at_any_point),
        cmocka_unit_test(its_heading_rebuilds_it),
        cmocka_unit_test(conversions_and_matrices_agree),
        cmocka_unit_test(bad_input_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
