// "Did you mean": spelling suggestions for messages.
#ifndef IO_BASE_SUGGEST_H
#define IO_BASE_SUGGEST_H

#include "base/common.h"

// Keeps the nearest of the words that it is shown to one that was misspelt.
typedef struct Suggestion {
    const char *typed;
    const char *best; // NULL until one is near enough
    size_t distance;
} Suggestion;

INTERNAL void suggestion_consider(Suggestion *suggestion, const char *word);

#endif
