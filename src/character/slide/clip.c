// The planes are taken one at a time. When the best move so far breaks the next, the new best lies on that one's
// plane, which leaves the same problem in one dimension fewer (Seidel, 1991).
#include "character/slide/clip.h"

// Planes whose angle has a smaller sine are parallel, to within the rounding of their normals.
static const float PARALLEL_SINE = 1e-5F;

// Moves along a unit direction until the plane is just met.
static bool reach_clip_plane(const ClipPlane *limit, Vec3 direction, Vec3 *move) {
    float rate = v3_dot(limit->normal, direction);
    if (fabsf(rate) < PARALLEL_SINE) return false;
    *move = v3_add_scaled(*move, direction, (limit->minimum - v3_dot(limit->normal, *move)) / rate);
    return true;
}

static bool solve_on_line(const ClipPlane *limits, uint32_t count, Vec3 direction, Vec3 *move) {
    for (uint32_t i = 0; i < count; i++)
        if (move_violates(&limits[i], *move) && !reach_clip_plane(&limits[i], direction, move)) return false;
    for (uint32_t i = 0; i < count; i++)
        if (move_violates(&limits[i], *move)) return false;
    return true;
}

static bool solve_on_plane(const ClipPlane *limits, uint32_t count, Vec3 normal, Vec3 *move) {
    Vec3 desired = *move;
    for (uint32_t i = 0; i < count; i++) {
        if (!move_violates(&limits[i], *move)) continue;
        Vec3 crease = v3_normalize(v3_cross(normal, limits[i].normal));
        *move = desired;
        if (!reach_clip_plane(&limits[i], v3_cross(crease, normal), move) || !solve_on_line(limits, i, crease, move))
            return false;
    }
    return true;
}

bool try_clip_move(const ClipPlanes *limits, Vec3 desired, Vec3 *move) {
    *move = desired;
    for (uint32_t i = 0; i < limits->count; i++) {
        const ClipPlane *limit = &limits->items[i];
        if (!move_violates(limit, *move)) continue;
        *move = v3_add_scaled(desired, limit->normal, limit->minimum - v3_dot(limit->normal, desired));
        if (!solve_on_plane(limits->items, i, limit->normal, move)) return false;
    }
    return true;
}

float free_fraction(const PlaneView *near, Vec3 move) {
    float square = v3_length_squared(move),
          fraction = square > near->reach * near->reach ? near->reach / sqrtf(square) : 1;
    for (const ContactPlane *plane = near->items; plane < near->items + near->count; plane++) {
        float closing = -v3_dot(plane->normal, move), room = max_f(plane->separation, 0);
        if (closing * fraction > room + 2 * MOVE_TOLERANCE) fraction = room / closing;
    }
    return fraction;
}
