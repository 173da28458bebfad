// Runs loops on several threads. Which worker runs which item varies from run to run, so an item may write only
// to its own place, and anything collected for each worker must be put in order afterwards.
#ifndef BASE_TASKS_H
#define BASE_TASKS_H

#include "base/memory.h"
#include "thud/world.h"

// Handles the items from `begin` up to `end`. `worker` is below tasks_worker_count(), for indexing scratch space.
typedef void (*TaskRange)(void *context, uint32_t begin, uint32_t end, uint32_t worker);

typedef struct Tasks Tasks;

INTERNAL Tasks *tasks_create(Allocator *allocator, uint32_t workers, thud_jobs jobs, thud_error *error);
INTERNAL void tasks_destroy(Allocator *allocator, Tasks *tasks);
INTERNAL uint32_t tasks_worker_count(const Tasks *tasks);

// Calls `body` for each run of `grain` items, starting at multiples of `grain`, and waits for all. Each worker
// starts on its own share, so that loops over the same items find them in the same cache. Loops don't nest.
INTERNAL void tasks_for(Tasks *tasks, uint32_t count, uint32_t grain, TaskRange body, void *context);

#endif
