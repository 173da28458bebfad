// Queries on a world: that they agree with asking each body alone, and their filters, lists and errors.
#include "support/reference.h"

enum { BODIES = 120, SOUP = 300, MOST_HITS = 200 };

typedef struct Crowd {
    thud_world *world;
    thud_body bodies[BODIES];
    thud_shape shapes[BODIES]; // borrowed from the bodies
    thud_transform places[BODIES];
} Crowd;

static thud_body add_placed(thud_world *world, thud_body_def def, thud_transform place) {
    def.position = place.position, def.rotation = place.rotation, def.scale = place.scale;
    thud_body body = thud_body_create(world, &def);
    if (!body.id) fail_msg("%s", thud_world_error(world).message);
    return body;
}

static void make_crowd(Crowd *crowd, thud_simd simd) {
    Chance chance = {1};
    thud_world_def world = thud_world_defaults();
    world.simd = simd;
    crowd->world = thud_world_create(&world, NULL);
    for (uint32_t i = 0; i < BODIES; i++) {
        Solid solid = chance_solid(&chance, 8);
        thud_body_def def = thud_body_defaults();
        if (i % 30 == 0) {
            thud_vec3 corners[3 * SOUP];
            chance_soup(&chance, corners, SOUP, 5);
            thud_shape_release(&solid.shape);
            solid.shape = built_mesh(soup_def(corners, SOUP));
        }
        def.shape = crowd->shapes[i] = solid.shape;
        def.type = (thud_body_type)(i % 3), def.user_data = i;
        crowd->bodies[i] = add_placed(crowd->world, def, crowd->places[i] = solid.place);
        thud_shape_release(&solid.shape);
    }
}

typedef struct Question {
    thud_ray ray;
    Solid solid;
    thud_vec3 travel;
} Question;

typedef enum Asked { RAY, SWEEP, CLOSEST, OVERLAP, ASKED_KINDS } Asked;

static Question chance_question(Chance *chance) {
    Solid solid = chance_solid(chance, 10);
    thud_vec3 travel = thud_sub(chance_vector(chance, 5), solid.place.position);
    return (Question){{solid.place.position, travel, INFINITY}, solid, travel};
}

static size_t ask_world(const thud_world *world, const Question *q, Asked asked, thud_hit *hit) {
    if (asked == RAY) return thud_cast_ray(world, q->ray, NULL, hit);
    if (asked == SWEEP) return thud_sweep(world, q->solid.shape, q->solid.place, q->travel, NULL, hit);
    if (asked == CLOSEST) return thud_closest_point(world, q->ray.origin, INFINITY, NULL, hit);
    return thud_overlap(world, q->solid.shape, q->solid.place, NULL, hit, 1);
}

static bool ask_shape(thud_shape shape, thud_transform place, const Question *q, Asked asked, thud_hit *hit) {
    if (asked == RAY) return thud_shape_cast_ray(shape, place, q->ray, hit, NULL);
    if (asked == SWEEP) return thud_shape_sweep(shape, place, q->solid.shape, q->solid.place, q->travel, hit, NULL);
    if (asked == CLOSEST) return thud_shape_closest_point(shape, place, q->ray.origin, INFINITY, hit, NULL);
    return thud_shape_overlap(shape, place, q->solid.shape, q->solid.place, hit, NULL);
}

static void check_question(const Crowd *crowd, const Question *question, Asked asked) {
    thud_hit best = {.distance = INFINITY}, hit;
    size_t count = 0;
    for (uint32_t i = 0; i < BODIES; i++) {
        if (!ask_shape(crowd->shapes[i], crowd->places[i], question, asked, &hit)) continue;
        if (hit.distance < best.distance) best = hit, best.user_data = i;
        count++;
    }
    assert_int_equal(ask_world(crowd->world, question, asked, &hit), asked == OVERLAP ? count : count > 0);
    if (count == 0) return;
    assert_int_equal(hit.user_data, best.user_data);
    assert_int_equal(hit.body.id, crowd->bodies[best.user_data].id);
    assert_int_equal(hit.triangle, best.triangle);
    assert_memory_equal(&hit.point, &best.point, 3 * sizeof(thud_vec3) + sizeof(float));
}

// Queries with no world use the widest instruction set, so this also shows that all sets give the same bits.
static void a_world_gives_the_best_of_its_bodies_on_every_instruction_set(void **state) {
    (void)state;
    static Crowd crowd;
    for (thud_simd simd = THUD_SIMD_SCALAR; simd <= THUD_SIMD_SIMD128; simd++) {
        if (!thud_simd_supported(simd)) continue;
        Chance chance = {simd};
        make_crowd(&crowd, simd);
        for (int i = 0; i < 400; i++) {
            Question question = chance_question(&chance);
            for (Asked asked = RAY; asked < ASKED_KINDS; asked++) check_question(&crowd, &question, asked);
            thud_shape_release(&question.solid.shape);
        }
        thud_world_destroy(crowd.world);
    }
}

static void lists_and_batches_agree_with_single_rays(void **state) {
    (void)state;
    static Crowd crowd;
    static thud_hit batch[MOST_HITS], all[MOST_HITS], few[3];
    thud_ray rays[MOST_HITS];
    Chance chance = {2};
    size_t hits = 0, longest = 0;
    make_crowd(&crowd, THUD_SIMD_AUTO);
    for (size_t i = 0; i < MOST_HITS; i++)
        rays[i].origin = chance_vector(&chance, 9), rays[i].direction = chance_vector(&chance, 1), rays[i].length = 15;
    size_t batch_hits = thud_cast_rays(crowd.world, rays, MOST_HITS, NULL, batch);
    for (size_t i = 0; i < MOST_HITS; i++) {
        size_t count = thud_cast_ray_all(crowd.world, rays[i], NULL, all, MOST_HITS);
        assert_int_equal(thud_cast_ray_all(crowd.world, rays[i], NULL, few, 3), count);
        assert_int_equal(thud_cast_ray_all(crowd.world, rays[i], NULL, NULL, 0), count);
        assert_int_equal(thud_cast_ray_any(crowd.world, rays[i], NULL), count > 0);
        assert_int_equal(batch[i].body.id, count ? all[0].body.id : 0);
        for (size_t k = 1; k < count; k++) assert_true(all[k - 1].distance <= all[k].distance);
        for (size_t k = 0; k < count && k < 3; k++) assert_true(few[k].distance == all[k].distance);
        hits += count > 0, longest = count > longest ? count : longest;
    }
    assert_int_equal(batch_hits, hits);
    assert_true(longest > 4 && hits < MOST_HITS);
    thud_world_destroy(crowd.world);
}

static void a_surface_is_crossed_once_however_many_triangles_meet_there(void **state) {
    (void)state;
    static thud_triangle triangles[1000];
    static thud_vec3 corners[3000];
    size_t count = thud_shape_triangles(thud_sphere(2), triangles, 1000);
    for (size_t i = 0; i < 3 * count; i++) corners[i] = triangles[i / 3].corners[i % 3];
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def def = thud_body_defaults();
    def.shape = built_mesh(soup_def(corners, count));
    add_placed(world, def, unmoved());
    for (size_t i = 0; i < 3 * count; i++) {
        thud_hit hits[3];
        thud_ray ray = {thud_scale(corners[i], -5), corners[i], INFINITY};
        assert_int_equal(thud_cast_ray_all(world, ray, NULL, hits, 3), 2);
        assert_near(hits[0].distance, 8, 1e-4);
        assert_near(hits[1].distance, 12, 1e-4);
    }
    thud_shape_release(&def.shape);
    thud_world_destroy(world);
}

// Every kind of query along the x axis must find the same thing first.
static uint64_t first_along_x(const thud_world *world, thud_filter filter) {
    thud_hit ray, sweep, closest;
    thud_cast_ray(world, (thud_ray){{0, 0, 0}, {1, 0, 0}, 99}, &filter, &ray);
    thud_sweep(world, thud_sphere(0.1F), unmoved(), thud_xyz(99, 0, 0), &filter, &sweep);
    thud_closest_point(world, thud_xyz(0, 0, 0), 99, &filter, &closest);
    assert_int_equal(sweep.body.id, ray.body.id);
    assert_int_equal(closest.body.id, ray.body.id);
    assert_int_equal(thud_overlap(world, thud_box(198, 1, 1), unmoved(), &filter, NULL, 0) > 0, ray.body.id != 0);
    return ray.body.id;
}

static void filters_choose_by_kind_layer_and_handle(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body bodies[6];
    for (uint32_t i = 0; i < 5; i++) {
        thud_body_def def = thud_body_defaults();
        def.shape = thud_box(1, 1, 1), def.type = (thud_body_type)(i % 4), def.sensor = i == 4, def.layers = 1U << i;
        bodies[i] = add_placed(world, def, thud_transform_at(thud_xyz(i == 4 ? 1 : 3 + 2 * (float)i, 0, 0)));
    }
    thud_character_def hero = thud_character_defaults();
    hero.position = thud_xyz(20, -1, 0);
    bodies[5] = thud_character_create(world, &hero).body;
    assert_ok(thud_world_set_bounds(world, -500, -500, 40, 500));

    assert_int_equal(first_along_x(world, (thud_filter){0}), bodies[0].id);
    for (uint32_t i = 0; i < 4; i++) {
        assert_int_equal(first_along_x(world, (thud_filter){.kinds = 1U << i}), bodies[i].id);
        assert_int_equal(first_along_x(world, (thud_filter){.mask = 1U << i | 8}), bodies[i].id);
        assert_int_equal(first_along_x(world, (thud_filter){.ignore_more = bodies, .ignore_more_count = i}),
                         bodies[i].id);
    }
    assert_int_equal(first_along_x(world, (thud_filter){.kinds = THUD_FIND_SENSORS | THUD_FIND_SOLID}), bodies[4].id);
    assert_int_equal(first_along_x(world, (thud_filter){.kinds = THUD_FIND_CHARACTERS}), bodies[5].id);
    assert_int_equal(first_along_x(world, (thud_filter){.ignore_more = bodies, .ignore_more_count = 4}), bodies[5].id);
    assert_int_equal(
        first_along_x(world, (thud_filter){.ignore = bodies[5], .ignore_more = bodies, .ignore_more_count = 4}), 0);
    assert_int_not_equal(first_along_x(world, (thud_filter){.kinds = THUD_FIND_BOUNDS}), 0);
    assert_ok(thud_body_destroy(world, bodies[0]));
    assert_int_equal(first_along_x(world, (thud_filter){.ignore = bodies[0]}), bodies[1].id);
    thud_world_destroy(world);
}

static void a_ray_between_two_points_sees_only_what_lies_between(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def ball = thud_body_defaults();
    ball.shape = thud_sphere(1);
    add_placed(world, ball, unmoved());
    thud_vec3 from = {3, 4, 12};
    thud_hit hit;
    assert_true(thud_cast_ray(world, thud_ray_between(from, thud_scale(from, 0.99F / 13)), NULL, &hit));
    assert_near(hit.distance, 12, 1e-4);
    assert_false(thud_cast_ray_any(world, thud_ray_between(from, thud_scale(from, 1.01F / 13)), NULL));
    assert_false(thud_cast_ray_any(world, thud_ray_between(from, from), NULL));
    assert_true(thud_cast_ray(world, thud_ray_between(ball.position, ball.position), NULL, &hit) && hit.started_inside);
    assert_int_equal(thud_world_error(world).code, THUD_OK);
    assert_false(thud_cast_ray_any(world, thud_ray_between(from, thud_xyz(0, NAN, 0)), NULL));
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "ray.direction");
    thud_world_destroy(world);
}

static void bad_queries_find_nothing_and_say_why(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def def = thud_body_defaults();
    def.shape = thud_sphere(5), def.material = 7;
    add_placed(world, def, unmoved());
    thud_ray rays[] = {
        {{0, 0, 0}, {1, 0, 0}, 1}, {{0, 0, 0}, {0, 0, 0}, 1}, {{NAN, 0, 0}, {1, 0, 0}, 1}, {{0, 0, 0}, {1, 0, 0}, -1}};
    const char *causes[] = {"", "ray.direction is zero", "ray.origin", "ray.length"};
    thud_hit hits[2];
    for (int i = 1; i < 4; i++) {
        assert_false(thud_cast_ray(world, rays[i], NULL, hits));
        assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, causes[i]);
    }
    assert_int_equal(thud_cast_rays(world, rays, 2, NULL, hits), 1);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "rays[1].direction");
    assert_true(hits[0].started_inside && hits[0].distance == 0 && hits[0].material == 7 && hits[1].body.id == 0);

    assert_false(thud_cast_ray_any(world, rays[0], &(thud_filter){.ignore_more_count = 1}));
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "filter.ignore_more");
    assert_false(thud_cast_ray_any(world, rays[0], &(thud_filter){.kinds = 129}));
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "filter.kinds");
    assert_int_equal(thud_cast_ray_all(world, rays[0], NULL, NULL, 1), 0);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "hits is NULL");
    assert_false(thud_sweep(world, thud_plane(), unmoved(), thud_xyz(1, 0, 0), NULL, hits));
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "shape must be");
    assert_false(thud_sweep(world, thud_sphere(1), unmoved(), thud_xyz(INFINITY, 0, 0), NULL, hits));
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "travel");
    assert_int_equal(thud_overlap(world, thud_sphere(1), (thud_transform){0}, NULL, hits, 2), 0);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "transform.rotation");
    assert_false(thud_closest_point(world, thud_xyz(0, 0, 0), NAN, NULL, hits));
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "reach");
    thud_world_destroy(world);

    Question question = {rays[0], {.shape = thud_sphere(1), .place = unmoved()}, {1, 0, 0}};
    for (Asked asked = RAY; asked < ASKED_KINDS; asked++) assert_int_equal(ask_world(NULL, &question, asked, hits), 0);
    assert_int_equal(thud_cast_rays(NULL, rays, 2, NULL, hits) + thud_cast_ray_all(NULL, rays[0], NULL, hits, 2), 0);
}

static void a_box_finds_the_bodies_whose_bounds_it_meets(void **state) {
    (void)state;
    static Crowd crowd;
    make_crowd(&crowd, THUD_SIMD_AUTO);
    Chance chance = {8};
    size_t total = 0;
    for (int round = 0; round < 200; round++) {
        thud_vec3 low = chance_vector(&chance, 8), high = thud_add(low, thud_xyz(3, 5, 2));
        thud_body found[BODIES], few[3];
        size_t count = thud_overlap_aabb(crowd.world, (thud_aabb){low, high}, NULL, found, BODIES), expected = 0;
        for (uint32_t i = 0; i < BODIES; i++) {
            thud_aabb own = thud_shape_bounds(crowd.shapes[i], crowd.places[i]);
            if (own.min.x > high.x || own.min.y > high.y || own.min.z > high.z) continue;
            if (own.max.x < low.x || own.max.y < low.y || own.max.z < low.z) continue;
            assert_true(expected < count && found[expected++].id == crowd.bodies[i].id);
        }
        assert_int_equal(count, expected);
        assert_int_equal(thud_overlap_aabb(crowd.world, (thud_aabb){low, high}, NULL, few, 3), count);
        assert_memory_equal(few, found, (count < 3 ? count : 3) * sizeof *few);
        total += count;
    }
    assert_true(total > 400);
    thud_world_destroy(crowd.world);
}

static void a_failed_query_is_told_from_a_miss(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_error error;
    thud_filter filter = {.error = &error};
    thud_ray rays[] = {{{0, 0, 0}, {0, 0, 0}, 1}, {{0, 0, 0}, {1, 0, 0}, 1}};
    thud_hit hits[2];
    assert_false(thud_cast_ray(world, rays[0], &filter, hits));
    assert_true(hits[0].failed);
    assert_error(error, THUD_ERROR_ARGUMENT, "ray.direction");
    assert_false(thud_cast_ray(world, rays[1], &filter, hits));
    assert_true(!hits[0].failed && error.code == THUD_OK);
    assert_int_equal(thud_cast_rays(world, rays, 2, &filter, hits), 0);
    assert_true(hits[0].failed && !hits[1].failed);
    assert_error(error, THUD_ERROR_ARGUMENT, "rays[0].direction");
    assert_int_equal(thud_overlap(world, thud_sphere(-1), unmoved(), &filter, hits, 2), 0);
    assert_error(error, THUD_ERROR_ARGUMENT, "radius");
    assert_int_equal(thud_overlap_aabb(world, (thud_aabb){{0, NAN, 0}, {1, 1, 1}}, &filter, NULL, 0), 0);
    assert_error(error, THUD_ERROR_ARGUMENT, "box.min");
    assert_false(thud_cast_ray_any(NULL, rays[1], &filter));
    assert_error(error, THUD_ERROR_ARGUMENT, "world");
    assert_false(thud_shape_overlap(thud_plane(), unmoved(), thud_plane(), unmoved(), hits, NULL));
    assert_true(hits[0].failed);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_finds_the_bodies_whose_bounds_it_meets),
        cmocka_unit_test(a_failed_query_is_told_from_a_miss),
        cmocka_unit_test(a_world_gives_the_best_of_its_bodies_on_every_instruction_set),
        cmocka_unit_test(lists_and_batches_agree_with_single_rays),
        cmocka_unit_test(a_surface_is_crossed_once_however_many_triangles_meet_there),
        cmocka_unit_test(filters_choose_by_kind_layer_and_handle),
        cmocka_unit_test(a_ray_between_two_points_sees_only_what_lies_between),
        cmocka_unit_test(bad_queries_find_nothing_and_say_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
