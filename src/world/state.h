// Walks over the modules of a world, and over their tables of state.
#ifndef WORLD_STATE_H
#define WORLD_STATE_H

#include "space/module.h"
#include "world/world.h"

typedef struct WorldModule {
    const StateModule *module;
    void *self;
    uint32_t next;
} WorldModule;

typedef struct WorldTable {
    WorldModule in;
    const Table *table;
} WorldTable;

// A cursor starts as all zero. The space comes first, and its first table is the bodies.
INTERNAL bool next_module(const thud_world *world, WorldModule *cursor);
INTERNAL bool next_table(const thud_world *world, WorldTable *cursor);

#endif
