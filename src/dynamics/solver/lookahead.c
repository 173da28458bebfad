#include "dynamics/solver/lookahead.h"

#include "dynamics/graph.h"

// The records of fewer bodies stay in the cache that the cores share. A job of more bytes leaves no room there.
enum { CACHED_BODIES = 8192, MAX_JOB_BYTES = 8 << 20 };

// Another worker might be rewriting the next job's lists, for a retry.
bool wants_lookahead(const StepContext *sim, const Job *job) {
    return sim->dynamics->awake.count > CACHED_BODIES && tasks_worker_count(sim->space->tasks) == 1 &&
           job->byte_count <= MAX_JOB_BYTES;
}

static FetchRange range_after(uint32_t first, uint32_t end, uint32_t total, uint32_t blocks) {
    return (FetchRange){end, min_u32(2 * end - first, total), (end - first) / blocks + 1};
}

Lookahead look_past_groups(const StepContext *sim, const Group *first, uint32_t count) {
    const Group *last = first + count - 1;
    const Dynamics *dynamics = sim->dynamics;
    uint32_t end = last->first_constraint + last->constraint_count;
    uint32_t blocks = ((end - first->first_constraint) / BLOCK + 1) * 2 * sim->substeps;
    return (Lookahead){
        sim, range_after(first->first_member, last->first_member + last->member_count, dynamics->awake.count, blocks),
        range_after(first->first_constraint, end, dynamics->work.found_constraints.count, blocks)};
}

// Gives the block's part.
static FetchRange take_step_of(FetchRange *range) {
    FetchRange part = {range->next, min_u32(range->next + range->step, range->end), 1};
    range->next = max_u32(part.next, part.end);
    return part;
}

void fetch_next_records(Lookahead *lookahead) {
    const StepContext *sim = lookahead->sim;
    const Dynamics *dynamics = sim->dynamics;
    for (FetchRange part = take_step_of(&lookahead->members); part.next < part.end; part.next++) {
        uint32_t body = dynamics->awake.items[dynamics->work.group_members.items[part.next]];
        prefetch_moving_body(space_body(sim->space, body), rigid_of(sim, body), &dynamics->motions.items[body], false);
    }
    for (FetchRange part = take_step_of(&lookahead->constraints); part.next < part.end; part.next++) {
        const ConstraintRef *constraint = &dynamics->work.constraints.items[part.next];
        PREFETCH(constraint + BLOCK);
        if (is_contact_kind(constraint->kind))
            prefetch_bytes(&dynamics->contacts.items[constraint->id], 0, CACHE_LINE, false);
        else if (constraint->kind < CONSTRAINT_FACE)
            prefetch_bytes(&dynamics->joints.items[constraint->id], offsetof(Joint, anchor_a),
                           offsetof(Joint, impulses[3]), false);
    }
}
