#include "dynamics/solver/passes.h"

#include "dynamics/articulations/articulation.h"
#include "dynamics/joints/couplings.h"
#include "dynamics/solver/partition.h"

static void solve_blocks(const Solver *solver, const Partition *partition, BlockKind kind) {
    thud_simd simd = solver->sim->space->simd;
    uint32_t count = partition->group->block_counts[kind];
    if (count == 0) return;
    if (kind == JOINT_BLOCKS)
        DISPATCH(simd, solve_joints)(solver, partition);
    else if (kind == POINT_JOINT_BLOCKS)
        DISPATCH(simd, solve_point_joints)(solver, partition);
    else if (kind == CONTACT_BLOCKS)
        DISPATCH(simd, solve_contacts)(solver, partition);
    else
        solve_rows(solver, (SolverRow *)partition->blocks[kind], count);
}

static void solve_all_joints(const Solver *solver, const Partition *partition) {
    solve_blocks(solver, partition, solver->backwards ? POINT_JOINT_BLOCKS : JOINT_BLOCKS);
    solve_blocks(solver, partition, solver->backwards ? JOINT_BLOCKS : POINT_JOINT_BLOCKS);
}

// What is solved last has the last word on where bodies go.
static void solve_constraints(Solver *solver, const Partition *partition) {
    solve_blocks(solver, partition, EARLY_ROWS);
    bool exact = solver->pass == PASS_PREPARE
                     ? solver->exact && solver->may_be_exact
                     : (solver->pass == PASS_SOLVE || is_last_relax(solver)) && partition->spare->exact;
    // The solving pass also displaces an articulation, after which its rows are out of date. So there it comes last.
    solver->aiming = exact && solver->pass == PASS_RELAX;
    solve_all_joints(solver, partition);
    if (solver->aiming) solve_blocks(solver, partition, CONTACT_BLOCKS);
    solver->aimed = solver->aiming;
    solver->aiming = false;
    if (exact) solve_articulations(solver, partition);
    if (exact && solver->pass == PASS_RELAX) solve_all_joints(solver, partition);
    solver->backwards = false;
    solve_blocks(solver, partition, CONTACT_BLOCKS);
    solve_blocks(solver, partition, LATE_ROWS);
}

static void store_rows(const Solver *solver, const Partition *partition) {
    for (BlockKind kind = WIDE_BLOCK_KINDS; kind < BLOCK_KINDS; kind++) {
        const SolverRow *rows = (const SolverRow *)partition->blocks[kind];
        for (const SolverRow *row = rows; row < rows + partition->group->block_counts[kind]; row++)
            if (!constraint_is_rejected(&solver->sim->dynamics->work, row->constraint))
                (row->constraint->kind == CONSTRAINT_COUPLING ? store_coupling : store_row)(solver, row);
    }
}

void run_pass(Solver *solver, const Partition *partition, Pass pass) {
    solver->pass = pass;
    solver->backwards = (pass == PASS_SOLVE || pass == PASS_RELAX) &&
                        (solver->substeps - solver->substep + (pass == PASS_RELAX)) % 2 == 0;
    solve_constraints(solver, partition);
    if (pass == PASS_FINISH) store_rows(solver, partition);
}
