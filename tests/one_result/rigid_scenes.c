// The scenes of rigid bodies and joints.
#include "one_result/stage.h"

enum { TOUCHING = THUD_EVENT_BEGIN | THUD_EVENT_STAY | THUD_EVENT_END };

// Every kind of solid, with every option, falls on a height field and into a mesh.
static void build_pile(Stage *stage) {
    add_owner(stage, body_at(THUD_STATIC, terrain(stage), -12, -0.5F, -12));
    thud_body_def dish = body_at(THUD_STATIC, bowl(), 0, 0, 0);
    dish.scale = thud_xyz(0.5F, 0.4F, -0.4F);
    add_owner(stage, dish);
    thud_world_set_bounds(stage->world, -6, -6, 6, 6);
    for (uint32_t i = 0; i < 120; i++) {
        thud_vec3 at = chance_vector(&stage->chance, 5);
        thud_body_def def = body_at(THUD_DYNAMIC, any_solid(stage, i), at.x, 5 + at.y / 2, at.z);
        def.rotation = chance_rotation(&stage->chance);
        def.spin = chance_vector(&stage->chance, 8);
        def.velocity = chance_vector(&stage->chance, i % 17 == 0 ? 80 : 2);
        def.friction = chance_between(&stage->chance, 0, 1);
        def.bounce = i % 3 == 0 ? 0.6F : 0;
        def.rolling_resistance = i % 4 == 0 ? 0.02F : 0;
        def.angular_damping = i % 6 == 0 ? 0.5F : 0;
        if (i % 7 == 0) def.scale = i % 5 == 4 ? thud_xyz(0.8F, 0.8F, 0.8F) : thud_xyz(1.3F, 0.7F, 1);
        if (i % 23 == 0) def.locks = THUD_LOCK_TURN_X | THUD_LOCK_MOVE_Z;
        def.custom_centre = i % 19 == 0;
        def.centre = def.custom_centre ? thud_xyz(0.05F, -0.1F, 0) : thud_xyz(0, 0, 0);
        add_owner(stage, def);
    }
    // Its speed dies away through the denormal numbers, which a host's flush-to-zero mode would lose.
    thud_body_def drifter = body_at(THUD_DYNAMIC, thud_sphere(0.1F), 0, 500, 0);
    drifter.velocity = thud_xyz(1, 0, 0);
    drifter.gravity_scale = 0;
    drifter.linear_damping = 50;
    drifter.can_sleep = false;
    add_body(stage, drifter);
}

static void drive_pile(Stage *stage, uint32_t step) {
    thud_world *world = stage->world;
    thud_body body = stage->bodies[10 + step % 100];
    thud_vec3 push = chance_vector(&stage->chance, 100), where = thud_body_transform(world, body).position;
    if (step % 3 == 0) thud_body_add_force_at(world, body, push, thud_add(where, thud_xyz(0.1F, 0, 0)));
    if (step % 5 == 0) thud_body_add_impulse(world, body, push);
    if (step % 7 == 0) thud_body_add_torque(world, body, push);
    if (step == 90) thud_body_destroy(world, stage->bodies[2]);
    if (step == 95) add_owner(stage, body_at(THUD_DYNAMIC, any_solid(stage, 3), 0, 3, 0));
    if (step == 100 || step == 130)
        thud_body_set_type(world, stage->bodies[3], step == 100 ? THUD_STATIC : THUD_DYNAMIC);
    if (step == 110) thud_body_teleport(world, stage->bodies[4], thud_transform_at(thud_xyz(1, 1, 1)));
}

const Scene PILE = {"pile", build_pile, drive_pile, TOUCHING | THUD_EVENT_IMPACT};

// Boxes rain on a deck, which becomes a hub, and a few of them bounce.
static void build_barge(Stage *stage) {
    add_body(stage, body_at(THUD_STATIC, thud_plane(), 0, 0, 0));
    add_body(stage, body_at(THUD_DYNAMIC, thud_box(7, 0.4F, 7), 0, 0.2F, 0));
    for (int i = 0; i < 75; i++) {
        int row = i / 8 % 8, layer = i / 64;
        thud_body_def def = body_at(THUD_DYNAMIC, thud_box(0.4F, 0.3F, 0.5F), 0.75F * (float)(i % 8) - 2.6F,
                                    0.8F + 2 * (float)layer, 0.75F * (float)row - 2.6F);
        def.rotation = chance_rotation(&stage->chance);
        def.bounce = i % 9 == 0 ? 0.5F : 0;
        add_body(stage, def);
    }
}

static void drive_barge(Stage *stage, uint32_t step) {
    if (step == 100) thud_body_set_velocity(stage->world, stage->bodies[1], thud_xyz(1, 3, 0), thud_xyz(0, 1, 0.3F));
}

const Scene BARGE = {"barge", build_barge, drive_barge, TOUCHING};

// Linkages in free flight, whose limbs keep running into each other.
static void build_flails(Stage *stage) {
    for (int k = 0; k < 6; k++) {
        float x = 6 * (float)k;
        thud_joint_def joint = thud_joint_defaults();
        joint.a = add_body(stage, body_at(THUD_DYNAMIC, thud_box(0.3F, 0.3F, 0.3F), x, 100, 0));
        for (int i = 0; i < 4; i++) {
            joint.anchor = thud_xyz(x + 0.2F, i & 1 ? 100.04F : 99.96F, i & 2 ? 0.04F : -0.04F);
            thud_body_def def =
                body_at(THUD_DYNAMIC, thud_box(1, 0.06F, 0.06F), x + 0.7F, joint.anchor.y, joint.anchor.z);
            def.velocity = chance_vector(&stage->chance, 3);
            joint.b = add_body(stage, def);
            assert_true(thud_joint_create(stage->world, &joint).id);
        }
    }
    // For the queries to hit. Nothing falls that far.
    add_body(stage, body_at(THUD_STATIC, thud_plane(), 0, 0, 0));
}

static void drive_flails(Stage *stage, uint32_t step) {
    thud_body_add_impulse(stage->world, stage->bodies[step % 30], chance_vector(&stage->chance, 10));
}

const Scene FLAILS = {"flails", build_flails, drive_flails, TOUCHING};

// One large island and many small ones, which fall asleep and are woken.
static void build_pyramid(Stage *stage) {
    add_body(stage, body_at(THUD_STATIC, thud_plane(), 0, 0, 0));
    thud_shape crate = thud_box(0.5F, 0.5F, 0.5F);
    for (int row = 0; row < 16; row++)
        for (int i = 0; i < 16 - row; i++)
            add_body(stage, body_at(THUD_DYNAMIC, crate, 0.52F * ((float)i + (float)row / 2 - 8),
                                    0.25F + 0.5F * (float)row, 0));
    for (int tower = 0; tower < 12; tower++)
        for (int i = 0; i < 3; i++)
            add_body(stage, body_at(THUD_DYNAMIC, crate, (float)tower - 6, 0.25F + 0.5F * (float)i, -3));
}

static void drive_pyramid(Stage *stage, uint32_t step) {
    if (step != 130) return;
    assert_true(thud_world_stats(stage->world).awake < stage->body_count - 1);
    thud_body_def ball = body_at(THUD_DYNAMIC, thud_sphere(0.6F), 0.3F, 1.5F, 6);
    ball.velocity = thud_xyz(0, 0, -40);
    add_body(stage, ball);
}

const Scene PYRAMID = {"pyramid", build_pyramid, drive_pyramid, TOUCHING};

static thud_joint_def joint_between(thud_body a, thud_body b, thud_vec3 anchor, uint32_t type, uint32_t option) {
    thud_joint_def def = thud_joint_defaults();
    def.type = (thud_joint_type)type;
    def.a = a;
    def.b = b;
    def.anchor = anchor;
    if (type == THUD_JOINT_DISTANCE) def.anchor_b = thud_add(anchor, thud_xyz(0.4F, 0, 0));
    def.axis = type == THUD_JOINT_HINGE ? thud_xyz(0, 0.1F, 1) : thud_xyz(1, 0, 0);
    if (type == THUD_JOINT_FIXED) return def;
    if (type == THUD_JOINT_BALL && option == 1) def.cone_angle = 0.5F;
    if (option == 1 || type == THUD_JOINT_SLIDER) def.limits = (thud_joint_limits){true, 0, 0.5F};
    if (option == 2) def.motor = (thud_joint_motor){0.5F, 200};
    if (option == 3) def.spring = (thud_joint_spring){.frequency = 3, .damping = 0.3F, .target = 0.2F};
    return def;
}

// A chain of each type of joint, plain, with limits, with a motor and with a spring. Some of them break.
static void build_joints(Stage *stage) {
    add_body(stage, body_at(THUD_STATIC, thud_box(40, 1, 40), 0, -0.5F, 0));
    for (uint32_t chain = 0; chain < 20; chain++) {
        thud_body parent = {0};
        float z = 0.8F * (float)chain - 8;
        for (uint32_t link = 0; link < 5; link++) {
            thud_body child = add_owner(stage, body_at(THUD_DYNAMIC, any_solid(stage, link), (float)link - 1.5F, 3, z));
            thud_joint_def def = joint_between(parent, child, thud_xyz((float)link - 2, 3, z), chain % 5, chain / 5);
            if (link == 2 && chain % 3 == 0) def.break_force = 1500;
            def.collide = chain % 2 == 0;
            stage->joints[stage->joint_count++] = thud_joint_create(stage->world, &def);
            parent = child;
        }
    }
}

static void drive_joints(Stage *stage, uint32_t step) {
    if (step == 60) thud_joint_set_motor(stage->world, stage->joints[5], (thud_joint_motor){-3, 5000});
    if (step == 90) thud_joint_destroy(stage->world, stage->joints[10]);
    if (step == 140) thud_world_set_gravity(stage->world, thud_xyz(2, -12, 1));
}

const Scene JOINTS = {"joints", build_joints, drive_joints, TOUCHING | THUD_EVENT_JOINT_BROKE};

// Each joint hangs a body from a hinged one. Heavy ends and a crate on a slab need refining and the exact solver.
static void build_machines(Stage *stage) {
    add_body(stage, body_at(THUD_STATIC, thud_box(40, 1, 40), 0, -0.5F, 0));
    for (uint32_t i = 0; i < 12; i++) {
        float z = 1.5F * (float)i - 8;
        thud_body arm = add_owner(stage, body_at(THUD_DYNAMIC, any_solid(stage, i), 0, 3, z));
        thud_body_def load = body_at(THUD_DYNAMIC, thud_cylinder(0.3F, 0.2F), 1, 3, z);
        load.mass = i < 4 ? 1 : 3000;
        thud_joint_def def = joint_between((thud_body){0}, arm, thud_xyz(-0.3F, 3, z), THUD_JOINT_HINGE, 2);
        stage->joints[stage->joint_count++] = thud_joint_create(stage->world, &def);
        def = joint_between(arm, add_body(stage, load), thud_xyz(0.5F, 3, z), THUD_JOINT_FREE + i % 4, 0);
        if (def.type == THUD_JOINT_FREE) {
            def.axes[THUD_AXIS_MOVE_Y].limits = (thud_joint_limits){true, -0.5F, 0.5F};
            def.drive = (thud_joint_drive){.frequency = 3, .damping = 0.7F, .force = 5000, .torque = 500};
        } else if (def.type == THUD_JOINT_WHEEL) {
            def.axis_y = thud_xyz(0, 1, 0);
            def.axes[THUD_AXIS_MOVE_Y].spring = (thud_joint_spring){.stiffness = 50000, .damper = 1000};
        } else if (def.type == THUD_JOINT_PULLEY) {
            def.anchor_b = load.position;
            def.pulley_a = thud_xyz(0, 6, z);
            def.pulley_b = thud_xyz(1, 6, z);
        } else {
            def.ratio = -2;
        }
        stage->joints[stage->joint_count] = thud_joint_create(stage->world, &def);
        assert_true(stage->joints[stage->joint_count++].id);
    }
    add_body(stage, body_at(THUD_DYNAMIC, thud_box(0.4F, 0.05F, 0.4F), 8, 0.025F, 0));
    add_body(stage, body_at(THUD_DYNAMIC, thud_box(1, 1, 1), 8, 0.6F, 0));
    thud_body_def press = body_at(THUD_KINEMATIC, thud_box(3, 1, 3), 8, 2.5F, 0);
    press.velocity.y = -0.4F;
    add_body(stage, press);
    // A hand drags a chain into the floor, and a crate lands on that.
    thud_body_def hand = body_at(THUD_KINEMATIC, thud_sphere(0.05F), -8, 0.4F, 0);
    hand.velocity.y = -0.5F;
    thud_body last = add_body(stage, hand);
    for (int i = 0; i < 3; i++) {
        thud_body link =
            add_body(stage, body_at(THUD_DYNAMIC, thud_box(0.5F, 0.06F, 0.06F), -7.7F + 0.6F * (float)i, 0.4F, 0));
        thud_joint_def def = joint_between(last, link, thud_xyz(-8 + 0.6F * (float)i, 0.4F, 0), THUD_JOINT_BALL, 0);
        assert_true(thud_joint_create(stage->world, &def).id);
        last = link;
    }
    add_body(stage, body_at(THUD_DYNAMIC, thud_box(1, 1, 1), -6.8F, 2, 0.1F));
}

static void drive_machines(Stage *stage, uint32_t step) {
    thud_transform pose = thud_transform_at(thud_xyz(1, 0.002F * (float)step, 0));
    assert_ok(thud_joint_drive_to(stage->world, stage->joints[1], thud_transform_at(thud_xyz(0, 0, 0)), pose));
}

const Scene MACHINES = {"machines", build_machines, drive_machines, THUD_EVENT_BEGIN | THUD_EVENT_CRUSHED};

// Like bridges of several lengths share the exact solver's registers. Heavy crates land on them, and some break.
static void build_bridges(Stage *stage) {
    add_body(stage, body_at(THUD_STATIC, thud_box(40, 1, 40), 0, -0.5F, 0));
    for (uint32_t bridge = 0; bridge < 7; bridge++) {
        thud_body parent = {0};
        uint32_t planks = 6 + bridge % 3;
        float z = 2 * (float)bridge;
        for (uint32_t i = 0; i <= planks; i++) {
            thud_body child = {0};
            if (i < planks)
                child = add_body(stage, body_at(THUD_DYNAMIC, thud_box(0.45F, 0.05F, 1), 0.5F * (float)i, 1, z));
            thud_joint_def def = joint_between(i < planks ? parent : child, i < planks ? child : parent,
                                               thud_xyz(0.5F * (float)i - 0.25F, 1, z), THUD_JOINT_HINGE, 0);
            def.axis = thud_xyz(0, 0, 1);
            def.break_force = bridge % 2 ? 1e5F : 1e8F;
            assert_true(thud_joint_create(stage->world, &def).id);
            parent = child;
        }
        add_owner(stage, body_at(THUD_DYNAMIC, thud_box(0.6F, 0.6F, 0.6F), 0.6F + 0.2F * (float)bridge, 2, z));
    }
}

static void drive_bridges(Stage *stage, uint32_t step) {
    if (step == 100) thud_world_set_gravity(stage->world, thud_xyz(1, -12, 0));
}

const Scene BRIDGES = {"bridges", build_bridges, drive_bridges, THUD_EVENT_JOINT_BROKE};
