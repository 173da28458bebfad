// The rows of an articulation's contacts. Alone, a contact would push only the link that it touches, and open its
// joints. Friction is left to the sweeps.
#ifndef DYNAMICS_ARTICULATIONS_LINK_CONTACTS_INL
#define DYNAMICS_ARTICULATIONS_LINK_CONTACTS_INL

#include "dynamics/articulations/link_rows.inl"
#include "dynamics/contacts/turning.h"

// All zeros where a lane has no such point.
typedef struct LinkPoint {
    Vec3 normal, moments[2];
    float separation, impulse;
} LinkPoint;

// Of its block, in which any that it lacks has NO_SEPARATION; or none, if the lane is idle.
ALWAYS_INLINE uint32_t points_in_lane(const LinkConstraint *contact, uint32_t lane) {
    return contact->lanes >> lane & 1 ? min_u32(contact->points, contact->blocks[lane]->points) : 0;
}

static void aim_link_points(const Solver *solver, const LinkConstraint *contact, uint32_t lane, LinkPoint *points) {
    memset(points, 0, CONTACT_POINTS * sizeof *points);
    if (points_in_lane(contact, lane) == 0) return;
    const ContactBlock *block = (const ContactBlock *)contact->blocks[lane];
    uint32_t place = contact->places[lane];
    ContactFrame frame;
    bool turned = find_contact_frame(solver, block, place, &frame);
    for (uint32_t i = 0; i < points_in_lane(contact, lane); i++) {
        if (block->points[i].separation[place] > NO_SEPARATION / 2) continue;
        ContactImpulse unit = unit_impulse_at_point(block, place, i);
        points[i].normal = turned ? quat_rotate(frame.linear, unit.linear) : unit.linear;
        for (uint32_t side = contact->links[0] == NO_INDEX; side < 2; side++) {
            Vec3 moment = moment_about_centre(side ? &block->b : &block->a, place, unit);
            points[i].moments[side] = turned ? quat_rotate(frame.angular[side], moment) : moment;
        }
        points[i].separation = block->points[i].separation[place];
        points[i].impulse = block->points[i].normal_impulse[place];
    }
}

ALWAYS_INLINE void read_contact_rows(RowMaker *maker, const LinkConstraint *contact) {
    const Solver *solver = maker->system->solver;
    LinkPoint points[DOUBLE_LANES][CONTACT_POINTS];
    for (uint32_t lane = 0; lane < DOUBLE_LANES; lane++)
        aim_link_points(solver, contact, maker->system->first_lane + lane, points[lane]);
    for (uint32_t i = 0; i < contact->points; i++) {
        const float *rows[DOUBLE_LANES];
        UNROLL for (uint32_t lane = 0; lane < DOUBLE_LANES; lane++) rows[lane] = (const float *)&points[lane][i];
        PairVector *jacobian = start_axis(maker, 0);
        wd3_gather(jacobian->linear, rows, FLOAT_AT(LinkPoint, normal), 1);
        wd3_gather(jacobian->angular[0], rows, FLOAT_AT(LinkPoint, moments[0]), 1);
        wd3_gather(jacobian->angular[1], rows, FLOAT_AT(LinkPoint, moments[1]), 1);
        weigh_axis(maker);
        WideDouble separation = wd_gather(rows, FLOAT_AT(LinkPoint, separation));
        WideDouble bias = wd_mul(wd_max(separation, wd_zero()), wd_splat((double)solver->rate));
        if (solver->pass == PASS_SOLVE)
            bias = wd_select(wd_less(separation, wd_splat(-(double)TOUCH_BEGINS / 2)), wd_splat(-BEARING_SPEED), bias);
        WideDouble speed = wd_clamp(wd_mul(separation, wd_splat((double)solver->contact.rate)),
                                    wd_splat(-(double)MAX_DEPENETRATION_SPEED), wd_zero());
        add_row(maker, &(RowTerms){.kind = ROW_PUSHING,
                                   .direction = 1,
                                   .impulse = wd_gather(rows, FLOAT_AT(LinkPoint, impulse)),
                                   .bias = bias,
                                   .error = wd_mul(speed, wd_splat(1 / (double)solver->joint.rate)),
                                   .exists = maker->present});
    }
}

static void write_contact_rows(const LinkSystem *system, const ConstraintValues *values) {
    const LinkConstraint *contact = constraint_of(system, values);
    for (uint32_t i = 0; i < contact->points; i++) {
        float *targets[DOUBLE_LANES];
        for (uint32_t k = 0, lane = system->first_lane; k < DOUBLE_LANES; k++, lane++)
            targets[k] = i < points_in_lane(contact, lane)
                             ? &((ContactBlock *)contact->blocks[lane])->points[i].normal_impulse[contact->places[lane]]
                             : system->spare;
        wd_scatter(targets, 0, values->axes[i].rows->impulse);
    }
}

#endif
