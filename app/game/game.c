#include "game/game.h"

#include "level/spawn.h"
#include "window/list.h"
#include "window/numbers.h"

#define MAX_BALLS 16
#define BALL_RADIUS 0.16f
#define THROW_SPEED 17.0f
#define BALL_LAYER (1U << 31) // The player ignores it, and so never trips.
#define LOST_DEPTH 30.0f      // Metres below the level at which a fall ends.

// For a level that has no character of its own.
static thud_character_def visitor(void) {
    thud_character_def def = thud_character_defaults();
    def.step_height = 0.55f; // Old shooters have tall stairs.
    def.jump_speed = 6;
    def.gravity_scale = 1.5f;
    def.ground_acceleration = 50;
    def.air_acceleration = 24;
    def.coyote_time = def.jump_buffer = 0.15f;
    return def;
}

// Takes over the scene's first character, or else makes one.
static bool add_player(Game *game, float step_height) {
    const Level *level = &game->level;
    for (size_t i = 0; i < arrlenu(level->actors) && !game->player.body.id; i++)
        game->player = thud_character_of(level->world, level->actors[i].body);
    bool from_scene = game->player.body.id != 0;
    thud_character_def def = from_scene ? thud_character_get_def(level->world, game->player) : visitor();
    game->found_floor = from_scene || spawn_find(level, &def);
    game->start = def.position;
    def.mask &= ~BALL_LAYER;
    def.manual = false;
    if (step_height >= 0) def.step_height = step_height;
    if (from_scene) {
        thud_scene_set_scripted(level->scene, game->player.body, false);
        return thud_character_set_def(level->world, game->player, &def) == THUD_OK;
    }
    game->player = thud_character_create(level->world, &def);
    return game->player.body.id != 0;
}

static void find_gems(Game *game) {
    thud_world *world = game->level.world;
    for (size_t i = 0; i < arrlenu(game->level.actors); i++) {
        const Actor *actor = &game->level.actors[i];
        if (thud_property_number(actor->properties, "pickup", 0) == 0) continue;
        Gem gem = {actor, thud_body_transform(world, actor->body).position};
        if (thud_body_get_def(world, actor->body).sensor) arrput(game->gems, gem);
    }
}

bool game_load(Game *game, LevelSource source, float step_height, thud_error *error) {
    *game = (Game){0};
    source.world.max_catch_up = 16; // Time keeps its pace down to four frames a second.
    if (!level_load(&game->level, source, error)) return false;
    if (!add_player(game, step_height)) {
        *error = thud_world_error(game->level.world);
        game_free(game);
        return false;
    }
    find_gems(game);
    thud_world_set_events(game->level.world, THUD_EVENTS_DEFAULT);
    history_record(&game->history, game->level.world);
    return true;
}

void game_free(Game *game) {
    history_free(&game->history);
    arrfree(game->gems);
    arrfree(game->events);
    arrfree(game->balls);
    level_free(&game->level);
}

// A ball's user data is the order in which it was thrown.
static uint64_t ball_number(const Game *game, thud_body ball) {
    return thud_body_get_state(game->level.world, ball).user_data;
}

static void find_balls(Game *game) {
    const thud_world *world = game->level.world;
    thud_body *all = NULL;
    arrsetlen(all, thud_world_bodies(world, NULL, 0));
    thud_world_bodies(world, all, arrlenu(all));
    list_clear(game->balls);
    for (size_t i = 0; i < arrlenu(all); i++) {
        if (thud_body_get_def(world, all[i]).layers != BALL_LAYER) continue;
        arrput(game->balls, all[i]);
        for (size_t k = arrlenu(game->balls) - 1;
             k > 0 && ball_number(game, game->balls[k - 1]) > ball_number(game, all[i]); k--) {
            game->balls[k] = game->balls[k - 1];
            game->balls[k - 1] = all[i];
        }
    }
    arrfree(all);
}

void game_restart(Game *game) {
    history_restart(&game->history, game->level.world);
    list_clear(game->events);
    list_clear(game->balls);
    game->rewinding_for = 0;
}

void game_carry_on(Game *game, const Game *before) {
    thud_character_state was = thud_character_get_state(before->level.world, before->player);
    thud_character_teleport(game->level.world, game->player, was.position);
    thud_character_look(game->level.world, game->player, was.yaw, was.pitch);
}

// A ball flies as a projectile, which can't tunnel and passes through its thrower.
static void throw_ball(Game *game) {
    thud_world *world = game->level.world;
    thud_frame eye = thud_character_eye(world, game->player);
    thud_vec3 carried = thud_character_get_state(world, game->player).velocity;
    thud_body_def def = thud_body_defaults();
    def.type = THUD_PROJECTILE;
    def.shape = thud_sphere(BALL_RADIUS);
    def.position = thud_add(raised(eye.position, -0.22f), thud_scale(eye.right, 0.1f));
    def.velocity = thud_add(thud_scale(eye.front, THROW_SPEED), thud_xyz(carried.x, 2.2f, carried.z));
    def.spin = thud_scale(eye.right, -9);
    def.mass = 3;
    def.bounce = 0.7f;
    def.slide = 0.85f;
    def.rolling_resistance = 0.01f;
    def.owner = game->player.body;
    def.layers = BALL_LAYER;
    def.user_data = arrlen(game->balls) ? ball_number(game, arrlast(game->balls)) + 1 : 0;
    thud_body ball = thud_body_create(world, &def);
    if (ball.id) arrput(game->balls, ball);
    if (arrlen(game->balls) <= MAX_BALLS) return;
    thud_body_destroy(world, game->balls[0]);
    arrdel(game->balls, 0);
}

static void take_gem(Game *game, thud_body sensor) {
    for (size_t i = 0; i < arrlenu(game->gems); i++) {
        const Gem *gem = &game->gems[i];
        if (gem->actor->body.id != sensor.id || !thud_body_exists(game->level.world, sensor)) continue;
        GameEvent happened = {
            .kind = GAME_EVENT_GEM, .point = thud_body_transform(game->level.world, sensor).position, .gem = gem};
        arrput(game->events, happened);
        thud_body_destroy(game->level.world, sensor);
    }
}

// After its first hit a ball is a rigid body, so that it can roll.
static void bounce_ball(Game *game, thud_body body, const thud_event *event) {
    for (size_t i = 0; i < arrlenu(game->balls); i++) {
        if (game->balls[i].id != body.id) continue;
        if (thud_body_get_state(game->level.world, body).type == THUD_PROJECTILE)
            thud_body_set_type(game->level.world, body, THUD_DYNAMIC);
        GameEvent happened = {.kind = GAME_EVENT_BOUNCE, .point = event->point, .speed = event->speed};
        arrput(game->events, happened);
    }
}

static void read_events(Game *game) {
    thud_events events = thud_world_events(game->level.world);
    for (size_t i = 0; i < events.count; i++) {
        const thud_event *event = &events.items[i];
        if (event->kind != THUD_EVENT_BEGIN) continue;
        if (event->sensor && event->b.id == game->player.body.id) take_gem(game, event->a);
        if (!event->sensor) bounce_ball(game, event->b, event);
    }
}

static void steer_player(Game *game, Controls controls) {
    thud_world *world = game->level.world;
    bool crouched = thud_character_get_state(world, game->player).crouched;
    float speed = controls.sprint ? SPRINT_SPEED : WALK_SPEED;
    thud_character_turn(world, game->player, controls.turn, controls.tilt);
    thud_character_steer(world, game->player,
                         (thud_input){.forward = controls.forward,
                                      .right = controls.right,
                                      .speed = crouched ? CROUCH_SPEED : speed,
                                      .jump = controls.jump,
                                      .crouch = controls.crouch});
}

void game_update(Game *game, Controls controls, float seconds) {
    thud_world *world = game->level.world;
    list_clear(game->events);
    game->rewinding_for = controls.rewind ? game->rewinding_for + seconds : 0;
    if (controls.rewind) {
        history_rewind(&game->history, world, seconds * lerp(2, 6, smoothstep(1, 4, game->rewinding_for)));
        find_balls(game);
        return;
    }
    steer_player(game, controls);
    if (controls.throw_ball) throw_ball(game);
    thud_world_advance(world, (double)seconds);
    read_events(game);

    thud_character_state player = thud_character_get_state(world, game->player);
    GameEvent landing = {.kind = GAME_EVENT_LANDING, .point = player.position, .speed = player.landing_speed};
    if (landing.speed > 0) arrput(game->events, landing);
    if (player.position.y < fminf(game->level.extent.min.y, game->start.y) - LOST_DEPTH)
        thud_character_teleport(world, game->player, game->start);
    history_record(&game->history, world);
}

size_t game_gems_taken(const Game *game) {
    size_t taken = 0;
    for (size_t i = 0; i < arrlenu(game->gems); i++)
        taken += !thud_body_exists(game->level.world, game->gems[i].actor->body);
    return taken;
}

const Gem *game_next_gem(const Game *game) {
    for (size_t i = 0; i < arrlenu(game->gems); i++)
        if (thud_body_exists(game->level.world, game->gems[i].actor->body)) return &game->gems[i];
    return NULL;
}

bool game_won(const Game *game) { return arrlen(game->gems) > 0 && !game_next_gem(game); }

float game_seconds(const Game *game) {
    return (float)thud_world_step_count(game->level.world) * thud_world_step_seconds(game->level.world);
}
