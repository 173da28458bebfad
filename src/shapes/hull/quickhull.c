// Quickhull (Barber, Dobkin and Huhdanpaa, 1996). Its tests are exact, so what a point sees is always a disc.
#include "shapes/hull/builder.h"

// Cells: a point that is no further outside than this is left out, which bounds the vertices of a smooth cloud.
static const double WRAP_SLACK[3] = {4, 4, 4};

typedef struct Wrap {
    HullBuilder *builder;
    Indices waiting, due; // triangles that may have points outside: for the next round, and for this one
    Indices seen, made;   // by the point that is being added
    Indices unused;
} Wrap;

static bool make_wrap_triangle(Wrap *wrap, uint32_t a, uint32_t b, uint32_t c) {
    HullBuilder *builder = wrap->builder;
    WrapTriangle triangle = {.corners = {a, b, c}, .outside = NO_INDEX, .face = NO_INDEX};
    const GridPoint *points = builder->points.items;
    int64_t u[3], v[3];
    for (uint32_t k = 0; k < 3; k++) u[k] = points[b].at[k] - points[a].at[k], v[k] = points[c].at[k] - points[a].at[k];
    for (uint32_t k = 0; k < 3; k++)
        triangle.normal[k] = u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3];

    uint32_t index = builder->triangles.count;
    if (wrap->unused.count) {
        index = wrap->unused.items[--wrap->unused.count];
        builder->triangles.items[index] = triangle;
    } else if (!ARRAY_PUSH(&builder->allocator, builder->triangles, triangle)) {
        return false;
    }
    return ARRAY_PUSH(&builder->allocator, wrap->made, index) && ARRAY_PUSH(&builder->allocator, wrap->waiting, index);
}

// Gives a point to the first new triangle that it is clearly in front of. With none, it is inside for good.
static void assign_outside_point(Wrap *wrap, uint32_t point) {
    HullBuilder *builder = wrap->builder;
    GridPoint *points = builder->points.items;
    for (uint32_t i = 0; i < wrap->made.count; i++) {
        WrapTriangle *triangle = &builder->triangles.items[wrap->made.items[i]];
        int64_t height = wrap_height(builder, triangle, point);
        if (height <= 0 || height <= wrap_slack(triangle, WRAP_SLACK)) continue;
        bool furthest = triangle->outside == NO_INDEX || height > wrap_height(builder, triangle, triangle->outside);
        uint32_t *before = furthest ? &triangle->outside : &points[triangle->outside].next_outside;
        points[point].next_outside = *before;
        *before = point;
        return;
    }
}

static bool start_wrap(Wrap *wrap) {
    HullBuilder *builder = wrap->builder;
    static const uint32_t corners[4][3] = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}};
    static const uint32_t neighbours[4][3] = {{3, 2, 1}, {0, 2, 3}, {0, 3, 1}, {0, 1, 2}};
    const uint32_t *start = builder->start;
    for (uint32_t i = 0; i < 4; i++) {
        if (!make_wrap_triangle(wrap, start[corners[i][0]], start[corners[i][1]], start[corners[i][2]])) return false;
        memcpy(builder->triangles.items[i].neighbours, neighbours[i], sizeof neighbours[i]);
    }
    for (uint32_t point = 0; point < builder->points.count; point++) assign_outside_point(wrap, point);
    return true;
}

// Covers the edge k of a removed triangle with a new one that reaches to the eye.
static bool cover_horizon_edge(Wrap *wrap, uint32_t removed, uint32_t k, uint32_t eye) {
    HullBuilder *builder = wrap->builder;
    WrapTriangle old = builder->triangles.items[removed];
    uint32_t from = old.corners[k], to = old.corners[(k + 1) % 3];
    if (!make_wrap_triangle(wrap, from, to, eye)) return false;
    uint32_t made = wrap->made.items[wrap->made.count - 1];
    WrapTriangle *kept = &builder->triangles.items[old.neighbours[k]];
    for (uint32_t j = 0; j < 3; j++)
        if (kept->corners[j] == to) kept->neighbours[j] = made;
    builder->triangles.items[made].neighbours[0] = old.neighbours[k];
    builder->points.items[from].link = made;
    return true;
}

// Removes all that the eye sees, starting from one such triangle, and fills the hole with a cone.
static bool replace_seen_triangles(Wrap *wrap, uint32_t first, uint32_t eye) {
    HullBuilder *builder = wrap->builder;
    wrap->seen.count = wrap->made.count = 0;
    builder->triangles.items[first].removed = true;
    if (!ARRAY_PUSH(&builder->allocator, wrap->seen, first)) return false;
    for (uint32_t i = 0; i < wrap->seen.count; i++) {
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t index = builder->triangles.items[wrap->seen.items[i]].neighbours[k];
            WrapTriangle *neighbour = &builder->triangles.items[index];
            if (neighbour->removed) continue;
            neighbour->removed = wrap_height(builder, neighbour, eye) > 0;
            if (neighbour->removed ? !ARRAY_PUSH(&builder->allocator, wrap->seen, index)
                                   : !cover_horizon_edge(wrap, wrap->seen.items[i], k, eye))
                return false;
        }
    }
    WrapTriangle *triangles = builder->triangles.items;
    for (uint32_t i = 0; i < wrap->made.count; i++) {
        uint32_t made = wrap->made.items[i], next = builder->points.items[triangles[made].corners[1]].link;
        triangles[made].neighbours[1] = next;
        triangles[next].neighbours[2] = made;
    }
    return true;
}

static bool add_furthest_point(Wrap *wrap, uint32_t triangle) {
    HullBuilder *builder = wrap->builder;
    if (!replace_seen_triangles(wrap, triangle, builder->triangles.items[triangle].outside)) return false;
    for (uint32_t i = 0; i < wrap->seen.count; i++) {
        WrapTriangle *seen = &builder->triangles.items[wrap->seen.items[i]];
        while (seen->outside != NO_INDEX) {
            uint32_t point = seen->outside;
            seen->outside = builder->points.items[point].next_outside;
            assign_outside_point(wrap, point);
        }
        if (!ARRAY_PUSH(&builder->allocator, wrap->unused, wrap->seen.items[i])) return false;
    }
    return true;
}

bool hull_wrap(HullBuilder *builder) {
    Wrap wrap = {.builder = builder};
    bool ok = start_wrap(&wrap);
    // In rounds, so that the hull grows evenly and each new point sees little of it.
    while (ok && wrap.waiting.count) {
        Indices done = wrap.due;
        wrap.due = wrap.waiting;
        wrap.waiting = done;
        wrap.waiting.count = 0;
        for (uint32_t i = 0; ok && i < wrap.due.count; i++)
            if (builder->triangles.items[wrap.due.items[i]].outside != NO_INDEX)
                ok = add_furthest_point(&wrap, wrap.due.items[i]);
    }
    Indices *lists[] = {&wrap.waiting, &wrap.due, &wrap.seen, &wrap.made, &wrap.unused};
    for (size_t i = 0; i < COUNT_OF(lists); i++) ARRAY_RELEASE(&builder->allocator, *lists[i]);
    return ok;
}
