// The event queue: turns the modules' reports into the events that the game reads.
#ifndef WORLD_EVENTS_QUEUE_H
#define WORLD_EVENTS_QUEUE_H

#include "world/events/sensors.h"

// What the end of a touch needs to know of a party that is gone.
typedef struct Departed {
    thud_body body;
    uint64_t user_data;
    uint64_t events;
} Departed;

// All zero is empty.
typedef struct Queue {
    ARRAY(TouchRecord) touching; // the pairs that have begun and not ended, oldest first
    ARRAY(Departed) departed;    // since the last step
    Sensors sensors;

    // Not simulated state.
    ARRAY(thud_event) events;
    PathSegments last_segments; // for drawing
    Indices table; // open addressing: this step's touches by their parties, then the departed by their handles
} Queue;

INTERNAL void queue_release(Queue *queue, Allocator *allocator);
INTERNAL bool record_parties_live(const Space *space, const TouchRecord *record);
// A call to step or advance begins: forget the last one's events.
INTERNAL void queue_begin_frame(Queue *queue);
// The body is about to leave the space. Its touches end in the next step. False, with nothing changed, if memory
// runs out; otherwise there is also room for `more` events.
INTERNAL bool queue_forget_body(Queue *queue, Space *space, uint32_t body, uint32_t more);
// The game has made, moved or changed a body: sensors look at it in the next step, even if it is idle.
INTERNAL void sensors_notice(Queue *queue, Space *space, uint32_t body);
// Reports what each sensor overlaps, or was crossed by in this step.
INTERNAL void sensors_step(Queue *queue, Space *space, const Motion *motion, const Step *step);
// Adds this step's events to the queue. The space's `steps` already counts the step.
INTERNAL void queue_collect(Queue *queue, Space *space);

#endif
