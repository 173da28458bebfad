// Puts a large cloud in Morton order. Quickhull visits points that are near each other, and would otherwise miss the
// cache at each one.
#include "shapes/hull/builder.h"

#include "base/sort.h"

// Fewer points fit the cache in any order.
enum { MAX_UNSORTED = 4096, ORDER_BITS = 10 };

// Leaves two zeros between each two of ten bits.
static uint32_t spread_order_bits(uint32_t bits) {
    bits = (bits | bits << 16) & 0x030000FF;
    bits = (bits | bits << 8) & 0x0300F00F;
    bits = (bits | bits << 4) & 0x030C30C3;
    return (bits | bits << 2) & 0x09249249;
}

// Points that are in order stay so, since ties go by index: a hull's sources must give that hull again.
static void write_order_keys(const Vec3 *points, uint32_t count, uint64_t *keys) {
    Aabb bounds = aabb_empty();
    for (uint32_t i = 0; i < count; i++) bounds = aabb_with_point(bounds, points[i]);
    Vec3 size = v3_max(v3_sub(bounds.max, bounds.min), v3_splat(THUD_MIN_SIZE));
    for (uint32_t i = 0; i < count; i++) {
        Vec3 offset = v3_sub(points[i], bounds.min);
        uint32_t code = 0;
        for (uint32_t k = 0; k < 3; k++)
            code |= spread_order_bits((uint32_t)(v3_axis(offset, k) / v3_axis(size, k) * ((1 << ORDER_BITS) - 1))) << k;
        keys[i] = (uint64_t)code << 32 | i;
    }
}

bool hull_order_points(HullBuilder *builder, uint32_t count) {
    if (count <= MAX_UNSORTED) return true;
    ARRAY(uint64_t) keys = {0};
    bool ok = ARRAY_RESERVE(&builder->allocator, keys, 2 * (size_t)count) &&
              ARRAY_RESERVE(&builder->allocator, builder->ordered, count);
    if (ok && keys.items) {
        write_order_keys(builder->given, count, keys.items);
        sort_keys(keys.items, keys.items + count, count);
        for (uint32_t i = 0; i < count; i++) builder->ordered.items[i] = builder->given[(uint32_t)keys.items[i]];
        builder->given = builder->ordered.items;
    }
    ARRAY_RELEASE(&builder->allocator, keys);
    return ok;
}
