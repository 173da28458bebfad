#include "space/rules/filter.h"

#include "base/hash.h"

static IgnoredPair ignored_pair_of(const Space *space, uint32_t a, uint32_t b) {
    IgnoredPair pair = {space_handle(space, a), space_handle(space, b), true};
    if (pair.a.id > pair.b.id) SWAP(thud_body, pair.a, pair.b);
    return pair;
}

// Where the pair is, or the empty slot where it would go.
static uint32_t *ignored_slot(const Rules *rules, const IgnoredPair *pair) {
    for (uint32_t at = (uint32_t)hash_word(hash_word(0, pair->a.id), pair->b.id);; at++) {
        uint32_t *slot = &rules->ignored_index.items[at & (rules->ignored_index.count - 1)];
        if (*slot == NO_INDEX) return slot;
        const IgnoredPair *other = &rules->ignored.items[*slot];
        if (other->a.id == pair->a.id && other->b.id == pair->b.id) return slot;
    }
}

static void index_ignored(Rules *rules) {
    for (uint32_t i = 0; i < rules->ignored_index.count; i++) rules->ignored_index.items[i] = NO_INDEX;
    for (uint32_t i = 0; i < rules->ignored.count; i++) *ignored_slot(rules, &rules->ignored.items[i]) = i;
}

bool space_pair_is_ignored(const Space *space, uint32_t a, uint32_t b) {
    const Rules *rules = &space->rules;
    IgnoredPair pair = ignored_pair_of(space, a, b);
    uint32_t entry = rules->ignored.count ? *ignored_slot(rules, &pair) : NO_INDEX;
    return entry != NO_INDEX && rules->ignored.items[entry].active;
}

bool space_reserve_ignored(Space *space) {
    Rules *rules = &space->rules;
    size_t size = max_u32(rules->ignored_index.count, 16);
    while (size / 2 <= rules->ignored.count) size *= 2;
    if (!ARRAY_RESERVE_MORE(space->allocator, rules->ignored, 1) ||
        !ARRAY_RESERVE(space->allocator, rules->ignored_index, size))
        return false;
    if (size == rules->ignored_index.count) return true;
    rules->ignored_index.count = (uint32_t)size;
    index_ignored(rules);
    return true;
}

// Destroying a body leaves its entries here, so that it takes no search.
static void purge_ignored(Space *space) {
    Rules *rules = &space->rules;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rules->ignored.count; i++) {
        IgnoredPair pair = rules->ignored.items[i];
        if (pair.active && space_find(space, pair.a) != NO_INDEX && space_find(space, pair.b) != NO_INDEX)
            rules->ignored.items[kept++] = pair;
    }
    rules->ignored.count = kept;
    rules->purge_at = 2 * kept + 4;
    rules->ignored_index.count = 16;
    while (rules->ignored_index.count / 2 <= kept) rules->ignored_index.count *= 2;
    index_ignored(rules);
}

void space_set_ignored(Space *space, uint32_t a, uint32_t b, bool ignored) {
    Rules *rules = &space->rules;
    if (rules->ignored.count >= rules->purge_at) purge_ignored(space);
    IgnoredPair pair = ignored_pair_of(space, a, b);
    uint32_t *slot = ignored_slot(rules, &pair);
    if (*slot == NO_INDEX) *slot = rules->ignored.count++;
    pair.active = ignored;
    rules->ignored.items[*slot] = pair;
    space_body(space, a)->flags |= BODY_IGNORES;
    space_body(space, b)->flags |= BODY_IGNORES;
    space->static_version++;
}
