// Finding what holds a character up, and keeping it there.
#include "character/walker.h"

// Steep faces hold it up if the crease between them has a smaller sine: 12 degrees.
static const float HOLDING_CREASE = 0.2F;
// Metres that settling may add to a stride, in sliding off something steep.
static const float SETTLING_DRIFT = 0.01F;

// Standing flat, it is no further from the edge than a step and this many radii from the centre of its lower end.
static const float FLAT_FOOT_REACH = 1.3F;

enum { SETTLING_DROPS = 14 };

static void limits_of_resting(const Barriers *near, MoveLimits *limits) {
    limits->count = 0;
    for (uint32_t i = 0; i < near->count && near->items[i].gap <= RESTING_GAP; i++)
        limits->items[limits->count++] = (MoveLimit){near->items[i].normal, 0};
}

static const Barrier *flattest_resting(const Barriers *near) {
    const Barrier *flattest = NULL;
    for (const Barrier *barrier = near->items; barrier < near->items + near->count; barrier++)
        if (barrier->gap <= RESTING_GAP && barrier->normal.y > (flattest ? flattest->normal.y : 0)) flattest = barrier;
    return flattest;
}

static bool is_wedged(const Barriers *near) {
    MoveLimits limits;
    limits_of_resting(near, &limits);
    return limits.count > 1 &&
           v3_length_squared(allowed_move(&limits, v3(0, -1, 0))) <= HOLDING_CREASE * HOLDING_CREASE;
}

thud_footing find_landing(Walker *walker, const Barriers *near, Foothold *hold) {
    const Barrier *flattest = flattest_resting(near);
    if (!flattest) return THUD_IN_AIR;
    *hold = (Foothold){*flattest, flattest->point.y};
    if (is_gentle(walker, flattest->normal) || is_wedged(near)) return THUD_ON_GROUND;
    return flattest->normal.y >= MIN_BEARING ? THUD_ON_STEEP : THUD_IN_AIR;
}

// To one that walks there, the edge of a step is ground however steeply its round end meets it.
static bool find_foothold(Walker *walker, const Barriers *near, Foothold *hold) {
    const Barrier *flattest = flattest_resting(near);
    if (!flattest) return false;
    *hold = (Foothold){*flattest, flattest->point.y};
    if (is_floor(walker, flattest)) return true;
    for (uint32_t i = 0; i < near->count && near->items[i].gap <= RESTING_GAP; i++) {
        const Barrier *barrier = &near->items[i];
        float highest =
            min_f(highest_step_at(walker, barrier->point), barrier->point.y + walker->physique->step_height);
        float tread = 0;
        if (barrier->normal.y < MIN_BEARING || !find_tread(walker, barrier, highest, &tread)) continue;
        *hold = (Foothold){*barrier, tread};
        return true;
    }
    return is_wedged(near);
}

static bool drop_to_foothold(Walker *walker, Vec3 from, float stride, float lowest, Stance *stance) {
    float reach = walker->reach, widest = stride + SETTLING_DRIFT;
    for (uint32_t i = 0; i < SETTLING_DROPS; i++) {
        Barriers near = barriers_at(walker, stance->feet, reach);
        if (find_foothold(walker, &near, &stance->hold)) return true;
        float left = stance->feet.y - lowest;
        if (left < RESTING_GAP) return false;
        MoveLimits limits;
        limits_of_resting(&near, &limits);
        Vec3 move = allowed_move(&limits, v3(0, -left, 0));
        float share = clear_share(&near, move);
        stance->feet = v3_add_scaled(stance->feet, move, share);
        if (v3_length_squared(v3_level(v3_sub(stance->feet, from))) > widest * widest) return false;
        if (left * share > reach / 2) reach *= 2;
    }
    return false;
}

// Rolling round the edge of a cliff would drop the feet by a whole radius, and spoil a jump made at the last moment.
static void stand_flat_at_cliff(Walker *walker, float height, Stance *stance) {
    float level = stance->hold.level;
    if (stance->feet.y > height - MOVE_ROUNDING || fabsf(height - CHARACTER_SKIN - level) > LEVEL_ROUNDING) return;
    if (fabsf(stance->hold.barrier.point.y - level) > LEVEL_ROUNDING) return;
    if (is_on_face(&stance->hold.barrier)) return;
    Vec3 feet = v3(stance->feet.x, height, stance->feet.z);
    float radius = walker->physique->radius, furthest = radius * FLAT_FOOT_REACH + walker->physique->step_height;
    if (v3_length(v3_sub(v3_add(feet, v3(0, radius, 0)), stance->hold.barrier.point)) > furthest) return;
    if (has_ground_below(walker, feet, walker->physique->step_height + CHARACTER_SKIN)) return;
    Barriers near = barriers_at(walker, feet, walker->reach);
    if (near.count == 0 || near.items[0].gap > -SUNK_DEPTH) stance->feet = feet;
}

bool settle_on_ground(Walker *walker, Vec3 from, float stride, Stance *stance) {
    const Physique *physique = walker->physique;
    float downhill = stride * steepest_grade(physique) + SUNK_DEPTH + LEVEL_ROUNDING;
    float lowest_level = walker->level - physique->step_height - LEVEL_ROUNDING;
    float lowest = min_f(lowest_level - physique->radius, from.y - downhill);
    if (!drop_to_foothold(walker, from, stride, lowest, stance)) return false;
    bool keeps_to_slope = walker->on_slope && stance->feet.y >= from.y - downhill;
    if (stance->hold.level < lowest_level && !keeps_to_slope) return false;
    stand_flat_at_cliff(walker, from.y, stance);
    return true;
}

// At an edge, the normal of the top: the round end's own would call a flat step a slope.
static Vec3 normal_of_footing(const Walker *walker, thud_footing footing, const Barrier *barrier) {
    if (footing != THUD_ON_GROUND) return barrier->normal;
    return is_gentle(walker, barrier->face) ? barrier->face : v3(0, 1, 0);
}

void take_footing(Walker *walker, thud_footing footing, const Foothold *hold) {
    Gait *gait = walker->gait;
    const Body *body = walker_body(walker, hold->barrier.body);
    thud_body ground = space_handle(walker->scenery.space, hold->barrier.body);
    if (footing != THUD_ON_STEEP) {
        if (!is_too_light(walker, body))
            gait->drift = surface_velocity(walker, &hold->barrier);
        else if (ground.id != gait->ground.id)
            gait->drift = v3_splat(0);
        gait->rise = 0;
    }
    gait->footing = footing;
    gait->ground = ground;
    gait->ground_point = v3_sub(hold->barrier.point, gait->feet);
    gait->ground_normal = normal_of_footing(walker, footing, &hold->barrier);
    gait->level = hold->level - gait->feet.y;
    walker->has_hold = true;
    walker->hold = *hold;
    recall_footing(walker);
}

void lose_footing(Walker *walker) {
    gait_leave_ground(walker->gait);
    walker->has_hold = false;
}

void recall_footing(Walker *walker) {
    const Gait *gait = walker->gait;
    float reach = walker->physique->radius + TOUCHING_GAP, least_up = walker->physique->least_up;
    walker->level = gait->feet.y + gait->level;
    walker->underfoot = v3_add(gait->feet, gait->ground_point);
    walker->grade = is_gentle(walker, gait->ground_normal)
                        ? v3_scale(v3_level(gait->ground_normal), -1 / gait->ground_normal.y)
                        : v3_splat(0);
    walker->on_slope = v3_length_squared(v3_level(gait->ground_point)) <= reach * reach * (1 - least_up * least_up);
}
