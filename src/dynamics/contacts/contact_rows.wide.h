// Contacts. A contact's three normal coordinates are the speed along the normal at its middle, and how that grows
// along each tangent: a point at (x, y) has the first plus x and y times the others. Friction acts at the middle, as
// a force in the plane and a torque about the normal.
#ifndef DYNAMICS_CONTACTS_CONTACT_ROWS_WIDE_H
#define DYNAMICS_CONTACTS_CONTACT_ROWS_WIDE_H

#include "dynamics/contacts/contact_block.h"
#include "dynamics/solver/prefetch.wide.h"

// Which parts of a block are in use. The passes are compiled for each combination.
typedef struct ContactForm {
    uint32_t points;
    bool two_sided;
} ContactForm;

// Fetches only what a substep uses, of a later block that is taken to be like this one.
ALWAYS_INLINE void fetch_contact_rows(const Solver *solver, const ContactBlock *block, uint32_t lane, ContactForm form,
                                      uint32_t part) {
    if (!solver->cold) return;
    size_t bytes = contact_block_bytes(form.points),
           end = form.points > 1 ? offsetof(ContactBlock, rolling_resistance) : bytes;
    const char *later = (const char *)block + (form.points > 1 ? 1 : 2) * bytes;
    if (part == 0 && lane == 0) prefetch_bytes(later, 0, offsetof(Lanes, records) - CACHE_LINE, false);
    fetch_part_of_rows(later + offsetof(ContactBlock, a), end - offsetof(ContactBlock, a), lane, part);
}

ALWAYS_INLINE Wide4 four_of(const Wide *each) { return (Wide4){each[0], each[1], each[2], each[3]}; }

// As contact_tangent.
ALWAYS_INLINE Wide3 wide_contact_tangent(Wide3 n) {
    Wide3 across = w3_select(w_greater(w_abs(n.x), w_splat(0.6F)), (Wide3){n.y, w_negate(n.x), w_zero()},
                             (Wide3){w_zero(), n.z, w_negate(n.y)});
    return w3_scale(across, w_div(w_splat(1), w3_length(across)));
}

// x is the normal, y the tangent and z the bitangent.
ALWAYS_INLINE WideAxes contact_axes(const ContactBlock *block, uint32_t lane) {
    Wide3 normal = ROW3(normal), tangent = ROW3(tangent);
    return (WideAxes){normal, tangent, w3_cross(normal, tangent)};
}

// b's motion against a's, at the middle.
ALWAYS_INLINE WideVelocity relative_velocity(const ContactBlock *block, uint32_t lane, ContactForm form, WideVelocity a,
                                             WideVelocity b) {
    WideVelocity at_b = {velocity_at(b, ROW3(b.arm)), b.angular};
    return form.two_sided ? velocity_minus(at_b, (WideVelocity){velocity_at(a, ROW3(a.arm)), a.angular}) : at_b;
}

ALWAYS_INLINE Wide3 normal_coordinates(WideAxes axes, WideVelocity relative) {
    return (Wide3){w3_dot(relative.linear, axes.x), w_negate(w3_dot(relative.angular, axes.z)),
                   w3_dot(relative.angular, axes.y)};
}

ALWAYS_INLINE Wide at_point(const ContactBlock *block, uint32_t lane, ContactForm form, uint32_t i, Wide3 coordinates) {
    if (form.points == 1) return coordinates.x;
    return w_add_mul(w_add_mul(coordinates.x, ROW(points[i].x), coordinates.y), ROW(points[i].y), coordinates.z);
}

// In pairs, which halves the wait.
ALWAYS_INLINE Wide sum_over_points(ContactForm form, const Wide *each) {
    Wide sum = form.points > 1 ? w_add(each[0], each[1]) : each[0];
    return form.points > 2 ? w_add(sum, w_add(each[2], each[3])) : sum;
}

ALWAYS_INLINE Wide least_over_points(ContactForm form, const Wide *each) {
    Wide least = form.points > 1 ? w_min(each[0], each[1]) : each[0];
    return form.points > 2 ? w_min(least, w_min(each[2], each[3])) : least;
}

// The normal coordinates of impulses at the points.
ALWAYS_INLINE Wide3 sum_of_points(const ContactBlock *block, uint32_t lane, ContactForm form, const Wide *impulses) {
    if (form.points == 1) return (Wide3){impulses[0], w_zero(), w_zero()};
    Wide along_x[CONTACT_POINTS] = {0}, along_y[CONTACT_POINTS] = {0};
    UNROLL for (uint32_t i = 0; i < form.points; i++) {
        along_x[i] = w_mul(impulses[i], ROW(points[i].x));
        along_y[i] = w_mul(impulses[i], ROW(points[i].y));
    }
    return (Wide3){sum_over_points(form, impulses), sum_over_points(form, along_x), sum_over_points(form, along_y)};
}

ALWAYS_INLINE Wide total_normal_impulse(const ContactBlock *block, uint32_t lane, ContactForm form) {
    Wide impulses[CONTACT_POINTS] = {0};
    UNROLL for (uint32_t i = 0; i < form.points; i++) impulses[i] = ROW(points[i].normal_impulse);
    return sum_over_points(form, impulses);
}

ALWAYS_INLINE Wide3 tilting_impulse(WideAxes axes, Wide3 normal_impulse) {
    return w3_sub(w3_scale(axes.y, normal_impulse.z), w3_scale(axes.z, normal_impulse.y));
}

// What an impulse at the middle and, unless `turning` is NULL, an angular one do to one side; a takes the opposite.
ALWAYS_INLINE WideVelocity contact_response_of(const Side *side, uint32_t lane, Wide3 impulse, const Wide3 *turning) {
    Wide3 moment = w3_cross(ROW3_OF(side, arm), impulse);
    return side_response(side, lane, impulse, turning ? w3_add(moment, *turning) : moment);
}

ALWAYS_INLINE void apply_contact(const ContactBlock *block, uint32_t lane, ContactForm form, Wide3 impulse,
                                 const Wide3 *turning) {
    if (form.two_sided) change_velocity(&block->lanes, 0, lane, contact_response_of(&block->a, lane, impulse, turning));
    change_velocity(&block->lanes, 1, lane, contact_response_of(&block->b, lane, impulse, turning));
}

ALWAYS_INLINE WideVelocity gather_a(const ContactBlock *block, uint32_t lane, ContactForm form) {
    return form.two_sided ? gather_velocity(&block->lanes, 0, lane) : (WideVelocity){w3_zero(), w3_zero()};
}

// Whether a is dynamic.
ALWAYS_INLINE Mask a_is_dynamic(const ContactBlock *block, uint32_t lane, ContactForm form) {
    Wide3 inverse_mass = form.two_sided ? ROW3(a.inverse_mass) : w3_zero();
    return w_greater(w_add(w_add(inverse_mass.x, inverse_mass.y), inverse_mass.z), w_zero());
}

// How fast an overlap parts under a load, given its spring's speed. It is no faster than if it were not refined: what
// sank in at a low stiffness would be thrown back at a high one.
ALWAYS_INLINE Wide loaded_parting_speed(const Solver *solver, Wide spring) {
    return w_min(w_mul(spring, w_splat(1 / solver->multiple)), w_splat(LOADED_DEPENETRATION_SPEED));
}

// Shortens the pair (x, y) to `limit`, so that friction is the same in every direction.
ALWAYS_INLINE void limit_pair(Wide *x, Wide *y, Wide limit) {
    Wide length = w_sqrt(w_add_mul(w_mul(*x, *x), *y, *y));
    Wide scale = w_min(w_div(limit, w_max(length, w_splat(1e-18F))), w_splat(1));
    *x = w_mul(*x, scale);
    *y = w_mul(*y, scale);
}

#endif
