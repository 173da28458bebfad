// Drives a session as a window would, with made-up input.
#ifndef APP_HARNESS_H
#define APP_HARNESS_H

#include "support/check.h"

#include "game/session.h"
#include "window/list.h"

#include <stdio.h>

#define FRAME (1.0f / 60)

typedef struct Harness {
    Session session;
    Input input;
} Harness;

static inline void open_game_with(Harness *harness, const Options *options) {
    thud_error error;
    harness->input = (Input){0};
    if (!session_start(&harness->session, options, &error)) fail_msg("%s", error.message);
}

// NULL is the built-in course.
static inline void open_game(Harness *harness, const char *path) {
    Options options = options_defaults();
    options.path = path;
    open_game_with(harness, &options);
}

static inline void pass_frame(Harness *harness, float seconds) {
    session_update(&harness->session, &harness->input, seconds);
    input_next_frame(&harness->input);
}

static inline void pass_seconds(Harness *harness, float seconds) {
    for (long i = 0; i < lroundf(seconds / FRAME); i++) pass_frame(harness, FRAME);
}

static inline void hold(Harness *harness, int button, float seconds) {
    input_set_button(&harness->input, button, true);
    pass_seconds(harness, seconds);
    input_set_button(&harness->input, button, false);
}

static inline void tap(Harness *harness, int button) { hold(harness, button, FRAME); }

static inline thud_world *world_of(const Harness *harness) { return harness->session.game.level.world; }

static inline thud_character_state player_of(const Harness *harness) {
    return thud_character_get_state(world_of(harness), harness->session.game.player);
}

static inline thud_body named(const Harness *harness, const char *name) {
    return thud_scene_find(harness->session.game.level.scene, name);
}

static inline void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

// A closed box as OBJ text, with its faces looking outwards or inwards.
static inline void print_box_facing(FILE *file, const char *name, thud_aabb box, bool inwards) {
    static const int faces[6][4] = {{0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    fprintf(file, "o %s\n", name);
    for (int i = 0; i < 8; i++)
        fprintf(file, "v %g %g %g\n", i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                i & 4 ? box.max.z : box.min.z);
    for (int i = 0; i < 6; i++)
        fprintf(file, "f %d %d %d %d\n", faces[i][0] - 8, faces[i][inwards ? 3 : 1] - 8, faces[i][2] - 8,
                faces[i][inwards ? 1 : 3] - 8);
}

static inline void print_block(FILE *file, const char *name, thud_aabb box) {
    print_box_facing(file, name, box, false);
}

static inline void print_room(FILE *file, const char *name, thud_aabb box) { print_box_facing(file, name, box, true); }

#endif
