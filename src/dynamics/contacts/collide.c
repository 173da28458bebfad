// Brings each awake pair's contacts up to date, and lists them for the solver.
#include "base/sort.h"
#include "dynamics/contacts/approach.h"
#include "dynamics/contacts/blows.h"
#include "dynamics/contacts/contact.h"
#include "dynamics/contacts/pairs.h"
#include "dynamics/contacts/stale.h"
#include "dynamics/sleep.h"
#include "dynamics/solver/constraint_list.h"
#include "dynamics/stages.h"

enum { SPARE_CONTACTS = 32, FETCH_STAGES = 4 };
// A few pairs can be most of a step, as with large compounds. Where there are too few runs to go round, the workers
// share each run, this many pairs at a time.
enum { SHARED_PAIRS = 4 };
// Workers take several runs at once only if each still gets this many turns.
enum { TURNS_A_WORKER = 16 };

typedef struct Collider {
    const StepContext *sim;
    bool run_by_run;
    Atomic constraints, taken, released;
} Collider;

static void release_contact(Collider *collider, uint32_t id) {
    collider->sim->dynamics->work.released_contacts.items[shared_add(&collider->released, 1)] = id;
}

// Gives the pair a contact for each manifold. False, with the pair as it was, if too few are free.
static bool gather_contact_ids(Collider *collider, Renewal *renewal) {
    const Dynamics *dynamics = collider->sim->dynamics;
    uint32_t held = 0, count = renewal->found.count, *ids = renewal->ids;
    for (uint32_t id = renewal->pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next, held++)
        renewal->old_ids[held] = ids[held] = id;
    renewal->old_count = held;
    while (held > count) release_contact(collider, ids[--held]);
    if (held == count) return true;
    const Indices *spare = &dynamics->free_contacts;
    uint32_t first = shared_add(&collider->taken, count - held), end = first + count - held;
    for (uint32_t i = first; i < min_u32(end, spare->count); i++) {
        uint32_t id = spare->items[spare->count - 1 - i];
        if (end > spare->count)
            release_contact(collider, id);
        else
            prefetch_contact(dynamics, ids[held++] = id);
    }
    return held == count;
}

static void prefetch_pair(const StepContext *sim, const Pair *pair) {
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t body = side ? pair->b : pair->a;
        prefetch_bytes(space_body(sim->space, body), 0, offsetof(Body, shape.geometry), false);
        PREFETCH(&rigid_of(sim, body)->inner_radius);
    }
    for (uint32_t id = pair->contact; id != NO_INDEX; id = sim->dynamics->contact_tags.items[id].next)
        prefetch_contact(sim->dynamics, id);
}

// A processor drops requests that come in a crowd, so each stage of a block asks for a part of the next one's records.
static void prefetch_pairs(const StepContext *sim, const uint32_t *indices, uint32_t count, uint32_t stage) {
    enum { SHARE = BLOCK / FETCH_STAGES };
    for (uint32_t i = stage * SHARE; i < min_u32((stage + 1) * SHARE, count); i++)
        prefetch_pair(sim, &sim->dynamics->pairs.items[indices[i]]);
}

// For up to BLOCK pairs, after which come `later` more.
static void update_contacts(Collider *collider, const uint32_t *indices, uint32_t count, uint32_t later) {
    const StepContext *sim = collider->sim;
    Dynamics *dynamics = sim->dynamics;
    ManifoldQuery queries[BLOCK];
    Renewal renewals[BLOCK], *in_contact[BLOCK];
    uint32_t served = 0, contact_count = 0;
    prefetch_pairs(sim, indices + count, later, 0);
    uint32_t query_count = DISPATCH(sim->space->simd, describe_queries)(sim, indices, count, renewals, queries);
    prefetch_pairs(sim, indices + count, later, 1);
    DISPATCH(sim->space->simd, find_many_manifolds)(queries, query_count);
    prefetch_pairs(sim, indices + count, later, 2);
    DISPATCH(sim->space->simd, review_manifolds)(sim, renewals, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!gather_contact_ids(collider, &renewals[i])) continue;
        served |= 1U << i;
        in_contact[contact_count] = &renewals[i];
        contact_count += renewals[i].found.count > 0;
    }
    prefetch_pairs(sim, indices + count, later, 3);
    note_hard_blows(sim, in_contact, contact_count);
    DISPATCH(sim->space->simd, make_contacts)(sim, in_contact, contact_count);
    for (; served; served &= served - 1) {
        uint32_t i = lowest_bit(served);
        Pair *kept = &dynamics->pairs.items[indices[i]];
        kept->contact = renewals[i].found.count ? renewals[i].ids[0] : NO_INDEX;
        kept->slack = renewals[i].found.clearance;
        kept->stamp = (uint32_t)sim->space->steps + 1;
        kept->hint = renewals[i].hint;
        if ((uint32_t)((kept->flags & PAIR_TOUCHING) != 0) & !renewals[i].touching)
            dynamics->work.changes.items[indices[i]] |= CHANGE_TOUCH;
    }
}

typedef struct StalePairs {
    Collider *collider;
    const uint32_t *indices;
} StalePairs;

static void update_stale_pairs(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const StalePairs *stale = context;
    for (uint32_t stage = 0; stage < FETCH_STAGES; stage++)
        prefetch_pairs(stale->collider->sim, stale->indices + begin, end - begin, stage);
    for (uint32_t first = begin; first < end; first += BLOCK) {
        uint32_t count = min_u32(end - first, BLOCK);
        update_contacts(stale->collider, stale->indices + first, count, end - first - count);
    }
}

// For a pair that has a sleeper.
static void note_sleeping_pair(const StepContext *sim, uint32_t index) {
    const Pair *pair = &sim->dynamics->pairs.items[index];
    bool disturbs = !(pair->flags & PAIR_WITH_CHARACTER) || kinematic_is_active(space_body(sim->space, pair->a));
    if (pair->contact != NO_INDEX && disturbs)
        sim->dynamics->work.changes.items[index] |= CHANGE_WAKE;
    else if (constraint_side(sim, pair->a) >= SIDE_KINEMATIC)
        sim->dynamics->work.changes.items[index] |= CHANGE_IDLE;
}

// Each of these pairs has a contact.
static uint32_t list_pair_contacts(const StepContext *sim, const uint32_t *indices, uint32_t count,
                                   ConstraintRef *restrict constraints) {
    static const uint8_t kinds[2][CONTACT_POINTS + 1] = {
        {CONSTRAINT_POINT, CONSTRAINT_POINT, CONSTRAINT_EDGE, CONSTRAINT_FACE, CONSTRAINT_FACE},
        {CONSTRAINT_STATIC_POINT, CONSTRAINT_STATIC_POINT, CONSTRAINT_STATIC_EDGE, CONSTRAINT_STATIC_FACE,
         CONSTRAINT_STATIC_FACE}};
    const Pair *pairs = sim->dynamics->pairs.items;
    const ContactTag *tags = sim->dynamics->contact_tags.items;
    const uint32_t *slots = sim->dynamics->slots.items;
    ConstraintRef *next = constraints;
    for (const uint32_t *index = indices; index < indices + count; index++) {
        const Pair *pair = &pairs[*index];
        uint32_t a = slots[pair->a], b = slots[pair->b], flags = 0, id = pair->contact;
        if (pair->flags & PAIR_WITH_KINEMATIC) {
            a = constraint_side(sim, pair->a);
            flags = pair->flags & PAIR_WITH_CHARACTER ? 0 : CONSTRAINT_OF_KINEMATIC;
        }
        if (max_u32(b, pair->flags & PAIR_BOTH_DYNAMIC ? a : 0) == NO_INDEX) {
            note_sleeping_pair(sim, *index);
            continue;
        }
        const uint8_t *kind = kinds[a == SIDE_STATIC];
        do {
            const ContactTag *tag = &tags[id];
            *next++ = (ConstraintRef){a, b, id, *index, kind[tag->points], (uint16_t)(flags | tag->flags), 0};
            id = tag->next;
        } while (id != NO_INDEX);
    }
    return (uint32_t)(next - constraints);
}

// Its buffer must not lie on the stack under the narrow phase's.
NEVER_INLINE void list_run_contacts(Collider *collider, ConstraintRun *run) {
    const StepContext *sim = collider->sim;
    Dynamics *dynamics = sim->dynamics;
    const Pair *pairs = dynamics->pairs.items;
    uint32_t chosen[PAIRS_IN_RUN] = {0};
    size_t count = 0;
    for (uint32_t first = run->first_item; first < run->first_item + PAIRS_IN_RUN; first += 32) {
        uint32_t awake = awake_pairs_from(dynamics, first);
        for (uint32_t bits = awake; bits; bits &= bits - 1) {
            chosen[count] = first + lowest_bit(bits);
            count += pairs[chosen[count]].contact != NO_INDEX;
        }
        for (uint32_t bits = sim->space->broad.occupied & IN_ASLEEP ? awake : 0; bits; bits &= bits - 1)
            if (dynamics->slots.items[pairs[first + lowest_bit(bits)].b] == NO_INDEX)
                note_sleeping_pair(sim, first + lowest_bit(bits));
    }
    ConstraintRef constraints[PAIRS_IN_RUN * MAX_MANIFOLDS];
    publish_constraints(&dynamics->work, &collider->constraints, run, constraints,
                        list_pair_contacts(sim, chosen, (uint32_t)count, constraints));
}

ALWAYS_INLINE void prefetch_sort_key(const StepContext *sim, const Pair *pair) {
    PREFETCH(&space_body(sim->space, pair->a)->shape);
    PREFETCH(&space_body(sim->space, pair->b)->shape);
    PREFETCH(&sim->dynamics->contact_tags.items[pair->contact == NO_INDEX ? 0 : pair->contact]);
}

// Pairs of like shapes, with as many contacts, take like branches and fill each other's registers.
static void sort_by_shapes(const StepContext *sim, const uint32_t *indices, uint32_t count, uint32_t *sorted) {
    enum { KINDS = 8, COUNTS = 4 }; // the rest share their keys
    const Dynamics *dynamics = sim->dynamics;
    const ContactTag *tags = dynamics->contact_tags.items;
    uint32_t starts[KINDS * KINDS * COUNTS] = {0}, least = COUNT_OF(starts) - 1, most = 0;
    unsigned char keys[PAIRS_AT_ONCE];
    for (uint32_t i = 0; i < count; i++) {
        const Pair *pair = &dynamics->pairs.items[indices[i]];
        prefetch_sort_key(sim, &dynamics->pairs.items[indices[min_u32(i + BLOCK, count - 1)]]);
        uint32_t a = space_body(sim->space, pair->a)->shape.kind, b = space_body(sim->space, pair->b)->shape.kind;
        uint32_t key = (a % KINDS * KINDS + b % KINDS) * COUNTS;
        // Most have one contact or none, and no branch could guess which.
        uint32_t has_one = pair->contact != NO_INDEX;
        const uint32_t *links[] = {&pair->contact, &tags[(size_t)pair->contact * has_one].next}, next = *links[has_one];
        key += has_one;
        if (next != NO_INDEX) key += 1U + (tags[next].next != NO_INDEX);
        keys[i] = (unsigned char)key;
        starts[key]++;
        least = min_u32(least, key);
        most = max_u32(most, key);
    }
    if (count) counts_to_starts(starts + least, most - least + 1, 0);
    for (uint32_t i = 0; i < count; i++) sorted[starts[keys[i]]++] = indices[i];
}

static void collide_runs(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Collider *collider = context;
    const StepContext *sim = collider->sim;
    ConstraintRun *runs = sim->dynamics->work.runs.items + begin;
    uint32_t chosen[PAIRS_AT_ONCE], sorted[PAIRS_AT_ONCE], count = 0;
    for (uint32_t i = 0; i < end - begin; i++)
        count += DISPATCH(sim->space->simd, find_stale_pairs)(sim, runs[i].first_item, chosen + count);
    count = DISPATCH(sim->space->simd, drop_separated_pairs)(sim, chosen, count);
    sort_by_shapes(sim, chosen, count, sorted);
    StalePairs stale = {collider, sorted};
    if (collider->run_by_run)
        tasks_for(sim->space->tasks, count, SHARED_PAIRS, update_stale_pairs, &stale);
    else
        update_stale_pairs(&stale, 0, count, 0);
    for (uint32_t i = 0; i < end - begin; i++) list_run_contacts(collider, &runs[i]);
}

static void share_out_runs(Collider *collider) {
    Tasks *tasks = collider->sim->space->tasks;
    uint32_t runs = collider->sim->dynamics->work.runs.count, others = tasks_worker_count(tasks) - 1;
    collider->run_by_run = runs <= 2 * others;
    uint32_t grain = min_u32(others ? runs / (TURNS_A_WORKER * (others + 1)) + 1 : runs, RUNS_AT_ONCE);
    if (collider->run_by_run) {
        for (uint32_t first = 0; first < runs; first += RUNS_AT_ONCE)
            collide_runs(collider, first, min_u32(first + RUNS_AT_ONCE, runs), 0);
    } else {
        tasks_for(tasks, runs, grain, collide_runs, collider);
    }
}

static bool list_pair_runs(const StepContext *sim) {
    const Dynamics *dynamics = sim->dynamics;
    Workspace *work = &sim->dynamics->work;
    uint32_t most = dynamics->pairs.count / PAIRS_IN_RUN + 1, pairs = most * PAIRS_IN_RUN;

    if (!ARRAY_RESERVE(sim->space->allocator, work->runs, most) ||
        !ARRAY_RESERVE(sim->space->allocator, work->changes, pairs))
        return false;
    if (work->changes.count < pairs) memset(work->changes.items + work->changes.count, 0, pairs - work->changes.count);
    work->changes.count = max_u32(work->changes.count, pairs);
    work->runs.count = 0;
    list_runs(work, &dynamics->awake_pairs, PAIRS_IN_RUN);
    work->pair_runs = work->runs.count;
    return true;
}

static bool reserve_contacts(const StepContext *sim, uint32_t wanted) {
    Dynamics *dynamics = sim->dynamics;
    Allocator *allocator = sim->space->allocator;
    uint32_t first = dynamics->contacts.count, more = wanted - min_u32(wanted, dynamics->free_contacts.count);
    size_t count = (size_t)first + more;
    if (!ARRAY_RESERVE(allocator, dynamics->contacts, count) ||
        !ARRAY_RESERVE(allocator, dynamics->contact_tags, count) ||
        !ARRAY_RESERVE(allocator, dynamics->contact_extras, count) ||
        !ARRAY_RESERVE(allocator, dynamics->free_contacts, count) ||
        !ARRAY_RESERVE(allocator, dynamics->work.released_contacts, count) ||
        !ARRAY_RESERVE(allocator, dynamics->work.found_constraints, count))
        return false;
    for (uint32_t id = first + more; id-- > first;) {
        dynamics->contacts.items[id] = (Contact){0};
        dynamics->contact_tags.items[id] = (ContactTag){.next = NO_INDEX};
        dynamics->contact_extras.items[id] = (ContactExtras){0};
        dynamics->free_contacts.items[dynamics->free_contacts.count++] = id;
    }
    dynamics->contacts.count = dynamics->contact_tags.count = dynamics->contact_extras.count = first + more;
    return true;
}

// Where the free contacts run out, the pairs that went without are done in another pass.
static bool collide_awake_pairs(const StepContext *sim) {
    Dynamics *dynamics = sim->dynamics;
    Workspace *work = &dynamics->work;
    Indices *spare = &dynamics->free_contacts;
    if (!list_pair_runs(sim)) return false;
    work->found_constraints.count = 0;
    if (work->runs.count == 0) return true;
    for (uint32_t wanted = SPARE_CONTACTS + (dynamics->contacts.count - spare->count) / 16; wanted > 0;) {
        if (!reserve_contacts(sim, wanted)) return false;
        Collider collider = {.sim = sim};
        share_out_runs(&collider);
        wanted = collider.taken.value > spare->count ? collider.taken.value - spare->count + MAX_MANIFOLDS : 0;
        spare->count -= min_u32(collider.taken.value, spare->count);
        memcpy(spare->items + spare->count, work->released_contacts.items, collider.released.value * sizeof(uint32_t));
        spare->count += collider.released.value;
        work->found_constraints.count = collider.constraints.value;
    }
    return true;
}

static void act_on_pair(const StepContext *sim, uint32_t index) {
    Dynamics *dynamics = sim->dynamics;
    const Pair *pair = &dynamics->pairs.items[index];
    unsigned char *changes = &dynamics->work.changes.items[index];
    if (*changes & CHANGE_APART) {
        pair_destroy(sim, index);
        *changes = 0;
        return;
    }
    bool idle = constraint_side(sim, pair->a) >= SIDE_KINEMATIC && constraint_side(sim, pair->b) >= SIDE_KINEMATIC;
    if ((*changes & CHANGE_IDLE) && idle) clear_bit(&dynamics->awake_pairs, index);
    if (*changes & CHANGE_WAKE) wake_pair(sim, pair);
    *changes &= CHANGE_TOUCH;
}

static void mark_carriers(const StepContext *sim, bool carries) {
    const Space *space = sim->space;
    for (const Row *row = space->rows.items; row && row < space->rows.items + space->rows.count; row++) {
        if (!(row->flags & ROW_CARRIES)) continue;
        uint32_t body = space_find(space, row->b), by = space_find(space, row->by);
        uint32_t pair = body != NO_INDEX && by != NO_INDEX ? pair_between(sim->dynamics, body, by) : NO_INDEX;
        if (pair == NO_INDEX) continue;
        uint32_t *flags = &sim->dynamics->pairs.items[pair].flags;
        *flags = carries ? *flags | PAIR_CARRIES : *flags & ~(uint32_t)PAIR_CARRIES;
    }
}

bool update_all_contacts(const StepContext *sim) {
    shared_store(&sim->dynamics->work.has_hard_blow, false);
    // Each island that wakes brings more pairs.
    for (uint32_t awake = NO_INDEX; awake != sim->dynamics->awake.count;) {
        wake_around_kinematics(sim);
        awake = sim->dynamics->awake.count;
        if (!find_new_pairs(sim)) return false;
        mark_carriers(sim, true);
        bool collided = collide_awake_pairs(sim);
        mark_carriers(sim, false);
        if (!collided) return false;
        visit_changed_pairs(sim, act_on_pair);
    }
    return true;
}
