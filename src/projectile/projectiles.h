// The list of projectiles, and of their timed moves.
#ifndef PROJECTILE_PROJECTILES_H
#define PROJECTILE_PROJECTILES_H

#include "kinematic/kinematics.h"

enum { KEPT_CONTACTS = 3 };
// Two, so that a projectile that wakes is awake at the end of a step, and the queue sees which touches are gone.
enum { STEPS_TO_SLEEP = 2 };

typedef struct Projectile {
    uint32_t body;
    uint32_t still_steps; // in a row without moving; it sleeps once there are STEPS_TO_SLEEP
    // While it sleeps, digests of the static and the other bodies round it. It wakes when either changes.
    uint64_t static_digest, other_digest;
    thud_body owner; // null once it is clear
    uint32_t move;   // its timed move, or NO_INDEX
    float slide, linear_damping, angular_damping;
    // What it lay against at the end of the last step.
    uint32_t contact_count;
    Vec3 contact_normals[KEPT_CONTACTS];
    thud_body contact_bodies[KEPT_CONTACTS];
    uint32_t contact_features[KEPT_CONTACTS]; // only a guess at where to look first
    Vec3 position_error; // what rounding left out of its position, so that a slow one still moves far out
} Projectile;

static inline bool projectile_sleeps(const Projectile *projectile) { return projectile->still_steps >= STEPS_TO_SLEEP; }

// A projectile presses on a dynamic body throughout the next step: as hard as it takes to bring the point up to `speed`
// along `direction`, but with no more than `force`.
typedef struct ProjectilePush {
    thud_body projectile, body;
    Vec3 arm; // from the body's centre to the point
    Vec3 direction;
    float speed, force;
    uint64_t recoils; // its momentum pushes, with no `speed` or `force` of its own, rather than its weight
} ProjectilePush;

typedef ARRAY(ProjectilePush) ProjectilePushes;
typedef struct FlightBatch FlightBatch;

// All zero is empty.
typedef struct Projectiles {
    ARRAY(Projectile) all;
    ARRAY(Move) moves; // the timed ones
    ProjectilePushes pushes;

    // Not simulated state.
    ARRAY(FlightBatch) batches;
    uint32_t first_row;      // of the pushes, among the space's
    uint64_t static_version; // under which the static digests were last checked
    Vec3 gravity;            // likewise
} Projectiles;

static inline Projectile *projectile_of(const Projectiles *projectiles, const Space *space, uint32_t body) {
    return &projectiles->all.items[space_body(space, body)->slot];
}

INTERNAL void projectiles_release(Projectiles *projectiles, Allocator *allocator);
INTERNAL void projectile_wake(Projectile *projectile, Body *body);
// Forgets its timed move, if it has one.
INTERNAL void projectile_drop_move(Projectiles *projectiles, const Space *space, Projectile *projectile);
// Before and after a shift of the world's origin: those that nothing else has disturbed sleep through it.
INTERNAL void projectiles_prepare_shift(Projectiles *projectiles, const Space *space, const Step *step);
INTERNAL void projectiles_shift(Projectiles *projectiles, Space *space, Vec3 offset);
// How many events, touches and path segments a step should have room for. Busier flights reserve more themselves.
INTERNAL size_t projectiles_report_room(const Projectiles *projectiles);
INTERNAL void projectiles_step(Projectiles *projectiles, const Kinematics *kinematics, Space *space, const Step *step);

#endif
