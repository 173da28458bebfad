// Scalar constraints: the rows of characters and vehicles, gears and pulleys.
#ifndef DYNAMICS_SOLVER_ROWS_H
#define DYNAMICS_SOLVER_ROWS_H

#include "dynamics/solver/solver.h"

// The row's speed is the sum over both sides of linear . velocity + angular . angular velocity.
typedef struct RowSide {
    SolverBody *body;
    Vec3 linear, angular;
    Vec3 linear_response, angular_response; // to a unit impulse
} RowSide;

// As Row, with impulses of one substep for forces.
typedef struct SolverRow {
    RowSide sides[2];
    const ConstraintRef *constraint;
    float inverse_mass, inverse_inertia;
    float speed, gap;
    float stiffness, damping, stretch;
    float min_impulse, max_impulse, friction;
    float tolerance;          // unless zero, the stretch at which it asks for more substeps
    float budget;             // unless zero, the most impulse that it gives in the step
    bool one_sided;           // it is slack while its stretch is negative
    bool moves[2], on_static; // whether each side is dynamic, and the first static
    float softness, mass;
    uint32_t load_offset;
    float way; // as the substep began
    float impulse, total;
} SolverRow;

// The row's sides have their solver bodies. These give the rest of its Jacobian and its settings.
INTERNAL void describe_row(const Solver *solver, const Body *const bodies[2], SolverRow *row);
INTERNAL void weigh_row(const Solver *solver, const Body *const bodies[2], SolverRow *row);
// Runs the solver's present pass.
INTERNAL void solve_rows(const Solver *solver, SolverRow *rows, uint32_t count);
INTERNAL void store_row(const Solver *solver, const SolverRow *row);

static inline float row_way(const SolverRow *row) {
    float way = 0;
    for (const RowSide *side = row->sides; side < row->sides + 2; side++)
        way += v3_dot(side->linear, side->body->translation) + v3_dot(side->angular, side->body->rotation);
    return way;
}

#endif
