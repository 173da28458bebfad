/** @file
 * Joints between bodies. Points and axes are given in the world, as the bodies stand at creation.
 *
 * Angles follow the right-hand rule about `axis`. No joint holds a character or a projectile.
 */
#ifndef THUD_JOINT_H
#define THUD_JOINT_H

#include "thud/math.h"

/** What a joint lets free. Its *coordinate* is what limits, motors and springs act on. */
typedef enum thud_joint_type {
    THUD_JOINT_BALL = 0,     /**< Turns freely. The coordinate is the twist about `axis`. */
    THUD_JOINT_HINGE = 1,    /**< Turns about `axis`. The coordinate is b's angle from the start. */
    THUD_JOINT_SLIDER = 2,   /**< Runs along `axis`. The coordinate is b's travel from the start. */
    THUD_JOINT_DISTANCE = 3, /**< A rod between two anchors. The coordinate is its length, which is
                                  fixed until it has limits (a rope), a motor or a spring. */
    THUD_JOINT_FIXED = 4     /**< Lets nothing free. */
} thud_joint_type;

/** The range of a joint's coordinate. */
typedef struct thud_joint_limits {
    bool enabled; /**< Default false, and then `low` and `high` must be zero. */
    float low;    /**< Radians or metres. */
    float high;   /**< At least `low`. */
} thud_joint_limits;

/** Drives a joint's coordinate. At speed zero it is friction, which in a ball joint resists every turn. */
typedef struct thud_joint_motor {
    float speed;    /**< Radians or metres a second. */
    float strength; /**< The most newton metres or newtons that it uses. Zero is off. */
} thud_joint_motor;

/** Pulls a joint's coordinate to a target. In a ball joint it also pulls the swing back to the start. */
typedef struct thud_joint_spring {
    float frequency; /**< Swings a second, whatever the masses. Zero is off. */
    float damping;   /**< 0 swings on; 1 settles without overshooting. */
    float target;    /**< Radians or metres. */
} thud_joint_spring;

/** How to make a joint. */
typedef struct thud_joint_def {
    thud_joint_type type;     /**< Default ::THUD_JOINT_BALL. */
    thud_body a;              /**< The parent; null for the world itself. */
    thud_body b;              /**< The child. The joint acts while either is dynamic. */
    thud_vec3 anchor;         /**< Where they are joined; for a distance joint, the end on a. */
    thud_vec3 anchor_b;       /**< Distance joints only: the end on b. */
    thud_vec3 axis;           /**< Default (0, 1, 0). */
    thud_joint_limits limits; /**< Default: none. */
    thud_joint_motor motor;   /**< Default: off. */
    thud_joint_spring spring; /**< Default: off. */
    float cone_angle;         /**< Ball joints only: how far b's copy of `axis` may lean from a's. Default pi. */
    float break_force;        /**< Above these newtons it is destroyed, with an event. Zero is never. */
    float break_torque;       /**< Likewise in newton metres. */
    uint64_t user_data;       /**< The game's own. */
    bool collide;             /**< Whether the two bodies still collide with each other. Default false. */
    uint32_t tag;             /**< Set by thud_joint_defaults(). */
} thud_joint_def;

/** A free ball joint, still without bodies. */
THUD_API thud_joint_def thud_joint_defaults(void);

/** Adds a joint. Gives a null handle on failure. */
THUD_API thud_joint thud_joint_create(thud_world *world, const thud_joint_def *def);
/** Removes a joint, and wakes its bodies. */
THUD_API thud_result thud_joint_destroy(thud_world *world, thud_joint joint);
/** Whether the handle names a living joint. Never an error. */
THUD_API bool thud_joint_exists(const thud_world *world, thud_joint joint);
/** Writes up to `capacity` handles, and gives how many there are. */
THUD_API size_t thud_world_joints(const thud_world *world, thud_joint *joints, size_t capacity);

/** Changes the limits, and wakes the bodies. */
THUD_API thud_result thud_joint_set_limits(thud_world *world, thud_joint joint, thud_joint_limits limits);
/** Changes the motor, and wakes the bodies. */
THUD_API thud_result thud_joint_set_motor(thud_world *world, thud_joint joint, thud_joint_motor motor);
/** Changes the spring, and wakes the bodies. */
THUD_API thud_result thud_joint_set_spring(thud_world *world, thud_joint joint, thud_joint_spring spring);

/** A joint after the last step. */
typedef struct thud_joint_state {
    thud_joint_type type; /**< As given. */
    thud_body a;          /**< As given. */
    thud_body b;          /**< As given. */
    thud_vec3 anchor_a;   /**< Where a holds it, in the world. */
    thud_vec3 anchor_b;   /**< Where b holds it, in the world. */
    thud_vec3 axis;       /**< As a has turned it. */
    float coordinate;     /**< See ::thud_joint_type. A hinge counts whole turns too. */
    thud_vec3 force;      /**< What it put on b; a had the opposite. */
    thud_vec3 torque;     /**< Likewise, about the anchor. */
    uint64_t user_data;   /**< As given. */
} thud_joint_state;

/** The joint after the last step; zeros for a bad handle. */
THUD_API thud_joint_state thud_joint_get_state(const thud_world *world, thud_joint joint);

#endif
