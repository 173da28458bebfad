#include "character/report.h"

// Metres of margin round a character in the broad phase, so that its box changes only every several steps.
static const float CHARACTER_BOUNDS_MARGIN = 0.4F;
// A box with more metres than this to spare, left from a fast move, is cut down.
static const float CHARACTER_BOUNDS_EXCESS = 4;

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

static void report_character_contacts(const Character *character, Space *space) {
    for (uint32_t i = 0; i < character->contact_count; i++) {
        const CharacterContact *own = &character->contacts[i];
        Touch touch = {
            (uint32_t)own->body.id, character->body, own->feature, NO_INDEX, own->point, own->normal, own->speed, 0};
        if (i == 0 || own->body.id != own[-1].body.id) report_touch(space, &touch);
        if (own->push_speed > 0) space_request_wake(space, touch.a);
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

void report_character_step(Character *character, Space *space) {
    place_character_body(character, space, character->translation);
    const Body *body = space_body(space, character->body);
    if (character->moved_manually)
        report_path_segment(space, character->body, body->previous.position, body->transform.position, 0, 1);
    report_character_contacts(character, space);
    if (character->state.crushed_by.id) report_crush(character, space);
    if (character->ran_away) report_body_event(space, THUD_EVENT_RUNAWAY, character->body);
    character->moved_manually = character->ran_away = false;
}

void report_manual_move(Character *character, Space *space, Vec3 start) {
    update_character_body(character, space);
    Vec3 middle = character_middle(character);
    report_path_segment(space, character->body,
                        v3_add_scaled(start, character_up(character), character_height(character) / 2), middle, 0, 0);
    report_character_contacts(character, space);
}
