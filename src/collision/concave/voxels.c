// The outside is what a flood from beyond the mesh can reach. It stops at voxels that the surface passes through, and
// at those that two of three axes find inside by the parity of their crossings, which plugs small holes (Nooruddin and
// Turk, "Simplification and Repair of Polygonal Models Using Volumetric Techniques", 2003).
#include "collision/concave/voxels.h"

#include "math/double_vector.h"

enum { MAX_VOXELS = 1500000, MAX_VOXELS_ALONG = 1000 };
// A cell has a bit for each axis, set where a crossing is and later where the parity is odd, and then these.
enum { CELL_PARITIES = 7, CELL_SURFACE = 8, CELL_OUTSIDE = 16 };

static void size_grid(Voxels *voxels, Aabb bounds, float size) {
    Vec3 extent = v3_sub(bounds.max, bounds.min);
    voxels->size = max_f(size, v3_max_component(extent) / MAX_VOXELS_ALONG);
    for (;;) {
        uint64_t total = 1;
        for (uint32_t k = 0; k < 3; k++) {
            voxels->strides[k] = (uint32_t)total;
            voxels->counts[k] = (uint32_t)(v3_axis(extent, k) / voxels->size) + 5;
            total *= voxels->counts[k];
        }
        voxels->cells.count = (uint32_t)total;
        if (total <= MAX_VOXELS) break;
        voxels->size *= 1.1F;
    }
    // Uneven, so that the lines through the voxels' centres miss the edges of a regular mesh.
    voxels->origin = v3_add_scaled(bounds.min, v3(1.7183F, 1.8416F, 1.6459F), -voxels->size);
}

static Vec3 grid_point(const Voxels *voxels, Vec3 point) {
    return v3_scale(v3_sub(point, voxels->origin), 1 / voxels->size);
}

// NO_INDEX beyond the grid.
static uint32_t cell_at(const Voxels *voxels, Vec3 at) {
    uint32_t cell = 0;
    for (uint32_t k = 0; k < 3; k++) {
        float along = v3_axis(at, k);
        if (!(along >= 0 && along < (float)voxels->counts[k])) return NO_INDEX;
        cell += (uint32_t)along * voxels->strides[k];
    }
    return cell;
}

// Samples half a voxel apart leave no two neighbours unmarked that have the surface between their centres.
static void mark_surface(Voxels *voxels, const Vec3 at[3]) {
    float longest = max_f(v3_length(v3_sub(at[1], at[0])), v3_length(v3_sub(at[2], at[0])));
    uint32_t rows = (uint32_t)(2 * longest) + 1;
    for (uint32_t row = 0; row <= rows; row++) {
        Vec3 from = v3_lerp(at[0], at[1], (float)row / (float)rows),
             to = v3_lerp(at[0], at[2], (float)row / (float)rows);
        uint32_t steps = (uint32_t)(2 * v3_length(v3_sub(to, from))) + 1;
        for (uint32_t step = 0; step <= steps; step++) {
            uint32_t cell = cell_at(voxels, v3_lerp(from, to, (float)step / (float)steps));
            if (cell != NO_INDEX) voxels->cells.items[cell] |= CELL_SURFACE;
        }
    }
}

static double twice_area(DVec3 from, DVec3 to, double u, double v) {
    return (from.x - u) * (to.y - v) - (from.y - v) * (to.x - u);
}

// Flips the bit of the first voxel past the triangle, on each line along an axis that crosses it.
static void mark_crossings(Voxels *voxels, const Vec3 at[3], uint32_t axis) {
    uint32_t u = (axis + 1) % 3, v = (axis + 2) % 3;
    Aabb box = aabb_with_point(aabb_with_point((Aabb){at[0], at[0]}, at[1]), at[2]);
    DVec3 p[3];
    for (uint32_t k = 0; k < 3; k++) p[k] = d3_of(v3(v3_axis(at[k], u), v3_axis(at[k], v), v3_axis(at[k], axis)));
    uint32_t end_u = min_u32((uint32_t)(v3_axis(box.max, u) + 0.5F), voxels->counts[u]);
    uint32_t end_v = min_u32((uint32_t)(v3_axis(box.max, v) + 0.5F), voxels->counts[v]);
    for (uint32_t j = (uint32_t)(v3_axis(box.min, v) + 0.5F); j < end_v; j++) {
        for (uint32_t i = (uint32_t)(v3_axis(box.min, u) + 0.5F); i < end_u; i++) {
            double a = twice_area(p[1], p[2], i + 0.5, j + 0.5), b = twice_area(p[2], p[0], i + 0.5, j + 0.5);
            double c = twice_area(p[0], p[1], i + 0.5, j + 0.5);
            if (!(a > 0 && b > 0 && c > 0) && !(a < 0 && b < 0 && c < 0)) continue;
            uint32_t past = (uint32_t)((a * p[0].z + b * p[1].z + c * p[2].z) / (a + b + c) + 0.5);
            uint32_t cell = i * voxels->strides[u] + j * voxels->strides[v];
            voxels->cells.items[cell + min_u32(past, voxels->counts[axis] - 1) * voxels->strides[axis]] ^=
                (uint8_t)(1U << axis);
        }
    }
}

// Turns crossings into parities. A line that ends inside has met a hole, and has no say. Counts such lines in
// `tally[1]`, and in `tally[0]` all that meet the mesh.
static void sum_crossings(Voxels *voxels, uint32_t axis, uint32_t tally[2]) {
    uint32_t u = (axis + 1) % 3, v = (axis + 2) % 3, bit = 1U << axis;
    size_t stride = voxels->strides[axis], end = voxels->counts[axis] * stride;
    for (uint32_t line = 0; line < voxels->counts[u] * voxels->counts[v]; line++) {
        uint32_t first = line % voxels->counts[u] * voxels->strides[u] + line / voxels->counts[u] * voxels->strides[v];
        uint8_t *cells = voxels->cells.items + first;
        uint32_t parity = 0, met = 0;
        for (size_t at = 0; at < end; at += stride) {
            met |= cells[at];
            parity ^= cells[at] & bit;
            cells[at] = (uint8_t)((cells[at] & ~bit) | parity);
        }
        for (size_t at = 0; parity && at < end; at += stride) cells[at] &= (uint8_t)~bit;
        tally[0] += (met & (bit | CELL_SURFACE)) != 0;
        tally[1] += parity != 0;
    }
}

// The voxels at the ends of the rows are all outside, so it does no harm that a step runs on into the next row.
static bool flood_outside(Voxels *voxels, Allocator *allocator) {
    uint8_t *cells = voxels->cells.items;
    Indices queue = {0};
    if (!ARRAY_RESERVE(allocator, queue, voxels->cells.count) || !queue.items) return false;
    cells[0] |= CELL_OUTSIDE;
    queue.items[queue.count++] = 0;
    for (uint32_t i = 0; i < queue.count; i++) {
        for (uint32_t way = 0; way < 6; way++) {
            uint32_t stride = voxels->strides[way / 2],
                     next = way % 2 ? queue.items[i] - stride : queue.items[i] + stride;
            if (next >= voxels->cells.count || cells[next] > CELL_PARITIES || (cells[next] & (cells[next] - 1)))
                continue;
            cells[next] |= CELL_OUTSIDE;
            queue.items[queue.count++] = next;
        }
    }
    ARRAY_RELEASE(allocator, queue);
    return true;
}

bool voxels_build(Voxels *voxels, Allocator *allocator, const Triangle *triangles, uint32_t count, Aabb bounds,
                  float size) {
    size_grid(voxels, bounds, size);
    if (!ARRAY_RESERVE(allocator, voxels->cells, voxels->cells.count)) return false;
    memset(voxels->cells.items, 0, voxels->cells.count);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 at[3];
        for (uint32_t k = 0; k < 3; k++) at[k] = grid_point(voxels, triangles[i].corners[k]);
        mark_surface(voxels, at);
        for (uint32_t axis = 0; axis < 3; axis++) mark_crossings(voxels, at, axis);
    }
    uint32_t tally[2] = {0, 0};
    for (uint32_t axis = 0; axis < 3; axis++) sum_crossings(voxels, axis, tally);
    voxels->open_fraction = (float)tally[1] / (float)max_u32(tally[0], 1);
    return flood_outside(voxels, allocator);
}

VoxelSide voxels_side(const Voxels *voxels, Vec3 point) {
    uint32_t cell = cell_at(voxels, grid_point(voxels, point));
    if (cell == NO_INDEX || (voxels->cells.items[cell] & CELL_OUTSIDE)) return VOXEL_OUTSIDE;
    return voxels->cells.items[cell] & CELL_SURFACE ? VOXEL_SURFACE : VOXEL_INSIDE;
}
