// How meshes and height fields lie in memory: a sixteen-way tree of boxes, with up to sixteen triangles in a leaf.
#ifndef SHAPES_MESH_LAYOUT_H
#define SHAPES_MESH_LAYOUT_H

#include "shapes/mesh/mesh.h"
#include "simd/dispatch.h"

// A child is a node's index, or MESH_LEAF | first triangle * BLOCK | (count - 1). In a height field, the first
// triangle is that of a tile. Unused slots hold zero, and an empty box.
#define MESH_LEAF 0x80000000U
static inline uint32_t leaf_child(uint32_t first, uint32_t count) { return MESH_LEAF | first * BLOCK | (count - 1); }
static inline uint32_t leaf_first(uint32_t child) { return (child & ~MESH_LEAF) / BLOCK; }
static inline uint32_t leaf_count(uint32_t child) { return child % BLOCK + 1; }

typedef struct MeshNode {
    float sides[6][BLOCK]; // the low x, y and z, then the high
    uint32_t children[BLOCK];
} MeshNode;
_Static_assert(offsetof(MeshNode, sides[3]) == sizeof(float[3][BLOCK]), "a slab test picks a row by its offset");

enum {
    MESH_MAX_DEPTH = 72,
    FLAT_NORMAL = 0, // stands for the triangle's own
    // A triangle's flags: two bits for each edge, and then these.
    ALL_EDGES = 63,
    HAS_HIDDEN_FOLD = 64,         // an edge that is concave from both sides, like the top of a T, and so marked flat
    HAS_SHARP_EDGE = 128,         // one of those, one that is open, or one that folds by more than SHARP_EDGE_COSINE
    FIELD_HOLE = HAS_HIDDEN_FOLD, // alone
    TILE_COLUMNS = 4,
    TILE_ROWS = 2
};

typedef struct MeshTriangle {
    uint32_t index;      // as given
    uint32_t normals[3]; // packed, on the anticlockwise side
} MeshTriangle;

// A mesh's triangle ids follow the order of its leaves; a height field's are its indices.
struct Mesh {
    thud_geometry geometry;
    MeshNode *nodes;
    uint32_t node_count;
    uint32_t count;      // of ids
    float magnitude;     // the largest coordinate
    uint32_t *materials; // by id, or by cell; may be NULL
    uint8_t *edges;      // flags, by id
    Transform v1_space;  // as in thud_mesh_def

    // A leaf of n triangles is nine rows of n floats, with no gaps: a wide load just runs on into what follows.
    float *corners;
    MeshTriangle *triangles;
    uint8_t *leaf_slots; // a triangle's place in its leaf * BLOCK | (the leaf's count - 1)

    // A height field makes its triangles when they are wanted.
    float *heights;
    uint32_t columns, rows;
    float spacing_x, spacing_z;
    // One that a body has edited has a leaf for every tile, in a tree whose shape does not depend on the heights.
    bool editable;
};

// Coordinate `axis` of corner `k` of the triangle in `slot` is rows[(3 * k + axis) * stride + slot].
typedef struct MeshLeaf {
    const float *rows;
    size_t stride;
    uint32_t count, first;
    const uint32_t *ids; // NULL if they count up from `first`
} MeshLeaf;

DECLARE_WIDE(bool, mesh_visit_box, (const Mesh *mesh, const Aabb *box, TriangleVisitor visit, void *context));

// Rays hit what they miss by no more than rounding, so a child's box is given room for it.
INTERNAL void mesh_node_set_box(MeshNode *node, uint32_t slot, Aabb box);

INTERNAL void field_tile(const Mesh *field, uint32_t first, TriangleBlock *tile);
INTERNAL void field_corners(const Mesh *field, uint32_t id, Vec3 corners[3]);
INTERNAL void field_normals(const Mesh *field, uint32_t id, Vec3 normals[3]);

static inline MeshLeaf leaf_of_mesh(const Mesh *mesh, uint32_t child) {
    uint32_t first = leaf_first(child), count = leaf_count(child);
    return (MeshLeaf){mesh->corners + (size_t)first * 9, count, count, first, NULL};
}

static inline uint32_t leaf_of_triangle(const Mesh *mesh, uint32_t id) {
    return leaf_child(id - mesh->leaf_slots[id] / BLOCK, leaf_count(mesh->leaf_slots[id]));
}

// `tile` is used only by height fields.
static inline MeshLeaf leaf_open(const Mesh *mesh, uint32_t child, TriangleBlock *tile) {
    if (!mesh->heights) return leaf_of_mesh(mesh, child);
    uint32_t first = leaf_first(child);
    field_tile(mesh, first, tile);
    return (MeshLeaf){(const float *)tile->corners, BLOCK, tile->count, first, tile->ids};
}

static inline uint32_t leaf_id(const MeshLeaf *leaf, uint32_t slot) {
    return leaf->ids ? leaf->ids[slot] : leaf->first + slot;
}

static inline void corners_from_rows(const float *rows, size_t stride, Vec3 corners[3]) {
    corners[0] = v3(rows[0], rows[stride], rows[2 * stride]);
    corners[1] = v3(rows[3 * stride], rows[4 * stride], rows[5 * stride]);
    corners[2] = v3(rows[6 * stride], rows[7 * stride], rows[8 * stride]);
}

static inline uint32_t mesh_triangle_edges(const Mesh *mesh, uint32_t id) { return mesh->edges[id] & ALL_EDGES; }

static inline uint32_t mesh_triangle_material(const Mesh *mesh, uint32_t id, uint32_t fallback) {
    return mesh->materials ? mesh->materials[mesh->heights ? id / 2 : id] : fallback;
}

// Twenty degrees.
#define SHARP_EDGE_COSINE 0.94F
// The sine of five degrees: a gentler fold is no edge, and a contact on it takes a face's normal.
#define FLAT_FOLD 0.0872F

// An edge's flags from one neighbour. The normals are of unit length, and wound alike.
static inline uint32_t active_edge_flags(Vec3 edge, Vec3 normal, Vec3 neighbour) {
    float sine = v3_dot(v3_cross(normal, neighbour), edge);
    if (sine * sine > FLAT_FOLD * FLAT_FOLD * v3_length_squared(edge))
        return sine > 0 ? EDGE_CONVEX_FRONT : EDGE_CONVEX_BACK;
    return v3_dot(normal, neighbour) > 0 ? EDGE_FLAT : EDGE_OPEN;
}

enum { PACKED_ONE = 32767, PACKED_ZERO = 32768 };

INTERNAL uint32_t normal_pack(Vec3 normal);

static inline Vec3 normal_unpack(uint32_t packed) {
    float x = (float)((int32_t)(packed >> 16) - PACKED_ZERO), z = (float)((int32_t)(packed & 0xFFFF) - PACKED_ZERO);
    float y = PACKED_ONE - fabsf(x) - fabsf(z), folded = (fabsf(y) - y) / 2;
    Vec3 normal = v3(x - copysignf(folded, x), y, z - copysignf(folded, z));
    return v3_scale(normal, 1 / v3_length(normal));
}

// The unit normals at the corners, on the anticlockwise side. Gives false, and writes nothing, if all are flat.
ALWAYS_INLINE bool mesh_triangle_normals(const Mesh *mesh, uint32_t id, Vec3 normals[3]) {
    if (mesh->heights) {
        field_normals(mesh, id, normals);
        return true;
    }
    const uint32_t *packed = mesh->triangles[id].normals;
    if ((packed[0] | packed[1] | packed[2]) == FLAT_NORMAL) return false;
    normals[0] = normal_unpack(packed[0]);
    normals[1] = normal_unpack(packed[1]);
    normals[2] = normal_unpack(packed[2]);
    return true;
}

#endif
