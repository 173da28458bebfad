#include "dynamics/solver/partition.h"

#include "dynamics/joints/couplings.h"
#include "dynamics/solver/integrate.h"
#include "dynamics/tolerances.h"

static size_t whole_lines(size_t bytes) { return (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE; }

// Gives where the group ends.
static size_t lay_out_group(Group *group, size_t at) {
    for (uint32_t kind = 0; kind < BLOCK_KINDS; kind++) {
        group->first_bytes[kind] = at;
        at += kind < WIDE_BLOCK_KINDS ? (size_t)group->lines[kind] * CACHE_LINE
                                      : whole_lines(group->block_counts[kind] * sizeof(SolverRow));
    }
    group->spare_byte = at;
    return at + whole_lines(sizeof(SpareRecords));
}

// The last body of each group stands for all that is static.
static size_t lay_out_bodies(Group *group, size_t at) {
    group->first_body = (uint32_t)at;
    group->body_count = (group->member_count + group->copy_count) / BLOCK * BLOCK + BLOCK;
    return at + group->body_count;
}

// Groups that are `window` apart share their memory. Gives where the last ends.
static size_t lay_out_job(Group *groups, uint32_t count, uint32_t window, size_t (*lay_out)(Group *, size_t),
                          size_t at) {
    for (uint32_t first = 0; first < min_u32(window, count); first++) {
        size_t start = at;
        for (uint32_t i = first; i < count; i += window) {
            size_t end = lay_out(&groups[i], start);
            if (end > at) at = end;
        }
    }
    return at;
}

bool has_joint_blocks(const Workspace *work, const Job *job) {
    uint32_t joints = 0;
    for (uint32_t i = 0; i < job->group_count; i++) joints |= work->groups.items[job->first_group + i].joint_count;
    return joints > 0;
}

void measure_job(Workspace *work, Job *job, uint32_t window) {
    Group *groups = work->groups.items + job->first_group;
    job->body_count = (uint32_t)lay_out_job(groups, job->group_count, window, lay_out_bodies, 0);
    size_t body_bytes =
        sizeof(SolverBody) + sizeof(SolverExternals) + sizeof(SolverStart) + job->jointed * sizeof(SolverPose);
    job->byte_count = lay_out_job(groups, job->group_count, window, lay_out_group, job->body_count * body_bytes);
}

typedef struct Filler {
    const Solver *solver;
    const Partition *partition;
    SolverBody *job_bodies;
    uint32_t next_copy;
    SolverBody *static_body;
} Filler;

// NO_INDEX stands for the world, and for a contact's static side.
ALWAYS_INLINE uint32_t body_at_side(const StepContext *sim, const ConstraintRef *constraint, uint32_t side) {
    const Dynamics *dynamics = sim->dynamics;
    uint32_t slot = side ? constraint->b : constraint->a;
    if (slot < SIDE_KINEMATIC) return dynamics->awake.items[slot];
    if (is_contact_kind(constraint->kind))
        return slot == SIDE_STATIC ? NO_INDEX : dynamics->pairs.items[constraint->pair].a;
    if (constraint->kind < CONSTRAINT_ROW)
        return side ? dynamics->joint_tags.items[constraint->id].b : dynamics->joint_tags.items[constraint->id].a;
    const Row *row = &sim->space->rows.items[constraint->id];
    return space_find(sim->space, side ? row->b : row->a);
}

static SolverBody *take_copy(Filler *filler, const ConstraintRef *constraint, uint32_t side) {
    SolverBody *copy = &filler->partition->bodies[filler->next_copy++];
    load_copy(filler->solver, copy, body_at_side(filler->solver->sim, constraint, side));
    return copy;
}

ALWAYS_INLINE SolverBody *find_side(Filler *filler, const Member *members, const ConstraintRef *constraint,
                                    uint32_t side) {
    uint32_t slot = side ? constraint->b : constraint->a;
    if (slot < SIDE_KINEMATIC) return filler->job_bodies + members[slot].solver_index;
    return slot == SIDE_STATIC ? filler->static_body : take_copy(filler, constraint, side);
}

ALWAYS_INLINE void fill_row(Filler *filler, const ConstraintRef *constraint, SolverRow *row) {
    const StepContext *sim = filler->solver->sim;
    const Body *bodies[2];
    *row = (SolverRow){.constraint = constraint};
    for (uint32_t side = 0; side < 2; side++) {
        row->sides[side].body = find_side(filler, sim->dynamics->work.members.items, constraint, side);
        bodies[side] = body_or_world(filler->solver, body_at_side(sim, constraint, side));
    }
    (constraint->kind == CONSTRAINT_COUPLING ? describe_coupling : describe_row)(filler->solver, bodies, row);
}

// Gives the flags of all its constraints together.
ALWAYS_INLINE uint32_t fill_contact_lanes(Filler *filler, Lanes *lanes) {
    const Dynamics *dynamics = filler->solver->sim->dynamics;
    const Member *members = dynamics->work.members.items;
    Contact *contacts = dynamics->contacts.items;
    uint32_t kinds = 0, flags = 0, touched = 0;
    for (size_t lane = lanes->count; lane-- > 0;) {
        const ConstraintRef *constraint = lanes->constraints[lane];
        kinds |= 1U << constraint->kind;
        flags |= constraint->flags;
        touched = 2 * touched + (constraint->flags & CONTACT_TOUCHED);
        lanes->records[lane] = (float *)&contacts[constraint->id];
        lanes->solver_bodies[1][lane] = (float *)&filler->job_bodies[members[constraint->b].solver_index];
        lanes->solver_bodies[0][lane] = (float *)find_side(filler, members, constraint, 0);
    }
    lanes->touched = touched;
    lanes->two_sided = kinds % (1U << CONSTRAINT_STATIC_FACE) != 0;
    kinds |= kinds >> (CONSTRAINT_STATIC_FACE - CONSTRAINT_FACE);
    lanes->points = kinds >> CONSTRAINT_FACE & 1 ? CONTACT_POINTS : kinds >> CONSTRAINT_EDGE & 1 ? 2 : 1;
    if (!(lanes->constraints[0]->flags & CONTACT_ON_HUB)) return flags;
    lanes->hub = lanes->solver_bodies[0][0];
    for (uint32_t lane = 0; lane < lanes->count; lane++)
        lanes->solver_bodies[0][lane] = (float *)take_copy(filler, lanes->constraints[lane], 0);
    return flags;
}

ALWAYS_INLINE uint32_t fill_joint_lanes(Filler *filler, Lanes *lanes) {
    const Solver *solver = filler->solver;
    const Dynamics *dynamics = solver->sim->dynamics;
    const Member *members = dynamics->work.members.items;
    const uint32_t *awake = dynamics->awake.items;
    const Body *bodies = solver->sim->space->bodies.items;
    Joint *joints = dynamics->joints.items;
    Anchors *anchors = anchors_of(lanes);
    uint32_t flags = 0, slender = 0;
    size_t lane = 0;
    for (size_t count = lanes->count; lane < count; lane++) {
        const ConstraintRef *constraint = lanes->constraints[lane];
        flags |= constraint->flags;
        lanes->records[lane] = (float *)&joints[constraint->id];
        UNROLL for (uint32_t side = 0; side < 2; side++) {
            uint32_t slot = side ? constraint->b : constraint->a;
            SolverBody *solver_body = find_side(filler, members, constraint, side);
            const Body *body = slot < SIDE_KINEMATIC
                                   ? &bodies[awake[slot]]
                                   : body_or_world(solver, body_at_side(solver->sim, constraint, side));
            lanes->solver_bodies[side][lane] = (float *)solver_body;
            anchors->bodies[side][lane] = (const float *)body;
            slender |= pose_of(solver, solver_body)->slender;
        }
    }
    for (; lane < BLOCK; lane++)
        anchors->bodies[0][lane] = anchors->bodies[1][lane] = (const float *)body_or_world(solver, NO_INDEX);
    if (slender) lanes->options = LANES_SLENDER;
    return flags;
}

ALWAYS_INLINE void fill_block(Filler *filler, Lanes *lanes, BlockKind kind) {
    uint32_t count = lanes->count;
    memset(lanes, 0, offsetof(Lanes, solver_bodies));
    lanes->count = count;
    lanes->kind = lanes->constraints[0]->kind;
    lanes->static_body = (float *)filler->static_body;
    uint32_t flags = kind == CONTACT_BLOCKS ? fill_contact_lanes(filler, lanes) : fill_joint_lanes(filler, lanes);
    if (flags & CONSTRAINT_OF_KINEMATIC) lanes->options |= LANES_KINEMATIC;
    if (flags & CONTACT_UNUSUAL) lanes->options |= LANES_UNUSUAL;
    for (uint32_t lane = count; lane < BLOCK; lane++) {
        lanes->solver_bodies[0][lane] = lanes->solver_bodies[1][lane] = lanes->static_body;
        lanes->records[lane] = kind == CONTACT_BLOCKS ? (float *)&filler->partition->spare->contact
                                                      : (float *)&filler->partition->spare->joint;
    }
}

ALWAYS_INLINE void fill_blocks(Filler *filler, BlockKind kind) {
    for (size_t line = 0; line < filler->partition->group->lines[kind];) {
        Lanes *lanes = lanes_at(filler->partition, kind, line);
        UNROLL_FULLY for (size_t i = 1; i < offsetof(Lanes, constraints) / CACHE_LINE; i++) PREFETCH_TO_WRITE(
            (char *)lanes + block_bytes(kind, points_of_constraint(lanes->constraints[0])) + i * CACHE_LINE);
        fill_block(filler, lanes, kind);
        line += block_lines(kind, lanes->points);
    }
}

// Gives the first that is of a later kind.
ALWAYS_INLINE ConstraintRef *seat_constraints(const Partition *partition, BlockKind kind, ConstraintRef *constraint,
                                              const ConstraintRef *end) {
    const uint32_t later_kinds[WIDE_BLOCK_KINDS] = {CONSTRAINT_POINT_JOINT, CONSTRAINT_FACE, CONSTRAINT_COUPLING};
    for (; constraint < end && constraint->kind < later_kinds[kind]; constraint++) {
        uint32_t place = constraint->place;
        Lanes *lanes = lanes_at(partition, kind, place / BLOCK);
        lanes->constraints[place % BLOCK] = constraint;
        lanes->count = place % BLOCK + 1;
    }
    return constraint;
}

void fill_lanes(const Solver *solver, const Partition *partition, SolverBody *bodies) {
    const Group *group = partition->group;
    Dynamics *dynamics = solver->sim->dynamics;
    Filler filler = {.solver = solver,
                     .partition = partition,
                     .job_bodies = bodies,
                     .next_copy = group->member_count,
                     .static_body = &partition->bodies[group->body_count - 1]};
    *partition->spare = (SpareRecords){
        .contact = {.normal = {0, 1, 0}, .separations = {NO_SEPARATION, NO_SEPARATION, NO_SEPARATION, NO_SEPARATION}},
        .joint = {.frame_a = quat_identity(), .frame_b = quat_identity(), .cone_angle = THUD_PI}};
    // They are in the order of their kinds.
    ConstraintRef *constraint = dynamics->work.constraints.items + group->first_constraint,
                  *end = constraint + group->constraint_count;
    constraint = seat_constraints(partition, JOINT_BLOCKS, constraint, end);
    constraint = seat_constraints(partition, POINT_JOINT_BLOCKS, constraint, end);
    constraint = seat_constraints(partition, CONTACT_BLOCKS, constraint, end);
    for (; constraint < end; constraint++)
        fill_row(&filler, constraint,
                 (SolverRow *)partition->blocks[block_kind_of(constraint->kind)] + constraint->place);
    fill_blocks(&filler, JOINT_BLOCKS);
    fill_blocks(&filler, POINT_JOINT_BLOCKS);
    fill_blocks(&filler, CONTACT_BLOCKS);
}
