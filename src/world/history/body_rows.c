#include "world/history/body_rows.h"

uint32_t body_version_size(const thud_world *world) {
    uint32_t size = sizeof(BodyVersion);
    for (WorldTable at = {0}; next_table(world, &at);)
        if (at.table->form == TABLE_PER_BODY) size += at.table->row_size;
    return (size + 7) / 8 * 8;
}

void copy_version_rows(thud_world *world, BodyVersion *version, bool into_world) {
    unsigned char *kept = (unsigned char *)(version + 1);
    for (WorldTable at = {0}; next_table(world, &at);) {
        if (at.table->form != TABLE_PER_BODY) continue;
        unsigned char *row = table_rows(at.table, at.in.self).items + (size_t)version->index * at.table->row_size;
        memcpy(into_world ? row : kept, into_world ? kept : row, at.table->row_size);
        kept += at.table->row_size;
    }
}

bool body_may_be_left_out(const thud_world *world, uint32_t body) {
    const Body *own = space_body(&world->space, body);
    return own->type == THUD_STATIC && !(own->flags & (BODY_MOVING_SENSOR | BODY_DISABLED)) &&
           !(world->dynamics.rigids.items[body].flags & RIGID_IN_PAIR_QUEUE) &&
           world->history.version_counts.items[body] < MAX_BODY_VERSIONS;
}

bool world_prepare_edit(thud_world *world, uint32_t body) {
    BodyVersion *version = NULL;
    if (!history_prepare_edit(&world->history, &world->space, body, &version)) return false;
    if (version) copy_version_rows(world, version, false);
    return true;
}

bool world_prepare_edit_all(thud_world *world) {
    for (uint32_t i = 0; i < world->space.bodies.count; i++)
        if (!world_prepare_edit(world, i)) return false;
    return true;
}
