#include "world/def_checks.h"
#include "world/world.h"

thud_events thud_world_events(const thud_world *world) {
    return world ? (thud_events){world->queue.events.items, world->queue.events.count} : (thud_events){0};
}

thud_result thud_world_set_events(thud_world *world, uint32_t kinds) {
    if (!world) return THUD_ERROR_ARGUMENT;
    thud_error error;
    if (!check_event_kinds(kinds, "kinds", &error)) return world_fail(world, &error);
    world->space.reports.kinds = kinds;
    return THUD_OK;
}
