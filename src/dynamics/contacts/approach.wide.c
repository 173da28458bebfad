// Predicts how pairs approach, and sieves the manifolds that were found for them, a register of pairs at a time.
#include "dynamics/contacts/approach.h"

#include "dynamics/contacts/embedding.h"
#include "dynamics/contacts/seams.h"
#include "dynamics/solver/rigid_math.wide.h"

// Spare lanes repeat the last pair.
typedef struct ApproachRows {
    const float *bodies[2][LANES], *motions[2][LANES], *rigids[LANES];
    float *approaches[LANES];
    uint32_t with_movers, with_contacts, with_faces; // a bit for each lane
} ApproachRows;

ALWAYS_INLINE void begin_renewals(const StepContext *sim, const uint32_t *indices, uint32_t count, Renewal *renewals,
                                  ApproachRows *rows) {
    const Dynamics *dynamics = sim->dynamics;
    uint32_t with_movers = 0, with_contacts = 0, with_faces = 0;
    for (uint32_t lane = LANES; lane-- > 0;) {
        uint32_t own = min_u32(lane, count - 1);
        Renewal *renewal = &renewals[own];
        const Pair *pair = renewal->pair = &dynamics->pairs.items[indices[own]];
        rows->bodies[0][lane] = (const float *)(renewal->a = space_body(sim->space, pair->a));
        rows->bodies[1][lane] = (const float *)(renewal->b = space_body(sim->space, pair->b));
        rows->rigids[lane] = (const float *)(renewal->rigid = rigid_of(sim, pair->b));
        rows->motions[0][lane] = (const float *)&dynamics->motions.items[pair->a];
        rows->motions[1][lane] = (const float *)&dynamics->motions.items[pair->b];
        rows->approaches[lane] = (float *)&renewal->approach;
        bool has_contact = pair->contact != NO_INDEX;
        with_movers = 2 * with_movers + ((pair->flags & PAIR_WITH_KINEMATIC) != 0);
        with_contacts = 2 * with_contacts + has_contact;
        with_faces = 2 * with_faces + (has_contact && dynamics->contact_tags.items[pair->contact].points >= 3);
    }
    rows->with_movers = with_movers;
    rows->with_contacts = with_contacts;
    rows->with_faces = with_faces;
}

// b's translation against a, and in `.w` how far rotation can move their surfaces.
ALWAYS_INLINE Wide4 predict_motions(const ApproachRows *rows, Wide seconds, Wide outer_radius) {
    const float *const *a = rows->bodies[0];
    Wide4 of_a = GATHER_WITH(rows->motions[0], BodyMotion, next_translation, next_rotation),
          of_b = GATHER_WITH(rows->motions[1], BodyMotion, next_translation, next_rotation);
    Wide4 motion = w4_of(w3_sub(w3_of(of_b), w3_of(of_a)), w_add(of_a.w, of_b.w));
    if (!rows->with_movers) return motion;
    Wide3 spin = GATHER3(a, Body, angular_velocity),
          arm = w3_sub(GATHER3(rows->bodies[1], Body, centre), GATHER3(a, Body, centre)),
          velocity = w3_add(GATHER3(a, Body, velocity), w3_cross(spin, arm));
    Wide angle = w_min(w_mul(w3_length(spin), seconds), w_splat(1));
    return wq_select(
        lanes_from_bits(rows->with_movers),
        w4_of(w3_add_scaled(w3_of(motion), velocity, w_negate(seconds)), w_add_mul(motion.w, angle, outer_radius)),
        motion);
}

// Each part of a compound looks only as far ahead as it moves.
static void describe_piece_motion(const StepContext *sim, const Renewal *renewal, float kept, ManifoldQuery *query) {
    const Approach *approach = &renewal->approach;
    const Body *b = renewal->b;
    Vec3 turn = v3_scale(b->angular_velocity, sim->step.seconds);
    float rotation_of_a = approach->rotation - sim->dynamics->motions.items[renewal->pair->b].next_rotation;
    query->motion =
        (PieceMotion){v3_add(approach->translation, v3_cross(turn, v3_sub(b->transform.position, b->centre))), turn,
                      min_f(max_f(approach->reach + rotation_of_a, kept), query->margin), query->motion.is_fast};
}

// Gives the lanes whose bounds overlap.
ALWAYS_INLINE uint32_t predict_approaches(const StepContext *sim, const ApproachRows *rows, float *margins) {
    Wide4 radii = w_gather4(rows->rigids, FLOAT_BEFORE(Rigid, inner_radius, outer_radius, 1));
    Wide4 motion = predict_motions(rows, w_splat(sim->step.seconds), radii.y);
    Wide distance = w3_length(w3_of(motion));
    Wide hysteresis = w_max(w_sub(w_splat(CONTACT_HYSTERESIS), w_add(distance, motion.w)), w_zero());
    Wide reach =
        w_add(w_splat(SPECULATIVE_DISTANCE), w_select(lanes_from_bits(rows->with_contacts), hysteresis, w_zero()));
    Wide keeps_any = w_min(w_mul(w_splat(KEEP_CONTACT_FRACTION), radii.x), w_splat(KEEP_CONTACT_MOTION)),
         keeps_face = w_min(w_mul(w_splat(KEEP_FACE_FRACTION), radii.x), w_splat(KEEP_FACE_MOTION));
    SCATTER_WITH(rows->approaches, Approach, translation, w3_of(motion), distance, distance);
    w_scatter4(rows->approaches, FLOAT_BEFORE(Approach, rotation, keeping_motions, 2),
               (Wide4){motion.w, reach, keeps_any, keeps_face});
    // Wide enough that no point can arrive unseen while the contact is kept.
    Wide ahead = w_select(w_greater(distance, w_splat(MAX_SPECULATIVE_DISTANCE)), w_zero(), distance);
    w_store(margins, w_max(w_add(w_add(reach, motion.w), ahead),
                           w_select(lanes_from_bits(rows->with_faces), keeps_face, keeps_any)));
    return m_bits(w_less_equal(gap_between_bounds(rows->bodies[0], rows->bodies[1]), w_zero()));
}

uint32_t WIDE(describe_queries)(const StepContext *sim, const uint32_t *indices, uint32_t count, Renewal *renewals,
                                ManifoldQuery *queries) {
    ManifoldQuery *query = queries;
    for (uint32_t first = 0; first < count; first += LANES) {
        ApproachRows rows;
        float margins[LANES];
        uint32_t lanes = min_u32(count - first, LANES);
        begin_renewals(sim, indices + first, lanes, renewals + first, &rows);
        uint32_t overlapping = predict_approaches(sim, &rows, margins);
        for (uint32_t lane = 0; lane < lanes; lane++) {
            Renewal *renewal = &renewals[first + lane];
            renewal->hint = renewal->pair->hint;
            renewal->approach.first_ahead = MAX_MANIFOLDS;
            renewal->approach.way_ahead = v3_splat(0);
            renewal->touching = false;
            if (!(overlapping >> lane & 1) || (renewal->pair->flags & PAIR_CARRIES)) {
                if (!(overlapping >> lane & 1))
                    sim->dynamics->work.changes.items[indices[first + lane]] |= CHANGE_APART;
                renewal->query = NULL;
                renewal->found.count = 0;
                renewal->found.clearance = 0;
                continue;
            }
            query->a = body_placed_shape(renewal->a);
            query->b = body_placed_shape(renewal->b);
            query->margin = query->motion.margin = margins[lane];
            query->motion.is_fast = renewal->approach.distance + renewal->approach.rotation > MAX_ROCKING_MOTION;
            query->hint = &renewal->hint;
            query->found = &renewal->found;
            if (!shape_is_convex(&renewal->b->shape))
                describe_piece_motion(sim, renewal, renewal->approach.keeping_motions[rows.with_faces >> lane & 1],
                                      query);
            renewal->query = query++;
        }
    }
    return (uint32_t)(query - queries);
}

// The lanes in which choose_manifolds would take this manifold as it is. A pair with no such one repeats its last.
ALWAYS_INLINE uint32_t plain_lanes(const StepContext *sim, const Renewal *const *renewals, uint32_t index) {
    const float *manifolds[LANES], *approaches[LANES], *rigids[2][LANES];
    float counts[LANES];
    uint32_t simple = 0;
    for (uint32_t lane = LANES; lane-- > 0;) {
        const Renewal *renewal = renewals[lane];
        const Manifold *manifold = &renewal->found.items[min_u32(index, renewal->found.count - 1)];
        manifolds[lane] = (const float *)manifold;
        approaches[lane] = (const float *)&renewal->approach;
        rigids[0][lane] = (const float *)(renewal->pair->flags & PAIR_BOTH_DYNAMIC ? rigid_of(sim, renewal->pair->a)
                                                                                   : renewal->rigid);
        rigids[1][lane] = (const float *)renewal->rigid;
        counts[lane] = (float)(int32_t)manifold->count;
        simple = 2 * simple + (manifold->seam < seam_risk_needed(renewal->pair));
    }
    Wide4 motion = GATHER_WITH(approaches, Approach, translation, distance),
          each = GATHER4(manifolds, Manifold, separations),
          rest = w_gather4(approaches, FLOAT_BEFORE(Approach, rotation, reach, 1));
    Wide count = w_load(counts), least = each.x, rotation = rest.x, reach = rest.y;
    const Wide others[] = {each.y, each.z, each.w};
    UNROLL for (uint32_t i = 0; i < COUNT_OF(others); i++) least =
        w_select(w_greater(count, w_splat((float)(i + 1))), w_min(others[i], least), least);
    Wide closing = w_negate(w3_dot(w3_of(motion), GATHER3(manifolds, Manifold, normal)));
    Wide radius = w_min(GATHER1(rigids[0], Rigid, inner_radius), GATHER1(rigids[1], Rigid, inner_radius));
    Mask shallow = w_greater(least, w_mul(w_splat(-EMBEDDED_FRACTION), radius));
    Mask in_reach = w_less_equal(w_sub(w_sub(least, w_max(closing, w_zero())), rotation), reach);
    Mask trusted = m_or(m_or(w_less_equal(w_mul(closing, w_splat(steps_ahead(sim))), least),
                             w_less_equal(closing, w_splat(MIN_DOUBTFUL_CLOSING))),
                        w_greater(rotation, w_max(least, w_splat(TOUCH_BEGINS))));
    Mask usual =
        m_and(w_less_equal(count, w_splat(CONTACT_POINTS)), w_less_equal(motion.w, w_splat(MAX_SPECULATIVE_DISTANCE)));
    return simple & m_bits(m_and(m_and(shallow, in_reach), m_and(trusted, usual)));
}

// A contact made for this step's motion is not kept for another's.
ALWAYS_INLINE float slack_of_contacts(const Renewal *renewal, float clearance) {
    const Approach *approach = &renewal->approach;
    const Manifolds *found = &renewal->found;
    // A bump that sank in unseen would kick the body at each rock, and keep it rocking.
    static const float most[] = {FLT_MAX, KEEP_CONTACT_MOTION / 2};
    float keep = approach->keeping_motions[(found->count == 1) & (found->items[0].count >= 3)];
    const float slacks[] = {-1, min_f(min_f(keep, clearance), most[found->on_bumps])};
    return slacks[approach->distance + approach->rotation < slacks[1]];
}

void WIDE(review_manifolds)(const StepContext *sim, Renewal *renewals, uint32_t count) {
    Renewal *near[BLOCK + LANES], *doubtful[BLOCK];
    uint32_t near_count = 0, doubtful_count = 0, most = 0;
    for (Renewal *renewal = renewals; renewal < renewals + count; renewal++) {
        near[near_count] = doubtful[doubtful_count] = renewal;
        near_count += renewal->found.count > 0;
        doubtful_count += (renewal->found.count == 0) & (renewal->query != NULL);
        most = max_u32(most, renewal->found.count);
    }
    for (uint32_t lane = 0; near_count && lane < LANES; lane++) near[near_count + lane] = near[0];
    for (uint32_t first = 0; first < near_count; first += LANES) {
        uint32_t real = (uint32_t)((1ULL << min_u32(near_count - first, LANES)) - 1), plain = real;
        for (uint32_t index = 0; index < most && plain; index++)
            plain &= plain_lanes(sim, (const Renewal *const *)near + first, index);
        for (uint32_t bits = real & ~plain; bits; bits &= bits - 1)
            doubtful[doubtful_count++] = near[first + lowest_bit(bits)];
        for (; plain; plain &= plain - 1) {
            Renewal *renewal = near[first + lowest_bit(plain)];
            renewal->found.clearance = slack_of_contacts(renewal, renewal->query->motion.margin);
        }
    }
    for (uint32_t i = 0; i < doubtful_count; i++) {
        Manifolds *found = &doubtful[i]->found;
        choose_manifolds(sim, doubtful[i]);
        if (found->count) found->clearance = slack_of_contacts(doubtful[i], found->clearance);
    }
}
