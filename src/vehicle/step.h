// A vehicle's part in a step. Until vehicles_finish, only scratch changes, so the step may still fail.
#ifndef VEHICLE_STEP_H
#define VEHICLE_STEP_H

#include "vehicle/vehicles.h"

// False if memory runs out.
INTERNAL bool vehicles_begin_step(Vehicles *vehicles, Allocator *allocator);
// Casts the wheels of the awake vehicles that have not had that done in this step. Asks for what they stand on to wake,
// and for sleeping vehicles whose ground moves. Call it again after bodies have woken.
INTERNAL void vehicles_cast(Vehicles *vehicles, Space *space, const Step *step);
// False if memory runs out.
INTERNAL bool vehicles_add_rows(Vehicles *vehicles, Space *space, const Step *step);
// After the bodies have moved: takes the rows' forces, and turns the wheels.
INTERNAL void vehicles_finish(Vehicles *vehicles, const Space *space, const Step *step);

#endif
