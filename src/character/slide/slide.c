#include "character/slide/slide.h"
#include "character/move/step_probe.h"

// Metres. Reaches come in whole grains, so that one query can serve for the next move too.
static const float REACH_GRAIN = 1.0F / 32;
// A move on a slope is longer than its horizontal part.
static const float REACH_FOR_SLOPES = 1.25F;
// A move longer than this many metres takes several queries, so that each stays small.
static const float LONG_REACH = 1;

// A floor and a ceiling whose angle has a smaller squared sine are parallel.
static const float PARALLEL_SQUARE = 1e-8F;

enum { SLIDE_ITERATIONS = 8, MAX_SLIDE_PASSES = 256 };

float reach_for_move(float length) {
    float reach = min_f(length * REACH_FOR_SLOPES, max_f(LONG_REACH, length / MAX_SLIDE_PASSES));
    return (float)(uint32_t)((reach + TOUCHING_GAP) / REACH_GRAIN + 1) * REACH_GRAIN;
}

void add_blocker(Blockers *blockers, const ContactPlane *plane) {
    uint32_t at = 0;
    while (at < blockers->count &&
           !(blockers->items[at].body == plane->body && is_same_surface(blockers->items[at].normal, plane->normal)))
        at++;
    if (at == MAX_BLOCKERS) return;
    blockers->items[at] = *plane;
    blockers->count = max_u32(blockers->count, at + 1);
}

// The plane stood upright, so that walking into it can neither climb nor burrow.
static ClipPlane clip_at_wall(const ContactPlane *plane) {
    Vec3 horizontal = v3_horizontal(plane->normal);
    float scale = 1 / v3_length(horizontal);
    return (ClipPlane){v3_scale(horizontal, scale), -max_f(plane->separation, 0) * scale};
}

Vec3 velocity_along_walls(const MoveContext *ctx, const Blockers *blockers, Vec3 velocity) {
    ClipPlanes walls;
    walls.count = 0;
    for (const ContactPlane *plane = blockers->items; plane < blockers->items + blockers->count; plane++) {
        if (is_floor_or_ceiling(ctx, plane->normal) || surfs_on(ctx, plane->normal)) continue;
        // Behind a crate that it pushes, it keeps the crate's speed.
        Vec3 normal = clip_at_wall(plane).normal,
             retreat = v3_sub(surface_velocity(ctx, plane), ctx->state->ground_velocity);
        walls.items[walls.count++] = (ClipPlane){normal, min_f(v3_dot(normal, retreat), 0)};
    }
    return clip_move(&walls, velocity);
}

Vec3 velocity_along_planes(const MoveContext *ctx, const Blockers *blockers, Vec3 velocity) {
    ClipPlanes planes;
    planes.count = 0;
    for (const ContactPlane *plane = blockers->items; plane < blockers->items + blockers->count; plane++) {
        Vec3 retreat = v3_sub(surface_velocity(ctx, plane), ctx->state->ground_velocity);
        planes.items[planes.count++] = (ClipPlane){plane->normal, min_f(v3_dot(plane->normal, retreat), 0)};
    }
    return clip_move(&planes, velocity);
}

typedef struct SlidePass {
    PlaneView near;
    float active; // planes within this separation turn the move; the others only cut it short
    bool walking;
    uint32_t floors; // a bit for each plane that lifts it
    Blockers *blockers;
} SlidePass;

// Where a floor rises to meet a ceiling, the two together are a wall.
static void add_pinches(const SlidePass *pass, const ContactPlane *ceiling, Vec3 horizontal, ClipPlanes *walls) {
    for (uint32_t bits = pass->floors; bits && walls->count < MAX_CONTACT_PLANES; bits &= bits - 1) {
        const ContactPlane *floor = &pass->near.items[lowest_bit(bits)];
        float weight = -ceiling->normal.y / floor->normal.y;
        ContactPlane pinch = {.normal = v3_add_scaled(ceiling->normal, floor->normal, weight),
                              .separation = max_f(ceiling->separation, 0) + weight * max_f(floor->separation, 0)};
        if (v3_length_squared(v3_horizontal(pinch.normal)) < PARALLEL_SQUARE) continue;
        walls->items[walls->count] = clip_at_wall(&pinch);
        if (move_violates(&walls->items[walls->count++], horizontal)) add_blocker(pass->blockers, ceiling);
    }
}

static Vec3 clip_along_walls(MoveContext *ctx, SlidePass *pass, Vec3 horizontal) {
    ClipPlanes walls;
    walls.count = 0;
    pass->floors = 0;
    uint32_t ceilings = 0;
    for (uint32_t i = 0; i < pass->near.count; i++) {
        const ContactPlane *plane = &pass->near.items[i];
        bool active = plane->separation <= pass->active;
        if (pass->walking ? is_floor(ctx, plane) : active && is_walkable(ctx, plane->normal)) {
            pass->floors |= 1U << i;
        } else if (active && plane->normal.y > -ctx->settings->min_ground_y && !surfs_on(ctx, plane->normal)) {
            walls.items[walls.count] = clip_at_wall(plane);
            if (move_violates(&walls.items[walls.count++], horizontal)) add_blocker(pass->blockers, plane);
        }
        if (active && plane->normal.y < -MIN_SUPPORT_Y) ceilings |= 1U << i;
    }
    for (; ceilings; ceilings &= ceilings - 1)
        add_pinches(pass, &pass->near.items[lowest_bit(ceilings)], horizontal, &walls);
    return clip_move(&walls, horizontal);
}

// How far up a horizontal move ends, resting on the highest of the floors; `rise` if that is higher still.
static float rise_over_floors(const SlidePass *pass, Vec3 horizontal, float rise) {
    float needed = -FLT_MAX;
    for (uint32_t bits = pass->floors; bits; bits &= bits - 1) {
        const ContactPlane *floor = &pass->near.items[lowest_bit(bits)];
        float over =
            (-max_f(floor->separation, -PENETRATION_SLOP) - v3_dot(floor->normal, horizontal)) / floor->normal.y;
        if (!pass->walking && over > rise) add_blocker(pass->blockers, floor);
        if (pass->walking && floor->separation <= RESTING_GAP) rise = -FLT_MAX;
        needed = max_f(needed, over);
    }
    return max_f(rise, needed);
}

static Vec3 deflect_move(MoveContext *ctx, SlidePass *pass, Vec3 desired) {
    Vec3 horizontal = clip_along_walls(ctx, pass, v3_horizontal(desired));
    Vec3 move = v3(horizontal.x, rise_over_floors(pass, horizontal, desired.y), horizontal.z);

    ClipPlanes limits;
    limits.count = 0;
    bool blocked = false;
    for (uint32_t i = 0; i < pass->near.count; i++) {
        const ContactPlane *plane = &pass->near.items[i];
        if (plane->separation > pass->active && !(pass->floors >> i & 1)) continue;
        limits.items[limits.count] = clip_at_contact(plane);
        if (!move_violates(&limits.items[limits.count++], move)) continue;
        add_blocker(pass->blockers, plane);
        blocked = true;
    }
    return blocked ? clip_move(&limits, move) : move;
}

static Vec3 slide_along(MoveContext *ctx, Vec3 feet, Vec3 desired, bool walking, Blockers *blockers) {
    float length = v3_length(desired), reach = max_f(ctx->reach, reach_for_move(length));
    uint32_t passes = SLIDE_ITERATIONS + (uint32_t)(2 * length / reach);
    SlidePass pass = {.walking = walking, .blockers = blockers};
    for (uint32_t i = 1; i <= passes; i++) {
        pass.near = planes_at(ctx, feet, reach);
        // The last pass clips against every plane, so that running out of them loses none of the move.
        pass.active = i < passes ? RESTING_GAP : reach;
        Vec3 move = deflect_move(ctx, &pass, desired);
        float fraction = free_fraction(&pass.near, move);
        feet = v3_add_scaled(feet, move, fraction);
        if (fraction == 1) break;
        desired = v3_scale(desired, 1 - fraction);
        // Hemmed in by more planes than a query holds, it feels its way in shorter passes.
        passes += pass.near.reach < reach && passes < MAX_SLIDE_PASSES;
    }
    return feet;
}

Vec3 slide_in_air(MoveContext *ctx, Vec3 feet, Vec3 move, Blockers *blockers) {
    return slide_along(ctx, feet, move, false, blockers);
}

Vec3 slide_on_ground(MoveContext *ctx, Vec3 feet, Vec3 move, Blockers *blockers) {
    return slide_along(ctx, feet, move, true, blockers);
}

Vec3 slide_over_steps(MoveContext *ctx, Vec3 feet, Vec3 move, Blockers *blockers) {
    Blockers low, high;
    low.count = high.count = 0;
    Vec3 end = slide_in_air(ctx, feet, move, &low), goal = v3_add(feet, move);
    const Blockers *met = &low;
    float shortfall = v3_length(v3_horizontal(v3_sub(goal, end)));
    float lift = shortfall > RESTING_GAP ? highest_step_top(ctx, &low) + CHARACTER_SKIN - end.y : 0;
    if (lift > HEIGHT_TOLERANCE) {
        Vec3 over = slide_in_air(ctx, end, v3(0, lift, 0), &high);
        over = slide_in_air(ctx, over, v3_horizontal(v3_sub(goal, over)), &high);
        if (v3_length(v3_horizontal(v3_sub(goal, over))) < shortfall - MOVE_TOLERANCE) {
            ctx->state->step_smoothing -= over.y - end.y;
            ctx->stepped += over.y - end.y;
            end = over;
            met = &high;
        }
    }
    for (uint32_t i = 0; i < met->count; i++) add_blocker(blockers, &met->items[i]);
    return end;
}
