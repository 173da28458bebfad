// Finds the triangles that share each edge, and how the surface folds there.
#include "base/sort.h"
#include "shapes/mesh/builder.h"

// Only a pathological mesh has more triangles on one edge, and there each hears of this many of the others.
enum { MAX_EDGE_NEIGHBOURS = 8, SHORT_EDGE_LIST = 24 };
// The cosine of 45 degrees. A fold this sharp may be the rim of a block that lies flush against another.
static const float SHARP_FOLD = 0.7F;

// Edges are filed under their lower vertex, as: the higher vertex << 32 | the edge.
typedef struct EdgeFile {
    Indices ends; // of each vertex's run of `keys`
    ARRAY(uint64_t) keys, spare;
} EdgeFile;

// Gives the length of the longest run.
static uint32_t file_edges(const MeshDraft *draft, EdgeFile *file) {
    const uint32_t *vertices = draft->vertices.items;
    uint32_t *ends = file->ends.items, edge_count = 3 * draft->kept.count, total = 0, longest = 0;
    memset(ends, 0, draft->def->vertex_count * sizeof *ends);
    for (uint32_t edge = 0; edge < edge_count; edge++) ends[min_u32(vertices[edge], vertices[corner_after(edge)])]++;
    for (size_t vertex = 0; vertex < draft->def->vertex_count; vertex++) {
        uint32_t count = ends[vertex];
        ends[vertex] = total;
        total += count, longest = max_u32(longest, count);
    }
    for (uint32_t edge = 0; edge < edge_count; edge++) {
        uint32_t from = vertices[edge], to = vertices[corner_after(edge)];
        file->keys.items[ends[min_u32(from, to)]++] = (uint64_t)max_u32(from, to) << 32 | edge;
    }
    return longest;
}

static void sort_edge_run(uint64_t *keys, uint64_t *spare, uint32_t count) {
    if (count > SHORT_EDGE_LIST) {
        sort_keys(keys, spare, count);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        uint32_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

// `shared` are the keys of all the edges between two vertices.
static void judge_folds(MeshDraft *draft, const uint64_t *shared, uint32_t count, float crease_cosine) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t edge = (uint32_t)shared[i], flags = EDGE_OPEN, twin = NO_INDEX;
        Vec3 along = v3_sub(draft_point(draft, corner_after(edge)), draft_point(draft, edge));
        Vec3 normal = draft->faces.items[edge / 3];
        float flattest = -1;
        for (uint32_t step = 1; step < count && step <= MAX_EDGE_NEIGHBOURS; step++) {
            uint32_t other = (uint32_t)shared[i + step < count ? i + step : i + step - count];
            // Triangles that are wound alike run opposite ways along their edge.
            bool alike = draft->vertices.items[other] != draft->vertices.items[edge];
            Vec3 neighbour = v3_scale(draft->faces.items[other / 3], alike ? 1.0F : -1.0F);
            flags &= fold_flags(along, normal, neighbour);
            flattest = max_f(flattest, v3_dot(normal, neighbour));
            if (count == 2 && flattest >= crease_cosine) twin = other;
        }
        draft->folds.items[edge] = (uint8_t)(flags | (flags && flattest < SHARP_FOLD ? FOLD_DOUBTFUL : 0));
        draft->twins.items[edge] = twin;
    }
}

static void judge_all_folds(MeshDraft *draft, const EdgeFile *file) {
    // A fold of exactly the crease angle is a crease, however it was rounded.
    float crease_cosine = thud_cos(draft->def->crease_angle) + 1e-5F;
    uint64_t *keys = file->keys.items;
    uint32_t start = 0;
    for (size_t vertex = 0; vertex < draft->def->vertex_count; vertex++) {
        uint32_t end = file->ends.items[vertex];
        sort_edge_run(keys + start, file->spare.items, end - start);
        while (start < end) {
            uint32_t count = 1;
            while (start + count < end && keys[start + count] >> 32 == keys[start] >> 32) count++;
            judge_folds(draft, keys + start, count, crease_cosine);
            start += count;
        }
    }
}

bool draft_find_folds(MeshDraft *draft) {
    Allocator *allocator = draft->allocator;
    uint32_t edge_count = 3 * draft->kept.count;
    EdgeFile file = {0};
    bool room = ARRAY_RESERVE(allocator, draft->folds, edge_count) &&
                ARRAY_RESERVE(allocator, draft->twins, edge_count) &&
                ARRAY_RESERVE(allocator, file.ends, draft->def->vertex_count) &&
                ARRAY_RESERVE(allocator, file.keys, edge_count);
    uint32_t longest = room ? file_edges(draft, &file) : 0;
    room = room && ARRAY_RESERVE(allocator, file.spare, longest);
    if (room) judge_all_folds(draft, &file);
    ARRAY_RELEASE(allocator, file.ends);
    ARRAY_RELEASE(allocator, file.keys);
    ARRAY_RELEASE(allocator, file.spare);
    return room;
}
