// A contact's axes are fixed for a step, but a joint's turn with its bodies. Where a contact and joints hold the same
// links against each other, that difference would be a motor. So there the contact is solved in a frame that turns with
// its two bodies, on copies of them, and its impulses are turned back.
#ifndef DYNAMICS_CONTACTS_TURNING_H
#define DYNAMICS_CONTACTS_TURNING_H

#include "dynamics/contacts/contact_block.h"

// Swept joints on the ground give way too easily to fight a contact.
static inline bool contacts_turn(const Solver *solver, const Lanes *lanes) {
    return solver->jointed && lanes->two_sided && (solver->exact || solver->support == SUPPORT_NONE) &&
           (solver->pass == PASS_SOLVE || solver->pass == PASS_RELAX);
}

// Takes a contact's impulses to the world, and its moments to the frame of each side's angular velocity.
typedef struct ContactFrame {
    Quat linear, angular[2];
} ContactFrame;

// As it is in the solver's present pass. False if the contact does not turn.
INTERNAL bool find_contact_frame(const Solver *solver, const ContactBlock *block, uint32_t lane, ContactFrame *frame);

typedef struct TurningLane {
    SolverBody copies[2], *bodies[2];
    Vec3 spin;
    ContactImpulse impulse; // before the pass
} TurningLane;

typedef struct TurningBlock {
    uint32_t lanes; // a bit for each that turns
    TurningLane items[BLOCK];
} TurningBlock;

// Call these round a pass over the block.
INTERNAL void enter_turning_frames(const Solver *solver, ContactBlock *block, TurningBlock *turning);
INTERNAL void leave_turning_frames(const Solver *solver, ContactBlock *block, const TurningBlock *turning);

#endif
