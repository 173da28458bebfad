// Bounces, and writes a block's contacts back.
#ifndef DYNAMICS_CONTACT_FINISH_WIDE_H
#define DYNAMICS_CONTACT_FINISH_WIDE_H

#include "dynamics/contact_rows.wide.h"
#include "dynamics/narrow.h"

// Enough for the four corners of a box that lands flat to leave together.
enum { BOUNCE_SWEEPS = 12 };

// A point that the solver stopped, even if something else has since lifted it.
ALWAYS_INLINE Mask point_was_hit(const Solver *solver, const ContactBlock *block, uint32_t lane, uint32_t i) {
    Wide reach = w_mul(w_max(ROW(closing[i]), w_zero()), w_all(solver->sim->step.seconds + solver->seconds));
    return w_less(ROW(points[i].first_gap), w_add(reach, w_all(TOUCH_ENDS)));
}

// The speed to leave at. It is the speed that a free fall would have had at this gap, so that no height is gained.
ALWAYS_INLINE Wide bounce_speed(const ContactBlock *block, uint32_t lane, uint32_t i) {
    Wide fall = w_mul(ROW(falling), w_sub(ROW(points[i].gap), ROW(points[i].first_gap)));
    Wide square = w_add_mul(w_add(fall, fall), ROW(closing[i]), ROW(closing[i]));
    return w_mul(ROW(bounce), w_sqrt(w_max(square, w_zero())));
}

static void bounce_contacts(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form) {
    WideTwist a = gather_a(block, lane, form), b = gather_twist(&block->lanes, 1, lane);
    Wide3 speeds = normal_coordinates(contact_axes(block, lane), relative_twist(block, lane, form, a, b));
    Mask pressed = m_and(w_greater(ROW(bounce), w_zero()), w_greater(ROW(impulse), w_zero()));
    Wide lack[MANIFOLD_POINTS], mass[MANIFOLD_POINTS], impulses[MANIFOLD_POINTS] = {0}, total = w_zero();
    for (uint32_t i = 0; i < form.points; i++) {
        Mask hit = m_and(m_and(pressed, point_was_hit(solver, block, lane, i)),
                         w_greater_equal(ROW(closing[i]), w_all(LEAST_BOUNCE_SPEED)));
        hit = m_and(hit,
                    w_less(ROW(points[i].gap), w_add_mul(w_all(TOUCH_ENDS), ROW(closing[i]), w_all(solver->seconds))));
        lack[i] = w_sub(bounce_speed(block, lane, i), at_point(block, lane, form, i, speeds));
        mass[i] = w_select(hit, w_div(ROW(points[i].mass), w_all(solver->contact.share)), w_zero());
    }
    for (uint32_t sweep = 0; sweep < (form.points > 1 ? BOUNCE_SWEEPS : 1); sweep++) {
        for (uint32_t i = 0; i < form.points; i++) {
            Wide left = lack[i];
            for (uint32_t k = 0; k < form.points; k++)
                if (k != i)
                    left =
                        w_sub_mul(left, ROW(point_from_point[point_pair(max_u32(i, k), min_u32(i, k))]), impulses[k]);
            impulses[i] = w_max(w_mul(mass[i], left), w_zero());
        }
    }
    apply_loads(block, lane, form, a, b, impulses);
    for (uint32_t i = 0; i < form.points; i++) total = w_add(total, impulses[i]);
    SET_ROW(impulse, w_add(ROW(impulse), total));
    // What has bounced bears nothing in the next step.
    Mask left = w_greater(total, w_zero());
    for (uint32_t i = 0; i < form.points; i++) SET_ROW(points[i].load, w_select(left, w_zero(), ROW(points[i].load)));
    for (uint32_t k = 0; k < 2; k++) SET_ROW(rubs[k], w_select(left, w_zero(), ROW(rubs[k])));
}

// A body that something far heavier presses into the level must be swept, or it could be pressed through.
static void note_sunken_body(const Simulation *sim, const Link *link) {
    Dynamics *dynamics = sim->dynamics;
    if (link->a < SIDE_MOVER) return;
    float radius = dynamics->rigids.items[dynamics->awake.items[link->b]].inner_radius;
    if (least_of(dynamics->contacts.items[link->id].gaps, MANIFOLD_POINTS) < -FAST_SHARE * radius)
        dynamics->work.outcomes.items[link->b].flags |= OUTCOME_FAST;
}

ALWAYS_INLINE void store_contacts(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form) {
    float *const *records = block->lanes.records + lane;
    Wide gaps[MANIFOLD_POINTS], loads[MANIFOLD_POINTS], least = w_all(NO_GAP), closing = w_zero();
    UNROLL for (uint32_t i = 0; i < MANIFOLD_POINTS; i++) {
        gaps[i] = i < form.points ? ROW(points[i].gap) : w_all(NO_GAP);
        loads[i] = i < form.points ? ROW(points[i].load) : w_zero();
        least = w_min(least, gaps[i]);
        if (i < form.points)
            closing = w_max(closing, w_select(point_was_hit(solver, block, lane, i), ROW(closing[i]), w_zero()));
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
        pressed | m_bits(w_less(least, w_all(TOUCH_BEGINS))) | (touched & m_bits(w_less(least, w_all(TOUCH_ENDS))));
    for (uint32_t sunk = m_bits(w_less(least, w_all(-TOUCH_BEGINS))) & ((1U << count) - 1); sunk; sunk &= sunk - 1)
        note_sunken_body(solver->sim, block->lanes.links[lane + lowest_bit(sunk)]);
    uint32_t news = touches ^ touched;
    if (solver->reports_impacts) news |= pressed & m_bits(w_greater(closing, w_all(LEAST_IMPACT_SPEED)));
    for (news &= (1U << count) - 1; news; news &= news - 1) {
        const Link *link = block->lanes.links[lane + lowest_bit(news)];
        dynamics->contact_tags.items[link->id].touching = touches >> lowest_bit(news) & 1;
        dynamics->work.news.items[link->pair] = NEWS_TOUCH;
    }
}

#endif
