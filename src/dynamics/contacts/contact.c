// A new contact takes over the impulses of the old one that is most like it, point by nearest point. That keeps the
// whole load when points come and go, and needs no names for features.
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

static void lay_out_points(const Manifold *manifold, Vec3 centre, Contact *contact) {
    for (uint32_t i = 0; i < MANIFOLD_POINTS; i++)
        contact->separations[i] = i < manifold->count ? manifold->separations[i] : NO_SEPARATION;
    if (manifold->count == 1) {
        contact->arm = v3_sub(manifold->points[0], centre);
        return;
    }
    Vec3 middle = manifold_centre(manifold), tangent = contact_tangent(manifold->normal);
    Vec3 bitangent = v3_cross(manifold->normal, tangent);
    contact->arm = v3_sub(middle, centre);
    for (uint32_t i = 0; i < manifold->count; i++) {
        Vec3 offset = v3_sub(manifold->points[i], middle);
        contact->x[i] = v3_dot(offset, tangent);
        contact->y[i] = v3_dot(offset, bitangent);
    }
}

static void inherit_normal_impulses(const Contact *old, uint32_t old_points, Contact *contact, uint32_t points) {
    if (points == 1) {
        contact->normal_impulses[0] +=
            old->normal_impulses[0] + old->normal_impulses[1] + (old->normal_impulses[2] + old->normal_impulses[3]);
        return;
    }
    Vec3 tangent = contact_tangent(contact->normal), bitangent = v3_cross(contact->normal, tangent);
    for (uint32_t from = 0; from < old_points; from++) {
        if (old->normal_impulses[from] == 0) continue;
        Vec3 offset = v3_sub(contact_point(old, from), contact->arm);
        float x = v3_dot(offset, tangent), y = v3_dot(offset, bitangent), nearest = FLT_MAX;
        uint32_t match = 0;
        for (uint32_t i = 0; i < points; i++) {
            float apart = v3_length_squared(v3(contact->x[i] - x, contact->y[i] - y, 0));
            match = apart < nearest ? i : match;
            nearest = min_f(apart, nearest);
        }
        contact->normal_impulses[match] += old->normal_impulses[from];
    }
}

static void inherit_friction(const Contact *old, Contact *contact) {
    Vec3 old_tangent = contact_tangent(old->normal), tangent = contact_tangent(contact->normal);
    float cosine = v3_dot(old_tangent, tangent), sine = v3_dot(v3_cross(old->normal, old_tangent), tangent);
    contact->friction_impulses[0] += cosine * old->friction_impulses[0] + sine * old->friction_impulses[1];
    contact->friction_impulses[1] += cosine * old->friction_impulses[1] - sine * old->friction_impulses[0];
    contact->rolling_impulses[0] += cosine * old->rolling_impulses[0] + sine * old->rolling_impulses[1];
    contact->rolling_impulses[1] += cosine * old->rolling_impulses[1] - sine * old->rolling_impulses[0];
    contact->twist_impulse += old->twist_impulse;
}

static uint32_t find_match(const Contact *old, const Contact *contacts, uint32_t count, float size) {
    uint32_t match = NO_INDEX;
    float best = -FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        float cosine = v3_dot(old->normal, contacts[i].normal);
        float score = cosine * size * size - v3_length_squared(v3_sub(old->arm, contacts[i].arm));
        if (cosine > MIN_MATCH_COSINE && score > best) {
            best = score;
            match = i;
        }
    }
    return match;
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
    Vec3 points[MANIFOLD_POINTS];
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

static void make_contact(const StepContext *sim, const Pair *pair, const Approach *approach, const Manifold *manifold,
                         bool ahead, Contact *contact) {
    const Body *a = space_body(sim->space, pair->a), *b = space_body(sim->space, pair->b);
    *contact = (Contact){.normal = manifold->normal};
    mix_surfaces(sim->space, a, b, manifold, contact);
    lay_out_points(manifold,
                   v3_is_zero(b->local_centre) ? v3_splat(0) : quat_rotate(b->transform.rotation, b->local_centre),
                   contact);
    // On a's surface, where b will meet it.
    Vec3 way = ahead ? approach->way_ahead
                     : v3_scale(contact->normal, -max_f(min_of(manifold->separations, manifold->count), 0));
    contact->arm_a = v3_add(v3_add(contact->arm, v3_sub(b->centre, a->centre)), way);
    Vec3 turn = v3_scale(b->angular_velocity, sim->step.seconds * (1 + 1 / (float)sim->substeps));
    if (!ahead && approach->rotation > 0 && v3_length_squared(turn) > MIN_ARC * MIN_ARC)
        allow_for_arcs(approach, turn, manifold->count, contact);
    ease_heaped_contact(sim, pair, manifold->count, contact);
    if (v3_within(b->centre, FAR_FROM_ORIGIN)) return;
    float error =
        v3_dot(v3_sub(rigid_of(sim, pair->b)->position_error, rigid_of(sim, pair->a)->position_error), contact->normal);
    for (uint32_t i = 0; i < manifold->count; i++) contact->separations[i] += error;
}

void make_contacts(const StepContext *sim, const Pair *pair, const Approach *approach, const Manifolds *found,
                   Contact *contacts, ContactTag *tags) {
    const Dynamics *dynamics = sim->dynamics;
    for (uint32_t i = 0; i < found->count; i++) {
        const Manifold *manifold = &found->items[i];
        make_contact(sim, pair, approach, manifold, i >= approach->first_ahead, &contacts[i]);
        tags[i] = (ContactTag){NO_INDEX, manifold->feature_a, manifold->feature_b, manifold->count, false};
        // The solver's form for a single point has no angular rows.
        if (contacts[i].rolling_resistance > 0) tags[i].points = max_u32(manifold->count, 2);
    }
    if (found->count == 1 && tags[0].points >= 3 && keep_standing_face(sim, pair, contacts, tags)) return;
    for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next) {
        const Contact *old = &dynamics->contacts.items[id];
        const ContactTag *old_tag = &dynamics->contact_tags.items[id];
        if (!old_tag->touching) continue;
        uint32_t match =
            find_match(old, contacts, found->count, found->count > 1 ? rigid_of(sim, pair->b)->outer_radius : 0);
        if (match == NO_INDEX) continue;
        tags[match].touching = true;
        contacts[match].wedged_depth = max_f(contacts[match].wedged_depth, old->wedged_depth);
        inherit_normal_impulses(old, old_tag->points, &contacts[match], found->items[match].count);
        inherit_friction(old, &contacts[match]);
    }
}
