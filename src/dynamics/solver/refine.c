#include "dynamics/solver/refine.h"

#include "dynamics/solver/partition.h"
#include "dynamics/tolerances.h"

// An island's weight times its substeps stays under this, which is a few milliseconds, but any may take the least here.
enum { REFINED_WORK = 1 << 17, SUBSTEPS_ALWAYS_ALLOWED = 16, MAX_REFINED_SUBSTEPS = 256 };
enum { OVERSTRAINED_STEPS = 4, OVERLOADED_JOINT_STEPS = 6, EXACT_STEPS = 30 };
// A loose linkage that only a landing has made exact goes back to sweeps after this many steps.
enum { JOLTED_STEPS = 2 };
// A landing strains a loose body only while it lasts, so a step in which one moves counts for this many times less.
// So does one of a large net, whose load swings slowly.
enum { PATIENCE_IN_MOTION = 3 };
// A heavy load may rock on what bears it. To stiffen that each time the load comes on would keep it rocking.
enum { LOADED_SLACK_STEPS = 40 };
// Beyond this, a change of refinement lifts or drops an ordinary load too little to matter.
enum { STEADYING_REFINEMENT = 2 };
// A rejected island tries again with four times the substeps, so that failed attempts add a third at most.
enum { RETRY_REFINEMENT = 2 };

uint32_t max_refinement(const StepContext *sim, uint32_t weight) {
    uint32_t substeps = min_u32(max_u32(REFINED_WORK / weight, SUBSTEPS_ALWAYS_ALLOWED), MAX_REFINED_SUBSTEPS),
             refinement = 0;
    while (refinement < MAX_REFINEMENT && sim->substeps << (refinement + 1) <= substeps) refinement++;
    return refinement;
}

static uint32_t leniency_at(uint32_t weight) {
    return weight < LARGE_ISLAND_WEIGHT ? 1 : min_u32(2U << highest_bit(weight / LARGE_ISLAND_WEIGHT), MAX_LENIENCY);
}

static float leniency_of(const Job *job) { return job->large ? (float)leniency_at(job->weight) : 1; }

// A level of refinement makes errors four times smaller.
static uint32_t levels_spared(uint32_t weight) { return (highest_bit(leniency_at(weight)) + 1) / 2; }

uint32_t refinement_of_island(const StepContext *sim, const Island *island) {
    uint32_t needed = island->refinement - min_u32(island->refinement, levels_spared(island->weight));
    return min_u32(needed, max_refinement(sim, island->weight));
}

bool can_do_without_retry(const StepContext *sim, const Job *job) {
    const Workspace *work = &sim->dynamics->work;
    return member_count_of(work, job) >= MIN_STREAMED_BODIES && !work->has_hard_blow.value;
}

// The topmost joints bear the weight of all those bodies, and give way between two of them.
uint32_t refinement_to_hang(const StepContext *sim, const Job *job, float bodies_in_series) {
    float seconds = sim->step.seconds / (float)sim->substeps;
    float give = 2 * bodies_in_series * v3_length(sim->step.gravity) * seconds * seconds / REFINED_JOINT_STIFFNESS;
    uint32_t refinement = 0;
    while (refinement < MAX_REFINEMENT && give > JOINT_GAP_TOLERANCE * leniency_of(job) * (float)(1U << 2 * refinement))
        refinement++;
    return refinement;
}

// With stiffness k = (h w)^2 and damping c = 2 z h w for a substep h, implicit Euler closes k / (k + c) of the error.
static Softness softness_of(float stiffness, float damping, float rate) {
    return (Softness){stiffness / (stiffness + damping) * rate, (stiffness + damping) / (1 + stiffness + damping)};
}

static Softness joint_softness_of(const Job *job, float rate) {
    float stiffness = job->refinement ? REFINED_JOINT_STIFFNESS : JOINT_STIFFNESS;
    // A large net's errors are larger and add up, so to close them as quickly would throw it upwards.
    float seconds = REFINED_JOINT_LAG * (job->net ? leniency_of(job) : 1);
    float lag = max_f(JOINT_DAMPING / stiffness, job->refinement ? seconds * rate : 0);
    if (job->support == SUPPORT_NONE) stiffness = FREE_JOINT_STIFFNESS;
    return softness_of(stiffness, stiffness * lag, rate);
}

Solver solver_for_job(const StepContext *sim, const Job *job) {
    uint32_t substeps = sim->substeps << job->refinement;
    float seconds = sim->step.seconds / (float)substeps, rate = 1 / seconds;
    return (Solver){.sim = sim,
                    .refinement = job->refinement,
                    .levels_spared = job->large ? levels_spared(job->weight) : 0,
                    .substeps = substeps,
                    .seconds = seconds,
                    .rate = rate,
                    .multiple = (float)(1U << job->refinement),
                    .leniency = leniency_of(job),
                    .contact = softness_of(CONTACT_STIFFNESS, CONTACT_DAMPING, rate),
                    .joint = joint_softness_of(job, rate),
                    .body_count = job->body_count,
                    .jointed = job->jointed,
                    .large = job->large,
                    .exact = job->exact && job->jointed,
                    .net = job->net,
                    .streamed = job->streamed,
                    .support = job->support,
                    .reports_impacts = space_may_want(sim->space, THUD_EVENT_IMPACT)};
}

void gather_flags(Workspace *work, const Group *group) {
    const uint32_t *slots = work->group_members.items + group->first_member;
    uint32_t flags = 0;
    for (uint32_t i = 0; i < group->member_count; i++) flags |= work->results.items[slots[i]].flags;
    work->groups.items[group - work->groups.items].flags = flags;
}

uint32_t flags_of_job(const Workspace *work, const Job *job) {
    uint32_t flags = 0;
    for (uint32_t i = 0; i < job->group_count; i++) flags |= work->groups.items[job->first_group + i].flags;
    return flags;
}

// One more try by sweeps is cheaper, and enough for a passing jolt such as a ragdoll's landing. What swings or flies
// would keep the energy that its joints gave back as they stiffened.
static bool should_turn_exact(const Solver *solver, uint32_t slot) {
    const Dynamics *dynamics = solver->sim->dynamics;
    uint32_t flags = dynamics->work.results.items[slot].flags;
    if (flags & RESULT_EXACT) return false;
    if (flags & RESULT_JOINT_OPENED)
        return solver->support != SUPPORT_CONTACT || (flags & RESULT_JOINT_LOADED) ||
               solver->substeps >= SUBSTEPS_ALWAYS_ALLOWED * 3 / 4;
    // Links that still sink in many substeps bear a load that only their whole linkage can.
    return (flags & RESULT_REJECTED) && solver->substeps > SUBSTEPS_ALWAYS_ALLOWED &&
           dynamics->rigids.items[dynamics->awake.items[slot]].first_joint != NO_INDEX;
}

uint32_t reject_islands(const Solver *solver, const Job *job) {
    Workspace *work = &solver->sim->dynamics->work;
    Slots slots = slots_of_job(work, job);
    uint32_t count = 0;
    if (!solver->retrying && !(flags_of_job(work, job) & RESULT_REJECTED)) return 0;
    for (const uint32_t *slot = slots.begin; slot < slots.end; slot++) island_of(work, *slot)->rejected = false;
    for (const uint32_t *slot = slots.begin; slot < slots.end; slot++) {
        Island *island = island_of(work, *slot);
        uint32_t flags = work->results.items[*slot].flags;
        if (flags & RESULT_REJECTED)
            island->rejected |=
                should_turn_exact(solver, *slot) || solver->refinement < max_refinement(solver->sim, island->weight);
    }
    for (const uint32_t *slot = slots.begin; slot < slots.end; slot++) count += island_of(work, *slot)->rejected;
    return count;
}

void choose_retry(const Solver *solver, Job *job) {
    Workspace *work = &solver->sim->dynamics->work;
    Slots slots = slots_of_job(work, job);
    bool turned = false;
    job->exact = false;
    for (const uint32_t *slot = slots.begin; slot < slots.end; slot++) {
        bool turns = should_turn_exact(solver, *slot);
        if (turns) work->results.items[*slot].flags |= RESULT_EXACT;
        turned |= turns;
        job->exact |= (work->results.items[*slot].flags & RESULT_EXACT) != 0;
    }
    uint32_t most = max_refinement(solver->sim, job->large ? job->weight : 1);
    if (!turned) job->refinement = min_u32(job->refinement + RETRY_REFINEMENT, most);
}

void spare_rejected_lanes(const Solver *solver, const Partition *partition) {
    for (BlockKind kind = JOINT_BLOCKS; kind < WIDE_BLOCK_KINDS; kind++) {
        for (size_t line = 0; line < partition->group->lines[kind];) {
            Lanes *lanes = lanes_at(partition, kind, line);
            for (uint32_t lane = 0; lane < lanes->count; lane++) {
                if (!constraint_is_rejected(&solver->sim->dynamics->work, lanes->constraints[lane])) continue;
                lanes->rejected |= 1U << lane;
                lanes->records[lane] =
                    kind == CONTACT_BLOCKS ? (float *)&partition->spare->contact : (float *)&partition->spare->joint;
            }
            line += block_lines(kind, lanes->points);
        }
    }
}

// Any lanes of a block still share no body, so nothing needs colouring again.
static void reseat_rejected_lanes(const Partition *partition, BlockKind kind, Group *kept) {
    for (size_t line = 0; line < partition->group->lines[kind];) {
        const Lanes *lanes = lanes_at(partition, kind, line);
        uint32_t count = 0, points = 0;
        for (uint32_t left = lanes->rejected; left; left &= left - 1) {
            ConstraintRef *constraint = lanes->constraints[lowest_bit(left)];
            constraint->place = kept->lines[kind] * BLOCK + count++;
            points = max_u32(points, points_of_constraint(constraint));
        }
        if (count) {
            kept->block_counts[kind]++;
            kept->lines[kind] += block_lines(kind, points);
        }
        line += block_lines(kind, lanes->points);
    }
}

void keep_rejected_islands(const Solver *solver, Job *job, const Partition *partition) {
    Workspace *work = &solver->sim->dynamics->work;
    Group *group = &work->groups.items[job->first_group];
    Group kept = {.first_member = group->first_member, .first_constraint = group->first_constraint};
    for (BlockKind kind = JOINT_BLOCKS; kind < WIDE_BLOCK_KINDS; kind++) reseat_rejected_lanes(partition, kind, &kept);
    ConstraintRef *constraints = work->constraints.items + group->first_constraint;
    for (uint32_t i = 0; i < group->constraint_count; i++) {
        ConstraintRef constraint = constraints[i];
        if (!constraint_is_rejected(work, &constraint)) continue;
        BlockKind kind = block_kind_of(constraint.kind);
        if (kind >= WIDE_BLOCK_KINDS) constraint.place = kept.block_counts[kind]++;
        kept.joint_count += kind < CONTACT_BLOCKS;
        kept.copy_count += needs_copy(&constraint);
        constraints[kept.constraint_count++] = constraint;
    }
    uint32_t *slots = work->group_members.items + group->first_member;
    for (uint32_t i = 0; i < group->member_count; i++)
        if (island_of(work, slots[i])->rejected) slots[kept.member_count++] = slots[i];
    *group = kept;
    job->jointed = has_joint_blocks(work, job);
    measure_job(work, job, 1);
}

// Below zero, `exact_steps` counts the steps for which swept joints have been overloaded.
static void adapt_method(const Solver *solver, Rigid *rigid, uint32_t flags, Vec3 velocity) {
    bool loaded = flags & RESULT_JOINT_LOADED, loose = solver->support == SUPPORT_CONTACT;
    int32_t steps = rigid->exact_steps == NEWLY_JOINED ? 0 : rigid->exact_steps;
    if (loaded) {
        bool lasts = steps > 0 || (flags & RESULT_EXACT) || steps - 1 <= -OVERLOADED_JOINT_STEPS;
        // A landing's load is soon over, so a loose linkage earns its time step by step.
        int32_t earned = (steps > 0 ? steps : JOLTED_STEPS) + JOLTED_STEPS;
        rigid->exact_steps = !lasts ? steps - 1 : loose && earned < EXACT_STEPS ? earned : EXACT_STEPS;
    } else if (steps > 0) {
        // What has borne a load stays exact at rest, or it would be seen to sag.
        rigid->exact_steps -= v3_length(velocity) > LINK_RESTING_SPEED || (loose && steps <= JOLTED_STEPS);
    } else {
        bool jolted = (flags & RESULT_EXACT) && (flags & RESULT_RETRIED);
        rigid->exact_steps = !jolted ? 0 : loose ? JOLTED_STEPS : EXACT_STEPS;
    }
}

static bool is_landing(const Solver *solver, Vec3 velocity, float speed) {
    return solver->support != SUPPORT_JOINT && v3_length_squared(velocity) > speed * speed;
}

void adapt_refinement(const Solver *solver, Rigid *rigid, uint32_t flags, Vec3 velocity) {
    adapt_method(solver, rigid, flags, velocity);
    // A body asks for what a small island would need. Otherwise each one that fell on a large heap would refine it all.
    uint32_t level = solver->refinement + solver->levels_spared;
    // A retry skips a level, which may be enough.
    if ((flags & RESULT_RETRIED) && solver->refinement > 0 && level > rigid->refinement) {
        rigid->refinement = level - !(flags & RESULT_STRAINED);
        rigid->strain_steps = 0;
    }
    if ((flags & RESULT_REJECTED) && solver->streamed) {
        rigid->refinement = level + RETRY_REFINEMENT;
        rigid->strain_steps = 0;
    }
    if (solver->large) rigid->flags &= ~(uint32_t)RIGID_HEAVILY_LOADED;
    bool landing = is_landing(solver, velocity, rigid->first_joint == NO_INDEX ? LANDING_SPEED : LINK_LANDING_SPEED);
    // Changes of refinement may be what drives a body to and fro, so it keeps its own, and the first few of its
    // island's.
    if (rigid->flags & (RIGID_ROCKING | RIGID_TREMBLING)) {
        uint32_t steadying = min_u32(solver->refinement, STEADYING_REFINEMENT);
        if (steadying) rigid->refinement = max_u32(rigid->refinement, steadying + solver->levels_spared);
        if (rigid->strain_steps < 0) rigid->strain_steps = 0;
    }
    // A load that another body's refinement has stiffened would sink, and be lifted, each time that one came and went.
    if ((flags & RESULT_STRAINED) && !landing && !solver->large && solver->refinement > 1)
        rigid->refinement = max_u32(rigid->refinement, solver->refinement);
    if (flags & RESULT_OVERSTRAINED) {
        rigid->strain_steps =
            (rigid->strain_steps > 0 ? rigid->strain_steps : 0) + (landing || solver->net ? 1 : PATIENCE_IN_MOTION);
        if (rigid->strain_steps < OVERSTRAINED_STEPS * PATIENCE_IN_MOTION) return;
        rigid->refinement = min_u32(level + 1, MAX_REFINEMENT);
        if (solver->refinement > 0 && !is_landing(solver, velocity, LANDING_SPEED) && !solver->large)
            rigid->flags |= RIGID_HEAVILY_LOADED;
        rigid->strain_steps = 0;
    } else if ((flags & RESULT_STRAINED) && solver->refinement > 0) {
        rigid->strain_steps = 0;
    } else if (rigid->strain_steps > -(rigid->flags & RIGID_HEAVILY_LOADED ? LOADED_SLACK_STEPS : SLACK_STEPS)) {
        rigid->strain_steps = (rigid->strain_steps < 0 ? rigid->strain_steps : 0) - 1;
    } else if (rigid->refinement > 0) {
        rigid->refinement--;
        rigid->flags &= ~(uint32_t)RIGID_HEAVILY_LOADED;
    }
}
