// Solves an articulation's rows within their bounds, by an active-set method (Nocedal and Wright, "Numerical
// Optimization", section 16.5). Each step solves the free rows exactly, as (M + J^T W J) x = -J^T W residual with huge
// weights W, and goes as far as the bounds allow.
#include "dynamics/articulations/articulation.h"
#include "dynamics/tolerances.h"

enum { MAX_ACTIVE_SET_STEPS = 16, MAX_FREEING_STEPS = 6, MAX_BOLD_STEPS = 8 };
// As fractions of a row's inverse mass. The first leaves a double seven digits. In a loop or a contact, rows can repeat
// each other, and without the second the rounding of their errors would set them against each other.
static const double REGULARISATION = 1e-9, LOOP_COMPLIANCE = 1e-4;
// Two links can wedge each other with any force, so their contact stays as soft as a swept one.
static const double OWN_CONTACT_COMPLIANCE = 1 / (double)(CONTACT_STIFFNESS + CONTACT_DAMPING);
// Metres or radians a second: a row at a bound that lacks less than this stays there.
static const double MIN_RESIDUAL = 1e-5;
// Radians in a substep. Near a singular pose, as of a straight chain, the linear model holds no further.
static const double MAX_CLOSING_TURN = 0.03;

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

static double dot_row(const double jacobian[DOF], const double x[DOF]) {
    double pairs[2] = {0, 0};
    UNROLL for (uint32_t i = 0; i < DOF; i++) pairs[i % 2] += jacobian[i] * x[i];
    return pairs[0] + pairs[1];
}

// sum += scale * x
static void add_scaled_row(double *restrict sum, const double *restrict x, double scale) {
    UNROLL for (uint32_t i = 0; i < DOF; i++) sum[i] += scale * x[i];
}

#define EACH_ROW_OF(articulation, constraint, row)                         \
    for (LinkRow * (row) = (articulation)->rows + (constraint)->first_row; \
         (row) < (articulation)->rows + (constraint)->first_row + (constraint)->row_count; (row)++)

#define EACH_AXIS_OF(articulation, constraint, axis)                          \
    for (LinkAxis * (axis) = (articulation)->axes + (constraint)->first_axis; \
         (axis) < (articulation)->axes + (constraint)->first_axis + (constraint)->axis_count; (axis)++)

// The speed of a side that is not dynamic goes into the bias.
static void weigh_link_axis(const Articulation *articulation, const LinkConstraint *constraint, LinkAxis *axis) {
    axis->inverse_mass = axis->bias = 0;
    for (uint32_t side = 0; side < 2; side++) {
        const double *jacobian = axis->jacobian[side];
        double *response = axis->response[side];
        if (constraint->links[side] == NO_INDEX) {
            read_velocity((const SolverBody *)constraint->lanes->solver_bodies[side][constraint->lane], response);
            axis->bias += dot_row(jacobian, response);
            continue;
        }
        const Link *link = &articulation->links[constraint->links[side]];
        UNROLL for (uint32_t i = 0; i < 3; i++) {
            const double *inertia = link->inverse_inertia[i];
            response[i] = link->inverse_mass[i] * jacobian[i];
            response[i + 3] = inertia[0] * jacobian[3] + inertia[1] * jacobian[4] + inertia[2] * jacobian[5];
        }
        axis->inverse_mass += dot_row(jacobian, response);
    }
}

static void weigh_link_row(const Articulation *articulation, const LinkConstraint *constraint, LinkRow *row) {
    double inverse_mass = row->axis->inverse_mass;
    bool may_repeat = articulation->has_loop || is_link_contact(constraint);
    double least = (constraint->own ? OWN_CONTACT_COMPLIANCE
                    : may_repeat    ? LOOP_COMPLIANCE
                                    : REGULARISATION) *
                   inverse_mass;
    row->weight = inverse_mass > 1e-30 ? 1 / (row->compliance + least) : 0;
    if (may_repeat && articulation->solver->pass == PASS_SOLVE) row->compliance += least;
    row->free = row->weight > 0 && !constraint->spent && row->impulse > row->low && row->impulse < row->high;
}

static void measure_axis_speeds(const Articulation *articulation) {
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        EACH_AXIS_OF(articulation, constraint, axis) {
            axis->speed = axis->bias;
            for (uint32_t side = 0; side < 2; side++)
                if (constraint->links[side] != NO_INDEX)
                    axis->speed += dot_row(axis->jacobian[side], articulation->links[constraint->links[side]].velocity);
        }
    }
}

static double residual_of(const LinkRow *row) {
    return row->direction * row->axis->speed + row->bias + row->compliance * row->impulse;
}

// Frees the rows that would leave their bounds, and gives whether there were any. A limit or a contact must act at
// once, but a motor or spring at its full strength can wait for the next pass.
static bool free_rows(const Articulation *articulation, bool motors_too) {
    bool freed = false;
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        EACH_ROW_OF(articulation, constraint, row) {
            if (row->free || constraint->spent || row->weight == 0 || (!motors_too && row->high < NO_ROW_BOUND))
                continue;
            double residual = residual_of(row);
            row->free = residual < -MIN_RESIDUAL ? row->impulse < row->high
                                                 : residual > MIN_RESIDUAL && row->impulse > row->low;
            freed |= row->free;
        }
    }
    return freed;
}

// block += weight * left right^T. The linear half of an angular axis is zero.
ALWAYS_INLINE void add_weighted_product(Block6 *block, const double left[DOF], const double right[DOF], double weight,
                                        bool angular) {
    double columns[DOF], scales[DOF];
    UNROLL for (uint32_t k = 0; k < DOF; k++) {
        columns[k] = right[k];
        scales[k] = weight * left[k];
    }
    UNROLL for (uint32_t i = angular ? 3 : 0; i < DOF; i++) {
        UNROLL for (uint32_t k = angular ? 2 : 0; k < DOF; k++) block->at[i][k] += scales[i] * columns[k];
    }
}

ALWAYS_INLINE void add_axis_to_matrix(SparseMatrix *matrix, const LinkConstraint *constraint, const LinkAxis *axis,
                                      bool angular) {
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        if (constraint->links[side] == NO_INDEX) continue;
        MatrixNode *node = &matrix->nodes[constraint->links[side]];
        add_weighted_product(&node->diagonal, axis->jacobian[side], axis->jacobian[side], axis->weight, angular);
        add_scaled_row(node->x, axis->jacobian[side], -axis->sum);
        if (constraint->edge != NO_INDEX && node->rank < matrix->nodes[constraint->links[!side]].rank)
            add_weighted_product(&matrix->edges[constraint->edge].block, axis->jacobian[side], axis->jacobian[!side],
                                 axis->weight, angular);
    }
}

// Leaves each free row's residual in its change.
static void add_constraint_to_matrix(Articulation *articulation, const LinkConstraint *constraint) {
    EACH_AXIS_OF(articulation, constraint, axis) axis->weight = axis->sum = 0;
    EACH_ROW_OF(articulation, constraint, row) {
        row->change = row->free ? residual_of(row) : 0;
        row->axis->weight += row->free ? row->weight : 0;
        row->axis->sum += row->direction * row->weight * row->change;
    }
    EACH_AXIS_OF(articulation, constraint, axis) {
        if (axis->weight == 0) continue;
        if (axis->row >= TWIST_ROW)
            add_axis_to_matrix(&articulation->matrix, constraint, axis, true);
        else
            add_axis_to_matrix(&articulation->matrix, constraint, axis, false);
    }
}

// Sets each row's change.
static bool find_step(Articulation *articulation) {
    SparseMatrix *matrix = &articulation->matrix;
    for (uint32_t i = 0; i < matrix->edge_count; i++) matrix->edges[i].block = (Block6){0};
    for (uint32_t index = 0; index < matrix->node_count; index++) {
        MatrixNode *node = &matrix->nodes[index];
        node->diagonal = (Block6){0};
        memset(node->x, 0, sizeof node->x);
        for (uint32_t i = 0; i < 3; i++) {
            node->diagonal.at[i][i] = articulation->links[index].mass[i];
            memcpy(&node->diagonal.at[i + 3][3], articulation->links[index].inertia[i], 3 * sizeof(double));
        }
    }
    EACH_LINK_CONSTRAINT(articulation, constraint) add_constraint_to_matrix(articulation, constraint);
    if (!matrix_factor(matrix)) return false;
    matrix_solve(matrix);
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        EACH_AXIS_OF(articulation, constraint, axis) {
            axis->sum = 0;
            for (uint32_t side = 0; axis->weight > 0 && side < 2; side++)
                if (constraint->links[side] != NO_INDEX)
                    axis->sum += dot_row(axis->jacobian[side], matrix->nodes[constraint->links[side]].x);
        }
        EACH_ROW_OF(articulation, constraint, row)
        row->change = row->free ? -row->weight * (row->change + row->direction * row->axis->sum) : 0;
    }
    return true;
}

static double step_to_bound(const LinkRow *row) {
    double next = row->impulse + row->change;
    return next < row->low    ? (row->low - row->impulse) / row->change
           : next > row->high ? (row->high - row->impulse) / row->change
                              : 1;
}

// Holds the rows that meet their bounds, and gives whether none did. A careful step ends where the first does. A bold
// one takes each row as far as it can go, and so finds many at once, but may be no improvement.
static bool take_step(Articulation *articulation, bool bold) {
    double fraction = 1;
    bool unhindered = true;
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        double most = bearable_step(articulation, constraint);
        EACH_ROW_OF(articulation, constraint, row)
        most = !bold && step_to_bound(row) < most ? step_to_bound(row) : most;
        fraction = most < fraction ? most : fraction;
    }
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        constraint->spent |= fraction < 1 && bearable_step(articulation, constraint) <= fraction;
        EACH_AXIS_OF(articulation, constraint, axis) axis->sum = 0;
        EACH_ROW_OF(articulation, constraint, row) {
            if (!row->free) continue;
            double reach = step_to_bound(row);
            bool stops = reach < 1 && reach <= fraction;
            unhindered &= !stops;
            double next = stops ? (row->change < 0 ? row->low : row->high) : row->impulse + fraction * row->change;
            row->axis->sum += row->direction * (next - row->impulse);
            row->impulse = next;
            row->free = !stops && !constraint->spent;
        }
        EACH_AXIS_OF(articulation, constraint, axis) {
            for (uint32_t side = 0; axis->sum != 0 && side < 2; side++)
                if (constraint->links[side] != NO_INDEX)
                    add_scaled_row(articulation->links[constraint->links[side]].velocity, axis->response[side],
                                   axis->sum);
        }
    }
    measure_axis_speeds(articulation);
    return unhindered && fraction == 1;
}

static void displace_link(const Solver *solver, SolverBody *body, const double way[DOF]) {
    SolverPose *pose = pose_of(solver, body);
    Vec3 turn = v3((float)way[3], (float)way[4], (float)way[5]), swing = v3_splat(0);
    body->translation = v3_add(body->translation, v3((float)way[0], (float)way[1], (float)way[2]));
    body->rotation = v3_add(body->rotation, turn);
    if (!v3_is_zero(pose->long_axis)) swing = v3_add_scaled(turn, pose->long_axis, -v3_dot(turn, pose->long_axis));
    Vec3 half = v3_scale(swing, 0.5F), rest = v3_scale(v3_sub(turn, swing), 0.5F);
    pose->frame = quat_normalize(quat_mul(pose->frame, (Quat){half.x, half.y, half.z, 1}));
    pose->rotation = quat_normalize(quat_mul((Quat){rest.x, rest.y, rest.z, 1}, pose->rotation));
}

// The fraction of the displacement in the nodes that the linear model holds for, and that presses no idle contact in.
static double safe_closing_fraction(const Articulation *articulation) {
    const MatrixNode *nodes = articulation->matrix.nodes;
    double fraction = 1;
    for (uint32_t i = 0; i < articulation->matrix.node_count; i++)
        for (uint32_t k = 3; k < DOF; k++)
            if (fraction * fabs(nodes[i].x[k]) > MAX_CLOSING_TURN) fraction = MAX_CLOSING_TURN / fabs(nodes[i].x[k]);
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        EACH_ROW_OF(articulation, constraint, row) {
            if (row->free || !is_link_contact(constraint)) continue;
            double closing = 0, room = residual_of(row) > 0 ? residual_of(row) : 0;
            room = (room + (double)LOADED_DEPENETRATION_SPEED) * (double)articulation->solver->seconds;
            for (uint32_t side = 0; side < 2; side++)
                if (constraint->links[side] != NO_INDEX)
                    closing -= dot_row(row->axis->jacobian[side], nodes[constraint->links[side]].x);
            if (fraction * closing > room) fraction = room / closing;
        }
    }
    return fraction;
}

// One more solve with the last factors moves the links a part of the way that closes their joints. As a velocity, that
// would fling a taut chain about.
static void close_joints(Articulation *articulation) {
    SparseMatrix *matrix = &articulation->matrix;
    double fraction = (double)(articulation->solver->joint.rate * articulation->solver->seconds);
    for (uint32_t i = 0; i < matrix->node_count; i++) memset(matrix->nodes[i].x, 0, sizeof matrix->nodes[i].x);
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        EACH_ROW_OF(articulation, constraint, row) {
            for (uint32_t side = 0; row->free && side < 2; side++)
                if (constraint->links[side] != NO_INDEX)
                    add_scaled_row(matrix->nodes[constraint->links[side]].x, row->axis->jacobian[side],
                                   -row->direction * row->weight * fraction * (double)row->error);
        }
    }
    matrix_solve(matrix);
    double safe = safe_closing_fraction(articulation);
    for (uint32_t i = 0; i < matrix->node_count; i++) {
        double *way = matrix->nodes[i].x;
        for (uint32_t k = 0; k < DOF; k++) way[k] *= safe;
        displace_link(articulation->solver, articulation->links[i].body, way);
    }
}

void solve_link_rows(Articulation *articulation) {
    for (uint32_t i = 0; i < articulation->matrix.node_count; i++) load_link(&articulation->links[i]);
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        EACH_AXIS_OF(articulation, constraint, axis) weigh_link_axis(articulation, constraint, axis);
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
