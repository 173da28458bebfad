#include "dynamics/joints/joints.h"

#include "dynamics/graph.h"

// Newton seconds. The square of a larger one would overflow.
static const float MAX_REPORTED_IMPULSE = 1e18F;

static Transform place_of_end(const Space *space, uint32_t body) {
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

static void set_joint_drive(JointTag *tag, Joint *joint, const thud_joint_limits *limits, const thud_joint_motor *motor,
                            const thud_joint_spring *spring) {
    bool was_driven = joint_is_driven(tag, joint);
    if (limits) {
        tag->flags = limits->enabled ? tag->flags | JOINT_LIMITED : tag->flags & ~(uint32_t)JOINT_LIMITED;
        joint->low = limits->enabled ? limits->low : 0;
        joint->high = limits->enabled ? limits->high : 0;
    }
    if (motor) {
        joint->motor_speed = motor->speed;
        joint->motor_strength = motor->strength;
    }
    if (spring) {
        joint->spring_frequency = spring->frequency;
        joint->spring_damping = spring->damping;
        joint->spring_target = spring->target;
    }
    if (was_driven != joint_is_driven(tag, joint)) {
        memset(joint->impulses, 0, sizeof joint->impulses);
        memset(joint->drives, 0, sizeof joint->drives);
        joint->torque = v3_splat(0);
    }
    bool sliding = tag->type == THUD_JOINT_SLIDER || tag->type == THUD_JOINT_DISTANCE;
    tag->kind = sliding                                                        ? CONSTRAINT_SLIDING_JOINT
                : tag->type == THUD_JOINT_BALL && !joint_is_driven(tag, joint) ? CONSTRAINT_POINT_JOINT
                                                                               : CONSTRAINT_TURNING_JOINT;
}

static void wake_joint(const StepContext *sim, uint32_t index) {
    wake_island(sim, sim->dynamics->joint_tags.items[index].a);
    wake_island(sim, sim->dynamics->joint_tags.items[index].b);
}

uint32_t joint_create(const StepContext *sim, uint32_t a, uint32_t b, const thud_joint_def *def) {
    Dynamics *dynamics = sim->dynamics;
    uint32_t index = take_joint(dynamics);
    JointTag *tag = &dynamics->joint_tags.items[index];
    *tag = (JointTag){
        .a = a, .b = b, .type = def->type, .flags = def->collide ? JOINT_COLLIDES : 0, .generation = tag->generation};
    Transform place_a = place_of_end(sim->space, a), place_b = place_of_end(sim->space, b);
    Vec3 anchor_b = def->type == THUD_JOINT_DISTANCE ? def->anchor_b : def->anchor,
         across = v3_perpendicular(def->axis);
    Quat frame = quat_from_axes((Mat3){def->axis, across, v3_cross(def->axis, across)});
    float length = v3_length(v3_sub(anchor_b, def->anchor));
    dynamics->joints.items[index] =
        (Joint){.frame_a = quat_mul(quat_inverse(place_a.rotation), frame),
                .frame_b = quat_mul(quat_inverse(place_b.rotation), frame),
                .anchor_a = quat_unrotate(place_a.rotation, v3_sub(def->anchor, place_a.position)),
                .anchor_b = quat_unrotate(place_b.rotation, v3_sub(anchor_b, place_b.position)),
                .rest_length = length,
                .coordinate = length,
                .break_force = def->break_force,
                .break_torque = def->break_torque,
                .cone_angle = def->cone_angle,
                .user_data = def->user_data};
    set_joint_drive(tag, &dynamics->joints.items[index], &def->limits, &def->motor, &def->spring);
    if (a != NO_INDEX) list_insert(dynamics->joint_ends.items, &rigid_of(sim, a)->first_joint, 2 * index);
    list_insert(dynamics->joint_ends.items, &rigid_of(sim, b)->first_joint, 2 * index + 1);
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
        request_pair_search(sim, space_body(sim->space, tag->a)->type == THUD_DYNAMIC ? tag->a : tag->b);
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

void joint_adjust(const StepContext *sim, uint32_t index, const thud_joint_limits *limits,
                  const thud_joint_motor *motor, const thud_joint_spring *spring) {
    set_joint_drive(&sim->dynamics->joint_tags.items[index], &sim->dynamics->joints.items[index], limits, motor,
                    spring);
    wake_joint(sim, index);
}

thud_joint_state joint_describe(const Dynamics *dynamics, const Space *space, uint32_t index) {
    const JointTag *tag = &dynamics->joint_tags.items[index];
    const Joint *joint = &dynamics->joints.items[index];
    Transform a = place_of_end(space, tag->a), b = place_of_end(space, tag->b);
    Quat frame_a = quat_mul(a.rotation, joint->frame_a),
         between = quat_mul(quat_inverse(frame_a), quat_mul(b.rotation, joint->frame_b));
    thud_joint_state state = {.type = (thud_joint_type)tag->type,
                              .a = space_handle(space, tag->a),
                              .b = space_handle(space, tag->b),
                              .anchor_a = v3_add(a.position, quat_rotate(a.rotation, joint->anchor_a)),
                              .anchor_b = v3_add(b.position, quat_rotate(b.rotation, joint->anchor_b)),
                              .axis = quat_rotate(frame_a, v3(1, 0, 0)),
                              .force = joint->force,
                              .torque = joint->torque,
                              .user_data = joint->user_data};
    Vec3 apart = v3_sub(state.anchor_b, state.anchor_a);
    float twist = 2 * thud_atan2(between.w < 0 ? -between.x : between.x, fabsf(between.w));
    if (tag->type == THUD_JOINT_HINGE)
        twist += 2 * THUD_PI * floorf((joint->coordinate - twist) / (2 * THUD_PI) + 0.5F);
    state.coordinate = tag->type == THUD_JOINT_SLIDER     ? v3_dot(apart, state.axis)
                       : tag->type == THUD_JOINT_DISTANCE ? v3_length(apart)
                                                          : twist;
    return state;
}

void break_joints(const StepContext *sim) {
    Dynamics *dynamics = sim->dynamics;
    if (shared_swap(&dynamics->work.broken_joints, 0) == 0) return;
    for (uint32_t word = 0; word < dynamics->awake_joints.count; word++) {
        for (uint32_t bits = dynamics->awake_joints.items[word]; bits; bits &= bits - 1) {
            uint32_t index = word * 32 + lowest_bit(bits);
            if (!joint_is_overloaded(&dynamics->joints.items[index])) continue;
            const JointTag *tag = &dynamics->joint_tags.items[index];
            thud_joint_state state = joint_describe(dynamics, sim->space, index);
            Vec3 impulse = v3_clamp(v3_scale(state.force, sim->step.seconds), MAX_REPORTED_IMPULSE);
            Touch touch = {
                tag->a, tag->b, NO_INDEX, NO_INDEX, state.anchor_b, v3_normalize(impulse), 0, v3_length(impulse)};
            report_joint_broke(sim->space, joint_handle(dynamics, index), &touch);
            joint_destroy(sim, index);
        }
    }
}
