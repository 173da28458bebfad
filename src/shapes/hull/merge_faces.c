// Merges a hull's triangles into polygons. A face grows from its largest triangle and is judged by that one's plane
// alone, so it cannot creep round a curve.
#include "shapes/hull/builder.h"

#include "base/sort.h"

static void clear_point_links(HullBuilder *builder, uint32_t value) {
    for (uint32_t i = 0; i < builder->points.count; i++) builder->points.items[i].link = value;
}

static bool lies_in_plane(const HullBuilder *builder, const HullTriangle *plane, const HullTriangle *triangle) {
    int64_t slack = slack_as_height(plane, builder->slack);
    for (uint32_t k = 0; k < 3; k++)
        if (height_over_triangle(builder, plane, triangle->corners[k]) < -slack) return false;
    return true;
}

// `region` has room for every triangle.
static void grow_face(HullBuilder *builder, uint32_t seed, Indices *region) {
    HullTriangle *triangles = builder->triangles.items;
    region->items[0] = seed;
    region->count = 1;
    triangles[seed].face = builder->face_loops.count;
    for (uint32_t i = 0; i < region->count; i++) {
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t next = triangles[region->items[i]].neighbours[k];
            if (triangles[next].face != NO_INDEX || !lies_in_plane(builder, &triangles[seed], &triangles[next]))
                continue;
            triangles[next].face = builder->face_loops.count;
            region->items[region->count++] = next;
        }
    }
}

static bool loop_is_convex(const HullBuilder *builder, const FaceLoop *polygon) {
    const LoopVertex *corners = builder->corners.items + polygon->first;
    for (uint32_t i = 0; i < polygon->count; i++) {
        const int32_t *before = builder->points.items[corners[i].point].at;
        const int32_t *at = builder->points.items[corners[(i + 1) % polygon->count].point].at;
        const int32_t *after = builder->points.items[corners[(i + 2) % polygon->count].point].at;
        double chord[3], bulge[3], out[3], slack = 0;
        for (uint32_t k = 0; k < 3; k++) {
            chord[k] = after[k] - before[k];
            bulge[k] = at[k] - before[k];
        }
        cross_doubles(chord, polygon->normal, out);
        for (uint32_t k = 0; k < 3; k++) slack += fabs(out[k]) * builder->slack[k];
        if (dot_doubles(out, bulge) < -slack) return false;
    }
    return true;
}

// Makes the triangles one face, if their boundary is one convex loop. Each corner's `beyond` is left as a triangle.
static bool merge_into_face(HullBuilder *builder, const uint32_t *region, uint32_t count) {
    HullTriangle *triangles = builder->triangles.items;
    GridPoint *points = builder->points.items;
    FaceLoop polygon = {.first = builder->corners.count};
    uint32_t face = builder->face_loops.count, start = 0;
    for (uint32_t i = 0; i < count; i++) triangles[region[i]].face = face;
    for (uint32_t i = 0; i < count; i++) {
        const HullTriangle *triangle = &triangles[region[i]];
        for (uint32_t k = 0; k < 3; k++) {
            polygon.normal[k] += (double)triangle->normal[k];
            if (triangles[triangle->neighbours[k]].face == face) continue;
            start = triangle->corners[k];
            points[start].link = 3 * region[i] + k;
            polygon.count++;
        }
    }
    uint32_t point = start;
    for (uint32_t i = 0; i < polygon.count; i++) {
        if (i > 0 && point == start) return false;
        const HullTriangle *triangle = &triangles[points[point].link / 3];
        uint32_t k = points[point].link % 3;
        builder->corners.items[polygon.first + i] = (LoopVertex){point, triangle->neighbours[k]};
        point = triangle->corners[(k + 1) % 3];
    }
    if (point != start || !loop_is_convex(builder, &polygon)) return false;
    builder->corners.count += polygon.count;
    builder->face_loops.items[builder->face_loops.count++] = polygon;
    return true;
}

// Where two faces meet like a blade, a point can be in both of their planes and still stand well out of line.
static bool stands_out_of_line(const HullBuilder *builder, const FaceLoop *polygon, uint32_t i) {
    const LoopVertex *corners = builder->corners.items + polygon->first;
    Vec3 before = builder->given[corners[(i + polygon->count - 1) % polygon->count].point];
    double chord[3], bulge[3], area[3], slack = 0;
    difference_in_doubles(builder->given[corners[(i + 1) % polygon->count].point], before, chord);
    difference_in_doubles(builder->given[corners[i].point], before, bulge);
    cross_doubles(chord, bulge, area);
    for (uint32_t k = 0; k < 3; k++)
        slack += builder->slack[k] * builder->slack[k] / dot_doubles(builder->to_grid[k], builder->to_grid[k]);
    return dot_doubles(area, area) > slack * dot_doubles(chord, chord);
}

// A point that only two faces share lies along the edge between them, and is dropped unless a face needs it.
static void drop_points_on_edges(HullBuilder *builder) {
    enum { TRUE_CORNER = 3 };
    GridPoint *points = builder->points.items;
    LoopVertex *corners = builder->corners.items;
    clear_point_links(builder, 0);
    for (uint32_t i = 0; i < builder->corners.count; i++) points[corners[i].point].link++;
    for (uint32_t face = 0; face < builder->face_loops.count; face++) {
        FaceLoop polygon = builder->face_loops.items[face];
        uint32_t kept = 0;
        for (uint32_t i = 0; i < polygon.count; i++) {
            uint32_t *faces = &points[corners[polygon.first + i].point].link;
            if (*faces < TRUE_CORNER && stands_out_of_line(builder, &polygon, i)) *faces = TRUE_CORNER;
            kept += *faces >= TRUE_CORNER;
        }
        for (uint32_t i = 0; kept < 3 && i < polygon.count; i++)
            points[corners[polygon.first + i].point].link = TRUE_CORNER;
    }
    uint32_t count = 0;
    for (uint32_t face = 0; face < builder->face_loops.count; face++) {
        FaceLoop *polygon = &builder->face_loops.items[face];
        uint32_t first = count;
        for (uint32_t i = 0; i < polygon->count; i++) {
            LoopVertex corner = corners[polygon->first + i];
            if (points[corner.point].link < TRUE_CORNER) continue;
            corners[count++] = (LoopVertex){corner.point, builder->triangles.items[corner.beyond].face};
        }
        polygon->first = first;
        polygon->count = count - first;
    }
    builder->corners.count = count;
}

// The index is in the low half.
static uint64_t largest_first_key(const HullTriangle *triangle, uint32_t index) {
    double normal[3] = {(double)triangle->normal[0], (double)triangle->normal[1], (double)triangle->normal[2]};
    return (uint64_t)~float_bits((float)dot_doubles(normal, normal)) << 32 | index;
}

bool hull_merge_faces(HullBuilder *builder) {
    Allocator *allocator = &builder->allocator;
    size_t most = builder->triangles.count;
    ARRAY(uint64_t) order = {0};
    Indices region = {0};
    bool ok = ARRAY_RESERVE(allocator, order, 2 * most) && ARRAY_RESERVE(allocator, region, most) &&
              ARRAY_RESERVE(allocator, builder->face_loops, most) &&
              ARRAY_RESERVE(allocator, builder->corners, 3 * most);
    if (ok && order.items && region.items) {
        const HullTriangle *triangles = builder->triangles.items;
        for (uint32_t i = 0; i < most; i++)
            if (!triangles[i].removed) order.items[order.count++] = largest_first_key(&triangles[i], i);
        sort_keys(order.items, order.items + most, order.count);
        for (uint32_t i = 0; i < order.count; i++) {
            uint32_t seed = (uint32_t)order.items[i];
            if (triangles[seed].face != NO_INDEX) continue;
            grow_face(builder, seed, &region);
            if (merge_into_face(builder, region.items, region.count)) continue;
            // It is a piece of a gently curved surface.
            for (uint32_t j = 0; j < region.count; j++) builder->triangles.items[region.items[j]].face = NO_INDEX;
            for (uint32_t j = 0; j < region.count; j++) merge_into_face(builder, &region.items[j], 1);
        }
        drop_points_on_edges(builder);
    }
    ARRAY_RELEASE(allocator, order);
    ARRAY_RELEASE(allocator, region);
    return ok;
}
