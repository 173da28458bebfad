// The parts of a step that stages.c puts in order. Those that give false have run out of memory, and moved nothing.
#ifndef DYNAMICS_STAGES_H
#define DYNAMICS_STAGES_H

#include "dynamics/dynamics.h"

// Wakes the sleepers on which the game's forces have changed.
INTERNAL void wake_for_forces(const StepContext *sim);
INTERNAL void spend_forces(const StepContext *sim);
INTERNAL void forget_forces(Dynamics *dynamics, uint32_t body);

// Brings each awake pair's contacts up to date, and lists them for the solver.
INTERNAL bool update_all_contacts(const StepContext *sim);
INTERNAL bool plan_jobs(const StepContext *sim);
INTERNAL void report_contacts(const StepContext *sim);

// Now and then, puts what is awake in a better order. It changes the indices of pairs and contacts.
INTERNAL bool reorder_reserve(const StepContext *sim);
// `still` if no body has left its box in this step.
INTERNAL bool reorder_is_due(const StepContext *sim, bool still);
// While the plan's slots still hold. It changes no state.
INTERNAL void choose_body_order(const StepContext *sim);
INTERNAL void reorder_awake_records(const StepContext *sim);

#endif
