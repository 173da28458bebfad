// The state of characters.
#include "character/state.h"

#include "api/character.h"

// clang-format off
#define TOUCH_LIST(F, U, B, C, T) \
    F(T, body, "body") F(T, point, "point") F(T, normal, "normal") F(T, feature, "feature") \
    F(T, triangle, "triangle") F(T, material, "material") F(T, speed, "speed") F(T, press, "press") \
    F(T, flags, "flags")
#define CHARACTER_LIST(F, U, B, C, T) \
    F(T, gait.ground, "gait.ground") F(T, gait.crushed_by, "gait.crushed_by") F(T, gait.anchor, "gait.anchor") \
    F(T, gait.feet, "gait.feet") F(T, gait.walk, "gait.walk") F(T, gait.shove, "gait.shove") \
    F(T, gait.drift, "gait.drift") F(T, gait.rise, "gait.rise") F(T, gait.velocity, "gait.velocity") \
    F(T, gait.ground_point, "gait.ground_point") F(T, gait.ground_normal, "gait.ground_normal") \
    F(T, gait.level, "gait.level") F(T, gait.ground_material, "gait.ground_material") \
    F(T, gait.footing, "gait.footing") F(T, gait.flags, "gait.flags") F(T, gait.yaw, "gait.yaw") \
    F(T, gait.pitch, "gait.pitch") F(T, gait.coyote_left, "gait.coyote_left") F(T, gait.jump_left, "gait.jump_left") \
    F(T, gait.eye_height, "gait.eye_height") F(T, gait.eye_lag, "gait.eye_lag") \
    F(T, gait.ground_place, "gait.ground_place") F(T, gait.sinking, "gait.sinking") \
    F(T, physique.radius, "physique.radius") F(T, physique.height, "physique.height") \
    F(T, physique.crouch_height, "physique.crouch_height") F(T, physique.eye_depth, "physique.eye_depth") \
    F(T, physique.step_height, "physique.step_height") F(T, physique.max_slope, "physique.max_slope") \
    F(T, physique.least_up, "physique.least_up") F(T, physique.jump_speed, "physique.jump_speed") \
    F(T, physique.gravity_scale, "physique.gravity_scale") F(T, physique.mass, "physique.mass") \
    F(T, physique.strength, "physique.strength") F(T, physique.ground_acceleration, "physique.ground_acceleration") \
    F(T, physique.air_acceleration, "physique.air_acceleration") F(T, physique.coyote_time, "physique.coyote_time") \
    F(T, physique.jump_buffer, "physique.jump_buffer") F(T, physique.manual, "physique.manual") \
    F(T, steering.move_x, "steering.move_x") F(T, steering.move_z, "steering.move_z") \
    F(T, steering.forward, "steering.forward") F(T, steering.right, "steering.right") \
    F(T, steering.jump, "steering.jump") F(T, steering.crouch, "steering.crouch") F(T, body, "body") \
    F(T, moved_by_hand, "moved_by_hand") F(T, ran_away, "ran_away") U(T, landing_speed, "landing_speed") \
    F(T, travel, "travel") F(T, eye_travel, "eye_travel") F(T, yaw_travel, "yaw_travel") \
    F(T, touch_count, "touch_count")
#define TOUCH_FIELD(T, member, name) REPEATED_FIELD(T, touches, member, "touches." name, FIELD_HASHED)
CHECK_FIELDS(CharacterTouch, TOUCH_LIST, 0);
CHECK_FIELDS(Character, CHARACTER_LIST, sizeof(MEMBER_OF(Character, touches)));
static const Field CHARACTER_FIELDS[] = {
    FIELDS_IN(Character, CHARACTER_LIST) TOUCH_LIST(TOUCH_FIELD, , , , Character)};

static const Table CHARACTER_TABLES[] = {{ARRAY_TABLE(Characters, all, "characters", CHARACTER_FIELDS)}};
// clang-format on

STATE_ENDS(offsetof(Characters, nearby), 16);

static bool is_saved_physique(const Physique *p) {
    const float sizes[] = {p->radius, p->height, p->crouch_height};
    const float amounts[] = {p->mass, p->strength, p->ground_acceleration, p->air_acceleration};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (!is_between(sizes[i], MIN_CHARACTER_SIZE, MAX_CHARACTER_SIZE)) return false;
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        if (amounts[i] < 0) return false;
    return is_between(p->crouch_height, 2 * p->radius, p->height) && is_between(p->eye_depth, 0, p->height) &&
           is_between(p->step_height, 0, p->height) && is_between(p->max_slope, 0, THUD_PI / 2) &&
           is_between(p->least_up, 0, 1) && is_between(p->jump_speed, 0, THUD_MAX_SPEED) &&
           fabsf(p->gravity_scale) <= SAVED_SIZE && is_between(p->coyote_time, 0, MAX_CHARACTER_SECONDS) &&
           is_between(p->jump_buffer, 0, MAX_CHARACTER_SECONDS);
}

static const char *characters_fault(const Characters *characters, const Space *space) {
    if (characters->all.count != count_of_type(space, THUD_CHARACTER)) return "the count is wrong";
    for (uint32_t i = 0; i < characters->all.count; i++) {
        const Character *character = &characters->all.items[i];
        const Steering *wish = &character->steering;
        if (!is_record_of(space, character->body, THUD_CHARACTER, i)) return "one has the wrong body";
        if (!is_saved_physique(&character->physique)) return "one has a size or a setting out of range";
        if (!gait_is_sound(&character->gait) || !is_saved_point(character->travel) ||
            !v3_within(v3(wish->move_x, wish->move_z, max_f(fabsf(wish->forward), fabsf(wish->right))),
                       2 * THUD_MAX_SPEED))
            return "one has a place or a speed out of range";
        if (character->touch_count > MAX_TOUCHES) return "one touches too much";
        for (uint32_t t = 0; t < character->touch_count; t++)
            if ((uint32_t)character->touches[t].body.id >= space->bodies.count ||
                !is_saved_direction(character->touches[t].normal))
                return "a touch is out of range";
    }
    return NULL;
}

static bool load_characters(void *self, Loading *loading) {
    return load_check(loading, "characters", characters_fault(self, loading->space));
}

const StateModule *characters_state(void) {
    static const StateModule module = {.name = "characters",
                                       .version = 1,
                                       .tables = {CHARACTER_TABLES, COUNT_OF(CHARACTER_TABLES)},
                                       .load = load_characters};
    return &module;
}
