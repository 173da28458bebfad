// Cuts a binary tree into the sixteen-way nodes of least total area, by dynamic programming (Ylitie, Karras and
// Laine, 2017).
#include "base/error.h"
#include "shapes/mesh/bvh.h"

// Area alone favours many small nodes. Each is therefore charged a fee, which rises until the tree fits its budget.
enum { NODE_BYTES_A_TRIANGLE = 6, FEE_ROUNDS = 5 };

// The least cost of a fork's subtree as at most 1, 2, ... BLOCK children of a node above it.
typedef struct ForkCosts {
    float as_children[BLOCK];
} ForkCosts;

// How many of `slots` the left half should take.
static uint32_t left_share(const ForkCosts halves[2], uint32_t slots) {
    uint32_t best = 1;
    float least = FLT_MAX;
    for (uint32_t left = 1; left < slots; left++) {
        float cost = halves[0].as_children[left - 1] + halves[1].as_children[slots - left - 1];
        if (cost < least) least = cost, best = left;
    }
    return best;
}

static void cost_forks(const MeshTree *tree, ForkCosts *costs, float fee) {
    for (uint32_t i = tree->forks.count; i-- > 0;) {
        const MeshFork *fork = &tree->forks.items[i];
        costs[i] = (ForkCosts){{0}};
        if (!fork->left) continue;
        float opened[2 * BLOCK];
        for (int k = 0; k < 2 * BLOCK; k++) opened[k] = FLT_MAX;
        for (int left = 0; left < BLOCK - 1; left++)
            for (int right = 0; right < BLOCK; right++)
                opened[left + right + 1] =
                    min_f(opened[left + right + 1],
                          costs[fork->left].as_children[left] + costs[fork->left + 1].as_children[right]);
        float as_node = opened[BLOCK - 1] + padded_box_area(&fork->box) + fee;
        for (int k = 0; k < BLOCK; k++) costs[i].as_children[k] = min_f(as_node, opened[k]);
    }
}

// Gives the forks that become the children of the node made from `root`.
static uint32_t choose_children(const MeshTree *tree, const ForkCosts *costs, uint32_t root, uint32_t *children) {
    uint32_t slots[BLOCK] = {BLOCK}, count = 1;
    children[0] = root;
    for (uint32_t i = 0; i < count;) {
        uint32_t fork = children[i], left = tree->forks.items[fork].left;
        if (!left || (fork != root && costs[fork].as_children[slots[i] - 1] == costs[fork].as_children[0])) {
            i++;
            continue;
        }
        uint32_t share = left_share(&costs[left], slots[i]);
        children[count] = left + 1, slots[count++] = slots[i] - share;
        children[i] = left, slots[i] = share;
    }
    return count;
}

// Rays hit what they miss by no more than rounding, so boxes leave room for it.
static void set_child_box(MeshNode *node, uint32_t slot, const PaddedBox *box) {
    for (int axis = 0; axis < 3; axis++) {
        float room = 2 * FLT_EPSILON * max_f(fabsf(box->low[axis]), fabsf(box->high[axis])) + 1e-12F;
        node->sides[axis][slot] = box->low[axis] - room;
        node->sides[axis + 3][slot] = box->high[axis] + room;
    }
}

// Until its turn comes, a node holds its fork in its first child.
static bool emit_nodes(MeshTree *tree, const ForkCosts *costs) {
    tree->nodes.count = 0;
    if (!ARRAY_RESERVE(tree->allocator, tree->nodes, tree->forks.count / BLOCK + 1)) return false;
    tree->nodes.items[tree->nodes.count++].children[0] = 0;
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        if (!ARRAY_RESERVE_MORE(tree->allocator, tree->nodes, BLOCK)) return false;
        MeshNode *node = &tree->nodes.items[i];
        uint32_t children[BLOCK], count = choose_children(tree, costs, node->children[0], children);
        for (uint32_t slot = count; slot < BLOCK; slot++) {
            for (int side = 0; side < 6; side++) node->sides[side][slot] = side < 3 ? INFINITY : -INFINITY;
            node->children[slot] = 0;
        }
        for (uint32_t slot = 0; slot < count; slot++) {
            const MeshFork *fork = &tree->forks.items[children[slot]];
            set_child_box(node, slot, &fork->box);
            node->children[slot] = fork->left ? tree->nodes.count : leaf_child(fork->first, fork->count);
            if (fork->left) tree->nodes.items[tree->nodes.count++].children[0] = children[slot];
        }
    }
    return true;
}

static float mean_leaf_area(const MeshTree *tree) {
    double sum = 0;
    for (uint32_t i = 0; i < tree->forks.count; i++)
        if (!tree->forks.items[i].left) sum += (double)padded_box_area(&tree->forks.items[i].box);
    return (float)(2 * sum / (tree->forks.count + 1));
}

bool mesh_tree_widen(MeshTree *tree) {
    ARRAY(ForkCosts) costs = {0};
    uint64_t budget = (uint64_t)tree->count * tree->item_triangles * NODE_BYTES_A_TRIANGLE / sizeof(MeshNode) + 1;
    float fee = mean_leaf_area(tree) + FLT_MIN;
    bool built = array_grow(tree->allocator, &costs.items, &costs.capacity, tree->forks.count, sizeof(ForkCosts));
    for (int round = 0; built && round < FEE_ROUNDS; round++) {
        cost_forks(tree, costs.items, fee);
        built = emit_nodes(tree, costs.items);
        if (tree->nodes.count <= budget) break;
        fee *= 8;
    }
    ARRAY_RELEASE(tree->allocator, costs);
    return built;
}

Mesh *mesh_from_tree(const MeshTree *tree, thud_shape_kind kind, uint64_t extra, unsigned char **rest,
                     thud_error *error) {
    size_t header = (sizeof(Mesh) + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    size_t node_bytes = tree->nodes.count * sizeof(MeshNode);
    if (extra > SIZE_MAX / 2) {
        refuse_memory(error, "the shape");
        return NULL;
    }
    Mesh *mesh = (Mesh *)geometry_allocate(kind, header + node_bytes + (size_t)extra, &tree->allocator->hooks, error);
    if (!mesh) return NULL;
    mesh->nodes = memcpy((unsigned char *)mesh + header, tree->nodes.items, node_bytes);
    Aabb bounds = mesh->geometry.bounds = padded_box_aabb(&tree->forks.items[0].box);
    mesh->magnitude = v3_max_component(v3_max(v3_abs(bounds.min), v3_abs(bounds.max)));
    *rest = (unsigned char *)mesh + header + node_bytes;
    return mesh;
}
