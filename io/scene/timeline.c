#include "scene/timeline.h"

int compare_commands(const void *first, const void *second) {
    const Command *a = first, *b = second;
    if (a->period != b->period) return a->period < b->period ? -1 : 1;
    if (a->step != b->step) return a->step < b->step ? -1 : 1;
    if (a->entity != b->entity) return a->entity < b->entity ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static bool starts_track(const Command *commands, size_t i) {
    return i == 0 || commands[i].period != commands[i - 1].period;
}

bool timeline_sort(Timeline *timeline, Arena *arena, size_t entity_count) {
    if (timeline->commands.count)
        qsort(timeline->commands.items, timeline->commands.count, sizeof(Command), compare_commands);
    size_t count = 0;
    for (size_t i = 0; i < timeline->commands.count; i++) count += starts_track(timeline->commands.items, i);
    timeline->tracks = arena_allocate(arena, count, sizeof(Track));
    timeline->taken_over = arena_allocate(arena, entity_count, sizeof(bool));
    if (!timeline->tracks || !timeline->taken_over) return false;
    for (size_t i = 0; i < timeline->commands.count; i++) {
        if (starts_track(timeline->commands.items, i))
            timeline->tracks[timeline->track_count++].commands = &timeline->commands.items[i];
        timeline->tracks[timeline->track_count - 1].count++;
    }
    return true;
}

thud_result command_apply(const Command *command, thud_world *world, thud_body body) {
    switch (command->kind) {
    case COMMAND_MOVE:
        return thud_move_start(world, body, command->move);
    case COMMAND_WALK:
        return thud_character_steer(world, (thud_character){body}, command->walk);
    case COMMAND_DRIVE:
        return thud_vehicle_exists(world, (thud_vehicle){body})
                   ? thud_vehicle_set_input(world, (thud_vehicle){body}, &command->drive)
                   : THUD_OK;
    case COMMAND_EXPLODE:
        break;
    }
    thud_explosion_def explosion = command->explosion;
    if (!thud_body_exists(world, explosion.ignore)) explosion.ignore = (thud_body){0};
    return thud_world_explode(world, &explosion, NULL, 0, NULL);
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
            thud_body body = command->entity == NO_ENTITY ? (thud_body){0} : entities[command->entity].body;
            if (!body.id || (!timeline->taken_over[command->entity] && thud_body_exists(world, body)))
                command_apply(command, world, body);
        }
    }
}
