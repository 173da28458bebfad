// Characters whose up is not +y: fixed, changed by the game, or following gravity.
#include "support/yard.h"

typedef struct Course {
    Yard yard;
    thud_quat rotation;
    thud_body crate;
} Course;

static thud_body add_turned(Course *course, thud_body_def def) {
    def.position = thud_rotate(course->rotation, def.position);
    def.rotation = thud_quat_multiply(course->rotation, def.rotation);
    def.velocity = thud_rotate(course->rotation, def.velocity);
    def.spin = thud_rotate(course->rotation, def.spin);
    return yard_add(&course->yard, def);
}

// Along x: stairs, a turning platform and a crate, with another character in the way.
static Course build_course(thud_quat rotation, bool meshes) {
    Course course = {yard_at_rate(60), rotation, {0}};
    Yard *yard = &course.yard;
    yard->meshes = meshes;
    assert_ok(thud_world_set_gravity(yard->world, thud_rotate(rotation, thud_xyz(0, -9.81F, 0))));
    add_turned(&course, block_def(yard, thud_xyz(-9, -1, -9), thud_xyz(30, 0, 9)));
    for (int i = 0; i < 3; i++)
        add_turned(&course,
                   block_def(yard, thud_xyz(1 + 0.4F * (float)i, 0, -3), thud_xyz(4, 0.3F * (float)(i + 1), 3)));
    yard->meshes = false;
    thud_body_def table = block_def(yard, thud_xyz(5, 0, -2), thud_xyz(9, 0.2F, 2));
    table.type = THUD_KINEMATIC;
    table.spin = thud_xyz(0, 0.1F, 0);
    add_turned(&course, table);
    thud_body_def crate = block_def(yard, thud_xyz(12, 0, -2), thud_xyz(14, 1, 2));
    crate.type = THUD_DYNAMIC;
    crate.mass = 30;
    course.crate = add_turned(&course, crate);
    thud_character_def def = thud_character_defaults();
    def.up = thud_rotate(rotation, def.up);
    yard_character(yard, def, thud_xyz(0, 0, 0));
    yard_character(yard, def, thud_rotate(rotation, thud_xyz(3, 0.9F, 0.4F)));
    return course;
}

static void any_up_gives_the_same_walk_turned(void **state) {
    (void)state;
    Chance chance = {7};
    for (int i = 0; i < 6; i++) {
        thud_quat rotation = i == 0 ? thud_quat_about(thud_xyz(1, 0, 0), THUD_PI) : chance_rotation(&chance);
        Course plain = build_course((thud_quat){0, 0, 0, 1}, i & 1), turned = build_course(rotation, i & 1);
        for (int step = 0; step < 300; step++) {
            thud_input input = {.move = {3, 0, 0}, .jump = step == 130};
            thud_vec3 expected = thud_rotate(rotation, yard_run(&plain.yard, input, 1.F / 60));
            input.move = thud_rotate(rotation, thud_xyz(3, 5, 0)); // a walker drops the part along its up
            assert_vec3_near(yard_run(&turned.yard, input, 1.F / 60), expected, 0.03F);
        }
        thud_character_state end = hero_state(&turned.yard);
        assert_true(end.grounded);
        assert_vec3_near(end.ground_normal, thud_rotate(rotation, thud_xyz(0, 1, 0)), 1e-4F);
        assert_vec3_near(end.velocity, thud_rotate(rotation, hero_state(&plain.yard).velocity), 0.1F);
        assert_between(thud_body_transform(plain.yard.world, plain.crate).position.x, 14, 17);
        yard_close(&plain.yard);
        yard_close(&turned.yard);
    }
}

static void with_z_up_it_faces_y_and_is_seen_lying_along_z(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    assert_ok(thud_world_set_gravity(yard.world, thud_xyz(0, 0, -9.81F)));
    yard_block(&yard, thud_xyz(-20, -20, -1), thud_xyz(20, 20, 0));
    thud_character_def def = thud_character_defaults();
    def.up = thud_xyz(0, 0, 3);
    yard_character(&yard, def, thud_xyz(0, 0, 1));
    assert_vec3_near(yard_run(&yard, (thud_input){.forward = 1, .speed = 5}, 2), thud_xyz(0, 10, 0), AIR);
    thud_frame eye = thud_character_eye(yard.world, yard.hero);
    assert_vec3_near(eye.position, thud_xyz(0, 10, 1.65F), AIR);
    assert_vec3_near(eye.front, thud_xyz(0, 1, 0), 1e-5F);
    assert_vec3_near(eye.up, thud_xyz(0, 0, 1), 1e-5F);
    thud_hit hit;
    assert_true(thud_cast_ray(yard.world, (thud_ray){{0, 10, 5}, {0, 0, -1}, 9}, NULL, &hit));
    assert_near(hit.point.z, 1.8, AIR);
    // Neither a push along the ground nor its own definition, given back, lifts or changes it.
    uint64_t before = thud_world_hash(yard.world);
    def = thud_character_get_def(yard.world, yard.hero);
    assert_ok(thud_character_set_def(yard.world, yard.hero, &def));
    assert_true(thud_world_hash(yard.world) == before);
    for (int side = -1; side < 2; side += 2) {
        assert_ok(thud_character_push(yard.world, yard.hero, thud_xyz(0, 3 * (float)side, 0)));
        assert_true(hero_state(&yard).grounded);
    }
    def.up = thud_xyz(0, 0, 0);
    assert_int_equal(thud_character_set_def(yard.world, yard.hero, &def), THUD_ERROR_ARGUMENT);
    assert_error(thud_world_error(yard.world), THUD_ERROR_ARGUMENT, "up");
    yard_close(&yard);
}

static Yard planet_with_walker(thud_vec3 feet) {
    Yard yard = yard_at_rate(60);
    yard_add(&yard, def_of(thud_sphere(5), thud_xyz(0, 0, 0)));
    add_pull(yard.world, 20, 9.81F);
    thud_character_def def = thud_character_defaults();
    def.follow_gravity = true;
    yard_character(&yard, def, feet);
    return yard;
}

static void walks_round_a_planet_and_comes_back(void **state) {
    (void)state;
    Yard yard = planet_with_walker(thud_xyz(3, -4, 0));
    yard_wait(&yard, 0.5F);
    thud_frame start = thud_character_pose(yard.world, yard.hero);
    assert_vec3_near(start.up, thud_normalize(start.position), 2e-4F);
    assert_vec3_near(start.position, thud_xyz(3, -4, 0), 0.02F);
    yard_wait(&yard, 1);
    assert_near(yard.travel, 0, 1e-6);
    // It is the centre of its lower cap that goes at its speed.
    yard_run(&yard, (thud_input){.forward = 1, .speed = 2 * THUD_PI * 5.305F / 8}, 8);
    assert_int_equal(yard.aloft, 0);
    assert_vec3_near(hero_feet(&yard), start.position, 0.02F);
    assert_vec3_near(thud_character_pose(yard.world, yard.hero).front, start.front, 0.02F);
    yard_run(&yard, jumping(0, 0), 0.5F);
    assert_near(thud_length(hero_feet(&yard)), 5.005 + JUMP_HEIGHT, 0.01);
    yard_close(&yard);
}

static void a_replay_on_a_planet_is_exact(void **state) {
    (void)state;
    Yard yard = planet_with_walker(thud_xyz(0, 0, 5));
    thud_input input = {.forward = 1, .speed = 4};
    yard_run(&yard, input, 1);
    thud_character_snapshot start, ends[2];
    assert_ok(thud_character_save(yard.world, yard.hero, &start));
    for (int i = 0; i < 2; i++) {
        assert_ok(thud_character_restore(yard.world, yard.hero, &start));
        assert_ok(thud_character_replay(yard.world, yard.hero, input, 3));
        assert_ok(thud_character_save(yard.world, yard.hero, &ends[i]));
    }
    assert_memory_equal(&ends[0], &ends[1], sizeof ends[0]);
    assert_true(hero_state(&yard).grounded);
    assert_near(hero_state(&yard).up.z, cos(16 / 5.305), 0.01);
    yard_close(&yard);
}

static void turns_over_in_a_low_room_when_gravity_does(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    yard_profile(&yard, (float[]){-1.5F, 0, 1.5F, 0, 1.5F, 2.2F, -1.5F, 2.2F, -1.5F, 0}, 5);
    thud_character_def def = thud_character_defaults();
    def.follow_gravity = true;
    yard_character(&yard, def, thud_xyz(0, 0, 0));
    yard_wait(&yard, 0.2F);
    assert_ok(thud_world_set_gravity(yard.world, thud_xyz(0, 9.81F, 0)));
    assert_near(yard_wait(&yard, 2).y, 2.2, AIR);
    assert_true(hero_state(&yard).grounded && yard.range.min.x > -1.5F && yard.range.max.x < 1.5F);
    assert_vec3_near(hero_state(&yard).up, thud_xyz(0, -1, 0), 1e-3F);
    yard_close(&yard);
}

static void characters_with_different_ups_block_each_other(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_hero(&yard, 0, 0, 0);
    thud_character_def def = thud_character_defaults();
    def.up = thud_xyz(0, 0, 1);
    yard_character(&yard, def, thud_xyz(2, 1, -1.2F));
    assert_vec3_near(yard_run(&yard, going(3, 0), 1), thud_xyz(1.4F, 0, 0), 2 * AIR);
    yard_close(&yard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_up_gives_the_same_walk_turned),
        cmocka_unit_test(with_z_up_it_faces_y_and_is_seen_lying_along_z),
        cmocka_unit_test(walks_round_a_planet_and_comes_back),
        cmocka_unit_test(a_replay_on_a_planet_is_exact),
        cmocka_unit_test(turns_over_in_a_low_room_when_gravity_does),
        cmocka_unit_test(characters_with_different_ups_block_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
