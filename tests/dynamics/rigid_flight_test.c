// A body on its own: mass, fall, forces, damping, locks and spin, against their closed forms.
#include "support/bodies.h"

static void a_fall_follows_the_parabola_at_any_rate(void **state) {
    (void)state;
    const float rates[] = {20, 60, 240, 1000};
    for (int i = 0; i < 12; i++) {
        thud_world_def def = thud_world_defaults();
        def.rate = rates[i % 4], def.substeps = 1U << (i / 4 * 2);
        thud_world *world = thud_world_create(&def, NULL);
        thud_body_def thrown = ball_def(0.1F, 0, 0, 0);
        thrown.velocity = thud_xyz(3, 4, 0), thrown.gravity_scale = 0.5F;
        thud_body ball = add_body(world, thrown);
        run_steps(world, (int)def.rate);
        // Each substep gains its speed first, and so falls half a substep ahead.
        float ahead = 0.5F * GRAVITY / 2 / (def.rate * (float)def.substeps);
        assert_vec3_near(position_of(world, ball), thud_xyz(3, 4 - GRAVITY / 4 - ahead, 0), 2e-3F);
        assert_vec3_near(velocity_of(world, ball), thud_xyz(3, 4 - GRAVITY / 2, 0), 2e-3F);
        thud_world_destroy(world);
    }
}

static void mass_and_inertia_come_from_the_shape(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body_def def = body_def(THUD_DYNAMIC, thud_box(1, 1, 1.5F), 0, 0, 0);
    def.density = 10, def.scale = thud_xyz(1, 2, 2);
    thud_body box = add_body(world, def), ball = add_body(world, ball_def(0.5F, 9, 0, 0));
    assert_near(thud_body_get_state(world, box).mass, 60, 1e-3);
    assert_ok(thud_body_add_angular_impulse(world, box, box_inertia(60, thud_xyz(1, 2, 3))));
    assert_vec3_near(spin_of(world, box), thud_xyz(1, 1, 1), 1e-3F);
    float mass = 1000 * THUD_PI / 6;
    assert_near(thud_body_get_state(world, ball).mass, mass, 1e-2);
    assert_ok(thud_body_add_angular_impulse(world, ball, thud_xyz(0.4F * mass * 0.25F, 0, 0)));
    assert_vec3_near(spin_of(world, ball), thud_xyz(1, 0, 0), 1e-3F);
    thud_world_destroy(world);
}

static void mass_centre_and_inertia_can_be_given(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body_def def = crate_def(0, 0, 0);
    def.mass = 5, def.inertia = thud_xyz(1, 2, 4), def.custom_centre = true, def.centre = thud_xyz(0.25F, 0, 0);
    thud_body box = add_body(world, def);
    assert_ok(thud_body_add_angular_impulse(world, box, thud_xyz(0, 2 * THUD_PI, 0)));
    run_steps(world, 30);
    thud_transform before = thud_body_draw_transform(world, box);
    assert_vec3_near(before.position, thud_xyz(0.25F, 0, 0.25F), 1e-3F);
    run_steps(world, 30);
    assert_vec3_near(thud_body_get_state(world, box).centre, def.centre, 1e-5F);
    assert_vec3_near(position_of(world, box), thud_xyz(0.5F, 0, 0), 1e-3F);
    assert_near(thud_body_get_state(world, box).mass, 5, 0);
    assert_vec3_near(thud_body_get_def(world, box).inertia, def.inertia, 0);
    thud_world_destroy(world);
}

static void an_impulse_off_centre_moves_and_turns(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body crate = add_body(world, crate_def(1, 2, 3));
    assert_ok(thud_body_add_impulse(world, crate, thud_xyz(0, 0, 2000)));
    assert_ok(thud_body_add_impulse_at(world, crate, thud_xyz(1000, 0, 0), thud_xyz(1, 2.5F, 3)));
    assert_vec3_near(velocity_of(world, crate), thud_xyz(1, 0, 2), 1e-5F);
    assert_vec3_near(spin_of(world, crate), thud_xyz(0, 0, -3), 1e-3F);
    assert_vec3_near(thud_body_velocity_at(world, crate, thud_xyz(1, 2.5F, 3)), thud_xyz(2.5F, 0, 2), 1e-3F);
    thud_world_destroy(world);
}

static void forces_add_up_and_last_one_step(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body crate = add_body(world, crate_def(0, 0, 0));
    assert_ok(thud_body_add_force(world, crate, thud_xyz(60000, 0, 0)));
    assert_ok(thud_body_add_force_at(world, crate, thud_xyz(60000, 0, 0), thud_xyz(0, 0.5F, 0)));
    assert_ok(thud_body_add_torque(world, crate, thud_xyz(0, 0, 10000)));
    // These change nothing about the forces.
    assert_ok(thud_body_set_layers(world, crate, 2, 2));
    assert_ok(thud_body_teleport(world, crate, thud_transform_at(thud_xyz(5, 0, 0))));
    run_steps(world, 5);
    assert_vec3_near(velocity_of(world, crate), thud_xyz(2, 0, 0), 1e-4F);
    assert_vec3_near(spin_of(world, crate), thud_xyz(0, 0, -2), 1e-3F);
    thud_world_destroy(world);
}

static void damping_decays_exponentially(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body_def def = crate_def(0, 0, 0);
    def.velocity = thud_xyz(4, 0, 0), def.spin = thud_xyz(0, 5, 0), def.linear_damping = 1, def.angular_damping = 2;
    thud_body crate = add_body(world, def);
    run_steps(world, 60);
    assert_near(velocity_of(world, crate).x, 4 * exp(-1), 1e-3);
    assert_near(spin_of(world, crate).y, 5 * exp(-2), 1e-3);
    assert_near(position_of(world, crate).x, 4 * (1 - exp(-1)), 0.03);
    thud_world_destroy(world);
}

static void locked_axes_hold_against_pushes_and_contacts(void **state) {
    (void)state;
    for (uint32_t axis = 0; axis < 6; axis++) {
        thud_world *world = world_with_floor();
        thud_body_def def = body_def(THUD_DYNAMIC, thud_box(1, 0.5F, 2), 0, 1.2F, 0);
        def.locks = 1U << axis, def.rotation = thud_quat_about(thud_xyz(1, 2, 3), 1);
        def.velocity = thud_xyz(1, 1, 1), def.spin = thud_xyz(2, 2, 2);
        thud_body box = add_body(world, def);
        float most[6] = {0};
        for (int i = 0; i < 90; i++) {
            assert_ok(thud_body_add_force_at(world, box, thud_xyz(500, 500, 500), thud_xyz(0, 1, 1)));
            run_steps(world, 1);
            thud_vec3 moved = thud_sub(position_of(world, box), def.position), spin = spin_of(world, box);
            const float now[] = {moved.x, moved.y, moved.z, spin.x, spin.y, spin.z};
            for (int k = 0; k < 6; k++) most[k] = fmaxf(most[k], fabsf(now[k]));
        }
        for (uint32_t k = 0; k < 6; k++) assert_true(k == axis ? most[k] < 1e-5F : most[k] > 0.03F);
        thud_world_destroy(world);
    }
}

static void a_tumbling_box_flips_and_keeps_its_momentum(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body_def def = body_def(THUD_DYNAMIC, thud_box(0.2F, 0.6F, 1), 0, 0, 0);
    def.mass = 1, def.spin = thud_xyz(0.05F, 5, 0.05F);
    thud_body box = add_body(world, def);
    thud_vec3 inertia = box_inertia(1, def.shape.size);
    thud_vec3 momentum = angular_momentum(thud_body_get_state(world, box), inertia);
    float energy = kinetic_energy(thud_body_get_state(world, box), inertia), lowest = 1;
    for (int i = 0; i < 600; i++) {
        run_steps(world, 1);
        thud_body_state now = thud_body_get_state(world, box);
        lowest = fminf(lowest, thud_rotate(now.rotation, thud_xyz(0, 1, 0)).y);
        assert_vec3_near(angular_momentum(now, inertia), momentum, 0.05F * thud_length(momentum));
        assert_between(kinetic_energy(now, inertia), 0.97 * energy, 1.001 * energy);
    }
    assert_true(lowest < -0.95F);
    thud_world_destroy(world);
}

static void a_symmetric_top_precesses_at_eulers_rate(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body_def def = crate_def(0, 0, 0);
    def.mass = 10, def.inertia = thud_xyz(1, 1.5F, 1), def.spin = thud_xyz(1, THUD_PI, 0);
    thud_body top = add_body(world, def);
    run_steps(world, 60);
    // In its own axes the spin circles at (1.5 - 1) * pi radians a second.
    thud_body_state now = thud_body_get_state(world, top);
    assert_vec3_near(thud_rotate(thud_quat_inverse(now.rotation), now.spin), thud_xyz(0, THUD_PI, -1), 0.02F);
    thud_world_destroy(world);
}

static void a_body_changes_type_and_keeps_its_handle(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    thud_body_def def = crate_def(0, 5, 0);
    def.type = THUD_STATIC, def.mass = 7;
    thud_body crate = add_body(world, def);
    run_steps(world, 5);
    assert_ok(thud_body_set_type(world, crate, THUD_DYNAMIC));
    assert_near(thud_body_get_state(world, crate).mass, 7, 0);
    run_steps(world, 12);
    assert_ok(thud_body_set_type(world, crate, THUD_KINEMATIC));
    run_steps(world, 12);
    assert_near(velocity_of(world, crate).y, -GRAVITY / 5, 1e-3);
    assert_ok(thud_body_set_type(world, crate, THUD_STATIC));
    thud_vec3 held = position_of(world, crate);
    run_steps(world, 12);
    assert_vec3_near(position_of(world, crate), held, 0);
    for (thud_body_type type = THUD_PROJECTILE; type >= THUD_DYNAMIC; type--) {
        assert_ok(thud_body_set_type(world, crate, type));
        run_steps(world, 90);
        assert_vec3_near(position_of(world, crate), thud_xyz(0, 0.5F, 0), 0.01F);
    }
    thud_world_destroy(world);
}

static void one_wild_body_leaves_the_others_alone(void **state) {
    (void)state;
    thud_vec3 ends[2];
    for (int wild = 0; wild < 2; wild++) {
        thud_world *world = world_with_floor();
        thud_body_def def = crate_def(0, 2, 0);
        def.spin = thud_xyz(1, 2, 3);
        thud_body calm = add_body(world, def);
        def = body_def(THUD_DYNAMIC, thud_box(1e-3F, 1, 1e-3F), 50, 0.5F, 0);
        thud_body needle = add_body(world, def);
        int runaways = 0;
        for (int i = 0; i < 700; i++) {
            if (wild) assert_ok(thud_body_add_force_at(world, needle, thud_xyz(1e20F, 1e20F, 0), thud_xyz(0, 0, 1e6F)));
            run_steps(world, 1);
            const thud_event *event = find_event(world, THUD_EVENT_RUNAWAY);
            runaways += event && event->a.id == needle.id;
            assert_between(position_of(world, needle).x, -THUD_MAX_COORDINATE, THUD_MAX_COORDINATE);
        }
        assert_int_equal(runaways > 0, wild);
        ends[wild] = position_of(world, calm);
        thud_world_destroy(world);
    }
    assert_vec3_near(ends[1], ends[0], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fall_follows_the_parabola_at_any_rate),
        cmocka_unit_test(mass_and_inertia_come_from_the_shape),
        cmocka_unit_test(mass_centre_and_inertia_can_be_given),
        cmocka_unit_test(an_impulse_off_centre_moves_and_turns),
        cmocka_unit_test(forces_add_up_and_last_one_step),
        cmocka_unit_test(damping_decays_exponentially),
        cmocka_unit_test(locked_axes_hold_against_pushes_and_contacts),
        cmocka_unit_test(a_tumbling_box_flips_and_keeps_its_momentum),
        cmocka_unit_test(a_symmetric_top_precesses_at_eulers_rate),
        cmocka_unit_test(a_body_changes_type_and_keeps_its_handle),
        cmocka_unit_test(one_wild_body_leaves_the_others_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
