// The two passes over a block of contacts in each substep. Each is a long chain of sums that wait for each other, so it
// goes in stages, and the processor overlaps one register's stage with the next register's.
#ifndef DYNAMICS_CONTACTS_SUBSTEP_INL
#define DYNAMICS_CONTACTS_SUBSTEP_INL

#include "dynamics/contacts/bounce_rounds.inl"

// All the points at once, as if none could lift off. `wanted` is what each would take alone. Gives the lanes in
// which none does lift off.
ALWAYS_INLINE Mask solve_points_together(const ContactBlock *block, uint32_t lane, ContactForm form, const Wide *wanted,
                                         Wide *changes) {
    Wide impulses[CONTACT_POINTS];
    UNROLL for (uint32_t i = 0; i < form.points; i++) {
        Wide terms[CONTACT_POINTS];
        UNROLL for (uint32_t k = 0; k < form.points; k++) terms[k] =
            w_mul(wanted[k], ROW(point_masses[lower_triangle(i, k)]));
        changes[i] = sum_over_points(form, terms);
        impulses[i] = w_add(ROW(points[i].normal_impulse), changes[i]);
    }
    return w_greater_equal(least_over_points(form, impulses), w_zero());
}

// The speed at which a point in overlap is pushed out, less what it gives way by. With no load that is quick. Under a
// load it is slow, and builds up whatever force that takes, though not within the depth to which it is wedged.
ALWAYS_INLINE Wide spring_speed(const Solver *solver, const ContactBlock *block, uint32_t lane, uint32_t i,
                                bool shallow) {
    const float slowing = MAX_DEPENETRATION_SPEED * (CONTACT_STIFFNESS + CONTACT_DAMPING) / DEPENETRATION_ACCELERATION;
    Wide give = w_mul(ROW(points[i].normal_impulse), ROW(points[i].compliance));
    Wide spring = w_mul(ROW(points[i].separation), w_splat(-solver->contact.rate));
    if (shallow) return w_sub(spring, give);
    Wide gentle = w_sub_mul(w_splat(MAX_DEPENETRATION_SPEED), give, w_splat(slowing * solver->rate));
    Wide loaded =
        w_min(w_add(w_max(give, w_zero()), loaded_parting_speed(solver, spring)), w_splat(MAX_LOADED_SPRING_SPEED));
    if (block->lanes.options & LANES_WEDGED)
        loaded = w_min(loaded, w_sub_mul(spring, ROW(wedged_depth), w_splat(solver->contact.rate)));
    return w_sub(w_min(spring, w_max(gentle, loaded)), give);
}

// Whether spring_speed would be just the springs' own, as it is for all that rests.
ALWAYS_INLINE bool is_shallow(const Solver *solver, const ContactBlock *block, uint32_t lane, ContactForm form) {
    Wide separations[CONTACT_POINTS];
    UNROLL for (uint32_t i = 0; i < form.points; i++) separations[i] = ROW(points[i].separation);
    Wide spring = w_mul(least_over_points(form, separations), w_splat(-solver->contact.rate));
    return !(solver->refinement | (block->lanes.options & LANES_WEDGED) |
             m_bits(w_greater(spring, w_splat(LOADED_DEPENETRATION_SPEED))));
}

ALWAYS_INLINE void limit_kinematic_push(const ContactBlock *block, uint32_t lane, ContactForm form, Wide *changes) {
    Wide impulses[CONTACT_POINTS];
    UNROLL for (uint32_t i = 0; i < form.points; i++) impulses[i] = w_add(ROW(points[i].normal_impulse), changes[i]);
    Wide total = sum_over_points(form, impulses);
    Mask spent = w_greater(total, ROW(max_impulse));
    if (!m_bits(spent)) return;
    Wide excess = w_sub(w_splat(1), w_div(ROW(max_impulse), total));
    UNROLL for (uint32_t i = 0; i < form.points; i++) changes[i] =
        w_select(spent, w_sub_mul(changes[i], impulses[i], excess), changes[i]);
}

// What a register of contacts carries from one stage of a pass to the next.
typedef struct ContactPass {
    Wide lacking[CONTACT_POINTS];  // the speed that each point must gain
    Wide changes[CONTACT_POINTS];  // of the points' impulses
    Wide3 pressed;                 // the same in normal coordinates
    Mask solved;                   // all the points at once
    Wide spin, slip[2];            // about the normal, and along the tangents
    Wide total, twist, sliding[2]; // the normal impulse, and the changes of friction
} ContactPass;

// A point that is apart may close its gap in the substep.
ALWAYS_INLINE Wide gap_speed(const Solver *solver, Wide separation) {
    return w_mul(separation, w_splat(-solver->rate));
}

// To push overlaps apart.
ALWAYS_INLINE void find_soft_speeds(const Solver *solver, const ContactBlock *block, uint32_t lane, ContactForm form,
                                    bool shallow, Wide3 speeds, Wide *lacking) {
    UNROLL for (uint32_t i = 0; i < form.points; i++) {
        Wide separation = ROW(points[i].separation);
        Wide least = w_select(w_greater(separation, w_zero()), gap_speed(solver, separation),
                              spring_speed(solver, block, lane, i, shallow));
        lacking[i] = w_sub(least, at_point(block, lane, form, i, speeds));
    }
}

// Only to stop them growing.
ALWAYS_INLINE void find_rigid_speeds(const Solver *solver, const ContactBlock *block, uint32_t lane, ContactForm form,
                                     Wide3 speeds, Wide *lacking) {
    UNROLL for (uint32_t i = 0; i < form.points; i++) {
        Wide separation = ROW(points[i].separation), least = gap_speed(solver, w_max(separation, w_zero()));
        Wide speed = at_point(block, lane, form, i, speeds);
        // What is about to bounce keeps its speed until it does.
        if (block->lanes.options & LANES_BOUNCE)
            least = w_select(m_and(is_bouncing(block, lane, w_negate(speed)), w_greater(separation, w_zero())),
                             w_splat(-NO_SEPARATION), least);
        // What a heavy body has pressed into a light one must not spring back.
        lacking[i] = w_sub_mul(w_sub(least, speed), w_max(w_sub(speed, w_splat(UNLOADING_SPEED)), w_zero()),
                               w_splat(UNLOADING_GAIN));
    }
}

ALWAYS_INLINE void sweep_points(const ContactBlock *block, uint32_t lane, ContactForm form, ContactPass *pass) {
    Wide swept[CONTACT_POINTS];
    UNROLL for (uint32_t i = 0; i < form.points; i++) {
        Wide lacking = pass->lacking[i];
        UNROLL for (uint32_t k = 0; k < i; k++) lacking =
            w_sub_mul(lacking, ROW(point_from_point[below_diagonal(i, k)]), swept[k]);
        swept[i] = w_max(w_mul(ROW(points[i].mass), lacking), w_negate(ROW(points[i].normal_impulse)));
        pass->changes[i] = form.points > 1 ? w_select(pass->solved, pass->changes[i], swept[i]) : swept[i];
    }
}

// Points that all bear are solved exactly, which is what keeps stacks straight. The rest get a sweep of Gauss-Seidel.
ALWAYS_INLINE void solve_points(ContactBlock *block, ContactForm form, ContactPass *passes) {
    if (form.points > 1) {
        EACH_PASS(ContactPass, pass, passes) {
            Wide changes[CONTACT_POINTS];
            pass->solved = solve_points_together(block, lane, form, pass->lacking, changes);
            UNROLL for (uint32_t i = 0; i < form.points; i++) pass->changes[i] = changes[i];
        }
    }
    EACH_PASS(ContactPass, pass, passes) {
        if (form.points == 1 || m_bits(pass->solved) != (1U << LANES) - 1) sweep_points(block, lane, form, pass);
        if (block->lanes.options & LANES_KINEMATIC) limit_kinematic_push(block, lane, form, pass->changes);
        UNROLL for (uint32_t i = 0; i < form.points; i++)
            SET_ROW(points[i].normal_impulse, w_add(ROW(points[i].normal_impulse), pass->changes[i]));
        pass->pressed = sum_of_points(block, lane, form, pass->changes);
    }
}

ALWAYS_INLINE void start_pushing(const Solver *solver, const ContactBlock *block, uint32_t lane, ContactForm form,
                                 ContactPass *pass) {
    WideVelocity a = gather_a(block, lane, form), b = gather_velocity(&block->lanes, 1, lane);
    fetch_contact_rows(solver, block, lane, form, 0);
    fetch_contact_rows(solver, block, lane, form, 1);
    Wide3 speeds = normal_coordinates(contact_axes(block, lane), relative_velocity(block, lane, form, a, b));
    if (is_shallow(solver, block, lane, form))
        find_soft_speeds(solver, block, lane, form, true, speeds, pass->lacking);
    else
        find_soft_speeds(solver, block, lane, form, false, speeds, pass->lacking);
    if (!block->lanes.exact) return;
    UNROLL for (uint32_t i = 0; i < form.points; i++) pass->lacking[i] =
        w_select(lanes_from_bits(block->lanes.exact >> lane), w_zero(), pass->lacking[i]);
}

ALWAYS_INLINE void finish_pushing(const Solver *solver, const ContactBlock *block, uint32_t lane, ContactForm form,
                                  const ContactPass *pass) {
    fetch_contact_rows(solver, block, lane, form, 2);
    fetch_contact_rows(solver, block, lane, form, 3);
    WideAxes axes = contact_axes(block, lane);
    Wide3 tilting = tilting_impulse(axes, pass->pressed);
    apply_contact(block, lane, form, w3_scale(axes.x, pass->pressed.x), form.points > 1 ? &tilting : NULL);
}

ALWAYS_INLINE void push_contacts_apart(const Solver *solver, ContactBlock *block, ContactForm form) {
    ContactPass passes[BLOCK / LANES];
    EACH_PASS(ContactPass, pass, passes) start_pushing(solver, block, lane, form, pass);
    solve_points(block, form, passes);
    EACH_PASS(ContactPass, pass, passes) finish_pushing(solver, block, lane, form, pass);
}

ALWAYS_INLINE WideVelocity gather_displacement(const Lanes *lanes, uint32_t side, uint32_t lane) {
    return velocity_of(GATHER8(lanes->solver_bodies[side] + lane, SolverBody, translation, rotation));
}

// To first order, which is also right for a round shape that rolls its contact point away.
ALWAYS_INLINE void update_separations(ContactBlock *block, uint32_t lane, ContactForm form) {
    WideVelocity b = gather_displacement(&block->lanes, 1, lane),
                 a = form.two_sided ? gather_displacement(&block->lanes, 0, lane) : b;
    Wide3 opening = normal_coordinates(contact_axes(block, lane), relative_velocity(block, lane, form, a, b));
    UNROLL for (uint32_t i = 0; i < form.points; i++)
        SET_ROW(points[i].separation, w_add(ROW(points[i].first_separation), at_point(block, lane, form, i, opening)));
}

ALWAYS_INLINE Wide solve_twist(ContactBlock *block, uint32_t lane, ContactForm form, Wide speed, Wide total_impulse) {
    Wide grip = w_mul(ROW(points[0].normal_impulse), ROW(points[0].reach)), twist = ROW(twist);
    UNROLL for (uint32_t i = 1; i < form.points; i++) grip =
        w_add_mul(grip, ROW(points[i].normal_impulse), ROW(points[i].reach));
    Wide limit = w_mul(grip, ROW(friction));
    if (block->lanes.options & LANES_ROLL) limit = w_add_mul(limit, total_impulse, ROW(rolling_resistance));
    Wide next = w_clamp(w_sub_mul(twist, ROW(twist_mass), speed), w_negate(limit), limit);
    SET_ROW(twist, next);
    return w_sub(next, twist);
}

ALWAYS_INLINE void start_relaxing(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form,
                                  ContactPass *pass) {
    fetch_contact_rows(solver, block, lane, form, 0);
    update_separations(block, lane, form);
    fetch_contact_rows(solver, block, lane, form, 1);
    WideVelocity a = gather_a(block, lane, form), b = gather_velocity(&block->lanes, 1, lane);
    WideVelocity relative = relative_velocity(block, lane, form, a, b);
    WideAxes axes = contact_axes(block, lane);
    pass->slip[0] = w3_dot(relative.linear, axes.y);
    pass->slip[1] = w3_dot(relative.linear, axes.z);
    if (form.points > 1) pass->spin = w3_dot(relative.angular, axes.x);
    find_rigid_speeds(solver, block, lane, form, normal_coordinates(axes, relative), pass->lacking);
}

// Solves the twist, and finds the slip that is left after that and the points' impulses.
ALWAYS_INLINE void update_slip(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form,
                               ContactPass *pass) {
    fetch_contact_rows(solver, block, lane, form, 2);
    Wide3 pressed = pass->pressed;
    Wide total = pass->total = total_normal_impulse(block, lane, form);
    SET_ROW(impulse, w_add(ROW(impulse), total));
    Wide slip_x = w_add_mul(pass->slip[0], ROW(slip_from_normal[0]), pressed.x);
    Wide slip_y = w_add_mul(pass->slip[1], ROW(slip_from_normal[1]), pressed.x);
    if (block->lanes.options & LANES_CONVEY) {
        slip_x = w_sub(slip_x, ROW(surface_velocity[0]));
        slip_y = w_sub(slip_y, ROW(surface_velocity[1]));
    }
    if (form.points > 1) {
        Wide spin = w_add(pass->spin, w3_dot(ROW3(twist_from_normal), pressed));
        Wide3 turned = {solve_twist(block, lane, form, spin, total), pressed.y, pressed.z};
        pass->twist = turned.x;
        slip_x = w_add(slip_x, w3_dot(ROW3(slip_from_angular[0]), turned));
        slip_y = w_add(slip_y, w3_dot(ROW3(slip_from_angular[1]), turned));
    }
    pass->slip[0] = slip_x;
    pass->slip[1] = slip_y;
}

ALWAYS_INLINE void solve_sliding(ContactBlock *block, uint32_t lane, ContactPass *pass) {
    Wide friction_x = ROW(friction_impulses[0]), friction_y = ROW(friction_impulses[1]);
    Wide next_x = w_sub_mul(friction_x, ROW(friction_mass), pass->slip[0]),
         next_y = w_sub_mul(friction_y, ROW(friction_mass), pass->slip[1]);
    limit_pair(&next_x, &next_y, w_mul(pass->total, ROW(friction)));
    SET_ROW(friction_impulses[0], next_x);
    SET_ROW(friction_impulses[1], next_y);
    pass->sliding[0] = w_sub(next_x, friction_x);
    pass->sliding[1] = w_sub(next_y, friction_y);
}

ALWAYS_INLINE void finish_relaxing(const Solver *solver, const ContactBlock *block, uint32_t lane, ContactForm form,
                                   const ContactPass *pass) {
    fetch_contact_rows(solver, block, lane, form, 3);
    WideAxes axes = contact_axes(block, lane);
    Wide3 turning = w3_zero();
    if (form.points > 1) turning = w3_add_scaled(tilting_impulse(axes, pass->pressed), axes.x, pass->twist);
    Wide3 impulse = axes_apply(axes, (Wide3){pass->pressed.x, pass->sliding[0], pass->sliding[1]});
    apply_contact(block, lane, form, impulse, form.points > 1 ? &turning : NULL);
}

ALWAYS_INLINE void relax_contacts(const Solver *solver, ContactBlock *block, ContactForm form) {
    ContactPass passes[BLOCK / LANES];
    EACH_PASS(ContactPass, pass, passes) start_relaxing(solver, block, lane, form, pass);
    solve_points(block, form, passes);
    EACH_PASS(ContactPass, pass, passes) update_slip(solver, block, lane, form, pass);
    EACH_PASS(ContactPass, pass, passes) solve_sliding(block, lane, pass);
    EACH_PASS(ContactPass, pass, passes) finish_relaxing(solver, block, lane, form, pass);
}

static void resist_rolling(ContactBlock *block, uint32_t lane, ContactForm form) {
    WideVelocity a = gather_a(block, lane, form), b = gather_velocity(&block->lanes, 1, lane);
    WideAxes axes = contact_axes(block, lane);
    Wide3 spin = w3_sub(b.angular, a.angular);
    Wide roll_x = ROW(rolling_impulses[0]), roll_y = ROW(rolling_impulses[1]);
    Wide next_x = w_sub_mul(roll_x, ROW(rolling_mass), w3_dot(spin, axes.y));
    Wide next_y = w_sub_mul(roll_y, ROW(rolling_mass), w3_dot(spin, axes.z));
    limit_pair(&next_x, &next_y, w_mul(total_normal_impulse(block, lane, form), ROW(rolling_resistance)));
    SET_ROW(rolling_impulses[0], next_x);
    SET_ROW(rolling_impulses[1], next_y);
    Wide3 turning = w3_add_scaled(w3_scale(axes.y, w_sub(next_x, roll_x)), axes.z, w_sub(next_y, roll_y));
    apply_contact(block, lane, form, w3_zero(), &turning);
}

#endif
