// Cuts the step's work into jobs. Small islands are gathered into jobs that fit the cache, and a large one is cut into
// slabs. None of this depends on the number of workers, so neither does the result.
#include "base/hash.h"
#include "base/sort.h"
#include "dynamics/articulations/articulation.h"
#include "dynamics/solver/constraint_list.h"
#include "dynamics/solver/hubs.h"
#include "dynamics/solver/island_loads.h"
#include "dynamics/solver/islands.h"
#include "dynamics/solver/partition.h"
#include "dynamics/solver/refine.h"
#include "dynamics/solver/slabs.h"
#include "dynamics/solver/turns.h"
#include "dynamics/stages.h"

// In bodies plus constraints.
enum { JOB_WEIGHT = 512 };
// An exact solve takes about this many times as long as sweeps.
enum { EXACT_COST = 4, LONG_JOB_COST = 3 * JOB_WEIGHT / 2 };
enum { JOB_KINDS = 2 * SUPPORT_KINDS * (MAX_REFINEMENT + 1) };

static uint32_t start_job(Workspace *work, uint32_t first_slot) {
    const Island *island = &work->islands.items[first_slot];
    Job *job = &work->jobs.items[work->jobs.count];
    *job = (Job){.first_group = work->groups.count,
                 .group_count = 1,
                 .slab_count = 1,
                 .large = is_large_island(island),
                 .refinement = island->refinement};
    if (job->large) cut_into_slabs(work, first_slot, job);
    memset(work->groups.items + work->groups.count, 0, job->group_count * sizeof(Group));
    work->groups.count += job->group_count;
    return work->jobs.count++;
}

// Linkages that are solved exactly go side by side, so their job waits a little for enough to fill the lanes.
static bool job_is_full(const Job *job) {
    bool lacks_lanes = job->exact && job->island_count % BATCH_LANES != 0;
    return job->weight >= (lacks_lanes ? 2 * JOB_WEIGHT : JOB_WEIGHT);
}

// `open_jobs` has one for small islands of each refinement and support. Those that are solved exactly
// have their own, since all of such a job takes further passes.
static void place_island(const StepContext *sim, uint32_t first_slot, uint32_t *open_jobs) {
    Workspace *work = &sim->dynamics->work;
    Island *island = &work->islands.items[first_slot];
    island->exact |= island->newly_joined && new_joints_are_exact(island->support);
    if (island->refinement) island->refinement = refinement_of_island(sim, island);
    work->has_refined_island |= island->refinement > 0;
    uint32_t *open = &open_jobs[2 * (SUPPORT_KINDS * island->refinement + island->support) + island->exact];
    bool large = is_large_island(island);
    if (!large && (*open == NO_INDEX || job_is_full(&work->jobs.items[*open]))) *open = start_job(work, first_slot);
    Job *job = &work->jobs.items[large ? start_job(work, first_slot) : *open];
    if (!large) work->members.items[first_slot].group = job->first_group;
    job->support = island->support;
    job->exact = island->exact;
    job->weight += island->weight;
    job->island_count++;
}

static void place_members(const StepContext *sim, uint32_t count) {
    Workspace *work = &sim->dynamics->work;
    Member *members = work->members.items;
    Group *groups = work->groups.items;
    uint32_t open_jobs[JOB_KINDS], *slots = work->group_members.items;
    for (uint32_t i = 0; i < JOB_KINDS; i++) open_jobs[i] = NO_INDEX;
    work->jobs.count = work->groups.count = 0;
    work->has_refined_island = false;
    for (uint32_t slot = 0; slot < count; slot++) {
        Member *member = &members[slot];
        if (member->island == slot) place_island(sim, slot, open_jobs);
        // A large island's have their slabs. Any other's go with its first.
        if (member->group == NO_INDEX) member->group = members[member->island].group;
        groups[member->group].member_count++;
    }
    for (uint32_t i = 0, end = 0; i < work->groups.count; i++) groups[i].first_member = end += groups[i].member_count;
    for (uint32_t slot = count; slot-- > 0;) slots[--groups[members[slot].group].first_member] = slot;
}

// The earlier of its bodies' slabs, unless one of them is a hub.
ALWAYS_INLINE uint32_t group_of_constraint(const Member *members, const ConstraintRef *constraint, bool has_slabs) {
    const Member *low = &members[min_u32(constraint->a, constraint->b)],
                 *high = &members[later_dynamic_side(constraint)];
    return has_slabs ? max_u32(min_u32(low->group, high->group), low->hub_group | high->hub_group) : low->group;
}

ALWAYS_INLINE void count_constraints(const Workspace *work, uint32_t *counts, bool has_slabs) {
    const Member *members = work->members.items;
    EACH_FOUND_CONSTRAINT(work, constraint) {
        constraint->place = group_of_constraint(members, constraint, has_slabs) * CONSTRAINT_KINDS + constraint->kind;
        counts[constraint->place]++;
    }
}

static void sort_constraints(Workspace *work) {
    uint32_t *starts = work->constraint_starts.items, total = 0;
    memset(starts, 0, (size_t)work->groups.count * CONSTRAINT_KINDS * sizeof *starts);
    if (plan_has_slabs(work))
        count_constraints(work, starts, true);
    else
        count_constraints(work, starts, false);
    for (uint32_t i = 0; i < work->groups.count; i++) {
        Group *group = &work->groups.items[i];
        group->first_constraint = total;
        total = counts_to_starts(starts + (size_t)i * CONSTRAINT_KINDS, CONSTRAINT_KINDS, total);
        group->constraint_count = total - group->first_constraint;
    }
    ConstraintRef *sorted = work->constraints.items;
    EACH_FOUND_CONSTRAINT(work, constraint) sorted[starts[constraint->place]++] = *constraint;
}

static void refine_hanging_net(const StepContext *sim, Job *job) {
    const Workspace *work = &sim->dynamics->work;
    const Group *first = &work->groups.items[job->first_group], *last = first + job->group_count - 1;
    uint32_t bodies = member_count_of(work, job), joints = 0, holds = 0;
    for (uint32_t i = first->first_constraint; i < last->first_constraint + last->constraint_count; i++) {
        const ConstraintRef *constraint = &work->constraints.items[i];
        joints += constraint->kind < CONSTRAINT_FACE;
        holds += max_u32(constraint->a, constraint->b) >= SIDE_KINEMATIC;
    }
    job->net = is_net(joints, bodies);
    uint32_t needed = job->net ? refinement_to_hang(sim, job, (float)bodies / (float)holds) : 0;
    job->refinement = max_u32(job->refinement, min_u32(needed, max_refinement(sim, job->weight)));
}

static bool reserve_plan(const StepContext *sim) {
    Workspace *work = &sim->dynamics->work;
    Allocator *allocator = sim->space->allocator;
    uint32_t bodies = sim->dynamics->awake.count, constraints = work->found_constraints.count;
    size_t groups = 2 * ((size_t)bodies + constraints) / JOB_WEIGHT + JOB_KINDS + 1,
           masks = (size_t)bodies * tasks_worker_count(sim->space->tasks);
    if (!ARRAY_RESERVE(allocator, work->open_blocks, masks)) return false;
    if (work->open_blocks.count < masks)
        memset(work->open_blocks.items, 0, work->open_blocks.capacity * sizeof(uint32_t));
    work->open_blocks.count = work->open_blocks.capacity;
    // One constraint more, so that even an empty list has an address.
    return ARRAY_RESERVE(allocator, work->members, bodies) && ARRAY_RESERVE(allocator, work->islands, bodies) &&
           ARRAY_RESERVE(allocator, work->sums, bodies) && ARRAY_RESERVE(allocator, work->group_members, bodies) &&
           ARRAY_RESERVE(allocator, work->results, bodies) &&
           ARRAY_RESERVE(allocator, work->constraints, constraints + 1) &&
           ARRAY_RESERVE(allocator, work->groups, groups) && ARRAY_RESERVE(allocator, work->jobs, groups) &&
           ARRAY_RESERVE(allocator, work->solo_jobs, groups) && ARRAY_RESERVE(allocator, work->long_jobs, 2 * groups) &&
           ARRAY_RESERVE(allocator, work->constraint_starts, groups * CONSTRAINT_KINDS);
}

static void queue_job(Workspace *work, uint32_t index) {
    const Job *job = &work->jobs.items[index];
    uint64_t cost = (uint64_t)job->weight * (job->exact ? EXACT_COST : 1) << job->refinement;
    if (cost < LONG_JOB_COST)
        work->solo_jobs.items[work->solo_jobs.count++] = index;
    else
        work->long_jobs.items[work->long_jobs.count++] = (cost < UINT32_MAX ? cost : UINT32_MAX) << 32 | index;
}

static void measure_scratch(Workspace *work) {
    uint32_t blocks = 0;
    work->articulation_bytes = 0;
    for (const Job *job = work->jobs.items; job < work->jobs.items + work->jobs.count; job++) {
        for (uint32_t i = 0; i < job->group_count; i++) {
            const Group *group = &work->groups.items[job->first_group + i];
            size_t bytes = articulation_bytes(group, job->large);
            if (bytes > work->articulation_bytes) work->articulation_bytes = bytes;
            blocks = max_u32(blocks, group->block_counts[CONTACT_BLOCKS]);
        }
    }
    work->scratch_bytes = work->articulation_bytes + blocks * sizeof(BounceRows);
}

// A job that would leave the other workers idle is shared among them. Each of the rest runs in its worker's memory.
static bool share_out_jobs(const StepContext *sim) {
    Workspace *work = &sim->dynamics->work;
    uint32_t workers = tasks_worker_count(sim->space->tasks),
             total = sim->dynamics->awake.count + work->found_constraints.count;
    size_t shared_bytes = 0;
    work->worker_bytes = work->solo_jobs.count = work->long_jobs.count = 0;
    for (uint32_t i = 0; i < work->jobs.count; i++) {
        Job *job = &work->jobs.items[i];
        job->jointed = has_joint_blocks(work, job);
        if (job->large && job->support == SUPPORT_JOINT) refine_hanging_net(sim, job);
        job->shared = workers > 1 && job->large && job->weight > total / (4 * workers);
        job->streamed = can_be_streamed(sim, job);
        measure_job(work, job, groups_in_memory(job));
        size_t *most = job->shared ? &shared_bytes : &work->worker_bytes;
        if (job->byte_count > *most) *most = job->byte_count;
        if (!job->shared) queue_job(work, i);
    }
    sort_keys(work->long_jobs.items, work->long_jobs.items + work->long_jobs.count, work->long_jobs.count);
    size_t bytes = work->worker_bytes * workers > shared_bytes ? work->worker_bytes * workers : shared_bytes;
    measure_scratch(work);
    return (bytes <= work->memory.capacity ||
            scratch_grow(sim->space->allocator, &work->memory.items, &work->memory.capacity, bytes)) &&
           ARRAY_RESERVE(sim->space->allocator, work->scratch, work->scratch_bytes * workers);
}

// Of all that a plan is made from.
static uint64_t digest_of_step(const StepContext *sim) {
    const Workspace *work = &sim->dynamics->work;
    uint64_t digest = note_requests(sim->dynamics);
    for (uint32_t i = 0; i < work->runs.count; i++) digest = hash_word(digest, work->runs.items[i].digest);
    digest = hash_word(hash_word(digest, work->has_hard_blow.value), sim->space->broad.occupied & IN_KINEMATIC);
    return hash_word(digest, (uint64_t)float_bits(v3_length(sim->step.gravity)) << 32 | sim->substeps) | 1;
}

bool plan_jobs(const StepContext *sim) {
    Workspace *work = &sim->dynamics->work;
    uint32_t count = sim->dynamics->awake.count;
    uint64_t planned = shared_swap(&work->plan_is_spent, false) ? 0 : work->plan_digest;
    work->contacts_solved = work->found_constraints.count;
    work->plan_digest = 0;
    if (count == 0) {
        work->jobs.count = work->solo_jobs.count = work->long_jobs.count = work->groups.count = 0;
        return true;
    }
    if (!list_joints_and_rows(sim) || !ARRAY_RESERVE(sim->space->allocator, work->requests, count)) return false;
    uint64_t digest = digest_of_step(sim);
    if (digest != planned) {
        if (!reserve_plan(sim) || !find_islands(sim)) return false;
        place_members(sim, count);
        sort_constraints(work);
        // What makes a hub is not in the digest.
        if (mark_hub_contacts(sim)) digest = 0;
        tasks_for(sim->space->tasks, work->groups.count, 1, colour_groups, sim->dynamics);
        if (!share_out_jobs(sim)) return false;
    }
    describe_islands(sim);
    work->plan_digest = digest;
    return true;
}
