// For a save whose bookkeeping is from another version. Contacts and warm starts are lost, and the next step finds them
// again. A sleeper is left like one that was created asleep.
#include "dynamics/contacts/pairs.h"
#include "dynamics/joints/presets.h"
#include "dynamics/state/state.h"

// Square metres: looser bounds than a definition has on inertia over mass.
static const float MIN_SAVED_GYRATION = 1e-12F, MAX_SAVED_GYRATION = SAVED_REACH * SAVED_REACH;

static const char *given_inertia_fault(const StepContext *sim) {
    for (uint32_t i = 0; i < sim->space->bodies.count; i++) {
        const Body *body = space_body(sim->space, i);
        Vec3 given = rigid_of(sim, i)->given_inertia;
        if (body->type == THUD_DYNAMIC && !v3_is_zero(given) &&
            !(v3_min_component(given) > 0 &&
              is_between(v3_max_component(given) / body->mass, MIN_SAVED_GYRATION, MAX_SAVED_GYRATION)))
            return "one has an inertia out of range";
    }
    return NULL;
}

static void rebuild_bodies(const StepContext *sim) {
    uint32_t count = sim->space->bodies.count;
    for (uint32_t i = 0; i < count; i++) {
        rigid_of(sim, i)->first_pair = rigid_of(sim, i)->first_joint = NO_INDEX;
        sim->dynamics->slots.items[i] = NO_INDEX;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!saved_body(sim->space, i)) continue;
        Rigid *rigid = rigid_of(sim, i), saved = *rigid;
        thud_body_def def = {0};
        dynamics_describe(sim->dynamics, i, &def);
        dynamics_add_body(sim, i, &def);
        rigid->still_seconds = saved.still_seconds;
        rigid->held_force = saved.held_force;
        rigid->held_torque = saved.held_torque;
        Vec3 any = v3_add(v3_add(v3_abs(saved.force), v3_abs(saved.torque)),
                          v3_add(v3_abs(saved.held_force), v3_abs(saved.held_torque)));
        if (v3_is_zero(any) || space_body(sim->space, i)->type != THUD_DYNAMIC) continue;
        sim->dynamics->forced.items[sim->dynamics->forced.count++] = i;
        rigid->forced_slot = sim->dynamics->forced.count;
        rigid->flags |= RIGID_HAS_EXTRAS;
    }
}

static bool either_is_awake(const StepContext *sim, uint32_t a, uint32_t b) {
    return constraint_side(sim, a) < SIDE_KINEMATIC || constraint_side(sim, b) < SIDE_KINEMATIC;
}

static const char *rebuild_joints(const StepContext *sim) {
    Dynamics *dynamics = sim->dynamics;
    uint32_t count = dynamics->joint_tags.count;
    if (dynamics->joints.count != count) return "the count is wrong";
    dynamics->joint_ends.count = 2 * count;
    dynamics->awake_joints.count = (count + 31) / 32;
    for (uint32_t i = 0; i < dynamics->awake_joints.count; i++) dynamics->awake_joints.items[i] = 0;
    for (uint32_t i = 0; i < count; i++) {
        JointTag *tag = &dynamics->joint_tags.items[i];
        ListNode *ends = dynamics->joint_ends.items;
        ends[2 * i] = ends[2 * i + 1] = (ListNode){NO_INDEX, NO_INDEX};
        if (tag->b == NO_INDEX) continue;
        if (!saved_body(sim->space, tag->b) || (tag->a != NO_INDEX && !saved_body(sim->space, tag->a)))
            return "a body is missing";
        if (tag->a != NO_INDEX) list_insert(ends, &rigid_of(sim, tag->a)->first_joint, 2 * i);
        list_insert(ends, &rigid_of(sim, tag->b)->first_joint, 2 * i + 1);
        if (either_is_awake(sim, tag->a, tag->b)) set_bit(&dynamics->awake_joints, i);
        if (tag->type >= JOINT_TYPES) return "one has no type";
        joint_classify(tag, &dynamics->joints.items[i]);
        dynamics->joint_count++;
    }
    return NULL;
}

// In place: a new pair never lands beyond the saved one that it comes from.
static const char *rebuild_pairs(const StepContext *sim, uint32_t count) {
    Dynamics *dynamics = sim->dynamics;
    for (uint32_t i = 0; i < count; i++) {
        Pair saved = dynamics->pairs.items[i];
        if (saved.a == NO_INDEX) continue;
        if (saved.a == saved.b || !saved_body(sim->space, saved.a) || !saved_body(sim->space, saved.b))
            return "a body is missing";
        if (pair_between(dynamics, saved.a, saved.b) != NO_INDEX) return "one is listed twice";
        uint32_t index = dynamics->pairs.count;
        pair_create(sim, saved.a, saved.b);
        dynamics->pairs.items[index].flags |= saved.flags & PAIR_TOUCHING;
        if (!either_is_awake(sim, saved.a, saved.b)) clear_bit(&dynamics->awake_pairs, index);
    }
    return NULL;
}

bool dynamics_rebuild(Dynamics *dynamics, const Loading *loading) {
    StepContext sim = {.dynamics = dynamics, .space = loading->space, .step = *loading->step};
    Allocator *allocator = loading->space->allocator;
    uint32_t pairs = dynamics->pairs.count;
    size_t joints = dynamics->joint_tags.count;
    dynamics->pairs.count = 0;
    if (!pairs_reserve(&sim, pairs) || !ARRAY_RESERVE(allocator, dynamics->joint_ends, 2 * joints) ||
        !ARRAY_RESERVE(allocator, dynamics->awake_joints, joints / 32 + 1))
        return refuse_memory(loading->error, "the save");
    if (!load_check(loading, "rigid bodies", given_inertia_fault(&sim))) return false;
    rebuild_bodies(&sim);
    return load_check(loading, "joints", rebuild_joints(&sim)) &&
           load_check(loading, "pairs", rebuild_pairs(&sim, pairs));
}
