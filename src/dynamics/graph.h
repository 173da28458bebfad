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

static inline bool masses_are_uneven(float a, float b) { return max_f(a, b) > UNEVEN_MASS_RATIO * min_f(a, b); }

// How far ahead contacts must look: the last substep also stops what would arrive in the one after it.
static inline float steps_ahead(const StepContext *sim) { return 1 + 1 / (float)sim->substeps; }

// The low three bits of `locks` are for x, y and z.
static inline Vec3 without_locked(Vec3 v, uint32_t locks) {
    return v3(locks & 1 ? 0 : v.x, locks & 2 ? 0 : v.y, locks & 4 ? 0 : v.z);
}

// How a body enters a constraint.
static inline uint32_t constraint_side(const StepContext *sim, uint32_t body) {
    uint32_t slot = body == NO_INDEX ? NO_INDEX : sim->dynamics->slots.items[body];
    // One test lets both the awake and the static through.
    if (slot + 1 <= SLOT_OF_KINEMATIC) return slot;
    return is_moving(space_body(sim->space, body)) ? SIDE_KINEMATIC : SIDE_STATIC;
}

static inline bool has_bit(const Indices *bits, uint32_t index) { return bits->items[index / 32] >> index % 32 & 1; }
static inline void set_bit(Indices *bits, uint32_t index) { bits->items[index / 32] |= 1U << index % 32; }
static inline void clear_bit(Indices *bits, uint32_t index) { bits->items[index / 32] &= ~(1U << index % 32); }

static inline void list_insert(ListNode *ends, uint32_t *first, uint32_t end) {
    ends[end] = (ListNode){*first, NO_INDEX};
    if (*first != NO_INDEX) ends[*first].previous = end;
    *first = end;
}

static inline void list_remove(ListNode *ends, uint32_t *first, uint32_t end) {
    ListNode gone = ends[end];
    *(gone.previous == NO_INDEX ? first : &ends[gone.previous].next) = gone.next;
    if (gone.next != NO_INDEX) ends[gone.next].previous = gone.previous;
    ends[end] = (ListNode){NO_INDEX, NO_INDEX};
}

static inline void join_list(Dynamics *dynamics, Indices *list, uint32_t body) {
    dynamics->slots.items[body] = list->count | (list == &dynamics->movers ? SLOT_OF_KINEMATIC : 0);
    list->items[list->count++] = body;
}

static inline void leave_list(Dynamics *dynamics, uint32_t body) {
    uint32_t slot = dynamics->slots.items[body];
    if (slot == NO_INDEX) return;
    Indices *list = slot & SLOT_OF_KINEMATIC ? &dynamics->movers : &dynamics->awake;
    uint32_t last = list->items[--list->count];
    list->items[slot & ~SLOT_OF_KINEMATIC] = last;
    dynamics->slots.items[last] = slot;
    dynamics->slots.items[body] = NO_INDEX;
}

// All that the solver reads and writes of it.
ALWAYS_INLINE void prefetch_moving_body(const Body *body, const Rigid *rigid, const BodyMotion *motion, bool to_write) {
    prefetch_bytes(body, 0, offsetof(Body, flags), to_write);
    prefetch_bytes(rigid, 0, offsetof(Rigid, still_seconds), to_write);
    prefetch_bytes(motion, 0, 0, to_write);
}

static inline void prefetch_contact(const Dynamics *dynamics, uint32_t id) {
    prefetch_bytes(&dynamics->contacts.items[id], 0, CACHE_LINE, true);
    PREFETCH_TO_WRITE(&dynamics->contact_tags.items[id]);
}

// The body at the far end.
static inline uint32_t pair_partner(const Dynamics *dynamics, uint32_t end) {
    const Pair *pair = &dynamics->pairs.items[end / 2];
    return end & 1 ? pair->a : pair->b;
}
static inline uint32_t joint_partner(const Dynamics *dynamics, uint32_t end) {
    const JointTag *tag = &dynamics->joint_tags.items[end / 2];
    return end & 1 ? tag->a : tag->b;
}

#endif
