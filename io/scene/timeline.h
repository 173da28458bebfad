// The moves and inputs of a scene, found by the world's step count alone.
#ifndef IO_SCENE_TIMELINE_H
#define IO_SCENE_TIMELINE_H

#include "base/common.h"

// What an entity is told before one step.
typedef struct Command {
    uint64_t period; // steps after which it comes again; zero for never
    uint64_t step;
    size_t entity;
    size_t order;              // in its list, which settles ties
    const thud_move_def *move; // NULL for a character's input
    float velocity[2];
    bool jump, crouch;
    bool sets_velocity, sets_crouch; // otherwise the last entry's holds
} Command;

// The commands that share a period, in order of step.
typedef struct Track {
    const Command *commands;
    size_t count;
} Track;

typedef struct Timeline {
    Command *commands;
    size_t command_count;
    Track *tracks;
    size_t track_count;
    bool *taken_over; // for each entity
} Timeline;

// Call once, when all the commands are in. False if memory runs out.
INTERNAL bool timeline_sort(Timeline *timeline, Arena *arena, size_t entity_count);
INTERNAL void timeline_play(const Timeline *timeline, const thud_entity *entities, thud_world *world);
INTERNAL thud_result command_apply(const Command *command, thud_world *world, thud_body body);

#endif
