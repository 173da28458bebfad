// Closes the errors of an articulation's rows by a displacement, apart from the velocity.
#ifndef DYNAMICS_ARTICULATIONS_CLOSING_INL
#define DYNAMICS_ARTICULATIONS_CLOSING_INL

#include "dynamics/articulations/link_rows.inl"
#include "dynamics/tolerances.h"

// Radians in a substep. Near a singular pose, as of a straight chain, the linear model holds no further.
static const double MAX_CLOSING_TURN = 0.03;
// See tautness_of_closing. At more, each displacement would overshoot the last, and keep a loop shaking.
static const double MAX_CLOSING_TAUTNESS = 0.5;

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
        if (!is_link_contact(constraint)) continue;
        EACH_ROW_OF(articulation, constraint, row) {
            if (row->free) continue;
            double closing = -along_axis_in_nodes(articulation, row->axis),
                   room = residual_of(row) > 0 ? residual_of(row) : 0;
            room = (room + (double)LOADED_DEPENETRATION_SPEED) * (double)articulation->solver->seconds;
            if (fraction * closing > room) fraction = room / closing;
        }
    }
    return fraction;
}

// A loop that is pulled taut takes a great pull for a small displacement, and links under a pull snap back when they
// are turned aside. Gives the most that they would, as a multiple of that turn.
static double tautness_of_closing(const Articulation *articulation, double fraction) {
    double most = 0;
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        double pull = 0, turn = 0;
        EACH_ROW_OF(articulation, constraint, row) {
            const LinkAxis *axis = row->axis;
            if (!row->free || is_link_contact(constraint) || axis->row >= TWIST_ROW) continue;
            double left = fraction * (double)row->error + row->direction * along_axis_in_nodes(articulation, axis);
            pull += row->weight * left * row->weight * left;
            for (uint32_t side = 0; side < 2; side++) {
                const double *spin = axis->response[side] + 3;
                double square = spin[0] * spin[0] + spin[1] * spin[1] + spin[2] * spin[2];
                turn = square > turn ? square : turn;
            }
        }
        most = pull * turn > most ? pull * turn : most;
    }
    return sqrt(most);
}

// One more solve with the last factors moves the links a part of the way that closes their joints. As a velocity, that
// would fling a taut chain about.
static void close_joints(Articulation *articulation) {
    SparseMatrix *matrix = &articulation->matrix;
    double fraction = (double)(articulation->solver->joint.rate * articulation->solver->seconds);
    for (uint32_t i = 0; i < matrix->node_count; i++) memset(matrix->nodes[i].x, 0, sizeof matrix->nodes[i].x);
    EACH_FREE_ROW(articulation, row) {
        for (uint32_t side = 0; row->free && side < 2; side++)
            add_scaled_row(matrix->nodes[row->axis->links[side]].x, row->axis->jacobian[side],
                           -row->direction * row->weight * fraction * (double)row->error);
    }
    solve_for_nodes(matrix);
    double safe = safe_closing_fraction(articulation);
    double tautness = articulation->has_loop ? tautness_of_closing(articulation, fraction) : 0;
    if (safe * tautness > MAX_CLOSING_TAUTNESS) safe = MAX_CLOSING_TAUTNESS / tautness;
    for (uint32_t i = 0; i < matrix->node_count; i++) {
        double *way = matrix->nodes[i].x;
        for (uint32_t k = 0; k < DOF; k++) way[k] *= safe;
        displace_link(articulation->solver, articulation->links[i].body, way);
    }
}

#endif
