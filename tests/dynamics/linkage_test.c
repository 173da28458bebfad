// Linkages that are solved exactly: their motors, the friction of their loads, ropes, and many of them side by side.
#include "support/props.h"

enum { SEEDS = 8, MAX_LINKS = 10 };

typedef struct Arm {
    int count;
    float span;
    thud_body links[MAX_LINKS];
    thud_joint joints[MAX_LINKS];
} Arm;

// Links of `mass` along x from `root`, where the world holds the first. `def` has the kind of joint.
static void add_arm(thud_world *world, Arm *arm, thud_vec3 root, thud_joint_def def, float mass) {
    for (int i = 0; i < arm->count; i++) {
        def.anchor = thud_add(root, thud_xyz((float)i * arm->span, 0, 0));
        def.a = i ? arm->links[i - 1] : NO_BODY;
        def.b = arm->links[i] = add_weighed(world, thud_box(0.95F * arm->span, 0.2F, 0.6F),
                                            thud_add(def.anchor, thud_xyz(arm->span / 2, 0, 0)), mass);
        arm->joints[i] = add_joint(world, def);
    }
}

static thud_joint_def braked_hinge(float torque) {
    thud_joint_def def = joint_def(THUD_JOINT_HINGE, NO_BODY, NO_BODY, ZERO);
    def.axis = thud_xyz(0, 0, 1);
    def.motor.strength = torque;
    return def;
}

static thud_body drop_crate_on_tip(thud_world *world, const Arm *arm, float drop, float mass) {
    return add_weighed(world, thud_box(0.3F, 0.3F, 0.3F),
                       thud_xyz(((float)arm->count - 0.5F) * arm->span, 0.25F + drop, 0), mass);
}

static void an_arm_of_welds_or_of_strong_motors_never_dips(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 2 * SEEDS; seed++) {
        Chance chance = {seed};
        thud_world *world = thud_world_create(NULL, NULL);
        Arm arm = {.count = 2 + (int)chance_below(&chance, 5), .span = chance_ratio(&chance, 0.3F, 2)};
        add_arm(world, &arm, ZERO, seed % 2 ? braked_hinge(1e7F) : joint_def(THUD_JOINT_FIXED, NO_BODY, NO_BODY, ZERO),
                chance_ratio(&chance, 2, 20));
        drop_crate_on_tip(world, &arm, chance_between(&chance, 0, 0.1F), chance_ratio(&chance, 20, 500));
        for (int step = 0; step < 60; step++) {
            run_steps(world, 1);
            assert_near(position_of(world, arm.links[arm.count - 1]).y, 0, 0.005);
        }
        thud_world_destroy(world);
    }
}

static void a_welded_tower_bears_its_heavy_top_from_the_first_step(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 50};
        thud_world *world = world_with_floor();
        thud_body below = NO_BODY;
        int count = 6 + (int)chance_below(&chance, 8);
        for (int i = 0; i < count; i++) {
            float y = 0.5F * (float)i,
                  mass = i < count - 2 ? chance_ratio(&chance, 1, 5) : chance_ratio(&chance, 100, 500);
            thud_body block = add_weighed(world, thud_box(0.5F, 0.5F, 0.5F), thud_xyz(0, y + 0.25F, 0), mass);
            if (i) add_joint(world, joint_def(THUD_JOINT_FIXED, below, block, thud_xyz(0, y, 0)));
            below = block;
        }
        for (int step = 0; step < 30; step++) {
            run_steps(world, 1);
            assert_near(position_of(world, below).y, 0.5F * (float)count - 0.25F, 0.001);
        }
        thud_world_destroy(world);
    }
}

// The root has the longest lever, so it alone slips, until its torque has taken up the crate's fall:
// torque * angle = weight * (drop + reach * angle).
static void a_braked_arm_gives_way_to_a_blow_by_as_much_as_its_brake_takes_up(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 100};
        thud_world *world = thud_world_create(NULL, NULL);
        Arm arm = {.count = 2 + (int)chance_below(&chance, 4), .span = chance_between(&chance, 1, 2)};
        float mass = chance_between(&chance, 500, 1000), drop = chance_between(&chance, 1, 2);
        float reach = ((float)arm.count - 0.5F) * arm.span, strength = chance_between(&chance, 6, 12);
        add_arm(world, &arm, ZERO, braked_hinge(strength * mass * GRAVITY * reach), 3);
        drop_crate_on_tip(world, &arm, drop, mass);
        run_steps(world, 70);
        float expected = drop / (strength - 1);
        assert_near(-position_of(world, arm.links[arm.count - 1]).y, expected, 0.05);
        for (int i = 1; i < arm.count; i++)
            assert_near(thud_joint_get_state(world, arm.joints[i]).coordinate, 0, 0.003);
        thud_world_destroy(world);
    }
}

static void heavy_crates_come_to_rest_on_a_light_table(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 3 * SEEDS; seed++) {
        Chance chance = {seed + 200};
        thud_world *world = world_with_floor();
        float height = chance_between(&chance, 0.4F, 1.2F);
        thud_body top = add_weighed(world, thud_box(2.8F, 0.04F, 0.8F), thud_xyz(0, height + 0.03F, 0), 2);
        for (int side = -1; side <= 1; side += 2) {
            float x = 1.2F * (float)side;
            thud_body leg = add_weighed(world, thud_box(0.1F, height, 0.8F), thud_xyz(x, height / 2, 0), 2);
            add_joint(world, joint_def(THUD_JOINT_FIXED, leg, top, thud_xyz(x, height, 0)));
        }
        for (int i = 0; i < 4; i++) {
            float y = height + chance_between(&chance, 0.3F, 0.6F);
            add_weighed(world, thud_box(0.45F, 0.45F, 0.45F), thud_xyz(0.55F * (float)i - 0.8F, y, 0),
                        chance_ratio(&chance, 100, 800));
        }
        run_steps(world, 180);
        assert_false(is_awake(world, top));
        assert_near(position_of(world, top).y, height + 0.03, 0.002);
        thud_world_destroy(world);
    }
}

enum { ROPE_LINKS = 24 };

typedef struct Rope {
    thud_world *world;
    int count;
    float mass;
    thud_body links[ROPE_LINKS];
    thud_joint joints[ROPE_LINKS];
} Rope;

// It hangs free, and swings gently.
static Rope hang_rope(Chance *chance) {
    thud_world_def def = thud_world_defaults();
    def.substeps = 1U << chance_below(chance, 4);
    Rope rope = {.world = thud_world_create(&def, NULL), .count = 12 + (int)chance_below(chance, ROPE_LINKS - 11)};
    thud_joint_def joint =
        joint_def(chance_below(chance, 2) ? THUD_JOINT_BALL : THUD_JOINT_HINGE, NO_BODY, NO_BODY, ZERO);
    joint.axis = thud_xyz(0, 0, 1);
    float span = chance_between(chance, 0.3F, 0.6F), spin = chance_between(chance, 0.1F, 0.6F);
    for (int i = 0; i < rope.count; i++) {
        joint.anchor.y = -span * (float)i;
        thud_body_def link = body_def(THUD_DYNAMIC, thud_capsule(0.2F * span, span), 0, joint.anchor.y - span / 2, 0);
        rope.mass += link.mass = chance_ratio(chance, 1, 4);
        link.spin.z = spin;
        link.velocity.x = -spin * link.position.y;
        joint.b = rope.links[i] = add_body(rope.world, link);
        rope.joints[i] = add_joint(rope.world, joint);
        joint.a = joint.b;
    }
    return rope;
}

static Totals totals_of_rope(const Rope *rope) {
    return totals_of(rope->world, rope->links, rope->count, thud_world_gravity(rope->world));
}

static void assert_rope_is_closed(const Rope *rope, float gap) {
    for (int i = 0; i < rope->count; i++) assert_near(gap_of(rope->world, rope->joints[i]), 0, gap);
}

// Only its top joint and gravity change its momentum.
static void a_swinging_rope_keeps_its_energy_and_reports_its_true_pull(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 2 * SEEDS; seed++) {
        Rope rope = hang_rope(&(Chance){seed + 300});
        Totals first = totals_of_rope(&rope), before = first;
        double swing = thud_dot(first.momentum, first.momentum) / (2 * rope.mass);
        for (int step = 0; step < 240; step++) {
            run_steps(rope.world, 1);
            Totals now = totals_of_rope(&rope);
            thud_vec3 pull = thud_scale(thud_sub(now.momentum, before.momentum), 1 / STEP_SECONDS);
            pull.y += rope.mass * GRAVITY;
            assert_vec3_near(thud_joint_get_state(rope.world, rope.joints[0]).force, pull,
                             0.001F * rope.mass * GRAVITY);
            assert_near(now.energy, first.energy, 0.1 * swing);
            assert_rope_is_closed(&rope, 0.002F);
            before = now;
        }
        thud_world_destroy(rope.world);
    }
}

static void a_hanging_rope_bears_a_sudden_load_from_the_first_step(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 400};
        Rope rope = hang_rope(&chance);
        run_steps(rope.world, 40 + (int)chance_below(&chance, 20));
        thud_body end = rope.links[rope.count - 1];
        thud_vec3 force = thud_scale(thud_normalize(position_of(rope.world, end)),
                                     rope.mass * GRAVITY * chance_ratio(&chance, 2, 20));
        for (int step = 0; step < 20; step++) {
            assert_ok(thud_body_add_force(rope.world, end, force));
            run_steps(rope.world, 1);
            assert_rope_is_closed(&rope, 0.0005F);
        }
        thud_world_destroy(rope.world);
    }
}

// All its weight is on the root's motor, which has a tenth to spare.
static void a_braked_arm_holds_when_its_load_comes_and_goes(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    Arm arm = {.count = 6, .span = 0.5F};
    float reach = 5.5F * arm.span, weight = 5 * GRAVITY;
    add_arm(world, &arm, ZERO, braked_hinge(1.1F * weight * (6 * 3 * arm.span + reach)), 5);
    thud_body tip = arm.links[arm.count - 1];
    for (int step = 0; step < 600; step++) {
        assert_ok(thud_body_add_force(world, tip, thud_xyz(0, step / 10 % 2 ? -weight : weight, 0)));
        run_steps(world, 1);
        assert_near(position_of(world, tip).y, 0, 1e-5);
    }
    thud_world_destroy(world);
}

enum { PLANKS = 20, MAX_JOINTS_AT_A_SEAM = 4 };

// However many joints share a seam's pull, the planks snap back under the whole of it.
static void a_taut_bridge_with_several_joints_at_each_seam_comes_to_rest_closed(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 500};
        thud_world *world = thud_world_create(NULL, NULL);
        thud_joint joints[(PLANKS + 1) * MAX_JOINTS_AT_A_SEAM];
        int across = 2 + (int)(seed % (MAX_JOINTS_AT_A_SEAM - 1)), count = 0;
        float span = chance_between(&chance, 0.35F, 0.5F), width = chance_between(&chance, 1, 2);
        thud_body last = NO_BODY;
        for (int i = 0; i <= PLANKS; i++) {
            float x = span * (float)i;
            thud_body plank = NO_BODY;
            if (i < PLANKS)
                plank = add_weighed(world, thud_box(0.9F * span, 0.06F, width), thud_xyz(x + span / 2, 0, 0), 8);
            for (int k = 0; k < across; k++) {
                thud_vec3 anchor = thud_xyz(x, 0, 0.8F * width * ((float)k / (float)(across - 1) - 0.5F));
                joints[count++] = add_joint(world, i < PLANKS ? joint_def(THUD_JOINT_BALL, last, plank, anchor)
                                                              : joint_def(THUD_JOINT_BALL, NO_BODY, last, anchor));
            }
            last = plank;
        }
        thud_body crate = add_weighed(world, thud_box(0.7F, 0.7F, 0.7F), thud_xyz(span * PLANKS / 2, 0.6F, 0),
                                      chance_ratio(&chance, 100, 400));
        run_steps(world, 600);
        for (int i = 0; i < count; i++) assert_near(gap_of(world, joints[i]), 0, 0.001);
        assert_false(is_awake(world, crate));
        thud_world_destroy(world);
    }
}

enum { CHAINS = 11, SWING_STEPS = 30 };

// Chains of a few kinds and many lengths, which swing a load. Some meet their limits, some a ledge, and some break.
static void add_chain(thud_world *world, Arm *chain, uint64_t seed, int index) {
    Chance chance = {seed * CHAINS + (uint64_t)index};
    thud_vec3 root = thud_xyz(0, 0, 2 * (float)index);
    *chain = (Arm){.count = 5 + (int)chance_below(&chance, MAX_LINKS - 4), .span = chance_between(&chance, 0.3F, 0.5F)};
    thud_joint_def def =
        seed % 2 ? braked_hinge(chance_between(&chance, 1, 20)) : joint_def(THUD_JOINT_BALL, NO_BODY, NO_BODY, ZERO);
    if (seed % 2) def.limits = (thud_joint_limits){true, -0.3F, 0.3F};
    if (seed % 4 == 3) def.break_torque = index % 3 ? 1e9F : 200;
    add_arm(world, chain, root, def, 5);
    thud_vec3 end = thud_add(root, thud_xyz((float)chain->count * chain->span, 0, 0));
    thud_body load =
        add_weighed(world, thud_sphere(0.1F), thud_add(end, thud_xyz(0.15F, 0, 0)), chance_ratio(&chance, 200, 1000));
    add_joint(world, joint_def(THUD_JOINT_FIXED, chain->links[chain->count - 1], load, end));
    if (index % 2) add_body(world, body_def(THUD_STATIC, thud_box(0.5F, 0.2F, 1), chain->span * 2.5F, -0.6F, root.z));
}

static thud_world *swing_chains(uint64_t seed, int first, int end, thud_simd simd, Arm *chains) {
    thud_world_def def = thud_world_defaults();
    def.simd = simd;
    def.substeps = 16; // so that none is solved again, which its neighbours have a say in
    thud_world *world = thud_world_create(&def, NULL);
    for (int i = first; i < end; i++) add_chain(world, &chains[i], seed, i);
    run_steps(world, SWING_STEPS);
    return world;
}

// Beside others, a chain's joints are swept in another order, which moves a whipping end by a millimetre or two.
static void linkages_move_side_by_side_as_each_does_alone(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Arm together[CHAINS], alone[CHAINS];
        thud_world *world = swing_chains(seed, 0, CHAINS, THUD_SIMD_AUTO, together);
        for (int i = 0; i < CHAINS; i++) {
            thud_world *own = swing_chains(seed, i, i + 1, THUD_SIMD_AUTO, alone);
            for (int k = 0; k < alone[i].count; k++)
                assert_vec3_near(position_of(world, together[i].links[k]), position_of(own, alone[i].links[k]), 0.003);
            thud_world_destroy(own);
        }
        thud_world *plain = swing_chains(seed, 0, CHAINS, THUD_SIMD_SCALAR, alone);
        assert_int_equal(thud_world_hash(world), thud_world_hash(plain));
        thud_world_destroy(plain);
        thud_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_arm_of_welds_or_of_strong_motors_never_dips),
        cmocka_unit_test(a_welded_tower_bears_its_heavy_top_from_the_first_step),
        cmocka_unit_test(a_braked_arm_gives_way_to_a_blow_by_as_much_as_its_brake_takes_up),
        cmocka_unit_test(heavy_crates_come_to_rest_on_a_light_table),
        cmocka_unit_test(a_swinging_rope_keeps_its_energy_and_reports_its_true_pull),
        cmocka_unit_test(a_hanging_rope_bears_a_sudden_load_from_the_first_step),
        cmocka_unit_test(a_braked_arm_holds_when_its_load_comes_and_goes),
        cmocka_unit_test(a_taut_bridge_with_several_joints_at_each_seam_comes_to_rest_closed),
        cmocka_unit_test(linkages_move_side_by_side_as_each_does_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
