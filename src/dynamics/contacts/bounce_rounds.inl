// Rounds of bounces over a partition. After the hits of each, what the struck bodies rest on answers too.
#ifndef DYNAMICS_CONTACTS_BOUNCE_ROUNDS_INL
#define DYNAMICS_CONTACTS_BOUNCE_ROUNDS_INL

#include "dynamics/contacts/restitution.inl"
#include "dynamics/solver/hubs.h"

// The most balls that a knock passes in one substep.
enum { BOUNCE_ROUNDS = 16 };
// For what a struck body rests on: sweeps in a substep, their over-relaxation, and the metres a second that may be
// left.
enum { SUPPORT_SWEEPS = 40 };
#define SUPPORT_RELAXATION 1.6F
#define SUPPORT_SLACK 0.1F

ALWAYS_INLINE Wide3 normal_speeds_of(const ContactBlock *block, uint32_t lane, ContactForm form, BothSides sides) {
    return normal_coordinates(contact_axes(block, lane), relative_velocity(block, lane, form, sides.a, sides.b));
}

// Keeps the points that have just bounced and still part as they left, and adds those on which something rests.
static void choose_held_points(const Solver *solver, const ContactBlock *block, uint32_t lane, BounceRows *rows) {
    ContactForm form = {block->lanes.points, block->lanes.two_sided};
    Wide3 speeds = normal_speeds_of(block, lane, form, gather_free_velocities(solver, block, lane));
    bool bounces = block->lanes.options & LANES_BOUNCE;
    Wide none = w_splat(-NO_SEPARATION), restitution = bounces ? ROW(restitution) : w_zero();
    Mask rests = m_and(w_equal(restitution, w_zero()), w_greater(total_normal_impulse(block, lane, form), w_zero()));
    for (uint32_t i = 0; i < form.points; i++) {
        Wide least = bounces ? w_load(rows->min_speeds[i] + lane) : none,
             speed = at_point(block, lane, form, i, speeds);
        least = w_select(w_greater(speed, w_mul(least, w_splat(0.9F))), w_min(least, speed), none);
        Mask supports = m_and(rests, w_less(ROW(points[i].separation), w_splat(TOUCH_BEGINS)));
        w_store(rows->min_speeds[i] + lane, w_select(supports, w_splat(-SUPPORT_SLACK), least));
        w_store(rows->first_speeds[i] + lane, speed);
        w_store(rows->impulses[i] + lane, w_zero());
    }
}

static void press_held_points(const Solver *solver, ContactBlock *block, uint32_t lane, BothSides before,
                              const Wide *impulses, Mask changed) {
    ContactForm form = {block->lanes.points, block->lanes.two_sided};
    WideAxes axes = contact_axes(block, lane);
    Wide3 pressed = sum_of_points(block, lane, form, impulses);
    SET_ROW(impulse, w_select(changed, w_add(ROW(impulse), pressed.x), ROW(impulse)));
    BothSides after = after_impulse(block, lane, before, w3_scale(axes.x, pressed.x), tilting_impulse(axes, pressed));
    apply_bounces(solver, block, lane, before, after, w_zero(), changed);
}

// One sweep of successive over-relaxation. Gives whether anything changed much.
static bool hold_points(const Solver *solver, ContactBlock *block, uint32_t lane, BounceRows *rows, float relaxation) {
    ContactForm form = {block->lanes.points, block->lanes.two_sided};
    BothSides before = gather_free_velocities(solver, block, lane);
    Wide3 speeds = normal_speeds_of(block, lane, form, before);
    Wide changes[CONTACT_POINTS] = {0}, largest = w_zero();
    for (uint32_t i = 0; i < form.points; i++) {
        Wide lack = w_sub(w_load(rows->min_speeds[i] + lane), at_point(block, lane, form, i, speeds));
        for (uint32_t k = 0; k < i; k++)
            lack = w_sub_mul(lack, ROW(point_from_point[below_diagonal(i, k)]), changes[k]);
        Wide impulse = w_load(rows->impulses[i] + lane), mass = ROW(points[i].mass);
        changes[i] = w_max(w_mul(w_mul(lack, mass), w_splat(relaxation)), w_negate(impulse));
        w_store(rows->impulses[i] + lane, w_add(impulse, changes[i]));
        largest = w_max(largest, w_mul(w_abs(changes[i]), w_inverse_or_zero(mass)));
    }
    Mask changed = w_greater(largest, w_zero());
    if (!m_bits(changed)) return false;
    press_held_points(solver, block, lane, before, changes, changed);
    return m_bits(w_greater(largest, w_splat(SUPPORT_SLACK)));
}

typedef enum BounceStage {
    BOUNCE_HITS,
    BOUNCE_CHOOSE,
    BOUNCE_HOLD,
    BOUNCE_CLEAR_SUMS,
    BOUNCE_SUM,
    BOUNCE_TRIM
} BounceStage;

typedef struct BounceSweep {
    BounceStage stage;
    float relaxation;
    HeldSpeeds own; // of a partition that shares its island with others, which other threads may be solving
} BounceSweep;

static HeldSpeeds *held_speeds_of(const Solver *solver, const ContactBlock *block, uint32_t lane, BounceSweep *sweep) {
    const Workspace *work = &solver->sim->dynamics->work;
    const ConstraintRef *constraint = block->lanes.constraints[lane];
    if (solver->large) return &sweep->own;
    return &work->sums.items[work->members.items[min_u32(constraint->a, constraint->b)].island].held;
}

static void sum_held_speeds(const Solver *solver, const ContactBlock *block, uint32_t lane, const BounceRows *rows,
                            BounceSweep *sweep) {
    ContactForm form = {block->lanes.points, block->lanes.two_sided};
    Wide3 speeds = normal_speeds_of(block, lane, form, gather_free_velocities(solver, block, lane));
    Wide wanted = w_zero(), caused = w_zero(), closing = w_zero();
    for (uint32_t i = 0; i < form.points; i++) {
        Wide impulse = w_load(rows->impulses[i] + lane), first = w_load(rows->first_speeds[i] + lane);
        wanted = w_add_mul(wanted, impulse, w_sub(w_load(rows->min_speeds[i] + lane), first));
        caused = w_add_mul(caused, impulse, w_sub(at_point(block, lane, form, i, speeds), first));
        closing = w_sub_mul(closing, impulse, first);
    }
    float sums[3][BLOCK] = {0};
    w_store(sums[0], wanted);
    w_store(sums[1], caused);
    w_store(sums[2], closing);
    for (uint32_t i = lane; i < min_u32(lane + LANES, block->lanes.count); i++) {
        HeldSpeeds *held = held_speeds_of(solver, block, i, sweep);
        held->wanted += sums[0][i - lane];
        held->caused += sums[1][i - lane];
        held->closing += sums[2][i - lane];
    }
}

// As in trim_overshoot, but over an island: sweeps that stop short of the answer may leave its points too fast.
// So may the answer itself, if a light body was knocked about between the hits. A share s of the impulses adds the
// energy s^2 caused / 2 - s closing, which must not be positive.
static void trim_held_points(const Solver *solver, ContactBlock *block, uint32_t lane, const BounceRows *rows,
                             BounceSweep *sweep) {
    float excess[BLOCK] = {0};
    for (uint32_t i = lane; i < min_u32(lane + LANES, block->lanes.count); i++) {
        HeldSpeeds held = *held_speeds_of(solver, block, i, sweep);
        float allowed = max_f(min_f(held.wanted, 2 * held.closing), 0);
        if (held.caused > allowed) excess[i - lane] = 1 - allowed / held.caused;
    }
    Wide share = w_load(excess), changes[CONTACT_POINTS] = {0};
    Mask trimmed = w_greater(share, w_zero());
    if (!m_bits(trimmed)) return;
    for (uint32_t i = 0; i < block->lanes.points; i++)
        changes[i] = w_mul(w_load(rows->impulses[i] + lane), w_negate(share));
    press_held_points(solver, block, lane, gather_free_velocities(solver, block, lane), changes, trimmed);
}

static bool sweep_lanes_for_bounce(const Solver *solver, ContactBlock *block, uint32_t lane, BounceRows *rows,
                                   BounceSweep *sweep) {
    switch (sweep->stage) {
    case BOUNCE_HITS:
        return (block->lanes.options & LANES_BOUNCE) && bounce_lanes(solver, block, lane, rows);
    case BOUNCE_HOLD:
        return hold_points(solver, block, lane, rows, sweep->relaxation);
    case BOUNCE_CHOOSE:
        choose_held_points(solver, block, lane, rows);
        break;
    case BOUNCE_SUM:
        sum_held_speeds(solver, block, lane, rows, sweep);
        break;
    case BOUNCE_TRIM:
        trim_held_points(solver, block, lane, rows, sweep);
        break;
    case BOUNCE_CLEAR_SUMS:
        for (uint32_t i = lane; i < min_u32(lane + LANES, block->lanes.count); i++)
            *held_speeds_of(solver, block, i, sweep) = (HeldSpeeds){0};
        break;
    }
    return false;
}

static bool sweep_bounces(const Solver *solver, const Partition *partition, BounceSweep *sweep, BounceStage stage) {
    ContactBlock *block = (void *)partition->blocks[CONTACT_BLOCKS];
    bool changed = false;
    sweep->stage = stage;
    for (uint32_t i = 0; i < partition->group->block_counts[CONTACT_BLOCKS]; i++) {
        if (block->lanes.hub) split_hub(solver, &block->lanes);
        for (uint32_t lane = 0; lane < block->lanes.count; lane += LANES)
            changed |= sweep_lanes_for_bounce(solver, block, lane, (BounceRows *)solver->bounce_scratch + i, sweep);
        if (block->lanes.hub) merge_hub(solver, &block->lanes);
        block = contact_block_after(block);
    }
    return changed;
}

// A light body that lies on the floor cannot take the blow, so what it rests on answers too, and the ball still leaves.
// Gives how many of the sweeps are left.
static uint32_t hold_struck_bodies(const Solver *solver, const Partition *partition, uint32_t sweeps) {
    BounceSweep sweep = {.relaxation = 1};
    sweep_bounces(solver, partition, &sweep, BOUNCE_CHOOSE);
    bool holding = sweep_bounces(solver, partition, &sweep, BOUNCE_HOLD);
    if (!holding) return sweeps - 1;
    for (sweeps--; holding && sweeps > 0; sweeps--) {
        sweep.relaxation = sweeps > 2 ? SUPPORT_RELAXATION : 1;
        holding = sweep_bounces(solver, partition, &sweep, BOUNCE_HOLD);
    }
    sweep_bounces(solver, partition, &sweep, BOUNCE_CLEAR_SUMS);
    sweep_bounces(solver, partition, &sweep, BOUNCE_SUM);
    sweep_bounces(solver, partition, &sweep, BOUNCE_TRIM);
    return sweeps;
}

static void bounce_partition(const Solver *solver, const Partition *partition) {
    uint32_t sweeps = SUPPORT_SWEEPS;
    BounceSweep hits = {0};
    for (uint32_t round = 0; round < BOUNCE_ROUNDS && sweep_bounces(solver, partition, &hits, BOUNCE_HITS); round++)
        if (sweeps > 0) sweeps = hold_struck_bodies(solver, partition, sweeps);
}

#endif
