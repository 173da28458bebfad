#include "projectile/acceleration.h"

#include "shapes/mass.h"
#include "space/rules/volumes.h"

// A sphere of diameter d and of the water's density is slowed by this times v^2 / d: 3/4 of its drag coefficient.
static const float WATER_DRAG = 0.75F * 0.47F;
// Per second, for one as dense as the water: the linear drag that brings it to rest.
static const float WATER_DAMPING = 2;

// It counts as a sphere of its volume, as tall as it is.
static Vec3 acceleration_by_water(const Space *space, const Step *step, uint32_t index, Vec3 gravity) {
    const Body *body = space_body(space, index);
    Vec3 down = v3_normalize(gravity);
    float height = 2 * v3_length(v3_mul(aabb_half(shape_bounds(&body->shape, &body->transform)), down));
    WaterSample water;
    if (space_water_at(space, step, index, body->centre, &water))
        water.depth += height / 2;
    else if (!space_water_at(space, step, index, v3_add_scaled(body->centre, down, height / 2), &water))
        return v3_splat(0);
    float depth = water.depth < height ? water.depth / height : 1, submerged = depth * depth * (3 - 2 * depth);
    MassProperties own = shape_mass_properties(&body->shape, body->transform.scale);
    float displaced = water.density * own.volume / body->mass;

    Vec3 relative = v3_sub(body->velocity, water.flow);
    float size = 2 * own.inner_radius + FLT_MIN, drag = space_volume(space, (uint32_t)water.body.id)->drag;
    float rate = drag * displaced * submerged * (WATER_DAMPING + WATER_DRAG * v3_length(relative) / size);
    // Implicit Euler, for the drag and for the spring that the surface is. Neither can overshoot.
    float stiffness = depth < 1 ? 1.5F * displaced * v3_length(gravity) / height : 0, seconds = step->seconds;
    Vec3 total = v3_add_scaled(v3_scale(gravity, 1 - displaced * submerged), relative, -rate);
    float damped = 1 + rate * seconds, along = v3_dot(total, down);
    float sprung = (along - stiffness * seconds * v3_dot(relative, down)) / (damped + stiffness * seconds * seconds);
    return v3_sub(v3_add_scaled(v3_scale(total, 1 / damped), down, sprung - along / damped), gravity);
}

Vec3 projectile_acceleration(const Space *space, const Step *step, uint32_t index) {
    const Body *body = space_body(space, index);
    Vec3 gravity = v3_scale(space_gravity_at(space, step, index, body->centre), body->gravity_scale);
    return space_has_volumes(space) ? v3_add(gravity, acceleration_by_water(space, step, index, gravity)) : gravity;
}
