// Checks the points of a hull, runs the stages of building it, and lays it out.
#include "shapes/hull/builder.h"

#include "base/float_mode.h"
#include "base/hash.h"
#include "math/checks.h"
#include "shapes/mass.h"

#include <stdio.h>

// Cells: a face may be out of true by this much, beside what the rounding of the points explains.
static const double HULL_SLACK = 16;
// However coarsely the points are rounded, opposite sides must never merge.
static const double HULL_MAX_SLACK = HULL_GRID / 64.0;
// A coordinate is taken to be off by this much of its size: a few roundings in the caller's arithmetic.
static const double HULL_ROUNDING = 3 * (double)FLT_EPSILON;
// Radians: a face's normal comes from the given points, which keeps level faces exactly level, unless it is so thin
// that this differs by more from its normal on the grid, where the hull is known to be convex.
static const double HULL_NORMAL_SLACK = 1e-4;

static double normalise_doubles(double v[3]) {
    double length = sqrt(dot_doubles(v, v));
    for (uint32_t k = 0; k < 3 && length > 0; k++) v[k] /= length;
    return length;
}

// The point that is furthest from the first of the start, leaving out its distance along the first `found` axes.
static uint32_t find_grid_axis(HullBuilder *builder, uint32_t found) {
    double(*axes)[3] = builder->to_grid, best = -1;
    uint32_t furthest = 0;
    for (uint32_t i = 0; i < builder->points.count; i++) {
        double rest[3];
        difference_in_doubles(builder->given[i], builder->given[builder->start[0]], rest);
        for (uint32_t axis = 0; axis < found; axis++) {
            double along = dot_doubles(rest, axes[axis]);
            for (uint32_t k = 0; k < 3; k++) rest[k] -= along * axes[axis][k];
        }
        if (dot_doubles(rest, rest) <= best) continue;
        best = dot_doubles(rest, rest);
        furthest = i;
        memcpy(axes[found], rest, sizeof rest);
    }
    normalise_doubles(axes[found]);
    return furthest;
}

static double along_grid_axis(const HullBuilder *builder, uint32_t axis, uint32_t point) {
    double offset[3];
    difference_in_doubles(builder->given[point], builder->given[builder->start[0]], offset);
    return dot_doubles(offset, builder->to_grid[axis]);
}

// Rounds the points along one axis, which is of unit length until then.
static bool fit_grid_axis(HullBuilder *builder, uint32_t axis, Vec3 largest, thud_error *error) {
    static const char *const faults[] = {"are all in one place", "all lie on one line", "are flat, all in one plane"};
    double *direction = builder->to_grid[axis], low = 0, high = 0;
    for (uint32_t i = 0; i < builder->points.count; i++) {
        double along = along_grid_axis(builder, axis, i);
        low = along < low ? along : low;
        high = along > high ? along : high;
    }
    double rounding = 0;
    for (uint32_t k = 0; k < 3; k++) rounding += fabs(direction[k]) * (double)v3_axis(largest, k) * HULL_ROUNDING;
    double least = rounding > (double)THUD_MIN_SIZE / 2 ? rounding : (double)THUD_MIN_SIZE / 2;
    if (high - low <= least)
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "points %s (to within %.2g m), but a hull needs volume: give them some thickness, or use %s",
                      faults[axis], least,
                      axis == 0   ? "a sphere"
                      : axis == 1 ? "a capsule"
                                  : "a thin box or a mesh");
    double cells = HULL_GRID / (high - low), slack = HULL_SLACK + rounding * cells;
    for (uint32_t i = 0; i < builder->points.count; i++)
        builder->points.items[i].at[axis] = (int32_t)floor((along_grid_axis(builder, axis, i) - low) * cells + 0.5);
    for (uint32_t k = 0; k < 3; k++) direction[k] *= cells;
    builder->slack[axis] = slack < HULL_MAX_SLACK ? slack : HULL_MAX_SLACK;
    return true;
}

// Lays the grid along the points' length, breadth and thickness.
static bool fit_hull_grid(HullBuilder *builder, thud_error *error) {
    Vec3 largest = v3_splat(0);
    for (uint32_t i = 0; i < builder->points.count; i++) largest = v3_max(largest, v3_abs(builder->given[i]));
    builder->start[0] = find_grid_axis(builder, 0);
    for (uint32_t axis = 0; axis < 3; axis++) builder->start[axis + 1] = find_grid_axis(builder, axis);

    double(*axes)[3] = builder->to_grid, normal[3];
    cross_doubles(axes[0], axes[1], normal);
    if (dot_doubles(normal, axes[2]) < 0) SWAP(uint32_t, builder->start[1], builder->start[2]);
    memcpy(axes[2], normal, sizeof normal);
    for (uint32_t axis = 0; axis < 3; axis++)
        if (!fit_grid_axis(builder, axis, largest, error)) return false;
    return true;
}

static HullFace face_from_loop(const HullBuilder *builder, const FaceLoop *polygon) {
    const LoopVertex *corners = builder->corners.items + polygon->first;
    double gridded[3] = {0}, given[3] = {0};
    for (uint32_t axis = 0; axis < 3; axis++)
        for (uint32_t k = 0; k < 3; k++) gridded[k] += polygon->normal[axis] * builder->to_grid[axis][k];
    for (uint32_t i = 2; i < polygon->count; i++) {
        double u[3], v[3], area[3];
        difference_in_doubles(builder->given[corners[i - 1].point], builder->given[corners[0].point], u);
        difference_in_doubles(builder->given[corners[i].point], builder->given[corners[0].point], v);
        cross_doubles(u, v, area);
        for (uint32_t k = 0; k < 3; k++) given[k] += area[k];
    }
    normalise_doubles(gridded);
    normalise_doubles(given);
    const double *n = dot_doubles(given, gridded) > 1 - HULL_NORMAL_SLACK * HULL_NORMAL_SLACK / 2 ? given : gridded;
    HullFace face = {v3((float)n[0], (float)n[1], (float)n[2]), -FLT_MAX, polygon->first, polygon->count};
    for (uint32_t i = 0; i < polygon->count; i++)
        face.offset = max_f(face.offset, v3_dot(face.normal, builder->given[corners[i].point]));
    return face;
}

// Leaves each point's `link` as its vertex, or NO_INDEX.
static uint32_t number_hull_vertices(HullBuilder *builder) {
    GridPoint *points = builder->points.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < builder->points.count; i++) points[i].link = NO_INDEX;
    for (uint32_t i = 0; i < builder->corners.count; i++) points[builder->corners.items[i].point].link = 0;
    for (uint32_t i = 0; i < builder->points.count; i++)
        if (points[i].link != NO_INDEX) points[i].link = count++;
    return count;
}

static size_t hull_block_count(uint32_t count) { return ((size_t)count + BLOCK - 1) / BLOCK; }

static void fill_hull_blocks(HullBlock *blocks, const void *vectors, size_t stride, uint32_t count) {
    for (size_t i = 0; i < hull_block_count(count) * BLOCK; i++) {
        Vec3 v;
        memcpy(&v, (const char *)vectors + (i < count ? i : 0) * stride, sizeof v);
        for (uint32_t k = 0; k < 3; k++) blocks[i / BLOCK].rows[k][i % BLOCK] = v3_axis(v, k);
    }
}

// A hull's own vertices need not give the same hull again. Where they are far fewer than the points it is built from
// them once more, and otherwise it keeps a copy of the points.
static bool worth_rebuilding(uint32_t points, uint32_t vertices) { return points > 2 * vertices + BLOCK; }
static bool keeps_given_points(const HullBuilder *builder, uint32_t vertices) {
    return builder->points.count > vertices && !worth_rebuilding(builder->points.count, vertices);
}

static void fill_hull(const HullBuilder *builder, Hull *hull, HullBlock *blocks) {
    HullBlock *normal_blocks = blocks + hull_block_count(hull->vertex_count);
    size_t face_slots = hull_block_count(hull->face_count) * BLOCK;
    float *offsets = (float *)(normal_blocks + face_slots / BLOCK);
    Vec3 *vertices = (Vec3 *)(offsets + face_slots);
    HullFace *faces = (HullFace *)(vertices + hull->vertex_count);
    uint32_t *loops = (uint32_t *)(faces + hull->face_count);
    HullEdge *edges = (HullEdge *)(loops + builder->corners.count), *edge = edges;
    const LoopVertex *corners = builder->corners.items;

    hull->geometry.bounds = aabb_empty();
    for (uint32_t i = 0; i < builder->corners.count; i++) {
        loops[i] = builder->points.items[corners[i].point].link;
        vertices[loops[i]] = builder->given[corners[i].point];
        hull->geometry.bounds = aabb_with_point(hull->geometry.bounds, vertices[loops[i]]);
    }
    for (uint32_t face = 0; face < hull->face_count; face++) {
        faces[face] = face_from_loop(builder, &builder->face_loops.items[face]);
        uint32_t first = faces[face].first, count = faces[face].count;
        for (uint32_t i = 0; i < count; i++)
            if (face < corners[first + i].beyond)
                *edge++ = (HullEdge){loops[first + i], loops[first + (i + 1) % count], face, corners[first + i].beyond};
    }
    fill_hull_blocks(blocks, vertices, sizeof *vertices, hull->vertex_count);
    fill_hull_blocks(normal_blocks, &faces->normal, sizeof *faces, hull->face_count);
    for (size_t i = 0; i < face_slots; i++) offsets[i] = faces[i < hull->face_count ? i : 0].offset;
    hull->vertices = vertices;
    hull->faces = faces;
    hull->loops = loops;
    hull->edges = edges;
    hull->vertex_blocks = blocks;
    hull->normal_blocks = normal_blocks;
    hull->face_offsets = offsets;
    hull->geometry.hash = hash_bytes(THUD_SHAPE_HULL, vertices, hull->vertex_count * sizeof *vertices);
    hull->sources = vertices;
    hull->source_count = hull->vertex_count;
    if (keeps_given_points(builder, hull->vertex_count)) {
        hull->source_count = builder->points.count;
        hull->sources = memcpy(edge, builder->given, hull->source_count * sizeof(Vec3));
    }
    hull_measure(hull);
}

static Hull *pack_hull(HullBuilder *builder, thud_error *error) {
    uint32_t vertices = number_hull_vertices(builder), faces = builder->face_loops.count;
    uint32_t edges = builder->corners.count / 2;
    size_t header = (sizeof(Hull) + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    size_t bytes = header + (hull_block_count(vertices) + hull_block_count(faces)) * sizeof(HullBlock) +
                   hull_block_count(faces) * BLOCK * sizeof(float) + vertices * sizeof(Vec3) +
                   faces * sizeof(HullFace) + edges * (2 * sizeof(uint32_t) + sizeof(HullEdge));
    if (keeps_given_points(builder, vertices)) bytes += builder->points.count * sizeof(Vec3);
    Hull *hull = (Hull *)geometry_allocate(THUD_SHAPE_HULL, bytes, &builder->allocator.hooks, error);
    if (!hull) return NULL;
    hull->vertex_count = vertices;
    hull->face_count = faces;
    hull->edge_count = edges;
    fill_hull(builder, hull, (HullBlock *)((char *)hull + header));
    return hull;
}

static bool check_hull_points(const Vec3 *points, size_t count, thud_error *error) {
    if (count < 4)
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "points number %u, but a hull needs volume: give at least 4 that are not in one plane",
                      (unsigned)count);
    if (count > THUD_MAX_HULL_POINTS)
        return refuse(error, THUD_ERROR_LIMIT, "points number %.0f, but a hull takes at most %d", (double)count,
                      THUD_MAX_HULL_POINTS);
    if (!check_given(points, "points", error)) return false;
    for (size_t i = 0; i < count; i++) {
        if (v3_within(points[i], THUD_MAX_COORDINATE)) continue;
        char name[32];
        (void)snprintf(name, sizeof name, "points[%u]", (unsigned)i);
        return check_point(points[i], name, error);
    }
    return true;
}

static Hull *build_hull(HullBuilder *builder, uint32_t count, thud_error *error) {
    if (hull_order_points(builder, count) && ARRAY_RESERVE(&builder->allocator, builder->points, count)) {
        builder->points.count = count;
        if (!fit_hull_grid(builder, error)) return NULL;
        if (hull_run_quickhull(builder) && hull_merge_faces(builder)) return pack_hull(builder, error);
    }
    refuse_memory(error, "building the hull");
    return NULL;
}

static Shape hull_from_points(const Vec3 *points, uint32_t count, const thud_allocator *allocator, thud_error *error) {
    HullBuilder builder = {.allocator = allocator_from(allocator), .given = points};
    Hull *hull = build_hull(&builder, count, error);
    ARRAY_RELEASE(&builder.allocator, builder.ordered);
    ARRAY_RELEASE(&builder.allocator, builder.points);
    ARRAY_RELEASE(&builder.allocator, builder.triangles);
    ARRAY_RELEASE(&builder.allocator, builder.face_loops);
    ARRAY_RELEASE(&builder.allocator, builder.corners);
    return hull ? shape_from_geometry(&hull->geometry) : (Shape){0};
}

Shape thud_hull_create(const Vec3 *points, size_t count, const thud_allocator *allocator, thud_error *error) {
    if (!allocator_check(allocator, error) || !check_hull_points(points, count, error)) return (Shape){0};
    FloatMode mode = float_mode_enter();
    uint32_t used = (uint32_t)count;
    Shape shape = hull_from_points(points, used, allocator, error);
    while (shape.geometry && worth_rebuilding(used, shape_hull(&shape)->vertex_count)) {
        Shape before = shape;
        used = shape_hull(&before)->vertex_count;
        shape = hull_from_points(shape_hull(&before)->vertices, used, allocator, error);
        thud_shape_release(&before);
    }
    float_mode_leave(mode);
    return shape;
}
