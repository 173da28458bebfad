#include "character/coupling/displace.h"

#include "character/move/ground.h"
#include "character/slide/slide.h"

// Each passes a push on at most this often in a step, and to this many, which keeps a packed crowd to linear time.
enum { MAX_TIMES_QUEUED = 4, MAX_DISPLACED = 12 };

typedef struct Displacer {
    const CharacterJob *job;
    const Character *pusher;
    Vec3 forced;
    uint32_t count;
    uint32_t slots[MAX_DISPLACED]; // the lowest, in order, whatever the order of the tree
} Displacer;

// How far the other must go to make way, in its local space. The two may have passed through each other, so the
// direction then comes from where they started.
static Vec3 way_to_make(const Displacer *displacer, const Character *other) {
    const Character *pusher = displacer->pusher;
    const CharacterState *state = &other->state;
    Vec3 own = v3_add(point_to_local(state, pusher->state.anchor),
                      vector_to_local(state, vector_to_world(&pusher->state, pusher->state.feet)));
    Vec3 end = v3_sub(state->feet, own);
    Vec3 way = vector_to_local(state, v3_sub(other->translation, pusher->translation));
    // Where their straight sides don't meet, their caps have less to keep apart.
    float distance = pusher->settings.radius + other->settings.radius + CHARACTER_SKIN;
    float above = end.y + other->settings.radius + pusher->settings.radius - character_height(pusher);
    float below = pusher->settings.radius + other->settings.radius - end.y - character_height(other);
    float offset = max_f(max_f(above, below), 0);
    if (offset >= distance) return v3_splat(0);
    distance = sqrtf(distance * distance - offset * offset);

    end = v3_horizontal(end);
    way = v3_horizontal(way);
    Vec3 start = v3_sub(end, way);
    float square = v3_length_squared(way), nearest = square > 0 ? clamp_f(-v3_dot(start, way) / square, 0, 1) : 0;
    if (v3_length(v3_add_scaled(start, way, nearest)) >= distance) return v3_splat(0);
    Vec3 normal = v3_normalize(v3_dot(start, end) > v3_length_squared(start) / 2 ? end : start);
    float depth = min_f(distance - v3_dot(normal, end), v3_dot(normal, vector_to_local(state, displacer->forced)));
    return depth > KINEMATIC_SLOP ? v3_scale(normal, depth) : v3_splat(0);
}

static bool find_displaced(void *context, const uint32_t *bodies, uint32_t count) {
    Displacer *displacer = context;
    const CharacterJob *job = displacer->job;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = space_body(job->space, bodies[i])->slot;
        if (!characters_block(job->space, displacer->pusher->body, bodies[i]) ||
            v3_is_zero(way_to_make(displacer, &job->characters->all.items[slot])))
            continue;
        for (uint32_t k = 0; k < displacer->count; k++)
            if (slot < displacer->slots[k]) SWAP(uint32_t, slot, displacer->slots[k]);
        if (displacer->count < MAX_DISPLACED) displacer->slots[displacer->count++] = slot;
    }
    return true;
}

// Gives how far it went, in the world.
static Vec3 make_way(const CharacterJob *job, uint32_t slot, Vec3 move) {
    MoveContext ctx;
    begin_move(&ctx, job, slot, 0);
    QueryScope scope = scope_for(&ctx, IN_KINEMATIC);
    query_set_scope(&ctx.query, &scope);
    ctx.reach = reach_for_move(0);
    bool walks = ctx.state->footing == THUD_ON_GROUND;
    if (walks) load_ground(&ctx);
    Vec3 start = ctx.state->feet;
    ctx.state->feet = (walks ? slide_over_steps : slide_in_air)(&ctx, start, move, &ctx.hits);
    Vec3 moved = vector_to_world(ctx.state, v3_sub(ctx.state->feet, start));
    keep_crusher(&ctx);
    finish_in_step(&ctx);
    return moved;
}

static void queue_if_forced(const CharacterJob *job, uint32_t slot) {
    Characters *characters = job->characters;
    Coupling *coupling = &characters->couplings.items[slot];
    if (v3_length_squared(coupling->forced) <= KINEMATIC_SLOP * KINEMATIC_SLOP ||
        coupling->times_queued == MAX_TIMES_QUEUED || is_solitary(characters, job->space, &characters->all.items[slot]))
        return;
    coupling->times_queued++;
    job->space->out_of_memory |= !ARRAY_PUSH(job->space->allocator, characters->displaced, slot);
}

void displace_characters(const CharacterJob *job) {
    Characters *characters = job->characters;
    characters->displaced.count = 0;
    for (uint32_t slot = 0; slot < characters->all.count; slot++) queue_if_forced(job, slot);
    for (uint32_t next = 0; next < characters->displaced.count; next++) {
        uint32_t slot = characters->displaced.items[next];
        const Character *pusher = &characters->all.items[slot];
        Displacer displacer = {.job = job, .pusher = pusher, .forced = characters->couplings.items[slot].forced};
        // The others' boxes are still where they began the step.
        Aabb path = aabb_swept(character_bounds(pusher), v3_negate(pusher->translation));
        space_visit_box(job->space, IN_CHARACTERS, aabb_expanded(path, CHARACTER_SKIN), find_displaced, &displacer);
        for (uint32_t i = 0; i < displacer.count; i++) {
            uint32_t other = displacer.slots[i];
            Coupling *coupling = &characters->couplings.items[other];
            Vec3 moved = make_way(job, other, way_to_make(&displacer, &characters->all.items[other]));
            coupling->forced = v3_add(coupling->forced, moved);
            if (!v3_is_zero(moved)) queue_if_forced(job, other);
        }
    }
}
