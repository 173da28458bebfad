// The operating system's threads and clock. Only threads.c includes the system's headers.
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#include "base/memory.h"

// Threads that all run one function, and a place for them to sleep.
typedef struct Crew Crew;

// `work` gets the numbers from 1 to `count`. If not all start, `*complete` is false and the rest still run.
// NULL if memory runs out.
INTERNAL Crew *crew_start(Allocator *allocator, uint32_t count,
                          void (*work)(void *context, Crew *crew, uint32_t number), void *context, bool *complete);
// Waits for each thread's function to return.
INTERNAL void crew_finish(Allocator *allocator, Crew *crew);
// Sleeps unless `signal` has changed from `seen`. Change it, then call crew_wake.
INTERNAL void crew_sleep(Crew *crew, Atomic *signal, uint32_t seen);
INTERNAL void crew_wake(Crew *crew);

// One turn of a waiting loop. After many turns it gives the processor away, in case the awaited thread needs it.
INTERNAL void wait_briefly(uint32_t turns);
INTERNAL double wall_clock_seconds(void);

#endif
