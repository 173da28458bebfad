#include "api/joint_def.h"
#include "dynamics/joints/joints.h"
#include "dynamics/joints/presets.h"
#include "world/world.h"

static uint32_t find_joinable(thud_world *world, thud_body handle, const char *name) {
    uint32_t index = world_find_body(world, handle, name);
    if (index == NO_INDEX || space_body(&world->space, index)->type <= THUD_DYNAMIC) return index;
    world_refuse(world, THUD_ERROR_ARGUMENT,
                 "%s is a character or a projectile, which no joint can hold: use a dynamic or kinematic body", name);
    return NO_INDEX;
}

static thud_joint create_joint(thud_world *world, thud_joint_def def) {
    thud_error error;
    uint32_t a = NO_INDEX, b = NO_INDEX;
    if (!check_joint_def(&def, &error)) {
        world_fail(world, &error);
    } else if ((def.a.id && (a = find_joinable(world, def.a, "a")) == NO_INDEX) ||
               (b = find_joinable(world, def.b, "b")) == NO_INDEX) {
        return (thud_joint){0};
    } else if (world->dynamics.joint_count == THUD_MAX_BODIES) {
        world_refuse(world, THUD_ERROR_LIMIT, "the world already holds %d joints, the most that it can",
                     THUD_MAX_BODIES);
    } else if (!joints_reserve(&world->dynamics, &world->allocator) ||
               !ARRAY_RESERVE_MORE(&world->allocator, world->space.reports.pending, 1)) { // a touch between them ends
        world_refuse(world, THUD_ERROR_MEMORY, "out of memory for another joint");
    } else {
        StepContext sim = world_simulation(world);
        return joint_handle(&world->dynamics, joint_create(&sim, a, b, &def));
    }
    return (thud_joint){0};
}

thud_joint thud_joint_create(thud_world *world, const thud_joint_def *def) {
    if (!world || !def) {
        world_refuse(world, THUD_ERROR_ARGUMENT, "def is NULL");
        return (thud_joint){0};
    }
    FloatMode mode = float_mode_enter();
    thud_joint joint = create_joint(world, *def);
    float_mode_leave(mode);
    return joint;
}

bool thud_joint_exists(const thud_world *world, thud_joint joint) {
    return world && joint_find(&world->dynamics, joint) != NO_INDEX;
}

static uint32_t world_find_joint(const thud_world *world, thud_joint joint) {
    if (thud_joint_exists(world, joint)) return joint_find(&world->dynamics, joint);
    world_refuse(world, THUD_ERROR_HANDLE, "joint is %s",
                 joint.id ? "a stale handle: it broke, or it or one of its bodies was destroyed" : "a null handle");
    return NO_INDEX;
}

thud_result thud_joint_destroy(thud_world *world, thud_joint joint) {
    uint32_t index = world_find_joint(world, joint);
    if (index == NO_INDEX) return THUD_ERROR_HANDLE;
    StepContext sim = world_simulation(world);
    joint_destroy(&sim, index);
    return THUD_OK;
}

size_t thud_world_joints(const thud_world *world, thud_joint *joints, size_t capacity) {
    if (!world) return 0;
    size_t written = 0;
    for (uint32_t i = 0; joints && written < capacity && i < world->dynamics.joint_tags.count; i++)
        if (world->dynamics.joint_tags.items[i].b != NO_INDEX) joints[written++] = joint_handle(&world->dynamics, i);
    return world->dynamics.joint_count;
}

static thud_result adjust_joint(thud_world *world, thud_joint joint, const thud_joint_limits *limits,
                                const thud_joint_motor *motor, const thud_joint_spring *spring) {
    uint32_t index = world_find_joint(world, joint);
    if (index == NO_INDEX) return THUD_ERROR_HANDLE;
    JointTag *tag = &world->dynamics.joint_tags.items[index];
    thud_error error;
    if (!check_coordinate_settings(tag->type, limits, motor, spring, &error)) return world_fail(world, &error);
    StepContext sim = world_simulation(world);
    joint_set_coordinate(tag, &world->dynamics.joints.items[index], limits, motor, spring);
    joint_note_change(&sim, index);
    return THUD_OK;
}

thud_result thud_joint_set_limits(thud_world *world, thud_joint joint, thud_joint_limits limits) {
    return adjust_joint(world, joint, &limits, NULL, NULL);
}

thud_result thud_joint_set_motor(thud_world *world, thud_joint joint, thud_joint_motor motor) {
    return adjust_joint(world, joint, NULL, &motor, NULL);
}

thud_result thud_joint_set_spring(thud_world *world, thud_joint joint, thud_joint_spring spring) {
    return adjust_joint(world, joint, NULL, NULL, &spring);
}

thud_axis_def thud_joint_get_axis(const thud_world *world, thud_joint joint, thud_joint_axis axis) {
    uint32_t index = world_find_joint(world, joint);
    thud_error error;
    if (index == NO_INDEX) return (thud_axis_def){0};
    const JointTag *tag = &world->dynamics.joint_tags.items[index];
    if (check_axis_index(tag->type, axis, &error))
        return joint_get_axis(tag, &world->dynamics.joints.items[index], axis);
    world_fail(world, &error);
    return (thud_axis_def){0};
}

// A game may set the same again in every frame, and its bodies should still sleep.
static void replace_joint(thud_world *world, uint32_t index, const JointTag *tag, const Joint *joint) {
    JointTag *own_tag = &world->dynamics.joint_tags.items[index];
    Joint *own = &world->dynamics.joints.items[index];
    if (!memcmp(own_tag, tag, sizeof *tag) && !memcmp(own, joint, sizeof *joint)) return;
    *own_tag = *tag;
    *own = *joint;
    StepContext sim = world_simulation(world);
    joint_note_change(&sim, index);
}

thud_result thud_joint_set_axis(thud_world *world, thud_joint joint, thud_joint_axis axis, thud_axis_def def) {
    uint32_t index = world_find_joint(world, joint);
    if (index == NO_INDEX) return THUD_ERROR_HANDLE;
    JointTag tag = world->dynamics.joint_tags.items[index];
    Joint changed = world->dynamics.joints.items[index];
    thud_error error;
    if (!check_axis_index(tag.type, axis, &error) || !check_axis_def(tag.type, axis, &def, &error))
        return world_fail(world, &error);
    joint_set_axis(&tag, &changed, axis, &def);
    replace_joint(world, index, &tag, &changed);
    return THUD_OK;
}

static thud_result set_drive(thud_world *world, uint32_t index, thud_joint_drive drive) {
    JointTag tag = world->dynamics.joint_tags.items[index];
    Joint changed = world->dynamics.joints.items[index];
    thud_error error;
    if (!check_joint_drive(tag.type, &drive, &error)) return world_fail(world, &error);
    joint_set_drive(&changed, &drive);
    replace_joint(world, index, &tag, &changed);
    return THUD_OK;
}

thud_result thud_joint_set_drive(thud_world *world, thud_joint joint, thud_joint_drive drive) {
    uint32_t index = world_find_joint(world, joint);
    if (index == NO_INDEX) return THUD_ERROR_HANDLE;
    FloatMode mode = float_mode_enter();
    thud_result result = set_drive(world, index, drive);
    float_mode_leave(mode);
    return result;
}

static thud_result aim_drive(thud_world *world, uint32_t index, Transform a, Transform b) {
    const Joint *joint = &world->dynamics.joints.items[index];
    thud_error error;
    if (!check_point(a.position, "a.position", &error) || !check_rotation(&a.rotation, "a.rotation", &error) ||
        !check_point(b.position, "b.position", &error) || !check_rotation(&b.rotation, "b.rotation", &error))
        return world_fail(world, &error);
    if (!joint_has_drive(joint))
        return world_refuse(world, THUD_ERROR_ARGUMENT,
                            "joint has no drive to aim: give it one with thud_joint_set_drive");
    thud_joint_drive drive = joint_get_drive(joint);
    Vec3 anchor = v3_add(v3_sub(b.position, a.position), quat_rotate(b.rotation, joint->anchor_b));
    Quat frame = quat_mul(quat_inverse(a.rotation), quat_mul(b.rotation, joint->frame_b));
    drive.offset = v3_sub(quat_unrotate(a.rotation, anchor), joint->anchor_a);
    drive.rotation = quat_mul(frame, quat_inverse(joint->frame_a));
    return set_drive(world, index, drive);
}

thud_result thud_joint_drive_to(thud_world *world, thud_joint joint, thud_transform a, thud_transform b) {
    uint32_t index = world_find_joint(world, joint);
    if (index == NO_INDEX) return THUD_ERROR_HANDLE;
    FloatMode mode = float_mode_enter();
    thud_result result = aim_drive(world, index, a, b);
    float_mode_leave(mode);
    return result;
}

thud_joint_state thud_joint_get_state(const thud_world *world, thud_joint joint) {
    uint32_t index = world_find_joint(world, joint);
    if (index == NO_INDEX) return (thud_joint_state){0};
    FloatMode mode = float_mode_enter();
    thud_joint_state state = joint_describe(&world->dynamics, &world->space, index);
    float_mode_leave(mode);
    return state;
}
