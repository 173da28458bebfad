// Inertia and impulses, a register of bodies at a time.
#ifndef DYNAMICS_SOLVER_RIGID_MATH_WIDE_H
#define DYNAMICS_SOLVER_RIGID_MATH_WIDE_H

#include "dynamics/solver/solver.h"
#include "dynamics/tolerances.h"
#include "simd/axes.wide.h"

// Where a member starts, counted in floats.
#define FLOAT_AT(Type, member) (offsetof(Type, member) / sizeof(float))
// The same, where it must lie `apart` floats before another.
#define FLOAT_BEFORE(Type, member, other, apart)                                                            \
    (FLOAT_AT(Type, member) + 0 * sizeof(struct {                                                           \
                                  _Static_assert(FLOAT_AT(Type, other) == FLOAT_AT(Type, member) + (apart), \
                                                 "a kernel loads " #Type "." #member " and " #other         \
                                                 " as one run of floats");                                  \
                                  char unused;                                                              \
                              }))

// The array's size is negative if four floats from the member would run past the record.
#define RUN_FITS(Type, member) (0 * sizeof(char[offsetof(Type, member) + 4 * sizeof(float) <= sizeof(Type) ? 1 : -1]))
#define RUNS_AT(Type, low, high) (FLOAT_BEFORE(Type, low, high, 4) + RUN_FITS(Type, high))

// Each reads a run of four floats from a record for each lane. A run may go past the member, but not past the record.
#define GATHER4(rows, Type, member) \
    w_gather4((const float *const *)(rows), FLOAT_AT(Type, member) + RUN_FITS(Type, member))
#define GATHER3(rows, Type, member) w3_of(GATHER4(rows, Type, member))
#define GATHER1(rows, Type, member) (GATHER4(rows, Type, member).x)
// Three floats, and in `.w` the member that follows them.
#define GATHER_WITH(rows, Type, member, last) \
    w_gather4((const float *const *)(rows), FLOAT_BEFORE(Type, member, last, 3))
// Two runs, of which the second starts at `high`.
#define GATHER8(rows, Type, low, high) w_gather8((const float *const *)(rows), RUNS_AT(Type, low, high))
#define SCATTER8(rows, Type, low, low_value, high, high_value) \
    w_scatter8(rows, RUNS_AT(Type, low, high), (Wide8){low_value, high_value})
#define SCATTER4(rows, Type, member, value) w_scatter4(rows, FLOAT_AT(Type, member), value)
#define SCATTER_WITH(rows, Type, member, value, last, last_value) \
    w_scatter4(rows, FLOAT_BEFORE(Type, member, last, 3), w4_of(value, last_value))

// A solver body's other records.
#define EXTERNALS_AT(solver, member) (FLOAT_AT(SolverExternals, member) + (solver)->body_count * FLOATS_IN_LINE)
#define POSE_AT(solver, member) (FLOAT_AT(SolverPose, member) + 3 * (solver)->body_count * FLOATS_IN_LINE)
#define GATHER_EXTERNALS(solver, rows, member) \
    w3_of(w_gather4((const float *const *)(rows), EXTERNALS_AT(solver, member)))
#define GATHER_START(solver, rows, low, high) \
    w_gather8((const float *const *)(rows), RUNS_AT(SolverStart, low, high) + 2 * (solver)->body_count * FLOATS_IN_LINE)
#define GATHER_POSE(solver, rows, member) w_gather4((const float *const *)(rows), POSE_AT(solver, member))
enum { FLOATS_IN_LINE = CACHE_LINE / sizeof(float) };

// A row of a struct of rows, from the `lane` in scope. gcc gets the struct shifted to the lane, as one base for all.
#if defined(__GNUC__) && !defined(__clang__) && LANES > 1
#define ROW_AT(rows, member) ((float *)(((__typeof__(rows))as_base((const float *)(rows) + lane))->member))
#else
#define ROW_AT(rows, member) ((float *)((rows)->member) + lane)
#endif

// One row or three.
#define ROW_OF(rows, member) w_load(ROW_AT(rows, member))
#define ROW3_OF(rows, member) w3_load_run(ROW_AT(rows, member))
#define SET_ROW_OF(rows, member, value) w_store(ROW_AT(rows, member), value)
#define SET_ROW3_OF(rows, member, ...) w3_store_run(ROW_AT(rows, member), __VA_ARGS__)
// The same, of the `block` in scope.
#define ROW(member) ROW_OF(block, member)
#define ROW3(member) ROW3_OF(block, member)
#define SET_ROW(member, value) SET_ROW_OF(block, member, value)
#define SET_ROW3(member, ...) SET_ROW3_OF(block, member, __VA_ARGS__)

#define EACH_REGISTER(lane, count) for (uint32_t lane = 0; (lane) < (count); (lane) += LANES)
// Over the registers of the `block` in scope, with what each carries from one stage of a pass to the next. Most stages
// are a long chain of sums that wait for each other, and the processor overlaps one register's with the next one's.
#define EACH_PASS(Type, pass, passes)                                       \
    for (uint32_t lane = 0, count_ = block->lanes.count, more_ = 1; more_;) \
        for (struct Type * (pass) = (passes); more_; lane += LANES, (pass)++, more_ = LANES < BLOCK && lane < count_)

typedef struct WideSymmetric {
    Wide xx, yy, zz, xy, xz, yz;
} WideSymmetric;

typedef struct WideVelocity {
    Wide3 linear, angular;
} WideVelocity;

// Zero where there is nothing to divide by.
ALWAYS_INLINE Wide w_inverse_or_zero(Wide value) {
    return w_select(w_greater(value, w_splat(1e-30F)), w_div(w_splat(1), value), w_zero());
}

ALWAYS_INLINE Wide3 ws_apply(WideSymmetric m, Wide3 v) {
    return (Wide3){w3_dot((Wide3){m.xx, m.xy, m.xz}, v), w3_dot((Wide3){m.xy, m.yy, m.yz}, v),
                   w3_dot((Wide3){m.xz, m.yz, m.zz}, v)};
}

ALWAYS_INLINE WideSymmetric ws_add(WideSymmetric a, WideSymmetric b) {
    return (WideSymmetric){w_add(a.xx, b.xx), w_add(a.yy, b.yy), w_add(a.zz, b.zz),
                           w_add(a.xy, b.xy), w_add(a.xz, b.xz), w_add(a.yz, b.yz)};
}

// It reads two floats more.
ALWAYS_INLINE WideSymmetric ws_gather(const float *const *rows, size_t offset) {
    Wide8 runs = w_gather8(rows, offset);
    return (WideSymmetric){runs.low.x, runs.low.y, runs.low.z, runs.low.w, runs.high.x, runs.high.y};
}

// axes * m * axes^T
ALWAYS_INLINE WideSymmetric ws_rotate(WideSymmetric m, WideAxes axes) {
    Wide3 x = {axes.x.x, axes.y.x, axes.z.x}, y = {axes.x.y, axes.y.y, axes.z.y}, z = {axes.x.z, axes.y.z, axes.z.z};
    Wide3 on_x = ws_apply(m, x), on_y = ws_apply(m, y);
    return (WideSymmetric){w3_dot(x, on_x), w3_dot(y, on_y), w3_dot(z, ws_apply(m, z)),
                           w3_dot(y, on_x), w3_dot(z, on_x), w3_dot(z, on_y)};
}

ALWAYS_INLINE WideSymmetric ws_scale(WideSymmetric m, Wide k) {
    return (WideSymmetric){w_mul(m.xx, k), w_mul(m.yy, k), w_mul(m.zz, k),
                           w_mul(m.xy, k), w_mul(m.xz, k), w_mul(m.yz, k)};
}

typedef struct WideBounds {
    Wide3 min, max;
} WideBounds;

ALWAYS_INLINE WideBounds gather_bounds(const float *const *bodies) {
    Wide8 runs = GATHER8(bodies, Body, rolling_resistance, bounds.max);
    return (WideBounds){{runs.low.y, runs.low.z, runs.low.w}, w3_of(runs.high)};
}

// Positive where the bodies' bounds are apart.
ALWAYS_INLINE Wide gap_between_bounds(const float *const *a, const float *const *b) {
    WideBounds of_a = gather_bounds(a), of_b = gather_bounds(b);
    return w3_max_component(w3_max(w3_sub(of_a.min, of_b.max), w3_sub(of_b.min, of_a.max)));
}

ALWAYS_INLINE WideVelocity velocity_of(Wide8 runs) { return (WideVelocity){w3_of(runs.low), w3_of(runs.high)}; }

// The side is 0 for a and 1 for b.
ALWAYS_INLINE WideVelocity gather_velocity(const Lanes *lanes, uint32_t side, uint32_t lane) {
    return velocity_of(GATHER8(lanes->solver_bodies[side] + lane, SolverBody, velocity, angular_velocity));
}

// As the step began.
ALWAYS_INLINE WideVelocity gather_start_velocity(const Solver *solver, const Lanes *lanes, uint32_t side,
                                                 uint32_t lane) {
    return velocity_of(GATHER_START(solver, lanes->solver_bodies[side] + lane, velocity, angular_velocity));
}

// Adds it to b's velocity, or takes it from a's.
ALWAYS_INLINE void change_velocity(const Lanes *lanes, uint32_t side, uint32_t lane, WideVelocity change) {
    const Wide six[] = {change.linear.x,  change.linear.y,  change.linear.z,
                        change.angular.x, change.angular.y, change.angular.z};
    w_add6(lanes->solver_bodies[side] + lane, six, !side);
    // An impulse that is not finite moves even an immovable body, and all islands share this one.
    memset(lanes->static_body, 0, VELOCITY_FLOATS * sizeof(float));
}

ALWAYS_INLINE Wide3 velocity_at(WideVelocity velocity, Wide3 arm) {
    return w3_add(velocity.linear, w3_cross(velocity.angular, arm));
}

ALWAYS_INLINE WideSymmetric side_inertia(const Side *side, uint32_t lane) {
    Wide3 diagonal = ROW3_OF(side, inverse_inertia), rest = ROW3_OF(side, inverse_inertia + 3);
    return (WideSymmetric){diagonal.x, diagonal.y, diagonal.z, rest.x, rest.y, rest.z};
}

// Gives the velocity as the step began.
ALWAYS_INLINE WideVelocity load_side_masses(const Solver *solver, Side *side, float *const *rows, uint32_t lane) {
    Wide8 first = GATHER_START(solver, rows, velocity, angular_velocity),
          rest = GATHER_START(solver, rows, inverse_mass.y, inverse_inertia.zz);
    SET_ROW3_OF(side, inverse_mass, (Wide3){first.high.w, rest.low.x, rest.low.y});
    SET_ROW3_OF(side, inverse_inertia, (Wide3){rest.low.z, rest.low.w, rest.high.x});
    SET_ROW3_OF(side, inverse_inertia + 3, (Wide3){rest.high.y, rest.high.z, rest.high.w});
    return velocity_of(first);
}

// That of its freest axis.
ALWAYS_INLINE Wide inverse_mass_of(const Side *side, uint32_t lane) {
    Wide3 along = ROW3_OF(side, inverse_mass);
    return w_max(along.x, w_max(along.y, along.z));
}

ALWAYS_INLINE Mask are_uneven(const Side *a, const Side *b, uint32_t lane) {
    Wide of_a = inverse_mass_of(a, lane), of_b = inverse_mass_of(b, lane);
    return w_greater(w_max(of_a, of_b), w_mul(w_min(of_a, of_b), w_splat(UNEVEN_MASS_RATIO)));
}

// What an impulse, and a turning impulse about the centre, do to a side.
ALWAYS_INLINE WideVelocity side_response(const Side *side, uint32_t lane, Wide3 impulse, Wide3 turning) {
    return (WideVelocity){w3_mul(ROW3_OF(side, inverse_mass), impulse), ws_apply(side_inertia(side, lane), turning)};
}

ALWAYS_INLINE WideVelocity velocity_plus(WideVelocity a, WideVelocity b) {
    return (WideVelocity){w3_add(a.linear, b.linear), w3_add(a.angular, b.angular)};
}
ALWAYS_INLINE WideVelocity velocity_minus(WideVelocity a, WideVelocity b) {
    return (WideVelocity){w3_sub(a.linear, b.linear), w3_sub(a.angular, b.angular)};
}

// Sets RESULT_ flags of the bodies in some lanes of a register.
ALWAYS_INLINE void flag_lanes(const Solver *solver, const Lanes *lanes, uint32_t lane, Mask which, uint32_t flags) {
    for (uint32_t left = m_bits(which) << lane & accepted_lanes(lanes); left; left &= left - 1)
        flag_bodies(solver, lanes->constraints[lowest_bit(left)], flags);
}

// `error` is how far the constraints have given way, `give` how far their load will take them, and `tolerance` how far
// they may go for long.
ALWAYS_INLINE void flag_strain(const Solver *solver, const Lanes *lanes, uint32_t lane, Wide error, Wide give,
                               Wide tolerance) {
    flag_lanes(solver, lanes, lane, w_greater(error, tolerance), RESULT_OVERSTRAINED);
    if (solver->refinement > 0)
        flag_lanes(solver, lanes, lane, w_greater(give, w_mul(tolerance, w_splat(SLACK_FRACTION))), RESULT_STRAINED);
}

#endif
