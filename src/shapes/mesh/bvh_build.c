// A binary tree of boxes, by the surface area heuristic over bins (Wald, 2007).
#include "shapes/mesh/bvh.h"

enum {
    SPLIT_BINS = 16,
    SPLIT_SAMPLES = 512,                   // this many boxes choose a plane nearly as well as all of them
    SPLIT_FREE_DEPTH = MESH_MAX_DEPTH - 27 // from here on ranges are halved, so that no input makes the tree deep
};

typedef struct SplitPlane {
    float cost;
    uint32_t axis, bin; // the left side ends before this bin
    float start, scale; // from twice a box's centre to its bin
} SplitPlane;

typedef struct SplitBins {
    PaddedBox boxes[3][SPLIT_BINS];
    uint32_t counts[3][SPLIT_BINS];
    float start[4], scale[4];
} SplitBins;

static const PaddedBox NO_PADDED_BOX = {{FLT_MAX, FLT_MAX, FLT_MAX, 0}, {-FLT_MAX, -FLT_MAX, -FLT_MAX, 0}};

static inline void padded_box_include(PaddedBox *restrict box, const PaddedBox *restrict other) {
    for (int i = 0; i < 4; i++) box->low[i] = min_f(box->low[i], other->low[i]);
    for (int i = 0; i < 4; i++) box->high[i] = max_f(box->high[i], other->high[i]);
}

static PaddedBox range_bounds(const PaddedBox *boxes, uint32_t count) {
    PaddedBox box = NO_PADDED_BOX;
    for (uint32_t i = 0; i < count; i++) padded_box_include(&box, &boxes[i]);
    return box;
}

static void fill_bins(SplitBins *bins, const PaddedBox *boxes, uint32_t count, uint32_t stride) {
    PaddedBox centres = NO_PADDED_BOX;
    for (uint32_t i = 0; i < count; i += stride) {
        PaddedBox centre;
        for (int k = 0; k < 4; k++) centre.low[k] = centre.high[k] = boxes[i].low[k] + boxes[i].high[k];
        padded_box_include(&centres, &centre);
    }
    for (int k = 0; k < 4; k++) {
        bins->start[k] = centres.low[k];
        bins->scale[k] = (SPLIT_BINS - 0.01F) / max_f(centres.high[k] - centres.low[k], 1e-20F);
    }
    memset(bins->counts, 0, sizeof bins->counts);
    for (int axis = 0; axis < 3; axis++)
        for (int bin = 0; bin < SPLIT_BINS; bin++) bins->boxes[axis][bin] = NO_PADDED_BOX;

    for (uint32_t i = 0; i < count; i += stride) {
        int32_t bin[4];
        for (int k = 0; k < 4; k++)
            bin[k] = (int32_t)((boxes[i].low[k] + boxes[i].high[k] - bins->start[k]) * bins->scale[k]);
        for (int axis = 0; axis < 3; axis++) {
            padded_box_include(&bins->boxes[axis][bin[axis]], &boxes[i]);
            bins->counts[axis][bin[axis]] += stride;
        }
    }
}

// A leaf takes as long to test whether it is full or not.
static float side_cost(const PaddedBox *box, uint32_t count, uint32_t leaf_size) {
    uint32_t leaves = (count + leaf_size - 1) >> lowest_bit(leaf_size);
    return padded_box_area(box) * (float)leaves;
}

static void try_axis(const SplitBins *bins, uint32_t axis, uint32_t leaf_size, SplitPlane *best) {
    float right_costs[SPLIT_BINS];
    PaddedBox box = NO_PADDED_BOX;
    uint32_t count = 0;
    for (uint32_t bin = SPLIT_BINS - 1; bin > 0; bin--) {
        padded_box_include(&box, &bins->boxes[axis][bin]);
        count += bins->counts[axis][bin];
        right_costs[bin] = count ? side_cost(&box, count, leaf_size) : FLT_MAX;
    }
    // The first bin is never empty.
    box = NO_PADDED_BOX;
    count = 0;
    for (uint32_t bin = 1; bin < SPLIT_BINS; bin++) {
        padded_box_include(&box, &bins->boxes[axis][bin - 1]);
        count += bins->counts[axis][bin - 1];
        float cost = side_cost(&box, count, leaf_size) + right_costs[bin];
        if (cost < best->cost) *best = (SplitPlane){cost, axis, bin, bins->start[axis], bins->scale[axis]};
    }
}

// Gives how many went left. It swaps at every step, since a branch here could not be predicted.
static uint32_t partition_boxes(PaddedBox *boxes, uint32_t *items, uint32_t count, SplitPlane plane) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        PaddedBox box = boxes[i];
        uint32_t item = items[i];
        float bin = (boxes[i].low[plane.axis] + boxes[i].high[plane.axis] - plane.start) * plane.scale;
        boxes[i] = boxes[left];
        items[i] = items[left];
        boxes[left] = box;
        items[left] = item;
        left += bin < (float)plane.bin;
    }
    return left;
}

static uint32_t split_binary_node(const BvhBuilder *tree, const BinaryNode *branch) {
    PaddedBox *boxes = tree->boxes + branch->first;
    SplitPlane plane = {.cost = FLT_MAX};
    if (branch->depth < SPLIT_FREE_DEPTH) {
        SplitBins bins;
        fill_bins(&bins, boxes, branch->count, branch->count / SPLIT_SAMPLES | 1);
        for (uint32_t axis = 0; axis < 3; axis++) try_axis(&bins, axis, tree->leaf_size, &plane);
    }
    if (plane.cost < FLT_MAX) return partition_boxes(boxes, tree->items + branch->first, branch->count, plane);
    return (branch->count / 2 + tree->leaf_size - 1) / tree->leaf_size * tree->leaf_size;
}

static void add_binary_node(BvhBuilder *tree, uint32_t first, uint32_t count, uint32_t depth) {
    tree->binary_nodes.items[tree->binary_nodes.count++] =
        (BinaryNode){range_bounds(tree->boxes + first, count), first, count, 0, depth};
}

bool bvh_build_binary(BvhBuilder *tree) {
    uint32_t waiting[MESH_MAX_DEPTH + 1] = {0}, waiting_count = 1;
    if (!ARRAY_RESERVE(tree->allocator, tree->binary_nodes, 2 * (tree->count / tree->leaf_size) + 1)) return false;
    add_binary_node(tree, 0, tree->count, 0);
    while (waiting_count > 0) {
        uint32_t index = waiting[--waiting_count];
        BinaryNode branch = tree->binary_nodes.items[index];
        if (branch.count <= tree->leaf_size) continue;
        if (!ARRAY_RESERVE_MORE(tree->allocator, tree->binary_nodes, 2)) return false;
        uint32_t left_count = split_binary_node(tree, &branch), left = tree->binary_nodes.count;
        tree->binary_nodes.items[index].left = left;
        add_binary_node(tree, branch.first, left_count, branch.depth + 1);
        add_binary_node(tree, branch.first + left_count, branch.count - left_count, branch.depth + 1);
        waiting[waiting_count++] = left + 1;
        waiting[waiting_count++] = left;
    }
    return true;
}
