// Makes contacts, a register of pairs at a time. Each old point leaves its impulse to the new one that is most like it.
// That keeps the whole load when points come and go, and needs no names for features.
#include "dynamics/contacts/adjust.h"
#include "dynamics/contacts/contact_rows.wide.h"
#include "space/rules/materials.h"

// One contact of each pair. `axes` are the normal and the tangents.
typedef struct WideContact {
    WideAxes axes;
    Wide3 arm, arm_a;
    Wide x[CONTACT_POINTS], y[CONTACT_POINTS], separations[CONTACT_POINTS], loads[CONTACT_POINTS];
    Wide3 points[CONTACT_POINTS]; // from b's centre; one that is not in use is a copy of the first
    Wide3 friction;               // along the tangents, and about the normal
    Wide rolling[2], wedged_depth;
    Mask touching, unusual;
} WideContact;

typedef struct RenewalLanes {
    Renewal *renewals[LANES]; // spare lanes repeat the last
    uint32_t most_new, most_old;
    Wide3 centre, between; // b's centre from its position, and from a's centre
    Wide inner_radius, outer_radius;
    Wide friction, restitution, rolling_resistance; // of the bodies themselves
    uint32_t unusual;                               // a bit for each lane that may need adjust_contacts
} RenewalLanes;

ALWAYS_INLINE WideAxes axes_of_normal(Wide3 normal) {
    Wide3 tangent = wide_contact_tangent(normal);
    return (WideAxes){normal, tangent, w3_cross(normal, tangent)};
}

ALWAYS_INLINE Wide3 along_tangents(const WideAxes *axes, Wide x, Wide y) {
    return w3_add_scaled(w3_scale(axes->y, x), axes->z, y);
}

ALWAYS_INLINE void spread_four(Wide4 four, Wide *each) {
    each[0] = four.x;
    each[1] = four.y;
    each[2] = four.z;
    each[3] = four.w;
}

// The lanes that may need adjust_contacts, whatever their manifolds.
ALWAYS_INLINE uint32_t unusual_lanes(const StepContext *sim, const RenewalLanes *lanes, const float *const *approaches,
                                     Wide3 centre, Wide3 spin) {
    if (space_has_materials(sim->space)) return UINT32_MAX;
    Wide3 turn = w3_scale(spin, w_splat(sim->step.seconds * steps_ahead(sim)));
    Wide4 motion = w_gather4(approaches, FLOAT_BEFORE(Approach, distance, rotation, 1));
    Mask spins = m_or(m_and(w_greater(w3_dot(turn, turn), w_splat(MIN_ARC * MIN_ARC)), w_greater(motion.y, w_zero())),
                      w_greater(motion.y, w_mul(w_splat(SPIN_IN_PLACE), motion.x)));
    uint32_t bits = m_bits(m_or(spins, w_greater(w3_max_component(w3_abs(centre)), w_splat(FAR_FROM_ORIGIN))));
    for (uint32_t lane = 0; sim->sleep && lane < LANES; lane++) {
        const Renewal *renewal = lanes->renewals[lane];
        bits |= (uint32_t)(((rigid_of(sim, renewal->pair->a)->flags | renewal->rigid->flags) & RIGID_ROCKING) != 0)
                << lane;
    }
    return bits;
}

static void gather_renewals(const StepContext *sim, Renewal *const *renewals, uint32_t count, RenewalLanes *lanes) {
    const float *a[LANES], *b[LANES], *rigids[LANES], *approaches[LANES];
    uint32_t most_new = 0, most_old = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        Renewal *renewal = lanes->renewals[lane] = renewals[min_u32(lane, count - 1)];
        a[lane] = (const float *)renewal->a;
        b[lane] = (const float *)renewal->b;
        rigids[lane] = (const float *)renewal->rigid;
        approaches[lane] = (const float *)&renewal->approach;
        most_new = max_u32(most_new, renewal->found.count);
        most_old = max_u32(most_old, renewal->old_count);
    }
    lanes->most_new = most_new;
    lanes->most_old = most_old;
    _Static_assert(FLOAT_AT(Body, friction) + 4 == FLOAT_AT(Body, restitution) &&
                       FLOAT_AT(Body, friction) + 1 == FLOAT_AT(Body, local_centre),
                   "each ends a run");
    Wide8 of_a = GATHER8(a, Body, angular_velocity, local_centre),
          of_b = GATHER8(b, Body, angular_velocity, local_centre);
    Wide4 spin = of_b.low, own = of_b.high;
    Wide3 centre = GATHER3(b, Body, centre);
    lanes->centre = wq_rotate(GATHER4(b, Body, transform.rotation), w3_of(own));
    lanes->between = w3_sub(centre, GATHER3(a, Body, centre));
    lanes->friction = w_sqrt(w_mul(of_a.low.w, spin.w));
    lanes->restitution = w_max(of_a.high.w, own.w);
    lanes->rolling_resistance =
        w_max(w_max(GATHER1(a, Body, rolling_resistance), GATHER1(b, Body, rolling_resistance)), w_zero());
    lanes->unusual = unusual_lanes(sim, lanes, approaches, centre, w3_of(spin));
    Wide4 radii = w_gather4(rigids, FLOAT_BEFORE(Rigid, inner_radius, outer_radius, 1));
    lanes->inner_radius = radii.x;
    lanes->outer_radius = radii.y;
}

// A pair with no such manifold repeats its last, which then loses every tie to the real one.
ALWAYS_INLINE void lay_out_contacts(RenewalLanes *lanes, uint32_t index, WideContact *contact) {
    const float *manifolds[LANES], *approaches[LANES];
    float counts[LANES], ahead[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const Renewal *renewal = lanes->renewals[lane];
        uint32_t own = min_u32(index, renewal->found.count - 1);
        manifolds[lane] = (const float *)&renewal->found.items[own];
        approaches[lane] = (const float *)&renewal->approach;
        counts[lane] = (float)(int32_t)renewal->found.items[own].count;
        ahead[lane] = own >= renewal->approach.first_ahead;
    }
    Wide8 head = GATHER8(manifolds, Manifold, normal, points[0].x),
          tail = GATHER8(manifolds, Manifold, points[1].y, points[2].z);
    contact->axes = axes_of_normal(w3_of(head.low));
    Wide4 p = head.high, q = tail.low, r = tail.high;
    const Wide3 points[] = {{p.x, p.y, p.z}, {p.w, q.x, q.y}, {q.z, q.w, r.x}, {r.y, r.z, r.w}};
    Wide *separations = contact->separations, least = w_splat(NO_SEPARATION), total = w_zero();
    spread_four(GATHER4(manifolds, Manifold, separations), separations);
    Mask used[CONTACT_POINTS];
    UNROLL for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        used[i] = w_greater(w_load(counts), w_splat((float)i));
        separations[i] = w_select(used[i], separations[i], w_splat(NO_SEPARATION));
        contact->points[i] = w3_sub(w3_select(used[i], points[i], points[0]), lanes->centre);
        least = w_min(separations[i], least);
    }
    lanes->unusual |= m_bits(w_less(least, w_splat(-HEAP_DEPTH)));
    // Friction acts at the middle, so points that don't yet touch must not pull it their way.
    Wide3 sum = w3_zero();
    UNROLL for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        Wide weight = w_sub_mul(w_splat(2), w_sub(separations[i], least), w_splat(1 / KEEP_CONTACT_MOTION));
        weight = w_clamp(weight, w_zero(), w_splat(1));
        sum = w3_add_scaled(sum, contact->points[i], weight);
        total = w_add(total, weight);
    }
    contact->arm = w3_scale(sum, w_div(w_splat(1), total));
    UNROLL for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        Wide3 offset = w3_sub(contact->points[i], contact->arm);
        contact->x[i] = w_select(used[i], w3_dot(offset, contact->axes.y), w_zero());
        contact->y[i] = w_select(used[i], w3_dot(offset, contact->axes.z), w_zero());
        contact->loads[i] = w_zero();
    }
    // On a's surface, where b will meet it.
    Wide3 way = w3_scale(contact->axes.x, w_negate(w_max(least, w_zero())));
    Wide4 to_impact = GATHER4(approaches, Approach, first_ahead);
    way = w3_select(w_greater(w_load(ahead), w_zero()), (Wide3){to_impact.y, to_impact.z, to_impact.w}, way);
    contact->arm_a = w3_add(w3_add(contact->arm, lanes->between), way);
    contact->friction = w3_zero();
    contact->rolling[0] = contact->rolling[1] = contact->wedged_depth = w_zero();
    contact->touching = w_less(w_zero(), w_zero());
    contact->unusual = w_greater(w_max(lanes->restitution, lanes->rolling_resistance), w_zero());
}

// Gives the lanes that have any.
static Mask gather_old_extras(const StepContext *sim, const RenewalLanes *lanes, uint32_t index, uint32_t unusual,
                              WideContact *old) {
    const float *rows[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++)
        rows[lane] = (const float *)(unusual >> lane & 1
                                         ? &sim->dynamics->contact_extras.items[lanes->renewals[lane]->old_ids[index]]
                                         : &NO_EXTRAS);
    Wide4 extras = GATHER_WITH(rows, ContactExtras, rolling_impulses, wedged_depth);
    Mask resists = w_greater(extras.z, w_zero());
    old->rolling[0] = w_select(resists, extras.x, w_zero());
    old->rolling[1] = w_select(resists, extras.y, w_zero());
    old->wedged_depth = extras.w;
    return w_greater(w_max(extras.z, extras.w), w_zero());
}

// A pair with no such contact gets one that is not touching. Gives the lanes whose contact could be a standing face.
ALWAYS_INLINE Mask gather_old_contacts(const StepContext *sim, const RenewalLanes *lanes, uint32_t index,
                                       WideContact *old) {
    static const Contact NO_CONTACT = {.normal = {0, 1, 0}};
    const float *rows[LANES];
    float standings[LANES]; // zero unless it is touching, and two for a lone face of as many points as the new one
    uint32_t unusual = 0;
    for (uint32_t lane = LANES; lane-- > 0;) {
        const Renewal *renewal = lanes->renewals[lane];
        bool exists = index < renewal->old_count;
        uint32_t id = exists ? renewal->old_ids[index] : renewal->ids[0];
        const ContactTag *tag = &sim->dynamics->contact_tags.items[id];
        bool touching = exists & ((tag->flags & CONTACT_TOUCHED) != 0);
        unusual = 2 * unusual + (touching & ((tag->flags & CONTACT_UNUSUAL) != 0));
        bool lone = (renewal->old_count == 1) & (renewal->found.count == 1) & (tag->points >= 3) &
                    (tag->points == renewal->found.items[0].count) & ((renewal->pair->flags & PAIR_BOTH_DYNAMIC) != 0);
        const Contact *const choices[] = {&NO_CONTACT, &sim->dynamics->contacts.items[id]};
        rows[lane] = (const float *)choices[touching];
        standings[lane] = (float)(touching + (touching & lone));
    }
    old->touching = w_greater(w_load(standings), w_zero());
    Wide8 frame = GATHER8(rows, Contact, normal, arm_a);
    old->axes = axes_of_normal(w3_of(frame.low));
    old->arm_a = w3_of(frame.high);
    Wide8 places = GATHER8(rows, Contact, x, y);
    spread_four(places.low, old->x);
    spread_four(places.high, old->y);
    spread_four(GATHER4(rows, Contact, normal_impulses), old->loads);
    Wide8 rest = GATHER8(rows, Contact, friction_impulses, arm);
    old->friction = w3_of(rest.low);
    old->arm = w3_of(rest.high);
    old->rolling[0] = old->rolling[1] = old->wedged_depth = w_zero();
    old->unusual = unusual ? gather_old_extras(sim, lanes, index, unusual, old) : w_less(w_zero(), w_zero());
    UNROLL for (uint32_t i = 0; i < CONTACT_POINTS; i++) old->points[i] =
        w3_add(old->arm, along_tangents(&old->axes, old->x[i], old->y[i]));
    return w_greater(w_load(standings), w_splat(1));
}

// For each old point, the new one that is most like it: its contact * CONTACT_POINTS plus its place there, or -1.
typedef struct Heirs {
    Wide places[CONTACT_POINTS], scores[CONTACT_POINTS];
} Heirs;

ALWAYS_INLINE Heirs find_heirs(const RenewalLanes *lanes, const WideContact *old, const WideContact *contacts) {
    Heirs heirs;
    UNROLL for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        heirs.places[i] = w_splat(-1);
        heirs.scores[i] = w_splat(FLT_MAX);
    }
    for (uint32_t index = 0; index < lanes->most_new; index++) {
        Wide cosine = w3_dot(old->axes.x, contacts[index].axes.x);
        // A unit of the cosine counts for the body's radius.
        Wide unlike = w_mul(w_sub(w_splat(1), cosine), w_mul(lanes->outer_radius, lanes->outer_radius));
        Mask alike = m_and(old->touching, w_greater(cosine, w_splat(MIN_MATCH_COSINE)));
        if (!m_bits(alike)) continue;
        unlike = w_select(alike, unlike, w_splat(FLT_MAX));
        UNROLL for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
            UNROLL for (uint32_t k = 0; k < CONTACT_POINTS; k++) {
                Wide3 off = w3_sub(contacts[index].points[k], old->points[i]);
                Wide score = w_add(w3_dot(off, off), unlike);
                heirs.places[i] = w_select(w_less(score, heirs.scores[i]),
                                           w_splat((float)(int32_t)(index * CONTACT_POINTS + k)), heirs.places[i]);
                heirs.scores[i] = w_min(score, heirs.scores[i]);
            }
        }
    }
    return heirs;
}

// Friction goes with the load, in the same shares. With no load, the first point's heir is the one that touches.
ALWAYS_INLINE void inherit_impulses(const WideContact *old, const Heirs *heirs, uint32_t index, WideContact *contact) {
    Wide total = w_add(w_add(old->loads[0], old->loads[1]), w_add(old->loads[2], old->loads[3])), sum = w_zero();
    Mask first = w_less(w_zero(), w_zero());
    UNROLL for (uint32_t k = 0; k < CONTACT_POINTS; k++) {
        Wide place = w_splat((float)(int32_t)(index * CONTACT_POINTS + k)), load = w_zero();
        UNROLL for (uint32_t i = 0; i < CONTACT_POINTS; i++) load =
            w_add(load, w_select(w_equal(heirs->places[i], place), old->loads[i], w_zero()));
        first = m_or(first, w_equal(heirs->places[0], place));
        contact->loads[k] = w_add(contact->loads[k], load);
        sum = w_add(sum, load);
    }
    Mask touched = m_or(w_greater(sum, w_zero()), m_and_not(first, w_greater(total, w_zero())));
    Wide share = w_div(sum, w_max(total, w_splat(FLT_MIN)));
    Wide3 friction = w3_scale(along_tangents(&old->axes, old->friction.x, old->friction.y), share);
    contact->friction =
        w3_add(contact->friction, (Wide3){w3_dot(friction, contact->axes.y), w3_dot(friction, contact->axes.z),
                                          w_mul(share, old->friction.z)});
    contact->touching = m_or(contact->touching, touched);
    Mask bequeaths = m_and(touched, old->unusual);
    if (!m_bits(bequeaths)) return;
    Wide3 rolling = w3_scale(along_tangents(&old->axes, old->rolling[0], old->rolling[1]), share);
    UNROLL for (uint32_t i = 0; i < 2; i++) contact->rolling[i] =
        w_select(bequeaths, w_add(contact->rolling[i], w3_dot(rolling, i ? contact->axes.z : contact->axes.y)),
                 contact->rolling[i]);
    contact->wedged_depth = w_select(bequeaths, w_max(old->wedged_depth, contact->wedged_depth), contact->wedged_depth);
    contact->unusual = m_or(contact->unusual, bequeaths);
}

// Springy contacts let a tall stack lean, and the lean would load them further until it buckled. So a face between
// two bodies that has hardly moved keeps its old levers and normal, and takes only the new separations.
ALWAYS_INLINE void keep_standing_faces(const RenewalLanes *lanes, Mask standing, const WideContact *old,
                                       const Heirs *heirs, WideContact *contact) {
    Wide most = w_mul(lanes->inner_radius, w_splat(2 * KEEP_CONTACT_FRACTION));
    most = w_mul(most, most);
    Wide3 tilt = w3_sub(old->axes.x, contact->axes.x),
          shift = w3_sub(w3_sub(old->arm_a, old->arm), w3_sub(contact->arm_a, contact->arm));
    standing = m_and(m_and(standing, w_less_equal(w3_dot(shift, shift), most)),
                     w_less_equal(w3_dot(tilt, tilt), w_splat(KEEP_CONTACT_FRACTION * KEEP_CONTACT_FRACTION)));
    if (!m_bits(standing)) return;
    Wide separations[CONTACT_POINTS];
    UNROLL for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        Wide3 heir = contact->points[0];
        separations[i] = contact->separations[0];
        UNROLL for (uint32_t k = 1; k < CONTACT_POINTS; k++) {
            Mask is_heir = w_equal(heirs->places[i], w_splat((float)k));
            heir = w3_select(is_heir, contact->points[k], heir);
            separations[i] = w_select(is_heir, contact->separations[k], separations[i]);
        }
        Wide3 off = w3_sub(heir, old->points[i]);
        Mask unused = w_equal(contact->separations[i], w_splat(NO_SEPARATION));
        standing = m_and(standing, m_or(unused, w_less_equal(w3_dot(off, off), most)));
        separations[i] = w_select(unused, w_splat(NO_SEPARATION), separations[i]);
    }
    contact->axes.x = w3_select(standing, old->axes.x, contact->axes.x);
    contact->arm = w3_select(standing, old->arm, contact->arm);
    contact->arm_a = w3_select(standing, old->arm_a, contact->arm_a);
    contact->friction = w3_select(standing, old->friction, contact->friction);
    UNROLL for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        contact->x[i] = w_select(standing, old->x[i], contact->x[i]);
        contact->y[i] = w_select(standing, old->y[i], contact->y[i]);
        contact->loads[i] = w_select(standing, old->loads[i], contact->loads[i]);
        contact->separations[i] = w_select(standing, separations[i], contact->separations[i]);
        if (i < 2) contact->rolling[i] = w_select(standing, old->rolling[i], contact->rolling[i]);
    }
}

// In the lanes of `which`. It clears those that are no longer unusual.
static void write_extras(const StepContext *sim, const RenewalLanes *lanes, uint32_t index, const WideContact *contact,
                         uint32_t which) {
    const Wide parts[] = {contact->rolling[0], contact->rolling[1], lanes->rolling_resistance, contact->wedged_depth};
    float values[COUNT_OF(parts)][LANES];
    for (size_t i = 0; i < COUNT_OF(parts); i++) w_store(values[i], w_select(contact->unusual, parts[i], w_zero()));
    for (; which; which &= which - 1) {
        uint32_t lane = lowest_bit(which);
        sim->dynamics->contact_extras.items[lanes->renewals[lane]->ids[index]] =
            (ContactExtras){{values[0][lane], values[1][lane]}, values[2][lane], values[3][lane], {0, 0}};
    }
}

ALWAYS_INLINE void write_contacts(const StepContext *sim, const RenewalLanes *lanes, uint32_t index,
                                  const WideContact *contact) {
    Contact spare, *contacts = sim->dynamics->contacts.items;
    ContactTag *tags = sim->dynamics->contact_tags.items;
    float *rows[LANES];
    uint32_t touching = m_bits(contact->touching), unusual = m_bits(contact->unusual), with_extras = 0,
             resisting = m_bits(w_greater(lanes->rolling_resistance, w_zero()));
    for (uint32_t lane = 0; lane < LANES; lane++, touching >>= 1, unusual >>= 1, resisting >>= 1) {
        Renewal *renewal = lanes->renewals[lane];
        rows[lane] = (float *)&spare;
        if (index >= renewal->found.count) continue;
        const Manifold *manifold = &renewal->found.items[index];
        ContactTag *tag = &tags[renewal->ids[index]];
        uint32_t flags = (touching & 1) * CONTACT_TOUCHED | (unusual & 1) * CONTACT_UNUSUAL;
        rows[lane] = (float *)&contacts[renewal->ids[index]];
        if ((tag->flags | flags) & CONTACT_UNUSUAL) with_extras |= 1U << lane;
        *tag = (ContactTag){index + 1 < renewal->found.count ? renewal->ids[index + 1] : NO_INDEX, manifold->feature_a,
                            manifold->feature_b, points_to_solve(manifold, resisting & 1), flags};
        renewal->touching |= touching & 1;
    }
    SCATTER8(rows, Contact, normal, w4_of(contact->axes.x, lanes->friction), arm_a,
             w4_of(contact->arm_a, lanes->restitution));
    SCATTER8(rows, Contact, x, four_of(contact->x), y, four_of(contact->y));
    SCATTER8(rows, Contact, separations, four_of(contact->separations), normal_impulses, four_of(contact->loads));
    SCATTER8(rows, Contact, friction_impulses, w4_of(contact->friction, w_zero()), arm, w4_of(contact->arm, w_zero()));
    if (with_extras) write_extras(sim, lanes, index, contact, with_extras);
}

static void make_contact_lanes(const StepContext *sim, RenewalLanes *lanes) {
    WideContact contacts[MAX_MANIFOLDS], old;
    for (uint32_t index = 0; index < lanes->most_new; index++) lay_out_contacts(lanes, index, &contacts[index]);
    for (uint32_t back = 0; back < lanes->most_old; back++) {
        // Backwards, so that a standing face has the last word.
        Mask standing = gather_old_contacts(sim, lanes, lanes->most_old - 1 - back, &old);
        if (!m_bits(old.touching)) continue;
        Heirs heirs = find_heirs(lanes, &old, contacts);
        for (uint32_t index = 0; index < lanes->most_new; index++)
            inherit_impulses(&old, &heirs, index, &contacts[index]);
        if (m_bits(standing)) keep_standing_faces(lanes, standing, &old, &heirs, contacts);
    }
    for (uint32_t index = 0; index < lanes->most_new; index++) write_contacts(sim, lanes, index, &contacts[index]);
}

void WIDE(make_contacts)(const StepContext *sim, Renewal *const *renewals, uint32_t count) {
    for (uint32_t first = 0; first < count; first += LANES) {
        RenewalLanes lanes;
        uint32_t real = min_u32(count - first, LANES);
        gather_renewals(sim, renewals + first, real, &lanes);
        make_contact_lanes(sim, &lanes);
        for (uint32_t bits = lanes.unusual & ((1U << real) - 1); bits; bits &= bits - 1)
            adjust_contacts(sim, lanes.renewals[lowest_bit(bits)]);
    }
}
