// Bounces. A hit that is due within a substep is answered before that substep is solved, one contact at a time by
// Newton's rule. No such answer can add energy, and a knock passes down a row of balls as it should.
#ifndef DYNAMICS_CONTACTS_RESTITUTION_INL
#define DYNAMICS_CONTACTS_RESTITUTION_INL

#include "dynamics/contacts/contact_rows.wide.h"

// Sweeps over one contact's points: enough for the corners of a box that lands flat to leave together. And over a
// patch's contacts: the most balls that a knock passes in one substep.
enum { BOUNCE_POINT_SWEEPS = 12, BOUNCE_ROUNDS = 16 };

ALWAYS_INLINE Mask is_bouncing(const ContactBlock *block, uint32_t lane, Wide closing) {
    return m_and(w_greater(ROW(bounce), w_zero()), w_greater_equal(closing, w_splat(RESTITUTION_THRESHOLD)));
}

// Gravity acts at the start of a substep, so a body that turns early in one would leave higher than it came.
ALWAYS_INLINE Wide leaving_speed(const Solver *solver, const ContactBlock *block, uint32_t lane, Wide closing,
                                 Wide separation) {
    Wide gain = w_mul(ROW(falling), w_sub_mul(w_add(separation, separation), closing, w_splat(solver->seconds)));
    Wide square = w_sub_mul(w_mul(closing, closing), w_max(gain, w_zero()), w_splat(2));
    return w_mul(ROW(bounce), w_sqrt(w_max(square, w_zero())));
}

static void friction_in_bounce(const ContactBlock *block, uint32_t lane, ContactForm form, Wide normal_impulse) {
    WideVelocity a = gather_a(block, lane, form), b = gather_velocity(&block->lanes, 1, lane);
    WideAxes axes = contact_axes(block, lane);
    Wide3 slip = w3_scale(relative_velocity(block, lane, form, a, b).linear, w_negate(ROW(friction_mass)));
    Wide x = w3_dot(slip, axes.y), y = w3_dot(slip, axes.z);
    limit_pair(&x, &y, w_mul(normal_impulse, ROW(friction)));
    apply_contact(block, lane, form, a, b, axes_apply(axes, (Wide3){w_zero(), x, y}), NULL);
}

// A bounce happens once, so the next substep's warm start must not repeat it. The body also moves back along its
// change of velocity for the seconds until the hit, so that it turns at the surface.
static void keep_bounce_once(const Partition *partition, const Lanes *lanes, uint32_t side, uint32_t lane,
                             WideVelocity before, Wide seconds, uint32_t hits) {
    WideVelocity change = velocity_minus(gather_velocity(lanes, side, lane), before);
    float rows[3][3][BLOCK];
    w3_store(rows[0], 0, change.linear);
    w3_store(rows[1], 0, change.angular);
    w3_store(rows[2], 0, w3_scale(change.linear, seconds));
    for (; hits; hits &= hits - 1) {
        uint32_t i = lowest_bit(hits);
        SolverBody *body = (SolverBody *)lanes->solver_bodies[side][lane + i];
        float *unconstrained = partition->forces[body - partition->bodies].unconstrained;
        for (uint32_t k = 0; k < 3; k++) {
            unconstrained[k] += rows[0][k][i];
            unconstrained[k + VELOCITY_FLOATS / 2] += rows[1][k][i];
        }
        body->translation = v3_sub(body->translation, v3(rows[2][0][i], rows[2][1][i], rows[2][2][i]));
    }
}

// Points close together are slow to converge, and impulses that overshoot on the whole would add energy.
static void trim_overshoot(const ContactBlock *block, uint32_t lane, uint32_t points, const Wide *lack,
                           const Wide *mass, Wide *impulses) {
    Wide wanted = w_zero(), caused = w_zero();
    for (uint32_t i = 0; i < points; i++) {
        Wide speed = w_mul(impulses[i], w_inverse_or_zero(mass[i]));
        for (uint32_t k = 0; k < i; k++)
            speed = w_add_mul(speed, ROW(point_from_point[point_pair(i, k)]), w_add(impulses[k], impulses[k]));
        wanted = w_add_mul(wanted, impulses[i], lack[i]);
        caused = w_add_mul(caused, impulses[i], speed);
    }
    Wide share = w_clamp(w_mul(wanted, w_inverse_or_zero(caused)), w_zero(), w_splat(1));
    for (uint32_t i = 0; i < points; i++) impulses[i] = w_mul(impulses[i], share);
}

// Gives whether any lane bounced.
static bool bounce_lanes(const Solver *solver, const Partition *partition, ContactBlock *block, uint32_t lane,
                         ContactForm form) {
    WideVelocity a = gather_a(block, lane, form), b = gather_velocity(&block->lanes, 1, lane);
    Wide3 speeds = normal_coordinates(contact_axes(block, lane), relative_velocity(block, lane, form, a, b));
    Wide lack[MANIFOLD_POINTS], mass[MANIFOLD_POINTS], impulses[MANIFOLD_POINTS] = {0}, total = w_zero(),
                                                       until = w_splat(solver->seconds);
    for (uint32_t i = 0; i < form.points; i++) {
        Wide closing = w_negate(at_point(block, lane, form, i, speeds)),
             separation = w_max(ROW(points[i].separation), w_zero());
        Mask hit =
            m_and(is_bouncing(block, lane, closing), w_less(separation, w_mul(closing, w_splat(solver->seconds))));
        lack[i] = w_add(closing, leaving_speed(solver, block, lane, closing, separation));
        mass[i] = w_select(hit, w_div(ROW(points[i].mass), w_splat(solver->contact.mass_scale)), w_zero());
        until = w_select(hit, w_min(w_div(separation, closing), until), until);
        SET_ROW(points[i].closing, w_select(hit, w_max(closing, ROW(points[i].closing)), ROW(points[i].closing)));
        total = w_add(total, mass[i]);
    }
    uint32_t hits = m_bits(w_greater(total, w_zero()));
    if (!hits) return false;
    for (uint32_t sweep = 0; sweep < (form.points > 1 ? BOUNCE_POINT_SWEEPS : 1); sweep++) {
        for (uint32_t i = 0; i < form.points; i++) {
            Wide left = lack[i];
            for (uint32_t k = 0; k < form.points; k++)
                if (k != i)
                    left =
                        w_sub_mul(left, ROW(point_from_point[point_pair(max_u32(i, k), min_u32(i, k))]), impulses[k]);
            impulses[i] = w_max(w_mul(mass[i], left), w_zero());
        }
    }
    if (form.points > 1) trim_overshoot(block, lane, form.points, lack, mass, impulses);
    Mask hit = w_greater(total, w_zero());
    total = w_zero();
    for (uint32_t i = 0; i < form.points; i++) total = w_add(total, impulses[i]);
    SET_ROW(impulse, w_add(ROW(impulse), total));
    apply_normal_impulses(block, lane, form, a, b, impulses);
    friction_in_bounce(block, lane, form, total);
    // The other lanes keep their very bits, as they would if no lane in their register had bounced.
    for (uint32_t side = !form.two_sided; side < 2; side++) {
        WideVelocity before = side ? b : a, after = gather_velocity(&block->lanes, side, lane);
        scatter_velocity(
            &block->lanes, side, lane,
            (WideVelocity){w3_select(hit, after.linear, before.linear), w3_select(hit, after.angular, before.angular)});
        // Between two dynamic bodies, moving back could put one inside the last that knocked it.
        keep_bounce_once(partition, &block->lanes, side, lane, before,
                         w_select(a_is_dynamic(block, lane, form), w_zero(), until), hits);
    }
    return true;
}

static void bounce_partition(const Solver *solver, const Partition *partition) {
    bool bounced = true;
    for (uint32_t round = 0; bounced && round < BOUNCE_ROUNDS; round++) {
        bounced = false;
        for (ContactBlock *block = partition->contacts; block < partition->contacts_end;
             block = contact_block_after(block)) {
            ContactForm form = {block->lanes.points, block->lanes.two_sided};
            for (uint32_t lane = 0; block->lanes.bounces && lane < block->lanes.count; lane += LANES)
                bounced |= bounce_lanes(solver, partition, block, lane, form);
        }
    }
}

#endif
