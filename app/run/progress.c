#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#include "run/run.h"

#include <stdio.h>
#include <time.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

enum { BAR_WIDTH = 30, LINE_WIDTH = 72, STANDARD_OUTPUT = 1, STANDARD_ERROR = 2 };
static const double QUIET_SECONDS = 0.5, REDRAW_SECONDS = 0.1;

double seconds_now(void) {
    struct timespec now;
#ifdef CLOCK_MONOTONIC
    clock_gettime(CLOCK_MONOTONIC, &now);
#else
    (void)timespec_get(&now, TIME_UTC);
#endif
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

Progress progress_start(void) { return (Progress){.started = seconds_now(), .wanted = isatty(STANDARD_ERROR)}; }

void progress_update(Progress *progress, uint64_t done, uint64_t total, double now) {
    double elapsed = now - progress->started;
    if (!progress->wanted || elapsed < QUIET_SECONDS || now - progress->drawn < REDRAW_SECONDS) return;
    double fraction = (double)done / (double)total;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i < (int)(fraction * BAR_WIDTH) ? '#' : '.';
    (void)fprintf(stderr, "\r[%s] %3d%%, %.0f s left    ", bar, (int)(100 * fraction), elapsed / fraction - elapsed);
    progress->drawn = now;
    progress->showing = true;
}

void progress_erase(Progress *progress) {
    if (progress->showing) (void)fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    progress->showing = false;
}

void progress_yield(Progress *progress) {
    if (progress->showing && isatty(STANDARD_OUTPUT)) progress_erase(progress);
}
