// Cuts a set of points in two along its longest side: the step that a k-d tree repeats.
#ifndef SPACE_SPLIT_H
#define SPACE_SPLIT_H

#include "math/vector.h"

typedef struct SplitPoint {
    float at[3];
    uint32_t id;
} SplitPoint;

static inline SplitPoint split_point_at(Vec3 point, uint32_t id) {
    return (SplitPoint){{point.x, point.y, point.z}, id};
}

// Reorders the points so that the first `left` lie on one side of a plane, and the rest on the other.
INTERNAL void split_points(SplitPoint *points, uint32_t count, uint32_t left);

// Halves them again and again, down to runs of `run`, so that points near in the array are near in space.
INTERNAL void order_points(SplitPoint *points, uint32_t count, uint32_t run);

#endif
