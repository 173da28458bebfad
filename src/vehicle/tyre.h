// A tyre's grip, and the spin of its wheel. All forces and masses are as they act at the tread.
#ifndef VEHICLE_TYRE_H
#define VEHICLE_TYRE_H

#include "vehicle/vehicles.h"

// m/s^2. Springs, brakes and the engine are sized by it, whatever the gravity is.
#define NOMINAL_GRAVITY 9.81F

typedef enum TyreMode {
    TYRE_TURNS,  // its spin follows from the forces on it
    TYRE_LOCKED, // the brake holds it still
    TYRE_CREEPS  // it is too slow for slip to mean anything, and rolls with the road
} TyreMode;

typedef struct TyreInput {
    const Vehicle *vehicle;
    const Wheel *wheel;
    float vehicle_mass;
    float load; // as expected; zero in the air
    float friction, rolling_resistance;
    float speed_along, speed_across;
    float tail_slide; // see tail_slide()
    bool leads;       // it is steered, and ahead of wheels that are not
    float seconds;
} TyreInput;

// Each direction is a damper on the slip, and both share a friction circle.
typedef struct TyreForces {
    float friction;
    float tread_speed, damping_along, min_along, max_along; // no damping is rigid
    float damping_across, min_across, max_across;
} TyreForces;

// How far stability control steps in, from -1 to 1: positive if the wheels that don't steer slide to the left.
INTERNAL float tail_slide(const Vehicle *vehicle, const Wheel *wheels);
// Also fills in the wheel's spin in `step`.
INTERNAL TyreForces tyre_forces(const TyreInput *input, WheelStep *step);
// The tread's speed after a step in which the road pulled the hub forwards with this force.
INTERNAL float tyre_tread_speed(const WheelStep *step, float force, float speed_along, float seconds);
// After a step.
INTERNAL void change_gear(const Vehicles *vehicles, Vehicle *vehicle, float seconds);

#endif
