// How the modules tell the event queue what happened. Call these from one thread, in a deterministic order, within
// a step or between two. Reserve first, where the work can still be left undone. A report that has no room
// then, and can get none, is lost and sets the space's `out_of_memory`.
#ifndef SPACE_REPORTS_H
#define SPACE_REPORTS_H

#include "base/memory.h"
#include "math/vector.h"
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

static inline Touch touch_reversed(const Touch *touch) {
    return (Touch){touch->b,         touch->a,      touch->feature_b,
                   touch->feature_a, touch->point,  v3_negate(touch->normal),
                   touch->speed,     touch->impulse};
}

enum {
    RECORD_SENSOR = 1,  // `a` is a sensor
    RECORD_PASSING = 2, // `b` was in it during the step, but is not at the end
};

// A touch with its parties in the queue's order, and named so that it can outlive them.
typedef struct TouchRecord {
    Touch touch;
    uint32_t generation_a, generation_b;
    uint32_t flags;
} TouchRecord;

// A straight part of the path of a character or a projectile. Times are fractions of the step.
typedef struct PathSegment {
    thud_body body;
    Vec3 from, to;
    float start, end;
} PathSegment;

// An event that waits for the end of the step. Unlike the public one it has no padding.
typedef struct PendingEvent {
    thud_body a, b;
    uint64_t user_data_a, user_data_b;
    thud_joint joint;
    Vec3 point, normal, smooth_normal;
    float speed, impulse;
    int32_t triangle;
    uint32_t material, material_b;
    uint32_t kind, sensor;
    int32_t triangle_b, part, part_b;
    float slide_speed;
} PendingEvent;

// For an initializer of either kind of event.
#define NO_EVENT_FEATURES .triangle = -1, .triangle_b = -1, .part = -1, .part_b = -1

typedef ARRAY(PathSegment) PathSegments;

static inline void shift_segments(const PathSegments *segments, Vec3 offset) {
    for (uint32_t i = 0; i < segments->count; i++) {
        segments->items[i].from = v3_add(segments->items[i].from, offset);
        segments->items[i].to = v3_add(segments->items[i].to, offset);
    }
}

typedef struct Reports {
    uint32_t kinds;           // what the world asks for
    uint32_t kinds_of_bodies; // every kind that some body has asked for
    ARRAY(PendingEvent) pending;
    ARRAY(TouchRecord) touches;
    PathSegments segments;
} Reports;

INTERNAL void reports_release(Reports *reports, Allocator *allocator);

// Makes room for this many more events, touches and path segments. False if memory runs out.
INTERNAL bool reports_reserve(Space *space, size_t events, size_t touches, size_t segments);

INTERNAL bool report_wanted(const Space *space, thud_event_kind kind, uint32_t a, uint32_t b);
// A pair with a character, a projectile or a sensor touches in this step. The queue works out begin, stay and end.
// The first report of a pair in a step is the one that counts, but their impulses add up.
INTERNAL void report_touch(Space *space, const Touch *touch);
// The same for something that was in a sensor during the step, but is not at the end.
INTERNAL void report_passing(Space *space, const Touch *touch);
// The body's origin went straight from one place to another, so that sensors on the way see it. `start` and `end` are
// fractions of the step; both are zero between steps.
INTERNAL void report_path_segment(Space *space, uint32_t body, Vec3 from, Vec3 to, float start, float end);
// One event as it stands, if it is wanted: an impact, a crush, or a phase of a pair that keeps its own track.
// `b` may be NO_INDEX. For a crush, `a` squeezes `b`.
INTERNAL void report_event(Space *space, thud_event_kind kind, const Touch *touch);
// An event of one body, at its position.
INTERNAL void report_body_event(Space *space, thud_event_kind kind, uint32_t body);
INTERNAL void report_joint_broke(Space *space, thud_joint joint, const Touch *touch);

// All that the game is told of a touch between living parties that are already in order.
INTERNAL PendingEvent report_describe(const Space *space, thud_event_kind kind, const Touch *touch);

#endif
