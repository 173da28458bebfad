// Sweeps against a body that is itself on the move. Times are shares of the step that has just moved that body.
#ifndef MOTION_PASSAGE_H
#define MOTION_PASSAGE_H

#include "motion/motion.h"

// What there is to know of how everything moved in this step.
typedef struct Traffic {
    const Space *space;
    const Motion *motion;
    const Step *step;
} Traffic;

// A convex shape or a compound, going in a straight line without turning.
typedef struct Passage {
    PlacedShape mover; // at the start
    Vec3 travel;
    float start, end;
    float skin; // as in Sweep
    bool pass_starts;
} Passage;

INTERNAL bool traffic_moves(const Body *body);
INTERNAL Transform traffic_pose(const Traffic *traffic, const Body *body, float time);
// The velocity of the body's material at a point of its pose at that time.
INTERNAL Vec3 traffic_velocity(const Traffic *traffic, const Body *body, float time, Vec3 point);
// How far that point is carried between two times.
INTERNAL Vec3 traffic_carry(const Traffic *traffic, const Body *body, float start, float end, Vec3 point);

// The hit is on the target as it stood at that moment, and its distance is the share of the passage before it.
INTERNAL bool passage_hits(const Traffic *traffic, const Passage *passage, const Body *target, Hit *hit);

#endif
