// Copies joints' settings into a block, and their impulses back.
#include "dynamics/joints/joints.h"
#include "dynamics/solver/solver.h"

// Radians or metres: a limit that is never reached.
static const float NO_LIMIT = 1e9F;

// A bit for each row, the three sliding ones first.
static uint32_t locked_rows(const JointTag *tag, const Joint *joint) {
    switch (tag->type) {
    case THUD_JOINT_BALL:
        return 007;
    case THUD_JOINT_HINGE:
        return 067;
    case THUD_JOINT_SLIDER:
        return 076;
    case THUD_JOINT_DISTANCE:
        return joint_is_driven(tag, joint) ? 0 : 001;
    default:
        return 077;
    }
}

static void load_drive(const Solver *solver, const JointTag *tag, const Joint *joint, uint32_t d, DriveRows *rows,
                       uint32_t lane) {
    const AxisImpulses *drive = &joint->drives[d];
    bool limited = d == 0 && (tag->flags & JOINT_LIMITED),
         coned = d == 1 && tag->type == THUD_JOINT_BALL && joint->cone_angle < THUD_PI;
    rows->coordinate[lane] = d == 0 ? joint->coordinate : 0;
    rows->motor[lane] = drive->motor;
    rows->spring[lane] = drive->spring;
    rows->low[lane] = drive->low;
    rows->high[lane] = drive->high;
    rows->motor_speed[lane] = d == 0 ? joint->motor_speed : 0;
    rows->most_motor[lane] = joint->motor_strength * solver->seconds;
    rows->target[lane] = d == 0 ? joint->spring_target : 0;
    // A rope's ends may pass each other, which a limit of zero along the line between them would stop.
    bool is_rope = tag->type == THUD_JOINT_DISTANCE && joint->low == 0;
    rows->low_limit[lane] = limited && !is_rope ? joint->low : -NO_LIMIT;
    rows->high_limit[lane] = limited ? joint->high : coned ? joint->cone_angle : NO_LIMIT;
}

void load_joint_settings(const Solver *solver, JointBlock *block) {
    static const JointTag unused = {.type = THUD_JOINT_FIXED};
    Lanes *lanes = &block->lanes;
    const JointTag *tags[BLOCK];
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        tags[lane] =
            lane < lanes->count ? &solver->sim->dynamics->joint_tags.items[lanes->constraints[lane]->id] : &unused;
        if (joint_is_driven(tags[lane], (const Joint *)lanes->records[lane]))
            lanes->points = max_u32(lanes->points, tags[lane]->type == THUD_JOINT_BALL ? JOINT_DRIVES : 1);
    }
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        const Joint *joint = (const Joint *)lanes->records[lane];
        Softness spring = softness_of(joint->spring_frequency, joint->spring_damping, solver->seconds);
        block->spring_rate[lane] = spring.rate;
        block->spring_share[lane] = spring.mass_scale;
        block->is_ball[lane] = tags[lane]->type == THUD_JOINT_BALL ? 1 : 0;
        block->is_distance[lane] = tags[lane]->type == THUD_JOINT_DISTANCE ? 1 : 0;
        block->rest_length[lane] = joint->rest_length;
        uint32_t locked = locked_rows(tags[lane], joint);
        for (uint32_t row = 0; row < JOINT_ROWS; row++) {
            block->locked[row][lane] = (float)(locked >> row & 1);
            block->impulses[row][lane] = joint->impulses[row];
        }
        for (uint32_t d = 0; d < max_u32(lanes->points, 1); d++)
            load_drive(solver, tags[lane], joint, d, &block->drives[d], lane);
    }
}

static Vec3 lane_vector(const float rows[3][BLOCK], uint32_t lane) {
    return v3(rows[0][lane], rows[1][lane], rows[2][lane]);
}

void store_joint_impulses(const Solver *solver, const JointBlock *block) {
    const Lanes *lanes = &block->lanes;
    uint32_t first_driven = lanes->kind == CONSTRAINT_SLIDING_JOINT ? 0 : 3;
    for (uint32_t lane = 0; lane < lanes->count; lane++) {
        Joint *joint = (Joint *)lanes->records[lane];
        for (uint32_t row = 0; row < JOINT_ROWS; row++) joint->impulses[row] = block->impulses[row][lane];
        for (uint32_t d = 0; d < lanes->points; d++) {
            const DriveRows *rows = &block->drives[d];
            AxisImpulses drive = joint->drives[d] =
                (AxisImpulses){rows->motor[lane], rows->spring[lane], rows->low[lane], rows->high[lane]};
            // Summed afresh, so that rounding cannot leave a free row with an impulse of its own.
            if (block->locked[first_driven + d][lane] == 0)
                joint->impulses[first_driven + d] = drive.motor + drive.spring + drive.low - drive.high;
        }
        Vec3 sums[2] = {v3_splat(0), v3_splat(0)};
        for (uint32_t row = 0; row < JOINT_ROWS; row++)
            sums[row / 3] =
                v3_add_scaled(sums[row / 3], lane_vector(block->axes[row], lane), joint->impulses[row] * solver->rate);
        joint->force = sums[0];
        joint->torque = sums[1];
        joint->coordinate = block->drives[0].coordinate[lane];
    }
}

void check_joint_loads(const Solver *solver, const Lanes *lanes) {
    for (uint32_t lane = 0; lane < lanes->count; lane++)
        if (joint_is_overloaded((const Joint *)lanes->records[lane]))
            shared_add(&solver->sim->dynamics->work.broken_joints, 1);
}
