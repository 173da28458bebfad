#include "space/broad.h"

// A tree is rebuilt when its changes reach REBUILD_LIMIT for each body in it. A move adds one and an insertion more, so
// that rebuilding stays a fixed fraction of the work that made it necessary.
enum { REBUILD_LIMIT = 6, INSERTION_CHANGES = 9 };
// A rebuilt tree uses one node for about 14 bodies, and one that has grown by splitting for about 7.
enum { BODIES_FOR_NODE = 6, SPARE_NODES = 3 * TREE_COUNT + 2 * TREE_MAX_HEIGHT };

static TreeNode *node_at(const BroadPhase *broad, uint32_t node) { return &broad->nodes.items[node]; }

static Aabb slot_box(const TreeNode *node, uint32_t slot) {
    return (Aabb){{node->low[0][slot], node->low[1][slot], node->low[2][slot]},
                  {node->high[0][slot], node->high[1][slot], node->high[2][slot]}};
}

static void set_slot_box(TreeNode *node, uint32_t slot, Aabb box) {
    node->low[0][slot] = box.min.x;
    node->low[1][slot] = box.min.y;
    node->low[2][slot] = box.min.z;
    node->high[0][slot] = box.max.x;
    node->high[1][slot] = box.max.y;
    node->high[2][slot] = box.max.z;
}

static Aabb node_box(const TreeNode *node) {
    Aabb box = aabb_empty();
    for (uint32_t slot = 0; slot < node->count; slot++) box = aabb_union(box, slot_box(node, slot));
    return box;
}

static void empty_node(TreeNode *node) {
    for (uint32_t slot = 0; slot < BLOCK; slot++) set_slot_box(node, slot, aabb_empty());
    node->count = 0;
}

static uint32_t allocate_tree_node(BroadPhase *broad, uint32_t tree, uint32_t height) {
    uint32_t index = broad->free_node;
    if (index == NO_INDEX)
        index = broad->nodes.count++;
    else
        broad->free_node = node_at(broad, index)->location;
    broad->nodes_in_use++;
    TreeNode *node = node_at(broad, index);
    *node = (TreeNode){.height = height, .location = NO_INDEX, .tree = tree};
    empty_node(node);
    return index;
}

static void free_tree_node(BroadPhase *broad, uint32_t index) {
    node_at(broad, index)->location = broad->free_node;
    broad->free_node = index;
    broad->nodes_in_use--;
}

static void set_child(BroadPhase *broad, uint32_t index, uint32_t slot, uint32_t child, Aabb box) {
    TreeNode *node = node_at(broad, index);
    set_slot_box(node, slot, box);
    node->children[slot] = child;
    *(node->height ? &node_at(broad, child)->location : &broad->locations.items[child]) = index * BLOCK + slot;
}

static void append_child(BroadPhase *broad, uint32_t index, uint32_t child, Aabb box) {
    set_child(broad, index, node_at(broad, index)->count++, child, box);
}

static void enlarge_ancestors(BroadPhase *broad, uint32_t index, Aabb box) {
    for (uint32_t location; (location = node_at(broad, index)->location) != NO_INDEX; index = location / BLOCK) {
        TreeNode *parent = node_at(broad, location / BLOCK);
        Aabb held = slot_box(parent, location % BLOCK);
        if (aabb_contains(&held, &box)) return;
        set_slot_box(parent, location % BLOCK, aabb_union(held, box));
    }
}

// Frees a subtree's nodes, and lists its bodies.
static void dissolve_subtree(BroadPhase *broad, uint32_t index) {
    const TreeNode *node = node_at(broad, index);
    for (uint32_t slot = 0; slot < node->count; slot++) {
        uint32_t child = node->children[slot];
        if (node->height) {
            dissolve_subtree(broad, child);
            continue;
        }
        broad->boxes.items[child] = slot_box(node, slot);
        broad->centres.items[broad->centres.count++] = split_point_at(aabb_centre(slot_box(node, slot)), child);
    }
    free_tree_node(broad, index);
}

// Divides the bodies among `children` new children of a node.
static void grow_children(BroadPhase *broad, uint32_t index, SplitPoint *centres, uint32_t count, uint32_t children) {
    const TreeNode *node = node_at(broad, index);
    if (node->height == 0) {
        for (uint32_t i = 0; i < count; i++)
            append_child(broad, index, centres[i].id, broad->boxes.items[centres[i].id]);
    } else if (children > 1) {
        uint32_t left = (uint32_t)((uint64_t)count * (children / 2) / children);
        split_points(centres, count, left);
        grow_children(broad, index, centres, left, children / 2);
        grow_children(broad, index, centres + left, count - left, children - children / 2);
    } else {
        uint32_t child = allocate_tree_node(broad, node->tree, node->height - 1);
        grow_children(broad, child, centres, count, ((count - 1) >> 4 * (node->height - 1)) + 1);
        append_child(broad, index, child, node_box(node_at(broad, child)));
    }
}

static void rebuild_tree(BroadPhase *broad, uint32_t kind) {
    Tree *tree = &broad->trees[kind];
    tree->changes = 0;
    if (tree->count == 0) return;
    broad->centres.count = 0;
    dissolve_subtree(broad, tree->root);
    uint32_t height = 0;
    while ((tree->count - 1) >> 4 * (height + 1)) height++;
    tree->root = allocate_tree_node(broad, kind, height);
    grow_children(broad, tree->root, broad->centres.items, tree->count, ((tree->count - 1) >> 4 * height) + 1);
}

// Moves half of a full node's children to a new sibling, splitting the ancestors as needed.
static void split_node(BroadPhase *broad, uint32_t index) {
    TreeNode *node = node_at(broad, index);
    if (node->location == NO_INDEX) {
        broad->trees[node->tree].root = allocate_tree_node(broad, node->tree, node->height + 1);
        append_child(broad, broad->trees[node->tree].root, index, node_box(node));
    }
    if (node_at(broad, node->location / BLOCK)->count == BLOCK) split_node(broad, node->location / BLOCK);
    TreeNode full = *node;
    SplitPoint centres[BLOCK];
    for (uint32_t slot = 0; slot < BLOCK; slot++)
        centres[slot] = split_point_at(aabb_centre(slot_box(&full, slot)), slot);
    split_points(centres, BLOCK, BLOCK / 2);
    uint32_t sibling = allocate_tree_node(broad, node->tree, node->height);
    empty_node(node);
    for (uint32_t i = 0; i < BLOCK; i++)
        append_child(broad, i < BLOCK / 2 ? index : sibling, full.children[centres[i].id],
                     slot_box(&full, centres[i].id));
    set_slot_box(node_at(broad, node->location / BLOCK), node->location % BLOCK, node_box(node));
    append_child(broad, node->location / BLOCK, sibling, node_box(node_at(broad, sibling)));
}

// Its growth, and among equals its size. Every slot is worked out, so that the compiler can do them side by side.
static void insertion_costs(const TreeNode *node, Aabb box, float *restrict costs) {
    const float growth_weight = 16, low[3] = {box.min.x, box.min.y, box.min.z},
                high[3] = {box.max.x, box.max.y, box.max.z};
    for (uint32_t slot = 0; slot < BLOCK; slot++) {
        float size = 0, grown = 0;
        UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
            size += node->high[axis][slot] - node->low[axis][slot];
            grown += max_f(node->high[axis][slot], high[axis]) - min_f(node->low[axis][slot], low[axis]);
        }
        costs[slot] = growth_weight * (grown - size) + size;
    }
}

static uint32_t choose_leaf(const BroadPhase *broad, uint32_t index, Aabb box) {
    for (const TreeNode *node; (node = node_at(broad, index))->height;) {
        float costs[BLOCK];
        insertion_costs(node, box, costs);
        uint32_t best = 0;
        float least = costs[0];
        for (uint32_t slot = 1; slot < node->count; slot++) {
            best = costs[slot] < least ? slot : best;
            least = min_f(costs[slot], least);
        }
        index = node->children[best];
    }
    return index;
}

void broad_release(BroadPhase *broad, Allocator *allocator) {
    ARRAY_RELEASE(allocator, broad->nodes);
    ARRAY_RELEASE(allocator, broad->locations);
    ARRAY_RELEASE(allocator, broad->boxes);
    ARRAY_RELEASE(allocator, broad->centres);
}

bool broad_reserve(BroadPhase *broad, Allocator *allocator, uint32_t count) {
    return ARRAY_RESERVE(allocator, broad->nodes, count / BODIES_FOR_NODE + SPARE_NODES) &&
           ARRAY_RESERVE(allocator, broad->locations, count) && ARRAY_RESERVE(allocator, broad->boxes, count) &&
           ARRAY_RESERVE(allocator, broad->centres, count);
}

void broad_clear(BroadPhase *broad) {
    for (uint32_t kind = 0; kind < TREE_COUNT; kind++) broad->trees[kind] = (Tree){.root = NO_INDEX};
    broad->occupied = broad->nodes_in_use = broad->nodes.count = broad->locations.count = 0;
    broad->free_node = NO_INDEX;
}

void broad_insert(BroadPhase *broad, TreeKind kind, uint32_t body, Aabb box) {
    Tree *tree = &broad->trees[kind];
    if (broad->nodes_in_use + TREE_MAX_HEIGHT + 2 > broad->nodes.capacity ||
        (tree->count && node_at(broad, tree->root)->height == TREE_MAX_HEIGHT))
        for (uint32_t each = 0; each < TREE_COUNT; each++) rebuild_tree(broad, each);
    while (broad->locations.count <= body) broad->locations.items[broad->locations.count++] = NO_INDEX;
    if (tree->count == 0) tree->root = allocate_tree_node(broad, kind, 0);
    uint32_t leaf = choose_leaf(broad, tree->root, box);
    if (node_at(broad, leaf)->count == BLOCK) {
        split_node(broad, leaf);
        uint32_t again = choose_leaf(broad, node_at(broad, leaf)->location / BLOCK, box);
        if (node_at(broad, again)->count < BLOCK) leaf = again;
    }
    append_child(broad, leaf, body, box);
    enlarge_ancestors(broad, leaf, box);
    tree->count++;
    tree->changes += INSERTION_CHANGES;
    broad->occupied |= 1U << kind;
}

void broad_remove(BroadPhase *broad, uint32_t body) {
    uint32_t location = broad->locations.items[body], kind = node_at(broad, location / BLOCK)->tree;
    while (location != NO_INDEX) {
        uint32_t index = location / BLOCK;
        TreeNode *node = node_at(broad, index);
        uint32_t last = --node->count;
        if (location % BLOCK != last)
            set_child(broad, index, location % BLOCK, node->children[last], slot_box(node, last));
        set_slot_box(node, last, aabb_empty());
        if (node->count) break;
        location = node->location;
        free_tree_node(broad, index);
    }
    broad->locations.items[body] = NO_INDEX;
    broad->trees[kind].changes++;
    if (--broad->trees[kind].count == 0) broad->occupied &= ~(1U << kind);
}

void broad_update(BroadPhase *broad, uint32_t body, Aabb box) {
    uint32_t location = broad->locations.items[body];
    TreeNode *leaf = node_at(broad, location / BLOCK);
    set_slot_box(leaf, location % BLOCK, box);
    enlarge_ancestors(broad, location / BLOCK, box);
    broad->trees[leaf->tree].changes++;
}

void broad_mark(BroadPhase *broad, uint32_t body, bool marked) {
    uint32_t location = body < broad->locations.count ? broad->locations.items[body] : NO_INDEX;
    if (location == NO_INDEX) return;
    uint32_t *marks = &node_at(broad, location / BLOCK)->marks;
    *marks = marked ? *marks | 1U << location % BLOCK : *marks & ~(1U << location % BLOCK);
}

void broad_rebuild_worn(BroadPhase *broad) {
    for (uint32_t kind = 0; kind < TREE_COUNT; kind++)
        if (broad->trees[kind].changes > REBUILD_LIMIT * broad->trees[kind].count) rebuild_tree(broad, kind);
}
