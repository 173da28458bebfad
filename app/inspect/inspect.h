// `thud inspect`: what a file holds, and what Thud makes of it. It is gathered as JSON, and the text is printed from
// that.
#ifndef INSPECT_INSPECT_H
#define INSPECT_INSPECT_H

#include <jansson.h>
#include <thud/io.h>

// Each gives NULL if memory runs out. docs/inspect.md has the keys.
json_t *describe_model(const thud_model *model);
json_t *describe_bodies(const thud_scene *scene);
json_t *describe_joints(const thud_scene *scene);
// A JSON string, with any bytes that are not UTF-8 escaped; JSON's null for NULL.
json_t *describe_text(const char *text);
// Appends an item, taking its reference. On failure it frees the list and gives NULL, and a NULL list stays so.
json_t *appended(json_t *list, json_t *item);

void print_description(const json_t *description);

#endif
