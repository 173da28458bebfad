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

// A light body under a heavy one gives way slowly, and is squeezed aside before the depth shows how far it will go.
ALWAYS_INLINE Mask is_uneven(const ContactBlock *block, uint32_t lane) {
    Wide3 a = ROW3(a.inverse_mass), b = ROW3(b.inverse_mass);
    Wide of_a = w_max(a.x, w_max(a.y, a.z)), of_b = w_max(b.x, w_max(b.y, b.z));
    return w_greater(w_max(of_a, of_b), w_mul(w_min(of_a, of_b), w_splat(UNEVEN_MASS_RATIO)));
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
    Mask both_dynamic = a_is_dynamic(block, lane, (ContactForm){1, block->lanes.two_sided});
    // A stack has only one contact with the ground.
    Wide lasting = w_select(both_dynamic, w_splat(CONTACT_DEPTH_TOLERANCE), w_splat(GROUND_DEPTH_TOLERANCE));
    lasting = w_min(w_mul(passing, w_splat(0.5F)), w_mul(lasting, w_splat(solver->leniency * solver->leniency)));
    flag_strain(solver, &block->lanes, lane, error, lasting);
    Mask failed = m_and(w_greater(error, passing), w_less(least, first));
    if (block->lanes.two_sided) {
        Mask sinking = w_greater(w_sub(first, least), w_mul(lasting, w_splat(0.5F)));
        failed = m_or(failed, m_and(m_and(both_dynamic, is_uneven(block, lane)), sinking));
    }
    flag_lanes(solver, &block->lanes, lane, failed, RESULT_REJECTED);
}

#endif
