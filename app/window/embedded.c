#include "window/embedded.h"

#include <string.h>

const char *embedded_text(const char *name) {
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (strcmp(file->name, name) == 0) return file->text;
    return NULL;
}
