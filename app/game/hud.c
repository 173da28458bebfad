#include "game/hud.h"

#include "window/list.h"
#include "window/numbers.h"

#include <stdio.h>

#define MARGIN 24.0f
#define PANEL_OPACITY 0.62f

static const struct {
    const char *key, *pad, *action;
} bindings[] = {{"WASD", "L stick", "walk"}, {"Space", "A", "jump"},   {"Shift", "LB", "sprint"},
                {"C", "B", "crouch"},        {"Click", "RT", "throw"}, {"R", "LT", "rewind"},
                {"G", "Back", "debug"},      {"Esc", "Start", "pause"}};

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

static void draw_hint(const Session *session, const Gem *next, Overlay *overlay, float top) {
    if (session->bot_plays) {
        overlay_banner(overlay, top, INK_NAVY, 1, "The bot is playing. Walk or jump to take over.");
    } else if (session->effects.fall_flash > 0 && next) {
        overlay_banner(overlay, top, INK_NAVY, smoothstep(0, 0.1f, session->effects.fall_flash),
                       session->prefers_gamepad ? "Fell? Hold LT to rewind time." : "Fell? Hold R to rewind time.");
    } else if (next) {
        const char *hint = thud_property_text(next->actor->properties, "hint", NULL);
        if (session->prefers_gamepad) hint = thud_property_text(next->actor->properties, "gamepad_hint", hint);
        float near = smoothstep(14, 12, distance_between(next->position, session->picture.camera.position));
        if (hint) overlay_banner(overlay, top, INK_NAVY, near * (1 - session->effects.gem_flash), hint);
    }
}

// A row along the bottom, centred on x.
static void draw_bindings(const Session *session, Overlay *overlay, float x) {
    const float size = 10.5f, gap = 7, space = 15;
    TextStyle style = {.size = size + 1, .colour = INK_WHITE};
    size_t first = arrlenu(overlay->quads);
    float width = 0, y = overlay->height - 32;
    overlay_panel(overlay, (Area){-12, y - 19, 0, 38}, 12, INK_NAVY, PANEL_OPACITY);
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        width +=
            overlay_key(overlay, width, y, size, session->prefers_gamepad ? bindings[i].pad : bindings[i].key) + gap;
        width += overlay_text(overlay, width, y, style, bindings[i].action) + space;
    }
    overlay->quads[first].area.width = width - space + 24;
    for (size_t i = first; i < arrlenu(overlay->quads); i++) overlay->quads[i].area.x += x - (width - space) / 2;
}

static void draw_playing(Session *session) {
    Overlay *overlay = &session->picture.overlay;
    const Gem *next = game_next_gem(&session->game);
    float x = overlay->width / 2, y = overlay->height / 2;
    overlay_panel(overlay, (Area){x - 3.5f, y - 3.5f, 7, 7}, 3.5f, INK_NAVY, 0.35f);
    overlay_panel(overlay, (Area){x - 2, y - 2, 4, 4}, 2, INK_WHITE, 0.9f);
    bool learning = game_seconds(&session->game) < 15 && !session->bot_plays;
    if (next) draw_score(session, overlay);
    if (next && session->glide == 1) draw_pointer(next, &session->picture);
    if (session->picture.rewinding > 0)
        draw_rewinding(session, overlay);
    else
        draw_hint(session, next, overlay, overlay->height - (learning ? 112 : 72));
    if (learning) draw_bindings(session, overlay, x);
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
    if (session->stage != STAGE_WON) draw_bindings(session, overlay, overlay->width / 2);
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
    if (!debug_name) return;
    char text[80];
    snprintf(text, sizeof text, "Debug drawing: %s", debug_name);
    overlay_banner(overlay, top, INK_NAVY, 1, text);
}
