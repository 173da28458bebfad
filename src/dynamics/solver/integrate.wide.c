// Moves the solver's bodies through each substep, and writes them back at the end.
#include "dynamics/graph.h"
#include "dynamics/solver/rigid_math.wide.h"

// The turn by twice `half`, not yet of unit length. The tangent is by its continued fraction, good past a half turn.
ALWAYS_INLINE Wide4 turn_by_twice(Wide3 half) {
    Wide square = w3_dot(half, half);
    Wide cosine = w_add_mul(w_splat(1), square, w_sub(w_mul(square, w_splat(1.0F / 105)), w_splat(45.0F / 105)));
    return w4_of(w3_scale(half, w_sub_mul(w_splat(1), square, w_splat(10.0F / 105))), cosine);
}

ALWAYS_INLINE Wide3 within_speed(Wide3 v, float limit) {
    return w3_scale(v, w_div(w_splat(limit), w_max(w3_length(v), w_splat(limit))));
}

static void advance_poses(const Solver *solver, const Partition *partition, uint32_t count) {
    for (uint32_t first = 0; first < count; first += LANES) {
        float *rows[LANES];
        for (uint32_t i = 0; i < LANES; i++) rows[i] = (float *)&partition->bodies[first + i];
        Wide3 translation = w3_add_scaled(w3_of(GATHER(rows, SolverBody, translation)),
                                          w3_of(GATHER(rows, SolverBody, velocity)), w_splat(solver->seconds));
        Wide4 turn =
            turn_by_twice(w3_scale(w3_of(GATHER(rows, SolverBody, angular_velocity)), w_splat(solver->seconds / 2)));
        SCATTER(rows, SolverBody, rotation, wq_normalize(wq_mul(turn, GATHER(rows, SolverBody, rotation))));
        SCATTER(rows, SolverBody, translation, w4_of(translation, translation.z));
    }
}

// Adds gravity and forces, and once more all that the constraints added in the substep before: the warm start.
static void advance_velocities(const Partition *partition) {
    for (uint32_t i = 0; i < partition->group->member_count; i++) {
        SolverExternals forces = partition->forces[i];
        float twist[VELOCITY_FLOATS];
        memcpy(twist, &partition->bodies[i], sizeof twist);
        for (uint32_t k = 0; k < VELOCITY_FLOATS; k++) {
            float unconstrained = twist[k] + forces.external[k];
            twist[k] = unconstrained + (twist[k] - forces.unconstrained[k]);
            forces.unconstrained[k] = unconstrained;
        }
        memcpy(&partition->bodies[i], twist, sizeof twist);
        memcpy(partition->forces[i].unconstrained, forces.unconstrained, sizeof twist);
    }
}

typedef struct BodyRows {
    float *solver[LANES], *bodies[LANES], *rigids[LANES], *motions[LANES], *results[LANES];
} BodyRows;

// One step of Newton's method towards the change of spin that solves Euler's equations by the implicit midpoint
// rule, which keeps both the energy and the length of the momentum.
ALWAYS_INLINE Wide3 refine_precession(Wide3 spin, Wide3 change, WideSymmetric inertia, float seconds) {
    Wide3 middle = w3_add_scaled(spin, change, w_splat(0.5F)), half = w3_scale(middle, w_splat(seconds / 2));
    Wide3 momentum = ws_apply(inertia, middle), m = w3_scale(momentum, w_splat(seconds / 2));
    Wide3 excess = w3_add_scaled(ws_apply(inertia, change), w3_cross(middle, momentum), w_splat(seconds));
    Wide3 x = {inertia.xx, inertia.xy, inertia.xz}, y = {inertia.xy, inertia.yy, inertia.yz},
          z = {inertia.xz, inertia.yz, inertia.zz};
    x = w3_add(w3_add(x, w3_cross(half, x)), (Wide3){w_zero(), w_negate(m.z), m.y});
    y = w3_add(w3_add(y, w3_cross(half, y)), (Wide3){m.z, w_zero(), w_negate(m.x)});
    z = w3_add(w3_add(z, w3_cross(half, z)), (Wide3){w_negate(m.y), m.x, w_zero()});
    WideAxes adjugate = {w3_cross(y, z), w3_cross(z, x), w3_cross(x, y)};
    return w3_sub(change, w3_scale(axes_apply_back(adjugate, excess), w_inverse_or_zero(w3_dot(x, adjugate.x))));
}

// Gyroscopic motion. What error is left may only take energy away.
ALWAYS_INLINE Wide3 precess(const BodyRows *rows, Wide3 spin, Wide4 turn, WideAxes axes, float seconds) {
    Mask turning = w_greater(w3_dot(spin, spin), w_splat(MIN_PRECESSING_SPIN * MIN_PRECESSING_SPIN));
    if (!m_bits(turning)) return spin;
    WideSymmetric m = ws_gather((const float *const *)rows->rigids, FLOAT_AT(Rigid, inertia));
    // Only the ratios of the moments matter, and their cubes must not overflow.
    Wide k = w_div(w_splat(1), w_add(w_add(m.xx, m.yy), m.zz));
    WideSymmetric inertia = {w_mul(m.xx, k), w_mul(m.yy, k), w_mul(m.zz, k),
                             w_mul(m.xy, k), w_mul(m.xz, k), w_mul(m.yz, k)};
    Wide3 own = axes_apply_back(axes, spin), change = w3_zero();
    for (uint32_t round = 0; round < 2; round++) change = refine_precession(own, change, inertia, seconds);
    Wide3 next = w3_add(own, change);
    Wide before = w3_dot(own, ws_apply(inertia, own)), after = w3_dot(next, ws_apply(inertia, next));
    // The solver weighed each blow by the inertia as it stood before `turn`, and so allowed only this much energy.
    Wide3 unturned = axes_apply_back(axes, wq_rotate(turn, spin));
    Wide allowed = w_min(before, w3_dot(unturned, ws_apply(inertia, unturned)));
    Wide scale =
        w_select(w_greater(after, w_mul(allowed, w_splat(1.000001F))), w_sqrt(w_div(allowed, after)), w_splat(1));
    Mask converged = w_less(after, w_add(before, before));
    return w3_select(m_and(turning, converged), w3_scale(w3_add(spin, axes_apply(axes, change)), scale), spin);
}

ALWAYS_INLINE void store_world_inertia(const BodyRows *rows, WideAxes axes, WideSymmetric inverse, Wide mass) {
    Wide k = w_div(w_splat(1), mass);
    Wide3 x = {axes.x.x, axes.y.x, axes.z.x}, y = {axes.x.y, axes.y.y, axes.z.y}, z = {axes.x.z, axes.y.z, axes.z.z};
    Wide3 on_x = w3_scale(ws_apply(inverse, x), k), on_y = w3_scale(ws_apply(inverse, y), k);
    Wide zz = w_mul(w3_dot(z, ws_apply(inverse, z)), k), xy = w3_dot(y, on_x);
    SCATTER(rows->bodies, Body, inverse_inertia.xx, ((Wide4){w3_dot(x, on_x), w3_dot(y, on_y), zz, xy}));
    SCATTER(rows->bodies, Body, inverse_inertia.zz, ((Wide4){zz, xy, w3_dot(z, on_x), w3_dot(z, on_y)}));
}

ALWAYS_INLINE Mask w3_all_less_equal(Wide3 a, Wide3 b) {
    return m_and(m_and(w_less_equal(a.x, b.x), w_less_equal(a.y, b.y)), w_less_equal(a.z, b.z));
}
ALWAYS_INLINE Wide3 w3_each(Wide value) { return (Wide3){value, value, value}; }

// Gives the lanes whose boxes no longer hold their next step, or are far too large, and offers each a new one.
ALWAYS_INLINE uint32_t refit_boxes(const BodyRows *rows, WideAxes axes, Wide3 centre, Wide4 next) {
    Wide4 core = GATHER(rows->rigids, Rigid, core_centre);
    Wide3 middle = axes_apply(axes, w3_of(core)), outer = w3_each(GATHER(rows->rigids, Rigid, inner_radius).y);
    Wide3 half = axes_apply((WideAxes){w3_abs(axes.x), w3_abs(axes.y), w3_abs(axes.z)},
                            w3_of(GATHER(rows->rigids, Rigid, core_half)));
    half = w3_add(half, w3_each(w_add(core.w, next.w)));
    Wide3 separation = w3_each(w_splat(SPECULATIVE_DISTANCE)), translation = w3_of(next);
    Wide3 low = w3_add(centre, w3_add(w3_sub(w3_max(w3_sub(middle, half), w3_negate(outer)), separation),
                                      w3_min(translation, w3_zero())));
    Wide3 high =
        w3_add(centre, w3_add(w3_add(w3_min(w3_add(middle, half), outer), separation), w3_max(translation, w3_zero())));

    Wide4 first = GATHER(rows->bodies, Body, bounds.min.x), last = GATHER(rows->bodies, Body, bounds.min.z);
    Wide3 held_low = w3_of(first), held_high = {last.y, last.z, last.w};
    Mask fits = m_and(w3_all_less_equal(held_low, low), w3_all_less_equal(high, held_high));

    Wide3 room = w3_each(w_splat(BOUNDS_MARGIN)), most = w3_each(w_splat(MAX_BOUNDS_STRETCH));
    Wide3 stretch = w3_max(w3_negate(most), w3_min(w3_scale(translation, w_splat(BOUNDS_STEPS)), most));
    low = w3_add(w3_sub(low, room), w3_min(stretch, w3_zero()));
    high = w3_add(w3_add(high, room), w3_max(stretch, w3_zero()));
    fits =
        m_and(fits, w3_all_less_equal(w3_sub(held_high, held_low), w3_add_scaled(w3_sub(high, low), room, w_splat(2))));
    SCATTER(rows->results, BodyResult, box.min.x, w4_of(low, high.x));
    SCATTER(rows->results, BodyResult, box.min.z, ((Wide4){low.z, high.x, high.y, high.z}));
    return ~m_bits(fits);
}

// The lanes that went far from the path on which their contacts were sought, or beyond where they were.
ALWAYS_INLINE uint32_t strayed_lanes(Wide3 translation, Wide3 predicted, Wide inner_radius) {
    Wide along = w_clamp(w_mul(w3_dot(translation, predicted), w_inverse_or_zero(w3_dot(predicted, predicted))),
                         w_zero(), w_splat(1));
    Wide3 aside = w3_sub(translation, w3_scale(predicted, along));
    return m_bits(m_or(w_greater(w3_length(aside), w_mul(inner_radius, w_splat(FAST_SHARE))),
                       w_greater(w3_length(translation), w_splat(MAX_SPECULATIVE_DISTANCE))));
}

// A bit for each lane.
typedef struct LaneResults {
    uint32_t new_box, strayed, runaway, rested;
} LaneResults;

ALWAYS_INLINE void note_motion(const Solver *solver, const BodyRows *rows, WideAxes axes, Wide3 centre,
                               WideVelocity moved, WideVelocity twist, LaneResults *results) {
    Wide seconds = w_splat(solver->sim->step.seconds);
    Wide4 radii = GATHER(rows->rigids, Rigid, inner_radius), rest = GATHER(rows->rigids, Rigid, core_half);
    Wide turned = w3_length(moved.angular), turning = w_mul(w3_length(twist.angular), seconds);
    Wide4 next = w4_of(w3_scale(twist.linear, seconds), w_mul(w_min(turning, w_splat(1)), radii.z));
    results->strayed = strayed_lanes(moved.linear, w3_of(GATHER(rows->motions, BodyMotion, next_translation)), radii.x);
    SCATTER(rows->motions, BodyMotion, translation, w4_of(moved.linear, w_mul(turned, radii.z)));
    SCATTER(rows->motions, BodyMotion, next_translation, next);
    results->new_box = refit_boxes(rows, axes, centre, next);

    Wide motion =
        w_max(w_add_mul(w3_length(moved.linear), turned, radii.y), w_add_mul(w3_length(w3_of(next)), turning, radii.y));
    rest.w = w_select(w_less(motion, w_mul(seconds, w_splat(SLEEP_SPEED))),
                      w_min(w_add(rest.w, seconds), w_splat(SLEEP_SECONDS)), w_zero());
    SCATTER(rows->rigids, Rigid, core_half, rest);
    results->rested = m_bits(w_greater_equal(rest.w, w_splat(SLEEP_SECONDS)));
}

ALWAYS_INLINE LaneResults store_body_lanes(const Solver *solver, const BodyRows *rows) {
    WideVelocity twist = {w3_of(GATHER(rows->solver, SolverBody, velocity)),
                          w3_of(GATHER(rows->solver, SolverBody, angular_velocity))};
    Wide3 translation = w3_of(GATHER(rows->solver, SolverBody, translation));
    Wide4 turn = GATHER(rows->solver, SolverBody, rotation), start = GATHER(rows->bodies, Body, centre);
    Wide3 local_centre = w3_of(GATHER(rows->bodies, Body, local_centre));
    // Each test fails for NaN. A turn that overflowed was normalised to zero.
    Wide size = w_add(w3_dot(twist.linear, twist.linear), w3_dot(twist.angular, twist.angular));
    Wide3 most = w3_each(w_sub(w_splat(THUD_MAX_COORDINATE), w3_length(local_centre)));
    Mask sane = m_and(w_less(size, w_splat(1e20F)), w3_all_less_equal(w3_abs(w3_add(w3_of(start), translation)), most));
    sane = m_and(sane, w_greater(w_add_mul(w3_dot(w3_of(turn), w3_of(turn)), turn.w, turn.w), w_splat(0.5F)));
    translation = w3_select(sane, translation, w3_zero());
    turn = w4_of(w3_select(sane, w3_of(turn), w3_zero()), w_select(sane, turn.w, w_splat(1)));
    twist.linear = within_speed(w3_select(sane, twist.linear, w3_zero()), THUD_MAX_SPEED);
    twist.angular = within_speed(w3_select(sane, twist.angular, w3_zero()), THUD_MAX_SPIN);

    Wide4 rotation = wq_normalize(wq_mul(turn, GATHER(rows->bodies, Body, transform.rotation)));
    WideAxes axes = wq_axes(rotation);
    Wide3 centre = w3_add(w3_of(start), translation);
    SCATTER(rows->bodies, Body, transform.position, w4_of(w3_sub(centre, axes_apply(axes, local_centre)), rotation.x));
    SCATTER(rows->bodies, Body, transform.rotation, rotation);
    SCATTER(rows->bodies, Body, centre, w4_of(centre, start.w));

    WideSymmetric inverse = ws_gather((const float *const *)rows->rigids, FLOAT_AT(Rigid, inverse_inertia));
    store_world_inertia(rows, axes, inverse, start.w);
    twist.angular = within_speed(precess(rows, twist.angular, turn, axes, solver->sim->step.seconds), THUD_MAX_SPIN);
    SCATTER(rows->bodies, Body, velocity, w4_of(twist.linear, GATHER(rows->bodies, Body, velocity).w));
    SCATTER(rows->bodies, Body, angular_velocity, w4_of(twist.angular, GATHER(rows->bodies, Body, angular_velocity).w));

    LaneResults results = {.runaway = ~m_bits(sane)};
    note_motion(solver, rows, axes, centre, (WideVelocity){translation, w3_add(w3_of(turn), w3_of(turn))}, twist,
                &results);
    return results;
}

static bool may_have_slipped(const Body *body, const Rigid *rigid, const BodyMotion *motion) {
    float translation = v3_length(motion->translation);
    if (rigid->inner_radius < SAGGING_RADIUS || translation > rigid->inner_radius) return true;
    bool plain = rigid->outer_radius <= THIN_RATIO * rigid->inner_radius && !(body->flags & BODY_CUSTOM_CENTRE);
    return !plain && translation + motion->rotation > THIN_MOTION_SHARE * rigid->inner_radius;
}

static void store_result(const StepContext *sim, const BodyRows *rows, uint32_t lane, LaneResults results) {
    Body *body = (Body *)rows->bodies[lane];
    const Rigid *rigid = (const Rigid *)rows->rigids[lane];
    uint32_t runaway = results.runaway >> lane & 1, may_sleep = sim->sleep && (body->flags & BODY_CAN_SLEEP);
    ((BodyResult *)rows->results[lane])->flags |=
        (results.new_box >> lane & 1) * RESULT_NEW_BOX | (results.strayed >> lane & 1) * RESULT_FAST |
        (uint32_t)may_have_slipped(body, rigid, (const BodyMotion *)rows->motions[lane]) * RESULT_SLIPPERY |
        runaway * RESULT_RUNAWAY | (runaway | (results.rested >> lane & may_sleep)) * RESULT_RESTED;
    if (!(rigid->locks & THUD_LOCK_TURN)) return;
    // What holds an axis also bears the gyroscopic torque.
    body->inverse_inertia = world_inverse_inertia(body, rigid);
    body->angular_velocity =
        runaway ? v3_splat(0) : v3_clamp(((const SolverBody *)rows->solver[lane])->angular_velocity, THUD_MAX_SPIN);
}

static void fetch_body_to_store(const StepContext *sim, uint32_t index) {
    prefetch_bytes(space_body(sim->space, index), 0, offsetof(Body, flags), true);
    prefetch_bytes(rigid_of(sim, index), offsetof(Rigid, inertia), offsetof(Rigid, locks), true);
    PREFETCH_TO_WRITE(&sim->dynamics->motions.items[index]);
}

static void store_bodies(const Solver *solver, const Partition *partition) {
    const StepContext *sim = solver->sim;
    Dynamics *dynamics = sim->dynamics;
    const uint32_t *slots = dynamics->work.leaf_members.items + partition->group->first_member;
    for (uint32_t first = 0; first < partition->group->member_count; first += LANES) {
        // Spare lanes repeat the last body: they read what it reads, and write what it writes.
        uint32_t count = min_u32(partition->group->member_count - first, LANES);
        BodyRows rows;
        for (uint32_t lane = 0; lane < LANES; lane++) {
            uint32_t member = first + min_u32(lane, count - 1), index = dynamics->awake.items[slots[member]];
            if (member + LANES < partition->group->member_count)
                fetch_body_to_store(sim, dynamics->awake.items[slots[member + LANES]]);
            Body *body = space_body(sim->space, index);
            body->previous = body->transform;
            rows.solver[lane] = (float *)&partition->bodies[member];
            rows.bodies[lane] = (float *)body;
            rows.rigids[lane] = (float *)rigid_of(sim, index);
            rows.motions[lane] = (float *)&dynamics->motions.items[index];
            rows.results[lane] = (float *)&dynamics->work.results.items[slots[member]];
        }
        LaneResults results = store_body_lanes(solver, &rows);
        for (uint32_t lane = 0; lane < count; lane++) store_result(sim, &rows, lane, results);
    }
}

void WIDE(move_bodies)(const Solver *solver, const Partition *partition) {
    if (solver->pass == PASS_MOVE)
        advance_poses(solver, partition, partition->group->member_count + partition->group->kinematic_count);
    if (solver->pass == PASS_RELAX && solver->substep < solver->sim->substeps) advance_velocities(partition);
    if (solver->pass == PASS_FINISH) store_bodies(solver, partition);
}
