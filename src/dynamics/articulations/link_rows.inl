// A register of a batch's articulations while it is solved: links, constraints, their axes, and the rows along those.
#ifndef DYNAMICS_ARTICULATIONS_LINK_ROWS_INL
#define DYNAMICS_ARTICULATIONS_LINK_ROWS_INL

#include "dynamics/articulations/batch.h"
#include "dynamics/articulations/factor.inl"
#include "dynamics/solver/rigid_math.wide.h"

#define NO_ROW_BOUND 1e30
// As fractions of a row's inverse mass. The first leaves a double seven digits. In a loop or a contact, rows can repeat
// each other, and without the second the rounding of their errors would set them against each other.
#define REGULARISATION 1e-9
#define LOOP_COMPLIANCE 1e-4
// Two links can wedge each other with any force, so their contact stays as soft as a swept one.
#define OWN_CONTACT_COMPLIANCE (1 / (double)(CONTACT_STIFFNESS + CONTACT_DAMPING))
// Metres or radians a second: a row at a bound that lacks less than this stays there.
#define MIN_RESIDUAL 1e-5

// Angular values are in the link's solver frame: see SolverPose.
typedef struct LinkValues {
    WideDouble velocity[DOF], change[DOF];
    WideDouble inverse_mass[3], inverse_inertia[6], mass[3], inertia[6];
    WideDouble frame[3][3]; // its axes in the world, if it is slender
} LinkValues;

// A motion of b against a, or an impulse that b gets and a gives: the linear part, and each side's own angular part.
typedef struct PairVector {
    WideDouble linear[3], angular[2][3];
} PairVector;

// A direction in which a constraint acts. A motor, a spring and limits may share one.
typedef struct LinkAxis {
    PairVector jacobian; // an angular axis has no linear part, and keeps its direction in the world there
    uint32_t row;        // of its joint; for a contact, zero or TWIST_ROW
    uint32_t row_count;
    struct LinkRow *rows;
} LinkAxis;

typedef enum RowKind {
    ROW_LOCKED,
    ROW_BOUNDED, // a motor, a spring or friction
    ROW_PUSHING  // a limit or a contact
} RowKind;

// Its residual is direction * its axis's speed + a bias + compliance * impulse, which is zero unless it is at a bound.
typedef struct LinkRow {
    WideDouble impulse, change, residual, compliance;
    WideDouble weight; // zero where it is held as it is
    WideDouble error;  // of its position, which is closed without a change of velocity
    DoubleMask free;
    double direction; // of its impulse along the axis
    uint32_t stored;  // where a joint's block keeps its impulse, in floats
    RowKind kind;
    WideDouble low, high;
} LinkRow;

typedef struct ConstraintValues {
    uint32_t links[2]; // the one after the last stands for all that is not dynamic
    uint32_t axis_count;
    LinkAxis *axes;
} ConstraintValues;

_Static_assert(sizeof(LinkValues) + sizeof(NodeValues) <= LINK_DOUBLES * sizeof(WideDouble) &&
                   sizeof(EdgeValues) <= EDGE_DOUBLES * sizeof(WideDouble) &&
                   sizeof(ConstraintValues) <= CONSTRAINT_DOUBLES * sizeof(WideDouble) &&
                   sizeof(LinkAxis) + sizeof(LinkRow) <= ROW_DOUBLES * sizeof(WideDouble),
               "batch_doubles must have room for them");

typedef struct LinkSystem {
    const Solver *solver;
    const Batch *batch;
    uint32_t first_lane;
    float *zeros, *spare; // see BatchMemory
    SparseMatrix matrix;
    LinkValues *links;
    ConstraintValues *constraints;
    LinkAxis *axes_end;
    LinkRow *rows, *rows_end;
    bool has_bounds, has_strength; // some row or joint has
} LinkSystem;

#define EACH_CONSTRAINT(system, values)                                                   \
    for (ConstraintValues * (values) = (system)->constraints,                             \
                            *values##_end = (values) + (system)->batch->constraint_count; \
         (values) < values##_end; (values)++)
#define EACH_AXIS(values, axis)                                                                                     \
    for (const LinkAxis *(axis) = (values)->axes, *axis##_end = (axis) + (values)->axis_count; (axis) < axis##_end; \
         (axis)++)
#define EACH_ROW(axis, row) \
    for (LinkRow * (row) = (axis)->rows, *row##_end = (row) + (axis)->row_count; (row) < row##_end; (row)++)

ALWAYS_INLINE const LinkConstraint *constraint_of(const LinkSystem *system, const ConstraintValues *values) {
    return &system->batch->constraints[values - system->constraints];
}

ALWAYS_INLINE bool is_linear(const LinkAxis *axis) { return axis->row < TWIST_ROW; }

ALWAYS_INLINE PairVector pair_zero(void) {
    WideDouble zero = wd_zero();
    return (PairVector){{zero, zero, zero}, {{zero, zero, zero}, {zero, zero, zero}}};
}

ALWAYS_INLINE PairVector pair_motion(const WideDouble a[DOF], const WideDouble b[DOF]) {
    return (PairVector){{wd_sub(b[0], a[0]), wd_sub(b[1], a[1]), wd_sub(b[2], a[2])},
                        {{a[3], a[4], a[5]}, {b[3], b[4], b[5]}}};
}

ALWAYS_INLINE PairVector motion_in_nodes(const LinkSystem *system, const ConstraintValues *values) {
    return pair_motion(system->matrix.nodes[values->links[0]].x, system->matrix.nodes[values->links[1]].x);
}

ALWAYS_INLINE WideDouble along_axis(const LinkAxis *axis, const PairVector *motion) {
    const PairVector *jacobian = &axis->jacobian;
    WideDouble speed =
        wd_sub(wd3_dot(jacobian->angular[1], motion->angular[1]), wd3_dot(jacobian->angular[0], motion->angular[0]));
    return is_linear(axis) ? wd_add(speed, wd3_dot(jacobian->linear, motion->linear)) : speed;
}

ALWAYS_INLINE void add_along_axis(PairVector *sum, const LinkAxis *axis, WideDouble amount) {
    if (is_linear(axis)) wd3_add_scaled(sum->linear, axis->jacobian.linear, amount);
    wd3_add_scaled(sum->angular[0], axis->jacobian.angular[0], amount);
    wd3_add_scaled(sum->angular[1], axis->jacobian.angular[1], amount);
}

ALWAYS_INLINE void give_to_sides(const PairVector *impulse, WideDouble a[DOF], WideDouble b[DOF]) {
    EACH_OF_THREE(i) {
        a[i] = wd_sub(a[i], impulse->linear[i]);
        a[i + 3] = wd_sub(a[i + 3], impulse->angular[0][i]);
        b[i] = wd_add(b[i], impulse->linear[i]);
        b[i + 3] = wd_add(b[i + 3], impulse->angular[1][i]);
    }
}

ALWAYS_INLINE void give_to_nodes(const LinkSystem *system, const ConstraintValues *values, const PairVector *impulse) {
    give_to_sides(impulse, system->matrix.nodes[values->links[0]].x, system->matrix.nodes[values->links[1]].x);
}

// Counts an amount along a row's axis as the row does, or the reverse.
ALWAYS_INLINE WideDouble directed(const LinkRow *row, WideDouble amount) {
    return wd_mul(amount, wd_splat(row->direction));
}

ALWAYS_INLINE DoubleMask would_leave_bound(const LinkRow *row, double least) {
    DoubleMask rises = md_and(wd_less(row->residual, wd_splat(-least)), wd_less(row->impulse, row->high)),
               falls = md_and(wd_greater(row->residual, wd_splat(least)), wd_greater(row->impulse, row->low));
    return md_and(md_or(rises, falls), wd_positive(row->weight));
}

#endif
