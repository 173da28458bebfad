// Walks over the modules of a world, and over their tables of state.
#ifndef WORLD_STATE_H
#define WORLD_STATE_H

#include "space/module.h"
#include "world/world.h"

// Any ARRAY. It is copied in and out, since C lets no one pointer type stand for them all.
typedef ARRAY(unsigned char) Rows;

static inline Rows table_rows(const Table *table, const void *owner) {
    Rows rows = {(unsigned char *)owner, 1, 1};
    if (table->form != TABLE_SINGLE) memcpy(&rows, (const char *)owner + table->offset, sizeof rows);
    return rows;
}
static inline void table_set_rows(const Table *table, void *owner, Rows rows) {
    if (table->form != TABLE_SINGLE) memcpy((char *)owner + table->offset, &rows, sizeof rows);
}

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
