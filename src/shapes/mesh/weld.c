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
    const MeshDraft *draft;
    TripleKey (*key_of)(const MeshDraft *draft, uint32_t index);
    Indices slots;
} TripleSet;

static bool triple_set_start(TripleSet *set, size_t most) {
    set->slots.count = (uint32_t)(2 * most);
    if (!ARRAY_RESERVE(set->draft->allocator, set->slots, set->slots.count)) return false;
    for (uint32_t i = 0; i < set->slots.count; i++) set->slots.items[i] = NO_INDEX;
    return true;
}

// Gives the first index that came with the same key.
static inline uint32_t triple_set_add(TripleSet *set, uint32_t index) {
    TripleKey key = set->key_of(set->draft, index);
    uint64_t hash = hash_word(hash_word(hash_word(0, key.words[0]), key.words[1]), key.words[2]);
    for (uint32_t at = (uint32_t)((hash >> 32) * set->slots.count >> 32);;
         at = at + 1 < set->slots.count ? at + 1 : 0) {
        uint32_t *slot = &set->slots.items[at];
        if (*slot == NO_INDEX) return *slot = index;
        TripleKey other = set->key_of(set->draft, *slot);
        if (memcmp(&key, &other, sizeof key) == 0) return *slot;
    }
}

static TripleKey position_key(const MeshDraft *draft, uint32_t vertex) {
    Vec3 position = v3_add(draft->def->vertices[vertex], v3_splat(0)); // adding zero turns -0 into 0
    TripleKey key;
    memcpy(&key, &position, sizeof key);
    return key;
}

static TripleKey triangle_key(const MeshDraft *draft, uint32_t triangle) {
    const uint32_t *v = &draft->vertices.items[3 * (size_t)triangle];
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

static void keep_triangles(MeshDraft *draft, const uint32_t *welded, TripleSet *seen) {
    for (uint32_t given = 0; given < draft->def->triangle_count; given++) {
        uint32_t next = draft->kept.count;
        Vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            draft->vertices.items[3 * next + k] = welded[given_vertex(draft->def, given, k)];
            corners[k] = draft_point(draft, 3 * next + k);
        }
        if (find_face(corners, &draft->faces.items[next]) && triple_set_add(seen, next) == next)
            draft->kept.items[draft->kept.count++] = given;
    }
}

bool draft_weld(MeshDraft *draft) {
    Allocator *allocator = draft->allocator;
    size_t vertex_count = draft->def->vertex_count, count = draft->def->triangle_count;
    TripleSet positions = {draft, position_key, {0}}, triangles = {draft, triangle_key, {0}};
    Indices welded = {0};
    bool room = ARRAY_RESERVE(allocator, welded, vertex_count) && triple_set_start(&positions, vertex_count);
    for (uint32_t i = 0; room && i < vertex_count; i++) welded.items[i] = triple_set_add(&positions, i);
    ARRAY_RELEASE(allocator, positions.slots);

    room = room && ARRAY_RESERVE(allocator, draft->kept, count) &&
           ARRAY_RESERVE(allocator, draft->vertices, 3 * count) && ARRAY_RESERVE(allocator, draft->faces, count) &&
           triple_set_start(&triangles, count);
    if (room) keep_triangles(draft, welded.items, &triangles);
    ARRAY_RELEASE(allocator, triangles.slots);
    ARRAY_RELEASE(allocator, welded);
    return room;
}
