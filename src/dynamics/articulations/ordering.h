// The pattern of a sparse symmetric matrix with a row of blocks for each body, and the order in which to factor it.
// Bodies are eliminated fewest neighbours first, so on a tree nothing fills in and the time is linear (Baraff,
// "Linear-Time Dynamics using Lagrange Multipliers", 1996). Loops add a few blocks.
#ifndef DYNAMICS_ARTICULATIONS_ORDERING_H
#define DYNAMICS_ARTICULATIONS_ORDERING_H

#include "base/core.h"

// A graph that leaves a body with more neighbours than this, as a net does, is too dense to be worth it.
enum { MAX_ELIMINATED_DEGREE = 4 };

typedef struct MatrixNode {
    uint32_t first_end, degree; // its edges' ends, as index * 2 + side; and how many lead to nodes not yet eliminated
    uint32_t rank;              // in the order of elimination
    // Its later neighbours, its edges to them, and the edges among them: see below_diagonal.
    uint32_t later_count, neighbours[MAX_ELIMINATED_DEGREE], later[MAX_ELIMINATED_DEGREE];
    uint32_t fills[MAX_ELIMINATED_DEGREE * (MAX_ELIMINATED_DEGREE - 1) / 2];
} MatrixNode;

typedef struct MatrixEdge {
    uint32_t nodes[2], next_ends[2];
} MatrixEdge;

typedef struct MatrixPattern {
    MatrixNode *nodes;
    MatrixEdge *edges; // needed only until the order is chosen
    uint32_t *order;
    uint32_t node_count, edge_count, edge_capacity;
} MatrixPattern;

INTERNAL void matrix_add_node(MatrixPattern *matrix);
// Finds or adds it. NO_INDEX if there is no room.
INTERNAL uint32_t matrix_edge_between(MatrixPattern *matrix, uint32_t a, uint32_t b);
// Chooses the order of elimination. False if the graph is too dense.
INTERNAL bool matrix_order(MatrixPattern *matrix);

#endif
