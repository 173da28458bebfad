// Solves an articulation's rows within their bounds, by an active-set method (Nocedal and Wright, "Numerical
// Optimization", section 16.5). Each step solves the free rows exactly, as (M + J^T W J) x = -J^T W residual with huge
// weights W, and goes as far as the bounds allow.
#include "dynamics/articulations/closing.inl"
#include "simd/wide.h"

enum { MAX_ACTIVE_SET_STEPS = 16, MAX_FREEING_STEPS = 6, MAX_BOLD_STEPS = 8 };
// As fractions of a row's inverse mass. The first leaves a double seven digits. In a loop or a contact, rows can repeat
// each other, and without the second the rounding of their errors would set them against each other.
static const double REGULARISATION = 1e-9, LOOP_COMPLIANCE = 1e-4;
// Two links can wedge each other with any force, so their contact stays as soft as a swept one.
static const double OWN_CONTACT_COMPLIANCE = 1 / (double)(CONTACT_STIFFNESS + CONTACT_DAMPING);
// Metres or radians a second: a row at a bound that lacks less than this stays there.
static const double MIN_RESIDUAL = 1e-5;

static void invert_symmetric(double m[3][3], double inverse[3][3]) {
    for (uint32_t i = 0; i < 3; i++)
        for (uint32_t k = 0; k < 3; k++)
            inverse[i][k] = m[(i + 1) % 3][(k + 1) % 3] * m[(i + 2) % 3][(k + 2) % 3] -
                            m[(i + 1) % 3][(k + 2) % 3] * m[(i + 2) % 3][(k + 1) % 3];
    double scale = 1 / (m[0][0] * inverse[0][0] + m[0][1] * inverse[0][1] + m[0][2] * inverse[0][2]);
    for (uint32_t i = 0; i < 3; i++)
        for (uint32_t k = 0; k < 3; k++) inverse[i][k] *= scale;
}

static void read_velocity(const SolverBody *body, double velocity[DOF]) {
    for (uint32_t i = 0; i < 3; i++) {
        velocity[i] = (double)v3_axis(body->velocity, i);
        velocity[i + 3] = (double)v3_axis(body->angular_velocity, i);
    }
}

// A locked axis gets a huge mass.
static void load_link(Link *link) {
    static const uint32_t ENTRY[3][3] = {{0, 3, 4}, {3, 1, 5}, {4, 5, 2}};
    double linear = 1e-9, angular = 1e-9, padded[3][3];
    read_velocity(link->body, link->velocity);
    for (uint32_t i = 0; i < 3; i++) {
        linear += link->inverse_mass[i] = (double)link->side->inverse_mass[i][link->lane];
        for (uint32_t k = 0; k < 3; k++)
            padded[i][k] = link->inverse_inertia[i][k] = (double)link->side->inverse_inertia[ENTRY[i][k]][link->lane];
        angular += padded[i][i];
    }
    for (uint32_t i = 0; i < 3; i++) {
        link->mass[i] = 1 / (link->inverse_mass[i] > 0 ? link->inverse_mass[i] : REGULARISATION * linear);
        if (!(padded[i][i] > 0)) padded[i][i] = REGULARISATION * angular;
    }
    invert_symmetric(padded, link->inertia);
}

// The speed of a side that is not dynamic goes into the bias, and then that side acts on nothing.
static void weigh_link_axis(const Articulation *articulation, const LinkConstraint *constraint, LinkAxis *axis) {
    axis->inverse_mass = axis->bias = axis->weight = axis->sum = 0;
    axis->edge = constraint->edge;
    for (uint32_t side = 0; side < 2; side++) {
        const double *jacobian = axis->jacobian[side];
        double *response = axis->response[side];
        axis->links[side] = min_u32(constraint->links[side], articulation->matrix.node_count);
        if (constraint->links[side] == NO_INDEX) {
            read_velocity((const SolverBody *)constraint->lanes->solver_bodies[side][constraint->lane], response);
            axis->bias += dot_row(jacobian, response);
            memset(response, 0, sizeof axis->response[side]);
            continue;
        }
        const Link *link = &articulation->links[constraint->links[side]];
        UNROLL for (uint32_t i = 0; i < 3; i++) {
            const double *inertia = link->inverse_inertia[i];
            response[i] = link->inverse_mass[i] * jacobian[i];
            response[i + 3] = inertia[0] * jacobian[3] + inertia[1] * jacobian[4] + inertia[2] * jacobian[5];
            axis->inverse_mass += jacobian[i] * response[i] + jacobian[i + 3] * response[i + 3];
        }
    }
}

// A joint that gives way at this speed under its load keeps as much of its error as balances that, like a spring. Were
// all of it displaced shut, a taut bridge would fall and be lifted for ever.
static void bear_error(const Solver *solver, LinkRow *row, double give) {
    double closing = (double)(row->error * solver->joint.rate);
    double borne = closing * give <= 0 ? 0 : fabs(closing) < fabs(give) ? closing : give;
    row->bias += borne;
    row->error -= (float)borne / solver->joint.rate;
}

static void weigh_link_row(const Articulation *articulation, const LinkConstraint *constraint, LinkRow *row) {
    double inverse_mass = row->axis->inverse_mass;
    bool may_repeat = articulation->has_loop || is_link_contact(constraint);
    double least = (constraint->own ? OWN_CONTACT_COMPLIANCE
                    : may_repeat    ? LOOP_COMPLIANCE
                                    : REGULARISATION) *
                   inverse_mass;
    row->weight = inverse_mass > 1e-30 ? 1 / (row->compliance + least) : 0;
    if (may_repeat && articulation->solver->pass == PASS_SOLVE) {
        row->compliance += least;
        if (!is_link_contact(constraint)) bear_error(articulation->solver, row, -least * row->impulse);
    }
    row->held = !(row->weight > 0) || constraint->spent;
    row->free = !row->held && row->impulse > row->low && row->impulse < row->high;
}

static void measure_axis_speeds(const Articulation *articulation) {
    const Link *links = articulation->links;
    EACH_AXIS(articulation, axis)
    axis->speed = axis->bias + along_axis(axis, links[axis->links[0]].velocity, links[axis->links[1]].velocity);
}

// Frees the rows that would leave their bounds, and gives whether there were any. A limit or a contact must act at
// once, but a motor or spring at its full strength can wait for the next pass.
static bool free_rows(const Articulation *articulation, bool motors_too) {
    bool freed = false;
    EACH_ROW(articulation, row) {
        if (row->free | row->held | (!motors_too & (row->high < NO_ROW_BOUND))) continue;
        double residual = residual_of(row);
        row->free =
            residual < -MIN_RESIDUAL ? row->impulse < row->high : residual > MIN_RESIDUAL && row->impulse > row->low;
        freed |= row->free;
    }
    return freed;
}

// block += weight * left right^T. The linear half of an angular axis is zero.
ALWAYS_INLINE void add_weighted_product(Block6 *block, const double left[DOF], const double right[DOF], double weight,
                                        bool angular, bool symmetric) {
    DoublePair columns[DOF / 2];
    const size_t first = angular ? 2 : 0;
    EACH_PAIR(j, first, DOF) columns[j / 2] = d2_mul(d2_load(right + j), d2_splat(weight));
    UNROLL for (size_t i = angular ? 3 : 0; i < DOF; i++) {
        double scale = left[i];
        size_t width = symmetric ? i + 1 : DOF;
        EACH_PAIR(j, first, width)
        d2_store(block->at[i] + j, d2_add_scaled(d2_load(block->at[i] + j), columns[j / 2], scale));
    }
}

ALWAYS_INLINE void add_axis_to_matrix(const SparseMatrix *matrix, const LinkAxis *axis, bool angular) {
    MatrixNode *nodes[] = {&matrix->nodes[axis->links[0]], &matrix->nodes[axis->links[1]]};
    double weight = axis->weight, sum = axis->sum;
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        add_weighted_product(&nodes[side]->diagonal, axis->jacobian[side], axis->jacobian[side], weight, angular, true);
        add_scaled_row(nodes[side]->x, axis->jacobian[side], -sum);
    }
    if (axis->edge == NO_INDEX) return;
    bool first = nodes[1]->rank < nodes[0]->rank;
    add_weighted_product(block_to_write(&matrix->edges[axis->edge]), axis->jacobian[first], axis->jacobian[!first],
                         weight, angular, false);
}

// Leaves each free row's residual in its change.
static void fill_matrix(Articulation *articulation) {
    SparseMatrix *matrix = &articulation->matrix;
    for (uint32_t i = 0; i < matrix->edge_count; i++) matrix->edges[i].filled = false;
    for (uint32_t index = 0; index <= matrix->node_count; index++) {
        MatrixNode *node = &matrix->nodes[index];
        clear_block(&node->diagonal);
        memset(node->x, 0, sizeof node->x);
        UNROLL for (uint32_t i = 0; i < 3; i++) {
            node->diagonal.at[i][i] = articulation->links[index].mass[i];
            memcpy(&node->diagonal.at[i + 3][3], articulation->links[index].inertia[i], 3 * sizeof(double));
        }
    }
    EACH_AXIS(articulation, axis) axis->weight = axis->sum = 0;
    EACH_FREE_ROW(articulation, row) {
        row->change = residual_of(row);
        row->axis->weight += row->weight;
        row->axis->sum += row->direction * row->weight * row->change;
    }
    EACH_AXIS(articulation, axis) {
        if (axis->weight == 0) continue;
        if (axis->row >= TWIST_ROW)
            add_axis_to_matrix(matrix, axis, true);
        else
            add_axis_to_matrix(matrix, axis, false);
    }
}

// Sets each row's change.
static bool find_step(Articulation *articulation) {
    articulation->free_count = 0;
    EACH_ROW(articulation, row) {
        row->change = 0;
        articulation->free_list[articulation->free_count] = row;
        articulation->free_count += row->free;
    }
    fill_matrix(articulation);
    if (!matrix_factor(&articulation->matrix)) return false;
    solve_for_nodes(&articulation->matrix);
    EACH_AXIS(articulation, axis) axis->sum = along_axis_in_nodes(articulation, axis);
    EACH_FREE_ROW(articulation, row) row->change = -row->weight * (row->change + row->direction * row->axis->sum);
    return true;
}

ALWAYS_INLINE double step_to_bound(const LinkRow *row) {
    double next = row->impulse + row->change;
    return next < row->low    ? (row->low - row->impulse) / row->change
           : next > row->high ? (row->high - row->impulse) / row->change
                              : 1;
}

// The fraction of the step that the joints are strong enough for, if that is less. Those that set it are spent.
static double limit_step_to_strength(const Articulation *articulation, double fraction) {
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        double most = bearable_step(articulation, constraint);
        fraction = most < fraction ? most : fraction;
    }
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        if (!(fraction < 1 && bearable_step(articulation, constraint) <= fraction)) continue;
        constraint->spent = true;
        EACH_ROW_OF(articulation, constraint, row) row->held = true;
    }
    return fraction;
}

// Holds the rows that meet their bounds, and gives whether none did. A careful step ends where the first does. A bold
// one takes each row as far as it can go, and so finds many at once, but may be no improvement.
static bool take_step(Articulation *articulation, bool bold) {
    double fraction = 1;
    bool unhindered = true;
    if (!bold)
        EACH_FREE_ROW(articulation, row) fraction = step_to_bound(row) < fraction ? step_to_bound(row) : fraction;
    if (articulation->may_break) fraction = limit_step_to_strength(articulation, fraction);
    EACH_AXIS(articulation, axis) axis->sum = 0;
    EACH_FREE_ROW(articulation, row) {
        double reach = step_to_bound(row);
        bool stops = reach < 1 && reach <= fraction;
        unhindered &= !stops;
        double next = stops ? (row->change < 0 ? row->low : row->high) : row->impulse + fraction * row->change;
        row->axis->sum += row->direction * (next - row->impulse);
        row->impulse = next;
        row->free = !stops && !row->held;
    }
    Link *links = articulation->links;
    EACH_AXIS(articulation, axis) {
        double sum = axis->sum;
        UNROLL for (uint32_t side = 0; side < 2; side++)
            add_scaled_row(links[axis->links[side]].velocity, axis->response[side], sum);
    }
    measure_axis_speeds(articulation);
    return unhindered && fraction == 1;
}

void WIDE(solve_link_rows)(Articulation *articulation) {
    for (uint32_t i = 0; i < articulation->matrix.node_count; i++) load_link(&articulation->links[i]);
    articulation->links[articulation->matrix.node_count] = (Link){0};
    articulation->may_break = false;
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        articulation->may_break |= (constraint->lanes->options & LANES_BREAK) != 0;
        for (uint32_t i = 0; i < constraint->axis_count; i++)
            weigh_link_axis(articulation, constraint, &articulation->axes[constraint->first_axis + i]);
        EACH_ROW_OF(articulation, constraint, row) weigh_link_row(articulation, constraint, row);
    }
    measure_axis_speeds(articulation);
    free_rows(articulation, true);
    bool solved = false;
    for (uint32_t step = 1; !solved && step <= MAX_ACTIVE_SET_STEPS && find_step(articulation); step++)
        solved = take_step(articulation, step <= MAX_BOLD_STEPS) &&
                 (step > MAX_FREEING_STEPS || !free_rows(articulation, false));
    if (solved && articulation->solver->pass == PASS_SOLVE) close_joints(articulation);
    for (uint32_t i = 0; i < articulation->matrix.node_count; i++) {
        const double *velocity = articulation->links[i].velocity;
        articulation->links[i].body->velocity = v3((float)velocity[0], (float)velocity[1], (float)velocity[2]);
        articulation->links[i].body->angular_velocity = v3((float)velocity[3], (float)velocity[4], (float)velocity[5]);
    }
}
