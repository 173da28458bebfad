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

static SolverBody *take_copy(Filler *filler, const Body *body) {
    SolverBody *copy = &filler->partition->bodies[filler->next_copy++];
    load_immovable(filler->solver, copy, body->velocity, body->angular_velocity);
    return copy;
}

ALWAYS_INLINE SolverBody *find_side(Filler *filler, const ConstraintRef *constraint, uint32_t side, const Body **body) {
    const StepContext *sim = filler->solver->sim;
    const Workspace *work = &sim->dynamics->work;
    const Partition *partition = filler->partition;
    uint32_t slot = side ? constraint->b : constraint->a;
    if (slot < SIDE_KINEMATIC) {
        *body = space_body(sim->space, sim->dynamics->awake.items[slot]);
        if (side == 0 && (constraint->flags & CONTACT_ON_HUB)) return take_copy(filler, *body);
        return filler->job_bodies + work->members.items[slot].solver_index;
    }
    uint32_t index = immovable_side(sim, constraint, side);
    *body = index == NO_INDEX ? &NO_BODY : space_body(sim->space, index);
    if (slot == SIDE_STATIC) return &partition->bodies[partition->group->body_count - 1];
    return take_copy(filler, *body);
}

static void fill_row(Filler *filler, const ConstraintRef *constraint, SolverRow *row) {
    const Body *bodies[2];
    *row = (SolverRow){.constraint = constraint};
    for (uint32_t side = 0; side < 2; side++)
        row->sides[side].body = find_side(filler, constraint, side, &bodies[side]);
    (constraint->kind == CONSTRAINT_COUPLING ? describe_coupling : describe_row)(filler->solver, bodies, row);
}

ALWAYS_INLINE void fill_block(Filler *filler, Lanes *lanes, BlockKind kind) {
    Dynamics *dynamics = filler->solver->sim->dynamics;
    const Partition *partition = filler->partition;
    uint32_t count = lanes->count, points = 0, two_sided = 0, options = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        const ConstraintRef *constraint = lanes->constraints[lane];
        points = max_u32(points, points_of_constraint(constraint));
        two_sided |= constraint->a != SIDE_STATIC;
        options |= is_pushed_by_kinematic(constraint) ? LANES_KINEMATIC : 0;
        lanes->records[lane] = kind == CONTACT_BLOCKS ? (float *)&dynamics->contacts.items[constraint->id]
                                                      : (float *)&dynamics->joints.items[constraint->id];
        UNROLL for (uint32_t side = 0; side < 2; side++) {
            const Body *body = NULL;
            SolverBody *solver_body = find_side(filler, constraint, side, &body);
            lanes->bodies[side][lane] = (const float *)body;
            lanes->solver_bodies[side][lane] = (float *)solver_body;
            if (kind != CONTACT_BLOCKS && !v3_is_zero(pose_of(filler->solver, solver_body)->long_axis))
                options |= LANES_SLENDER;
        }
    }
    memset(lanes, 0, offsetof(Lanes, static_body));
    lanes->count = count;
    lanes->kind = lanes->constraints[0]->kind;
    lanes->points = points;
    lanes->two_sided = two_sided;
    lanes->options = options;
    lanes->static_body = (float *)&partition->bodies[partition->group->body_count - 1];
    lanes->hub = NULL;
    if (lanes->constraints[0]->flags & CONTACT_ON_HUB)
        lanes->hub = (float *)&filler->job_bodies[dynamics->work.members.items[lanes->constraints[0]->a].solver_index];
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

void fill_lanes(const Solver *solver, const Partition *partition, SolverBody *bodies) {
    const Group *group = partition->group;
    Filler filler = {solver, partition, bodies, group->member_count};
    *partition->spare = (SpareRecords){
        .contact = {.normal = {0, 1, 0}, .separations = {NO_SEPARATION, NO_SEPARATION, NO_SEPARATION, NO_SEPARATION}},
        .joint = {.frame_a = quat_identity(), .frame_b = quat_identity(), .cone_angle = THUD_PI}};
    for (uint32_t i = 0; i < group->constraint_count; i++) {
        ConstraintRef *constraint = &solver->sim->dynamics->work.constraints.items[group->first_constraint + i];
        BlockKind kind = block_kind_of(constraint->kind);
        if (kind >= WIDE_BLOCK_KINDS) {
            fill_row(&filler, constraint, (SolverRow *)partition->blocks[kind] + constraint->place);
            continue;
        }
        Lanes *lanes = lanes_at(partition, kind, constraint->place / BLOCK);
        lanes->constraints[constraint->place % BLOCK] = constraint;
        lanes->count = constraint->place % BLOCK + 1;
    }
    fill_blocks(&filler, JOINT_BLOCKS);
    fill_blocks(&filler, POINT_JOINT_BLOCKS);
    fill_blocks(&filler, CONTACT_BLOCKS);
}
