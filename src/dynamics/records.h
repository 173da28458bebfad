// What the rigid-body engine keeps from step to step. The solver loads runs of four floats from these, so the order
// of their members matters; the kernels assert what they rely on.
#ifndef DYNAMICS_RECORDS_H
#define DYNAMICS_RECORDS_H

#include "collision/manifold/manifold.h"

enum {
    RIGID_FIND_ALL_PAIRS = 1 << 0, // it may lack pairs with bodies that its box already overlapped
    RIGID_IN_PAIR_QUEUE = 1 << 1,  // it is in the list of searchers
    RIGID_CROWDED = 1 << 2,        // it lies among too many others to be paired with them all
    RIGID_HAS_EXTRAS = 1 << 3,     // damping, locks or forces, now or once
    RIGID_HEAVILY_LOADED = 1 << 4, // it came by its refinement under a lasting load
    RIGID_ROCKING = 1 << 5,        // it sways too far to settle, with its centre nearly still
    RIGID_TREMBLING = 1 << 6,      // it has gone to and fro near one pose for SETTLED_SECONDS
    RIGID_CLEAR_OF_LEVEL = 1 << 7  // it is dynamic, and known to have pairs only with others that are
};

// In place of `exact_steps`, until its first step with a new joint.
enum { NEWLY_JOINED = -1000 };

// One for each body. Other types than dynamic use only the lists and what the definition gave.
typedef struct Rigid {
    Symmetric inertia, inverse_inertia; // along its own axes, for a mass of one
    Vec3 core_centre;                   // from the centre of mass to the middle of a box that, grown by
    float rounding;                     // this radius, holds the shape
    Vec3 core_half;
    float rotation_radius; // these three are as in MassProperties
    float inner_radius, outer_radius;
    uint32_t flags;
    uint32_t refinement;  // it asks its island to double the substeps this many times
    int32_t strain_steps; // counts up while its constraints are overstrained, and down while they are slack
    int32_t exact_steps;  // how long its joints are still to be solved exactly or, if negative, have been overloaded
    uint32_t locks;
    uint32_t first_pair, pair_count; // the lists hold ends: index * 2, plus 1 where this body is b
    uint32_t first_joint;
    Vec3 long_axis;      // in its own space; zero unless it is slender
    Vec3 position_error; // what rounding has left out of its position

    float still_seconds;    // for so long it has hardly moved
    float settled_speed;    // zero unless it has settled, which lasts while it is slower than this
    float settling_seconds; // for so long it has stayed near the pose below,
    float settling_path;    // going this many metres to and fro
    Vec3 settling_position;
    Quat settling_rotation;

    float linear_damping, angular_damping;
    Vec3 force, torque;           // for the next step
    Vec3 held_force, held_torque; // of the last step in which it was awake
    uint32_t forced_slot;         // its place in `forced`, plus one; or zero

    float given_density, given_mass;
    Vec3 given_centre, given_inertia;
} Rigid;

// How far a dynamic body's centre went in the last step, and how far rotation moved its surface; then the same as
// predicted for the next step. It lets a pair be skipped without a look at its bodies.
typedef struct BodyMotion {
    Vec3 translation;
    float rotation;
    Vec3 next_translation;
    float next_rotation;
} BodyMotion;

enum {
    PAIR_TOUCHING = 1 << 0,       // as the event queue last heard
    PAIR_WITH_KINEMATIC = 1 << 1, // a is kinematic or a character
    PAIR_WITH_CHARACTER = 1 << 2, // a is a character
    PAIR_BOTH_DYNAMIC = 1 << 3,
    PAIR_CARRIES = 1 << 4 // b bears the character a in this step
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

// The separation of a point that is not in use.
#define NO_SEPARATION 1.0e6F

// A manifold as the solver needs it. Points lie in the plane through a middle point, along the tangents that
// contact_tangent gives. Impulses are those of one substep of an island that is not refined.
typedef struct Contact {
    Vec3 normal;
    float friction;
    Vec3 arm_a; // from a's centre to the middle
    float restitution;
    float x[CONTACT_POINTS], y[CONTACT_POINTS];
    float separations[CONTACT_POINTS];
    float normal_impulses[CONTACT_POINTS];
    float friction_impulses[2], twist_impulse; // along the tangents and about the normal
    float impulse;                             // along the normal, over the whole last step
    Vec3 arm;                                  // from b's centre to the middle
    float closing_speed;                       // at the start of the last step
} Contact;

_Static_assert(sizeof(Contact) == 2 * CACHE_LINE && offsetof(Contact, separations) == CACHE_LINE,
               "the solver reads two cache lines, in runs of four floats, and writes only the second");
_Static_assert(offsetof(Contact, friction) == 3 * sizeof(float) &&
                   offsetof(Contact, restitution) == 7 * sizeof(float) &&
                   offsetof(Contact, impulse) == offsetof(Contact, friction_impulses) + 3 * sizeof(float) &&
                   offsetof(Contact, closing_speed) == offsetof(Contact, arm) + 3 * sizeof(float),
               "each ends a run of four floats, which the kernels load as one");

// What few contacts have. It is all zeros unless the tag has CONTACT_UNUSUAL, so most is never looked at.
typedef struct ContactExtras {
    float rolling_impulses[2]; // about the tangents
    float rolling_resistance;
    float wedged_depth;        // an overlap that pushing could not part, and that is borne
    float surface_velocity[2]; // of a's surface against b's, along the tangents, as on a conveyor belt
} ContactExtras;

static const ContactExtras NO_EXTRAS = {0};

static inline bool has_surface_velocity(const ContactExtras *extras) {
    return extras->surface_velocity[0] != 0 || extras->surface_velocity[1] != 0;
}

static inline bool is_unusual(const Contact *contact, const ContactExtras *extras) {
    return contact->restitution != 0 || extras->rolling_resistance != 0 || extras->wedged_depth != 0 ||
           has_surface_velocity(extras);
}

static inline Vec3 contact_tangent(Vec3 normal) { return v3_perpendicular(normal); }

// From b's centre.
static inline Vec3 contact_point(const Contact *contact, uint32_t point) {
    Vec3 tangent = contact_tangent(contact->normal);
    return v3_add_scaled(v3_add_scaled(contact->arm, tangent, contact->x[point]), v3_cross(contact->normal, tangent),
                         contact->y[point]);
}

static inline float min_of(const float *values, uint32_t count) {
    float least = values[0];
    for (uint32_t i = 1; i < count; i++) least = min_f(least, values[i]);
    return least;
}

enum {
    CONTACT_TOUCHED = 1 << 0, // after the last step
    CONTACT_UNUSUAL = 1 << 1, // it may bounce, or have extras
    CONTACT_TAG_FLAGS = CONTACT_TOUCHED | CONTACT_UNUSUAL
};

// The rest of a contact, kept apart so that a walk along a pair's contacts stays in the cache.
typedef struct ContactTag {
    uint32_t next;
    uint32_t feature_a, feature_b;
    uint32_t points;
    uint32_t flags;
} ContactTag;

#endif
