// A scene's text as JSON.
#ifndef IO_SCENE_DOCUMENT_H
#define IO_SCENE_DOCUMENT_H

#include "base/file.h"

#include <jansson.h>

// Accepts UTF-16, comments and trailing commas, and changes `text` to do so. Every number comes out as a real.
INTERNAL json_t *document_parse(Bytes *text, const char *path, thud_error *error);
INTERNAL void document_release(json_t *json);
// The same for equal values, whatever the order of their keys. Saves hold it, so it must never change.
INTERNAL uint64_t document_hash(json_t *json);

#endif
