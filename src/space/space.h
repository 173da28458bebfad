// The bodies of one world, where they are, and what the modules that move them pass to each other.
#ifndef SPACE_SPACE_H
#define SPACE_SPACE_H

#include "base/tasks.h"
#include "space/body.h"
#include "space/broad.h"
#include "space/pose_changes.h"
#include "space/reports.h"
#include "space/rows.h"
#include "space/rules/rules.h"

// A body whose box changed since pairs were last sought, and the box that it had then.
typedef struct MovedBody {
    Aabb before;
    uint32_t body;
} MovedBody;

typedef struct Step {
    float seconds;
    Vec3 gravity;
} Step;

struct Space {
    Allocator *allocator;
    Tasks *tasks;
    thud_simd simd;

    ARRAY(Body) bodies;
    uint32_t free_body;
    uint32_t living;
    uint64_t steps; // finished so far
    ARRAY(MovedBody) moved;
    Indices wake_requests;
    Reports reports;
    Rules rules;

    // Not simulated state.
    BroadPhase broad;
    ARRAY(Row) rows; // for this step
    ARRAY(Proxy) proxies;
    Indices moved_slots;     // each body's place in `moved`, or NO_INDEX
    uint64_t static_version; // rises when a static body or a rule comes, goes or changes, and on a restore; it never
                             // goes back
    PoseChanges pose_changes;
    float step_seconds; // of the step that runs, or ran last
    bool out_of_memory; // memory ran out in this step
};

INTERNAL void space_init(Space *space, Allocator *allocator, Tasks *tasks, thud_simd simd);
INTERNAL void space_release(Space *space);

// Makes room for `more` bodies, so that adding, fitting and waking them cannot fail.
INTERNAL bool space_reserve(Space *space, uint32_t more);
// The same for what is not simulated state alone, for bodies with indices below `count`.
INTERNAL bool space_reserve_caches(Space *space, uint32_t count);
// Copies the body in, alive, with its own generation, box, centre and reference to its shape. Gives its index.
INTERNAL uint32_t space_add(Space *space, const Body *body);
INTERNAL void space_remove(Space *space, uint32_t index);
// Changes anything about a living body but its handle.
INTERNAL void space_replace(Space *space, uint32_t index, const Body *body);
// Rebuilds all that is not simulated state, after the rest was overwritten. Needs space_reserve first.
INTERNAL void space_rebuild(Space *space);

// A restore of `count` slots overwrites bodies one by one, and the broad phase follows. `row` is a Body, which may be
// unaligned. It ends once the list of moved bodies is back too. Needs space_reserve_caches first.
INTERNAL void space_begin_restore(Space *space, uint32_t count);
INTERNAL void space_restore_body(Space *space, uint32_t index, const void *row);
INTERNAL void space_end_restore(Space *space);

// Sees that the body's box holds `needed`. A kinematic body's must hold its whole motion in this step.
INTERNAL void space_fit(Space *space, uint32_t index, Aabb needed);
// Lists the body among those that must look for new pairs.
INTERNAL void space_note_move(Space *space, uint32_t index);
INTERNAL void space_set_box(Space *space, uint32_t index, Aabb box);
INTERNAL void space_set_awake(Space *space, uint32_t index, bool awake);
// A sleeping dynamic body wakes by the end of the step, or of the call.
INTERNAL void space_request_wake(Space *space, uint32_t index);
INTERNAL void space_request_wakes_within(Space *space, Aabb box);

static inline Body *space_body(const Space *space, uint32_t index) { return &space->bodies.items[index]; }
static inline thud_body space_handle(const Space *space, uint32_t index) {
    return (thud_body){index == NO_INDEX ? 0 : (uint64_t)space_body(space, index)->generation << 32 | index};
}
// NO_INDEX for a null or stale handle.
static inline uint32_t space_find(const Space *space, thud_body handle) {
    uint32_t index = (uint32_t)handle.id;
    if (index >= space->bodies.count) return NO_INDEX;
    const Body *body = space_body(space, index);
    return (body->flags & BODY_ALIVE) && body->generation == handle.id >> 32 ? index : NO_INDEX;
}

// False if neither the world nor any body has asked for this kind of event.
static inline bool space_may_want(const Space *space, thud_event_kind kind) {
    return (space->reports.kinds | space->reports.kinds_of_bodies) & (uint32_t)kind;
}

static inline bool space_visit_box(const Space *space, uint32_t trees, Aabb box, BodyVisitor visit, void *context) {
    return !(trees & space->broad.occupied) ||
           DISPATCH(space->simd, broad_visit_box)(&space->broad, trees, box, NULL, visit, context);
}
static inline void space_visit_path(const Space *space, uint32_t trees, const Path *path, PathVisitor visit,
                                    void *context) {
    if (trees & space->broad.occupied)
        DISPATCH(space->simd, broad_visit_path)(&space->broad, trees, path, visit, context);
}

#endif
