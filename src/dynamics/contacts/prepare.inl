// Reads contacts into a block, works out their masses, and applies the last step's impulses.
#ifndef DYNAMICS_CONTACTS_PREPARE_INL
#define DYNAMICS_CONTACTS_PREPARE_INL

#include "dynamics/contacts/contact_rows.wide.h"

ALWAYS_INLINE uint32_t option_if_any(Wide value, uint32_t option) {
    return m_bits(w_greater(w_abs(value), w_zero())) ? option : 0;
}

// Reads what few blocks have, and notes which of it this one needs.
static void load_unusual_contacts(const Solver *solver, ContactBlock *block) {
    Lanes *lanes = &block->lanes;
    const float *rows[BLOCK];
    for (uint32_t lane = 0; lane < BLOCK; lane++)
        rows[lane] = (const float *)(lane < lanes->count ? extras_of_lane(solver, lanes, lane) : &NO_EXTRAS);
    EACH_REGISTER(lane, lanes->count) {
        Wide4 rolling = GATHER_WITH(rows + lane, ContactExtras, rolling_impulses, wedged_depth),
              surface = w_gather4(rows + lane, FLOAT_BEFORE(ContactExtras, rolling_resistance, surface_velocity, 2));
        Wide restitution = GATHER_WITH(lanes->records + lane, Contact, arm_a, restitution).w;
        SET_ROW(restitution, restitution);
        SET_ROW(wedged_depth, rolling.w);
        SET_ROW(surface_velocity[0], surface.z);
        SET_ROW(surface_velocity[1], surface.w);
        lanes->options |= option_if_any(restitution, LANES_BOUNCE) | option_if_any(rolling.w, LANES_WEDGED) |
                          option_if_any(w_max(w_abs(surface.z), w_abs(surface.w)), LANES_CONVEY);
        // Only a save that was tampered with has a single point that resists rolling.
        if (lanes->points == 1) continue;
        Wide scale = w_select(w_greater(rolling.z, w_zero()), w_splat(1 / solver->multiple), w_zero());
        SET_ROW(rolling_resistance, rolling.z);
        SET_ROW(rolling_impulses[0], w_mul(rolling.x, scale));
        SET_ROW(rolling_impulses[1], w_mul(rolling.y, scale));
        lanes->options |= option_if_any(rolling.z, LANES_ROLL);
    }
}

ALWAYS_INLINE void load_contact_points(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form) {
    float *const *records = block->lanes.records + lane;
    Wide8 places = GATHER8(records, Contact, x, y), states = GATHER8(records, Contact, separations, normal_impulses);
    Wide4 x = places.low, y = places.high, separations = states.low, normal_impulses = states.high;
    const Wide columns[CONTACT_POINTS][4] = {{x.x, y.x, separations.x, normal_impulses.x},
                                             {x.y, y.y, separations.y, normal_impulses.y},
                                             {x.z, y.z, separations.z, normal_impulses.z},
                                             {x.w, y.w, separations.w, normal_impulses.w}};
    UNROLL for (uint32_t i = 0; i < form.points; i++) {
        const Wide *point = columns[i];
        SET_ROW(points[i].first_separation, point[2]);
        SET_ROW(points[i].separation, point[2]);
        SET_ROW(points[i].normal_impulse, w_mul(point[3], w_splat(1 / solver->multiple)));
        if (form.points == 1) continue;
        SET_ROW(points[i].x, point[0]);
        SET_ROW(points[i].y, point[1]);
        SET_ROW(points[i].reach, w_sqrt(w_add_mul(w_mul(point[0], point[0]), point[1], point[1])));
    }
}

// Gives b's motion against a's as the step began.
ALWAYS_INLINE WideVelocity load_contacts(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form) {
    float *const *records = block->lanes.records + lane;
    Wide8 frame = GATHER8(records, Contact, normal, arm_a), rest = GATHER8(records, Contact, friction_impulses, arm);
    Wide4 normal = frame.low, arm = rest.high;
    // Along the two tangents, and about the normal.
    Wide3 friction_impulses = w3_scale(w3_of(rest.low), w_splat(1 / solver->multiple));
    SET_ROW3(normal, w3_of(normal));
    SET_ROW3(tangent, wide_contact_tangent(w3_of(normal)));
    SET_ROW3(b.arm, w3_of(arm));
    SET_ROW(friction, normal.w);
    SET_ROW(friction_impulses[0], friction_impulses.x);
    SET_ROW(friction_impulses[1], friction_impulses.y);
    SET_ROW(impulse, w_zero());
    if (form.points > 1) SET_ROW(twist, friction_impulses.z);
    load_contact_points(solver, block, lane, form);
    WideVelocity b = load_side_masses(solver, &block->b, block->lanes.solver_bodies[1] + lane, lane), a = b;
    if (form.two_sided) {
        SET_ROW3(a.arm, w3_of(frame.high));
        a = load_side_masses(solver, &block->a, block->lanes.solver_bodies[0] + lane, lane);
        for (uint32_t i = 0; block->lanes.hub && i < 6; i++) {
            Wide parts = w_splat((float)block->lanes.count);
            SET_ROW(a.inverse_inertia[i], w_mul(ROW(a.inverse_inertia[i]), parts));
            if (i < 3) SET_ROW(a.inverse_mass[i], w_mul(ROW(a.inverse_mass[i]), parts));
        }
    }
    return relative_velocity(block, lane, form, a, b);
}

// Enough in one substep to strike b's own blow, and to accelerate its whole island. Notes the most work of that.
static void set_kinematic_strength(const Solver *solver, ContactBlock *block) {
    const Lanes *lanes = &block->lanes;
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        block->max_impulse[lane] = 1e18F;
        if (lane >= lanes->count || !is_pushed_by_kinematic(lanes->constraints[lane])) continue;
        const Body *mover = body_of_side(solver, lanes, 0, lane), *pushed = body_of_side(solver, lanes, 1, lane);
        float closing = 0;
        for (uint32_t i = 0; i < lanes->points; i++) closing = max_f(closing, block->closing[i][lane]);
        float island_mass = island_of(&solver->sim->dynamics->work, lanes->constraints[lane]->b)->mass;
        block->max_impulse[lane] = pushed->mass * closing + island_mass * MAX_KINEMATIC_ACCELERATION * solver->seconds;
        solver->sim->dynamics->work.results.items[lanes->constraints[lane]->b].work +=
            block->max_impulse[lane] * (float)solver->substeps * v3_length(body_velocity_at(mover, pushed->centre));
    }
}

// How impulses along the contact's axes and about them change its motion. `linear` and `angular` are among the axes
// themselves; `turning[k]` is the spin, along the axes, from an impulse along axis k.
typedef struct ContactResponse {
    WideSymmetric linear, angular;
    Wide3 turning[3];
} ContactResponse;

ALWAYS_INLINE WideSymmetric add_products(WideSymmetric sum, WideAxes left, WideAxes right) {
    return (WideSymmetric){w_add(sum.xx, w3_dot(left.x, right.x)), w_add(sum.yy, w3_dot(left.y, right.y)),
                           w_add(sum.zz, w3_dot(left.z, right.z)), w_add(sum.xy, w3_dot(left.x, right.y)),
                           w_add(sum.xz, w3_dot(left.x, right.z)), w_add(sum.yz, w3_dot(left.y, right.z))};
}

ALWAYS_INLINE WideAxes ws_apply_each(WideSymmetric m, WideAxes v) {
    return (WideAxes){ws_apply(m, v.x), ws_apply(m, v.y), ws_apply(m, v.z)};
}

ALWAYS_INLINE WideAxes levers_of(Wide3 arm, WideAxes axes) {
    return (WideAxes){w3_cross(arm, axes.x), w3_cross(arm, axes.y), w3_cross(arm, axes.z)};
}

ALWAYS_INLINE ContactResponse contact_response(const ContactBlock *block, uint32_t lane, ContactForm form,
                                               WideAxes axes) {
    const WideSymmetric zero = {w_zero(), w_zero(), w_zero(), w_zero(), w_zero(), w_zero()};
    Wide3 mass = ROW3(b.inverse_mass);
    WideSymmetric inertia = side_inertia(&block->b, lane);
    WideAxes levers = levers_of(ROW3(b.arm), axes), spins = ws_apply_each(inertia, levers);
    WideSymmetric linear = add_products(zero, levers, spins);
    if (form.two_sided) {
        WideSymmetric other = side_inertia(&block->a, lane);
        levers = levers_of(ROW3(a.arm), axes);
        WideAxes more = ws_apply_each(other, levers);
        linear = add_products(linear, levers, more);
        spins = (WideAxes){w3_add(spins.x, more.x), w3_add(spins.y, more.y), w3_add(spins.z, more.z)};
        mass = w3_add(mass, ROW3(a.inverse_mass));
        inertia = ws_add(inertia, other);
    }
    linear = add_products(linear, axes, (WideAxes){w3_mul(mass, axes.x), w3_mul(mass, axes.y), w3_mul(mass, axes.z)});
    return (ContactResponse){
        linear,
        add_products(zero, axes, ws_apply_each(inertia, axes)),
        {axes_apply_back(axes, spins.x), axes_apply_back(axes, spins.y), axes_apply_back(axes, spins.z)}};
}

// One mass for both directions of a plane, so that a limited impulse points against the slip itself. It is that of
// the direction which gives most: the larger eigenvalue of the pair's matrix.
ALWAYS_INLINE Wide plane_mass(WideSymmetric m) {
    Wide half_difference = w_mul(w_sub(m.yy, m.zz), w_splat(0.5F));
    Wide spread = w_sqrt(w_add_mul(w_mul(half_difference, half_difference), m.yz, m.yz));
    return w_inverse_or_zero(w_add(w_mul(w_add(m.yy, m.zz), w_splat(0.5F)), spread));
}

// Gives the point's entry in the mass matrix.
ALWAYS_INLINE Wide set_point_mass(const Solver *solver, ContactBlock *block, uint32_t lane, uint32_t i,
                                  Wide inverse_mass) {
    Wide compliance = w_mul(inverse_mass, w_splat(1 / solver->contact.mass_scale - 1)),
         soft_inverse_mass = w_add(inverse_mass, compliance);
    SET_ROW(points[i].compliance, compliance);
    SET_ROW(points[i].mass, w_inverse_or_zero(soft_inverse_mass));
    return soft_inverse_mass;
}

// The points' inverse mass matrix as L D L^T, with D inverted.
typedef struct PointFactors {
    Wide lower[CONTACT_POINTS * (CONTACT_POINTS - 1) / 2], pivots[CONTACT_POINTS];
} PointFactors;

// Four points have only three ways to move, but softness makes their matrix invertible.
ALWAYS_INLINE PointFactors factor_points(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form,
                                         WideSymmetric normal) {
    PointFactors factors;
    Wide *lower = factors.lower;
    UNROLL for (uint32_t i = 0; i < form.points; i++) {
        Wide3 effect = ws_apply(normal, (Wide3){w_splat(1), ROW(points[i].x), ROW(points[i].y)});
        Wide pivot = set_point_mass(solver, block, lane, i, at_point(block, lane, form, i, effect)),
             left[CONTACT_POINTS];
        UNROLL for (uint32_t k = 0; k < i; k++) {
            SET_ROW(point_from_point[below_diagonal(i, k)], left[k] = at_point(block, lane, form, k, effect));
            UNROLL for (uint32_t m = 0; m < k; m++) left[k] = w_sub_mul(left[k], left[m], lower[below_diagonal(k, m)]);
            lower[below_diagonal(i, k)] = w_mul(left[k], factors.pivots[k]);
            pivot = w_sub_mul(pivot, left[k], lower[below_diagonal(i, k)]);
        }
        // A point that is not in use is left out.
        factors.pivots[i] =
            w_select(w_less(ROW(points[i].separation), w_splat(NO_SEPARATION / 2)), w_inverse_or_zero(pivot), w_zero());
    }
    return factors;
}

// The inverse, N^T D^-1 N with N = L^-1, takes as many sums to apply as the factors do, and they don't wait for each
// other.
ALWAYS_INLINE void set_point_masses(ContactBlock *block, uint32_t lane, ContactForm form, const PointFactors *factors) {
    Wide columns[CONTACT_POINTS][CONTACT_POINTS]; // of -N, below the diagonal
    UNROLL for (uint32_t k = 0; k < form.points; k++) {
        Wide scaled[CONTACT_POINTS]; // column k, times the pivots
        UNROLL for (uint32_t i = k + 1; i < form.points; i++) {
            Wide sum = factors->lower[below_diagonal(i, k)];
            UNROLL for (uint32_t m = k + 1; m < i; m++) sum =
                w_sub_mul(sum, factors->lower[below_diagonal(i, m)], columns[k][m]);
            columns[k][i] = sum;
            scaled[i] = w_mul(sum, factors->pivots[i]);
        }
        UNROLL for (uint32_t j = 0; j <= k; j++) {
            Wide sum = j == k ? factors->pivots[k] : w_negate(w_mul(factors->pivots[k], columns[j][k]));
            UNROLL for (uint32_t i = k + 1; i < form.points; i++) sum = w_add_mul(sum, scaled[i], columns[j][i]);
            SET_ROW(point_masses[lower_triangle(k, j)], sum);
        }
    }
}

ALWAYS_INLINE void set_contact_masses(const Solver *solver, ContactBlock *block, uint32_t lane, ContactForm form,
                                      WideAxes axes) {
    ContactResponse inverse_mass = contact_response(block, lane, form, axes);
    SET_ROW(friction_mass, plane_mass(inverse_mass.linear));
    SET_ROW(slip_from_normal[0], inverse_mass.linear.xy);
    SET_ROW(slip_from_normal[1], inverse_mass.linear.xz);
    if (form.points == 1) {
        set_point_mass(solver, block, lane, 0, inverse_mass.linear.xx);
        return;
    }
    // In normal coordinates, the second is a turn about minus the bitangent and the third one about the tangent.
    WideSymmetric normal = {inverse_mass.linear.xx,    inverse_mass.angular.zz,
                            inverse_mass.angular.yy,   w_negate(inverse_mass.turning[0].z),
                            inverse_mass.turning[0].y, w_negate(inverse_mass.angular.yz)};
    PointFactors factors = factor_points(solver, block, lane, form, normal);
    set_point_masses(block, lane, form, &factors);
    SET_ROW(twist_mass, w_inverse_or_zero(inverse_mass.angular.xx));
    SET_ROW3(twist_from_normal,
             (Wide3){inverse_mass.turning[0].x, w_negate(inverse_mass.angular.xz), inverse_mass.angular.xy});
    UNROLL for (uint32_t k = 0; k < 2; k++) {
        Wide3 turning = inverse_mass.turning[k + 1];
        SET_ROW3(slip_from_angular[k], (Wide3){turning.x, w_negate(turning.z), turning.y});
    }
    if (block->lanes.options & LANES_ROLL) SET_ROW(rolling_mass, plane_mass(inverse_mass.angular));
}

ALWAYS_INLINE void fetch_next_contacts(const Solver *solver, const ContactBlock *block, const Lanes *next,
                                       uint32_t lane, ContactForm form, uint32_t part) {
    fetch_later_blocks(solver, &block->lanes, contact_block_bytes(form.points), lane, part);
    fetch_sources(next, 0, CACHE_LINE, lane, part);
}

ALWAYS_INLINE void prepare_contacts(const Solver *solver, ContactBlock *block, const Lanes *next, uint32_t lane,
                                    ContactForm form) {
    fetch_next_contacts(solver, block, next, lane, form, 0);
    WideVelocity first = load_contacts(solver, block, lane, form);
    WideAxes axes = contact_axes(block, lane);
    Wide3 speeds = normal_coordinates(axes, first);
    UNROLL for (uint32_t i = 0; i < form.points; i++)
        SET_ROW(closing[i], w_negate(at_point(block, lane, form, i, speeds)));
    fetch_next_contacts(solver, block, next, lane, form, 1);
    set_contact_masses(solver, block, lane, form, axes);
    fetch_next_contacts(solver, block, next, lane, form, 2);

    Wide normal_impulses[CONTACT_POINTS];
    UNROLL for (uint32_t i = 0; i < form.points; i++) normal_impulses[i] = ROW(points[i].normal_impulse);
    fetch_next_contacts(solver, block, next, lane, form, 3);
    Wide3 pressed = sum_of_points(block, lane, form, normal_impulses), turning = w3_zero();
    if (form.points > 1) turning = w3_add_scaled(tilting_impulse(axes, pressed), axes.x, ROW(twist));
    if (form.points > 1 && (block->lanes.options & LANES_ROLL))
        turning =
            w3_add(turning, axes_apply(axes, (Wide3){w_zero(), ROW(rolling_impulses[0]), ROW(rolling_impulses[1])}));
    apply_contact(block, lane, form,
                  axes_apply(axes, (Wide3){pressed.x, ROW(friction_impulses[0]), ROW(friction_impulses[1])}),
                  form.points > 1 ? &turning : NULL);
}

#endif
