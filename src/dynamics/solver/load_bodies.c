// Reads a partition's bodies into the solver. It changes nothing else, since the step may be solved again.
#include "dynamics/graph.h"
#include "dynamics/solver/integrate.h"
#include "dynamics/solver/refine.h"

enum { BODIES_AHEAD = 8 };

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

void load_immovable(const Solver *solver, SolverBody *solver_body, Vec3 velocity, Vec3 angular_velocity) {
    load_velocities(solver, solver_body, (BodyInput){.velocity = velocity, .angular_velocity = angular_velocity},
                    ENDLESS_RADIUS, ENDLESS_RADIUS);
    if (solver->jointed)
        *pose_of(solver, solver_body) = (SolverPose){.rotation = quat_identity(), .frame = quat_identity()};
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

void load_bodies(const Solver *solver, const Partition *partition) {
    const StepContext *sim = solver->sim;
    const Dynamics *dynamics = sim->dynamics;
    const Group *group = partition->group;
    const uint32_t *slots = dynamics->work.leaf_members.items + group->first_member;
    for (uint32_t i = 0; i < group->member_count; i++) {
        if (i + BODIES_AHEAD < group->member_count) {
            uint32_t later = dynamics->awake.items[slots[i + BODIES_AHEAD]];
            prefetch_bytes(space_body(sim->space, later), offsetof(Body, mass), offsetof(Body, local_centre.z), false);
            PREFETCH(&space_body(sim->space, later)->type);
            PREFETCH(&rigid_of(sim, later)->flags);
            if (solver->jointed) {
                PREFETCH(&space_body(sim->space, later)->transform.rotation);
                PREFETCH(&rigid_of(sim, later)->position_error.z);
            }
        }
        uint32_t index = dynamics->awake.items[slots[i]], *flags = &dynamics->work.results.items[slots[i]].flags;
        const Body *body = space_body(sim->space, index);
        const Rigid *rigid = rigid_of(sim, index);
        dynamics->work.members.items[slots[i]].solver_index = group->first_body + i;
        *flags = flags_to_start_with(solver, rigid, *flags);
        dynamics->work.results.items[slots[i]].work = 0;
        load_velocities(solver, &partition->bodies[i], input_of(solver, slots[i], body, rigid), rigid->inner_radius,
                        rigid->outer_radius);
        if (solver->jointed) load_pose(pose_of(solver, &partition->bodies[i]), body, rigid);
    }
    for (uint32_t i = group->member_count; i < group->body_count; i++)
        load_immovable(solver, &partition->bodies[i], v3_splat(0), v3_splat(0));
}
