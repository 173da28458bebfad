// Lays a job out in the solver's memory, and fills it.
#include "dynamics/graph.h"
#include "dynamics/solver/solver.h"

// Stands in for the world at one end of a joint, and for both ends of an unused lane.
static const Body NO_BODY = {.transform = {.rotation = {0, 0, 0, 1}}};

enum { BODIES_AHEAD = 8 };

static size_t whole_lines(size_t bytes) { return (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE; }

// Where a group's joints, point joints, contacts, pushes and spare records start, and where they end.
enum { SPARE_AT = BLOCK_KINDS, GROUP_END, GROUP_MARKS };

static void mark_group(const Group *group, size_t marks[GROUP_MARKS]) {
    marks[0] = group->first_byte;
    for (uint32_t kind = 0; kind < PUSH_ROWS; kind++)
        marks[kind + 1] = marks[kind] + (size_t)group->lines[kind] * CACHE_LINE;
    marks[SPARE_AT] = marks[PUSH_ROWS] + whole_lines(group->block_counts[PUSH_ROWS] * sizeof(PushRow));
    marks[GROUP_END] = marks[SPARE_AT] + whole_lines(sizeof(SpareRecords));
}

void measure_job(Workspace *work, Job *job) {
    Group *groups = work->groups.items + job->first_group;
    uint32_t count = (2U << job->depth) - 1;
    job->body_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        // The last body of each group stands for all that is still.
        groups[i].first_body = job->body_count;
        groups[i].body_count = (groups[i].member_count + groups[i].kinematic_count) / BLOCK * BLOCK + BLOCK;
        job->body_count += groups[i].body_count;
    }
    job->byte_count = job->body_count * (sizeof(SolverBody) + sizeof(SolverExternals));
    for (uint32_t i = 0; i < count; i++) {
        size_t marks[GROUP_MARKS];
        groups[i].first_byte = job->byte_count;
        mark_group(&groups[i], marks);
        job->byte_count = marks[GROUP_END];
    }
}

Partition partition_of(const Job *job, const Group *group, unsigned char *memory) {
    size_t marks[GROUP_MARKS];
    mark_group(group, marks);
    SolverBody *bodies = (void *)memory;
    SolverExternals *forces = (void *)(bodies + job->body_count);
    return (Partition){group,
                       bodies + group->first_body,
                       forces + group->first_body,
                       (void *)(memory + marks[JOINT_BLOCKS]),
                       (void *)(memory + marks[POINT_JOINT_BLOCKS]),
                       (void *)(memory + marks[CONTACT_BLOCKS]),
                       (void *)(memory + marks[PUSH_ROWS]),
                       (void *)(memory + marks[PUSH_ROWS]),
                       (void *)(memory + marks[SPARE_AT])};
}

ALWAYS_INLINE void load_body(const Partition *partition, uint32_t at, Vec3 velocity, Vec3 spin, Vec3 external,
                             Vec3 external_angular) {
    velocity = v3_add(velocity, external);
    spin = v3_add(spin, external_angular);
    partition->bodies[at] = (SolverBody){.velocity = velocity, .angular_velocity = spin, .rotation = quat_identity()};
    partition->forces[at] = (SolverExternals){
        {velocity.x, velocity.y, velocity.z, 0, spin.x, spin.y, spin.z, 0},
        {external.x, external.y, external.z, 0, external_angular.x, external_angular.y, external_angular.z, 0}};
}

// A light link between taut joints snaps back and forth faster than a substep can follow, and the chain would fly
// apart. Such a body gets just enough more inertia for this step (Andrews and others, "Geometric Stiffness for
// Real-time Constrained Multibody Dynamics", 2017).
static void steady_taut_body(const Solver *solver, Body *body, const Rigid *rigid) {
    const Dynamics *dynamics = solver->sim->dynamics;
    float stiffness = 0;
    for (uint32_t end = rigid->first_joint; end != NO_INDEX; end = dynamics->joint_ends.items[end].next) {
        const Joint *joint = &dynamics->joints.items[end / 2];
        Vec3 arm = v3_sub(end & 1 ? joint->anchor_b : joint->anchor_a, body->local_centre);
        const Symmetric *inverse_mass = &rigid->inverse_inertia;
        float across = (inverse_mass->xx + inverse_mass->yy + inverse_mass->zz) * v3_length_squared(arm) -
                       v3_dot(arm, symmetric_apply(inverse_mass, arm));
        if (across > 0) stiffness += across * sqrtf(v3_length_squared(joint->force) / v3_length_squared(arm));
    }
    float excess = stiffness * solver->seconds * solver->seconds / (body->mass * MAX_TAUTNESS);
    if (!(excess > 1)) return;
    Symmetric *m = &body->inverse_inertia;
    *m = (Symmetric){m->xx / excess, m->yy / excess, m->zz / excess, m->xy / excess, m->xz / excess, m->yz / excess};
}

// A body is fetched in two stages, since only its record says where its joints are.
ALWAYS_INLINE void fetch_bodies_to_load(const StepContext *sim, const uint32_t *slots, uint32_t left) {
    const Dynamics *dynamics = sim->dynamics;
    if (left > 2 * BODIES_AHEAD) {
        uint32_t index = dynamics->awake.items[slots[(size_t)2 * BODIES_AHEAD]];
        prefetch_bytes(space_body(sim->space, index), offsetof(Body, mass), offsetof(Body, local_centre.z), false);
        prefetch_bytes(rigid_of(sim, index), offsetof(Rigid, flags), offsetof(Rigid, first_joint), false);
    }
    if (left <= BODIES_AHEAD || dynamics->joint_count == 0) return;
    const Rigid *rigid = rigid_of(sim, dynamics->awake.items[slots[BODIES_AHEAD]]);
    PREFETCH(&rigid->inverse_inertia);
    PREFETCH(&rigid->inverse_inertia.yz);
    for (uint32_t end = rigid->first_joint; end != NO_INDEX; end = dynamics->joint_ends.items[end].next)
        prefetch_bytes(&dynamics->joints.items[end / 2], offsetof(Joint, anchor_a), offsetof(Joint, force.z), false);
}

void load_bodies(const Solver *solver, const Partition *partition) {
    const StepContext *sim = solver->sim;
    const Group *group = partition->group;
    const uint32_t *slots = sim->dynamics->work.leaf_members.items + group->first_member;
    Vec3 zero = v3_splat(0);
    for (uint32_t i = 0; i < group->member_count; i++) {
        fetch_bodies_to_load(sim, slots + i, group->member_count - i);
        uint32_t index = sim->dynamics->awake.items[slots[i]];
        Body *body = space_body(sim->space, index);
        Rigid *rigid = rigid_of(sim, index);
        if (rigid->first_joint != NO_INDEX) steady_taut_body(solver, body, rigid);
        sim->dynamics->work.results.items[slots[i]].flags = 0;
        Vec3 velocity = body->velocity, spin = body->angular_velocity, external_angular = zero;
        Vec3 external = v3_scale(sim->step.gravity, body->gravity_scale * solver->seconds);
        if (rigid->flags & RIGID_HAS_EXTRAS) {
            external = v3_add_scaled(without_locked(external, rigid->locks), v3_mul(body->inverse_mass, rigid->force),
                                     solver->seconds);
            external = v3_clamp(external, THUD_MAX_SPEED);
            external_angular = v3_scale(symmetric_apply(&body->inverse_inertia, rigid->torque), solver->seconds);
            external_angular = v3_clamp(external_angular, THUD_MAX_SPIN);
            velocity = v3_scale(velocity, decay_f(rigid->linear_damping * sim->step.seconds));
            spin = v3_scale(spin, decay_f(rigid->angular_damping * sim->step.seconds));
            rigid->force = rigid->torque = zero;
        }
        load_body(partition, i, velocity, spin, external, external_angular);
    }
    for (uint32_t i = group->member_count; i < group->body_count; i++) load_body(partition, i, zero, zero, zero, zero);
}

static Lanes *lanes_at(const Partition *partition, BlockKind kind, size_t line) {
    void *first = kind == CONTACT_BLOCKS ? (void *)partition->contacts
                  : kind == JOINT_BLOCKS ? (void *)partition->joints
                                         : (void *)partition->point_joints;
    return (void *)((char *)first + line * CACHE_LINE);
}

static void fill_push(const Solver *solver, const ConstraintRef *constraint, SolverBody *solver_body, PushRow *row) {
    const StepContext *sim = solver->sim;
    const Push *push = &sim->space->pushes.items[constraint->id];
    const Body *body = space_body(sim->space, sim->dynamics->awake.items[constraint->b]);
    *row = (PushRow){.body = solver_body,
                     .direction = push->direction,
                     .arm = v3_cross(push->arm, push->direction),
                     .speed = push->speed,
                     .most = push->force * solver->seconds};
    row->move_by = v3_mul(body->inverse_mass, row->direction);
    row->turn_by = symmetric_apply(&body->inverse_inertia, row->arm);
    float inverse_mass = v3_dot(row->move_by, row->direction) + v3_dot(row->turn_by, row->arm);
    row->mass = inverse_mass > FLT_MIN ? 1 / inverse_mass : 0;
}

typedef struct Filler {
    const StepContext *sim;
    const Partition *partition;
    SolverBody *job_bodies;
    uint32_t next_kinematic;
} Filler;

static SolverBody *member_body(const Filler *filler, uint32_t slot) {
    const Workspace *work = &filler->sim->dynamics->work;
    const Member *member = &work->members.items[slot];
    return filler->job_bodies + work->groups.items[member->group].first_body + member->index;
}

ALWAYS_INLINE void fill_side(Filler *filler, const ConstraintRef *constraint, uint32_t side, Lanes *lanes) {
    const Dynamics *dynamics = filler->sim->dynamics;
    const Partition *partition = filler->partition;
    uint32_t slot = side ? constraint->b : constraint->a, lane = constraint->place % BLOCK;
    const Body *body = &NO_BODY;
    SolverBody *solver_body = &partition->bodies[partition->group->body_count - 1];
    if (slot < SIDE_KINEMATIC) {
        body = space_body(filler->sim->space, dynamics->awake.items[slot]);
        solver_body = member_body(filler, slot);
    } else if (constraint->kind < CONSTRAINT_FACE) {
        uint32_t index =
            side ? dynamics->joint_tags.items[constraint->id].b : dynamics->joint_tags.items[constraint->id].a;
        if (index != NO_INDEX) body = space_body(filler->sim->space, index);
    } else if (slot == SIDE_KINEMATIC) {
        body = space_body(filler->sim->space, dynamics->pairs.items[constraint->pair].a);
    }
    if (slot == SIDE_KINEMATIC) {
        solver_body = &partition->bodies[filler->next_kinematic];
        load_body(partition, filler->next_kinematic++, body->velocity, body->angular_velocity, v3_splat(0),
                  v3_splat(0));
    }
    lanes->bodies[side][lane] = (const float *)body;
    lanes->solver_bodies[side][lane] = (float *)solver_body;
}

static void fill_unused_lanes(const Partition *partition, BlockKind kind, Lanes *lanes) {
    lanes->static_body = (float *)&partition->bodies[partition->group->body_count - 1];
    for (uint32_t lane = lanes->count; lane < BLOCK; lane++) {
        lanes->bodies[0][lane] = lanes->bodies[1][lane] = (const float *)&NO_BODY;
        lanes->solver_bodies[0][lane] = lanes->solver_bodies[1][lane] = lanes->static_body;
        lanes->records[lane] =
            kind == CONTACT_BLOCKS ? (float *)&partition->spare->contact : (float *)&partition->spare->joint;
    }
}

void fill_lanes(const Solver *solver, const Partition *partition, SolverBody *bodies) {
    Dynamics *dynamics = solver->sim->dynamics;
    const Group *group = partition->group;
    Filler filler = {solver->sim, partition, bodies, group->member_count};
    *partition->spare = (SpareRecords){
        .contact = {.normal = {0, 1, 0}, .separations = {NO_SEPARATION, NO_SEPARATION, NO_SEPARATION, NO_SEPARATION}},
        .joint = {.frame_a = quat_identity(), .frame_b = quat_identity()}};
    for (uint32_t i = 0; i < group->constraint_count; i++) {
        const ConstraintRef *constraint = &dynamics->work.constraints.items[group->first_constraint + i];
        BlockKind kind = block_kind_of(constraint->kind);
        if (kind == PUSH_ROWS) {
            fill_push(solver, constraint, member_body(&filler, constraint->b), &partition->pushes[constraint->place]);
            continue;
        }
        Lanes *lanes = lanes_at(partition, kind, constraint->place / BLOCK);
        uint32_t lane = constraint->place % BLOCK;
        if (lane == 0) {
            lanes->kind = constraint->kind;
            lanes->points = lanes->two_sided = 0;
        }
        lanes->count = lane + 1;
        lanes->points = max_u32(lanes->points, points_of_constraint(constraint));
        lanes->two_sided |= constraint->a != SIDE_STATIC;
        lanes->constraints[lane] = constraint;
        lanes->records[lane] = kind == CONTACT_BLOCKS ? (float *)&dynamics->contacts.items[constraint->id]
                                                      : (float *)&dynamics->joints.items[constraint->id];
        // Blocks are opened in order, and the next is most often of this one's size.
        if (lane < sizeof(Lanes) / CACHE_LINE)
            PREFETCH_TO_WRITE((char *)lanes + 2 * block_bytes(kind, lanes->points) + (size_t)lane * CACHE_LINE);
        fill_side(&filler, constraint, 0, lanes);
        fill_side(&filler, constraint, 1, lanes);
    }
    for (BlockKind kind = JOINT_BLOCKS; kind < PUSH_ROWS; kind++) {
        for (size_t line = 0; line < group->lines[kind];) {
            Lanes *lanes = lanes_at(partition, kind, line);
            fill_unused_lanes(partition, kind, lanes);
            line += block_bytes(kind, lanes->points) / CACHE_LINE;
        }
    }
}
