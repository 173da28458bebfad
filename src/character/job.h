// Opening and closing one move of one character.
#ifndef CHARACTER_JOB_H
#define CHARACTER_JOB_H

#include "character/move/context.h"

typedef struct CharacterJob {
    Characters *characters;
    Space *space;
    const Step *step;
    const IslandLink *islands;
} CharacterJob;

// For looking round, with no move.
INTERNAL void open_context(MoveContext *ctx, const CharacterJob *job, uint32_t slot, uint32_t worker);
INTERNAL void begin_move(MoveContext *ctx, const CharacterJob *job, uint32_t slot, uint32_t worker);
// A move that ran out of memory may have missed something, so it is taken back, and this gives false.
INTERNAL bool end_move(MoveContext *ctx);
// The same for one of the parts of a step.
INTERNAL void finish_in_step(MoveContext *ctx);
// Leaves a crush for a later part of the step to judge.
INTERNAL void keep_crusher(MoveContext *ctx);

#endif
