// Islands so large that the solver cuts them into slabs.
#include "support/bodies.h"

#include <stdlib.h>

// The long wall has enough bricks to be streamed.
enum { COURSES = 4, LONG_WALL = 2100, SHORT_WALL = 300 };
static const float BRICK_MASS = 10;

typedef struct Wall {
    thud_world *world;
    thud_body floor, *bricks;
    int length;
} Wall;

static thud_vec3 place_of_brick(const Wall *wall, int i) {
    int course = i / wall->length, along = i % wall->length - wall->length / 2;
    return thud_xyz(0.5F * (float)along + 0.25F * (float)(course % 2), 0.25F * (float)course + 0.125F, 0);
}

static thud_world *sleepless_world(uint32_t threads) {
    thud_world_def def = thud_world_defaults();
    def.threads = threads, def.sleep = false;
    return thud_world_create(&def, NULL);
}

// In running bond, so that it is one island. Each course is a brick shorter than the one below.
static Wall build_wall(int length, uint32_t threads) {
    Wall wall = {sleepless_world(threads), .bricks = calloc((size_t)length * COURSES, sizeof(thud_body)), length};
    wall.floor = add_body(wall.world, body_def(THUD_STATIC, thud_plane(), 0, 0, 0));
    for (int i = 0; i < length * COURSES; i++) {
        int course = i / length, along = i % length;
        if (along < course / 2 || along >= length - (course + 1) / 2) continue;
        thud_body_def brick = body_def(THUD_DYNAMIC, thud_box(0.45F, 0.25F, 0.5F), 0, 0, 0);
        brick.position = place_of_brick(&wall, i), brick.mass = BRICK_MASS;
        wall.bricks[i] = add_body(wall.world, brick);
    }
    return wall;
}

static void destroy_wall(Wall *wall) {
    thud_world_destroy(wall->world);
    free(wall->bricks);
}

static double force_on(thud_world *world, thud_body floor) {
    assert_ok(thud_world_set_events(world, THUD_EVENT_STAY));
    run_steps(world, 1);
    thud_events events = thud_world_events(world);
    double impulse = 0;
    for (const thud_event *event = events.items; event < events.items + events.count; event++)
        if (event->a.id == floor.id || event->b.id == floor.id) impulse += event->impulse;
    return impulse / STEP_SECONDS;
}

static void a_huge_wall_stands_on_the_floor_with_its_whole_weight(void **state) {
    (void)state;
    Wall wall = build_wall(LONG_WALL, 1);
    run_steps(wall.world, 15);
    double weight = (double)thud_world_stats(wall.world).awake * BRICK_MASS * GRAVITY;
    assert_near(force_on(wall.world, wall.floor), weight, 0.005 * weight);
    for (int i = 0; i < LONG_WALL * COURSES; i++)
        if (wall.bricks[i].id)
            assert_vec3_near(position_of(wall.world, wall.bricks[i]), place_of_brick(&wall, i), 0.003F);
    destroy_wall(&wall);
}

static thud_body drop_weight(const Wall *wall, float mass, float speed) {
    thud_body_def weight = body_def(THUD_DYNAMIC, thud_box(0.5F, 0.5F, 0.5F), 0.25F,
                                    0.25F * COURSES + 0.25F + 1.1F * speed * STEP_SECONDS, 0);
    weight.mass = mass, weight.velocity.y = -speed;
    return add_body(wall->world, weight);
}

// One worker passes it through a window of memory, and several hold all of it. The blow then has it refined.
static void a_huge_wall_takes_a_blow_alike_on_any_number_of_threads(void **state) {
    (void)state;
    Wall alone = build_wall(LONG_WALL, 1), shared = build_wall(LONG_WALL, 2);
    thud_body weight = drop_weight(&alone, 100 * BRICK_MASS, 10);
    drop_weight(&shared, 100 * BRICK_MASS, 10);
    float energy = 100 * BRICK_MASS * (10 * 10 / 2.0F + GRAVITY * position_of(alone.world, weight).y);
    for (int step = 0; step < 8; step++) {
        run_steps(alone.world, 1), run_steps(shared.world, 1);
        assert_int_equal(thud_world_hash(shared.world), thud_world_hash(alone.world));
        float kinetic = 0;
        for (int i = 0; i < LONG_WALL * COURSES; i++) {
            if (!alone.bricks[i].id) continue;
            thud_body_state brick = thud_body_get_state(alone.world, alone.bricks[i]);
            kinetic += kinetic_energy(brick, box_inertia(BRICK_MASS, thud_xyz(0.45F, 0.25F, 0.5F)));
            assert_between(brick.position.y, 0.06, 2);
        }
        assert_between(kinetic, 0, 0.1 * energy);
        // Each contact under it may give way by half a brick's inner radius.
        assert_between(position_of(alone.world, weight).y, 0.25 * COURSES + 0.25 - (COURSES + 1) * 0.0625, 2);
    }
    assert_between(velocity_of(alone.world, weight).y, -0.5, 2);
    destroy_wall(&alone), destroy_wall(&shared);
}

// The weight hangs against the wall. With its links in several slabs, the chain could not be solved exactly.
static void a_loaded_chain_stays_closed_in_a_large_island(void **state) {
    (void)state;
    enum { LINKS = 12 };
    Wall wall = build_wall(SHORT_WALL, 1);
    thud_joint joints[LINKS + 1];
    thud_joint_def joint = thud_joint_defaults();
    for (int i = 0; i <= LINKS; i++) {
        joint.anchor = thud_xyz(0, 1 + 0.3F * (float)(LINKS - i) + 0.3F, 0.405F);
        thud_body_def link = ball_def(0.15F, 0, joint.anchor.y - 0.15F - (i == LINKS ? 0.3F : 0), joint.anchor.z);
        link.mass = i == LINKS ? 1000 : 1;
        joint.b = add_body(wall.world, link);
        joints[i] = add_joint(wall.world, joint);
        joint.a = joint.b;
    }
    for (int step = 0; step < 40; step++) {
        run_steps(wall.world, 1);
        for (int i = 0; i <= LINKS; i++) {
            thud_joint_state now = thud_joint_get_state(wall.world, joints[i]);
            assert_vec3_near(now.anchor_a, now.anchor_b, 0.001F);
        }
    }
    assert_near(thud_joint_get_state(wall.world, joints[0]).force.y, (1000 + LINKS) * GRAVITY, 50);
    destroy_wall(&wall);
}

// Two decks, each with more neighbours than a slab can take, lie one on the other's cargo.
static thud_world *build_barge(uint32_t threads, thud_body *floor, double *mass) {
    enum { SIDE = 20 };
    thud_world *world = sleepless_world(threads);
    *floor = add_body(world, floor_def());
    *mass = 0;
    for (int deck = 0; deck < 2; deck++) {
        float bottom = 1.5F * (float)deck;
        thud_body_def def = body_def(THUD_DYNAMIC, thud_box(SIDE, 0.5F, SIDE), 0, bottom + 0.25F, 0);
        *mass += def.mass = 2000;
        add_body(world, def);
        for (int i = 0; i < 2 * SIDE * SIDE; i++) {
            int x = i % SIDE, z = i / SIDE % SIDE, y = i / (SIDE * SIDE);
            def = body_def(THUD_DYNAMIC, thud_box(0.8F, 0.5F, 0.8F), (float)x - 9.5F, bottom + 0.75F + 0.5F * (float)y,
                           (float)z - 9.5F);
            *mass += def.mass = 20;
            add_body(world, def);
        }
    }
    return world;
}

static void decks_of_cargo_bear_it_alike_on_any_number_of_threads(void **state) {
    (void)state;
    thud_body floor;
    double mass = 0;
    thud_world *shared = build_barge(3, &floor, &mass), *alone = build_barge(1, &floor, &mass);
    run_steps(alone, 60), run_steps(shared, 60);
    assert_int_equal(thud_world_hash(shared), thud_world_hash(alone));
    assert_near(force_on(alone, floor), mass * GRAVITY, 0.03 * mass * GRAVITY);
    thud_world_destroy(alone), thud_world_destroy(shared);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_huge_wall_stands_on_the_floor_with_its_whole_weight),
        cmocka_unit_test(a_huge_wall_takes_a_blow_alike_on_any_number_of_threads),
        cmocka_unit_test(a_loaded_chain_stays_closed_in_a_large_island),
        cmocka_unit_test(decks_of_cargo_bear_it_alike_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
