#include "dynamics/joints/joints.h"

#include "dynamics/contacts/pairs.h"
#include "dynamics/joints/presets.h"
#include "dynamics/sleep.h"

// Newton seconds. The square of a larger one would overflow.
static const float MAX_REPORTED_IMPULSE = 1e18F;
// A wheel's suspension, unless it is given: hertz and damping ratio under a quarter of a, and metres each way.
static const float SUSPENSION_FREQUENCY = 2, SUSPENSION_DAMPING = 0.5F, SUSPENSION_TRAVEL = 0.25F;

static Transform pose_of_end(const Space *space, uint32_t body) {
    return body == NO_INDEX ? transform_identity() : space_body(space, body)->transform;
}

bool joints_reserve(Dynamics *dynamics, Allocator *allocator) {
    size_t count = max_u32(dynamics->joints.count, dynamics->joint_count + 1);
    return ARRAY_RESERVE(allocator, dynamics->joints, count) && ARRAY_RESERVE(allocator, dynamics->joint_tags, count) &&
           ARRAY_RESERVE(allocator, dynamics->joint_ends, 2 * count) &&
           ARRAY_RESERVE(allocator, dynamics->awake_joints, count / 32 + 1);
}

static uint32_t take_joint(Dynamics *dynamics) {
    uint32_t index = dynamics->free_joint;
    dynamics->joint_count++;
    if (index != NO_INDEX) {
        dynamics->free_joint = dynamics->joint_tags.items[index].a;
        return index;
    }
    index = dynamics->joints.count++;
    dynamics->joint_tags.items[dynamics->joint_tags.count++] = (JointTag){.generation = 1};
    for (uint32_t side = 0; side < 2; side++)
        dynamics->joint_ends.items[dynamics->joint_ends.count++] = (ListNode){NO_INDEX, NO_INDEX};
    if (index % 32 == 0) dynamics->awake_joints.items[dynamics->awake_joints.count++] = 0;
    return index;
}

static void wake_joint(const StepContext *sim, uint32_t index) {
    wake_island(sim, sim->dynamics->joint_tags.items[index].a);
    wake_island(sim, sim->dynamics->joint_tags.items[index].b);
}

static Vec3 point_of_pose(const Transform *pose, Vec3 local) {
    return v3_add(pose->position, quat_rotate(pose->rotation, local));
}

static thud_joint_frame frame_on(const Transform *pose, Vec3 anchor, Vec3 axis, Vec3 axis_y) {
    Vec3 y = v3_is_zero(axis_y) ? v3_perpendicular(axis) : v3_normalize(v3_cross(v3_cross(axis, axis_y), axis));
    return (thud_joint_frame){
        quat_unrotate(pose->rotation, v3_sub(anchor, pose->position)),
        quat_mul(quat_inverse(pose->rotation), quat_from_axes((Mat3){axis, y, v3_cross(axis, y)}))};
}

// Of a distance joint or a pulley.
static float length_between(uint32_t type, const Joint *joint, Vec3 anchor_a, Vec3 anchor_b) {
    if (type == THUD_JOINT_DISTANCE) return v3_length(v3_sub(anchor_b, anchor_a));
    return v3_length(v3_sub(anchor_a, joint->pulley_a)) + joint->ratio * v3_length(v3_sub(anchor_b, joint->pulley_b));
}

static Joint joint_from_def(const Space *space, const JointTag *tag, const thud_joint_def *def) {
    Transform a = pose_of_end(space, tag->a), b = pose_of_end(space, tag->b);
    bool has_length = def->type == THUD_JOINT_DISTANCE || def->type == THUD_JOINT_PULLEY,
         own_axis = !v3_is_zero(def->axis_b);
    thud_joint_frame frame_a = def->frame_a, frame_b = def->frame_b;
    if (!def->local_frames) {
        frame_a = frame_on(&a, def->anchor, def->axis, def->axis_y);
        frame_b = frame_on(&b, has_length ? def->anchor_b : def->anchor, own_axis ? def->axis_b : def->axis,
                           own_axis ? v3_splat(0) : def->axis_y);
    }
    Joint joint = {.frame_a = frame_a.rotation,
                   .frame_b = frame_b.rotation,
                   .anchor_a = frame_a.position,
                   .anchor_b = frame_b.position,
                   .break_force = def->break_force,
                   .break_torque = def->break_torque,
                   .cone_angle = def->cone_angle,
                   .ratio = def->ratio,
                   .user_data = def->user_data,
                   .pulley_a = def->pulley_a,
                   .pulley_b = def->pulley_b};
    if (has_length)
        joint.rest_length = def->local_frames ? length_between(def->type, &joint, point_of_pose(&a, joint.anchor_a),
                                                               point_of_pose(&b, joint.anchor_b))
                                              : length_between(def->type, &joint, def->anchor, def->anchor_b);
    return joint;
}

static thud_axis_def default_suspension(const Space *space, const JointTag *tag) {
    float carried = tag->a == NO_INDEX ? 0 : space_body(space, tag->a)->mass / 4,
          rate = 2 * THUD_PI * SUSPENSION_FREQUENCY;
    carried = max_f(carried, space_body(space, tag->b)->mass);
    return (thud_axis_def){
        .limits = {true, -SUSPENSION_TRAVEL, SUSPENSION_TRAVEL},
        .spring = {.stiffness = carried * rate * rate, .damper = 2 * SUSPENSION_DAMPING * carried * rate}};
}

static void set_up_axes(const Space *space, JointTag *tag, Joint *joint, const thud_joint_def *def) {
    joint_apply_preset(tag);
    joint_set_coordinate(tag, joint, &def->limits, &def->motor, &def->spring);
    if (def->type == THUD_JOINT_WHEEL) {
        thud_axis_def suspension = default_suspension(space, tag);
        joint_set_axis(tag, joint, THUD_AXIS_MOVE_Y, &suspension);
    }
    for (uint32_t axis = 0; axis < JOINT_ROWS; axis++)
        if (axis_is_given(&def->axes[axis])) joint_set_axis(tag, joint, axis, &def->axes[axis]);
    joint_set_drive(joint, &def->drive);
    joint_classify(tag, joint);
}

uint32_t joint_create(const StepContext *sim, uint32_t a, uint32_t b, const thud_joint_def *def) {
    Dynamics *dynamics = sim->dynamics;
    uint32_t index = take_joint(dynamics);
    JointTag *tag = &dynamics->joint_tags.items[index];
    *tag = (JointTag){
        .a = a, .b = b, .type = def->type, .flags = def->collide ? JOINT_COLLIDES : 0, .generation = tag->generation};
    dynamics->joints.items[index] = joint_from_def(sim->space, tag, def);
    set_up_axes(sim->space, tag, &dynamics->joints.items[index], def);
    if (a != NO_INDEX) list_insert(dynamics->joint_ends.items, &rigid_of(sim, a)->first_joint, 2 * index);
    list_insert(dynamics->joint_ends.items, &rigid_of(sim, b)->first_joint, 2 * index + 1);
    uint32_t held = a == NO_INDEX || space_body(sim->space, b)->type == THUD_DYNAMIC ? b : a;
    if (space_body(sim->space, held)->type == THUD_DYNAMIC && rigid_of(sim, held)->exact_steps <= 0)
        rigid_of(sim, held)->exact_steps = NEWLY_JOINED;
    // Bodies that start asleep can be joined without waking.
    if (constraint_side(sim, a) < SIDE_KINEMATIC || constraint_side(sim, b) < SIDE_KINEMATIC) {
        wake_joint(sim, index);
        set_bit(&dynamics->awake_joints, index);
    }
    uint32_t pair = a == NO_INDEX || def->collide ? NO_INDEX : pair_between(dynamics, a, b);
    if (pair != NO_INDEX) {
        wake_joint(sim, index);
        pair_destroy(sim, pair);
    }
    return index;
}

void joint_destroy(const StepContext *sim, uint32_t index) {
    Dynamics *dynamics = sim->dynamics;
    JointTag *tag = &dynamics->joint_tags.items[index];
    wake_joint(sim, index);
    if (tag->a != NO_INDEX) {
        list_remove(dynamics->joint_ends.items, &rigid_of(sim, tag->a)->first_joint, 2 * index);
        uint32_t searcher = space_body(sim->space, tag->a)->type == THUD_DYNAMIC ? tag->a : tag->b;
        if (space_body(sim->space, searcher)->type == THUD_DYNAMIC) request_pair_search(sim, searcher);
    }
    list_remove(dynamics->joint_ends.items, &rigid_of(sim, tag->b)->first_joint, 2 * index + 1);
    clear_bit(&dynamics->awake_joints, index);
    *tag = (JointTag){.a = dynamics->free_joint, .b = NO_INDEX, .generation = max_u32(tag->generation + 1, 1)};
    dynamics->joints.items[index] = (Joint){0};
    dynamics->free_joint = index;
    dynamics->joint_count--;
}

void joints_destroy_of_body(const StepContext *sim, uint32_t body) {
    while (rigid_of(sim, body)->first_joint != NO_INDEX) joint_destroy(sim, rigid_of(sim, body)->first_joint / 2);
}

void joint_note_change(const StepContext *sim, uint32_t index) {
    joint_classify(&sim->dynamics->joint_tags.items[index], &sim->dynamics->joints.items[index]);
    wake_joint(sim, index);
}

// `between` is b's frame in a's: a swing after a twist about x.
static void measure_angles(const JointTag *tag, const Joint *joint, Quat between, float *angles) {
    float twist = 2 * thud_atan2(between.w < 0 ? -between.x : between.x, fabsf(between.w));
    angles[0] =
        twist +
        (joint_counts_turns(tag) ? 2 * THUD_PI * floorf((joint->coordinate - twist) / (2 * THUD_PI) + 0.5F) : 0);
    Vec3 swing = quat_to_rotation_vector(quat_mul(between, quat_from_rotation_vector(v3(-twist, 0, 0))));
    angles[1] = swing.y;
    angles[2] = swing.z;
}

thud_joint_state joint_describe(const Dynamics *dynamics, const Space *space, uint32_t index) {
    const JointTag *tag = &dynamics->joint_tags.items[index];
    const Joint *joint = &dynamics->joints.items[index];
    Transform a = pose_of_end(space, tag->a), b = pose_of_end(space, tag->b);
    Quat frame_a = quat_mul(a.rotation, joint->frame_a);
    thud_joint_state state = {.type = (thud_joint_type)tag->type,
                              .a = space_handle(space, tag->a),
                              .b = space_handle(space, tag->b),
                              .anchor_a = point_of_pose(&a, joint->anchor_a),
                              .anchor_b = point_of_pose(&b, joint->anchor_b),
                              .axis = quat_rotate(frame_a, v3(1, 0, 0)),
                              .force = joint->force,
                              .torque = joint->torque,
                              .user_data = joint->user_data,
                              .frame_a = {joint->anchor_a, joint->frame_a},
                              .frame_b = {joint->anchor_b, joint->frame_b},
                              .drive = joint_get_drive(joint)};
    if (tag->type == THUD_JOINT_PULLEY) {
        state.pulley_a = joint->pulley_a;
        state.pulley_b = joint->pulley_b;
    }
    if (!joint_has_six_axes(tag->type)) {
        state.coordinate = state.coordinates[0] =
            tag->type == THUD_JOINT_GEAR ? joint->coordinate
                                         : length_between(tag->type, joint, state.anchor_a, state.anchor_b);
        return state;
    }
    Vec3 apart = quat_unrotate(frame_a, v3_sub(state.anchor_b, state.anchor_a));
    for (uint32_t axis = 0; axis < TWIST_ROW; axis++) state.coordinates[axis] = v3_axis(apart, axis);
    measure_angles(tag, joint, quat_mul(quat_inverse(frame_a), quat_mul(b.rotation, joint->frame_b)),
                   state.coordinates + TWIST_ROW);
    state.coordinate = state.coordinates[min_u32(coordinate_axis(tag->type), TWIST_ROW)];
    return state;
}

static float past_axis(const JointTag *tag, const Joint *joint, uint32_t axis, float coordinate, float rest) {
    if (tag->locked >> axis & 1) return coordinate - rest;
    return tag->limited >> axis & 1 ? coordinate - clamp_f(coordinate, joint->axes[axis].low, joint->axes[axis].high)
                                    : 0;
}

Vec3 joint_gap(const Dynamics *dynamics, const Space *space, uint32_t index) {
    const JointTag *tag = &dynamics->joint_tags.items[index];
    const Joint *joint = &dynamics->joints.items[index];
    Transform a = pose_of_end(space, tag->a), b = pose_of_end(space, tag->b);
    Vec3 apart = v3_sub(point_of_pose(&b, joint->anchor_b), point_of_pose(&a, joint->anchor_a));
    if (tag->type == THUD_JOINT_DISTANCE)
        return v3_scale(v3_normalize(apart), past_axis(tag, joint, 0, v3_length(apart), joint->rest_length));
    Quat frame = quat_mul(a.rotation, joint->frame_a);
    apart = quat_unrotate(frame, apart);
    return quat_rotate(frame, v3(past_axis(tag, joint, 0, apart.x, 0), past_axis(tag, joint, 1, apart.y, 0),
                                 past_axis(tag, joint, 2, apart.z, 0)));
}

void break_joints(const StepContext *sim) {
    Dynamics *dynamics = sim->dynamics;
    if (shared_swap(&dynamics->work.broken_joints, 0) == 0) return;
    for (uint32_t index = 0; index < dynamics->joint_tags.count; index++) {
        const JointTag *tag = &dynamics->joint_tags.items[index];
        if (!(tag->flags & JOINT_BROKEN)) continue;
        thud_joint_state state = joint_describe(dynamics, sim->space, index);
        Vec3 impulse = v3_clamp(v3_scale(state.force, sim->step.seconds), MAX_REPORTED_IMPULSE);
        Touch touch = {
            tag->a, tag->b, NO_INDEX, NO_INDEX, state.anchor_b, v3_normalize(impulse), 0, v3_length(impulse)};
        report_joint_broke(sim->space, joint_handle(dynamics, index), &touch);
        joint_destroy(sim, index);
    }
}
