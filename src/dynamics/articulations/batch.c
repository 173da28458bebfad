#include "dynamics/articulations/batch.h"

static uint32_t link_of_side(const Finder *finder, const FoundConstraint *found, uint32_t side) {
    return found->bodies[side] == NO_INDEX ? NO_INDEX : finder->bodies[found->bodies[side]].link;
}

static bool is_between_links(const FoundConstraint *found) {
    return max_u32(found->bodies[0], found->bodies[1]) != NO_INDEX;
}

bool is_built_like(const Finder *finder, const JoinedBody *root, const JoinedBody *leader) {
    uint32_t needed = root->joint_count / 2 + 1, own = root->first_constraint, other = leader->first_constraint;
    if (needed > leader->joint_count || has_loop(root) != has_loop(leader)) return false;
    for (; needed > 0; needed--) {
        const FoundConstraint *a = &finder->constraints[own], *b = &finder->constraints[other];
        if (!forms_match(&a->form, &b->form) || link_of_side(finder, a, 0) != link_of_side(finder, b, 0) ||
            link_of_side(finder, a, 1) != link_of_side(finder, b, 1))
            return false;
        own = a->next;
        other = b->next;
    }
    return true;
}

static void seat_link(const Finder *finder, Batch *batch, uint32_t lane, const FoundConstraint *found, uint32_t side) {
    JoinedBody *joined = &finder->bodies[found->bodies[side]];
    float *solver_body = found->lanes->solver_bodies[side][found->lane];
    // Each load has a link to itself, since another lane's load lies on other links and would make a loop.
    if (joined->is_load &&
        (joined->link >= batch->matrix.node_count || batch->links[joined->link].solver_bodies[lane] != solver_body))
        joined->link = batch->matrix.node_count;
    Link *link = &batch->links[joined->link];
    bool added = joined->link == batch->matrix.node_count;
    if (added) {
        *link = (Link){.last_constraint = NO_INDEX};
        matrix_add_node(&batch->matrix);
    }
    for (uint32_t i = 0; i < BATCH_LANES; i++) {
        if (i != lane && !added) continue;
        link->solver_bodies[i] = i == lane ? solver_body : found->lanes->static_body;
        link->starts[i] = (const float *)start_of(finder->solver, solver_body);
    }
    link->lanes |= 1U << lane;
    link->slender |= pose_of(finder->solver, solver_body)->slender != 0;
}

// An idle lane of a like constraint between these links, or else a new constraint.
static LinkConstraint *find_seat(Batch *batch, uint32_t lane, const LinkForm *form, const uint32_t links[2]) {
    // As a signed number, a side that is not dynamic is the earlier.
    uint32_t *last = &batch->links[links[(int32_t)links[1] > (int32_t)links[0]]].last_constraint;
    for (uint32_t i = lane ? *last : NO_INDEX; i != NO_INDEX; i = batch->constraints[i].previous) {
        LinkConstraint *seat = &batch->constraints[i];
        if (!(seat->lanes >> lane & 1) && seat->links[0] == links[0] && seat->links[1] == links[1] &&
            forms_match(&seat->form, form))
            return seat;
    }
    LinkConstraint *added = &batch->constraints[batch->constraint_count];
    *added = (LinkConstraint){.form = *form, .links = {links[0], links[1]}, .edge = NO_INDEX, .previous = *last};
    *last = batch->constraint_count++;
    return added;
}

static uint32_t rows_of_form(const LinkForm *form) {
    uint32_t count = form->options & FORM_FRICTION ? FRICTION_ROWS : 0;
    for (uint32_t d = 0; d < DRIVEN_ROWS; d++)
        count += (form->locked >> d & 1U) + (form->motors >> d & 1U) + (form->springs >> d & 1U) +
                 2 * (form->limits >> d & 1U);
    return count;
}

// False if there is no room for its edge.
static bool seat_constraint(const Finder *finder, Batch *batch, uint32_t lane, const FoundConstraint *found) {
    for (uint32_t side = 0; side < 2; side++)
        if (found->bodies[side] != NO_INDEX) seat_link(finder, batch, lane, found, side);
    const uint32_t links[] = {link_of_side(finder, found, 0), link_of_side(finder, found, 1)};
    LinkConstraint *seat = find_seat(batch, lane, &found->form, links);
    bool added = seat->lanes == 0;
    seat->blocks[lane] = found->lanes;
    seat->places[lane] = (uint8_t)found->lane;
    seat->lanes |= 1U << lane;
    uint32_t points = max_u32(seat->points, points_of_constraint(found->lanes->constraints[found->lane]));
    batch->row_count += points - seat->points + (added ? rows_of_form(&found->form) : 0);
    seat->points = points;
    if (!added || !is_between_links(found)) return true;
    seat->edge = matrix_edge_between(&batch->matrix, links[0], links[1]);
    return seat->edge != NO_INDEX;
}

bool lay_out_batch(Batch *batch, Finder *finder, JoinedBody *const *roots, uint32_t row_capacity,
                   bool with_own_contacts) {
    batch->matrix.node_count = batch->matrix.edge_count = batch->constraint_count = batch->row_count = 0;
    batch->has_loop = has_loop(roots[0]);
    // All the joints come first, so that loads are numbered after every lane's links.
    for (uint32_t lane = 0; lane < batch->lane_count; lane++) {
        EACH_CONSTRAINT_OF(finder, roots[lane], found) {
            if (!is_contact_form(&found->form) && !seat_constraint(finder, batch, lane, found)) return false;
        }
    }
    if (batch->row_count > row_capacity) return false;
    for (uint32_t lane = 0; lane < batch->lane_count; lane++) {
        EACH_CONSTRAINT_OF(finder, roots[lane], found) {
            bool wanted = is_contact_form(&found->form) && (with_own_contacts || !is_between_links(found)) &&
                          batch->row_count + CONTACT_POINTS + FRICTION_ROWS <= row_capacity;
            if (wanted && !seat_constraint(finder, batch, lane, found)) return false;
        }
    }
    return matrix_order(&batch->matrix);
}
