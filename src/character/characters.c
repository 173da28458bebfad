#include "character/characters.h"
#include "character/query/cache.h"

void characters_release(Characters *characters, Allocator *allocator) {
    for (uint32_t i = 0; i < characters->scratch.count; i++)
        query_scratch_release(&characters->scratch.items[i], allocator);
    ARRAY_RELEASE(allocator, characters->scratch);
    ARRAY_RELEASE(allocator, characters->islands);
    ARRAY_RELEASE(allocator, characters->couplings);
    ARRAY_RELEASE(allocator, characters->displaced);
    ARRAY_RELEASE(allocator, characters->cache);
    ARRAY_RELEASE(allocator, characters->all);
}

bool characters_reserve(Characters *characters, Space *space, uint32_t more) {
    Allocator *allocator = space->allocator;
    uint32_t count = characters->all.count + more, workers = tasks_worker_count(space->tasks);
    if (!ARRAY_RESERVE(allocator, characters->all, count) || !ARRAY_RESERVE(allocator, characters->cache, count) ||
        !ARRAY_RESERVE(allocator, characters->islands, count) ||
        !ARRAY_RESERVE(allocator, characters->couplings, count) ||
        !ARRAY_RESERVE(allocator, characters->displaced, count) ||
        !ARRAY_RESERVE(allocator, characters->scratch, workers))
        return false;
    for (; characters->cache.count < count; characters->cache.count++)
        memset(&characters->cache.items[characters->cache.count], 0, offsetof(CollisionCache, set));
    for (; characters->scratch.count < workers; characters->scratch.count++) {
        QueryScratch *scratch = &characters->scratch.items[characters->scratch.count];
        *scratch = (QueryScratch){0};
        if (query_scratch_reserve(scratch, allocator)) continue;
        query_scratch_release(scratch, allocator);
        return false;
    }
    return true;
}

void characters_add(Characters *characters, Space *space, const Character *character) {
    space_body(space, character->body)->slot = characters->all.count;
    characters->all.items[characters->all.count++] = *character;
}

void characters_remove(Characters *characters, Space *space, uint32_t body) {
    uint32_t slot = space_body(space, body)->slot;
    const Character *last = &characters->all.items[--characters->all.count];
    space_body(space, last->body)->slot = slot;
    characters->all.items[slot] = *last;
}

void characters_begin_frame(Characters *characters) {
    for (uint32_t i = 0; i < characters->all.count; i++)
        if (!characters->all.items[i].moved_manually) characters->all.items[i].landing_speed = 0;
}
