#include "game/game.h"

#include "game/driving.h"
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
    game->spawn = from_scene ? SPAWN_MARKED : spawn_find(level, &def);
    game->start = def.position;
    def.mask &= ~BALL_LAYER;
    def.manual = false;
    def.user_data = 0; // Or the vehicle that it drives.
    if (step_height >= 0) def.step_height = step_height;
    game->on_foot = def;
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
    game->grip = (Grip){0};
    game->rewinding_for = 0;
}

bool game_is_sandbox(const Game *game) { return !game->level.built_in || !arrlen(game->gems); }

thud_vehicle game_vehicle(const Game *game) {
    thud_vehicle vehicle = {{thud_body_get_state(game->level.world, game->player.body).user_data}};
    return thud_vehicle_exists(game->level.world, vehicle) ? vehicle : (thud_vehicle){0};
}

bool game_flying(const Game *game) {
    return thud_character_get_def(game->level.world, game->player).mask == 0 && !game_vehicle(game).body.id;
}

// Flying and driving both take the player out of the world's way.
static void set_noclip(Game *game, bool noclip, thud_vehicle vehicle) {
    thud_character_def def = thud_character_get_def(game->level.world, game->player);
    def.flying = noclip || game->on_foot.flying;
    def.layers = noclip ? 0 : game->on_foot.layers;
    def.mask = noclip ? 0 : game->on_foot.mask;
    def.air_acceleration = noclip ? 0 : game->on_foot.air_acceleration;
    def.user_data = vehicle.body.id;
    thud_character_set_def(game->level.world, game->player, &def);
}

void game_carry_on(Game *game, const Game *before) {
    thud_character_state was = thud_character_get_state(before->level.world, before->player);
    thud_character_teleport(game->level.world, game->player,
                            before->spawn == SPAWN_NO_FLOOR && !game_flying(before) ? game->start : was.position);
    if (game_flying(before)) set_noclip(game, true, (thud_vehicle){0});
    thud_character_look(game->level.world, game->player, was.yaw, was.pitch);
}

// A ball flies as a projectile, which can't tunnel and passes through its thrower.
static void throw_ball(Game *game) {
    thud_world *world = game->level.world;
    thud_frame eye = thud_character_eye(world, game->player);
    thud_character_state player = thud_character_get_state(world, game->player);
    thud_vec3 carried = thud_add(player.velocity, thud_scale(player.up, 2.2f - thud_dot(player.velocity, player.up)));
    thud_body_def def = thud_body_defaults();
    def.type = THUD_PROJECTILE;
    def.shape = thud_sphere(BALL_RADIUS);
    def.position = thud_add(thud_sub(eye.position, thud_scale(eye.up, 0.22f)), thud_scale(eye.right, 0.1f));
    def.velocity = thud_add(thud_scale(eye.front, THROW_SPEED), carried);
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
        if (event->sensor && (event->b.id == game->player.body.id || event->b.id == game_vehicle(game).body.id))
            take_gem(game, event->a);
        if (!event->sensor) bounce_ball(game, event->b, event);
    }
}

static void steer_player(Game *game, Controls controls) {
    thud_world *world = game->level.world;
    thud_character_state state = thud_character_get_state(world, game->player);
    bool flying = thud_character_get_def(world, game->player).flying, afloat = flying || state.footing == THUD_IN_WATER;
    float speed = state.crouched ? CROUCH_SPEED : controls.sprint ? SPRINT_SPEED : WALK_SPEED;
    if (flying) speed *= controls.sprint ? 2 * FLYING_FACTOR : FLYING_FACTOR;
    if (state.footing == THUD_IN_WATER) speed *= 0.6f;
    thud_character_turn(world, game->player, controls.turn, controls.tilt);
    thud_character_steer(world, game->player,
                         (thud_input){.move = thud_scale(state.up, afloat ? controls.rise * speed : 0),
                                      .forward = controls.forward,
                                      .right = controls.right,
                                      .speed = speed,
                                      .jump = controls.jump,
                                      .crouch = controls.crouch && !afloat});
}

Use game_use(const Game *game) {
    const thud_world *world = game->level.world;
    if (!game_is_sandbox(game)) return USE_NOTHING;
    if (game_vehicle(game).body.id) return USE_LEAVE;
    if (game->grip.joint.id) return USE_THROW;
    thud_body prop = grip_target(world, game->player);
    if (prop.id && !thud_vehicle_exists(world, (thud_vehicle){prop})) return USE_GRAB;
    return driving_target(world, game->player).body.id ? USE_DRIVE : USE_NOTHING;
}

static void leave_vehicle(Game *game) {
    thud_world *world = game->level.world;
    thud_character_teleport(world, game->player, driving_park(world, game_vehicle(game), game->player));
    set_noclip(game, false, (thud_vehicle){0});
}

static void use(Game *game) {
    thud_world *world = game->level.world;
    switch (game_use(game)) {
    case USE_NOTHING:
        break;
    case USE_GRAB:
        grip_take(&game->grip, world, game->player, grip_target(world, game->player));
        break;
    case USE_THROW:
        grip_throw(&game->grip, world, game->player);
        break;
    case USE_DRIVE:
        set_noclip(game, true, driving_target(world, game->player));
        thud_character_steer(world, game->player, (thud_input){0});
        thud_scene_set_scripted(game->level.scene, game_vehicle(game).body, false);
        break;
    case USE_LEAVE:
        leave_vehicle(game);
        break;
    }
}

static void act(Game *game, Controls controls, float seconds) {
    thud_world *world = game->level.world;
    if (controls.use) use(game);
    if (game_vehicle(game).body.id) {
        driving_update(world, game_vehicle(game), game->player, controls, seconds);
        return;
    }
    if (controls.fly && game_is_sandbox(game)) set_noclip(game, !game_flying(game), (thud_vehicle){0});
    steer_player(game, controls);
    if (controls.drop) grip_drop(&game->grip, world, game->player);
    if (controls.throw_ball && game->grip.joint.id)
        grip_throw(&game->grip, world, game->player);
    else if (controls.throw_ball)
        throw_ball(game);
    grip_carry(&game->grip, world, game->player);
}

void game_update(Game *game, Controls controls, float seconds) {
    thud_world *world = game->level.world;
    list_clear(game->events);
    game->rewinding_for = controls.rewind ? game->rewinding_for + seconds : 0;
    if (controls.rewind) {
        history_rewind(&game->history, world, seconds * lerp(2, 6, smoothstep(1, 4, game->rewinding_for)));
        find_balls(game);
        grip_recover(&game->grip, world, game->player);
        return;
    }
    act(game, controls, seconds);
    thud_world_advance(world, (double)seconds);
    read_events(game);

    thud_character_state player = thud_character_get_state(world, game->player);
    GameEvent landing = {.kind = GAME_EVENT_LANDING, .point = player.position, .speed = player.landing_speed};
    if (landing.speed > 0) arrput(game->events, landing);
    if (player.position.y < fminf(game->level.extent.min.y, game->start.y) - LOST_DEPTH && !game_flying(game)) {
        if (game_vehicle(game).body.id) leave_vehicle(game);
        thud_character_teleport(world, game->player, game->start);
    }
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
