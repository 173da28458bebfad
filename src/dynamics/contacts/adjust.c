#include "dynamics/contacts/adjust.h"

#include "space/rules/materials.h"

// Radians in a step from which the arc of a point matters, and metres from which the rounding of a position does.
static const float MIN_ARC = 0.1F, FAR_FROM_ORIGIN = 128;

static void mix_surfaces(const Space *space, const Body *a, const Body *b, const Manifold *manifold, Contact *contact) {
    if (!space_has_materials(space)) {
        contact->friction = sqrtf(a->friction * b->friction);
        contact->restitution = max_f(a->restitution, b->restitution);
        contact->rolling_resistance = max_f(a->rolling_resistance, b->rolling_resistance);
        contact->surface_velocity[0] = contact->surface_velocity[1] = 0;
        return;
    }
    SurfaceProperties on_a = surface_of_feature(space, a, manifold->feature_a),
                      on_b = surface_of_feature(space, b, manifold->feature_b);
    Vec3 velocity = v3_sub(on_a.velocity, on_b.velocity), tangent = contact_tangent(manifold->normal);
    contact->friction = mix_friction(&on_a, &on_b);
    contact->restitution = mix_restitution(&on_a, &on_b);
    contact->rolling_resistance = max_f(on_a.rolling_resistance, on_b.rolling_resistance);
    contact->surface_velocity[0] = v3_dot(velocity, tangent);
    contact->surface_velocity[1] = v3_dot(velocity, v3_cross(manifold->normal, tangent));
}

// The solver moves a point along its tangent, but it goes on an arc: after an angle t its separation has fallen by
// slope * t - depth * t^2 / 2. A point that its arc keeps clear is given the difference.
static void allow_for_arcs(const Approach *approach, Vec3 turn, uint32_t points, Contact *contact) {
    float angle = v3_length(turn), closing = max_f(-v3_dot(approach->translation, contact->normal), 0);
    Vec3 axis = v3_scale(turn, 1 / angle);
    for (uint32_t i = 0; i < points; i++) {
        Vec3 arm = contact_point(contact, i), along = v3_cross(axis, arm);
        float slope = -v3_dot(along, contact->normal), depth = v3_dot(v3_cross(axis, along), contact->normal);
        if (slope <= 0 || depth <= 0) continue;
        float lowest = min_f(angle, slope / depth), dip = lowest * (slope - depth * lowest / 2);
        if (contact->separations[i] > closing + dip) contact->separations[i] += slope * angle - dip;
    }
}

// A slender body's levers swing with it: see SolverPose.
static Vec3 lever_drift(const Body *body, const Rigid *rigid, Vec3 arm, Vec3 spin) {
    Vec3 axis = quat_rotate(body->transform.rotation, rigid->long_axis);
    return v3_cross(v3_cross(v3_scale(axis, v3_dot(axis, spin)), spin), arm);
}

// The solver keeps a contact's axes for a step, so two bodies that turn as one seem to slip. Friction would stop that
// slip with a real one, and between limbs that can ratchet a wedge in until it jams.
static void allow_for_common_spin(const StepContext *sim, const Pair *pair, Contact *contact) {
    const Body *a = space_body(sim->space, pair->a), *b = space_body(sim->space, pair->b);
    Vec3 spin = v3_scale(v3_add(a->angular_velocity, b->angular_velocity), 0.5F);
    Vec3 drift = v3_cross(spin, v3_cross(spin, v3_sub(b->centre, a->centre)));
    drift = v3_add(drift, v3_sub(lever_drift(b, rigid_of(sim, pair->b), contact->arm, spin),
                                 lever_drift(a, rigid_of(sim, pair->a), contact->arm_a, spin)));
    Vec3 tangent = contact_tangent(contact->normal);
    contact->surface_velocity[0] += v3_dot(drift, tangent) * sim->step.seconds / 2;
    contact->surface_velocity[1] += v3_dot(drift, v3_cross(contact->normal, tangent)) * sim->step.seconds / 2;
}

// Parting speeds add up along a chain of overlaps, so bodies that were made in a heap show the solver only part of
// theirs. A far heavier body may have pressed its way in, and must meet the contact's whole strength.
static void ease_heaped_contact(const StepContext *sim, const Pair *pair, uint32_t count, Contact *contact) {
    float lift = -min_of(contact->separations, count) - HEAP_DEPTH;
    if (lift <= 0 || !(pair->flags & PAIR_BOTH_DYNAMIC) || rigid_of(sim, pair->b)->pair_count <= HEAP_PAIRS) return;
    const Body *a = space_body(sim->space, pair->a), *b = space_body(sim->space, pair->b);
    float radii = rigid_of(sim, pair->a)->inner_radius + rigid_of(sim, pair->b)->inner_radius;
    if (v3_length(v3_sub(a->centre, b->centre)) > HEAP_NEARNESS * radii ||
        max_f(a->mass, b->mass) > UNEVEN_MASS_RATIO * min_f(a->mass, b->mass))
        return;
    for (uint32_t i = 0; i < count; i++)
        contact->separations[i] = min_f(contact->separations[i] + lift, max_f(contact->separations[i], 0));
    contact->wedged_depth = max_f(contact->wedged_depth, 2 * HEAP_DEPTH);
}

void finish_contacts(const StepContext *sim, const Renewal *renewal) {
    const Pair *pair = renewal->pair;
    const Body *a = space_body(sim->space, pair->a), *b = space_body(sim->space, pair->b);
    const Rigid *of_a = rigid_of(sim, pair->a), *of_b = rigid_of(sim, pair->b);
    Vec3 turn = v3_scale(b->angular_velocity, sim->step.seconds * steps_ahead(sim));
    bool arcs = renewal->approach.rotation > 0 && v3_length_squared(turn) > MIN_ARC * MIN_ARC;
    bool linked = sim->dynamics->joint_count && (pair->flags & PAIR_BOTH_DYNAMIC) && of_a->first_joint != NO_INDEX &&
                  of_b->first_joint != NO_INDEX;
    for (uint32_t i = 0; i < renewal->found.count; i++) {
        const Manifold *manifold = &renewal->found.items[i];
        Contact *contact = &sim->dynamics->contacts.items[renewal->ids[i]];
        ContactTag *tag = &sim->dynamics->contact_tags.items[renewal->ids[i]];
        mix_surfaces(sim->space, a, b, manifold, contact);
        tag->next = i + 1 < renewal->found.count ? renewal->ids[i + 1] : NO_INDEX;
        tag->feature_a = manifold->feature_a;
        tag->feature_b = manifold->feature_b;
        // The solver's form for a single point has no angular rows.
        tag->points = max_u32(manifold->count, contact->rolling_resistance > 0 ? 2 : 1);
        if (arcs && i < renewal->approach.first_ahead)
            allow_for_arcs(&renewal->approach, turn, manifold->count, contact);
        if (linked) allow_for_common_spin(sim, pair, contact);
        ease_heaped_contact(sim, pair, manifold->count, contact);
        if (v3_within(b->centre, FAR_FROM_ORIGIN)) continue;
        float error = v3_dot(v3_sub(of_b->position_error, of_a->position_error), contact->normal);
        for (uint32_t k = 0; k < manifold->count; k++) contact->separations[k] += error;
    }
}
