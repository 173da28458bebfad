// Text files that the build puts inside the command: the shaders and the scenes.
#ifndef WINDOW_EMBEDDED_H
#define WINDOW_EMBEDDED_H

typedef struct EmbeddedFile {
    const char *name; // Without its folder.
    const char *text;
} EmbeddedFile;

// Ends with a NULL name.
extern const EmbeddedFile embedded_files[];

// The text of the file with this name, or NULL.
const char *embedded_text(const char *name);

#endif
