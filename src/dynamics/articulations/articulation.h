// An articulation: bodies that joints connect. Sweeps cannot pass a heavy load through light links, so one whose joints
// give way is solved exactly, all its rows at once, in each pass. So are its contacts with itself, with the level and
// with loose bodies that outweigh its links. Friction, and contacts with other things, iterate round it.
#ifndef DYNAMICS_ARTICULATIONS_ARTICULATION_H
#define DYNAMICS_ARTICULATIONS_ARTICULATION_H

#include "dynamics/articulations/cholesky.h"
#include "dynamics/contacts/contact_block.h"
#include "dynamics/joints/joint_block.h"

#define NO_ROW_BOUND 1e30
// Metres or radians a second. Only a row that bears load has its error closed, so a contact or a limit that is overrun
// is asked to part this fast.
#define BEARING_SPEED 0.002F

typedef struct Link {
    SolverBody *body;
    const Side *side; // a lane that has its masses
    uint32_t lane;
    double velocity[DOF];
    double inverse_mass[3], inverse_inertia[3][3], mass[3], inertia[3][3];
} Link;

// A lane of a block of joints or of contacts.
typedef struct LinkConstraint {
    Lanes *lanes;
    Anchors *anchors; // NULL for a contact
    uint32_t lane;
    uint32_t next;                // in its articulation
    uint32_t bodies[2], links[2]; // among those of the partition, and of the articulation; NO_INDEX unless dynamic
    uint32_t edge;
    uint32_t first_axis, axis_count, first_row, row_count;
    bool own;   // it is a contact between two jointed links
    bool spent; // it has given all that its strength allows
} LinkConstraint;

static inline bool is_link_contact(const LinkConstraint *constraint) { return !constraint->anchors; }

// A direction in which a constraint acts. A motor, a spring and limits may share one.
typedef struct LinkAxis {
    double jacobian[2][DOF], response[2][DOF]; // the second is each side's velocity from a unit impulse
    double inverse_mass, bias, speed;
    double weight, sum; // of its free rows; the sum is scratch
    uint32_t row;       // of its joint
    // Its sides' links, where the one after the last stands for all that is not dynamic; and the edge between them.
    uint32_t links[2], edge;
} LinkAxis;

// Where it is not at a bound: direction * its axis's speed + bias + compliance * impulse = 0.
typedef struct LinkRow {
    LinkAxis *axis;
    float *stored;    // where its block keeps its impulse
    double direction; // of its impulse along the axis
    float error;      // of its position, which is closed without a change of velocity
    bool free, held;  // a held row has no weight, or its constraint is spent
    double bias, compliance, low, high;
    double impulse, change, weight;
} LinkRow;

typedef struct Articulation {
    const Solver *solver;
    SparseMatrix matrix; // a node for each link
    Link *links;
    LinkConstraint *constraints;
    LinkAxis *axes;
    LinkRow *rows, **free_list;
    uint32_t first_constraint, axis_count, row_count, row_capacity, free_count;
    bool has_loop, may_break;
} Articulation;

#define EACH_LINK_CONSTRAINT(articulation, constraint)                                                                 \
    for (LinkConstraint * (constraint) = &(articulation)->constraints[(articulation)->first_constraint]; (constraint); \
         (constraint) = (constraint)->next == NO_INDEX ? NULL : &(articulation)->constraints[(constraint)->next])

// The scratch memory that a group with this many joints needs.
INTERNAL size_t articulation_bytes(uint32_t joints);
// Solves those of a partition's articulations in which some body asks for it. The joints' rows must be up to date.
INTERNAL void solve_articulations(const Solver *solver, const Partition *partition);

static inline void set_axis_jacobian(LinkAxis *axis, uint32_t side, Vec3 linear, Vec3 angular) {
    UNROLL for (uint32_t i = 0; i < 3; i++) {
        axis->jacobian[side][i] = (double)((side ? 1.F : -1.F) * v3_axis(linear, i));
        axis->jacobian[side][i + 3] = (double)((side ? 1.F : -1.F) * v3_axis(angular, i));
    }
}

INTERNAL bool contact_may_be_exact(const ContactBlock *block, uint32_t lane);
// A contact for which there is no room gets no rows.
INTERNAL void read_contact_rows(Articulation *articulation, LinkConstraint *contact);
INTERNAL void write_contact_rows(const Articulation *articulation, const LinkConstraint *contact);
// Reads a joint's rows from its block. False if there is no room.
INTERNAL bool read_joint_rows(Articulation *articulation, LinkConstraint *joint);
INTERNAL void write_joint_rows(const Articulation *articulation, const LinkConstraint *joint);
// The fraction of its rows' changes that a joint is strong enough to take.
INTERNAL double bearable_step(const Articulation *articulation, const LinkConstraint *joint);
// Brings the rows' impulses and the links' velocities to the solution, or some way towards it.
DECLARE_WIDE(void, solve_link_rows, (Articulation * articulation));

#endif
