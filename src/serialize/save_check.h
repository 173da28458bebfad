// What the checks of loaded state share. Each check gives a fault in words, or NULL.
#ifndef SERIALIZE_SAVE_CHECK_H
#define SERIALIZE_SAVE_CHECK_H

#include "serialize/save.h"

// These are looser than what the API accepts, since simulating can take a value a little past that.
#define SAVED_REACH (16 * THUD_MAX_COORDINATE)
#define SAVED_SPEED (1e6F * THUD_MAX_SPEED) // a timed move may cross the world in one short step

static inline bool is_saved_point(Vec3 point) { return v3_within(point, SAVED_REACH); }
static inline bool is_saved_speed(Vec3 velocity) { return v3_within(velocity, SAVED_SPEED); }
static inline bool is_saved_direction(Vec3 direction) { return v3_within(direction, 2); }
static inline bool is_saved_rotation(Quat q) { return fabsf(quat_dot(q, q) - 1) < 0.01F; }
static inline bool is_between(float value, float low, float high) { return value >= low && value <= high; }

// NULL unless the index names a living body.
static inline const Body *saved_body(const Space *space, uint32_t index) {
    return index < space->bodies.count && (space_body(space, index)->flags & BODY_ALIVE) ? space_body(space, index)
                                                                                         : NULL;
}

// The contacts of a save lie pair by pair. This links them as it checks them.
INTERNAL const char *contacts_fault(const thud_world *world);
INTERNAL const char *rigids_fault(const thud_world *world);
INTERNAL const char *pairs_fault(const thud_world *world);
INTERNAL const char *joints_fault(const thud_world *world);

#endif
