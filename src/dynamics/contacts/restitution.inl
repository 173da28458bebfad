// Bounces. A hit that is due within a substep is answered before that substep is solved, one contact at a time by
// Newton's rule. No such answer can add energy, and a knock passes down a row of balls as it should. It reads the
// velocities without the warm start, which is only a guess and may be far from any real motion.
#ifndef DYNAMICS_CONTACTS_RESTITUTION_INL
#define DYNAMICS_CONTACTS_RESTITUTION_INL

#include "dynamics/contacts/contact_rows.wide.h"

// Sweeps over one contact's points: enough for the corners of a box that lands flat to leave together.
enum { BOUNCE_POINT_SWEEPS = 12 };

ALWAYS_INLINE Mask is_bouncing(const ContactBlock *block, uint32_t lane, Wide closing) {
    return m_and(w_greater(ROW(restitution), w_zero()), w_greater_equal(closing, w_splat(RESTITUTION_THRESHOLD)));
}

// A hit this little after the substep's end counts as within it, or rounding could lose one that falls on the end.
#define BOUNCE_TIME_SLACK 1.01F

// Gravity acts at the start of a substep, so a body that turns early in one would leave higher than it came. `gained`
// is the parting speed that gravity and forces add in a substep.
ALWAYS_INLINE Wide leaving_speed(const Solver *solver, const ContactBlock *block, uint32_t lane, Wide closing,
                                 Wide separation, Wide gained) {
    Wide gain = w_mul(gained, w_sub(w_mul(separation, w_splat(2 * solver->rate)), closing));
    Wide square = w_sub_mul(w_mul(closing, closing), w_max(gain, w_zero()), w_splat(2));
    return w_mul(ROW(restitution), w_sqrt(w_max(square, w_zero())));
}

// The velocities of a and of b, or changes of them.
typedef struct BothSides {
    WideVelocity a, b;
} BothSides;

ALWAYS_INLINE BothSides gather_free_velocities(const Solver *solver, const ContactBlock *block, uint32_t lane) {
    float *const *a = block->lanes.solver_bodies[0] + lane, *const *b = block->lanes.solver_bodies[1] + lane;
    return (BothSides){
        {GATHER_EXTERNALS(solver, a, free_velocity), GATHER_EXTERNALS(solver, a, free_angular_velocity)},
        {GATHER_EXTERNALS(solver, b, free_velocity), GATHER_EXTERNALS(solver, b, free_angular_velocity)}};
}

static BothSides after_impulse(const ContactBlock *block, uint32_t lane, BothSides sides, Wide3 impulse,
                               Wide3 turning) {
    if (block->lanes.two_sided)
        sides.a = velocity_minus(sides.a, contact_response_of(&block->a, lane, impulse, &turning));
    sides.b = velocity_plus(sides.b, contact_response_of(&block->b, lane, impulse, &turning));
    return sides;
}

// A bounce happens once, so it goes into the free velocity too, or the next warm start would repeat it. The body also
// moves back along its change of velocity for the seconds until the hit, so that it turns at the surface.
static void apply_bounce(const Solver *solver, float *const *bodies, WideVelocity change, Wide seconds, uint32_t hits) {
    float rows[3][3][BLOCK];
    w3_store(rows[0], 0, change.linear);
    w3_store(rows[1], 0, change.angular);
    w3_store(rows[2], 0, w3_scale(change.linear, seconds));
    for (; hits; hits &= hits - 1) {
        uint32_t i = lowest_bit(hits);
        SolverBody *body = (SolverBody *)bodies[i];
        if (body->inner_radius == ENDLESS_RADIUS) continue;
        SolverExternals *externals = externals_of(solver, body);
        Vec3 linear = v3(rows[0][0][i], rows[0][1][i], rows[0][2][i]),
             angular = v3(rows[1][0][i], rows[1][1][i], rows[1][2][i]);
        body->velocity = v3_add(body->velocity, linear);
        body->angular_velocity = v3_add(body->angular_velocity, angular);
        externals->free_velocity = v3_add(externals->free_velocity, linear);
        externals->free_angular_velocity = v3_add(externals->free_angular_velocity, angular);
        body->translation = v3_sub(body->translation, v3(rows[2][0][i], rows[2][1][i], rows[2][2][i]));
    }
}

static void apply_bounces(const Solver *solver, const ContactBlock *block, uint32_t lane, BothSides before,
                          BothSides after, Wide seconds, Mask hit) {
    apply_bounce(solver, block->lanes.solver_bodies[0] + lane, velocity_minus(after.a, before.a), seconds, m_bits(hit));
    apply_bounce(solver, block->lanes.solver_bodies[1] + lane, velocity_minus(after.b, before.b), seconds, m_bits(hit));
}

// Points close together are slow to converge, and impulses that overshoot on the whole would add energy.
static void trim_overshoot(const ContactBlock *block, uint32_t lane, uint32_t points, const Wide *lack,
                           const Wide *mass, Wide *impulses) {
    Wide wanted = w_zero(), caused = w_zero();
    for (uint32_t i = 0; i < points; i++) {
        Wide speed = w_mul(impulses[i], w_inverse_or_zero(mass[i]));
        for (uint32_t k = 0; k < i; k++)
            speed = w_add_mul(speed, ROW(point_from_point[below_diagonal(i, k)]), w_add(impulses[k], impulses[k]));
        wanted = w_add_mul(wanted, impulses[i], lack[i]);
        caused = w_add_mul(caused, impulses[i], speed);
    }
    Wide share = w_clamp(w_mul(wanted, w_inverse_or_zero(caused)), w_zero(), w_splat(1));
    for (uint32_t i = 0; i < points; i++) impulses[i] = w_mul(impulses[i], share);
}

// The impulses at the points that give each the speed it lacks. A point that is not hit has no mass.
static void solve_bounce(const ContactBlock *block, uint32_t lane, const Wide *lack, const Wide *mass, Wide *impulses) {
    uint32_t points = block->lanes.points;
    for (uint32_t i = 0; i < points; i++) impulses[i] = w_zero();
    for (uint32_t sweep = 0; sweep < (points > 1 ? BOUNCE_POINT_SWEEPS : 1); sweep++) {
        for (uint32_t i = 0; i < points; i++) {
            Wide left = lack[i];
            for (uint32_t k = 0; k < points; k++)
                if (k != i)
                    left = w_sub_mul(left, ROW(point_from_point[below_diagonal(max_u32(i, k), min_u32(i, k))]),
                                     impulses[k]);
            impulses[i] = w_max(w_mul(mass[i], left), w_zero());
        }
    }
    if (points > 1) trim_overshoot(block, lane, points, lack, mass, impulses);
}

// Gives whether any lane bounced.
static bool bounce_lanes(const Solver *solver, ContactBlock *block, uint32_t lane, BounceRows *rows) {
    ContactForm form = {block->lanes.points, block->lanes.two_sided};
    float *const *a = block->lanes.solver_bodies[0] + lane, *const *b = block->lanes.solver_bodies[1] + lane;
    BothSides before = gather_free_velocities(solver, block, lane);
    WideAxes axes = contact_axes(block, lane);
    Wide3 speeds = normal_coordinates(axes, relative_velocity(block, lane, form, before.a, before.b));
    Wide gained = w3_dot(
        axes.x, w3_sub(GATHER_EXTERNALS(solver, b, gained_velocity), GATHER_EXTERNALS(solver, a, gained_velocity)));
    Wide lack[CONTACT_POINTS], mass[CONTACT_POINTS], impulses[CONTACT_POINTS], total = w_zero(),
                                                                               until = w_splat(solver->seconds);
    for (uint32_t i = 0; i < form.points; i++) {
        Wide closing = w_negate(at_point(block, lane, form, i, speeds)),
             separation = w_max(ROW(points[i].separation), w_zero());
        Mask hit = m_and(is_bouncing(block, lane, w_add(closing, w_min(gained, w_zero()))),
                         w_less(separation, w_mul(closing, w_splat(BOUNCE_TIME_SLACK * solver->seconds))));
        lack[i] = w_add(closing, leaving_speed(solver, block, lane, closing, separation, gained));
        mass[i] = w_select(hit, w_div(ROW(points[i].mass), w_splat(solver->contact.mass_scale)), w_zero());
        until = w_select(hit, w_min(w_div(separation, closing), until), until);
        SET_ROW(closing[i], w_select(hit, w_max(closing, ROW(closing[i])), ROW(closing[i])));
        w_store(rows->min_speeds[i] + lane, w_select(hit, w_sub(lack[i], closing), w_splat(-NO_SEPARATION)));
        total = w_add(total, mass[i]);
    }
    Mask hit = w_greater(total, w_zero());
    if (!m_bits(hit)) return false;
    solve_bounce(block, lane, lack, mass, impulses);
    Wide3 pressed = sum_of_points(block, lane, form, impulses);
    SET_ROW(impulse, w_select(hit, w_add(ROW(impulse), pressed.x), ROW(impulse)));
    BothSides after = after_impulse(block, lane, before, w3_scale(axes.x, pressed.x), tilting_impulse(axes, pressed));
    Wide3 slip = w3_scale(relative_velocity(block, lane, form, after.a, after.b).linear, w_negate(ROW(friction_mass)));
    Wide x = w3_dot(slip, axes.y), y = w3_dot(slip, axes.z);
    limit_pair(&x, &y, w_mul(pressed.x, ROW(friction)));
    after = after_impulse(block, lane, after, axes_apply(axes, (Wide3){w_zero(), x, y}), w3_zero());
    // Between two dynamic bodies, moving back could put one inside the last that knocked it.
    until = w_select(a_is_dynamic(block, lane, form), w_zero(), until);
    apply_bounces(solver, block, lane, before, after, until, hit);
    // Or a body that is knocked down again within the substep would move back once more for each hit.
    Wide moved = w_select(hit, w_mul(w3_dot(w3_sub(after.b.linear, before.b.linear), axes.x), until), w_zero());
    for (uint32_t i = 0; i < form.points; i++) SET_ROW(points[i].separation, w_sub(ROW(points[i].separation), moved));
    return true;
}

#endif
