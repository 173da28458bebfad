// Flies a projectile through a step, in straight segments from hit to hit.
#ifndef PROJECTILE_INTEGRATE_H
#define PROJECTILE_INTEGRATE_H

#include "projectile/flight.h"

INTERNAL void flight_start(Flight *flight, const StepMotion *motion, const Body *body, Projectile *state);
INTERNAL void flight_fly(Flight *flight);
// Follows a timed move for one step. Gives false if a hit has ended it.
INTERNAL bool flight_follow(Flight *flight, const Move *move);
INTERNAL void flight_report(Space *space, const FlightReport *report);

#endif
