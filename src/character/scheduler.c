// Runs the moves of a step on the workers, and single moves between steps.
#include "character/controller.h"
#include "character/coupling/shove.h"
#include "character/islands.h"
#include "character/move/platform.h"
#include "character/report.h"

enum { CHARACTERS_IN_A_TASK = 8 };

typedef struct CharacterJob {
    Characters *characters;
    Space *space;
    const Step *step;
    const IslandLink *islands;
} CharacterJob;

static void begin_move(MoveContext *ctx, const CharacterJob *job, uint32_t slot, uint32_t worker) {
    Character *character = &job->characters->all.items[slot];
    ctx->character = character;
    ctx->state = &character->state;
    ctx->settings = &character->settings;
    ctx->before = character->state;
    ctx->seconds = job->step->seconds;
    ctx->step = job->step;
    ctx->height = character_height(character);
    ctx->crusher = space_find(job->space, character->state.crushed_by);
    ctx->landed = ctx->has_support = false;
    ctx->hits.count = 0;
    const IslandLink *link = job->islands ? &job->islands[slot] : NULL;
    ctx->solitary =
        link ? link->root == slot && link->next == NO_INDEX : is_solitary(job->characters, job->space, character);
    ctx->overcrowded = link && link->overcrowded;
    ctx->engulfed = character->state.flags & CHARACTER_ENGULFED;
    character->state.crushed_by = (thud_body){0};
    character->state.flags &= ~(uint32_t)CHARACTER_ENGULFED;

    CollisionQuery *query = &ctx->query;
    query->space = job->space;
    query->characters = job->characters;
    query->self = character;
    query->islands = job->islands;
    query->cache = &job->characters->cache.items[slot];
    query->scratch = &job->characters->scratch.items[worker];
    query_begin(query);
}

// A move that ran out of memory may have missed something, so it is taken back. So is one out of the world.
static bool end_move(MoveContext *ctx) {
    Character *character = ctx->character;
    CharacterState *state = ctx->state;
    if (ctx->query.out_of_memory) {
        *state = ctx->before;
        character->contact_count = 0;
        return false;
    }
    if (!v3_within(character_position(character), THUD_MAX_COORDINATE)) {
        state->feet = ctx->before.feet;
        state->rotation = ctx->before.rotation;
        state->own_velocity = state->push_velocity = state->ground_velocity = state->velocity = v3_splat(0);
        state->vertical_speed = 0;
        character->ran_away = true;
    }
    state->vertical_speed = clamp_f(state->vertical_speed, -THUD_MAX_SPEED, THUD_MAX_SPEED);
    renew_anchor(state);
    return true;
}

static void finish_in_step(MoveContext *ctx) {
    Character *character = ctx->character;
    ctx->query.scratch->out_of_memory |= !end_move(ctx);
    const CharacterState *before = &ctx->before, *after = ctx->state;
    Vec3 translation = v3_add(v3_sub(after->anchor, before->anchor),
                              v3_sub(vector_to_world(after, after->feet), vector_to_world(before, before->feet)));
    character->translation = v3_add(character->translation, translation);
    character->smoothing_change += after->step_smoothing - before->step_smoothing;
    if (!quat_equal(after->rotation, before->rotation))
        character->rotation_change = quat_to_rotation_vector(quat_mul(after->rotation, quat_inverse(before->rotation)));
    character->eye_change += character_eye_height(character) - (before->eye_height + before->step_smoothing);
}

static void move_in_step(MoveContext *ctx) {
    Character *character = ctx->character;
    if (character_is_steered(character)) {
        controller_move(ctx, &character->input, false);
        character->input.jump = false;
    } else {
        controller_find_contacts(ctx);
    }
}

// For the other half of the step to judge.
static void keep_crusher(MoveContext *ctx) {
    ctx->state->crushed_by = space_handle(ctx->query.space, ctx->crusher);
    if (ctx->engulfed) ctx->state->flags |= CHARACTER_ENGULFED;
}

// All are carried first, since that can take them any distance. One that meets no other character goes straight on.
static void carry_characters(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const CharacterJob *job = context;
    for (uint32_t slot = begin; slot < end; slot++) {
        Character *character = &job->characters->all.items[slot];
        forget_last_step(character);
        if (character->state.flags & CHARACTER_RESTORED) rejoin_ground(character, job->space, 0);
        MoveContext ctx;
        begin_move(&ctx, job, slot, worker);
        move_with_platforms(&ctx, character_is_steered(character));
        if (ctx.solitary)
            move_in_step(&ctx);
        else
            keep_crusher(&ctx);
        finish_in_step(&ctx);
    }
}

static void move_islands(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const CharacterJob *job = context;
    for (uint32_t root = begin; root < end; root++) {
        if (job->islands[root].root != root) continue;
        for (uint32_t slot = root; slot != NO_INDEX; slot = job->islands[slot].next) {
            MoveContext ctx;
            begin_move(&ctx, job, slot, worker);
            move_in_step(&ctx);
            finish_in_step(&ctx);
        }
    }
}

void characters_step(Characters *characters, Space *space, const Step *step) {
    uint32_t count = characters->all.count;
    if (count == 0) return;
    if (!characters_reserve(characters, space, 0)) {
        space->out_of_memory = true;
        return;
    }
    for (uint32_t i = 0; i < count && (space->broad.occupied & IN_ASLEEP); i++)
        if (character_is_steered(&characters->all.items[i]))
            wake_touched_bodies(&characters->all.items[i], &characters->all.items[i].input, space);

    CharacterJob job = {characters, space, step, NULL};
    tasks_for(space->tasks, count, CHARACTERS_IN_A_TASK, carry_characters, &job);
    if (build_character_islands(characters, space, step)) {
        job.islands = characters->islands.items;
        tasks_for(space->tasks, count, CHARACTERS_IN_A_TASK, move_islands, &job);
    }

    for (uint32_t i = 0; i < count; i++) {
        report_character_step(&characters->all.items[i], space, step);
        shove_characters(characters, space, &characters->all.items[i], step->seconds);
    }
    for (uint32_t i = 0; i < characters->scratch.count; i++) {
        space->out_of_memory |= characters->scratch.items[i].out_of_memory;
        characters->scratch.items[i].out_of_memory = false;
    }
}

bool character_move_manually(Characters *characters, Space *space, Character *character, const ManualMove *move) {
    uint32_t slot = space_body(space, character->body)->slot;
    if (!characters_reserve(characters, space, 0)) return false;
    Character before = *character;
    if (character->state.flags & CHARACTER_RESTORED) rejoin_ground(character, space, 1);
    if (!character->moved_manually) character->landing_speed = 0;
    Vec3 start = character_position(character);

    MoveContext ctx;
    begin_move(&ctx, &(CharacterJob){characters, space, &move->step, NULL}, slot, 0);
    controller_move(&ctx, &move->input, true);
    if (!end_move(&ctx)) {
        *character = before;
        return false;
    }
    if (move->replay) {
        character->landing_speed = before.landing_speed;
        update_character_body(character, space);
        return true;
    }
    wake_touched_bodies(&before, &move->input, space);
    character->moved_manually = true;
    report_manual_move(character, space, start, move->step_fraction);
    shove_characters(characters, space, character, move->step.seconds);
    return true;
}

void character_teleported(Character *character, Space *space) {
    forget_last_step(character);
    character->contact_count = 0;
    update_character_body(character, space);
}
