// Runs the solver's passes over blocks of contacts.
#include "dynamics/contacts/audit.inl"
#include "dynamics/contacts/prepare.inl"
#include "dynamics/contacts/store.inl"
#include "dynamics/contacts/substep.inl"
#include "dynamics/contacts/turning.h"

ALWAYS_INLINE void run_contact_pass(const Solver *solver, ContactBlock *block, Pass pass, ContactForm form) {
    if (pass == PASS_SOLVE)
        push_contacts_apart(solver, block, form);
    else
        relax_contacts(solver, block, form);
}

// Only the passes of each substep are worth compiling for both kinds of side.
ALWAYS_INLINE void run_contact_sides(const Solver *solver, ContactBlock *block, const Lanes *next, Pass pass,
                                     uint32_t points) {
    ContactForm form = {points, block->lanes.two_sided};
    if (pass == PASS_PREPARE)
        EACH_REGISTER(lane, block->lanes.count) prepare_contacts(solver, block, next, lane, form);
    else if (pass == PASS_FINISH)
        EACH_REGISTER(lane, block->lanes.count) store_contacts(solver, block, lane, form);
    else if (form.two_sided)
        run_contact_pass(solver, block, pass, (ContactForm){points, true});
    else
        run_contact_pass(solver, block, pass, (ContactForm){points, false});
}

ALWAYS_INLINE void run_contact_block(const Solver *solver, ContactBlock *block, const Lanes *next, Pass pass) {
    Lanes *lanes = &block->lanes;
    if (pass == PASS_PREPARE && (lanes->options & LANES_UNUSUAL)) load_unusual_contacts(solver, block);
    if (pass == PASS_FINISH) fetch_results(next, CACHE_LINE, CACHE_LINE);
    ContactForm form = {lanes->points, lanes->two_sided};
    if (lanes->hub) split_hub(solver, lanes);
    TurningBlock turning;
    bool turns = contacts_turn(solver, lanes);
    if (turns) enter_turning_frames(solver, block, &turning);
    if (pass == PASS_RELAX && solver->aiming)
        EACH_REGISTER(lane, lanes->count) update_separations(block, lane, form);
    else if (form.points == 1)
        run_contact_sides(solver, block, next, pass, 1);
    else if (form.points == 2)
        run_contact_sides(solver, block, next, pass, 2);
    else
        run_contact_sides(solver, block, next, pass, CONTACT_POINTS);
    if (pass == PASS_PREPARE && (lanes->options & LANES_KINEMATIC)) set_kinematic_strength(solver, block);
    if (pass == PASS_RELAX && (lanes->options & LANES_ROLL) && !solver->aiming)
        EACH_REGISTER(lane, lanes->count) resist_rolling(block, lane, form);
    if (turns) leave_turning_frames(solver, block, &turning);
    if (lanes->hub) merge_hub(solver, lanes);
    if (pass == PASS_RELAX && is_last_relax(solver) && !solver->aiming)
        EACH_REGISTER(lane, lanes->count) audit_contacts(solver, block, lane);
}

ALWAYS_INLINE void run_contact_blocks(const Solver *restrict solver, const Partition *partition, Pass pass) {
    ContactBlock *block = (void *)partition->blocks[CONTACT_BLOCKS];
    uint32_t count = partition->group->block_counts[CONTACT_BLOCKS];
    // Records are fetched two blocks ahead, since a block starts by reading all of its own.
    ContactBlock *later = count > 1 ? contact_block_after(block) : block;
    if (pass == PASS_PREPARE) fetch_results(&later->lanes, 0, CACHE_LINE);
    for (uint32_t left = count; left; left--, block = contact_block_after(block)) {
        if (left > 2 && (pass == PASS_PREPARE || pass == PASS_FINISH)) later = contact_block_after(later);
        if (solver->lookahead) fetch_next_records(solver->lookahead);
        run_contact_block(solver, block, &later->lanes, pass);
        if (pass == PASS_PREPARE) partition->spare->bounces |= block->lanes.options & LANES_BOUNCE;
    }
}

// A function for each pass, so that each has the registers to itself.
NEVER_INLINE void prepare_contact_blocks(const Solver *restrict solver, const Partition *partition) {
    run_contact_blocks(solver, partition, PASS_PREPARE);
}
NEVER_INLINE void solve_contact_blocks(const Solver *restrict solver, const Partition *partition) {
    run_contact_blocks(solver, partition, PASS_SOLVE);
}
NEVER_INLINE void relax_contact_blocks(const Solver *restrict solver, const Partition *partition) {
    run_contact_blocks(solver, partition, PASS_RELAX);
}

void WIDE(solve_contacts)(const Solver *solver, const Partition *partition) {
    if (solver->pass == PASS_SOLVE && partition->spare->bounces) bounce_partition(solver, partition);
    if (solver->pass == PASS_PREPARE)
        prepare_contact_blocks(solver, partition);
    else if (solver->pass == PASS_SOLVE)
        solve_contact_blocks(solver, partition);
    else if (solver->pass == PASS_RELAX)
        relax_contact_blocks(solver, partition);
    else
        run_contact_blocks(solver, partition, PASS_FINISH);
}
