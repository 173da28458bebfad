// An articulation: bodies that joints connect. Sweeps cannot pass a heavy load through light links, so one whose joints
// give way is solved exactly, all its rows at once, in each pass. Contacts still iterate round it.
#ifndef DYNAMICS_ARTICULATIONS_ARTICULATION_H
#define DYNAMICS_ARTICULATIONS_ARTICULATION_H

#include "dynamics/articulations/cholesky.h"
#include "dynamics/joints/joint_block.h"

typedef struct Link {
    SolverBody *body;
    const Side *side; // a lane that has its masses
    uint32_t lane;
    double velocity[DOF];
    double inverse_mass[3], inverse_inertia[3][3], mass[3], inertia[3][3];
} Link;

// A lane of a block of either kind of joint.
typedef struct LinkJoint {
    Lanes *lanes;
    Anchors *anchors;
    uint32_t lane;
    uint32_t next;     // in its articulation
    uint32_t links[2]; // NO_INDEX for a side that is not dynamic
    uint32_t edge;
    uint32_t first_axis, axis_count, first_row, row_count;
    bool spent; // it has given all that its strength allows
} LinkJoint;

// A direction in which a joint acts. A motor, a spring and limits may share one.
typedef struct LinkAxis {
    double jacobian[2][DOF], response[2][DOF]; // the second is each side's velocity from a unit impulse
    double inverse_mass, bias, speed;
    double weight, sum; // of its free rows; the sum is scratch
    uint32_t row;       // of its joint
} LinkAxis;

// Where it is not at a bound: direction * its axis's speed + bias + compliance * impulse = 0.
typedef struct LinkRow {
    LinkAxis *axis;
    float *stored;    // where its block keeps its impulse
    double direction; // of its impulse along the axis
    float error;      // of its position, which is closed without a change of velocity
    bool free;
    double bias, compliance, low, high;
    double impulse, change, weight;
} LinkRow;

typedef struct Articulation {
    const Solver *solver;
    SparseMatrix matrix; // a node for each link
    Link *links;
    LinkJoint *joints;
    LinkAxis *axes;
    LinkRow *rows;
    uint32_t first_joint, axis_count, row_count, row_capacity;
    bool has_loop;
} Articulation;

#define EACH_LINK_JOINT(articulation, joint)                                                  \
    for (LinkJoint * (joint) = &(articulation)->joints[(articulation)->first_joint]; (joint); \
         (joint) = (joint)->next == NO_INDEX ? NULL : &(articulation)->joints[(joint)->next])

// The scratch memory that a group with this many joints needs.
INTERNAL size_t articulation_bytes(uint32_t joints);
// Solves those of a partition's articulations in which some body asks for it. The joints' rows must be up to date.
INTERNAL void solve_articulations(const Solver *solver, const Partition *partition);

// Reads a joint's rows from its block. False if there is no room.
INTERNAL bool read_link_rows(Articulation *articulation, LinkJoint *joint);
INTERNAL void write_link_rows(const Articulation *articulation, const LinkJoint *joint);
// The fraction of its rows' changes that a joint is strong enough to take.
INTERNAL double bearable_step(const Articulation *articulation, const LinkJoint *joint);
// Brings the rows' impulses and the links' velocities to the solution, or some way towards it.
INTERNAL void solve_link_rows(Articulation *articulation);

#endif
