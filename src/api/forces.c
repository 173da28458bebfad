// Water, gravity fields and explosions.
#include "world/forces/forces.h"
#include "space/rules/volumes.h"
#include "thud/character.h"

static const float MAX_WATER_DENSITY = 1e6F, MAX_WATER_DRAG = 1e4F, MAX_BLAST_IMPULSE = 1e12F;

thud_water_def thud_water_defaults(void) { return (thud_water_def){.density = 1000, .drag = 1, .tag = DEF_TAG}; }
thud_field_def thud_field_defaults(void) { return (thud_field_def){.tag = DEF_TAG}; }

static bool check_water_def(const thud_water_def *def, thud_error *error) {
    return check_tag(def->tag, "thud_water_defaults", error) &&
           check_range(def->density, FLT_MIN, MAX_WATER_DENSITY, "density", error) &&
           check_vector(def->flow, THUD_MAX_SPEED, "flow", error) &&
           check_range(def->drag, 0, MAX_WATER_DRAG, "drag", error);
}

static bool check_gravity_field(const thud_field_def *def, thud_error *error) {
    return check_tag(def->tag, "thud_field_defaults", error) &&
           check_vector(def->gravity, MAX_GRAVITY, "gravity", error) &&
           check_range(def->pull, -MAX_GRAVITY, MAX_GRAVITY, "pull", error);
}

// `flag` is BODY_WATER or BODY_FIELD, and says which members of `wanted` count. NULL empties the sensor of it.
static thud_result fill_sensor(thud_world *world, thud_body sensor, uint32_t flag, const Volume *wanted) {
    uint32_t index = world_find_body(world, sensor, "sensor");
    if (index == NO_INDEX) return THUD_ERROR_HANDLE;
    Space *space = &world->space;
    Body *body = space_body(space, index);
    const char *needs = wanted ? volume_needs(body, flag) : NULL;
    if (needs)
        return world_refuse(world, THUD_ERROR_ARGUMENT, "this body cannot hold %s: make it %s",
                            flag == BODY_WATER ? "water" : "a field", needs);
    if (!wanted && !(body->flags & flag)) return THUD_OK;
    if (!ARRAY_RESERVE_MORE(&world->allocator, space->rules.volumes, 1) || !world_prepare_edit(world, index))
        return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for water or a field");

    Volume *volume = KEYED_INSERT(space->rules.volumes, index), before = *volume,
           given = wanted ? *wanted : (Volume){0};
    const Volume *water = flag == BODY_WATER ? &given : &before, *field = flag == BODY_FIELD ? &given : &before;
    *volume = (Volume){index, water->density, water->drag, water->flow, field->gravity, field->pull, field->priority};
    bool same = volume->density == before.density && volume->drag == before.drag && volume->pull == before.pull &&
                volume->priority == before.priority && v3_equal(volume->flow, before.flow) &&
                v3_equal(volume->gravity, before.gravity);
    if (wanted && same && (body->flags & flag)) return THUD_OK;
    body->flags = wanted ? body->flags | flag : body->flags & ~flag;
    if (!(body->flags & (BODY_WATER | BODY_FIELD))) KEYED_REMOVE(space->rules.volumes, index);
    FloatMode mode = float_mode_enter();
    world_wake_within(world, body->bounds);
    float_mode_leave(mode);
    return THUD_OK;
}

thud_result thud_body_set_water(thud_world *world, thud_body sensor, const thud_water_def *def) {
    thud_error error;
    if (!def) return fill_sensor(world, sensor, BODY_WATER, NULL);
    if (!check_water_def(def, &error)) return world_fail(world, &error);
    return fill_sensor(world, sensor, BODY_WATER,
                       &(Volume){.density = def->density, .drag = def->drag, .flow = def->flow});
}

thud_result thud_body_set_field(thud_world *world, thud_body sensor, const thud_field_def *def) {
    thud_error error;
    if (!def) return fill_sensor(world, sensor, BODY_FIELD, NULL);
    if (!check_gravity_field(def, &error)) return world_fail(world, &error);
    return fill_sensor(world, sensor, BODY_FIELD,
                       &(Volume){.gravity = def->gravity, .pull = def->pull, .priority = def->priority});
}

static const Volume *volume_with(const thud_world *world, thud_body sensor, uint32_t flag) {
    uint32_t index = world_find_body(world, sensor, "sensor");
    return index != NO_INDEX && (space_body(&world->space, index)->flags & flag) ? space_volume(&world->space, index)
                                                                                 : NULL;
}

bool thud_body_get_water(const thud_world *world, thud_body sensor, thud_water_def *def) {
    const Volume *volume = volume_with(world, sensor, BODY_WATER);
    if (volume && def) *def = (thud_water_def){volume->density, volume->flow, volume->drag, DEF_TAG};
    return volume != NULL;
}

bool thud_body_get_field(const thud_world *world, thud_body sensor, thud_field_def *def) {
    const Volume *volume = volume_with(world, sensor, BODY_FIELD);
    if (volume && def) *def = (thud_field_def){volume->gravity, volume->pull, volume->priority, DEF_TAG};
    return volume != NULL;
}

static bool accept_point(const thud_world *world, Vec3 point) {
    thud_error error;
    return (check_given(world, "world", &error) && check_point(point, "point", &error)) ||
           world_fail(world, &error) == THUD_OK;
}

bool thud_world_water_at(const thud_world *world, thud_vec3 point, thud_water_sample *sample) {
    if (!accept_point(world, point)) return false;
    FloatMode mode = float_mode_enter();
    bool wet = space_water_at(&world->space, &world->settings.step, NO_INDEX, point, sample);
    float_mode_leave(mode);
    return wet;
}

thud_vec3 thud_world_gravity_at(const thud_world *world, thud_vec3 point) {
    if (!accept_point(world, point)) return v3_splat(0);
    FloatMode mode = float_mode_enter();
    Vec3 gravity = space_gravity_at(&world->space, &world->settings.step, NO_INDEX, point);
    float_mode_leave(mode);
    return gravity;
}

float thud_body_submerged(const thud_world *world, thud_body body) {
    uint32_t index = world_find_body(world, body, "body");
    if (index == NO_INDEX) return 0;
    FloatMode mode = float_mode_enter();
    float fraction = submerged_fraction(&world->space, &world->settings.step, index);
    float_mode_leave(mode);
    return fraction;
}

thud_explosion_def thud_explosion_defaults(void) {
    return (thud_explosion_def){.radius = 5, .impulse = 500, .max_speed = 50, .mask = UINT32_MAX, .tag = DEF_TAG};
}

static bool check_explosion_def(const thud_explosion_def *def, thud_error *error) {
    return check_given(def, "def", error) && check_tag(def->tag, "thud_explosion_defaults", error) &&
           check_point(def->centre, "centre", error) &&
           check_range(def->radius, THUD_MIN_SIZE, THUD_MAX_COORDINATE, "radius", error) &&
           check_range(def->impulse, -MAX_BLAST_IMPULSE, MAX_BLAST_IMPULSE, "impulse", error) &&
           check_range(def->max_speed, 0, THUD_MAX_SPEED, "max_speed", error);
}

static thud_blast apply_blast(thud_world *world, const thud_explosion_def *def, const Exposure *exposure) {
    const Body *body = space_body(&world->space, exposure->body);
    thud_body handle = space_handle(&world->space, exposure->body);
    thud_character character = {handle};
    float mass = body->type == THUD_CHARACTER ? thud_character_get_def(world, character).mass : body->mass;
    Vec3 spin = symmetric_apply(&body->inverse_inertia, exposure->moment);
    float fastest = v3_length(exposure->force) / mass;
    if (body->type == THUD_DYNAMIC) fastest = max_f(fastest, v3_length(spin) * v3_length(aabb_half(body->bounds)) / 2);
    float strength = fabsf(def->impulse) * fastest > def->max_speed ? copysignf(def->max_speed / fastest, def->impulse)
                                                                    : def->impulse;
    Vec3 impulse = v3_scale(exposure->force, strength);
    if (body->type == THUD_CHARACTER)
        thud_character_push(world, character, v3_scale(impulse, 1 / mass));
    else
        thud_body_add_impulse(world, handle, impulse);
    if (body->type == THUD_DYNAMIC) thud_body_add_angular_impulse(world, handle, v3_scale(exposure->moment, strength));
    return (thud_blast){handle, body->user_data, impulse, exposure->area, exposure->distance};
}

thud_result thud_world_explode(thud_world *world, const thud_explosion_def *def, thud_blast *blasts, size_t capacity,
                               size_t *count) {
    thud_error error;
    if (count) *count = 0;
    if (!check_given(world, "world", &error) || !check_explosion_def(def, &error)) return world_fail(world, &error);
    FloatMode mode = float_mode_enter();
    Exposures *exposures = &world->exposures;
    bool found = find_exposures(&world->space, def, exposures);
    for (uint32_t i = 0; found && i < exposures->count; i++) {
        thud_blast blast = apply_blast(world, def, &exposures->items[i]);
        if (blasts && i < capacity) blasts[i] = blast;
    }
    float_mode_leave(mode);
    if (!found) return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for the explosion");
    if (count) *count = exposures->count;
    return THUD_OK;
}
