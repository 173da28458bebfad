// Moving off the ground: in flight, down steep faces, and on ladders.
#include "character/walker.h"

// Metres a second: rising from a surface more slowly than this is landing on it.
static const float LANDING_RISE = 0.01F;
// It takes hold of a ladder that it walks at with a cosine of more than this, and lets go beyond this many metres.
static const float LADDER_FACING = 0.3F, LADDER_GRIP = 0.03F;

static float closing_speed_down(const Walker *walker, const Barrier *barrier, float rise) {
    return surface_velocity(walker, barrier).y - walker->gait->drift.y - rise;
}

static bool can_lift(const Walker *walker, const Body *body) {
    return body->type == THUD_DYNAMIC && body->mass * fabsf(walker->gravity) < walker->physique->strength;
}

static void bump_head(Walker *walker, const Blockers *blockers) {
    for (const Barrier *barrier = blockers->items; barrier < blockers->items + blockers->count; barrier++) {
        float closing = -closing_speed_down(walker, barrier, walker->gait->rise);
        if (barrier->normal.y < 0 && closing > 0 && !can_lift(walker, walker_body(walker, barrier->body)))
            walker->gait->rise -= closing * barrier->normal.y * barrier->normal.y;
    }
}

// It came down on a floor early in the move, and has run on to where that floor falls away.
static bool land_in_passing(Walker *walker, const Blockers *blockers, float stride, Foothold *hold) {
    for (const Barrier *floor = blockers->items; floor < blockers->items + blockers->count; floor++) {
        if (!is_gentle(walker, floor->normal) || closing_speed_down(walker, floor, walker->gait->rise) <= 0) continue;
        Stance stance = {.feet = walker->gait->feet};
        walker->level = floor->point.y;
        walker->underfoot = floor->point;
        walker->grade = v3_splat(0);
        walker->on_slope = true;
        if (!settle_on_ground(walker, stance.feet, stride, &stance)) {
            walker->gait->rise += closing_speed_down(walker, floor, walker->gait->rise);
            return false;
        }
        walker->gait->feet = stance.feet;
        *hold = stance.hold;
        return true;
    }
    return false;
}

void fly_through_air(Walker *walker, Vec3 velocity, float seconds) {
    Gait *gait = walker->gait;
    float start = gait->feet.y, first_rise = velocity.y + gait->rise;
    Vec3 move = v3_scale(v3_add(velocity, v3(0, gait->rise + walker->gravity * seconds / 2, 0)), seconds);
    Blockers blockers;
    blockers.count = 0;
    gait->feet = slide_in_air(walker, gait->feet, move, &blockers);
    gait->rise += walker->gravity * seconds;
    // What it hit, it met half way on average; what it only came near, at the end.
    walker->arriving.y += walker->gravity * (blockers.count > 0 ? seconds / 2 : seconds);
    bump_head(walker, &blockers);
    for (uint32_t i = 0; i < blockers.count; i++) note_blocker(&walker->met, &blockers.items[i]);

    Barriers near = barriers_at(walker, gait->feet, walker->reach);
    Foothold hold;
    thud_footing footing = find_landing(walker, &near, &hold);
    if (footing != THUD_IN_AIR && closing_speed_down(walker, &hold.barrier, gait->rise) < -LANDING_RISE)
        footing = THUD_IN_AIR;
    if (footing != THUD_ON_GROUND && land_in_passing(walker, &blockers, v3_length(v3_level(move)), &hold))
        footing = THUD_ON_GROUND;
    if (footing == THUD_IN_AIR) {
        lose_footing(walker);
        return;
    }
    if (footing == THUD_ON_GROUND) {
        // From the parabola at the height where it ended, so that it is the same at any rate.
        float fall = sqrtf(max_f(first_rise * first_rise + 2 * walker->gravity * (gait->feet.y - start), 0));
        walker->landed = true;
        walker->landing_speed = max_f(closing_speed_down(walker, &hold.barrier, -fall - velocity.y), 0);
    }
    take_footing(walker, footing, &hold);
}

static bool find_ladder(Walker *walker, Barrier *ladder) {
    Barriers near = barriers_at(walker, walker->gait->feet, max_f(walker->reach, LADDER_GRIP));
    float grip = walker->gait->footing == THUD_ON_LADDER ? LADDER_GRIP : TOUCHING_GAP;
    for (uint32_t i = 0; i < near.count && near.items[i].gap <= grip; i++) {
        if (is_lying(walker, near.items[i].normal) || !(walker_body(walker, near.items[i].body)->flags & BODY_LADDER))
            continue;
        *ladder = near.items[i];
        if (walker->gait->footing != THUD_ON_LADDER || is_on_face(ladder)) return true;
        // At an edge it faces the way that it did: over the top, or off the side.
        Vec3 facing = v3_normalize(v3_level(walker->gait->ground_normal));
        if (!is_same_surface(facing, v3_normalize(v3_level(ladder->normal)))) continue;
        ladder->normal = facing;
        return true;
    }
    return false;
}

bool climb_ladder(Walker *walker, Vec3 wish) {
    Gait *gait = walker->gait;
    Barrier ladder;
    if (!find_ladder(walker, &ladder)) return false;
    Vec3 outward = v3_normalize(v3_level(ladder.normal));
    float climb = -v3_dot(wish, outward);
    if (gait->footing != THUD_ON_LADDER && (climb <= LADDER_FACING * v3_length(wish) || gait->rise > climb))
        return false;

    // Up or down, and then in again, which follows a leaning ladder and rounds the top.
    Vec3 across = v3_add_scaled(wish, outward, climb - fabsf(climb));
    gait->feet = slide_in_air(walker, gait->feet, v3(0, climb * walker->seconds, 0), &walker->met);
    gait->feet = slide_in_air(walker, gait->feet, v3_scale(across, walker->seconds), &walker->met);
    gait->rise = 0;
    gait->shove = v3_splat(0);

    Barriers near = barriers_at(walker, gait->feet, walker->reach);
    Foothold hold;
    if (find_landing(walker, &near, &hold) == THUD_ON_GROUND)
        take_footing(walker, THUD_ON_GROUND, &hold);
    else if (find_ladder(walker, &ladder))
        take_footing(walker, THUD_ON_LADDER, &(Foothold){ladder, gait->feet.y});
    else
        lose_footing(walker);
    return true;
}
