// What dynamic bodies do to a character.
//
// Near them, it enters the solver for one step as a body of its own mass that cannot rotate. Rows stand for the level
// round it and for the grip of its feet. Its own motion never runs into a body there, since it walks with its strength
// and not with its momentum. If the proxy was hit, the character is swept to where that went, and keeps the change of
// velocity as a push. Otherwise its move is exactly what it would be without one.
#ifndef CHARACTER_COUPLING_PROXY_H
#define CHARACTER_COUPLING_PROXY_H

#include "character/job.h"

// Needs room for one proxy, and for MAX_PROXY_ROWS rows. Gives false if memory ran out.
enum { MAX_PROXY_ROWS = MAX_CONTACT_PLANES + 3 };
INTERNAL bool add_proxy(const CharacterJob *job, uint32_t slot);
INTERNAL void read_proxy(Character *character, Coupling *coupling, const Space *space, float seconds);
// Makes its Body immovable again.
INTERNAL void remove_proxy(const Character *character, Space *space);
// After its move: names the body that crushed its proxy.
INTERNAL void note_squeeze(Character *character, const Coupling *coupling, const Space *space);

#endif
