// Making a character, and changing its settings.
#include "api/character.h"
#include "character/up.h"
#include "world/def_checks.h"

// Radians. Ground steeper than this would be too near a wall to follow.
static const float MAX_SLOPE_LIMIT = THUD_PI * 85 / 180;
// Radians: level ground must not be too steep by its rounding alone.
static const float MIN_SLOPE_LIMIT = 0.01F;
static const float MAX_CHARACTER_FORCE = 1e12F, MAX_CHARACTER_GRAVITY_SCALE = 1000;

thud_character_def thud_character_defaults(void) {
    return (thud_character_def){.radius = 0.3F,
                                .height = 1.8F,
                                .crouch_height = 1,
                                .eye_depth = 0.15F,
                                .step_height = 0.35F,
                                .max_slope = THUD_PI * 50 / 180,
                                .jump_speed = 5,
                                .gravity_scale = 1,
                                .mass = 80,
                                .strength = 500,
                                .layers = 1,
                                .mask = UINT32_MAX,
                                .tag = DEF_TAG,
                                .up = {0, 1, 0}};
}

static bool check_character_size(const thud_character_def *def, thud_error *error) {
    if (!check_range(def->radius, MIN_CHARACTER_SIZE, MAX_CHARACTER_SIZE, "radius", error) ||
        !check_range(def->height, MIN_CHARACTER_SIZE, MAX_CHARACTER_SIZE, "height", error))
        return false;
    if (def->height < 2 * def->radius)
        return refuse(error, THUD_ERROR_ARGUMENT, "height is %g, but must be at least twice the radius of %g",
                      (double)def->height, (double)def->radius);
    return check_range(def->crouch_height, MIN_CHARACTER_SIZE, MAX_CHARACTER_SIZE, "crouch_height", error) &&
           check_range(def->eye_depth, 0, def->height, "eye_depth", error) &&
           check_range(def->step_height, 0, def->height, "step_height", error);
}

// The likely mistake is degrees.
static bool check_max_slope(float slope, thud_error *error) {
    return (slope >= 0 && slope <= THUD_PI / 2 + FLT_EPSILON) ||
           refuse(error, THUD_ERROR_ARGUMENT,
                  "max_slope is %g radians (%g degrees), but must be from 0 to a right angle", (double)slope,
                  (double)(slope * 180 / THUD_PI));
}

static bool check_character_def(const thud_character_def *def, thud_error *error) {
    return check_given(def, "def", error) && check_tag(def->tag, "thud_character_defaults", error) &&
           check_event_kinds(def->events, "events", error) && check_point(def->position, "position", error) &&
           check_range(def->yaw, -THUD_MAX_COORDINATE, THUD_MAX_COORDINATE, "yaw", error) &&
           check_direction(&(Vec3){def->up.x, def->up.y, def->up.z}, "up", error) && check_character_size(def, error) &&
           check_max_slope(def->max_slope, error) &&
           check_range(def->jump_speed, 0, THUD_MAX_SPEED, "jump_speed", error) &&
           check_range(def->gravity_scale, -MAX_CHARACTER_GRAVITY_SCALE, MAX_CHARACTER_GRAVITY_SCALE, "gravity_scale",
                       error) &&
           check_range(def->mass, 0, MAX_CHARACTER_FORCE, "mass", error) &&
           check_range(def->strength, 0, MAX_CHARACTER_FORCE, "strength", error) &&
           check_range(def->ground_acceleration, 0, MAX_CHARACTER_FORCE, "ground_acceleration", error) &&
           check_range(def->air_acceleration, 0, MAX_CHARACTER_FORCE, "air_acceleration", error) &&
           check_range(def->coyote_time, 0, MAX_CHARACTER_SECONDS, "coyote_time", error) &&
           check_range(def->jump_buffer, 0, MAX_CHARACTER_SECONDS, "jump_buffer", error);
}

static uint32_t options_from_def(const thud_character_def *def) {
    return (def->follow_gravity ? CHARACTER_FOLLOWS_GRAVITY : 0U) | (def->flying ? CHARACTER_FLIES : 0U) |
           (def->launch_off_ramps ? CHARACTER_LAUNCHES : 0U) | (def->slide_on_steep ? CHARACTER_SURFS : 0U) |
           (def->crouch_jump ? CHARACTER_CROUCH_JUMPS : 0U) | (def->pushes_characters ? CHARACTER_SHOVES : 0U);
}

static Vec3 unit_up(const thud_character_def *def) {
    Vec3 up = def->up;
    check_direction(&up, "up", NULL);
    return up;
}

static CharacterSettings settings_from_def(const thud_character_def *def) {
    // A slope of exactly max_slope is ground, however its normal is rounded.
    float slope = clamp_f(def->max_slope, MIN_SLOPE_LIMIT, MAX_SLOPE_LIMIT) + 1e-4F;
    return (CharacterSettings){.radius = def->radius,
                               .height = def->height,
                               .crouch_height = clamp_f(def->crouch_height, 2 * def->radius, def->height),
                               .eye_depth = def->eye_depth,
                               .step_height = def->step_height,
                               .max_slope = def->max_slope,
                               .min_ground_y = thud_cos(slope),
                               .jump_speed = def->jump_speed,
                               .gravity_scale = def->gravity_scale,
                               .mass = def->mass,
                               .strength = def->strength,
                               .ground_acceleration = def->ground_acceleration,
                               .air_acceleration = def->air_acceleration,
                               .coyote_time = def->coyote_time,
                               .jump_buffer = def->jump_buffer,
                               .manual = def->manual,
                               .options = options_from_def(def)};
}

static void configure_character_body(Body *body, const thud_character_def *def) {
    body->mass = def->mass;
    body->gravity_scale = def->gravity_scale;
    body->flags = def->ghost ? body->flags | BODY_GHOST : body->flags & ~(uint32_t)BODY_GHOST;
    body->layers = def->layers;
    body->mask = def->mask;
    body->material = def->material;
    body->events = def->events;
    body->user_data = def->user_data;
}

static thud_character add_character(thud_world *world, const thud_character_def *def) {
    Character character = {.settings = settings_from_def(def), .state.yaw = yaw_wrapped(def->yaw)};
    character.state.rotation = rotation_towards_up(unit_up(def), THUD_PI);
    character_place(&character, def->position);
    Body body = {.transform = transform_identity(),
                 .shape = thud_capsule(def->radius, def->height),
                 .friction = thud_body_defaults().friction,
                 .type = THUD_CHARACTER,
                 .flags = BODY_AWAKE};
    body.transform.position = character_middle(&character);
    body.transform.rotation = character.state.rotation;
    configure_character_body(&body, def);
    character.body = world_add_body(world, &body);
    characters_add(&world->characters, &world->space, &character);
    return (thud_character){space_handle(&world->space, character.body)};
}

thud_character thud_character_create(thud_world *world, const thud_character_def *def) {
    thud_character made = {{0}};
    thud_error error;
    if (!world) return made;
    if (!check_character_def(def, &error)) {
        world_fail(world, &error);
    } else if (!characters_reserve(&world->characters, &world->space, 1)) {
        refuse_memory(&error, "a character");
        world_fail(world, &error);
    } else if (world_reserve_body(world, THUD_CHARACTER) == THUD_OK) {
        FloatMode mode = float_mode_enter();
        made = add_character(world, def);
        float_mode_leave(mode);
    }
    return made;
}

thud_character_def thud_character_get_def(const thud_world *world, thud_character character) {
    const Character *found = world_find_character(world, character);
    if (!found) return (thud_character_def){0};
    const CharacterSettings *settings = &found->settings;
    const Body *body = space_body(&world->space, found->body);
    FloatMode mode = float_mode_enter();
    Vec3 position = character_position(found), up = character_up(found);
    float_mode_leave(mode);
    return (thud_character_def){.position = position,
                                .yaw = found->state.yaw,
                                .radius = settings->radius,
                                .height = settings->height,
                                .crouch_height = settings->crouch_height,
                                .eye_depth = settings->eye_depth,
                                .step_height = settings->step_height,
                                .max_slope = settings->max_slope,
                                .jump_speed = settings->jump_speed,
                                .gravity_scale = settings->gravity_scale,
                                .mass = settings->mass,
                                .strength = settings->strength,
                                .ground_acceleration = settings->ground_acceleration,
                                .air_acceleration = settings->air_acceleration,
                                .coyote_time = settings->coyote_time,
                                .jump_buffer = settings->jump_buffer,
                                .layers = body->layers,
                                .mask = body->mask,
                                .material = body->material,
                                .events = body->events,
                                .user_data = body->user_data,
                                .ghost = body->flags & BODY_GHOST,
                                .manual = settings->manual,
                                .tag = DEF_TAG,
                                .up = up,
                                .follow_gravity = has_option(settings, CHARACTER_FOLLOWS_GRAVITY),
                                .flying = has_option(settings, CHARACTER_FLIES),
                                .launch_off_ramps = has_option(settings, CHARACTER_LAUNCHES),
                                .slide_on_steep = has_option(settings, CHARACTER_SURFS),
                                .crouch_jump = has_option(settings, CHARACTER_CROUCH_JUMPS),
                                .pushes_characters = has_option(settings, CHARACTER_SHOVES)};
}

static void redefine_character(thud_world *world, Character *character, const thud_character_def *def) {
    Body *body = space_body(&world->space, character->body);
    bool moves = !v3_equal(def->position, character_position(character));
    bool turns = !v3_equal(def->up, character_up(character));
    bool refilters = def->layers != body->layers || def->mask != body->mask;
    float radius = character->settings.radius, height = character_height(character);
    character->settings = settings_from_def(def);
    character->state.yaw = yaw_wrapped(def->yaw);
    configure_character_body(body, def);
    world->space.reports.kinds_of_bodies |= def->events;

    bool resizes = radius != def->radius || height != character_height(character);
    if (turns)
        character_rotate(character, rotation_towards_up(vector_to_local(&character->state, unit_up(def)), THUD_PI),
                         radius);
    if (moves) character_place(character, def->position);
    if (turns || resizes || refilters) character->state.flags |= CHARACTER_PLACED;
    if (moves || turns || resizes || refilters) world_character_teleported(world, character);
}

thud_result thud_character_set_def(thud_world *world, thud_character character, const thud_character_def *def) {
    Character *found = world_find_character(world, character);
    thud_error error;
    if (!found) return world_lacks_character(world);
    if (!check_character_def(def, &error)) return world_fail(world, &error);
    FloatMode mode = float_mode_enter();
    redefine_character(world, found, def);
    float_mode_leave(mode);
    return THUD_OK;
}
