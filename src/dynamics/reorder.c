// Now and then, puts what is awake in a better order. Bodies go as the solver takes them, and by position within each
// of its groups. Pairs and contacts follow their bodies, so that a stage sweeps through memory once.
#include "base/sort.h"
#include "dynamics/graph.h"
#include "dynamics/stages.h"

enum { STEPS_BETWEEN_SORTS = 32, STILL_STEPS_BETWEEN_SORTS = 256, UNSORTED_RUN = 32, SWAPS_AHEAD = 8 };
// Fewer stay in the cache with all their pairs, in any order.
enum { MANY_BODIES = 2048 };

// Records trade places among themselves, so that those of sleepers are never looked at.
typedef struct Shuffle {
    uint32_t *places; // rising
    uint32_t count;
    uint32_t *moves; // by a record's place, where it goes
} Shuffle;

bool reorder_reserve(const StepContext *sim) {
    const Dynamics *dynamics = sim->dynamics;
    Workspace *work = &sim->dynamics->work;
    Allocator *allocator = sim->space->allocator;
    uint32_t records = max_u32(dynamics->pairs.count, dynamics->contacts.count);
    return ARRAY_RESERVE(allocator, work->spots, dynamics->awake.count) &&
           ARRAY_RESERVE(allocator, work->places, records) && ARRAY_RESERVE(allocator, work->moves, records) &&
           ARRAY_RESERVE(allocator, work->counts, max_u32(dynamics->awake.count, dynamics->contacts.count / 32) + 1);
}

bool reorder_is_due(const StepContext *sim, bool still) {
    return sim->space->steps % (still ? STILL_STEPS_BETWEEN_SORTS : STEPS_BETWEEN_SORTS) == 0;
}

static float diagonal_of(const SplitPoint *spot) { return spot->at[0] + spot->at[1] + spot->at[2]; }

// Slabs spread from an island's first body, and are smallest if that is at a corner.
static void put_corner_first(SplitPoint *spots, uint32_t count) {
    uint32_t corner = 0;
    for (uint32_t i = 1; i < count; i++)
        if (diagonal_of(&spots[i]) < diagonal_of(&spots[corner])) corner = i;
    SWAP(SplitPoint, spots[0], spots[corner]);
}

void choose_body_order(const StepContext *sim) {
    const Indices *awake = &sim->dynamics->awake;
    Workspace *work = &sim->dynamics->work;
    work->spots.count = plan_has_slabs(work) ? awake->count : 0;
    if (work->spots.count == 0) return;
    // A retry has cut down the groups' own lists.
    const Group *groups = work->groups.items;
    uint32_t *ends = work->counts.items;
    SplitPoint *spots = work->spots.items;
    for (uint32_t i = 0; i < work->groups.count; i++) ends[i] = groups[i].first_member;
    for (uint32_t slot = 0; slot < awake->count; slot++)
        spots[ends[work->members.items[slot].group]++] =
            split_point_at(space_body(sim->space, awake->items[slot])->centre, awake->items[slot]);
    for (const Job *job = work->jobs.items; job < work->jobs.items + work->jobs.count; job++) {
        if (!job->large) continue;
        uint32_t first = groups[job->first_group].first_member, end = job->first_group + job->slab_count;
        for (uint32_t i = job->first_group; i < end; i++)
            order_points(spots + groups[i].first_member, groups[i].member_count, UNSORTED_RUN);
        put_corner_first(spots + first, ends[end - 1] - first);
    }
}

// Some of those that were put in order may since have left the list.
static void sort_awake_bodies(Dynamics *dynamics) {
    const SplitPoint *spots = dynamics->work.spots.items;
    dynamics->awake.count = 0;
    for (uint32_t i = 0; i < dynamics->work.spots.count; i++)
        if (dynamics->slots.items[spots[i].id] < SLOT_OF_KINEMATIC) join_list(dynamics, &dynamics->awake, spots[i].id);
}

static Shuffle shuffle_of(Workspace *work, const uint32_t *bits, uint32_t words) {
    Shuffle shuffle = {work->places.items, 0, work->moves.items};
    for (uint32_t word = 0; word < words; word++)
        for (uint32_t left = bits[word]; left; left &= left - 1)
            shuffle.places[shuffle.count++] = word * 32 + lowest_bit(left);
    return shuffle;
}

// A scout runs ahead along each cycle of moves, and fetches the records.
ALWAYS_INLINE void run_shuffle(Dynamics *dynamics, Shuffle shuffle, void (*fetch)(const Dynamics *, uint32_t),
                               void (*swap)(Dynamics *, uint32_t, uint32_t)) {
    for (uint32_t i = 0; i < shuffle.count; i++) {
        uint32_t at = shuffle.places[i], scout = shuffle.moves[at], lead = 0;
        for (uint32_t to; (to = shuffle.moves[at]) != at; lead--) {
            for (; lead < SWAPS_AHEAD && scout != at; lead++, scout = shuffle.moves[scout]) fetch(dynamics, scout);
            swap(dynamics, at, to);
            shuffle.moves[at] = shuffle.moves[to];
            shuffle.moves[to] = to;
        }
    }
}

ALWAYS_INLINE void fetch_pair_to_swap(const Dynamics *dynamics, uint32_t index) {
    PREFETCH_TO_WRITE(&dynamics->pairs.items[index]);
    PREFETCH_TO_WRITE(&dynamics->pair_ends.items[2 * (size_t)index]);
}

static void swap_pairs(Dynamics *dynamics, uint32_t a, uint32_t b) {
    SWAP(Pair, dynamics->pairs.items[a], dynamics->pairs.items[b]);
    for (uint32_t side = 0; side < 2; side++)
        SWAP(ListNode, dynamics->pair_ends.items[2 * a + side], dynamics->pair_ends.items[2 * b + side]);
}

static void swap_contacts(Dynamics *dynamics, uint32_t a, uint32_t b) {
    SWAP(Contact, dynamics->contacts.items[a], dynamics->contacts.items[b]);
    SWAP(ContactTag, dynamics->contact_tags.items[a], dynamics->contact_tags.items[b]);
    if ((dynamics->contact_tags.items[a].flags | dynamics->contact_tags.items[b].flags) & CONTACT_UNUSUAL)
        SWAP(ContactExtras, dynamics->contact_extras.items[a], dynamics->contact_extras.items[b]);
}

// Gives the name that a neighbour in a list will have. One that stays put is pointed at `end` through `back`.
static uint32_t rename_neighbour(const Dynamics *dynamics, Shuffle shuffle, uint32_t neighbour, uint32_t *back,
                                 uint32_t end) {
    if (neighbour != NO_INDEX && has_bit(&dynamics->awake_pairs, neighbour / 2))
        return 2 * shuffle.moves[neighbour / 2] + neighbour % 2;
    *back = end;
    return neighbour;
}

static void rename_ends(Dynamics *dynamics, Shuffle shuffle, uint32_t index) {
    const Pair *pair = &dynamics->pairs.items[index];
    ListNode *ends = dynamics->pair_ends.items;
    for (uint32_t side = 0, unused = 0; side < 2; side++) {
        ListNode *end = &ends[2 * index + side];
        uint32_t name = 2 * shuffle.moves[index] + side;
        uint32_t *first = &dynamics->rigids.items[side ? pair->b : pair->a].first_pair;
        end->previous = rename_neighbour(dynamics, shuffle, end->previous,
                                         end->previous == NO_INDEX ? first : &ends[end->previous].next, name);
        end->next = rename_neighbour(dynamics, shuffle, end->next,
                                     end->next == NO_INDEX ? &unused : &ends[end->next].previous, name);
    }
}

// A counting sort, by the earlier of each pair's awake bodies.
static Shuffle sort_awake_pairs(Dynamics *dynamics) {
    Shuffle shuffle = shuffle_of(&dynamics->work, dynamics->awake_pairs.items, dynamics->awake_pairs.count);
    uint32_t *starts = dynamics->work.counts.items, last = dynamics->awake.count;
    memset(starts, 0, (last + 1) * sizeof *starts);
    for (uint32_t i = 0; i < shuffle.count; i++) {
        const Pair *pair = &dynamics->pairs.items[shuffle.places[i]];
        uint32_t slot = min_u32(min_u32(dynamics->slots.items[pair->a], dynamics->slots.items[pair->b]), last);
        shuffle.moves[shuffle.places[i]] = slot;
        starts[slot]++;
    }
    counts_to_starts(starts, (size_t)last + 1, 0);
    for (uint32_t i = 0; i < shuffle.count; i++) {
        uint32_t *move = &shuffle.moves[shuffle.places[i]];
        *move = shuffle.places[starts[*move]++];
    }
    for (uint32_t i = 0; i < shuffle.count; i++) rename_ends(dynamics, shuffle, shuffle.places[i]);
    run_shuffle(dynamics, shuffle, fetch_pair_to_swap, swap_pairs);
    return shuffle;
}

static void sort_awake_contacts(Dynamics *dynamics, Shuffle pairs) {
    Indices *held = &dynamics->work.counts;
    uint32_t words = dynamics->contacts.count / 32 + 1, taken = 0;
    memset(held->items, 0, words * sizeof *held->items);
    for (uint32_t i = 0; i < pairs.count; i++)
        for (uint32_t id = dynamics->pairs.items[pairs.places[i]].contact; id != NO_INDEX;
             id = dynamics->contact_tags.items[id].next)
            set_bit(held, id);
    Shuffle shuffle = shuffle_of(&dynamics->work, held->items, words);
    for (uint32_t word = 0; word < dynamics->awake_pairs.count; word++) {
        for (uint32_t left = dynamics->awake_pairs.items[word]; left; left &= left - 1) {
            uint32_t *link = &dynamics->pairs.items[word * 32 + lowest_bit(left)].contact;
            for (uint32_t id; (id = *link) != NO_INDEX; link = &dynamics->contact_tags.items[id].next)
                *link = shuffle.moves[id] = shuffle.places[taken++];
        }
    }
    run_shuffle(dynamics, shuffle, prefetch_contact, swap_contacts);
}

void reorder_awake_records(const StepContext *sim) {
    if (sim->dynamics->work.spots.count) sort_awake_bodies(sim->dynamics);
    if (sim->dynamics->awake.count >= MANY_BODIES) sort_awake_contacts(sim->dynamics, sort_awake_pairs(sim->dynamics));
}
