// Vehicles: what they keep from step to step, and what the world calls. A wheel is no body: it is cast along its
// suspension, and acts on the chassis and the ground through rows of the rigid-body solver.
#ifndef VEHICLE_VEHICLES_H
#define VEHICLE_VEHICLES_H

#include "space/module.h"
#include "space/rules/keyed.h"
#include "thud/vehicle.h"

enum {
    WHEEL_STEERS = 1 << 0,
    WHEEL_DRIVES = 1 << 1,
    WHEEL_HANDBRAKE = 1 << 2, // as it was defined
    WHEEL_HELD = 1 << 3       // by the handbrake, defaults included
};

typedef struct Wheel {
    // As in thud_wheel_def.
    Vec3 position;
    float radius, width, travel, frequency, damping, friction, sliding_grip, peak_slip;
    uint32_t flags;

    float load_share, power_share; // fractions of the whole vehicle's, at rest
    uint32_t partner;              // across its anti-roll bar, among the vehicle's wheels, or NO_INDEX

    float steer_sine, steer_cosine;
    float compression, previous_compression;
    float tread_speed;               // radius times spin
    float angle, last_turn;          // about the axle, and its change in the last step
    float speed_along, speed_across; // of the hub over the ground: forwards, and to the left
    float spring_load, stop_load;    // through the suspension, and through its bump stop
    float force_along, force_across;
    Vec3 point, normal;
    uint32_t material;
    uint32_t feature; // of the ground; only a guess at what the next cast will read
    thud_body ground; // null unless it bears a load
} Wheel;

enum { VEHICLE_TRACTION_CONTROL = 1 << 0, VEHICLE_ANTI_LOCK = 1 << 1, VEHICLE_UNDERSTEERS = 1 << 2 };

typedef struct Vehicle {
    uint32_t body;
    uint32_t first_wheel, wheel_count;
    // As in thud_vehicle_def. The two directions are of unit length, and at right angles.
    Vec3 front, up;
    float power, anti_roll, air_drag, gears[THUD_MAX_GEARS], shift_seconds;
    uint32_t flags;
    float frontal_area;

    // As in thud_vehicle_input.
    float throttle, brake, steer;
    uint32_t handbrake, held_gear;

    uint32_t gear; // from 0
    float shift_left;
} Vehicle;

// One wheel's work in one step.
typedef struct WheelStep {
    uint32_t ground, feature; // NO_INDEX if the cast found nothing
    Vec3 point, normal;
    float compression;  // at which it would touch; it may be beyond its travel either way
    uint32_t stop_row;  // NO_INDEX if the bump stop is out of reach
    uint32_t first_row; // suspension, along and across; NO_INDEX if it has none
    Vec3 along, across, belt;
    uint32_t mode;      // a TyreMode
    float free_speed;   // of the tread after the step, if the road did not pull on it
    float brake_sign;   // the way that the brake resists
    float inverse_mass; // of its spin, as a mass at the tread
    bool cast;          // in a vehicle's first wheel: the vehicle takes part in this step
} WheelStep;

// All zero is empty.
typedef struct Vehicles {
    ARRAY(Vehicle) all;  // keyed, with one for each body that has BODY_VEHICLE
    ARRAY(Wheel) wheels; // in the same order
    float reach;         // no wheel has ever been further from its body's box

    // Not simulated state.
    ARRAY(WheelStep) steps; // for each wheel
    Indices casting;
} Vehicles;

static inline Vehicle *vehicle_of(const Vehicles *vehicles, uint32_t body) { return KEYED_FIND(vehicles->all, body); }
static inline Wheel *wheels_of(const Vehicles *vehicles, const Vehicle *vehicle) {
    return vehicles->wheels.items + vehicle->first_wheel;
}
static inline Vec3 vehicle_left(const Vehicle *vehicle) { return v3_cross(vehicle->up, vehicle->front); }
static inline float wheel_travel(const Wheel *wheel) {
    return wheel->travel > 0 ? wheel->travel : 0.6F * wheel->radius;
}
// Where its hub would be at rest, with the body at `transform`.
static inline Vec3 wheel_rest_hub(const Wheel *wheel, const Transform *transform) {
    return v3_add(transform->position, quat_rotate(transform->rotation, wheel->position));
}
static inline float wheel_load(const Wheel *wheel) { return wheel->spring_load + wheel->stop_load; }
static inline float wheel_steer(const Wheel *wheel) { return thud_atan2(wheel->steer_sine, wheel->steer_cosine); }
static inline uint32_t vehicle_gear_count(const Vehicle *vehicle) {
    uint32_t count = 0;
    while (count < THUD_MAX_GEARS && vehicle->gears[count] > 0) count++;
    return count;
}

INTERNAL const StateModule *vehicles_state(void);
INTERNAL void vehicles_release(Vehicles *vehicles, Allocator *allocator);

INTERNAL bool check_wheel_def(const thud_wheel_def *def, thud_error *error);
// All but its body and wheels. It normalises the directions.
INTERNAL bool check_vehicle_def(thud_vehicle_def *def, thud_error *error);
INTERNAL bool check_vehicle_input(const Vehicle *vehicle, const thud_vehicle_input *input, thud_error *error);
INTERNAL thud_wheel_def wheel_describe(const Wheel *wheel);
INTERNAL thud_vehicle_def vehicle_describe(const Vehicle *vehicle);
INTERNAL thud_vehicle_input vehicle_input(const Vehicle *vehicle);

// Gives a body wheels, in place of any that it has. False, with nothing changed, if memory runs out.
INTERNAL bool vehicle_add(Vehicles *vehicles, Space *space, uint32_t body, const thud_vehicle_def *def);
INTERNAL void vehicle_remove(Vehicles *vehicles, Space *space, uint32_t body);
// Works out the wheels' shares anew, after the body's shape or centre of mass changed.
INTERNAL void vehicle_balance(const Vehicles *vehicles, const Space *space, Vehicle *vehicle);
// Turns each wheel to the vehicle's `steer`.
INTERNAL void vehicle_steer(const Vehicles *vehicles, const Vehicle *vehicle);
// The engine's speed as a fraction of its limit in this gear.
INTERNAL float vehicle_revs(const Vehicles *vehicles, const Vehicle *vehicle, uint32_t gear);
// Something solid came, went or changed there: asks for sleeping vehicles with a wheel near it to wake.
INTERNAL void vehicles_request_wakes(const Vehicles *vehicles, Space *space, Aabb box);
// Likewise for those that stand on a material.
INTERNAL void vehicles_request_wakes_on(const Vehicles *vehicles, Space *space, uint32_t material);

#endif
