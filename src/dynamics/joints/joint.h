// A joint: two frames, and six axes between them, each locked, free or driven. The types are presets of the axes.
#ifndef DYNAMICS_JOINTS_JOINT_H
#define DYNAMICS_JOINTS_JOINT_H

#include "math/vector.h"
#include "thud/joint.h"

// The first three translate along the axes of a's frame. Then come the twist about x and the two parts of the swing.
// The cone is one more driven row, along the swing itself.
enum { JOINT_ROWS = 6, TWIST_ROW = 3, SWING_ROW = 4, CONE_ROW = JOINT_ROWS, DRIVEN_ROWS };
enum { LINEAR_ROWS = 007, ANGULAR_ROWS = 070, SWING_ROWS = 060, ALL_ROWS = 077 };

// The settings of an axis that is not locked, as in thud_joint_axis.
typedef struct JointAxis {
    float low, high;
    float motor_speed, motor_strength;
    float frequency, damping, stiffness, damper, target, spring_strength;
} JointAxis;

typedef struct AxisImpulses {
    float motor, spring, low, high;
} AxisImpulses;

// Impulses are those of one substep of an island that is not refined.
typedef struct Joint {
    Quat frame_a, frame_b; // in each body's space
    Vec3 anchor_a;         // from the body's origin, along its axes
    float rest_length;
    Vec3 anchor_b;
    float coordinate; // a hinge's angle with its whole turns, or how far a gear has slipped
    Vec3 force;       // on b, as the mean over the last step
    float break_force;
    float impulses[JOINT_ROWS]; // along the rows; for a plain ball joint, along the world's axes
    Vec3 torque;
    float break_torque;
    float cone_angle;
    float ratio;
    uint64_t user_data;
    Vec3 pulley_a, pulley_b; // in the world
    Vec3 drive_offset;       // where the drive wants b's frame, in a's
    Quat drive_rotation;
    float drive_frequency, drive_damping, drive_force, drive_torque;
    float cone_impulse;
    JointAxis axes[JOINT_ROWS];
    AxisImpulses axis_impulses[JOINT_ROWS];
} Joint;

enum { JOINT_COLLIDES = 1 << 0, JOINT_BROKEN = 1 << 2 };

// The rest of a joint, kept apart so that a walk along a body's joints stays in the cache.
typedef struct JointTag {
    uint32_t a, b; // a is NO_INDEX for the world; b is NO_INDEX in a free joint, and a is then the next free one
    uint32_t type; // a thud_joint_type
    uint32_t flags;
    uint32_t generation;
    uint32_t locked, limited; // a bit for each row
    // From joint_classify.
    uint32_t kind;            // a ConstraintKind
    uint32_t motors, springs; // a bit for each row
} JointTag;

static inline bool joint_has_drive(const Joint *joint) { return joint->drive_frequency > 0; }
static inline bool joint_has_cone(const Joint *joint) { return joint->cone_angle < THUD_PI; }
// Twist means little where the swing may near a half turn.
static inline bool joint_counts_turns(const JointTag *tag) {
    return tag->type != THUD_JOINT_BALL && (tag->locked & SWING_ROWS);
}
static inline bool joint_is_breakable(const Joint *joint) { return joint->break_force > 0 || joint->break_torque > 0; }

#endif
