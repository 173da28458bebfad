// What the rigid-body engine keeps from step to step. The solver loads runs of four floats from these, so the order
// of their members matters.
#ifndef DYNAMICS_RECORDS_H
#define DYNAMICS_RECORDS_H

#include "collision/manifold/manifold.h"
#include "thud/joint.h"

enum {
    RIGID_FIND_ALL_PAIRS = 1 << 0, // it may lack pairs with bodies that its box already overlapped
    RIGID_IN_PAIR_QUEUE = 1 << 1,  // it is in the list of seekers
    RIGID_CROWDED = 1 << 2,        // it lies among too many others to be paired with them all
    RIGID_HAS_EXTRAS = 1 << 3      // damping, locks or forces, now or once
};

// One for each body. Other types than dynamic use only the lists and what the definition gave.
typedef struct Rigid {
    Vec3 force;
    float linear_damping;
    Vec3 torque;
    float angular_damping;
    Symmetric inertia, inverse_inertia; // along its own axes, for a mass of one
    Vec3 core_centre;                   // from the centre of mass to the middle of a box that, grown by
    float rounding;                     // this radius, holds the shape
    Vec3 core_half;
    float rest_seconds;
    float inner_radius, outer_radius, rotation_radius; // as in Bulk
    uint32_t locks;

    uint32_t flags;
    uint32_t first_pair, pair_count; // the lists hold ends: index * 2, plus 1 where this body is b
    uint32_t first_joint;

    float given_density, given_mass;
    Vec3 given_centre, given_inertia;
} Rigid;

// How far a dynamic body's centre went in the last step, and how far turning moved its surface; then the same as
// foreseen for the next step. It lets a pair be skipped without a look at its bodies.
typedef struct BodyMotion {
    Vec3 translation;
    float rotation;
    Vec3 next_translation;
    float next_rotation;
} BodyMotion;

enum {
    PAIR_TOUCHING = 1 << 0,       // as the collision queue last heard
    PAIR_WITH_KINEMATIC = 1 << 1, // a is kinematic or a character
    PAIR_WITH_CHARACTER = 1 << 2, // a is a character
    PAIR_BOTH_DYNAMIC = 1 << 3,
    PAIR_CARRIES = 1 << 4, // b bears the character a in this step
    PAIR_SWEPT = 1 << 5    // b must never tunnel through a
};

// Two bodies whose boxes overlap. b is dynamic, and the smaller if both are.
typedef struct Pair {
    uint32_t a, b;    // a is NO_INDEX in a free pair, and b is then the next free one
    uint32_t contact; // the first, or NO_INDEX
    uint32_t flags;
    float slack;    // metres: without contacts, the clearance; with them, the motion until they must be found anew
    uint32_t stamp; // the low bits of the step that last dealt with it
    ManifoldHint hint;
} Pair;

// One end of a pair or a joint, in its body's list.
typedef struct ListNode {
    uint32_t next, previous;
} ListNode;

// The gap of a point that is not in use.
#define NO_SEPARATION 1.0e6F

// A manifold as the solver needs it. Points lie in the plane through a middle point, along the tangents that
// contact_tangent gives. Impulses are those of one substep.
typedef struct Contact {
    Vec3 normal;
    float friction;
    Vec3 arm; // from b's centre to the middle
    float restitution;
    float x[MANIFOLD_POINTS], y[MANIFOLD_POINTS];
    float separations[MANIFOLD_POINTS];
    float normal_impulses[MANIFOLD_POINTS];    // along the normal
    float friction_impulses[2], twist_impulse; // friction along the tangents and about the normal
    float impulse;                             // along the normal, over the whole last step
    float rolling_impulses[2];                 // about the tangents
    float rolling_resistance;
    float closing_speed; // at the start of the last step
    Vec3 arm_a;          // from a's centre to the middle
} Contact;

static inline Vec3 contact_tangent(Vec3 normal) { return v3_perpendicular(normal); }

// The rest of a contact, kept apart so that a walk along a pair's contacts stays in the cache.
typedef struct ContactTag {
    uint32_t next;
    uint32_t feature_a, feature_b;
    uint32_t points;
    uint32_t touching;
} ContactTag;

enum { JOINT_ROWS = 6, JOINT_DRIVES = 3 };
enum { JOINT_COLLIDES = 1 << 0, JOINT_LIMITED = 1 << 1 };

// The impulses that act along one of a joint's free rows.
typedef struct AxisImpulses {
    float motor, spring, low, high;
} AxisImpulses;

typedef struct Joint {
    Quat frame_a, frame_b; // in each body's space; their x is the axis
    Vec3 anchor_a;         // from the body's origin, along its axes
    float rest_length;
    Vec3 anchor_b;
    float coordinate;
    Vec3 force; // on b in the last substep; for a plain ball joint this is also the warm start
    float break_force;
    Vec3 torque;
    float break_torque;
    float impulses[JOINT_ROWS]; // of the locked rows
    float low, high;
    AxisImpulses drives[JOINT_DRIVES];
    float motor_speed, motor_strength;
    float spring_frequency, spring_damping, spring_target;
    float cone_angle;
    uint64_t user_data;
} Joint;

// The rest of a joint, kept apart as a ContactTag is.
typedef struct JointTag {
    uint32_t a, b; // a is NO_INDEX for the world; b is NO_INDEX in a free joint, and a is then the next free one
    uint32_t type; // a thud_joint_type
    uint32_t kind; // a ConstraintKind
    uint32_t flags;
    uint32_t generation;
} JointTag;

#endif
