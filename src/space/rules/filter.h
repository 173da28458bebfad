// Collision filtering: layers, and pairs that ignore each other.
#ifndef SPACE_RULES_FILTER_H
#define SPACE_RULES_FILTER_H

#include "space/space.h"

INTERNAL bool space_pair_is_ignored(const Space *space, uint32_t a, uint32_t b);
// Makes room for one more ignored pair, or for the index of those that a save brought.
INTERNAL bool space_reserve_ignored(Space *space);
INTERNAL void space_set_ignored(Space *space, uint32_t a, uint32_t b, bool ignored);

// Whether two bodies may touch, or one sense the other.
static inline bool space_filter_allows(const Space *space, uint32_t a, uint32_t b) {
    const Body *first = space_body(space, a), *second = space_body(space, b);
    return bodies_collide(first, second) &&
           !((first->flags & second->flags & BODY_IGNORES) && space_pair_is_ignored(space, a, b));
}

// Whether they stop each other.
ALWAYS_INLINE bool space_bodies_collide(const Space *space, uint32_t a, uint32_t b) {
    return !((space_body(space, a)->flags | space_body(space, b)->flags) & BODY_SENSOR) &&
           space_filter_allows(space, a, b);
}

#endif
