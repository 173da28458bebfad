// Nothing passes through anything: random scenes at default settings.
#include "support/props.h"

enum { SEEDS = 12 };
#define ROOM 2.F

// A cube of twelve triangles with no thickness, ROOM from its centre to each wall.
static thud_world *room_world(thud_vec3 gravity) {
    static const uint32_t indices[] = {0, 1, 3, 0, 3, 2, 4, 7, 5, 4, 6, 7, 0, 5, 1, 0, 4, 5,
                                       2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 7, 3, 1, 5, 7};
    thud_vec3 corners[8];
    for (int i = 0; i < 8; i++) corners[i] = thud_xyz(i & 1 ? ROOM : -ROOM, i & 2 ? ROOM : -ROOM, i & 4 ? ROOM : -ROOM);
    thud_mesh_def mesh = thud_mesh_defaults();
    mesh.vertices = corners;
    mesh.vertex_count = 8;
    mesh.indices = indices;
    mesh.triangle_count = 12;
    thud_world *world = thud_world_create(NULL, NULL);
    assert_ok(thud_world_set_gravity(world, gravity));
    thud_body_def def = body_def(THUD_STATIC, thud_mesh_create(&mesh, NULL, NULL), 0, 0, 0);
    add_body(world, def);
    thud_shape_release(&def.shape);
    return world;
}

static void assert_in_room(const thud_world *world, thud_body body) {
    thud_vec3 at = position_of(world, body);
    assert_between(fmaxf(fabsf(at.x), fmaxf(fabsf(at.y), fabsf(at.z))), 0, ROOM);
}

static void shots_among_loose_things_stay_in_the_room(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed};
        thud_world *world = room_world(thud_rotate(chance_rotation(&chance), thud_xyz(0, GRAVITY, 0)));
        thud_body bodies[8];
        for (int i = 0; i < 8; i++) {
            thud_vec3 at = thud_xyz(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
            thud_body_def def = random_prop(&chance, chance_ratio(&chance, 0.08F, 0.9F), at);
            if (i < 3) def.velocity = thud_scale(at, -chance_ratio(&chance, 10, 170));
            bodies[i] = add_body(world, def);
        }
        double energy = totals_of(world, bodies, 8, ZERO).energy;
        run_without_gain(world, bodies, 8, 60, 0.02 * energy);
        for (int i = 0; i < 8; i++) assert_in_room(world, bodies[i]);
        thud_world_destroy(world);
    }
}

static void a_shot_does_not_pass_through_a_loose_door(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 100};
        thud_world *world = weightless_world();
        thud_body door = add_weighed(world, thud_box(0.04F, 2, 2), ZERO, 20);
        thud_body_def def = random_prop(&chance, 0.15F, thud_xyz(-chance_between(&chance, 1, 4), 0, 0));
        float speed = chance_ratio(&chance, 20, 300);
        def.mass = 2;
        def.velocity.x = speed;
        add_body(world, def);
        run_steps(world, 20);
        // A glancing blow sets the shot spinning and gives the door less than the whole share.
        assert_between(velocity_of(world, door).x, 0.3 * speed * 2 / 22, 1.2 * speed * 2 / 22);
        thud_world_destroy(world);
    }
}

static void what_a_press_catches_is_crushed_and_stays_in_the_room(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 200};
        thud_world *world = room_world(thud_xyz(0, -GRAVITY, 0));
        float size = chance_between(&chance, 0.2F, 0.8F);
        thud_body_def def = body_def(THUD_DYNAMIC, seed % 2 ? thud_box(size, size, size) : thud_cylinder(size, size), 0,
                                     size / 2 - ROOM, 0);
        thud_body crate = add_body(world, def);
        thud_body press = add_body(world, body_def(THUD_KINEMATIC, thud_box(3.9F, 1, 3.9F), 0, 1.52F - ROOM, 0));
        bool crushed = false;
        for (int step = 0; step < 150; step++) {
            float speed = step < 60 ? -1.F : step < 120 ? 1.F : 0.F;
            assert_ok(thud_body_set_velocity(world, press, thud_xyz(0, speed, 0), ZERO));
            thud_vec3 before = position_of(world, crate);
            run_steps(world, 1);
            const thud_event *event = find_event(world, THUD_EVENT_CRUSHED);
            crushed |= event && event->b.id == crate.id;
            assert_in_room(world, crate);
            // By how far it goes, since the floor may hold it against a velocity for a step as the press turns back.
            assert_between(60 * thud_length(thud_sub(position_of(world, crate), before)), 0, 4);
        }
        assert_true(crushed);
        thud_world_destroy(world);
    }
}

// The press clears the floor by less than the plank is thick, so it rides over the plank's end and drags it.
static void a_press_does_not_drag_a_plank_into_the_wall(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 4 * SEEDS; seed++) {
        Chance chance = {seed + 250};
        thud_world *world = world_with_floor();
        add_body(world, body_def(THUD_STATIC, thud_box(1, 4, 4), 1.5F, 0, 0));
        float thick = chance_between(&chance, 0.02F, 0.045F), speed = chance_between(&chance, 0.5F, 2);
        thud_body_def def = body_def(THUD_DYNAMIC, thud_box(0.6F, thick, 0.25F), 0.6F, thick / 2, 0);
        def.rotation = thud_quat_about(thud_xyz(0, 1, 0), chance_between(&chance, -0.1F, 0.1F));
        thud_body plank = add_body(world, def);
        def = body_def(THUD_KINEMATIC, thud_box(0.5F, 1, 3), 0, 0.5F + chance_between(&chance, 0.2F, 0.6F) * thick, 0);
        def.velocity.x = speed;
        add_body(world, def);
        for (int step = 0; (float)step * STEP_SECONDS * speed < 0.7F; step++) {
            run_steps(world, 1);
            assert_between(overlap_depth(world, plank, thud_box(1, 4, 4), thud_transform_at(thud_xyz(1.5F, 0, 0))), 0,
                           0.05);
        }
        thud_world_destroy(world);
    }
}

// The pair is left alone while the arm is far off, and must be looked at again in time.
static void a_turning_arm_meets_a_far_ball_on_time(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    const thud_part parts[] = {{thud_box(20, 1, 0.2F), thud_transform_at(thud_xyz(0, 0, 0)), 0},
                               {thud_box(0.2F, 0.2F, 20), thud_transform_at(thud_xyz(0, 3, 0)), 0}};
    thud_shape shape = thud_compound_create(parts, 2, NULL, NULL);
    thud_body_def def = body_def(THUD_KINEMATIC, shape, 0, 0, 0);
    def.spin = thud_xyz(0, 0.5F, 0);
    thud_body arm = add_body(world, def);
    def = ball_def(0.3F, 6, 0, -6);
    def.can_sleep = false;
    thud_body ball = add_body(world, def);
    for (int step = 0; step < 110; step++) {
        run_steps(world, 1);
        thud_quat back = thud_quat_inverse(thud_body_transform(world, arm).rotation);
        assert_between(thud_rotate(back, position_of(world, ball)).z, -INFINITY, -0.39);
    }
    assert_between(thud_length(velocity_of(world, ball)), 0.45 * sqrt(72), 0.6 * sqrt(72));
    thud_shape_release(&shape);
    thud_world_destroy(world);
}

// The hand goes 3 m through the wall, waits, and comes back.
static void a_chain_that_is_dragged_into_a_wall_stays_calm_and_follows_again(void **state) {
    (void)state;
    enum { MOST = 2 };
    const thud_joint_type types[] = {THUD_JOINT_BALL, THUD_JOINT_HINGE, THUD_JOINT_FIXED};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Chance chance = {seed + 300};
        thud_world *world = room_world(thud_xyz(0, -GRAVITY, 0));
        thud_body hand = add_body(world, body_def(THUD_KINEMATIC, thud_sphere(0.01F), 1, 1, 0)), links[MOST];
        thud_joint joints[MOST];
        int count = 1 + (int)chance_below(&chance, MOST);
        for (int i = 0; i < count; i++) {
            float top = 1 - 0.4F * (float)i;
            links[i] = add_weighed(world, thud_box(0.15F, 0.36F, 0.15F), thud_xyz(1, top - 0.2F, 0),
                                   chance_ratio(&chance, 0.5F, 20));
            thud_joint_def joint = joint_def(types[seed % 3], i ? links[i - 1] : hand, links[i], thud_xyz(1, top, 0));
            joint.axis = thud_xyz(0, 0, 1);
            joints[i] = add_joint(world, joint);
        }
        for (int step = 0; step < 400; step++) {
            float speed = step < 120 ? 2.F : step >= 220 && step < 340 ? -2.F : 0.F;
            assert_ok(thud_body_set_velocity(world, hand, thud_xyz(speed, 0, 0), ZERO));
            run_steps(world, 1);
            for (int i = 0; i < count; i++) {
                assert_in_room(world, links[i]);
                assert_between(thud_length(velocity_of(world, links[i])), 0, step > 200 && step < 220 ? 2 : 18);
                if (step < 15 || step > 360) assert_near(gap_of(world, joints[i]), 0, 0.015);
            }
        }
        thud_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shots_among_loose_things_stay_in_the_room),
        cmocka_unit_test(a_shot_does_not_pass_through_a_loose_door),
        cmocka_unit_test(what_a_press_catches_is_crushed_and_stays_in_the_room),
        cmocka_unit_test(a_press_does_not_drag_a_plank_into_the_wall),
        cmocka_unit_test(a_turning_arm_meets_a_far_ball_on_time),
        cmocka_unit_test(a_chain_that_is_dragged_into_a_wall_stays_calm_and_follows_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
