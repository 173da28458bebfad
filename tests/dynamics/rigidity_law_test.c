// Rigid means rigid, up to 1,000 to 1 in mass: random scenes at default settings.
#include "support/props.h"

enum { SEEDS = 6, LINKS = 12 };

typedef struct Row {
    thud_body links[LINKS];
    thud_joint joints[LINKS];
} Row;

// Links of 1 kg along x from the origin, where the world holds the first.
static Row add_row(thud_world *world, thud_joint_type type, int count, float span, float last_mass) {
    Row row = {0};
    for (int i = 0; i < count; i++) {
        row.links[i] = add_weighed(world, thud_box(span, 0.4F * span, 0.4F * span),
                                   thud_xyz(((float)i + 0.5F) * span, 0, 0), i == count - 1 ? last_mass : 1);
        row.joints[i] = add_joint(
            world, joint_def(type, i ? row.links[i - 1] : NO_BODY, row.links[i], thud_xyz((float)i * span, 0, 0)));
    }
    return row;
}

static void a_chain_swings_a_thousand_times_its_links_mass_and_stays_whole(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed};
        thud_world *world = thud_world_create(NULL, NULL);
        int count = 4 + (int)chance_below(&chance, LINKS - 3);
        float span = chance_between(&chance, 0.2F, 0.6F), load = seed == 1 ? 1000 : chance_ratio(&chance, 10, 1000);
        Row row = add_row(world, THUD_JOINT_BALL, count, span, load);
        for (int step = 0; step < 120; step++) {
            run_steps(world, 1);
            float stretch = 0;
            for (int i = 0; i < count; i++) stretch += gap_of(world, row.joints[i]);
            assert_between(stretch / (span * (float)count), 0, 0.02);
        }
        thud_world_destroy(world);
    }
}

static void a_welded_beam_does_not_sag(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 100};
        thud_world *world = thud_world_create(NULL, NULL);
        int count = 4 + (int)chance_below(&chance, LINKS - 3);
        float span = chance_between(&chance, 0.2F, 1), load = chance_ratio(&chance, 1, 1000);
        Row row = add_row(world, THUD_JOINT_FIXED, count, span, load);
        run_steps(world, 90);
        assert_near(position_of(world, row.links[count - 1]).y / (span * (float)count), 0, 0.005);
        float weight = GRAVITY * (load + (float)count - 1);
        assert_near(thud_joint_get_state(world, row.joints[0]).force.y, weight, 0.02 * weight);
        thud_world_destroy(world);
    }
}

// With no slack it is nearly singular: the pull is that of a parabola, weight * span / (8 * sag), for a very small sag.
static void a_bridge_that_is_built_straight_comes_to_rest_and_bears_its_weight(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 300};
        thud_world *world = thud_world_create(NULL, NULL);
        int count = 2 * (5 + (int)chance_below(&chance, 6));
        float pitch = chance_between(&chance, 0.4F, 0.6F), mass = chance_ratio(&chance, 1, 50);
        thud_body last = NO_BODY, middle = NO_BODY;
        thud_joint end = {0};
        for (int i = 0; i <= count; i++) {
            thud_vec3 knot = {(float)i * pitch, 0, 0};
            thud_body plank = i == count ? NO_BODY
                                         : add_weighed(world, thud_box(0.9F * pitch, 0.06F, 1.5F),
                                                       thud_xyz(knot.x + pitch / 2, 0, 0), mass);
            thud_joint_def def =
                joint_def(THUD_JOINT_HINGE, i == count ? NO_BODY : last, i == count ? last : plank, knot);
            def.axis = thud_xyz(0, 0, 1);
            end = add_joint(world, def);
            if (i == count / 2) middle = plank;
            last = plank;
        }
        for (int step = 0; step < 1200 && is_awake(world, middle); step++) run_steps(world, 1);
        assert_false(is_awake(world, middle));
        float span = (float)count * pitch, sag = -position_of(world, middle).y;
        assert_between(sag / span, 0, 0.02);
        float pull = GRAVITY * mass * (float)count * span / (8 * sag);
        assert_near(thud_joint_get_state(world, end).force.x, pull, 0.1 * pull);
        thud_world_destroy(world);
    }
}

static void a_heavy_crate_rests_on_light_slabs(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 200};
        thud_world *world = world_with_floor();
        float top = 0;
        for (uint64_t i = 0; i <= seed % 3; i++) {
            float thickness = chance_ratio(&chance, 0.03F, 0.3F);
            add_weighed(world, seed % 2 ? thud_box(0.7F, thickness, 0.7F) : thud_cylinder(0.4F, thickness),
                        thud_xyz(0, top + thickness / 2, 0), 1);
            top += thickness;
        }
        thud_body crate =
            add_weighed(world, thud_box(1, 1, 1), thud_xyz(0, top + 0.51F, 0), chance_ratio(&chance, 100, 1000));
        run_steps(world, 300);
        assert_vec3_near(position_of(world, crate), thud_xyz(0, top + 0.5F, 0), 0.01);
        assert_false(is_awake(world, crate));
        thud_world_destroy(world);
    }
}

// The reference: Lagrange's equations for links of 0.5 m in a plane, with each link's angle as a coordinate.

#define END_MASS 10.0

// The mass that moves with link i's angle, times its lever, over that of a whole link.
static double share_beyond(int i) { return i == LINKS - 1 ? END_MASS / 2 : LINKS - 2 - i + END_MASS + 0.5; }

static void accelerations_of(const double *angles, const double *rates, double *accelerations) {
    double matrix[LINKS][LINKS + 1];
    for (int i = 0; i < LINKS; i++) {
        matrix[i][LINKS] = -GRAVITY * 0.5 * share_beyond(i) * cos(angles[i]);
        for (int k = 0; k < LINKS; k++) {
            double coupling = 0.25 * share_beyond(i > k ? i : k);
            matrix[i][k] = coupling * cos(angles[i] - angles[k]);
            matrix[i][LINKS] -= coupling * sin(angles[i] - angles[k]) * rates[k] * rates[k];
        }
        matrix[i][i] += (i == LINKS - 1 ? END_MASS : 1) * ((0.25 + 0.04) / 12 - 0.25 / 4);
    }
    for (int pivot = 0; pivot < LINKS; pivot++)
        for (int i = 0; i < LINKS; i++)
            for (int k = LINKS; k >= pivot && i != pivot; k--)
                matrix[i][k] -= matrix[pivot][k] * matrix[i][pivot] / matrix[pivot][pivot];
    for (int i = 0; i < LINKS; i++) accelerations[i] = matrix[i][LINKS] / matrix[i][i];
}

// By the midpoint rule. Gives the height of the last link's centre.
static double advance_reference(double *angles, double *rates, double seconds) {
    double accelerations[LINKS], middle[LINKS], middle_rates[LINKS], height = 0;
    accelerations_of(angles, rates, accelerations);
    for (int i = 0; i < LINKS; i++) {
        middle[i] = angles[i] + rates[i] * seconds / 2;
        middle_rates[i] = rates[i] + accelerations[i] * seconds / 2;
    }
    accelerations_of(middle, middle_rates, accelerations);
    for (int i = 0; i < LINKS; i++) {
        angles[i] += middle_rates[i] * seconds;
        rates[i] += accelerations[i] * seconds;
        height += (i == LINKS - 1 ? 0.25 : 0.5) * sin(angles[i]);
    }
    return height;
}

// The end whips up above where it started, as the links give it their energy.
static void a_falling_chain_follows_lagranges_equations(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    Row row = add_row(world, THUD_JOINT_BALL, LINKS, 0.5F, (float)END_MASS);
    double angles[LINKS] = {0}, rates[LINKS] = {0}, height = 0, top = 0;
    for (int step = 0; step < 180; step++) {
        run_steps(world, 1);
        for (int i = 0; i < 16; i++) height = advance_reference(angles, rates, 1.0 / 60 / 16);
        assert_near(position_of(world, row.links[LINKS - 1]).y, height, 0.1);
        top = fmax(top, height);
    }
    assert_near(top, 0.46, 0.01);
    thud_world_destroy(world);
}

// The joint's strength is bounded, by what the bracket and all on it could need.
static void a_light_bracket_on_a_kinematic_body_holds_a_jolt_and_a_landing(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body lift = add_body(world, body_def(THUD_KINEMATIC, thud_box(1, 1, 1), -0.5F, 0, 0));
    thud_body bracket = add_weighed(world, thud_box(2, 0.1F, 2), thud_xyz(1.01F, 0, 0), 1);
    thud_joint joint = add_joint(world, joint_def(THUD_JOINT_FIXED, lift, bracket, ZERO));
    thud_character_def rider = thud_character_defaults();
    rider.position = thud_xyz(1.5F, 1.5F, 0.5F);
    assert_true(thud_character_create(world, &rider).body.id != 0);
    for (int step = 0; step < 150; step++) {
        if (step == 90) assert_ok(thud_body_set_velocity(world, lift, thud_xyz(0, 0, 30), ZERO));
        run_steps(world, 1);
        assert_near(gap_of(world, joint), 0, 0.02);
        if (step > 60) assert_near(position_of(world, bracket).y, 0, 0.01);
    }
    thud_world_destroy(world);
}

static void a_rod_that_spins_about_its_length_stays_on_its_ball_joint(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def def = body_def(THUD_DYNAMIC, thud_box(1, 0.04F, 0.04F), 0.5F, 0, 0);
    def.spin = thud_xyz(80, 0, 0);
    thud_joint joint = add_joint(world, joint_def(THUD_JOINT_BALL, NO_BODY, add_body(world, def), ZERO));
    for (int step = 0; step < 120; step++) {
        run_steps(world, 1);
        assert_near(gap_of(world, joint), 0, 0.002);
    }
    thud_world_destroy(world);
}

// A random tree of rods on ball joints, which don't meet each other.
static Row add_tree(thud_world *world, Chance *chance, thud_vec3 velocity) {
    Row row = {0};
    thud_vec3 ends[LINKS];
    for (int i = 0; i < LINKS; i++) {
        int parent = i ? (int)chance_below(chance, (uint32_t)i) : 0;
        thud_vec3 from = i ? ends[parent] : thud_xyz(0, 6, 0);
        thud_body_def def = body_def(THUD_DYNAMIC, thud_box(0.9F, 0.08F, 0.08F), 0, 0, 0);
        def.rotation = chance_rotation(chance);
        ends[i] = thud_add(from, thud_rotate(def.rotation, thud_xyz(1, 0, 0)));
        def.position = thud_scale(thud_add(from, ends[i]), 0.5F);
        def.velocity = velocity;
        def.layers = 2;
        def.mask = 1;
        row.links[i] = add_body(world, def);
        if (i) row.joints[i] = add_joint(world, joint_def(THUD_JOINT_BALL, row.links[parent], row.links[i], from));
    }
    return row;
}

// The landing whips its limbs off their paths, and continuous collision takes some of them back.
static void a_linkage_that_is_hurled_at_the_floor_stays_whole(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 10 * SEEDS; seed++) {
        Chance chance = {seed + 500};
        thud_world *world = world_with_floor();
        Row row = add_tree(world, &chance, thud_xyz(0, -chance_between(&chance, 20, 60), 0));
        for (int step = 0; step < 30; step++) {
            run_steps(world, 1);
            for (int i = 1; i < LINKS; i++) assert_near(gap_of(world, row.joints[i]), 0, 0.035);
        }
        thud_world_destroy(world);
    }
}

// The post takes the slab's weight through its weld, and its foot through the floor.
static void a_heavy_slab_that_lands_on_a_welded_stand_neither_opens_it_nor_bounces(void **state) {
    (void)state;
    float bounces = 0;
    for (uint64_t seed = 1; seed <= 2 * SEEDS; seed++) {
        Chance chance = {seed + 600};
        thud_world *world = world_with_floor();
        thud_body foot = add_weighed(world, thud_box(1, 0.2F, 1), thud_xyz(0, 0.1F, 0), 2);
        thud_body post = add_weighed(world, thud_box(0.6F, 0.4F, 0.6F), thud_xyz(0, 0.4F, 0), 2);
        thud_joint weld = add_joint(world, joint_def(THUD_JOINT_FIXED, foot, post, thud_xyz(0, 0.2F, 0)));
        float drop = chance_between(&chance, 0.5F, 3), top = 0, gap = 0;
        thud_body slab =
            add_weighed(world, thud_box(1, 0.4F, 1), thud_xyz(0, 0.8F + drop, 0), chance_ratio(&chance, 100, 2000));
        for (int step = 0; step < 120; step++) {
            run_steps(world, 1);
            gap = fmaxf(gap, gap_of(world, weld));
            if ((float)step > 60 * sqrtf(2 * drop / GRAVITY)) top = fmaxf(top, position_of(world, slab).y - 0.8F);
        }
        bounces += top / drop;
        assert_near(gap, 0, 0.035);
        assert_near(position_of(world, slab).y, 0.8, 0.001);
        thud_world_destroy(world);
    }
    assert_between(bounces / (2 * SEEDS), 0, 0.03);
}

// It pulls with 400 times the weight, and would reach its target at 2 pi f x but for implicit Euler's loss.
static void a_spring_on_a_kinematic_body_pulls_as_one_on_the_world_does(void **state) {
    (void)state;
    float fastest[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        thud_world *world = weightless_world();
        thud_body post = i ? add_body(world, body_def(THUD_KINEMATIC, thud_sphere(0.1F), 0, 5, 0)) : NO_BODY;
        thud_body bolt = add_weighed(world, thud_box(0.3F, 0.1F, 0.1F), ZERO, 1);
        thud_joint_def def = joint_def(THUD_JOINT_SLIDER, post, bolt, ZERO);
        def.axis = thud_xyz(1, 0, 0);
        def.spring = (thud_joint_spring){.frequency = 5, .target = 4};
        add_joint(world, def);
        for (int step = 0; step < 6; step++) {
            run_steps(world, 1);
            fastest[i] = fmaxf(fastest[i], velocity_of(world, bolt).x);
        }
        thud_world_destroy(world);
    }
    assert_between(fastest[0], 0.85 * 2 * THUD_PI * 5 * 4, 2 * THUD_PI * 5 * 4);
    assert_near(fastest[1], fastest[0], 0.001 * fastest[0]);
}

// On wheels of 10 kg, which their motors drive at 10 radians a second. At rest its chassis is 0.6 m up.
static thud_body add_cart(thud_world *world, float mass, float drop) {
    thud_body chassis = add_weighed(world, thud_box(3, 0.4F, 1.4F), thud_xyz(0, 0.6F + drop, 0), mass);
    for (int i = 0; i < 4; i++) {
        thud_vec3 hub = thud_xyz(i % 2 ? 1.2F : -1.2F, 0.4F + drop, i / 2 ? 1 : -1);
        thud_joint_def def = joint_def(THUD_JOINT_HINGE, chassis, add_weighed(world, thud_sphere(0.4F), hub, 10), hub);
        def.axis = thud_xyz(0, 0, 1);
        def.motor = (thud_joint_motor){10, 0.4F * mass};
        add_joint(world, def);
    }
    return chassis;
}

// Its motors load the joints only until it is up to speed, but its weight stays on the light wheels.
static void a_heavy_cart_keeps_its_height_when_it_stops_accelerating(void **state) {
    (void)state;
    for (int tonnes = 2; tonnes <= 6; tonnes++) {
        thud_world *world = world_with_floor();
        thud_body chassis = add_cart(world, 1000 * (float)tonnes + 500, 0);
        for (int step = 0; step < 180; step++) {
            run_steps(world, 1);
            assert_near(position_of(world, chassis).y, 0.6, 0.002);
        }
        assert_near(thud_body_get_state(world, chassis).velocity.x, -10 * 0.4, 0.05);
        thud_world_destroy(world);
    }
}

// Nothing in it has any restitution.
static void a_heavy_cart_that_is_dropped_on_its_wheels_does_not_bounce(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 2 * SEEDS; seed++) {
        Chance chance = {seed + 700};
        thud_world *world = world_with_floor();
        float drop = chance_between(&chance, 1, 3);
        thud_body chassis = add_cart(world, chance_ratio(&chance, 600, 6000), drop);
        run_steps(world, (int)(60 * sqrtf(2 * drop / GRAVITY)) + 2);
        for (int step = 0; step < 60; step++) {
            run_steps(world, 1);
            assert_near(position_of(world, chassis).y, 0.6, 0.02);
        }
        thud_world_destroy(world);
    }
}

// Let go from rest, its links' common centre of mass can never be higher than it was.
static void a_chain_hangs_from_a_heavy_loose_base_as_firmly_as_from_the_level(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 2 * SEEDS; seed++) {
        Chance chance = {seed + 800};
        thud_world *world = world_with_floor();
        float load = chance_ratio(&chance, 5, 100), angle = chance_between(&chance, 0.2F, 0.8F), start = 0;
        thud_vec3 top = {0, 6, 0}, span = {0.3F * sinf(angle), -0.3F * cosf(angle), 0};
        thud_body base = add_weighed(world, thud_box(10, 0.4F, 10), thud_xyz(0, 0.2F, 0), 5000);
        Row row = {0};
        for (int i = 0; i < LINKS; i++, top = thud_add(top, span)) {
            row.links[i] = add_weighed(world, thud_sphere(0.12F), thud_add(top, thud_scale(span, 0.5F)),
                                       i == LINKS - 1 ? load : 1);
            row.joints[i] =
                add_joint(world, joint_def(THUD_JOINT_BALL, i ? row.links[i - 1] : base, row.links[i], top));
        }
        for (int step = 0; step < 300; step++) {
            float height = 0, stretch = 0;
            for (int i = 0; i < LINKS; i++) {
                height += position_of(world, row.links[i]).y * (i == LINKS - 1 ? load : 1) / (load + LINKS - 1);
                stretch += gap_of(world, row.joints[i]);
            }
            if (step == 0) start = height;
            assert_between(height - start, -10, 0.003);
            assert_between(stretch, 0, 0.003 * LINKS);
            run_steps(world, 1);
        }
        thud_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_swings_a_thousand_times_its_links_mass_and_stays_whole),
        cmocka_unit_test(a_heavy_cart_keeps_its_height_when_it_stops_accelerating),
        cmocka_unit_test(a_heavy_cart_that_is_dropped_on_its_wheels_does_not_bounce),
        cmocka_unit_test(a_chain_hangs_from_a_heavy_loose_base_as_firmly_as_from_the_level),
        cmocka_unit_test(a_welded_beam_does_not_sag),
        cmocka_unit_test(a_bridge_that_is_built_straight_comes_to_rest_and_bears_its_weight),
        cmocka_unit_test(a_heavy_crate_rests_on_light_slabs),
        cmocka_unit_test(a_falling_chain_follows_lagranges_equations),
        cmocka_unit_test(a_light_bracket_on_a_kinematic_body_holds_a_jolt_and_a_landing),
        cmocka_unit_test(a_rod_that_spins_about_its_length_stays_on_its_ball_joint),
        cmocka_unit_test(a_linkage_that_is_hurled_at_the_floor_stays_whole),
        cmocka_unit_test(a_heavy_slab_that_lands_on_a_welded_stand_neither_opens_it_nor_bounces),
        cmocka_unit_test(a_spring_on_a_kinematic_body_pulls_as_one_on_the_world_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
