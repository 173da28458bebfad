#include "game/session.h"

#include "command/measure.h"
#include "command/report.h"
#include "game/hud.h"
#include "window/list.h"
#include "window/numbers.h"

#include <stdio.h>

#define GLIDE_SECONDS 1.0f
#define DEBUG_REACH 16.0f // Metres round the player that get debug lines.

static const struct {
    const char *name;
    uint32_t flags;
} debug_modes[] = {
    {NULL, 0},
    {"shapes, contacts, sweeps and joints",
     THUD_DRAW_SHAPES | THUD_DRAW_CONTACTS | THUD_DRAW_SWEEPS | THUD_DRAW_JOINTS},
    {"bounds", THUD_DRAW_BOUNDS},
    {"flat and smooth normals", THUD_DRAW_NORMALS | THUD_DRAW_SMOOTH_NORMALS},
};

static bool seen_from_outside(Stage stage) { return stage == STAGE_TITLE || stage == STAGE_WON; }

static void enter(Session *session, Stage stage) {
    Menu title = {.choices = {CHOICE_PLAY, CHOICE_SENSITIVITY, CHOICE_INVERT, CHOICE_QUIT}};
    if (bot_knows(&session->game))
        title = (Menu){.choices = {CHOICE_PLAY, CHOICE_BOT, CHOICE_SENSITIVITY, CHOICE_INVERT, CHOICE_QUIT}};
    Menu paused = {.choices = {CHOICE_RESUME, CHOICE_RESTART, CHOICE_SENSITIVITY, CHOICE_INVERT, CHOICE_QUIT}};
    Menu won = {.choices = {CHOICE_PLAY_AGAIN, CHOICE_QUIT}};
    session->menu = stage == STAGE_TITLE ? title : stage == STAGE_PAUSED ? paused : won;
    if (session->seconds > 0 && seen_from_outside(stage) != seen_from_outside(session->stage)) {
        session->leaving = session->picture.camera;
        session->glide = 0;
    }
    session->stage = stage;
    session->stage_seconds = 0;
}

void session_start_playing(Session *session, bool bot_plays) {
    game_restart(&session->game);
    effects_free(&session->effects);
    session->bot = (Bot){0};
    session->bot_plays = bot_plays;
    enter(session, STAGE_PLAYING);
}

// Of several warnings, the screen shows the last.
static void check_level(Session *session) {
    const Level *level = &session->game.level;
    char *warning = session->warning;
    level_report(level, warning, sizeof session->warning);
    if (session->game.spawn == SPAWN_GUESSED) report("%s", spawn_notice(session));
    if (session->game.spawn == SPAWN_NO_FLOOR) {
        snprintf(warning, sizeof session->warning, "Found no floor with room to stand on. V flies.");
        report("warning: %s", warning);
    }
    const thud_model *model = level->is_model ? thud_scene_model(level->scene, 0) : NULL;
    if (model && size_advice(model, level->source.model.scale, warning, sizeof session->warning))
        report("warning: %s", warning);
}

bool session_start(Session *session, const Options *options, thud_error *error) {
    *session = (Session){.look = {options->sensitivity, false},
                         .step_height = options->step_height,
                         .bot_plays = options->bot,
                         .debug_mode = options->debug,
                         .glide = 1};
    if (!game_load(&session->game, level_source(options, "course"), options->step_height, error)) return false;
    session->watch = watch_start(&session->game.level);
    session->scenery = scenery_create();
    check_level(session);
    // A level with nothing to win needs no title screen.
    enter(session, arrlen(session->game.gems) && !options->bot ? STAGE_TITLE : STAGE_PLAYING);
    session_draw(session, options->width, options->height);
    return true;
}

void session_free(Session *session) {
    picture_free(&session->picture);
    effects_free(&session->effects);
    scenery_free(&session->scenery);
    game_free(&session->game);
}

static void reload(Session *session) {
    Game fresh;
    thud_error error;
    if (!game_load(&fresh, session->game.level.source, session->step_height, &error)) {
        watch_failed(&session->watch, &error);
        return;
    }
    game_carry_on(&fresh, &session->game);
    game_free(&session->game);
    session->game = fresh;
    watch_succeeded(&session->watch, &session->game.level);
    check_level(session);
}

static bool pause_pressed(const Input *input) {
    return input->pressed[GLFW_KEY_ESCAPE] || input->pressed[GLFW_KEY_P] || input->pressed[PAD(START)];
}

static void play(Session *session, const Input *input, float seconds) {
    if (pause_pressed(input) || (input->lost_focus && !session->bot_plays)) {
        enter(session, STAGE_PAUSED);
        return;
    }
    Controls controls = controls_read(input, session->look, seconds);
    if (controls.forward != 0 || controls.right != 0 || controls.jump) session->bot_plays = false;
    if (session->bot_plays) controls = bot_think(&session->bot, &session->game, seconds);
    game_update(&session->game, controls, seconds);
    effects_update(&session->effects, &session->game, seconds);
    if (!game_won(&session->game)) return;
    session->won_in = game_seconds(&session->game);
    bool own_run = session->bot.leg == 0;
    if (own_run && (session->best == 0 || session->won_in < session->best)) session->best = session->won_in;
    enter(session, STAGE_WON);
}

// The world goes on behind the title and win screens.
static void idle(Session *session, float seconds) {
    game_update(&session->game, (Controls){0}, seconds);
    effects_update(&session->effects, &session->game, seconds);
    bool on_beat = floorf(session->stage_seconds * 3) != floorf((session->stage_seconds - seconds) * 3);
    thud_vec3 player = thud_character_get_state(session->game.level.world, session->game.player).position;
    if (session->stage == STAGE_WON && on_beat) effects_firework(&session->effects, raised(player, 4));
}

static void choose(Session *session, const Input *input) {
    // A last jump at the last gem mustn't dismiss the win screen.
    if (session->stage == STAGE_WON && session->stage_seconds < GLIDE_SECONDS) return;
    Choice choice = menu_update(&session->menu, input, &session->picture.overlay, &session->look);
    if (session->stage == STAGE_PAUSED && (pause_pressed(input) || input->pressed[PAD(B)])) choice = CHOICE_RESUME;
    if (choice == CHOICE_RESUME)
        enter(session, STAGE_PLAYING);
    else if (choice == CHOICE_QUIT)
        enter(session, STAGE_QUIT);
    else if (choice != CHOICE_NONE)
        session_start_playing(session, choice == CHOICE_BOT);
}

void session_update(Session *session, const Input *input, float seconds) {
    session->seconds += seconds;
    session->stage_seconds += seconds;
    session->glide = fminf(session->glide + seconds / GLIDE_SECONDS, 1);
    session->prefers_gamepad = input->prefers_gamepad;
    if (watch_due(&session->watch, &session->game.level, seconds)) reload(session);
    if (input->pressed[GLFW_KEY_F3] || input->pressed[GLFW_KEY_G] || input->pressed[PAD(BACK)])
        session->debug_mode = (session->debug_mode + 1) % COUNT_OF(debug_modes);
    if (session->stage == STAGE_PLAYING) {
        play(session, input, seconds);
        return;
    }
    session->effects.rewinding = 0;
    if (seen_from_outside(session->stage)) idle(session, seconds);
    choose(session, input);
}

// Swings slowly about the level, or about the winner, keeping it to the right of the menu.
static thud_frame outside_camera(const Session *session) {
    const Level *level = &session->game.level;
    thud_vec3 target = lerp_points(level->extent.min, level->extent.max, 0.5f);
    float distance = 0.6f * distance_between(level->extent.min, level->extent.max);
    float angle = 0.2f + 0.3f * sinf(session->stage_seconds * 0.12f);
    target.y = lerp(level->extent.min.y, level->extent.max.y, 0.42f);
    if (session->stage == STAGE_WON) {
        target = raised(thud_character_get_state(level->world, session->game.player).position, 0.5f);
        distance = 19;
        angle = 0.9f + session->stage_seconds * 0.15f;
    }
    thud_frame camera =
        camera_looking_at(thud_add(target, thud_scale(thud_xyz(sinf(angle), 0.25f, cosf(angle)), distance)), target);
    return camera_looking_at(camera.position, thud_sub(target, thud_scale(camera.right, 0.24f * distance)));
}

static void aim_camera(Session *session) {
    Picture *picture = &session->picture;
    float outside_view = picture->field_of_view, fraction = smoothstep(0, 1, session->glide);
    effects_aim(&session->effects, &session->game, picture);
    bool outside = seen_from_outside(session->stage);
    if (outside) picture->camera = outside_camera(session);
    picture->field_of_view = lerp(picture->field_of_view, outside_view, outside ? fraction : 1 - fraction);
    if (fraction == 1) return;
    thud_vec3 position = lerp_points(session->leaving.position, picture->camera.position, fraction);
    position.y += 2.5f * sinf(fraction * THUD_PI); // Over the wall, and not through it.
    thud_vec3 front = lerp_points(session->leaving.front, picture->camera.front, fraction);
    picture->camera = camera_looking_at(position, thud_add(position, front));
}

void session_draw(Session *session, int width, int height) {
    Picture *picture = &session->picture;
    const Game *game = &session->game;
    picture_begin(picture, width, height);
    picture->seconds = session->seconds;
    aim_camera(session);
    scenery_draw(&session->scenery, &game->level, game->player.body, picture);
    effects_draw(&session->effects, game, &session->scenery, picture);
    scenery_draw_debug(&game->level, game->player.body, debug_modes[session->debug_mode].flags,
                       picture->camera.position, DEBUG_REACH, picture);
    hud_draw(session, debug_modes[session->debug_mode].name);
}

void session_title(const Session *session, char *title, size_t capacity) {
    static const char *const stages[] = {"menu", "playing", "paused", "won", "goodbye"};
    const Game *game = &session->game;
    char gems[64] = "";
    if (arrlen(game->gems) && session->stage != STAGE_TITLE)
        snprintf(gems, sizeof gems, ", %zu of %zu gems", game_gems_taken(game), arrlenu(game->gems));
    const char *doing = game_vehicle(game).body.id ? ", driving"
                        : game->grip.joint.id      ? ", carrying"
                        : game_flying(game)        ? ", flying"
                                                   : "";
    snprintf(title, capacity, "Thud: %s%s%s%s", stages[session->stage], gems, doing,
             session->watch.error.code == THUD_OK ? "" : ", reload failed");
}
