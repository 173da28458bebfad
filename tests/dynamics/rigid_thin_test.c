// Thin and small bodies, which one step can carry further than they are thick.
#include "support/props.h"

enum { THROWN = 24, MOST_POINTS = 64, MOST_CUTS = 30 };
static const float ROOM = 3; // from its middle to each wall

static thud_shape disc(float radius, float thickness, int sides) {
    thud_vec3 points[MOST_POINTS];
    for (int i = 0; i < 2 * sides; i++) {
        float angle = 2 * THUD_PI * (float)(i % sides) / (float)sides;
        points[i] = thud_xyz(radius * cosf(angle), (i < sides ? -thickness : thickness) / 2, radius * sinf(angle));
    }
    return thud_hull_create(points, 2 * (size_t)sides, NULL, NULL);
}

static thud_shape splinter(Chance *chance, thud_vec3 half) {
    thud_vec3 points[MOST_POINTS];
    uint32_t count = 6 + chance_below(chance, MOST_POINTS - 6);
    for (uint32_t i = 0; i < count; i++) {
        thud_vec3 unit = chance_vector(chance, 1);
        points[i] = thud_xyz(unit.x * half.x, unit.y * half.y, unit.z * half.z);
    }
    return thud_hull_create(points, count, NULL, NULL);
}

// A corner of the grid on one wall of a cube, moved in or out by up to a share of its distance.
static thud_vec3 wall_corner(int wall, int u, int v, int cuts, float crags) {
    float at[3];
    at[wall % 3] = wall < 3 ? -ROOM : ROOM;
    at[(wall + 1) % 3] = ROOM * (float)(2 * u - cuts) / (float)cuts;
    at[(wall + 2) % 3] = ROOM * (float)(2 * v - cuts) / (float)cuts;
    return thud_scale(thud_xyz(at[0], at[1], at[2]), 1 + crags * sinf(37 * at[0] + 23 * at[1] + 51 * at[2]));
}

static thud_world *mesh_room(int cuts, float crags) {
    static const int across[6] = {0, 1, 1, 0, 1, 0}, along[6] = {0, 0, 1, 0, 1, 1};
    static thud_vec3 corners[36 * MOST_CUTS * MOST_CUTS];
    size_t count = 0;
    for (int wall = 0; wall < 6; wall++)
        for (int cell = 0; cell < cuts * cuts; cell++)
            for (int k = 0; k < 6; k++)
                corners[count++] = wall_corner(wall, cell % cuts + across[k], cell / cuts + along[k], cuts, crags);
    thud_mesh_def mesh = thud_mesh_defaults();
    mesh.vertices = corners, mesh.vertex_count = count, mesh.triangle_count = count / 3;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def def = body_def(THUD_STATIC, thud_mesh_create(&mesh, NULL, NULL), 0, 0, 0);
    add_body(world, def);
    thud_shape_release(&def.shape);
    return world;
}

// It meets only the room.
static thud_body_def thrown_def(Chance *chance, thud_shape shape, float speed) {
    thud_body_def def = body_def(THUD_DYNAMIC, shape, 0, 1 - ROOM, 0);
    def.rotation = chance_rotation(chance);
    def.velocity = chance_vector(chance, speed);
    def.spin = chance_vector(chance, speed);
    def.layers = 2, def.mask = 1;
    return def;
}

static void dropped_discs_lie_flat_and_sleep(void **state) {
    (void)state;
    const float sizes[][2] = {{0.012F, 0.002F}, {0.06F, 0.002F}, {0.12F, 0.01F}, {0.5F, 0.04F}};
    Chance chance = {3};
    for (int size = 0; size < 4; size++) {
        thud_world *world = mesh_room(1, 0);
        thud_shape shape = disc(sizes[size][0], sizes[size][1], 24);
        thud_body discs[THROWN];
        for (int i = 0; i < THROWN; i++) discs[i] = add_body(world, thrown_def(&chance, shape, 0));
        run_steps(world, 600);
        assert_int_equal(thud_world_stats(world).awake, 0);
        int standing = 0;
        for (int i = 0; i < THROWN; i++) {
            thud_body_state now = thud_body_get_state(world, discs[i]);
            bool on_rim = fabsf(thud_rotate(now.rotation, thud_xyz(0, 1, 0)).y) < 0.1F;
            assert_near(now.position.y + ROOM, on_rim ? sizes[size][0] * cosf(THUD_PI / 24) : sizes[size][1] / 2,
                        0.0005F);
            standing += on_rim;
        }
        assert_in_range(standing, 0, THROWN / 10);
        thud_shape_release(&shape);
        thud_world_destroy(world);
    }
}

// A coin that lands on its rim spins through more than half a turn in a step.
static void dropped_coins_gain_no_energy(void **state) {
    (void)state;
    enum { COINS = 400 };
    Chance chance = {4};
    for (int kind = 0; kind < 2; kind++) {
        thud_world *world = kind ? mesh_room(1, 0) : world_with_floor();
        thud_shape shape = kind ? thud_cylinder(0.012F, 0.002F) : disc(0.012F, 0.002F, 24);
        thud_body coins[COINS];
        double least[COINS];
        for (int i = 0; i < COINS; i++) {
            thud_body_def def = thrown_def(&chance, shape, 0);
            def.position.y = chance_between(&chance, 0.3F, 1.5F) - (kind ? ROOM : 0);
            coins[i] = add_body(world, def);
            least[i] = INFINITY;
        }
        for (int step = 0; step < 120; step++) {
            run_steps(world, 1);
            for (int i = 0; i < COINS; i++) {
                Totals now = totals_of(world, &coins[i], 1, thud_world_gravity(world));
                least[i] = fmin(least[i], now.energy / now.mass);
                assert_between(now.energy / now.mass - least[i], 0, 0.05 * GRAVITY);
            }
        }
        thud_shape_release(&shape);
        thud_world_destroy(world);
    }
}

static thud_shape thin_shape(Chance *chance) {
    float size = 0.01F * powf(50, chance_between(chance, 0, 1));
    float thin = fmaxf(size / powf(60, chance_between(chance, 0.3F, 1)), 0.0005F);
    float wide = chance_below(chance, 4) ? size : thin;
    switch (chance_below(chance, 4)) {
    case 0:
        return disc(size, 2 * thin, 5 + (int)chance_below(chance, 27));
    case 1:
        return thud_box(2 * size, 2 * thin, 2 * wide);
    case 2:
        return thud_capsule(thin, 2 * size);
    default:
        return splinter(chance, thud_xyz(size, thin, wide));
    }
}

// Takes over the shape.
static thud_shape in_compound(Chance *chance, thud_shape shape) {
    thud_part part = {.shape = shape, .transform = thud_transform_at(chance_vector(chance, 0.1F))};
    part.transform.rotation = chance_rotation(chance);
    thud_shape compound = thud_compound_create(&part, 1, NULL, NULL);
    thud_shape_release(&shape);
    return compound;
}

static void run_and_check_inside(thud_world *world, const thud_body *bodies, float leeway) {
    for (int step = 0; step < 120; step++) {
        run_steps(world, 1);
        for (int i = 0; i < THROWN; i++) {
            thud_vec3 centre = thud_body_get_state(world, bodies[i]).centre;
            assert_between(fmaxf(fabsf(centre.x), fmaxf(fabsf(centre.y), fabsf(centre.z))), 0, ROOM + leeway);
        }
    }
    thud_world_destroy(world);
}

static void nothing_thin_leaves_a_mesh_room(void **state) {
    (void)state;
    enum { PLAIN, COMPOUND, OFF_CENTRE, PROJECTILE, KINDS };
    for (uint32_t seed = 0; seed < 10 * KINDS; seed++) {
        Chance chance = {seed};
        uint32_t kind = seed % KINDS;
        thud_world *world = mesh_room(1, 0);
        thud_body bodies[THROWN];
        for (int i = 0; i < THROWN; i++) {
            thud_shape shape = kind == COMPOUND ? in_compound(&chance, thin_shape(&chance)) : thin_shape(&chance);
            thud_body_def def = thrown_def(&chance, shape, (float)(i % 4 * (i % 4) * 5));
            if (kind == OFF_CENTRE) def.custom_centre = true, def.centre = chance_vector(&chance, 0.003F);
            if (kind == PROJECTILE) def.type = THUD_PROJECTILE, def.bounce = 0.4F;
            if (kind == PROJECTILE) def.spin = chance_vector(&chance, 50);
            bodies[i] = add_body(world, def);
            thud_shape_release(&shape);
        }
        // A given centre of mass may lie outside the body.
        run_and_check_inside(world, bodies, kind == OFF_CENTRE ? 0.2F : 0);
    }
}

// Too slow to be swept ahead, and small enough to pass between the planes of the ridges that are nearest.
static void nothing_small_leaves_a_craggy_room(void **state) {
    (void)state;
    const float crags = 0.02F;
    for (uint32_t seed = 0; seed < 6; seed++) {
        Chance chance = {seed};
        thud_world *world = mesh_room(MOST_CUTS, crags);
        thud_body bodies[THROWN];
        for (int i = 0; i < THROWN; i++) {
            float radius = chance_between(&chance, 0.005F, 0.03F);
            thud_shape shape = i % 2 ? thud_capsule(radius, 3 * radius) : thud_box(radius, radius, 2 * radius);
            bodies[i] = add_body(world, thrown_def(&chance, shape, 8));
        }
        run_and_check_inside(world, bodies, crags * ROOM);
    }
}

// Its centre of mass goes where none of it could.
static void a_hoop_falls_down_a_post(void **state) {
    (void)state;
    thud_part parts[4] = {0};
    for (int i = 0; i < 4; i++) {
        parts[i].shape = thud_box(0.02F, 0.02F, 0.22F);
        parts[i].transform = thud_transform_at(ZERO);
        parts[i].transform.rotation = thud_quat_about(thud_xyz(0, 1, 0), (float)i * THUD_PI / 2);
        parts[i].transform.position = thud_rotate(parts[i].transform.rotation, thud_xyz(0.1F, 0, 0));
    }
    thud_world *world = world_with_floor();
    add_body(world, body_def(THUD_STATIC, thud_box(0.16F, 1, 0.16F), 0, 0.5F, 0));
    thud_body_def def = body_def(THUD_DYNAMIC, thud_compound_create(parts, 4, NULL, NULL), 0, 2, 0);
    def.velocity.y = -20;
    thud_body hoop = add_body(world, def);
    run_steps(world, 90);
    assert_vec3_near(position_of(world, hoop), thud_xyz(0, 0.01F, 0), 0.02F);
    thud_shape_release(&def.shape);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dropped_discs_lie_flat_and_sleep), cmocka_unit_test(dropped_coins_gain_no_energy),
        cmocka_unit_test(nothing_thin_leaves_a_mesh_room),  cmocka_unit_test(nothing_small_leaves_a_craggy_room),
        cmocka_unit_test(a_hoop_falls_down_a_post),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
