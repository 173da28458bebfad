// Runs the solver's passes over blocks of contacts.
#include "dynamics/contacts/audit.inl"
#include "dynamics/contacts/prepare.inl"
#include "dynamics/contacts/store.inl"
#include "dynamics/contacts/substep.inl"
#include "dynamics/contacts/turning.h"

ALWAYS_INLINE void run_contact_pass(const Solver *solver, ContactBlock *block, ContactForm form) {
    uint32_t count = block->lanes.count;
    if (solver->pass == PASS_SOLVE)
        push_contacts_apart(solver, block, count, form);
    else
        relax_contacts(solver, block, count, form);
}

// Only the passes of each substep are worth compiling for both kinds of side.
ALWAYS_INLINE void run_contact_sides(const Solver *solver, ContactBlock *block, const Lanes *next, uint32_t points) {
    ContactForm form = {points, block->lanes.two_sided};
    if (solver->pass == PASS_PREPARE)
        for (uint32_t lane = 0; lane < block->lanes.count; lane += LANES)
            prepare_contacts(solver, block, next, lane, form);
    else if (solver->pass == PASS_FINISH)
        for (uint32_t lane = 0; lane < block->lanes.count; lane += LANES) store_contacts(solver, block, lane, form);
    else if (form.two_sided)
        run_contact_pass(solver, block, (ContactForm){points, true});
    else
        run_contact_pass(solver, block, (ContactForm){points, false});
}

static void run_contact_block(const Solver *solver, ContactBlock *block, const Lanes *next) {
    Lanes *lanes = &block->lanes;
    if (solver->pass == PASS_PREPARE) note_contact_options(lanes);
    if (solver->pass == PASS_FINISH)
        fetch_results(next, offsetof(Contact, separations), offsetof(Contact, closing_speed));
    ContactForm form = {lanes->points, lanes->two_sided};
    if (lanes->hub) split_hub(solver, lanes);
    TurningBlock turning;
    bool turns = contacts_turn(solver, lanes);
    if (turns) enter_turning_frames(solver, block, &turning);
    if (solver->aiming)
        for (uint32_t lane = 0; lane < lanes->count; lane += LANES) update_separations(block, lane, form);
    else if (form.points == 1)
        run_contact_sides(solver, block, next, 1);
    else if (form.points == 2)
        run_contact_sides(solver, block, next, 2);
    else
        run_contact_sides(solver, block, next, CONTACT_POINTS);
    if (solver->pass == PASS_PREPARE && (lanes->options & LANES_KINEMATIC)) set_kinematic_strength(solver, block);
    if (solver->pass == PASS_RELAX && !solver->aiming && (lanes->options & LANES_ROLL))
        for (uint32_t lane = 0; lane < lanes->count; lane += LANES) resist_rolling(block, lane, form);
    if (turns) leave_turning_frames(solver, block, &turning);
    if (lanes->hub) merge_hub(solver, lanes);
    if (is_last_relax(solver) && !solver->aiming)
        for (uint32_t lane = 0; lane < lanes->count; lane += LANES) audit_contacts(solver, block, lane);
}

void WIDE(solve_contacts)(const Solver *solver, const Partition *partition) {
    uint32_t count = partition->group->block_counts[CONTACT_BLOCKS];
    if (solver->pass == PASS_SOLVE && partition->spare->bounces) bounce_partition(solver, partition);
    ContactBlock *block = (void *)partition->blocks[CONTACT_BLOCKS];
    for (uint32_t i = 0; i < count; i++) {
        ContactBlock *next = i + 1 == count ? block : contact_block_after(block);
        run_contact_block(solver, block, &next->lanes);
        if (solver->pass == PASS_PREPARE) partition->spare->bounces |= block->lanes.options & LANES_BOUNCE;
        block = next;
    }
}
