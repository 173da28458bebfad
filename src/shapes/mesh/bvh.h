// Builds the bounding volume hierarchy (BVH) of a mesh or height field.
#ifndef SHAPES_MESH_BVH_H
#define SHAPES_MESH_BVH_H

#include "shapes/mesh/layout.h"

// Four floats a side, the last unused, so that a compiler can take each side in one register.
typedef struct PaddedBox {
    float low[4], high[4];
} PaddedBox;

// A node of the binary tree from which the wide one is cut.
typedef struct BinaryNode {
    PaddedBox box;
    uint32_t first, count;
    uint32_t left; // the right one follows it; zero in a leaf
    uint32_t depth;
} BinaryNode;

typedef struct BvhBuilder {
    Allocator *allocator;
    // The caller's. Building puts both in the order of the leaves.
    PaddedBox *boxes;
    uint32_t *items;
    uint32_t count;
    uint32_t leaf_size;      // in items: a power of two, at most BLOCK
    uint32_t item_triangles; // that each stands for

    ARRAY(BinaryNode) binary_nodes;
    ARRAY(MeshNode) nodes;
} BvhBuilder;

static inline PaddedBox padded_box(Aabb box) {
    return (PaddedBox){{box.min.x, box.min.y, box.min.z, 0}, {box.max.x, box.max.y, box.max.z, 0}};
}

static inline Aabb padded_box_aabb(const PaddedBox *box) {
    return (Aabb){v3(box->low[0], box->low[1], box->low[2]), v3(box->high[0], box->high[1], box->high[2])};
}

static inline float padded_box_area(const PaddedBox *box) {
    float x = box->high[0] - box->low[0], y = box->high[1] - box->low[1], z = box->high[2] - box->low[2];
    return x * y + y * z + z * x;
}

// These give false if memory runs out. The first fills `binary_nodes`, and the second `nodes` from them.
INTERNAL bool bvh_build_binary(BvhBuilder *tree);
INTERNAL bool bvh_collapse(BvhBuilder *tree);

// A mesh that holds the tree's nodes and bounds, and then `extra` bytes of zeros, which start at `*rest`.
INTERNAL Mesh *mesh_from_bvh(const BvhBuilder *tree, thud_shape_kind kind, uint64_t extra, unsigned char **rest,
                             thud_error *error);

static inline void bvh_builder_release(BvhBuilder *tree) {
    ARRAY_RELEASE(tree->allocator, tree->binary_nodes);
    ARRAY_RELEASE(tree->allocator, tree->nodes);
}

#endif
