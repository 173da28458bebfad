// What every block of sixteen constraints starts with.
#ifndef DYNAMICS_SOLVER_LANES_H
#define DYNAMICS_SOLVER_LANES_H

#include "dynamics/workspace.h"

// What some lane of a block needs, and the others would not pay for.
enum {
    LANES_BOUNCE = 1 << 0,
    LANES_ROLL = 1 << 1,
    LANES_CONVEY = 1 << 2,
    LANES_KINEMATIC = 1 << 3,
    LANES_SLENDER = 1 << 4,
    LANES_BREAK = 1 << 5,
    LANES_DRIVE = 1 << 6,
    LANES_WEDGED = 1 << 7,
    LANES_SLIDE = 1 << 8,      // a joint has a linear row that is not locked
    LANES_LOCK_ANGLE = 1 << 9, // a joint has an angular row that is locked
    LANES_UNUSUAL = 1 << 10    // a contact has CONTACT_UNUSUAL
};

// Which records each lane stands for. Lanes from `count` on point at harmless ones.
typedef struct Lanes {
    uint32_t count;
    uint32_t kind;      // of a joint block
    uint32_t points;    // the most of any contact
    uint32_t two_sided; // some a side is not static
    uint32_t options;
    uint32_t rejected; // a bit for each lane whose island will be solved again
    uint32_t exact;    // a bit for each contact whose points an articulation solves
    // Of a joint block, a bit for each row.
    uint32_t motors, springs, limits;
    union {
        struct {
            float *static_body; // stands for every side that nothing moves
            float *hub;         // of which each a side is a copy, or NULL
            uint32_t rigid;     // those of `exact` that do not give way
            uint32_t touched;   // a bit for each contact that has CONTACT_TOUCHED
        };
        uint32_t padding[6];
    };
    float *solver_bodies[2][BLOCK];
    float *records[BLOCK];
    ConstraintRef *constraints[BLOCK];
} Lanes;

_Static_assert(sizeof(Lanes) % CACHE_LINE == 0, "blocks are counted in cache lines");

typedef struct Side {
    float arm[3][BLOCK];
    float inverse_mass[3][BLOCK];
    float inverse_inertia[6][BLOCK];
} Side;

static inline Vec3 lane_vector(const float (*rows)[BLOCK], uint32_t lane) {
    return v3(rows[0][lane], rows[1][lane], rows[2][lane]);
}

static inline Symmetric lane_inverse_inertia(const Side *side, uint32_t lane) {
    const float(*m)[BLOCK] = side->inverse_inertia;
    return (Symmetric){m[0][lane], m[1][lane], m[2][lane], m[3][lane], m[4][lane], m[5][lane]};
}

// A bit for each lane whose results are to be stored.
static inline uint32_t accepted_lanes(const Lanes *lanes) { return ((1U << lanes->count) - 1) & ~lanes->rejected; }

#endif
