// The moves, inputs and explosions of a scene, found by the world's step count alone.
#ifndef IO_SCENE_TIMELINE_H
#define IO_SCENE_TIMELINE_H

#include "base/common.h"

typedef enum CommandKind { COMMAND_MOVE, COMMAND_WALK, COMMAND_DRIVE, COMMAND_EXPLODE } CommandKind;

#define NO_ENTITY SIZE_MAX

// What happens before one step. An input is whole: what holds from earlier ones is written into it, so that playing
// it needs no memory of them.
typedef struct Command {
    uint64_t period; // steps after which it comes again; zero for never
    uint64_t step;
    size_t entity; // or NO_ENTITY
    size_t order;  // in its list, which settles ties
    CommandKind kind;
    union {
        const thud_move_def *move;
        thud_input walk;
        thud_vehicle_input drive;
        thud_explosion_def explosion;
    };
} Command;

// The commands that share a period, in order of step.
typedef struct Track {
    const Command *commands;
    size_t count;
} Track;

typedef struct Timeline {
    ARRAY(Command) commands;
    Track *tracks;
    size_t track_count;
    bool *taken_over; // for each entity
} Timeline;

// By period, step, entity and order, for qsort().
INTERNAL int compare_commands(const void *first, const void *second);
// Call once, when all the commands are in. False if memory runs out.
INTERNAL bool timeline_sort(Timeline *timeline, Arena *arena, size_t entity_count);
INTERNAL void timeline_play(const Timeline *timeline, const thud_entity *entities, thud_world *world);
INTERNAL thud_result command_apply(const Command *command, thud_world *world, thud_body body);

#endif
