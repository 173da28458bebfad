// The guard: the second half of continuous collision. Contacts were placed along the paths that bodies were predicted
// to take. One that the solver sent elsewhere is swept along its real path here, and taken back to its time of impact,
// where the next step's contact answers its velocity. Last, a ray follows the core of each piece through the static
// level. Nothing overrules that, so no body ever changes sides.
#include "dynamics/contacts/narrow.h"
#include "dynamics/contacts/pairs.h"
#include "dynamics/inertia.h"
#include "dynamics/joints/joints.h"
#include "shapes/mass.h"

enum { GUARDS_IN_RUN = 128 };
// To look at more pairs than this takes longer than to cast one ray.
enum { PAIRS_FOR_A_RAY = 10 };
// For a shot, its target, and what stops that; and for a compound's parts, whose chords change as it is taken back.
enum { GUARD_ROUNDS = 3 };
// The most links that one which was taken back takes with it.
enum { MAX_FOLLOWERS = 64 };
// Of the inner radius: a core that slides is lifted this far clear, or rounding would stop it again.
static const float CORE_LEEWAY = 0.05F;

// A body's way through this step.
typedef struct Journey {
    const StepContext *sim;
    uint32_t index;
    const Body *body;
    ShapeMotion motion;
    // The first thing in the way, of those looked at so far.
    float fraction;
    uint32_t obstacle;
    // If a core met it: that core at the start, from the centre of mass, and the plane that it must stay in front of.
    Vec3 core, normal;
    float clearance; // of the core from that plane, at the start
} Journey;

// The poses alone give the short way round, and a coin can turn further in one step.
static Vec3 rotation_in_step(const Body *body, float seconds) {
    Vec3 rotation = quat_to_rotation_vector(quat_mul(body->transform.rotation, quat_inverse(body->previous.rotation)));
    Vec3 axis = v3_normalize(rotation);
    float turns =
        floorf(v3_dot(v3_sub(v3_scale(body->angular_velocity, seconds), rotation), axis) / (2 * THUD_PI) + 0.5F);
    return turns == 0 ? rotation : v3_add_scaled(rotation, axis, 2 * THUD_PI * turns);
}

// Dynamic bodies have moved, and kinematic ones have not yet.
static ShapeMotion motion_in_step(const StepContext *sim, uint32_t index) {
    const Body *body = space_body(sim->space, index);
    if (body->type == THUD_CHARACTER)
        return (ShapeMotion){.start = body_placed_shape(body),
                             .translation = sim->dynamics->motions.items[index].translation};
    if (!is_awake_dynamic(body))
        return (ShapeMotion){body_placed_shape(body), v3_sub(body->centre, body->transform.position),
                             v3_scale(body->velocity, sim->step.seconds),
                             v3_scale(body->angular_velocity, sim->step.seconds)};
    return (ShapeMotion){{&body->shape, &body->previous},
                         quat_rotate(body->previous.rotation, body->local_centre),
                         sim->dynamics->motions.items[index].translation,
                         rotation_in_step(body, sim->step.seconds)};
}

static Journey journey_of(const StepContext *sim, uint32_t slot) {
    uint32_t index = sim->dynamics->awake.items[slot];
    return (Journey){
        .sim = sim, .index = index, .body = space_body(sim->space, index), .motion = motion_in_step(sim, index)};
}

// Gives whether it comes first.
static bool offer_obstacle(Journey *journey, uint32_t obstacle, float fraction) {
    if (fraction > journey->fraction ||
        (fraction == journey->fraction && (fraction == 1 || obstacle > journey->obstacle)))
        return false;
    journey->fraction = fraction;
    journey->obstacle = obstacle;
    return true;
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
    float cosine = max_f(-v3_dot(hit.normal, direction), FLT_EPSILON), clearance = hit.distance * cosine - radius;
    if (!offer_obstacle(journey, obstacle, max_f(clearance, 0) / (cosine * length))) return;
    journey->core = v3_sub(v3_sub(from, journey->motion.start.transform->position), journey->motion.pivot);
    journey->normal = hit.normal;
    journey->clearance = clearance;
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
    Vec3 carried = obstacle->type == THUD_DYNAMIC || obstacle->type == THUD_CHARACTER
                       ? journey->sim->dynamics->motions.items[journey->obstacle].translation
                       : v3_scale(body_velocity_at(obstacle, centre), journey->sim->step.seconds);
    motion->translation = v3_lerp(carried, motion->translation, journey->fraction);
    motion->rotation = v3_scale(motion->rotation, journey->fraction);
}

// A body whose core meets the level is so deep in it that its contacts have failed, and would again from the same pose.
// So it goes on a little, along the surface, and the core takes the blow. Gives where the core then is.
static Vec3 slide_core(Journey *journey) {
    ShapeMotion *motion = &journey->motion;
    const Rigid *rigid = rigid_of(journey->sim, journey->index);
    float length = v3_length(motion->translation);
    if (length * (1 - journey->fraction) > rigid->outer_radius) {
        journey->fraction += rigid->outer_radius / length;
        stop_at_obstacle(journey);
    }
    Vec3 core = quat_rotate(quat_from_rotation_vector(motion->rotation), journey->core);
    float clearance =
        journey->clearance + v3_dot(v3_add(motion->translation, v3_sub(core, journey->core)), journey->normal);
    float lift = CORE_LEEWAY * rigid->inner_radius - clearance;
    // As an impulse there would move it, so that the tip of a long body does not lift the whole.
    const Body *body = journey->body;
    float inverse_mass = body_inverse_effective_mass(body, v3_add(body->centre, core), journey->normal);
    Vec3 push = v3_scale(journey->normal, inverse_mass > 0 ? max_f(lift, 0) / inverse_mass : 0);
    motion->translation = v3_add(motion->translation, v3_mul(body->inverse_mass, push));
    motion->rotation = v3_add(motion->rotation, symmetric_apply(&body->inverse_inertia, v3_cross(core, push)));
    return core;
}

static void stop_core(Body *body, Vec3 core, Vec3 normal) {
    Vec3 point = v3_add(body->centre, core);
    float closing = -v3_dot(body_velocity_at(body, point), normal),
          inverse_mass = body_inverse_effective_mass(body, point, normal);
    if (closing > 0 && inverse_mass > 0) body_apply_impulse(body, point, v3_scale(normal, closing / inverse_mass));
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
    result->flags |= RESULT_NEW_BOX | RESULT_TAKEN_BACK | flags;
}

// A body that is taken back up gives up the energy of that much of its fall.
static void undo_fall(const StepContext *sim, uint32_t index, Vec3 from) {
    Body *body = space_body(sim->space, index);
    float fall = body->gravity_scale * v3_dot(sim->step.gravity, v3_sub(from, body->centre));
    float energy = specific_energy(body, rigid_of(sim, index), body->velocity, body->angular_velocity);
    if (!(fall > 0)) return;
    float scale = energy > fall ? sqrtf(1 - fall / energy) : 0;
    body->velocity = v3_scale(body->velocity, scale);
    body->angular_velocity = v3_scale(body->angular_velocity, scale);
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
    Vec3 core = v3_splat(0), normal = v3_splat(0);
    for (uint32_t round = 1; round <= GUARD_ROUNDS && search_journey(&journey, IN_STATIC, follow_cores); round++) {
        held = true;
        if (round == 1) {
            core = slide_core(&journey);
            normal = journey.normal;
            continue;
        }
        if (round == GUARD_ROUNDS) journey.fraction = 0;
        stop_at_obstacle(&journey);
    }
    if (!held && !carried) return;
    Vec3 from = journey.body->centre;
    move_to_end(&journey, RESULT_HELD | RESULT_DEFLECTED);
    if (!carried) undo_fall(sim, journey.index, from);
    if (!v3_is_zero(normal)) stop_core(space_body(sim->space, journey.index), core, normal);
    sim->dynamics->motions.items[journey.index].next_translation = v3_scale(journey.body->velocity, sim->step.seconds);
}

// For a body that kept to its path: whether its pairs show that no core can have come near the level.
static bool cores_are_clear(const StepContext *sim, uint32_t index) {
    const Dynamics *dynamics = sim->dynamics;
    const Rigid *rigid = rigid_of(sim, index);
    const BodyMotion *motion = &dynamics->motions.items[index];
    float needed = v3_length(motion->translation) + motion->rotation - (1 - CORE_FRACTION) * rigid->inner_radius;
    const Body *body = space_body(sim->space, index);
    if (rigid->inner_radius < SAGGING_RADIUS || (body->flags & BODY_CUSTOM_CENTRE) ||
        (shape_is_convex(&body->shape) && rigid->pair_count > PAIRS_FOR_A_RAY))
        return false;
    for (uint32_t end = rigid->first_pair; end != NO_INDEX; end = dynamics->pair_ends.items[end].next) {
        const Pair *pair = &dynamics->pairs.items[end / 2];
        if (pair->flags & PAIR_BOTH_DYNAMIC) continue;
        float gap = pair->contact == NO_INDEX ? pair->slack : 0;
        // A contact that was kept may have missed as much as it was kept for.
        for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next)
            gap = min_f(gap, min_f(min_of(dynamics->contacts.items[id].separations, CONTACT_POINTS), 0) -
                                 KEEP_FACE_FRACTION * rigid->inner_radius);
        if (gap <= needed || (pair->flags & PAIR_WITH_KINEMATIC)) return false;
    }
    return true;
}

static void guard_run(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const StepContext *sim = context;
    for (uint32_t slot = begin; slot < end; slot++) {
        uint32_t flags = sim->dynamics->work.results.items[slot].flags;
        if ((flags & RESULT_DEFLECTED) ||
            ((flags & RESULT_AT_RISK) && !cores_are_clear(sim, sim->dynamics->awake.items[slot])))
            guard_against_level(sim, slot, flags & RESULT_DEFLECTED);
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

// A prop that a glancing blow sets spinning can swing another corner into a character within the step. It gives way, if
// it is the lighter; the character itself steps out of a heavier one.
static void guard_character(const StepContext *sim, uint32_t character) {
    const Dynamics *dynamics = sim->dynamics;
    ShapeMotion own = motion_in_step(sim, character);
    float inverse_mass = v3_max_component(space_body(sim->space, character)->inverse_mass);
    for (uint32_t end = rigid_of(sim, character)->first_pair; end != NO_INDEX;
         end = dynamics->pair_ends.items[end].next) {
        uint32_t index = pair_partner(dynamics, end), slot = dynamics->slots.items[index];
        const BodyMotion *motion = &dynamics->motions.items[index];
        if (slot == NO_INDEX || dynamics->pairs.items[end / 2].contact == NO_INDEX ||
            space_body(sim->space, index)->mass * inverse_mass > 1 ||
            v3_length(motion->translation) + motion->rotation < 2 * GUARD_DEPTH)
            continue;
        Journey journey = journey_of(sim, slot);
        TimeOfImpact impact;
        if (!shape_time_of_impact(sim->space->simd, &own, &journey.motion, GUARD_DEPTH / 2, 1, &impact)) continue;
        journey.fraction = impact.fraction;
        journey.obstacle = character;
        stop_at_obstacle(&journey);
        move_to_end(&journey, RESULT_DEFLECTED);
        guard_against_level(sim, slot, true);
    }
}

// Moves the body at one end of a joint that is wider than a landing leaves it, as far as the level allows. Gives
// whether it was.
static bool follow_joint(const StepContext *sim, uint32_t end) {
    const Dynamics *dynamics = sim->dynamics;
    uint32_t index = joint_partner(dynamics, end ^ 1), slot = constraint_side(sim, index);
    if (slot >= SIDE_KINEMATIC || (dynamics->joint_tags.items[end / 2].flags & JOINT_BROKEN)) return false;
    Vec3 shift = v3_scale(joint_gap(dynamics, sim->space, end / 2), end & 1 ? -1.F : 1.F);
    if (v3_length(shift) <= LANDING_LENIENCY * MAX_JOINT_GAP) return false;
    shift = without_locked(v3_add_scaled(shift, v3_normalize(shift), -MAX_JOINT_GAP), rigid_of(sim, index)->locks);
    Journey journey = journey_of(sim, slot);
    Vec3 from = journey.body->centre;
    journey.motion.translation = v3_add(journey.motion.translation, shift);
    move_to_end(&journey, 0);
    undo_fall(sim, index, from);
    guard_against_level(sim, slot, true);
    return true;
}

// A link that was taken back has opened its joints. It goes after its neighbours if it can, and else they come to it.
static void close_linkage(const StepContext *sim, uint32_t first) {
    const Dynamics *dynamics = sim->dynamics;
    uint32_t links[MAX_FOLLOWERS + 1] = {dynamics->awake.items[first]}, count = 1,
                                   own = rigid_of(sim, links[0])->first_joint;
    if (own != NO_INDEX && constraint_side(sim, joint_partner(dynamics, own)) < SIDE_KINEMATIC) follow_joint(sim, own);
    for (uint32_t next = 0; next < count; next++) {
        for (uint32_t end = rigid_of(sim, links[next])->first_joint; end != NO_INDEX && count <= MAX_FOLLOWERS;
             end = dynamics->joint_ends.items[end].next) {
            uint32_t other = joint_partner(dynamics, end);
            if (follow_joint(sim, end ^ 1)) links[count++] = other;
        }
        dynamics->work.results.items[dynamics->slots.items[links[next]]].flags &= ~(uint32_t)RESULT_TAKEN_BACK;
    }
}

void dynamics_ccd(const StepContext *sim) {
    const Dynamics *dynamics = sim->dynamics;
    tasks_for(sim->space->tasks, dynamics->awake.count, GUARDS_IN_RUN, guard_run, (void *)sim);
    for (uint32_t i = 0; i < sim->space->proxies.count; i++) guard_character(sim, sim->space->proxies.items[i].body);
    bool moved = true;
    for (uint32_t round = 0; moved && round < GUARD_ROUNDS; round++) {
        moved = false;
        for (uint32_t slot = 0; slot < dynamics->awake.count; slot++)
            if (dynamics->work.results.items[slot].flags & RESULT_DEFLECTED) moved |= guard_against_bodies(sim, slot);
    }
    for (uint32_t slot = 0; dynamics->joint_count && slot < dynamics->awake.count; slot++)
        if (dynamics->work.results.items[slot].flags & RESULT_TAKEN_BACK) close_linkage(sim, slot);
}
