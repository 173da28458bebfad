// A body in the solver's memory. Each of these fills a cache line, and a job keeps an array of each.
#ifndef DYNAMICS_SOLVER_SOLVER_BODY_H
#define DYNAMICS_SOLVER_SOLVER_BODY_H

#include "math/vector.h"

// The inertia tensor stays as it was at the start of the step. That would be far off for a slender body that tumbles,
// so such a body's angular velocity is kept in a frame that follows its long axis: see SolverPose.
typedef struct SolverBody {
    Vec3 velocity;
    float unused_1;
    Vec3 angular_velocity;
    float unused_2;
    Vec3 translation; // since the start of the step
    float inner_radius;
    Vec3 rotation; // the integral of the angular velocity
    float outer_radius;
} SolverBody;

// The radii of a side that nothing moves.
#define ENDLESS_RADIUS 1.0e9F

// Each a linear and an angular velocity, laid out as in SolverBody.
enum { VELOCITY_FLOATS = 8 };
typedef struct SolverExternals {
    Vec3 free_velocity; // what it had in this substep before any constraint
    float unused_1;
    Vec3 free_angular_velocity;
    float unused_2;
    Vec3 gained_velocity; // what gravity and forces add in each substep
    float unused_3;
    Vec3 gained_angular_velocity;
    float unused_4;
} SolverExternals;

// As the step began. A body has many constraints, and each finds this beside the rest.
typedef struct SolverStart {
    Vec3 velocity;
    uint32_t body; // NO_INDEX for all that is static
    Vec3 angular_velocity;
    Vec3 inverse_mass;
    Symmetric inverse_inertia;
} SolverStart;

// What joints need. Since the start of the step the body has rotated by `frame` after `rotation`.
typedef struct SolverPose {
    Quat rotation;
    Quat frame;        // the swing of a slender body's long axis; otherwise the identity
    Vec3 long_axis;    // in the world at the start of the step; zero unless it is slender
    uint32_t number;   // among the bodies of an articulation
    Vec3 centre_error; // what rounding has left out of the body's centre
    uint32_t slender;
} SolverPose;

_Static_assert(sizeof(SolverBody) == CACHE_LINE && sizeof(SolverExternals) == CACHE_LINE &&
                   sizeof(SolverStart) == CACHE_LINE && sizeof(SolverPose) == CACHE_LINE,
               "a body's other records lie at one offset from it");

#endif
