// The testbed: a scene to orbit, pause, step and pull about. Like the game, it needs only input and a picture to fill.
#ifndef VIEW_TESTBED_H
#define VIEW_TESTBED_H

#include "command/options.h"
#include "level/scenery.h"
#include "level/watch.h"
#include "view/drag.h"
#include "window/input.h"

#define MAX_STAGES 24

typedef struct Orbit {
    thud_vec3 target;
    float yaw, pitch, distance;
} Orbit;

// A key that switches one kind of debug drawing.
typedef struct DrawSwitch {
    int key;
    const char *key_name, *name;
    uint32_t flags;
} DrawSwitch;

extern const DrawSwitch draw_switches[6];

typedef struct Testbed {
    Level level;
    Watch watch;
    Scenery scenery;
    Picture picture;
    Orbit orbit;
    Drag drag;
    float seconds;
    bool paused, slow, hide_panels;
    uint32_t draw_flags;
    thud_stage stages[MAX_STAGES]; // Averaged over the last moments, so that they can be read.
    size_t stage_count;
    char warning[400]; // About the level, or empty.
} Testbed;

// On failure there is nothing to free.
bool testbed_start(Testbed *testbed, const Options *options, thud_error *error);
void testbed_free(Testbed *testbed);
void testbed_update(Testbed *testbed, const Input *input, float seconds);
// Fills testbed->picture for a frame of this many pixels.
void testbed_draw(Testbed *testbed, int width, int height);

#endif
