// What a surface is like: its material's properties where that has them, and otherwise its body's.
#ifndef SPACE_RULES_MATERIALS_H
#define SPACE_RULES_MATERIALS_H

#include "space/rules/keyed.h"
#include "space/space.h"
#include "thud/material.h"

typedef struct SurfaceProperties {
    float friction, restitution, rolling_resistance;
    float traction; // m/s^2; FLT_MAX for no limit
    Vec3 velocity;  // of a belt, in the world, over and above the body's own; it may not lie in the surface
    uint32_t friction_combine, restitution_combine;
} SurfaceProperties;

static inline bool space_has_materials(const Space *space) { return space->rules.materials.count != 0; }
// NULL if the id has no entry.
static inline const Material *space_material(const Space *space, uint32_t id) {
    return KEYED_FIND(space->rules.materials, id);
}

// The material of a triangle or a part, where `feature` is as in Hit.
static inline uint32_t body_material_at(const Body *body, uint32_t feature) {
    return shape_feature_material(&body->shape, feature, body->material);
}

static inline SurfaceProperties surface_properties(const Space *space, const Body *body, uint32_t material_id) {
    SurfaceProperties surface = {body->friction, body->restitution, body->rolling_resistance, FLT_MAX, {0, 0, 0}, 0, 0};
    const Material *material = space_material(space, material_id);
    if (!material) return surface;
    if (material->friction >= 0) surface.friction = material->friction;
    if (material->restitution >= 0) surface.restitution = material->restitution;
    if (material->rolling_resistance >= 0) surface.rolling_resistance = material->rolling_resistance;
    surface.friction_combine = material->friction_combine;
    surface.restitution_combine = material->restitution_combine;
    surface.traction = material->traction;
    surface.velocity = quat_rotate(body->transform.rotation, material->velocity);
    return surface;
}

ALWAYS_INLINE SurfaceProperties surface_of_feature(const Space *space, const Body *body, uint32_t feature) {
    return surface_properties(space, body, space_has_materials(space) ? body_material_at(body, feature) : 0);
}

static inline float combine_coefficients(uint32_t combine, float a, float b, float by_default) {
    switch (combine) {
    case THUD_COMBINE_MULTIPLY:
        return a * b;
    case THUD_COMBINE_MAXIMUM:
        return max_f(a, b);
    case THUD_COMBINE_MINIMUM:
        return min_f(a, b);
    case THUD_COMBINE_AVERAGE:
        return (a + b) / 2;
    default:
        return by_default;
    }
}

static inline float mix_friction(const SurfaceProperties *a, const SurfaceProperties *b) {
    return combine_coefficients(max_u32(a->friction_combine, b->friction_combine), a->friction, b->friction,
                                sqrtf(a->friction * b->friction));
}

static inline float mix_restitution(const SurfaceProperties *a, const SurfaceProperties *b) {
    return combine_coefficients(max_u32(a->restitution_combine, b->restitution_combine), a->restitution, b->restitution,
                                max_f(a->restitution, b->restitution));
}

#endif
