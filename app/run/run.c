#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "run/run.h"

#include "command/commands.h"
#include "command/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Prints every state but the last, which waits until the save is written.
static thud_result run_steps(const thud_scene *scene, const Options *options, double *seconds) {
    thud_world *world = thud_scene_world(scene);
    Progress progress = progress_start();
    thud_result result = THUD_OK;
    for (uint64_t done = 1; done <= options->steps && result == THUD_OK && !ferror(stdout); done++) {
        double before = seconds_now();
        result = thud_world_step(world);
        double after = seconds_now();
        *seconds += after - before;
        if (options->every && thud_world_step_count(world) % options->every == 0 && done < options->steps) {
            progress_yield(&progress);
            print_state(scene, options->contacts);
        }
        progress_update(&progress, done, options->steps, after);
    }
    progress_erase(&progress);
    return result;
}

// A long run should not end in the news that its save has nowhere to go.
static int check_save_path(const char *path) {
    struct stat status;
    if (!stat(path, &status) && (status.st_mode & S_IFMT) == S_IFDIR)
        return report("%s: cannot write the file: this is a folder", path);
    char folder[4096] = ".";
    const char *slash = strrchr(path, '/');
    if (slash) (void)snprintf(folder, sizeof folder, "%.*s.", (int)(slash - path + 1), path);
    return stat(folder, &status) ? report("%s: cannot write the file: %s", path, strerror(errno)) : 0;
}

// Such as `--save scene.json`. Windows numbers no files, so there only the same spelling is noticed.
static int check_save_spares_inputs(const thud_scene *scene, const char *path) {
    struct stat save, input;
    if (stat(path, &save)) return 0;
    const char *file;
    for (size_t i = 0; (file = thud_scene_file(scene, i)); i++)
        if (!strcmp(file, path) ||
            (save.st_ino && !stat(file, &input) && input.st_ino == save.st_ino && input.st_dev == save.st_dev))
            return report("%s: --save would write over this file of the scene: give the save a name of its own", path);
    return 0;
}

static int run_scene(const thud_scene *scene, const Options *options) {
    thud_world *world = thud_scene_world(scene);
    thud_error error;
    if (options->save && check_save_spares_inputs(scene, options->save)) return EXIT_BAD_INPUT;
    if (options->load && thud_world_load_file(world, options->load, &error) != THUD_OK) return report_error(&error);
    if (options->contacts) thud_world_set_events(world, THUD_EVENT_BEGIN | THUD_EVENT_STAY | THUD_EVENT_END);
    double seconds = 0;
    if (run_steps(scene, options, &seconds) != THUD_OK) {
        error = thud_world_error(world);
        report("%s: %s", options->path, error.message);
        return EXIT_FAILURE;
    }
    if (!ferror(stdout)) {
        if (options->save && thud_world_save_file(world, options->save, &error) != THUD_OK) return report_error(&error);
        print_state(scene, options->contacts);
        print_summary(world, seconds);
    }
    return finish_output();
}

int run_command(const Options *options) {
    if (!options->path) return report("run needs a scene file: thud run SCENE --steps N");
    if (!options->has_steps) return report("run needs --steps N: how many steps to simulate");
    if (!thud_simd_supported(options->simd))
        return report("--simd is \"%s\", which this processor lacks", thud_simd_name(options->simd));
    if (options->save && check_save_path(options->save)) return EXIT_BAD_INPUT;

    thud_world_def def = thud_world_defaults();
    def.threads = options->threads;
    def.simd = options->simd;
    // Only --contacts reads events, here or in a later run that loads the save.
    if (!options->save) def.events = 0;
    thud_error error;
    thud_scene *scene = thud_scene_load(options->path, &def, &error);
    if (!scene) return report_error(&error);
    int status = run_scene(scene, options);
    thud_scene_destroy(scene);
    return status;
}
