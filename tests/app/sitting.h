// Drives a session as a window would, with made-up input.
#ifndef APP_SITTING_H
#define APP_SITTING_H

#include "support/check.h"

#include "game/session.h"
#include "window/list.h"

#include <stdio.h>

#define FRAME (1.0f / 60)

typedef struct Sitting {
    Session session;
    Input input;
} Sitting;

static inline void sit_with(Sitting *sitting, const WindowOptions *options) {
    thud_error error;
    sitting->input = (Input){0};
    if (!session_start(&sitting->session, options, &error)) fail_msg("%s", error.message);
}

// NULL is the built-in course.
static inline void sit(Sitting *sitting, const char *path) {
    WindowOptions options = window_options_defaults();
    options.source.path = path;
    sit_with(sitting, &options);
}

static inline void pass_frame(Sitting *sitting, float seconds) {
    session_update(&sitting->session, &sitting->input, seconds);
    input_next_frame(&sitting->input);
}

static inline void pass_seconds(Sitting *sitting, float seconds) {
    for (long i = 0; i < lroundf(seconds / FRAME); i++) pass_frame(sitting, FRAME);
}

static inline void hold(Sitting *sitting, int button, float seconds) {
    input_set_button(&sitting->input, button, true);
    pass_seconds(sitting, seconds);
    input_set_button(&sitting->input, button, false);
}

static inline void tap(Sitting *sitting, int button) { hold(sitting, button, FRAME); }

static inline thud_world *world_of(const Sitting *sitting) { return sitting->session.game.level.world; }

static inline thud_character_state player_of(const Sitting *sitting) {
    return thud_character_get_state(world_of(sitting), sitting->session.game.player);
}

static inline thud_body named(const Sitting *sitting, const char *name) {
    return thud_scene_find(sitting->session.game.level.scene, name);
}

static inline void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

#endif
