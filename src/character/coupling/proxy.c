#include "character/coupling/proxy.h"

#include "character/move/ground.h"
#include "character/move/step_probe.h"
#include "character/move/traction.h"
#include "character/report.h"
#include "character/slide/slide.h"

// Metres round its path within which a dynamic body is near.
static const float PROXY_MARGIN = 0.05F;
// Its own motion may close this fraction of a gap. The solver would brake one that was about to arrive.
static const float APPROACH_FRACTION = 0.6F;
// Metres in a step, and metres a second. Smaller changes are the solver's error under a steady load, and would creep.
static const float MIN_PROXY_TRANSLATION = 2e-4F, MIN_PROXY_SPEED = 0.02F;
// Metres a second. A hit must give it more than this to lift it off the ground, or to knock it off a ladder.
static const float MIN_DISLODGING_SPEED = 1;
// Metres a second. A slower body cannot get far into the place that the character is about to leave.
static const float MIN_CHASING_SPEED = 1;
// Metres a second squared: pressed against the level by more than this times its mass, it is crushed.
static const float PROXY_CRUSHING_ACCELERATION = 300;

typedef struct Neighbours {
    const Space *space;
    const Character *character;
    Vec3 base;     // in the world
    uint32_t body; // the fastest, or NO_INDEX
    Vec3 velocity; // its velocity at the character, less `base`
} Neighbours;

static bool find_fastest_neighbour(void *context, const uint32_t *bodies, uint32_t count) {
    Neighbours *near = context;
    const Character *character = near->character;
    for (uint32_t i = 0; i < count; i++) {
        bool carries =
            is_supported(&character->state) && space_handle(near->space, bodies[i]).id == character->state.ground.id;
        if (carries || !space_bodies_collide(near->space, character->body, bodies[i])) continue;
        Vec3 velocity =
            v3_sub(body_velocity_at(space_body(near->space, bodies[i]), character_middle(character)), near->base);
        float square = v3_length_squared(velocity), best = v3_length_squared(near->velocity);
        if (square < best || (square == best && bodies[i] > near->body)) continue;
        near->body = bodies[i];
        near->velocity = velocity;
    }
    return true;
}

// Of what carries it in this step.
static Vec3 base_velocity(const Character *character, const Space *space) {
    const CharacterState *state = &character->state;
    uint32_t ground = is_supported(state) ? space_find(space, state->ground) : NO_INDEX;
    if (ground == NO_INDEX || space_body(space, ground)->type != THUD_KINEMATIC) return state->ground_velocity;
    return vector_to_local(state, body_velocity_at(space_body(space, ground), character_position(character)));
}

// One that was moved manually has already gone the way of its push in this step, so its proxy starts that far back.
static Vec3 lead_of_manual_move(const Character *character, float seconds) {
    return character->moved_manually ? v3_scale(character->state.push_velocity, seconds) : v3_splat(0);
}

static bool is_under_feet(const MoveContext *ctx, const ContactPlane *plane) {
    return is_own_ground(ctx, plane) || (is_supported(ctx->state) && is_walkable(ctx, plane->normal));
}

// On the ground, a steep face is a wall.
static Vec3 blocking_normal(const MoveContext *ctx, const ContactPlane *plane) {
    bool wall = is_supported(ctx->state) && !is_floor_or_ceiling(ctx, plane->normal);
    return wall ? v3_normalize(v3_horizontal(plane->normal)) : plane->normal;
}

// Its own velocity, less what would run into something: it may only follow what retreats. A light body could stop
// within the step, and be rammed.
static Vec3 unobstructed_velocity(const MoveContext *ctx, const PlaneView *near, Vec3 own, Vec3 carried) {
    ClipPlanes planes;
    planes.count = 0;
    for (const ContactPlane *plane = near->items; plane < near->items + near->count; plane++) {
        if (is_supported(ctx->state) && is_floor_or_ceiling(ctx, plane->normal)) continue;
        Vec3 normal = blocking_normal(ctx, plane);
        float retreat = min_f(v3_dot(normal, v3_sub(surface_velocity(ctx, plane), carried)), 0);
        if (is_too_light(ctx, context_body(ctx, plane->body))) retreat = 0;
        planes.items[planes.count++] =
            (ClipPlane){normal, retreat - APPROACH_FRACTION * max_f(plane->separation, 0) / ctx->seconds};
    }
    return clip_move(&planes, own);
}

// A kinematic body moves it in any case, and leaves it no push.
static Vec3 velocity_before_kinematics(const MoveContext *ctx, const PlaneView *near, Vec3 velocity) {
    ClipPlanes planes;
    planes.count = 0;
    for (const ContactPlane *plane = near->items; plane < near->items + near->count; plane++) {
        if (context_body(ctx, plane->body)->type != THUD_KINEMATIC || is_under_feet(ctx, plane)) continue;
        Vec3 normal = blocking_normal(ctx, plane);
        float advance = v3_dot(normal, surface_velocity(ctx, plane)) - max_f(plane->separation, 0) / ctx->seconds;
        planes.items[planes.count++] = (ClipPlane){normal, advance};
    }
    Vec3 clipped;
    return try_clip_move(&planes, velocity, &clipped) ? clipped : velocity;
}

// A plane is endless, but what it stands for is not. It would not be stopped by a step, nor by a post beside its way.
static bool would_stop_it(MoveContext *ctx, const ContactPlane *plane, Vec3 heading) {
    if (!is_immovable(ctx, plane) || is_under_feet(ctx, plane)) return false;
    float radius = ctx->settings->radius + CHARACTER_SKIN, top = 0;
    float miss = v3_length(v3_cross(plane->normal, heading)) * (plane->separation + radius);
    if (plane->separation > TOUCHING_GAP && !is_on_face(plane) && miss > radius) return false;
    return ctx->state->footing != THUD_ON_GROUND ||
           !find_step_top(ctx, plane, highest_step_at(ctx, plane->point), &top);
}

static void add_proxy_row(const MoveContext *ctx, Space *space, Vec3 direction, Row row) {
    row.b = row.by = space_handle(space, ctx->character->body);
    row.direction = vector_to_world(ctx->state, direction);
    space->rows.items[space->rows.count++] = row;
}

static void add_proxy_rows(MoveContext *ctx, Coupling *coupling, Space *space, const PlaneView *near, Vec3 heading) {
    Vec3 lead = lead_of_manual_move(ctx->character, ctx->seconds);
    coupling->first_row = space->rows.count;
    for (const ContactPlane *plane = near->items; plane < near->items + near->count; plane++) {
        if (!would_stop_it(ctx, plane, heading)) continue;
        Vec3 normal = blocking_normal(ctx, plane);
        add_proxy_row(ctx, space, normal,
                      (Row){.speed = v3_dot(normal, surface_velocity(ctx, plane)),
                            .max_force = FLT_MAX,
                            .gap = max_f(plane->separation - v3_dot(normal, lead), 0)});
    }
    coupling->feet_row = space->rows.count;
    if (is_supported(ctx->state)) {
        add_proxy_row(ctx, space, v3(0, 1, 0), (Row){.speed = coupling->base.y, .max_force = FLT_MAX});
        // Static friction. Once it slides, its own move wears the push off.
        float grip = ctx->settings->mass * min_f(PUSH_DECELERATION, ground_traction(ctx));
        for (uint32_t i = 0; i < 2 && v3_is_zero(ctx->state->push_velocity); i++) {
            Vec3 axis = i ? v3(0, 0, 1) : v3(1, 0, 0);
            add_proxy_row(ctx, space, axis,
                          (Row){.speed = v3_dot(axis, coupling->velocity), .min_force = -grip, .max_force = grip});
        }
    }
    coupling->end_row = space->rows.count;
}

bool add_proxy(const CharacterJob *job, uint32_t slot) {
    Space *space = job->space;
    Character *character = &job->characters->all.items[slot];
    Coupling *coupling = &job->characters->couplings.items[slot];
    const CharacterState *state = &character->state;
    float seconds = job->step->seconds;
    if (character->settings.mass == 0) return true;
    coupling->base = base_velocity(character, space);
    Vec3 carried = v3_add(coupling->base, state->push_velocity);
    Vec3 own = v3_add(v3_add(state->own_velocity, state->belt_velocity), v3(0, state->vertical_speed, 0));
    if (!is_supported(state) && !moves_freely(character))
        own.y += character_gravity(character, space, job->step).y * seconds / 2;
    if (!character_is_steered(character)) own = v3_splat(0);
    Aabb path =
        aabb_swept(character_bounds(character), vector_to_world(state, v3_scale(v3_add(carried, own), seconds)));
    Vec3 back = v3_negate(vector_to_world(state, lead_of_manual_move(character, seconds)));
    path = aabb_swept(path, back);
    Neighbours neighbours = {space, character, vector_to_world(state, coupling->base), NO_INDEX, v3_splat(0)};
    space_visit_box(space, IN_DYNAMIC, aabb_expanded(path, PROXY_MARGIN), find_fastest_neighbour, &neighbours);
    if (neighbours.body == NO_INDEX) return true;

    MoveContext ctx;
    open_context(&ctx, job, slot, 0);
    QueryScope scope = scope_for(&ctx, IN_KINEMATIC | IN_DYNAMIC);
    query_set_scope(&ctx.query, &scope);
    if (is_supported(state)) load_ground(&ctx);
    // It may be taken about as far as the fastest body goes.
    Vec3 heading = v3_add(vector_to_local(state, neighbours.velocity), state->push_velocity);
    float speed = v3_length(neighbours.velocity) + v3_length(v3_add(carried, own));
    PlaneView near = planes_at(&ctx, state->feet, reach_for_move(speed * seconds));
    coupling->chased = v3_length(neighbours.velocity) > MIN_CHASING_SPEED;
    coupling->own = unobstructed_velocity(&ctx, &near, own, carried);
    coupling->velocity = velocity_before_kinematics(&ctx, &near, v3_add(carried, coupling->own));
    add_proxy_rows(&ctx, coupling, space, &near, v3_normalize(heading));

    Body *body = space_body(space, character->body);
    body->velocity = vector_to_world(state, v3_clamp(coupling->velocity, THUD_MAX_SPEED));
    body->centre = body->transform.position = v3_add(character_middle(character), back);
    body->inverse_mass = v3_splat(1 / character->settings.mass);
    fit_character_bounds(space, character->body, aabb_swept(path, v3_scale(neighbours.velocity, seconds)));
    coupling->proxy = space->proxies.count;
    space->proxies.items[space->proxies.count++] = (Proxy){.body = character->body};
    return !ctx.query.out_of_memory;
}

void remove_proxy(const Character *character, Space *space) {
    const CharacterState *state = &character->state;
    Body *body = space_body(space, character->body);
    body->centre = body->transform.position = character_middle(character);
    body->inverse_mass = v3_splat(0);
    body->velocity = is_supported(state) ? vector_to_world(state, state->ground_velocity) : v3_splat(0);
}

// The change of velocity that these rows gave it.
static Vec3 change_by_rows(const Character *character, const Space *space, uint32_t first, uint32_t end,
                           float seconds) {
    Vec3 force = v3_splat(0);
    for (uint32_t i = first; i < end; i++)
        force = v3_add_scaled(force, space->rows.items[i].direction, space->rows.items[i].force);
    return vector_to_local(&character->state, v3_scale(force, seconds / character->settings.mass));
}

// The level only stops it. Under a heavy body the solver may overshoot that.
static Vec3 without_rebound(const Character *character, const Coupling *coupling, const Space *space, Vec3 change) {
    for (const Row *row = space->rows.items + coupling->first_row; row < space->rows.items + coupling->end_row; row++) {
        if (row->min_force < 0 || row->force <= 0) continue;
        Vec3 normal = vector_to_local(&character->state, row->direction);
        change =
            v3_add_scaled(change, normal, -max_f(v3_dot(normal, v3_add(coupling->velocity, change)) - row->speed, 0));
    }
    return change;
}

// As much of the change as only stops its walk is no push: its own move deals with obstacles. Otherwise it would
// rebound from a crate that it follows into a wall.
static void take_hit(Character *character, Coupling *coupling, Vec3 change, Vec3 by_feet) {
    Vec3 normal = v3_normalize(change);
    Vec3 stopped = v3_scale(normal, clamp_f(-v3_dot(v3_horizontal(coupling->own), normal), 0, v3_length(change)));
    Vec3 push = v3_sub(change, stopped);
    character_push(character, push);
    character->state.fall_speed = clamp_f(character->state.fall_speed - push.y, -THUD_MAX_SPEED, THUD_MAX_SPEED);
    character->balance.relative = v3_add(character->balance.relative, v3_horizontal(v3_sub(stopped, by_feet)));
    coupling->own = v3_add(v3_add(coupling->own, stopped), v3(0, push.y, 0));
}

void read_proxy(Character *character, Coupling *coupling, const Space *space, float seconds) {
    CharacterState *state = &character->state;
    Vec3 change = v3_sub(vector_to_local(state, space_body(space, character->body)->velocity), coupling->velocity);
    Vec3 strayed = v3_add_scaled(vector_to_local(state, space->proxies.items[coupling->proxy].translation),
                                 coupling->velocity, -seconds);
    Vec3 by_feet = change_by_rows(character, space, coupling->feet_row, coupling->end_row, seconds);
    Vec3 by_level = v3_add(by_feet, change_by_rows(character, space, coupling->first_row, coupling->feet_row, seconds));
    Vec3 by_bodies = v3_sub(change, by_level);
    if (min_f(v3_length(by_level), v3_length(by_bodies)) > PROXY_CRUSHING_ACCELERATION * seconds)
        coupling->squeeze = v3_normalize(by_bodies);
    // A load on its head reaches its ground in the next step.
    state->fall_speed = clamp_f(state->fall_speed + by_feet.y, -THUD_MAX_SPEED, THUD_MAX_SPEED);

    change = without_rebound(character, coupling, space, change);
    if (state->footing == THUD_ON_LADDER && v3_length(change) < MIN_DISLODGING_SPEED) return;
    if (is_supported(state) && change.y < MIN_DISLODGING_SPEED) change.y = strayed.y = 0;
    bool hit = v3_length(change) > MIN_PROXY_SPEED || v3_length(strayed) > MIN_PROXY_TRANSLATION;
    bool flees = coupling->chased && (!is_supported(state) || !v3_is_zero(state->push_velocity));
    if (!hit && !flees) return;
    Vec3 expected = v3_sub(v3_sub(coupling->velocity, coupling->base), lead_of_manual_move(character, 1));
    coupling->translation = v3_add_scaled(strayed, expected, seconds);
    coupling->moved = true;
    if (hit) take_hit(character, coupling, change, by_feet);
}

void note_squeeze(Character *character, const Coupling *coupling, const Space *space) {
    if (v3_is_zero(coupling->squeeze) || character->state.crushed_by.id) return;
    Vec3 direction = vector_to_world(&character->state, coupling->squeeze);
    float best = 0;
    for (const CharacterContact *contact = character->contacts;
         contact < character->contacts + character->contact_count; contact++) {
        float alignment = v3_dot(contact->normal, direction);
        if (space_body(space, (uint32_t)contact->body.id)->type != THUD_DYNAMIC || alignment <= best) continue;
        best = alignment;
        character->state.crushed_by = contact->body;
    }
}
