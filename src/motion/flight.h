// One projectile's way through one step. flight_legs.c walks it leg by leg, flight_search.c finds what is in the way,
// and flight_contact.c works out what a surface does to it.
#ifndef MOTION_FLIGHT_H
#define MOTION_FLIGHT_H

#include "motion/corner.h"
#include "motion/passage.h"

// Metres. A sweep stops one skin short of a surface, and a projectile then lies two skins off, so that sweeps along
// the surface meet none of its seams. It touches what is within FLIGHT_TOUCH_SKINS.
#define FLIGHT_SKIN 5e-4F
#define FLIGHT_LYING_SKINS 2.0F
#define FLIGHT_TOUCH_SKINS 6.0F
// Metres a second: 1, less rounding. From here up a hit deflects by the rule; below, friction acts.
#define FLIGHT_HARD_HIT 0.9999F

enum { MAX_FLIGHT_CONTACTS = CORNER_SIDES };

typedef struct FlightContact {
    uint32_t body, feature;
    Vec3 point, normal; // out of the body
    float gap;
    float unreported; // newton seconds along the normal
    bool reported;
    bool moves; // the body does, in this step
    bool bears; // the projectile has lain on top of it since the last step
    // For the present leg. The load and the grip are changes of the projectile's velocity.
    Vec3 surface; // the velocity of the body at the point
    Vec3 carry;   // how far the point moves
    float load;
    Vec3 grip;
    bool holds; // the projectile moves as one with it
} FlightContact;

// A touch, kept until it can be reported in order. A hit also ends a leg.
typedef struct FlightNote {
    Touch touch;
    PathSegment leg;
    bool hit;
} FlightNote;

typedef struct FlightNotes {
    FlightNote *items;
    uint32_t count, capacity;
} FlightNotes;

typedef struct Flight {
    const Traffic *traffic;
    // On a worker this is NULL. A flight that would have to change the space there gives up, to be flown again in turn.
    Space *space;
    FlightNotes *notes;
    bool given_up;

    const Body *body;
    Projectile *state;
    Transform place;
    Vec3 velocity, spin;
    Aabb extent; // round the shape, from its origin
    float skin;
    float time;      // the share of the step that is behind it
    PathSegment leg; // from the last hit

    uint32_t stalls;  // hits in a row with no time between
    uint32_t ignored; // a moving body that squeezes it, or NO_INDEX
    bool held;        // friction kept it in place on the last leg
    uint32_t contact_count;
    FlightContact contacts[MAX_FLIGHT_CONTACTS];
} Flight;

typedef struct FlightHit {
    uint32_t body;
    Hit hit;
    float share; // of the leg
    float gap;
} FlightHit;

static inline Vec3 flight_gravity(const Flight *flight) {
    return v3_scale(flight->traffic->step->gravity, flight->body->gravity_scale);
}

// flight_legs.c
INTERNAL void flight_start(Flight *flight, const Traffic *traffic, const Body *body, Projectile *state);
INTERNAL void flight_fly(Flight *flight);
// Follows a timed move for one step. Gives false if a hit has ended it.
INTERNAL bool flight_follow(Flight *flight, const Move *course);
INTERNAL void flight_report(Space *space, const FlightNote *note);

// flight_search.c
// The first thing that it meets on a straight leg from now until `end`.
INTERNAL bool flight_sweep(const Flight *flight, Vec3 travel, float end, FlightHit *found);
// The deepest overlap where it is now.
INTERNAL bool flight_overlap(const Flight *flight, FlightHit *found);
// Looks again for a surface that it lay against.
INTERNAL bool flight_probe(const Flight *flight, uint32_t body, uint32_t feature, Vec3 normal, FlightHit *found);
// Moves the point of a hit that it has just reached to the middle of their flat faces, if they have any.
INTERNAL void flight_centre_hit(const Flight *flight, FlightHit *found);
INTERNAL bool flight_overlaps_owner(const Flight *flight);
// The contact that stands for the same surface, or NO_INDEX.
INTERNAL uint32_t flight_find_contact(const Flight *flight, uint32_t body, Vec3 normal);

// flight_contact.c
// Applies the rule to the velocity, and gives the impulse along the normal.
INTERNAL float flight_deflect(Flight *flight, const FlightContact *contact);
// Takes out of `velocity` what aims into the contacts, with friction. `weight` says that this is the pull of gravity.
INTERNAL Vec3 flight_press(Flight *flight, Vec3 velocity, bool weight);
// Hands the bodies this share of what the last flight_press found.
INTERNAL void flight_hand_over(Flight *flight, float share, bool weight);
// Sliding from one slope onto the next, it comes lower than it will lie there. This takes back the speed that it gained
// so, or it would rock ever higher in a smooth valley.
INTERNAL void flight_pay_for_lift(Flight *flight, const FlightContact *next, Vec3 last_normal);
// The travel nearest to the wished one that keeps its distance from every contact.
INTERNAL Vec3 flight_clip(const Flight *flight, Vec3 travel);

#endif
