#include "dynamics/contacts/adjust.h"

#include "space/rules/materials.h"

static void mix_surfaces(const Space *space, const Body *a, const Body *b, const Manifold *manifold, Contact *contact,
                         ContactExtras *extras) {
    SurfaceProperties on_a = surface_of_feature(space, a, manifold->feature_a),
                      on_b = surface_of_feature(space, b, manifold->feature_b);
    Vec3 velocity = v3_sub(on_a.velocity, on_b.velocity), tangent = contact_tangent(manifold->normal);
    contact->friction = mix_friction(&on_a, &on_b);
    contact->restitution = mix_restitution(&on_a, &on_b);
    extras->rolling_resistance = max_f(on_a.rolling_resistance, on_b.rolling_resistance);
    extras->surface_velocity[0] = v3_dot(velocity, tangent);
    extras->surface_velocity[1] = v3_dot(velocity, v3_cross(manifold->normal, tangent));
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

// Parting speeds add up along a chain of overlaps, so bodies that were made in a heap show the solver only part of
// theirs. A far heavier body may have pressed its way in, and must meet the contact's whole strength.
static void ease_heaped_contact(const StepContext *sim, const Pair *pair, uint32_t count, Contact *contact,
                                ContactExtras *extras) {
    float lift = -min_of(contact->separations, CONTACT_POINTS) - HEAP_DEPTH;
    if (lift <= 0 || !(pair->flags & PAIR_BOTH_DYNAMIC) || rigid_of(sim, pair->b)->pair_count <= HEAP_PAIRS) return;
    const Body *a = space_body(sim->space, pair->a), *b = space_body(sim->space, pair->b);
    float radii = rigid_of(sim, pair->a)->inner_radius + rigid_of(sim, pair->b)->inner_radius;
    if (v3_length(v3_sub(a->centre, b->centre)) > HEAP_NEARNESS * radii || masses_are_uneven(a->mass, b->mass)) return;
    for (uint32_t i = 0; i < count; i++)
        contact->separations[i] = min_f(contact->separations[i] + lift, max_f(contact->separations[i], 0));
    extras->wedged_depth = max_f(extras->wedged_depth, 2 * HEAP_DEPTH);
}

static float rocking_resistance(const Rigid *rigid) {
    return rigid->flags & RIGID_ROCKING ? ROCKING_RESISTANCE * rigid->outer_radius : 0;
}

void adjust_contacts(const StepContext *sim, const Renewal *renewal) {
    const Pair *pair = renewal->pair;
    const Body *a = renewal->a, *b = renewal->b;
    const Rigid *of_a = rigid_of(sim, pair->a), *of_b = renewal->rigid;
    Vec3 turn = v3_scale(b->angular_velocity, sim->step.seconds * steps_ahead(sim));
    bool arcs = v3_length_squared(turn) > MIN_ARC * MIN_ARC && renewal->approach.rotation > 0;
    bool spins_in_place =
        renewal->approach.rotation > SPIN_IN_PLACE * renewal->approach.distance && of_b->rounding == 0;
    float rocking = sim->sleep && renewal->approach.rotation > renewal->approach.distance
                        ? max_f(rocking_resistance(of_a), rocking_resistance(of_b))
                        : 0;
    for (uint32_t i = 0; i < renewal->found.count; i++) {
        const Manifold *manifold = &renewal->found.items[i];
        Contact *contact = &sim->dynamics->contacts.items[renewal->ids[i]];
        ContactTag *tag = &sim->dynamics->contact_tags.items[renewal->ids[i]];
        ContactExtras *kept = &sim->dynamics->contact_extras.items[renewal->ids[i]],
                      extras = tag->flags & CONTACT_UNUSUAL ? *kept : (ContactExtras){0};
        if (space_has_materials(sim->space)) mix_surfaces(sim->space, a, b, manifold, contact, &extras);
        extras.rolling_resistance = max_f(extras.rolling_resistance, rocking);
        if (spins_in_place && manifold->count == 1)
            extras.rolling_resistance = max_f(extras.rolling_resistance, CORNER_FRACTION * of_b->inner_radius);
        tag->points = points_to_solve(manifold, extras.rolling_resistance > 0);
        if (arcs && i < renewal->approach.first_ahead)
            allow_for_arcs(&renewal->approach, turn, manifold->count, contact);
        ease_heaped_contact(sim, pair, manifold->count, contact, &extras);
        if ((tag->flags & CONTACT_UNUSUAL) || is_unusual(contact, &extras)) {
            tag->flags |= CONTACT_UNUSUAL;
            *kept = extras;
        }
        if (v3_within(b->centre, FAR_FROM_ORIGIN)) continue;
        float error = v3_dot(v3_sub(of_b->position_error, of_a->position_error), contact->normal);
        for (uint32_t k = 0; k < manifold->count; k++) contact->separations[k] += error;
    }
}
