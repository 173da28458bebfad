// The world's bounds are four static bodies with plane shapes, so every module meets them like anything else.
#include "world/world.h"

static Body wall_at(Vec3 position, Vec3 inward) {
    // A quarter turn that takes +y to `inward`.
    const float half = 0.70710678F;
    Transform transform = {position, {half * inward.z, 0, -half * inward.x, half}, {1, 1, 1}};
    return (Body){.transform = transform,
                  .friction = thud_body_defaults().friction,
                  .shape = thud_plane(),
                  .flags = BODY_BOUNDS,
                  .slot = NO_INDEX,
                  .layers = UINT32_MAX,
                  .mask = UINT32_MAX};
}

static void put_up_wall(thud_world *world, thud_body *handle, Body wall) {
    uint32_t index = space_find(&world->space, *handle);
    if (index == NO_INDEX) {
        index = world_add_body(world, &wall);
        *handle = space_handle(&world->space, index);
    } else {
        space_replace(&world->space, index, &wall);
    }
    world_disturb(world, index);
}

// So that all four change or go, or none.
static bool prepare_walls(thud_world *world) {
    size_t pairs = 0;
    for (uint32_t i = 0; i < WALL_COUNT; i++) {
        uint32_t index = space_find(&world->space, world->settings.walls[i]);
        if (index == NO_INDEX) continue;
        if (!world_prepare_edit(world, index)) return false;
        pairs += world->dynamics.rigids.items[index].pair_count;
    }
    return ARRAY_RESERVE_MORE(&world->allocator, world->space.reports.pending, pairs) &&
           ARRAY_RESERVE_MORE(&world->allocator, world->queue.departed, WALL_COUNT);
}

thud_result thud_world_set_bounds(thud_world *world, float min_x, float min_z, float max_x, float max_z) {
    thud_error error;
    if (!check_given(world, "world", &error) || !check_point(v3(min_x, 0, min_z), "bounds min", &error) ||
        !check_point(v3(max_x, 0, max_z), "bounds max", &error))
        return world_fail(world, &error);
    if (!(min_x < max_x && min_z < max_z))
        return world_refuse(world, THUD_ERROR_ARGUMENT,
                            "bounds min (%g, %g) must be less than max (%g, %g) in both x and z", (double)min_x,
                            (double)min_z, (double)max_x, (double)max_z);
    if (!prepare_walls(world)) return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for the walls");
    thud_result result = world_reserve_bodies(world, WALL_COUNT);
    if (result) return result;
    FloatMode mode = float_mode_enter();
    float x = (min_x + max_x) / 2, z = (min_z + max_z) / 2;
    thud_body *walls = world->settings.walls;
    put_up_wall(world, &walls[0], wall_at(v3(min_x, 0, z), v3(1, 0, 0)));
    put_up_wall(world, &walls[1], wall_at(v3(max_x, 0, z), v3(-1, 0, 0)));
    put_up_wall(world, &walls[2], wall_at(v3(x, 0, min_z), v3(0, 0, 1)));
    put_up_wall(world, &walls[3], wall_at(v3(x, 0, max_z), v3(0, 0, -1)));
    float_mode_leave(mode);
    return THUD_OK;
}

thud_result thud_world_clear_bounds(thud_world *world) {
    if (!world) return THUD_ERROR_ARGUMENT;
    if (!prepare_walls(world))
        return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for the events of walls that go");
    thud_result result = THUD_OK;
    FloatMode mode = float_mode_enter();
    for (uint32_t i = 0; i < WALL_COUNT && result == THUD_OK; i++) {
        uint32_t index = space_find(&world->space, world->settings.walls[i]);
        if (index != NO_INDEX) result = world_remove_body(world, index);
        if (result == THUD_OK) world->settings.walls[i] = (thud_body){0};
    }
    float_mode_leave(mode);
    return result;
}
