// The collision queue: turns the rooms' reports into the events that the game reads.
#ifndef WORLD_QUEUE_H
#define WORLD_QUEUE_H

#include "space/space.h"

// All zero is empty.
typedef struct Queue {
    ARRAY(thud_event) events;
} Queue;

INTERNAL void queue_release(Queue *queue, Heap *heap);
// A call to step or advance begins: forget the last one's events.
INTERNAL void queue_begin_frame(Queue *queue);
// The body is about to leave the space. Its touches end in the next step. False, with nothing changed, if memory
// runs out; otherwise there is also room for `more` events.
INTERNAL bool queue_forget_body(Queue *queue, Space *space, uint32_t body, uint32_t more);
// Reports what each sensor overlaps, or was crossed by in this step.
INTERNAL void sensors_step(Queue *queue, Space *space);
// Adds this step's events to the queue. The space's `steps` already counts the step.
INTERNAL void queue_collect(Queue *queue, Space *space);

#endif
