// Bodies, and the pairs and joints between them: the lists that the stages of a step share.
#ifndef DYNAMICS_GRAPH_H
#define DYNAMICS_GRAPH_H

#include "dynamics/dynamics.h"
#include "dynamics/tolerances.h"

static inline Rigid *rigid_of(const StepContext *sim, uint32_t body) { return &sim->dynamics->rigids.items[body]; }
static inline bool is_awake_dynamic(const Body *body) {
    return body->type == THUD_DYNAMIC && (body->flags & BODY_AWAKE);
}
static inline bool is_asleep(const Body *body) { return body->type == THUD_DYNAMIC && !(body->flags & BODY_AWAKE); }
static inline bool is_moving(const Body *body) {
    return !v3_is_zero(body->velocity) || !v3_is_zero(body->angular_velocity);
}
// For a kinematic body or a character: whether it moved in the last step, or moves in this one.
static inline bool kinematic_is_active(const Body *body) {
    return is_moving(body) || !transform_equal(&body->previous, &body->transform);
}

// The low three bits of `locks` are for x, y and z.
static inline Vec3 without_locked(Vec3 v, uint32_t locks) {
    return v3(locks & 1 ? 0 : v.x, locks & 2 ? 0 : v.y, locks & 4 ? 0 : v.z);
}

// How a body enters a link.
static inline uint32_t constraint_side(const StepContext *sim, uint32_t body) {
    uint32_t slot = body == NO_INDEX ? NO_INDEX : sim->dynamics->slots.items[body];
    if (slot < SLOT_OF_KINEMATIC) return slot;
    return slot != NO_INDEX && is_moving(space_body(sim->space, body)) ? SIDE_KINEMATIC : SIDE_STATIC;
}

static inline bool has_bit(const Indices *bits, uint32_t index) { return bits->items[index / 32] >> index % 32 & 1; }
static inline void set_bit(Indices *bits, uint32_t index) { bits->items[index / 32] |= 1U << index % 32; }
static inline void clear_bit(Indices *bits, uint32_t index) { bits->items[index / 32] &= ~(1U << index % 32); }

INTERNAL void list_insert(ListNode *ends, uint32_t *first, uint32_t end);
INTERNAL void list_remove(ListNode *ends, uint32_t *first, uint32_t end);

// The body at the far end.
static inline uint32_t pair_partner(const Dynamics *dynamics, uint32_t end) {
    const Pair *pair = &dynamics->pairs.items[end / 2];
    return end & 1 ? pair->a : pair->b;
}
static inline uint32_t joint_partner(const Dynamics *dynamics, uint32_t end) {
    const JointTag *tag = &dynamics->joint_tags.items[end / 2];
    return end & 1 ? tag->a : tag->b;
}

// Whether two bodies, one of them dynamic, should collide.
INTERNAL bool pair_is_wanted(const StepContext *sim, uint32_t a, uint32_t b);
// NO_INDEX if they have none.
INTERNAL uint32_t pair_between(const Dynamics *dynamics, uint32_t a, uint32_t b);
INTERNAL bool pairs_reserve(const StepContext *sim, uint32_t more);
INTERNAL void pair_create(const StepContext *sim, uint32_t a, uint32_t b);
INTERNAL void pair_destroy(const StepContext *sim, uint32_t index);

// Has the body look for all its pairs when it is next awake.
INTERNAL void request_pair_search(const StepContext *sim, uint32_t body);
// Pairs the bodies whose boxes have come to overlap.
INTERNAL bool find_new_pairs(const StepContext *sim);

// Wakes a dynamic body and all that it rests with. Other types are left alone.
INTERNAL void wake_island(const StepContext *sim, uint32_t body);
// Wakes what the kinematic bodies and characters might disturb.
INTERNAL void wake_around_kinematics(const StepContext *sim);
INTERNAL void leave_list(Dynamics *dynamics, uint32_t body);
INTERNAL void join_list(Dynamics *dynamics, Indices *list, uint32_t body);
INTERNAL void sleep_rested_islands(const StepContext *sim);

// Sets a dynamic body's mass, centre and inertia from its shape and what its definition gave.
INTERNAL void set_mass_properties(Body *body, Rigid *rigid);
INTERNAL Symmetric world_inverse_inertia(const Body *body, const Rigid *rigid);
// Foresees a dynamic body's next step from its velocity, and sees that its box holds that.
INTERNAL void predict_motion(const StepContext *sim, uint32_t index);

// Calls `visit` for each awake pair that has news, in order.
INTERNAL void visit_changed_pairs(const StepContext *sim, void (*visit)(const StepContext *sim, uint32_t pair));

// Now and then, puts what is awake in order of position. It changes the indices of pairs and contacts.
INTERNAL bool reorder_reserve(const StepContext *sim);
INTERNAL void reorder_awake_records(const StepContext *sim);
// Destroys the joints that bore more than they can.
INTERNAL void break_joints(const StepContext *sim);

// Tells the collision queue that a pair that is about to go has parted.
INTERNAL void report_parting(const StepContext *sim, const Pair *pair);

#endif
