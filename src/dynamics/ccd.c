// Contacts are sought along the path that a body is foreseen to take. One that the solver sent elsewhere, as by a
// blow or a glancing hit, is swept along its real path here, and stopped at the first thing in the way. A thin or quick
// one is also followed with a ray.
#include "dynamics/contacts/narrow.h"
#include "shapes/mass.h"

enum { SWEEPS_IN_RUN = 256 };

typedef struct Strayed {
    const StepContext *sim;
    uint32_t body;
    Transform start; // at its old centre, as it is turned now
    Vec3 translation;
    float share; // of the travel that is clear
    uint32_t obstacle;
} Strayed;

static bool sweep_against(void *context, const uint32_t *bodies, uint32_t count) {
    Strayed *strayed = context;
    const StepContext *sim = strayed->sim;
    const Body *body = space_body(sim->space, strayed->body);
    for (uint32_t i = 0; i < count; i++) {
        const Body *other = space_body(sim->space, bodies[i]);
        if (bodies[i] == strayed->body || !pair_is_wanted(sim, strayed->body, bodies[i])) continue;
        // Kinematic bodies have not moved yet, and dynamic ones have.
        Vec3 carried = v3_scale(body_velocity_at(other, body->centre), sim->step.seconds);
        bool dynamic = other->type == THUD_DYNAMIC;
        Vec3 translation =
            v3_sub(strayed->translation, dynamic ? sim->dynamics->motions.items[bodies[i]].translation : carried);
        Hit hit;
        if (!sweep_body(sim, strayed->body, &strayed->start, translation,
                        (PlacedShape){&other->shape, dynamic ? &other->previous : &other->transform}, &hit))
            continue;
        float share = hit.distance / v3_length(translation);
        if (share < strayed->share || (share == strayed->share && bodies[i] < strayed->obstacle)) {
            strayed->share = share;
            strayed->obstacle = bodies[i];
        }
    }
    return true;
}

static void move_back(const StepContext *sim, uint32_t slot, Vec3 back) {
    uint32_t index = sim->dynamics->awake.items[slot];
    Body *body = space_body(sim->space, index);
    BodyMotion *motion = &sim->dynamics->motions.items[index];
    Vec3 position = v3_add(body->transform.position, back);
    if (!v3_within(position, THUD_MAX_COORDINATE)) return;
    body->transform.position = position;
    body->centre = v3_add(body->centre, back);
    motion->translation = v3_add(motion->translation, back);
    // The solver's gaps no longer hold, so every pair must look again.
    motion->rotation = THUD_MAX_COORDINATE;
    BodyResult *result = &sim->dynamics->work.results.items[slot];
    result->box = (Aabb){v3_add(result->box.min, back), v3_add(result->box.max, back)};
    result->flags |= RESULT_NEW_BOX;
}

static void hold_back(const StepContext *sim, uint32_t slot, uint32_t trees) {
    uint32_t index = sim->dynamics->awake.items[slot];
    const Body *body = space_body(sim->space, index);
    Vec3 translation = sim->dynamics->motions.items[index].translation;
    Strayed strayed = {sim, index, body->transform, translation, 1, NO_INDEX};
    strayed.start.position = v3_sub(body->transform.position, translation);
    space_visit_box(sim->space, trees, aabb_swept(shape_bounds(&body->shape, &strayed.start), translation),
                    sweep_against, &strayed);
    if (strayed.share >= 1) return;
    // It stays with a moving obstacle for the rest of the step.
    const Body *obstacle = space_body(sim->space, strayed.obstacle);
    Vec3 carried = v3_scale(body_velocity_at(obstacle, body->centre), sim->step.seconds);
    move_back(sim, slot, v3_scale(v3_sub(carried, translation), 1 - strayed.share));
}

typedef struct Heart {
    const StepContext *sim;
    uint32_t body;
    Vec3 from, to;
    float room; // that it keeps from a surface
    float share;
    uint32_t obstacle;
    Vec3 back;
} Heart;

static bool follow_heart(void *context, const uint32_t *bodies, uint32_t count) {
    Heart *heart = context;
    const StepContext *sim = heart->sim;
    for (uint32_t i = 0; i < count; i++) {
        const Body *other = space_body(sim->space, bodies[i]);
        Vec3 translation =
            v3_add_scaled(v3_sub(heart->to, heart->from), body_velocity_at(other, heart->from), -sim->step.seconds);
        Vec3 direction = v3_normalize(translation);
        float length = v3_length(translation);
        Hit hit;
        if (v3_is_zero(direction) || !pair_is_wanted(sim, heart->body, bodies[i]) ||
            !shape_ray(sim->space->simd, body_placed_shape(other), heart->from, direction, length + heart->room,
                       &hit) ||
            hit.started_inside)
            continue;
        float share =
            max_f(hit.distance - heart->room / max_f(-v3_dot(hit.normal, direction), FLT_EPSILON), 0) / length;
        if (share < heart->share || (share == heart->share && share < 1 && bodies[i] < heart->obstacle)) {
            heart->share = share;
            heart->obstacle = bodies[i];
            heart->back = v3_scale(translation, share - 1);
        }
    }
    return true;
}

// To a sweep, a thin body that a surface already runs through may seem to be on its way out. A ray cannot be fooled.
static void keep_heart_on_its_side(const StepContext *sim, uint32_t slot) {
    uint32_t index = sim->dynamics->awake.items[slot];
    const Body *body = space_body(sim->space, index);
    Vec3 own = shape_interior_point(&body->shape);
    Heart heart = {.sim = sim,
                   .body = index,
                   .from = transform_point(&body->previous, own),
                   .to = transform_point(&body->transform, own),
                   .room = FAST_SHARE * rigid_of(sim, index)->inner_radius,
                   .share = 1};
    Aabb path = aabb_swept(aabb_from_centre(heart.from, v3_splat(heart.room)), v3_sub(heart.to, heart.from));
    space_visit_box(sim->space, IN_STATIC | IN_KINEMATIC, path, follow_heart, &heart);
    if (heart.share < 1) move_back(sim, slot, heart.back);
}

static void sweep_strays(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const StepContext *sim = context;
    for (uint32_t slot = begin; slot < end; slot++) {
        uint32_t flags = sim->dynamics->work.results.items[slot].flags;
        if (flags & RESULT_FAST) hold_back(sim, slot, IN_STATIC | IN_KINEMATIC);
        if (flags & RESULT_SLIPPERY) keep_heart_on_its_side(sim, slot);
    }
}

void dynamics_ccd(const StepContext *sim) {
    const Dynamics *dynamics = sim->dynamics;
    tasks_for(sim->space->tasks, dynamics->awake.count, SWEEPS_IN_RUN, sweep_strays, (void *)sim);
    for (uint32_t slot = 0; slot < dynamics->awake.count; slot++)
        if ((dynamics->work.results.items[slot].flags & RESULT_FAST) &&
            (space_body(sim->space, dynamics->awake.items[slot])->flags & BODY_SWEEP_DYNAMIC))
            hold_back(sim, slot, IN_DYNAMIC);
}
