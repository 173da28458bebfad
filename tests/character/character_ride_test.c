// A character on and among bodies that move.
#include "support/yard.h"

static thud_body add_deck(Yard *yard, float half) {
    return yard_typed_block(yard, THUD_KINEMATIC, thud_xyz(-half, -0.2F, -half), thud_xyz(half, 0, half));
}

// Where the centre of the hero's lower end is, as the body sees it.
static thud_vec3 place_aboard(const Yard *yard, thud_body body) {
    thud_transform place = thud_body_transform(yard->world, body);
    thud_vec3 centre = thud_add(hero_feet(yard), thud_xyz(0, 0.305F, 0));
    return thud_rotate(thud_quat_inverse(place.rotation), thud_sub(centre, place.position));
}

static void assert_rides(Yard *yard, thud_body body, int steps) {
    thud_vec3 start = place_aboard(yard, body);
    for (int i = 0; i < steps; i++) {
        run_steps(yard->world, 1);
        assert_true(hero_state(yard).grounded && hero_state(yard).ground.id == body.id);
        assert_vec3_near(place_aboard(yard, body), start, 0.002F);
    }
}

static void rides_a_lift_however_it_starts_and_stops(void **state) {
    (void)state;
    for (int meshes = 0; meshes < 2; meshes++) {
        Yard yard = yard_at_rate(60);
        yard.meshes = meshes;
        thud_body lift = add_deck(&yard, 1);
        yard_hero(&yard, 0.5F, 0, 0);
        yard_wait(&yard, 0.1F);
        Chance chance = {1};
        for (int i = 0; i < 30; i++) {
            yard_send(&yard, lift, chance_vector(&chance, 20), 0.25F);
            assert_rides(&yard, lift, 10 + i % 10);
        }
        yard_close(&yard);
    }
}

static void turns_with_a_turntable(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_body table = add_deck(&yard, 4);
    yard_hero(&yard, 3, 0, 0);
    yard_wait(&yard, 0.1F);
    assert_ok(thud_body_set_velocity(yard.world, table, thud_xyz(0, 0, 0), thud_xyz(0, 3, 0)));
    assert_rides(&yard, table, 600);
    assert_near(hero_state(&yard).yaw, 30 - 10 * THUD_PI, 0.002);
    assert_near(thud_length(hero_state(&yard).velocity), 9, 0.01);
    yard_close(&yard);
}

static void keeps_its_place_on_a_tilting_platform_until_it_is_too_steep(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_body deck = add_deck(&yard, 6);
    yard_hero(&yard, 2, 0, 1);
    yard_wait(&yard, 0.1F);
    assert_ok(thud_body_set_velocity(yard.world, deck, thud_xyz(1, 0, 0), thud_xyz(0, 0, DEGREES(24))));
    assert_rides(&yard, deck, 120);
    assert_near(hero_state(&yard).yaw, 0, 1e-4);
    yard_wait(&yard, 0.75F);
    assert_true(!hero_state(&yard).grounded && place_aboard(&yard, deck).x < 1.5F);
    yard_close(&yard);
}

static void jumps_inside_a_fast_carriage_as_if_it_stood_still(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_body parts[2] = {add_deck(&yard, 3),
                          yard_typed_block(&yard, THUD_KINEMATIC, thud_xyz(-0.5F, 0, -3), thud_xyz(-0.32F, 5, 3))};
    yard_hero(&yard, 0, 0, 0);
    yard_wait(&yard, 0.1F);
    for (int i = 0; i < 2; i++)
        assert_ok(thud_body_set_velocity(yard.world, parts[i], thud_xyz(80, -7, 0), thud_xyz(0, 0, 0)));
    assert_rides(&yard, parts[0], 10);
    thud_vec3 start = place_aboard(&yard, parts[0]);
    yard_run(&yard, jumping(0, 1), 0.5F);
    assert_vec3_near(place_aboard(&yard, parts[0]), thud_add(start, thud_xyz(0, 2.5F - 9.81F / 8, 0.5F)), 0.005F);
    assert_vec3_near(hero_state(&yard).velocity, thud_xyz(80, -2 - 9.81F / 2, 1), 0.02F);
    yard_wait(&yard, 1);
    assert_vec3_near(place_aboard(&yard, parts[0]), thud_add(start, thud_xyz(0, 0, 0.5F)), 0.005F);
    yard_close(&yard);
}

static void keeps_the_momentum_of_a_platform_until_it_lands(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    yard_block(&yard, thud_xyz(-50, -6, -50), thud_xyz(50, -5, 50));
    thud_body deck = add_deck(&yard, 1);
    yard_hero(&yard, 0, 0, 0);
    yard_wait(&yard, 0.1F);
    assert_ok(thud_body_set_velocity(yard.world, deck, thud_xyz(6, 0, 0), thud_xyz(0, 0, 0)));
    yard_run(&yard, going(0, 2), 1);
    assert_true(!hero_state(&yard).grounded);
    assert_near(hero_feet(&yard).x, 6, 0.001);
    yard_wait(&yard, 1);
    assert_true(hero_state(&yard).grounded && thud_length(hero_state(&yard).velocity) == 0);
    yard_close(&yard);
}

static void is_pushed_by_a_wall_however_fast(void **state) {
    (void)state;
    static const float speeds[] = {0.03F, 5, 300, 3000};
    for (int i = 0; i < 8; i++) {
        Yard yard = yard_at_rate(60);
        yard_add(&yard, def_of(thud_plane(), thud_xyz(0, 0, 0)));
        yard.meshes = i & 1;
        thud_body wall = yard_typed_block(&yard, THUD_KINEMATIC, thud_xyz(-0.315F, 0, -3), thud_xyz(-0.305F, 3, 3));
        yard_hero(&yard, 0, 0, 0);
        assert_ok(thud_body_set_velocity(yard.world, wall, thud_xyz(speeds[i / 2], 0, 0), thud_xyz(0, 0, 0)));
        for (int step = 0; step < 20; step++) {
            yard_run(&yard, going(-1, 0), 1.F / 60);
            assert_near(place_aboard(&yard, wall).x, 0.31, 0.0005);
            assert_true(hero_state(&yard).grounded && !hero_state(&yard).crushed_by.id);
        }
        yard_close(&yard);
    }
}

static void is_pushed_up_stairs_and_slopes(void **state) {
    (void)state;
    for (int stairs = 0; stairs < 2; stairs++) {
        Yard yard = yard_with_floor(true);
        if (stairs)
            yard_stairs(&yard, 4, 0.33F, 0.5F);
        else
            yard_profile(&yard, (float[]){1, 0, 3, 1.32F, 9, 1.32F}, 3);
        thud_body wall = yard_typed_block(&yard, THUD_KINEMATIC, thud_xyz(-1, 0, -3), thud_xyz(-0.5F, 5, 3));
        yard_hero(&yard, 0, 0, 0);
        yard_send(&yard, wall, thud_xyz(5, 0, 0), 2);
        assert_vec3_near(yard_wait(&yard, 2), thud_xyz(4.8F, 1.32F, 0), 2 * AIR);
        yard_close(&yard);
    }
}

// The press goes `travel` and comes back. The hero must be reported, and stay within the thin room.
static void check_crush(thud_vec3 low, thud_vec3 high, thud_vec3 travel, float seconds, bool meshes) {
    Yard yard = yard_at_rate(60);
    yard_profile(&yard, (float[]){-9, 0, 1, 0, 1, 2.5F, -9, 2.5F}, 4);
    yard.meshes = meshes;
    thud_body press = yard_typed_block(&yard, THUD_KINEMATIC, low, high);
    yard_hero(&yard, 0, 0, 0);
    yard_wait(&yard, 0.1F);
    yard_send(&yard, press, travel, seconds);
    yard_wait(&yard, seconds + 0.1F);
    assert_true(hero_state(&yard).crushed_by.id == press.id);
    thud_event event = {0};
    assert_int_equal(count_events(&yard, THUD_EVENT_CRUSHED, press, &event), 1);
    assert_true(event.b.id == yard.hero.body.id);
    assert_true(yard.range.min.y >= 0 && yard.range.max.y <= 0.7F && yard.range.max.x <= 0.7F);
    yard_send(&yard, press, thud_scale(travel, -1), seconds);
    thud_vec3 end = yard_wait(&yard, seconds + 1);
    assert_true(hero_state(&yard).grounded && !hero_state(&yard).crushed_by.id);
    assert_true(end.x <= 0.7F && end.y >= 0 && end.y < AIR);
    yard_close(&yard);
}

static void is_crushed_but_never_pushed_through_the_level(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        float seconds = i & 2 ? 0.02F : 1;
        check_crush(thud_xyz(-3, 2, -3), thud_xyz(3, 5, 3), thud_xyz(0, -1.8F, 0), seconds, i & 1);
        check_crush(thud_xyz(-4, -1, -3), thud_xyz(-1, 3, 3), thud_xyz(1.6F, 0, 0), seconds, i & 1);
        check_crush(thud_xyz(-3, -3, -3), thud_xyz(3, -0.1F, 3), thud_xyz(0, 0.9F, 0), seconds, i & 1);
    }
}

static thud_body add_crate(Yard *yard, thud_vec3 size, thud_vec3 position, float mass) {
    thud_body_def def = def_of(thud_box(size.x, size.y, size.z), position);
    def.type = THUD_DYNAMIC;
    def.mass = mass;
    return yard_add(yard, def);
}

static void pushes_with_exactly_its_strength(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        Yard yard = yard_with_floor(false);
        float mass = i == 0 ? 5 : i == 1 ? 80 : 110, acceleration = fmaxf(500 / mass - 0.5F * 9.81F, 0);
        thud_body crate = add_crate(&yard, thud_xyz(1.6F, 1, 1.6F), thud_xyz(1.105F, 0.5F, 0), mass);
        yard_hero(&yard, 0, 0, 0);
        yard_wait(&yard, 2);
        yard_run(&yard, going(3, 0), 1);
        assert_near(thud_body_get_state(yard.world, crate).velocity.x, fminf(acceleration, 3), 0.15);
        yard_close(&yard);
    }
}

static void pushes_smoothly_with_limited_acceleration(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    add_crate(&yard, thud_xyz(1.6F, 1, 1.6F), thud_xyz(2, 0.5F, 0), 20);
    thud_character_def def = thud_character_defaults();
    def.ground_acceleration = 50;
    yard_character(&yard, def, thud_xyz(0, 0, 0));
    yard_run(&yard, going(4, 0), 1);
    yard_run(&yard, going(4, 0), 1);
    assert_near(yard.slowest, 4, 0.1);
    assert_near(yard.fastest, 4, 0.1);
    yard_close(&yard);
}

static void weighs_on_a_crate_and_lets_it_sleep(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    thud_body crate = add_crate(&yard, thud_xyz(1, 0.6F, 1), thud_xyz(0, 0.3F, 0), 2);
    yard_hero(&yard, 0.2F, 2, 0);
    assert_vec3_near(yard_wait(&yard, 3), thud_xyz(0.2F, 0.6F, 0), 0.02F);
    assert_true(hero_state(&yard).ground.id == crate.id && !thud_body_get_state(yard.world, crate).awake);
    yard_run(&yard, going(-0.5F, 0), 0.1F);
    assert_true(thud_body_get_state(yard.world, crate).awake);
    yard_close(&yard);
}

static void sinks_a_floating_raft_by_its_weight(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_body_def def = def_of(thud_box(4, 0.4F, 4), thud_xyz(0, -0.2F, 0));
    def.type = THUD_DYNAMIC, def.mass = 800, def.gravity_scale = 0;
    def.velocity = thud_xyz(2, 0, 0);
    def.locks = THUD_LOCK_TURN;
    thud_body raft = yard_add(&yard, def);
    yard_hero(&yard, 0, 0, 0);
    yard_wait(&yard, 0.1F);
    assert_rides(&yard, raft, 114);
    assert_near(thud_body_get_state(yard.world, raft).velocity.y, -2 * YARD_GRAVITY * 80 / 880, 0.02);
    yard_close(&yard);
}

static void is_not_launched_by_a_crate_shot_from_under_it(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    thud_body crate = add_crate(&yard, thud_xyz(1, 0.6F, 1), thud_xyz(0, 0.3F, 0), 10);
    yard_hero(&yard, 0, 0.6F, 0);
    yard_wait(&yard, 0.2F);
    assert_ok(thud_body_add_impulse(yard.world, crate, thud_xyz(300, 0, 0)));
    assert_vec3_near(yard_wait(&yard, 2), thud_xyz(0, 0, 0), 0.4F);
    assert_true(yard.range.max.y < 0.7F);
    yard_close(&yard);
}

static void walks_off_a_light_ball_and_is_not_swept_away_on_it(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        Yard yard = yard_with_floor(false);
        thud_body_def def = def_of(thud_sphere(0.5F), thud_xyz(0, 0.5F, 0));
        def.type = THUD_DYNAMIC;
        def.mass = i == 0 ? 0.2F : i == 1 ? 5 : 50;
        thud_body ball = yard_add(&yard, def);
        yard_hero(&yard, 0.05F, 1.2F, 0);
        yard_wait(&yard, 0.5F);
        assert_between(yard_run(&yard, going(1, 0), 3).y, 0, AIR);
        assert_between(yard.fastest, 1, 4);
        assert_between(thud_length(thud_body_get_state(yard.world, ball).velocity), 0, 6);
        yard_close(&yard);
    }
}

static void jumps_under_a_crate_only_if_it_can_lift_it(void **state) {
    (void)state;
    for (int light = 0; light < 2; light++) {
        Yard yard = yard_with_floor(false);
        add_crate(&yard, thud_xyz(1, 1, 1), thud_xyz(0, 2.31F, 0), light ? 2 : 200);
        yard_hero(&yard, 0, 0, 0);
        yard_wait(&yard, 0.2F);
        yard_run(&yard, jumping(0, 0), 1);
        assert_near(yard.range.max.y, light * JUMP_HEIGHT, 0.2);
        yard_close(&yard);
    }
}

static void bears_a_crate_on_its_head_and_walks_out_from_under_it(void **state) {
    (void)state;
    Yard yard = yard_with_floor(true);
    thud_body_def def = def_of(thud_box(1, 1, 1), thud_xyz(0, 6, 0));
    def.type = THUD_DYNAMIC;
    def.locks = THUD_LOCK_TURN;
    thud_body crate = yard_add(&yard, def);
    yard_hero(&yard, 0, 0.005F, 0);
    yard_wait(&yard, 3);
    assert_near(yard.travel, 0, 1e-4);
    assert_near(thud_body_transform(yard.world, crate).position.y, 2.3, 0.02);
    assert_near(yard_run(&yard, going(3, 0), 2).x, 6, 0.15); // its edge presses it on its way
    assert_near(thud_body_transform(yard.world, crate).position.y, 0.5, 0.02);
    yard_close(&yard);
}

static void rides_a_platform_that_moves_from_the_first_step(void **state) {
    (void)state;
    Chance chance = {2};
    for (int i = 0; i < 20; i++) {
        Yard yard = yard_at_rate(60);
        yard.meshes = i % 2;
        thud_body lift = add_deck(&yard, 1);
        yard_hero(&yard, 0.5F, 0.005F, 0);
        yard_send(&yard, lift, chance_vector(&chance, 20), 1);
        assert_rides(&yard, lift, 30);
        yard_close(&yard);
    }
}

static void falls_with_its_ground_no_faster_than_gravity(void **state) {
    (void)state;
    for (int i = 0; i < 6; i++) {
        Yard yard = yard_at_rate(i % 2 ? 60 : 240);
        thud_body crate = add_crate(&yard, thud_xyz(2, 0.4F, 2), thud_xyz(0, -0.2F, 0), (float[]){5, 80, 900}[i / 2]);
        yard_hero(&yard, 0, 0, 0);
        yard_wait(&yard, 2);
        double ahead = 3 * YARD_GRAVITY / (double)yard.rate;
        assert_near(thud_body_get_state(yard.world, crate).velocity.y, -2 * YARD_GRAVITY, ahead);
        assert_near(hero_feet(&yard).y, -2 * YARD_GRAVITY, 2 * ahead);
        yard_close(&yard);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rides_a_lift_however_it_starts_and_stops),
        cmocka_unit_test(turns_with_a_turntable),
        cmocka_unit_test(keeps_its_place_on_a_tilting_platform_until_it_is_too_steep),
        cmocka_unit_test(jumps_inside_a_fast_carriage_as_if_it_stood_still),
        cmocka_unit_test(keeps_the_momentum_of_a_platform_until_it_lands),
        cmocka_unit_test(is_pushed_by_a_wall_however_fast),
        cmocka_unit_test(is_pushed_up_stairs_and_slopes),
        cmocka_unit_test(is_crushed_but_never_pushed_through_the_level),
        cmocka_unit_test(pushes_with_exactly_its_strength),
        cmocka_unit_test(pushes_smoothly_with_limited_acceleration),
        cmocka_unit_test(weighs_on_a_crate_and_lets_it_sleep),
        cmocka_unit_test(sinks_a_floating_raft_by_its_weight),
        cmocka_unit_test(is_not_launched_by_a_crate_shot_from_under_it),
        cmocka_unit_test(walks_off_a_light_ball_and_is_not_swept_away_on_it),
        cmocka_unit_test(jumps_under_a_crate_only_if_it_can_lift_it),
        cmocka_unit_test(bears_a_crate_on_its_head_and_walks_out_from_under_it),
        cmocka_unit_test(rides_a_platform_that_moves_from_the_first_step),
        cmocka_unit_test(falls_with_its_ground_no_faster_than_gravity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
