#include "world/history/shape_set.h"

#include "base/hash.h"

// Where the key is, or the empty slot where it would go.
static uint32_t *shape_slot(const ShapeSet *set, uint64_t key) {
    uint32_t mask = set->table.count - 1, at = (uint32_t)hash_word(0, key) & mask;
    while (set->table.items[at] != NO_INDEX && set->entries.items[set->table.items[at]].key != key)
        at = (at + 1) & mask;
    return &set->table.items[at];
}

static void index_shapes(ShapeSet *set) {
    for (uint32_t i = 0; i < set->table.count; i++) set->table.items[i] = NO_INDEX;
    for (uint32_t i = 0; i < set->entries.count; i++) *shape_slot(set, set->entries.items[i].key) = i;
}

void shape_set_release(ShapeSet *set, Allocator *allocator) {
    for (uint32_t i = 0; i < set->entries.count; i++) thud_shape_release(&set->entries.items[i].shape);
    ARRAY_RELEASE(allocator, set->entries);
    ARRAY_RELEASE(allocator, set->table);
}

SetShape *shape_set_find(const ShapeSet *set, uint64_t key) {
    uint32_t index = set->table.count ? *shape_slot(set, key) : NO_INDEX;
    return index == NO_INDEX ? NULL : &set->entries.items[index];
}

SetShape *shape_set_add(ShapeSet *set, Allocator *allocator, uint64_t key, Shape shape) {
    if (set->table.count && *shape_slot(set, key) != NO_INDEX) return shape_set_find(set, key);
    if (!ARRAY_RESERVE_MORE(allocator, set->entries, 1)) return NULL;
    if (2 * (set->entries.count + 1) > set->table.count) {
        uint32_t size = max_u32(2 * set->table.count, 16);
        if (!ARRAY_RESERVE(allocator, set->table, size)) return NULL;
        set->table.count = size;
        index_shapes(set);
    }
    *shape_slot(set, key) = set->entries.count;
    SetShape *entry = &set->entries.items[set->entries.count++];
    *entry = (SetShape){.key = key, .shape = thud_shape_retain(shape)};
    return entry;
}

void shape_set_drop_below(ShapeSet *set, uint64_t mark) {
    uint32_t count = set->entries.count;
    set->entries.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (set->entries.items[i].mark < mark)
            thud_shape_release(&set->entries.items[i].shape);
        else
            set->entries.items[set->entries.count++] = set->entries.items[i];
    }
    if (set->entries.count != count) index_shapes(set);
}
