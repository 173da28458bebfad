// The first half of continuous collision. A speculative contact is a whole plane to the solver, so one found far ahead
// could stop a body that would have passed by. Where that matters, a time of impact says whether and where they meet.
#include "dynamics/contacts/narrow.h"
#include "collision/manifold/points.h"
#include "dynamics/contacts/embedding.h"
#include "dynamics/contacts/seams.h"

// Drops the manifolds that stay out of reach. Gives how far off the nearest of those is.
static float keep_those_in_reach(const StepContext *sim, const Pair *pair, const Approach *approach, Manifolds *found) {
    uint32_t kept = 0;
    float nearest = FLT_MAX;
    for (uint32_t i = 0; i < found->count; i++) {
        Manifold *manifold = &found->items[i];
        float separation = manifold_least(manifold);
        if (separation < -CONTACT_DEPTH_TOLERANCE) free_embedded_piece(sim, pair, manifold);
        if (separation + min_f(v3_dot(approach->translation, manifold->normal), 0) - approach->rotation >
            approach->reach)
            nearest = min_f(nearest, separation);
        else if (kept++ != i)
            found->items[kept - 1] = *manifold;
    }
    found->count = kept;
    return nearest;
}

// Whether some of the points are further than `width` from the line through the first two.
static bool spans_area(const Vec3 *points, uint32_t count, float width) {
    for (uint32_t i = 2; i < count; i++) {
        Vec3 along = v3_sub(points[1], points[0]);
        if (v3_length(v3_cross(along, v3_sub(points[i], points[0]))) > width * v3_length(along)) return true;
    }
    return false;
}

// Whether three of its first points are level and not in a line, and nothing has shown that the bodies could rock off
// them.
static bool is_seated(const Dynamics *dynamics, const Pair *pair, const Manifold *manifold) {
    float least = manifold_least(manifold);
    Vec3 level[CONTACT_POINTS];
    uint32_t count = 0, bearing = 0;
    for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        if (manifold->separations[i] < max_f(least, 0) + SEATED_SEPARATION) level[count++] = manifold->points[i];
        bearing += pair->contact == NO_INDEX || dynamics->contacts.items[pair->contact].normal_impulses[i] > 0;
    }
    return bearing >= 3 && spans_area(level, count, SEATED_WIDTH * dynamics->rigids.items[pair->b].inner_radius) &&
           (pair->contact == NO_INDEX || dynamics->contact_tags.items[pair->contact].next == NO_INDEX);
}

static void sort_points_by_separation(Manifold *manifold) {
    for (uint32_t i = 1; i < manifold->count; i++) {
        for (uint32_t k = i; k > 0 && manifold->separations[k] < manifold->separations[k - 1]; k--) {
            SWAP(float, manifold->separations[k], manifold->separations[k - 1]);
            SWAP(Vec3, manifold->points[k], manifold->points[k - 1]);
        }
    }
}

// A contact has room for four points. Bodies that could rock onto others within this step get the nearest, in as many
// manifolds as that takes. Gives how far off the nearest is that is left for a later step.
static float split_manifolds(const StepContext *sim, Renewal *renewal) {
    Manifolds *found = &renewal->found;
    float nearest = FLT_MAX, motion = renewal->approach.distance + renewal->approach.rotation;
    for (uint32_t i = 0, count = found->count; i < count; i++) {
        Manifold *manifold = &found->items[i];
        if (manifold->count <= CONTACT_POINTS) continue;
        float reach = motion + ROCKING_REACH,
              next = min_of(manifold->separations + CONTACT_POINTS, manifold->count - CONTACT_POINTS);
        if (renewal->query->motion.is_fast || is_seated(sim->dynamics, renewal->pair, manifold)) {
            next = FLT_MAX;
        } else if (next <= reach) {
            sort_points_by_separation(manifold);
            uint32_t taken = CONTACT_POINTS;
            while (taken < manifold->count && manifold->separations[taken] <= reach && found->count < MAX_MANIFOLDS) {
                Manifold *more = &found->items[found->count++];
                *more = *manifold;
                more->count = min_u32(manifold->count - taken, CONTACT_POINTS);
                memcpy(more->points, manifold->points + taken, more->count * sizeof *more->points);
                memcpy(more->separations, manifold->separations + taken, more->count * sizeof *more->separations);
                taken += more->count;
            }
            next = taken < manifold->count ? manifold->separations[taken] : FLT_MAX;
        }
        manifold->count = CONTACT_POINTS;
        nearest = min_f(nearest, next);
    }
    return nearest;
}

static ShapeMotion predicted_motion(const StepContext *sim, const Body *body) {
    float seconds = steps_ahead(sim) * sim->step.seconds;
    Vec3 rotation = v3_scale(body->angular_velocity, seconds);
    return (ShapeMotion){body_placed_shape(body), quat_rotate(body->transform.rotation, body->local_centre),
                         v3_scale(body->velocity, seconds), v3_scale(rotation, 1 / max_f(v3_length(rotation), 1))};
}

static bool carries_impulse(const Dynamics *dynamics, const Pair *pair, Vec3 normal) {
    for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next) {
        const Contact *contact = &dynamics->contacts.items[id];
        if (contact->impulse > 0 && v3_dot(contact->normal, normal) > MIN_MATCH_COSINE) return true;
    }
    return false;
}

// Whether b stays well within the edges of a face of a, as on most floors.
static bool stays_over_face(const Body *a, const Body *b, float reach) {
    if (a->shape.kind != THUD_SHAPE_BOX) return a->shape.kind == THUD_SHAPE_PLANE;
    Vec3 local = quat_unrotate(a->transform.rotation, v3_sub(b->centre, a->transform.position));
    Vec3 room = v3_sub(half_of_box(body_placed_shape(a)), v3_abs(local));
    return (room.x > reach) + (room.y > reach) + (room.z > reach) >= 2;
}

// Whether the manifold would stop b, though b might pass it by.
static bool is_doubtful(const StepContext *sim, const Pair *pair, const Approach *approach, const Manifold *manifold) {
    float separation = manifold_least(manifold), closing = -v3_dot(approach->translation, manifold->normal);
    if ((closing * steps_ahead(sim) <= separation) | (closing <= MIN_DOUBTFUL_CLOSING) |
        (closing < MIN_DOUBTFUL_SLANT * approach->distance) | (separation < -IMPACT_DEPTH) |
        ((approach->rotation > separation) & (approach->rotation > TOUCH_BEGINS)))
        return false;
    const Body *a = space_body(sim->space, pair->a);
    if ((pair->flags & PAIR_BOTH_DYNAMIC) || shape_has_triangles(&a->shape)) {
        // The hit is real if even the sharpest such shapes would meet.
        float radius = rigid_of(sim, pair->b)->inner_radius + rigid_of(sim, pair->a)->inner_radius;
        float aside = approach->distance * approach->distance - closing * closing,
              left = max_f(radius + separation - closing, 0);
        if (separation <= 0 || aside < 2 * radius * TOUCH_ENDS || left * left + aside < radius * radius) return false;
    }
    return !carries_impulse(sim->dynamics, pair, manifold->normal) &&
           !stays_over_face(a, space_body(sim->space, pair->b),
                            rigid_of(sim, pair->b)->outer_radius + approach->distance);
}

static ShapeMotion part_of_motion(ShapeMotion motion, float fraction) {
    motion.translation = v3_scale(motion.translation, fraction);
    motion.rotation = v3_scale(motion.rotation, fraction);
    return motion;
}

// Adds the manifolds of the poses at which the bodies meet. Their separations go back along the way there, to first
// order, which is how the solver will bring them forward again.
static void add_manifolds_at_impact(const StepContext *sim, Renewal *renewal, const ShapeMotion motions[2],
                                    float fraction) {
    Approach *approach = &renewal->approach;
    Manifolds *found = &renewal->found;
    ShapeMotion a = part_of_motion(motions[0], fraction), b = part_of_motion(motions[1], fraction);
    Transform pose_a = pose_after_motion(&a), pose_b = pose_after_motion(&b);
    // After a first corner has hit, the others come on.
    float left = (1 - fraction) * (approach->distance + approach->rotation);
    Manifolds ahead;
    DISPATCH(sim->space->simd, find_manifolds)
    ((PlacedShape){a.start.shape, &pose_a}, (PlacedShape){b.start.shape, &pose_b},
     SPECULATIVE_DISTANCE + min_f(left, renewal->rigid->rotation_radius), &renewal->hint, &ahead);
    if (ahead.count && shape_is_convex(a.start.shape) && shape_is_convex(b.start.shape)) found->count = 0;
    approach->first_ahead = found->count = min_u32(found->count, MAX_MANIFOLDS - ahead.count);
    approach->way_ahead = v3_sub(b.translation, a.translation);
    Vec3 to_centre = quat_rotate(quat_from_rotation_vector(b.rotation), b.pivot);
    Vec3 between = v3_add(v3_sub(renewal->b->centre, renewal->a->centre), approach->way_ahead);
    for (uint32_t i = 0; i < ahead.count; i++) {
        Manifold *manifold = &ahead.items[i];
        manifold->count = min_u32(manifold->count, CONTACT_POINTS);
        float deepest = manifold_least(manifold);
        for (uint32_t k = 0; k < manifold->count; k++) {
            Vec3 arm = v3_sub(manifold->points[k], to_centre);
            Vec3 turned = v3_sub(v3_cross(b.rotation, arm), v3_cross(a.rotation, v3_add(arm, between)));
            float start = manifold->separations[k] - v3_dot(v3_add(approach->way_ahead, turned), manifold->normal);
            // A point that rotation is taking away must not seem to start inside.
            manifold->separations[k] = max_f(start, min_f(manifold->separations[k], 0));
            manifold->points[k] = v3_add(arm, b.pivot);
        }
        if (deepest <= 0 || deepest >= v3_dot(approach->way_ahead, manifold->normal))
            found->items[found->count++] = *manifold;
    }
}

static void place_by_time_of_impact(const StepContext *sim, Renewal *renewal) {
    Manifolds *found = &renewal->found;
    bool fast = renewal->approach.distance > MAX_SPECULATIVE_DISTANCE;
    uint32_t doubtful = 0, kept = 0;
    for (uint32_t i = 0; i < found->count; i++)
        doubtful |= (uint32_t)is_doubtful(sim, renewal->pair, &renewal->approach, &found->items[i]) << i;
    if (!fast && !doubtful) return;
    const ShapeMotion motions[2] = {predicted_motion(sim, renewal->a), predicted_motion(sim, renewal->b)};
    TimeOfImpact impact;
    if (shape_time_of_impact(sim->space->simd, &motions[0], &motions[1], IMPACT_DEPTH, 1, &impact)) {
        if (fast) add_manifolds_at_impact(sim, renewal, motions, impact.fraction);
        return;
    }
    for (uint32_t i = 0; i < found->count; i++)
        if (!(doubtful >> i & 1)) found->items[kept++] = found->items[i];
    found->count = kept;
    if (doubtful) found->clearance = 0;
}

// plain_lanes, in approach.wide.c, passes over only the pairs that this would leave as they are.
void choose_manifolds(const StepContext *sim, Renewal *renewal) {
    const Pair *pair = renewal->pair;
    const Approach *approach = &renewal->approach;
    const ManifoldQuery *query = renewal->query;
    Manifolds *found = &renewal->found;
    close_seams(sim, pair, query->margin, found);
    if (found->count) {
        float nearest_dropped = keep_those_in_reach(sim, pair, approach, found);
        // A convex pair has no other manifold to miss.
        bool whole = found->count == 0 && shape_is_convex(query->a.shape) && shape_is_convex(query->b.shape);
        found->clearance = whole ? nearest_dropped : min_f(nearest_dropped, query->motion.margin);
        found->clearance = min_f(found->clearance, split_manifolds(sim, renewal));
    }
    if (found->count || found->clearance < approach->distance + approach->rotation)
        place_by_time_of_impact(sim, renewal);
}
