// The move nearest to a desired move that keeps to several planes at once, so that creases and corners neither stick
// nor shake.
#ifndef CHARACTER_SLIDE_CLIP_H
#define CHARACTER_SLIDE_CLIP_H

#include "character/query/planes.h"

// A move must go at least `minimum` along the unit normal.
typedef struct ClipPlane {
    Vec3 normal;
    float minimum;
} ClipPlane;

typedef struct ClipPlanes {
    uint32_t count;
    ClipPlane items[MAX_CONTACT_PLANES];
} ClipPlanes;

static inline bool move_violates(const ClipPlane *limit, Vec3 move) {
    return v3_dot(limit->normal, move) < limit->minimum - MOVE_TOLERANCE;
}

// Up to the plane; or, for one that it is already in, no further in.
static inline ClipPlane clip_at_contact(const ContactPlane *plane) {
    return (ClipPlane){plane->normal, -max_f(plane->separation, 0)};
}

// The fraction of a move, up to all of it, that passes no plane.
INTERNAL float free_fraction(const PlaneView *near, Vec3 move);

// Gives false if the planes leave no move at all.
INTERNAL bool try_clip_move(const ClipPlanes *limits, Vec3 desired, Vec3 *move);

// For planes that allow standing still.
static inline Vec3 clip_move(const ClipPlanes *limits, Vec3 desired) {
    Vec3 move = desired;
    return limits->count == 0 || try_clip_move(limits, desired, &move) ? move : v3_splat(0);
}

#endif
