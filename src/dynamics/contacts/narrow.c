// A speculative contact is a whole plane to the solver, so one found far ahead could stop a body that would have
// passed by. Where that matters, a sweep decides.
#include "dynamics/contacts/narrow.h"

// A body is in a heap if it has more pairs than this, and is nearer to another than this share of the distance at which
// their inner balls touch. The solver then sees no more than this many metres of their overlap.
enum { HEAP_PAIRS = 3 };
static const float HEAP_NEARNESS = 0.92F, HEAP_DEPTH = 0.03F, HEAP_MASS_RATIO = 8;

bool sweep_body(const StepContext *sim, uint32_t body, const Transform *place, Vec3 translation, PlacedShape target,
                Hit *hit) {
    const Body *mover = space_body(sim->space, body);
    const Rigid *rigid = rigid_of(sim, body);
    Vec3 half = v3_add(rigid->core_half, v3_splat(rigid->rounding));
    // Only a box or a hull can shrink unevenly and stay the same kind of shape.
    if (mover->shape.kind != THUD_SHAPE_BOX && mover->shape.kind != THUD_SHAPE_HULL)
        half = v3_splat(v3_min_component(half));
    Vec3 kept = v3_max(v3_sub(v3_splat(1), v3_div(v3_splat(SWEEP_SHRINK), half)), v3_splat(0.5F));
    Vec3 centre = v3_add(place->position, quat_rotate(place->rotation, mover->local_centre));
    Transform shrunk = {v3_sub(centre, quat_rotate(place->rotation, v3_mul(mover->local_centre, kept))),
                        place->rotation, v3_mul(place->scale, kept)};
    Sweep sweep = {{&mover->shape, &shrunk}, v3_normalize(translation), v3_length(translation), 0, true};
    if (v3_is_zero(sweep.direction) || !shape_sweep(sim->space->simd, target, &sweep, hit)) return false;
    if (hit->distance > 0) return true;
    Shape ball = thud_sphere(FAST_SHARE * rigid->inner_radius);
    shrunk = thud_transform_at(centre);
    sweep.mover.shape = &ball;
    return shape_sweep(sim->space->simd, target, &sweep, hit);
}

// Drops the manifolds that stay out of reach. Gives how far off the nearest of those is.
static float keep_those_in_reach(Manifolds *found, const Approach *approach) {
    uint32_t kept = 0;
    float nearest = FLT_MAX;
    for (uint32_t i = 0; i < found->count; i++) {
        const Manifold *manifold = &found->items[i];
        float separation = min_of(manifold->separations, manifold->count);
        if (separation + min_f(v3_dot(approach->translation, manifold->normal), 0) - approach->rotation >
            SPECULATIVE_DISTANCE)
            nearest = min_f(nearest, separation);
        else if (kept++ != i)
            found->items[kept - 1] = *manifold;
    }
    found->count = kept;
    return nearest;
}

static float keeping_motion(const StepContext *sim, const Pair *pair, uint32_t points) {
    float radius = rigid_of(sim, pair->b)->inner_radius;
    return points >= 3 ? min_f(KEEP_FACE_FRACTION * radius, KEEP_FACE_MOTION)
                       : min_f(KEEP_CONTACT_FRACTION * radius, KEEP_CONTACT_MOTION);
}

// Sweeps further than the step, by enough for the shrunken body to reach a plane that it closes on at this slant.
static bool will_hit(const StepContext *sim, const Pair *pair, const Approach *approach, float slant, Hit *hit) {
    Vec3 translation = v3_scale(approach->translation, 1 + 2 * SWEEP_SHRINK / (slant * approach->distance));
    return sweep_body(sim, pair->b, &space_body(sim->space, pair->b)->transform, translation,
                      body_placed_shape(space_body(sim->space, pair->a)), hit);
}

static bool carries_impulse(const Dynamics *dynamics, const Pair *pair, Vec3 normal) {
    for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next) {
        const Contact *contact = &dynamics->contacts.items[id];
        if (contact->impulse > 0 && v3_dot(contact->normal, normal) > MIN_MATCH_COSINE) return true;
    }
    return false;
}

// How steeply b closes on a manifold that would stop it but might be a false alarm; zero for any other.
static float doubtful_slant(const StepContext *sim, const Pair *pair, const Approach *approach,
                            const Manifold *manifold) {
    float separation = min_of(manifold->separations, manifold->count),
          closing = -v3_dot(approach->translation, manifold->normal);
    // The last substep also stops what would arrive in the one after it.
    float reach = closing + closing / (float)sim->substeps;
    if (reach <= separation || closing <= MIN_DOUBTFUL_CLOSING || closing < MIN_DOUBTFUL_SLANT * approach->distance)
        return 0;
    if (separation < -SWEEP_SHRINK / 2 || approach->rotation > max_f(separation, TOUCH_BEGINS)) return 0;
    // A separate block of the level may be the next tile of the floor, and its side no wall at all.
    const Shape *shape = &space_body(sim->space, pair->a)->shape;
    if (shape->kind == THUD_SHAPE_PLANE) return 0;
    if ((pair->flags & PAIR_BOTH_DYNAMIC) || shape_has_triangles(shape)) {
        // Otherwise the hit is real if even the sharpest such shapes would meet.
        float radius = rigid_of(sim, pair->b)->inner_radius + rigid_of(sim, pair->a)->inner_radius;
        float aside = approach->distance * approach->distance - closing * closing,
              left = max_f(radius + separation - closing, 0);
        if (separation <= 0 || aside < 2 * radius * TOUCH_ENDS || left * left + aside < radius * radius) return 0;
    }
    return carries_impulse(sim->dynamics, pair, manifold->normal) ? 0 : closing / approach->distance;
}

// Drops the manifolds that b would only graze. Gives whether there were any.
static bool drop_false_alarms(const StepContext *sim, const Pair *pair, const Approach *approach, Manifolds *found) {
    uint32_t doubtful = 0, kept = 0;
    float least_slant = 1;
    for (uint32_t i = 0; i < found->count; i++) {
        float slant = doubtful_slant(sim, pair, approach, &found->items[i]);
        if (slant > 0) {
            doubtful |= 1U << i;
            least_slant = min_f(least_slant, slant);
        }
    }
    Hit hit;
    if (!doubtful || will_hit(sim, pair, approach, least_slant, &hit)) return false;
    for (uint32_t i = 0; i < found->count; i++)
        if (!(doubtful >> i & 1)) found->items[kept++] = found->items[i];
    found->count = kept;
    return true;
}

// Adds the manifolds of the place where b will arrive, with the way there added to their gaps.
static void add_manifolds_ahead(const StepContext *sim, Pair *pair, Approach *approach, Manifolds *found) {
    const Body *a = space_body(sim->space, pair->a), *b = space_body(sim->space, pair->b);
    Hit hit;
    if (!will_hit(sim, pair, approach, 1, &hit)) return;
    Vec3 way = approach->way_ahead =
        v3_scale(approach->translation, max_f(hit.distance - 2 * SWEEP_SHRINK, 0) / approach->distance);
    Transform arrived = b->transform;
    arrived.position = v3_add(arrived.position, way);
    Manifolds ahead;
    DISPATCH(sim->space->simd, find_manifolds)
    (body_placed_shape(a), (PlacedShape){&b->shape, &arrived}, 2 * SPECULATIVE_DISTANCE + approach->rotation,
     &pair->hint, &ahead);
    if (ahead.count && shape_is_convex(&a->shape) && shape_is_convex(&b->shape)) found->count = 0;
    approach->first_ahead = found->count = min_u32(found->count, MAX_MANIFOLDS - ahead.count);
    for (uint32_t i = 0; i < ahead.count; i++) {
        Manifold *manifold = &ahead.items[i];
        if (v3_dot(approach->translation, manifold->normal) >= 0) continue;
        for (uint32_t k = 0; k < manifold->count; k++) manifold->separations[k] -= v3_dot(way, manifold->normal);
        found->items[found->count++] = *manifold;
    }
}

// Parting speeds add up along a chain of overlaps, so in a heap each pair must part more slowly than it would alone.
static void ease_heaped_pair(const StepContext *sim, const Pair *pair, Manifolds *found) {
    if (!(pair->flags & PAIR_BOTH_DYNAMIC)) return;
    const Rigid *a = rigid_of(sim, pair->a), *b = rigid_of(sim, pair->b);
    float least = 0;
    for (uint32_t i = 0; i < found->count; i++)
        least = min_f(least, min_of(found->items[i].separations, found->items[i].count));
    if (least >= -HEAP_DEPTH || b->pair_count <= HEAP_PAIRS) return;
    const Body *first = space_body(sim->space, pair->a), *second = space_body(sim->space, pair->b);
    if (v3_length(v3_sub(first->centre, second->centre)) > HEAP_NEARNESS * (a->inner_radius + b->inner_radius)) return;
    // A far heavier body may have pressed its way in, and must meet the contact's whole strength.
    if (max_f(first->mass, second->mass) > HEAP_MASS_RATIO * min_f(first->mass, second->mass)) return;
    for (uint32_t i = 0; i < found->count; i++) {
        Manifold *manifold = &found->items[i];
        float lift = max_f(-min_of(manifold->separations, manifold->count) - HEAP_DEPTH, 0);
        for (uint32_t k = 0; k < manifold->count; k++)
            manifold->separations[k] = min_f(manifold->separations[k] + lift, max_f(manifold->separations[k], 0));
    }
}

// A mesh's nearest ridges hide the triangles behind them, which a small body may reach by passing between.
static float max_speculative_distance(const StepContext *sim, const Pair *pair) {
    if (!shape_has_triangles(&space_body(sim->space, pair->a)->shape)) return MAX_SPECULATIVE_DISTANCE;
    return clamp_f(2 * rigid_of(sim, pair->b)->inner_radius, SPECULATIVE_DISTANCE, MAX_SPECULATIVE_DISTANCE);
}

void find_pair_manifolds(const StepContext *sim, Pair *pair, Approach *approach, Manifolds *found) {
    const Body *a = space_body(sim->space, pair->a), *b = space_body(sim->space, pair->b);
    bool swept = pair->flags & PAIR_SWEPT, fast = swept && approach->distance > max_speculative_distance(sim, pair);
    float speculation = approach->rotation + (fast ? 0 : approach->distance);
    float margin = SPECULATIVE_DISTANCE + (swept ? speculation : min_f(speculation, MAX_SPECULATIVE_DISTANCE));
    // Wide enough that no point can arrive unseen while the contact is kept.
    margin =
        max_f(margin,
              keeping_motion(sim, pair,
                             pair->contact == NO_INDEX ? 1 : sim->dynamics->contact_tags.items[pair->contact].points));
    DISPATCH(sim->space->simd, find_manifolds)(body_placed_shape(a), body_placed_shape(b), margin, &pair->hint, found);
    if (found->count) {
        float nearest_dropped = keep_those_in_reach(found, approach);
        // A convex pair has no other manifold to miss.
        bool whole = found->count == 0 && shape_is_convex(&a->shape) && shape_is_convex(&b->shape);
        found->clearance = whole ? nearest_dropped : min_f(nearest_dropped, margin);
    }
    if (drop_false_alarms(sim, pair, approach, found)) found->clearance = 0;
    if (fast) add_manifolds_ahead(sim, pair, approach, found);
    if (found->count == 0) return;
    ease_heaped_pair(sim, pair, found);
    // A contact made for this step's motion is not kept for another's.
    float keep = min_f(keeping_motion(sim, pair, found->count == 1 ? found->items[0].count : 1), found->clearance);
    found->clearance = approach->distance + approach->rotation < keep ? keep : -1;
}
