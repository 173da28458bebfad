// Finds the water and the gravity at a point. `body` is whom they would act on, for its filter, or NO_INDEX for anyone.
#ifndef SPACE_RULES_VOLUMES_H
#define SPACE_RULES_VOLUMES_H

#include "space/rules/keyed.h"
#include "space/space.h"
#include "thud/forces.h"

typedef thud_water_sample WaterSample;

static inline bool space_has_volumes(const Space *space) { return space->rules.volumes.count != 0; }
// For a body with BODY_WATER or BODY_FIELD.
static inline Volume *space_volume(const Space *space, uint32_t body) { return KEYED_FIND(space->rules.volumes, body); }

static inline Flotation space_flotation(const Space *space, uint32_t body) {
    const Flotation *own =
        space_body(space, body)->flags & BODY_OWN_FLOTATION ? KEYED_FIND(space->rules.flotations, body) : NULL;
    return own ? *own : (Flotation){body, 1, 1};
}

// NULL if the body can hold what `flags` names, and otherwise what it would have to be.
INTERNAL const char *volume_needs(const Body *body, uint32_t flags);

// Leaves `gravity` alone, and gives false, if no field holds the point.
INTERNAL bool space_field_at(const Space *space, uint32_t body, Vec3 point, Vec3 *gravity);
// Before the body's gravity scale.
static inline Vec3 space_gravity_at(const Space *space, const Step *step, uint32_t body, Vec3 point) {
    Vec3 gravity = step->gravity;
    if (space_has_volumes(space)) space_field_at(space, body, point, &gravity);
    return gravity;
}

// The deepest water that holds the point.
INTERNAL bool space_water_at(const Space *space, const Step *step, uint32_t body, Vec3 point, WaterSample *sample);

// A body of water, measured from a point: along each of three unit axes it reaches from `low` to `high`. The first
// axis is the surface's normal, so `high[0]` is the point's depth.
typedef struct WaterBounds {
    Vec3 axes[3];
    float low[3], high[3];
} WaterBounds;

INTERNAL WaterBounds water_bounds_from(const Body *water, Vec3 point, Vec3 gravity);

#endif
