// Walks over an articulation's rows and axes, and what they measure.
#ifndef DYNAMICS_ARTICULATIONS_LINK_ROWS_INL
#define DYNAMICS_ARTICULATIONS_LINK_ROWS_INL

#include "dynamics/articulations/articulation.h"
#include "dynamics/articulations/factor.inl"

#define EACH_ROW_OF(articulation, constraint, row)                         \
    for (LinkRow * (row) = (articulation)->rows + (constraint)->first_row; \
         (row) < (articulation)->rows + (constraint)->first_row + (constraint)->row_count; (row)++)

#define EACH_ROW(articulation, row) \
    for (LinkRow * (row) = (articulation)->rows, *end = (row) + (articulation)->row_count; (row) < end; (row)++)

// Those that were free as the step began.
#define EACH_FREE_ROW(articulation, row)                                                                       \
    for (LinkRow **each = (articulation)->free_list, **end = each + (articulation)->free_count, *(row) = NULL; \
         each < end && ((row) = *each); each++)

#define EACH_AXIS(articulation, axis) \
    for (LinkAxis * (axis) = (articulation)->axes, *end = (axis) + (articulation)->axis_count; (axis) < end; (axis)++)

ALWAYS_INLINE double along_axis(const LinkAxis *axis, const double of_a[DOF], const double of_b[DOF]) {
    return d2_sum(d2_add(multiply_rows(axis->jacobian[0], of_a), multiply_rows(axis->jacobian[1], of_b)));
}

ALWAYS_INLINE double along_axis_in_nodes(const Articulation *articulation, const LinkAxis *axis) {
    const MatrixNode *nodes = articulation->matrix.nodes;
    return along_axis(axis, nodes[axis->links[0]].x, nodes[axis->links[1]].x);
}

ALWAYS_INLINE double residual_of(const LinkRow *row) {
    return row->direction * row->axis->speed + row->bias + row->compliance * row->impulse;
}

// The node after the last takes what is added for sides that are not dynamic, and must not move.
static void solve_for_nodes(SparseMatrix *matrix) {
    matrix_solve(matrix);
    memset(matrix->nodes[matrix->node_count].x, 0, sizeof matrix->nodes->x);
}

#endif
