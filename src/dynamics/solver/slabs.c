// The slabs are runs of a breadth-first search (Cuthill and McKee, "Reducing the Bandwidth of Sparse Symmetric
// Matrices", 1969). It starts at the lowest slot, which reorder.c puts at a corner.
#include "dynamics/solver/slabs.h"

#include "base/sort.h"

// Slabs are cut at up to this many bodies plus constraints, if the search's front allows. Half of them are solved at a
// time, so their number is a multiple of four.
enum { SLAB_WEIGHT = 1024, SLAB_MULTIPLE = 4 };
// All the neighbours of a body would lie in three slabs. One with this many is a hub, and has its constraints apart.
enum { HUB_NEIGHBOURS = 256 };

// An entry in a list of neighbours is twice the slot, plus one if a joint leads there.
static uint32_t neighbour_entry(uint32_t slot, const ConstraintRef *link) {
    return 2 * slot + (link->kind < CONSTRAINT_FACE);
}

bool list_neighbours(const StepContext *sim, const ConstraintRef *links, uint32_t count) {
    Workspace *work = &sim->dynamics->work;
    Allocator *allocator = sim->space->allocator;
    uint32_t bodies = sim->dynamics->awake.count;
    if (!ARRAY_RESERVE(allocator, work->first_neighbours, (size_t)bodies + 1) ||
        !ARRAY_RESERVE(allocator, work->neighbours, 2 * (size_t)count + 1) ||
        !ARRAY_RESERVE(allocator, work->search_lists, 3 * (size_t)bodies + 1) ||
        !ARRAY_RESERVE(allocator, work->found_slots, bodies))
        return false;
    // Filling a list takes its cursor to the start of the next.
    uint32_t *cursors = work->first_neighbours.items + 1, *neighbours = work->neighbours.items;
    memset(cursors - 1, 0, ((size_t)bodies + 1) * sizeof *cursors);
    memset(work->found_slots.items, 0, bodies);
    for (const ConstraintRef *link = links; link < links + count; link++) {
        cursors[link->a]++;
        cursors[link->b]++;
        if (link->kind < CONSTRAINT_FACE) island_of(work, link->a)->joint_count++;
    }
    counts_to_starts(cursors, bodies, 0);
    for (const ConstraintRef *link = links; link < links + count; link++) {
        neighbours[cursors[link->a]++] = neighbour_entry(link->b, link);
        neighbours[cursors[link->b]++] = neighbour_entry(link->a, link);
    }
    return true;
}

typedef struct SlabSearch {
    Member *members;
    const uint32_t *firsts, *neighbours;
    unsigned char *found;
    uint32_t *queue, queued;
    uint32_t *hubs, hub_count;
    uint32_t *linkage;
    uint32_t group, weight; // of the present slab
    uint32_t full_weight;
} SlabSearch;

ALWAYS_INLINE void queue_body(SlabSearch *search, uint32_t slot) {
    search->queue[search->queued] = slot;
    search->queued += !search->found[slot];
    search->found[slot] = true;
}

ALWAYS_INLINE void add_to_slab(SlabSearch *search, uint32_t slot) {
    uint32_t first = search->firsts[slot], end = search->firsts[slot + 1];
    search->members[slot].group = search->group;
    search->weight += search->members[slot].weight;
    if (end - first >= HUB_NEIGHBOURS)
        search->hubs[search->hub_count++] = slot;
    else
        for (uint32_t i = first; i < end; i++) queue_body(search, search->neighbours[i] / 2);
}

// The exact solver takes only the joints of one group, so all that is joined to a body follows it into its slab.
ALWAYS_INLINE void add_linkage_to_slab(SlabSearch *search, uint32_t slot) {
    search->linkage[0] = slot;
    for (uint32_t count = 1; count > 0;) {
        slot = search->linkage[--count];
        for (uint32_t i = search->firsts[slot]; i < search->firsts[slot + 1]; i++) {
            uint32_t other = search->neighbours[i] / 2;
            if (search->neighbours[i] % 2 == 0 || search->members[other].group != NO_INDEX) continue;
            queue_body(search, other);
            add_to_slab(search, other);
            search->linkage[count++] = other;
        }
    }
}

// Takes what is in the queue from `next` on, and all that is found from there.
ALWAYS_INLINE void search_from(SlabSearch *search, uint32_t next, bool whole_linkages) {
    // A slab must take all that the one before has found.
    for (uint32_t owed = next; next < search->queued; next++) {
        uint32_t slot = search->queue[next];
        if (search->members[slot].group != NO_INDEX) continue;
        if (next >= owed && search->weight >= search->full_weight) {
            search->group++;
            search->weight = 0;
            owed = search->queued;
        }
        add_to_slab(search, slot);
        if (whole_linkages) add_linkage_to_slab(search, slot);
    }
}

void cut_into_slabs(Workspace *work, uint32_t first, Job *job) {
    const Island *island = &work->islands.items[first];
    bool whole_linkages = island->exact && !is_net(island->joint_count, island->body_count);
    uint32_t slabs = (island->weight / (SLAB_MULTIPLE * SLAB_WEIGHT) + 1) * SLAB_MULTIPLE,
             *lists = work->search_lists.items;
    SlabSearch search = {.members = work->members.items,
                         .firsts = work->first_neighbours.items,
                         .neighbours = work->neighbours.items,
                         .found = work->found_slots.items,
                         .hubs = lists,
                         .linkage = lists + island->body_count,
                         .queue = lists + 2 * (size_t)island->body_count,
                         .group = job->first_group,
                         .full_weight = island->weight / slabs};
    // It goes on from each neighbour of a hub that it has not reached another way.
    for (uint32_t seed = first, hub = 0, entry = 0, end = 0;; seed = search.neighbours[entry++] / 2) {
        uint32_t next = search.queued;
        queue_body(&search, seed);
        search_from(&search, next, whole_linkages);
        if (entry < end) continue;
        if (hub == search.hub_count) break;
        entry = search.firsts[search.hubs[hub]];
        end = search.firsts[search.hubs[hub++] + 1];
    }
    job->slab_count = search.group + 1 - job->first_group;
    job->group_count = job->slab_count + (search.hub_count > 0);
    for (uint32_t i = 0; i < search.hub_count; i++) search.members[search.hubs[i]].hub_group = search.group + 1;
}
