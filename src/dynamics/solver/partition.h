// Lays a job out in the solver's memory, and fills it.
#ifndef DYNAMICS_SOLVER_PARTITION_H
#define DYNAMICS_SOLVER_PARTITION_H

#include "dynamics/contacts/contact_block.h"
#include "dynamics/joints/joint_block.h"
#include "dynamics/solver/rows.h"

static inline size_t block_bytes(BlockKind kind, uint32_t points) {
    return kind == CONTACT_BLOCKS ? contact_block_bytes(points)
           : kind == JOINT_BLOCKS ? sizeof(JointBlock)
                                  : sizeof(PointJointBlock);
}

static inline Partition partition_of(const Group *group, unsigned char *memory) {
    Partition partition = {.group = group,
                           .bodies = (SolverBody *)memory + group->first_body,
                           .spare = (void *)(memory + group->spare_byte)};
    UNROLL for (uint32_t kind = 0; kind < BLOCK_KINDS; kind++) partition.blocks[kind] =
        memory + group->first_bytes[kind];
    return partition;
}

static inline Lanes *lanes_at(const Partition *partition, BlockKind kind, size_t line) {
    return (void *)(partition->blocks[kind] + line * CACHE_LINE);
}

static inline uint32_t block_lines(BlockKind kind, uint32_t points) {
    return (uint32_t)(block_bytes(kind, points) / CACHE_LINE);
}

// Seats the constraints of some groups in blocks: a TaskRange over the groups of a Dynamics.
INTERNAL void colour_groups(void *context, uint32_t begin, uint32_t end, uint32_t worker);
INTERNAL bool has_joint_blocks(const Workspace *work, const Job *job);
// Lays it out so that any `window` groups in a row can be in memory at once.
INTERNAL void measure_job(Workspace *work, Job *job, uint32_t window);
// Points the lanes and rows of a partition at their records. `bodies` are the whole job's.
INTERNAL void fill_lanes(const Solver *solver, const Partition *partition, SolverBody *bodies);

#endif
