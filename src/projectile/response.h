// Collision response: what a surface does to a projectile, and the projectile to it.
#ifndef PROJECTILE_RESPONSE_H
#define PROJECTILE_RESPONSE_H

#include "projectile/flight.h"

// Applies the rule to the velocity, and gives the impulse along the normal.
INTERNAL float flight_deflect(Flight *flight, const FlightContact *contact);
// Takes out of `velocity` what aims into the contacts, with friction. `weight` says that this is the pull of gravity.
INTERNAL Vec3 flight_solve_contacts(Flight *flight, Vec3 velocity, bool weight);
// Hands the bodies this fraction of what the last flight_solve_contacts found.
INTERNAL void flight_apply_reactions(Flight *flight, float fraction, bool weight);
// Sliding from one slope onto the next, it comes lower than it will lie there. This takes back the speed that it gained
// so, or it would rock ever higher in a smooth valley.
INTERNAL void flight_repay_skin_energy(Flight *flight, const FlightContact *next, Vec3 last_normal);
// The travel nearest to the desired one that keeps its distance from every contact.
INTERNAL Vec3 flight_clip(const Flight *flight, Vec3 translation);

#endif
