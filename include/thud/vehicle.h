/** @file
 * Vehicles: a dynamic body on ray-cast wheels, with suspension, tyres, steering, brakes and an engine.
 *
 * Give the wheels' places and radii, and the rest suits the body's mass. The body's own shape is
 * the chassis, and should clear the ground.
 */
#ifndef THUD_VEHICLE_H
#define THUD_VEHICLE_H

#include "thud/math.h"

#define THUD_MAX_WHEELS 256 /**< On one vehicle. */
#define THUD_MAX_GEARS 10   /**< Forward gears. */

/** Names a vehicle in one world. */
typedef struct thud_vehicle {
    thud_body body; /**< Its chassis. */
} thud_vehicle;

/** One wheel. */
typedef struct thud_wheel_def {
    thud_vec3 position; /**< Of its hub, with the vehicle at rest on level ground: metres along the body's axes. */
    float radius;       /**< Required. */
    float width;        /**< Zero, the default, casts a ray. More sweeps the wheel's shape, which rolls over kerbs and
                           gaps as a real one does, and costs more. */
    float travel;       /**< How far the suspension moves each way from rest. Zero is 0.6 of the radius. */
    float frequency;    /**< Of the spring with its share of the mass, in hertz. Zero suits the travel. */
    float damping;      /**< As a ratio: 1 is critical. Default 0.5. */
    float friction;     /**< The tyre's best grip, mixed with the ground's as for any pair. Default 1. */
    float sliding_grip; /**< The fraction of that grip left to a spinning or locked tyre. Default 0.85. */
    float peak_slip;    /**< The slip ratio, or the tangent of the slip angle, of the best grip. Default 0.12. */
    bool steers;        /**< Follows the steering, by Ackermann's geometry. */
    bool drives;        /**< Shares the engine's power. */
    bool handbrake;     /**< The handbrake holds it. If no wheel has this, it holds those that don't steer. */
    uint32_t tag;       /**< Set by thud_wheel_defaults(). */
} thud_wheel_def;

/** A free wheel at the body's origin, still without a radius. */
THUD_API thud_wheel_def thud_wheel_defaults(void);

/** How to make a vehicle, or to change one. */
typedef struct thud_vehicle_def {
    thud_body body;               /**< A dynamic body. Required. */
    const thud_wheel_def *wheels; /**< Copied. */
    size_t wheel_count;           /**< At least one. */
    thud_vec3 front;              /**< Along the body's axes. Default (0, 0, -1). */
    thud_vec3 up;                 /**< Likewise. Default (0, 1, 0). */
    float power;                  /**< Watts. Default ::THUD_POWER_FROM_MASS. */
    float anti_roll;              /**< An anti-roll bar joins each wheel to its mirror image, this many times as stiff
                                     as their springs. Default 0.5. */
    float air_drag; /**< Scales the air's drag on the body's frontal area, which sets the top speed. Default 1. */
    /** Each gear's top speed in m/s, rising, and then zeros. Default: none, so all the power is there at any speed. */
    float gears[THUD_MAX_GEARS];
    float shift_seconds;   /**< Without power, at each change of gear. Default 0.2. */
    bool traction_control; /**< Holds the power back to what the tyres can take and, but for the handbrake, keeps the
                              rear from sliding out. Default true. */
    bool anti_lock;        /**< Keeps the brakes, but not the handbrake, from locking (ABS). Default false. */
    uint32_t tag;          /**< Set by thud_vehicle_defaults(). */
} thud_vehicle_def;

/** As ::thud_vehicle_def::power, asks for 80 watts for each kilogram. */
#define THUD_POWER_FROM_MASS (-1.0f)

/** A vehicle still without a body or wheels. */
THUD_API thud_vehicle_def thud_vehicle_defaults(void);

/** Puts wheels on a body, in place of any that it has. Gives a null handle on failure. They go with the body when
 * that is destroyed, and do nothing while it is not dynamic. */
THUD_API thud_vehicle thud_vehicle_create(thud_world *world, const thud_vehicle_def *def);
/** Takes the wheels off. The body stays. */
THUD_API thud_result thud_vehicle_destroy(thud_world *world, thud_vehicle vehicle);
/** Whether the handle's body lives and has wheels. Never an error. */
THUD_API bool thud_vehicle_exists(const thud_world *world, thud_vehicle vehicle);
/** Writes up to `capacity` handles, and gives how many there are. */
THUD_API size_t thud_world_vehicles(const thud_world *world, thud_vehicle *vehicles, size_t capacity);
/** The vehicle as it was defined. Writes up to `capacity` wheels, and points the definition at them if all fit. */
THUD_API thud_vehicle_def thud_vehicle_get_def(const thud_world *world, thud_vehicle vehicle, thud_wheel_def *wheels,
                                               size_t capacity);

/** The driver's controls. All zero is coasting. */
typedef struct thud_vehicle_input {
    float throttle; /**< From -1, full reverse, to 1. */
    float brake;    /**< From 0 to 1, which can lock or hold the wheels on any road. */
    float steer;    /**< Radians to the left, less than a right angle either way. */
    bool handbrake; /**< Locks its wheels. */
    uint32_t gear;  /**< From 1, to hold that gear. Zero changes gear automatically. */
} thud_vehicle_input;

/** Sets the controls, which hold until they are set again. */
THUD_API thud_result thud_vehicle_set_input(thud_world *world, thud_vehicle vehicle, const thud_vehicle_input *input);

/** A vehicle after the last step. */
typedef struct thud_vehicle_state {
    thud_vehicle_input input; /**< As last set. */
    float speed;              /**< Of the body, towards its front. */
    uint32_t gear;            /**< From 1; zero if it has no gears. */
    float revs;               /**< The engine's speed as a fraction of its limit; zero if it has no gears. */
    uint32_t wheel_count;     /**< How many it has. */
    uint32_t wheels_grounded; /**< How many bear a load. */
} thud_vehicle_state;

/** The vehicle after the last step. */
THUD_API thud_vehicle_state thud_vehicle_get_state(const thud_world *world, thud_vehicle vehicle);

/** A wheel after the last step. */
typedef struct thud_wheel_state {
    /** Of its hub. A wheel modelled as it stands on the vehicle, along the body's axes, is steered and rolled by it. */
    thud_transform transform;
    thud_transform draw_transform; /**< The same between the last two steps, as thud_body_draw_transform(). */
    float steer;                   /**< Radians to the left. */
    float spin;                    /**< Radians a second, rolling forwards. */
    float compression;             /**< Metres that the hub has risen from its place at rest. */
    float load;                    /**< Newtons on the ground; zero in the air. */
    float slip_ratio;              /**< How much faster the tread goes than the road: -1 when locked. */
    float slip_angle;              /**< Radians between where it points and where it goes, to the left. */
    float slide_speed;             /**< Of the tread over the road, in m/s: for skid marks and sound. */
    thud_body ground;              /**< What it stands on; null in the air. */
    thud_vec3 point;               /**< Where it touches. */
    thud_vec3 normal;              /**< Of the ground. */
    uint32_t material;             /**< Of the ground there. */
} thud_wheel_state;

/** One wheel, numbered in the order that they were given. */
THUD_API thud_wheel_state thud_vehicle_get_wheel(const thud_world *world, thud_vehicle vehicle, size_t wheel);

#endif
