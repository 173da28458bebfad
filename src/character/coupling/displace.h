// A character that a body has pushed passes that on to those in its way, and they to the next.
#ifndef CHARACTER_COUPLING_DISPLACE_H
#define CHARACTER_COUPLING_DISPLACE_H

#include "character/job.h"

// After all have been carried and pushed, and before their own moves. It runs on one thread.
INTERNAL void displace_characters(const CharacterJob *job);

#endif
