// Driving a vehicle: from keys to pedals, the way in and out, and the chase camera.
#ifndef GAME_DRIVING_H
#define GAME_DRIVING_H

#include "game/controls.h"

#include <thud/thud.h>

// The vehicle that the character stands beside or looks at from near; or null.
thud_vehicle driving_target(const thud_world *world, thud_character driver);
// The driver must collide with nothing. It is carried along, and its view swings round behind the vehicle.
void driving_update(thud_world *world, thud_vehicle vehicle, thud_character driver, Controls controls, float seconds);
// Puts the brakes on, and gives a free place for the driver's feet.
thud_vec3 driving_park(thud_world *world, thud_vehicle vehicle, thud_character driver);
thud_frame driving_camera(const thud_world *world, thud_vehicle vehicle, thud_character driver);

#endif
