// Moves the solver's bodies through each substep, by symplectic Euler.
#include "dynamics/solver/integrate.h"
#include "dynamics/solver/rotation.wide.h"

static void advance_poses(const Solver *solver, SolverBody *bodies) {
    float *rows[LANES], *poses[LANES];
    UNROLL_FULLY for (size_t i = 0; i < LANES; i++) {
        rows[i] = (float *)&bodies[i];
        poses[i] = (float *)(pose_of(solver, bodies) + i);
    }
    Wide3 turn = w3_scale(GATHER3(rows, SolverBody, angular_velocity), w_splat(solver->seconds));
    Wide3 long_axis = GATHER3(poses, SolverPose, long_axis);
    Mask slender = is_slender(long_axis);
    if (m_bits(slender)) {
        Wide3 swing = swing_of(turn, long_axis);
        Wide4 frame = GATHER4(poses, SolverPose, frame);
        turn = w3_select(slender, w3_sub(turn, swing), turn);
        SCATTER4(poses, SolverPose, frame,
                 wq_select(slender, wq_normalize(wq_mul(frame, wq_from_short_vector(swing))), frame));
    }
    SCATTER4(poses, SolverPose, rotation,
             wq_normalize(wq_mul(wq_from_short_vector(turn), GATHER4(poses, SolverPose, rotation))));
}

void WIDE(advance_positions)(const Solver *solver, const Partition *partition) {
    uint32_t count = partition->group->member_count + partition->group->copy_count;
    const float h = solver->seconds, seconds[VELOCITY_FLOATS] = {h, h, h, 0, h, h, h, 0};
    _Static_assert(FLOAT_AT(SolverBody, translation) == VELOCITY_FLOATS, "positions are laid out as velocities are");
    for (uint32_t i = 0; i < count; i++) {
        float *body = (float *)&partition->bodies[i];
        for (uint32_t k = 0; k < VELOCITY_FLOATS; k++) body[VELOCITY_FLOATS + k] += body[k] * seconds[k];
    }
    for (uint32_t first = 0; solver->jointed && first < count; first += LANES)
        advance_poses(solver, partition->bodies + first);
}

ALWAYS_INLINE void advance_velocity(float *restrict velocity, float *restrict externals) {
    _Static_assert(FLOAT_AT(SolverExternals, gained_velocity) == VELOCITY_FLOATS, "both halves are laid out alike");
    for (uint32_t k = 0; k < VELOCITY_FLOATS; k++) {
        float unconstrained = velocity[k] + externals[VELOCITY_FLOATS + k];
        velocity[k] = unconstrained + (velocity[k] - externals[k]);
        externals[k] = unconstrained;
    }
}

void WIDE(advance_velocities)(const Solver *solver, const Partition *partition) {
    SolverBody *bodies = partition->bodies;
    SolverExternals *externals = externals_of(solver, bodies);
    for (uint32_t i = 0, count = partition->group->member_count; i < count; i++)
        advance_velocity((float *)&bodies[i], (float *)&externals[i]);
}
