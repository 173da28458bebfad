// Rigid bodies and joints: what the world calls.
#ifndef DYNAMICS_DYNAMICS_H
#define DYNAMICS_DYNAMICS_H

#include "space/space.h"

typedef struct Dynamics {
    Indices awake;
} Dynamics;

// Hears of each point at which a dynamic body touches something.
typedef void (*ContactVisitor)(void *context, Vec3 point, Vec3 normal, float impulse);
INTERNAL void dynamics_visit_contacts(const Dynamics *dynamics, const Space *space, ContactVisitor visit,
                                      void *context);

#endif
