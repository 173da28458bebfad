// Cuts the step's work into jobs. Small islands are gathered into jobs that fit the cache. A large one is halved
// again and again (nested dissection), so that its halves meet only in a thin group of constraints. None of this
// depends on the number of workers, so neither does the result.
#include "base/hash.h"
#include "base/sort.h"
#include "dynamics/articulations/articulation.h"
#include "dynamics/solver/constraint_list.h"
#include "dynamics/solver/hubs.h"
#include "dynamics/solver/island_loads.h"
#include "dynamics/solver/partition.h"
#include "dynamics/solver/refine.h"
#include "dynamics/stages.h"

// In bodies plus constraints.
enum { JOB_WEIGHT = 512, LEAF_WEIGHT = 1024, MAX_DEPTH = 12 };
// An exact solve takes about this many times as long as sweeps.
enum { EXACT_COST = 4, LONG_JOB_COST = 3 * JOB_WEIGHT / 2 };
enum { JOB_KINDS = 2 * SUPPORT_KINDS * (MAX_REFINEMENT + 1) };

#define EACH_FOUND_CONSTRAINT(work, constraint)                                                               \
    for (const ConstraintRun *run = (work)->runs.items; run < (work)->runs.items + (work)->runs.count; run++) \
        for (ConstraintRef * (constraint) = (work)->found_constraints.items + run->first_constraint,          \
                             *end = (constraint) + run->constraint_count;                                     \
             (constraint) < end; (constraint)++)

static uint32_t find_island(Member *members, uint32_t slot) {
    // Two steps mostly reach the root, and are quicker than a wrong guess at the loop's end.
    slot = members[slot].island = members[members[slot].island].island;
    while (members[slot].island != slot) slot = members[slot].island = members[members[slot].island].island;
    return slot;
}

_Static_assert(SUPPORT_CONTACT == 1 && SUPPORT_JOINT == 2, "a support is a shifted bit");

static void find_islands(const StepContext *sim, uint32_t count) {
    Workspace *work = &sim->dynamics->work;
    Member *members = work->members.items;
    for (uint32_t slot = 0; slot < count; slot++) members[slot] = (Member){.island = slot, .weight = 1};
    // Those between two dynamic bodies are set aside, with no branch, since the two kinds come in no order.
    ConstraintRef *links = work->constraints.items, *last = links;
    EACH_FOUND_CONSTRAINT(work, constraint) {
        uint32_t a = constraint->a, b = constraint->b, held = max_u32(a, b) >= SIDE_KINEMATIC;
        Member *member = &members[min_u32(a, b)];
        member->weight++;
        member->support = max_u32(member->support, held << (constraint->kind < CONSTRAINT_FACE));
        last->a = a;
        last->b = b;
        last += !held;
    }
    for (const ConstraintRef *link = links; link < last; link++) {
        members[link->a].carried++;
        uint32_t a = find_island(members, link->a), b = find_island(members, link->b);
        members[max_u32(a, b)].island = min_u32(a, b);
    }
    Island *islands = work->islands.items;
    work->has_refined_island = false;
    for (uint32_t slot = 0; slot < count; slot++) {
        members[slot].island = members[members[slot].island].island;
        islands[slot] = (Island){.job = NO_INDEX};
        Island *island = &islands[members[slot].island];
        island->weight += members[slot].weight;
        island->support = max_u32(island->support, members[slot].support);
        const Rigid *rigid = rigid_of(sim, sim->dynamics->awake.items[slot]);
        island->refinement = max_u32(island->refinement, rigid->refinement);
        island->exact |= rigid->exact_steps > 0;
    }
}

static uint32_t start_job(Workspace *work, uint32_t depth, uint32_t refinement) {
    uint32_t groups = (2U << depth) - 1;
    work->jobs.items[work->jobs.count] =
        (Job){.first_group = work->groups.count, .depth = depth, .refinement = refinement};
    memset(work->groups.items + work->groups.count, 0, groups * sizeof(Group));
    work->groups.count += groups;
    return work->jobs.count++;
}

// Linkages that are solved exactly go side by side, so their job waits a little for enough to fill the lanes.
static bool job_is_full(const Job *job) {
    bool lacks_lanes = job->exact && job->island_count % BATCH_LANES != 0;
    return job->weight >= (lacks_lanes ? 2 * JOB_WEIGHT : JOB_WEIGHT);
}

// `open_jobs` has one for small islands of each refinement and support. Those that are solved exactly
// have their own, since all of such a job takes further passes.
static void place_island(const StepContext *sim, Island *island, uint32_t *open_jobs) {
    Workspace *work = &sim->dynamics->work;
    uint32_t refinement = island->refinement ? min_u32(island->refinement, max_refinement(sim, island->weight)) : 0;
    work->has_refined_island |= island->refinement > 0;
    uint32_t depth = 0, *open = &open_jobs[2 * (SUPPORT_KINDS * refinement + island->support) + island->exact];
    while (depth < MAX_DEPTH && island->weight >> (depth + 1) >= LEAF_WEIGHT) depth++;
    if (depth == 0 && (*open == NO_INDEX || job_is_full(&work->jobs.items[*open])))
        *open = start_job(work, 0, refinement);
    island->job = depth ? start_job(work, depth, refinement) : *open;
    Job *job = &work->jobs.items[island->job];
    job->support = island->support;
    job->exact = island->exact;
    job->weight += island->weight;
    job->island_count++;
}

static void place_members(const StepContext *sim, uint32_t count) {
    Workspace *work = &sim->dynamics->work;
    uint32_t open_jobs[JOB_KINDS];
    for (uint32_t i = 0; i < JOB_KINDS; i++) open_jobs[i] = NO_INDEX;
    work->jobs.count = work->groups.count = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        Member *member = &work->members.items[slot];
        Island *island = &work->islands.items[member->island];
        if (island->job == NO_INDEX) place_island(sim, island, open_jobs);
        const Job *job = &work->jobs.items[island->job];
        member->group = job->first_group;
        if (job->depth)
            member->group +=
                (1U << job->depth) - 1 + (uint32_t)(((uint64_t)island->weight_placed << job->depth) / island->weight);
        island->weight_placed += member->weight;
        member->index = work->groups.items[member->group].member_count++;
    }
    for (uint32_t i = 0, first = 0; i < work->groups.count; first += work->groups.items[i++].member_count)
        work->groups.items[i].first_member = first;
    for (uint32_t slot = 0; slot < count; slot++) {
        const Member *member = &work->members.items[slot];
        work->leaf_members.items[work->groups.items[member->group].first_member + member->index] = slot;
    }
}

// The lowest group above both of a constraint's bodies.
static uint32_t group_of_constraint(const Workspace *work, const ConstraintRef *constraint) {
    const Member *low = &work->members.items[min_u32(constraint->a, constraint->b)];
    uint32_t other = later_dynamic_side(constraint);
    if (work->members.items[other].group == low->group) return low->group;
    uint32_t root = work->jobs.items[work->islands.items[low->island].job].first_group;
    uint32_t a = low->group - root + 1, b = work->members.items[other].group - root + 1;
    while (a != b) {
        a /= 2;
        b /= 2;
    }
    return root + a - 1;
}

static void sort_constraints(Workspace *work) {
    uint32_t *starts = work->constraint_starts.items, total = 0;
    memset(starts, 0, (size_t)work->groups.count * CONSTRAINT_KINDS * sizeof *starts);
    EACH_FOUND_CONSTRAINT(work, constraint) {
        constraint->place = group_of_constraint(work, constraint) * CONSTRAINT_KINDS + constraint->kind;
        starts[constraint->place]++;
    }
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
    const Group *first = &work->groups.items[job->first_group], *last = first + (2U << job->depth) - 2;
    Slots slots = slots_of_job(work, job);
    uint32_t bodies = (uint32_t)(slots.end - slots.begin), joints = 0, holds = 0;
    for (uint32_t i = first->first_constraint; i < last->first_constraint + last->constraint_count; i++) {
        const ConstraintRef *constraint = &work->constraints.items[i];
        joints += constraint->kind < CONSTRAINT_FACE;
        holds += max_u32(constraint->a, constraint->b) >= SIDE_KINEMATIC;
    }
    job->net = is_net(joints, bodies);
    uint32_t needed = job->net ? refinement_to_hang(sim, job->depth, (float)bodies / (float)holds) : 0;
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
           ARRAY_RESERVE(allocator, work->sums, bodies) && ARRAY_RESERVE(allocator, work->leaf_members, bodies) &&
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
        for (uint32_t i = 0; i < (2U << job->depth) - 1; i++) {
            const Group *group = &work->groups.items[job->first_group + i];
            size_t bytes = articulation_bytes(group, job->depth > 0);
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
        measure_job(work, job);
        if (job->depth && job->support == SUPPORT_JOINT) refine_hanging_net(sim, job);
        job->shared = workers > 1 && job->depth > 0 && job->weight > total / (4 * workers);
        size_t *most = job->shared ? &shared_bytes : &work->worker_bytes;
        if (job->byte_count > *most) *most = job->byte_count;
        if (!job->shared) queue_job(work, i);
    }
    sort_keys(work->long_jobs.items, work->long_jobs.items + work->long_jobs.count, work->long_jobs.count);
    size_t bytes = work->worker_bytes * workers > shared_bytes ? work->worker_bytes * workers : shared_bytes;
    if (bytes > work->memory.capacity) ARRAY_RELEASE(sim->space->allocator, work->memory);
    measure_scratch(work);
    return ARRAY_RESERVE(sim->space->allocator, work->memory, bytes) &&
           ARRAY_RESERVE(sim->space->allocator, work->scratch, work->scratch_bytes * workers);
}

static uint64_t digest_constraints(const Dynamics *dynamics) {
    uint64_t digest = dynamics->awake.count;
    for (uint32_t i = 0; i < dynamics->work.runs.count; i++)
        digest = hash_word(digest, dynamics->work.runs.items[i].digest);
    for (uint32_t slot = 0; slot < dynamics->awake.count; slot++) {
        const Rigid *rigid = &dynamics->rigids.items[dynamics->awake.items[slot]];
        uint32_t method = 2 * rigid->refinement + (rigid->exact_steps > 0);
        if (method) digest = hash_word(digest, (uint64_t)slot << 32 | method);
    }
    return digest;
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
    if (!list_joints_and_rows(sim)) return false;
    uint64_t digest = hash_word(hash_word(digest_constraints(sim->dynamics), sim->space->broad.occupied & IN_KINEMATIC),
                                (uint64_t)float_bits(v3_length(sim->step.gravity)) << 32 | sim->substeps) |
                      1;
    if (digest != planned) {
        if (!reserve_plan(sim)) return false;
        find_islands(sim, count);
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
