#include "dynamics/contacts/pairs.h"

#include "space/rules/filter.h"

bool pair_is_wanted(const StepContext *sim, uint32_t a, uint32_t b) {
    const Dynamics *dynamics = sim->dynamics;
    if (!space_bodies_collide(sim->space, a, b)) return false;
    if (dynamics->joint_count == 0) return true;
    // The level may hold any number of joints, so look from the dynamic side.
    uint32_t own = space_body(sim->space, a)->type == THUD_DYNAMIC ? a : b, other = own == a ? b : a;
    for (uint32_t end = rigid_of(sim, own)->first_joint; end != NO_INDEX; end = dynamics->joint_ends.items[end].next)
        if (joint_partner(dynamics, end) == other && !(dynamics->joint_tags.items[end / 2].flags & JOINT_COLLIDES))
            return false;
    return true;
}

uint32_t pair_between(const Dynamics *dynamics, uint32_t a, uint32_t b) {
    const Rigid *rigids = dynamics->rigids.items;
    uint32_t own = rigids[a].pair_count <= rigids[b].pair_count ? a : b, other = own == a ? b : a;
    for (uint32_t end = rigids[own].first_pair; end != NO_INDEX; end = dynamics->pair_ends.items[end].next)
        if (pair_partner(dynamics, end) == other) return end / 2;
    return NO_INDEX;
}

uint32_t drop_known_pairs(const Dynamics *dynamics, uint64_t *keys, uint32_t count) {
    if (dynamics->pairs.count == 0) return count;
    const Rigid *rigids = dynamics->rigids.items;
    uint64_t waiting[MAX_PAIR_KEYS];
    uint32_t ends[MAX_PAIR_KEYS], unknown = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Rigid *a = &rigids[keys[i] >> 32], *b = &rigids[(uint32_t)keys[i]];
        waiting[i] = keys[i];
        ends[i] = fetch_pair_end(dynamics, a->pair_count <= b->pair_count ? a->first_pair : b->first_pair);
    }
    for (uint32_t left = 0; count; count = left) {
        left = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t end = ends[i];
            if (end == NO_INDEX) {
                keys[unknown++] = waiting[i];
                continue;
            }
            const Pair *pair = &dynamics->pairs.items[end / 2];
            uint64_t key = waiting[left] = waiting[i];
            ends[left] = fetch_pair_end(dynamics, dynamics->pair_ends.items[end].next);
            left += pair_key(pair->a, pair->b) != key;
        }
    }
    return unknown;
}

bool pairs_reserve(const StepContext *sim, uint32_t more) {
    Dynamics *dynamics = sim->dynamics;
    Allocator *allocator = sim->space->allocator;
    size_t count = (size_t)dynamics->pairs.count + more;
    return ARRAY_RESERVE(allocator, dynamics->pairs, count) &&
           ARRAY_RESERVE(allocator, dynamics->pair_ends, 2 * count) &&
           ARRAY_RESERVE(allocator, dynamics->awake_pairs, count / 32 + 1);
}

static uint32_t take_pair(Dynamics *dynamics) {
    uint32_t index = dynamics->free_pair;
    if (index != NO_INDEX) {
        dynamics->free_pair = dynamics->pairs.items[index].b;
        return index;
    }
    index = dynamics->pairs.count++;
    dynamics->pair_ends.count += 2;
    if (index % 32 == 0) dynamics->awake_pairs.items[dynamics->awake_pairs.count++] = 0;
    return index;
}

static uint32_t pair_flags(const Body *a) {
    if (a->type == THUD_DYNAMIC) return PAIR_BOTH_DYNAMIC;
    return (a->type != THUD_STATIC ? PAIR_WITH_KINEMATIC : 0) | (a->type == THUD_CHARACTER ? PAIR_WITH_CHARACTER : 0);
}

void pair_create(const StepContext *sim, uint32_t a, uint32_t b) {
    Dynamics *dynamics = sim->dynamics;
    if (space_body(sim->space, b)->type != THUD_DYNAMIC ||
        (space_body(sim->space, a)->type == THUD_DYNAMIC &&
         rigid_of(sim, a)->outer_radius < rigid_of(sim, b)->outer_radius)) {
        SWAP(uint32_t, a, b);
    }
    uint32_t flags = pair_flags(space_body(sim->space, a));
    uint32_t index = take_pair(dynamics);
    dynamics->pairs.items[index] =
        (Pair){.a = a, .b = b, .contact = NO_INDEX, .flags = flags, .stamp = (uint32_t)sim->space->steps};
    list_insert(dynamics->pair_ends.items, &rigid_of(sim, a)->first_pair, 2 * index);
    list_insert(dynamics->pair_ends.items, &rigid_of(sim, b)->first_pair, 2 * index + 1);
    rigid_of(sim, a)->pair_count++;
    rigid_of(sim, b)->pair_count++;
    if (flags != PAIR_BOTH_DYNAMIC) rigid_of(sim, b)->flags &= ~(uint32_t)RIGID_CLEAR_OF_LEVEL;
    set_bit(&dynamics->awake_pairs, index);
}

void make_pairs_stale(const StepContext *sim, uint32_t body) {
    Dynamics *dynamics = sim->dynamics;
    for (uint32_t end = rigid_of(sim, body)->first_pair; end != NO_INDEX; end = dynamics->pair_ends.items[end].next) {
        dynamics->pairs.items[end / 2].slack = -1;
        dynamics->pairs.items[end / 2].stamp = (uint32_t)sim->space->steps;
    }
}

void report_parting(const StepContext *sim, const Pair *pair) {
    if (pair->flags & PAIR_TOUCHING)
        report_event(sim->space, THUD_EVENT_END,
                     &(Touch){.a = pair->a, .b = pair->b, .feature_a = NO_INDEX, .feature_b = NO_INDEX});
}

// It gives up on a long list, so that removing all of one takes linear time.
static void note_if_clear_of_level(const Dynamics *dynamics, Rigid *rigid) {
    enum { MAX_PAIRS_TO_WALK = 32 };
    if (rigid->pair_count > MAX_PAIRS_TO_WALK) return;
    for (uint32_t end = rigid->first_pair; end != NO_INDEX; end = dynamics->pair_ends.items[end].next)
        if (!(dynamics->pairs.items[end / 2].flags & PAIR_BOTH_DYNAMIC)) return;
    rigid->flags |= RIGID_CLEAR_OF_LEVEL;
}

void pair_destroy(const StepContext *sim, uint32_t index) {
    Dynamics *dynamics = sim->dynamics;
    Pair *pair = &dynamics->pairs.items[index];
    report_parting(sim, pair);
    for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next)
        dynamics->free_contacts.items[dynamics->free_contacts.count++] = id;
    list_remove(dynamics->pair_ends.items, &rigid_of(sim, pair->a)->first_pair, 2 * index);
    list_remove(dynamics->pair_ends.items, &rigid_of(sim, pair->b)->first_pair, 2 * index + 1);
    rigid_of(sim, pair->a)->pair_count--;
    rigid_of(sim, pair->b)->pair_count--;
    if (!(pair->flags & PAIR_BOTH_DYNAMIC)) note_if_clear_of_level(dynamics, rigid_of(sim, pair->b));
    clear_bit(&dynamics->awake_pairs, index);
    *pair = (Pair){.a = NO_INDEX, .b = dynamics->free_pair, .contact = NO_INDEX};
    dynamics->free_pair = index;
}

// They are gathered first, so that their cache misses overlap.
void visit_changed_pairs(const StepContext *sim, void (*visit)(const StepContext *sim, uint32_t pair)) {
    const Dynamics *dynamics = sim->dynamics;
    const Workspace *work = &dynamics->work;
    uint32_t changed[2 * PAIRS_IN_RUN], count = 0;
    for (uint32_t run = 0; run < work->pair_runs; run++) {
        for (uint32_t first = work->runs.items[run].first_item, at = first; at < first + PAIRS_IN_RUN; at += 8) {
            uint64_t eight = 0;
            memcpy(&eight, work->changes.items + at, sizeof eight);
            if (!eight) continue;
            for (uint32_t i = 0; i < 8; i++) {
                changed[count] = at + i;
                count += work->changes.items[at + i] != 0;
            }
        }
        if (count < PAIRS_IN_RUN / 2 && run + 1 < work->pair_runs) continue;
        for (uint32_t i = 0; i < count; i++) {
            const Pair *pair = &dynamics->pairs.items[changed[i]];
            if (pair->contact != NO_INDEX) PREFETCH(&dynamics->contact_tags.items[pair->contact]);
            if (!(work->changes.items[changed[i]] & CHANGE_APART)) continue;
            PREFETCH(&dynamics->pair_ends.items[2 * (size_t)changed[i]]);
            PREFETCH(&rigid_of(sim, pair->a)->pair_count);
            PREFETCH(&rigid_of(sim, pair->b)->pair_count);
        }
        for (uint32_t i = 0; i < count; i++) visit(sim, changed[i]);
        count = 0;
    }
}
