// Which bodies a game must draw anew after a frame. This is not simulated state. Awake dynamic bodies are not marked,
// since they are listed already.
#ifndef SPACE_POSE_CHANGES_H
#define SPACE_POSE_CHANGES_H

#include "base/memory.h"

// All zero is empty.
typedef struct PoseChanges {
    // A bit for each body: changed since the last frame ended, and in or before that frame.
    Indices since, during;
    bool any_since, any_during;
    bool all_since, all_during;
} PoseChanges;

static inline void pose_changes_mark(PoseChanges *changes, uint32_t body) {
    changes->since.items[body / 32] |= 1U << body % 32;
    changes->any_since = true;
}

static inline void pose_changes_end_frame(PoseChanges *changes) {
    SWAP(Indices, changes->since, changes->during);
    if (changes->any_during) memset(changes->since.items, 0, changes->since.count * sizeof(uint32_t));
    changes->any_during = changes->any_since;
    changes->all_during = changes->all_since;
    changes->any_since = changes->all_since = false;
}

#endif
