// The move nearest to a wish that keeps to several planes at once, so that creases and corners neither stick nor shake.
#ifndef CHARACTER_ALLOWED_MOVE_H
#define CHARACTER_ALLOWED_MOVE_H

#include "character/survey.h"

// A move must go at least `least` along the unit normal.
typedef struct MoveLimit {
    Vec3 normal;
    float least;
} MoveLimit;

typedef struct MoveLimits {
    uint32_t count;
    MoveLimit items[MAX_BARRIERS];
} MoveLimits;

static inline bool move_breaks(const MoveLimit *limit, Vec3 move) {
    return v3_dot(limit->normal, move) < limit->least - MOVE_ROUNDING;
}

// Up to the barrier; or, for one that it is already in, no further in.
static inline MoveLimit limit_at_barrier(const Barrier *barrier) {
    return (MoveLimit){barrier->normal, -max_f(barrier->gap, 0)};
}

// Gives false if the limits leave no move at all.
INTERNAL bool find_allowed_move(const MoveLimits *limits, Vec3 wish, Vec3 *move);

// For limits that allow standing still.
static inline Vec3 allowed_move(const MoveLimits *limits, Vec3 wish) {
    Vec3 move = wish;
    return limits->count == 0 || find_allowed_move(limits, wish, &move) ? move : v3_splat(0);
}

#endif
