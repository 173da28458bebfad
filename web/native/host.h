// What the package needs of WebAssembly besides the public calls. The generated bindings include it.
#ifndef WEB_HOST_H
#define WEB_HOST_H

#include "thud/thud.h"

#include <stdlib.h>
#include <time.h>

#define EXPORT(name) __attribute__((export_name(#name)))
#define IMPORT(name) __attribute__((import_module("host"), import_name(#name)))

IMPORT(before_step) void host_before_step(void);
IMPORT(line) void host_line(const thud_vec3 *ends, uint32_t colour);
IMPORT(seconds) double host_seconds(void);

// For timing stages. Emscripten's own needs its JavaScript.
int timespec_get(struct timespec *now, int base) {
    double seconds = host_seconds();
    now->tv_sec = (time_t)seconds;
    now->tv_nsec = (long)((seconds - (double)now->tv_sec) * 1e9);
    return base;
}

// Every failed call leaves its cause here, until JavaScript has thrown it.
static thud_error failure;

static void note_failure(void *context, const thud_error *error) {
    (void)context;
    failure = *error;
}

static void forward_before_step(void *context, thud_world *world) {
    (void)context;
    (void)world;
    host_before_step();
}

static void forward_line(void *context, thud_vec3 from, thud_vec3 to, uint32_t colour) {
    (void)context;
    host_line((thud_vec3[]){from, to}, colour);
}

EXPORT(failureAddress) thud_error *failure_address(void) { return &failure; }
EXPORT(lineFunction) uintptr_t line_function(void) { return (uintptr_t)forward_line; }
EXPORT(allocate) void *allocate(size_t size) { return malloc(size); }
EXPORT(release) void release(void *memory) { free(memory); }

EXPORT(createWorld) thud_world *create_world(thud_world_def *def) {
    def->on_error = note_failure;
    def->before_step = forward_before_step;
    return thud_world_create(def, &failure);
}

EXPORT(retainGeometry) void retain_geometry(thud_shape_kind kind, thud_geometry *geometry) {
    thud_shape_retain((thud_shape){.kind = kind, .geometry = geometry});
}

EXPORT(releaseGeometry) void release_geometry(thud_shape_kind kind, thud_geometry *geometry) {
    thud_shape_release(&(thud_shape){.kind = kind, .geometry = geometry});
}

EXPORT(eventCount) size_t event_count(const thud_world *world) { return thud_world_events(world).count; }
EXPORT(eventAddress) const thud_event *event_address(const thud_world *world, size_t index) {
    return thud_world_events(world).items + index;
}

#endif
