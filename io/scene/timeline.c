#include "scene/timeline.h"

static int compare_commands(const void *first, const void *second) {
    const Command *a = first, *b = second;
    if (a->period != b->period) return a->period < b->period ? -1 : 1;
    if (a->step != b->step) return a->step < b->step ? -1 : 1;
    if (a->entity != b->entity) return a->entity < b->entity ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

// Writes what still holds into each input, so that playing one needs no memory of those before it. A repeat starts
// from the same empty input as the first round.
static bool hold_inputs(Timeline *timeline, size_t entity_count) {
    const Command **latest = calloc(entity_count + 1, sizeof(const Command *));
    if (!latest) return false;
    for (size_t i = 0; i < timeline->command_count; i++) {
        Command *command = &timeline->commands[i];
        const Command *before = latest[command->entity];
        if (before && !command->sets_velocity) memcpy(command->velocity, before->velocity, sizeof command->velocity);
        if (before && !command->sets_crouch) command->crouch = before->crouch;
        latest[command->entity] = command;
    }
    free(latest);
    return true;
}

static bool starts_track(const Command *commands, size_t i) {
    return i == 0 || commands[i].period != commands[i - 1].period;
}

bool timeline_sort(Timeline *timeline, Arena *arena, size_t entity_count) {
    qsort(timeline->commands, timeline->command_count, sizeof(Command), compare_commands);
    size_t count = 0;
    for (size_t i = 0; i < timeline->command_count; i++) count += starts_track(timeline->commands, i);
    timeline->tracks = arena_allocate(arena, count, sizeof(Track));
    timeline->taken_over = arena_allocate(arena, entity_count, sizeof(bool));
    if (!timeline->tracks || !timeline->taken_over) return false;
    for (size_t i = 0; i < timeline->command_count; i++) {
        if (starts_track(timeline->commands, i))
            timeline->tracks[timeline->track_count++].commands = &timeline->commands[i];
        timeline->tracks[timeline->track_count - 1].count++;
    }
    return hold_inputs(timeline, entity_count);
}

thud_result command_apply(const Command *command, thud_world *world, thud_body body) {
    if (command->move) return thud_move_start(world, body, command->move);
    thud_input input = {
        .move = {command->velocity[0], 0, command->velocity[1]}, .jump = command->jump, .crouch = command->crouch};
    return thud_character_steer(world, (thud_character){body}, input);
}

static size_t first_command_from(const Track *track, uint64_t step) {
    size_t low = 0, high = track->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (track->commands[middle].step < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void timeline_play(const Timeline *timeline, const thud_entity *entities, thud_world *world) {
    uint64_t steps = thud_world_step_count(world);
    for (size_t t = 0; t < timeline->track_count; t++) {
        const Track *track = &timeline->tracks[t];
        uint64_t period = track->commands->period, step = period ? steps % period : steps;
        for (size_t i = first_command_from(track, step); i < track->count && track->commands[i].step == step; i++) {
            const Command *command = &track->commands[i];
            thud_body body = entities[command->entity].body;
            if (!timeline->taken_over[command->entity] && thud_body_exists(world, body))
                command_apply(command, world, body);
        }
    }
}
