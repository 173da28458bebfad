// Quickhull (Barber, Dobkin and Huhdanpaa, 1996). Its tests are exact, so what a point sees is always a disc.
#include "shapes/hull/builder.h"

// Cells: a point that is no further outside than this is left out, which bounds the vertices of a smooth cloud.
static const double QUICKHULL_SLACK[3] = {4, 4, 4};

typedef struct Quickhull {
    HullBuilder *builder;
    Indices waiting, due; // triangles that may have points outside: for the next round, and for this one
    Indices seen, made;   // by the point that is being added
    Indices unused;
} Quickhull;

static bool add_hull_triangle(Quickhull *quickhull, uint32_t a, uint32_t b, uint32_t c) {
    HullBuilder *builder = quickhull->builder;
    HullTriangle triangle = {.corners = {a, b, c}, .outside = NO_INDEX, .face = NO_INDEX};
    const GridPoint *points = builder->points.items;
    int64_t u[3], v[3];
    for (uint32_t k = 0; k < 3; k++) {
        u[k] = points[b].at[k] - points[a].at[k];
        v[k] = points[c].at[k] - points[a].at[k];
    }
    for (uint32_t k = 0; k < 3; k++)
        triangle.normal[k] = u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3];

    uint32_t index = builder->triangles.count;
    if (quickhull->unused.count) {
        index = quickhull->unused.items[--quickhull->unused.count];
        builder->triangles.items[index] = triangle;
    } else if (!ARRAY_PUSH(&builder->allocator, builder->triangles, triangle)) {
        return false;
    }
    return ARRAY_PUSH(&builder->allocator, quickhull->made, index) &&
           ARRAY_PUSH(&builder->allocator, quickhull->waiting, index);
}

// Gives a point to the first new triangle that it is clearly in front of. With none, it is inside for good.
static void assign_outside_point(Quickhull *quickhull, uint32_t point) {
    HullBuilder *builder = quickhull->builder;
    GridPoint *points = builder->points.items;
    for (uint32_t i = 0; i < quickhull->made.count; i++) {
        HullTriangle *triangle = &builder->triangles.items[quickhull->made.items[i]];
        int64_t height = height_over_triangle(builder, triangle, point);
        if (height <= 0 || height <= slack_as_height(triangle, QUICKHULL_SLACK)) continue;
        bool furthest =
            triangle->outside == NO_INDEX || height > height_over_triangle(builder, triangle, triangle->outside);
        uint32_t *before = furthest ? &triangle->outside : &points[triangle->outside].next_outside;
        points[point].next_outside = *before;
        *before = point;
        return;
    }
}

static bool start_quickhull(Quickhull *quickhull) {
    HullBuilder *builder = quickhull->builder;
    static const uint32_t corners[4][3] = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}};
    static const uint32_t neighbours[4][3] = {{3, 2, 1}, {0, 2, 3}, {0, 3, 1}, {0, 1, 2}};
    const uint32_t *start = builder->start;
    for (uint32_t i = 0; i < 4; i++) {
        if (!add_hull_triangle(quickhull, start[corners[i][0]], start[corners[i][1]], start[corners[i][2]]))
            return false;
        memcpy(builder->triangles.items[i].neighbours, neighbours[i], sizeof neighbours[i]);
    }
    for (uint32_t point = 0; point < builder->points.count; point++) assign_outside_point(quickhull, point);
    return true;
}

// Covers the edge k of a removed triangle with a new one that reaches to the eye.
static bool cover_horizon_edge(Quickhull *quickhull, uint32_t removed, uint32_t k, uint32_t eye) {
    HullBuilder *builder = quickhull->builder;
    HullTriangle old = builder->triangles.items[removed];
    uint32_t from = old.corners[k], to = old.corners[(k + 1) % 3];
    if (!add_hull_triangle(quickhull, from, to, eye)) return false;
    uint32_t made = quickhull->made.items[quickhull->made.count - 1];
    HullTriangle *kept = &builder->triangles.items[old.neighbours[k]];
    for (uint32_t j = 0; j < 3; j++)
        if (kept->corners[j] == to) kept->neighbours[j] = made;
    builder->triangles.items[made].neighbours[0] = old.neighbours[k];
    builder->points.items[from].link = made;
    return true;
}

// Removes all that the eye sees, starting from one such triangle, and fills the hole with a cone.
static bool replace_seen_triangles(Quickhull *quickhull, uint32_t first, uint32_t eye) {
    HullBuilder *builder = quickhull->builder;
    quickhull->seen.count = quickhull->made.count = 0;
    builder->triangles.items[first].removed = true;
    if (!ARRAY_PUSH(&builder->allocator, quickhull->seen, first)) return false;
    for (uint32_t i = 0; i < quickhull->seen.count; i++) {
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t index = builder->triangles.items[quickhull->seen.items[i]].neighbours[k];
            HullTriangle *neighbour = &builder->triangles.items[index];
            if (neighbour->removed) continue;
            neighbour->removed = height_over_triangle(builder, neighbour, eye) > 0;
            if (neighbour->removed ? !ARRAY_PUSH(&builder->allocator, quickhull->seen, index)
                                   : !cover_horizon_edge(quickhull, quickhull->seen.items[i], k, eye))
                return false;
        }
    }
    HullTriangle *triangles = builder->triangles.items;
    for (uint32_t i = 0; i < quickhull->made.count; i++) {
        uint32_t made = quickhull->made.items[i], next = builder->points.items[triangles[made].corners[1]].link;
        triangles[made].neighbours[1] = next;
        triangles[next].neighbours[2] = made;
    }
    return true;
}

static bool add_furthest_point(Quickhull *quickhull, uint32_t triangle) {
    HullBuilder *builder = quickhull->builder;
    if (!replace_seen_triangles(quickhull, triangle, builder->triangles.items[triangle].outside)) return false;
    for (uint32_t i = 0; i < quickhull->seen.count; i++) {
        HullTriangle *seen = &builder->triangles.items[quickhull->seen.items[i]];
        while (seen->outside != NO_INDEX) {
            uint32_t point = seen->outside;
            seen->outside = builder->points.items[point].next_outside;
            assign_outside_point(quickhull, point);
        }
        if (!ARRAY_PUSH(&builder->allocator, quickhull->unused, quickhull->seen.items[i])) return false;
    }
    return true;
}

bool hull_run_quickhull(HullBuilder *builder) {
    Quickhull quickhull = {.builder = builder};
    bool ok = start_quickhull(&quickhull);
    // In rounds, so that the hull grows evenly and each new point sees little of it.
    while (ok && quickhull.waiting.count) {
        Indices done = quickhull.due;
        quickhull.due = quickhull.waiting;
        quickhull.waiting = done;
        quickhull.waiting.count = 0;
        for (uint32_t i = 0; ok && i < quickhull.due.count; i++)
            if (builder->triangles.items[quickhull.due.items[i]].outside != NO_INDEX)
                ok = add_furthest_point(&quickhull, quickhull.due.items[i]);
    }
    Indices *lists[] = {&quickhull.waiting, &quickhull.due, &quickhull.seen, &quickhull.made, &quickhull.unused};
    for (size_t i = 0; i < COUNT_OF(lists); i++) ARRAY_RELEASE(&builder->allocator, *lists[i]);
    return ok;
}
