#include "game/hud.h"

#include "window/list.h"
#include "window/numbers.h"

#include <stdio.h>

const char *spawn_notice(const Session *session) {
    if (session->game.spawn != SPAWN_GUESSED) return NULL;
    return session->game.level.is_model ? "The starting place is a guess. To choose it, name a node \"spawn\"."
                                        : "The starting place is a guess. To choose it, give the scene a character.";
}

#define MARGIN 24.0f
#define PANEL_OPACITY 0.62f

typedef struct Binding {
    const char *key, *pad, *action;
    bool sandbox_only;
} Binding;

static const Binding on_foot[] = {{"WASD", "L stick", "walk", false}, {"Space", "A", "jump", false},
                                  {"Shift", "LB", "sprint", false},   {"C", "B", "crouch", false},
                                  {"Click", "RT", "throw", false},    {"V", "Up", "fly", true},
                                  {"R", "LT", "rewind", false},       {"G", "Back", "debug", false},
                                  {"Esc", "Start", "pause", false},   {0}};
static const Binding flying[] = {{"WASD", "L stick", "fly", false}, {"Space", "A", "rise", false},
                                 {"C", "B", "sink", false},         {"Shift", "LB", "faster", false},
                                 {"V", "Up", "land", false},        {0}};
static const Binding driving[] = {{"WASD", "L stick", "drive", false},
                                  {"Space", "A", "handbrake", false},
                                  {"E", "X", "get out", false},
                                  {"R", "LT", "rewind", false},
                                  {0}};
static const Binding carrying[] = {{"E", "X", "throw", false}, {"Q", "Y", "drop", false}, {0}};
static const Binding can_grab[] = {{"E", "X", "grab", false}, {0}};
static const Binding can_drive[] = {{"E", "X", "drive", false}, {0}};

void hud_format_time(float seconds, char *text, size_t capacity) {
    int tenths = (int)(seconds * 10);
    snprintf(text, capacity, "%d:%02d.%d", tenths / 600, tenths / 10 % 60, tenths % 10);
}

static void draw_score(const Session *session, Overlay *overlay) {
    const Game *game = &session->game;
    float flash = session->effects.gem_flash * session->effects.gem_flash, y = MARGIN + 29;
    char count[24], total[24], time[24];
    snprintf(count, sizeof count, "%zu", game_gems_taken(game));
    snprintf(total, sizeof total, "/ %zu", arrlenu(game->gems));
    hud_format_time(game_seconds(game), time, sizeof time);
    TextStyle large = {.size = 24, .colour = INK_WHITE, .bold = true}, small = {.size = 16, .colour = INK_PALE};
    float count_width = overlay_text_width(large, count), x = MARGIN + 58;

    overlay_panel(overlay, (Area){MARGIN, MARGIN, count_width + overlay_text_width(small, total) + 84, 58}, 18,
                  INK_NAVY, PANEL_OPACITY);
    overlay_diamond(overlay, MARGIN + 32, y, 32 + 20 * flash, game->gems[0].actor->colour, 1);
    float flown = smoothstep(1, 0.3f, session->effects.gem_flash);
    if (flown < 1)
        overlay_diamond(overlay, lerp(overlay->width / 2, MARGIN + 32, flown), lerp(overlay->height * 0.6f, y, flown),
                        lerp(70, 32, flown), game->gems[0].actor->colour, smoothstep(0, 0.15f, flown));
    overlay_text(overlay, x + count_width + 7, y + 4, small, total);
    TextStyle popping = {
        .size = 24 + 10 * flash, .colour = flash > 0.1f ? INK_GOLD : INK_WHITE, ALIGN_CENTRE, .bold = true};
    overlay_text(overlay, x + count_width / 2, y, popping, count);

    float width = overlay_text_width(large, time) + 40;
    overlay_panel(overlay, (Area){overlay->width - MARGIN - width, MARGIN, width, 58}, 18, INK_NAVY, PANEL_OPACITY);
    overlay_text(overlay, overlay->width - MARGIN - width + 20, y, large, time);
}

// Marks the next gem, or the edge of the screen that is nearest to it.
static void draw_pointer(const Gem *gem, Picture *picture) {
    Overlay *overlay = &picture->overlay;
    float x, y, half_width = overlay->width / 2, half_height = overlay->height / 2;
    bool ahead = picture_project(picture, raised(gem->position, 0.75f), &x, &y);
    float outward = fmaxf(fabsf(x - half_width) / (half_width - 40), fabsf(y - half_height) / (half_height - 110));
    if (outward > 1 || !ahead) {
        x = half_width + (x - half_width) / fmaxf(outward, 1e-3f);
        y = half_height + (y - half_height) / fmaxf(outward, 1e-3f);
    }
    float distance = distance_between(gem->position, picture->camera.position),
          opacity = smoothstep(5.5f, 6.5f, distance);
    char metres[24];
    snprintf(metres, sizeof metres, "%.0f m", (double)distance);
    overlay_diamond(overlay, x, y, 23, INK_NAVY, 0.5f * opacity);
    overlay_diamond(overlay, x, y, 16, INK_WHITE, opacity);
    overlay_text(overlay, x, y - 24, (TextStyle){11, INK_WHITE, ALIGN_CENTRE, 1 - opacity, true, true}, metres);
}

static void draw_rewinding(const Session *session, Overlay *overlay) {
    float opacity = session->picture.rewinding, y = overlay->height - 130;
    float left = history_fullness(&session->game.history, session->game.level.world);
    overlay_text(overlay, overlay->width / 2, y, (TextStyle){26, INK_WHITE, ALIGN_CENTRE, 1 - opacity, true, true},
                 "<< Rewinding");
    overlay_panel(overlay, (Area){overlay->width / 2 - 150, y + 34, 300, 8}, 4, INK_NAVY, 0.6f * opacity);
    overlay_panel(overlay, (Area){overlay->width / 2 - 150, y + 34, 8 + 292 * left, 8}, 4, INK_WHITE, opacity);
}

// That of the nearest body which has one, and is no gem.
static const char *nearby_hint(const Game *game) {
    const thud_world *world = game->level.world;
    thud_vec3 feet = thud_character_get_state(world, game->player).position;
    if (game_vehicle(game).body.id) return NULL;
    const char *nearest = NULL;
    float reach = 3;
    for (const Actor *actor = game->level.actors; actor < game->level.actors + arrlen(game->level.actors); actor++) {
        const char *hint = thud_property_text(actor->properties, "hint", NULL);
        if (!hint || thud_property_find(actor->properties, "pickup") || !thud_body_exists(world, actor->body)) continue;
        thud_hit hit;
        if (!thud_shape_closest_point(thud_body_get_def(world, actor->body).shape,
                                      thud_body_transform(world, actor->body), feet, reach, &hit, NULL))
            continue;
        nearest = hint;
        reach = fmaxf(hit.distance, 0.01f);
    }
    return nearest;
}

static void draw_hint(const Session *session, const Gem *next, Overlay *overlay, float top) {
    if (session->bot_plays) {
        overlay_banner(overlay, top, INK_NAVY, 1, "The bot is playing. Walk or jump to take over.");
    } else if (session->effects.fall_flash > 0 && next) {
        overlay_banner(overlay, top, INK_NAVY, smoothstep(0, 0.1f, session->effects.fall_flash),
                       session->prefers_gamepad ? "Fell? Hold LT to rewind time." : "Fell? Hold R to rewind time.");
    } else if (nearby_hint(&session->game)) {
        overlay_banner(overlay, top, INK_NAVY, 1, nearby_hint(&session->game));
    } else if (next) {
        const char *hint = thud_property_text(next->actor->properties, "hint", NULL);
        if (session->prefers_gamepad) hint = thud_property_text(next->actor->properties, "gamepad_hint", hint);
        float near = smoothstep(14, 12, distance_between(next->position, session->picture.camera.position));
        if (hint) overlay_banner(overlay, top, INK_NAVY, near * (1 - session->effects.gem_flash), hint);
    }
}

// A centred row.
static void draw_bindings(const Session *session, const Binding *bindings, Overlay *overlay, float y) {
    const float size = 10.5f, gap = 7, space = 15;
    TextStyle style = {.size = size + 1, .colour = INK_WHITE};
    size_t first = arrlenu(overlay->quads);
    float width = 0, x = overlay->width / 2;
    overlay_panel(overlay, (Area){-12, y - 19, 0, 38}, 12, INK_NAVY, PANEL_OPACITY);
    for (size_t i = 0; bindings[i].key; i++) {
        if (bindings[i].sandbox_only && !game_is_sandbox(&session->game)) continue;
        width +=
            overlay_key(overlay, width, y, size, session->prefers_gamepad ? bindings[i].pad : bindings[i].key) + gap;
        width += overlay_text(overlay, width, y, style, bindings[i].action) + space;
    }
    overlay->quads[first].area.width = width - space + 24;
    for (size_t i = first; i < arrlenu(overlay->quads); i++) overlay->quads[i].area.x += x - (width - space) / 2;
}

static void draw_crosshair(const Session *session, Overlay *overlay) {
    float x = overlay->width / 2, y = overlay->height / 2;
    overlay_panel(overlay, (Area){x - 3.5f, y - 3.5f, 7, 7}, 3.5f, INK_NAVY, 0.35f);
    overlay_panel(overlay, (Area){x - 2, y - 2, 4, 4}, 2, INK_WHITE, 0.9f);
    Use use = game_use(&session->game);
    if (use == USE_GRAB || use == USE_DRIVE)
        draw_bindings(session, use == USE_GRAB ? can_grab : can_drive, overlay, y + 50);
}

static void draw_speed(const Game *game, Overlay *overlay) {
    char speed[24];
    snprintf(speed, sizeof speed, "%.0f",
             fabs(3.6 * (double)thud_vehicle_get_state(game->level.world, game_vehicle(game)).speed));
    Area area = {overlay->width - MARGIN - 150, overlay->height - 72, 150, 58};
    overlay_panel(overlay, area, 18, INK_NAVY, PANEL_OPACITY);
    overlay_text(overlay, area.x + 86, area.y + 29, (TextStyle){24, INK_WHITE, ALIGN_RIGHT, .bold = true}, speed);
    overlay_text(overlay, area.x + 92, area.y + 35, (TextStyle){.size = 12, .colour = INK_PALE}, "km/h");
}

// NULL once the player has had time to learn the usual keys.
static const Binding *bindings_to_show(const Session *session) {
    const Game *game = &session->game;
    if (game_vehicle(game).body.id) return driving;
    if (game->grip.joint.id) return carrying;
    if (game_flying(game)) return flying;
    return game_seconds(game) < 15 && !session->bot_plays ? on_foot : NULL;
}

static void draw_playing(Session *session) {
    Overlay *overlay = &session->picture.overlay;
    const Game *game = &session->game;
    const Gem *next = game_next_gem(game);
    if (thud_world_water_at(game->level.world, session->picture.camera.position, NULL))
        overlay_panel(overlay, (Area){0, 0, overlay->width, overlay->height}, 0, WATER_COLOUR, 0.25f);
    if (game_vehicle(game).body.id)
        draw_speed(game, overlay);
    else
        draw_crosshair(session, overlay);
    const Binding *bindings = bindings_to_show(session);
    if (next) draw_score(session, overlay);
    if (next && session->glide == 1) draw_pointer(next, &session->picture);
    if (session->picture.rewinding > 0)
        draw_rewinding(session, overlay);
    else
        draw_hint(session, next, overlay, overlay->height - (bindings ? 112 : 72));
    if (bindings) draw_bindings(session, bindings, overlay, overlay->height - 32);
}

static void draw_heading(Overlay *overlay, float size, const char *heading, const char *first, const char *second) {
    float y = overlay->height / 2;
    overlay_text(overlay, MENU_LEFT - 3, y - 162 - size / 2, (TextStyle){size, INK_GOLD, .bold = true}, heading);
    overlay_text(overlay, MENU_LEFT, y - 118, (TextStyle){.size = 17, .colour = INK_WHITE}, first);
    overlay_text(overlay, MENU_LEFT, y - 84, (TextStyle){.size = 14, .colour = INK_PALE}, second);
}

static void draw_menu_screen(Session *session) {
    Overlay *overlay = &session->picture.overlay;
    const Game *game = &session->game;
    if (session->stage == STAGE_PAUSED)
        overlay_panel(overlay, (Area){0, 0, overlay->width, overlay->height}, 0, INK_NAVY, 0.3f);
    float top = overlay->height / 2 - (session->stage == STAGE_TITLE ? 280 : 250);
    float bottom = menu_row(overlay, menu_row_count(&session->menu)).y + 24;
    overlay_panel(overlay, (Area){MENU_LEFT - 32, top, MENU_WIDTH + 64, bottom - top}, 28, INK_NAVY, 0.84f);
    char first[80] = "", second[80] = "", time[24];
    if (session->stage == STAGE_TITLE) {
        snprintf(first, sizeof first, "Climb. Take all %zu gems.", arrlenu(game->gems));
        draw_heading(overlay, 80, "THUD", first, "If you fall, rewind time.");
    } else if (session->stage == STAGE_WON) {
        hud_format_time(session->won_in, time, sizeof time);
        snprintf(first, sizeof first, "All %zu gems in %s", arrlenu(game->gems), time);
        hud_format_time(session->best, time, sizeof time);
        if (session->best > 0) snprintf(second, sizeof second, "Your best is %s", time);
        draw_heading(overlay, 48, "You win!", first, session->best > 0 ? second : "That was the bot. Can you beat it?");
    } else {
        hud_format_time(game_seconds(game), time, sizeof time);
        if (arrlen(game->gems))
            snprintf(first, sizeof first, "%zu of %zu gems in %s", game_gems_taken(game), arrlenu(game->gems), time);
        draw_heading(overlay, 48, "Paused", first, "");
    }
    menu_draw(&session->menu, session->look, overlay);
    if (session->stage != STAGE_WON) draw_bindings(session, on_foot, overlay, overlay->height - 32);
}

void hud_draw(Session *session, const char *debug_name) {
    Overlay *overlay = &session->picture.overlay;
    if (session->stage == STAGE_PLAYING)
        draw_playing(session);
    else
        draw_menu_screen(session);
    float top = watch_draw(&session->watch, overlay, arrlen(session->game.gems) ? 96 : MARGIN);
    if (session->warning[0] && game_seconds(&session->game) < 20)
        top = overlay_banner(overlay, top, INK_NAVY, 1, session->warning);
    if (spawn_notice(session) && game_seconds(&session->game) < 8)
        top = overlay_banner(overlay, top, INK_NAVY, 1, spawn_notice(session));
    if (!debug_name) return;
    char text[80];
    snprintf(text, sizeof text, "Debug drawing: %s", debug_name);
    overlay_banner(overlay, top, INK_NAVY, 1, text);
}
