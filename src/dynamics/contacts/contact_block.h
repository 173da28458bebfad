// Sixteen contacts in the solver's memory.
#ifndef DYNAMICS_CONTACTS_CONTACT_BLOCK_H
#define DYNAMICS_CONTACTS_CONTACT_BLOCK_H

#include "dynamics/records.h"
#include "dynamics/solver/solver.h"

typedef struct PointRows {
    float normal_impulse[BLOCK], separation[BLOCK], first_separation[BLOCK];
    float mass[BLOCK], compliance[BLOCK]; // both allow for softness: the speed that a unit impulse gives way by
    float x[BLOCK], y[BLOCK], reach[BLOCK];
} PointRows;

// In the order of use, so that a block of single points can end early.
typedef struct ContactBlock {
    Lanes lanes;
    // Few substeps need these.
    float closing[CONTACT_POINTS][BLOCK], restitution[BLOCK], max_impulse[BLOCK];
    float wedged_depth[BLOCK], surface_velocity[2][BLOCK];
    Side a, b;
    float normal[3][BLOCK], tangent[3][BLOCK];
    float friction[BLOCK], friction_impulses[2][BLOCK], friction_mass[BLOCK], slip_from_normal[2][BLOCK];
    float impulse[BLOCK];
    PointRows points[CONTACT_POINTS];
    float point_masses[10][BLOCK]; // the points' mass matrix: see lower_triangle
    float twist[BLOCK], twist_mass[BLOCK], twist_from_normal[3][BLOCK], slip_from_angular[2][3][BLOCK];
    float point_from_point[6][BLOCK];
    float rolling_resistance[BLOCK], rolling_impulses[2][BLOCK], rolling_mass[BLOCK];
} ContactBlock;

// Scratch for a block while a bounce is answered: the least speed of each point, its speed at first, and its impulse.
typedef struct BounceRows {
    float min_speeds[CONTACT_POINTS][BLOCK], first_speeds[CONTACT_POINTS][BLOCK], impulses[CONTACT_POINTS][BLOCK];
} BounceRows;

static inline size_t contact_block_bytes(uint32_t points) {
    return points == 1 ? offsetof(ContactBlock, points[0].x) : sizeof(ContactBlock);
}

static inline ContactBlock *contact_block_after(ContactBlock *block) {
    return (void *)((char *)block + contact_block_bytes(block->lanes.points));
}

static inline ContactExtras *extras_of_lane(const Solver *solver, const Lanes *lanes, uint32_t lane) {
    return &solver->sim->dynamics->contact_extras.items[lanes->constraints[lane]->id];
}

// On b, at a contact's middle and about it.
typedef struct ContactImpulse {
    Vec3 linear, angular;
} ContactImpulse;

static inline ContactImpulse unit_impulse_at_point(const ContactBlock *block, uint32_t lane, uint32_t point) {
    Vec3 normal = lane_vector(block->normal, lane), tangent = lane_vector(block->tangent, lane);
    if (block->lanes.points == 1) return (ContactImpulse){normal, v3_splat(0)};
    const PointRows *rows = &block->points[point];
    return (ContactImpulse){normal,
                            v3_add_scaled(v3_scale(tangent, rows->y[lane]), v3_cross(normal, tangent), -rows->x[lane])};
}

static inline Vec3 moment_about_centre(const Side *side, uint32_t lane, ContactImpulse impulse) {
    return v3_add(v3_cross(lane_vector(side->arm, lane), impulse.linear), impulse.angular);
}

// Runs the solver's present pass over a partition's contacts.
DECLARE_WIDE(void, solve_contacts, (const Solver *solver, const Partition *partition));

#endif
