// How the rooms tell the collision queue what happened. Call these from one thread, in a deterministic order.
// They cannot fail: when memory runs out they set the space's `starved`.
#ifndef SPACE_REPORTS_H
#define SPACE_REPORTS_H

#include "base/memory.h"
#include "base/vector.h"
#include "thud/events.h"

typedef struct Space Space;

// The parties may come in either order.
typedef struct Touch {
    uint32_t a, b;
    uint32_t feature_a, feature_b; // as in Hit
    Vec3 point;
    Vec3 normal; // from a to b
    float speed, impulse;
} Touch;

typedef struct Reports {
    uint32_t kinds;           // what the world asks for
    uint32_t kinds_of_bodies; // every kind that some body has asked for
    ARRAY(thud_event) pending;
} Reports;

INTERNAL void reports_release(Reports *reports, Heap *heap);

INTERNAL bool report_wanted(const Space *space, thud_event_kind kind, uint32_t a, uint32_t b);
// A pair with a character, a projectile or a sensor touches in this step. The queue works out begin, stay and end,
// and the first report of a pair in a step is the one that counts.
INTERNAL void report_touch(Space *space, const Touch *touch);
// One event as it stands, if it is wanted: an impact, a crush, or a phase of a pair that keeps its own track.
// `b` may be NO_INDEX.
INTERNAL void report_event(Space *space, thud_event_kind kind, const Touch *touch);
INTERNAL void report_joint_broke(Space *space, thud_joint joint, const Touch *touch);

#endif
