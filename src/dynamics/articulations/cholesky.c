#include "dynamics/articulations/cholesky.h"

#include <math.h>

uint32_t matrix_add_node(SparseMatrix *matrix) {
    MatrixNode *node = &matrix->nodes[matrix->node_count];
    node->first_end = node->rank = NO_INDEX;
    node->degree = 0;
    return matrix->node_count++;
}

static uint32_t far_node(const SparseMatrix *matrix, uint32_t edge, uint32_t near) {
    return matrix->edges[edge].nodes[matrix->edges[edge].nodes[0] == near];
}

uint32_t matrix_edge_between(SparseMatrix *matrix, uint32_t a, uint32_t b) {
    if (matrix->nodes[b].degree < matrix->nodes[a].degree) SWAP(uint32_t, a, b);
    for (uint32_t end = matrix->nodes[a].first_end; end != NO_INDEX; end = matrix->edges[end / 2].next_ends[end % 2])
        if (far_node(matrix, end / 2, a) == b) return end / 2;
    if (matrix->edge_count == matrix->edge_capacity) return NO_INDEX;
    MatrixEdge *edge = &matrix->edges[matrix->edge_count];
    for (uint32_t side = 0; side < 2; side++) {
        MatrixNode *node = &matrix->nodes[edge->nodes[side] = side ? b : a];
        edge->next_ends[side] = node->first_end;
        node->first_end = 2 * matrix->edge_count + side;
        node->degree++;
    }
    return matrix->edge_count++;
}

// Its neighbours become each other's.
static bool eliminate_node(SparseMatrix *matrix, uint32_t index, uint32_t rank) {
    MatrixNode *node = &matrix->nodes[index];
    node->rank = rank;
    node->later_count = 0;
    matrix->order[rank] = index;
    for (uint32_t end = node->first_end; end != NO_INDEX; end = matrix->edges[end / 2].next_ends[end % 2]) {
        uint32_t other = far_node(matrix, end / 2, index), count = node->later_count;
        if (matrix->nodes[other].rank != NO_INDEX) continue;
        matrix->nodes[other].degree--;
        for (uint32_t i = 0; i < count; i++) {
            node->fills[count][i] = matrix_edge_between(matrix, other, far_node(matrix, node->later[i], index));
            if (node->fills[count][i] == NO_INDEX) return false;
        }
        node->later[node->later_count++] = end / 2;
    }
    return true;
}

bool matrix_order(SparseMatrix *matrix) {
    uint32_t rank = 0;
    for (uint32_t most = 1, before = 0; rank < matrix->node_count; before = rank) {
        for (uint32_t start = 0; start < matrix->node_count; start++) {
            // Along a branch for as long as it stays thin.
            for (uint32_t index = start;
                 matrix->nodes[index].rank == NO_INDEX && matrix->nodes[index].degree <= most;) {
                if (!eliminate_node(matrix, index, rank++)) return false;
                if (matrix->nodes[index].later_count) index = far_node(matrix, matrix->nodes[index].later[0], index);
            }
        }
        if (rank == before && ++most > MAX_ELIMINATED_DEGREE) return false;
    }
    return true;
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
static void divide_block(const Block6 *lower, Block6 *block) {
    Block6 result = *block;
    UNROLL for (uint32_t i = 0; i < DOF; i++) {
        for (uint32_t k = 0; k < i; k++)
            for (uint32_t j = 0; j < DOF; j++) result.at[i][j] -= lower->at[i][k] * result.at[k][j];
        for (uint32_t j = 0; j < DOF; j++) result.at[i][j] *= lower->at[i][i];
    }
    *block = result;
}

// target -= left^T right
static void subtract_product(Block6 *target, const Block6 *left, const Block6 *right) {
    for (uint32_t i = 0; i < DOF; i++) {
        double row[DOF];
        memcpy(row, target->at[i], sizeof row);
        UNROLL for (uint32_t k = 0; k < DOF; k++) {
            UNROLL for (uint32_t j = 0; j < DOF; j++) row[j] -= left->at[k][i] * right->at[k][j];
        }
        memcpy(target->at[i], row, sizeof row);
    }
}

bool matrix_factor(SparseMatrix *matrix) {
    for (uint32_t rank = 0; rank < matrix->node_count; rank++) {
        uint32_t index = matrix->order[rank];
        MatrixNode *node = &matrix->nodes[index];
        if (!factor_block(&node->diagonal)) return false;
        for (uint32_t i = 0; i < node->later_count; i++) {
            Block6 *block = &matrix->edges[node->later[i]].block;
            MatrixNode *other = &matrix->nodes[far_node(matrix, node->later[i], index)];
            divide_block(&node->diagonal, block);
            subtract_product(&other->diagonal, block, block);
            for (uint32_t k = 0; k < i; k++) {
                const Block6 *earlier = &matrix->edges[node->later[k]].block;
                bool first = other->rank < matrix->nodes[far_node(matrix, node->later[k], index)].rank;
                subtract_product(&matrix->edges[node->fills[i][k]].block, first ? block : earlier,
                                 first ? earlier : block);
            }
        }
    }
    return true;
}

void matrix_solve(SparseMatrix *matrix) {
    for (uint32_t rank = 0; rank < matrix->node_count; rank++) {
        MatrixNode *node = &matrix->nodes[matrix->order[rank]];
        UNROLL for (uint32_t i = 0; i < DOF; i++) {
            UNROLL for (uint32_t k = 0; k < i; k++) node->x[i] -= node->diagonal.at[i][k] * node->x[k];
            node->x[i] *= node->diagonal.at[i][i];
        }
        for (uint32_t e = 0; e < node->later_count; e++) {
            double *other = matrix->nodes[far_node(matrix, node->later[e], matrix->order[rank])].x;
            for (uint32_t k = 0; k < DOF; k++)
                for (uint32_t j = 0; j < DOF; j++)
                    other[j] -= matrix->edges[node->later[e]].block.at[k][j] * node->x[k];
        }
    }
    for (uint32_t rank = matrix->node_count; rank-- > 0;) {
        MatrixNode *node = &matrix->nodes[matrix->order[rank]];
        for (uint32_t e = 0; e < node->later_count; e++) {
            const double *other = matrix->nodes[far_node(matrix, node->later[e], matrix->order[rank])].x;
            for (uint32_t k = 0; k < DOF; k++)
                for (uint32_t j = 0; j < DOF; j++)
                    node->x[k] -= matrix->edges[node->later[e]].block.at[k][j] * other[j];
        }
        UNROLL for (uint32_t back = 1; back <= DOF; back++) {
            uint32_t i = DOF - back;
            node->x[i] *= node->diagonal.at[i][i];
            UNROLL for (uint32_t k = 0; k < i; k++) node->x[k] -= node->diagonal.at[i][k] * node->x[i];
        }
    }
}
