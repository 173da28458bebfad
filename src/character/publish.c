// What the rest of the world learns of a character's move: its Body, its events, and its pushes on loose bodies.
#include "character/doings.h"
#include "character/walker.h"

// Metres of room round a character in the broad phase, so that its box changes only every several steps.
static const float CHARACTER_BOX_ROOM = 0.4F;
// A box with more metres than this to spare, left from a fast move, is cut down.
static const float CHARACTER_BOX_SPARE = 4;
// How far its feet reach, as a share of its radius.
static const float FOOT_OF_RADIUS = 0.5F;
// Its weight may speed up its ground by this many times what gravity would, so a light body is never shot out.
static const float WEIGHT_HASTE = 2;

void fit_character_box(Space *space, uint32_t body, Aabb needed) {
    const Aabb *box = &space_body(space, body)->bounds;
    Aabb loosest = aabb_expanded(needed, CHARACTER_BOX_SPARE);
    if (!aabb_contains(box, &needed) || !aabb_contains(&loosest, box))
        space_set_box(space, body, aabb_expanded(needed, CHARACTER_BOX_ROOM));
}

void wake_what_it_leaves(const Character *character, const Steering *steering, Space *space) {
    const Gait *gait = &character->gait;
    bool steers = steering->move_x != 0 || steering->move_z != 0 || steering->forward != 0 || steering->right != 0;
    bool crouches = steering->crouch && !(gait->flags & GAIT_CROUCHED);
    if (!steers && !crouches && !steering->jump && v3_is_zero(gait->walk) && v3_is_zero(gait->shove) &&
        gait_is_held(gait))
        return;
    for (uint32_t i = 0; i < character->touch_count; i++) {
        uint32_t body = space_find(space, character->touches[i].body);
        if (body != NO_INDEX && !(space_body(space, body)->flags & BODY_AWAKE)) space_request_wake(space, body);
    }
}

static void place_character_body(const Character *character, Space *space, Vec3 travel) {
    Body *body = space_body(space, character->body);
    float radius = character->physique.radius;
    body->shape.size = v3(2 * radius, character_height(character), 2 * radius);
    body->centre = body->transform.position = character_middle(character);
    body->previous.position = v3_sub(body->centre, travel);
    body->velocity = gait_is_held(&character->gait) ? character->gait.drift : v3_splat(0);
    fit_character_box(space, character->body, aabb_swept(character_bounds(character), v3_negate(travel)));
}

void publish_place(const Character *character, Space *space) {
    place_character_body(character, space, character->travel);
}

static void add_push(Space *space, const Push *push) {
    space->out_of_memory |= !ARRAY_PUSH(space->allocator, space->pushes, *push);
}

// Its strength is shared among all that it presses on.
static void press_on_bodies(const Character *character, Space *space, float share_of_step) {
    uint32_t pressed = 0;
    for (uint32_t i = 0; i < character->touch_count; i++) pressed += character->touches[i].press > 0;
    for (uint32_t i = 0; i < character->touch_count && pressed > 0; i++) {
        const CharacterTouch *touch = &character->touches[i];
        if (touch->press == 0) continue;
        uint32_t index = space_find(space, touch->body);
        Vec3 point = touch->point, centre = space_body(space, index)->centre;
        // Along its straight side it may push at any height, and takes the one that tips the body least.
        float feet = character_position(character).y, radius = character->physique.radius;
        bool overhead = touch->normal.y <= -character->physique.least_up;
        if (!overhead && point.y >= feet + radius / 2)
            point.y = clamp_f(centre.y, feet + radius / 2, feet + character_height(character) - radius);
        add_push(space,
                 &(Push){.body = touch->body,
                         .by = space_handle(space, character->body),
                         .arm = v3_sub(point, centre),
                         .direction = v3_negate(overhead ? touch->normal : v3_normalize(v3_level(touch->normal))),
                         .speed = touch->press,
                         .force = character->physique.strength * share_of_step / (float)pressed});
        space_request_wake(space, index);
    }
}

static void weigh_on_ground(Character *character, Space *space, const Step *step) {
    Gait *gait = &character->gait;
    uint32_t index = space_find(space, gait->ground);
    float gravity = -step->gravity.y * character->physique.gravity_scale;
    if (index == NO_INDEX || space_body(space, index)->type != THUD_DYNAMIC || !gait_is_held(gait)) {
        gait->sinking = clamp_f(-gait->velocity.y, 0, THUD_MAX_SPEED);
        return;
    }
    const Body *ground = space_body(space, index);
    Vec3 point = v3_add(gait->anchor, v3_add(gait->feet, gait->ground_point));
    if (ground->mass < character->physique.mass) {
        // Feet spread the weight. All of it on the very edge would flip a light crate at each step off it, and any of
        // it off the centre would shoot out a ball.
        Vec3 above_centre = v3(ground->centre.x, point.y, ground->centre.z);
        float foot = character->physique.radius * FOOT_OF_RADIUS;
        point = shape_is_round(&ground->shape) ? above_centre : v3_towards(point, above_centre, foot);
    }
    // It cannot weigh on ground that drops away faster than it falls.
    float fastest = clamp_f(gait->sinking + gravity * step->seconds, 0, THUD_MAX_SPEED);
    gait->sinking = clamp_f(-body_velocity_at(ground, point).y, 0, fastest);
    add_push(space, &(Push){.body = gait->ground,
                            .by = space_handle(space, character->body),
                            .arm = v3_sub(point, ground->centre),
                            .direction = v3(0, -1, 0),
                            .speed = gait->sinking + WEIGHT_HASTE * gravity * step->seconds,
                            .force = character->physique.mass * max_f(gravity, 0),
                            .carries = true});
}

static void report_character_touches(const Character *character, Space *space) {
    for (uint32_t i = 0; i < character->touch_count; i++) {
        const CharacterTouch *own = &character->touches[i];
        Touch touch = {
            (uint32_t)own->body.id, character->body, own->feature, NO_INDEX, own->point, own->normal, own->speed, 0};
        if (i == 0 || own->body.id != own[-1].body.id) report_touch(space, &touch);
        if (!(own->flags & TOUCH_IMPACT)) continue;
        report_event(space, THUD_EVENT_IMPACT, &touch);
        space_request_wake(space, touch.a);
    }
}

static void report_crush(const Character *character, Space *space) {
    uint32_t crusher = space_find(space, character->gait.crushed_by);
    if (crusher == NO_INDEX) return;
    Touch touch = {crusher, character->body, NO_INDEX, NO_INDEX, character_middle(character), v3_splat(0), 0, 0};
    for (uint32_t i = character->touch_count; i-- > 0;) {
        const CharacterTouch *own = &character->touches[i];
        if (own->body.id != character->gait.crushed_by.id) continue;
        touch.feature_a = own->feature, touch.point = own->point, touch.normal = own->normal, touch.speed = own->speed;
    }
    report_event(space, THUD_EVENT_CRUSHED, &touch);
}

void publish_step(Character *character, Space *space, const Step *step) {
    place_character_body(character, space, character->travel);
    const Body *body = space_body(space, character->body);
    if (character->moved_by_hand)
        report_path_segment(space, character->body, body->previous.position, body->transform.position, 0, 1);
    report_character_touches(character, space);
    if (character->gait.crushed_by.id) report_crush(character, space);
    if (character->ran_away) report_body_event(space, THUD_EVENT_RUNAWAY, character->body);
    press_on_bodies(character, space, 1);
    weigh_on_ground(character, space, step);
    character->moved_by_hand = character->ran_away = false;
}

void publish_hand_move(Character *character, Space *space, Vec3 start, float share_of_step) {
    publish_place(character, space);
    Vec3 middle = character_middle(character);
    report_path_segment(space, character->body, v3_add(start, v3(0, character_height(character) / 2, 0)), middle, 0, 0);
    report_character_touches(character, space);
    press_on_bodies(character, space, share_of_step);
}
