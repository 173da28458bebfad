// What contacts carry: a crowd of them on one body, and those that are forced against each other.
#include "support/props.h"

enum { SIDE = 9, CRATES = SIDE * SIDE };
static const float G = 9.81F, STEP = 1.0F / 60;

// The first body is the deck.
static void load_deck(thud_world *world, float deck_mass, thud_vec3 crate_velocity, thud_body *bodies) {
    bodies[0] = add_weighed(world, thud_box(12, 1, 12), thud_xyz(0, 0.5F, 0), deck_mass);
    for (int i = 0; i < CRATES; i++) {
        int row = i / SIDE - SIDE / 2, column = i % SIDE - SIDE / 2;
        bodies[1 + i] =
            add_weighed(world, thud_box(1, 1, 1), thud_xyz(1.2F * (float)column, 1.51F, 1.2F * (float)row), 10);
        thud_body_set_velocity(world, bodies[1 + i], crate_velocity, thud_xyz(0, 0, 0));
    }
}

static float largest_force(const thud_world *world, thud_body body) {
    thud_contact contacts[CRATES + 8];
    size_t count = thud_body_contacts(world, body, contacts, CRATES + 8);
    float most = 0;
    for (size_t i = 0; i < count; i++) most = fmaxf(most, contacts[i].impulse / STEP);
    return most;
}

static float peak_force(thud_world *world, thud_body body, int steps) {
    float most = 0;
    for (int step = 0; step < steps; step++) {
        run_steps(world, 1);
        most = fmaxf(most, largest_force(world, body));
    }
    return most;
}

static void the_ground_bears_a_deck_and_all_its_cargo(void **state) {
    (void)state;
    const float deck_masses[] = {200, 1000, 50000};
    for (int k = 0; k < 3; k++) {
        thud_world *world = world_with_floor();
        thud_body bodies[1 + CRATES];
        load_deck(world, deck_masses[k], thud_xyz(0, 0, 0), bodies);
        run_steps(world, 180);
        assert_near(largest_force(world, bodies[0]) / ((deck_masses[k] + 10 * CRATES) * G), 1, 0.01);
        for (int i = 1; i <= CRATES; i++) {
            assert_near(largest_force(world, bodies[i]), 10 * G, 2);
            assert_near(position_of(world, bodies[i]).y, 1.5, 0.006);
            assert_false(is_awake(world, bodies[i]));
        }
        thud_world_destroy(world);
    }
}

static void cargo_that_lands_on_a_free_deck_shares_its_momentum(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body bodies[1 + CRATES];
    load_deck(world, 400, thud_xyz(0, -2, 0), bodies);
    run_without_gain(world, bodies, 1 + CRATES, 30, 0.1);
    Totals end = totals_of(world, bodies, 1 + CRATES, thud_xyz(0, 0, 0));
    assert_vec3_near(end.momentum, thud_xyz(0, -20 * CRATES, 0), 0.1);
    assert_near(velocity_of(world, bodies[0]).y, -20 * CRATES / end.mass, 0.1);
    thud_world_destroy(world);
}

static void a_ball_bounces_on_a_loaded_deck_as_on_the_ground(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    thud_body bodies[1 + CRATES];
    load_deck(world, 1000, thud_xyz(0, 0, 0), bodies);
    thud_body_def def = ball_def(0.2F, 5.7F, 3.2F, 0);
    def.bounce = 0.7F;
    thud_body ball = add_body(world, def);
    run_steps(world, 45);
    float top = 0;
    for (int step = 0; step < 40; step++, run_steps(world, 1)) top = fmaxf(top, position_of(world, ball).y);
    assert_near(top - 1.2F, 2 * 0.7 * 0.7, 0.06);
    thud_world_destroy(world);
}

// Nothing can part them, so the force is one of the solver's own. Once it is borne, it is a few times their weight.
static void a_peg_that_is_too_wide_for_its_fork_is_borne(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    add_weighed(world, thud_box(4, 1, 4), thud_xyz(0, 0.5F, 0), 100000);
    thud_part parts[3] = {{thud_box(0.8F, 0.1F, 0.4F), thud_transform_at(thud_xyz(0, 0, 0)), 0}};
    for (int i = 1; i < 3; i++)
        parts[i] =
            (thud_part){thud_box(0.1F, 0.4F, 0.4F), thud_transform_at(thud_xyz(i == 1 ? -0.15F : 0.15F, 0.25F, 0)), 0};
    thud_shape fork = thud_compound_create(parts, 3, NULL, NULL);
    add_weighed(world, fork, thud_xyz(0, 1.05F, 0), 100);
    thud_body peg = add_weighed(world, thud_box(0.21F, 0.2F, 0.2F), thud_xyz(0, 1.3F, 0), 100);
    assert_between(peak_force(world, peg, 120), 0, 200 * 50 * G);
    assert_between(largest_force(world, peg), 0, 200 * 20 * G);
    assert_vec3_near(position_of(world, peg), thud_xyz(0, 1.3F, 0), 0.02);
    thud_shape_release(&fork);
    thud_world_destroy(world);
}

// Two arms on a trunk, whose limits hold them 2 cm into each other.
static void limbs_that_their_limits_force_together_are_borne(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body trunk = add_weighed(world, thud_box(0.4F, 0.2F, 0.2F), thud_xyz(0, -0.1F, 0), 10), arms[2];
    for (int i = 0; i < 2; i++) {
        float side = i ? 1.0F : -1.0F;
        arms[i] = add_weighed(world, thud_sphere(0.1F), thud_xyz(0.1F * side, 0.1F, 0), 3);
        thud_joint_def def = joint_def(THUD_JOINT_HINGE, trunk, arms[i], thud_xyz(0.1F * side, 0, 0));
        def.axis = thud_xyz(0, 0, side);
        def.limits = (thud_joint_limits){true, 0.1F, 1};
        add_joint(world, def);
    }
    assert_between(peak_force(world, arms[0], 240), 0, 16 * 50 * G);
    assert_between(largest_force(world, arms[0]), 0, 16 * 20 * G);
    assert_between(thud_length(velocity_of(world, arms[0])), 0, 0.05);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ground_bears_a_deck_and_all_its_cargo),
        cmocka_unit_test(cargo_that_lands_on_a_free_deck_shares_its_momentum),
        cmocka_unit_test(a_ball_bounces_on_a_loaded_deck_as_on_the_ground),
        cmocka_unit_test(a_peg_that_is_too_wide_for_its_fork_is_borne),
        cmocka_unit_test(limbs_that_their_limits_force_together_are_borne),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
