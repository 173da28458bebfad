// Input, the view, what a character tells of itself, and wrong calls.
#include "support/yard.h"

static void walks_by_its_yaw_no_faster_on_diagonals_or_looking_down(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_hero(&yard, 0, 0, 0);
    assert_vec3_near(yard_run(&yard, (thud_input){.forward = 0.5F, .speed = 4}, 1), thud_xyz(0, 0, -2), AIR);
    assert_ok(thud_character_look(yard.world, yard.hero, THUD_PI / 2, -1.4F));
    thud_vec3 end = yard_run(&yard, (thud_input){.forward = 1, .right = 1, .speed = 4}, 1);
    assert_vec3_near(end, thud_xyz(-sqrtf(8), 0, -2 - sqrtf(8)), AIR);
    yard_close(&yard);
}

static void looks_at_once_and_never_past_straight_up(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_hero(&yard, 0, 0, 0);
    assert_ok(thud_character_turn(yard.world, yard.hero, THUD_PI / 2 + 4 * THUD_PI, DEGREES(30)));
    thud_frame eye = thud_character_eye(yard.world, yard.hero);
    assert_vec3_near(eye.front, thud_xyz(-sqrtf(0.75F), 0.5F, 0), 1e-5F);
    assert_vec3_near(eye.right, thud_xyz(0, 0, -1), 1e-5F);
    assert_vec3_near(eye.up, thud_xyz(0.5F, sqrtf(0.75F), 0), 1e-5F);
    assert_ok(thud_character_turn(yard.world, yard.hero, 0, 3));
    assert_between(hero_state(&yard).pitch, 1.55, 1.57);
    yard_close(&yard);
}

static void input_and_view_are_right_at_any_frame_rate(void **state) {
    (void)state;
    static const int rates[] = {30, 144, 1000};
    for (int i = 0; i < 3; i++) {
        Yard yard = yard_with_floor(false);
        yard_hero(&yard, 0, 0, 0);
        float top = 0, landing = 0, last_x = 0;
        for (int frame = 0; frame < 2 * rates[i]; frame++) {
            // The key is down for one frame, which at the higher rates runs no step.
            assert_ok(
                thud_character_steer(yard.world, yard.hero, frame == rates[i] / 2 + 1 ? jumping(3, 0) : going(3, 0)));
            assert_ok(thud_world_advance(yard.world, 1.0 / rates[i]));
            thud_vec3 eye = thud_character_eye(yard.world, yard.hero).position;
            if (frame > rates[i] / 10) assert_near((eye.x - last_x) * (float)rates[i], 3, 0.01);
            last_x = eye.x;
            top = fmaxf(top, eye.y - 1.65F);
            landing += hero_state(&yard).landing_speed;
        }
        assert_near(top, JUMP_HEIGHT, AIR);
        assert_near(landing, 5, 0.01);
        yard_close(&yard);
    }
}

static void tells_its_ground_and_all_that_it_touches(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_mesh_def mesh = thud_mesh_defaults();
    mesh.vertices = (thud_vec3[]){{-9, 0, -9}, {9, 0, 9}, {-9, 0, 9}, {-9, 0, -9}, {9, 0, -9}, {9, 0, 9}};
    mesh.materials = (uint32_t[]){11, 12};
    mesh.vertex_count = 6, mesh.triangle_count = 2;
    thud_body floor = yard_add(&yard, def_of(thud_mesh_create(&mesh, NULL, NULL), thud_xyz(0, 0, 0)));
    thud_body_def def = block_def(&yard, thud_xyz(2, 0, -9), thud_xyz(3, 3, 9));
    def.material = 5;
    thud_body wall = yard_add(&yard, def);
    yard_hero(&yard, 0, 0, 1);
    yard_wait(&yard, 0.1F);
    assert_int_equal(hero_state(&yard).ground_material, 11);
    yard_run(&yard, going(3, 0), 1);
    assert_true(hero_state(&yard).ground.id == floor.id && hero_state(&yard).ground_material == 12);

    thud_touch touches[3];
    assert_int_equal(thud_character_touches(yard.world, yard.hero, NULL, 0), 2);
    assert_int_equal(thud_character_touches(yard.world, yard.hero, touches, 3), 2);
    assert_true(touches[0].body.id == floor.id && touches[0].triangle == 1 && touches[0].material == 12);
    assert_vec3_near(touches[0].point, thud_xyz(1.7F, 0, 1), AIR);
    assert_true(touches[1].body.id == wall.id && touches[1].triangle == -1 && touches[1].material == 5);
    assert_vec3_near(touches[1].normal, thud_xyz(-1, 0, 0), 1e-4F);
    yard_close(&yard);
}

static void each_hit_on_one_level_is_one_impact(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    assert_ok(thud_world_set_events(yard.world, THUD_EVENTS_DEFAULT | THUD_EVENT_IMPACT));
    thud_body level = yard_profile(&yard, (float[]){-9, 0, 1, 0, 1, 0.2F, 2, 0.2F, 2, 0.4F, 4, 0.4F, 4, 9}, 7);
    yard_hero(&yard, -2, 1, 0);
    thud_event impacts[2];
    int count = 0, begins = 0;
    for (int i = 0; i < 180; i++) {
        yard_run(&yard, going(3, 0), 1.F / 60);
        begins += count_events(&yard, THUD_EVENT_BEGIN, level, NULL);
        count += count_events(&yard, THUD_EVENT_IMPACT, level, &impacts[count > 0]);
    }
    assert_true(count == 2 && begins == 1);
    assert_near(impacts[0].speed, sqrt(2 * YARD_GRAVITY), 0.02);
    assert_near(impacts[1].speed, 3, 0.001);
    assert_vec3_near(impacts[1].normal, thud_xyz(-1, 0, 0), 1e-4F);
    yard_close(&yard);
}

static void queries_see_it_where_it_is_and_as_tall_as_it_is(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_hero(&yard, 0, 0, 0);
    yard_run(&yard, (thud_input){.move = {9, 0, 0}, .crouch = true}, 1);
    thud_hit hit;
    assert_true(thud_cast_ray(yard.world, (thud_ray){{9, 5, 0}, {0, -1, 0}, 9}, NULL, &hit));
    assert_true(thud_character_of(yard.world, hit.body).body.id == yard.hero.body.id);
    assert_near(hit.point.y, 1, AIR);
    assert_ok(thud_character_teleport(yard.world, yard.hero, thud_xyz(-30, 2, 0)));
    assert_true(thud_cast_ray(yard.world, (thud_ray){{-30, 5, 0}, {0, -1, 0}, 9}, NULL, &hit));
    assert_near(hit.point.y, 3, 1e-4);
    assert_near(thud_character_eye(yard.world, yard.hero).position.x, -30, 1e-4);
    yard_close(&yard);
}

static void its_settings_can_change_in_mid_stride(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_block(&yard, thud_xyz(2, 0, -9), thud_xyz(3, 3, 9));
    yard_hero(&yard, 0, 0, 0);
    yard_run(&yard, jumping(3, 0), 0.25F);
    uint64_t before = thud_world_hash(yard.world);
    thud_character_def def = thud_character_get_def(yard.world, yard.hero);
    assert_ok(thud_character_set_def(yard.world, yard.hero, &def));
    assert_true(thud_world_hash(yard.world) == before);
    yard_run(&yard, going(3, 0), 1);
    def = thud_character_get_def(yard.world, yard.hero);
    def.radius = 0.6F;
    assert_ok(thud_character_set_def(yard.world, yard.hero, &def));
    assert_vec3_near(yard_wait(&yard, 0.1F), thud_xyz(1.4F, 0, 0), AIR);
    yard_close(&yard);
}

static void falling_out_of_the_world_is_reported_and_stopped(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    yard_hero(&yard, 0, 1 - THUD_MAX_COORDINATE, 0);
    int reports = 0;
    for (int i = 0; i < 60; i++) {
        assert_true(yard_wait(&yard, 1.F / 60).y >= -THUD_MAX_COORDINATE);
        reports += count_events(&yard, THUD_EVENT_RUNAWAY, yard.hero.body, NULL);
    }
    assert_true(reports > 0);
    yard_close(&yard);
}

static void refuses_a_bad_definition_by_name(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_hero(&yard, 0, 0, 0);
    uint64_t before = thud_world_hash(yard.world);
    thud_character_def def;
    const struct {
        float *member, value;
        const char *words;
    } cases[] = {{&def.position.y, NAN, "position"},
                 {&def.yaw, INFINITY, "yaw"},
                 {&def.radius, -1, "radius"},
                 {&def.radius, 1, "twice the radius"},
                 {&def.crouch_height, 0, "crouch_height"},
                 {&def.eye_depth, 2, "eye_depth"},
                 {&def.step_height, -0.1F, "step_height"},
                 {&def.max_slope, 45, "radians"},
                 {&def.jump_speed, NAN, "jump_speed"},
                 {&def.gravity_scale, NAN, "gravity_scale"},
                 {&def.mass, -1, "mass"},
                 {&def.strength, -1, "strength"},
                 {&def.ground_acceleration, -1, "ground_acceleration"},
                 {&def.air_acceleration, -1, "air_acceleration"},
                 {&def.coyote_time, 100, "coyote_time"},
                 {&def.jump_buffer, -1, "jump_buffer"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        def = thud_character_defaults();
        *cases[i].member = cases[i].value;
        assert_true(thud_character_create(yard.world, &def).body.id == 0);
        assert_error(thud_world_error(yard.world), THUD_ERROR_ARGUMENT, cases[i].words);
        assert_int_equal(thud_character_set_def(yard.world, yard.hero, &def), THUD_ERROR_ARGUMENT);
    }
    assert_true(thud_character_create(yard.world, &(thud_character_def){0}).body.id == 0);
    assert_error(thud_world_error(yard.world), THUD_ERROR_ARGUMENT, "thud_character_defaults");
    assert_true(thud_character_create(yard.world, NULL).body.id == 0 && thud_character_create(NULL, &def).body.id == 0);
    assert_true(thud_world_hash(yard.world) == before);
    yard_close(&yard);
}

static void refuses_bad_input_and_changes_nothing(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    thud_world *world = yard.world;
    thud_character hero = yard_hero(&yard, 0, 0, 0);
    uint64_t before = thud_world_hash(world);
    assert_int_equal(thud_character_steer(world, hero, jumping(NAN, 0)), THUD_ERROR_ARGUMENT);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "input.move");
    assert_int_equal(thud_character_steer(world, hero, (thud_input){.speed = -1}), THUD_ERROR_ARGUMENT);
    assert_int_equal(thud_character_move(world, hero, going(1, 0), -1), THUD_ERROR_ARGUMENT);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "seconds");
    assert_int_equal(thud_character_turn(world, hero, 1, NAN), THUD_ERROR_ARGUMENT);
    assert_int_equal(thud_character_teleport(world, hero, thud_xyz(1e9F, 0, 0)), THUD_ERROR_ARGUMENT);
    assert_int_equal(thud_character_push(world, hero, thud_xyz(0, INFINITY, 0)), THUD_ERROR_ARGUMENT);
    assert_int_equal(thud_character_save(world, hero, NULL), THUD_ERROR_ARGUMENT);
    assert_int_equal(thud_character_touches(world, hero, NULL, 1), 0);
    assert_true(thud_world_hash(world) == before);
    yard_close(&yard);
}

static void refuses_handles_that_name_no_character(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_character wrong[] = {{{0}}, {yard_floor(&yard)}, yard_hero(&yard, 0, 0, 0)};
    assert_ok(thud_body_destroy(yard.world, wrong[2].body));
    thud_character living = yard_hero(&yard, 1, 0, 0);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(thud_character_steer(yard.world, wrong[i], going(1, 0)), THUD_ERROR_HANDLE);
        assert_error(thud_world_error(yard.world), THUD_ERROR_HANDLE, "character");
        assert_int_equal(thud_character_move(yard.world, wrong[i], going(1, 0), 1), THUD_ERROR_HANDLE);
        assert_true(thud_character_get_state(yard.world, wrong[i]).height == 0);
        assert_true(thud_character_of(yard.world, wrong[i].body).body.id == 0);
    }
    assert_int_not_equal(thud_character_steer(NULL, living, going(1, 0)), THUD_OK);
    assert_true(thud_character_get_def(NULL, living).radius == 0 && thud_character_eye(NULL, living).front.z == -1);
    yard_close(&yard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_by_its_yaw_no_faster_on_diagonals_or_looking_down),
        cmocka_unit_test(looks_at_once_and_never_past_straight_up),
        cmocka_unit_test(input_and_view_are_right_at_any_frame_rate),
        cmocka_unit_test(tells_its_ground_and_all_that_it_touches),
        cmocka_unit_test(each_hit_on_one_level_is_one_impact),
        cmocka_unit_test(queries_see_it_where_it_is_and_as_tall_as_it_is),
        cmocka_unit_test(its_settings_can_change_in_mid_stride),
        cmocka_unit_test(falling_out_of_the_world_is_reported_and_stopped),
        cmocka_unit_test(refuses_a_bad_definition_by_name),
        cmocka_unit_test(refuses_bad_input_and_changes_nothing),
        cmocka_unit_test(refuses_handles_that_name_no_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
