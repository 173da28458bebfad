#include "dynamics/ccd/journey.h"

#include "dynamics/contacts/pairs.h"
#include "dynamics/inertia.h"
#include "shapes/compound.h"
#include "shapes/mass.h"

// Of the inner radius: a core that slides is lifted this far clear, or rounding would stop it again.
static const float CORE_LEEWAY = 0.05F;

// The poses alone give the short way round, and a coin can turn further in one step.
static Vec3 rotation_in_step(const Body *body, float seconds) {
    Vec3 rotation = quat_to_rotation_vector(quat_mul(body->transform.rotation, quat_inverse(body->previous.rotation)));
    Vec3 axis = v3_normalize(rotation);
    float turns =
        floorf(v3_dot(v3_sub(v3_scale(body->angular_velocity, seconds), rotation), axis) / (2 * THUD_PI) + 0.5F);
    return turns == 0 ? rotation : v3_add_scaled(rotation, axis, 2 * THUD_PI * turns);
}

ShapeMotion motion_in_step(const StepContext *sim, uint32_t index) {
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

Journey journey_of(const StepContext *sim, uint32_t slot) {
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

bool search_journey(Journey *journey, uint32_t trees, BodyVisitor visit) {
    const ShapeMotion *motion = &journey->motion;
    Aabb start = aabb_from_centre(v3_add(motion->start.transform->position, motion->pivot),
                                  v3_splat(rigid_of(journey->sim, journey->index)->outer_radius));
    journey->fraction = 1;
    journey->obstacle = NO_INDEX;
    space_visit_box(journey->sim->space, trees, aabb_swept(start, motion->translation), visit, journey);
    return journey->obstacle != NO_INDEX;
}

bool sweep_against(void *context, const uint32_t *bodies, uint32_t count) {
    Journey *journey = context;
    const StepContext *sim = journey->sim;
    for (uint32_t i = 0; i < count; i++) {
        // Only a translation that takes one loose body's core past another's is worth taking back.
        bool loose = space_body(sim->space, bodies[i])->type == THUD_DYNAMIC;
        float cores = loose ? CORE_FRACTION *
                                  (rigid_of(sim, bodies[i])->inner_radius + rigid_of(sim, journey->index)->inner_radius)
                            : 0;
        Vec3 way = v3_sub(journey->motion.translation, sim->dynamics->motions.items[bodies[i]].translation);
        if (v3_length(way) < cores || bodies[i] == journey->index || !pair_is_wanted(sim, journey->index, bodies[i]))
            continue;
        ShapeMotion other = motion_in_step(sim, bodies[i]);
        TimeOfImpact impact;
        if (shape_time_of_impact(sim->space->simd, &other, &journey->motion, GUARD_DEPTH, 1, &impact) &&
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
    const Transform *start = journey->motion.start.transform, end = pose_after_motion(&journey->motion);
    Mat3 from = scaled_axes(start), to = scaled_axes(&end);
    for (uint32_t i = 0; i < count; i++) {
        if (!pair_is_wanted(journey->sim, journey->index, bodies[i])) continue;
        for (uint32_t part = 0; part < (compound ? compound->count : 1); part++) {
            Vec3 core = compound ? compound->tree->convexes[part].centre : shape_interior_point(shape);
            follow_core(journey, bodies[i], v3_add(start->position, mat3_apply(&from, core)),
                        v3_add(end.position, mat3_apply(&to, core)));
        }
    }
    return true;
}

void stop_at_obstacle(Journey *journey) {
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
void move_to_end(const Journey *journey, uint32_t flags) {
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

void undo_fall(const StepContext *sim, uint32_t index, Vec3 from) {
    Body *body = space_body(sim->space, index);
    float fall = body->gravity_scale * v3_dot(sim->step.gravity, v3_sub(from, body->centre));
    float energy = specific_energy(body, rigid_of(sim, index), body->velocity, body->angular_velocity);
    if (!(fall > 0)) return;
    float scale = energy > fall ? sqrtf(1 - fall / energy) : 0;
    body->velocity = v3_scale(body->velocity, scale);
    body->angular_velocity = v3_scale(body->angular_velocity, scale);
}

// A sweep lets what is deep already sink a little more. So a kinematic body could drag it through a wall step by step,
// if it might take it further into the level's contacts than the solver did.
static void yield_to_level(Journey *journey) {
    const Dynamics *dynamics = journey->sim->dynamics;
    Vec3 solved = dynamics->motions.items[journey->index].translation, *translation = &journey->motion.translation;
    for (uint32_t end = rigid_of(journey->sim, journey->index)->first_pair; end != NO_INDEX;
         end = dynamics->pair_ends.items[end].next) {
        const Pair *pair = &dynamics->pairs.items[end / 2];
        if (pair->flags & (PAIR_BOTH_DYNAMIC | PAIR_WITH_KINEMATIC)) continue;
        for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next) {
            const Contact *contact = &dynamics->contacts.items[id];
            if (min_of(contact->separations, CONTACT_POINTS) > TOUCH_BEGINS) continue;
            float further = v3_dot(v3_sub(solved, *translation), contact->normal);
            *translation = v3_add_scaled(*translation, contact->normal, max_f(further, 0));
        }
    }
}

void guard_against_level(const StepContext *sim, uint32_t slot, bool sweep) {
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
    if (carried) yield_to_level(&journey);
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
