// Velocity in parts, the options of a walker, its smoothed pose, and very small characters.
#include "support/yard.h"

static void tells_its_velocity_in_parts(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_body deck = yard_typed_block(&yard, THUD_KINEMATIC, thud_xyz(-20, -1, -20), thud_xyz(20, 0, 20));
    assert_ok(thud_body_set_velocity(yard.world, deck, thud_xyz(2, 1, 0), thud_xyz(0, 0, 0)));
    yard_hero(&yard, 0, 0.005F, 0);
    yard_wait(&yard, 0.1F);
    assert_ok(thud_character_push(yard.world, yard.hero, thud_xyz(0, 0, 4.25F)));
    yard_run(&yard, jumping(-3, 0), 0.25F);
    thud_character_state now = hero_state(&yard);
    assert_vec3_near(now.own_velocity, thud_xyz(-3, 5 - 9.81F / 4, 0), 1e-3F);
    assert_vec3_near(now.push_velocity, thud_xyz(0, 0, 4), 1e-3F);
    assert_vec3_near(now.ground_velocity, thud_xyz(2, 1, 0), 1e-3F);
    assert_vec3_near(now.velocity, thud_add(now.own_velocity, thud_add(now.push_velocity, now.ground_velocity)), 1e-3F);
    yard_close(&yard);
}

// Quake's rule adds speed along the wish, up to a limit. Fed the whole velocity on a platform, it would run away.
static void a_loop_that_reads_accelerates_and_sets_keeps_to_its_limit(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_body deck = yard_typed_block(&yard, THUD_KINEMATIC, thud_xyz(-30, -1, -30), thud_xyz(30, 0, 30));
    assert_ok(thud_body_set_velocity(yard.world, deck, thud_xyz(3, 0, 0), thud_xyz(0, 0, 0)));
    yard_block(&yard, thud_xyz(22, 0, -9), thud_xyz(23, 5, 9));
    yard_hero(&yard, 0, 0.005F, 0);
    for (int step = 0; step < 180; step++) {
        thud_character_state now = hero_state(&yard);
        now.own_velocity.x += fminf(8 - now.own_velocity.x, 1);
        if (step == 30) now.own_velocity.y = 4;
        assert_ok(thud_character_set_velocity(yard.world, yard.hero, now.own_velocity, now.push_velocity));
        run_steps(yard.world, 1);
        if (step == 54) assert_near(hero_feet(&yard).y, 16 / (2 * YARD_GRAVITY), AIR);
        if (step == 100) assert_vec3_near(hero_state(&yard).velocity, thud_xyz(11, 0, 0), 1e-3F);
    }
    assert_between(hero_state(&yard).own_velocity.x, -3.01, 0.01); // the wall took it
    assert_int_equal(thud_character_set_velocity(yard.world, yard.hero, thud_xyz(NAN, 0, 0), thud_xyz(0, 0, 0)),
                     THUD_ERROR_ARGUMENT);
    assert_error(thud_world_error(yard.world), THUD_ERROR_ARGUMENT, "own");
    yard_close(&yard);
}

static void keeps_its_upward_speed_off_a_ramp_only_if_asked(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        Yard yard = yard_with_floor(false);
        yard_profile(&yard, (float[]){1, 0, 5, 2, 40, 2}, i & 2 ? 3 : 2);
        thud_character_def def = thud_character_defaults();
        def.launch_off_ramps = i & 1;
        yard_character(&yard, def, thud_xyz(0, 0, 0));
        yard_run(&yard, going(10, 0), 2);
        assert_near(yard.range.max.y, 2 + (i & 1) * 5 * 5 / (2 * YARD_GRAVITY), 0.1);
        yard_close(&yard);
    }
}

static void stairs_and_slow_crests_launch_nobody(void **state) {
    (void)state;
    for (int stairs = 0; stairs < 2; stairs++) {
        Yard yard = yard_with_floor(false);
        if (stairs)
            yard_stairs(&yard, 6, 0.2F, 0.3F);
        else
            yard_profile(&yard, (float[]){1, 0, 3, 1.2F, 40, 1.2F}, 3);
        thud_character_def def = thud_character_defaults();
        def.launch_off_ramps = true;
        yard_character(&yard, def, thud_xyz(0, 0, 0));
        assert_near(yard_run(&yard, going(stairs ? 9 : 1.5F, 0), 3).y, 1.2, AIR);
        assert_int_equal(yard.aloft, 0);
        yard_close(&yard);
    }
}

// Thrown at a 60 degree face, it keeps the part of its velocity along it, and climbs until gravity has used that up.
static void slides_up_a_steep_face_only_if_asked(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        Yard yard = yard_at_rate(240);
        yard_profile(&yard, (float[]){-10, -17.3205F, 10, 17.3205F}, 2);
        thud_character_def def = thud_character_defaults();
        def.slide_on_steep = i > 0;
        yard_character(&yard, def, thud_xyz(-0.19F, 0, 0));
        if (i < 2) assert_ok(thud_character_push(yard.world, yard.hero, thud_xyz(12, 0, 0)));
        thud_vec3 end = yard_run(&yard, going(i < 2 ? 0 : 12, 0), 2);
        assert_near(yard.range.max.y, i > 0 ? 6 * 6 / (2 * YARD_GRAVITY) : 0, 0.05);
        assert_true(end.y < -1);
        yard_close(&yard);
    }
}

static void a_crouch_jump_reaches_a_higher_ledge_with_a_steady_eye(void **state) {
    (void)state;
    for (int tucks = 0; tucks < 2; tucks++) {
        Yard yard = yard_with_floor(false);
        yard_block(&yard, thud_xyz(1, 0, -9), thud_xyz(20, 1.9F, 9));
        thud_character_def def = thud_character_defaults();
        def.crouch_jump = tucks;
        yard_character(&yard, def, thud_xyz(0, 0, 0));
        yard_run(&yard, jumping(2, 0), 0.25F);
        yard_run(&yard, (thud_input){.move = {2, 0, 0}, .crouch = true}, 0.25F);
        if (tucks) assert_near(thud_character_eye(yard.world, yard.hero).position.y, 1.65 + JUMP_HEIGHT, AIR);
        assert_near(yard_run(&yard, going(2, 0), 0.1F).y, tucks ? 1.9 : 1.23, tucks ? 0.2 : 0.02);
        assert_near(yard_run(&yard, going(2, 0), 1).y, tucks * 1.9, AIR);
        assert_false(hero_state(&yard).crouched);
        yard_close(&yard);
    }
}

static void shoves_another_character_by_their_masses_only_if_asked(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        Yard yard = yard_with_floor(false);
        thud_character_def def = thud_character_defaults();
        def.pushes_characters = i > 0;
        def.mass = i == 2 ? 240 : 80;
        yard_character(&yard, def, thud_xyz(0, 0, 0));
        thud_character other = yard_hero(&yard, 0.61F, 0, 0);
        yard_run(&yard, going(4, 0), 2);
        thud_vec3 theirs = thud_character_get_state(yard.world, other).position;
        assert_near(theirs.x - 0.61, i == 0 ? 0 : 8 * def.mass / (def.mass + 80), 0.1);
        assert_between(theirs.x - hero_feet(&yard).x, 0.6, 0.7);
        yard_close(&yard);
    }
}

static void its_pose_glides_up_stairs_and_ends_at_its_feet(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_stairs(&yard, 6, 0.3F, 0.5F);
    yard_hero(&yard, 0, 0.005F, 0);
    assert_ok(thud_character_look(yard.world, yard.hero, -THUD_PI / 2, 1));
    assert_ok(thud_character_steer(yard.world, yard.hero, going(3, 0)));
    thud_frame last = thud_character_pose(yard.world, yard.hero);
    for (int frame = 0; frame < 3 * 144; frame++) {
        assert_ok(thud_world_advance(yard.world, 1.0 / 144));
        thud_frame pose = thud_character_pose(yard.world, yard.hero);
        assert_between((pose.position.y - last.position.y) * 144, -1e-3, 3.5); // the stairs rise at 1.8 m/s
        if (frame > 5) assert_near((pose.position.x - last.position.x) * 144, 3, 0.01);
        last = pose;
    }
    assert_near(last.position.y, hero_feet(&yard).y, 1e-4);
    assert_vec3_near(last.front, thud_xyz(1, 0, 0), 1e-5F);
    yard_close(&yard);
}

static void a_mouse_climbs_its_own_stairs_and_is_crushed_in_place(void **state) {
    (void)state;
    Yard yard = yard_with_floor(true);
    yard_stairs(&yard, 5, 0.02F, 0.05F);
    yard_block(&yard, thud_xyz(2, 0, -9), thud_xyz(3, 0.135F, 9));
    thud_character_def def = thud_character_defaults();
    def.radius = 0.02F;
    def.height = 0.1F;
    def.crouch_height = 0.04F;
    def.eye_depth = 0.01F;
    def.step_height = 0.025F;
    yard_character(&yard, def, thud_xyz(0.5F, 0, 0));
    assert_vec3_near(yard_run(&yard, going(1, 0), 2), thud_xyz(1.975F, 0.105F, 0), 0.002F);
    assert_int_equal(yard.aloft, 0);
    yard.meshes = false;
    thud_body press = yard_typed_block(&yard, THUD_KINEMATIC, thud_xyz(1, 0.3F, -1), thud_xyz(3, 1, 1));
    yard_send(&yard, press, thud_xyz(0, -0.19F, 0), 0.5F);
    assert_vec3_near(yard_wait(&yard, 0.6F), thud_xyz(1.975F, 0.105F, 0), 0.002F);
    assert_true(hero_state(&yard).crushed_by.id == press.id);
    def.radius = 0.019F;
    assert_true(thud_character_create(yard.world, &def).body.id == 0);
    yard_close(&yard);
}

static void a_flier_hovers_follows_its_view_and_slides_along_a_ceiling(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_block(&yard, thud_xyz(-20, 6, -20), thud_xyz(20, 7, 20));
    thud_character_def def = thud_character_defaults();
    def.flying = true;
    yard_character(&yard, def, thud_xyz(0, 1, 0));
    assert_vec3_near(yard_run(&yard, jumping(0, 0), 1), thud_xyz(0, 1, 0), 1e-6F);
    assert_ok(thud_character_look(yard.world, yard.hero, 0, DEGREES(30)));
    assert_vec3_near(yard_run(&yard, (thud_input){.forward = 1, .speed = 2}, 1), thud_xyz(0, 2, -sqrtf(3)), 1e-3F);
    assert_ok(thud_character_push(yard.world, yard.hero, thud_xyz(0, -3, 0)));
    assert_near(yard_wait(&yard, 1).y, 2 - 3 * 3 / (2 * 15.), 0.03);
    assert_vec3_near(yard_run(&yard, (thud_input){.move = {2, 3, 0}}, 2), thud_xyz(4, 4.2F, -sqrtf(3)), AIR);
    def = thud_character_get_def(yard.world, yard.hero);
    def.flying = false;
    assert_ok(thud_character_set_def(yard.world, yard.hero, &def));
    assert_near(yard_wait(&yard, 1.5F).y, 0, AIR);
    yard_close(&yard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_its_velocity_in_parts),
        cmocka_unit_test(a_loop_that_reads_accelerates_and_sets_keeps_to_its_limit),
        cmocka_unit_test(keeps_its_upward_speed_off_a_ramp_only_if_asked),
        cmocka_unit_test(stairs_and_slow_crests_launch_nobody),
        cmocka_unit_test(slides_up_a_steep_face_only_if_asked),
        cmocka_unit_test(a_crouch_jump_reaches_a_higher_ledge_with_a_steady_eye),
        cmocka_unit_test(shoves_another_character_by_their_masses_only_if_asked),
        cmocka_unit_test(its_pose_glides_up_stairs_and_ends_at_its_feet),
        cmocka_unit_test(a_mouse_climbs_its_own_stairs_and_is_crushed_in_place),
        cmocka_unit_test(a_flier_hovers_follows_its_view_and_slides_along_a_ceiling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
