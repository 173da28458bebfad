// A character has mass: it shares momentum with what hits it, and acts back on what it rides.
#include "support/yard.h"

static thud_body add_loose(Yard *yard, thud_vec3 size, thud_vec3 position, float mass, thud_vec3 velocity) {
    thud_body_def def = def_of(thud_box(size.x, size.y, size.z), position);
    def.type = THUD_DYNAMIC;
    def.mass = mass;
    def.velocity = velocity;
    return yard_add(yard, def);
}

static Yard yard_on_ice(void) {
    Yard yard = yard_at_rate(60);
    thud_body_def def = def_of(thud_plane(), thud_xyz(0, 0, 0));
    def.friction = 0;
    yard_add(&yard, def);
    return yard;
}

static thud_vec3 velocity_of(const Yard *yard, thud_body body) {
    return thud_body_get_state(yard->world, body).velocity;
}
static thud_vec3 position_of(const Yard *yard, thud_body body) {
    return thud_body_transform(yard->world, body).position;
}

static void hits_in_empty_space_keep_momentum_and_add_no_energy(void **state) {
    (void)state;
    Chance chance = {5};
    for (int i = 0; i < 60; i++) {
        Yard yard = yard_at_rate(60);
        assert_ok(thud_world_set_gravity(yard.world, thud_xyz(0, 0, 0)));
        thud_vec3 way = thud_normalize(chance_vector(&chance, 1));
        float mass = powf(10, chance_between(&chance, 0.5F, 4)), speed = chance_between(&chance, 3, 60);
        thud_body_def def = def_of(i & 1 ? thud_sphere(0.5F) : thud_box(1, 1, 1), thud_scale(way, -2.5F));
        def.type = THUD_DYNAMIC;
        def.mass = mass;
        def.velocity = thud_scale(way, speed);
        def.rotation = chance_rotation(&chance);
        thud_body thing = yard_add(&yard, def);
        thud_character_def person = thud_character_defaults();
        person.up = thud_normalize(chance_vector(&chance, 1));
        person.max_slope = 0; // or it would hold on to what hits it from below
        yard_character(&yard, person, thud_scale(person.up, -0.9F));
        yard_wait(&yard, 1);

        thud_vec3 own = hero_state(&yard).velocity, its = velocity_of(&yard, thing);
        assert_vec3_near(thud_add(thud_scale(own, 80), thud_scale(its, mass)), thud_scale(def.velocity, mass),
                         0.01F * fminf(mass, 400) * speed + 4);
        assert_between(80 * thud_dot(own, own) + mass * thud_dot(its, its), 0, 1.001 * mass * speed * speed);
        assert_between(thud_dot(own, way) / (speed * mass / (mass + 80)), 0.1, 1.5);
        yard_close(&yard);
    }
}

// Their shared speed wears off by its feet alone, at 15 m/s^2 times its mass.
static void a_car_carries_it_off_and_never_has_it_inside(void **state) {
    (void)state;
    for (int kerb = 0; kerb < 2; kerb++) {
        Yard yard = yard_on_ice();
        if (kerb) yard_block(&yard, thud_xyz(5, 0, -9), thud_xyz(50, 0.15F, 9));
        thud_body car = add_loose(&yard, thud_xyz(4, 1.5F, 2), thud_xyz(-4, 1, 0), 1200, thud_xyz(30, 0, 0));
        thud_body_def def = thud_body_get_def(yard.world, car);
        def.locks = THUD_LOCK_TURN | THUD_LOCK_MOVE_Y;
        assert_ok(thud_body_set_def(yard.world, car, &def));
        yard_hero(&yard, 0, 0, 0);
        for (int step = 0; step < 60; step++)
            assert_between(yard_wait(&yard, 1.F / 60).x - position_of(&yard, car).x, 2.28, 4);
        assert_near(velocity_of(&yard, car).x, (1200 * 30 - 80 * 15 * 0.95) / 1280, 0.1);
        assert_near(hero_state(&yard).push_velocity.x, velocity_of(&yard, car).x, 0.3);
        assert_near(hero_feet(&yard).y, kerb * 0.15, AIR);
        yard_close(&yard);
    }
}

static void a_car_that_pins_it_to_a_wall_is_stopped_and_crushes_it(void **state) {
    (void)state;
    for (int i = 0; i < 6; i++) {
        Yard yard = yard_on_ice();
        yard_profile(&yard, (float[]){2 + 0.07F * (float)i, 0, 2 + 0.07F * (float)i, 5}, 2);
        thud_body car = add_loose(&yard, thud_xyz(4, 1.5F, 2), thud_xyz(-3, 0.75F, 0), 1200, thud_xyz(20, 0, 0));
        yard_hero(&yard, 0, 0, 0);
        int crushes = 0;
        for (int step = 0; step < 60; step++) {
            assert_between(yard_wait(&yard, 1.F / 60).x, 0, 1.7 + 0.07 * i);
            assert_between(hero_feet(&yard).x - position_of(&yard, car).x, 2.2, 20);
            crushes += count_events(&yard, THUD_EVENT_CRUSHED, car, NULL);
        }
        assert_between(crushes, 1, 5);
        assert_between(velocity_of(&yard, car).x, -8, 0.01);
        yard_close(&yard);
    }
}

// A frictionless crate is pressed against it with a steady force. Its feet hold 1,200 N.
static void holds_still_under_what_its_feet_can_bear(void **state) {
    (void)state;
    for (int strong = 0; strong < 2; strong++) {
        Yard yard = yard_on_ice();
        thud_body crate = add_loose(&yard, thud_xyz(1, 1, 1), thud_xyz(-0.81F, 0.5F, 0), 120, thud_xyz(0, 0, 0));
        yard_hero(&yard, 0, 0.005F, 0);
        for (int step = 0; step < 120; step++) {
            assert_ok(thud_body_add_force(yard.world, crate, thud_xyz(strong ? 3200 : 600, 0, 0)));
            run_steps(yard.world, 1);
        }
        assert_near(hero_feet(&yard).x, strong ? (3200 - 1200) / 200. * 2 : 0, strong ? 1 : 0.005);
        yard_close(&yard);
    }
}

static void a_wall_pushes_crates_and_characters_in_a_row(void **state) {
    (void)state;
    for (int i = 0; i < 6; i++) {
        Yard yard = yard_with_floor(false);
        int crates = i % 3;
        thud_body wall = yard_typed_block(&yard, THUD_KINEMATIC, thud_xyz(-4, 0.01F, -3), thud_xyz(-3, 3, 3)),
                  last = wall;
        for (int k = 0; k < crates; k++)
            last =
                add_loose(&yard, thud_xyz(1, 1, 2), thud_xyz(-2.4F + 1.1F * (float)k, 0.5F, 0), 30, thud_xyz(0, 0, 0));
        thud_character row[3];
        for (int k = 3; k-- > 0;) row[k] = yard_hero(&yard, 0.7F * (float)k, 0, 0);
        assert_ok(thud_body_set_velocity(yard.world, wall,
                                         thud_xyz(i < 3    ? 3
                                                  : crates ? 8
                                                           : 40,
                                                  0, 0),
                                         thud_xyz(0, 0, 0)));
        for (int step = 0; step < 90; step++) {
            run_steps(yard.world, 1);
            for (int k = 0; k < 3; k++) {
                thud_vec3 feet = thud_character_get_state(yard.world, row[k]).position;
                assert_between(feet.x - position_of(&yard, last).x, 0.75, 9);
                assert_between(
                    thud_length(thud_sub(feet, thud_character_get_state(yard.world, row[(k + 1) % 3]).position)), 0.58,
                    9);
            }
        }
        yard_close(&yard);
    }
}

static void clutter_neither_shoves_it_nor_slows_it(void **state) {
    (void)state;
    Chance chance = {9};
    Yard yard = yard_with_floor(false);
    yard_hero(&yard, 0, 0.005F, 0);
    for (int i = 0; i < 10; i++) {
        thud_vec3 from = chance_vector(&chance, 1);
        from = thud_scale(thud_normalize(thud_xyz(from.x, 0, from.z)), 2);
        thud_body plank =
            add_loose(&yard, thud_xyz(1, 0.04F, 0.2F), thud_xyz(from.x, 1.3F, from.z), 1, thud_scale(from, -7));
        assert_ok(thud_body_set_velocity(yard.world, plank, thud_scale(from, -7), chance_vector(&chance, 15)));
        assert_vec3_near(yard_wait(&yard, 0.4F), thud_xyz(0, 0.005F, 0), 0.02F);
    }
    yard_close(&yard);
}

static thud_body add_wagon(Yard *yard, float mass, float speed) {
    static const float boxes[5][6] = {{6, 0.2F, 3, 0, 0.1F, 0},
                                      {0.2F, 3, 3, -2.9F, 1.7F, 0},
                                      {0.2F, 3, 3, 2.9F, 1.7F, 0},
                                      {5.6F, 3, 0.2F, 0, 1.7F, -1.4F},
                                      {5.6F, 3, 0.2F, 0, 1.7F, 1.4F}};
    thud_part parts[5];
    for (int i = 0; i < 5; i++)
        parts[i] = (thud_part){.shape = thud_box(boxes[i][0], boxes[i][1], boxes[i][2]),
                               .transform = thud_transform_at(thud_xyz(boxes[i][3], boxes[i][4], boxes[i][5]))};
    thud_body_def def = def_of(thud_compound_create(parts, 5, NULL, NULL), thud_xyz(0, 0, 0));
    def.type = THUD_DYNAMIC;
    def.mass = mass;
    def.velocity.x = speed;
    return yard_add(yard, def);
}

static void nothing_that_a_rider_does_drives_a_wagon(void **state) {
    (void)state;
    Chance chance = {11};
    for (int i = 0; i < 12; i++) {
        Yard yard = yard_on_ice();
        float mass = chance_between(&chance, 400, 2000), speed = i & 1 ? 3 : 0, cargo = i & 2 ? 30 : 0;
        thud_body wagon = add_wagon(&yard, mass, speed), crate = wagon;
        if (cargo > 0)
            crate = add_loose(&yard, thud_xyz(0.8F, 0.8F, 0.8F), thud_xyz(1.5F, 0.6F, 0), cargo, thud_xyz(speed, 0, 0));
        yard_hero(&yard, 0, 0.205F, 0);
        for (int k = 0; k < 12; k++) {
            thud_vec3 wish = chance_vector(&chance, 1);
            yard_run(&yard, (thud_input){.move = {5 * wish.x, 0, wish.z}, .jump = (i & 4) && wish.y > 0.3F}, 0.5F);
        }
        yard_wait(&yard, 3);
        float total = mass + cargo + 80, shared = (mass + cargo) * speed / total;
        assert_vec3_near(velocity_of(&yard, wagon), thud_xyz(shared, 0, 0), 20 / mass);
        float centre =
            mass * position_of(&yard, wagon).x + cargo * (position_of(&yard, crate).x - 1.5F) + 80 * hero_feet(&yard).x;
        // Steering in the air takes it somewhere with nothing to push against.
        if (!(i & 4)) assert_near(centre / total, 9 * shared, 120 / mass);
        yard_close(&yard);
    }
}

static void a_jump_kicks_a_raft_back_but_a_run_leaves_a_crate_in_place(void **state) {
    (void)state;
    Yard yard = yard_on_ice();
    thud_body raft = add_loose(&yard, thud_xyz(2, 0.3F, 2), thud_xyz(0, 0.15F, 0), 400, thud_xyz(0, 0, 0));
    yard_hero(&yard, 0, 0.305F, 0);
    yard_wait(&yard, 2);
    yard_run(&yard, jumping(4, 0), 0.5F);
    assert_vec3_near(velocity_of(&yard, raft), thud_xyz(-80 * 4 / 400.F, 0, 0), 0.02F);
    yard_close(&yard);

    yard = yard_with_floor(false);
    thud_body crate = add_loose(&yard, thud_xyz(2, 0.6F, 2), thud_xyz(0, 0.3F, 0), 120, thud_xyz(0, 0, 0));
    yard_hero(&yard, -0.5F, 0.605F, 0);
    yard_wait(&yard, 2);
    yard_run(&yard, going(4, 0), 2);
    assert_vec3_near(position_of(&yard, crate), thud_xyz(0, 0.3F, 0), 0.05F);
    yard_close(&yard);
}

static void a_landing_shares_its_momentum_with_a_floating_slab(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        Yard yard = yard_at_rate(60);
        float mass = (float[]){20, 160, 2000}[i];
        thud_body_def def = def_of(thud_box(4, 0.4F, 4), thud_xyz(0, -0.2F, 0));
        def.type = THUD_DYNAMIC;
        def.mass = mass;
        def.gravity_scale = 0;
        thud_body slab = yard_add(&yard, def);
        yard_hero(&yard, 0, 2, 0);
        yard_wait(&yard, 1.5F);
        double shared = -80 * YARD_GRAVITY * 1.5 / (80 + mass);
        assert_near(velocity_of(&yard, slab).y, shared, 0.03 * -shared);
        assert_true(hero_state(&yard).grounded);
        yard_close(&yard);
    }
}

static void one_that_is_moved_manually_is_hit_once(void **state) {
    (void)state;
    Yard yard = yard_on_ice();
    thud_body car = add_loose(&yard, thud_xyz(4, 1.5F, 2), thud_xyz(-3, 0.75F, 0), 1200, thud_xyz(20, 0, 0));
    thud_character_def def = thud_character_defaults();
    def.manual = true;
    yard_character(&yard, def, thud_xyz(0, 0, 0));
    for (int step = 0; step < 30; step++) {
        assert_ok(thud_character_move(yard.world, yard.hero, going(0, 0), 1.F / 60));
        run_steps(yard.world, 1);
        assert_between(hero_feet(&yard).x - position_of(&yard, car).x, 2.28, 3);
    }
    assert_near(velocity_of(&yard, car).x, (1200 * 20 - 80 * 15 * 0.47) / 1280, 0.2);
    yard_close(&yard);
}

static void thrown_onto_what_hit_it_it_goes_no_faster(void **state) {
    (void)state;
    Yard yard = yard_on_ice();
    thud_body truck = add_loose(&yard, thud_xyz(8, 1, 3), thud_xyz(0, 0.5F, 0), 5000, thud_xyz(20, 0, 0));
    yard_hero(&yard, 0, 2, 0);
    assert_ok(thud_character_push(yard.world, yard.hero, thud_xyz(20, 0, 0)));
    assert_near(yard_wait(&yard, 2).x, 40, 0.05);
    assert_near(velocity_of(&yard, truck).x, 20, 0.02);
    yard_close(&yard);
}

enum { PROPS = 16, WANDERERS = 3 };

static void drop_props(Yard *yard, Chance *chance, float heaviest, thud_body props[PROPS]) {
    for (int i = 0; i < PROPS; i++) {
        float size = chance_between(chance, 0.15F, 0.7F);
        thud_shape shapes[] = {thud_sphere(size / 2), thud_box(size, size / 10, size / 2), thud_box(size, size, size),
                               thud_cylinder(size / 3, size)};
        int row = i / 4, column = i % 4;
        thud_body_def def = def_of(shapes[column], thud_xyz(1.3F * (float)column - 2, 2.6F, 1.3F * (float)row - 2));
        def.type = THUD_DYNAMIC;
        def.mass = powf(heaviest, chance_between(chance, -0.2F, 1));
        def.rotation = chance_rotation(chance);
        props[i] = yard_add(yard, def);
    }
}

// Props rain on them in a closed room, and they kick those about and jump on them.
static void among_falling_props_it_stays_in_the_room_and_out_of_them(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        Chance chance = {seed};
        Yard yard = yard_at_rate(60);
        yard.meshes = true;
        yard_block(&yard, thud_xyz(-3, 0, -3), thud_xyz(3, 8, 3));
        bool light = seed & 1;
        thud_body props[PROPS];
        drop_props(&yard, &chance, light ? 3 : 1000, props);
        thud_character people[WANDERERS];
        for (int i = 0; i < WANDERERS; i++) people[i] = yard_hero(&yard, 1.5F * (float)(i - 1), 0.005F, 0);
        int deep = 0;
        for (int step = 0; step < 300 * WANDERERS; step++) {
            thud_character person = people[step % WANDERERS];
            if (step % WANDERERS == 0) run_steps(yard.world, 1);
            if (step % 91 == 0) {
                thud_vec3 wish = chance_vector(&chance, 4);
                assert_ok(thud_character_steer(yard.world, person, (thud_input){.move = wish, .jump = wish.y > 2}));
            }
            thud_character_state now = thud_character_get_state(yard.world, person);
            assert_true(now.position.y > 0 && fmaxf(fabsf(now.position.x), fabsf(now.position.z)) < 2.7F);
            assert_between(thud_length(now.push_velocity), 0, light ? 0.5 : 10);
            for (int i = 0; i < PROPS; i++) {
                thud_hit hit;
                deep += thud_shape_overlap(thud_body_get_def(yard.world, props[i]).shape,
                                           thud_body_transform(yard.world, props[i]), thud_capsule(0.3F, 1.8F),
                                           thud_body_transform(yard.world, person.body), &hit, NULL) &&
                        hit.distance < -0.06F;
            }
        }
        assert_between(deep, 0, 4);
        yard_close(&yard);
    }
}

static void what_it_stands_on_leans_on_or_bears_falls_asleep(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    thud_vec3 still = {0, 0, 0};
    thud_body bodies[] = {add_loose(&yard, thud_xyz(3, 0.5F, 3), thud_xyz(0, 0.25F, 0), 300, still),
                          add_loose(&yard, thud_xyz(0.6F, 0.6F, 0.6F), thud_xyz(0.8F, 0.8F, 0), 200, still),
                          add_loose(&yard, thud_xyz(1, 0.2F, 1), thud_xyz(0, 2.5F, 0), 10, still)};
    yard_hero(&yard, 0, 0.505F, 0);
    yard_wait(&yard, 4);
    for (int i = 0; i < 3; i++) assert_false(thud_body_get_state(yard.world, bodies[i]).awake);
    assert_near(position_of(&yard, bodies[2]).y, 2.4, 0.02);
    assert_near(yard.travel, 0, 0.01);
    yard_close(&yard);
}

static thud_body hinge_to(Yard *yard, thud_body a, thud_body b, thud_vec3 anchor, thud_vec3 axis) {
    thud_joint_def def = thud_joint_defaults();
    def.type = THUD_JOINT_HINGE;
    def.a = a;
    def.b = b;
    def.anchor = anchor;
    def.axis = axis;
    assert_true(thud_joint_create(yard->world, &def).id != 0);
    return b;
}

static void shares_a_roundabouts_angular_momentum_and_does_not_brake_it(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_vec3 zero = {0, 0, 0};
    thud_body deck = add_loose(&yard, thud_xyz(6, 0.2F, 6), thud_xyz(0, -0.1F, 0), 300, zero);
    hinge_to(&yard, (thud_body){0}, deck, zero, thud_xyz(0, 1, 0));
    assert_ok(thud_body_set_velocity(yard.world, deck, zero, thud_xyz(0, 2, 0)));
    yard_hero(&yard, 2, 0.005F, 0);
    yard_wait(&yard, 10);
    assert_near(thud_body_get_state(yard.world, deck).spin.y, 2 * 1800. / (1800 + 80 * 2 * 2), 0.02);
    yard_close(&yard);
}

static void a_rope_bridge_of_light_planks_calms_down_under_it(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_body last = {0};
    thud_vec3 knot = {-3, 0, 0}, across = {0, 0, 1};
    for (int i = -5; i <= 6; i++) {
        thud_vec3 next = {(float)i / 2, 0.4F * ((float)(i * i) / 36 - 1), 0};
        thud_body_def def = def_of(thud_box(0.44F, 0.05F, 1.5F), thud_scale(thud_add(knot, next), 0.5F));
        def.type = THUD_DYNAMIC;
        def.mass = 5;
        def.rotation = thud_quat_about(across, atan2f(next.y - knot.y, 0.5F));
        last = hinge_to(&yard, last, yard_add(&yard, def), knot, across);
        knot = next;
    }
    hinge_to(&yard, (thud_body){0}, last, knot, across);
    yard_hero(&yard, 0.25F, -0.3F, 0);
    yard_wait(&yard, 6);
    yard_wait(&yard, 2);
    assert_between(yard.range.max.y - yard.range.min.y, 0, 0.03);
    assert_int_equal(yard.aloft, 0);
    yard_close(&yard);
}

// The greatest speed that a crate gets from a character who starts at (x, y) with this pace.
static float kick_to_crate(float mass, float x, float y, float pace) {
    Yard yard = yard_with_floor(false);
    thud_body crate = add_loose(&yard, thud_xyz(1, 0.6F, 1), thud_xyz(0, 0.3F, 0), mass, thud_xyz(0, 0, 0));
    yard_hero(&yard, x, y, 0);
    float fastest = 0;
    for (int step = 0; step < 60; step++) {
        yard_run(&yard, going(pace, 0), 1.F / 60);
        fastest = fmaxf(fastest, thud_length(velocity_of(&yard, crate)));
    }
    yard_close(&yard);
    return fastest;
}

static void running_into_a_heavy_crate_does_not_kick_it(void **state) {
    (void)state;
    for (int i = 0; i < 10; i++) assert_between(kick_to_crate(150, -3 - 0.014F * (float)i, 0, 8), 0, 0.05);
}

static void a_light_crate_that_it_lands_on_stays_at_rest(void **state) {
    (void)state;
    for (int i = 1; i < 20; i += 2) assert_between(kick_to_crate(0.2F * (float)i, 0, 2 + 0.007F * (float)i, 0), 0, 1);
}

// A glancing blow sets the box spinning, which brings its other corners round.
static void a_thrown_box_does_not_cut_into_it(void **state) {
    (void)state;
    Chance chance = {11};
    for (int i = 0; i < 80; i++) {
        Yard yard = yard_on_ice();
        thud_vec3 size = thud_add(thud_xyz(0.55F, 0.55F, 0.55F), chance_vector(&chance, 0.45F));
        thud_vec3 from = thud_add(thud_xyz(-2, 1.25F, 0), chance_vector(&chance, 0.35F));
        thud_body box = add_loose(&yard, size, from, i & 1 ? 5 : 50, thud_xyz(i & 2 ? 20 : 40, 0, 0));
        assert_ok(thud_body_set_rotation(yard.world, box, chance_rotation(&chance)));
        yard_character(&yard, thud_character_defaults(), thud_xyz(0, 0, 0));
        for (int step = 0; step < 20; step++) {
            assert_ok(thud_world_step(yard.world));
            thud_transform pose = thud_body_transform(yard.world, box);
            for (int k = 0; k <= 24; k++) {
                thud_vec3 on_axis = thud_add(hero_state(&yard).position, thud_xyz(0, 0.3F + 0.05F * (float)k, 0));
                thud_vec3 at = thud_rotate(thud_quat_inverse(pose.rotation), thud_sub(on_axis, pose.position));
                thud_vec3 outside = thud_xyz(fmaxf(fabsf(at.x) - size.x / 2, 0), fmaxf(fabsf(at.y) - size.y / 2, 0),
                                             fmaxf(fabsf(at.z) - size.z / 2, 0));
                assert_between(thud_length(outside), 0.3 - 0.08, INFINITY);
            }
        }
        thud_world_destroy(yard.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hits_in_empty_space_keep_momentum_and_add_no_energy),
        cmocka_unit_test(a_car_carries_it_off_and_never_has_it_inside),
        cmocka_unit_test(a_car_that_pins_it_to_a_wall_is_stopped_and_crushes_it),
        cmocka_unit_test(holds_still_under_what_its_feet_can_bear),
        cmocka_unit_test(a_wall_pushes_crates_and_characters_in_a_row),
        cmocka_unit_test(clutter_neither_shoves_it_nor_slows_it),
        cmocka_unit_test(nothing_that_a_rider_does_drives_a_wagon),
        cmocka_unit_test(a_jump_kicks_a_raft_back_but_a_run_leaves_a_crate_in_place),
        cmocka_unit_test(a_landing_shares_its_momentum_with_a_floating_slab),
        cmocka_unit_test(one_that_is_moved_manually_is_hit_once),
        cmocka_unit_test(thrown_onto_what_hit_it_it_goes_no_faster),
        cmocka_unit_test(among_falling_props_it_stays_in_the_room_and_out_of_them),
        cmocka_unit_test(what_it_stands_on_leans_on_or_bears_falls_asleep),
        cmocka_unit_test(shares_a_roundabouts_angular_momentum_and_does_not_brake_it),
        cmocka_unit_test(a_rope_bridge_of_light_planks_calms_down_under_it),
        cmocka_unit_test(running_into_a_heavy_crate_does_not_kick_it),
        cmocka_unit_test(a_light_crate_that_it_lands_on_stays_at_rest),
        cmocka_unit_test(a_thrown_box_does_not_cut_into_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
