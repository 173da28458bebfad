// One character: its settings, its input, and the state that its next move depends on.
#ifndef CHARACTER_CHARACTER_H
#define CHARACTER_CHARACTER_H

#include "space/space.h"
#include "thud/character.h"

// Metres, for a character's radius and height.
#define MIN_CHARACTER_SIZE 0.05F
#define MAX_CHARACTER_SIZE 1000.F
// The longest manual move, and the longest that a jump is remembered or forgiven.
#define MAX_CHARACTER_SECONDS 10.F

enum { MAX_CHARACTER_CONTACTS = 12 };

// The settings of thud_character_def that its Body does not hold.
typedef struct CharacterSettings {
    float radius, height, crouch_height, eye_depth;
    float step_height, max_slope;
    float min_ground_y; // the cosine of max_slope: the least y of a normal that it can stand on
    float jump_speed, gravity_scale, mass, strength;
    float ground_acceleration, air_acceleration, coyote_time, jump_buffer;
    uint32_t manual;
} CharacterSettings;

// A checked thud_input.
typedef struct CharacterInput {
    float move_x, move_z;
    float forward, right; // metres a second
    uint32_t jump, crouch;
} CharacterInput;

enum {
    CHARACTER_CROUCHED = 1 << 0,
    CHARACTER_PLACED = 1 << 1,   // the game put it here, so it may be inside something
    CHARACTER_RESTORED = 1 << 2, // from a snapshot, since which its ground may have moved
    CHARACTER_ENGULFED = 1 << 3, // what crushes it has reached its axis, and passes through
    CHARACTER_FLAGS = (1 << 4) - 1
};

// All that a character's next move depends on. Its velocity is own + push + ground, with `vertical_speed` upward.
typedef struct CharacterState {
    thud_body ground, crushed_by;
    Vec3 anchor;          // whole metres near the character: all geometry is measured from here, to stay exact far out
    Vec3 feet;            // from the anchor
    Vec3 own_velocity;    // horizontal, from the input
    Vec3 push_velocity;   // level, from thud_character_push
    Vec3 ground_velocity; // of the ground that it is on, or last left
    float vertical_speed;
    Vec3 velocity;     // what came of all those
    Vec3 ground_point; // from the feet
    Vec3 ground_normal;
    float ground_height; // of the surface that it stands on, above the feet; steps are measured from this
    uint32_t ground_material;
    uint32_t footing; // a thud_footing
    uint32_t flags;
    float yaw, pitch;
    float coyote_left, jump_left; // seconds
    float eye_height;             // eases towards the top of the head
    float step_smoothing;         // what the eye has yet to follow of steps up and down
    Transform ground_transform;   // with CHARACTER_RESTORED: where the ground was
    float fall_speed;             // how fast it would be going down if its ground could not pull it
} CharacterState;

enum {
    CHARACTER_CONTACT_BLOCKED = 1 << 0, // the surface has stopped it since they came together
    CHARACTER_CONTACT_IMPACT = 1 << 1   // it did so in the last move
};

typedef struct CharacterContact {
    thud_body body;
    Vec3 point, normal;
    uint32_t feature; // as in Hit
    int32_t triangle;
    uint32_t material;
    float speed;      // at which they closed
    float push_speed; // the speed that the character would like the surface to have, away from it; zero for none
    uint32_t flags;
} CharacterContact;

typedef struct Character {
    CharacterState state;
    CharacterSettings settings;
    CharacterInput input;
    uint32_t body;
    uint32_t moved_manually; // since the last step
    uint32_t ran_away;       // its move would have left the world
    float landing_speed;
    Vec3 translation; // of the feet in the last step, for drawing between steps
    float eye_change; // likewise, of the eye above them
    float yaw_change; // likewise, what its ground turned it by
    uint32_t contact_count;
    CharacterContact contacts[MAX_CHARACTER_CONTACTS];
} Character;

static inline float character_height(const Character *character) {
    return character->state.flags & CHARACTER_CROUCHED ? character->settings.crouch_height : character->settings.height;
}
static inline Vec3 character_position(const Character *character) {
    return v3_add(character->state.anchor, character->state.feet);
}
static inline Vec3 character_middle(const Character *character) {
    return v3_add(character->state.anchor, v3_add(character->state.feet, v3(0, character_height(character) / 2, 0)));
}
// Above the feet.
static inline float character_eye_height(const Character *character) {
    return character->state.eye_height + character->state.step_smoothing;
}
// Whether it moves with its ground.
static inline bool is_supported(const CharacterState *state) {
    return state->footing == THUD_ON_GROUND || state->footing == THUD_ON_LADDER;
}
static inline void clear_ground(CharacterState *state) {
    state->footing = THUD_IN_AIR;
    state->ground = (thud_body){0};
    state->ground_point = state->ground_normal = v3_splat(0);
    state->ground_material = 0;
}
// To within half a turn of zero.
static inline float yaw_wrapped(float yaw) {
    return fabsf(yaw) <= THUD_PI ? yaw : yaw - 2 * THUD_PI * floorf(yaw / (2 * THUD_PI) + 0.5F);
}

// Whether the world's step makes its move.
static inline bool character_is_steered(const Character *character) {
    return !character->settings.manual && !character->moved_manually;
}

static inline Aabb character_bounds(const Character *character) {
    float radius = character->settings.radius;
    return aabb_from_centre(character_middle(character), v3(radius, character_height(character) / 2, radius));
}

INTERNAL Vec3 desired_velocity(const CharacterInput *input, float yaw);
// Sets the feet down somewhere, at rest.
INTERNAL void character_place(Character *character, Vec3 position);
// Takes a new anchor once the feet are far from the old one.
INTERNAL void renew_anchor(CharacterState *state);

#endif
