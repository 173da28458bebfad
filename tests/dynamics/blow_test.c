// Hard blows on light things. What one step has lost, a later one must not give back.
#include "support/props.h"

// Gives the most by which the energy ever rose from its least so far, as a fraction of that at the start.
static double largest_rise(thud_world *world, const thud_body *bodies, int count, int steps) {
    thud_vec3 gravity = thud_world_gravity(world);
    double start = totals_of(world, bodies, count, gravity).energy, least = start, rise = 0;
    for (int step = 0; step < steps; step++) {
        run_steps(world, 1);
        double energy = totals_of(world, bodies, count, gravity).energy;
        least = fmin(least, energy);
        rise = fmax(rise, energy - least);
    }
    return rise / start;
}

static thud_body add_falling_ball(thud_world *world, Chance *chance, float radius, float mass, float height) {
    thud_vec3 at = chance_vector(chance, 0.05F);
    thud_body_def def = ball_def(radius, at.x, height + radius + at.y, at.z);
    def.mass = mass;
    def.bounce = 0.9F;
    def.velocity.y = -chance_between(chance, 3, 8);
    return add_body(world, def);
}

// The ball meets several legs in one substep, and each hit knocks the stool about before the next.
static void a_ball_that_bounces_on_an_upturned_stool_gains_no_energy(void **state) {
    (void)state;
    thud_part parts[5] = {{thud_box(0.18F, 0.02F, 0.12F), thud_transform_at(thud_xyz(0, 0.01F, 0)), 0}};
    for (int i = 0; i < 4; i++) {
        thud_vec3 at = thud_xyz(i & 1 ? 0.08F : -0.08F, 0.08F, i & 2 ? 0.05F : -0.05F);
        parts[i + 1] = (thud_part){thud_box(0.02F, 0.12F, 0.02F), thud_transform_at(at), 0};
    }
    thud_shape stool = thud_compound_create(parts, 5, NULL, NULL);
    for (uint64_t seed = 1; seed <= 300; seed++) {
        Chance chance = {seed};
        thud_world *world = world_with_floor();
        thud_body bodies[2] = {add_weighed(world, stool, ZERO, 0.25F)};
        run_steps(world, 5);
        float radius = chance_between(&chance, 0.07F, 0.15F);
        bodies[1] = add_falling_ball(world, &chance, radius, chance_ratio(&chance, 1, 10), 0.25F);
        assert_between(largest_rise(world, bodies, 2, 10), 0, 0.02);
        thud_world_destroy(world);
    }
    thud_shape_release(&stool);
}

// It goes to and fro between the two many times in one substep.
static void a_bouncy_thing_under_a_heavy_ball_stays_out_of_the_floor(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        Chance chance = {seed + 300};
        thud_world *world = world_with_floor();
        thud_body_def def = ball_def(0.1F, 0, 0.1F + chance_between(&chance, 0, 0.02F), 0);
        def.bounce = 0.3F;
        def.mass = 1.5F;
        thud_body light = add_body(world, def);
        add_falling_ball(world, &chance, 0.2F, 40, 0.3F);
        for (int step = 0; step < 10; step++) {
            run_steps(world, 1);
            assert_between(position_of(world, light).y, 0.1 - 0.025, INFINITY);
        }
        thud_world_destroy(world);
    }
}

// A crate on a thin slab takes many substeps, and so does a box that brushes past them. That lands as the step ends,
// and goes on alone in fewer.
static void a_box_that_lands_in_the_last_of_many_substeps_gains_no_energy(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        Chance chance = {seed + 400};
        thud_world *world = world_with_floor();
        add_weighed(world, thud_box(1, 0.05F, 1), thud_xyz(0, 0.025F, 0), 1);
        add_body(world, crate_def(0, 0.55F, 0));
        run_steps(world, 10);
        float tilt = chance_between(&chance, 0, 0.02F), fall = 9 * STEP_SECONDS * chance_between(&chance, 0.97F, 1.01F);
        thud_body_def def = body_def(THUD_DYNAMIC, thud_box(0.4F, 0.3F, 0.4F), 0.71F, 0.15F + 0.2F * tilt + fall, 0);
        def.rotation = thud_quat_about(thud_xyz(1, 0, 0), tilt);
        def.velocity = thud_xyz(3, -9, 0);
        thud_body box = add_body(world, def);
        assert_between(largest_rise(world, &box, 1, 4), 0, 0.02);
        thud_world_destroy(world);
    }
}

// Two rods are welded to a light box, which a block of hundreds of times their mass squeezes out from under its edge.
static void a_linkage_under_a_falling_block_does_not_spring_back(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        Chance chance = {seed + 500};
        thud_world *world = world_with_floor();
        thud_body bodies[4];
        thud_body_def def = body_def(THUD_DYNAMIC, thud_box(0.5F, 0.5F, 0.5F), 0, 0.5F, 0);
        def.rotation = chance_rotation(&chance);
        def.mass = 2;
        bodies[0] = add_body(world, def);
        for (int i = 1; i <= 2; i++) {
            thud_vec3 way = thud_xyz(i == 1, 0, i == 2);
            def.shape = i == 1 ? thud_box(1.2F, 0.07F, 0.07F) : thud_box(0.07F, 0.07F, 1.2F);
            def.position = thud_xyz(0.9F * way.x, 0.5F, 0.9F * way.z);
            def.rotation = thud_quat_about(way, 0);
            bodies[i] = add_body(world, def);
            add_joint(world,
                      joint_def(THUD_JOINT_FIXED, bodies[0], bodies[i], thud_xyz(0.3F * way.x, 0.5F, 0.3F * way.z)));
        }
        def = body_def(THUD_DYNAMIC, thud_box(0.55F, 1, 0.7F), chance_between(&chance, -0.4F, 0), 1.7F, 0);
        def.rotation = chance_rotation(&chance);
        def.mass = 1700;
        def.friction = 0.2F;
        bodies[3] = add_body(world, def);
        assert_between(largest_rise(world, bodies, 4, 50), 0, 0.12);
        thud_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_that_bounces_on_an_upturned_stool_gains_no_energy),
        cmocka_unit_test(a_bouncy_thing_under_a_heavy_ball_stays_out_of_the_floor),
        cmocka_unit_test(a_box_that_lands_in_the_last_of_many_substeps_gains_no_energy),
        cmocka_unit_test(a_linkage_under_a_falling_block_does_not_spring_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
