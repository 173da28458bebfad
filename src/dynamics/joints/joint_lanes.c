// Finds what a block of joints needs, and writes their impulses back.
#include "dynamics/joints/joint_block.h"
#include "dynamics/tolerances.h"

static float impulse_limit(float strength, float seconds) {
    return strength > 0 ? min_f(strength * seconds, ENDLESS_IMPULSE) : ENDLESS_IMPULSE;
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

static void load_strength_and_drive(const Solver *solver, const JointTag *tag, JointBlock *block, uint32_t lane) {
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
}

void load_joint_options(const Solver *solver, JointBlock *block, JointRowBits *bits) {
    static const JointTag unused = {.type = THUD_JOINT_FIXED, .locked = LINEAR_ROWS};
    Lanes *lanes = &block->lanes;
    const JointTag *all_tags = solver->sim->dynamics->joint_tags.items, *tags[BLOCK];
    uint32_t motors = 0, springs = 0, limits = 0, locked = 0, unlocked = 0,
             options = lanes->options & LANES_KINEMATIC ? LANES_BREAK : 0;
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        const Joint *joint = (const Joint *)lanes->records[lane];
        const JointTag *tag = tags[lane] = lane < lanes->count ? &all_tags[lanes->constraints[lane]->id] : &unused;
        motors |= tag->motors;
        springs |= tag->springs;
        limits |= tag->limited | (uint32_t)joint_has_cone(joint) << CONE_ROW;
        locked |= tag->locked;
        unlocked |= ~tag->locked;
        if (joint_is_breakable(joint)) options |= LANES_BREAK;
        if (tag->springs && joint_has_drive(joint)) options |= LANES_DRIVE;
        bits->locked[lane] = (float)(int32_t)tag->locked;
        bits->limited[lane] = (float)(int32_t)tag->limited;
        bits->springs[lane] = (float)(int32_t)tag->springs;
        block->is_distance[lane] = tag->type == THUD_JOINT_DISTANCE;
        block->counts_turns[lane] = joint_counts_turns(tag);
        block->rest_length[lane] = joint->rest_length;
        block->twist[lane] = joint->coordinate;
    }
    lanes->motors = motors;
    lanes->springs = springs;
    lanes->limits = lanes->kind == CONSTRAINT_SWINGING_JOINT ? limits : limits & ALL_ROWS;
    lanes->options |=
        options | (locked & ANGULAR_ROWS ? LANES_LOCK_ANGLE : 0) | (unlocked & LINEAR_ROWS ? LANES_SLIDE : 0);
    for (uint32_t lane = 0; options && lane < BLOCK; lane++) load_strength_and_drive(solver, tags[lane], block, lane);
}

void note_broken_joints(const Solver *solver, const JointBlock *block) {
    const Lanes *lanes = &block->lanes;
    for (uint32_t left = accepted_lanes(lanes); left; left &= left - 1) {
        uint32_t lane = lowest_bit(left);
        if (block->broken[lane] > 0 && joint_is_breakable((const Joint *)lanes->records[lane]))
            mark_joint_broken(solver, lanes->constraints[lane]);
    }
}
