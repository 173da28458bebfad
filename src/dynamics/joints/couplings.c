#include "dynamics/joints/couplings.h"

#include "dynamics/tolerances.h"

// b's angle less `ratio` times a's stays as it was.
static void describe_gear(const Joint *joint, const Body *const bodies[2], SolverRow *row) {
    const Vec3 x = {1, 0, 0};
    row->sides[0].angular =
        v3_scale(quat_rotate(quat_mul(bodies[0]->transform.rotation, joint->frame_a), x), -joint->ratio);
    row->sides[1].angular = quat_rotate(quat_mul(bodies[1]->transform.rotation, joint->frame_b), x);
    row->stretch = -joint->coordinate;
    row->min_impulse = -FLT_MAX;
    row->tolerance = JOINT_ANGLE_TOLERANCE;
    if (joint->break_torque > 0) row->budget = joint->break_torque;
}

// The row's coordinate is the slack: the rope's length less a's side and `ratio` times b's.
static void describe_pulley(const Joint *joint, const Body *const bodies[2], SolverRow *row) {
    row->stretch = -joint->rest_length;
    for (uint32_t i = 0; i < 2; i++) {
        const Body *body = bodies[i];
        Vec3 arm =
            quat_rotate(body->transform.rotation, v3_sub(i ? joint->anchor_b : joint->anchor_a, body->local_centre));
        Vec3 rope = v3_sub(v3_sub(i ? joint->pulley_b : joint->pulley_a, body->centre), arm);
        float share = i ? joint->ratio : 1;
        row->sides[i].linear = v3_scale(v3_normalize(rope), share);
        row->sides[i].angular = v3_cross(arm, row->sides[i].linear);
        row->stretch += share * v3_length(rope);
    }
    row->one_sided = true;
    row->tolerance = JOINT_GAP_TOLERANCE;
    if (joint->break_force > 0) row->budget = joint->break_force;
}

void describe_coupling(const Solver *solver, const Body *const bodies[2], SolverRow *row) {
    const Dynamics *dynamics = solver->sim->dynamics;
    const Joint *joint = &dynamics->joints.items[row->constraint->id];
    (dynamics->joint_tags.items[row->constraint->id].type == THUD_JOINT_GEAR ? describe_gear
                                                                             : describe_pulley)(joint, bodies, row);
    row->max_impulse = FLT_MAX;
    row->budget *= solver->sim->step.seconds;
    row->impulse = joint->impulses[0] / solver->multiple;
    // As stiff as a stable spring can be, and as slow to close an error as other joints are.
    row->stiffness = FLT_MAX;
    weigh_row(solver, bodies, row);
    row->damping = row->stiffness / solver->joint.rate;
}

void store_coupling(const Solver *solver, const SolverRow *row) {
    Dynamics *dynamics = solver->sim->dynamics;
    Joint *joint = &dynamics->joints.items[row->constraint->id];
    JointTag *tag = &dynamics->joint_tags.items[row->constraint->id];
    float force = row->total / solver->sim->step.seconds;
    joint->impulses[0] = row->impulse * solver->multiple;
    joint->force = v3_scale(row->sides[1].linear, force);
    if (tag->type == THUD_JOINT_GEAR) {
        joint->torque = v3_scale(row->sides[1].angular, force);
        joint->coordinate += row_way(row);
    }
    if (row->budget > 0 && fabsf(row->total) >= 0.999F * row->budget) mark_joint_broken(solver, row->constraint);
}
