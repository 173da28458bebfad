// The rows of an articulation's contacts. Alone, a contact would push only the link that it touches, and open its
// joints.
#ifndef DYNAMICS_ARTICULATIONS_LINK_CONTACTS_INL
#define DYNAMICS_ARTICULATIONS_LINK_CONTACTS_INL

#include "dynamics/articulations/row_maker.inl"
#include "dynamics/contacts/turning.h"

// One lane's. It is all zeros where the lane has no such row.
typedef struct ContactRow {
    Vec3 linear, moments[2];
    float impulse;
    float separation;  // of a point
    float bias, bound; // of friction
} ContactRow;

// A contact's points come first, and then its friction.
ALWAYS_INLINE uint32_t rows_of_contact(const LinkConstraint *contact) {
    return contact->points + (contact->form.options & FORM_FRICTION ? FRICTION_ROWS : 0);
}

// Where a lane's block keeps a row's impulse, or NULL if it has no such row.
ALWAYS_INLINE float *contact_impulse_at(const LinkConstraint *contact, uint32_t lane, uint32_t row) {
    ContactBlock *block = (ContactBlock *)contact->blocks[lane];
    uint32_t place = contact->places[lane];
    if (!block) return NULL;
    if (row < contact->points)
        return row < block->lanes.points && block->points[row].separation[place] < NO_SEPARATION / 2
                   ? &block->points[row].normal_impulse[place]
                   : NULL;
    if (row < contact->points + 2) return &block->friction_impulses[row - contact->points][place];
    return block->lanes.points > 1 ? &block->twist[place] : NULL;
}

// Its bound comes from the load that the contact bore before this solve. The two tangents share theirs.
static ContactImpulse describe_friction(const ContactBlock *block, uint32_t place, uint32_t which, ContactRow *row) {
    Vec3 normal = lane_vector(block->normal, place), tangent = lane_vector(block->tangent, place);
    float grip = 0;
    for (uint32_t i = 0; i < block->lanes.points; i++)
        grip += block->points[i].normal_impulse[place] * (which < 2 ? 1 : block->points[i].reach[place]);
    row->bound = grip * block->friction[place];
    if (which == 2) return (ContactImpulse){v3_splat(0), normal};
    float taken = block->friction_impulses[!which][place];
    row->bound = sqrtf(max_f(row->bound * row->bound - taken * taken, 0));
    if (block->lanes.options & LANES_CONVEY) row->bias = -block->surface_velocity[which][place];
    return (ContactImpulse){which ? v3_cross(normal, tangent) : tangent, v3_splat(0)};
}

static void describe_contact_rows(const Solver *solver, const LinkConstraint *contact, uint32_t lane,
                                  ContactRow *rows) {
    const ContactBlock *block = (const ContactBlock *)contact->blocks[lane];
    uint32_t place = contact->places[lane];
    ContactFrame frame;
    bool turned = block && find_contact_frame(solver, block, place, &frame);
    for (uint32_t i = 0; i < rows_of_contact(contact); i++) {
        const float *impulse = contact_impulse_at(contact, lane, i);
        rows[i] = (ContactRow){0};
        if (!impulse) continue;
        ContactImpulse unit = i < contact->points ? unit_impulse_at_point(block, place, i)
                                                  : describe_friction(block, place, i - contact->points, &rows[i]);
        rows[i].linear = turned ? quat_rotate(frame.linear, unit.linear) : unit.linear;
        for (uint32_t side = contact->links[0] == NO_INDEX; side < 2; side++) {
            Vec3 moment = moment_about_centre(side ? &block->b : &block->a, place, unit);
            rows[i].moments[side] = turned ? quat_rotate(frame.angular[side], moment) : moment;
        }
        if (i < contact->points) rows[i].separation = block->points[i].separation[place];
        rows[i].impulse = *impulse;
    }
}

ALWAYS_INLINE void set_point_terms(const Solver *solver, WideDouble separation, RowTerms *terms) {
    terms->kind = ROW_PUSHING;
    terms->bias = wd_mul(wd_max(separation, wd_zero()), wd_splat((double)solver->rate));
    if (solver->pass == PASS_SOLVE)
        terms->bias =
            wd_select(wd_less(separation, wd_splat(-(double)TOUCH_BEGINS / 2)), wd_splat(-BEARING_SPEED), terms->bias);
    WideDouble speed = wd_clamp(wd_mul(separation, wd_splat((double)solver->contact.rate)),
                                wd_splat(-(double)MAX_DEPENETRATION_SPEED), wd_zero());
    terms->error = wd_mul(speed, wd_splat(1 / (double)solver->joint.rate));
}

ALWAYS_INLINE void read_contact_rows(RowMaker *maker, const LinkConstraint *contact) {
    const Solver *solver = maker->system->solver;
    ContactRow described[DOUBLE_LANES][CONTACT_POINTS + FRICTION_ROWS];
    for (uint32_t lane = 0; lane < DOUBLE_LANES; lane++)
        describe_contact_rows(solver, contact, maker->system->first_lane + lane, described[lane]);
    for (uint32_t i = 0; i < rows_of_contact(contact); i++) {
        const float *rows[DOUBLE_LANES];
        EACH_BELOW(lane, DOUBLE_LANES) rows[lane] = (const float *)&described[lane][i];
        PairVector *jacobian = start_axis(maker, i < contact->points + 2 ? 0 : TWIST_ROW);
        wd3_gather(jacobian->linear, rows, FLOAT_AT(ContactRow, linear), 1);
        wd3_gather(jacobian->angular[0], rows, FLOAT_AT(ContactRow, moments[0]), 1);
        wd3_gather(jacobian->angular[1], rows, FLOAT_AT(ContactRow, moments[1]), 1);
        weigh_axis(maker);
        RowTerms terms = {.kind = ROW_BOUNDED,
                          .direction = 1,
                          .impulse = wd_gather(rows, FLOAT_AT(ContactRow, impulse)),
                          .exists = maker->present};
        if (i < contact->points) {
            set_point_terms(solver, wd_gather(rows, FLOAT_AT(ContactRow, separation)), &terms);
        } else {
            terms.bias = wd_gather(rows, FLOAT_AT(ContactRow, bias));
            terms.most = wd_gather(rows, FLOAT_AT(ContactRow, bound));
        }
        add_row(maker, &terms);
    }
}

static void write_contact_rows(const LinkSystem *system, const ConstraintValues *values) {
    for (uint32_t i = 0; i < values->axis_count; i++) {
        float *targets[DOUBLE_LANES];
        for (uint32_t lane = 0; lane < DOUBLE_LANES; lane++) {
            float *impulse = contact_impulse_at(constraint_of(system, values), system->first_lane + lane, i);
            targets[lane] = impulse ? impulse : system->spare;
        }
        wd_scatter(targets, 0, values->axes[i].rows->impulse);
    }
}

#endif
