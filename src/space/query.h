// Queries against all the bodies of a space. Arguments are already checked, and a ray's direction is of unit length.
// Ties go to the lowest body index, so no answer depends on the shape of the broad phase.
#ifndef SPACE_QUERY_H
#define SPACE_QUERY_H

#include "space/space.h"

typedef struct HitList {
    thud_hit *items;
    size_t capacity;
} HitList;

// Metres: shapes overlap if they are this far into each other, so that ones set flush do not.
#define MIN_OVERLAP 1e-5F

// Each writes `hit` only if it gives true. `filter` and `hit` may be NULL.
INTERNAL bool query_ray(const Space *space, const thud_ray *ray, const thud_filter *filter, thud_hit *hit);
INTERNAL bool query_sweep(const Space *space, const Sweep *sweep, const thud_filter *filter, thud_hit *hit);
INTERNAL bool query_closest_point(const Space *space, Vec3 point, float reach, const thud_filter *filter,
                                  thud_hit *hit);

// The same for up to RAY_BATCH rays. Gives how many hit.
INTERNAL uint32_t query_rays(const Space *space, const thud_ray *rays, uint32_t count, const thud_filter *filter,
                             thud_hit *hits);

// These fill the list by rising distance, and give how many hits there are in all.
INTERNAL size_t query_ray_all(const Space *space, const thud_ray *ray, const thud_filter *filter, HitList list);
INTERNAL size_t query_overlap(const Space *space, PlacedShape other, const thud_filter *filter, HitList list);

// The bodies whose shapes' bounds overlap a box. Writes those of the lowest indices, in order, and gives how many there
// are in all.
INTERNAL size_t query_box(const Space *space, Aabb box, const thud_filter *filter, thud_body *bodies, size_t capacity);

#endif
