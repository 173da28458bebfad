// From two bodies to the contacts between them.
#ifndef DYNAMICS_CONTACTS_NARROW_H
#define DYNAMICS_CONTACTS_NARROW_H

#include "dynamics/graph.h"

// How b is foreseen to move against a in this step.
typedef struct Approach {
    Vec3 translation;
    float distance;
    float rotation; // how far turning can move their surfaces
    // Found by the search: the manifolds from this one on are those of b moved by this much.
    uint32_t first_ahead;
    Vec3 way_ahead;
} Approach;

// Finds the manifolds that could come to bear in this step. Gaps are those of the present poses.
// `found->clearance` becomes the pair's slack.
INTERNAL void find_pair_manifolds(const StepContext *sim, Pair *pair, Approach *approach, Manifolds *found);

// Where a body, a little shrunk, meets a target on its way from `place`. If it starts too deep in the target for that
// to tell, its inner ball is swept in its place.
INTERNAL bool sweep_body(const StepContext *sim, uint32_t body, const Transform *place, Vec3 translation,
                         PlacedShape target, Hit *hit);

// Makes the solver's records of some manifolds. They inherit the impulses of the pair's present contacts.
INTERNAL void make_contacts(const StepContext *sim, const Pair *pair, const Approach *approach, const Manifolds *found,
                            Contact *contacts, ContactTag *tags);

static inline Vec3 contact_point(const Contact *contact, uint32_t point) {
    Vec3 tangent = contact_tangent(contact->normal);
    return v3_add_scaled(v3_add_scaled(contact->arm, tangent, contact->x[point]), v3_cross(contact->normal, tangent),
                         contact->y[point]);
}

static inline float min_of(const float *values, uint32_t count) {
    float least = values[0];
    for (uint32_t i = 1; i < count; i++) least = min_f(least, values[i]);
    return least;
}

#endif
