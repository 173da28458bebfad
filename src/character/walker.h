// One character in the middle of a move, and the stages that a move is made of.
//
// The rule that all of them keep: it starts clear of everything, and goes only where a survey has shown that
// nothing is. Pushing out is for what it cannot prevent.
#ifndef CHARACTER_WALKER_H
#define CHARACTER_WALKER_H

#include "character/allowed_move.h"
#include "character/scenery.h"

enum { MAX_BLOCKERS = 6 };

// The barriers that turned a move aside.
typedef struct Blockers {
    uint32_t count;
    Barrier items[MAX_BLOCKERS];
} Blockers;

// What holds the character up.
typedef struct Foothold {
    Barrier barrier;
    float level; // the height of the surface that it counts as standing on
} Foothold;

// Where a move has got to.
typedef struct Stance {
    Vec3 feet;
    Foothold hold;
} Stance;

typedef struct Walker {
    Character *character;
    Gait *gait;
    const Physique *physique;
    Gait before;
    Scenery scenery;
    float seconds, gravity;
    float height;
    float reach;           // of its surveys
    float level;           // on the ground: as in Foothold
    Vec3 underfoot, grade; // likewise: where it touches, and the metres that the ground rises for each along x and z
    bool on_slope;         // likewise: it rests on its ground at a gentle angle, rather than hanging from an edge
    uint32_t crusher;      // the body that crushed it last, or NO_INDEX
    bool engulfed;         // as GAIT_ENGULFED, by that body
    bool alone;            // no other character is in its way
    bool heaped;           // as in PartyLink

    // What has happened so far.
    Vec3 wish;     // the level velocity that it is after
    Vec3 arriving; // the velocity that it had before anything blocked it
    bool landed, drifted, has_hold;
    float landing_speed;
    float stepped; // metres that steps took it up
    Foothold hold;
    Blockers met;
} Walker;

static inline Vec3 v3_level(Vec3 v) { return v3(v.x, 0, v.z); }

// Changed by no more than `most`.
static inline Vec3 v3_towards(Vec3 from, Vec3 to, float most) {
    float distance = v3_length(v3_sub(to, from));
    return distance <= most ? to : v3_lerp(from, to, most / distance);
}

static inline bool shape_is_round(const Shape *s) {
    return s->kind == THUD_SHAPE_SPHERE || s->kind == THUD_SHAPE_CAPSULE;
}

static inline const Body *walker_body(const Walker *walker, uint32_t index) {
    return space_body(walker->scenery.space, index);
}

// With its skin.
static inline Upright walker_capsule(const Walker *walker, Vec3 feet) {
    float radius = walker->physique->radius;
    return (Upright){v3_add(feet, v3(0, radius, 0)), walker->height - 2 * radius, radius + CHARACTER_SKIN};
}

static inline Barriers barriers_at(Walker *walker, Vec3 feet, float reach) {
    Upright capsule = walker_capsule(walker, feet);
    return scenery_barriers(&walker->scenery, &capsule, reach);
}

static inline bool is_gentle(const Walker *walker, Vec3 normal) { return normal.y >= walker->physique->least_up; }

// Rather than at an edge: the two normals agree to within their rounding.
static inline bool is_on_face(const Barrier *barrier) {
    return v3_dot(barrier->normal, barrier->face) > 1 - 8 * FLT_EPSILON;
}

// Gentle enough to be a floor or a ceiling.
static inline bool is_lying(const Walker *walker, Vec3 normal) { return fabsf(normal.y) >= walker->physique->least_up; }

// Normals within 25 degrees: one surface, or one that bends too little to be hit anew.
static inline bool is_same_surface(Vec3 a, Vec3 b) { return v3_dot(a, b) > 0.9F; }

// Metres up or down for each metre along the steepest ground that it stands on.
static inline float steepest_grade(const Physique *physique) {
    return sqrtf(1 - physique->least_up * physique->least_up) / physique->least_up;
}

// The highest top that it can step onto at a place: a step at the head of a ramp is measured from the ramp.
static inline float highest_step_at(const Walker *walker, Vec3 point) {
    float ramp = max_f(v3_dot(walker->grade, v3_sub(point, walker->underfoot)), 0);
    return walker->level + ramp + walker->physique->step_height;
}

static inline Vec3 surface_velocity(const Walker *walker, const Barrier *barrier) {
    const Body *body = walker_body(walker, barrier->body);
    return body->type == THUD_STATIC ? v3_splat(0)
                                     : body_velocity_at(body, v3_add(walker->gait->anchor, barrier->point));
}

// slide.c
INTERNAL float reach_for_move(float length);
// The share of a move, up to all of it, that passes no barrier.
INTERNAL float clear_share(const Barriers *near, Vec3 move);
INTERNAL void note_blocker(Blockers *blockers, const Barrier *barrier);
// Gives where the feet end. Steep faces are walls to the level part of the move, and gentle ones lift it.
INTERNAL Vec3 slide_in_air(Walker *walker, Vec3 feet, Vec3 move, Blockers *blockers);
// Likewise for a level move, which also follows the ground down.
INTERNAL Vec3 slide_on_ground(Walker *walker, Vec3 feet, Vec3 move, Blockers *blockers);
// What is left of a level velocity that runs into these.
INTERNAL Vec3 velocity_along_walls(const Walker *walker, const Blockers *blockers, Vec3 velocity);

// treads.c
// Whether a walking character may be lifted by this barrier.
INTERNAL bool is_floor(Walker *walker, const Barrier *barrier);
// Whether a steep barrier is the side of something with a top no higher than `highest`, and how high that is.
INTERNAL bool find_tread(Walker *walker, const Barrier *barrier, float highest, float *tread);
// The highest such top among them, within a step of the ground; -FLT_MAX if there is none.
INTERNAL float highest_tread(Walker *walker, const Blockers *blockers);
// Whether there is anything straight below a point, within `depth`.
INTERNAL bool has_ground_below(Walker *walker, Vec3 point, float depth);

// footing.c
// What would hold up a character that has come from the air. Gives THUD_ON_STEEP for what it slides down.
INTERNAL thud_footing find_landing(Walker *walker, const Barriers *near, Foothold *hold);
// Lowers a walking character, whose stride began at `from`, onto the ground. Gives false if there is none.
INTERNAL bool settle_on_ground(Walker *walker, Vec3 from, float stride, Stance *stance);
INTERNAL void take_footing(Walker *walker, thud_footing footing, const Foothold *hold);
INTERNAL void lose_footing(Walker *walker);
// Sets the walker's idea of its ground from the gait.
INTERNAL void recall_footing(Walker *walker);

// stride.c
// Gives the share of the move that was left when the ground ended.
INTERNAL float walk_on_ground(Walker *walker, Vec3 move);
INTERNAL float longest_stride(const Physique *physique);

// flight.c
INTERNAL void fly_through_air(Walker *walker, Vec3 velocity, float seconds);
// Gives false if it is on no ladder, and has not moved.
INTERNAL bool climb_ladder(Walker *walker, Vec3 wish);

// rescue.c
INTERNAL void push_out_of_things(Walker *walker);
// For one so deep in a heap of others that it cannot look at them all.
INTERNAL void leave_heap(Walker *walker);
INTERNAL bool has_room_to_stand(Walker *walker);

// ride.c
// Moves it with its ground, and out of the way of kinematic bodies, through one step of the world.
INTERNAL void ride_with_bodies(Walker *walker, bool drifts);
// After a restore: puts it where the ground has since taken its spot.
INTERNAL void rejoin_ground(Character *character, const Space *space, float moment);
// Whether the body is too light to carry the character off, as a vehicle does.
INTERNAL bool is_too_light(const Walker *walker, const Body *body);

// walker.c
INTERNAL Company walker_company(const Walker *walker, uint32_t trees);
INTERNAL Vec3 steering_velocity(const Steering *steering, float yaw);
// Its own move. `drifts` adds the drift of a flight, where ride_with_bodies does not.
INTERNAL void walker_move(Walker *walker, const Steering *steering, bool drifts);
// In place of that, for one that was moved by hand: only finds what it touches.
INTERNAL void walker_look_around(Walker *walker);

// touches.c
INTERNAL void record_touches(Walker *walker);

#endif
