// Writes a block's contacts back.
#ifndef DYNAMICS_CONTACTS_STORE_INL
#define DYNAMICS_CONTACTS_STORE_INL

#include "dynamics/contacts/wedges.inl"

// A point that the solver stopped, even if something else has since lifted it.
ALWAYS_INLINE Mask point_was_hit(const Solver *solver, const ContactBlock *block, uint32_t lane, uint32_t i) {
    Wide reach = w_mul(w_max(ROW(closing[i]), w_zero()), w_splat(solver->sim->step.seconds + solver->seconds));
    return w_less(ROW(points[i].first_separation), w_add(reach, w_splat(TOUCH_ENDS)));
}

// A body that something presses deep into the level could be pressed through.
static void note_sunken_body(const Solver *solver, const ContactBlock *block, uint32_t lane) {
    const ConstraintRef *constraint = block->lanes.constraints[lane];
    float radius = ((const SolverBody *)block->lanes.solver_bodies[1][lane])->inner_radius;
    if (constraint->a >= SIDE_KINEMATIC && min_of(((const Contact *)block->lanes.records[lane])->separations,
                                                  CONTACT_POINTS) < -MAX_CONTACT_DEPTH_FRACTION * radius)
        flag_bodies(solver, constraint, RESULT_AT_RISK);
}

// The lanes in which a has pressed deep into b, and b cannot get away.
static uint32_t crushed_lanes(const Solver *solver, const ContactBlock *block, uint32_t lane, Wide least) {
    Wide first = w_zero();
    for (uint32_t i = 0; i < block->lanes.points; i++) first = w_min(first, ROW(points[i].first_separation));
    return m_bits(
        m_and(w_greater(w_negate(w_max(least, first)), max_contact_depth(solver, block, lane)),
              w_greater(speed_given(block, lane), w_splat(MIN_CRUSHING_ACCELERATION * solver->sim->step.seconds))));
}

// Tells the stages that follow of contacts that began, ended, struck, sank or crushed.
ALWAYS_INLINE void note_contact_changes(const Solver *solver, const ContactBlock *block, uint32_t lane, Wide least,
                                        Wide closing) {
    Dynamics *dynamics = solver->sim->dynamics;
    const Lanes *lanes = &block->lanes;
    uint32_t accepted = accepted_lanes(lanes) >> lane & ((1U << LANES) - 1), touched = lanes->touched >> lane;
    uint32_t pressed = m_bits(w_greater(ROW(impulse), w_zero())),
             sunk = m_bits(w_less(least, w_splat(-SAGGING_RADIUS / 4))) & accepted;
    uint32_t touches =
        pressed | m_bits(w_less(least, w_splat(TOUCH_BEGINS))) | (touched & m_bits(w_less(least, w_splat(TOUCH_ENDS))));
    uint32_t changes = touches ^ touched;
    if (solver->reports_impacts) changes |= pressed & m_bits(w_greater(closing, w_splat(MIN_IMPACT_SPEED)));
    for (changes &= accepted; changes; changes &= changes - 1) {
        const ConstraintRef *constraint = lanes->constraints[lane + lowest_bit(changes)];
        uint32_t *flags = &dynamics->contact_tags.items[constraint->id].flags;
        *flags = (*flags & ~(uint32_t)CONTACT_TOUCHED) | (touches >> lowest_bit(changes) & 1) * CONTACT_TOUCHED;
        dynamics->work.changes.items[constraint->pair] |= CHANGE_TOUCH;
    }
    if ((lanes->options & LANES_WEDGED) ||
        (solver->refinement && m_bits(w_less(least, w_splat(-min_wedged_depth(solver))))))
        note_wedged_contacts(solver, block, lane);
    if (!sunk) return;
    uint32_t deep = sunk & m_bits(w_greater(w_mul(w_negate(least), w_splat(2 * solver->leniency)),
                                            max_contact_depth(solver, block, lane)));
    for (uint32_t left = deep; left; left &= left - 1) note_sunken_body(solver, block, lane + lowest_bit(left));
    for (uint32_t left = deep ? deep & crushed_lanes(solver, block, lane, least) : 0; left; left &= left - 1) {
        const ConstraintRef *constraint = lanes->constraints[lane + lowest_bit(left)];
        if (is_pushed_by_kinematic(constraint)) dynamics->work.changes.items[constraint->pair] |= CHANGE_CRUSH;
    }
}

// What takes a substep's impulses to the ones that are kept. A blow in the last substep is no load that will last.
// Joints keep all of theirs, which their links' contacts must balance, so those lose only what the whole step did not
// give.
ALWAYS_INLINE Wide warm_start_scale(const Solver *solver, const ContactBlock *block, uint32_t lane, ContactForm form) {
    Wide most = w_mul(ROW(impulse), w_splat(solver->jointed ? 1 : MAX_WARM_START / (float)solver->sim->substeps));
    return w_min(w_div(most, w_max(total_normal_impulse(block, lane, form), w_splat(1e-18F))),
                 w_splat(solver->multiple));
}

static void store_rolling_impulses(const Solver *solver, const ContactBlock *block, uint32_t lane, Wide multiple) {
    float impulses[2][LANES];
    for (uint32_t k = 0; k < 2; k++) w_store(impulses[k], w_mul(ROW(rolling_impulses[k]), multiple));
    uint32_t resisting = m_bits(w_greater(ROW(rolling_resistance), w_zero())) & accepted_lanes(&block->lanes) >> lane;
    for (; resisting; resisting &= resisting - 1) {
        ContactExtras *extras = extras_of_lane(solver, &block->lanes, lane + lowest_bit(resisting));
        for (uint32_t k = 0; k < 2; k++) extras->rolling_impulses[k] = impulses[k][lowest_bit(resisting)];
    }
}

ALWAYS_INLINE void store_contacts(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form) {
    float *const *records = block->lanes.records + lane;
    Wide multiple = warm_start_scale(solver, block, lane, form);
    Wide separations[CONTACT_POINTS], normal_impulses[CONTACT_POINTS], least = w_splat(NO_SEPARATION),
                                                                       closing = w_zero();
    UNROLL for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        separations[i] = i < form.points ? ROW(points[i].separation) : w_splat(NO_SEPARATION);
        normal_impulses[i] = i < form.points ? w_mul(ROW(points[i].normal_impulse), multiple) : w_zero();
        least = w_min(least, separations[i]);
        if (i < form.points)
            closing = w_max(closing, w_select(point_was_hit(solver, block, lane, i), ROW(closing[i]), w_zero()));
    }
    Wide3 friction = {ROW(friction_impulses[0]), ROW(friction_impulses[1]), form.points > 1 ? ROW(twist) : w_zero()};
    SCATTER8(records, Contact, separations, four_of(separations), normal_impulses, four_of(normal_impulses));
    SCATTER8(records, Contact, friction_impulses, w4_of(w3_scale(friction, multiple), ROW(impulse)), arm,
             w4_of(ROW3(b.arm), closing));
    if (block->lanes.options & LANES_ROLL) store_rolling_impulses(solver, block, lane, multiple);
    note_contact_changes(solver, block, lane, least, closing);
}

#endif
