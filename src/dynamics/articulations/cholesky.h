// A sparse symmetric matrix of 6 by 6 blocks, one row of blocks for each body, and its Cholesky factors. Bodies are
// eliminated fewest neighbours first, so on a tree nothing fills in and the time is linear (Baraff, "Linear-Time
// Dynamics using Lagrange Multipliers", 1996). Loops add a few blocks.
#ifndef DYNAMICS_ARTICULATIONS_CHOLESKY_H
#define DYNAMICS_ARTICULATIONS_CHOLESKY_H

#include "base/core.h"

// A graph that leaves a body with more neighbours than this, as a net does, is too dense to be worth it.
enum { DOF = 6, MAX_ELIMINATED_DEGREE = 4 };

typedef struct Block6 {
    double at[DOF][DOF];
} Block6;

typedef struct MatrixNode {
    Block6 diagonal; // only the lower triangle; once factored, L with its diagonal inverted
    double x[DOF];
    uint32_t first_end, degree; // its edges' ends, as index * 2 + side; and how many lead to nodes not yet eliminated
    uint32_t rank;              // in the order of elimination
    // Its edges to later nodes, and the edges among those.
    uint32_t later_count, later[MAX_ELIMINATED_DEGREE], fills[MAX_ELIMINATED_DEGREE][MAX_ELIMINATED_DEGREE];
} MatrixNode;

typedef struct MatrixEdge {
    Block6 block; // its rows are those of the node of lower rank
    bool filled;  // otherwise the block stands for zeros
    uint32_t nodes[2], next_ends[2];
} MatrixEdge;

typedef struct SparseMatrix {
    MatrixNode *nodes;
    MatrixEdge *edges;
    uint32_t *order;
    uint32_t node_count, edge_count, edge_capacity;
} SparseMatrix;

INTERNAL uint32_t matrix_add_node(SparseMatrix *matrix);
// Finds or adds it. NO_INDEX if there is no room.
INTERNAL uint32_t matrix_edge_between(SparseMatrix *matrix, uint32_t a, uint32_t b);
// Chooses the order of elimination. False if the graph is too dense.
INTERNAL bool matrix_order(SparseMatrix *matrix);

static inline uint32_t far_node(const SparseMatrix *matrix, uint32_t edge, uint32_t near) {
    return matrix->edges[edge].nodes[matrix->edges[edge].nodes[0] == near];
}

#endif
