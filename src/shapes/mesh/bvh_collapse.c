// Cuts a binary tree into the sixteen-way nodes of least total area, by dynamic programming (Ylitie, Karras and
// Laine, 2017).
#include "base/error.h"
#include "shapes/mesh/bvh.h"

// Area alone favours many small nodes. Each is therefore charged a penalty, which rises until the tree fits its budget.
enum { NODE_BYTES_A_TRIANGLE = 6, PENALTY_ROUNDS = 5 };

// The least cost of a binary node's subtree as at most 1, 2, ... BLOCK children of a node above it.
typedef struct CollapseCosts {
    float as_children[BLOCK];
} CollapseCosts;

// How many of `slots` the left half should take.
static uint32_t left_slots(const CollapseCosts halves[2], uint32_t slots) {
    uint32_t best = 1;
    float least = FLT_MAX;
    for (uint32_t left = 1; left < slots; left++) {
        float cost = halves[0].as_children[left - 1] + halves[1].as_children[slots - left - 1];
        if (cost < least) {
            least = cost;
            best = left;
        }
    }
    return best;
}

static void find_collapse_costs(const BvhBuilder *tree, CollapseCosts *costs, float penalty) {
    for (uint32_t i = tree->binary_nodes.count; i-- > 0;) {
        const BinaryNode *branch = &tree->binary_nodes.items[i];
        costs[i] = (CollapseCosts){{0}};
        if (!branch->left) continue;
        float opened[2 * BLOCK];
        for (int k = 0; k < 2 * BLOCK; k++) opened[k] = FLT_MAX;
        for (int left = 0; left < BLOCK - 1; left++)
            for (int right = 0; right < BLOCK; right++)
                opened[left + right + 1] =
                    min_f(opened[left + right + 1],
                          costs[branch->left].as_children[left] + costs[branch->left + 1].as_children[right]);
        float as_node = opened[BLOCK - 1] + padded_box_area(&branch->box) + penalty;
        for (int k = 0; k < BLOCK; k++) costs[i].as_children[k] = min_f(as_node, opened[k]);
    }
}

// Gives the binary nodes that become the children of the node made from `root`.
static uint32_t choose_children(const BvhBuilder *tree, const CollapseCosts *costs, uint32_t root, uint32_t *children) {
    uint32_t slots[BLOCK] = {BLOCK}, count = 1;
    children[0] = root;
    for (uint32_t i = 0; i < count;) {
        uint32_t branch = children[i], left = tree->binary_nodes.items[branch].left;
        if (!left || (branch != root && costs[branch].as_children[slots[i] - 1] == costs[branch].as_children[0])) {
            i++;
            continue;
        }
        uint32_t taken = left_slots(&costs[left], slots[i]);
        children[count] = left + 1;
        slots[count++] = slots[i] - taken;
        children[i] = left;
        slots[i] = taken;
    }
    return count;
}

void mesh_node_set_box(MeshNode *node, uint32_t slot, Aabb box) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        float low = v3_axis(box.min, axis), high = v3_axis(box.max, axis);
        float padding = 2 * FLT_EPSILON * max_f(fabsf(low), fabsf(high)) + 1e-12F;
        node->sides[axis][slot] = low - padding;
        node->sides[axis + 3][slot] = high + padding;
    }
}

// Until its turn comes, a node holds its binary node in its first child.
static bool emit_nodes(BvhBuilder *tree, const CollapseCosts *costs) {
    tree->nodes.count = 0;
    if (!ARRAY_RESERVE(tree->allocator, tree->nodes, tree->binary_nodes.count / BLOCK + 1)) return false;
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
            const BinaryNode *branch = &tree->binary_nodes.items[children[slot]];
            mesh_node_set_box(node, slot, padded_box_aabb(&branch->box));
            node->children[slot] = branch->left ? tree->nodes.count : leaf_child(branch->first, branch->count);
            if (branch->left) tree->nodes.items[tree->nodes.count++].children[0] = children[slot];
        }
    }
    return true;
}

static float mean_leaf_area(const BvhBuilder *tree) {
    double sum = 0;
    for (uint32_t i = 0; i < tree->binary_nodes.count; i++)
        if (!tree->binary_nodes.items[i].left) sum += (double)padded_box_area(&tree->binary_nodes.items[i].box);
    return (float)(2 * sum / (tree->binary_nodes.count + 1));
}

bool bvh_collapse(BvhBuilder *tree) {
    ARRAY(CollapseCosts) costs = {0};
    uint64_t budget = (uint64_t)tree->count * tree->item_triangles * NODE_BYTES_A_TRIANGLE / sizeof(MeshNode) + 1;
    float penalty = mean_leaf_area(tree) + FLT_MIN;
    bool built =
        array_grow(tree->allocator, &costs.items, &costs.capacity, tree->binary_nodes.count, sizeof(CollapseCosts));
    for (int round = 0; built && round < PENALTY_ROUNDS; round++) {
        find_collapse_costs(tree, costs.items, penalty);
        built = emit_nodes(tree, costs.items);
        if (tree->nodes.count <= budget) break;
        penalty *= 8;
    }
    ARRAY_RELEASE(tree->allocator, costs);
    return built;
}

Mesh *mesh_from_bvh(const BvhBuilder *tree, thud_shape_kind kind, uint64_t extra, unsigned char **rest,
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
    mesh->node_count = tree->nodes.count;
    Aabb bounds = mesh->geometry.bounds = padded_box_aabb(&tree->binary_nodes.items[0].box);
    mesh->magnitude = v3_max_component(v3_max(v3_abs(bounds.min), v3_abs(bounds.max)));
    *rest = (unsigned char *)mesh + header + node_bytes;
    return mesh;
}
