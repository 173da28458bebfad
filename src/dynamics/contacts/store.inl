// Writes a block's contacts back.
#ifndef DYNAMICS_CONTACTS_STORE_INL
#define DYNAMICS_CONTACTS_STORE_INL

#include "dynamics/contacts/contact_rows.wide.h"
#include "dynamics/contacts/narrow.h"

// A point that the solver stopped, even if something else has since lifted it.
ALWAYS_INLINE Mask point_was_hit(const Solver *solver, const ContactBlock *block, uint32_t lane, uint32_t i) {
    Wide reach = w_mul(w_max(ROW(points[i].closing), w_zero()), w_splat(solver->sim->step.seconds + solver->seconds));
    return w_less(ROW(points[i].first_gap), w_add(reach, w_splat(TOUCH_ENDS)));
}

// A body that something far heavier presses into the level must be swept, or it could be pressed through.
static void note_sunken_body(const StepContext *sim, const Link *link) {
    Dynamics *dynamics = sim->dynamics;
    if (link->a < SIDE_MOVER) return;
    float radius = dynamics->rigids.items[dynamics->awake.items[link->b]].inner_radius;
    if (least_of(dynamics->contacts.items[link->id].gaps, MANIFOLD_POINTS) < -FAST_SHARE * radius)
        dynamics->work.outcomes.items[link->b].flags |= OUTCOME_FAST;
}

ALWAYS_INLINE void store_contacts(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form) {
    float *const *records = block->lanes.records + lane;
    Wide gaps[MANIFOLD_POINTS], loads[MANIFOLD_POINTS], least = w_splat(NO_GAP), closing = w_zero();
    UNROLL for (uint32_t i = 0; i < MANIFOLD_POINTS; i++) {
        gaps[i] = i < form.points ? ROW(points[i].gap) : w_splat(NO_GAP);
        loads[i] = i < form.points ? ROW(points[i].load) : w_zero();
        least = w_min(least, gaps[i]);
        if (i < form.points)
            closing = w_max(closing, w_select(point_was_hit(solver, block, lane, i), ROW(points[i].closing), w_zero()));
    }
    Wide impulse = ROW(impulse);
    Wide4 rolls = {w_zero(), w_zero(), w_zero(), closing};
    if (block->lanes.rolls) rolls = (Wide4){ROW(rolls[0]), ROW(rolls[1]), ROW(rolling_resistance), closing};
    SCATTER(records, Contact, gaps, ((Wide4){gaps[0], gaps[1], gaps[2], gaps[3]}));
    SCATTER(records, Contact, loads, ((Wide4){loads[0], loads[1], loads[2], loads[3]}));
    SCATTER(records, Contact, rubs,
            ((Wide4){ROW(rubs[0]), ROW(rubs[1]), form.points > 1 ? ROW(twist) : w_zero(), impulse}));
    SCATTER(records, Contact, rolls, rolls);

    Dynamics *dynamics = solver->sim->dynamics;
    uint32_t pressed = m_bits(w_greater(impulse, w_zero())), touched = 0,
             count = min_u32(block->lanes.count - lane, LANES);
    for (uint32_t i = 0; i < count; i++) touched |= (uint32_t)block->lanes.links[lane + i]->touching << i;
    uint32_t touches =
        pressed | m_bits(w_less(least, w_splat(TOUCH_BEGINS))) | (touched & m_bits(w_less(least, w_splat(TOUCH_ENDS))));
    for (uint32_t sunk = m_bits(w_less(least, w_splat(-TOUCH_BEGINS))) & ((1U << count) - 1); sunk; sunk &= sunk - 1)
        note_sunken_body(solver->sim, block->lanes.links[lane + lowest_bit(sunk)]);
    uint32_t news = touches ^ touched;
    if (solver->reports_impacts) news |= pressed & m_bits(w_greater(closing, w_splat(MIN_IMPACT_SPEED)));
    for (news &= (1U << count) - 1; news; news &= news - 1) {
        const Link *link = block->lanes.links[lane + lowest_bit(news)];
        dynamics->contact_tags.items[link->id].touching = touches >> lowest_bit(news) & 1;
        dynamics->work.news.items[link->pair] = NEWS_TOUCH;
    }
}

#endif
