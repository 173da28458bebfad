// The passes over contacts.
#include "dynamics/contact_finish.wide.h"
#include "dynamics/contact_prepare.wide.h"

// One Gauss-Seidel sweep over the points. Soft, it pushes overlaps apart; otherwise it only stops them growing.
ALWAYS_INLINE void solve_points(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form, bool soft,
                                Wide3 speeds, Wide *changes) {
    UNROLL for (uint32_t i = 0; i < form.points; i++) {
        Wide gap = ROW(points[i].gap), load = ROW(points[i].load), mass = ROW(points[i].mass), kept = load;
        Wide allowed = w_mul(w_max(gap, w_zero()), w_all(solver->rate));
        if (soft) {
            Mask open = w_greater(gap, w_zero());
            Wide share = w_select(open, w_all(1), ROW(share));
            allowed = w_select(open, allowed, w_max(w_mul(gap, ROW(rate)), w_all(-MOST_PARTING_SPEED)));
            mass = w_mul(mass, share), kept = w_mul(load, share);
        }
        Wide speed = w_add(at_point(block, lane, form, i, speeds), allowed);
        UNROLL for (uint32_t k = 0; k < i; k++) speed = w_add_mul(speed, point_coupling(block, lane, i, k), changes[k]);
        Wide next = w_max(w_sub_mul(kept, mass, speed), w_zero());
        changes[i] = w_sub(next, load);
        SET_ROW(points[i].load, next);
    }
}

ALWAYS_INLINE void push_contacts_apart(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form) {
    WideTwist a = gather_a(block, lane, form), b = gather_twist(&block->lanes, 1, lane);
    Wide changes[MANIFOLD_POINTS];
    solve_points(solver, block, lane, form, true,
                 normal_coordinates(contact_axes(block, lane), relative_twist(block, lane, form, a, b)), changes);
    apply_loads(block, lane, form, a, b, changes);
}

ALWAYS_INLINE WideTwist gather_displacement(const Lanes *lanes, uint32_t side, uint32_t lane) {
    float *const *rows = lanes->solver_bodies[side] + lane;
    Wide3 half_turn = w3_of(GATHER(rows, SolverBody, turn));
    return (WideTwist){w3_of(GATHER(rows, SolverBody, travel)), w3_add(half_turn, half_turn)};
}

// To first order, which is also right for a round shape that rolls its contact point away.
ALWAYS_INLINE void update_gaps(ContactBlock *block, uint32_t lane, ContactForm form) {
    WideTwist b = gather_displacement(&block->lanes, 1, lane),
              a = form.two_sided ? gather_displacement(&block->lanes, 0, lane) : b;
    Wide3 opening = normal_coordinates(contact_axes(block, lane), relative_twist(block, lane, form, a, b));
    UNROLL for (uint32_t i = 0; i < form.points; i++)
        SET_ROW(points[i].gap, w_add(ROW(points[i].first_gap), at_point(block, lane, form, i, opening)));
}

// Shortens the pair (x, y) to `limit`, so that friction is the same in every direction.
ALWAYS_INLINE void limit_pair(Wide *x, Wide *y, Wide limit) {
    Wide length = w_sqrt(w_add_mul(w_mul(*x, *x), *y, *y));
    Wide scale = w_min(w_div(limit, w_max(length, w_all(1e-18F))), w_all(1));
    *x = w_mul(*x, scale), *y = w_mul(*y, scale);
}

ALWAYS_INLINE Wide solve_twist(ContactBlock *block, uint32_t lane, ContactForm form, Wide speed, Wide total_load) {
    Wide grip = w_mul(ROW(points[0].load), ROW(points[0].reach)), twist = ROW(twist);
    UNROLL for (uint32_t i = 1; i < form.points; i++) grip = w_add_mul(grip, ROW(points[i].load), ROW(points[i].reach));
    Wide limit = w_mul(grip, ROW(friction));
    if (block->lanes.rolls) limit = w_add_mul(limit, total_load, ROW(rolling_resistance));
    Wide next = w_clamp(w_sub_mul(twist, ROW(twist_mass), speed), w_negate(limit), limit);
    SET_ROW(twist, next);
    return w_sub(next, twist);
}

ALWAYS_INLINE Wide total_load_of(const ContactBlock *block, uint32_t lane, ContactForm form) {
    Wide total = ROW(points[0].load);
    UNROLL for (uint32_t i = 1; i < form.points; i++) total = w_add(total, ROW(points[i].load));
    return total;
}

ALWAYS_INLINE void relax_contacts(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form) {
    update_gaps(block, lane, form);
    WideTwist a = gather_a(block, lane, form), b = gather_twist(&block->lanes, 1, lane);
    WideTwist relative = relative_twist(block, lane, form, a, b);
    WideAxes axes = contact_axes(block, lane);
    Wide changes[MANIFOLD_POINTS];
    solve_points(solver, block, lane, form, false, normal_coordinates(axes, relative), changes);
    Wide3 pressed = sum_of_points(block, lane, form, changes), turning = w3_zero();
    Wide total = total_load_of(block, lane, form);
    SET_ROW(impulse, w_add(ROW(impulse), total));

    Wide slip_x = w_add_mul(w3_dot(relative.linear, axes.y), ROW(rub_from_load[0]), pressed.x);
    Wide slip_y = w_add_mul(w3_dot(relative.linear, axes.z), ROW(rub_from_load[1]), pressed.x);
    if (form.points > 1) {
        Wide spin = w_add(w3_dot(relative.angular, axes.x), w3_dot(ROW3(twist_from_load), pressed));
        Wide3 turned = {solve_twist(block, lane, form, spin, total), pressed.y, pressed.z};
        slip_x = w_add(slip_x, w3_dot(ROW3(rub_from_turn[0]), turned));
        slip_y = w_add(slip_y, w3_dot(ROW3(rub_from_turn[1]), turned));
        turning = w3_add_scaled(tilting_impulse(axes, pressed), axes.x, turned.x);
    }
    Wide rub_x = ROW(rubs[0]), rub_y = ROW(rubs[1]);
    Wide next_x = w_sub_mul(rub_x, ROW(rub_mass), slip_x), next_y = w_sub_mul(rub_y, ROW(rub_mass), slip_y);
    limit_pair(&next_x, &next_y, w_mul(total, ROW(friction)));
    SET_ROW(rubs[0], next_x), SET_ROW(rubs[1], next_y);
    Wide3 impulse = axes_apply(axes, (Wide3){pressed.x, w_sub(next_x, rub_x), w_sub(next_y, rub_y)});
    apply_contact(block, lane, form, a, b, impulse, form.points > 1 ? &turning : NULL);
}

static void resist_rolling(ContactBlock *block, uint32_t lane, ContactForm form) {
    WideTwist a = gather_a(block, lane, form), b = gather_twist(&block->lanes, 1, lane);
    WideAxes axes = contact_axes(block, lane);
    Wide3 spin = w3_sub(b.angular, a.angular);
    Wide roll_x = ROW(rolls[0]), roll_y = ROW(rolls[1]);
    Wide next_x = w_sub_mul(roll_x, ROW(roll_mass), w3_dot(spin, axes.y));
    Wide next_y = w_sub_mul(roll_y, ROW(roll_mass), w3_dot(spin, axes.z));
    limit_pair(&next_x, &next_y, w_mul(total_load_of(block, lane, form), ROW(rolling_resistance)));
    SET_ROW(rolls[0], next_x), SET_ROW(rolls[1], next_y);
    Wide3 turning = w3_add_scaled(w3_scale(axes.y, w_sub(next_x, roll_x)), axes.z, w_sub(next_y, roll_y));
    apply_contact(block, lane, form, a, b, w3_zero(), &turning);
}

ALWAYS_INLINE void run_contact_block(const Solver *solver, ContactBlock *block, ContactForm form) {
    uint32_t count = block->lanes.count;
    if (solver->pass == PASS_SOLVE)
        for (uint32_t lane = 0; lane < count; lane += LANES) push_contacts_apart(solver, block, lane, form);
    else if (solver->pass == PASS_RELAX)
        for (uint32_t lane = 0; lane < count; lane += LANES) relax_contacts(solver, block, lane, form);
    else if (solver->pass == PASS_PREPARE)
        for (uint32_t lane = 0; lane < count; lane += LANES) prepare_contacts(solver, block, lane, form);
    else
        for (uint32_t lane = 0; lane < count; lane += LANES) store_contacts(solver, block, lane, form);
}

ALWAYS_INLINE void run_contact_sides(const Solver *solver, ContactBlock *block, uint32_t points) {
    if (block->lanes.two_sided)
        run_contact_block(solver, block, (ContactForm){points, true});
    else
        run_contact_block(solver, block, (ContactForm){points, false});
}

void WIDE(solve_contacts)(const Solver *solver, const Patch *patch) {
    ContactBlock *end = patch->contacts + patch->group->block_counts[CONTACT_BLOCKS];
    for (ContactBlock *block = patch->contacts; block < end; block++) {
        Lanes *lanes = &block->lanes;
        if (solver->pass == PASS_PREPARE) note_contact_options(lanes);
        ContactForm form = {lanes->points, lanes->two_sided};
        if (solver->pass == PASS_FINISH && lanes->bounces)
            for (uint32_t lane = 0; lane < lanes->count; lane += LANES) bounce_contacts(solver, block, lane, form);
        if (form.points == 1)
            run_contact_sides(solver, block, 1);
        else if (form.points == 2)
            run_contact_sides(solver, block, 2);
        else
            run_contact_sides(solver, block, MANIFOLD_POINTS);
        if (solver->pass == PASS_RELAX && lanes->rolls)
            for (uint32_t lane = 0; lane < lanes->count; lane += LANES) resist_rolling(block, lane, form);
    }
}
