#include "dynamics/articulations/ordering.h"

static uint32_t far_node(const MatrixPattern *matrix, uint32_t edge, uint32_t near) {
    return matrix->edges[edge].nodes[matrix->edges[edge].nodes[0] == near];
}

void matrix_add_node(MatrixPattern *matrix) {
    MatrixNode *node = &matrix->nodes[matrix->node_count++];
    node->first_end = node->rank = NO_INDEX;
    node->degree = 0;
}

uint32_t matrix_edge_between(MatrixPattern *matrix, uint32_t a, uint32_t b) {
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
static bool eliminate_node(MatrixPattern *matrix, uint32_t index, uint32_t rank) {
    MatrixNode *node = &matrix->nodes[index];
    node->rank = rank;
    node->later_count = 0;
    matrix->order[rank] = index;
    for (uint32_t end = node->first_end; end != NO_INDEX; end = matrix->edges[end / 2].next_ends[end % 2]) {
        uint32_t other = far_node(matrix, end / 2, index), count = node->later_count;
        if (matrix->nodes[other].rank != NO_INDEX) continue;
        matrix->nodes[other].degree--;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t fill = node->fills[below_diagonal(count, i)] =
                matrix_edge_between(matrix, other, node->neighbours[i]);
            if (fill == NO_INDEX) return false;
        }
        node->neighbours[count] = other;
        node->later[node->later_count++] = end / 2;
    }
    return true;
}

bool matrix_order(MatrixPattern *matrix) {
    uint32_t rank = 0;
    for (uint32_t most = 1, before = 0; rank < matrix->node_count; before = rank) {
        for (uint32_t start = 0; start < matrix->node_count; start++) {
            // Along a branch for as long as it stays thin.
            for (uint32_t index = start;
                 matrix->nodes[index].rank == NO_INDEX && matrix->nodes[index].degree <= most;) {
                if (!eliminate_node(matrix, index, rank++)) return false;
                if (matrix->nodes[index].later_count) index = matrix->nodes[index].neighbours[0];
            }
        }
        if (rank == before && ++most > MAX_ELIMINATED_DEGREE) return false;
    }
    return true;
}
