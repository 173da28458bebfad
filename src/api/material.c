#include "thud/material.h"

#include "space/rules/materials.h"
#include "world/body_def.h"

thud_material_def thud_material_defaults(void) {
    return (thud_material_def){.friction = THUD_FROM_BODY,
                               .bounce = THUD_FROM_BODY,
                               .rolling_resistance = THUD_FROM_BODY,
                               .traction = INFINITY,
                               .tag = DEF_TAG};
}

static bool check_override(float value, float high, const char *name, thud_error *error) {
    return value == THUD_FROM_BODY || check_range(value, 0, high, name, error);
}

static bool check_combine(thud_combine combine, const char *name, thud_error *error) {
    return (uint32_t)combine <= THUD_COMBINE_AVERAGE ||
           refuse(error, THUD_ERROR_ARGUMENT, "%s is %d, which is no thud_combine", name, (int)combine);
}

static bool check_material_def(const thud_material_def *def, thud_error *error) {
    return check_tag(def->tag, "thud_material_defaults", error) &&
           check_override(def->friction, MAX_FRICTION, "friction", error) &&
           check_override(def->bounce, 1, "bounce", error) &&
           check_override(def->rolling_resistance, MAX_FRICTION, "rolling_resistance", error) &&
           check_range(def->traction, 0, INFINITY, "traction", error) &&
           check_vector(def->velocity, THUD_MAX_SPEED, "velocity", error) &&
           check_combine(def->friction_combine, "friction_combine", error) &&
           check_combine(def->bounce_combine, "bounce_combine", error);
}

static thud_result refuse_unknown_material(const thud_world *world, uint32_t id) {
    return world_refuse(world, THUD_ERROR_ARGUMENT,
                        "id is %u, which is an unknown material: define it with thud_world_set_material()",
                        (unsigned)id);
}

static bool materials_equal(const Material *a, const Material *b) {
    return a->friction == b->friction && a->restitution == b->restitution &&
           a->rolling_resistance == b->rolling_resistance && a->traction == b->traction &&
           v3_equal(a->velocity, b->velocity) && a->friction_combine == b->friction_combine &&
           a->restitution_combine == b->restitution_combine;
}

thud_result thud_world_set_material(thud_world *world, uint32_t id, const thud_material_def *def) {
    thud_error error;
    if (!check_given(world, "world", &error) || (def && !check_material_def(def, &error)))
        return world_fail(world, &error);
    if (!id)
        return world_refuse(world, THUD_ERROR_ARGUMENT, "id is 0, which stands for no material: number them from 1");
    Rules *rules = &world->space.rules;
    const Material *before = space_material(&world->space, id);
    if (!def && !before) return refuse_unknown_material(world, id);
    if (def) {
        Material material = {id,
                             def->friction,
                             def->bounce,
                             def->rolling_resistance,
                             min_f(def->traction, FLT_MAX),
                             def->velocity,
                             def->friction_combine,
                             def->bounce_combine};
        if (before && materials_equal(before, &material)) return THUD_OK;
        if (!ARRAY_RESERVE_MORE(&world->allocator, rules->materials, 1))
            return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for another material");
        *(Material *)KEYED_INSERT(rules->materials, id) = material;
    } else {
        KEYED_REMOVE(rules->materials, id);
    }
    FloatMode mode = float_mode_enter();
    world_material_changed(world, id);
    float_mode_leave(mode);
    return THUD_OK;
}

thud_material_def thud_world_get_material(const thud_world *world, uint32_t id) {
    const Material *material = world ? space_material(&world->space, id) : NULL;
    if (!material) {
        refuse_unknown_material(world, id);
        return (thud_material_def){0};
    }
    return (thud_material_def){.friction = material->friction,
                               .bounce = material->restitution,
                               .rolling_resistance = material->rolling_resistance,
                               .traction = material->traction < FLT_MAX ? material->traction : INFINITY,
                               .velocity = material->velocity,
                               .friction_combine = (thud_combine)material->friction_combine,
                               .bounce_combine = (thud_combine)material->restitution_combine,
                               .tag = DEF_TAG};
}
