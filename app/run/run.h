// `thud run`: simulates a scene without a window, and prints JSON Lines.
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include <thud/io.h>

void print_state(const thud_scene *scene, bool contacts);
void print_summary(const thud_world *world, double seconds);

// A bar on standard error, if that is a terminal and the run takes long.
typedef struct Progress {
    double started, drawn;
    bool wanted, showing;
} Progress;

double seconds_now(void);
Progress progress_start(void);
void progress_update(Progress *progress, uint64_t done, uint64_t total, double now);
void progress_erase(Progress *progress);
// Makes way for a line on standard output, if that is a terminal too.
void progress_yield(Progress *progress);

#endif
