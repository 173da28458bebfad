// One count of memory for the whole program, since the peers' allocator hooks take no context. Any thread may call it.
#ifndef BENCH_COUNTED_H
#define BENCH_COUNTED_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void *counted_allocate(size_t size, size_t alignment);
void counted_release(void *memory);

// The peak is of bytes beyond those that were held at the last restart.
void counted_restart(void);
size_t counted_peak(void);

#ifdef __cplusplus
}
#endif

#endif
