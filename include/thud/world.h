/** @file
 * The world and its clock.
 *
 * Functions that take a `const thud_world *` may run on many threads at once between steps. All
 * others need the world to themselves.
 */
#ifndef THUD_WORLD_H
#define THUD_WORLD_H

#include "thud/math.h"

/** The game's own job system. All zero means Thud's built-in threads. */
typedef struct thud_jobs {
    /** Calls `job(argument, i)` once for each i below `count`, in any order and on any threads, and
     * returns when all have returned. Running them one after another is correct, only slower. */
    void (*run)(void *context, void (*job)(void *argument, uint32_t index), void *argument, uint32_t count);
    void *context; /**< Passed to `run`. */
} thud_jobs;

/** How to make a world. */
typedef struct thud_world_def {
    thud_vec3 gravity; /**< Default (0, -9.81, 0). */
    float rate;        /**< Steps a second, from 1 to 10,000. Default 60. */
    uint32_t substeps; /**< The fewest substeps in a step; an island takes more if its loads need them. Default 4. */
    uint32_t max_catch_up;    /**< The most steps in one thud_world_advance(); time beyond is dropped. Default 8. */
    uint32_t events;          /**< The ::thud_event_kind bits to queue. Default ::THUD_EVENTS_DEFAULT. */
    uint32_t threads;         /**< Workers, the calling thread included. Default 1. */
    thud_simd simd;           /**< Default ::THUD_SIMD_AUTO. */
    bool sleep;               /**< Whether resting bodies may sleep. Default true. */
    uint64_t scene_id;        /**< Names the level: a save loads only into a world with the same one. Default 0. */
    thud_allocator allocator; /**< Default: the C library. */
    thud_jobs jobs;           /**< Used in place of built-in threads when `threads` is above 1. */
    /** Hears of each failed call as it fails, on that call's thread. May be NULL. */
    void (*on_error)(void *context, const thud_error *error);
    void *error_context; /**< Passed to `on_error`. */
    /** Called before each step, those inside thud_world_advance() too: the place for forces and bots. It
     * may make any call but one that steps, restores, loads or destroys the world. May be NULL. */
    void (*before_step)(void *context, thud_world *world);
    void *step_context; /**< Passed to `before_step`. */
    uint32_t tag;       /**< Set by thud_world_defaults(). */
} thud_world_def;

/** The default world definition. */
THUD_API thud_world_def thud_world_defaults(void);

/** Makes a world, or gives NULL and fills `error`. Both arguments may be NULL. */
THUD_API thud_world *thud_world_create(const thud_world_def *def, thud_error *error);
/** Destroys a world and all that is in it. NULL is harmless. */
THUD_API void thud_world_destroy(thud_world *world);

/** Why the latest failed call on this world failed; ::THUD_OK if none has. */
THUD_API thud_error thud_world_error(const thud_world *world);

/** Runs exactly one step. */
THUD_API thud_result thud_world_step(thud_world *world);
/** Lets `seconds` of the game's time pass, with a fixed time step, running as many steps as are due: perhaps none. */
THUD_API thud_result thud_world_advance(thud_world *world, double seconds);

/** The steps run so far. */
THUD_API uint64_t thud_world_step_count(const thud_world *world);
/** The length of a step in seconds. */
THUD_API float thud_world_step_seconds(const thud_world *world);
/** The interpolation factor for drawing, from the step before last (0) to the last (1). It is 1 after
 * thud_world_step(). */
THUD_API float thud_world_blend(const thud_world *world);

/** The acceleration of falling things. */
THUD_API thud_vec3 thud_world_gravity(const thud_world *world);
/** Changes gravity, and wakes what sleeps. */
THUD_API thud_result thud_world_set_gravity(thud_world *world, thud_vec3 gravity);

/** Puts up four walls of endless height and thickness that hold in everything that moves. */
THUD_API thud_result thud_world_set_bounds(thud_world *world, float min_x, float min_z, float max_x, float max_z);
/** Takes those walls away. */
THUD_API thud_result thud_world_clear_bounds(thud_world *world);

/** For large worlds: moves everything, so that the point `origin` becomes (0, 0, 0). Sleep, contacts, joints, timed
 * moves and characters go on as they were. Whole metres keep whole numbers exact. */
THUD_API thud_result thud_world_shift_origin(thud_world *world, thud_vec3 origin);
/** Where (0, 0, 0) now lies in the world as it was first: the sum of all shifts. */
THUD_API void thud_world_origin(const thud_world *world, double origin[3]);

/** What a world holds. */
typedef struct thud_stats {
    thud_simd simd;    /**< The instruction set in use. */
    uint32_t threads;  /**< Workers, the calling thread included. */
    uint32_t bodies;   /**< Of every type, characters included. */
    uint32_t awake;    /**< Dynamic bodies that are awake. */
    uint32_t joints;   /**< All joints. */
    uint32_t contacts; /**< Contact manifolds that the last step solved. */
    uint64_t bytes;    /**< Held from the allocator now, shapes apart. */
} thud_stats;

/** Counts what the world holds. */
THUD_API thud_stats thud_world_stats(const thud_world *world);

/** One stage of a step, and how long it took. */
typedef struct thud_stage {
    const char *name; /**< Such as "solve". The set of stages may change between versions. */
    double seconds;   /**< Wall time in the last step. */
} thud_stage;

/** Starts or stops timing the stages of each step. Off at first. */
THUD_API thud_result thud_world_set_timing(thud_world *world, bool on);
/** Writes up to `capacity` stages in the order that they run, and gives how many there are. */
THUD_API size_t thud_world_stages(const thud_world *world, thud_stage *stages, size_t capacity);

#endif
