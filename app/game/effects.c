#include "game/effects.h"

#include "game/driving.h"
#include "window/list.h"
#include "window/numbers.h"

#define LONG_FALL_SPEED 9.0f // Metres a second: a drop of about three metres.
#define KNEE_RATE 13.0f      // Radians a second of the spring that takes a landing.

static const uint32_t party[] = {0xff4d3d, 0xffc93c, 0x22d3c5, 0x4d8dff, 0xff6fc8};

static float random_between(Effects *effects, float low, float high) {
    return lerp(low, high, hash_unit(effects->seed++));
}

static thud_vec3 random_direction(Effects *effects) {
    float y = random_between(effects, -1, 1), angle = random_between(effects, 0, 2 * THUD_PI), level = sqrtf(1 - y * y);
    return thud_xyz(level * cosf(angle), y, level * sinf(angle));
}

static void burst(Effects *effects, Particle model, int count, float speed) {
    for (int i = 0; i < count; i++) {
        Particle particle = model;
        thud_vec3 direction = random_direction(effects);
        particle.velocity = thud_add(model.velocity, thud_scale(direction, speed * random_between(effects, 0.55f, 1)));
        particle.life *= random_between(effects, 0.6f, 1);
        arrput(effects->particles, particle);
    }
}

// A gem is taken at arm's length, so its burst is thrown ahead, where the player can see it.
static void burst_gem(Effects *effects, const Game *game, const GameEvent *event) {
    thud_frame eye = thud_character_eye(game->level.world, game->player);
    thud_vec3 velocity = thud_character_get_state(game->level.world, game->player).velocity;
    velocity = raised(thud_add(thud_scale(velocity, 1.4f), thud_scale(eye.front, 3.5f)), 2.6f);
    Particle particle = {event->point, velocity, .life = 1.1f, .size = 0.075f, .colour = event->gem->actor->colour};
    burst(effects, particle, 60, 4);
    particle.solid = true;
    particle.size = 0.13f;
    burst(effects, particle, 22, 3);
    effects->gem_flash = 1;
}

static void handle_events(Effects *effects, const Game *game) {
    for (size_t i = 0; i < arrlenu(game->events); i++) {
        const GameEvent *event = &game->events[i];
        if (event->kind == GAME_EVENT_GEM) burst_gem(effects, game, event);
        if (event->kind == GAME_EVENT_BOUNCE && event->speed > 4)
            burst(effects, (Particle){event->point, .life = 0.4f, .size = 0.13f, .colour = 0x998c73}, 10, 3);
        if (event->kind != GAME_EVENT_LANDING) continue;
        effects->dip_speed -= fminf(event->speed * 0.35f, 6);
        if (event->speed > LONG_FALL_SPEED) effects->fall_flash = 1;
    }
}

static void move_particles(Effects *effects, float seconds) {
    for (ptrdiff_t i = arrlen(effects->particles) - 1; i >= 0; i--) {
        Particle *particle = &effects->particles[i];
        particle->velocity = raised(thud_scale(particle->velocity, expf(-1.6f * seconds)), -4.5f * seconds);
        particle->position = thud_add(particle->position, thud_scale(particle->velocity, seconds));
        particle->age += seconds;
        if (particle->age >= particle->life) arrdelswap(effects->particles, i);
    }
}

// A critically damped spring, solved exactly so that no frame time upsets it.
static void flex_knees(Effects *effects, float seconds) {
    float pull = effects->dip_speed + KNEE_RATE * effects->dip, decay = expf(-KNEE_RATE * seconds);
    effects->dip = (effects->dip + pull * seconds) * decay;
    effects->dip_speed = (effects->dip_speed - KNEE_RATE * pull * seconds) * decay;
}

void effects_update(Effects *effects, const Game *game, float seconds) {
    thud_vec3 velocity = thud_character_get_state(game->level.world, game->player).velocity;
    bool rewinding = game->rewinding_for > 0;
    effects->rush =
        approach(effects->rush, smoothstep(WALK_SPEED, SPRINT_SPEED, hypotf(velocity.x, velocity.z)), 6, seconds);
    effects->rewinding = approach(effects->rewinding, rewinding ? 1 : 0, 12, seconds);
    effects->gem_flash = fmaxf(effects->gem_flash - seconds / 0.6f, 0);
    effects->fall_flash = rewinding ? 0 : fmaxf(effects->fall_flash - seconds / 6, 0);
    move_particles(effects, seconds);
    flex_knees(effects, seconds);
    handle_events(effects, game);
}

void effects_firework(Effects *effects, thud_vec3 near) {
    thud_vec3 at = thud_add(near, thud_scale(random_direction(effects), 7));
    uint32_t colour = party[(size_t)random_between(effects, 0, 5)];
    burst(effects, (Particle){at, {0, 2, 0}, .life = 1.8f, .size = 0.3f, .colour = colour}, 70, 8);
    burst(effects, (Particle){at, {0, 2, 0}, .life = 2.6f, .size = 0.3f, .colour = colour, .solid = true}, 30, 6);
}

void effects_free(Effects *effects) {
    arrfree(effects->particles);
    *effects = (Effects){0};
}

void effects_aim(const Effects *effects, const Game *game, Picture *picture) {
    picture->camera = thud_character_eye(game->level.world, game->player);
    picture->camera.position = thud_add(picture->camera.position, thud_scale(picture->camera.up, effects->dip));
    if (game_vehicle(game).body.id)
        picture->camera = driving_camera(game->level.world, game_vehicle(game), game->player);
    picture->field_of_view = (68 + 6 * effects->rush) * THUD_DEGREE;
    // A level of the player's own may well be indoors.
    if (!arrlen(game->gems) && !game->level.built_in)
        picture->lamp = (Halo){raised(picture->camera.position, 0.4f), 20, 0xffe9c8, 0.55f};
    picture->rewinding = effects->rewinding > 0.01f ? effects->rewinding : 0;
}

static void draw_gem(const Gem *gem, const Game *game, const Scenery *scenery, Picture *picture) {
    float phase = picture->seconds + (float)(gem - game->gems);
    thud_vec3 at = thud_body_draw_transform(game->level.world, gem->actor->body).position;
    at.y += 0.07f * sinf(2.2f * phase);
    float near = smoothstep(8, 2.5f, distance_between(at, picture->camera.position)), size = 0.62f + 0.08f * near;
    uint32_t colour = gem->actor->colour;
    thud_transform transform = {at, thud_quat_about(thud_xyz(0, 1, 0), 1.8f * phase), {size, size, size}};
    picture_solid(picture, (Solid){scenery->gem, transform, colour, MATERIAL_GEM, 0.15f + 0.9f * near});
    // Behind the gem, so that its facets stay sharp.
    thud_vec3 behind = thud_add(at, thud_scale(thud_normalize(thud_sub(at, picture->camera.position)), 0.3f));
    picture_halo(picture, (Halo){behind, 0.85f + 0.25f * near, colour, 0.45f + (0.7f + 0.1f * sinf(5 * phase)) * near});
    for (int i = 0; i < 4 && near > 0; i++) {
        float rise = fmodf(phase * 0.4f + (float)i / 4, 1), angle = 2 * phase + (float)i * 2.4f;
        thud_vec3 mote = thud_add(at, thud_xyz(0.42f * cosf(angle), rise - 0.45f, 0.42f * sinf(angle)));
        picture_halo(picture, (Halo){mote, 0.055f, 0xfff6d8, 2 * near * sinf(rise * THUD_PI)});
    }
    // The nearest gem lights what is round it.
    if (1.6f * near > picture->lamp.strength) picture->lamp = (Halo){at, 2.6f, colour, 1.6f * near};
}

static void draw_particle(const Particle *particle, const Scenery *scenery, Picture *picture) {
    float left = smoothstep(particle->life, particle->life * 0.4f, particle->age),
          size = particle->size * fmaxf(left, 0.02f);
    thud_transform transform = {
        particle->position, thud_quat_about(particle->velocity, 9 * particle->age), {size, size, size}};
    if (particle->solid)
        picture_solid(picture, (Solid){scenery->gem, transform, particle->colour, MATERIAL_GEM, 1});
    else
        picture_halo(picture, (Halo){particle->position, particle->size, particle->colour, 2.2f * left});
}

void effects_draw(const Effects *effects, const Game *game, const Scenery *scenery, Picture *picture) {
    const thud_world *world = game->level.world;
    for (size_t i = 0; i < arrlenu(game->gems); i++)
        if (thud_body_exists(world, game->gems[i].actor->body)) draw_gem(&game->gems[i], game, scenery, picture);
    for (size_t i = 0; i < arrlenu(game->balls); i++) {
        thud_body_def def = thud_body_get_def(world, game->balls[i]);
        thud_transform transform = thud_body_draw_transform(world, game->balls[i]);
        // It leaves the hand too near the eye to be worth seeing.
        if (distance_between(transform.position, picture->camera.position) < 0.45f) continue;
        picture_solid(picture,
                      (Solid){def.shape, transform, party[def.user_data % COUNT_OF(party)], MATERIAL_STRIPES, 0.1f});
    }
    for (size_t i = 0; i < arrlenu(effects->particles); i++) draw_particle(&effects->particles[i], scenery, picture);
}
