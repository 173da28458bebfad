#include "space/split.h"

static uint32_t longest_side(const SplitPoint *spots, uint32_t count) {
    enum { SAMPLES = 32 };
    Aabb box = aabb_empty();
    for (uint32_t i = 0, stride = count / SAMPLES | 1; i < count; i += stride)
        box = aabb_with_point(box, v3(spots[i].at[0], spots[i].at[1], spots[i].at[2]));
    Vec3 size = v3_sub(box.max, box.min);
    return size.x >= size.y && size.x >= size.z ? 0 : size.z >= size.y ? 2 : 1;
}

// Lomuto's partition without a branch, since that branch could not be predicted.
ALWAYS_INLINE uint32_t bring_forward(SplitPoint *spots, uint32_t count, uint32_t axis, float pivot, bool equal_too) {
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        SplitPoint spot = spots[i];
        bool forward = equal_too ? spots[i].at[axis] <= pivot : spots[i].at[axis] < pivot;
        spots[i] = spots[front];
        spots[front] = spot;
        front += forward;
    }
    return front;
}

// Hoare's selection.
void split_points(SplitPoint *spots, uint32_t count, uint32_t left) {
    uint32_t axis = longest_side(spots, count);
    while (left > 0 && left < count) {
        float a = spots[count / 4].at[axis], b = spots[count / 2].at[axis], c = spots[count - 1 - count / 4].at[axis];
        float pivot = max_f(min_f(a, b), min_f(max_f(a, b), c));
        uint32_t front = bring_forward(spots, count, axis, pivot, false);
        if (front == 0) {
            front = bring_forward(spots, count, axis, pivot, true);
            if (front == 0 || front >= left) return;
        }
        if (left <= front)
            count = front;
        else
            spots += front, count -= front, left -= front;
    }
}

void order_points(SplitPoint *spots, uint32_t count, uint32_t run) {
    if (count <= run) return;
    split_points(spots, count, count / 2);
    order_points(spots, count / 2, run);
    order_points(spots + count / 2, count - count / 2, run);
}
