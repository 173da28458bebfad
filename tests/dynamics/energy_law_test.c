// No energy from nothing: random scenes at default settings.
#include "support/car.h"
#include "support/props.h"

enum { SEEDS = 12, MOST = 9, MOST_LIMBS = 11 };

typedef struct Linkage {
    thud_body bodies[MOST];
    thud_joint joints[MOST];
    int count;
} Linkage;

// A star on a hub, or a chain, of masses up to 100 to 1. Its bodies don't meet each other.
static Linkage add_linkage(thud_world *world, Chance *chance, float height, thud_joint_spring spring) {
    Linkage linkage = {.count = 3 + (int)chance_below(chance, MOST - 2)};
    bool star = chance_below(chance, 2);
    for (int i = 0; i < linkage.count; i++) {
        thud_body parent = i ? linkage.bodies[star ? 0 : i - 1] : NO_BODY;
        thud_vec3 from = i ? position_of(world, parent) : thud_xyz(0, height, 0);
        thud_vec3 reach = thud_rotate(chance_rotation(chance), thud_xyz(0.25F, 0, 0));
        thud_body_def def = random_prop(chance, 0.4F, thud_add(from, thud_scale(reach, 2)));
        def.mass = chance_ratio(chance, 0.3F, 30);
        def.layers = 2;
        def.mask = 1;
        linkage.bodies[i] = add_body(world, def);
        if (i == 0) continue;
        thud_joint_type type = chance_below(chance, 2) ? THUD_JOINT_HINGE : THUD_JOINT_BALL;
        thud_joint_def joint = joint_def(type, parent, linkage.bodies[i], thud_add(from, reach));
        joint.axis = thud_rotate(chance_rotation(chance), thud_xyz(1, 0, 0));
        joint.limits = chance_below(chance, 2) ? (thud_joint_limits){true, -1, 1} : joint.limits;
        joint.spring = spring;
        linkage.joints[i] = add_joint(world, joint);
    }
    return linkage;
}

static void kick(thud_world *world, Chance *chance, const Linkage *linkage) {
    for (int i = 0; i < linkage->count; i++)
        assert_ok(thud_body_set_velocity(world, linkage->bodies[i], chance_vector(chance, 2), ZERO));
}

static void a_tumbling_linkage_keeps_its_momentum_and_gains_no_energy(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed};
        thud_world *world = weightless_world();
        Linkage linkage = add_linkage(world, &chance, 0, (thud_joint_spring){0});
        kick(world, &chance, &linkage);
        Totals before = totals_of(world, linkage.bodies, linkage.count, ZERO);
        run_without_gain(world, linkage.bodies, linkage.count, 180, 0.02 * before.energy);
        Totals after = totals_of(world, linkage.bodies, linkage.count, ZERO);
        assert_vec3_near(after.momentum, before.momentum, 0.001 * before.mass);
        assert_vec3_near(after.angular_momentum, before.angular_momentum, 0.03 * before.mass);
        for (int i = 1; i < linkage.count; i++) assert_near(gap_of(world, linkage.joints[i]), 0, 0.005);
        thud_world_destroy(world);
    }
}

// It turns about the origin, with a kick of its own.
static thud_body add_spinning(thud_world *world, Chance *chance, thud_body_def def, thud_vec3 spin) {
    def.spin = spin;
    def.velocity = thud_add(thud_cross(spin, def.position), chance_vector(chance, 1));
    return add_body(world, def);
}

// Long limbs on limited hinges, round a light hub. They start spinning as one, with a kick each, and meet each other.
static int add_starfish(thud_world *world, Chance *chance, float width, thud_body *bodies) {
    int count = 5 + (int)chance_below(chance, MOST_LIMBS - 4);
    thud_vec3 spin = chance_vector(chance, 1.5F);
    for (int i = 0; i <= count; i++) {
        float around = 2 * THUD_PI * (float)i / (float)count;
        thud_quat turn = thud_quat_multiply(thud_quat_about(thud_xyz(0, 1, 0), around),
                                            thud_quat_about(thud_xyz(1, 0, 0), chance_between(chance, 0, 6)));
        thud_vec3 at = thud_rotate(turn, thud_xyz(i ? 1 : 0, 0, 0));
        thud_body_def def =
            body_def(THUD_DYNAMIC, i ? thud_box(1.2F, width, width) : thud_box(0.5F, 0.5F, 0.5F), at.x, at.y, at.z);
        def.mass = i ? chance_between(chance, 3, 10) : 2;
        def.rotation = turn;
        bodies[i] = add_spinning(world, chance, def, spin);
        if (i == 0) continue;
        thud_joint_def joint = joint_def(THUD_JOINT_HINGE, bodies[0], bodies[i], thud_scale(at, 0.3F));
        joint.axis = thud_rotate(turn, thud_xyz(0, 0, 1));
        joint.limits = (thud_joint_limits){true, -1.5F, 1.5F};
        add_joint(world, joint);
    }
    return count + 1;
}

static void a_light_hub_with_heavy_limbs_gains_no_energy_and_keeps_its_spin(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 4 * SEEDS; seed++) {
        Chance chance = {seed + 600};
        thud_world *world = weightless_world();
        thud_body bodies[MOST_LIMBS + 1];
        int count = add_starfish(world, &chance, seed % 2 ? 0.04F : 0.12F, bodies);
        Totals before = totals_of(world, bodies, count, ZERO);
        run_without_gain(world, bodies, count, 180, 0.01 * before.energy);
        assert_vec3_near(totals_of(world, bodies, count, ZERO).angular_momentum, before.angular_momentum,
                         0.1 * thud_length(before.angular_momentum));
        thud_world_destroy(world);
    }
}

// Two thin rods hinged to the end of a third, which hangs from a hub. They spin as one, and soon cross near their
// hinges.
static int add_scissors(thud_world *world, Chance *chance, thud_body *bodies, thud_joint *joints) {
    thud_vec3 spin = thud_rotate(chance_rotation(chance), thud_xyz(4, 0, 0)), end = thud_xyz(0.25F, 0, 0);
    for (int i = 0; i < 4; i++) {
        thud_quat turn = i ? chance_rotation(chance) : thud_quat_about(spin, 0);
        if (i == 1) turn = thud_quat_about(thud_xyz(1, 0, 0), chance_between(chance, 0, 6));
        thud_vec3 way = thud_rotate(turn, thud_xyz(1, 0, 0)), at = i ? thud_add(end, thud_scale(way, 0.66F)) : ZERO;
        thud_body_def def =
            body_def(THUD_DYNAMIC, i ? thud_box(1.2F, 0.04F, 0.04F) : thud_box(0.5F, 0.5F, 0.5F), at.x, at.y, at.z);
        def.mass = i ? chance_between(chance, 2, 5) : 40;
        def.rotation = turn;
        bodies[i] = add_spinning(world, chance, def, spin);
        if (i == 0) continue;
        thud_joint_def joint = joint_def(THUD_JOINT_HINGE, bodies[i > 1], bodies[i], end);
        joint.axis = thud_rotate(turn, thud_xyz(0, 0, 1));
        joint.limits = (thud_joint_limits){true, -1.7F, 1.7F};
        joints[i - 1] = add_joint(world, joint);
        if (i == 1) end = thud_add(at, thud_scale(way, 0.6F));
    }
    return 4;
}

static void links_that_wedge_each_other_in_flight_keep_their_spin_and_their_joints(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 9 * SEEDS; seed++) {
        Chance chance = {seed + 800};
        thud_world *world = weightless_world();
        thud_body bodies[4];
        thud_joint joints[3];
        int count = add_scissors(world, &chance, bodies, joints);
        Totals before = totals_of(world, bodies, count, ZERO);
        double least = before.energy;
        for (int step = 0; step < 240; step++) {
            run_steps(world, 1);
            double energy = totals_of(world, bodies, count, ZERO).energy;
            least = fmin(least, energy);
            assert_between(energy - least, 0, 0.04 * before.energy);
            for (int i = 0; i < count - 1; i++) assert_near(gap_of(world, joints[i]), 0, 0.02);
        }
        assert_vec3_near(totals_of(world, bodies, count, ZERO).angular_momentum, before.angular_momentum,
                         0.12 * thud_length(before.angular_momentum));
        thud_world_destroy(world);
    }
}

// Its hinges leave it no way out of its plane, and nothing to shake it.
static void a_long_hinged_chain_swings_quietly(void **state) {
    (void)state;
    enum { LINKS = 24 };
    for (uint64_t seed = 1; seed <= 3; seed++) {
        Chance chance = {seed + 700};
        thud_world *world = thud_world_create(NULL, NULL);
        thud_quat turn = thud_quat_multiply(thud_quat_about(thud_xyz(0, 1, 0), chance_between(&chance, 0, 6)),
                                            thud_quat_about(thud_xyz(0, 0, 1), -1.5F));
        thud_vec3 span = thud_rotate(turn, thud_xyz(0.3F, 0, 0)), axis = thud_rotate(turn, thud_xyz(0, 0, 1));
        thud_body links[LINKS];
        for (int i = 0; i < LINKS; i++) {
            thud_body_def def = body_def(THUD_DYNAMIC, thud_box(0.3F, 0.075F, 0.075F), 0, 0, 0);
            def.position = thud_scale(span, (float)i + 0.5F);
            def.rotation = turn;
            def.mass = i == LINKS - 1 ? 100 * (float)seed : 1;
            links[i] = add_body(world, def);
            thud_joint_def joint =
                joint_def(THUD_JOINT_HINGE, i ? links[i - 1] : NO_BODY, links[i], thud_scale(span, (float)i));
            joint.axis = axis;
            add_joint(world, joint);
        }
        for (int step = 0; step < 90; step++) {
            run_steps(world, 1);
            for (int i = 0; i < LINKS; i++)
                assert_vec3_near(thud_rotate(thud_body_get_state(world, links[i]).rotation, thud_xyz(0, 0, 1)), axis,
                                 2e-4);
        }
        thud_world_destroy(world);
    }
}

// A pull that lags behind the links feeds their swing too slowly for any one step to show it.
static void a_chain_that_sways_for_half_a_minute_gains_no_energy(void **state) {
    (void)state;
    enum { LINKS = 12 };
    const float kick_speed = 0.2F;
    for (uint64_t seed = 1; seed <= SEEDS / 2; seed++) {
        Chance chance = {seed + 1100};
        thud_world *world = thud_world_create(NULL, NULL);
        thud_body links[LINKS];
        thud_joint_def joint = joint_def(seed % 2 ? THUD_JOINT_HINGE : THUD_JOINT_BALL, NO_BODY, NO_BODY, ZERO);
        joint.axis = thud_xyz(0, 0, 1);
        for (int i = 0; i < LINKS; i++) {
            joint.anchor.y = -0.35F * (float)i;
            thud_body_def def = body_def(THUD_DYNAMIC, thud_box(0.06F, 0.3F, 0.06F), 0, joint.anchor.y - 0.175F, 0);
            def.mass = chance_ratio(&chance, 1, 3);
            def.velocity.x = chance_between(&chance, -kick_speed, kick_speed);
            joint.b = links[i] = add_body(world, def);
            add_joint(world, joint);
            joint.a = joint.b;
        }
        double kicked = totals_of(world, links, LINKS, ZERO).energy;
        // The joints first take out what they don't allow.
        run_steps(world, 10);
        run_without_gain(world, links, LINKS, 1800, 0.1 * kicked);
        thud_world_destroy(world);
    }
}

static void a_dropped_linkage_gains_no_energy(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 100};
        thud_world *world = world_with_floor();
        Linkage linkage = add_linkage(world, &chance, 5, (thud_joint_spring){0});
        double mass = totals_of(world, linkage.bodies, linkage.count, ZERO).mass;
        run_without_gain(world, linkage.bodies, linkage.count, 180, 0.01 * mass * GRAVITY);
        for (int i = 1; i < linkage.count; i++) assert_near(gap_of(world, linkage.joints[i]), 0, 0.005);
        thud_world_destroy(world);
    }
}

// They start at their targets, so they can give back only what they were given.
static void springs_of_any_stiffness_add_no_energy(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 200};
        thud_world *world = weightless_world();
        thud_joint_spring spring = {0};
        if (seed % 2)
            spring.frequency = chance_ratio(&chance, 1, 1000);
        else
            spring.stiffness = chance_ratio(&chance, 10, 1e7F);
        Linkage linkage = add_linkage(world, &chance, 0, spring);
        kick(world, &chance, &linkage);
        double energy = totals_of(world, linkage.bodies, linkage.count, ZERO).energy;
        run_without_gain(world, linkage.bodies, linkage.count, 120, 0.02 * energy);
        thud_world_destroy(world);
    }
}

static void a_row_of_springs_that_is_held_at_one_end_adds_no_energy(void **state) {
    (void)state;
    const thud_joint_type types[] = {THUD_JOINT_HINGE, THUD_JOINT_BALL, THUD_JOINT_SLIDER};
    for (uint64_t seed = 1; seed <= 3 * SEEDS; seed++) {
        Chance chance = {seed + 1000};
        thud_world *world = weightless_world();
        thud_body links[MOST];
        thud_joint_def joint = joint_def(types[seed % 3], NO_BODY, NO_BODY, ZERO);
        joint.axis = joint.type == THUD_JOINT_HINGE ? thud_xyz(0, 0, 1) : thud_xyz(1, 0, 0);
        joint.spring.frequency = chance_ratio(&chance, 100, 1000);
        joint.spring.damping = 0.05F;
        for (int i = 0; i < MOST; i++) {
            joint.anchor.x = 0.4F * (float)i;
            thud_body_def def = body_def(THUD_DYNAMIC, thud_box(0.35F, 0.1F, 0.1F), joint.anchor.x + 0.2F, 0, 0);
            def.mass = chance_ratio(&chance, 1, 8);
            def.velocity = chance_vector(&chance, 0.5F);
            def.can_sleep = false;
            joint.b = links[i] = add_body(world, def);
            add_joint(world, joint);
            joint.a = joint.b;
        }
        run_without_gain(world, links, MOST, 240, 0.02 * totals_of(world, links, MOST, ZERO).energy);
        thud_world_destroy(world);
    }
}

static void drives_at_their_targets_add_no_energy(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 300};
        thud_world *world = weightless_world();
        Linkage linkage = add_linkage(world, &chance, 0, (thud_joint_spring){0});
        thud_joint_drive drive = {.frequency = chance_ratio(&chance, 1, 300)};
        drive.force = drive.torque = chance_ratio(&chance, 1, 1e5F);
        for (int i = 1; i < linkage.count; i++) assert_ok(thud_joint_set_drive(world, linkage.joints[i], drive));
        kick(world, &chance, &linkage);
        double energy = totals_of(world, linkage.bodies, linkage.count, ZERO).energy;
        run_without_gain(world, linkage.bodies, linkage.count, 120, 0.02 * energy);
        thud_world_destroy(world);
    }
}

static void things_that_bounce_on_each_other_gain_no_energy(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 400};
        thud_world *world = world_with_floor();
        thud_body bodies[4];
        for (int i = 0; i < 4; i++) {
            thud_body_def def = random_prop(&chance, 0.4F, thud_xyz(0, 0.45F + 0.9F * (float)i, 0));
            def.mass = chance_ratio(&chance, 0.03F, 30);
            def.bounce = chance_between(&chance, 0, 1);
            bodies[i] = add_body(world, def);
        }
        run_without_gain(world, bodies, 4, 150, 0.02 * totals_of(world, bodies, 4, ZERO).mass * GRAVITY);
        thud_world_destroy(world);
    }
}

static void a_ball_bounces_no_higher_off_a_light_box_than_off_the_floor(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    add_weighed(world, thud_box(0.3F, 0.1F, 0.3F), thud_xyz(0, 0.05F, 0), 0.03F);
    thud_body_def def = ball_def(0.12F, 0, 1.22F, 0);
    def.mass = 0.6F;
    def.bounce = 0.75F;
    thud_body ball = add_body(world, def);
    run_steps(world, 32);
    float top = 0;
    for (int step = 0; step < 60; step++) {
        run_steps(world, 1);
        top = fmaxf(top, position_of(world, ball).y - 0.22F);
    }
    assert_between(top, 0.45, 0.75 * 0.75 + 0.01);
    thud_world_destroy(world);
}

// A light plank that is struck near its edge is slow to pass the blow on to the floor.
static void a_box_that_bounces_off_the_edge_of_a_light_plank_gains_no_energy(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 25 * SEEDS; seed++) {
        Chance chance = {seed + 900};
        thud_world *world = world_with_floor();
        thud_body bodies[2];
        bodies[0] =
            add_weighed(world, thud_box(0.3F, 0.025F, 0.24F), thud_xyz(0, 0.0125F, 0), chance_ratio(&chance, 0.1F, 2));
        thud_body_def def = body_def(THUD_DYNAMIC, thud_box(0.04F, 0.3F, 0.04F), chance_between(&chance, -0.15F, 0.15F),
                                     1, chance_between(&chance, -0.12F, 0.12F));
        def.mass = 3;
        def.bounce = 0.95F;
        def.friction = 0.1F;
        def.velocity = thud_xyz(0, -chance_between(&chance, 2, 8), 0);
        bodies[1] = add_body(world, def);
        run_without_gain(world, bodies, 2, 30, 0.01 * totals_of(world, bodies, 2, ZERO).energy);
        thud_world_destroy(world);
    }
}

// Its springs start at rest in the air.
static void a_car_that_is_thrown_gains_no_energy(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 500};
        thud_world *world = world_with_road(1);
        CarDef def = car_def();
        def.body.position.y = 3;
        def.body.rotation = thud_quat_about(chance_vector(&chance, 1), 0.15F * (float)seed);
        def.body.velocity = chance_vector(&chance, 10);
        thud_vehicle car = add_car(world, def);
        run_without_gain(world, &car.body, 1, 240, 0.01 * CAR_MASS * GRAVITY);
        thud_world_destroy(world);
    }
}

// Sweeps pass a load down by a few joints at a time, so a deep net is a soft spring. To stiffen that while it is
// stretched would throw it upwards.
static void a_deep_net_hangs_and_swings_without_gaining_energy(void **state) {
    (void)state;
    enum { WIDE = 12, DEEP = 100 };
    static thud_body knots[WIDE * DEEP];
    for (int lean = 0; lean < 2; lean++) {
        thud_world *world = thud_world_create(NULL, NULL);
        thud_vec3 down = thud_normalize(thud_xyz(0, -1, 0.5F * (float)lean));
        for (int i = 0; i < WIDE * DEEP; i++) {
            int row = i / WIDE;
            thud_vec3 at = thud_add(thud_xyz((float)(i % WIDE), 0, 0), thud_scale(down, (float)row));
            knots[i] = add_weighed(world, thud_sphere(0.4F), at, 1);
            add_joint(world, joint_def(THUD_JOINT_BALL, row ? knots[i - WIDE] : NO_BODY, knots[i],
                                       thud_sub(at, thud_scale(down, 0.5F))));
            if (i % WIDE)
                add_joint(world,
                          joint_def(THUD_JOINT_BALL, knots[i - 1], knots[i], thud_sub(at, thud_xyz(0.5F, 0, 0))));
        }
        run_without_gain(world, knots, WIDE * DEEP, 90, 0.001 * WIDE * DEEP * GRAVITY);
        thud_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tumbling_linkage_keeps_its_momentum_and_gains_no_energy),
        cmocka_unit_test(a_light_hub_with_heavy_limbs_gains_no_energy_and_keeps_its_spin),
        cmocka_unit_test(links_that_wedge_each_other_in_flight_keep_their_spin_and_their_joints),
        cmocka_unit_test(a_long_hinged_chain_swings_quietly),
        cmocka_unit_test(a_chain_that_sways_for_half_a_minute_gains_no_energy),
        cmocka_unit_test(a_deep_net_hangs_and_swings_without_gaining_energy),
        cmocka_unit_test(a_dropped_linkage_gains_no_energy),
        cmocka_unit_test(springs_of_any_stiffness_add_no_energy),
        cmocka_unit_test(a_row_of_springs_that_is_held_at_one_end_adds_no_energy),
        cmocka_unit_test(drives_at_their_targets_add_no_energy),
        cmocka_unit_test(things_that_bounce_on_each_other_gain_no_energy),
        cmocka_unit_test(a_ball_bounces_no_higher_off_a_light_box_than_off_the_floor),
        cmocka_unit_test(a_box_that_bounces_off_the_edge_of_a_light_plank_gains_no_energy),
        cmocka_unit_test(a_car_that_is_thrown_gains_no_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
