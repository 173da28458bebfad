#include "character/report.h"
#include "character/move/context.h"

// Metres of margin round a character in the broad phase, so that its box changes only every several steps.
static const float CHARACTER_BOUNDS_MARGIN = 0.4F;
// A box with more metres than this to spare, left from a fast move, is cut down.
static const float CHARACTER_BOUNDS_EXCESS = 4;
// How far its feet reach, as a fraction of its radius.
static const float FOOT_OF_RADIUS = 0.5F;
// Its weight may speed up its ground by this many times what gravity would, so a light body is never shot out.
static const float MAX_WEIGHT_GRAVITIES = 2;

void fit_character_bounds(Space *space, uint32_t body, Aabb needed) {
    const Aabb *box = &space_body(space, body)->bounds;
    Aabb loosest = aabb_expanded(needed, CHARACTER_BOUNDS_EXCESS);
    if (!aabb_contains(box, &needed) || !aabb_contains(&loosest, box))
        space_set_box(space, body, aabb_expanded(needed, CHARACTER_BOUNDS_MARGIN));
}

void wake_touched_bodies(const Character *character, const CharacterInput *input, Space *space) {
    const CharacterState *state = &character->state;
    bool steers =
        !v3_is_zero(input->move) || !v3_is_zero(state->belt_velocity) || input->forward != 0 || input->right != 0;
    bool crouches = input->crouch && !(state->flags & CHARACTER_CROUCHED);
    if (!steers && !crouches && !input->jump && v3_is_zero(state->own_velocity) && v3_is_zero(state->push_velocity) &&
        is_supported(state))
        return;
    for (uint32_t i = 0; i < character->contact_count; i++) {
        uint32_t body = space_find(space, character->contacts[i].body);
        if (body != NO_INDEX && !(space_body(space, body)->flags & BODY_AWAKE)) space_request_wake(space, body);
    }
}

static void place_character_body(const Character *character, Space *space, Vec3 translation) {
    Body *body = space_body(space, character->body);
    float radius = character->settings.radius;
    body->shape.size = v3(2 * radius, character_height(character), 2 * radius);
    body->centre = body->transform.position = character_middle(character);
    body->previous.position = v3_sub(body->centre, translation);
    const CharacterState *state = &character->state;
    body->previous.rotation = body->transform.rotation = state->rotation;
    body->velocity = is_supported(state) ? vector_to_world(state, state->ground_velocity) : v3_splat(0);
    fit_character_bounds(space, character->body, aabb_swept(character_bounds(character), v3_negate(translation)));
}

void update_character_body(const Character *character, Space *space) {
    place_character_body(character, space, character->translation);
}

static void add_push(Space *space, const Push *push) {
    space->out_of_memory |= !ARRAY_PUSH(space->allocator, space->pushes, *push);
}

// Its strength is shared among all that it presses on.
static void push_touched_bodies(const Character *character, Space *space, float step_fraction) {
    const CharacterState *state = &character->state;
    uint32_t pressed = 0;
    for (uint32_t i = 0; i < character->contact_count; i++) pressed += character->contacts[i].push_speed > 0;
    for (uint32_t i = 0; i < character->contact_count && pressed > 0; i++) {
        const CharacterContact *touch = &character->contacts[i];
        uint32_t index = space_find(space, touch->body);
        if (touch->push_speed == 0 || space_body(space, index)->type != THUD_DYNAMIC) continue;
        Vec3 point = point_to_local(state, touch->point),
             centre = point_to_local(state, space_body(space, index)->centre);
        Vec3 normal = vector_to_local(state, touch->normal);
        // Along its straight side it may push at any height, and takes the one that tips the body least.
        float feet = state->feet.y, radius = character->settings.radius;
        bool overhead = normal.y <= -character->settings.min_ground_y;
        if (!overhead && point.y >= feet + radius / 2)
            point.y = clamp_f(centre.y, feet + radius / 2, feet + character_height(character) - radius);
        add_push(space, &(Push){.body = touch->body,
                                .by = space_handle(space, character->body),
                                .arm = vector_to_world(state, v3_sub(point, centre)),
                                .direction = vector_to_world(
                                    state, v3_negate(overhead ? normal : v3_normalize(v3_horizontal(normal)))),
                                .speed = touch->push_speed,
                                .force = character->settings.strength * step_fraction / (float)pressed});
        space_request_wake(space, index);
    }
}

static void apply_weight(Character *character, Space *space, const Step *step) {
    CharacterState *state = &character->state;
    uint32_t index = space_find(space, state->ground);
    float gravity = -character_gravity(character, space, step).y;
    if (index == NO_INDEX || space_body(space, index)->type != THUD_DYNAMIC || !is_supported(state)) {
        state->fall_speed = clamp_f(-state->velocity.y, 0, THUD_MAX_SPEED);
        return;
    }
    const Body *ground = space_body(space, index);
    Vec3 point = point_to_world(state, v3_add(state->feet, state->ground_point)), up = character_up(character);
    if (ground->mass < character->settings.mass) {
        // Feet spread the weight. All of it on the very edge would flip a light crate at each step off it, and any of
        // it off the centre would shoot out a ball.
        Vec3 above_centre = v3_add_scaled(ground->centre, up, v3_dot(up, v3_sub(point, ground->centre)));
        float foot = character->settings.radius * FOOT_OF_RADIUS;
        point = can_roll(state, ground) ? above_centre : v3_towards(point, above_centre, foot);
    }
    // It cannot weigh on ground that drops away faster than it falls.
    float fastest = clamp_f(state->fall_speed + gravity * step->seconds, 0, THUD_MAX_SPEED);
    state->fall_speed = clamp_f(-v3_dot(body_velocity_at(ground, point), up), 0, fastest);
    add_push(space, &(Push){.body = state->ground,
                            .by = space_handle(space, character->body),
                            .arm = v3_sub(point, ground->centre),
                            .direction = v3_negate(up),
                            .speed = state->fall_speed + MAX_WEIGHT_GRAVITIES * gravity * step->seconds,
                            .force = character->settings.mass * max_f(gravity, 0),
                            .carries = true});
}

static void report_character_contacts(const Character *character, Space *space) {
    for (uint32_t i = 0; i < character->contact_count; i++) {
        const CharacterContact *own = &character->contacts[i];
        Touch touch = {
            (uint32_t)own->body.id, character->body, own->feature, NO_INDEX, own->point, own->normal, own->speed, 0};
        if (i == 0 || own->body.id != own[-1].body.id) report_touch(space, &touch);
        if (!(own->flags & CHARACTER_CONTACT_IMPACT)) continue;
        report_event(space, THUD_EVENT_IMPACT, &touch);
        space_request_wake(space, touch.a);
    }
}

static void report_crush(const Character *character, Space *space) {
    uint32_t crusher = space_find(space, character->state.crushed_by);
    if (crusher == NO_INDEX) return;
    Touch touch = {crusher, character->body, NO_INDEX, NO_INDEX, character_middle(character), v3_splat(0), 0, 0};
    for (uint32_t i = character->contact_count; i-- > 0;) {
        const CharacterContact *own = &character->contacts[i];
        if (own->body.id != character->state.crushed_by.id) continue;
        touch.feature_a = own->feature;
        touch.point = own->point;
        touch.normal = own->normal;
        touch.speed = own->speed;
    }
    report_event(space, THUD_EVENT_CRUSHED, &touch);
}

void report_character_step(Character *character, Space *space, const Step *step) {
    place_character_body(character, space, character->translation);
    const Body *body = space_body(space, character->body);
    if (character->moved_manually)
        report_path_segment(space, character->body, body->previous.position, body->transform.position, 0, 1);
    report_character_contacts(character, space);
    if (character->state.crushed_by.id) report_crush(character, space);
    if (character->ran_away) report_body_event(space, THUD_EVENT_RUNAWAY, character->body);
    push_touched_bodies(character, space, 1);
    apply_weight(character, space, step);
    character->moved_manually = character->ran_away = false;
}

void report_manual_move(Character *character, Space *space, Vec3 start, float step_fraction) {
    update_character_body(character, space);
    Vec3 middle = character_middle(character);
    report_path_segment(space, character->body,
                        v3_add_scaled(start, character_up(character), character_height(character) / 2), middle, 0, 0);
    report_character_contacts(character, space);
    push_touched_bodies(character, space, step_fraction);
}
