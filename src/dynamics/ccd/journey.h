// One body's way through a step that has been solved, and how it is cut short.
#ifndef DYNAMICS_CCD_JOURNEY_H
#define DYNAMICS_CCD_JOURNEY_H

#include "dynamics/contacts/narrow.h"

// For a shot, its target, and what stops that; and for a compound's parts, whose chords change as it is taken back.
enum { GUARD_ROUNDS = 3 };

typedef struct Journey {
    const StepContext *sim;
    uint32_t index;
    const Body *body;
    ShapeMotion motion;
    // The first thing in the way, of those looked at so far.
    float fraction;
    uint32_t obstacle;
    // If a core met it: that core at the start, from the centre of mass, and the plane that it must stay in front of.
    Vec3 core, normal;
    float clearance; // of the core from that plane, at the start
} Journey;

// Dynamic bodies have moved, and kinematic ones have not yet.
INTERNAL ShapeMotion motion_in_step(const StepContext *sim, uint32_t index);
INTERNAL Journey journey_of(const StepContext *sim, uint32_t slot);
// Gives whether anything in these trees is in the way.
INTERNAL bool search_journey(Journey *journey, uint32_t trees, BodyVisitor visit);
// A BodyVisitor for that.
INTERNAL bool sweep_against(void *context, const uint32_t *bodies, uint32_t count);
// Ends the body's own motion at the obstacle, with which it stays for the rest of the step.
INTERNAL void stop_at_obstacle(Journey *journey);
// Puts the body at the end of its journey, and sets these RESULT_ flags.
INTERNAL void move_to_end(const Journey *journey, uint32_t flags);
// A body that is taken back up gives up the energy of that much of its fall.
INTERNAL void undo_fall(const StepContext *sim, uint32_t index, Vec3 from);
// Follows its cores through the level, after a sweep of its whole shape if that is asked for.
INTERNAL void guard_against_level(const StepContext *sim, uint32_t slot, bool sweep);

#endif
