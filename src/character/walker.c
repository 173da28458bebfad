// A character's own move, stage by stage.
#include "character/walker.h"

// Seconds: a longer move is made in parts, so that the chord of a flight stays near its parabola.
static const float LONGEST_MOMENT = 0.04F;
// The ground takes this many metres a second off a shove each second.
static const float SHOVE_WEAR = 15;
// A jump from a ladder leaves it at this share of the jump's speed.
static const float LADDER_KICK = 0.5F;
// The eye closes this many times its distance from its place each second.
static const float EYE_HASTE = 14;
// Metres from its place at which the eye has arrived.
static const float EYE_ARRIVED = 1e-5F;
// On the ground, a one-way surface still bears it with this share of its radius below: it may have rolled round an
// edge.
static const float ONE_WAY_SAG = 0.25F;

Company walker_company(const Walker *walker, uint32_t trees) {
    float slack = walker->gait->footing == THUD_ON_GROUND ? walker->physique->radius * ONE_WAY_SAG : 0;
    if (walker->gait->flags & GAIT_PLACED) slack = CHARACTER_SKIN;
    return (Company){trees, 1, walker_capsule(walker, walker->gait->feet), slack + SUNK_DEPTH, false};
}

Vec3 steering_velocity(const Steering *steering, float yaw) {
    Vec3 velocity = v3(steering->move_x, 0, steering->move_z);
    if (steering->forward == 0 && steering->right == 0) return velocity;
    float sine = thud_sin(yaw), cosine = thud_cos(yaw);
    return v3_add(velocity, v3(steering->right * cosine - steering->forward * sine, 0,
                               -steering->right * sine - steering->forward * cosine));
}

static void meet_everything(Walker *walker) {
    Company company = walker_company(walker, IN_KINEMATIC | IN_DYNAMIC | (walker->alone ? 0 : IN_CHARACTERS));
    scenery_meet(&walker->scenery, &company);
}

static void speed_up(Walker *walker, Vec3 wish) {
    Gait *gait = walker->gait;
    bool held = gait_is_held(gait);
    float acceleration = held ? walker->physique->ground_acceleration : walker->physique->air_acceleration;
    gait->walk = acceleration > 0 ? v3_towards(gait->walk, wish, acceleration * walker->seconds) : wish;
    if (held && !v3_is_zero(gait->shove))
        gait->shove = v3_towards(gait->shove, v3_splat(0), SHOVE_WEAR * walker->seconds);
}

static void choose_reach(Walker *walker) {
    const Gait *gait = walker->gait;
    float length = v3_length(v3_add(v3_add(gait->walk, gait->shove), v3(0, gait->rise, 0))) * walker->seconds;
    walker->reach = reach_for_move(gait_is_held(gait) ? min_f(length, longest_stride(walker->physique)) : length);
}

// One that was put on the ground can jump in its very first move.
static void find_first_footing(Walker *walker) {
    Gait *gait = walker->gait;
    gait->flags &= ~(uint32_t)GAIT_PLACED;
    Barriers near = barriers_at(walker, gait->feet, walker->reach);
    Foothold hold;
    if (gait->rise <= 0 && find_landing(walker, &near, &hold) == THUD_ON_GROUND)
        take_footing(walker, THUD_ON_GROUND, &hold);
}

static void crouch_or_rise(Walker *walker, bool crouch) {
    if (crouch)
        walker->gait->flags |= GAIT_CROUCHED;
    else if ((walker->gait->flags & GAIT_CROUCHED) && has_room_to_stand(walker))
        walker->gait->flags &= ~(uint32_t)GAIT_CROUCHED;
    walker->height = character_height(walker->character);
}

// Gives true if it leaves the ground.
static bool jump_if_asked(Walker *walker, bool pressed) {
    Gait *gait = walker->gait;
    const Physique *physique = walker->physique;
    bool held = gait_is_held(gait), jumps = (pressed || gait->jump_left > 0) && (held || gait->coyote_left > 0);
    gait->jump_left = pressed ? physique->jump_buffer : max_f(gait->jump_left - walker->seconds, 0);
    gait->coyote_left = held ? physique->coyote_time : max_f(gait->coyote_left - walker->seconds, 0);
    if (!jumps) return false;
    if (gait->footing == THUD_ON_LADDER)
        gait->shove = v3_scale(v3_level(gait->ground_normal), physique->jump_speed * LADDER_KICK);
    gait->rise = physique->jump_speed;
    gait->jump_left = gait->coyote_left = 0;
    lose_footing(walker);
    return true;
}

static void walk_or_fly(Walker *walker, bool drifts) {
    Gait *gait = walker->gait;
    Vec3 velocity = v3_add(gait->walk, gait->shove);
    float aloft = 1;
    if (gait->footing == THUD_ON_GROUND && walker->gravity <= 0) {
        recall_footing(walker);
        aloft = walk_on_ground(walker, v3_scale(velocity, walker->seconds));
    }
    walker->drifted = drifts && aloft > 0;
    if (aloft > 0) fly_through_air(walker, drifts ? v3_add(velocity, gait->drift) : velocity, aloft * walker->seconds);
}

static void lose_speed_to_walls(Walker *walker) {
    Gait *gait = walker->gait;
    if (walker->met.count == 0) return;
    if (!v3_is_zero(gait->shove)) gait->shove = velocity_along_walls(walker, &walker->met, gait->shove);
    if (walker->physique->ground_acceleration > 0 || walker->physique->air_acceleration > 0)
        gait->walk = velocity_along_walls(walker, &walker->met, gait->walk);
}

static float ease_eye(float distance, float seconds) {
    if (fabsf(distance) < EYE_ARRIVED) return 0;
    // Near to exp(-x), so that the eye moves alike at every rate.
    float x = EYE_HASTE * seconds;
    return distance / (1 + x + x * x / 2);
}

static void follow_with_eye(Walker *walker) {
    Gait *gait = walker->gait;
    const Physique *physique = walker->physique;
    float place = walker->height - physique->eye_depth, furthest = max_f(physique->step_height, physique->radius);
    gait->eye_height = place + ease_eye(gait->eye_height - place, walker->seconds);
    gait->eye_lag = clamp_f(ease_eye(gait->eye_lag, walker->seconds), -furthest, furthest);
}

static void move_for_a_moment(Walker *walker, const Steering *steering, bool jump, bool drifts) {
    Gait *gait = walker->gait;
    Vec3 wish = steering_velocity(steering, gait->yaw);
    speed_up(walker, wish);
    choose_reach(walker);
    meet_everything(walker);
    push_out_of_things(walker);
    if (walker->heaped) leave_heap(walker);
    if (gait->flags & GAIT_PLACED) find_first_footing(walker);
    crouch_or_rise(walker, steering->crouch);
    bool jumped = jump_if_asked(walker, jump);

    Vec3 start = gait->feet, drift = gait->drift;
    bool was_aloft = gait->footing != THUD_ON_GROUND;
    walker->wish = v3_add(wish, gait->shove);
    walker->arriving = v3_add(v3_add(v3_add(gait->walk, gait->shove), drift), v3(0, gait->rise, 0));
    walker->stepped = 0;
    walker->drifted = false;
    if (jumped || !climb_ladder(walker, wish)) walk_or_fly(walker, drifts);
    lose_speed_to_walls(walker);
    follow_with_eye(walker);

    Vec3 travel = v3_sub(v3_sub(gait->feet, start), v3(0, walker->stepped, 0));
    gait->velocity = v3_add(v3_scale(travel, 1 / walker->seconds), walker->drifted ? v3_splat(0) : drift);
    if (gait->footing == THUD_IN_AIR || (was_aloft && gait->footing == THUD_ON_GROUND))
        gait->velocity.y = gait->rise + gait->drift.y;
}

void walker_move(Walker *walker, const Steering *steering, bool drifts) {
    uint32_t moments = 1 + (uint32_t)(walker->seconds * (1 / LONGEST_MOMENT));
    if (moments > 1) walker->seconds /= (float)moments;
    for (uint32_t i = 0; i < moments; i++) move_for_a_moment(walker, steering, steering->jump && i == 0, drifts);
    record_touches(walker);
    if (walker->landed)
        walker->character->landing_speed = max_f(walker->character->landing_speed, walker->landing_speed);
}

void walker_look_around(Walker *walker) {
    walker->reach = reach_for_move(0);
    meet_everything(walker);
    walker->arriving = walker->gait->velocity;
    walker->wish = v3_splat(0);
    record_touches(walker);
}
