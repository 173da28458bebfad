// Walking: short strides along the ground, each made again from higher up if a step was in its way.
#include "character/walker.h"

// A stride is at most this share of the radius, so that it follows the ground; and this share of the step height,
// so that it meets one stair at a time.
static const float STRIDE_OF_RADIUS = 0.55F, STRIDE_OF_STEP = 0.5F, MIN_STRIDE_OF_RADIUS = 0.125F;

enum { MAX_STRIDES = 256, STEP_ATTEMPTS = 6 };

float longest_stride(const Physique *physique) {
    return clamp_f(physique->step_height * STRIDE_OF_STEP, physique->radius * MIN_STRIDE_OF_RADIUS,
                   physique->radius * STRIDE_OF_RADIUS);
}

typedef struct Stride {
    Vec3 from, move;
    float length;
    // The best way of making it so far.
    Stance end;
    bool settled;
    Blockers blockers;
} Stride;

static float stride_shortfall(const Stride *stride, Vec3 feet) {
    return v3_length(v3_level(v3_sub(v3_add(stride->from, stride->move), feet)));
}

static bool has_overhang(const Blockers *blockers) {
    for (uint32_t i = 0; i < blockers->count; i++)
        if (blockers->items[i].normal.y < -MIN_BEARING) return true;
    return false;
}

// Up, across and down. It is kept if it gets further than the best so far.
static void try_stride_lifted(Walker *walker, Stride *stride, float lift, Blockers *blockers) {
    Blockers above;
    above.count = blockers->count = 0;
    Stance end = {.feet = slide_in_air(walker, stride->from, v3(0, lift, 0), &above)};
    Vec3 across = v3_level(v3_sub(v3_add(stride->from, stride->move), end.feet));
    end.feet = slide_on_ground(walker, end.feet, across, blockers);
    float to_beat = stride_shortfall(stride, stride->end.feet) - MOVE_ROUNDING;
    if (stride_shortfall(stride, end.feet) >= to_beat) return;
    if (!settle_on_ground(walker, stride->from, stride->length, &end)) return;
    if (stride_shortfall(stride, end.feet) >= to_beat) return;
    stride->end = end;
    stride->settled = true;
    stride->blockers = *blockers;
}

static void try_steps(Walker *walker, Stride *stride) {
    Blockers blockers = stride->blockers;
    float cleared = stride->from.y, lift = 0;
    for (uint32_t i = 0; i < STEP_ATTEMPTS && stride_shortfall(stride, stride->end.feet) > 2 * MOVE_ROUNDING; i++) {
        float needed = highest_tread(walker, &blockers) + CHARACTER_SKIN;
        if (needed > cleared + LEVEL_ROUNDING) {
            cleared = needed;
            lift = needed - stride->from.y;
        } else if (lift > 0 && has_overhang(&blockers)) {
            // Under a lintel there may be room to roll over the edge, though not to rise above it first.
            lift /= 2;
        } else {
            return;
        }
        try_stride_lifted(walker, stride, lift, &blockers);
    }
}

// Gives false if it ends off the ground.
static bool take_stride(Walker *walker, Vec3 move, float length) {
    Gait *gait = walker->gait;
    Stride stride;
    stride.from = stride.end.feet = gait->feet;
    stride.move = move, stride.length = length;
    stride.settled = false;
    stride.blockers.count = 0;
    if (length > 0) stride.end.feet = slide_on_ground(walker, stride.from, move, &stride.blockers);
    if (stride.blockers.count > 0) try_steps(walker, &stride);
    for (uint32_t i = 0; i < stride.blockers.count; i++) note_blocker(&walker->met, &stride.blockers.items[i]);

    gait->feet = stride.end.feet;
    if (!stride.settled) stride.settled = settle_on_ground(walker, stride.from, length, &stride.end);
    // Settling can slide it back behind where it began. It stays instead, or it would shake between the two.
    if (stride.settled && v3_dot(v3_sub(stride.end.feet, stride.from), move) < 0) {
        stride.end.feet = stride.from;
        stride.settled = settle_on_ground(walker, stride.from, 0, &stride.end);
    }
    if (!stride.settled) {
        lose_footing(walker);
        return false;
    }
    gait->feet = stride.end.feet;
    take_footing(walker, THUD_ON_GROUND, &stride.end.hold);

    // The eye follows slopes at once, and steps by degrees.
    Vec3 normal = gait->ground_normal, travel = v3_sub(gait->feet, stride.from);
    float sudden = v3_dot(normal, travel) / normal.y;
    gait->eye_lag -= sudden;
    walker->stepped += sudden;
    return true;
}

float walk_on_ground(Walker *walker, Vec3 move) {
    float length = v3_length(move);
    uint32_t count = (uint32_t)min_f(length / longest_stride(walker->physique), MAX_STRIDES - 1) + 1;
    float share = 1 / (float)count;
    for (uint32_t left = count; left-- > 0;)
        if (!take_stride(walker, v3_scale(move, share), length * share)) return (float)left * share;
    return 0;
}
