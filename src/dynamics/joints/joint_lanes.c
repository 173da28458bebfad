// Copies joints' settings into a block, and their impulses back.
#include "dynamics/joints/joint_block.h"
#include "dynamics/tolerances.h"

// Newton seconds: no limit, and its square still fits a float.
static const float ENDLESS_IMPULSE = 1e18F;

static float impulse_limit(float strength, float seconds) {
    return strength > 0 ? min_f(strength * seconds, ENDLESS_IMPULSE) : ENDLESS_IMPULSE;
}

static void load_limits(const Solver *solver, const JointTag *tag, const Joint *joint, uint32_t d, DrivenRow *row,
                        uint32_t lane) {
    if (d == CONE_ROW) {
        row->low[lane] = 0;
        row->high[lane] = joint->cone_impulse / solver->multiple;
        row->low_limit[lane] = -NO_JOINT_LIMIT;
        row->high_limit[lane] = joint_has_cone(joint) ? joint->cone_angle : NO_JOINT_LIMIT;
        return;
    }
    bool limited = tag->limited >> d & 1;
    // A rope's ends may pass each other, which a limit of zero along the line between them would stop.
    bool is_rope = tag->type == THUD_JOINT_DISTANCE && joint->axes[d].low == 0;
    row->low[lane] = joint->axis_impulses[d].low / solver->multiple;
    row->high[lane] = joint->axis_impulses[d].high / solver->multiple;
    row->low_limit[lane] = limited && !is_rope ? joint->axes[d].low : -NO_JOINT_LIMIT;
    row->high_limit[lane] = limited ? joint->axes[d].high : NO_JOINT_LIMIT;
}

static void load_motor(const Solver *solver, const Joint *joint, uint32_t d, DrivenRow *row, uint32_t lane) {
    row->motor[lane] = joint->axis_impulses[d].motor / solver->multiple;
    row->motor_speed[lane] = joint->axes[d].motor_speed;
    row->max_motor[lane] = min_f(joint->axes[d].motor_strength * solver->seconds, ENDLESS_IMPULSE);
}

static void load_spring(const Solver *solver, const JointTag *tag, const Joint *joint, uint32_t d, DrivenRow *row,
                        uint32_t lane) {
    JointAxis axis = tag->springs >> d & 1 ? joint->axes[d] : (JointAxis){0};
    float h = solver->seconds, most = impulse_limit(axis.spring_strength, h);
    if (joint_has_drive(joint) && (tag->springs >> d & 1)) {
        axis = (JointAxis){.frequency = joint->drive_frequency, .damping = joint->drive_damping};
        if (d < TWIST_ROW) axis.target = v3_axis(joint->drive_offset, d);
        most = min_f((d < TWIST_ROW ? joint->drive_force : joint->drive_torque) * h, ENDLESS_IMPULSE);
    }
    float turn = 2 * THUD_PI * axis.frequency * h;
    row->stiffness[0][lane] = turn * turn;
    row->stiffness[1][lane] = axis.stiffness * h * h;
    row->damping[0][lane] = 2 * axis.damping * turn;
    row->damping[1][lane] = axis.damper * h;
    row->spring[lane] = joint->axis_impulses[d].spring / solver->multiple;
    row->max_spring[lane] = most;
    row->target[lane] = axis.target;
}

// A kinematic body pulls no harder than it pushes, so the level wins against it. Such a joint gives way, unbroken.
static void load_kinematic_strength(const Solver *solver, JointBlock *block, uint32_t lane) {
    const ConstraintRef *constraint = block->lanes.constraints[lane];
    const Island *island = island_of(&solver->sim->dynamics->work, min_u32(constraint->a, constraint->b));
    uint32_t side = constraint->a < SIDE_KINEMATIC;
    const Body *mover = (const Body *)block->anchors.bodies[side][lane],
               *held = (const Body *)block->anchors.bodies[!side][lane];
    float speed = v3_length(body_velocity_at(mover, held->centre)) + v3_length(mover->angular_velocity) * island->span;
    float most = (island->blow + island->mass * speed) / solver->multiple +
                 island->mass * MAX_KINEMATIC_ACCELERATION * solver->seconds;
    block->max_force[lane] = min_f(most, ENDLESS_IMPULSE);
    block->max_torque[lane] = min_f(most * island->span, ENDLESS_IMPULSE);
}

static void load_joint_options(const Solver *solver, const JointTag *tag, JointBlock *block, uint32_t lane) {
    const Lanes *lanes = &block->lanes;
    const Joint *joint = (const Joint *)lanes->records[lane];
    if (lanes->options & LANES_BREAK) {
        block->max_force[lane] = impulse_limit(joint->break_force, solver->sim->step.seconds);
        block->max_torque[lane] = impulse_limit(joint->break_torque, solver->sim->step.seconds);
        block->broken[lane] = 0;
        block->yields[lane] =
            lane < lanes->count && is_pushed_by_kinematic(lanes->constraints[lane]) && !joint_is_breakable(joint);
        if (block->yields[lane] > 0) load_kinematic_strength(solver, block, lane);
    }
    if (lanes->options & LANES_DRIVE) {
        Quat q = joint->drive_rotation;
        block->has_drive[lane] = joint_has_drive(joint);
        block->cartesian[lane] =
            joint_has_drive(joint) && !((tag->locked | tag->limited) & ANGULAR_ROWS) && !joint_has_cone(joint);
        for (uint32_t i = 0; i < 4; i++) block->drive_rotation[i][lane] = i < 3 ? v3_axis(quat_vector(q), i) : q.w;
    }
    const JointAxis *y = &joint->axes[SWING_ROW], *z = y + 1;
    if (lanes->motors & SWING_ROWS)
        block->round_friction[lane] =
            y->motor_speed == 0 && z->motor_speed == 0 && y->motor_strength == z->motor_strength;
    for (uint32_t left = driven_rows(lanes); left; left &= left - 1) {
        uint32_t d = lowest_bit(left);
        if (lanes->limits >> d & 1) load_limits(solver, tag, joint, d, &block->driven[d], lane);
        if (lanes->motors >> d & 1) load_motor(solver, joint, d, &block->driven[d], lane);
        if (lanes->springs >> d & 1) load_spring(solver, tag, joint, d, &block->driven[d], lane);
    }
}

void load_joint_settings(const Solver *solver, JointBlock *block) {
    static const JointTag unused = {.type = THUD_JOINT_FIXED, .locked = ALL_ROWS};
    Lanes *lanes = &block->lanes;
    const JointTag *tags[BLOCK];
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        const Joint *joint = (const Joint *)lanes->records[lane];
        tags[lane] =
            lane < lanes->count ? &solver->sim->dynamics->joint_tags.items[lanes->constraints[lane]->id] : &unused;
        lanes->motors |= tags[lane]->motors;
        lanes->springs |= tags[lane]->springs;
        lanes->limits |= tags[lane]->limited;
        if (lanes->kind == CONSTRAINT_SWINGING_JOINT && joint_has_cone(joint)) lanes->limits |= 1U << CONE_ROW;
        if (joint_is_breakable(joint) || (lanes->options & LANES_KINEMATIC)) lanes->options |= LANES_BREAK;
        if (tags[lane]->springs && joint_has_drive(joint)) lanes->options |= LANES_DRIVE;
    }
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        const Joint *joint = (const Joint *)lanes->records[lane];
        const JointTag *tag = tags[lane];
        block->is_distance[lane] = tag->type == THUD_JOINT_DISTANCE;
        block->counts_turns[lane] = joint_counts_turns(tag);
        block->rest_length[lane] = joint->rest_length;
        block->twist[lane] = joint->coordinate;
        for (uint32_t row = 0; row < JOINT_ROWS; row++) {
            bool locked = tag->locked >> row & 1;
            block->locked[row][lane] = locked;
            block->impulses[row][lane] = locked ? joint->impulses[row] / solver->multiple : 0;
        }
        load_joint_options(solver, tag, block, lane);
    }
}

static void store_driven_impulses(const Solver *solver, const JointBlock *block, uint32_t lane) {
    const Lanes *lanes = &block->lanes;
    Joint *joint = (Joint *)lanes->records[lane];
    if (lanes->limits >> CONE_ROW) joint->cone_impulse = block->driven[CONE_ROW].high[lane] * solver->multiple;
    for (uint32_t left = driven_rows(lanes) & ALL_ROWS; left; left &= left - 1) {
        uint32_t d = lowest_bit(left);
        const DrivenRow *row = &block->driven[d];
        AxisImpulses *impulses = &joint->axis_impulses[d];
        if (lanes->motors >> d & 1) impulses->motor = row->motor[lane] * solver->multiple;
        if (lanes->springs >> d & 1) impulses->spring = row->spring[lane] * solver->multiple;
        if (!(lanes->limits >> d & 1)) continue;
        impulses->low = row->low[lane] * solver->multiple;
        impulses->high = row->high[lane] * solver->multiple;
    }
}

void store_joint_impulses(const Solver *solver, const JointBlock *block) {
    const Lanes *lanes = &block->lanes;
    float rate = 1 / solver->sim->step.seconds;
    for (uint32_t left = accepted_lanes(lanes); left; left &= left - 1) {
        uint32_t lane = lowest_bit(left);
        Joint *joint = (Joint *)lanes->records[lane];
        for (uint32_t row = 0; row < JOINT_ROWS; row++)
            joint->impulses[row] = block->impulses[row][lane] * solver->multiple;
        store_driven_impulses(solver, block, lane);
        joint->force = v3_scale(lane_vector(block->anchors.total, lane), rate);
        joint->torque = v3_scale(lane_vector(block->total_torque, lane), rate);
        joint->coordinate = block->twist[lane];
        if ((lanes->options & LANES_BREAK) && block->broken[lane] > 0 && joint_is_breakable(joint))
            mark_joint_broken(solver, lanes->constraints[lane]);
    }
}
