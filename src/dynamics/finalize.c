// After the solver: new boxes, events, sleep and broken joints.
#include "dynamics/contacts/narrow.h"

static Touch touch_of_contact(const StepContext *sim, const Pair *pair, uint32_t id) {
    const Contact *contact = &sim->dynamics->contacts.items[id];
    const ContactTag *tag = &sim->dynamics->contact_tags.items[id];
    Vec3 point = v3_add(space_body(sim->space, pair->b)->centre, contact->arm);
    return (Touch){pair->a, pair->b,         tag->feature_a,         tag->feature_b,
                   point,   contact->normal, contact->closing_speed, contact->impulse};
}

// The pair's hardest-pressed contact, with the impulse of them all. False if none touches.
static bool touch_of_pair(const StepContext *sim, const Pair *pair, Touch *touch) {
    const Dynamics *dynamics = sim->dynamics;
    uint32_t hardest = NO_INDEX;
    float total = 0;
    for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next) {
        if (!dynamics->contact_tags.items[id].touching) continue;
        total += dynamics->contacts.items[id].impulse;
        if (hardest == NO_INDEX || dynamics->contacts.items[id].impulse > dynamics->contacts.items[hardest].impulse)
            hardest = id;
    }
    if (hardest == NO_INDEX) return false;
    *touch = touch_of_contact(sim, pair, hardest);
    touch->impulse = total;
    return true;
}

void report_parting(const StepContext *sim, const Pair *pair) {
    if (pair->flags & PAIR_TOUCHING)
        report_event(sim->space, THUD_EVENT_END,
                     &(Touch){.a = pair->a, .b = pair->b, .feature_a = NO_INDEX, .feature_b = NO_INDEX});
}

static void report_impacts(const StepContext *sim, const Pair *pair) {
    for (uint32_t id = pair->contact; id != NO_INDEX; id = sim->dynamics->contact_tags.items[id].next) {
        Touch touch = touch_of_contact(sim, pair, id);
        if (touch.impulse > 0 && touch.speed > MIN_IMPACT_SPEED) report_event(sim->space, THUD_EVENT_IMPACT, &touch);
    }
}

static bool is_touching(const Dynamics *dynamics, const Pair *pair) {
    for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next)
        if (dynamics->contact_tags.items[id].touching) return true;
    return false;
}

static void report_pair(const StepContext *sim, uint32_t index) {
    Pair *pair = &sim->dynamics->pairs.items[index];
    bool touches = is_touching(sim->dynamics, pair), touched = pair->flags & PAIR_TOUCHING;
    Touch touch;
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
}

// Pairs that must be reported though nothing about them changed.
static void mark_lasting_touches(const StepContext *sim) {
    Dynamics *dynamics = sim->dynamics;
    Workspace *work = &dynamics->work;
    bool stays = space_may_want(sim->space, THUD_EVENT_STAY);
    if (!stays && !(sim->space->broad.occupied & IN_CHARACTERS)) return;
    for (uint32_t i = 0; i < work->contacts_solved; i++) {
        const ConstraintRef *constraint = &work->found_constraints.items[i];
        if (stays ||
            (constraint->a >= SIDE_KINEMATIC && (dynamics->pairs.items[constraint->pair].flags & PAIR_WITH_CHARACTER)))
            work->changes.items[constraint->pair] = CHANGE_TOUCH;
    }
}

// The solver has stopped the body. What its contacts and joints carried may not be finite, and must not carry on.
static void reset_runaway(const StepContext *sim, uint32_t body) {
    Dynamics *dynamics = sim->dynamics;
    for (uint32_t end = rigid_of(sim, body)->first_pair; end != NO_INDEX; end = dynamics->pair_ends.items[end].next) {
        Pair *pair = &dynamics->pairs.items[end / 2];
        pair->slack = -1;
        for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next) {
            Contact *contact = &dynamics->contacts.items[id];
            *contact = (Contact){.normal = contact->normal, .arm = contact->arm, .arm_a = contact->arm_a};
        }
    }
    for (uint32_t end = rigid_of(sim, body)->first_joint; end != NO_INDEX; end = dynamics->joint_ends.items[end].next) {
        Joint *joint = &dynamics->joints.items[end / 2];
        memset(joint->impulses, 0, sizeof joint->impulses);
        memset(joint->drives, 0, sizeof joint->drives);
        joint->force = joint->torque = v3_splat(0);
        joint->coordinate = 0;
    }
    report_body_event(sim->space, THUD_EVENT_RUNAWAY, body);
}

void dynamics_finalize(const StepContext *sim) {
    Dynamics *dynamics = sim->dynamics;
    uint32_t seen = 0;
    for (uint32_t slot = 0; slot < dynamics->awake.count; slot++) {
        const BodyResult *result = &dynamics->work.results.items[slot];
        uint32_t body = dynamics->awake.items[slot];
        seen |= result->flags;
        if (result->flags & RESULT_NEW_BOX) space_set_box(sim->space, body, result->box);
        if (result->flags & RESULT_RUNAWAY) reset_runaway(sim, body);
    }
    mark_lasting_touches(sim);
    visit_changed_pairs(sim, report_pair);
    if (seen & RESULT_RESTED) sleep_rested_islands(sim);
    reorder_awake_records(sim);
    break_joints(sim);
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
