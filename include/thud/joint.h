/** @file
 * Joints (constraints) between bodies. Points and axes are given in the world, as the bodies stand at creation, unless
 * the joint has `local_frames`.
 *
 * A joint has a frame on each body, with `axis` as its x. Each of the six axes between the frames is locked, free or
 * limited, and may have a motor and a spring. The types are presets. Angles follow the right-hand rule. No joint holds
 * a character or a projectile.
 */
#ifndef THUD_JOINT_H
#define THUD_JOINT_H

#include "thud/math.h"

/** What a joint lets free. Its *coordinate* is what `limits`, `motor` and `spring` act on. */
typedef enum thud_joint_type {
    THUD_JOINT_BALL = 0,     /**< Spherical: rotates freely. The coordinate is the twist about `axis`. */
    THUD_JOINT_HINGE = 1,    /**< Revolute: rotates about `axis`. The coordinate is b's angle from the start. */
    THUD_JOINT_SLIDER = 2,   /**< Prismatic: runs along `axis`. The coordinate is b's travel from the start. */
    THUD_JOINT_DISTANCE = 3, /**< A rod between two anchors. The coordinate is its length, which is
                                  fixed until it has limits (a rope), a motor or a spring. */
    THUD_JOINT_FIXED = 4,    /**< A weld: lets nothing free. */
    THUD_JOINT_FREE = 5,     /**< Six degrees of freedom (D6): locks nothing. For `axes` or a `drive`. */
    THUD_JOINT_WHEEL = 6,    /**< A hinge about the axle `axis`, on a suspension along `axis_y`, about which it
                                  can steer. The coordinate is the wheel's angle. */
    THUD_JOINT_GEAR = 7,     /**< b rotates about `axis_b` at `ratio` times a's rate about `axis`. */
    THUD_JOINT_PULLEY = 8    /**< A rope from `anchor` over `pulley_a` and `pulley_b` to `anchor_b`. */
} thud_joint_type;

/** One of a joint's six degrees of freedom, in a's frame. */
typedef enum thud_joint_axis {
    THUD_AXIS_MOVE_X = 0, /**< Translation along `axis`; a distance joint's length. */
    THUD_AXIS_MOVE_Y = 1, /**< Translation along `axis_y`; a wheel's suspension. */
    THUD_AXIS_MOVE_Z = 2, /**< Translation along their cross product. */
    THUD_AXIS_TURN_X = 3, /**< Twist about `axis`. */
    THUD_AXIS_TURN_Y = 4, /**< Swing about `axis_y`; a wheel's steering. */
    THUD_AXIS_TURN_Z = 5, /**< Swing about their cross product. */
    THUD_AXIS_COUNT = 6   /**< How many there are. */
} thud_joint_axis;

/** The range of a coordinate. */
typedef struct thud_joint_limits {
    bool enabled; /**< Default false, and then `low` and `high` must be zero. */
    float low;    /**< Radians or metres. */
    float high;   /**< At least `low`. */
} thud_joint_limits;

/** A velocity motor. At speed zero it is friction, which in a ball joint resists every rotation. */
typedef struct thud_joint_motor {
    float speed;    /**< Radians or metres a second. */
    float strength; /**< The most newton metres or newtons that it uses. Zero is off. */
} thud_joint_motor;

/** A position motor: pulls a coordinate to a target. In a ball joint it also pulls the swing back to the start. Give
 * either `frequency` and `damping`, or `stiffness` and `damper`. */
typedef struct thud_joint_spring {
    float frequency; /**< Hertz, for the reduced mass of the two bodies alone. Zero is off. */
    float damping;   /**< The damping ratio: 0 swings on; 1 settles without overshooting. */
    float target;    /**< Radians or metres. */
    float stiffness; /**< N/m, or N m for each radian. */
    float damper;    /**< N s/m, or N m s for each radian. */
    float strength;  /**< The most newtons or newton metres that it uses. Zero is no limit. */
} thud_joint_spring;

/** Whether an axis moves. */
typedef enum thud_axis_mode {
    THUD_AXIS_AS_TYPE = 0, /**< As the joint's type has it, or free if it has limits, a motor or a spring. */
    THUD_AXIS_LOCKED = 1,  /**< Held at zero. */
    THUD_AXIS_FREE = 2     /**< Moves, within its limits if it has any. */
} thud_axis_mode;

/** One axis of a joint. All zero leaves it as the joint's type has it. */
typedef struct thud_axis_def {
    thud_axis_mode mode;      /**< Default ::THUD_AXIS_AS_TYPE. */
    thud_joint_limits limits; /**< Default: none. */
    thud_joint_motor motor;   /**< Default: off. */
    thud_joint_spring spring; /**< Default: off. */
} thud_axis_def;

/** Pulls b to a pose, along every axis that is not locked, in place of those axes' springs. */
typedef struct thud_joint_drive {
    thud_vec3 offset;   /**< From a's anchor to where b's should be, along a's own axes. */
    thud_quat rotation; /**< From where the two frames agree, about a's own axes. All zero is the identity. */
    float frequency;    /**< As in ::thud_joint_spring. Zero is off. */
    float damping;      /**< Likewise. */
    float force;        /**< The most newtons that it uses, in any direction. */
    float torque;       /**< The most newton metres. */
} thud_joint_drive;

/** Where a joint is on one body: in metres from the body's origin, along its axes. For a null body, in the world. */
typedef struct thud_joint_frame {
    thud_vec3 position; /**< The anchor. */
    thud_quat rotation; /**< Takes x to the joint's axis, and y to its second axis. */
} thud_joint_frame;

/** How to make a joint. */
typedef struct thud_joint_def {
    thud_joint_type type;     /**< Default ::THUD_JOINT_BALL. */
    thud_body a;              /**< The parent; null for the world itself. */
    thud_body b;              /**< The child. The joint acts while either is dynamic. */
    thud_vec3 anchor;         /**< Where they are joined; for a distance joint or a pulley, the end on a. */
    thud_vec3 anchor_b;       /**< Distance joints and pulleys only: the end on b. */
    thud_vec3 axis;           /**< The x of its frames. Default (0, 1, 0). */
    thud_joint_limits limits; /**< Default: none. */
    thud_joint_motor motor;   /**< Default: off. */
    thud_joint_spring spring; /**< Default: off. */
    float cone_angle;         /**< Ball and free joints: how far b's copy of `axis` may lean from a's. Default pi. */
    float break_force;        /**< Above these newtons, as the mean over a step, it breaks. Zero is never. */
    float break_torque;       /**< Likewise in newton metres. */
    uint64_t user_data;       /**< The game's own. */
    bool collide;             /**< Whether the two bodies still collide with each other. Default false. */
    uint32_t tag;             /**< Set by thud_joint_defaults(). */

    thud_vec3 axis_y;                    /**< The y of its frames, made square to `axis`. Zero is any. */
    thud_axis_def axes[THUD_AXIS_COUNT]; /**< By ::thud_joint_axis. Not for distance joints, gears or pulleys. */
    thud_joint_drive drive;              /**< Default: off. Likewise. */
    bool local_frames;                   /**< Take the next two in place of the anchors and axes. */
    thud_joint_frame frame_a;            /**< Coordinates are zero where the two frames agree, as they need not now. */
    thud_joint_frame frame_b;            /**< The same on b. */
    thud_vec3 axis_b;                    /**< Gears only: b's axis. Zero is the same as `axis`. */
    float ratio;                         /**< Gears: negative for teeth that mesh. Pulleys: how many times b's side of
                                              the rope counts. Default 1. */
    thud_vec3 pulley_a;                  /**< Pulleys only: the fixed point that a's side of the rope runs over. */
    thud_vec3 pulley_b;                  /**< Likewise for b's. */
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

/** One axis as it is now, locked or free; zeros for a bad handle. */
THUD_API thud_axis_def thud_joint_get_axis(const thud_world *world, thud_joint joint, thud_joint_axis axis);
/** Changes one axis, and wakes the bodies if that makes a difference. */
THUD_API thud_result thud_joint_set_axis(thud_world *world, thud_joint joint, thud_joint_axis axis, thud_axis_def def);
/** Changes the drive, and wakes the bodies if that makes a difference. */
THUD_API thud_result thud_joint_set_drive(thud_world *world, thud_joint joint, thud_joint_drive drive);
/** Aims the drive so that b would stand to a as the second pose does to the first: two bones of an animation, say. If a
 * is null, give the identity and the pose that b should have. Scales don't count. */
THUD_API thud_result thud_joint_drive_to(thud_world *world, thud_joint joint, thud_transform a, thud_transform b);

/** A joint after the last step. */
typedef struct thud_joint_state {
    thud_joint_type type;               /**< As given. */
    thud_body a;                        /**< As given. */
    thud_body b;                        /**< As given. */
    thud_vec3 anchor_a;                 /**< Where a holds it, in the world. */
    thud_vec3 anchor_b;                 /**< Where b holds it, in the world. */
    thud_vec3 axis;                     /**< As a has rotated it. */
    float coordinate;                   /**< See ::thud_joint_type. A hinge or wheel counts whole turns too. */
    thud_vec3 force;                    /**< What it put on b, as the mean over the step; a had the opposite. */
    thud_vec3 torque;                   /**< Likewise, about the anchor. */
    uint64_t user_data;                 /**< As given. */
    float coordinates[THUD_AXIS_COUNT]; /**< By ::thud_joint_axis. */
    thud_joint_frame frame_a;           /**< With `local_frames`, these make the same joint in any pose. */
    thud_joint_frame frame_b;           /**< The same on b. */
    thud_joint_drive drive;             /**< As it is now. */
    thud_vec3 pulley_a;                 /**< Pulleys only: as given. */
    thud_vec3 pulley_b;                 /**< Likewise. */
} thud_joint_state;

/** The joint after the last step; zeros for a bad handle. */
THUD_API thud_joint_state thud_joint_get_state(const thud_world *world, thud_joint joint);

#endif
