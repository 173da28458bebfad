#include "character/doings.h"
#include "character/walker.h"

// Metres from its anchor at which a character takes a new one.
static const float ANCHOR_RANGE = 8;

enum { CHARACTERS_IN_A_TASK = 8 };

void characters_release(Characters *characters, Allocator *allocator) {
    for (uint32_t i = 0; i < characters->workbench.count; i++)
        workbench_release(&characters->workbench.items[i], allocator);
    ARRAY_RELEASE(allocator, characters->workbench);
    ARRAY_RELEASE(allocator, characters->parties);
    ARRAY_RELEASE(allocator, characters->nearby);
    ARRAY_RELEASE(allocator, characters->all);
}

bool characters_reserve(Characters *characters, Space *space, uint32_t more) {
    Allocator *allocator = space->allocator;
    uint32_t count = characters->all.count + more, workers = tasks_worker_count(space->tasks);
    if (!ARRAY_RESERVE(allocator, characters->all, count) || !ARRAY_RESERVE(allocator, characters->nearby, count) ||
        !ARRAY_RESERVE(allocator, characters->parties, count) ||
        !ARRAY_RESERVE(allocator, characters->workbench, workers))
        return false;
    for (; characters->nearby.count < count; characters->nearby.count++)
        memset(&characters->nearby.items[characters->nearby.count], 0, offsetof(Nearby, survey));
    for (; characters->workbench.count < workers; characters->workbench.count++) {
        Workbench *bench = &characters->workbench.items[characters->workbench.count];
        *bench = (Workbench){0};
        if (workbench_prepare(bench, allocator)) continue;
        workbench_release(bench, allocator);
        return false;
    }
    return true;
}

void characters_add(Characters *characters, Space *space, const Character *character) {
    space_body(space, character->body)->slot = characters->all.count;
    characters->all.items[characters->all.count++] = *character;
}

void characters_remove(Characters *characters, Space *space, uint32_t body) {
    uint32_t slot = space_body(space, body)->slot;
    const Character *last = &characters->all.items[--characters->all.count];
    space_body(space, last->body)->slot = slot;
    characters->all.items[slot] = *last;
}

void characters_begin_frame(Characters *characters) {
    for (uint32_t i = 0; i < characters->all.count; i++)
        if (!characters->all.items[i].moved_by_hand) characters->all.items[i].landing_speed = 0;
}

static void move_anchor(Gait *gait, Vec3 offset) {
    Vec3 whole = v3(floorf(offset.x + 0.5F), floorf(offset.y + 0.5F), floorf(offset.z + 0.5F));
    gait->anchor = v3_add(gait->anchor, whole);
    gait->feet = v3_sub(offset, whole);
}

void character_put(Character *character, Vec3 position) {
    Gait *gait = &character->gait;
    *gait = (Gait){.flags = (gait->flags & GAIT_CROUCHED) | GAIT_PLACED,
                   .yaw = gait->yaw,
                   .pitch = gait->pitch,
                   .eye_height = character_height(character) - character->physique.eye_depth,
                   .ground_place = transform_identity()};
    move_anchor(gait, position);
}

typedef struct Crowd {
    Characters *characters;
    Space *space;
    const Step *step;
    const PartyLink *parties;
} Crowd;

static void walker_open(Walker *walker, const Crowd *crowd, uint32_t slot, uint32_t worker) {
    Character *character = &crowd->characters->all.items[slot];
    walker->character = character;
    walker->gait = &character->gait;
    walker->physique = &character->physique;
    walker->before = character->gait;
    walker->seconds = crowd->step->seconds;
    walker->gravity = crowd->step->gravity.y * character->physique.gravity_scale;
    walker->height = character_height(character);
    walker->crusher = space_find(crowd->space, character->gait.crushed_by);
    walker->landed = walker->has_hold = false;
    walker->met.count = 0;
    const PartyLink *link = crowd->parties ? &crowd->parties[slot] : NULL;
    walker->alone =
        link ? link->leader == slot && link->next == NO_INDEX : goes_alone(crowd->characters, crowd->space, character);
    walker->heaped = link && link->heaped;
    walker->engulfed = character->gait.flags & GAIT_ENGULFED;
    character->gait.crushed_by = (thud_body){0};
    character->gait.flags &= ~(uint32_t)GAIT_ENGULFED;

    Scenery *scenery = &walker->scenery;
    scenery->space = crowd->space;
    scenery->characters = crowd->characters;
    scenery->self = character;
    scenery->parties = crowd->parties;
    scenery->nearby = &crowd->characters->nearby.items[slot];
    scenery->bench = &crowd->characters->workbench.items[worker];
    scenery_open(scenery);
}

// A move that ran out of memory may have missed something, so it is taken back. So is one out of the world.
static bool walker_close(Walker *walker) {
    Character *character = walker->character;
    Gait *gait = walker->gait;
    if (walker->scenery.out_of_memory) {
        *gait = walker->before;
        character->touch_count = 0;
        return false;
    }
    if (!v3_within(character_position(character), THUD_MAX_COORDINATE)) {
        gait->feet = walker->before.feet;
        gait->walk = gait->shove = gait->drift = gait->velocity = v3_splat(0);
        gait->rise = 0;
        character->ran_away = true;
    }
    gait->rise = clamp_f(gait->rise, -THUD_MAX_SPEED, THUD_MAX_SPEED);
    if (!v3_within(gait->feet, ANCHOR_RANGE)) move_anchor(gait, gait->feet);
    return true;
}

static void finish_in_step(Walker *walker) {
    Character *character = walker->character;
    walker->scenery.bench->out_of_memory |= !walker_close(walker);
    const Gait *before = &walker->before, *after = walker->gait;
    Vec3 travel = v3_add(v3_sub(after->anchor, before->anchor), v3_sub(after->feet, before->feet));
    character->travel = v3_add(character->travel, travel);
    character->eye_travel += character_eye_height(character) - (before->eye_height + before->eye_lag);
}

static void steer_in_step(Walker *walker) {
    Character *character = walker->character;
    if (character_is_steered(character)) {
        walker_move(walker, &character->steering, false);
        character->steering.jump = false;
    } else {
        walker_look_around(walker);
    }
}

// For the other half of the step to judge.
static void keep_crusher(Walker *walker) {
    walker->gait->crushed_by = space_handle(walker->scenery.space, walker->crusher);
    if (walker->engulfed) walker->gait->flags |= GAIT_ENGULFED;
}

// All ride first, since that can take them any distance. One that meets no other character goes straight on.
static void ride_characters(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Crowd *crowd = context;
    for (uint32_t slot = begin; slot < end; slot++) {
        Character *character = &crowd->characters->all.items[slot];
        character->travel = v3_splat(0);
        character->eye_travel = character->yaw_travel = 0;
        if (character->gait.flags & GAIT_RESTORED) rejoin_ground(character, crowd->space, 0);
        Walker walker;
        walker_open(&walker, crowd, slot, worker);
        ride_with_bodies(&walker, character_is_steered(character));
        if (walker.alone)
            steer_in_step(&walker);
        else
            keep_crusher(&walker);
        finish_in_step(&walker);
    }
}

static void steer_parties(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Crowd *crowd = context;
    for (uint32_t leader = begin; leader < end; leader++) {
        if (crowd->parties[leader].leader != leader) continue;
        for (uint32_t slot = leader; slot != NO_INDEX; slot = crowd->parties[slot].next) {
            Walker walker;
            walker_open(&walker, crowd, slot, worker);
            steer_in_step(&walker);
            finish_in_step(&walker);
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
            wake_what_it_leaves(&characters->all.items[i], &characters->all.items[i].steering, space);

    Crowd crowd = {characters, space, step, NULL};
    tasks_for(space->tasks, count, CHARACTERS_IN_A_TASK, ride_characters, &crowd);
    if (form_parties(characters, space, step)) {
        crowd.parties = characters->parties.items;
        tasks_for(space->tasks, count, CHARACTERS_IN_A_TASK, steer_parties, &crowd);
    }

    for (uint32_t i = 0; i < count; i++) publish_step(&characters->all.items[i], space, step);
    for (uint32_t i = 0; i < characters->workbench.count; i++) {
        space->out_of_memory |= characters->workbench.items[i].out_of_memory;
        characters->workbench.items[i].out_of_memory = false;
    }
}

bool character_move_by_hand(Characters *characters, Space *space, Character *character, const HandMove *move) {
    uint32_t slot = space_body(space, character->body)->slot;
    if (!characters_reserve(characters, space, 0)) return false;
    Character before = *character;
    if (character->gait.flags & GAIT_RESTORED) rejoin_ground(character, space, 1);
    if (!character->moved_by_hand) character->landing_speed = 0;
    Vec3 start = character_position(character);

    Walker walker;
    walker_open(&walker, &(Crowd){characters, space, &move->step, NULL}, slot, 0);
    walker_move(&walker, &move->steering, true);
    if (!walker_close(&walker)) {
        *character = before;
        return false;
    }
    if (move->replay) {
        character->landing_speed = before.landing_speed;
        publish_place(character, space);
        return true;
    }
    wake_what_it_leaves(&before, &move->steering, space);
    character->moved_by_hand = true;
    publish_hand_move(character, space, start, move->share_of_step);
    return true;
}

void character_reappear(Character *character, Space *space) {
    character->travel = v3_splat(0);
    character->eye_travel = character->yaw_travel = 0;
    character->touch_count = 0;
    publish_place(character, space);
}
