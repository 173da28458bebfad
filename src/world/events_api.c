#include "world/world.h"

thud_events thud_world_events(const thud_world *world) {
    return world ? (thud_events){world->queue.events.items, world->queue.events.count} : (thud_events){0};
}

thud_result thud_world_set_events(thud_world *world, uint32_t kinds) {
    if (!world) return THUD_ERROR_ARGUMENT;
    if (kinds & ~THUD_EVENTS_ALL)
        return world_refuse(world, THUD_ERROR_ARGUMENT, "kinds is 0x%X, but may hold only thud_event_kind bits",
                            (unsigned)kinds);
    world->space.reports.kinds = kinds;
    return THUD_OK;
}
