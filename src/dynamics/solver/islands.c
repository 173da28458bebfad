#include "dynamics/solver/islands.h"

#include "base/hash.h"
#include "dynamics/solver/constraint_list.h"
#include "dynamics/solver/slabs.h"

// A request is the sum of these, the last once for each level.
enum { ASKS_EXACT = 1, ASKS_NEWLY_JOINED = 2, ASKS_REFINEMENT = 4 };

uint64_t note_requests(Dynamics *dynamics) {
    const Rigid *rigids = dynamics->rigids.items;
    const uint32_t *awake = dynamics->awake.items, count = dynamics->awake.count;
    unsigned char *requests = dynamics->work.requests.items;
    // With no branch, so that the cache misses overlap.
    for (uint32_t slot = 0; slot < count; slot++) {
        const Rigid *rigid = &rigids[awake[slot]];
        requests[slot] =
            (unsigned char)(ASKS_REFINEMENT * rigid->refinement + (rigid->exact_steps > 0 ? ASKS_EXACT : 0U) +
                            (rigid->exact_steps == NEWLY_JOINED ? ASKS_NEWLY_JOINED : 0U));
    }
    return hash_bytes(count, requests, count);
}

static uint32_t find_island(Member *members, uint32_t slot) {
    // Two steps mostly reach the root, and are quicker than a wrong guess at the loop's end.
    slot = members[slot].island = members[members[slot].island].island;
    while (members[slot].island != slot) slot = members[slot].island = members[members[slot].island].island;
    return slot;
}

_Static_assert(SUPPORT_CONTACT == 1 && SUPPORT_JOINT == 2, "a support is a shifted bit");

// Gives whether any is large.
static bool sum_islands(Workspace *work, uint32_t count) {
    Member *members = work->members.items;
    Island *islands = work->islands.items;
    bool any_large = false;
    for (uint32_t slot = 0; slot < count; slot++) {
        members[slot].island = members[members[slot].island].island;
        islands[slot] = (Island){0};
        Island *island = &islands[members[slot].island];
        island->weight += members[slot].weight;
        island->body_count++;
        any_large |= is_large_island(island);
        island->support = max_u32(island->support, members[slot].support);
        uint32_t request = work->requests.items[slot];
        island->refinement = max_u32(island->refinement, request / ASKS_REFINEMENT);
        island->exact |= (request & ASKS_EXACT) != 0;
        island->newly_joined |= (request & ASKS_NEWLY_JOINED) != 0;
    }
    return any_large;
}

bool find_islands(const StepContext *sim) {
    uint32_t count = sim->dynamics->awake.count;
    Workspace *work = &sim->dynamics->work;
    Member *members = work->members.items;
    for (uint32_t slot = 0; slot < count; slot++)
        members[slot] = (Member){.island = slot, .weight = 1, .group = NO_INDEX};
    // Those between two dynamic bodies are set aside, with no branch, since the two kinds come in no order.
    ConstraintRef *links = work->constraints.items, *last = links;
    EACH_FOUND_CONSTRAINT(work, constraint) {
        uint32_t a = constraint->a, b = constraint->b, held = max_u32(a, b) >= SIDE_KINEMATIC;
        Member *member = &members[min_u32(a, b)];
        member->weight++;
        member->support = max_u32(member->support, held << (constraint->kind < CONSTRAINT_FACE));
        last->a = a;
        last->b = b;
        last->kind = constraint->kind;
        last += !held;
    }
    for (const ConstraintRef *link = links; link < last; link++) {
        members[link->a].carried++;
        uint32_t a = find_island(members, link->a), b = find_island(members, link->b);
        members[max_u32(a, b)].island = min_u32(a, b);
    }
    return !sum_islands(work, count) || list_neighbours(sim, links, (uint32_t)(last - links));
}
