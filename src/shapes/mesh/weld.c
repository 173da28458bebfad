// Joins vertices by position, and leaves out triangles that add nothing.
#include "base/hash.h"
#include "math/double_vector.h"
#include "shapes/mesh/builder.h"

// A triangle has no area if it is no wider than the rounding of its corners, and this much longer than it is wide.
static const double NEEDLE_LENGTH = 1000;

typedef struct TripleKey {
    uint32_t words[3];
} TripleKey;

// An open-addressed set of indices, whose keys are worked out when they are wanted.
typedef struct TripleSet {
    const MeshBuilder *builder;
    TripleKey (*key_of)(const MeshBuilder *builder, uint32_t index);
    Indices slots;
} TripleSet;

static bool triple_set_start(TripleSet *set, size_t most) {
    set->slots.count = (uint32_t)(2 * most);
    if (!ARRAY_RESERVE(set->builder->allocator, set->slots, set->slots.count)) return false;
    for (uint32_t i = 0; i < set->slots.count; i++) set->slots.items[i] = NO_INDEX;
    return true;
}

// Gives the first index that came with the same key.
static inline uint32_t triple_set_add(TripleSet *set, uint32_t index) {
    TripleKey key = set->key_of(set->builder, index);
    uint64_t hash = hash_word(hash_word(hash_word(0, key.words[0]), key.words[1]), key.words[2]);
    for (uint32_t at = (uint32_t)((hash >> 32) * set->slots.count >> 32);;
         at = at + 1 < set->slots.count ? at + 1 : 0) {
        uint32_t *slot = &set->slots.items[at];
        if (*slot == NO_INDEX) return *slot = index;
        TripleKey other = set->key_of(set->builder, *slot);
        if (memcmp(&key, &other, sizeof key) == 0) return *slot;
    }
}

static TripleKey position_key(const MeshBuilder *builder, uint32_t vertex) {
    Vec3 position = v3_add(builder->def->vertices[vertex], v3_splat(0)); // adding zero turns -0 into 0
    TripleKey key;
    memcpy(&key, &position, sizeof key);
    return key;
}

static TripleKey triangle_key(const MeshBuilder *builder, uint32_t triangle) {
    const uint32_t *v = &builder->vertices.items[3 * (size_t)triangle];
    uint32_t low = min_u32(v[0], min_u32(v[1], v[2])), high = max_u32(v[0], max_u32(v[1], v[2]));
    return (TripleKey){{low, v[0] ^ v[1] ^ v[2] ^ low ^ high, high}};
}

// Gives false for a triangle with no area.
static bool find_face(const Vec3 corners[3], Vec3 *normal) {
    DVec3 area = d3_area(corners);
    float longest = 0;
    Vec3 magnitude = v3_splat(0);
    for (int k = 0; k < 3; k++) {
        longest = max_f(longest, v3_length_squared(v3_sub(corners[(k + 1) % 3], corners[k])));
        magnitude = v3_max(magnitude, v3_abs(corners[k]));
    }
    double size = d3_length(area), length = sqrt((double)longest);
    double rounding = (double)(FLT_EPSILON * v3_max_component(magnitude));
    if (size <= 1e-17 || (size <= rounding * length && size * NEEDLE_LENGTH <= length * length)) return false;
    *normal = d3_rounded(d3_scale(area, 1 / size));
    return true;
}

static void keep_triangles(MeshBuilder *builder, const uint32_t *welded, TripleSet *seen) {
    for (uint32_t given = 0; given < builder->def->triangle_count; given++) {
        uint32_t next = builder->kept.count;
        Vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            builder->vertices.items[3 * next + k] = welded[given_vertex(builder->def, given, k)];
            corners[k] = builder_point(builder, 3 * next + k);
        }
        if (find_face(corners, &builder->faces.items[next]) && triple_set_add(seen, next) == next)
            builder->kept.items[builder->kept.count++] = given;
    }
}

bool mesh_weld(MeshBuilder *builder) {
    Allocator *allocator = builder->allocator;
    size_t vertex_count = builder->def->vertex_count, count = builder->def->triangle_count;
    TripleSet positions = {builder, position_key, {0}}, triangles = {builder, triangle_key, {0}};
    Indices welded = {0};
    bool allocated = ARRAY_RESERVE(allocator, welded, vertex_count) && triple_set_start(&positions, vertex_count);
    for (uint32_t i = 0; allocated && i < vertex_count; i++) welded.items[i] = triple_set_add(&positions, i);
    ARRAY_RELEASE(allocator, positions.slots);

    allocated = allocated && ARRAY_RESERVE(allocator, builder->kept, count) &&
                ARRAY_RESERVE(allocator, builder->vertices, 3 * count) &&
                ARRAY_RESERVE(allocator, builder->faces, count) && triple_set_start(&triangles, count);
    if (allocated) keep_triangles(builder, welded.items, &triangles);
    ARRAY_RELEASE(allocator, triangles.slots);
    ARRAY_RELEASE(allocator, welded);
    return allocated;
}
