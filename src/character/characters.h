// The characters of one world: their state, and what the world calls.
#ifndef CHARACTER_CHARACTERS_H
#define CHARACTER_CHARACTERS_H

#include "space/space.h"
#include "thud/character.h"

enum { MAX_TOUCHES = 12 };

// The settings of thud_character_def that its Body does not hold.
typedef struct Physique {
    float radius, height, crouch_height, eye_depth;
    float step_height, max_slope;
    float least_up; // the cosine of max_slope: the least y of a normal that it can stand on
    float jump_speed, gravity_scale, mass, strength;
    float ground_acceleration, air_acceleration, coyote_time, jump_buffer;
    uint32_t manual;
} Physique;

// A checked thud_input.
typedef struct Steering {
    float move_x, move_z;
    float forward, right; // metres a second
    uint32_t jump, crouch;
} Steering;

enum {
    GAIT_CROUCHED = 1 << 0,
    GAIT_PLACED = 1 << 1,   // the game put it here, so it may be inside something
    GAIT_RESTORED = 1 << 2, // from a snapshot, since which its ground may have moved
    GAIT_ENGULFED = 1 << 3, // what crushes it has reached its axis, and passes through
    GAIT_FLAGS = (1 << 4) - 1
};

// All that a character's next move depends on. Its velocity is walk + shove + drift, with `rise` upward.
typedef struct Gait {
    thud_body ground, crushed_by;
    Vec3 anchor; // whole metres near the character: all geometry is measured from here, to stay exact far out
    Vec3 feet;   // from the anchor
    Vec3 walk;   // level, from steering
    Vec3 shove;  // level, from thud_character_push
    Vec3 drift;  // of the ground that it is on, or last left
    float rise;
    Vec3 velocity;     // what came of all those
    Vec3 ground_point; // from the feet
    Vec3 ground_normal;
    float level; // of the surface that it stands on, above the feet; steps are measured from this
    uint32_t ground_material;
    uint32_t footing; // a thud_footing
    uint32_t flags;
    float yaw, pitch;
    float coyote_left, jump_left; // seconds
    float eye_height;             // eases towards the top of the head
    float eye_lag;                // what the eye has yet to follow of steps up and down
    Transform ground_place;       // with GAIT_RESTORED: where the ground was
    float sinking;                // how fast it would be going down if its ground could not pull it
} Gait;

enum {
    TOUCH_STRUCK = 1 << 0, // the surface has stopped it since they came together
    TOUCH_IMPACT = 1 << 1  // it did so in the last move
};

typedef struct CharacterTouch {
    thud_body body;
    Vec3 point, normal;
    uint32_t feature; // as in Hit
    int32_t triangle;
    uint32_t material;
    float speed; // at which they closed
    float press; // the speed that the character would like the surface to have, away from it; zero for none
    uint32_t flags;
} CharacterTouch;

typedef struct Character {
    Gait gait;
    Physique physique;
    Steering steering;
    uint32_t body;
    uint32_t moved_by_hand; // since the last step
    uint32_t ran_away;      // its move would have left the world
    float landing_speed;
    Vec3 travel;      // of the feet in the last step, for drawing between steps
    float eye_travel; // likewise, of the eye above them
    float yaw_travel; // likewise, what its ground turned it by
    uint32_t touch_count;
    CharacterTouch touches[MAX_TOUCHES];
} Character;

// Characters that may meet in a step form a party, which moves in order on one thread.
typedef struct PartyLink {
    uint32_t leader, next;
    bool heaped; // it is inside so many others that it is a party of one
} PartyLink;

// All zero is empty.
typedef struct Characters {
    ARRAY(Character) all; // a character's Body has its place here as `slot`

    // Not simulated state.
    ARRAY(struct Nearby) nearby;       // for each character
    ARRAY(PartyLink) parties;          // likewise
    ARRAY(struct Workbench) workbench; // for each worker
} Characters;

static inline float character_height(const Character *character) {
    return character->gait.flags & GAIT_CROUCHED ? character->physique.crouch_height : character->physique.height;
}
static inline Vec3 character_position(const Character *character) {
    return v3_add(character->gait.anchor, character->gait.feet);
}
static inline Vec3 character_middle(const Character *character) {
    return v3_add(character->gait.anchor, v3_add(character->gait.feet, v3(0, character_height(character) / 2, 0)));
}
// Above the feet.
static inline float character_eye_height(const Character *character) {
    return character->gait.eye_height + character->gait.eye_lag;
}
// Whether it moves with its ground.
static inline bool gait_is_held(const Gait *gait) {
    return gait->footing == THUD_ON_GROUND || gait->footing == THUD_ON_LADDER;
}
static inline void gait_leave_ground(Gait *gait) {
    gait->footing = THUD_IN_AIR;
    gait->ground = (thud_body){0};
    gait->ground_point = gait->ground_normal = v3_splat(0);
    gait->ground_material = 0;
}
// To within half a turn of zero.
static inline float yaw_wrapped(float yaw) {
    return fabsf(yaw) <= THUD_PI ? yaw : yaw - 2 * THUD_PI * floorf(yaw / (2 * THUD_PI) + 0.5F);
}

INTERNAL void characters_release(Characters *characters, Allocator *allocator);
// Makes room for `more` characters, and for moving those that there are.
INTERNAL bool characters_reserve(Characters *characters, Space *space, uint32_t more);
// Takes up a character whose body is already in the space, and sets that body's slot.
INTERNAL void characters_add(Characters *characters, Space *space, const Character *character);
// The body is about to leave the space.
INTERNAL void characters_remove(Characters *characters, Space *space, uint32_t body);
// A call to step or advance begins: forget the last one's landings.
INTERNAL void characters_begin_frame(Characters *characters);
// Moves each one, among bodies that have already gone from `previous` to `place`.
INTERNAL void characters_step(Characters *characters, Space *space, const Step *step);

typedef struct HandMove {
    Steering steering;
    Step step;
    float share_of_step; // how long it lasts, in world steps
    bool replay;
} HandMove;

// Moves one character between steps. Gives false, with nothing changed, if memory ran out.
INTERNAL bool character_move_by_hand(Characters *characters, Space *space, Character *character, const HandMove *move);
// Sets the feet down somewhere, at rest.
INTERNAL void character_put(Character *character, Vec3 position);
// Brings the Body up to date after the character appeared somewhere, without having gone there.
INTERNAL void character_reappear(Character *character, Space *space);

#endif
