#include "space/split.h"

static uint32_t longest_side(const SplitPoint *points, uint32_t count) {
    enum { SAMPLES = 32 };
    Aabb box = aabb_empty();
    for (uint32_t i = 0, stride = count / SAMPLES | 1; i < count; i += stride)
        box = aabb_with_point(box, v3(points[i].at[0], points[i].at[1], points[i].at[2]));
    Vec3 size = v3_sub(box.max, box.min);
    return size.x >= size.y && size.x >= size.z ? 0 : size.z >= size.y ? 2 : 1;
}

// Lomuto's partition without a branch, since that branch could not be predicted.
ALWAYS_INLINE uint32_t partition_points(SplitPoint *points, uint32_t count, uint32_t axis, float pivot,
                                        bool equal_too) {
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        // As bytes, or compilers store a point in parts, and stall the load of the whole that follows.
        unsigned char point[sizeof(SplitPoint)];
        memcpy(point, &points[i], sizeof point);
        bool forward = equal_too ? points[i].at[axis] <= pivot : points[i].at[axis] < pivot;
        points[i] = points[front];
        memcpy(&points[front], point, sizeof point);
        front += forward;
    }
    return front;
}

// Hoare's selection.
void split_points(SplitPoint *points, uint32_t count, uint32_t left) {
    uint32_t axis = longest_side(points, count);
    while (left > 0 && left < count) {
        float a = points[count / 4].at[axis], b = points[count / 2].at[axis],
              c = points[count - 1 - count / 4].at[axis];
        float pivot = max_f(min_f(a, b), min_f(max_f(a, b), c));
        uint32_t front = partition_points(points, count, axis, pivot, false);
        if (front == 0) {
            front = partition_points(points, count, axis, pivot, true);
            if (front == 0 || front >= left) return;
        }
        if (left <= front)
            count = front;
        else {
            points += front;
            count -= front;
            left -= front;
        }
    }
}

void order_points(SplitPoint *points, uint32_t count, uint32_t run) {
    if (count <= run) return;
    split_points(points, count, count / 2);
    order_points(points, count / 2, run);
    order_points(points + count / 2, count - count / 2, run);
}
