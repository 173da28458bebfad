#include "character/move/walk.h"
#include "character/move/ground.h"
#include "character/move/step_probe.h"
#include "character/slide/slide.h"

// A stride is at most this fraction of the radius, so that it follows the ground; and this fraction of the step height,
// so that it meets one stair at a time.
static const float STRIDE_OF_RADIUS = 0.55F, STRIDE_OF_STEP = 0.5F, MIN_STRIDE_OF_RADIUS = 0.125F;

// Metres a second. With CHARACTER_LAUNCHES, it leaves ground that falls away from its climb by more than this.
static const float MIN_LAUNCH_SPEED = 1;

enum { MAX_STRIDES = 256, STEP_ATTEMPTS = 6 };

float longest_stride(const CharacterSettings *settings) {
    return clamp_f(settings->step_height * STRIDE_OF_STEP, settings->radius * MIN_STRIDE_OF_RADIUS,
                   settings->radius * STRIDE_OF_RADIUS);
}

typedef struct Stride {
    Vec3 from, move;
    float length;
    // The best way of making it so far.
    GroundedMove end;
    bool snapped;
    Blockers blockers;
} Stride;

static float stride_shortfall(const Stride *stride, Vec3 feet) {
    return v3_length(v3_horizontal(v3_sub(v3_add(stride->from, stride->move), feet)));
}

static bool has_overhang(const Blockers *blockers) {
    for (uint32_t i = 0; i < blockers->count; i++)
        if (blockers->items[i].normal.y < -MIN_SUPPORT_Y) return true;
    return false;
}

// Up, across and down. It is kept if it gets further than the best so far.
static void try_stride_lifted(MoveContext *ctx, Stride *stride, float lift, Blockers *blockers) {
    Blockers above;
    above.count = blockers->count = 0;
    GroundedMove end = {.feet = slide_in_air(ctx, stride->from, v3(0, lift, 0), &above)};
    Vec3 across = v3_horizontal(v3_sub(v3_add(stride->from, stride->move), end.feet));
    end.feet = slide_on_ground(ctx, end.feet, across, blockers);
    float to_beat = stride_shortfall(stride, stride->end.feet) - MOVE_TOLERANCE;
    if (stride_shortfall(stride, end.feet) >= to_beat) return;
    if (!snap_to_ground(ctx, stride->from, stride->length, &end)) return;
    if (stride_shortfall(stride, end.feet) >= to_beat) return;
    stride->end = end;
    stride->snapped = true;
    stride->blockers = *blockers;
}

static void try_steps(MoveContext *ctx, Stride *stride) {
    Blockers blockers = stride->blockers;
    float cleared = stride->from.y, lift = 0;
    for (uint32_t i = 0; i < STEP_ATTEMPTS && stride_shortfall(stride, stride->end.feet) > 2 * MOVE_TOLERANCE; i++) {
        float needed = highest_step_top(ctx, &blockers) + CHARACTER_SKIN;
        if (needed > cleared + HEIGHT_TOLERANCE) {
            cleared = needed;
            lift = needed - stride->from.y;
        } else if (lift > 0 && has_overhang(&blockers)) {
            // Under a lintel there may be room to roll over the edge, though not to rise above it first.
            lift /= 2;
        } else {
            return;
        }
        try_stride_lifted(ctx, stride, lift, &blockers);
    }
}

// Whether it has crossed a crest too fast to follow it. `ascent` is its upward speed on the slope before.
static bool is_launched(const Stride *stride, Vec3 velocity, float ascent) {
    Vec3 normal = stride->end.support.plane.normal;
    return ascent > MIN_LAUNCH_SPEED && stride->blockers.count == 0 &&
           v3_dot(normal, v3(velocity.x, ascent, velocity.z)) > MIN_LAUNCH_SPEED * normal.y;
}

// Gives false if it ends off the ground.
static bool take_stride(MoveContext *ctx, Vec3 move, float length, float seconds) {
    CharacterState *state = ctx->state;
    Stride stride;
    stride.from = stride.end.feet = state->feet;
    stride.move = move;
    stride.length = length;
    stride.snapped = false;
    stride.blockers.count = 0;
    if (length > 0) stride.end.feet = slide_on_ground(ctx, stride.from, move, &stride.blockers);
    if (stride.blockers.count > 0) try_steps(ctx, &stride);
    for (uint32_t i = 0; i < stride.blockers.count; i++) add_blocker(&ctx->hits, &stride.blockers.items[i]);

    state->feet = stride.end.feet;
    if (!stride.snapped) stride.snapped = snap_to_ground(ctx, stride.from, length, &stride.end);
    if (has_option(ctx->settings, CHARACTER_LAUNCHES) && ctx->on_slope) {
        Vec3 velocity = v3_scale(v3_horizontal(v3_sub(state->feet, stride.from)), 1 / seconds);
        float ascent = v3_dot(ctx->gradient, velocity);
        stride.snapped = stride.snapped && !is_launched(&stride, velocity, ascent);
        if (!stride.snapped) state->vertical_speed = ascent;
    }
    if (!stride.snapped) {
        leave_ground(ctx);
        return false;
    }
    state->feet = stride.end.feet;
    set_ground(ctx, THUD_ON_GROUND, &stride.end.support);

    // The eye follows slopes at once, and steps by degrees.
    Vec3 normal = state->ground_normal, translation = v3_sub(state->feet, stride.from);
    float sudden = v3_dot(normal, translation) / normal.y;
    state->step_smoothing -= sudden;
    ctx->stepped += sudden;
    return true;
}

float walk_on_ground(MoveContext *ctx, Vec3 move) {
    float length = v3_length(move);
    uint32_t count = (uint32_t)min_f(length / longest_stride(ctx->settings), MAX_STRIDES - 1) + 1;
    float fraction = 1 / (float)count;
    for (uint32_t left = count; left-- > 0;)
        if (!take_stride(ctx, v3_scale(move, fraction), length * fraction, ctx->seconds * fraction))
            return (float)left * fraction;
    return 0;
}
