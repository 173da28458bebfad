// Text as editors save it, and as terminals may be shown it.
#ifndef IO_BASE_TEXT_H
#define IO_BASE_TEXT_H

#include "base/file.h"

// Turns UTF-16, with or without a byte-order mark, into UTF-8, and drops UTF-8's own mark.
INTERNAL bool text_decode(Bytes *text, const char *path, thud_error *error);

// Keeps the nearest of the words that it is shown to one that was misspelt.
typedef struct Guess {
    const char *typed;
    const char *best; // NULL until one is near enough
    size_t distance;
} Guess;

INTERNAL void guess_consider(Guess *guess, const char *word);

#endif
