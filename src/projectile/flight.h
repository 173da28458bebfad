// One projectile's flight through one step: what integrate.c, search.c and response.c share.
#ifndef PROJECTILE_FLIGHT_H
#define PROJECTILE_FLIGHT_H

#include "kinematic/relative_sweep.h"
#include "projectile/corner.h"
#include "projectile/projectiles.h"

// Metres. A sweep stops one skin short of a surface, and a projectile then lies two skins off, so that sweeps along
// the surface meet none of its seams. It touches what is within FLIGHT_TOUCH_SKINS.
#define FLIGHT_SKIN 5e-4F
#define FLIGHT_RESTING_SKINS 2.0F
#define FLIGHT_TOUCH_SKINS 6.0F
// Metres a second: 1, less rounding. From here up a hit deflects by the rule; below, friction acts.
#define FLIGHT_HARD_HIT 0.9999F

enum { MAX_FLIGHT_CONTACTS = CORNER_SIDES };
// Hits in one step. A projectile that would need more loses the rest of the step, but not its speed.
enum { MAX_FLIGHT_HITS = 128 };
// A contact is reported when it is hit, and again when it is dropped.
enum { MAX_FLIGHT_REPORTS = 2 * (MAX_FLIGHT_HITS + MAX_FLIGHT_CONTACTS) };

typedef struct FlightContact {
    uint32_t body, feature;
    Vec3 point, normal; // out of the body
    float separation;
    float friction;
    Vec3 belt;                // the velocity of the surface over its body
    float unreported_impulse; // newton seconds along the normal
    bool reported;
    bool moves;    // the body does, in this step
    bool supports; // the projectile has lain on top of it since the last step
    // For the present segment. The changes are those of the projectile's velocity.
    Vec3 surface; // the velocity of the surface at the point
    Vec3 carry;   // how far the point moves
    float normal_change;
    Vec3 friction_change;
    bool sticks; // the projectile moves as one with it
} FlightContact;

// A touch, kept until it can be reported in order. A hit also ends a segment.
typedef struct FlightReport {
    Touch touch;
    PathSegment segment;
    bool hit;
} FlightReport;

typedef struct FlightReports {
    FlightReport *items;
    uint32_t count, capacity;
} FlightReports;

typedef struct Flight {
    const StepMotion *motion;
    // On a worker this is NULL. A flight that would have to change the space there gives up, to be flown again in turn.
    Space *space;
    ProjectilePushes *pushes;
    FlightReports *reports;
    bool given_up;

    const Body *body;
    Projectile *state;
    Transform transform;
    Vec3 velocity, angular_velocity;
    Vec3 acceleration;
    Aabb extent; // round the shape, from its origin
    float skin;
    float time;          // the fraction of the step that is behind it
    PathSegment segment; // from the last hit

    uint32_t stalls;  // hits in a row with no time between
    uint32_t ignored; // a moving body that squeezes it, or NO_INDEX
    bool stuck;       // friction kept it in place on the last segment
    uint32_t contact_count;
    FlightContact contacts[MAX_FLIGHT_CONTACTS];
} Flight;

typedef struct FlightHit {
    uint32_t body;
    Hit hit;
    float fraction; // of the segment
    float separation;
} FlightHit;

#endif
