// The world owns every module. The files in api/ check arguments, and call the modules.
#ifndef WORLD_WORLD_H
#define WORLD_WORLD_H

#include "base/float_mode.h"
#include "character/characters.h"
#include "dynamics/dynamics.h"
#include "math/checks.h"
#include "math/double_vector.h"
#include "vehicle/vehicles.h"
#include "world/events/queue.h"
#include "world/forces/explosion.h"
#include "world/history/history.h"
#include "world/motion.h"

enum { WALL_COUNT = 4, MAX_STAGES = 12 };
#define MAX_GRAVITY 1e5F

// The simulated state that belongs to no module.
typedef struct Settings {
    Step step;
    float rate;
    uint32_t substeps;
    uint32_t sleep;
    thud_body walls[WALL_COUNT];
    DVec3 origin; // the sum of all shifts
} Settings;

// What a body that is switched off cannot keep as a static one. Its Body has the index of this as `slot`.
typedef struct DisabledBody {
    uint32_t body, type;
    float slide;
    uint32_t unused;
    thud_body owner;
} DisabledBody;

// What fields and water do to one body in one step.
typedef struct WaterForces {
    Ambient ambient;
    Vec3 flow, normal;
    Vec3 damping;      // N s/m along the body's axes, against the flow
    float heave;       // N s/m along the normal
    Symmetric rocking; // N m s
    bool acts;
    bool stiff; // the damping is too much for a plain force, and is not in `ambient`
} WaterForces;

typedef struct Clock {
    double owed; // seconds that have passed but not been stepped
    float blend;
    uint32_t max_catch_up;
} Clock;

typedef struct Timing {
    bool on;
    double mark;
    double seconds[MAX_STAGES];
} Timing;

// Queries on many threads may fail at once, so this is the one part of a const world that changes.
typedef struct LastError {
    Atomic lock;
    thud_error error;
    void (*listener)(void *context, const thud_error *error);
    void *context;
} LastError;

struct thud_world {
    Allocator allocator;
    Settings settings;
    Space space;
    Motion motion;
    Characters characters;
    Dynamics dynamics;
    Vehicles vehicles;
    Queue queue;
    ARRAY(DisabledBody) disabled;
    Exposures exposures;             // scratch
    ARRAY(WaterForces) water_forces; // scratch, for each awake body
    History history;
    Clock clock;
    Timing timing;
    uint64_t scene_id;
    LastError *last_error;
    void (*before_step)(void *context, thud_world *world);
    void *step_context;
    bool in_before_step;
};

// For a world of zeros.
INTERNAL void world_init_modules(thud_world *world, Allocator *allocator, Tasks *tasks, thud_simd simd);
INTERNAL void world_release_modules(thud_world *world);

// Keeps the error in the world, which may be NULL, and gives its code.
INTERNAL thud_result world_fail(const thud_world *world, const thud_error *error);
INTERNAL thud_result world_refuse(const thud_world *world, thud_result code, const char *format, ...) PRINTF_LIKE(3, 4);
// The index behind a handle. NO_INDEX, with THUD_ERROR_HANDLE kept under the argument's name, if there is none.
INTERNAL uint32_t world_find_body(const thud_world *world, thud_body body, const char *name);

// False, with the error kept, for a NULL world or a call from within `before_step`.
INTERNAL bool world_may_step(const thud_world *world, const char *call);

static inline StepContext world_simulation(thud_world *world) {
    const Settings *settings = &world->settings;
    return (StepContext){&world->dynamics, &world->space, settings->step, settings->substeps, settings->sleep};
}

// The type that the game gave it, even while it is switched off.
static inline thud_body_type world_type_of(const thud_world *world, uint32_t index) {
    const Body *body = space_body(&world->space, index);
    return (thud_body_type)(body->flags & BODY_DISABLED ? world->disabled.items[body->slot].type : body->type);
}

// Makes room for one more body of any type, or keeps the error and gives its code.
INTERNAL thud_result world_reserve_body(thud_world *world, thud_body_type type);
// The same for several that are static.
INTERNAL thud_result world_reserve_bodies(thud_world *world, uint32_t more);
// Adds a body to the space, and lets the bodies round it know. Gives its index.
INTERNAL uint32_t world_add_body(thud_world *world, const Body *body);
// Takes a body out of every module. Fails only when memory runs out, and then changes nothing.
INTERNAL thud_result world_remove_body(thud_world *world, uint32_t index);
// A body jumped to another place or size, or changed its filter: what rested on it wakes, and finds it anew.
INTERNAL void world_disturb(thud_world *world, uint32_t body);
// The game is about to change a body, or all of them: keeps what snapshots need. False if memory runs out.
INTERNAL bool world_prepare_edit(thud_world *world, uint32_t body);
INTERNAL bool world_prepare_edit_all(thud_world *world);
// Water or gravity has changed there.
INTERNAL void world_wake_within(thud_world *world, Aabb box);
INTERNAL void world_material_changed(thud_world *world, uint32_t id);
// The two have begun or ceased to ignore each other.
INTERNAL void world_filter_changed(thud_world *world, uint32_t a, uint32_t b);

#endif
