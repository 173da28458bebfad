// Each thing in the playground does what it is there to show, when worked by a player's keys.
#include "app/harness.h"

#include "window/numbers.h"

static thud_body_state state_of(const Harness *harness, const char *name) {
    assert_true(thud_body_exists(world_of(harness), named(harness, name)));
    return thud_body_get_state(world_of(harness), named(harness, name));
}

static void stand_at(Harness *harness, thud_vec3 feet, thud_vec3 target) {
    assert_ok(thud_character_teleport(world_of(harness), harness->session.game.player, feet));
    thud_vec3 way = thud_sub(target, raised(feet, 1.65f));
    thud_character_look(world_of(harness), harness->session.game.player, atan2f(-way.x, -way.z),
                        atan2f(way.y, hypotf(way.x, way.z)));
    pass_seconds(harness, 0.2f);
}

static size_t joint_count(const Harness *harness) { return thud_world_joints(world_of(harness), NULL, 0); }

static void the_car_breaks_the_fence_and_a_rewind_mends_it(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, "playground");
    const Game *game = &harness.session.game;
    size_t pickets = joint_count(&harness);
    tap(&harness, GLFW_KEY_E);
    assert_int_equal(game_vehicle(game).body.id, 0); // Too far away.
    thud_vec3 parked = state_of(&harness, "car").position;
    stand_at(&harness, thud_xyz(parked.x + 2, 0.02f, parked.z), parked);
    tap(&harness, GLFW_KEY_E);
    assert_int_equal(game_vehicle(game).body.id, named(&harness, "car").id);
    hold(&harness, GLFW_KEY_W, 3.6f);
    assert_true(state_of(&harness, "car").position.z < -6);
    assert_in_range(joint_count(&harness), 4, pickets - 4);
    assert_true(state_of(&harness, "barrel 2").position.z < -5);

    tap(&harness, GLFW_KEY_E);
    pass_seconds(&harness, 3);
    assert_int_equal(game_vehicle(game).body.id, 0);
    assert_true(player_of(&harness).grounded);
    assert_true(thud_vehicle_get_state(world_of(&harness), (thud_vehicle){named(&harness, "car")}).input.brake == 1);

    hold(&harness, GLFW_KEY_R, 2.3f);
    assert_int_equal(game_vehicle(game).body.id, named(&harness, "car").id);
    assert_int_equal(joint_count(&harness), pickets);
    input_set_button(&harness.input, GLFW_KEY_D, true);
    hold(&harness, GLFW_KEY_W, 0.8f);
    assert_true(state_of(&harness, "car").velocity.x > 1);
    session_draw(&harness.session, 640, 360);
    assert_true(harness.session.picture.camera.position.z > state_of(&harness, "car").position.z + 3);
    session_free(&harness.session);
}

static void an_overturned_car_can_be_righted(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, "playground");
    thud_transform roof_down = {{-3.5f, 0.8f, 19}, thud_quat_about(thud_xyz(0, 0, 1), THUD_PI), {1, 1, 1}};
    assert_ok(thud_body_teleport(world_of(&harness), named(&harness, "car"), roof_down));
    stand_at(&harness, thud_xyz(-1.5f, 0.02f, 19), roof_down.position);
    tap(&harness, GLFW_KEY_E);
    pass_seconds(&harness, 0.5f);
    tap(&harness, GLFW_KEY_SPACE);
    pass_seconds(&harness, 2);
    assert_int_equal(thud_vehicle_get_state(world_of(&harness), game_vehicle(&harness.session.game)).wheels_grounded,
                     4);
    session_free(&harness.session);
}

static void a_barrel_is_carried_thrown_and_caught_again_by_a_rewind(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, "playground");
    const Grip *grip = &harness.session.game.grip;
    thud_vec3 start = state_of(&harness, "barrel 11").position;
    stand_at(&harness, thud_xyz(start.x - 2, 0.02f, start.z), start);
    tap(&harness, GLFW_KEY_E);
    assert_int_equal(grip->body.id, named(&harness, "barrel 11").id);
    thud_character_look(world_of(&harness), harness.session.game.player, THUD_PI, 0);
    pass_seconds(&harness, 1.5f);
    thud_vec3 held = state_of(&harness, "barrel 11").position;
    assert_vec3_near(held, thud_add(player_of(&harness).position, thud_xyz(0, 1.15f, 2)), 0.15f);
    tap(&harness, GLFW_KEY_E);
    pass_seconds(&harness, 0.5f);
    assert_int_equal(grip->joint.id, 0);
    assert_near(state_of(&harness, "barrel 11").position.z - held.z, 7.5, 0.3);

    hold(&harness, GLFW_KEY_R, 0.4f);
    pass_seconds(&harness, 0.5f);
    assert_vec3_near(state_of(&harness, "barrel 11").position, held, 0.05f);
    tap(&harness, GLFW_KEY_Q);
    pass_seconds(&harness, 1);
    assert_true(state_of(&harness, "barrel 11").position.y < 0.6f);
    assert_false(
        thud_body_is_ignored(world_of(&harness), harness.session.game.player.body, named(&harness, "barrel 11")));
    session_free(&harness.session);
}

static void the_raft_bears_a_player_who_can_also_swim_ashore(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, "playground");
    thud_vec3 raft = state_of(&harness, "raft").position;
    stand_at(&harness, raised(raft, 0.5f), thud_xyz(raft.x, 1, -20));
    pass_seconds(&harness, 2);
    assert_int_equal(player_of(&harness).ground.id, named(&harness, "raft").id);
    assert_true(player_of(&harness).position.y > -0.25f);
    stand_at(&harness, thud_xyz(18, -2, -3), thud_xyz(18, 0, 20));
    assert_int_equal(player_of(&harness).footing, THUD_IN_WATER);
    hold(&harness, GLFW_KEY_W, 4.5f);
    assert_true(player_of(&harness).grounded && player_of(&harness).position.y > -0.01f);
    session_free(&harness.session);
}

static void belts_carry_and_ice_is_slippery(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, "playground");
    thud_vec3 parcel = state_of(&harness, "parcel 1").position;
    stand_at(&harness, thud_xyz(-24, 0.03f, -20), thud_xyz(0, 1.65f, -20));
    hold(&harness, GLFW_KEY_W, 1);
    assert_near(player_of(&harness).velocity.x, 2.5, 0.1); // The ice's traction, for a second.
    assert_near(state_of(&harness, "parcel 1").position.z - parcel.z, -1.5 * 1.2, 0.3);
    session_free(&harness.session);
}

static void the_updraught_leads_to_the_planet(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, "playground");
    thud_vec3 planet = state_of(&harness, "planet").position;
    stand_at(&harness, thud_xyz(planet.x, 0.02f, planet.z + 3), thud_xyz(planet.x, 1.65f, planet.z));
    hold(&harness, GLFW_KEY_W, 0.4f);
    pass_seconds(&harness, 3);
    assert_int_equal(player_of(&harness).ground.id, named(&harness, "planet").id);
    assert_true(player_of(&harness).up.y < -0.9f);
    hold(&harness, GLFW_KEY_W, 1.5f);
    assert_true(player_of(&harness).grounded && player_of(&harness).up.y > -0.5f);
    assert_near(distance_between(state_of(&harness, "cargo 1").position, planet), 4.4, 0.05);

    thud_vec3 outwards = thud_normalize(thud_sub(state_of(&harness, "launch pad").position, planet));
    thud_character_teleport(world_of(&harness), harness.session.game.player,
                            thud_add(planet, thud_scale(outwards, 5.2f)));
    pass_seconds(&harness, 1);
    tap(&harness, GLFW_KEY_SPACE);
    pass_seconds(&harness, 2);
    assert_true(player_of(&harness).grounded && player_of(&harness).position.y < 0.1f);
    session_free(&harness.session);
}

static void flying_passes_through_the_ground_but_not_on_the_course(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, "playground");
    tap(&harness, GLFW_KEY_V);
    hold(&harness, GLFW_KEY_C, 0.5f);
    pass_seconds(&harness, 0.3f);
    assert_near(player_of(&harness).position.y, -0.5f * FLYING_FACTOR * WALK_SPEED, 0.3);
    hold(&harness, GLFW_KEY_SPACE, 0.8f);
    pass_seconds(&harness, 0.1f);
    tap(&harness, GLFW_KEY_V);
    pass_seconds(&harness, 1);
    assert_true(player_of(&harness).grounded);
    assert_near(player_of(&harness).position.y, 0, 0.02);
    session_free(&harness.session);

    open_game(&harness, NULL);
    tap(&harness, GLFW_KEY_ENTER);
    tap(&harness, GLFW_KEY_V);
    assert_false(game_flying(&harness.session.game));
    session_free(&harness.session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_car_breaks_the_fence_and_a_rewind_mends_it),
        cmocka_unit_test(an_overturned_car_can_be_righted),
        cmocka_unit_test(a_barrel_is_carried_thrown_and_caught_again_by_a_rewind),
        cmocka_unit_test(the_raft_bears_a_player_who_can_also_swim_ashore),
        cmocka_unit_test(belts_carry_and_ice_is_slippery),
        cmocka_unit_test(the_updraught_leads_to_the_planet),
        cmocka_unit_test(flying_passes_through_the_ground_but_not_on_the_course),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
