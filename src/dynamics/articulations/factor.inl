// Factors a sparse symmetric matrix of 6 by 6 blocks as L D L^T, in the order that matrix_order has chosen.
#ifndef DYNAMICS_ARTICULATIONS_FACTOR_INL
#define DYNAMICS_ARTICULATIONS_FACTOR_INL

#include "dynamics/articulations/ordering.h"
#include "simd/doubles.wide.h"

#define DOF 6
#define EACH_BELOW(i, end) UNROLL for (size_t i = 0; (i) < (end); (i)++)

typedef struct NodeValues {
    WideDouble diagonal[DOF * (DOF + 1) / 2]; // once factored, L with the inverse of D on its diagonal
    WideDouble x[DOF];
} NodeValues;

typedef struct EdgeValues {
    WideDouble block[DOF][DOF]; // its rows are those of the node of lower rank; once factored, L^-1 times that
    bool filled;                // otherwise the block stands for zeros
} EdgeValues;

// There is one node more than the pattern has, which stands for all that is not dynamic.
typedef struct SparseMatrix {
    const MatrixPattern *pattern;
    NodeValues *nodes;
    EdgeValues *edges;
} SparseMatrix;

// An edge's block is zero until something asks for it. That of an idle contact stays so, and is passed over.
ALWAYS_INLINE EdgeValues *edge_to_write(EdgeValues *edge) {
    if (!edge->filled)
        EACH_BELOW(i, DOF)
            EACH_BELOW(k, DOF) edge->block[i][k] = wd_zero();
    edge->filled = true;
    return edge;
}

// Takes out of `sound` the lanes in which rounding has left a pivot that is not positive.
ALWAYS_INLINE void factor_diagonal(WideDouble *restrict at, DoubleMask *sound) {
    EACH_BELOW(j, DOF) {
        *sound = md_and(*sound, wd_positive(at[lower_triangle(j, j)]));
        WideDouble inverse = at[lower_triangle(j, j)] = wd_div(wd_splat(1), at[lower_triangle(j, j)]), column[DOF];
        UNROLL for (size_t i = j + 1; i < DOF; i++) {
            column[i] = at[lower_triangle(i, j)];
            WideDouble lower = at[lower_triangle(i, j)] = wd_mul(column[i], inverse);
            UNROLL for (size_t k = j + 1; k <= i; k++) at[lower_triangle(i, k)] =
                wd_sub_mul(at[lower_triangle(i, k)], lower, column[k]);
        }
    }
}

// v = L^-1 v
ALWAYS_INLINE void substitute_forward(const WideDouble *restrict lower, WideDouble v[DOF]) {
    EACH_BELOW(i, DOF)
        EACH_BELOW(k, i) v[i] = wd_sub_mul(v[i], lower[lower_triangle(i, k)], v[k]);
}

// Two sums side by side halve the wait for each addition.
ALWAYS_INLINE WideDouble dot_with_column(const WideDouble v[DOF], const EdgeValues *edge, size_t column) {
    WideDouble sums[] = {wd_mul(v[0], edge->block[0][column]), wd_mul(v[1], edge->block[1][column])};
    UNROLL for (size_t k = 2; k < DOF; k++) sums[k % 2] = wd_add_mul(sums[k % 2], v[k], edge->block[k][column]);
    return wd_add(sums[0], sums[1]);
}

// Turns an edge into L^-1 times it, and takes its share of the Schur complement out of the later node.
static void eliminate_edge(const WideDouble *restrict factors, EdgeValues *restrict edge, WideDouble *restrict later) {
    EACH_BELOW(j, DOF) {
        WideDouble column[DOF];
        EACH_BELOW(i, DOF) column[i] = edge->block[i][j];
        substitute_forward(factors, column);
        EACH_BELOW(i, DOF) {
            edge->block[i][j] = column[i];
            column[i] = wd_mul(column[i], factors[lower_triangle(i, i)]);
        }
        EACH_BELOW(k, j + 1)
            later[lower_triangle(j, k)] = wd_sub(later[lower_triangle(j, k)], dot_with_column(column, edge, k));
    }
}

// fill -= left^T D^-1 right
static void fill_in(const WideDouble *restrict factors, const EdgeValues *restrict left,
                    const EdgeValues *restrict right, EdgeValues *restrict fill) {
    for (size_t j = 0; j < DOF; j++) {
        WideDouble column[DOF];
        EACH_BELOW(i, DOF) column[i] = wd_mul(left->block[i][j], factors[lower_triangle(i, i)]);
        EACH_BELOW(k, DOF) fill->block[j][k] = wd_sub(fill->block[j][k], dot_with_column(column, right, k));
    }
}

// Gives those of the lanes in which it succeeded.
static DoubleMask matrix_factor(const SparseMatrix *matrix, DoubleMask lanes) {
    const MatrixPattern *pattern = matrix->pattern;
    for (const uint32_t *index = pattern->order; index < pattern->order + pattern->node_count; index++) {
        const MatrixNode *node = &pattern->nodes[*index];
        WideDouble *factors = matrix->nodes[*index].diagonal;
        factor_diagonal(factors, &lanes);
        for (uint32_t i = 0; i < node->later_count; i++) {
            EdgeValues *edge = &matrix->edges[node->later[i]];
            if (!edge->filled) continue;
            eliminate_edge(factors, edge, matrix->nodes[node->neighbours[i]].diagonal);
            for (uint32_t k = 0; k < i; k++) {
                const EdgeValues *earlier = &matrix->edges[node->later[k]];
                if (!earlier->filled) continue;
                bool first = pattern->nodes[node->neighbours[i]].rank < pattern->nodes[node->neighbours[k]].rank;
                fill_in(factors, first ? edge : earlier, first ? earlier : edge,
                        edge_to_write(&matrix->edges[node->fills[below_diagonal(i, k)]]));
            }
        }
    }
    return lanes;
}

ALWAYS_INLINE void solve_node_forward(const SparseMatrix *matrix, uint32_t index) {
    const MatrixNode *node = &matrix->pattern->nodes[index];
    NodeValues *values = &matrix->nodes[index];
    WideDouble x[DOF];
    EACH_BELOW(i, DOF) x[i] = values->x[i];
    substitute_forward(values->diagonal, x);
    EACH_BELOW(i, DOF) values->x[i] = x[i] = wd_mul(x[i], values->diagonal[lower_triangle(i, i)]);
    for (uint32_t e = 0; e < node->later_count; e++) {
        const EdgeValues *edge = &matrix->edges[node->later[e]];
        WideDouble *other = matrix->nodes[node->neighbours[e]].x;
        if (edge->filled)
            EACH_BELOW(j, DOF) other[j] = wd_sub(other[j], dot_with_column(x, edge, j));
    }
}

ALWAYS_INLINE void solve_node_backward(const SparseMatrix *matrix, uint32_t index) {
    const MatrixNode *node = &matrix->pattern->nodes[index];
    NodeValues *values = &matrix->nodes[index];
    WideDouble x[DOF];
    EACH_BELOW(i, DOF) x[i] = values->x[i];
    for (uint32_t e = 0; e < node->later_count; e++) {
        const EdgeValues *edge = &matrix->edges[node->later[e]];
        const WideDouble *other = matrix->nodes[node->neighbours[e]].x;
        if (!edge->filled) continue;
        EACH_BELOW(i, DOF) {
            WideDouble sum = wd_add(wd3_dot(edge->block[i] + 3, other + 3), wd3_dot(edge->block[i], other));
            x[i] = wd_sub_mul(x[i], sum, values->diagonal[lower_triangle(i, i)]);
        }
    }
    EACH_BELOW(back, DOF) {
        size_t i = DOF - 1 - back;
        values->x[i] = x[i];
        EACH_BELOW(k, i) x[k] = wd_sub_mul(x[k], values->diagonal[lower_triangle(i, k)], x[i]);
    }
}

ALWAYS_INLINE void clear_unknowns(NodeValues *node) {
    EACH_BELOW(i, DOF) node->x[i] = wd_zero();
}

// Replaces each node's x, the right-hand side, by the solution.
static void matrix_solve(const SparseMatrix *matrix) {
    const MatrixPattern *pattern = matrix->pattern;
    for (uint32_t rank = 0; rank < pattern->node_count; rank++) solve_node_forward(matrix, pattern->order[rank]);
    for (uint32_t rank = pattern->node_count; rank-- > 0;) solve_node_backward(matrix, pattern->order[rank]);
    clear_unknowns(&matrix->nodes[pattern->node_count]);
}

#endif
