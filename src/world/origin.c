// Moves the origin, so that floats stay fine where the player is.
#include "world/state.h"

static bool check_shifted_bodies(const Space *space, Vec3 origin, thud_error *error) {
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        const Body *body = space_body(space, i);
        Vec3 position = v3_sub(body->transform.position, origin);
        if ((body->flags & BODY_ALIVE) && !v3_within(position, THUD_MAX_COORDINATE))
            return refuse(
                error, THUD_ERROR_LIMIT,
                "origin would leave a body at (%g, %g, %g), beyond THUD_MAX_COORDINATE: destroy or move it first",
                (double)position.x, (double)position.y, (double)position.z);
    }
    return true;
}

thud_result thud_world_shift_origin(thud_world *world, thud_vec3 origin) {
    thud_error error;
    if (!check_given(world, "world", &error) || !check_point(origin, "origin", &error) ||
        !check_shifted_bodies(&world->space, origin, &error))
        return world_fail(world, &error);
    if (v3_is_zero(origin)) return THUD_OK;
    if (!world_prepare_edit_all(world))
        return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for what the snapshots need to undo the shift");
    FloatMode mode = float_mode_enter();
    projectiles_prepare_shift(&world->motion.projectiles, &world->space, &world->settings.step);
    for (WorldModule at = {0}; next_module(world, &at);)
        if (at.module->shift) at.module->shift(at.self, &world->space, v3_negate(origin));
    float_mode_leave(mode);
    return THUD_OK;
}

void thud_world_origin(const thud_world *world, double origin[3]) {
    DVec3 total = world ? world->settings.origin : (DVec3){0, 0, 0};
    if (!origin) return;
    origin[0] = total.x;
    origin[1] = total.y;
    origin[2] = total.z;
}
