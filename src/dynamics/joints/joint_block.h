// Sixteen joints in the solver's memory.
#ifndef DYNAMICS_JOINTS_JOINT_BLOCK_H
#define DYNAMICS_JOINTS_JOINT_BLOCK_H

#include "dynamics/joints/joint.h"
#include "dynamics/solver/solver.h"

// Radians or metres: a limit that is never reached.
#define NO_JOINT_LIMIT 1e9F

// Newton seconds: no limit, and its square still fits a float.
#define ENDLESS_IMPULSE 1e18F

// How a joint is being solved: by sweeps; as part of an articulation; or, where that is too dense, in more substeps.
enum { METHOD_SWEPT, METHOD_EXACT, METHOD_REFINED };

// What every joint has.
typedef struct Anchors {
    const float *bodies[2][BLOCK];
    Side sides[2];
    float first_arms[2][3][BLOCK];
    float first_apart[3][BLOCK]; // from a's anchor to b's, at the start of the step
    float turning[2][3][BLOCK];  // the angular impulse on each side so far in this substep, in its solver frame
    float total[3][BLOCK];       // the impulse on b in the substeps before
    float method[BLOCK];
    float max_turn[BLOCK]; // see has_turned_past
} Anchors;

typedef struct PointJointBlock {
    Lanes lanes;
    Anchors anchors;
    float impulse[3][BLOCK], apart[3][BLOCK], curvature[3][BLOCK];
    float lower[3][BLOCK], pivots[3][BLOCK]; // the mass matrix as L D L^T, with D inverted
} PointJointBlock;

// A row that is not locked, with its motor, spring and limits.
typedef struct DrivenRow {
    float coordinate[BLOCK], mass[BLOCK], inverse_mass[BLOCK];
    float coupling[JOINT_ROWS][BLOCK]; // its row of the mass matrix
    float reaction[JOINT_ROWS][BLOCK]; // what the locked rows must give up to stay still under its unit impulse
    float low[BLOCK], high[BLOCK], low_limit[BLOCK], high_limit[BLOCK];
    float motor[BLOCK], motor_speed[BLOCK], max_motor[BLOCK];
    // The spring's stiffness and damping over a substep, without dimension: a part, plus one over the row's mass.
    float stiffness[2][BLOCK], damping[2][BLOCK];
    float spring[BLOCK], max_spring[BLOCK], target[BLOCK], stretch[BLOCK];
    float spring_bias[BLOCK], spring_scale[BLOCK], asked_stiffness[BLOCK];
    float motor_share[BLOCK], spring_share[BLOCK]; // their bounds, less what other rows take of them in this pass
} DrivenRow;

typedef struct JointBlock {
    Lanes lanes;
    Anchors anchors;
    float frames[2][4][BLOCK];
    float is_distance[BLOCK], counts_turns[BLOCK], rest_length[BLOCK], twist[BLOCK], first_errors[2][BLOCK];
    float locked[JOINT_ROWS][BLOCK], impulses[JOINT_ROWS][BLOCK], errors[JOINT_ROWS][BLOCK], curvature[3][BLOCK];
    float axes[JOINT_ROWS][3][BLOCK];
    float lower[JOINT_ROWS * (JOINT_ROWS - 1) / 2][BLOCK], pivots[JOINT_ROWS][BLOCK];
    float applied[3][BLOCK], total_torque[3][BLOCK]; // as `turning` and `total` in Anchors
    // Only some blocks use the rest.
    float max_force[BLOCK], max_torque[BLOCK], broken[BLOCK]; // the limits are impulses over the step
    float yields[BLOCK];      // its limits are for a substep, and it does not break at them
    float return_rate[BLOCK]; // of closing its error; zero unless it has given way
    float swing_direction[2][BLOCK], round_friction[BLOCK];
    float has_drive[BLOCK], cartesian[BLOCK], drive_rotation[4][BLOCK];
    DrivenRow driven[DRIVEN_ROWS];
} JointBlock;

static inline Anchors *anchors_of(Lanes *lanes) {
    _Static_assert(offsetof(JointBlock, anchors) == offsetof(PointJointBlock, anchors), "both kinds start alike");
    return &((PointJointBlock *)lanes)->anchors;
}

static inline uint32_t driven_rows(const Lanes *lanes) { return lanes->motors | lanes->springs | lanes->limits; }

// Each lane's bits from its JointTag, as numbers.
typedef struct JointRowBits {
    float locked[BLOCK], limited[BLOCK], springs[BLOCK];
} JointRowBits;

// The parts of a joint block that are not worth doing wide.
INTERNAL void load_joint_options(const Solver *solver, JointBlock *block, JointRowBits *bits);
INTERNAL void note_broken_joints(const Solver *solver, const JointBlock *block);

// Each runs the solver's present pass over a partition's joints of its kind.
DECLARE_WIDE(void, solve_point_joints, (const Solver *solver, const Partition *partition));
DECLARE_WIDE(void, solve_joints, (const Solver *solver, const Partition *partition));

#endif
