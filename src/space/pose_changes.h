// Which bodies a game must draw anew after a frame. This is not simulated state. Awake dynamic bodies are not marked,
// since they are listed already.
#ifndef SPACE_POSE_CHANGES_H
#define SPACE_POSE_CHANGES_H

#include "base/memory.h"

// The words that may have a bit set, so that a large level costs a frame nothing.
typedef struct WordSpan {
    uint32_t first, end;
} WordSpan;

// All zero is empty.
typedef struct PoseChanges {
    // A bit for each body: changed since the last frame ended, and in or before that frame.
    Indices since, during;
    WordSpan span_since, span_during;
    bool all_since, all_during;
} PoseChanges;

static inline WordSpan spans_joined(WordSpan a, WordSpan b) {
    if (a.end == 0 || b.end == 0) return a.end ? a : b;
    return (WordSpan){min_u32(a.first, b.first), max_u32(a.end, b.end)};
}

static inline void pose_changes_mark(PoseChanges *changes, uint32_t body) {
    changes->since.items[body / 32] |= 1U << body % 32;
    changes->span_since = spans_joined(changes->span_since, (WordSpan){body / 32, body / 32 + 1});
}

static inline void pose_changes_end_frame(PoseChanges *changes) {
    SWAP(Indices, changes->since, changes->during);
    WordSpan old = changes->span_during;
    if (old.end) memset(changes->since.items + old.first, 0, (old.end - old.first) * sizeof(uint32_t));
    changes->span_during = changes->span_since;
    changes->span_since = (WordSpan){0};
    changes->all_during = changes->all_since;
    changes->all_since = false;
}

#endif
