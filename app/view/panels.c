#include "view/panels.h"

#include "window/list.h"

#include <stdio.h>
#include <string.h>

#define EDGE 16.0f
#define PADDING 16.0f
#define FIGURES_WIDTH 250.0f
#define KEYS_WIDTH 210.0f
#define ROW 20.0f
#define KEY_ROW 24.0f

static const TextStyle label_style = {.size = 10.5f, .colour = INK_PALE};

static float figure(Overlay *overlay, float y, const char *label, const char *value) {
    overlay_text(overlay, EDGE + PADDING, y, label_style, label);
    overlay_text(overlay, EDGE + FIGURES_WIDTH - PADDING, y, (TextStyle){.size = 10.5f, INK_WHITE, ALIGN_RIGHT}, value);
    return y + ROW;
}

static float count_figure(Overlay *overlay, float y, const char *label, uint64_t count) {
    char value[24];
    snprintf(value, sizeof value, "%llu", (unsigned long long)count);
    return figure(overlay, y, label, value);
}

static float time_figure(Overlay *overlay, float y, const char *label, double seconds, double total) {
    char value[32];
    snprintf(value, sizeof value, "%.3f ms", seconds * 1000);
    float fraction = total > 0 ? (float)(seconds / total) : 0;
    overlay_panel(overlay, (Area){EDGE + PADDING - 6, y - 9, 4 + fraction * (FIGURES_WIDTH - 2 * PADDING + 8), 18}, 2,
                  INK_GOLD, 0.3f);
    return figure(overlay, y, label, value);
}

static void draw_figures(const Testbed *testbed, Overlay *overlay) {
    const char *path = testbed->level.source.path, *slash = strrchr(path, '/');
    thud_stats stats = thud_world_stats(testbed->level.world);
    float height = 2 * PADDING + 36 + ROW * (float)(testbed->stage_count + 8), y = EDGE + PADDING + 10;
    overlay_panel(overlay, (Area){EDGE, EDGE, FIGURES_WIDTH, height}, 14, INK_NAVY, 0.8f);
    char text[32];
    snprintf(text, sizeof text, "%.16s", slash ? slash + 1 : path);
    overlay_text(overlay, EDGE + PADDING, y, (TextStyle){16, INK_GOLD, .bold = true}, text);
    y = count_figure(overlay, y + 30, "step", thud_world_step_count(testbed->level.world));
    y = count_figure(overlay, y, "bodies", stats.bodies);
    y = count_figure(overlay, y, "awake", stats.awake);
    y = count_figure(overlay, y, "contacts", stats.contacts);
    y = count_figure(overlay, y, "joints", stats.joints);
    y = count_figure(overlay, y, "threads", stats.threads);
    y = figure(overlay, y, "instructions", thud_simd_name(stats.simd)) + 8;
    double total = 0;
    for (size_t i = 0; i < testbed->stage_count; i++) total += testbed->stages[i].seconds;
    for (size_t i = 0; i < testbed->stage_count; i++)
        y = time_figure(overlay, y, testbed->stages[i].name, testbed->stages[i].seconds, total);
    time_figure(overlay, y, "whole step", total, total);
}

static float key_row(Overlay *overlay, float y, const char *key, const char *action, bool on) {
    float x = overlay->width - EDGE - KEYS_WIDTH + PADDING;
    overlay_key(overlay, x, y, 9, key);
    overlay_text(overlay, x + 76, y, on ? (TextStyle){10.5f, INK_GOLD, .bold = true} : label_style, action);
    return y + KEY_ROW;
}

static void draw_keys(const Testbed *testbed, Overlay *overlay) {
    Area area = {overlay->width - EDGE - KEYS_WIDTH, EDGE, KEYS_WIDTH, 2 * PADDING + 10 + 15 * KEY_ROW};
    overlay_panel(overlay, area, 14, INK_NAVY, 0.8f);
    float y = key_row(overlay, EDGE + PADDING + 9, "Drag", "pull or orbit", testbed->drag.joint.id != 0);
    y = key_row(overlay, y, "Shift", "and drag: pan", false);
    y = key_row(overlay, y, "Wheel", "zoom", false);
    y = key_row(overlay, y, "Space", "pause", testbed->paused);
    y = key_row(overlay, y, "S", "single step", false);
    y = key_row(overlay, y, "T", "slow motion", testbed->slow);
    y = key_row(overlay, y, "R", "restart", false);
    y = key_row(overlay, y, "1-7", "other scenes", false);
    y = key_row(overlay, y, "H", "hide panels", false) + 12;
    for (const DrawSwitch *each = draw_switches; each < draw_switches + COUNT_OF(draw_switches); each++)
        y = key_row(overlay, y, each->key_name, each->name, (testbed->draw_flags & each->flags) != 0);
}

void panels_draw(const Testbed *testbed, Overlay *overlay) {
    draw_figures(testbed, overlay);
    draw_keys(testbed, overlay);
}
