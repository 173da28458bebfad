// Sweeps against a body that is itself on the move. Times are fractions of the step that has just moved that body.
#ifndef KINEMATIC_RELATIVE_SWEEP_H
#define KINEMATIC_RELATIVE_SWEEP_H

#include "kinematic/kinematics.h"

// What there is to know of how everything moved in this step.
typedef struct StepMotion {
    const Space *space;
    const Kinematics *kinematics;
    const Step *step;
} StepMotion;

// A convex shape or a compound, going in a straight line without turning.
typedef struct RelativeSweep {
    PlacedShape mover; // at the start
    Vec3 translation;
    float start, end;
    float skin; // as in Sweep
    bool pass_starts;
} RelativeSweep;

INTERNAL bool body_has_moved(const Body *body);
INTERNAL Transform body_pose_at(const StepMotion *motion, const Body *body, float time);
// The velocity of the body's material at a point of its pose at that time.
INTERNAL Vec3 body_point_velocity(const StepMotion *motion, const Body *body, float time, Vec3 point);
// How far that point is carried between two times.
INTERNAL Vec3 body_point_translation(const StepMotion *motion, const Body *body, float start, float end, Vec3 point);

// The hit is on the target as it stood at that moment, and its distance is the fraction of the sweep before it.
INTERNAL bool relative_sweep_hits(const StepMotion *motion, const RelativeSweep *cast, const Body *target, Hit *hit);

#endif
