#include "support/motion_kit.h"

typedef struct Sketch {
    int count;
    thud_aabb box;
    thud_vec3 from, to; // of the first line
} Sketch;

static void widen(thud_aabb *box, thud_vec3 p) {
    box->min = V(fminf(box->min.x, p.x), fminf(box->min.y, p.y), fminf(box->min.z, p.z));
    box->max = V(fmaxf(box->max.x, p.x), fmaxf(box->max.y, p.y), fmaxf(box->max.z, p.z));
}

static void take_line(void *context, thud_vec3 from, thud_vec3 to, uint32_t colour) {
    Sketch *sketch = context;
    assert_true(isfinite(thud_length(from)) && isfinite(thud_length(to)) && colour <= 0xFFFFFF);
    if (sketch->count++ == 0) sketch->box = (thud_aabb){from, from}, sketch->from = from, sketch->to = to;
    widen(&sketch->box, from);
    widen(&sketch->box, to);
}

static Sketch sketch_of(const thud_world *world, uint32_t flags, float reach) {
    Sketch sketch = {0};
    assert_ok(
        thud_world_draw(world, &(thud_draw){.line = take_line, .context = &sketch, .flags = flags, .reach = reach}));
    return sketch;
}

static void every_shape_fills_its_bounds(void **state) {
    (void)state;
    thud_vec3 points[] = {V(0, 0, 0), V(1, 0, 0), V(0, 2, 0), V(0, 0, 3)};
    thud_part parts[] = {{.shape = thud_sphere(1), .transform = thud_transform_at(V(3, 0, 0))},
                         {.shape = thud_box(1, 4, 1), .transform = thud_transform_at(V(0, 0, 0))}};
    thud_shape shapes[] = {thud_sphere(1),    thud_capsule(0.5F, 3),
                           thud_box(1, 2, 3), thud_hull_create(points, 4, NULL, NULL),
                           box_mesh(1, 2, 3), thud_compound_create(parts, 2, NULL, NULL)};
    thud_transform place = {V(1, 2, 3), thud_quat_about(V(0, 0, 1), THUD_PI / 2), V(2, 1, 3)};
    for (size_t i = 0; i < 6; i++) {
        Sketch sketch = {0};
        assert_ok(thud_draw_shape(&(thud_draw){.line = take_line, .context = &sketch}, shapes[i], place, 0xFF, NULL));
        assert_vec3_near(sketch.box.min, thud_shape_bounds(shapes[i], place).min, 1e-4);
        assert_vec3_near(sketch.box.max, thud_shape_bounds(shapes[i], place).max, 1e-4);
        thud_shape_release(&shapes[i]);
    }
}

static void each_flag_draws_its_own_lines(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    add(world, body_of(THUD_STATIC, tiled_sheet(20), V(0, 0, 0)));
    assert_int_equal(sketch_of(world, 0, 0).count, 0);
    assert_int_equal(sketch_of(world, THUD_DRAW_SHAPES, 0).count, 600);
    assert_between(sketch_of(world, THUD_DRAW_SHAPES, 1).count, 12, 24);
    assert_int_equal(sketch_of(world, THUD_DRAW_SMOOTH_NORMALS, 0).count, 600);
    Sketch normals = sketch_of(world, THUD_DRAW_NORMALS, 0);
    assert_int_equal(normals.count, 200);
    assert_vec3_near(thud_normalize(thud_sub(normals.to, normals.from)), V(0, 1, 0), 1e-5);

    assert_ok(thud_world_set_bounds(world, -30, -40, 50, 60));
    Sketch bounds = sketch_of(world, THUD_DRAW_BOUNDS, 0);
    assert_int_equal(bounds.count, 24);
    assert_true(bounds.box.min.x == -30 && bounds.box.min.z == -40 && bounds.box.max.x == 50 && bounds.box.max.z == 60);

    add(world, shot_of(thud_sphere(0.1F), V(0, 1.1, 0), V(120, -120, 0), 1));
    run_steps(world, 1);
    Sketch path = sketch_of(world, THUD_DRAW_SWEEPS, 0);
    assert_vec3_near(path.box.min, V(0, 0.1, 0), 0.005);
    assert_vec3_near(path.box.max, V(2, 1.1, 0), 0.005);
    assert_vec3_near(sketch_of(world, THUD_DRAW_CONTACTS, 0).from, V(1, 0, 0), 0.05);

    thud_joint_def joint = thud_joint_defaults();
    joint.b = add(world, body_of(THUD_DYNAMIC, thud_sphere(1), V(0, 5, 0)));
    joint.anchor = V(0, 7, 0);
    assert_true(thud_joint_create(world, &joint).id);
    assert_vec3_near(sketch_of(world, THUD_DRAW_JOINTS, 0).from, V(0, 7, 0), 0.05);
    thud_world_destroy(world);
}

static void an_ignored_body_leaves_no_line(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    add(world, body_of(THUD_STATIC, thud_box(20, 1, 20), V(0, -0.5, 0)));
    uint32_t flags = THUD_DRAW_SHAPES | THUD_DRAW_BOUNDS | THUD_DRAW_SWEEPS;
    int without = sketch_of(world, flags, 0).count;
    thud_body shot = add(world, shot_of(thud_sphere(0.1F), V(0, 1.1, 0), V(120, -120, 0), 1));
    run_steps(world, 1);
    assert_true(sketch_of(world, flags, 0).count > without);

    Sketch sketch = {0};
    thud_draw draw = {.line = take_line, .context = &sketch, .flags = flags, .ignore = shot};
    assert_ok(thud_world_draw(world, &draw));
    assert_int_equal(sketch.count, without);

    // A stale handle hides nothing, even the body that takes its place.
    assert_ok(thud_body_destroy(world, shot));
    add(world, body_of(THUD_STATIC, thud_box(1, 1, 1), V(0, 5, 0)));
    sketch.count = 0;
    assert_ok(thud_world_draw(world, &draw));
    assert_int_equal(sketch.count, 2 * without);
    thud_world_destroy(world);
}

static void rays_and_sweeps_stop_at_their_hits(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    add(world, body_of(THUD_STATIC, thud_plane(), V(0, 0, 0)));
    assert_near(sketch_of(world, THUD_DRAW_ALL, 10).box.max.y, 0, 1e-5);
    thud_ray ray = {V(0, 5, 0), V(0, -2, 0), INFINITY};
    thud_hit hit;
    Sketch sketch = {0};
    thud_draw draw = {.line = take_line, .context = &sketch};
    assert_true(thud_cast_ray(world, ray, NULL, &hit));
    assert_ok(thud_draw_ray(&draw, ray, &hit, NULL));
    assert_vec3_near(sketch.to, V(0, 0, 0), 1e-5);

    sketch.count = 0;
    assert_ok(thud_draw_sweep(&draw, thud_sphere(1), thud_transform_at(V(0, 5, 0)), V(3, 0, 0), NULL, NULL));
    assert_vec3_near(sketch.box.max, V(4, 6, 1), 1e-5);
    thud_world_destroy(world);
}

static void bad_input_draws_nothing(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    Sketch sketch = {0};
    thud_draw draw = {.line = take_line, .context = &sketch};
    thud_error error;
    assert_int_equal(thud_world_draw(NULL, &draw), THUD_ERROR_ARGUMENT);
    assert_int_equal(thud_world_draw(world, NULL), THUD_ERROR_ARGUMENT);
    assert_int_equal(thud_world_draw(world, &(thud_draw){0}), THUD_ERROR_ARGUMENT);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "draw.line");
    assert_int_equal(thud_draw_shape(&draw, thud_sphere(-1), thud_transform_at(V(0, 0, 0)), 0, &error),
                     THUD_ERROR_ARGUMENT);
    assert_error(error, THUD_ERROR_ARGUMENT, "shape");
    assert_int_equal(thud_draw_ray(&draw, (thud_ray){.length = 1}, NULL, &error), THUD_ERROR_ARGUMENT);
    assert_error(error, THUD_ERROR_ARGUMENT, "direction");
    assert_int_equal(sketch.count, 0);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_fills_its_bounds),   cmocka_unit_test(each_flag_draws_its_own_lines),
        cmocka_unit_test(an_ignored_body_leaves_no_line), cmocka_unit_test(rays_and_sweeps_stop_at_their_hits),
        cmocka_unit_test(bad_input_draws_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
