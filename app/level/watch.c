#include "level/watch.h"

#include "window/numbers.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

// In seconds.
#define LOOK_EVERY 0.2f
#define RETRY_EVERY 3.0f // A broken level may be waiting for a file that we don't know to watch.
#define BANNER_SECONDS 2.0f

static uint64_t nanoseconds_of(const struct stat *status) {
#if defined(__APPLE__)
    return (uint64_t)status->st_mtimespec.tv_nsec;
#elif defined(_WIN32)
    (void)status;
    return 0;
#else
    return (uint64_t)status->st_mtim.tv_nsec;
#endif
}

static uint64_t hash_files(const Level *level) {
    const uint64_t prime = 1099511628211U;
    uint64_t hash = 0;
    const char *path;
    for (size_t i = 0; (path = level_file(level, i)) != NULL; i++) {
        struct stat status;
        hash *= prime;
        if (stat(path, &status) != 0) continue;
        hash += ((uint64_t)status.st_mtime * prime + nanoseconds_of(&status)) * prime + (uint64_t)status.st_size;
    }
    return hash;
}

Watch watch_start(const Level *level) {
    uint64_t hash = hash_files(level);
    return (Watch){.loaded = hash, .seen = hash};
}

bool watch_due(Watch *watch, const Level *level, float seconds) {
    watch->since_load += seconds;
    watch->since_look += seconds;
    if (watch->since_look < LOOK_EVERY) return false;
    watch->since_look = 0;
    uint64_t before = watch->seen;
    watch->seen = hash_files(level);
    bool retry = watch->error.code != THUD_OK && watch->since_load > RETRY_EVERY;
    return watch->seen == before && (watch->seen != watch->loaded || retry);
}

void watch_succeeded(Watch *watch, const Level *level) {
    *watch = watch_start(level);
    watch->reloaded = true;
}

void watch_failed(Watch *watch, const thud_error *error) {
    if (strcmp(error->message, watch->error.message) != 0) fprintf(stderr, "thud: %s\n", error->message);
    watch->error = *error;
    watch->loaded = watch->seen;
    watch->since_load = 0;
}

float watch_draw(const Watch *watch, Overlay *overlay, float top) {
    if (watch->error.code != THUD_OK) {
        char text[sizeof watch->error.message + 40];
        snprintf(text, sizeof text, "Keeping the old level. %s", watch->error.message);
        return overlay_banner(overlay, top, INK_RED, 1, text);
    }
    if (!watch->reloaded || watch->since_load > BANNER_SECONDS) return top;
    return overlay_banner(overlay, top, INK_NAVY, smoothstep(BANNER_SECONDS, BANNER_SECONDS / 2, watch->since_load),
                          "Reloaded");
}
