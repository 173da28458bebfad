// Reads a partition's bodies into the solver. It changes nothing else, since the step may be solved again.
#include "dynamics/graph.h"
#include "dynamics/solver/integrate.h"
#include "dynamics/solver/refine.h"

enum { BODIES_AHEAD = 16 };

// The velocities at the start of the step, and what a substep adds to them.
typedef struct BodyInput {
    Vec3 velocity, angular_velocity;
    Vec3 gained, gained_angular;
} BodyInput;

ALWAYS_INLINE void load_velocities(const Solver *solver, SolverBody *body, BodyInput input, float inner_radius,
                                   float outer_radius) {
    Vec3 velocity = v3_add(input.velocity, input.gained),
         angular = v3_add(input.angular_velocity, input.gained_angular);
    *body = (SolverBody){
        .velocity = velocity, .angular_velocity = angular, .inner_radius = inner_radius, .outer_radius = outer_radius};
    *externals_of(solver, body) = (SolverExternals){.free_velocity = velocity,
                                                    .free_angular_velocity = angular,
                                                    .gained_velocity = input.gained,
                                                    .gained_angular_velocity = input.gained_angular};
}

ALWAYS_INLINE void load_start(SolverStart *restrict start, const Body *restrict body, uint32_t index) {
    start->inverse_mass = body->inverse_mass;
    start->inverse_inertia = body->inverse_inertia;
    start->velocity = body->velocity;
    start->angular_velocity = body->angular_velocity;
    start->body = index;
}

void load_copy(const Solver *solver, SolverBody *copy, uint32_t index) {
    const Body *body = body_or_world(solver, index);
    load_velocities(solver, copy, (BodyInput){.velocity = body->velocity, .angular_velocity = body->angular_velocity},
                    ENDLESS_RADIUS, ENDLESS_RADIUS);
    load_start(start_of(solver, copy), body, index);
    if (solver->jointed) *pose_of(solver, copy) = (SolverPose){.rotation = quat_identity(), .frame = quat_identity()};
}

static void load_pose(SolverPose *pose, const Body *body, const Rigid *rigid) {
    *pose = (SolverPose){.rotation = quat_identity(), .frame = quat_identity(), .centre_error = rigid->position_error};
    pose->slender = !v3_is_zero(rigid->long_axis);
    if (pose->slender) pose->long_axis = quat_rotate(body->transform.rotation, rigid->long_axis);
    if (v3_is_zero(body->local_centre)) return;
    Vec3 rounded = v3_sub(body->centre, body->transform.position);
    pose->centre_error =
        v3_add(pose->centre_error, v3_sub(quat_rotate(body->transform.rotation, body->local_centre), rounded));
}

// Forces, damping, locks, fields and water. Drag is implicit, so it never overshoots.
static BodyInput input_with_extras(const Solver *solver, const Body *body, const Rigid *rigid, const Ambient *ambient) {
    float seconds = solver->sim->step.seconds;
    Vec3 gravity = without_locked(v3_scale(ambient->gravity, body->gravity_scale), rigid->locks);
    Vec3 acceleration = v3_add(gravity, v3_mul(body->inverse_mass, v3_add(rigid->force, ambient->force)));
    Vec3 angular = symmetric_apply(&body->inverse_inertia, v3_add(rigid->torque, ambient->torque));
    float drag = ambient->linear_drag * seconds;
    Vec3 velocity = v3_lerp(body->velocity, without_locked(ambient->flow, rigid->locks), drag / (1 + drag));
    drag = ambient->angular_drag * seconds;
    Vec3 spin = v3_lerp(body->angular_velocity, without_locked(ambient->flow_spin, rigid->locks / THUD_LOCK_TURN_X),
                        drag / (1 + drag));
    return (BodyInput){v3_scale(velocity, decay_f(rigid->linear_damping * seconds)),
                       v3_scale(spin, decay_f(rigid->angular_damping * seconds)),
                       v3_clamp(v3_scale(acceleration, solver->seconds), THUD_MAX_SPEED),
                       v3_clamp(v3_scale(angular, solver->seconds), THUD_MAX_SPIN)};
}

ALWAYS_INLINE BodyInput input_of(const Solver *solver, uint32_t slot, const Body *body, const Rigid *rigid) {
    const StepContext *sim = solver->sim;
    const Workspace *work = &sim->dynamics->work;
    BodyInput input = {.velocity = body->velocity};
    if (body->type == THUD_CHARACTER) return input;
    if (work->ambients.count && work->members.items[slot].ambient != NO_INDEX)
        return input_with_extras(solver, body, rigid, &work->ambients.items[work->members.items[slot].ambient].ambient);
    if (rigid->flags & RIGID_HAS_EXTRAS)
        return input_with_extras(solver, body, rigid, &(Ambient){.gravity = sim->step.gravity});
    input.angular_velocity = body->angular_velocity;
    input.gained = v3_scale(sim->step.gravity, body->gravity_scale * solver->seconds);
    return input;
}

ALWAYS_INLINE void fetch_body_to_load(const Body *body, const Rigid *rigid, bool jointed) {
    prefetch_bytes(body, offsetof(Body, velocity), offsetof(Body, type), false);
    PREFETCH(&rigid->flags);
    if (!jointed) return;
    PREFETCH(&body->transform.rotation);
    PREFETCH(&rigid->position_error.z);
}

void load_bodies(const Solver *solver, const Partition *partition) {
    // Copies, which the compiler knows that no store can change.
    const Solver own = *solver;
    const Dynamics *dynamics = own.sim->dynamics;
    const Body *bodies = own.sim->space->bodies.items;
    const Rigid *rigids = dynamics->rigids.items;
    const Group group = *partition->group;
    const uint32_t *slots = dynamics->work.group_members.items + group.first_member, *awake = dynamics->awake.items;
    Member *members = dynamics->work.members.items;
    BodyResult *results = dynamics->work.results.items;
    SolverBody *loaded = partition->bodies;
    for (uint32_t i = 0; i < group.member_count; i++, loaded++) {
        if (i + BODIES_AHEAD < group.member_count) {
            uint32_t later = slots[i + BODIES_AHEAD];
            fetch_body_to_load(&bodies[awake[later]], &rigids[awake[later]], own.jointed);
            PREFETCH_TO_WRITE(&members[later]);
            PREFETCH_TO_WRITE(&results[later].flags);
        }
        uint32_t slot = slots[i], index = awake[slot];
        const Body *body = &bodies[index];
        const Rigid *rigid = &rigids[index];
        members[slot].solver_index = group.first_body + i;
        results[slot].flags = flags_to_start_with(&own, rigid, results[slot].flags);
        results[slot].work = results[slot].tautness = 0;
        load_velocities(&own, loaded, input_of(solver, slot, body, rigid), rigid->inner_radius, rigid->outer_radius);
        load_start(start_of(&own, loaded), body, index);
        if (own.jointed) load_pose(pose_of(&own, loaded), body, rigid);
    }
    for (; loaded < partition->bodies + group.body_count; loaded++) load_copy(solver, loaded, NO_INDEX);
}
