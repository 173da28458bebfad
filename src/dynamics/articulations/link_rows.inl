// A register of a batch's articulations while it is solved: links, constraints, their axes, and the rows along those.
#ifndef DYNAMICS_ARTICULATIONS_LINK_ROWS_INL
#define DYNAMICS_ARTICULATIONS_LINK_ROWS_INL

#include "dynamics/articulations/batch.h"
#include "dynamics/articulations/factor.inl"
#include "dynamics/solver/rigid_math.wide.h"

#define NO_ROW_BOUND 1e30
// Metres or radians a second. Only a row that bears load has its error closed, so a contact or a limit that is overrun
// is asked to part this fast.
#define BEARING_SPEED 0.002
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

// A constraint while its rows are being made.
typedef struct RowMaker {
    LinkSystem *system;
    ConstraintValues *values;
    PairVector motion;
    WideDouble least_compliance; // as a fraction of the inverse mass
    bool may_repeat, is_contact;
    DoubleMask present;
    // Of its latest axis.
    LinkAxis *axis;
    WideDouble speed, inverse_mass;
} RowMaker;

// The caller fills in its jacobian, and then weighs it.
ALWAYS_INLINE PairVector *start_axis(RowMaker *maker, uint32_t row) {
    LinkAxis *axis = maker->axis = maker->system->axes_end++;
    axis->row = row;
    axis->row_count = 0;
    axis->rows = maker->system->rows_end;
    maker->values->axis_count++;
    return &axis->jacobian;
}

ALWAYS_INLINE void weigh_axis(RowMaker *maker) {
    const PairVector *jacobian = &maker->axis->jacobian;
    const LinkValues *links[] = {&maker->system->links[maker->values->links[0]],
                                 &maker->system->links[maker->values->links[1]]};
    WideDouble response[3], sides[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        wd3_apply_symmetric(response, links[side]->inverse_inertia, jacobian->angular[side]);
        sides[side] = wd3_dot(response, jacobian->angular[side]);
    }
    maker->inverse_mass = wd_add(sides[0], sides[1]);
    maker->speed = along_axis(maker->axis, &maker->motion);
    if (!is_linear(maker->axis)) return;
    EACH_OF_THREE(i)
    response[i] = wd_mul(wd_add(links[0]->inverse_mass[i], links[1]->inverse_mass[i]), jacobian->linear[i]);
    maker->inverse_mass = wd_add(maker->inverse_mass, wd3_dot(response, jacobian->linear));
}

// A joint that gives way at this speed under its load keeps as much of its error as balances that, like a spring. Were
// all of it displaced shut, a taut bridge would fall and be lifted for ever.
ALWAYS_INLINE void bear_error(const Solver *solver, LinkRow *row, WideDouble give) {
    WideDouble closing = wd_mul(row->error, wd_splat((double)solver->joint.rate));
    WideDouble borne = wd_clamp(closing, wd_min(give, wd_zero()), wd_max(give, wd_zero()));
    row->residual = wd_add(row->residual, borne);
    row->error = wd_sub_mul(row->error, borne, wd_splat(1 / (double)solver->joint.rate));
}

typedef struct RowTerms {
    RowKind kind;
    size_t stored;
    double direction;
    WideDouble impulse, bias, compliance, error;
    WideDouble most; // of a bounded row
    DoubleMask exists;
} RowTerms;

// To the latest axis.
ALWAYS_INLINE void add_row(RowMaker *maker, const RowTerms *terms) {
    LinkSystem *system = maker->system;
    LinkRow *row = system->rows_end++;
    maker->axis->row_count++;
    row->kind = terms->kind;
    row->stored = (uint32_t)terms->stored;
    row->direction = terms->direction;
    row->impulse = terms->impulse;
    row->error = terms->error;
    row->compliance = terms->compliance;
    row->residual = wd_add_mul(terms->bias, maker->speed, wd_splat(terms->direction));
    WideDouble least = wd_mul(maker->least_compliance, maker->inverse_mass);
    row->free = md_and(md_and(maker->present, terms->exists), wd_greater(maker->inverse_mass, wd_splat(1e-30)));
    row->weight = wd_only(row->free, wd_div(wd_splat(1), wd_add(terms->compliance, least)));
    // Friction that gave way would creep.
    if (maker->may_repeat && system->solver->pass == PASS_SOLVE && !(maker->is_contact && terms->kind == ROW_BOUNDED)) {
        row->compliance = wd_add(row->compliance, least);
        if (!maker->is_contact) bear_error(system->solver, row, wd_negate(wd_mul(least, row->impulse)));
    }
    row->residual = wd_add_mul(row->residual, row->compliance, row->impulse);
    if (terms->kind == ROW_LOCKED) return;
    system->has_bounds = true;
    row->low = wd_min(terms->kind == ROW_BOUNDED ? wd_negate(terms->most) : wd_zero(), row->impulse);
    row->high = terms->kind == ROW_BOUNDED ? wd_max(terms->most, row->impulse) : wd_splat(NO_ROW_BOUND);
    DoubleMask within = md_and(wd_greater(row->impulse, row->low), wd_less(row->impulse, row->high));
    row->free = md_or(md_and(row->free, within), would_leave_bound(row, MIN_RESIDUAL));
}

#endif
