// Makes the axes and rows of a constraint, and works out their weights and residuals.
#ifndef DYNAMICS_ARTICULATIONS_ROW_MAKER_INL
#define DYNAMICS_ARTICULATIONS_ROW_MAKER_INL

#include "dynamics/articulations/link_rows.inl"

// Metres or radians a second. Only a row that bears load has its error closed, so a contact or a limit that is overrun
// is asked to part this fast.
#define BEARING_SPEED 0.002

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
