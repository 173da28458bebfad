#include "inspect/inspect.h"

#include "command/commands.h"
#include "command/measure.h"
#include "command/open.h"
#include "command/report.h"

#include <stdio.h>
#include <stdlib.h>

// Without a scene, `lone` is a model of which no level could be made.
static json_t *describe(const Options *options, const thud_scene *scene, const thud_model *lone) {
    json_t *models = json_array(), *warnings = json_array();
    const thud_model *first = scene ? thud_scene_model(scene, 0) : lone, *model = first;
    for (size_t i = 1; model; model = scene ? thud_scene_model(scene, i++) : NULL)
        models = appended(models, describe_model(model));
    const char *warning;
    for (size_t i = 0; (warning = scene ? thud_scene_warning(scene, i) : thud_model_warning(lone, i)) != NULL; i++)
        warnings = appended(warnings, describe_text(warning));
    char advice[400];
    if (first && !is_scene_file(options->path) && size_advice(first, options->model.scale, advice, sizeof advice))
        warnings = appended(warnings, describe_text(advice));
    return json_pack("{so so so so so}", "file", describe_text(options->path), "models", models, "bodies",
                     scene ? describe_bodies(scene) : json_array(), "joints",
                     scene ? describe_joints(scene) : json_array(), "warnings", warnings);
}

static int print(const Options *options, json_t *description) {
    if (!description) {
        report("%s: out of memory", options->path);
        return EXIT_FAILURE;
    }
    if (options->json) {
        // In ASCII, so that no name can drive a terminal.
        (void)json_dumpf(description, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
        putchar('\n');
    } else {
        print_description(description);
    }
    json_decref(description);
    return finish_output();
}

int inspect_command(const Options *options) {
    if (!options->path) return report("inspect needs a model or a scene: thud inspect FILE");
    thud_error error;
    thud_scene *scene = open_scene(options->path, NULL, &options->model, NULL, &error);
    // If the fault is in one node's name or properties, the list of nodes helps to find it.
    thud_model *lone =
        scene || is_scene_file(options->path) ? NULL : thud_model_load(options->path, &options->model, NULL);
    int status = scene || lone ? print(options, describe(options, scene, lone)) : 0;
    if (!scene) status = report_error(&error);
    thud_model_destroy(lone);
    thud_scene_destroy(scene);
    return status;
}
