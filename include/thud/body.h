/** @file
 * Bodies: a shape in a world, and how it moves.
 *
 * A function that gives a value gives zeros for a bad handle, and leaves the cause in
 * thud_world_error().
 */
#ifndef THUD_BODY_H
#define THUD_BODY_H

#include "thud/shape.h"

/** How a body moves. */
typedef enum thud_body_type {
    THUD_STATIC = 0,     /**< Stays put: the level. */
    THUD_KINEMATIC = 1,  /**< Follows its velocity or a timed move, whatever is in the way: doors, lifts. */
    THUD_DYNAMIC = 2,    /**< Fully simulated: crates, barrels, ragdolls. */
    THUD_PROJECTILE = 3, /**< Swept along its path, deflected by a simple rule, never turned by a hit. */
    THUD_CHARACTER = 4   /**< Made by thud_character_create(). */
} thud_body_type;

/** World axes that a dynamic body may not move along or turn about. */
typedef enum thud_lock {
    THUD_LOCK_MOVE_X = 1,  /**< No motion along x. */
    THUD_LOCK_MOVE_Y = 2,  /**< No motion along y. */
    THUD_LOCK_MOVE_Z = 4,  /**< No motion along z. */
    THUD_LOCK_TURN_X = 8,  /**< No rotation about x. */
    THUD_LOCK_TURN_Y = 16, /**< No rotation about y. */
    THUD_LOCK_TURN_Z = 32, /**< No rotation about z. */
    THUD_LOCK_TURN = 56    /**< No rotation at all. */
} thud_lock;

/** How to make a body, or to change one: see thud_body_get_def(). Since a body can change its type, a member that
 * only other types use is no error. */
typedef struct thud_body_def {
    thud_body_type type; /**< Default ::THUD_STATIC. */
    thud_shape shape;    /**< Required. */
    thud_vec3 position;  /**< Of the shape's origin. */
    thud_quat rotation;  /**< Default: the identity. */
    thud_vec3 scale;     /**< Default (1, 1, 1). */
    thud_vec3 velocity;  /**< Of the centre of mass. */
    thud_vec3 spin;      /**< Angular velocity: radians a second about each world axis. */

    uint32_t layers; /**< The layers that it is on, as bits. Default 1. */
    uint32_t mask;   /**< The collision filter: two bodies collide if each one's mask has a layer of the other. Default:
                        all. */
    uint32_t material;  /**< The game's own id, unless the triangle or part has one: see thud_world_set_material(). */
    uint32_t events;    /**< ::thud_event_kind bits to queue for this body, beyond the world's. */
    uint64_t user_data; /**< The game's own: an index, or a pointer cast through `uintptr_t`. */

    float friction;           /**< Coulomb coefficient; a pair uses the geometric mean. Default 0.5. */
    float bounce;             /**< Restitution from 1 m/s up, 0 to 1. A pair uses the larger, a projectile its own. */
    float rolling_resistance; /**< Metres: torque against rolling for each newton of load. A pair uses the larger. */

    float density;         /**< Kilograms a cubic metre. Default 1000. */
    float mass;            /**< Kilograms. Default ::THUD_MASS_FROM_DENSITY. */
    thud_vec3 centre;      /**< The centre of mass in the shape's space, before scaling. Needs `custom_centre`. */
    thud_vec3 inertia;     /**< Moments about the body's axes through its centre; zero takes them from the shape. */
    float gravity_scale;   /**< Default 1. */
    float linear_damping;  /**< Speed decays as exp(-damping * seconds). Default 0. */
    float angular_damping; /**< Likewise for angular velocity. */
    uint32_t locks;        /**< ::thud_lock bits. */

    float slide;     /**< Projectiles: the fraction of the speed along a surface that a hit keeps. Default 1. */
    thud_body owner; /**< Projectiles: passed through until they are clear of it. */

    bool sensor;        /**< A trigger: reports overlaps and stops nothing. Not for projectiles. */
    bool ladder;        /**< Characters that walk into it climb. */
    bool one_way;       /**< Characters pass through it from below and from the side, and stand on top. */
    bool smooth;        /**< Projectiles: deflect by the mesh's interpolated normal. */
    bool custom_centre; /**< Take `centre` in place of the shape's own centre of mass. */
    bool can_sleep;     /**< Default true. */
    bool asleep;        /**< A dynamic body starts asleep, if it may sleep and has no velocity or spin. */
    uint32_t tag;       /**< Set by thud_body_defaults(). */
    bool disabled;      /**< Switched off: see thud_body_set_enabled(). */
    float buoyancy;     /**< Scales the water that a dynamic body displaces: less for what floods. Default 1. */
    float water_drag;   /**< Scales the water's drag on it: less for a planing boat. Default 1. */
} thud_body_def;

/** As ::thud_body_def::mass, asks for density times volume. */
#define THUD_MASS_FROM_DENSITY 3.0e38f

/** A static body at the origin, still without a shape. */
THUD_API thud_body_def thud_body_defaults(void);

/** Adds a body. Gives a null handle on failure. */
THUD_API thud_body thud_body_create(thud_world *world, const thud_body_def *def);
/** Removes a body or a character, and its joints. What rested on it wakes; its contacts end in the next step. */
THUD_API thud_result thud_body_destroy(thud_world *world, thud_body body);
/** Whether the handle names a living body. Never an error. */
THUD_API bool thud_body_exists(const thud_world *world, thud_body body);
/** Writes up to `capacity` handles, characters included, and gives how many there are. */
THUD_API size_t thud_world_bodies(const thud_world *world, thud_body *bodies, size_t capacity);

/** The body as it is now. The shape in it is borrowed from the body. */
THUD_API thud_body_def thud_body_get_def(const thud_world *world, thud_body body);
/** Changes anything about a body, its type and shape included. Its handle and joints stay. Not for characters. */
THUD_API thud_result thud_body_set_def(thud_world *world, thud_body body, const thud_body_def *def);
/** Changes how the body moves: the short form of thud_body_set_def() for its type alone. */
THUD_API thud_result thud_body_set_type(thud_world *world, thud_body body, thud_body_type type);

/** What changes from step to step, and what a game asks for often. */
typedef struct thud_body_state {
    thud_body_type type; /**< How it moves. */
    thud_vec3 position;  /**< Of the shape's origin. */
    thud_quat rotation;  /**< Of unit length. */
    thud_vec3 scale;     /**< Along its own axes. */
    thud_vec3 velocity;  /**< Of the centre of mass. */
    thud_vec3 spin;      /**< Angular velocity: radians a second about each world axis. */
    thud_vec3 centre;    /**< The centre of mass, in the world. */
    float mass;          /**< Zero for static and kinematic bodies. */
    uint64_t user_data;  /**< As given. */
    bool awake;          /**< False for static and sleeping bodies. */
    bool enabled;        /**< False while it is switched off. */
} thud_body_state;

/** The body after the last step. */
THUD_API thud_body_state thud_body_get_state(const thud_world *world, thud_body body);
/** Where the body is after the last step: for game logic. */
THUD_API thud_transform thud_body_transform(const thud_world *world, thud_body body);
/** Where to draw the body: interpolated between its last two steps, as thud_world_blend() says. */
THUD_API thud_transform thud_body_draw_transform(const thud_world *world, thud_body body);
/** The velocity of the body's material at a point in the world. */
THUD_API thud_vec3 thud_body_velocity_at(const thud_world *world, thud_body body, thud_vec3 point);

/** Writes a column-major matrix of 16 floats for each body, from thud_body_draw_transform(): ready for instanced
 * drawing. A null or stale handle is no error, and gets zeros, which draw nothing. */
THUD_API thud_result thud_body_draw_matrices(const thud_world *world, const thud_body *bodies, size_t count,
                                             float *matrices);
/** The bodies to draw anew after a call to step or advance: all that are in motion, and those that have come to rest,
 * been made or been changed since the call before it. Writes up to `capacity`, and gives how many there are. */
THUD_API size_t thud_world_moved_bodies(const thud_world *world, thud_body *bodies, size_t capacity);

/** How a body's mass is spread, as the simulation has it. */
typedef struct thud_mass_properties {
    float mass;                   /**< Kilograms; zero for static and kinematic bodies and characters. */
    thud_vec3 centre;             /**< The centre of mass from the shape's origin: metres along the body's axes. */
    thud_vec3 inertia[3];         /**< The inertia tensor about it, along the body's axes, in kg m². */
    thud_vec3 inverse_inertia[3]; /**< Its inverse along the world's axes, with locks; zero unless dynamic. */
} thud_mass_properties;

/** The body's real mass and inertia, whether they were given or come from its shape. */
THUD_API thud_mass_properties thud_body_get_mass(const thud_world *world, thud_body body);

/** Puts a body somewhere at once, pushing nothing on the way. It keeps its velocity, but a timed move ends. The
 * transform sets its rotation and scale too: start from thud_body_transform() to keep them. Not for characters. */
THUD_API thud_result thud_body_teleport(thud_world *world, thud_body body, thud_transform transform);
/** Sets the linear and angular velocity of a kinematic or dynamic body or a projectile. It ends a timed move. */
THUD_API thud_result thud_body_set_velocity(thud_world *world, thud_body body, thud_vec3 velocity, thud_vec3 spin);
/** Changes a body's or a character's layers and mask. */
THUD_API thud_result thud_body_set_layers(thud_world *world, thud_body body, uint32_t layers, uint32_t mask);
/** Changes a body's or a character's user data. */
THUD_API thud_result thud_body_set_user_data(thud_world *world, thud_body body, uint64_t user_data);

/** thud_body_teleport() for the position alone. */
THUD_API thud_result thud_body_set_position(thud_world *world, thud_body body, thud_vec3 position);
/** thud_body_teleport() for the rotation alone. */
THUD_API thud_result thud_body_set_rotation(thud_world *world, thud_body body, thud_quat rotation);
/** Changes the shape. This and the seven below are short forms of thud_body_set_def(). */
THUD_API thud_result thud_body_set_shape(thud_world *world, thud_body body, thud_shape shape);
/** Changes the mass, and the inertia in proportion. */
THUD_API thud_result thud_body_set_mass(thud_world *world, thud_body body, float mass);
/** Changes the friction. */
THUD_API thud_result thud_body_set_friction(thud_world *world, thud_body body, float friction);
/** Changes the restitution. */
THUD_API thud_result thud_body_set_bounce(thud_world *world, thud_body body, float bounce);
/** Changes the material's id. */
THUD_API thud_result thud_body_set_material(thud_world *world, thud_body body, uint32_t material);
/** Changes the gravity scale. */
THUD_API thud_result thud_body_set_gravity_scale(thud_world *world, thud_body body, float gravity_scale);
/** Changes the linear and the angular damping. */
THUD_API thud_result thud_body_set_damping(thud_world *world, thud_body body, float linear, float angular);
/** Changes the ::thud_lock bits. */
THUD_API thud_result thud_body_set_locks(thud_world *world, thud_body body, uint32_t locks);

/** Switches a body off or on. While off it stays where it is, nothing collides with it or finds it, its joints hold
 * nothing, and it costs a step nothing. It keeps its handle, velocity and joints, but a timed move ends. Not for
 * characters. */
THUD_API thud_result thud_body_set_enabled(thud_world *world, thud_body body, bool enabled);
/** Has two bodies or characters pass through each other, or collide again. It holds for sensors and wheels too. */
THUD_API thud_result thud_body_set_ignored(thud_world *world, thud_body a, thud_body b, bool ignored);
/** Whether thud_body_set_ignored() keeps the two apart. */
THUD_API bool thud_body_is_ignored(const thud_world *world, thud_body a, thud_body b);
/** Has a static sensor ride on a body or a character, in the pose that it has against it now. It adds no mass, and
 * senses the level too, but not its parent. A null parent, or one that is destroyed, leaves it where it is. */
THUD_API thud_result thud_body_attach(thud_world *world, thud_body sensor, thud_body parent);
/** What the sensor is attached to, or null. */
THUD_API thud_body thud_body_parent(const thud_world *world, thud_body sensor);

/** Pushes a dynamic body at its centre of mass throughout the next step. Calls add up. Since
 * thud_world_advance() runs any number of steps, call it from ::thud_world_def::before_step. */
THUD_API thud_result thud_body_add_force(thud_world *world, thud_body body, thud_vec3 force);
/** Likewise at a point in the world, which adds a torque. */
THUD_API thud_result thud_body_add_force_at(thud_world *world, thud_body body, thud_vec3 force, thud_vec3 point);
/** Applies a torque to a dynamic body throughout the next step. */
THUD_API thud_result thud_body_add_torque(thud_world *world, thud_body body, thud_vec3 torque);
/** Changes the momentum of a dynamic body or a projectile at once. */
THUD_API thud_result thud_body_add_impulse(thud_world *world, thud_body body, thud_vec3 impulse);
/** Likewise at a point in the world, which also turns a dynamic body. */
THUD_API thud_result thud_body_add_impulse_at(thud_world *world, thud_body body, thud_vec3 impulse, thud_vec3 point);
/** Changes the angular momentum of a dynamic body at once. */
THUD_API thud_result thud_body_add_angular_impulse(thud_world *world, thud_body body, thud_vec3 impulse);

/** Wakes a dynamic body and all that it rests with. */
THUD_API thud_result thud_body_wake(thud_world *world, thud_body body);

#endif
