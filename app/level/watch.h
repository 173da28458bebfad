// Notices when a level's files change, and remembers why the last reload failed.
#ifndef LEVEL_WATCH_H
#define LEVEL_WATCH_H

#include "level/level.h"
#include "render/overlay.h"

typedef struct Watch {
    uint64_t loaded, seen; // Hashes of the files' times and sizes.
    float since_look, since_load;
    bool reloaded;
    thud_error error; // THUD_OK unless the files are broken now.
} Watch;

Watch watch_start(const Level *level);
// True when it is time to load the level again: its files have changed, and are no longer being written.
bool watch_due(Watch *watch, const Level *level, float seconds);
// Call one of these after trying.
void watch_succeeded(Watch *watch, const Level *level);
void watch_failed(Watch *watch, const thud_error *error);
// Shows the error for as long as it stands, or briefly that all went well. Gives the y below it.
float watch_draw(const Watch *watch, Overlay *overlay, float top);

#endif
