// Writes the solver's bodies back, and notes what the later stages must do about each.
#include "dynamics/graph.h"
#include "dynamics/inertia.h"
#include "dynamics/sleep.h"
#include "dynamics/solver/gyroscopic.inl"
#include "dynamics/solver/integrate.h"
#include "dynamics/solver/refine.h"

// In bodies.
enum { FETCH_LEAD = 2 * BLOCK, FETCH_BURST = 4 };

typedef struct BodyRows {
    float *solver[LANES], *bodies[LANES], *rigids[LANES], *motions[LANES], *results[LANES];
} BodyRows;

// A bit for each lane.
typedef struct LaneResults {
    uint32_t new_box, deflected, runaway;
    uint32_t at_risk, at_risk_if_thin; // of its core
} LaneResults;

ALWAYS_INLINE Wide3 within_speed(Wide3 v, float limit) {
    Wide square = w3_dot(v, v);
    // Nearly always, and then what follows need not wait for a root and a division.
    if (m_bits(w_less(square, w_splat(limit * limit / 2))) == (1U << LANES) - 1) return v;
    return w3_scale(v, w_div(w_splat(limit), w_max(w_sqrt(square), w_splat(limit))));
}

ALWAYS_INLINE Mask w3_all_less_equal(Wide3 a, Wide3 b) {
    return m_and(m_and(w_less_equal(a.x, b.x), w_less_equal(a.y, b.y)), w_less_equal(a.z, b.z));
}
ALWAYS_INLINE Wide3 w3_each(Wide value) { return (Wide3){value, value, value}; }

ALWAYS_INLINE void store_world_inertia(const BodyRows *rows, WideAxes axes, Wide mass) {
    WideSymmetric own = ws_gather((const float *const *)rows->rigids, FLOAT_AT(Rigid, inverse_inertia));
    WideSymmetric m = ws_scale(ws_rotate(own, axes), w_div(w_splat(1), mass));
    SCATTER4(rows->bodies, Body, inverse_inertia.xx, ((Wide4){m.xx, m.yy, m.zz, m.xy}));
    SCATTER4(rows->bodies, Body, inverse_inertia.zz, ((Wide4){m.zz, m.xy, m.xz, m.yz}));
}

// Gives the lanes whose boxes no longer hold their next step, or are far too large, and offers each a new one. `core`
// has the core's centre and its rounding.
ALWAYS_INLINE uint32_t refit_boxes(const BodyRows *rows, WideAxes axes, Wide3 centre, Wide4 core, Wide3 core_half,
                                   Wide outer_radius, Wide3 translation, Wide rotation) {
    Wide3 middle = axes_apply(axes, w3_of(core)), outer = w3_each(outer_radius);
    Wide3 half = axes_apply(axes_abs(axes), core_half);
    half = w3_add(half, w3_each(w_add(core.w, rotation)));
    Wide3 reach = w3_each(w_splat(SPECULATIVE_DISTANCE));
    Wide3 low = w3_add(
        centre, w3_add(w3_sub(w3_max(w3_sub(middle, half), w3_negate(outer)), reach), w3_min(translation, w3_zero())));
    Wide3 high =
        w3_add(centre, w3_add(w3_add(w3_min(w3_add(middle, half), outer), reach), w3_max(translation, w3_zero())));

    WideBounds held = gather_bounds((const float *const *)rows->bodies);
    Mask fits = m_and(w3_all_less_equal(held.min, low), w3_all_less_equal(high, held.max));

    Wide3 margin = w3_each(w_splat(BOUNDS_MARGIN)), most = w3_each(w_splat(MAX_BOUNDS_STRETCH));
    Wide3 stretch = w3_max(w3_negate(most), w3_min(w3_scale(translation, w_splat(BOUNDS_STEPS)), most));
    low = w3_add(w3_sub(low, margin), w3_min(stretch, w3_zero()));
    high = w3_add(w3_add(high, margin), w3_max(stretch, w3_zero()));
    fits = m_and(fits,
                 w3_all_less_equal(w3_sub(held.max, held.min), w3_add_scaled(w3_sub(high, low), margin, w_splat(2))));
    if (m_bits(fits) == (1U << LANES) - 1) return 0;
    SCATTER_WITH(rows->results, BodyResult, box.min, low, box.max, high.x);
    SCATTER4(rows->results, BodyResult, box.min.z, ((Wide4){low.z, high.x, high.y, high.z}));
    return ~m_bits(fits);
}

// How far a rotation vector can move a body's surface. A log that rolls moves its own far less than one that tumbles.
ALWAYS_INLINE Wide rotation_travel(WideAxes axes, Wide3 core, Wide radius, Wide3 rotation) {
    Wide3 own = w3_abs(axes_apply_back(axes, rotation));
    Wide3 corner = w3_cross_bound(own, core);
    return w_sqrt(w_min(w3_dot(corner, corner), w_mul(w3_dot(own, own), w_mul(radius, radius))));
}

// A side of a thin body that no contact point holds can take its core through a mesh, and so can a compound's part.
ALWAYS_INLINE void note_risks(Wide inner_radius, Wide outer_radius, Wide translation, Wide rotation,
                              LaneResults *results) {
    Mask moves = w_greater(w_add(translation, rotation), w_mul(inner_radius, w_splat(THIN_MOTION_FRACTION))),
         thin = w_greater(outer_radius, w_mul(inner_radius, w_splat(THIN_RATIO))),
         fast = w_greater(translation, w_mul(inner_radius, w_splat(CORE_FRACTION)));
    results->at_risk = m_bits(m_or(m_or(w_less(inner_radius, w_splat(SAGGING_RADIUS)), fast), m_and(moves, thin)));
    results->at_risk_if_thin = m_bits(moves);
}

// `moved` has the step's translation and rotation vector.
ALWAYS_INLINE void note_motion(const Solver *solver, const BodyRows *rows, WideAxes axes, Wide3 centre,
                               WideVelocity moved, WideVelocity velocity, LaneResults *results) {
    Wide seconds = w_splat(solver->sim->step.seconds);
    _Static_assert(FLOAT_AT(Rigid, rotation_radius) == FLOAT_AT(Rigid, core_half) + 3, "it ends that run");
    Wide8 box = GATHER8(rows->rigids, Rigid, core_centre, core_half);
    Wide4 size = box.high;
    Wide3 core = w3_add(w3_of(size), w3_abs(w3_of(box.low)));
    Wide3 next = w3_scale(velocity.linear, seconds);
    Wide next_rotation = rotation_travel(axes, core, size.w, within_speed(w3_scale(velocity.angular, seconds), 1));
    Wide4 predicted = GATHER_WITH(rows->motions, BodyMotion, next_translation, next_rotation);
    Wide deflection = w3_length(w3_sub(moved.linear, w3_of(predicted)));
    Wide rotation = rotation_travel(axes, core, size.w, moved.angular);
    deflection = w_add(deflection, w_max(w_sub(rotation, predicted.w), w_zero()));
    Wide4 radii = w_gather4((const float *const *)rows->rigids, FLOAT_BEFORE(Rigid, inner_radius, outer_radius, 1));
    results->deflected = m_bits(w_greater(deflection, w_mul(radii.x, w_splat(CORE_FRACTION))));
    note_risks(radii.x, radii.y, w3_length(moved.linear), rotation, results);
    SCATTER8(rows->motions, BodyMotion, translation, w4_of(moved.linear, rotation), next_translation,
             w4_of(next, next_rotation));
    results->new_box = refit_boxes(rows, axes, centre, box.low, w3_of(size), radii.y, next, next_rotation);
}

// Without joints nothing has needed the poses so far, and they come from the whole step's rotation vector.
ALWAYS_INLINE StepRotations rotations_of(const Solver *solver, const BodyRows *rows, Wide4 start, Wide3 long_axis,
                                         Wide3 turned) {
    Wide4 frame = wq_identity(), rest;
    Mask slender = is_slender(long_axis);
    if (solver->jointed) {
        if (m_bits(slender)) frame = GATHER_POSE(solver, rows->solver, frame);
        rest = GATHER_POSE(solver, rows->solver, rotation);
    } else {
        if (m_bits(slender)) {
            Wide3 swing = swing_of(turned, wq_rotate(start, long_axis));
            frame = wq_from_vector(swing);
            turned = w3_select(slender, w3_sub(turned, swing), turned);
        }
        rest = wq_from_vector(turned);
    }
    Wide4 end = wq_mul(rest, start), swung = start;
    if (m_bits(slender)) {
        swung = wq_mul(frame, start);
        end = wq_select(slender, wq_mul(frame, end), end);
    }
    return (StepRotations){start, swung, wq_normalize(end)};
}

// What the solver reads of a body's records to write them. A member that only fills a run is written back as it was.
typedef struct BodyBefore {
    WidePose pose;
    Wide3 centre, local_centre, long_axis, position_error;
    Wide mass, gravity_scale, friction, still_seconds;
} BodyBefore;

ALWAYS_INLINE BodyBefore gather_body(const BodyRows *rows) {
    _Static_assert(FLOAT_AT(Rigid, still_seconds) == FLOAT_AT(Rigid, position_error) + 3 &&
                       offsetof(Body, transform) == 0,
                   "they are read as runs");
    Wide8 linear = GATHER8(rows->bodies, Body, centre, velocity),
          angular = GATHER8(rows->bodies, Body, angular_velocity, local_centre),
          own = GATHER8(rows->rigids, Rigid, long_axis, position_error.y);
    return (BodyBefore){gather_pose((const float *const *)rows->bodies),
                        w3_of(linear.low),
                        w3_of(angular.high),
                        w3_of(own.low),
                        {own.low.w, own.high.x, own.high.y},
                        linear.low.w,
                        linear.high.w,
                        angular.low.w,
                        own.high.z};
}

// What rounding leaves out of a position is carried to the next step, so that slow bodies move far from the origin.
ALWAYS_INLINE Wide3 store_pose(const BodyRows *rows, const BodyBefore *before, Wide3 translation, Wide4 rotation) {
    Wide3 to_centre = wq_rotate(rotation, before->local_centre);
    Wide3 way = w3_add(w3_sub(wq_rotate(before->pose.rotation, before->local_centre), to_centre), translation);
    way = w3_add(way, before->position_error);
    Wide3 position = w3_add(before->pose.position, way), centre = w3_add(position, to_centre);
    SCATTER_WITH(rows->rigids, Rigid, position_error, w3_sub(way, w3_sub(position, before->pose.position)),
                 still_seconds, before->still_seconds);
    scatter_pose(rows->bodies, (WidePose){position, rotation, before->pose.scale_x});
    SCATTER_WITH(rows->bodies, Body, centre, centre, mass, before->mass);
    return centre;
}

ALWAYS_INLINE LaneResults store_body_lanes(const Solver *solver, const BodyRows *rows) {
    BodyBefore before = gather_body(rows);
    WideVelocity velocity = velocity_of(GATHER8(rows->solver, SolverBody, velocity, angular_velocity)),
                 moved = velocity_of(GATHER8(rows->solver, SolverBody, translation, rotation));
    StepRotations rotations = rotations_of(solver, rows, before.pose.rotation, before.long_axis, moved.angular);
    // Each test fails for NaN. A rotation that overflowed was normalised to zero.
    Wide size = w_add(w3_dot(velocity.linear, velocity.linear), w3_dot(velocity.angular, velocity.angular));
    Wide3 most = w3_each(w_sub(w_splat(THUD_MAX_COORDINATE), w3_length(before.local_centre)));
    Mask sane = m_and(w_less(w_add(size, w3_dot(moved.angular, moved.angular)), w_splat(1e20F)),
                      w3_all_less_equal(w3_abs(w3_add(before.centre, moved.linear)), most));
    Wide4 end = rotations.end;
    sane = m_and(sane, w_greater(w_add_mul(w3_dot(w3_of(end), w3_of(end)), end.w, end.w), w_splat(0.5F)));
    uint32_t runaway = m_bits(sane) ^ ((1U << LANES) - 1);
    if (runaway) {
        moved = (WideVelocity){w3_select(sane, moved.linear, w3_zero()), w3_select(sane, moved.angular, w3_zero())};
        velocity =
            (WideVelocity){w3_select(sane, velocity.linear, w3_zero()), w3_select(sane, velocity.angular, w3_zero())};
        rotations.end = wq_select(sane, end, rotations.start);
    }
    velocity =
        (WideVelocity){within_speed(velocity.linear, THUD_MAX_SPEED), within_speed(velocity.angular, THUD_MAX_SPIN)};

    Wide3 centre = store_pose(rows, &before, moved.linear, rotations.end);
    WideAxes axes = wq_axes(rotations.end);
    store_world_inertia(rows, axes, before.mass);
    velocity.angular =
        within_speed(precess(rows->rigids, before.long_axis, velocity.angular, &rotations, solver->sim->step.seconds),
                     THUD_MAX_SPIN);
    SCATTER8(rows->bodies, Body, velocity, w4_of(velocity.linear, before.gravity_scale), angular_velocity,
             w4_of(velocity.angular, before.friction));

    LaneResults results = {.runaway = runaway};
    note_motion(solver, rows, axes, centre, moved, velocity, &results);
    return results;
}

static Vec3 slower_of(Vec3 a, Vec3 b) { return v3_length_squared(a) < v3_length_squared(b) ? a : b; }

// A body that slides in a heap can set itself or the rest trembling, which keeps it sliding. What trembles in place
// keeps only its mean velocity over the step, unless that is faster, as at the turn of a quick vibration.
static void calm_trembling(const Solver *solver, const SolverBody *solved, Body *body) {
    float rate = 1 / solver->sim->step.seconds;
    body->velocity = slower_of(v3_scale(solved->translation, rate), body->velocity);
    body->angular_velocity = slower_of(v3_scale(solved->rotation, rate), body->angular_velocity);
}

// For the few that have more to note than their motion.
static void store_rare_result(const Solver *solver, const BodyRows *rows, uint32_t lane, bool runaway) {
    Body *body = (Body *)rows->bodies[lane];
    const Rigid *rigid = (const Rigid *)rows->rigids[lane];
    const SolverBody *solved = (const SolverBody *)rows->solver[lane];
    if (runaway) ((BodyResult *)rows->results[lane])->flags |= RESULT_RUNAWAY | RESULT_RESTED;
    if ((rigid->flags & RIGID_TREMBLING) && !runaway) calm_trembling(solver, solved, body);
    if (!(rigid->locks & THUD_LOCK_TURN)) return;
    // What holds an axis also bears the gyroscopic torque.
    body->inverse_inertia = world_inverse_inertia(body, rigid);
    body->angular_velocity = runaway ? v3_splat(0) : v3_clamp(solved->angular_velocity, THUD_MAX_SPIN);
}

ALWAYS_INLINE void store_results(const Solver *solver, const BodyRows *rows, uint32_t count, LaneResults results) {
    const StepContext *sim = solver->sim;
    uint32_t can_sleep = sim->sleep ? BODY_CAN_SLEEP : 0;
    for (size_t lane = 0; lane < count; lane++) {
        Body *body = (Body *)rows->bodies[lane];
        Rigid *rigid = (Rigid *)rows->rigids[lane];
        uint32_t *flags = &((BodyResult *)rows->results[lane])->flags;
        if (!stays_unrefined(rigid, *flags)) adapt_refinement(solver, rigid, *flags, body->velocity);
        if (!((body->flags & (can_sleep | BODY_CUSTOM_CENTRE)) | (rigid->flags & RIGID_TREMBLING) | rigid->locks |
              results.runaway))
            continue;
        uint32_t runaway = results.runaway >> lane & 1;
        if ((body->flags & can_sleep) && time_rest(sim->dynamics, body, rigid, (const BodyMotion *)rows->motions[lane],
                                                   *flags & RESULT_DRIVEN, sim->step.seconds))
            *flags |= RESULT_RESTED;
        if (body->flags & BODY_CUSTOM_CENTRE) results.at_risk |= results.at_risk_if_thin & 1U << lane;
        if (runaway | (rigid->flags & RIGID_TREMBLING) | rigid->locks)
            store_rare_result(solver, rows, (uint32_t)lane, runaway);
    }
    uint32_t real = (1U << count) - 1;
    for (uint32_t left = (results.new_box | results.deflected | results.at_risk) & real; left; left &= left - 1) {
        uint32_t lane = lowest_bit(left);
        ((BodyResult *)rows->results[lane])->flags |= (results.new_box >> lane & 1) * RESULT_NEW_BOX |
                                                      (results.deflected >> lane & 1) * RESULT_DEFLECTED |
                                                      (results.at_risk >> lane & 1) * RESULT_AT_RISK;
    }
}

// Its controller moves it afterwards. Until then the record of its motion holds its translation.
static void store_proxy(const StepContext *sim, uint32_t slot, const SolverBody *solved) {
    uint32_t index = sim->dynamics->awake.items[slot];
    bool sane = v3_within(solved->velocity, THUD_MAX_SPEED) && v3_within(solved->translation, THUD_MAX_COORDINATE);
    Vec3 velocity = space_body(sim->space, index)->velocity = sane ? solved->velocity : v3_splat(0);
    sim->dynamics->motions.items[index].translation = sane ? solved->translation : v3_splat(0);
    sim->dynamics->work.results.items[slot].flags = v3_length(velocity) < STILL_SPEED ? RESULT_RESTED : 0;
}

// Spare lanes repeat the last body: they read what it reads, and write what it writes.
static void store_register(const Solver *solver, BodyRows *rows, uint32_t count) {
    for (uint32_t lane = count; lane < LANES; lane++) {
        rows->solver[lane] = rows->solver[count - 1];
        rows->bodies[lane] = rows->bodies[count - 1];
        rows->rigids[lane] = rows->rigids[count - 1];
        rows->motions[lane] = rows->motions[count - 1];
        rows->results[lane] = rows->results[count - 1];
    }
    store_results(solver, rows, count, store_body_lanes(solver, rows));
}

void WIDE(store_bodies)(const Solver *solver, const Partition *partition) {
    const StepContext *sim = solver->sim;
    Dynamics *dynamics = sim->dynamics;
    const uint32_t *slots = dynamics->work.group_members.items + partition->group->first_member;
    const uint32_t *awake = dynamics->awake.items;
    Body *bodies = sim->space->bodies.items;
    Rigid *rigids = dynamics->rigids.items;
    BodyMotion *motions = dynamics->motions.items;
    BodyResult *results = dynamics->work.results.items;
    uint32_t count = 0, members = partition->group->member_count;
    BodyRows rows;
    const bool has_proxies = sim->space->proxies.count, leaves_rejected = solver->leaves_rejected;
    for (uint32_t member = 0, fetched = 1; member < members; member++) {
        // A few at a time, until it is far enough ahead.
        for (uint32_t end = min_u32(min_u32(fetched + FETCH_BURST, member + FETCH_LEAD), members); fetched < end;
             fetched++) {
            uint32_t later = awake[slots[fetched]];
            prefetch_moving_body(&bodies[later], &rigids[later], &motions[later], true);
            PREFETCH_TO_WRITE(&results[slots[fetched]]);
        }
        uint32_t slot = slots[member], index = awake[slot];
        if (leaves_rejected && island_of(&dynamics->work, slot)->rejected) continue;
        Body *body = &bodies[index];
        if (has_proxies && body->type == THUD_CHARACTER) {
            store_proxy(sim, slot, &partition->bodies[member]);
            continue;
        }
        body->previous = body->transform;
        rows.solver[count] = (float *)&partition->bodies[member];
        rows.bodies[count] = (float *)body;
        rows.rigids[count] = (float *)&rigids[index];
        rows.motions[count] = (float *)&motions[index];
        rows.results[count] = (float *)&results[slot];
        if (++count < LANES) continue;
        store_register(solver, &rows, count);
        count = 0;
    }
    if (count) store_register(solver, &rows, count);
}
