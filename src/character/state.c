#include "character/state.h"
#include "character/characters.h"
#include "math/checks.h"

// clang-format off
#define CHARACTER_CONTACT_LIST(F, U, B, C, T) \
    F(T, body, "body") F(T, point, "point") F(T, normal, "normal") F(T, feature, "feature") \
    F(T, triangle, "triangle") F(T, material, "material") F(T, speed, "speed") F(T, push_speed, "press") \
    F(T, flags, "flags")
#define CHARACTER_LIST(F, U, B, C, T) \
    F(T, state.ground, "gait.ground") F(T, state.crushed_by, "gait.crushed_by") F(T, state.anchor, "gait.anchor") \
    F(T, state.feet, "gait.feet") F(T, state.own_velocity, "gait.walk") F(T, state.push_velocity, "gait.shove") \
    F(T, state.ground_velocity, "gait.drift") F(T, state.vertical_speed, "gait.rise") F(T, state.velocity, "gait.velocity") \
    F(T, state.ground_point, "gait.ground_point") F(T, state.ground_normal, "gait.ground_normal") \
    F(T, state.ground_height, "gait.level") F(T, state.ground_material, "gait.ground_material") \
    F(T, state.footing, "gait.footing") F(T, state.flags, "gait.flags") F(T, state.yaw, "gait.yaw") \
    F(T, state.pitch, "gait.pitch") F(T, state.coyote_left, "gait.coyote_left") F(T, state.jump_left, "gait.jump_left") \
    F(T, state.eye_height, "gait.eye_height") F(T, state.step_smoothing, "gait.eye_lag") \
    F(T, state.ground_transform, "gait.ground_place") F(T, state.fall_speed, "gait.sinking") \
    F(T, state.rotation, "rotation") F(T, state.belt_velocity, "belt_velocity") \
    F(T, state.water_depth, "water_depth") F(T, settings.options, "options") \
    F(T, rotation_change, "rotation_change") F(T, smoothing_change, "smoothing_change") \
    F(T, settings.radius, "physique.radius") F(T, settings.height, "physique.height") \
    F(T, settings.crouch_height, "physique.crouch_height") F(T, settings.eye_depth, "physique.eye_depth") \
    F(T, settings.step_height, "physique.step_height") F(T, settings.max_slope, "physique.max_slope") \
    F(T, settings.min_ground_y, "physique.least_up") F(T, settings.jump_speed, "physique.jump_speed") \
    F(T, settings.gravity_scale, "physique.gravity_scale") F(T, settings.mass, "physique.mass") \
    F(T, settings.strength, "physique.strength") F(T, settings.ground_acceleration, "physique.ground_acceleration") \
    F(T, settings.air_acceleration, "physique.air_acceleration") F(T, settings.coyote_time, "physique.coyote_time") \
    F(T, settings.jump_buffer, "physique.jump_buffer") F(T, settings.manual, "physique.manual") \
    F(T, input.move.x, "steering.move_x") F(T, input.move.y, "steering.move_y") F(T, input.move.z, "steering.move_z") \
    F(T, input.forward, "steering.forward") F(T, input.right, "steering.right") \
    F(T, input.jump, "steering.jump") F(T, input.crouch, "steering.crouch") F(T, body, "body") \
    F(T, moved_manually, "moved_by_hand") F(T, ran_away, "ran_away") U(T, landing_speed, "landing_speed") \
    F(T, translation, "travel") F(T, eye_change, "eye_travel") F(T, yaw_change, "yaw_travel") \
    F(T, contact_count, "touch_count") F(T, push_steps, "push_steps") B(T, padding, "padding") \
    F(T, balance.relative, "balance.relative") F(T, balance.base, "balance.base") \
    F(T, balance.takeoff, "balance.takeoff") F(T, balance.takeoff_arm, "balance.takeoff_arm") \
    F(T, balance.takeoff_impulse, "balance.takeoff_impulse")
#define CHARACTER_CONTACT_FIELD(T, member, name) REPEATED_FIELD(T, contacts, member, "touches." name, FIELD_HASHED)
CHECK_FIELDS(CharacterContact, CHARACTER_CONTACT_LIST, 0);
CHECK_FIELDS(Character, CHARACTER_LIST, sizeof(MEMBER_OF(Character, contacts)));
static const Field CHARACTER_FIELDS[] = {
    FIELDS_IN(Character, CHARACTER_LIST) CHARACTER_CONTACT_LIST(CHARACTER_CONTACT_FIELD, , , , Character)};

static const Character DEFAULT_CHARACTER = {.state.rotation.w = 1, .push_steps = 1};
static const Table CHARACTER_TABLES[] = {
    {ARRAY_TABLE(Characters, all, "characters", CHARACTER_FIELDS), .defaults = &DEFAULT_CHARACTER}};
// clang-format on

STATE_ENDS(offsetof(Characters, cache), 16);

bool character_state_is_valid(const CharacterState *state) {
    Transform transform = state->ground_transform;
    Vec3 angles = v3(state->yaw, state->pitch, 0), times = v3(state->coyote_left, state->jump_left, 0);
    Vec3 heights = v3(0, state->eye_height, state->step_smoothing);
    // Buried in a huge solid, it has its ground on that far-off surface.
    float far_off = 4 * THUD_MAX_COORDINATE;
    // The sum of a few speeds, each within the limit; or a kinematic body's, at the rim.
    float speed = THUD_MAX_SPIN * THUD_MAX_COORDINATE, size = 4 * MAX_CHARACTER_SIZE;
    return v3_within(state->anchor, 2 * THUD_MAX_COORDINATE) && v3_within(state->feet, size) &&
           v3_within(state->own_velocity, 4 * THUD_MAX_SPEED) && v3_within(state->push_velocity, 4 * THUD_MAX_SPEED) &&
           v3_within(state->ground_velocity, speed) && fabsf(state->vertical_speed) <= THUD_MAX_SPEED &&
           v3_within(state->velocity, FLT_MAX) && v3_within(state->ground_point, far_off) &&
           fabsf(state->ground_height) <= far_off && v3_within(state->ground_normal, 2) && v3_within(heights, size) &&
           v3_within(angles, 2 * THUD_PI) && v3_within(times, MAX_CHARACTER_SECONDS) &&
           state->footing <= THUD_IN_WATER && is_saved_rotation(state->rotation) &&
           v3_within(state->belt_velocity, 4 * THUD_MAX_SPEED) && is_between(state->water_depth, 0, far_off) &&
           state->flags <= CHARACTER_FLAGS && fabsf(state->fall_speed) <= THUD_MAX_SPEED &&
           check_transform(&transform, NULL) && quat_equal(transform.rotation, state->ground_transform.rotation);
}

static bool is_saved_settings(const CharacterSettings *p) {
    const float sizes[] = {p->radius, p->height, p->crouch_height};
    const float amounts[] = {p->mass, p->strength, p->ground_acceleration, p->air_acceleration};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (!is_between(sizes[i], MIN_CHARACTER_SIZE, MAX_CHARACTER_SIZE)) return false;
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        if (amounts[i] < 0) return false;
    return is_between(p->crouch_height, 2 * p->radius, p->height) && is_between(p->eye_depth, 0, p->height) &&
           is_between(p->step_height, 0, p->height) && is_between(p->max_slope, 0, THUD_PI / 2) &&
           is_between(p->min_ground_y, 0, 1) && is_between(p->jump_speed, 0, THUD_MAX_SPEED) &&
           fabsf(p->gravity_scale) <= SAVED_SIZE && is_between(p->coyote_time, 0, MAX_CHARACTER_SECONDS) &&
           is_between(p->jump_buffer, 0, MAX_CHARACTER_SECONDS) && p->options <= CHARACTER_OPTIONS;
}

static bool is_saved_balance(const Balance *balance) {
    return is_saved_speed(balance->relative) && is_saved_speed(balance->base) && is_saved_point(balance->takeoff_arm);
}

static const char *characters_fault(const Characters *characters, const Space *space) {
    if (characters->all.count != count_of_type(space, THUD_CHARACTER)) return "the count is wrong";
    for (uint32_t i = 0; i < characters->all.count; i++) {
        const Character *character = &characters->all.items[i];
        const CharacterInput *input = &character->input;
        if (!is_record_of(space, character->body, THUD_CHARACTER, i)) return "one has the wrong body";
        if (!is_saved_settings(&character->settings)) return "one has a size or a setting out of range";
        if (!character_state_is_valid(&character->state) || !is_saved_point(character->translation) ||
            !is_saved_point(character->rotation_change) || !v3_within(input->move, 2 * THUD_MAX_SPEED) ||
            !v3_within(v3(input->forward, input->right, 0), 2 * THUD_MAX_SPEED))
            return "one has a place or a speed out of range";
        if (!is_saved_balance(&character->balance) || character->push_steps < 0) return "one has a force out of range";
        if (character->contact_count > MAX_CHARACTER_CONTACTS) return "one touches too much";
        for (uint32_t t = 0; t < character->contact_count; t++)
            if ((uint32_t)character->contacts[t].body.id >= space->bodies.count ||
                !is_saved_direction(character->contacts[t].normal))
                return "a touch is out of range";
    }
    return NULL;
}

static bool load_characters(void *self, Loading *loading) {
    Characters *characters = self;
    if (!saved_column(loading, "characters", "balance.base"))
        for (uint32_t i = 0; i < characters->all.count; i++) settle_balance(&characters->all.items[i]);
    return load_check(loading, "characters", characters_fault(self, loading->space));
}

static void shift_characters(void *self, Space *space, Vec3 offset) {
    (void)space;
    Characters *characters = self;
    for (uint32_t i = 0; i < characters->all.count; i++) character_shift(&characters->all.items[i], offset);
}

const StateModule *characters_state(void) {
    static const StateModule module = {.name = "characters",
                                       .version = 1,
                                       .tables = {CHARACTER_TABLES, COUNT_OF(CHARACTER_TABLES)},
                                       .load = load_characters,
                                       .shift = shift_characters};
    return &module;
}
