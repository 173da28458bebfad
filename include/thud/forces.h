/** @file
 * Water, gravity fields and explosions.
 *
 * Water and fields fill a sensor, and act on what its layers and mask let it meet. They move, are
 * switched off and are destroyed with it. Neither keeps a body from sleeping.
 */
#ifndef THUD_FORCES_H
#define THUD_FORCES_H

#include "thud/query.h"

/** A liquid: buoyancy from the volume that a dynamic body displaces, and drag. Characters swim in it. */
typedef struct thud_water_def {
    float density;  /**< Kilograms a cubic metre. Default 1000. */
    thud_vec3 flow; /**< Its velocity, in the world. */
    float drag;     /**< Scales its resistance to motion through it. Default 1. */
    uint32_t tag;   /**< Set by thud_water_defaults(). */
} thud_water_def;

/** Still, fresh water. */
THUD_API thud_water_def thud_water_defaults(void);
/** Fills a sensor with water; NULL drains it. Its shape is a box, whose top against gravity is the surface, or a
 * plane for an ocean, or a sphere for a planet's. */
THUD_API thud_result thud_body_set_water(thud_world *world, thud_body sensor, const thud_water_def *def);
/** Whether the body holds water. If so, fills `def`, which may be NULL. */
THUD_API bool thud_body_get_water(const thud_world *world, thud_body sensor, thud_water_def *def);

/** The water at a point. */
typedef struct thud_water_sample {
    thud_body body;   /**< The sensor that holds it. */
    float depth;      /**< Metres below the surface. */
    thud_vec3 normal; /**< Of the surface. */
    thud_vec3 flow;   /**< The water's velocity. */
    float density;    /**< Kilograms a cubic metre. */
} thud_water_sample;

/** Whether a point is under water. If so, fills `sample`, which may be NULL. */
THUD_API bool thud_world_water_at(const thud_world *world, thud_vec3 point, thud_water_sample *sample);
/** The fraction of a body's volume that is under water, from 0 to 1. A mesh or a plane has none. */
THUD_API float thud_body_submerged(const thud_world *world, thud_body body);

/** The gravity within a sensor, in place of the world's, for whatever has its centre there: for a character, that of
 * its lower round end. */
typedef struct thud_field_def {
    thud_vec3 gravity; /**< The same everywhere, in the world. Default zero: weightlessness. */
    float pull;        /**< Added to it: m/s² towards the sensor's origin, as on a planet. Negative pushes away. */
    int32_t priority;  /**< Where fields overlap the highest counts, and among equals the smallest. */
    uint32_t tag;      /**< Set by thud_field_defaults(). */
} thud_field_def;

/** A field without gravity. */
THUD_API thud_field_def thud_field_defaults(void);
/** Gives a sensor its own gravity; NULL takes that away. Its shape may be any but a mesh or a height field. */
THUD_API thud_result thud_body_set_field(thud_world *world, thud_body sensor, const thud_field_def *def);
/** Whether the body holds a field. If so, fills `def`, which may be NULL. */
THUD_API bool thud_body_get_field(const thud_world *world, thud_body sensor, thud_field_def *def);
/** The gravity at a point: a field's, or else the world's. */
THUD_API thud_vec3 thud_world_gravity_at(const thud_world *world, thud_vec3 point);

/** A blast, which pushes each thing by the area that it shows to the centre. Solid bodies shield what is behind. */
typedef struct thud_explosion_def {
    thud_vec3 centre; /**< For a hit on a mesh, move it a little along the hit's normal, to say which side it is on. */
    float radius;     /**< Metres. The push fades evenly to nothing there. Default 5. */
    float impulse;    /**< Newton seconds on each square metre, at the centre. Negative pulls in. Default 500. */
    float max_speed;  /**< The most that it changes anything's speed, which spares small debris. Default 50. */
    uint32_t mask;    /**< Only bodies on these layers are pushed, or shield others. Default: all. */
    thud_body ignore; /**< Is not pushed, and shields nothing. */
    uint32_t tag;     /**< Set by thud_explosion_defaults(). */
} thud_explosion_def;

/** What an explosion did to one dynamic body, projectile or character: enough to work out damage. */
typedef struct thud_blast {
    thud_body body;     /**< What was pushed. */
    uint64_t user_data; /**< The body's. */
    thud_vec3 impulse;  /**< Newton seconds. */
    float area;         /**< Square metres that it showed to the centre, within the radius. */
    float distance;     /**< To the nearest point of that area. */
} thud_blast;

/** A grenade at the origin. */
THUD_API thud_explosion_def thud_explosion_defaults(void);
/** Sets off an explosion. Writes up to `capacity` blasts, and how many there are in all to `count`. Both pointers may
 * be NULL. */
THUD_API thud_result thud_world_explode(thud_world *world, const thud_explosion_def *def, thud_blast *blasts,
                                        size_t capacity, size_t *count);

#endif
