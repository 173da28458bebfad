#include "scene/timeline.h"

static int compare_cues(const void *first, const void *second) {
    const Cue *a = first, *b = second;
    if (a->period != b->period) return a->period < b->period ? -1 : 1;
    if (a->step != b->step) return a->step < b->step ? -1 : 1;
    if (a->entity != b->entity) return a->entity < b->entity ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

// Writes what still holds into each input, so that playing one needs no memory of those before it. A repeat starts
// from the same empty input as the first round.
static bool hold_inputs(Timeline *timeline, size_t entity_count) {
    const Cue **latest = calloc(entity_count + 1, sizeof(const Cue *));
    if (!latest) return false;
    for (size_t i = 0; i < timeline->cue_count; i++) {
        Cue *cue = &timeline->cues[i];
        const Cue *before = latest[cue->entity];
        if (before && !cue->sets_wish) memcpy(cue->wish, before->wish, sizeof cue->wish);
        if (before && !cue->sets_crouch) cue->crouch = before->crouch;
        latest[cue->entity] = cue;
    }
    free(latest);
    return true;
}

static bool starts_track(const Cue *cues, size_t i) { return i == 0 || cues[i].period != cues[i - 1].period; }

bool timeline_arrange(Timeline *timeline, Arena *arena, size_t entity_count) {
    qsort(timeline->cues, timeline->cue_count, sizeof(Cue), compare_cues);
    size_t count = 0;
    for (size_t i = 0; i < timeline->cue_count; i++) count += starts_track(timeline->cues, i);
    timeline->tracks = arena_allocate(arena, count, sizeof(Track));
    timeline->taken_over = arena_allocate(arena, entity_count, sizeof(bool));
    if (!timeline->tracks || !timeline->taken_over) return false;
    for (size_t i = 0; i < timeline->cue_count; i++) {
        if (starts_track(timeline->cues, i)) timeline->tracks[timeline->track_count++].cues = &timeline->cues[i];
        timeline->tracks[timeline->track_count - 1].count++;
    }
    return hold_inputs(timeline, entity_count);
}

thud_result cue_give(const Cue *cue, thud_world *world, thud_body body) {
    if (cue->move) return thud_move_start(world, body, cue->move);
    thud_input input = {.move = {cue->wish[0], 0, cue->wish[1]}, .jump = cue->jump, .crouch = cue->crouch};
    return thud_character_steer(world, (thud_character){body}, input);
}

static size_t first_cue_from(const Track *track, uint64_t step) {
    size_t low = 0, high = track->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (track->cues[middle].step < step)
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
        uint64_t period = track->cues->period, step = period ? steps % period : steps;
        for (size_t i = first_cue_from(track, step); i < track->count && track->cues[i].step == step; i++) {
            const Cue *cue = &track->cues[i];
            thud_body body = entities[cue->entity].body;
            if (!timeline->taken_over[cue->entity] && thud_body_exists(world, body)) cue_give(cue, world, body);
        }
    }
}
