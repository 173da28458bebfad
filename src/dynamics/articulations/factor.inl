// The arithmetic of the sparse Cholesky factoring, in the order that matrix_order has chosen.
#ifndef DYNAMICS_ARTICULATIONS_FACTOR_INL
#define DYNAMICS_ARTICULATIONS_FACTOR_INL

#include "dynamics/articulations/cholesky.h"
#include "math/double_pair.h"

#include <math.h>

#define EACH_PAIR(j, from, to) UNROLL for (size_t j = (from); (j) < (to); (j) += 2)

ALWAYS_INLINE DoublePair multiply_rows(const double left[DOF], const double right[DOF]) {
    DoublePair sums = d2_mul(d2_load(left), d2_load(right));
    EACH_PAIR(j, 2, DOF) sums = d2_add(sums, d2_mul(d2_load(left + j), d2_load(right + j)));
    return sums;
}

ALWAYS_INLINE double dot_row(const double left[DOF], const double right[DOF]) {
    return d2_sum(multiply_rows(left, right));
}

// sum += scale * x
ALWAYS_INLINE void add_scaled_row(double *sum, const double *x, double scale) {
    EACH_PAIR(j, 0, DOF) d2_store(sum + j, d2_add_scaled(d2_load(sum + j), d2_load(x + j), scale));
}

// Row by row, since gcc would clear so many bytes with an instruction that is slow to start.
ALWAYS_INLINE void clear_block(Block6 *block) {
    UNROLL for (uint32_t i = 0; i < DOF; i++) EACH_PAIR(j, 0, DOF) d2_store(block->at[i] + j, d2_splat(0));
}

// An edge's block is zero until something asks for it. That of an idle contact stays so, and is passed over.
ALWAYS_INLINE Block6 *block_to_write(MatrixEdge *edge) {
    if (!edge->filled) clear_block(&edge->block);
    edge->filled = true;
    return &edge->block;
}

static bool factor_block(Block6 *block) {
    UNROLL for (uint32_t j = 0; j < DOF; j++) {
        double pivot = block->at[j][j];
        if (!(pivot > 0)) return false;
        // The next pivot waits only for the division, and the root is taken meanwhile.
        double inverse = 1 / pivot, root = block->at[j][j] = sqrt(pivot) * inverse;
        UNROLL for (uint32_t i = j + 1; i < DOF; i++) {
            UNROLL for (uint32_t k = j + 1; k <= i; k++) block->at[i][k] -= block->at[i][j] * block->at[k][j] * inverse;
        }
        UNROLL for (uint32_t i = j + 1; i < DOF; i++) block->at[i][j] *= root;
    }
    return true;
}

// block = L^-1 block
ALWAYS_INLINE void divide_block(const Block6 *lower, Block6 *block) {
    EACH_PAIR(j, 0, DOF) {
        DoublePair column[DOF];
        UNROLL for (uint32_t i = 0; i < DOF; i++) {
            DoublePair rest = d2_load(block->at[i] + j);
            UNROLL for (uint32_t k = 0; k < i; k++) rest = d2_sub_scaled(rest, column[k], lower->at[i][k]);
            column[i] = d2_mul(rest, d2_splat(lower->at[i][i]));
        }
        UNROLL for (uint32_t i = 0; i < DOF; i++) d2_store(block->at[i] + j, column[i]);
    }
}

// target -= left^T right. Of a symmetric one, little more than the lower triangle.
ALWAYS_INLINE void subtract_product(Block6 *target, const Block6 *left, const Block6 *right, bool symmetric) {
    EACH_PAIR(j, 0, DOF) {
        DoublePair column[DOF];
        UNROLL for (uint32_t k = 0; k < DOF; k++) column[k] = d2_load(right->at[k] + j);
        UNROLL for (size_t i = symmetric ? j : 0; i < DOF; i++) {
            DoublePair rest = d2_load(target->at[i] + j);
            UNROLL for (uint32_t k = 0; k < DOF; k++) rest = d2_sub_scaled(rest, column[k], left->at[k][i]);
            d2_store(target->at[i] + j, rest);
        }
    }
}

// False if rounding has left a pivot that is not positive.
static bool matrix_factor(SparseMatrix *matrix) {
    for (uint32_t rank = 0; rank < matrix->node_count; rank++) {
        uint32_t index = matrix->order[rank];
        MatrixNode *node = &matrix->nodes[index];
        if (!factor_block(&node->diagonal)) return false;
        for (uint32_t i = 0; i < node->later_count; i++) {
            MatrixEdge *edge = &matrix->edges[node->later[i]];
            if (!edge->filled) continue;
            MatrixNode *other = &matrix->nodes[far_node(matrix, node->later[i], index)];
            divide_block(&node->diagonal, &edge->block);
            subtract_product(&other->diagonal, &edge->block, &edge->block, true);
            for (uint32_t k = 0; k < i; k++) {
                const MatrixEdge *earlier = &matrix->edges[node->later[k]];
                if (!earlier->filled) continue;
                bool first = other->rank < matrix->nodes[far_node(matrix, node->later[k], index)].rank;
                subtract_product(block_to_write(&matrix->edges[node->fills[i][k]]), &(first ? edge : earlier)->block,
                                 &(first ? earlier : edge)->block, false);
            }
        }
    }
    return true;
}

// Replaces each node's x, the right-hand side, by the solution.
static void matrix_solve(SparseMatrix *matrix) {
    for (uint32_t rank = 0; rank < matrix->node_count; rank++) {
        MatrixNode *node = &matrix->nodes[matrix->order[rank]];
        double x[DOF];
        UNROLL for (uint32_t i = 0; i < DOF; i++) {
            x[i] = node->x[i];
            UNROLL for (uint32_t k = 0; k < i; k++) x[i] -= node->diagonal.at[i][k] * x[k];
            node->x[i] = x[i] *= node->diagonal.at[i][i];
        }
        for (uint32_t e = 0; e < node->later_count; e++) {
            const MatrixEdge *edge = &matrix->edges[node->later[e]];
            if (!edge->filled) continue;
            double *other = matrix->nodes[far_node(matrix, node->later[e], matrix->order[rank])].x;
            EACH_PAIR(j, 0, DOF) {
                DoublePair rest = d2_load(other + j);
                UNROLL for (uint32_t k = 0; k < DOF; k++) rest =
                    d2_sub_scaled(rest, d2_load(edge->block.at[k] + j), x[k]);
                d2_store(other + j, rest);
            }
        }
    }
    for (uint32_t rank = matrix->node_count; rank-- > 0;) {
        MatrixNode *node = &matrix->nodes[matrix->order[rank]];
        double x[DOF];
        UNROLL for (uint32_t k = 0; k < DOF; k++) x[k] = node->x[k];
        for (uint32_t e = 0; e < node->later_count; e++) {
            const MatrixEdge *edge = &matrix->edges[node->later[e]];
            if (!edge->filled) continue;
            const double *other = matrix->nodes[far_node(matrix, node->later[e], matrix->order[rank])].x;
            UNROLL for (uint32_t k = 0; k < DOF; k++) x[k] -= dot_row(edge->block.at[k], other);
        }
        UNROLL for (uint32_t back = 1; back <= DOF; back++) {
            uint32_t i = DOF - back;
            node->x[i] = x[i] *= node->diagonal.at[i][i];
            UNROLL for (uint32_t k = 0; k < i; k++) x[k] -= node->diagonal.at[i][k] * x[i];
        }
    }
}

#endif
