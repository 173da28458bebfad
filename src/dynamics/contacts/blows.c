#include "dynamics/contacts/blows.h"

#include "collision/manifold/points.h"
#include "dynamics/solver/refine.h"

// The depths are those of audit_contacts, at the most leniency.
static bool is_hard_blow(const StepContext *sim, const Renewal *renewal) {
    float radius = renewal->rigid->inner_radius, a = renewal->a->mass, b = renewal->b->mass;
    if (a > 0) radius = min_f(radius, rigid_of(sim, renewal->pair->a)->inner_radius);
    float depth = min_f(radius, MAX_LENIENCY * MAX_CONTACT_DEPTH);
    bool uneven = a > 0 && masses_are_uneven(a, b);
    float most = (uneven ? depth / 4 : depth) - renewal->approach.rotation;
    if (renewal->approach.distance <= most) return false;
    for (const Manifold *each = renewal->found.items; each < renewal->found.items + renewal->found.count; each++)
        if (-v3_dot(renewal->approach.translation, each->normal) - max_f(manifold_least(each), 0) > most) return true;
    return false;
}

void note_hard_blows(const StepContext *sim, Renewal *const *renewals, uint32_t count) {
    if (sim->dynamics->awake.count < MIN_STREAMED_BODIES || shared_load(&sim->dynamics->work.has_hard_blow)) return;
    for (uint32_t i = 0; i < count; i++)
        if (is_hard_blow(sim, renewals[i])) shared_store(&sim->dynamics->work.has_hard_blow, true);
}
