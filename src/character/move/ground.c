#include "character/move/ground.h"
#include "character/move/step_probe.h"

// Steep faces hold it up if the crease between them has a smaller sine: 12 degrees.
static const float MAX_CREASE_SINE = 0.2F;
// Metres that snapping may add to a stride, in sliding off something steep.
static const float SNAP_SIDE_SLIP = 0.01F;

// Standing flat, it is no further from the edge than a step and this many radii from the centre of its lower cap.
static const float FLAT_FOOT_REACH = 1.3F;

enum { SNAP_ITERATIONS = 14 };

static void clip_planes_at_rest(const PlaneView *near, ClipPlanes *limits) {
    limits->count = 0;
    for (uint32_t i = 0; i < near->count && near->items[i].separation <= RESTING_GAP; i++)
        limits->items[limits->count++] = (ClipPlane){near->items[i].normal, 0};
}

static const ContactPlane *flattest_resting(const PlaneView *near) {
    const ContactPlane *flattest = NULL;
    for (const ContactPlane *plane = near->items; plane < near->items + near->count; plane++)
        if (plane->separation <= RESTING_GAP && plane->normal.y > (flattest ? flattest->normal.y : 0)) flattest = plane;
    return flattest;
}

static bool is_wedged(const PlaneView *near) {
    ClipPlanes limits;
    clip_planes_at_rest(near, &limits);
    return limits.count > 1 && v3_length_squared(clip_move(&limits, v3(0, -1, 0))) <= MAX_CREASE_SINE * MAX_CREASE_SINE;
}

thud_footing find_landing(MoveContext *ctx, const PlaneView *near, Support *support) {
    const ContactPlane *flattest = flattest_resting(near);
    if (!flattest) return THUD_IN_AIR;
    *support = (Support){*flattest, flattest->point.y};
    if (is_walkable(ctx, flattest->normal) || is_wedged(near)) return THUD_ON_GROUND;
    return flattest->normal.y >= MIN_SUPPORT_Y ? THUD_ON_STEEP : THUD_IN_AIR;
}

// To one that walks there, the edge of a step is ground however steeply its cap meets it.
static bool find_support(MoveContext *ctx, const PlaneView *near, Support *support) {
    const ContactPlane *flattest = flattest_resting(near);
    if (!flattest) return false;
    *support = (Support){*flattest, flattest->point.y};
    if (is_floor(ctx, flattest)) return true;
    for (uint32_t i = 0; i < near->count && near->items[i].separation <= RESTING_GAP; i++) {
        const ContactPlane *plane = &near->items[i];
        float highest = min_f(highest_step_at(ctx, plane->point), plane->point.y + ctx->settings->step_height);
        float top = 0;
        if (plane->normal.y < MIN_SUPPORT_Y || !find_step_top(ctx, plane, highest, &top)) continue;
        *support = (Support){*plane, top};
        return true;
    }
    return is_wedged(near);
}

static bool drop_to_support(MoveContext *ctx, Vec3 from, float stride, float lowest, GroundedMove *end) {
    float reach = ctx->reach, widest = stride + SNAP_SIDE_SLIP;
    for (uint32_t i = 0; i < SNAP_ITERATIONS; i++) {
        PlaneView near = planes_at(ctx, end->feet, reach);
        if (find_support(ctx, &near, &end->support)) return true;
        float left = end->feet.y - lowest;
        if (left < RESTING_GAP) return false;
        ClipPlanes limits;
        clip_planes_at_rest(&near, &limits);
        Vec3 move = clip_move(&limits, v3(0, -left, 0));
        float fraction = free_fraction(&near, move);
        end->feet = v3_add_scaled(end->feet, move, fraction);
        if (v3_length_squared(v3_horizontal(v3_sub(end->feet, from))) > widest * widest) return false;
        if (left * fraction > reach / 2) reach *= 2;
    }
    return false;
}

// Rolling round the edge of a cliff would drop the feet by a whole radius, and spoil a jump made at the last moment.
static void stand_flat_at_cliff(MoveContext *ctx, float height, GroundedMove *end) {
    float surface = end->support.height;
    if (end->feet.y > height - MOVE_TOLERANCE || fabsf(height - CHARACTER_SKIN - surface) > HEIGHT_TOLERANCE) return;
    if (fabsf(end->support.plane.point.y - surface) > HEIGHT_TOLERANCE) return;
    if (is_on_face(&end->support.plane)) return;
    Vec3 feet = v3(end->feet.x, height, end->feet.z);
    float radius = ctx->settings->radius, furthest = radius * FLAT_FOOT_REACH + ctx->settings->step_height;
    if (v3_length(v3_sub(v3_add(feet, v3(0, radius, 0)), end->support.plane.point)) > furthest) return;
    if (has_ground_below(ctx, feet, ctx->settings->step_height + CHARACTER_SKIN)) return;
    PlaneView near = planes_at(ctx, feet, ctx->reach);
    if (near.count == 0 || near.items[0].separation > -PENETRATION_SLOP) end->feet = feet;
}

bool snap_to_ground(MoveContext *ctx, Vec3 from, float stride, GroundedMove *end) {
    const CharacterSettings *settings = ctx->settings;
    float downhill = stride * max_gradient(settings) + PENETRATION_SLOP + HEIGHT_TOLERANCE;
    float lowest_surface = ctx->ground_height - settings->step_height - HEIGHT_TOLERANCE;
    float lowest = min_f(lowest_surface - settings->radius, from.y - downhill);
    if (!drop_to_support(ctx, from, stride, lowest, end)) return false;
    bool keeps_to_slope = ctx->on_slope && end->feet.y >= from.y - downhill;
    if (end->support.height < lowest_surface && !keeps_to_slope) return false;
    stand_flat_at_cliff(ctx, from.y, end);
    return true;
}

// At an edge, the normal of the top: the cap's own would call a flat step a slope.
static Vec3 ground_normal_of(const MoveContext *ctx, thud_footing footing, const ContactPlane *plane) {
    if (footing != THUD_ON_GROUND) return plane->normal;
    return is_walkable(ctx, plane->face) ? plane->face : v3(0, 1, 0);
}

void set_ground(MoveContext *ctx, thud_footing footing, const Support *support) {
    CharacterState *state = ctx->state;
    const Body *body = context_body(ctx, support->plane.body);
    thud_body ground = space_handle(ctx->query.space, support->plane.body);
    if (footing != THUD_ON_STEEP) {
        if (!is_too_light(ctx, body))
            state->ground_velocity = surface_velocity(ctx, &support->plane);
        else if (ground.id != state->ground.id)
            state->ground_velocity = v3_splat(0);
        state->vertical_speed = 0;
    }
    state->footing = footing;
    state->ground = ground;
    state->ground_point = v3_sub(support->plane.point, state->feet);
    state->ground_normal = ground_normal_of(ctx, footing, &support->plane);
    state->ground_height = support->height - state->feet.y;
    ctx->has_support = true;
    ctx->support = *support;
    load_ground(ctx);
}

void leave_ground(MoveContext *ctx) {
    clear_ground(ctx->state);
    ctx->has_support = false;
}

void load_ground(MoveContext *ctx) {
    const CharacterState *state = ctx->state;
    float reach = ctx->settings->radius + TOUCHING_GAP, min_ground_y = ctx->settings->min_ground_y;
    ctx->ground_height = state->feet.y + state->ground_height;
    ctx->ground_point = v3_add(state->feet, state->ground_point);
    ctx->gradient = is_walkable(ctx, state->ground_normal)
                        ? v3_scale(v3_horizontal(state->ground_normal), -1 / state->ground_normal.y)
                        : v3_splat(0);
    ctx->on_slope =
        v3_length_squared(v3_horizontal(state->ground_point)) <= reach * reach * (1 - min_ground_y * min_ground_y);
}
