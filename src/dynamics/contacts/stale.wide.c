// The first two sieves of the narrow phase, a register of pairs at a time. A pair is left alone while its bodies have
// barely moved against each other: that idea is Box3D's.
#include "dynamics/contacts/stale.h"

#include "dynamics/graph.h"
#include "dynamics/solver/rigid_math.wide.h"

enum { PAIR_ROW = PAIRS_IN_RUN + LANES };
// In pairs: how soon their bodies' motions are asked for, where there are too many to stay in a core's cache.
enum { MOTIONS_AHEAD = 64, CACHED_MOTIONS = 8192 };

// How a kinematic body or a character moved in the last step, and will in the next.
typedef struct MoverTravel {
    uint32_t body;
    bool active, unbounded;
    Vec3 shifts[2], turns[2]; // of its position, and rotation vectors
    float angles[2];
} MoverTravel;

static MoverTravel measure_mover(const StepContext *sim, uint32_t index) {
    const Body *mover = space_body(sim->space, index);
    const Transform *now = &mover->transform, *before = &mover->previous;
    Vec3 turned = quat_to_rotation_vector(quat_mul(now->rotation, quat_inverse(before->rotation))),
         turn = v3_scale(mover->angular_velocity, sim->step.seconds);
    bool unbounded = mover->type == THUD_CHARACTER || !v3_equal(now->scale, before->scale);
    return (MoverTravel){
        index,
        unbounded || kinematic_is_active(mover),
        unbounded,
        {v3_sub(now->position, before->position), v3_scale(body_velocity_at(mover, now->position), sim->step.seconds)},
        {turned, turn},
        {v3_length(turned), v3_length(turn)}};
}

// Makes a mover's share of the motion look like that of a dynamic body: how it moves where b is, and how much more its
// turning can add. So what rides along with it keeps its slack. Contacts with one that moves are never kept.
ALWAYS_INLINE void describe_mover(const StepContext *sim, const Pair *pair, const MoverTravel *mover,
                                  BodyMotion *motion) {
    const Body *a = space_body(sim->space, pair->a);
    Vec3 offset = v3_sub(space_body(sim->space, pair->b)->centre, a->transform.position);
    const BodyMotion *of_b = &sim->dynamics->motions.items[pair->b];
    Vec3 farthest = v3_add(v3_abs(offset), v3_abs(a->local_centre)),
         ways = v3_add(v3_abs(of_b->translation), v3_abs(of_b->next_translation));
    float arm = farthest.x + farthest.y + farthest.z,
          radius = rigid_of(sim, pair->b)->outer_radius + ways.x + ways.y + ways.z;
    *motion = (BodyMotion){v3_add(mover->shifts[0], v3_cross(mover->turns[0], offset)),
                           mover->angles[0] * (radius + mover->angles[0] * arm),
                           v3_add(mover->shifts[1], v3_cross(mover->turns[1], offset)),
                           mover->angles[1] * (radius + mover->angles[1] * arm)};
}

// b's translations against a's, and the sums of their rotations.
ALWAYS_INLINE void relate_motions(const BodyMotion *a, const BodyMotion *b, BodyMotion *restrict relative) {
    const float signs[] = {-1, -1, -1, 1, -1, -1, -1, 1};
    _Static_assert(sizeof signs == sizeof(BodyMotion), "one for each float");
    for (uint32_t k = 0; k < COUNT_OF(signs); k++)
        ((float *)relative)[k] = ((const float *)b)[k] + signs[k] * ((const float *)a)[k];
}

// `offset` is that of a translation in BodyMotion, which its rotation follows.
ALWAYS_INLINE Wide relative_travel(const BodyMotion *relatives, size_t offset) {
    const float *rows[LANES];
    UNROLL_FULLY for (uint32_t lane = 0; lane < LANES; lane++) rows[lane] = (const float *)&relatives[lane];
    Wide4 travel = w_gather4(rows, offset);
    return w_add(w3_length(w3_of(travel)), travel.w);
}

ALWAYS_INLINE void relate_to_mover(const StepContext *sim, Pair *pair, MoverTravel *mover, BodyMotion *relative) {
    if (mover->body != pair->a) *mover = measure_mover(sim, pair->a);
    if (mover->unbounded || (mover->active && pair->contact != NO_INDEX)) {
        pair->slack = -1;
    } else if (mover->active) {
        BodyMotion own;
        describe_mover(sim, pair, mover, &own);
        relate_motions(&own, &sim->dynamics->motions.items[pair->b], relative);
    }
}

// Gives the lanes that have too little slack left, and stamps the others.
ALWAYS_INLINE uint32_t spend_slack(float *const *pairs, const BodyMotion *relatives, uint32_t stamp) {
    _Static_assert(offsetof(Pair, stamp) == offsetof(Pair, slack) + sizeof(float), "they are read as a run of four");
    Wide last = relative_travel(relatives, FLOAT_BEFORE(BodyMotion, translation, rotation, 3));
    Wide next = relative_travel(relatives, FLOAT_BEFORE(BodyMotion, next_translation, next_rotation, 3));
    Wide4 kept = w_gather4((const float *const *)pairs, FLOAT_BEFORE(Pair, contact, slack, 2));
    // Read as floats, NO_INDEX is a NaN and an index is not.
    Wide needed = w_select(w_equal(kept.x, kept.x), w_zero(), w_splat(SPECULATIVE_DISTANCE));
    kept.z = w_max(w_sub(kept.z, last), w_splat(-1));
    Mask enough = w_greater(kept.z, w_add(next, needed));
    float stamp_bits;
    memcpy(&stamp_bits, &stamp, sizeof stamp);
    kept.w = w_select(enough, w_splat(stamp_bits), kept.w);
    SCATTER4(pairs, Pair, contact, kept);
    return m_bits(enough) ^ ((1U << LANES) - 1);
}

// Lists the run's pairs that have not been dealt with in this step, with their motions. Gives all their flags together.
ALWAYS_INLINE uint32_t list_waiting_pairs(const StepContext *sim, uint32_t first, float **chosen, BodyMotion *relatives,
                                          size_t *count) {
    const BodyMotion *motions = sim->dynamics->motions.items;
    uint32_t stamp = (uint32_t)sim->space->steps + 1, flags = 0;
    size_t waiting = 0;
    bool fetches = sim->dynamics->awake.count > CACHED_MOTIONS &&
                   first + PAIRS_IN_RUN + MOTIONS_AHEAD <= sim->dynamics->pairs.count;
    for (uint32_t from = first; from < first + PAIRS_IN_RUN; from += 32) {
        Pair *pairs = sim->dynamics->pairs.items + from;
        for (uint32_t bits = awake_pairs_from(sim->dynamics, from); bits; bits &= bits - 1) {
            Pair *pair = pairs + lowest_bit(bits);
            PREFETCH_FOR_LATER(pair + 2 * PAIRS_IN_RUN);
            if (fetches) {
                PREFETCH(&motions[pair[MOTIONS_AHEAD].a]);
                PREFETCH(&motions[pair[MOTIONS_AHEAD].b]);
            }
            if (pair->stamp == stamp) continue;
            relate_motions(&motions[pair->a], &motions[pair->b], &relatives[waiting]);
            flags |= pair->flags;
            chosen[waiting++] = (float *)pair;
        }
    }
    *count = waiting;
    return flags;
}

static void relate_to_movers(const StepContext *sim, float *const *chosen, BodyMotion *relatives, size_t count) {
    uint16_t with_movers[PAIRS_IN_RUN] = {0};
    size_t mover_count = 0;
    for (size_t i = 0; i < count; i++) {
        with_movers[mover_count] = (uint16_t)i;
        mover_count += (((const Pair *)chosen[i])->flags & PAIR_WITH_KINEMATIC) != 0;
    }
    for (const uint16_t *i = with_movers; i < with_movers + mover_count; i++) {
        uint32_t b = ((const Pair *)chosen[*i])->b;
        PREFETCH(&space_body(sim->space, b)->centre);
        PREFETCH(&rigid_of(sim, b)->outer_radius);
    }
    MoverTravel mover = {.body = NO_INDEX};
    for (const uint16_t *i = with_movers; i < with_movers + mover_count; i++)
        relate_to_mover(sim, (Pair *)chosen[*i], &mover, &relatives[*i]);
}

uint32_t WIDE(find_stale_pairs)(const StepContext *sim, uint32_t first, uint32_t *stale) {
    Pair *pairs = sim->dynamics->pairs.items, spare = {.slack = FLT_MAX};
    float *chosen[PAIR_ROW];
    BodyMotion relatives[PAIR_ROW];
    uint32_t stamp = (uint32_t)sim->space->steps + 1;
    size_t waiting = 0;
    if (list_waiting_pairs(sim, first, chosen, relatives, &waiting) & PAIR_WITH_KINEMATIC)
        relate_to_movers(sim, chosen, relatives, waiting);
    memset(relatives + waiting, 0, LANES * sizeof *relatives);
    for (uint32_t lane = 0; lane < LANES; lane++) chosen[waiting + lane] = (float *)&spare;
    uint32_t words[PAIRS_IN_RUN / 32] = {0}, found = 0;
    for (size_t i = 0; i < waiting; i += LANES)
        words[i / 32] |= spend_slack(chosen + i, relatives + i, stamp) << i % 32;
    for (uint32_t word = 0; word < COUNT_OF(words); word++)
        for (uint32_t bits = words[word]; bits; bits &= bits - 1)
            stale[found++] = (uint32_t)((Pair *)chosen[word * 32 + lowest_bit(bits)] - pairs);
    return found;
}

// b's box in the space of a's.
typedef struct BoxPair {
    Wide3 start, end; // b's centre, now and after the step
    WideAxes axes, extents;
    Wide3 half_a, half_b;
} BoxPair;

// The widest gaps between two boxes along any axis so far: now, and all through the step.
typedef struct Gaps {
    Wide now, lasting;
} Gaps;

// `start` and `end` are b's centre along an axis of length 1 / `scale`, and `reach` is that of both boxes.
ALWAYS_INLINE void offer_gap(Gaps *gaps, Wide start, Wide end, Wide reach, Wide scale) {
    Wide nearest = w_max(w_min(start, end), w_negate(w_max(start, end)));
    gaps->now = w_max(w_mul(w_sub(w_abs(start), reach), scale), gaps->now);
    gaps->lasting = w_max(w_mul(w_sub(nearest, reach), scale), gaps->lasting);
}

// An edge of b against each of a's three. `across` is b's reach from its other two edges.
ALWAYS_INLINE void offer_edge_gaps(Gaps *gaps, const BoxPair *pair, Wide3 edge, Wide3 across) {
    Wide3 start = w3_cross(edge, pair->start), end = w3_cross(edge, pair->end);
    Wide3 reach = w3_add(across, w3_cross_bound(pair->half_a, w3_abs(edge)));
    Wide3 squares = w3_mul(edge, edge);
    // Between edges that are nearly parallel, this makes the gap seem small.
    Wide one = w_splat(1), least = w_splat(1e-2F);
    offer_gap(gaps, start.x, end.x, reach.x, w_div(one, w_sqrt(w_max(w_add(squares.y, squares.z), least))));
    offer_gap(gaps, start.y, end.y, reach.y, w_div(one, w_sqrt(w_max(w_add(squares.z, squares.x), least))));
    offer_gap(gaps, start.z, end.z, reach.z, w_div(one, w_sqrt(w_max(w_add(squares.x, squares.y), least))));
}

// The fifteen separating axes (Gottschalk, Lin and Manocha, 1996), and the line of centres, which suits round bodies.
ALWAYS_INLINE Gaps gaps_between(const BoxPair *pair) {
    Gaps gaps = {w_splat(-FLT_MAX), w_splat(-FLT_MAX)};
    const WideAxes *e = &pair->extents;
    Wide one = w_splat(1);
    Wide3 h = pair->half_b, reach = w3_add(pair->half_a, axes_apply(*e, h));
    offer_gap(&gaps, pair->start.x, pair->end.x, reach.x, one);
    offer_gap(&gaps, pair->start.y, pair->end.y, reach.y, one);
    offer_gap(&gaps, pair->start.z, pair->end.z, reach.z, one);
    Wide3 start = axes_apply_back(pair->axes, pair->start), end = axes_apply_back(pair->axes, pair->end);
    reach = w3_add(h, axes_apply_back(*e, pair->half_a));
    offer_gap(&gaps, start.x, end.x, reach.x, one);
    offer_gap(&gaps, start.y, end.y, reach.y, one);
    offer_gap(&gaps, start.z, end.z, reach.z, one);
    Wide square = w3_dot(pair->start, pair->start);
    offer_gap(&gaps, square, w3_dot(pair->start, pair->end),
              w_add(w3_dot(w3_abs(pair->start), pair->half_a), w3_dot(w3_abs(start), h)),
              w_div(one, w_sqrt(w_max(square, w_splat(1e-12F)))));
    offer_edge_gaps(&gaps, pair, pair->axes.x, w3_add_scaled(w3_scale(e->z, h.y), e->y, h.z));
    offer_edge_gaps(&gaps, pair, pair->axes.y, w3_add_scaled(w3_scale(e->x, h.z), e->z, h.x));
    offer_edge_gaps(&gaps, pair, pair->axes.z, w3_add_scaled(w3_scale(e->y, h.x), e->x, h.y));
    return gaps;
}

typedef struct PairRows {
    const float *bodies[2][LANES], *rigids[2][LANES], *motions[2][LANES];
} PairRows;

// Gives the lanes that stay apart. In those of `parted`, even their bounds are.
ALWAYS_INLINE uint32_t separated_lanes(const PairRows *rows, float steps, float *slacks, uint32_t *parted) {
    const float *const *a = rows->bodies[0], *const *b = rows->bodies[1];
    Wide4 to_a = wq_inverse(GATHER4(a, Body, transform.rotation));
    _Static_assert(FLOAT_AT(Rigid, rounding) == FLOAT_AT(Rigid, core_centre) + 3, "it ends that run");
    Wide8 box_a = GATHER8(rows->rigids[0], Rigid, core_centre, core_half),
          box_b = GATHER8(rows->rigids[1], Rigid, core_centre, core_half);
    Wide4 core_a = box_a.low, core_b = box_b.low;
    Wide4 next_a = GATHER_WITH(rows->motions[0], BodyMotion, next_translation, next_rotation),
          next_b = GATHER_WITH(rows->motions[1], BodyMotion, next_translation, next_rotation);
    BoxPair pair;
    pair.axes = wq_axes(wq_mul(to_a, GATHER4(b, Body, transform.rotation)));
    pair.extents = axes_abs(pair.axes);
    pair.half_a = w3_of(box_a.high);
    pair.half_b = w3_of(box_b.high);
    pair.start = w3_add(wq_rotate(to_a, w3_sub(GATHER3(b, Body, centre), GATHER3(a, Body, centre))),
                        w3_sub(axes_apply(pair.axes, w3_of(core_b)), w3_of(core_a)));
    pair.end = w3_add_scaled(pair.start, wq_rotate(to_a, w3_sub(w3_of(next_b), w3_of(next_a))), w_splat(steps));
    Gaps gaps = gaps_between(&pair);
    Wide radii = w_add(core_a.w, core_b.w), turning = w_add(next_a.w, next_b.w);
    w_store(slacks, w_sub(gaps.now, radii));
    *parted = m_bits(w_greater(gap_between_bounds(a, b), w_zero()));
    return m_bits(w_greater(w_sub(w_sub(gaps.lasting, radii), turning), w_splat(SPECULATIVE_DISTANCE))) | *parted;
}

// Spare lanes repeat the last pair.
ALWAYS_INLINE void point_at_pairs(const StepContext *sim, const uint32_t *stale, const uint16_t *places, uint32_t count,
                                  PairRows *rows) {
    const Dynamics *dynamics = sim->dynamics;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const Pair *pair = &dynamics->pairs.items[stale[places[min_u32(lane, count - 1)]]];
        UNROLL for (uint32_t side = 0; side < 2; side++) {
            uint32_t index = side ? pair->b : pair->a;
            const Body *body = space_body(sim->space, index);
            rows->bodies[side][lane] = (const float *)body;
            rows->rigids[side][lane] = (const float *)rigid_of(sim, index);
            rows->motions[side][lane] = (const float *)&dynamics->motions.items[index];
            prefetch_bytes(rows->rigids[side][lane], offsetof(Rigid, core_centre), offsetof(Rigid, core_half.z), false);
            PREFETCH(&body->transform.rotation);
            PREFETCH(&body->centre);
            PREFETCH(&body->bounds.max);
        }
    }
}

uint32_t WIDE(drop_separated_pairs)(const StepContext *sim, uint32_t *stale, uint32_t count) {
    Dynamics *dynamics = sim->dynamics;
    uint16_t places[PAIRS_AT_ONCE];
    uint32_t loose = 0, kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Pair *pair = &dynamics->pairs.items[stale[i]];
        places[loose] = (uint16_t)i;
        loose += (uint32_t)(pair->contact == NO_INDEX) & (pair->flags == PAIR_BOTH_DYNAMIC);
    }
    if (loose == 0) return count;
    // Each register's records are on their way while the one before is tested.
    PairRows rows[2];
    point_at_pairs(sim, stale, places, loose, &rows[0]);
    for (uint32_t first = 0, turn = 0; first < loose; first += LANES, turn ^= 1) {
        if (first + LANES < loose)
            point_at_pairs(sim, stale, places + first + LANES, loose - first - LANES, &rows[!turn]);
        float slacks[LANES];
        uint32_t real = (uint32_t)((1ULL << min_u32(loose - first, LANES)) - 1);
        uint32_t parted = 0, bits = separated_lanes(&rows[turn], steps_ahead(sim), slacks, &parted) & real;
        for (; bits; bits &= bits - 1) {
            uint32_t *index = &stale[places[first + lowest_bit(bits)]];
            dynamics->work.changes.items[*index] |= (unsigned char)((parted >> lowest_bit(bits) & 1) * CHANGE_APART);
            dynamics->pairs.items[*index].slack = slacks[lowest_bit(bits)];
            dynamics->pairs.items[*index].stamp = (uint32_t)sim->space->steps + 1;
            *index = NO_INDEX;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        stale[kept] = stale[i];
        kept += stale[i] != NO_INDEX;
    }
    return kept;
}
