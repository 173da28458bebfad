// The rows of an articulation's contacts. Alone, a contact would push only the link that it touches, and open its
// joints. Friction is left to the sweeps.
#include "dynamics/articulations/articulation.h"
#include "dynamics/contacts/turning.h"
#include "dynamics/tolerances.h"

// A bounce is answered before the substep, and a kinematic body's push is bounded over all its points.
bool contact_may_be_exact(const ContactBlock *block, uint32_t lane) {
    return !block->lanes.hub && !is_pushed_by_kinematic(block->lanes.constraints[lane]) &&
           ((const Contact *)block->lanes.records[lane])->restitution == 0;
}

static void aim_contact_axis(const LinkConstraint *contact, const ContactFrame *frame, uint32_t point, LinkAxis *axis) {
    const ContactBlock *block = (const ContactBlock *)contact->lanes;
    ContactImpulse unit = unit_impulse_at_point(block, contact->lane, point);
    Vec3 linear = quat_rotate(frame->linear, unit.linear);
    axis->row = 0;
    for (uint32_t side = 0; side < 2; side++) {
        Vec3 moment = moment_about_centre(side ? &block->b : &block->a, contact->lane, unit);
        bool moves = side || contact->links[0] != NO_INDEX;
        set_axis_jacobian(axis, side, linear, moves ? quat_rotate(frame->angular[side], moment) : v3_splat(0));
    }
}

void read_contact_rows(Articulation *articulation, LinkConstraint *contact) {
    const Solver *solver = articulation->solver;
    ContactBlock *block = (ContactBlock *)contact->lanes;
    uint32_t lane = contact->lane;
    contact->first_row = articulation->row_count;
    contact->first_axis = articulation->axis_count;
    contact->row_count = contact->axis_count = 0;
    if (articulation->row_count + block->lanes.points > articulation->row_capacity) return;
    ContactFrame frame = contact_frame(solver, block, lane);
    for (uint32_t i = 0; i < block->lanes.points; i++) {
        float separation = block->points[i].separation[lane], *impulse = &block->points[i].normal_impulse[lane];
        if (separation > NO_SEPARATION / 2) continue;
        LinkAxis *axis = &articulation->axes[articulation->axis_count++];
        aim_contact_axis(contact, &frame, i, axis);
        float bias = max_f(separation, 0) * solver->rate;
        if (solver->pass == PASS_SOLVE && separation < -TOUCH_BEGINS / 2) bias = -BEARING_SPEED;
        articulation->rows[articulation->row_count++] = (LinkRow){
            .axis = axis,
            .stored = impulse,
            .direction = 1,
            .error = clamp_f(separation * solver->contact.rate, -MAX_DEPENETRATION_SPEED, 0) / solver->joint.rate,
            .bias = (double)bias,
            .high = NO_ROW_BOUND,
            .impulse = (double)*impulse};
        contact->axis_count = ++contact->row_count;
    }
}

void write_contact_rows(const Articulation *articulation, const LinkConstraint *contact) {
    for (uint32_t i = 0; i < contact->row_count; i++) {
        const LinkRow *row = &articulation->rows[contact->first_row + i];
        *row->stored = (float)row->impulse;
    }
    if (contact->row_count == 0) return;
    contact->lanes->exact |= 1U << contact->lane;
    contact->lanes->rigid |= (uint32_t)!contact->own << contact->lane;
}
