// Runs the moves of a step on the workers, and single moves between steps.
#include "character/controller.h"
#include "character/coupling/displace.h"
#include "character/coupling/ground_forces.h"
#include "character/coupling/proxy.h"
#include "character/coupling/shove.h"
#include "character/islands.h"
#include "character/job.h"
#include "character/move/platform.h"
#include "character/report.h"

enum { CHARACTERS_IN_A_TASK = 8 };

static void move_in_step(MoveContext *ctx, const Coupling *coupling) {
    Character *character = ctx->character;
    if (character_is_steered(character)) {
        if (coupling->moved) ctx->solved = coupling;
        controller_move(ctx, &character->input, false);
        character->push_steps = 1;
        character->input.jump = false;
    } else {
        controller_find_contacts(ctx);
    }
}

ALWAYS_INLINE void fetch_character(const Characters *characters, uint32_t slot) {
    prefetch_bytes(&characters->all.items[slot], 0, offsetof(Character, contacts[2]), false);
    prefetch_bytes(&characters->cache.items[slot], 0, offsetof(CollisionCache, set.planes[2]), false);
}

// All are carried first, since that can take them any distance. One that meets no other character goes straight on.
static void carry_characters(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const CharacterJob *job = context;
    for (uint32_t slot = begin; slot < end; slot++) {
        Character *character = &job->characters->all.items[slot];
        if (slot + 1 < job->characters->all.count) fetch_character(job->characters, slot + 1);
        forget_last_step(character);
        if (character->state.flags & CHARACTER_RESTORED) rejoin_ground(character, job->space, 0);
        MoveContext ctx;
        begin_move(&ctx, job, slot, worker);
        Coupling *coupling = &job->characters->couplings.items[slot];
        Vec3 pushed = coupling->moved ? coupling->translation : v3_splat(0);
        coupling->forced =
            vector_to_world(ctx.state, move_with_platforms(&ctx, character_is_steered(character), pushed));
        coupling->times_queued = 0;
        if (ctx.solitary)
            move_in_step(&ctx, coupling);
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
            move_in_step(&ctx, &job->characters->couplings.items[slot]);
            finish_in_step(&ctx);
        }
    }
}

void characters_step(Characters *characters, Space *space, const Step *step) {
    uint32_t count = characters->all.count;
    if (count == 0) return;

    for (uint32_t i = 0; i < count && (space->broad.occupied & IN_ASLEEP); i++)
        if (character_is_steered(&characters->all.items[i]))
            wake_touched_bodies(&characters->all.items[i], &characters->all.items[i].input, space);

    CharacterJob job = {characters, space, step, NULL};
    tasks_for(space->tasks, count, CHARACTERS_IN_A_TASK, carry_characters, &job);
    displace_characters(&job);
    if (build_character_islands(characters, space, step)) {
        job.islands = characters->islands.items;
        tasks_for(space->tasks, count, CHARACTERS_IN_A_TASK, move_islands, &job);
    }

    for (uint32_t i = 0; i < count; i++) {
        Character *character = &characters->all.items[i];
        note_squeeze(character, &characters->couplings.items[i], space);
        report_character_step(character, space);
        update_balance(character, space, step->seconds);
        shove_characters(characters, space, character, step->seconds);
    }
    for (uint32_t i = 0; i < characters->scratch.count; i++) {
        space->out_of_memory |= characters->scratch.items[i].out_of_memory;
        characters->scratch.items[i].out_of_memory = false;
    }
}

bool character_move_manually(Characters *characters, Space *space, Character *character, const ManualMove *move) {
    uint32_t slot = space_body(space, character->body)->slot;
    if (!characters_reserve(characters, space, 0) ||
        !reports_reserve(space, MAX_CHARACTER_CONTACTS + 2, MAX_CHARACTER_CONTACTS, 1))
        return false;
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
        character->balance = before.balance;
        character->push_steps = 0;
        update_character_body(character, space);
        return true;
    }
    wake_touched_bodies(&before, &move->input, space);
    character->push_steps = (character->moved_manually ? character->push_steps : 0) + move->step_fraction;
    character->moved_manually = true;
    report_manual_move(character, space, start);
    shove_characters(characters, space, character, move->step.seconds);
    return true;
}

void character_teleported(Character *character, Space *space) {
    forget_last_step(character);
    character->contact_count = 0;
    settle_balance(character);
    update_character_body(character, space);
}
