#include "dynamics/solver/constraint_list.h"

#include "base/hash.h"

enum { JOINTS_IN_RUN = 256 };

void list_runs(Workspace *work, const Indices *bits, uint32_t size) {
    for (uint32_t word = 0; word < bits->count; word++) {
        if (!bits->items[word]) continue;
        work->runs.items[work->runs.count++] = (ConstraintRun){.first_item = word * 32 / size * size};
        word |= size / 32 - 1;
    }
}

uint32_t indices_in_run(const Indices *bits, const ConstraintRun *run, uint32_t size, uint32_t *indices) {
    uint32_t count = 0;
    for (uint32_t word = run->first_item / 32; word < min_u32((run->first_item + size) / 32, bits->count); word++)
        for (uint32_t left = bits->items[word]; left; left &= left - 1) indices[count++] = word * 32 + lowest_bit(left);
    return count;
}

// Quicker than hash_word, and no save holds it.
static uint64_t digest_word(uint64_t digest, const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    digest = (digest ^ word) * 0x9E3779B97F4A7C15U;
    return digest << 29 | digest >> 35;
}

static void describe_run(ConstraintRun *run, uint32_t first, const ConstraintRef *constraints, uint32_t count) {
    uint64_t digests[] = {1, 2, 3};
    _Static_assert(sizeof digests == sizeof(ConstraintRef), "one for each word");
    for (const ConstraintRef *constraint = constraints; constraint < constraints + count; constraint++) {
        UNROLL for (size_t i = 0; i < COUNT_OF(digests); i++) digests[i] =
            digest_word(digests[i], (const char *)constraint + i * sizeof *digests);
    }
    *run = (ConstraintRun){run->first_item, first, count,
                           hash_word(hash_word(hash_word(count, digests[0]), digests[1]), digests[2])};
}

void publish_constraints(Workspace *work, Atomic *total, ConstraintRun *run, const ConstraintRef *constraints,
                         uint32_t count) {
    describe_run(run, shared_add(total, count), constraints, count);
    memcpy(work->found_constraints.items + run->first_constraint, constraints, count * sizeof *constraints);
}

typedef struct JointLister {
    const StepContext *sim;
    Atomic total;
} JointLister;

static bool holds_disabled_body(const Space *space, const JointTag *tag) {
    return (space_body(space, tag->b)->flags | (tag->a == NO_INDEX ? 0 : space_body(space, tag->a)->flags)) &
           BODY_DISABLED;
}

static bool holds_kinematic_body(const Space *space, const JointTag *tag) {
    return space_body(space, tag->b)->type == THUD_KINEMATIC ||
           (tag->a != NO_INDEX && space_body(space, tag->a)->type == THUD_KINEMATIC);
}

// For a joint with a side that is not awake and dynamic. Gives whether it is to be solved.
static bool describe_held_joint(const StepContext *sim, const JointTag *tag, ConstraintRef *constraint) {
    uint32_t a = constraint->a = constraint_side(sim, tag->a), b = constraint->b = constraint_side(sim, tag->b);
    if (tag->kind < CONSTRAINT_FACE && holds_kinematic_body(sim->space, tag)) {
        constraint->flags = CONSTRAINT_OF_KINEMATIC;
        // The plain ball joint's kernel has no bound on its strength.
        if (tag->kind == CONSTRAINT_POINT_JOINT) constraint->kind = CONSTRAINT_SWINGING_JOINT;
    }
    return min_u32(a, b) < SIDE_KINEMATIC && (max_u32(a, b) != SIDE_STATIC || !holds_disabled_body(sim->space, tag));
}

static void list_joints(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    JointLister *lister = context;
    Dynamics *dynamics = lister->sim->dynamics;
    for (uint32_t i = begin; i < end; i++) {
        ConstraintRun *run = &dynamics->work.runs.items[dynamics->work.pair_runs + i];
        ConstraintRef constraints[JOINTS_IN_RUN];
        uint32_t joints[JOINTS_IN_RUN], awake = indices_in_run(&dynamics->awake_joints, run, JOINTS_IN_RUN, joints),
                                        count = 0;
        const JointTag *tags = dynamics->joint_tags.items;
        const uint32_t *slots = dynamics->slots.items;
        for (const uint32_t *id = joints; id < joints + awake; id++) {
            const JointTag *tag = &tags[*id];
            ConstraintRef *constraint = &constraints[count];
            *constraint = (ConstraintRef){.a = tag->a == NO_INDEX ? NO_INDEX : slots[tag->a],
                                          .b = slots[tag->b],
                                          .id = *id,
                                          .kind = (uint16_t)tag->kind};
            count += (constraint->a | constraint->b) < SLOT_OF_KINEMATIC ||
                     describe_held_joint(lister->sim, tag, constraint);
        }
        publish_constraints(&dynamics->work, &lister->total, run, constraints, count);
    }
}

static void list_rows(const StepContext *sim) {
    const Space *space = sim->space;
    Workspace *work = &sim->dynamics->work;
    ConstraintRef *constraints = work->found_constraints.items + work->found_constraints.count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < space->rows.count; i++) {
        const Row *row = &space->rows.items[i];
        uint32_t body = space_find(space, row->b);
        uint32_t a = constraint_side(sim, space_find(space, row->a)), b = constraint_side(sim, body);
        if (body == NO_INDEX || a == b || min_u32(a, b) >= SIDE_KINEMATIC) continue;
        uint16_t kind = space_body(space, body)->type == THUD_CHARACTER ? CONSTRAINT_PROXY_ROW : CONSTRAINT_ROW;
        constraints[count++] = (ConstraintRef){.a = a, .b = b, .id = i, .kind = kind};
    }
    ConstraintRun *run = &work->runs.items[work->runs.count++];
    run->first_item = 0;
    describe_run(run, work->found_constraints.count, constraints, count);
    work->found_constraints.count += count;
}

bool list_joints_and_rows(const StepContext *sim) {
    const Dynamics *dynamics = sim->dynamics;
    const Space *space = sim->space;
    Workspace *work = &sim->dynamics->work;
    if (!ARRAY_RESERVE_MORE(space->allocator, work->found_constraints,
                            (size_t)dynamics->joint_count + space->rows.count + 1) ||
        !ARRAY_RESERVE_MORE(space->allocator, work->runs, dynamics->joints.count / JOINTS_IN_RUN + 2))
        return false;
    list_runs(work, &dynamics->awake_joints, JOINTS_IN_RUN);
    JointLister lister = {sim, {work->found_constraints.count}};
    tasks_for(space->tasks, work->runs.count - work->pair_runs, 1, list_joints, &lister);
    work->found_constraints.count = lister.total.value;
    list_rows(sim);
    return true;
}
