#include "dynamics/solver/partition.h"

#include "dynamics/joints/couplings.h"
#include "dynamics/solver/integrate.h"
#include "dynamics/tolerances.h"

// Stands in for the world at one end of a joint, and for both ends of an unused lane.
static const Body NO_BODY = {.transform = {.rotation = {0, 0, 0, 1}}};

static size_t whole_lines(size_t bytes) { return (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE; }

// Where a group's blocks of each kind and its spare records start, and where they end.
enum { SPARE_AT = BLOCK_KINDS, GROUP_END, GROUP_MARKS };

static void mark_group(const Group *group, size_t marks[GROUP_MARKS]) {
    marks[0] = group->first_byte;
    for (uint32_t kind = 0; kind < BLOCK_KINDS; kind++)
        marks[kind + 1] =
            marks[kind] + (kind < WIDE_BLOCK_KINDS ? (size_t)group->lines[kind] * CACHE_LINE
                                                   : whole_lines(group->block_counts[kind] * sizeof(SolverRow)));
    marks[GROUP_END] = marks[SPARE_AT] + whole_lines(sizeof(SpareRecords));
}

void measure_job(Workspace *work, Job *job) {
    Group *groups = work->groups.items + job->first_group;
    uint32_t count = (2U << job->depth) - 1;
    job->body_count = job->jointed = 0;
    for (uint32_t i = 0; i < count; i++) {
        // The last body of each group stands for all that is static.
        groups[i].first_body = job->body_count;
        groups[i].body_count = (groups[i].member_count + groups[i].copy_count) / BLOCK * BLOCK + BLOCK;
        job->body_count += groups[i].body_count;
        job->jointed |= groups[i].block_counts[JOINT_BLOCKS] || groups[i].block_counts[POINT_JOINT_BLOCKS];
    }
    job->byte_count =
        job->body_count * (sizeof(SolverBody) + sizeof(SolverExternals) + job->jointed * sizeof(SolverPose));
    for (uint32_t i = 0; i < count; i++) {
        size_t marks[GROUP_MARKS];
        groups[i].first_byte = job->byte_count;
        mark_group(&groups[i], marks);
        job->byte_count = marks[GROUP_END];
    }
}

Partition partition_of(const Group *group, unsigned char *memory) {
    size_t marks[GROUP_MARKS];
    mark_group(group, marks);
    Partition partition = {.group = group, .bodies = (SolverBody *)memory + group->first_body};
    for (uint32_t kind = 0; kind < BLOCK_KINDS; kind++) partition.blocks[kind] = memory + marks[kind];
    partition.spare = (void *)(memory + marks[SPARE_AT]);
    return partition;
}

typedef struct Filler {
    const Solver *solver;
    const Partition *partition;
    SolverBody *job_bodies;
    uint32_t next_copy;
    // These are at hand since every side of every constraint needs them.
    const Body *bodies;
    const uint32_t *awake;
    const Member *members;
    SolverBody *static_body;
} Filler;

// For a side that is not an awake dynamic body. NO_INDEX stands for the world, and for a contact's static side.
static uint32_t immovable_side(const StepContext *sim, const ConstraintRef *constraint, uint32_t side) {
    const Dynamics *dynamics = sim->dynamics;
    if (is_contact_kind(constraint->kind))
        return constraint->a == SIDE_STATIC ? NO_INDEX : dynamics->pairs.items[constraint->pair].a;
    if (constraint->kind < CONSTRAINT_ROW)
        return side ? dynamics->joint_tags.items[constraint->id].b : dynamics->joint_tags.items[constraint->id].a;
    const Row *row = &sim->space->rows.items[constraint->id];
    return space_find(sim->space, side ? row->b : row->a);
}

ALWAYS_INLINE SolverBody *take_copy(Filler *filler, const Body *body) {
    SolverBody *copy = &filler->partition->bodies[filler->next_copy++];
    load_immovable(filler->solver, copy, body->velocity, body->angular_velocity);
    return copy;
}

ALWAYS_INLINE SolverBody *find_side(Filler *filler, const ConstraintRef *constraint, uint32_t side, const Body **body) {
    uint32_t slot = side ? constraint->b : constraint->a;
    if (slot < SIDE_KINEMATIC) {
        *body = &filler->bodies[filler->awake[slot]];
        if (side == 0 && (constraint->flags & CONTACT_ON_HUB)) return take_copy(filler, *body);
        return filler->job_bodies + filler->members[slot].solver_index;
    }
    uint32_t index = immovable_side(filler->solver->sim, constraint, side);
    *body = index == NO_INDEX ? &NO_BODY : &filler->bodies[index];
    return slot == SIDE_STATIC ? filler->static_body : take_copy(filler, *body);
}

ALWAYS_INLINE void fill_row(Filler *filler, const ConstraintRef *constraint, SolverRow *row) {
    const Body *bodies[2];
    *row = (SolverRow){.constraint = constraint};
    for (uint32_t side = 0; side < 2; side++)
        row->sides[side].body = find_side(filler, constraint, side, &bodies[side]);
    (constraint->kind == CONSTRAINT_COUPLING ? describe_coupling : describe_row)(filler->solver, bodies, row);
}

ALWAYS_INLINE void fill_block(Filler *filler, Lanes *lanes, BlockKind kind) {
    Dynamics *dynamics = filler->solver->sim->dynamics;
    const Partition *partition = filler->partition;
    Contact *contacts = dynamics->contacts.items;
    Joint *joints = dynamics->joints.items;
    uint32_t count = lanes->count, points = 0, least_a = SIDE_STATIC, flags = 0, slender = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        const ConstraintRef *constraint = lanes->constraints[lane];
        if (kind == CONTACT_BLOCKS) points = max_u32(points, points_of_constraint(constraint));
        least_a = min_u32(least_a, constraint->a);
        flags |= constraint->flags;
        lanes->records[lane] =
            kind == CONTACT_BLOCKS ? (float *)&contacts[constraint->id] : (float *)&joints[constraint->id];
        UNROLL for (uint32_t side = 0; side < 2; side++) {
            const Body *body = NULL;
            SolverBody *solver_body = find_side(filler, constraint, side, &body);
            lanes->bodies[side][lane] = (const float *)body;
            lanes->solver_bodies[side][lane] = (float *)solver_body;
            if (kind != CONTACT_BLOCKS) slender |= pose_of(filler->solver, solver_body)->slender;
        }
    }
    memset(lanes, 0, offsetof(Lanes, static_body));
    lanes->count = count;
    lanes->kind = lanes->constraints[0]->kind;
    lanes->points = points;
    lanes->two_sided = least_a != SIDE_STATIC;
    lanes->options = (flags & CONSTRAINT_OF_KINEMATIC ? LANES_KINEMATIC : 0) | (slender ? LANES_SLENDER : 0);
    lanes->static_body = (float *)filler->static_body;
    lanes->hub = NULL;
    if (lanes->constraints[0]->flags & CONTACT_ON_HUB)
        lanes->hub = (float *)&filler->job_bodies[filler->members[lanes->constraints[0]->a].solver_index];
    for (uint32_t lane = count; lane < BLOCK; lane++) {
        lanes->bodies[0][lane] = lanes->bodies[1][lane] = (const float *)&NO_BODY;
        lanes->solver_bodies[0][lane] = lanes->solver_bodies[1][lane] = lanes->static_body;
        lanes->records[lane] =
            kind == CONTACT_BLOCKS ? (float *)&partition->spare->contact : (float *)&partition->spare->joint;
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
                     .bodies = solver->sim->space->bodies.items,
                     .awake = dynamics->awake.items,
                     .members = dynamics->work.members.items,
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
