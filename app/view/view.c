// `thud view`: the testbed in a window, or as a picture.
#include "command/commands.h"
#include "command/report.h"
#include "view/testbed.h"
#include "window/screenshot.h"
#include "window/window.h"

#include <stdio.h>
#include <stdlib.h>

static bool view_in_window(Testbed *testbed, const Options *options) {
    AppWindow window;
    thud_error error;
    if (!window_open(&window, options, &error)) {
        fprintf(stderr, "thud: %s: use --picture FILE to draw without one.\n", error.message);
        return false;
    }
    while (window_next_frame(&window) && !window.input.pressed[GLFW_KEY_ESCAPE]) {
        testbed_update(testbed, &window.input, window.seconds);
        testbed_draw(testbed, window.width, window.height);
        char name[80], title[sizeof window.title];
        int length =
            snprintf(title, sizeof title, "Thud: %s", thud_printable(testbed->level.source.path, name, sizeof name));
        if (testbed->paused)
            snprintf(title + length, sizeof title - (size_t)length, ", paused at step %llu",
                     (unsigned long long)thud_world_step_count(testbed->level.world));
        window_show(&window, &testbed->picture, title, false);
    }
    window_close(&window);
    return true;
}

int view_command(const Options *options) {
    Testbed testbed;
    thud_error error;
    if (!testbed_start(&testbed, options, &error)) return report_error(&error);
    bool went_well = options->picture ? screenshot_save(&testbed.picture, options, options->picture)
                                      : view_in_window(&testbed, options);
    testbed_free(&testbed);
    return went_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
