// Takes a row of places through a number of turns. Odd places have the even turns and even places the odd ones, and
// each turn needs the one before it at the places on both sides. Any order that keeps to that gives the same result.
#ifndef BASE_WAVEFRONT_H
#define BASE_WAVEFRONT_H

#include "base/tasks.h"

// The most turns of one sweep, for which as many places must fit the cache. It is a whole step of four substeps.
enum { BAND_TURNS = 10 };

typedef void (*TakeTurn)(void *context, uint32_t place, uint32_t turn, uint32_t worker);

typedef struct Wavefront {
    Tasks *tasks; // NULL to stay on the caller's thread
    TakeTurn take;
    void *context;
    uint32_t places;
    bool backwards; // it starts from the last place
} Wavefront;

// The turns from `first` up to `end`.
INTERNAL void run_wavefront(const Wavefront *wave, uint32_t first, uint32_t end);

#endif
