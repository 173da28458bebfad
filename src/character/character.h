// One character: its settings, its input, and the state that its next move depends on.
//
// It moves in a local space of its own, whose origin is its anchor and whose +y is its up.
#ifndef CHARACTER_CHARACTER_H
#define CHARACTER_CHARACTER_H

#include "space/space.h"
#include "thud/character.h"

// Metres, for a character's radius and height.
#define MIN_CHARACTER_SIZE 0.02F
#define MAX_CHARACTER_SIZE 1000.F
// The longest manual move, and the longest that a jump is remembered or forgiven.
#define MAX_CHARACTER_SECONDS 10.F

enum { MAX_CHARACTER_CONTACTS = 12 };

enum {
    CHARACTER_FOLLOWS_GRAVITY = 1 << 0,
    CHARACTER_FLIES = 1 << 1,
    CHARACTER_LAUNCHES = 1 << 2,
    CHARACTER_SURFS = 1 << 3,
    CHARACTER_CROUCH_JUMPS = 1 << 4,
    CHARACTER_SHOVES = 1 << 5,
    CHARACTER_OPTIONS = (1 << 6) - 1
};

// The settings of thud_character_def that its Body does not hold.
typedef struct CharacterSettings {
    float radius, height, crouch_height, eye_depth;
    float step_height, max_slope;
    float min_ground_y; // the cosine of max_slope: the least y of a normal that it can stand on
    float jump_speed, gravity_scale, mass, strength;
    float ground_acceleration, air_acceleration, coyote_time, jump_buffer;
    uint32_t manual;
    uint32_t options;
} CharacterSettings;

// A checked thud_input.
typedef struct CharacterInput {
    Vec3 move;            // in the world
    float forward, right; // metres a second
    uint32_t jump, crouch;
} CharacterInput;

enum {
    CHARACTER_CROUCHED = 1 << 0,
    CHARACTER_PLACED = 1 << 1,       // the game put it here, so it may be inside something
    CHARACTER_RESTORED = 1 << 2,     // from a snapshot, since which its ground may have moved
    CHARACTER_ENGULFED = 1 << 3,     // what crushes it has reached its axis, and passes through
    CHARACTER_VELOCITY_SET = 1 << 4, // the game set its own velocity for the next move
    CHARACTER_FLAGS = (1 << 5) - 1
};

// All that a character's next move depends on, in its local space unless said. Its velocity is own + push + ground +
// belt, with `vertical_speed` upward. This is also the layout of its snapshot, so it grows only at its end.
typedef struct CharacterState {
    thud_body ground, crushed_by;
    Vec3 anchor; // in the world: whole metres near the character, so that local space is exact far out
    Vec3 feet;
    Vec3 own_velocity;    // from the input; horizontal unless it flies or swims
    Vec3 push_velocity;   // horizontal, from pushes and hits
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
    Transform ground_transform;   // with CHARACTER_RESTORED: where the ground was, in the world
    float fall_speed;             // of its mass, which a dynamic ground has to stop
    Quat rotation;                // from local space to the world
    Vec3 belt_velocity;           // horizontal: of the surface over its ground's body
    float water_depth;            // of its chest, while it swims
} CharacterState;

enum {
    CHARACTER_CONTACT_BLOCKED = 1 << 0, // the surface has stopped it since they came together
    CHARACTER_CONTACT_IMPACT = 1 << 1   // it did so in the last move
};

typedef struct CharacterContact {
    thud_body body;
    Vec3 point, normal; // in the world
    uint32_t feature;   // as in Hit
    int32_t triangle;
    uint32_t material;
    float speed;      // at which they closed
    float push_speed; // the speed that the character would like the surface to have, away from it; zero for none
    uint32_t flags;
} CharacterContact;

// How much of its momentum a heavy dynamic ground has felt: see coupling/ground_forces.h.
typedef struct Balance {
    Vec3 relative, base; // horizontal and local: its velocity over the ground, and that of the ground
    // A jump that the ground has yet to feel, in the world.
    thud_body takeoff;
    Vec3 takeoff_arm, takeoff_impulse;
} Balance;

typedef struct Character {
    CharacterState state;
    Balance balance;
    CharacterSettings settings;
    CharacterInput input;
    uint32_t body;
    uint32_t moved_manually; // since the last step
    uint32_t ran_away;       // its move would have left the world
    float landing_speed;
    float push_steps; // its contacts are pushed with this many steps' worth of its strength
    uint32_t padding;
    Vec3 translation;       // of the feet in the last step, in the world, for drawing between steps
    Vec3 rotation_change;   // likewise, of its up, as an axis times an angle
    float eye_change;       // likewise, of the eye above the feet
    float smoothing_change; // likewise, of step_smoothing alone
    float yaw_change;       // likewise, what its ground turned it by
    uint32_t contact_count;
    CharacterContact contacts[MAX_CHARACTER_CONTACTS];
} Character;

// Whether local space is turned. One that isn't pays nothing for the others.
ALWAYS_INLINE bool is_tilted(const CharacterState *state) { return !v3_is_zero(quat_vector(state->rotation)); }
// Out of line, to keep the usual case small.
INTERNAL Vec3 tilted_to_world(const CharacterState *state, Vec3 v);
INTERNAL Vec3 tilted_to_local(const CharacterState *state, Vec3 v);
ALWAYS_INLINE Vec3 vector_to_world(const CharacterState *state, Vec3 v) {
    return is_tilted(state) ? tilted_to_world(state, v) : v;
}
ALWAYS_INLINE Vec3 vector_to_local(const CharacterState *state, Vec3 v) {
    return is_tilted(state) ? tilted_to_local(state, v) : v;
}
static inline Vec3 point_to_world(const CharacterState *state, Vec3 point) {
    return v3_add(state->anchor, vector_to_world(state, point));
}
static inline Vec3 point_to_local(const CharacterState *state, Vec3 point) {
    return vector_to_local(state, v3_sub(point, state->anchor));
}
static inline Aabb bounds_to_world(const CharacterState *state, Aabb box) {
    if (is_tilted(state)) box = aabb_transformed(box, &(Transform){.rotation = state->rotation, .scale = {1, 1, 1}});
    return (Aabb){v3_add(box.min, state->anchor), v3_add(box.max, state->anchor)};
}

static inline Vec3 v3_horizontal(Vec3 v) { return v3(v.x, 0, v.z); }

static inline bool has_option(const CharacterSettings *settings, uint32_t option) { return settings->options & option; }
// Whether it flies or swims.
static inline bool moves_freely(const Character *character) {
    return has_option(&character->settings, CHARACTER_FLIES) || character->state.footing == THUD_IN_WATER;
}
static inline float character_height(const Character *character) {
    return character->state.flags & CHARACTER_CROUCHED ? character->settings.crouch_height : character->settings.height;
}
static inline Vec3 character_position(const Character *character) {
    return point_to_world(&character->state, character->state.feet);
}
static inline Vec3 character_middle(const Character *character) {
    return point_to_world(&character->state, v3_add(character->state.feet, v3(0, character_height(character) / 2, 0)));
}
static inline Vec3 character_up(const Character *character) { return vector_to_world(&character->state, v3(0, 1, 0)); }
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
    state->ground_velocity = v3_add(state->ground_velocity, state->belt_velocity);
    state->belt_velocity = v3_splat(0);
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
    Vec3 axis = v3_scale(v3_abs(character_up(character)), character_height(character) / 2 - radius);
    return aabb_from_centre(character_middle(character), v3_add(axis, v3_splat(radius)));
}

static inline void forget_last_step(Character *character) {
    character->translation = character->rotation_change = v3_splat(0);
    character->eye_change = character->smoothing_change = character->yaw_change = 0;
}

// Its ground has nothing left to feel of its motion.
static inline void settle_balance(Character *character) {
    const CharacterState *state = &character->state;
    character->balance.relative = v3_horizontal(v3_sub(state->velocity, state->ground_velocity));
    character->balance.base = v3_horizontal(state->ground_velocity);
}

// What the input asks for, in local space.
INTERNAL Vec3 desired_velocity(const Character *character, const CharacterInput *input);
// The gravity where it is, scaled, in local space.
INTERNAL Vec3 character_gravity(const Character *character, const Space *space, const Step *step);
// Sets these two velocities, given in local space. A walker leaves the ground if they go up.
INTERNAL void character_set_velocity(Character *character, Vec3 own, Vec3 push);
// Adds a velocity in local space, as a hit does.
INTERNAL void character_push(Character *character, Vec3 velocity);
// Sets the feet down somewhere, at rest.
INTERNAL void character_place(Character *character, Vec3 position);
// Takes a new anchor once the feet are far from the old one.
INTERNAL void renew_anchor(CharacterState *state);
// For a shift of the world's origin.
INTERNAL void character_shift(Character *character, Vec3 offset);

#endif
