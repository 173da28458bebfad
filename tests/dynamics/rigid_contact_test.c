// Bounce, friction, rolling and momentum, against their closed forms.
#include "support/bodies.h"

static void a_bounce_reaches_the_square_of_restitution(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        thud_world *world = world_with_floor();
        thud_body_def def = i % 2 ? crate_def(0, 3.5F, 0) : ball_def(0.5F, 0, 3.5F, 0);
        def.bounce = (float[]){0, 0.5F, 0.8F, 1}[i / 2];
        thud_body body = add_body(world, def);
        step_until(world, THUD_EVENT_BEGIN, 60);
        float top = 0;
        do {
            run_steps(world, 1);
            top = fmaxf(top, position_of(world, body).y - 0.5F);
        } while (velocity_of(world, body).y > 0.01F);
        float height = 3 * def.bounce * def.bounce;
        assert_between(top, 0.95 * height - 0.03, height + 0.005);
        thud_world_destroy(world);
    }
}

static void a_sliding_box_stops_alike_in_every_direction(void **state) {
    (void)state;
    for (int degrees = 0; degrees < 360; degrees += 15) {
        thud_world *world = world_with_floor();
        thud_vec3 way = thud_xyz(thud_cos((float)degrees * THUD_DEGREE), 0, thud_sin((float)degrees * THUD_DEGREE));
        thud_body_def def = body_def(THUD_DYNAMIC, thud_box(1, 0.5F, 1), 0, 0.25F, 0);
        def.velocity = thud_scale(way, 5), def.friction = 0.18F; // with the floor's 0.5, a mean of 0.3
        thud_body box = add_body(world, def);
        run_steps(world, 120);
        assert_vec3_near(position_of(world, box), thud_add(def.position, thud_scale(way, 25 / (0.6F * GRAVITY))),
                         0.04F);
        thud_world_destroy(world);
    }
}

// Gravity leans, so that the floor is a slope that falls towards +x. Gives the acceleration.
static float acceleration_on_slope(thud_body_def def, float angle) {
    thud_world *world = world_with_floor();
    assert_ok(thud_world_set_gravity(world, thud_xyz(GRAVITY * thud_sin(angle), -GRAVITY * thud_cos(angle), 0)));
    thud_body body = add_body(world, def);
    run_steps(world, 30);
    float before = velocity_of(world, body).x;
    run_steps(world, 60);
    float gained = velocity_of(world, body).x - before;
    thud_world_destroy(world);
    return gained;
}

static void a_box_holds_on_a_slope_until_friction_gives(void **state) {
    (void)state;
    thud_body_def def = body_def(THUD_DYNAMIC, thud_box(1, 0.5F, 1), 0, 0.25F, 0);
    assert_near(acceleration_on_slope(def, atanf(0.48F)), 0, 1e-3);
    assert_near(acceleration_on_slope(def, 0.6F), GRAVITY * (sin(0.6) - 0.5 * cos(0.6)), 0.02);
}

static void a_ball_rolls_down_at_five_sevenths(void **state) {
    (void)state;
    thud_body_def def = ball_def(0.5F, 0, 0.5F, 0);
    assert_near(acceleration_on_slope(def, 0.3F), GRAVITY * sin(0.3) * 5 / 7, 0.02);
    def.friction = 0;
    assert_near(acceleration_on_slope(def, 0.3F), GRAVITY * sin(0.3), 0.02);
    def.friction = 0.5F, def.rolling_resistance = 0.05F;
    assert_near(acceleration_on_slope(def, 0.3F), GRAVITY * (sin(0.3) - 0.05 / 0.5 * cos(0.3)) * 5 / 7, 0.03);
    assert_near(acceleration_on_slope(def, 0.09F), 0, 1e-3);
}

static void a_sliding_ball_ends_up_rolling(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    thud_body_def def = ball_def(0.25F, 0, 0.25F, 0);
    def.velocity = thud_xyz(7, 0, 0);
    thud_body ball = add_body(world, def);
    run_steps(world, 180);
    assert_near(velocity_of(world, ball).x, 5, 0.03);
    assert_near(spin_of(world, ball).z, -20, 0.15);
    thud_world_destroy(world);
}

static void a_head_on_hit_shares_momentum_by_restitution(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        thud_world *world = weightless_world();
        thud_body_def def = ball_def(0.5F, -2, 0, 0);
        def.mass = 1, def.velocity = thud_xyz(4, 0, 0), def.bounce = 0.5F * (float)i;
        thud_body light = add_body(world, def);
        def.mass = 3, def.velocity = def.position = ZERO;
        thud_body heavy = add_body(world, def);
        thud_event hit = step_until(world, THUD_EVENT_BEGIN, 30);
        assert_near(hit.speed, 4, 0.01);
        run_steps(world, 10);
        assert_near(velocity_of(world, light).x, 1 - 3 * def.bounce, 0.02);
        assert_near(velocity_of(world, heavy).x, 1 + def.bounce, 0.02);
        thud_world_destroy(world);
    }
}

typedef struct Totals {
    thud_vec3 momentum, angular;
    float energy;
} Totals;

static Totals totals_of(const thud_world *world, const thud_body bodies[2], const thud_vec3 inertias[2]) {
    Totals totals = {0};
    for (int i = 0; i < 2; i++) {
        thud_body_state state = thud_body_get_state(world, bodies[i]);
        thud_vec3 momentum = thud_scale(state.velocity, state.mass);
        totals.momentum = thud_add(totals.momentum, momentum);
        totals.angular = thud_add(totals.angular, thud_cross(state.centre, momentum));
        totals.angular = thud_add(totals.angular, angular_momentum(state, inertias[i]));
        totals.energy += kinetic_energy(state, inertias[i]);
    }
    return totals;
}

static void random_hits_keep_momentum_and_never_gain_energy(void **state) {
    (void)state;
    Chance chance = {4};
    float worst = 0;
    for (int trial = 0; trial < 300; trial++) {
        thud_world *world = weightless_world();
        thud_body bodies[2];
        thud_vec3 inertias[2];
        for (int i = 0; i < 2; i++) {
            thud_vec3 size = thud_add(chance_vector(&chance, 0.4F), thud_xyz(0.8F, 0.8F, 0.8F));
            thud_body_def def = body_def(THUD_DYNAMIC, thud_box(size.x, size.y, size.z), i ? 1.2F : -1.2F, 0, 0);
            def.mass = chance_between(&chance, 1, 5), def.bounce = 1, def.friction = trial % 2 ? 0.6F : 0;
            def.rotation = chance_rotation(&chance), def.spin = chance_vector(&chance, 3);
            def.velocity = thud_add(chance_vector(&chance, 0.5F), thud_xyz(i ? -4.F : 4.F, 0, 0));
            bodies[i] = add_body(world, def), inertias[i] = box_inertia(def.mass, size);
        }
        Totals before = totals_of(world, bodies, inertias);
        run_steps(world, 50);
        Totals after = totals_of(world, bodies, inertias);
        assert_vec3_near(after.momentum, before.momentum, 1e-3F);
        // An impulse acts where the bodies were as the step began: up to 45 N s, a step of travel away.
        assert_vec3_near(after.angular, before.angular, 45 * 4.5F * STEP_SECONDS);
        worst = fmaxf(worst, after.energy / before.energy);
        thud_world_destroy(world);
    }
    assert_between(worst, 0.99, 1.005);
}

static void a_lively_box_never_rises_above_its_drop(void **state) {
    (void)state;
    Chance chance = {5};
    float worst = 0;
    for (int trial = 0; trial < 40; trial++) {
        thud_world *world = world_with_floor();
        thud_body_def def = body_def(THUD_DYNAMIC, thud_box(1, 0.6F, 0.3F), 0, 3, 0);
        def.mass = 1, def.bounce = 1, def.friction = trial % 2 ? 0.5F : 0, def.rotation = chance_rotation(&chance);
        thud_body box = add_body(world, def);
        for (int i = 0; i < 400; i++) {
            run_steps(world, 1);
            thud_body_state now = thud_body_get_state(world, box);
            float energy = kinetic_energy(now, box_inertia(1, def.shape.size)) + GRAVITY * now.centre.y;
            // What free flight keeps, since a substep moves by the speed at its end.
            energy -= GRAVITY * now.velocity.y * STEP_SECONDS / 8;
            worst = fmaxf(worst, energy / (3 * GRAVITY));
        }
        thud_world_destroy(world);
    }
    assert_between(worst, 0.99, 1.005);
}

static void events_carry_the_impulse_of_a_landing_and_of_a_weight(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    assert_ok(thud_world_set_events(world, THUD_EVENTS_ALL));
    thud_body_def def = crate_def(0, 0.55F, 0);
    def.mass = 10, def.velocity = thud_xyz(0, -6, 0), def.user_data = 77;
    thud_body crate = add_body(world, def);
    thud_event landing = step_until(world, THUD_EVENT_BEGIN, 1);
    assert_true(landing.b.id == crate.id && landing.user_data_b == 77 && find_event(world, THUD_EVENT_IMPACT));
    assert_vec3_near(landing.normal, thud_xyz(0, 1, 0), 1e-4F);
    assert_near(landing.point.y, 0, 0.03);
    assert_near(landing.speed, 6, 0.2);
    assert_near(landing.impulse, 10 * (6 + GRAVITY * STEP_SECONDS), 1);
    run_steps(world, 15);
    assert_near(step_until(world, THUD_EVENT_STAY, 1).impulse, 10 * GRAVITY * STEP_SECONDS, 0.02);
    assert_ok(thud_body_set_velocity(world, crate, thud_xyz(0, 3, 0), ZERO));
    assert_true(step_until(world, THUD_EVENT_END, 3).b.id == crate.id);
    thud_world_destroy(world);
}

static void a_moving_floor_carries_and_a_mask_lets_through(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def belt = floor_def();
    belt.type = THUD_KINEMATIC, belt.velocity = thud_xyz(2, 0, 0);
    add_body(world, belt);
    thud_body crate = add_body(world, crate_def(0, 0.5F, 0));
    run_steps(world, 120);
    assert_vec3_near(velocity_of(world, crate), belt.velocity, 1e-3F);
    assert_near(position_of(world, crate).x, 4 - 4 / GRAVITY, 0.03);
    assert_ok(thud_body_set_layers(world, crate, 1, 2));
    step_until(world, THUD_EVENT_END, 1);
    run_steps(world, 59);
    assert_near(velocity_of(world, crate).y, -GRAVITY, 0.01);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bounce_reaches_the_square_of_restitution),
        cmocka_unit_test(a_sliding_box_stops_alike_in_every_direction),
        cmocka_unit_test(a_box_holds_on_a_slope_until_friction_gives),
        cmocka_unit_test(a_ball_rolls_down_at_five_sevenths),
        cmocka_unit_test(a_sliding_ball_ends_up_rolling),
        cmocka_unit_test(a_head_on_hit_shares_momentum_by_restitution),
        cmocka_unit_test(random_hits_keep_momentum_and_never_gain_energy),
        cmocka_unit_test(a_lively_box_never_rises_above_its_drop),
        cmocka_unit_test(events_carry_the_impulse_of_a_landing_and_of_a_weight),
        cmocka_unit_test(a_moving_floor_carries_and_a_mask_lets_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
