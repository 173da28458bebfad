// The broad phase: a sixteen-way tree of boxes for each kind of body (Guttman's R-tree, rebuilt after enough changes).
//
// The shape of a tree is not simulated state, and the order of a visit depends on it. So whatever reaches state or
// a query's answer must sort what it finds, or break ties by the lowest body index.
#ifndef SPACE_BROAD_H
#define SPACE_BROAD_H

#include "base/memory.h"
#include "math/vector.h"
#include "simd/dispatch.h"
#include "space/split.h"

typedef enum TreeKind {
    TREE_STATIC,
    TREE_KINEMATIC,
    TREE_AWAKE,
    TREE_ASLEEP,
    TREE_PROJECTILE,
    TREE_CHARACTER,
    TREE_SENSOR,
    TREE_PLANE, // static planes and the world's walls, whose huge boxes would spoil another tree
    TREE_COUNT
} TreeKind;

// Sets of trees, a bit each.
enum {
    IN_STATIC = 1 << TREE_STATIC | 1 << TREE_PLANE,
    IN_KINEMATIC = 1 << TREE_KINEMATIC,
    IN_AWAKE = 1 << TREE_AWAKE,
    IN_ASLEEP = 1 << TREE_ASLEEP,
    IN_DYNAMIC = IN_AWAKE | IN_ASLEEP,
    IN_PROJECTILES = 1 << TREE_PROJECTILE,
    IN_CHARACTERS = 1 << TREE_CHARACTER,
    IN_SENSORS = 1 << TREE_SENSOR
};

// Slots past `count` hold empty boxes.
typedef struct TreeNode {
    float low[3][BLOCK], high[3][BLOCK];
    uint32_t children[BLOCK]; // nodes, or bodies in a leaf
    uint32_t count;
    uint32_t height;   // zero in a leaf
    uint32_t location; // in its parent, as node * BLOCK + slot; in a free node, the next free one
    uint32_t tree;
    uint32_t marks; // a bit for each slot of a leaf: see broad_mark
    uint32_t padding[11];
} TreeNode;
_Static_assert(sizeof(TreeNode) % CACHE_LINE == 0, "each row of a node is one cache line");

typedef struct Tree {
    uint32_t root;
    uint32_t count;
    uint32_t changes; // changes since it was built
} Tree;

typedef struct BroadPhase {
    Tree trees[TREE_COUNT];
    uint32_t occupied; // a bit for each tree that holds something
    uint32_t free_node, nodes_in_use;
    ARRAY(TreeNode) nodes;
    Indices locations; // of each body
    // Scratch for rebuilding.
    ARRAY(Aabb) boxes;
    ARRAY(SplitPoint) centres;
} BroadPhase;

INTERNAL void broad_release(BroadPhase *broad, Allocator *allocator);
// Makes room for bodies with indices below `count`. Nothing else here allocates.
INTERNAL bool broad_reserve(BroadPhase *broad, Allocator *allocator, uint32_t count);
// Empties every tree. A BroadPhase of zeros needs this first.
INTERNAL void broad_clear(BroadPhase *broad);
INTERNAL void broad_insert(BroadPhase *broad, TreeKind kind, uint32_t body, Aabb box);
INTERNAL void broad_remove(BroadPhase *broad, uint32_t body);
INTERNAL void broad_update(BroadPhase *broad, uint32_t body, Aabb box);
// A mark must be taken off again before any tree changes. A body that is in no tree takes none.
INTERNAL void broad_mark(BroadPhase *broad, uint32_t body, bool marked);
// Rebuilds the trees that have changed enough.
INTERNAL void broad_rebuild_worn(BroadPhase *broad);

// No tree is taller: one that grows to this is rebuilt.
enum { TREE_MAX_HEIGHT = 10 };

// Hears of up to BLOCK bodies at a time. Gives false to stop.
typedef bool (*BodyVisitor)(void *context, const uint32_t *bodies, uint32_t count);

// A box of half size `half`, moved along a unit direction. A ray has a half size of zero.
typedef struct Path {
    Vec3 origin, direction, half;
    float length;
} Path;

// Gives the length of path that still matters, or a negative number to stop.
typedef float (*PathVisitor)(void *context, uint32_t body, float length);

// Visits the bodies whose boxes overlap `box`, but for those with no mark that also overlap `known`, which may be NULL.
// Gives false if the visitor stopped it.
DECLARE_WIDE(bool, broad_visit_box,
             (const BroadPhase *broad, uint32_t trees, Aabb box, const Aabb *known, BodyVisitor visit, void *context));
// Visits the bodies whose boxes the path meets, roughly nearest first. One at exactly the length that is left is
// still visited, so that ties can be broken.
DECLARE_WIDE(void, broad_visit_path,
             (const BroadPhase *broad, uint32_t trees, const Path *path, PathVisitor visit, void *context));

#endif
