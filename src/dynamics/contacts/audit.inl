// Measures how far a block's contacts gave way, for the error control.
#ifndef DYNAMICS_CONTACTS_AUDIT_INL
#define DYNAMICS_CONTACTS_AUDIT_INL

#include "dynamics/contacts/contact_rows.wide.h"

// The deepest that one step may press a contact in.
ALWAYS_INLINE Wide max_contact_depth(const Solver *solver, const ContactBlock *block, uint32_t lane) {
    Wide size = GATHER_WITH(block->lanes.solver_bodies[1] + lane, SolverBody, translation, inner_radius).w;
    if (block->lanes.two_sided)
        size = w_min(size, GATHER_WITH(block->lanes.solver_bodies[0] + lane, SolverBody, translation, inner_radius).w);
    Wide depth = w_min(w_mul(size, w_splat(MAX_CONTACT_DEPTH_FRACTION)), w_splat(MAX_CONTACT_DEPTH));
    return w_min(w_mul(depth, w_splat(solver->leniency)), size);
}

// An overlap that carries no load was there already, and more substeps would not mend it.
static void audit_contacts(const Solver *solver, const ContactBlock *block, uint32_t lane) {
    Wide least = w_zero(), first = w_zero(), give = w_zero(), total = w_zero();
    for (uint32_t i = 0; i < block->lanes.points; i++) {
        least = w_min(least, ROW(points[i].separation));
        first = w_min(first, ROW(points[i].first_separation));
        give = w_max(give, w_mul(ROW(points[i].normal_impulse), ROW(points[i].compliance)));
        total = w_add(total, ROW(points[i].normal_impulse));
    }
    Wide error = w_min(w_negate(least), w_mul(give, w_splat(1 / solver->contact.rate)));
    // A kinematic body that pushes with all its strength is meant to give way.
    if (block->lanes.options & LANES_KINEMATIC)
        error = w_select(w_less(total, w_mul(ROW(max_impulse), w_splat(0.99F))), error, w_zero());
    Wide passing = max_contact_depth(solver, block, lane);
    // A stack has only one contact with the ground.
    Wide lasting = w_select(a_is_dynamic(block, lane, (ContactForm){1, block->lanes.two_sided}),
                            w_splat(CONTACT_DEPTH_TOLERANCE), w_splat(GROUND_DEPTH_TOLERANCE));
    flag_strain(solver, &block->lanes, lane, error,
                w_min(w_mul(passing, w_splat(0.5F)), w_mul(lasting, w_splat(solver->leniency * solver->leniency))));
    flag_lanes(solver, &block->lanes, lane, m_and(w_greater(error, passing), w_less(least, first)), RESULT_REJECTED);
}

#endif
