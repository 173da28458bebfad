/** @file
 * Timed moves, by which a kinematic body or a projectile reaches a target exactly when the time is
 * up, and steering by a body's own axes.
 */
#ifndef THUD_MOTION_H
#define THUD_MOTION_H

#include "thud/math.h"

/** How a move spends its time. */
typedef enum thud_ease {
    THUD_EASE_STEADY = 0, /**< At one rate throughout. */
    THUD_EASE_SMOOTH = 1  /**< Starting and stopping gently: 3u^2 - 2u^3. */
} thud_ease;

/** A timed move. The target is the present pose, changed by whichever members are set. One that needs a flag is
 * refused if it differs from its default while the flag is false. */
typedef struct thud_move_def {
    float seconds;  /**< How long it takes. Zero arrives in the next step. */
    float elapsed;  /**< Starts this many seconds in: the body is put that far along at once. */
    thud_ease ease; /**< Default ::THUD_EASE_STEADY. */

    bool to_position;   /**< Whether `position` is a target. */
    bool to_rotation;   /**< Whether `rotation` is a target, reached the short way. */
    bool to_scale;      /**< Whether `scale` is a target. */
    bool about_pivot;   /**< Whether turns swing the body about `pivot`, as a door does. */
    thud_vec3 position; /**< In the world. Needs `to_position`. */
    thud_quat rotation; /**< In the world. Needs `to_rotation`. */
    thud_vec3 scale;    /**< Along its own axes. Needs `to_scale`. */
    thud_vec3 pivot;    /**< In the world. Needs `about_pivot`. */

    float front; /**< Metres along its own front, as it stands at the start. */
    float right; /**< Likewise. */
    float up;    /**< Likewise. */
    float yaw;   /**< About its own up, all the way round: four pi is two turns. */
    float pitch; /**< Then about its own right. */
    float roll;  /**< Then about its own front. */

    thud_vec3 axis; /**< A direction in the world, for `angle`. Default (0, 1, 0). */
    float angle;    /**< A last turn about `axis`, all the way round. */

    uint32_t tag; /**< Set by thud_move_defaults(). */
} thud_move_def;

/** A move that changes nothing and takes no time. */
THUD_API thud_move_def thud_move_defaults(void);

/** Starts a move from where the body is, taking over from any that runs. On arrival the body stops, with a
 * ::THUD_EVENT_ARRIVED. A projectile is free of gravity on the way, and a hit ends its move with no arrival. */
THUD_API thud_result thud_move_start(thud_world *world, thud_body body, const thud_move_def *def);
/** Takes a kinematic body or a projectile to a pose in `seconds`, or in the next step if that is zero, with the
 * velocity that this needs. Call it again and again to follow an animation: it gives no event on arrival. */
THUD_API thud_result thud_body_follow(thud_world *world, thud_body body, thud_transform pose, float seconds);
/** Stops the body where it is, with no event. Harmless if no move runs. */
THUD_API thud_result thud_move_cancel(thud_world *world, thud_body body);

/** How far a body's move has come. */
typedef struct thud_move_state {
    bool moving;           /**< Whether a move runs. */
    float progress;        /**< The share of its time that has passed; 1 when none runs. */
    float seconds_left;    /**< Until it arrives. */
    thud_transform target; /**< Where it will be then; where it is, when none runs. */
} thud_move_state;

/** The body's move; zeros for a bad handle. */
THUD_API thud_move_state thud_move_get_state(const thud_world *world, thud_body body);

/** A velocity and a spin along a body's own axes. All zero stops it. */
typedef struct thud_steering {
    float front; /**< Metres a second. */
    float right; /**< Likewise. */
    float up;    /**< Likewise. */
    float yaw;   /**< Radians a second about its own up. */
    float pitch; /**< About its own right. */
    float roll;  /**< About its own front. */
} thud_steering;

/** thud_body_set_velocity() along the body's axes as they stand now. To fly a curve, call it before each step. */
THUD_API thud_result thud_body_steer(thud_world *world, thud_body body, thud_steering steering);

#endif
