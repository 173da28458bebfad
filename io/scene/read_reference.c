// A name that stands for a body.
#include "base/suggest.h"
#include "scene/scene.h"

bool read_reference(const thud_scene *scene, const Value *name, thud_body *body) {
    Suggestion suggestion = {0};
    if (!value_read_text(name, &suggestion.typed)) return false;
    *body = thud_scene_find(scene, suggestion.typed);
    if (body->id) return true;
    for (size_t i = 0; i < scene->entities.count; i++)
        if (scene->entities.items[i].name) suggestion_consider(&suggestion, scene->entities.items[i].name);
    if (!suggestion.best) return value_fail(name, " is \"%.100s\", but no body has that name", suggestion.typed);
    return value_fail(name, " is \"%s\", but no body has that name; did you mean \"%s\"?", suggestion.typed,
                      suggestion.best);
}
