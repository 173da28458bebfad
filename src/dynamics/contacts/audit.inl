// Measures how far a block's contacts gave way, for the error control.
#ifndef DYNAMICS_CONTACTS_AUDIT_INL
#define DYNAMICS_CONTACTS_AUDIT_INL

#include "dynamics/contacts/contact_rows.wide.h"
#include "dynamics/graph.h"

// The deepest that one step may press a contact in.
ALWAYS_INLINE Wide max_contact_depth(const Solver *solver, const ContactBlock *block, uint32_t lane) {
    Wide size = GATHER_WITH(block->lanes.solver_bodies[1] + lane, SolverBody, translation, inner_radius).w;
    if (block->lanes.two_sided)
        size = w_min(size, GATHER_WITH(block->lanes.solver_bodies[0] + lane, SolverBody, translation, inner_radius).w);
    Wide depth = w_min(w_mul(size, w_splat(MAX_CONTACT_DEPTH_FRACTION)), w_splat(MAX_CONTACT_DEPTH));
    return w_min(w_mul(depth, w_splat(solver->leniency)), size);
}

// What the contact's impulse in this step would give b alone.
ALWAYS_INLINE Wide speed_given(const ContactBlock *block, uint32_t lane) {
    return w_mul(ROW(impulse), inverse_mass_of(&block->b, lane));
}

// A long body turns so much more easily about its length than across it that sweeps converge slowly among its
// contacts, and the warm start of a hard blow would overshoot.
ALWAYS_INLINE Mask strikes_at_length(const ContactBlock *block, uint32_t lane) {
    Mask hard = w_greater(speed_given(block, lane), w_splat(HARD_BLOW_SPEED));
    if (!m_bits(hard)) return hard;
    float *const *rows = block->lanes.solver_bodies[1] + lane;
    Wide inner = GATHER_WITH(rows, SolverBody, translation, inner_radius).w;
    return m_and(hard, w_greater(GATHER_WITH(rows, SolverBody, rotation, outer_radius).w,
                                 w_mul(inner, w_splat(LONG_BODY_RATIO))));
}

// Such a blow is always refined.
static void audit_long_blows(const Solver *solver, const ContactBlock *block, uint32_t lane) {
    const Lanes *lanes = &block->lanes;
    for (uint32_t left = m_bits(strikes_at_length(block, lane)) << lane & accepted_lanes(lanes); left;
         left &= left - 1) {
        const ConstraintRef *constraint = lanes->constraints[lowest_bit(left)];
        if (!v3_is_zero(rigid_of(solver->sim, solver->sim->dynamics->awake.items[constraint->b])->long_axis))
            flag_bodies(solver, constraint, RESULT_REJECTED);
    }
}

// To push out an overlap that no step would have made is work, and more substeps would only do more of it.
static void note_parting_work(const Solver *solver, const ContactBlock *block, uint32_t lane, Mask deep) {
    for (uint32_t left = m_bits(deep) << lane & accepted_lanes(&block->lanes); left; left &= left - 1)
        solver->sim->dynamics->work.results.items[block->lanes.constraints[lowest_bit(left)]->b].work +=
            block->impulse[lowest_bit(left)] * MAX_DEPENETRATION_SPEED;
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
    give = w_mul(give, w_splat(1 / solver->contact.rate));
    if (block->lanes.exact) give = w_select(lanes_from_bits(block->lanes.rigid >> lane), w_zero(), give);
    // A kinematic body that pushes with all its strength is meant to give way.
    if (block->lanes.options & LANES_KINEMATIC)
        give = w_select(w_less(total, w_mul(ROW(max_impulse), w_splat(0.99F))), give, w_zero());
    Wide error = w_min(w_negate(least), give), passing = max_contact_depth(solver, block, lane);
    Mask both_dynamic = a_is_dynamic(block, lane, (ContactForm){1, block->lanes.two_sided});
    // A stack has only one contact with the ground.
    Wide lasting = w_select(both_dynamic, w_splat(CONTACT_DEPTH_TOLERANCE), w_splat(GROUND_DEPTH_TOLERANCE));
    lasting = w_min(w_mul(passing, w_splat(0.5F)), w_mul(lasting, w_splat(solver->leniency * solver->leniency)));
    flag_strain(solver, &block->lanes, lane, error, give, lasting);
    Mask failed = m_and(w_greater(error, passing), w_less(least, first));
    if (block->lanes.two_sided) {
        // A light body under a heavy one gives way slowly, and is squeezed aside before the depth shows how far it will
        // go.
        Mask sinking = w_greater(w_sub(first, least), w_mul(lasting, w_splat(0.5F)));
        failed = m_or(failed, m_and(m_and(both_dynamic, are_uneven(&block->a, &block->b, lane)), sinking));
    }
    // A joint can undo all that a contact does to a thin link, which then sinks with no load to show for it.
    if (solver->jointed && !(block->lanes.options & LANES_KINEMATIC))
        failed = m_or(failed, w_greater(w_sub(first, least), passing));
    if (solver->refinement)
        note_parting_work(solver, block, lane, w_greater(w_negate(first), passing));
    else
        audit_long_blows(solver, block, lane);
    flag_lanes(solver, &block->lanes, lane, failed, RESULT_REJECTED);
}

#endif
