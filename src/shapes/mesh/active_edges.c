// Finds the triangles that share each edge, and how the surface folds there.
#include "base/sort.h"
#include "shapes/mesh/builder.h"

// Only a pathological mesh has more triangles on one edge, and there each hears of this many of the others.
enum { MAX_EDGE_NEIGHBOURS = 8, SHORT_EDGE_LIST = 24 };
// The cosine of 45 degrees. A fold this sharp may be the rim of a block that lies flush against another.
static const float SHARP_FOLD = 0.7F;

// Edges are bucketed by their lower vertex, as: the higher vertex << 32 | the edge.
typedef struct EdgeTable {
    Indices ends; // of each vertex's run of `keys`
    ARRAY(uint64_t) keys, spare;
} EdgeTable;

// Gives the length of the longest run.
static uint32_t bucket_edges(const MeshBuilder *builder, EdgeTable *table) {
    const uint32_t *vertices = builder->vertices.items;
    uint32_t *ends = table->ends.items, edge_count = 3 * builder->kept.count, total = 0, longest = 0;
    memset(ends, 0, builder->def->vertex_count * sizeof *ends);
    for (uint32_t edge = 0; edge < edge_count; edge++) ends[min_u32(vertices[edge], vertices[corner_after(edge)])]++;
    for (size_t vertex = 0; vertex < builder->def->vertex_count; vertex++) {
        uint32_t count = ends[vertex];
        ends[vertex] = total;
        total += count;
        longest = max_u32(longest, count);
    }
    for (uint32_t edge = 0; edge < edge_count; edge++) {
        uint32_t from = vertices[edge], to = vertices[corner_after(edge)];
        table->keys.items[ends[min_u32(from, to)]++] = (uint64_t)max_u32(from, to) << 32 | edge;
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
static void classify_edges(MeshBuilder *builder, const uint64_t *shared, uint32_t count, float crease_cosine) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t edge = (uint32_t)shared[i], flags = EDGE_OPEN, twin = NO_INDEX;
        Vec3 along = v3_sub(builder_point(builder, corner_after(edge)), builder_point(builder, edge));
        Vec3 normal = builder->faces.items[edge / 3];
        float flattest = -1;
        for (uint32_t step = 1; step < count && step <= MAX_EDGE_NEIGHBOURS; step++) {
            uint32_t other = (uint32_t)shared[i + step < count ? i + step : i + step - count];
            // Triangles that are wound alike run opposite ways along their edge.
            bool alike = builder->vertices.items[other] != builder->vertices.items[edge];
            Vec3 neighbour = v3_scale(builder->faces.items[other / 3], alike ? 1.0F : -1.0F);
            flags &= active_edge_flags(along, normal, neighbour);
            flattest = max_f(flattest, v3_dot(normal, neighbour));
            if (count == 2 && flattest >= crease_cosine) twin = other;
        }
        uint32_t kind = flattest < SHARP_EDGE_COSINE || (flags && count > 2) ? HAS_SHARP_EDGE : 0;
        if (kind && !flags) kind |= HAS_HIDDEN_FOLD;
        builder->edge_flags.items[edge] =
            (uint8_t)(kind | flags | (flags && flattest < SHARP_FOLD ? EDGE_MAY_BE_SEAM : 0));
        builder->twins.items[edge] = twin;
    }
}

static void classify_all_edges(MeshBuilder *builder, const EdgeTable *table) {
    // A fold of exactly the crease angle is a crease, however it was rounded.
    float crease_cosine = thud_cos(builder->def->crease_angle) + 1e-5F;
    uint64_t *keys = table->keys.items;
    uint32_t start = 0;
    for (size_t vertex = 0; vertex < builder->def->vertex_count; vertex++) {
        uint32_t end = table->ends.items[vertex];
        sort_edge_run(keys + start, table->spare.items, end - start);
        while (start < end) {
            uint32_t count = 1;
            while (start + count < end && keys[start + count] >> 32 == keys[start] >> 32) count++;
            classify_edges(builder, keys + start, count, crease_cosine);
            start += count;
        }
    }
}

bool mesh_find_active_edges(MeshBuilder *builder) {
    Allocator *allocator = builder->allocator;
    uint32_t edge_count = 3 * builder->kept.count;
    EdgeTable table = {0};
    bool allocated = ARRAY_RESERVE(allocator, builder->edge_flags, edge_count) &&
                     ARRAY_RESERVE(allocator, builder->twins, edge_count) &&
                     ARRAY_RESERVE(allocator, table.ends, builder->def->vertex_count) &&
                     ARRAY_RESERVE(allocator, table.keys, edge_count);
    uint32_t longest = allocated ? bucket_edges(builder, &table) : 0;
    allocated = allocated && ARRAY_RESERVE(allocator, table.spare, longest);
    if (allocated) classify_all_edges(builder, &table);
    ARRAY_RELEASE(allocator, table.ends);
    ARRAY_RELEASE(allocator, table.keys);
    ARRAY_RELEASE(allocator, table.spare);
    return allocated;
}
