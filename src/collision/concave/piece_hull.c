// A piece's hull, and how far it stands out from the solid: the one-sided Hausdorff distance.
#include "collision/cast.h"
#include "collision/concave/pieces.h"

enum { MAX_PART_VERTICES = 64, FIRST_PART_VERTICES = 16, MAX_SAMPLE_DEPTH = 24 };
// Of the tolerance: how far inside a piece its hull may be, for the sake of fewer vertices.
static const float SIMPLIFY_FRACTION = 0.2F;

// Not a hull if the points are flat.
static Shape try_hull(Decomposer *decomposer, const Vec3 *points, uint32_t count) {
    thud_error error = {0};
    Shape hull = thud_hull_create(points, count, &decomposer->allocator.hooks, &error);
    decomposer->out_of_memory |= !hull.geometry && error.code == THUD_ERROR_MEMORY;
    return hull;
}

float hull_volume_of(Decomposer *decomposer, const Vec3 *points, uint32_t count) {
    Shape hull = try_hull(decomposer, points, count);
    float volume = hull.geometry ? (float)shape_hull(&hull)->moments.volume : 0;
    thud_shape_release(&hull);
    return volume;
}

static Shape thickened_hull(Decomposer *decomposer) {
    Points *points = &decomposer->points;
    uint32_t count = points->count;
    decomposer->out_of_memory |= !ARRAY_RESERVE(&decomposer->allocator, *points, 4 * (size_t)count);
    if (decomposer->out_of_memory) return (Shape){0};
    float thickness = max_f(SIMPLIFY_FRACTION * decomposer->tolerance, 8 * decomposer->on_plane + 2 * THUD_MIN_SIZE);
    for (uint32_t i = 0; i < 3 * count; i++)
        points->items[count + i] =
            v3_add_scaled(points->items[i / 3], v3(i % 3 == 0, i % 3 == 1, i % 3 == 2), thickness);
    return try_hull(decomposer, points->items, 4 * count);
}

static uint32_t farthest_hull_vertex(const Hull *hull, Vec3 direction) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < hull->vertex_count; i++)
        if (v3_dot(hull->vertices[i], direction) > v3_dot(hull->vertices[best], direction)) best = i;
    return best;
}

// Adds the vertices of `whole` that stand out most from the faces of `so_far`. Gives false if none is worth it.
static bool add_outstanding_vertices(Decomposer *decomposer, const Hull *whole, const Hull *so_far, Vec3 *kept,
                                     uint32_t *count) {
    Vec3 farthest[2 * MAX_PART_VERTICES];
    float heights[2 * MAX_PART_VERTICES], most = 0;
    uint32_t faces = min_u32(so_far->face_count, COUNT_OF(heights)), before = *count = so_far->vertex_count;
    for (uint32_t i = 0; i < faces; i++) {
        farthest[i] = whole->vertices[farthest_hull_vertex(whole, so_far->faces[i].normal)];
        heights[i] = v3_dot(farthest[i], so_far->faces[i].normal) - so_far->faces[i].offset;
        most = max_f(most, heights[i]);
    }
    memcpy(kept, so_far->vertices, before * sizeof *kept);
    float needed = max_f(most / 2, SIMPLIFY_FRACTION * decomposer->tolerance);
    for (uint32_t i = 0; i < faces && *count < MAX_PART_VERTICES; i++) {
        uint32_t k = before;
        while (k < *count && !v3_equal(kept[k], farthest[i])) k++;
        if (heights[i] > needed && k == *count) kept[(*count)++] = farthest[i];
    }
    return *count > before;
}

// Starts from the farthest vertices along the normals of some of its faces, which cannot all lie in one plane.
static uint32_t first_vertices(const Hull *whole, Vec3 *kept) {
    for (uint32_t i = 0; i < FIRST_PART_VERTICES; i += 2) {
        Vec3 normal = whole->faces[(uint64_t)i * whole->face_count / FIRST_PART_VERTICES].normal;
        if (i < 6) normal = v3(i == 0, i == 2, i == 4);
        kept[i] = whole->vertices[farthest_hull_vertex(whole, normal)];
        kept[i + 1] = whole->vertices[farthest_hull_vertex(whole, v3_negate(normal))];
    }
    return FIRST_PART_VERTICES;
}

Shape simplified_hull(Decomposer *decomposer) {
    Shape whole = try_hull(decomposer, decomposer->points.items, decomposer->points.count);
    if (!whole.geometry) whole = thickened_hull(decomposer);
    if (!whole.geometry || shape_hull(&whole)->vertex_count <= FIRST_PART_VERTICES) return whole;
    Vec3 kept[MAX_PART_VERTICES];
    uint32_t count = first_vertices(shape_hull(&whole), kept);
    Shape simple = try_hull(decomposer, kept, count);
    for (uint32_t round = 0; round < MAX_PART_VERTICES && simple.geometry; round++) {
        if (!add_outstanding_vertices(decomposer, shape_hull(&whole), shape_hull(&simple), kept, &count)) break;
        thud_shape_release(&simple);
        simple = try_hull(decomposer, kept, count);
    }
    if (!simple.geometry) return whole;
    thud_shape_release(&whole);
    return simple;
}

// A point in a voxel of the surface is judged by one a little further from it.
float distance_from_solid(const Decomposer *decomposer, Vec3 point) {
    Transform unmoved = transform_identity();
    Hit hit;
    if (!shape_closest_point(decomposer->surface.geometry->simd, (PlacedShape){&decomposer->surface, &unmoved}, point,
                             FLT_MAX, &hit))
        return 0;
    VoxelSide side = voxels_side(&decomposer->voxels, point);
    if (side == VOXEL_SURFACE)
        side = voxels_side(&decomposer->voxels, v3_add_scaled(hit.point, hit.normal, 1.75F * decomposer->voxels.size));
    return side == VOXEL_OUTSIDE ? hit.distance : side == VOXEL_INSIDE ? -hit.distance : 0;
}

typedef struct ConcavitySearch {
    const Decomposer *decomposer;
    Piece *piece;
    float enough;
} ConcavitySearch;

// Branch and bound: the distance changes no faster than the point moves. Halves the longest side.
static void search_triangle(const ConcavitySearch *search, Vec3 a, Vec3 b, Vec3 c, uint32_t depth) {
    Piece *piece = search->piece;
    if (piece->concavity > search->enough) return;
    Vec3 centre = v3_scale(v3_add(v3_add(a, b), c), 1.0F / 3);
    float distance = distance_from_solid(search->decomposer, centre);
    if (distance > piece->concavity) {
        piece->concavity = distance;
        piece->worst = centre;
    }
    float radius =
        max_f(v3_length(v3_sub(a, centre)), max_f(v3_length(v3_sub(b, centre)), v3_length(v3_sub(c, centre))));
    float settled = max_f(1.2F * piece->concavity, 2 * search->decomposer->voxels.size);
    if (distance + radius <= settled || radius < search->decomposer->voxels.size || depth == MAX_SAMPLE_DEPTH) return;
    float ab = v3_length_squared(v3_sub(b, a)), bc = v3_length_squared(v3_sub(c, b)),
          ca = v3_length_squared(v3_sub(a, c));
    if (bc > max_f(ab, ca))
        SWAP(Vec3, a, c);
    else if (ca > ab)
        SWAP(Vec3, b, c);
    Vec3 middle = v3_lerp(a, b, 0.5F);
    search_triangle(search, a, middle, c, depth + 1);
    search_triangle(search, middle, b, c, depth + 1);
}

// A first, shallow pass finds a bound that cuts most of the second short.
void measure_concavity(const Decomposer *decomposer, Piece *piece, float enough) {
    const Hull *hull = shape_hull(&piece->hull);
    ConcavitySearch search = {decomposer, piece, enough};
    piece->concavity = 0;
    piece->worst = hull->centre;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
            const uint32_t *loop = hull->loops + face->first;
            for (uint32_t i = 2; i < face->count; i++)
                search_triangle(&search, hull->vertices[loop[0]], hull->vertices[loop[i - 1]], hull->vertices[loop[i]],
                                pass ? 0 : MAX_SAMPLE_DEPTH - 1);
        }
    }
}
