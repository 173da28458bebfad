// Gravity fields, explosions and materials.
#include "support/bodies.h"

static thud_body add_field(thud_world *world, thud_shape shape, thud_vec3 gravity, float pull, int32_t priority) {
    thud_body_def def = body_def(THUD_STATIC, shape, 0, 0, 0);
    def.sensor = true;
    thud_body sensor = add_body(world, def);
    thud_field_def field = thud_field_defaults();
    field.gravity = gravity;
    field.pull = pull;
    field.priority = priority;
    assert_ok(thud_body_set_field(world, sensor, &field));
    return sensor;
}

static void the_smallest_field_counts_unless_outranked(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    add_field(world, thud_capsule(2, 6), thud_xyz(1, 0, 0), 0, 0);
    add_field(world, thud_box(20, 20, 20), thud_xyz(2, 0, 0), 0, 0);
    assert_vec3_near(thud_world_gravity_at(world, thud_xyz(0, 2.9F, 0)), thud_xyz(1, 0, 0), 0);
    assert_vec3_near(thud_world_gravity_at(world, thud_xyz(1.9F, 2.9F, 0)), thud_xyz(2, 0, 0), 0);
    assert_vec3_near(thud_world_gravity_at(world, thud_xyz(11, 0, 0)), thud_xyz(0, -GRAVITY, 0), 0);
    add_field(world, thud_sphere(50), thud_xyz(0, 0, 1), 3, 1);
    assert_vec3_near(thud_world_gravity_at(world, thud_xyz(0, 1, 0)), thud_xyz(0, -3, 1), 1e-6F);
    thud_world_destroy(world);
}

static void an_orbit_keeps_its_radius(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    add_field(world, thud_sphere(50), ZERO, 10, 0);
    thud_body_def def = ball_def(0.5F, 10, 0, 0);
    def.velocity.z = 10;
    thud_body moon = add_body(world, def);
    for (int step = 0; step < 3600; step++) {
        run_steps(world, 1);
        assert_near(thud_length(position_of(world, moon)), 10, 0.05);
    }
    thud_world_destroy(world);
}

static void a_sleeper_falls_when_its_field_changes(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body sensor = add_field(world, thud_box(9, 9, 9), ZERO, 0, 0), crate = add_body(world, crate_def(0, 0, 0));
    thud_field_def field;
    assert_true(thud_body_get_field(world, sensor, &field));
    for (int step = 0; step < 90; step++) {
        assert_ok(thud_body_set_field(world, sensor, &field));
        run_steps(world, 1);
    }
    assert_false(is_awake(world, crate));
    assert_ok(thud_body_set_layers(world, sensor, 1, 2));
    run_steps(world, 30);
    assert_near(velocity_of(world, crate).y, -GRAVITY / 2, 1e-3);
    thud_world_destroy(world);
}

static thud_blast blast_on(thud_world *world, thud_explosion_def def, thud_body body) {
    thud_blast blasts[8];
    size_t count = 0;
    assert_ok(thud_world_explode(world, &def, blasts, 8, &count));
    for (size_t i = 0; i < count; i++)
        if (blasts[i].body.id == body.id) return blasts[i];
    return (thud_blast){0};
}

// From far off, the exposed area is that of the shadow.
static void a_blast_pushes_by_the_exposed_area(void **state) {
    (void)state;
    Chance chance = {1};
    for (int round = 0; round < 30; round++) {
        thud_world *world = weightless_world();
        thud_vec3 size = thud_add(thud_xyz(1.01F, 1.01F, 1.01F), chance_vector(&chance, 1));
        const thud_shape shapes[] = {thud_box(size.x, size.y, size.z), thud_sphere(size.x),
                                     thud_cylinder(size.x, size.y)};
        thud_body_def def = body_def(THUD_DYNAMIC, shapes[round % 3], 100, 0, 0);
        def.rotation = chance_rotation(&chance);
        def.mass = 1000;
        thud_body body = add_body(world, def);
        thud_explosion_def explosion = thud_explosion_defaults();
        explosion.radius = 400;
        thud_blast blast = blast_on(world, explosion, body);
        thud_vec3 n = thud_rotate(thud_quat_inverse(def.rotation), thud_xyz(1, 0, 0));
        const float shadows[] = {fabsf(n.x) * size.y * size.z + fabsf(n.y) * size.x * size.z +
                                     fabsf(n.z) * size.x * size.y,
                                 THUD_PI * size.x * size.x,
                                 THUD_PI * size.x * size.x * fabsf(n.y) + 2 * size.x * size.y * sqrtf(1 - n.y * n.y)};
        assert_near(blast.area / shadows[round % 3], 1, round % 3 ? 0.08 : 0.02);
        assert_vec3_near(blast.impulse, thud_xyz(500 * 0.75F * blast.area, 0, 0), 6 * blast.area);
        assert_vec3_near(velocity_of(world, body), thud_scale(blast.impulse, 0.001F), 1e-5F);
        thud_world_destroy(world);
    }
}

static void walls_shield_what_is_behind_them(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    add_body(world, body_def(THUD_STATIC, thud_box(0.1F, 4, 4), 2, 2, -2));
    thud_body hidden = add_body(world, crate_def(3, 0.5F, -2)), half = add_body(world, crate_def(3, 0.5F, 0));
    thud_body open = add_body(world, crate_def(-3, 0.5F, 0)), barrel = add_body(world, crate_def(0, 0.5F, 0));
    thud_character_def person = thud_character_defaults();
    person.position = thud_xyz(0, 0, 2);
    thud_character hero = thud_character_create(world, &person);
    run_steps(world, 90);
    thud_explosion_def def = thud_explosion_defaults();
    def.centre.y = 0.5F;
    def.impulse = 1;
    assert_int_equal(blast_on(world, def, hidden).body.id, 0);
    assert_int_equal(blast_on(world, def, barrel).body.id, 0);
    assert_false(is_awake(world, hidden));
    assert_near(blast_on(world, def, half).area / blast_on(world, def, open).area, 0.5, 0.02);
    assert_between(spin_of(world, half).y, 1e-5, 1);
    // On the floor's very surface, where a rocket hits.
    def.ignore = barrel;
    def.centre.y = -1e-4F;
    def.impulse = 500;
    assert_between(blast_on(world, def, hero.body).area, 0.6, 1.1);
    run_steps(world, 1);
    assert_between(thud_character_get_state(world, hero).velocity.z, 1.5, 4);
    thud_world_destroy(world);
}

static void debris_is_thrown_no_faster_than_the_limit(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body chip = add_body(world, ball_def(0.001F, 1, 0, 0));
    blast_on(world, thud_explosion_defaults(), chip);
    assert_vec3_near(velocity_of(world, chip), thud_xyz(50, 0, 0), 0.1F);
    thud_world_destroy(world);
}

static void each_part_has_its_material_and_events_name_it(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    const thud_part lanes[] = {{.shape = thud_box(50, 1, 2), .transform = thud_transform_at(thud_xyz(0, 0, 0))},
                               {thud_box(50, 1, 2), thud_transform_at(thud_xyz(0, 0, 4)), 7}};
    thud_body_def road = body_def(THUD_STATIC, thud_compound_create(lanes, 2, NULL, NULL), 0, -0.5F, 0);
    add_body(world, road);
    thud_shape_release(&road.shape);
    thud_material_def ice = thud_material_defaults();
    ice.friction = 0.1F;
    ice.friction_combine = THUD_COMBINE_MINIMUM;
    assert_ok(thud_world_set_material(world, 7, &ice));
    thud_body crates[2];
    for (int i = 0; i < 2; i++) {
        thud_body_def def = crate_def(0, 0.5F, 4 * (float)i);
        def.velocity.x = 6;
        crates[i] = add_body(world, def);
    }
    run_steps(world, 1);
    thud_events events = thud_world_events(world);
    assert_int_equal(events.count, 2);
    assert_true(events.items[1].part == 1 && events.items[1].part_b == -1 && events.items[1].material == 7);
    assert_near(events.items[1].slide_speed, 6, 0.05);
    run_steps(world, 59);
    assert_near(velocity_of(world, crates[0]).x, 6 - 0.5F * GRAVITY, 0.03);
    assert_near(velocity_of(world, crates[1]).x, 6 - 0.1F * GRAVITY, 0.03);

    run_steps(world, 400);
    ice.velocity.x = -0.5F;
    assert_ok(thud_world_set_material(world, 7, &ice));
    assert_true(!is_awake(world, crates[0]) && is_awake(world, crates[1]));
    run_steps(world, 60);
    assert_near(velocity_of(world, crates[1]).x, -0.5, 0.01);
    thud_contact contact;
    assert_int_equal(thud_body_contacts(world, crates[1], &contact, 1), 1);
    assert_near(contact.slide_speed, 0, 0.01);
    assert_true(thud_world_get_material(world, 7).traction > 1e38F);
    assert_int_equal(thud_world_set_material(world, 8, NULL), THUD_ERROR_ARGUMENT);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "unknown material: define it");
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_smallest_field_counts_unless_outranked),
        cmocka_unit_test(an_orbit_keeps_its_radius),
        cmocka_unit_test(a_sleeper_falls_when_its_field_changes),
        cmocka_unit_test(a_blast_pushes_by_the_exposed_area),
        cmocka_unit_test(walls_shield_what_is_behind_them),
        cmocka_unit_test(debris_is_thrown_no_faster_than_the_limit),
        cmocka_unit_test(each_part_has_its_material_and_events_name_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
