// A compound's parts in a sixteen-way bounding volume hierarchy. They lie in a k-d order, so the tree needs no links:
// each BLOCK of them is a leaf, and each BLOCK of leaves a branch.
#ifndef SHAPES_COMPOUND_H
#define SHAPES_COMPOUND_H

#include "shapes/convex.h"

enum { PARTS_IN_BRANCH = BLOCK * BLOCK };

// The oriented boxes of a leaf's parts, ready for wide loads. Unused slots hold zeros.
typedef struct PartBlock {
    float axes[3][3][BLOCK], centres[3][BLOCK], halves[3][BLOCK];
} PartBlock;

// All in the compound's own space.
typedef struct CompoundTree {
    const uint32_t *order; // the part at each place
    const Aabb *leaf_boxes, *branch_boxes;
    const PartBlock *blocks;
    const Convex *convexes; // by part
} CompoundTree;

typedef bool (*BoxFilter)(void *context, const Aabb *box);
typedef void (*PartVisitor)(void *context, uint32_t part);

// Visits each part whose box, and every box above it, passes the filter.
ALWAYS_INLINE void compound_visit_where(const Compound *compound, BoxFilter passes, void *filter, PartVisitor visit,
                                        void *context) {
    const CompoundTree *tree = compound->tree;
    for (uint32_t at = 0; at < compound->count;) {
        if (at % PARTS_IN_BRANCH == 0 && !passes(filter, &tree->branch_boxes[at / PARTS_IN_BRANCH])) {
            at += PARTS_IN_BRANCH;
        } else if (at % BLOCK == 0 && !passes(filter, &tree->leaf_boxes[at / BLOCK])) {
            at += BLOCK;
        } else {
            if (passes(filter, &compound->boxes[tree->order[at]])) visit(context, tree->order[at]);
            at++;
        }
    }
}

// Visits each part whose box overlaps `box`.
INTERNAL void compound_visit(const Compound *compound, Aabb box, PartVisitor visit, void *context);

#endif
