// A changed save is refused and changes nothing, or loads into a world that goes on.
//
// An input that starts as a save does is taken as one. Any other is a list of changes to a save made here, which
// stays valid whatever the state's layout: a byte that picks the step, then for each change three bytes of offset,
// a byte of width, and four of value. Either way the checksum is made right, so that the reader goes on past it.
#include "support/busy_world.h"
#include "support/save_bytes.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { BASE_COUNT = 4, STEPS_BETWEEN_BASES = 29, CHANGE_SIZE = 8 };

typedef struct Save {
    unsigned char *bytes;
    size_t size;
} Save;

static Save base_save(size_t which) {
    static Save bases[BASE_COUNT];
    if (bases[0].bytes) return bases[which];
    thud_world *world = busy_world(NULL);
    for (size_t i = 0; i < BASE_COUNT; i++) {
        bases[i].size = thud_world_save_size(world);
        bases[i].bytes = malloc(bases[i].size);
        if (thud_world_save(world, bases[i].bytes, bases[i].size) != THUD_OK) abort();
        busy_run(world, STEPS_BETWEEN_BASES);
    }
    thud_world_destroy(world);
    return bases[which];
}

static Save changed_save(const uint8_t *data, size_t size) {
    bool whole = size >= SAVE_TABLES_OFFSET && !memcmp(data, "THUDSAVE", 8);
    Save base = whole ? (Save){NULL, size} : base_save(size ? data[0] % BASE_COUNT : 0);
    Save save = {malloc(base.size), base.size};
    if (!save.bytes) abort();
    memcpy(save.bytes, whole ? data : base.bytes, save.size);
    for (size_t at = 1; !whole && at + CHANGE_SIZE <= size; at += CHANGE_SIZE)
        memcpy(save.bytes + save_get(data + at, 3) % (save.size - 3), data + at + 4, 1 + data[at + 3] % 4);
    save_reseal(save.bytes, save.size);
    return save;
}

static void play_on(thud_world *world) {
    busy_run(world, 4);
    thud_cast_ray_any(world, (thud_ray){{0, 20, 0}, {0.1F, -1, 0}, 50}, NULL);
    thud_body bodies[BUSY_BODY_LIMIT];
    size_t count = thud_world_bodies(world, bodies, BUSY_BODY_LIMIT);
    for (size_t i = 0; i < count && i < BUSY_BODY_LIMIT; i++) {
        thud_body_destroy(world, bodies[i]);
        if (i % 16 == 8) thud_world_step(world);
    }
    thud_world_step(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Save save = changed_save(data, size);
    thud_world *world = busy_level(NULL);
    uint64_t before = thud_world_hash(world);
    if (thud_world_load(world, save.bytes, save.size) == THUD_OK)
        play_on(world);
    else if (thud_world_hash(world) != before)
        abort();
    thud_world_destroy(world);
    free(save.bytes);
    return 0;
}
