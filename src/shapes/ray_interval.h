// The part of a line that lies in a convex solid.
#ifndef SHAPES_RAY_INTERVAL_H
#define SHAPES_RAY_INTERVAL_H

#include "math/double_vector.h"

// The direction may be of any length, and distances are multiples of it.
typedef struct LocalRay {
    DVec3 origin, direction;
} LocalRay;

// Empty if the entry is past the exit.
typedef struct RayInterval {
    double entry, exit;
    DVec3 normal; // at the entry, of any length
} RayInterval;

static inline RayInterval interval_whole(void) { return (RayInterval){-DBL_MAX, DBL_MAX, {0, 0, 0}}; }
static inline RayInterval interval_empty(void) { return (RayInterval){DBL_MAX, -DBL_MAX, {0, 0, 0}}; }

// Keeps the part that is behind a plane.
static inline void interval_clip(RayInterval *interval, const LocalRay *ray, DVec3 normal, double offset) {
    double height = d3_dot(normal, ray->origin) - offset, rate = d3_dot(normal, ray->direction);
    if (rate == 0) {
        if (height > 0) *interval = interval_empty();
        return;
    }
    double crossing = -height / rate;
    if (rate < 0 && crossing > interval->entry) {
        interval->entry = crossing;
        interval->normal = normal;
    }
    if (rate > 0 && crossing < interval->exit) interval->exit = crossing;
}

// Measured from the line's closest point to the centre, which loses nothing when the origin is far away.
static inline RayInterval interval_in_sphere(DVec3 origin, DVec3 direction, double radius) {
    double square = d3_length_squared(direction);
    if (square == 0) return d3_length_squared(origin) <= radius * radius ? interval_whole() : interval_empty();
    double middle = -d3_dot(origin, direction) / square;
    double spare = radius * radius - d3_length_squared(d3_add_scaled(origin, direction, middle));
    if (spare < 0) return interval_empty();
    double half = sqrt(spare / square);
    return (RayInterval){middle - half, middle + half, d3_add_scaled(origin, direction, middle - half)};
}

// Along y.
static inline RayInterval interval_in_cylinder(const LocalRay *ray, double radius, double half_height) {
    DVec3 o = ray->origin, d = ray->direction;
    RayInterval interval = interval_in_sphere((DVec3){o.x, 0, o.z}, (DVec3){d.x, 0, d.z}, radius);
    interval_clip(&interval, ray, (DVec3){0, 1, 0}, half_height);
    interval_clip(&interval, ray, (DVec3){0, -1, 0}, half_height);
    return interval.entry > interval.exit ? interval_empty() : interval;
}

#endif
