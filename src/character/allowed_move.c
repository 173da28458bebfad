// The limits are taken one at a time. When the best move so far breaks the next, the new best lies on that one's
// plane, which leaves the same problem in one dimension fewer (Seidel, 1991).
#include "character/allowed_move.h"

// Planes whose angle has a smaller sine are parallel, to within the rounding of their normals.
static const float PARALLEL_SINE = 1e-5F;

// Moves along a unit direction until the limit is just met.
static bool meet_limit(const MoveLimit *limit, Vec3 direction, Vec3 *move) {
    float rate = v3_dot(limit->normal, direction);
    if (fabsf(rate) < PARALLEL_SINE) return false;
    *move = v3_add_scaled(*move, direction, (limit->least - v3_dot(limit->normal, *move)) / rate);
    return true;
}

static bool solve_on_line(const MoveLimit *limits, uint32_t count, Vec3 direction, Vec3 *move) {
    for (uint32_t i = 0; i < count; i++)
        if (move_breaks(&limits[i], *move) && !meet_limit(&limits[i], direction, move)) return false;
    for (uint32_t i = 0; i < count; i++)
        if (move_breaks(&limits[i], *move)) return false;
    return true;
}

static bool solve_on_plane(const MoveLimit *limits, uint32_t count, Vec3 normal, Vec3 *move) {
    Vec3 wish = *move;
    for (uint32_t i = 0; i < count; i++) {
        if (!move_breaks(&limits[i], *move)) continue;
        Vec3 crease = v3_normalize(v3_cross(normal, limits[i].normal));
        *move = wish;
        if (!meet_limit(&limits[i], v3_cross(crease, normal), move) || !solve_on_line(limits, i, crease, move))
            return false;
    }
    return true;
}

bool find_allowed_move(const MoveLimits *limits, Vec3 wish, Vec3 *move) {
    *move = wish;
    for (uint32_t i = 0; i < limits->count; i++) {
        const MoveLimit *limit = &limits->items[i];
        if (!move_breaks(limit, *move)) continue;
        *move = v3_add_scaled(wish, limit->normal, limit->least - v3_dot(limit->normal, wish));
        if (!solve_on_plane(limits->items, i, limit->normal, move)) return false;
    }
    return true;
}
