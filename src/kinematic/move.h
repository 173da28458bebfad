// A pose as a function of time. It is always worked out from the start, so rounding never builds up.
#ifndef KINEMATIC_MOVE_H
#define KINEMATIC_MOVE_H

#include "space/body.h"
#include "thud/motion.h"

// Radians. Beyond this a float no longer holds an angle to a tenth of a radian.
#define MAX_ANGLE 1.0e6F

typedef enum MoveKind {
    MOVE_FRESH,    // nothing is planned: the next step takes up the body's own velocity
    MOVE_CONSTANT, // at a constant velocity and angular velocity
    MOVE_TIMED,
    MOVE_ARRIVED // in the last step, whose velocity the body still shows
} MoveKind;

enum { MOVE_SILENT = 1 }; // it arrives with no event

// The changes are for the whole of a timed move, or for each second of a constant one.
typedef struct Move {
    double elapsed; // seconds, at the end of the last step
    Transform from, to;
    Vec3 translation;     // of the pivot
    Vec3 arm;             // from the pivot to the shape's origin, at the start
    Vec3 local_angles;    // yaw, pitch and roll, which come first
    Vec3 target_rotation; // then the way to a target rotation, as an axis times an angle
    Vec3 world_rotation;  // then a turn about an axis of the world
    float total_angle;    // radians: all these turns together
    float seconds;
    uint32_t kind, ease;
    uint32_t body;
    uint64_t flags;
} Move;

// The part of a move that one step covers, in seconds from its start.
typedef struct MoveSpan {
    double start;
    float seconds;
} MoveSpan;

// The definition is already checked, and its rotation and axis are of unit length.
INTERNAL Move move_timed(uint32_t body, const Transform *from, const thud_move_def *def);
INTERNAL Move move_constant(uint32_t index, const Body *body);

// For a shift of the world's origin.
INTERNAL void move_shift(Move *move, Vec3 offset);

INTERNAL bool move_is_over(const Move *move, double time);
INTERNAL Transform move_pose(const Move *move, double time);
// Within one step a body keeps to its path, but at one rate, so that it has one velocity for all that it meets.
INTERNAL Transform move_pose_within(const Move *move, MoveSpan span, float fraction);
INTERNAL Vec3 move_angular_velocity(const Move *move, MoveSpan span);
// The velocity of the material at a point, when the body is `fraction` of the way through the span.
INTERNAL Vec3 move_velocity_at(const Move *move, MoveSpan span, float fraction, Vec3 point);
// At most this many radians are turned in the span.
INTERNAL float move_angle(const Move *move, MoveSpan span);
// Holds the shape throughout the span.
INTERNAL Aabb move_bounds(const Move *move, MoveSpan span, const Shape *shape);

#endif
