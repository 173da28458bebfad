/** @file
 * Physics materials: friction, bounce, traction and conveyor belts, for each triangle, part or body.
 *
 * Triangles, parts and bodies carry the game's own `material` ids. An id needs no entry here: it
 * then only labels hits and events.
 */
#ifndef THUD_MATERIAL_H
#define THUD_MATERIAL_H

#include "thud/math.h"

/** In a ::thud_material_def, leaves that property to the body. */
#define THUD_FROM_BODY (-1.0f)

/** How the friction or the bounce of two surfaces is mixed. Where the two ask for different ways, the later one here
 * counts. */
typedef enum thud_combine {
    THUD_COMBINE_DEFAULT = 0,  /**< The geometric mean of frictions, and the larger bounce. */
    THUD_COMBINE_MULTIPLY = 1, /**< Their product. */
    THUD_COMBINE_MAXIMUM = 2,  /**< The larger. */
    THUD_COMBINE_MINIMUM = 3,  /**< The smaller. */
    THUD_COMBINE_AVERAGE = 4   /**< Half their sum. */
} thud_combine;

/** What a surface is like. It stands in for the body's own, and then mixes with the other party's. */
typedef struct thud_material_def {
    float friction;                /**< Default ::THUD_FROM_BODY. */
    float bounce;                  /**< Restitution. Default ::THUD_FROM_BODY. */
    float rolling_resistance;      /**< Default ::THUD_FROM_BODY. */
    float traction;                /**< The most m/s² that a character's feet get from it. Default INFINITY. */
    thud_vec3 velocity;            /**< Of the surface, as of a conveyor belt, along the body's own axes. */
    thud_combine friction_combine; /**< How it mixes with the other surface. */
    thud_combine bounce_combine;   /**< Likewise. A projectile keeps to its own bounce. */
    uint32_t tag;                  /**< Set by thud_material_defaults(). */
} thud_material_def;

/** A material that changes nothing. */
THUD_API thud_material_def thud_material_defaults(void);

/** Defines or changes the material with this id, which may be any but zero. NULL removes it. What lies on it wakes. */
THUD_API thud_result thud_world_set_material(thud_world *world, uint32_t id, const thud_material_def *def);
/** The material as it is now. An id that was never defined is an error, and gives zeros. */
THUD_API thud_material_def thud_world_get_material(const thud_world *world, uint32_t id);

#endif
