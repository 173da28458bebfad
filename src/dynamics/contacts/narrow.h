// From two bodies to the contacts between them.
#ifndef DYNAMICS_CONTACTS_NARROW_H
#define DYNAMICS_CONTACTS_NARROW_H

#include "collision/time_of_impact.h"
#include "dynamics/graph.h"

// How b is predicted to move against a in this step.
typedef struct Approach {
    Vec3 translation;
    float distance;
    float rotation; // how far rotation can move their surfaces
    // Found by the search: the manifolds from this one on are those of b moved by this much.
    uint32_t first_ahead;
    Vec3 way_ahead;
} Approach;

// Asks for the points that are near enough to matter in this step.
INTERNAL void describe_query(const StepContext *sim, Pair *pair, const Approach *approach, Manifolds *found,
                             ManifoldQuery *query);
// From the manifolds that it found to those that could come to bear in this step. Separations are those of the present
// poses. Their `clearance` becomes the pair's slack.
INTERNAL void choose_manifolds(const StepContext *sim, Pair *pair, Approach *approach, const ManifoldQuery *query);

static inline Transform pose_after_motion(const ShapeMotion *motion) {
    Transform pose = *motion->start.transform;
    Quat turn = quat_from_rotation_vector(motion->rotation);
    pose.rotation = quat_normalize(quat_mul(turn, pose.rotation));
    pose.position =
        v3_add(pose.position, v3_add(motion->translation, v3_sub(motion->pivot, quat_rotate(turn, motion->pivot))));
    return pose;
}

#endif
