// Each old point leaves its impulse to the new one that is most like it. That keeps the whole load when points come and
// go, and needs no names for features.
#include "dynamics/contacts/narrow.h"
#include "space/rules/materials.h"

// Radians in a step from which the arc of a point matters, and metres from which the rounding of a position does.
static const float MIN_ARC = 0.1F, FAR_FROM_ORIGIN = 128;

// Friction acts at the middle, so points that don't yet touch must not pull it their way.
static Vec3 manifold_centre(const Manifold *manifold) {
    float least = min_of(manifold->separations, manifold->count), total = 0;
    Vec3 sum = v3_splat(0);
    for (uint32_t i = 0; i < manifold->count; i++) {
        float weight = clamp_f(2 - (manifold->separations[i] - least) * (1 / KEEP_CONTACT_MOTION), 0, 1);
        sum = v3_add_scaled(sum, manifold->points[i], weight);
        total += weight;
    }
    return v3_scale(sum, 1 / total);
}

// Along a contact's tangents.
typedef struct Tangents {
    Vec3 x, y;
} Tangents;

ALWAYS_INLINE Tangents tangents_of(Vec3 normal) {
    Vec3 tangent = contact_tangent(normal);
    return (Tangents){tangent, v3_cross(normal, tangent)};
}

ALWAYS_INLINE Vec3 along_tangents(const Tangents *tangents, float x, float y) {
    return v3_add_scaled(v3_scale(tangents->x, x), tangents->y, y);
}

ALWAYS_INLINE void lay_out_points(const Manifold *manifold, Vec3 centre, const Tangents *tangents, Contact *contact) {
    for (uint32_t i = 0; i < CONTACT_POINTS; i++)
        contact->separations[i] = i < manifold->count ? manifold->separations[i] : NO_SEPARATION;
    if (manifold->count == 1) {
        contact->arm = v3_sub(manifold->points[0], centre);
        return;
    }
    Vec3 middle = manifold_centre(manifold);
    contact->arm = v3_sub(middle, centre);
    for (uint32_t i = 0; i < manifold->count; i++) {
        Vec3 offset = v3_sub(manifold->points[i], middle);
        contact->x[i] = v3_dot(offset, tangents->x);
        contact->y[i] = v3_dot(offset, tangents->y);
    }
}

// A pair's new contacts.
typedef struct Heirs {
    const Manifolds *found;
    Contact *contacts;
    ContactTag *tags;
    Tangents tangents[MAX_MANIFOLDS];
    Vec3 centre; // b's, from its position
    float size;  // a unit of the cosine between normals counts for this distance
} Heirs;

// Gives the new point that is most like an old one, as its contact * CONTACT_POINTS plus its place there; or NO_INDEX.
ALWAYS_INLINE uint32_t find_heir(const Heirs *heirs, Vec3 normal, Vec3 arm) {
    Vec3 at = v3_add(arm, heirs->centre);
    uint32_t heir = NO_INDEX;
    float best = FLT_MAX;
    for (uint32_t i = 0; i < heirs->found->count; i++) {
        const Manifold *manifold = &heirs->found->items[i];
        float cosine = v3_dot(normal, manifold->normal), unlike = (1 - cosine) * heirs->size * heirs->size;
        for (uint32_t k = 0; cosine > MIN_MATCH_COSINE && k < manifold->count; k++) {
            float score = v3_length_squared(v3_sub(manifold->points[k], at)) + unlike;
            heir = score < best ? i * CONTACT_POINTS + k : heir;
            best = min_f(score, best);
        }
    }
    return heir;
}

// Friction goes with the load, in the same shares.
ALWAYS_INLINE void inherit_impulses(const Contact *old, const Heirs *heirs) {
    const float *loads = old->normal_impulses;
    float total = loads[0] + loads[1] + (loads[2] + loads[3]), shares[MAX_MANIFOLDS] = {0};
    Tangents tangents = tangents_of(old->normal);
    uint32_t touched = 0;
    for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        if (loads[i] == 0 && (i > 0 || total > 0)) continue;
        uint32_t heir =
            find_heir(heirs, old->normal, v3_add(old->arm, along_tangents(&tangents, old->x[i], old->y[i])));
        if (heir == NO_INDEX) return;
        heirs->contacts[heir / CONTACT_POINTS].normal_impulses[heir % CONTACT_POINTS] += loads[i];
        shares[heir / CONTACT_POINTS] += loads[i];
        touched |= 1U << heir / CONTACT_POINTS;
    }
    Vec3 friction = along_tangents(&tangents, old->friction_impulses[0], old->friction_impulses[1]);
    for (; touched; touched &= touched - 1) {
        uint32_t i = lowest_bit(touched);
        Contact *contact = &heirs->contacts[i];
        const Tangents *own = &heirs->tangents[i];
        float share = shares[i] / max_f(total, FLT_MIN);
        heirs->tags[i].touching = true;
        contact->wedged_depth = max_f(contact->wedged_depth, old->wedged_depth);
        contact->friction_impulses[0] += share * v3_dot(friction, own->x);
        contact->friction_impulses[1] += share * v3_dot(friction, own->y);
        contact->twist_impulse += share * old->twist_impulse;
        if (old->rolling_resistance == 0) continue;
        Vec3 rolling = along_tangents(&tangents, old->rolling_impulses[0], old->rolling_impulses[1]);
        contact->rolling_impulses[0] += share * v3_dot(rolling, own->x);
        contact->rolling_impulses[1] += share * v3_dot(rolling, own->y);
    }
}

// Springy contacts let a tall stack lean, and the lean would load them further until it buckled. So a face between
// two bodies that has hardly moved keeps its old levers and normal, and takes only the new separations.
static bool keep_standing_face(const StepContext *sim, const Pair *pair, Contact *contact, ContactTag *tag) {
    if (!(pair->flags & PAIR_BOTH_DYNAMIC) || pair->contact == NO_INDEX) return false;
    const ContactTag *old_tag = &sim->dynamics->contact_tags.items[pair->contact];
    Contact kept = sim->dynamics->contacts.items[pair->contact];
    float reach = KEEP_CONTACT_FRACTION * rigid_of(sim, pair->b)->inner_radius;
    if (!old_tag->touching || old_tag->next != NO_INDEX || old_tag->points != tag->points ||
        v3_length(v3_sub(kept.normal, contact->normal)) > KEEP_CONTACT_FRACTION ||
        v3_length(v3_sub(v3_sub(kept.arm_a, kept.arm), v3_sub(contact->arm_a, contact->arm))) > 2 * reach)
        return false;
    Vec3 points[CONTACT_POINTS];
    for (uint32_t k = 0; k < tag->points; k++) points[k] = contact_point(contact, k);
    for (uint32_t i = 0; i < tag->points; i++) {
        Vec3 point = contact_point(&kept, i);
        uint32_t k = 0;
        while (k < tag->points && v3_length_squared(v3_sub(points[k], point)) > 4 * reach * reach) k++;
        if (k == tag->points) return false;
        kept.separations[i] = contact->separations[k];
    }
    kept.friction = contact->friction;
    kept.restitution = contact->restitution;
    kept.rolling_resistance = contact->rolling_resistance;
    memcpy(kept.surface_velocity, contact->surface_velocity, sizeof kept.surface_velocity);
    *contact = kept;
    tag->touching = true;
    return true;
}

static void mix_surfaces(const Space *space, const Body *a, const Body *b, const Manifold *manifold, Contact *contact) {
    if (!space_has_materials(space)) {
        contact->friction = sqrtf(a->friction * b->friction);
        contact->restitution = max_f(a->restitution, b->restitution);
        contact->rolling_resistance = max_f(a->rolling_resistance, b->rolling_resistance);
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
static void allow_for_common_spin(const StepContext *sim, const Pair *pair, const Tangents *tangents,
                                  Contact *contact) {
    const Body *a = space_body(sim->space, pair->a), *b = space_body(sim->space, pair->b);
    Vec3 spin = v3_scale(v3_add(a->angular_velocity, b->angular_velocity), 0.5F);
    Vec3 drift = v3_cross(spin, v3_cross(spin, v3_sub(b->centre, a->centre)));
    drift = v3_add(drift, v3_sub(lever_drift(b, rigid_of(sim, pair->b), contact->arm, spin),
                                 lever_drift(a, rigid_of(sim, pair->a), contact->arm_a, spin)));
    contact->surface_velocity[0] += v3_dot(drift, tangents->x) * sim->step.seconds / 2;
    contact->surface_velocity[1] += v3_dot(drift, tangents->y) * sim->step.seconds / 2;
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
    contact->wedged_depth = 2 * HEAP_DEPTH;
}

ALWAYS_INLINE void make_contact(const StepContext *sim, const Pair *pair, const Approach *approach, Heirs *heirs,
                                uint32_t index) {
    const Manifold *manifold = &heirs->found->items[index];
    Contact *contact = &heirs->contacts[index];
    bool ahead = index >= approach->first_ahead;
    const Body *a = space_body(sim->space, pair->a), *b = space_body(sim->space, pair->b);
    *contact = (Contact){.normal = manifold->normal};
    mix_surfaces(sim->space, a, b, manifold, contact);
    heirs->tangents[index] = tangents_of(manifold->normal);
    lay_out_points(manifold, heirs->centre, &heirs->tangents[index], contact);
    // On a's surface, where b will meet it.
    Vec3 way = ahead ? approach->way_ahead
                     : v3_scale(contact->normal, -max_f(min_of(manifold->separations, manifold->count), 0));
    contact->arm_a = v3_add(v3_add(contact->arm, v3_sub(b->centre, a->centre)), way);
    Vec3 turn = v3_scale(b->angular_velocity, sim->step.seconds * (1 + 1 / (float)sim->substeps));
    if (!ahead && approach->rotation > 0 && v3_length_squared(turn) > MIN_ARC * MIN_ARC)
        allow_for_arcs(approach, turn, manifold->count, contact);
    if (sim->dynamics->joint_count && (pair->flags & PAIR_BOTH_DYNAMIC) &&
        rigid_of(sim, pair->a)->first_joint != NO_INDEX && rigid_of(sim, pair->b)->first_joint != NO_INDEX)
        allow_for_common_spin(sim, pair, &heirs->tangents[index], contact);
    ease_heaped_contact(sim, pair, manifold->count, contact);
    if (v3_within(b->centre, FAR_FROM_ORIGIN)) return;
    float error =
        v3_dot(v3_sub(rigid_of(sim, pair->b)->position_error, rigid_of(sim, pair->a)->position_error), contact->normal);
    for (uint32_t i = 0; i < manifold->count; i++) contact->separations[i] += error;
}

void make_contacts(const StepContext *sim, const Pair *pair, const Approach *approach, const Manifolds *found,
                   Contact *contacts, ContactTag *tags) {
    const Dynamics *dynamics = sim->dynamics;
    const Body *b = space_body(sim->space, pair->b);
    Heirs heirs;
    heirs.found = found;
    heirs.contacts = contacts;
    heirs.tags = tags;
    heirs.centre = v3_is_zero(b->local_centre) ? v3_splat(0) : quat_rotate(b->transform.rotation, b->local_centre);
    heirs.size = rigid_of(sim, pair->b)->outer_radius;
    for (uint32_t i = 0; i < found->count; i++) {
        const Manifold *manifold = &found->items[i];
        make_contact(sim, pair, approach, &heirs, i);
        tags[i] = (ContactTag){NO_INDEX, manifold->feature_a, manifold->feature_b, manifold->count, false};
        // The solver's form for a single point has no angular rows.
        if (contacts[i].rolling_resistance > 0) tags[i].points = max_u32(manifold->count, 2);
    }
    if (found->count == 1 && tags[0].points >= 3 && keep_standing_face(sim, pair, contacts, tags)) return;
    for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next)
        if (dynamics->contact_tags.items[id].touching) inherit_impulses(&dynamics->contacts.items[id], &heirs);
}
