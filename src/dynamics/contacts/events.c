// What the game hears of contacts.
#include "dynamics/contacts/pairs.h"
#include "dynamics/stages.h"

static Touch touch_of_contact(const Dynamics *dynamics, const Space *space, const Pair *pair, uint32_t id) {
    const Contact *contact = &dynamics->contacts.items[id];
    const ContactTag *tag = &dynamics->contact_tags.items[id];
    // A body that has bounced is no longer where it touched.
    bool parted = min_of(contact->separations, CONTACT_POINTS) > TOUCH_ENDS;
    Vec3 point = v3_add(space_body(space, parted ? pair->a : pair->b)->centre, parted ? contact->arm_a : contact->arm);
    return (Touch){pair->a, pair->b,         tag->feature_a,         tag->feature_b,
                   point,   contact->normal, contact->closing_speed, contact->impulse};
}

// The pair's hardest-pressed contact, with the impulse of them all. False if none touches.
static bool touch_of_pair(const StepContext *sim, const Pair *pair, Touch *touch) {
    const Dynamics *dynamics = sim->dynamics;
    uint32_t hardest = NO_INDEX;
    float total = 0;
    for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next) {
        if (!(dynamics->contact_tags.items[id].flags & CONTACT_TOUCHED)) continue;
        total += dynamics->contacts.items[id].impulse;
        if (hardest == NO_INDEX || dynamics->contacts.items[id].impulse > dynamics->contacts.items[hardest].impulse)
            hardest = id;
    }
    if (hardest == NO_INDEX) return false;
    *touch = touch_of_contact(sim->dynamics, sim->space, pair, hardest);
    touch->impulse = total;
    return true;
}

static void report_impacts(const StepContext *sim, const Pair *pair) {
    for (uint32_t id = pair->contact; id != NO_INDEX; id = sim->dynamics->contact_tags.items[id].next) {
        Touch touch = touch_of_contact(sim->dynamics, sim->space, pair, id);
        if (touch.impulse > 0 && touch.speed > MIN_IMPACT_SPEED) report_event(sim->space, THUD_EVENT_IMPACT, &touch);
    }
}

static bool is_touching(const Dynamics *dynamics, const Pair *pair) {
    for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next)
        if (dynamics->contact_tags.items[id].flags & CONTACT_TOUCHED) return true;
    return false;
}

static void report_pair(const StepContext *sim, uint32_t index) {
    Pair *pair = &sim->dynamics->pairs.items[index];
    bool touches = is_touching(sim->dynamics, pair), touched = pair->flags & PAIR_TOUCHING;
    Touch touch;
    bool crushes = sim->dynamics->work.changes.items[index] & CHANGE_CRUSH;
    sim->dynamics->work.changes.items[index] = 0;
    if (pair->a == NO_INDEX) return;
    if (pair->flags & PAIR_WITH_CHARACTER) {
        // The character reports its own touches too, so the queue keeps track of this pair.
        if (touch_of_pair(sim, pair, &touch)) report_touch(sim->space, &touch);
    } else if (touches) {
        thud_event_kind kind = touched ? THUD_EVENT_STAY : THUD_EVENT_BEGIN;
        if (space_may_want(sim->space, kind) && touch_of_pair(sim, pair, &touch))
            report_event(sim->space, kind, &touch);
        pair->flags |= PAIR_TOUCHING;
    } else {
        report_parting(sim, pair);
        pair->flags &= ~(uint32_t)PAIR_TOUCHING;
    }
    if (touches && space_may_want(sim->space, THUD_EVENT_IMPACT)) report_impacts(sim, pair);
    if (crushes && touch_of_pair(sim, pair, &touch)) report_event(sim->space, THUD_EVENT_CRUSHED, &touch);
}

// Pairs that must be reported though nothing about them changed.
static void mark_lasting_touches(const StepContext *sim) {
    Dynamics *dynamics = sim->dynamics;
    Workspace *work = &dynamics->work;
    bool stays = space_may_want(sim->space, THUD_EVENT_STAY);
    if (!stays && !(sim->space->broad.occupied & IN_CHARACTERS)) return;
    for (uint32_t i = 0; i < work->contacts_solved; i++) {
        const ConstraintRef *constraint = &work->found_constraints.items[i];
        if (stays || (dynamics->pairs.items[constraint->pair].flags & PAIR_WITH_CHARACTER))
            work->changes.items[constraint->pair] |= CHANGE_TOUCH;
    }
}

void report_contacts(const StepContext *sim) {
    mark_lasting_touches(sim);
    visit_changed_pairs(sim, report_pair);
}

void dynamics_visit_touches(const Dynamics *dynamics, const Space *space, uint32_t body, TouchVisitor visit,
                            void *context) {
    for (uint32_t end = dynamics->rigids.items[body].first_pair; end != NO_INDEX;
         end = dynamics->pair_ends.items[end].next) {
        const Pair *pair = &dynamics->pairs.items[end / 2];
        for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next) {
            Touch touch = touch_of_contact(dynamics, space, pair, id);
            if (dynamics->contact_tags.items[id].flags & CONTACT_TOUCHED) visit(context, &touch);
        }
    }
}

void dynamics_visit_contacts(const Dynamics *dynamics, const Space *space, ContactVisitor visit, void *context) {
    for (uint32_t index = 0; index < dynamics->pairs.count; index++) {
        const Pair *pair = &dynamics->pairs.items[index];
        for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next) {
            const Contact *contact = &dynamics->contacts.items[id];
            for (uint32_t i = 0; i < dynamics->contact_tags.items[id].points; i++)
                if (contact->separations[i] < TOUCH_ENDS)
                    visit(context, v3_add(space_body(space, pair->b)->centre, contact_point(contact, i)),
                          contact->normal, contact->normal_impulses[i]);
        }
    }
}
