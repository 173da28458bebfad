// Finds what is in a projectile's way: continuous collision detection, and the contacts that it keeps.
#ifndef PROJECTILE_SEARCH_H
#define PROJECTILE_SEARCH_H

#include "projectile/flight.h"

// The first thing that it meets on a straight segment from now until `end`.
INTERNAL bool flight_sweep(const Flight *flight, Vec3 translation, float end, FlightHit *found);
// The deepest overlap where it is now.
INTERNAL bool flight_overlap(const Flight *flight, FlightHit *found);
// Looks again for a surface that it lay against.
INTERNAL bool flight_probe(const Flight *flight, uint32_t body, uint32_t feature, Vec3 normal, FlightHit *found);
// Moves the point of a hit that it has just reached to the middle of their flat faces, if they have any.
INTERNAL void flight_centre_hit(const Flight *flight, FlightHit *found);
INTERNAL bool flight_overlaps_owner(const Flight *flight);
// The contact that stands for the same surface, or NO_INDEX.
INTERNAL uint32_t flight_find_contact(const Flight *flight, uint32_t body, Vec3 normal);

#endif
