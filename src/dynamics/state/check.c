// Checks the lists and indices of rigid bodies, pairs, contacts and joints.
#include "dynamics/joints/presets.h"
#include "dynamics/state/state.h"

static const char *rigid_fault(const Body *body, const Rigid *rigid, const BodyMotion *motion) {
    if (rigid->linear_damping < 0 || rigid->angular_damping < 0 || rigid->locks > 2 * THUD_LOCK_TURN_Z - 1 ||
        rigid->refinement > MAX_REFINEMENT || rigid->strain_steps < -1000 || rigid->strain_steps > 1000 ||
        rigid->exact_steps < NEWLY_JOINED || !is_saved_direction(rigid->long_axis) ||
        !is_saved_direction(rigid->position_error) || !is_saved_speed(motion->translation) ||
        !is_saved_speed(motion->next_translation) || !is_between(motion->rotation, 0, SAVED_SPEED) ||
        !is_between(motion->next_rotation, 0, SAVED_SPEED))
        return "one has a number out of range";
    if (body->type != THUD_DYNAMIC)
        return rigid->flags & RIGID_CROWDED && !(rigid->flags & RIGID_IN_PAIR_QUEUE) ? "a flag is wrong" : NULL;
    bool sized = is_between(rigid->inner_radius, 0, SAVED_REACH) &&
                 is_between(rigid->outer_radius, FLT_MIN, SAVED_REACH) &&
                 is_between(rigid->rotation_radius, 0, SAVED_REACH) && is_between(rigid->rounding, 0, SAVED_REACH) &&
                 is_saved_point(rigid->core_centre) && is_saved_point(rigid->core_half);
    return sized ? NULL : "one has a size out of range";
}

static bool is_listed(const Indices *list, uint32_t slot, uint32_t body) {
    return slot < list->count && list->items[slot] == body;
}

// Takes the flag off each listed body, to see that none is listed twice or left out, and then puts it back.
static bool searchers_are_whole(const Dynamics *dynamics) {
    Rigid *rigids = dynamics->rigids.items;
    const Indices *searchers = &dynamics->searchers;
    for (uint32_t i = 0; i < searchers->count; i++) {
        uint32_t body = searchers->items[i];
        if (body >= dynamics->rigids.count || !(rigids[body].flags & RIGID_IN_PAIR_QUEUE)) return false;
        rigids[body].flags &= ~(uint32_t)RIGID_IN_PAIR_QUEUE;
    }
    for (uint32_t i = 0; i < dynamics->rigids.count; i++)
        if (rigids[i].flags & RIGID_IN_PAIR_QUEUE) return false;
    for (uint32_t i = 0; i < searchers->count; i++) rigids[searchers->items[i]].flags |= RIGID_IN_PAIR_QUEUE;
    return true;
}

static const char *rigids_fault(const Dynamics *dynamics, const Space *space) {
    uint32_t count = space->bodies.count, listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = space_body(space, i);
        const char *fault = rigid_fault(body, &dynamics->rigids.items[i], &dynamics->motions.items[i]);
        if (fault) return fault;
        bool awake = body->type == THUD_DYNAMIC && (body->flags & BODY_AWAKE);
        bool mover = body->type == THUD_CHARACTER || (body->type == THUD_KINEMATIC && !(body->flags & BODY_SENSOR));
        uint32_t slot = dynamics->slots.items[i];
        if (awake   ? !is_listed(&dynamics->awake, slot, i)
            : mover ? !is_listed(&dynamics->movers, slot ^ SLOT_OF_KINEMATIC, i)
                    : slot != NO_INDEX)
            return "one is in the wrong list";
        listed += awake || mover;
    }
    if (listed != (uint64_t)dynamics->awake.count + dynamics->movers.count) return "a list is too long";
    return searchers_are_whole(dynamics) ? NULL : "the queue of pair searches is broken";
}

// Pairs and joints are both edges between bodies, in the same kind of lists.
typedef struct SavedEdges {
    const Dynamics *dynamics;
    const Space *space;
    bool joints;
    uint32_t count, first_free;
    const ListNode *ends;
    uint32_t end_count;
    const Indices *awake;
} SavedEdges;

// The body at one end. A free edge has NO_INDEX at one end, and the next free edge at the other.
static uint32_t body_at_end(const SavedEdges *edges, uint32_t end) {
    const Dynamics *dynamics = edges->dynamics;
    if (edges->joints) return end & 1 ? dynamics->joint_tags.items[end / 2].b : dynamics->joint_tags.items[end / 2].a;
    return end & 1 ? dynamics->pairs.items[end / 2].b : dynamics->pairs.items[end / 2].a;
}

static bool edge_is_free(const SavedEdges *edges, uint32_t index) {
    return body_at_end(edges, 2 * index + edges->joints) == NO_INDEX;
}

// Since each end names the one before it, a list that passes has no loop.
static bool count_listed_ends(const SavedEdges *edges, uint32_t body, uint32_t *count) {
    const Rigid *rigid = &edges->dynamics->rigids.items[body];
    uint32_t previous = NO_INDEX, length = 0;
    for (uint32_t end = edges->joints ? rigid->first_joint : rigid->first_pair; end != NO_INDEX; length++) {
        if (end >= edges->end_count || edge_is_free(edges, end / 2) || body_at_end(edges, end) != body ||
            edges->ends[end].previous != previous)
            return false;
        previous = end;
        end = edges->ends[end].next;
    }
    *count += length;
    return edges->joints || length == rigid->pair_count;
}

static const char *edges_fault(const SavedEdges *edges, uint32_t *in_use) {
    const Space *space = edges->space;
    if (edges->end_count != 2 * (uint64_t)edges->count || edges->awake->count != (edges->count + 31) / 32)
        return "the count is wrong";
    uint32_t ends = 0, listed = 0;
    for (uint32_t i = 0; i < 32 * edges->awake->count; i++) {
        if (i >= edges->count || edge_is_free(edges, i)) {
            if (edges->awake->items[i / 32] >> i % 32 & 1) return "one that is gone is awake";
            continue;
        }
        uint32_t a = body_at_end(edges, 2 * i), b = body_at_end(edges, 2 * i + 1);
        if (a == b || !saved_body(space, b) || (a != NO_INDEX && !saved_body(space, a))) return "a body is missing";
        ++*in_use;
        ends += a == NO_INDEX ? 1 : 2;
    }
    for (uint32_t body = 0; body < space->bodies.count; body++)
        if (!count_listed_ends(edges, body, &listed)) return "a body's list is broken";
    uint32_t next = edges->first_free, unused = edges->count - *in_use;
    for (; unused && next < edges->count && edge_is_free(edges, next); unused--)
        next = body_at_end(edges, 2 * next + !edges->joints);
    return listed != ends || unused || next != NO_INDEX ? "a list is broken" : NULL;
}

static const char *pairs_fault(const Dynamics *d, const Space *space) {
    SavedEdges edges = {
        d, space, false, d->pairs.count, d->free_pair, d->pair_ends.items, d->pair_ends.count, &d->awake_pairs};
    uint32_t in_use = 0;
    const char *fault = edges_fault(&edges, &in_use);
    for (uint32_t i = 0; !fault && i < d->pairs.count; i++) {
        const Pair *pair = &d->pairs.items[i];
        if (pair->a == NO_INDEX) continue;
        const Body *a = space_body(space, pair->a);
        uint32_t kind = a->type == THUD_CHARACTER   ? PAIR_WITH_KINEMATIC | PAIR_WITH_CHARACTER
                        : a->type == THUD_KINEMATIC ? PAIR_WITH_KINEMATIC
                        : a->type == THUD_DYNAMIC   ? PAIR_BOTH_DYNAMIC
                                                    : 0;
        if (space_body(space, pair->b)->type != THUD_DYNAMIC || a->type == THUD_PROJECTILE ||
            (a->flags & BODY_SENSOR) ||
            (pair->flags & (PAIR_WITH_KINEMATIC | PAIR_WITH_CHARACTER | PAIR_BOTH_DYNAMIC)) != kind)
            fault = "one has bodies of the wrong types";
    }
    return fault;
}

static const char *contacts_fault(const Dynamics *dynamics) {
    uint32_t count = 0;
    if (dynamics->contacts.count != dynamics->contact_tags.count ||
        dynamics->contacts.count != dynamics->contact_extras.count)
        return "the count is wrong";
    for (uint32_t i = 0; i < dynamics->pairs.count; i++) {
        Pair *pair = &dynamics->pairs.items[i];
        for (uint32_t first = count, *link = &pair->contact; *link != NO_INDEX; count++) {
            if (pair->a == NO_INDEX || count == dynamics->contacts.count || count - first == MAX_MANIFOLDS)
                return "a pair has too many";
            ContactTag *tag = &dynamics->contact_tags.items[count];
            const Contact *contact = &dynamics->contacts.items[count];
            if (tag->points < 1 || tag->points > CONTACT_POINTS || !is_saved_direction(contact->normal) ||
                !is_saved_point(contact->arm) || contact->friction < 0 || !is_between(contact->restitution, 0, 1))
                return "one has a number out of range";
            const ContactExtras *extras = &dynamics->contact_extras.items[count];
            if (tag->flags > CONTACT_TAG_FLAGS ||
                (!(tag->flags & CONTACT_UNUSUAL) &&
                 (contact->restitution != 0 || memcmp(extras, &(ContactExtras){0}, sizeof *extras) != 0)))
                return "one has the wrong flags";
            *link = count;
            link = &tag->next;
        }
    }
    return count == dynamics->contacts.count ? NULL : "one has no pair";
}

static bool is_saved_axis(const JointAxis *axis) {
    const float amounts[] = {axis->motor_strength, axis->frequency, axis->damping,
                             axis->stiffness,      axis->damper,    axis->spring_strength};
    return axis->low <= axis->high && min_of(amounts, COUNT_OF(amounts)) >= 0;
}

static bool is_saved_joint(const JointTag *tag, const Joint *joint) {
    if (tag->type >= JOINT_TYPES || (tag->locked | tag->limited) > ALL_ROWS || (tag->flags & JOINT_BROKEN))
        return false;
    JointTag classified = *tag;
    Joint copy = *joint;
    joint_classify(&classified, &copy);
    for (uint32_t axis = 0; axis < JOINT_ROWS; axis++)
        if (!is_saved_axis(&joint->axes[axis])) return false;
    const float amounts[] = {joint->drive_frequency, joint->drive_damping, joint->drive_force, joint->drive_torque};
    return !memcmp(&classified, tag, sizeof *tag) && is_saved_rotation(joint->frame_a) &&
           is_saved_rotation(joint->frame_b) && is_saved_rotation(joint->drive_rotation) &&
           is_saved_point(joint->anchor_a) && is_saved_point(joint->anchor_b) && is_saved_point(joint->pulley_a) &&
           is_saved_point(joint->pulley_b) && is_saved_point(joint->drive_offset) &&
           is_between(joint->rest_length, 0, SAVED_SPEED) && is_between(joint->cone_angle, 0, THUD_PI) &&
           min_of(amounts, COUNT_OF(amounts)) >= 0;
}

static const char *forces_fault(const Dynamics *d, const Space *space) {
    uint32_t listed = 0;
    for (uint32_t i = 0; i < d->rigids.count; i++) {
        uint32_t slot = d->rigids.items[i].forced_slot;
        if (slot && (space_body(space, i)->type != THUD_DYNAMIC || !is_listed(&d->forced, slot - 1, i)))
            return "the list is broken";
        listed += slot > 0;
    }
    return listed == d->forced.count ? NULL : "the list is too long";
}

static const char *joints_fault(const Dynamics *d, const Space *space) {
    if (d->joints.count != d->joint_tags.count) return "the count is wrong";
    SavedEdges edges = {
        d, space, true, d->joints.count, d->free_joint, d->joint_ends.items, d->joint_ends.count, &d->awake_joints};
    uint32_t in_use = 0;
    const char *fault = edges_fault(&edges, &in_use);
    for (uint32_t i = 0; !fault && i < d->joints.count; i++) {
        const JointTag *tag = &d->joint_tags.items[i];
        if (!tag->generation || (tag->b != NO_INDEX && !is_saved_joint(tag, &d->joints.items[i])))
            fault = "one has a number out of range";
    }
    return fault || in_use == d->joint_count ? fault : "the count is wrong";
}

bool dynamics_check_loaded(Dynamics *dynamics, const Loading *loading) {
    // Each relies on those before it.
    return load_check(loading, "rigid bodies", rigids_fault(dynamics, loading->space)) &&
           load_check(loading, "forces", forces_fault(dynamics, loading->space)) &&
           load_check(loading, "pairs", pairs_fault(dynamics, loading->space)) &&
           load_check(loading, "contacts", contacts_fault(dynamics)) &&
           load_check(loading, "joints", joints_fault(dynamics, loading->space));
}
