// Finds new pairs. Two bodies whose boxes overlapped at the last search have a pair already, so only a new overlap
// needs a closer look.
#include "base/sort.h"
#include "dynamics/contacts/pairs.h"

// A body whose inner ball overlaps those of more than this many others is in a heap that no real scene makes. Pairing
// them all would take quadratic time, so each is paired with a few until they have spread.
enum { CROWD = 12, CROWD_PARTNERS = 6 };
static const float CROWD_NEARNESS = 0.8F; // of the distance at which the balls touch
enum { SEARCHES_IN_RUN = 64 };
// How soon their records are asked for.
enum { SEARCHES_AHEAD = 4, PAIRS_AHEAD = 8 };

typedef struct Search {
    const StepContext *sim;
    Atomic found;
    Atomic crowded;
} Search;

typedef struct PairSearch {
    Search *search;
    uint32_t body;
    Aabb before;
    uint32_t count;
    uint64_t keys[MAX_PAIR_KEYS];
} PairSearch;

static void flush_keys(PairSearch *finder) {
    const StepContext *sim = finder->search->sim;
    Workspace *work = &sim->dynamics->work;
    uint32_t wanted = 0;
    for (const uint64_t *key = finder->keys; key < finder->keys + finder->count; key++) {
        finder->keys[wanted] = *key;
        wanted += pair_is_wanted(sim, (uint32_t)(*key >> 32), (uint32_t)*key);
    }
    finder->count = drop_known_pairs(sim->dynamics, finder->keys, wanted);
    if (finder->count == 0) return;
    uint32_t first = shared_add(&finder->search->found, finder->count);
    if ((uint64_t)first + finder->count <= work->keys.capacity)
        memcpy(work->keys.items + first, finder->keys, finder->count * sizeof *finder->keys);
    finder->count = 0;
}

static bool is_crowded(const StepContext *sim, uint32_t body) { return rigid_of(sim, body)->flags & RIGID_CROWDED; }

static bool consider_partners(void *context, const uint32_t *bodies, uint32_t count) {
    PairSearch *finder = context;
    const StepContext *sim = finder->search->sim;
    const Space *space = sim->space;
    if (finder->count + count > MAX_PAIR_KEYS) flush_keys(finder);
    uint32_t fresh[BLOCK] = {0}, fresh_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = bodies[i], moved = space->moved_slots.items[other];
        // The tree has left out the known overlaps with bodies that did not move.
        const Aabb *before = &space->moved.items[min_u32(moved, space->moved.count - 1)].before;
        fresh[fresh_count] = other;
        fresh_count +=
            (moved == NO_INDEX) | ((uint32_t)!aabb_overlaps(&finder->before, before) & (other != finder->body));
    }
    for (uint32_t i = 0; i < fresh_count; i++) {
        uint32_t other = fresh[i];
        // Where both moved, the lower one speaks for the two.
        if (space->moved_slots.items[other] != NO_INDEX && other < finder->body && !is_crowded(sim, other)) continue;
        finder->keys[finder->count++] = pair_key(finder->body, other);
        prefetch_bytes(space_body(space, other), offsetof(Body, type), offsetof(Body, mask), false);
        PREFETCH(&rigid_of(sim, other)->first_pair);
    }
    return true;
}

static void search_from_moved(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    PairSearch finder;
    finder.search = context;
    finder.count = 0;
    const StepContext *sim = finder.search->sim;
    for (uint32_t i = begin; i < end; i++) {
        MovedBody moved = sim->space->moved.items[i];
        uint32_t later = sim->space->moved.items[min_u32(i + SEARCHES_AHEAD, sim->space->moved.count - 1)].body;
        prefetch_bytes(space_body(sim->space, later), offsetof(Body, bounds), offsetof(Body, mask), false);
        PREFETCH(&rigid_of(sim, later)->flags);
        const Body *body = space_body(sim->space, moved.body);
        uint32_t solid = IN_STATIC | IN_KINEMATIC | IN_CHARACTERS;
        uint32_t trees = body->type != THUD_DYNAMIC    ? IN_DYNAMIC
                         : is_crowded(sim, moved.body) ? solid
                                                       : solid | IN_DYNAMIC;
        finder.body = moved.body;
        finder.before = moved.before;
        DISPATCH(sim->space->simd, broad_visit_box)
        (&sim->space->broad, trees, body->bounds, &moved.before, consider_partners, &finder);
    }
    flush_keys(&finder);
}

typedef struct NeighbourCount {
    const StepContext *sim;
    Vec3 centre;
    float radius;
    uint32_t count;
} NeighbourCount;

static bool count_neighbours(void *context, const uint32_t *bodies, uint32_t count) {
    NeighbourCount *counter = context;
    for (uint32_t i = 0; i < count; i++) {
        float reach = 2 * min_f(counter->radius, rigid_of(counter->sim, bodies[i])->inner_radius);
        float apart = v3_length(v3_sub(space_body(counter->sim->space, bodies[i])->centre, counter->centre));
        counter->count += apart < CROWD_NEARNESS * reach;
    }
    return counter->count <= CROWD;
}

// Only a body that seeks all its pairs can have been put down in a crowd.
static void find_crowded(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Search *search = context;
    const StepContext *sim = search->sim;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t index = sim->dynamics->searchers.items[i];
        const Body *body = space_body(sim->space, index);
        if (body->type != THUD_DYNAMIC) continue;
        Rigid *rigid = rigid_of(sim, index);
        NeighbourCount counter = {sim, body->centre, rigid->inner_radius, 0};
        Aabb middle = aabb_from_centre(body->centre, v3_splat(rigid->inner_radius));
        bool crowded = !space_visit_box(sim->space, IN_DYNAMIC, middle, count_neighbours, &counter);
        rigid->flags = crowded ? rigid->flags | RIGID_CROWDED : rigid->flags & ~(uint32_t)RIGID_CROWDED;
        if (crowded) shared_add(&search->crowded, 1);
    }
}

// Pairs each crowded body with the next few in a k-d order, which are its near neighbours.
static bool pair_crowd(const StepContext *sim, uint32_t crowded) {
    Dynamics *dynamics = sim->dynamics;
    if (!ARRAY_RESERVE(sim->space->allocator, dynamics->work.spots, crowded) ||
        !pairs_reserve(sim, crowded * CROWD_PARTNERS))
        return false;
    SplitPoint *spots = dynamics->work.spots.items;
    sort_indices(dynamics->searchers.items, dynamics->searchers.count);
    for (uint32_t i = 0, count = 0; i < dynamics->searchers.count; i++) {
        uint32_t body = dynamics->searchers.items[i];
        if (is_crowded(sim, body)) spots[count++] = split_point_at(space_body(sim->space, body)->centre, body);
    }
    order_points(spots, crowded, CROWD_PARTNERS);
    for (uint32_t i = 0; i < crowded; i++) {
        for (uint32_t k = i + 1; k < min_u32(crowded, i + CROWD_PARTNERS); k++) {
            uint32_t a = spots[i].id, b = spots[k].id;
            if (max_u32(rigid_of(sim, a)->pair_count, rigid_of(sim, b)->pair_count) < 4 * CROWD_PARTNERS &&
                aabb_overlaps(&space_body(sim->space, a)->bounds, &space_body(sim->space, b)->bounds) &&
                pair_is_wanted(sim, a, b) && pair_between(dynamics, a, b) == NO_INDEX)
                pair_create(sim, a, b);
        }
    }
    return true;
}

// A searcher counts as having come from nowhere.
static void move_searchers(const StepContext *sim) {
    Space *space = sim->space;
    for (uint32_t i = 0; i < sim->dynamics->searchers.count; i++) {
        uint32_t body = sim->dynamics->searchers.items[i];
        space_note_move(space, body);
        space->moved.items[space->moved_slots.items[body]].before = aabb_empty();
    }
}

static void forget_moves(const StepContext *sim) {
    Space *space = sim->space;
    Indices *searchers = &sim->dynamics->searchers;
    for (uint32_t i = 0; i < space->moved.count; i++) space->moved_slots.items[space->moved.items[i].body] = NO_INDEX;
    space->moved.count = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < searchers->count; i++) {
        uint32_t body = searchers->items[i];
        if (is_crowded(sim, body))
            searchers->items[kept++] = body;
        else
            rigid_of(sim, body)->flags &= ~(uint32_t)(RIGID_FIND_ALL_PAIRS | RIGID_IN_PAIR_QUEUE);
    }
    searchers->count = kept;
}

void request_pair_search(const StepContext *sim, uint32_t body) {
    Rigid *rigid = rigid_of(sim, body);
    rigid->flags |= RIGID_FIND_ALL_PAIRS;
    if ((rigid->flags & RIGID_IN_PAIR_QUEUE) || sim->dynamics->slots.items[body] == NO_INDEX) return;
    rigid->flags |= RIGID_IN_PAIR_QUEUE;
    sim->dynamics->searchers.items[sim->dynamics->searchers.count++] = body;
}

// Bodies that were destroyed or changed since they joined the list leave it here, so that destroying stays quick.
static void prune_searchers(const StepContext *sim) {
    Indices *searchers = &sim->dynamics->searchers;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < searchers->count; i++) {
        uint32_t body = searchers->items[i];
        if (sim->dynamics->slots.items[body] != NO_INDEX)
            searchers->items[kept++] = body;
        else
            rigid_of(sim, body)->flags &= ~(uint32_t)(RIGID_IN_PAIR_QUEUE | RIGID_CROWDED);
    }
    searchers->count = kept;
}

static void mark_moved(Space *space, bool marked) {
    for (uint32_t i = 0; i < space->moved.count; i++) broad_mark(&space->broad, space->moved.items[i].body, marked);
}

// Leaves the keys of the new pairs in the workspace. False if memory runs out.
static bool search_from_all_moved(Search *search) {
    Space *space = search->sim->space;
    Workspace *work = &search->sim->dynamics->work;
    if (!(space->broad.occupied & IN_DYNAMIC)) return true;
    mark_moved(space, true);
    do {
        search->found.value = 0;
        tasks_for(space->tasks, space->moved.count, SEARCHES_IN_RUN, search_from_moved, search);
    } while (search->found.value > work->keys.capacity &&
             ARRAY_RESERVE(space->allocator, work->keys, search->found.value));
    mark_moved(space, false);
    return search->found.value <= work->keys.capacity;
}

// The keys are sorted, and some are there twice.
static void create_pairs(const StepContext *sim, const uint64_t *keys, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint64_t later = keys[min_u32(i + PAIRS_AHEAD, count - 1)];
        UNROLL for (uint32_t side = 0; side < 2; side++) {
            uint32_t body = (uint32_t)(later >> 32 * side);
            PREFETCH(&space_body(sim->space, body)->type);
            prefetch_bytes(rigid_of(sim, body), offsetof(Rigid, outer_radius), offsetof(Rigid, pair_count), true);
        }
        if (i == 0 || keys[i] != keys[i - 1]) pair_create(sim, (uint32_t)(keys[i] >> 32), (uint32_t)keys[i]);
    }
}

bool find_new_pairs(const StepContext *sim) {
    Space *space = sim->space;
    Workspace *work = &sim->dynamics->work;
    Search search = {.sim = sim};
    broad_rebuild_worn(&space->broad);
    prune_searchers(sim);
    tasks_for(space->tasks, sim->dynamics->searchers.count, SEARCHES_IN_RUN, find_crowded, &search);
    move_searchers(sim);
    if (!search_from_all_moved(&search)) return false;
    uint32_t count = search.found.value;
    if (!ARRAY_RESERVE(space->allocator, work->spare_keys, count) || !pairs_reserve(sim, count)) return false;
    sort_keys(work->keys.items, work->spare_keys.items, count);
    create_pairs(sim, work->keys.items, count);
    if (search.crowded.value && !pair_crowd(sim, search.crowded.value)) return false;
    forget_moves(sim);
    return true;
}
