// Kinematic bodies, projectiles and their timed moves: what the world calls.
#ifndef MOTION_MOTION_H
#define MOTION_MOTION_H

#include "motion/move.h"
#include "space/space.h"

enum { KEPT_CONTACTS = 3 };
// Two, so that a projectile that wakes is awake at the end of a step, and the queue sees which touches are gone.
enum { CALM_STEPS = 2 };

typedef struct Projectile {
    uint32_t body;
    uint32_t calm_steps; // in a row without moving; it rests once there are CALM_STEPS
    // While it rests, digests of the static and the other bodies round it. It wakes when either changes.
    uint64_t static_digest, other_digest;
    thud_body owner; // null once it is clear
    uint32_t course; // its timed move, or NO_INDEX
    float slide, linear_damping, angular_damping;
    // What it lay against at the end of the last step.
    uint32_t contact_count;
    Vec3 contact_normals[KEPT_CONTACTS];
    thud_body contact_bodies[KEPT_CONTACTS];
    uint32_t contact_features[KEPT_CONTACTS]; // only a guess at where to look first
    uint32_t spare;
} Projectile;

static inline bool projectile_rests(const Projectile *projectile) { return projectile->calm_steps >= CALM_STEPS; }

typedef struct FlightBatch FlightBatch;

// All zero is empty.
typedef struct Motion {
    ARRAY(Move) kinematics; // one for each kinematic body; those that move come first
    uint32_t moving;
    ARRAY(Projectile) projectiles;
    ARRAY(Move) courses; // the timed moves of projectiles

    // Not simulated state.
    ARRAY(FlightBatch) batches;
    uint64_t static_version; // under which the static digests were last checked
    Vec3 gravity;            // likewise
} Motion;

INTERNAL void motion_release(Motion *motion, Allocator *allocator);
// Makes room for one more kinematic body or projectile.
INTERNAL bool motion_reserve(Motion *motion, Allocator *allocator);
// Takes up a kinematic body or a projectile that is already in the space, and sets its slot.
INTERNAL void motion_add(Motion *motion, Space *space, uint32_t body, const thud_body_def *def);
INTERNAL void motion_remove(Motion *motion, Space *space, uint32_t body);
// The game changed the definition of a body that keeps its type. A timed move goes on.
INTERNAL void motion_redefine(Motion *motion, Space *space, uint32_t body, const thud_body_def *def);
// Fills in the members of a definition that this room keeps.
INTERNAL void motion_describe(const Motion *motion, const Space *space, uint32_t body, thud_body_def *def);
// The game is about to set the body's pose or velocity: its timed move ends, and it no longer rests.
INTERNAL void motion_interrupt(Motion *motion, Space *space, uint32_t body);

// Makes room for the body's timed move, so that starting it cannot fail.
INTERNAL bool motion_reserve_move(Motion *motion, Space *space, uint32_t body);
INTERNAL void motion_start_move(Motion *motion, Space *space, const Move *move);
// The timed move that a body of any type follows, or NULL.
INTERNAL const Move *motion_timed_move(const Motion *motion, const Space *space, uint32_t body);

// Gives each kinematic body the velocity, spin and box of its motion in this step. Doing it twice is harmless.
INTERNAL void motion_plan(Motion *motion, Space *space, const Step *step);
// Puts each kinematic body at the end of that motion, with its start in `previous`.
INTERNAL void motion_commit(Motion *motion, Space *space, const Step *step);
INTERNAL void projectiles_step(Motion *motion, Space *space, const Step *step);

// After motion_plan, the kinematic bodies that move, turn or grow in this step, sensors included.
static inline uint32_t motion_moving_count(const Motion *motion) { return motion->moving; }
static inline uint32_t motion_moving_body(const Motion *motion, uint32_t i) { return motion->kinematics.items[i].body; }

#endif
