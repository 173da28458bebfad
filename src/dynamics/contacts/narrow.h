// From two bodies to the contacts between them.
#ifndef DYNAMICS_CONTACTS_NARROW_H
#define DYNAMICS_CONTACTS_NARROW_H

#include "collision/time_of_impact.h"
#include "dynamics/graph.h"

// How b is predicted to move against a in this step.
typedef struct Approach {
    Vec3 translation;
    float distance;
    float rotation;           // how far rotation can move their surfaces
    float reach;              // a manifold that will come this near is solved
    float keeping_motions[2]; // that a contact may be kept for: any, and a lone one of three or more points
    // Found by the search: the manifolds from this one on are those of b moved by this much.
    uint32_t first_ahead;
    Vec3 way_ahead;
} Approach;

// A pair whose contacts are being replaced. The pair itself is left as it was until it has room for the new ones.
typedef struct Renewal {
    const Pair *pair;
    const Body *a, *b;
    const Rigid *rigid;         // b's
    const ManifoldQuery *query; // NULL if it asks for none
    ManifoldHint hint;
    Approach approach;
    uint32_t old_count, old_ids[MAX_MANIFOLDS];
    uint32_t ids[MAX_MANIFOLDS]; // for each manifold; they may be the old ones
    bool touching;               // the result: some new contact carries on from one that touched
    Manifolds found;
} Renewal;

// From the manifolds that its query found to those that could come to bear in this step. Separations are those of the
// present poses, and `clearance` is how far off the nearest point is that they leave out.
INTERNAL void choose_manifolds(const StepContext *sim, Renewal *renewal);

static inline Transform pose_after_motion(const ShapeMotion *motion) {
    Transform pose = *motion->start.transform;
    Quat turn = quat_from_rotation_vector(motion->rotation);
    pose.rotation = quat_normalize(quat_mul(turn, pose.rotation));
    pose.position =
        v3_add(pose.position, v3_add(motion->translation, v3_sub(motion->pivot, quat_rotate(turn, motion->pivot))));
    return pose;
}

#endif
