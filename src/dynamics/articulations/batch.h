// Articulations that are solved side by side, one in each lane. Their links and constraints are laid over each other,
// and where a lane lacks one of them it is idle. So any can share a batch, but only like ones gain by it.
#ifndef DYNAMICS_ARTICULATIONS_BATCH_H
#define DYNAMICS_ARTICULATIONS_BATCH_H

#include "dynamics/articulations/articulation.h"
#include "dynamics/articulations/finder.h"
#include "dynamics/articulations/ordering.h"

// An idle lane has the static solver body and any masses, and is only read.
typedef struct Link {
    float *solver_bodies[BATCH_LANES];
    const float *starts[BATCH_LANES];
    uint32_t lanes;           // a bit for each that is in use
    uint32_t last_constraint; // of those whose later link it is
    bool slender;             // in some lane
} Link;

typedef struct LinkConstraint {
    Lanes *blocks[BATCH_LANES];  // NULL where it is idle
    uint8_t places[BATCH_LANES]; // in the blocks
    uint32_t lanes;
    LinkForm form;
    uint32_t points;   // of a contact: the most in any lane
    uint32_t links[2]; // NO_INDEX for a side that is not dynamic
    uint32_t edge;     // between those, or NO_INDEX
    uint32_t previous; // in its later link's list
} LinkConstraint;

typedef struct Batch {
    MatrixPattern matrix; // a node for each link
    Link *links;
    LinkConstraint *constraints;
    uint32_t lane_count, constraint_count, row_count;
    bool has_loop;
} Batch;

// Fills in a batch that has only its arrays, from one root for each lane. Contacts beyond `row_capacity` are left to
// the sweeps, and so are those between links unless `with_own_contacts`. False if it is too large or too dense.
INTERNAL bool lay_out_batch(Batch *batch, Finder *finder, JoinedBody *const *roots, uint32_t row_capacity,
                            bool with_own_contacts);
// Whether most of an articulation's joints would lie on the leader's.
INTERNAL bool is_built_like(const Finder *finder, const JoinedBody *root, const JoinedBody *leader);

// The doubles that the solve takes for each lane, of each thing in a batch.
enum { LINK_DOUBLES = 66, EDGE_DOUBLES = 37, CONSTRAINT_DOUBLES = 3, ROW_DOUBLES = 22 };

static inline size_t batch_doubles(size_t links, size_t edges, size_t constraints, size_t rows) {
    return (links + 1) * LINK_DOUBLES + edges * EDGE_DOUBLES + constraints * CONSTRAINT_DOUBLES + rows * ROW_DOUBLES;
}

typedef struct BatchMemory {
    void *registers;           // as many as batch_doubles
    JointBlock *zeros, *spare; // what idle lanes read, and where they write
} BatchMemory;

// Brings the rows' impulses and the links' velocities to the solution, or some way towards it.
DECLARE_WIDE(void, solve_batch, (const Solver *solver, const Batch *batch, const BatchMemory *memory));

#endif
