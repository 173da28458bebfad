// Writes a block's contacts back.
#ifndef DYNAMICS_CONTACTS_STORE_INL
#define DYNAMICS_CONTACTS_STORE_INL

#include "dynamics/contacts/contact_rows.wide.h"
#include "dynamics/contacts/narrow.h"

// A point that the solver stopped, even if something else has since lifted it.
ALWAYS_INLINE Mask point_was_hit(const Solver *solver, const ContactBlock *block, uint32_t lane, uint32_t i) {
    Wide reach = w_mul(w_max(ROW(points[i].closing), w_zero()), w_splat(solver->sim->step.seconds + solver->seconds));
    return w_less(ROW(points[i].first_separation), w_add(reach, w_splat(TOUCH_ENDS)));
}

// A body that something far heavier presses into the level must be swept, or it could be pressed through.
static void note_sunken_body(const StepContext *sim, const ConstraintRef *constraint) {
    Dynamics *dynamics = sim->dynamics;
    if (constraint->a < SIDE_KINEMATIC) return;
    float radius = dynamics->rigids.items[dynamics->awake.items[constraint->b]].inner_radius;
    if (min_of(dynamics->contacts.items[constraint->id].separations, MANIFOLD_POINTS) < -FAST_SHARE * radius)
        dynamics->work.results.items[constraint->b].flags |= RESULT_FAST;
}

ALWAYS_INLINE void store_contacts(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form) {
    float *const *records = block->lanes.records + lane;
    Wide separations[MANIFOLD_POINTS], normal_impulses[MANIFOLD_POINTS], least = w_splat(NO_SEPARATION),
                                                                         closing = w_zero();
    UNROLL for (uint32_t i = 0; i < MANIFOLD_POINTS; i++) {
        separations[i] = i < form.points ? ROW(points[i].separation) : w_splat(NO_SEPARATION);
        normal_impulses[i] = i < form.points ? ROW(points[i].normal_impulse) : w_zero();
        least = w_min(least, separations[i]);
        if (i < form.points)
            closing = w_max(closing, w_select(point_was_hit(solver, block, lane, i), ROW(points[i].closing), w_zero()));
    }
    Wide impulse = ROW(impulse);
    Wide4 rolling_impulses = {w_zero(), w_zero(), w_zero(), closing};
    if (block->lanes.rolls)
        rolling_impulses =
            (Wide4){ROW(rolling_impulses[0]), ROW(rolling_impulses[1]), ROW(rolling_resistance), closing};
    SCATTER(records, Contact, separations, ((Wide4){separations[0], separations[1], separations[2], separations[3]}));
    SCATTER(records, Contact, normal_impulses,
            ((Wide4){normal_impulses[0], normal_impulses[1], normal_impulses[2], normal_impulses[3]}));
    SCATTER(records, Contact, friction_impulses,
            ((Wide4){ROW(friction_impulses[0]), ROW(friction_impulses[1]), form.points > 1 ? ROW(twist) : w_zero(),
                     impulse}));
    SCATTER(records, Contact, rolling_impulses, rolling_impulses);

    Dynamics *dynamics = solver->sim->dynamics;
    uint32_t pressed = m_bits(w_greater(impulse, w_zero())), touched = 0,
             count = min_u32(block->lanes.count - lane, LANES);
    for (uint32_t i = 0; i < count; i++) touched |= (uint32_t)block->lanes.constraints[lane + i]->touching << i;
    uint32_t touches =
        pressed | m_bits(w_less(least, w_splat(TOUCH_BEGINS))) | (touched & m_bits(w_less(least, w_splat(TOUCH_ENDS))));
    for (uint32_t sunk = m_bits(w_less(least, w_splat(-TOUCH_BEGINS))) & ((1U << count) - 1); sunk; sunk &= sunk - 1)
        note_sunken_body(solver->sim, block->lanes.constraints[lane + lowest_bit(sunk)]);
    uint32_t changes = touches ^ touched;
    if (solver->reports_impacts) changes |= pressed & m_bits(w_greater(closing, w_splat(MIN_IMPACT_SPEED)));
    for (changes &= (1U << count) - 1; changes; changes &= changes - 1) {
        const ConstraintRef *constraint = block->lanes.constraints[lane + lowest_bit(changes)];
        dynamics->contact_tags.items[constraint->id].touching = touches >> lowest_bit(changes) & 1;
        dynamics->work.changes.items[constraint->pair] = CHANGE_TOUCH;
    }
}

#endif
