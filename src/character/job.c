#include "character/job.h"

void open_context(MoveContext *ctx, const CharacterJob *job, uint32_t slot, uint32_t worker) {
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
    ctx->stepped = 0;
    ctx->solved = NULL;
    const IslandLink *link = job->islands ? &job->islands[slot] : NULL;
    ctx->solitary =
        link ? link->root == slot && link->next == NO_INDEX : is_solitary(job->characters, job->space, character);
    ctx->overcrowded = link && link->overcrowded;
    ctx->engulfed = character->state.flags & CHARACTER_ENGULFED;

    CollisionQuery *query = &ctx->query;
    query->space = job->space;
    query->characters = job->characters;
    query->self = character;
    query->islands = job->islands;
    query->cache = &job->characters->cache.items[slot];
    query->scratch = &job->characters->scratch.items[worker];
    query_begin(query);
}

void begin_move(MoveContext *ctx, const CharacterJob *job, uint32_t slot, uint32_t worker) {
    open_context(ctx, job, slot, worker);
    ctx->state->crushed_by = (thud_body){0};
    ctx->state->flags &= ~(uint32_t)CHARACTER_ENGULFED;
}

bool end_move(MoveContext *ctx) {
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

void finish_in_step(MoveContext *ctx) {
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

void keep_crusher(MoveContext *ctx) {
    ctx->state->crushed_by = space_handle(ctx->query.space, ctx->crusher);
    if (ctx->engulfed) ctx->state->flags |= CHARACTER_ENGULFED;
}
