// The guard: the second half of continuous collision. Contacts were placed along the paths that bodies were predicted
// to take. One that the solver sent elsewhere is swept along its real path here, and taken back to its time of impact;
// it keeps its velocity, and the next step's contact answers it. Last, a ray follows the core of each piece through the
// static level. Nothing overrules that, so no body ever changes sides.
#include "dynamics/contacts/narrow.h"
#include "dynamics/contacts/pairs.h"
#include "dynamics/inertia.h"
#include "shapes/mass.h"

enum { GUARDS_IN_RUN = 128 };
// For a shot, its target, and what stops that; and for a compound's parts, whose chords change as it is taken back.
enum { GUARD_ROUNDS = 3 };

// A body's way through this step.
typedef struct Journey {
    const StepContext *sim;
    uint32_t index;
    const Body *body;
    ShapeMotion motion;
    // The first thing in the way, of those looked at so far.
    float fraction;
    uint32_t obstacle;
} Journey;

// Dynamic bodies have moved, and kinematic ones have not yet.
static ShapeMotion motion_in_step(const StepContext *sim, uint32_t index) {
    const Body *body = space_body(sim->space, index);
    if (!is_awake_dynamic(body))
        return (ShapeMotion){body_placed_shape(body), v3_sub(body->centre, body->transform.position),
                             v3_scale(body->velocity, sim->step.seconds),
                             v3_scale(body->angular_velocity, sim->step.seconds)};
    return (ShapeMotion){
        {&body->shape, &body->previous},
        quat_rotate(body->previous.rotation, body->local_centre),
        sim->dynamics->motions.items[index].translation,
        quat_to_rotation_vector(quat_mul(body->transform.rotation, quat_inverse(body->previous.rotation)))};
}

static Journey journey_of(const StepContext *sim, uint32_t slot) {
    uint32_t index = sim->dynamics->awake.items[slot];
    return (Journey){sim, index, space_body(sim->space, index), motion_in_step(sim, index), 1, NO_INDEX};
}

static void offer_obstacle(Journey *journey, uint32_t obstacle, float fraction) {
    if (fraction > journey->fraction ||
        (fraction == journey->fraction && (fraction == 1 || obstacle > journey->obstacle)))
        return;
    journey->fraction = fraction;
    journey->obstacle = obstacle;
}

// Gives whether anything in these trees is in the way.
static bool search_journey(Journey *journey, uint32_t trees, BodyVisitor visit) {
    const ShapeMotion *motion = &journey->motion;
    Aabb start = aabb_from_centre(v3_add(motion->start.transform->position, motion->pivot),
                                  v3_splat(rigid_of(journey->sim, journey->index)->outer_radius));
    journey->fraction = 1;
    journey->obstacle = NO_INDEX;
    space_visit_box(journey->sim->space, trees, aabb_swept(start, motion->translation), visit, journey);
    return journey->obstacle != NO_INDEX;
}

static bool sweep_against(void *context, const uint32_t *bodies, uint32_t count) {
    Journey *journey = context;
    const StepContext *sim = journey->sim;
    for (uint32_t i = 0; i < count; i++) {
        if (bodies[i] == journey->index || !pair_is_wanted(sim, journey->index, bodies[i])) continue;
        ShapeMotion other = motion_in_step(sim, bodies[i]);
        Vec3 way = v3_sub(journey->motion.translation, other.translation);
        // Only a translation that takes one loose body's core past another's is worth taking back.
        bool loose = space_body(sim->space, bodies[i])->type == THUD_DYNAMIC;
        float cores = loose ? CORE_FRACTION *
                                  (rigid_of(sim, bodies[i])->inner_radius + rigid_of(sim, journey->index)->inner_radius)
                            : 0;
        TimeOfImpact impact;
        if (v3_length(way) >= cores &&
            shape_time_of_impact(sim->space->simd, &other, &journey->motion, GUARD_DEPTH, 1, &impact) &&
            (!loose || -v3_dot(way, impact.normal) * (1 - impact.fraction) > cores))
            offer_obstacle(journey, bodies[i], impact.fraction);
    }
    return true;
}

// A sweep takes a body that a surface already runs through to be on its way out. A ray cannot be fooled.
static void follow_core(Journey *journey, uint32_t obstacle, Vec3 from, Vec3 to) {
    const StepContext *sim = journey->sim;
    const Body *other = space_body(sim->space, obstacle);
    Vec3 way = v3_add_scaled(v3_sub(to, from), body_velocity_at(other, from), -sim->step.seconds),
         direction = v3_normalize(way);
    float length = v3_length(way), radius = CORE_FRACTION * rigid_of(sim, journey->index)->inner_radius;
    Hit hit;
    if (v3_is_zero(direction) ||
        !shape_ray(sim->space->simd, body_placed_shape(other), from, direction, length + radius, &hit) ||
        hit.started_inside)
        return;
    float clear = hit.distance - radius / max_f(-v3_dot(hit.normal, direction), FLT_EPSILON);
    offer_obstacle(journey, obstacle, max_f(clear, 0) / length);
}

static bool follow_cores(void *context, const uint32_t *bodies, uint32_t count) {
    Journey *journey = context;
    const Shape *shape = &journey->body->shape;
    const Compound *compound = shape_is_convex(shape) ? NULL : shape_compound(shape);
    Transform end = pose_after_motion(&journey->motion);
    for (uint32_t i = 0; i < count; i++) {
        if (!pair_is_wanted(journey->sim, journey->index, bodies[i])) continue;
        for (uint32_t part = 0; part < (compound ? compound->count : 1); part++) {
            Vec3 core = shape_interior_point(compound ? &compound->parts[part].shape : shape);
            if (compound) core = transform_point(&compound->parts[part].transform, core);
            follow_core(journey, bodies[i], transform_point(journey->motion.start.transform, core),
                        transform_point(&end, core));
        }
    }
    return true;
}

// Ends the body's own motion at the obstacle, with which it stays for the rest of the step.
static void stop_at_obstacle(Journey *journey) {
    ShapeMotion *motion = &journey->motion;
    const Body *obstacle = space_body(journey->sim->space, journey->obstacle);
    Vec3 centre =
        v3_add_scaled(v3_add(motion->start.transform->position, motion->pivot), motion->translation, journey->fraction);
    Vec3 carried = obstacle->type == THUD_DYNAMIC
                       ? journey->sim->dynamics->motions.items[journey->obstacle].translation
                       : v3_scale(body_velocity_at(obstacle, centre), journey->sim->step.seconds);
    motion->translation = v3_lerp(carried, motion->translation, journey->fraction);
    motion->rotation = v3_scale(motion->rotation, journey->fraction);
}

// The angular velocity goes back with the body, so that its energy stays.
static void move_to_end(const Journey *journey, uint32_t flags) {
    const StepContext *sim = journey->sim;
    Body *body = space_body(sim->space, journey->index);
    Rigid *rigid = rigid_of(sim, journey->index);
    Transform end = pose_after_motion(&journey->motion);
    if (!v3_within(end.position, THUD_MAX_COORDINATE)) return;
    if (!(rigid->locks & THUD_LOCK_TURN))
        body->angular_velocity =
            quat_rotate(end.rotation, quat_unrotate(body->transform.rotation, body->angular_velocity));
    body_set_transform(body, &end);
    body->inverse_inertia = world_inverse_inertia(body, rigid);
    BodyMotion *motion = &sim->dynamics->motions.items[journey->index];
    motion->translation = journey->motion.translation;
    // The solver's separations no longer hold, so every pair must look again.
    motion->rotation = THUD_MAX_COORDINATE;
    BodyResult *result = &sim->dynamics->work.results.items[sim->dynamics->slots.items[journey->index]];
    result->box = aabb_expanded(bounds_for_next_step(body, motion), BOUNDS_MARGIN);
    result->flags |= RESULT_NEW_BOX | flags;
}

static void guard_against_level(const StepContext *sim, uint32_t slot, bool sweep) {
    Journey journey = journey_of(sim, slot);
    bool carried = false, held = sweep && search_journey(&journey, IN_STATIC | IN_KINEMATIC, sweep_against);
    if (held) {
        carried = space_body(sim->space, journey.obstacle)->type != THUD_STATIC;
        stop_at_obstacle(&journey);
    }
    if (!carried && search_journey(&journey, IN_KINEMATIC, follow_cores)) {
        carried = true;
        stop_at_obstacle(&journey);
    }
    if (carried && search_journey(&journey, IN_STATIC, sweep_against)) stop_at_obstacle(&journey);
    for (uint32_t round = 1; round <= GUARD_ROUNDS && search_journey(&journey, IN_STATIC, follow_cores); round++) {
        if (round == GUARD_ROUNDS) journey.fraction = 0;
        held = true;
        stop_at_obstacle(&journey);
    }
    if (held || carried) move_to_end(&journey, RESULT_HELD | RESULT_DEFLECTED);
}

static void guard_run(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const StepContext *sim = context;
    for (uint32_t slot = begin; slot < end; slot++) {
        uint32_t flags = sim->dynamics->work.results.items[slot].flags;
        if (flags & (RESULT_DEFLECTED | RESULT_AT_RISK)) guard_against_level(sim, slot, flags & RESULT_DEFLECTED);
    }
}

// Of two loose bodies that ran into each other, the lighter gives way, unless it sleeps or the level holds it.
static bool guard_against_bodies(const StepContext *sim, uint32_t slot) {
    BodyResult *results = sim->dynamics->work.results.items;
    Journey journey = journey_of(sim, slot);
    results[slot].flags &= ~(uint32_t)RESULT_DEFLECTED;
    if (!search_journey(&journey, IN_DYNAMIC, sweep_against)) return false;
    uint32_t other = sim->dynamics->slots.items[journey.obstacle];
    if (other != NO_INDEX) {
        bool held = results[slot].flags & RESULT_HELD, other_held = results[other].flags & RESULT_HELD;
        if (held != other_held ? held : space_body(sim->space, journey.obstacle)->mass < journey.body->mass) {
            Journey first = journey;
            journey = journey_of(sim, other);
            journey.fraction = first.fraction;
            journey.obstacle = first.index;
            slot = other;
        }
    }
    stop_at_obstacle(&journey);
    move_to_end(&journey, RESULT_DEFLECTED);
    guard_against_level(sim, slot, true);
    return true;
}

void dynamics_ccd(const StepContext *sim) {
    const Dynamics *dynamics = sim->dynamics;
    tasks_for(sim->space->tasks, dynamics->awake.count, GUARDS_IN_RUN, guard_run, (void *)sim);
    bool moved = true;
    for (uint32_t round = 0; moved && round < GUARD_ROUNDS; round++) {
        moved = false;
        for (uint32_t slot = 0; slot < dynamics->awake.count; slot++)
            if (dynamics->work.results.items[slot].flags & RESULT_DEFLECTED) moved |= guard_against_bodies(sim, slot);
    }
}
