// What the motion of other bodies does to a character: its ground carries it, and kinematic bodies push it.
#include "character/walker.h"

// A body moves at most this share of the radius between two looks at it, so it can never reach the axis unseen.
static const float PUSH_OF_RADIUS = 0.5F;
// Metres a second squared: the most that a light body underfoot speeds it up by, before it slips.
static const float LIGHT_BODY_GRIP = 20;

enum { MAX_RIDE_PARTS = 4096 };

bool is_too_light(const Walker *walker, const Body *body) {
    return body->type == THUD_DYNAMIC && body->mass < walker->physique->mass;
}

static bool has_moved(const Body *body) {
    return body->type != THUD_CHARACTER && (body->flags & BODY_AWAKE) &&
           !transform_equal(&body->previous, &body->transform);
}

static Vec3 travel_between(const Transform *from, const Transform *to, Vec3 point) {
    if (quat_equal(from->rotation, to->rotation) && v3_equal(from->scale, to->scale))
        return v3_sub(to->position, from->position);
    Vec3 local = inverse_transform_point(from, point);
    return v3_sub(transform_point(to, local), transform_point(from, local));
}

static Vec3 travel_with_body(const Body *body, Vec3 anchor, Vec3 point, float moment) {
    Transform from = body_place_during(body, anchor, 0), to = body_place_during(body, anchor, moment);
    return travel_between(&from, &to, point);
}

static float yaw_between(Quat from, Quat to) {
    if (quat_equal(from, to)) return 0;
    Quat turn = quat_mul(to, quat_inverse(from));
    return yaw_wrapped(2 * thud_atan2(turn.y, turn.w));
}

// It is the centre of the lower end that keeps its place on the ground, which so stays in touch however that tilts.
static Vec3 riding_point(const Character *character) {
    return v3_add(character->gait.feet, v3(0, character->physique.radius + CHARACTER_SKIN, 0));
}

void rejoin_ground(Character *character, const Space *space, float moment) {
    Gait *gait = &character->gait;
    uint32_t ground = space_find(space, gait->ground);
    if (ground != NO_INDEX && gait_is_held(gait)) {
        const Body *body = space_body(space, ground);
        Transform from = place_from(gait->ground_place, gait->anchor);
        Transform to = body_place_during(body, gait->anchor, has_moved(body) ? moment : 1);
        if (body->type == THUD_KINEMATIC || body->type == THUD_DYNAMIC) {
            gait->feet = v3_add(gait->feet, travel_between(&from, &to, riding_point(character)));
            gait->yaw = yaw_wrapped(gait->yaw + yaw_between(from.rotation, to.rotation));
        }
    }
    gait->flags &= ~(uint32_t)GAIT_RESTORED;
    gait->ground_place = transform_identity();
}

typedef struct Ride {
    Walker *walker;
    const Body *ground; // NULL if it is carried in a straight line
    Vec3 point, carry;
    float closing; // the furthest that a kinematic body near moves, as the character sees it
    bool has_company;
} Ride;

// As far as it slides or turns on the level. One that rolls or tips under the character's weight goes from under it:
// carrying it along would speed both up without end.
static Vec3 velocity_of_light_ground(const Body *ground, Vec3 point) {
    Vec3 arm = v3_sub(point, ground->centre);
    Vec3 sliding = v3_level(v3_add(ground->velocity, v3_cross(v3(0, ground->angular_velocity.y, 0), arm)));
    return v3_towards(sliding, v3_splat(0), v3_length(v3_level(ground->angular_velocity)) * fabsf(arm.y));
}

// One that was just put on a platform stands on it before that moves, or a lift would drop away from under it.
static void board_platform(Walker *walker) {
    Company company = walker_company(walker, IN_KINEMATIC);
    company.moment = 0, company.early = true;
    scenery_meet(&walker->scenery, &company);
    Barriers near = barriers_at(walker, walker->gait->feet, RESTING_GAP);
    Foothold hold;
    if (walker->gait->rise > 0 || find_landing(walker, &near, &hold) != THUD_ON_GROUND) return;
    if (near.items[0].gap < -CRUSHED_DEPTH || !has_moved(walker_body(walker, hold.barrier.body))) return;
    take_footing(walker, THUD_ON_GROUND, &hold);
    walker->has_hold = false;
}

static void plan_carry(Ride *ride, bool drifts) {
    Walker *walker = ride->walker;
    Gait *gait = walker->gait;
    if (!gait_is_held(gait)) {
        if (drifts) ride->carry = v3_scale(gait->drift, walker->seconds);
        return;
    }
    uint32_t index = space_find(walker->scenery.space, gait->ground);
    if (index == NO_INDEX || !has_moved(walker_body(walker, index))) {
        gait->drift = v3_splat(0);
        return;
    }
    const Body *ground = walker_body(walker, index);
    ride->carry = travel_with_body(ground, gait->anchor, ride->point, 1);
    Vec3 velocity = v3_scale(ride->carry, 1 / walker->seconds);
    if (is_too_light(walker, ground)) {
        gait->drift =
            v3_towards(v3_level(gait->drift), velocity_of_light_ground(ground, v3_add(gait->anchor, ride->point)),
                       LIGHT_BODY_GRIP * walker->seconds);
        if (shape_is_round(&ground->shape)) ride->carry.y = ground->transform.position.y - ground->previous.position.y;
        ride->carry = v3(gait->drift.x * walker->seconds, ride->carry.y, gait->drift.z * walker->seconds);
        return;
    }
    ride->ground = ground;
    gait->drift = velocity;
    walker->character->yaw_travel = yaw_between(ground->previous.rotation, ground->transform.rotation);
    gait->yaw = yaw_wrapped(gait->yaw + walker->character->yaw_travel);
}

static bool measure_closing(void *context, const uint32_t *bodies, uint32_t count) {
    Ride *ride = context;
    const Walker *walker = ride->walker;
    Vec3 head = v3_add(ride->point, v3(0, walker->height, 0));
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = walker_body(walker, bodies[i]);
        if (!bodies_collide(body, walker_body(walker, walker->character->body))) continue;
        Vec3 low = v3_sub(travel_with_body(body, walker->gait->anchor, ride->point, 1), ride->carry);
        Vec3 high = v3_sub(travel_with_body(body, walker->gait->anchor, head, 1), ride->carry);
        ride->closing = max_f(ride->closing, sqrtf(max_f(v3_length_squared(low), v3_length_squared(high))));
        ride->has_company = true;
    }
    return true;
}

// In flight, the level takes away as much of the drift as runs into it.
static void be_carried(Walker *walker, Vec3 move) {
    Gait *gait = walker->gait;
    Blockers blockers;
    blockers.count = 0;
    gait->feet = slide_in_air(walker, gait->feet, move, &blockers);
    if (gait_is_held(gait) || blockers.count == 0) return;
    gait->rise += gait->drift.y;
    gait->drift = velocity_along_walls(walker, &blockers, v3_level(gait->drift));
}

void ride_with_bodies(Walker *walker, bool drifts) {
    Gait *gait = walker->gait;
    const Space *space = walker->scenery.space;
    Ride ride = {.walker = walker, .point = riding_point(walker->character)};
    if ((gait->flags & GAIT_PLACED) && (space->broad.occupied & IN_KINEMATIC)) board_platform(walker);
    plan_carry(&ride, drifts);
    if (v3_is_zero(ride.carry) && !(space->broad.occupied & IN_KINEMATIC)) return;
    Company company = walker_company(walker, 0);
    Aabb path = aabb_swept(upright_bounds(&company.start, walker->physique->radius), ride.carry);
    space_visit_box(space, IN_KINEMATIC, box_in_world(path, gait->anchor), measure_closing, &ride);

    uint32_t parts = (uint32_t)min_f(ride.closing / (walker->physique->radius * PUSH_OF_RADIUS), MAX_RIDE_PARTS) + 1;
    Vec3 carried = v3_splat(0);
    company.early = true;
    walker->reach = reach_for_move(0);
    for (uint32_t part = 1; part <= parts; part++) {
        company.moment = (float)part / (float)parts;
        if (!v3_is_zero(ride.carry)) {
            Vec3 so_far = ride.ground ? travel_with_body(ride.ground, gait->anchor, ride.point, company.moment)
                                      : v3_scale(ride.carry, company.moment);
            company.trees = 0;
            scenery_meet(&walker->scenery, &company);
            be_carried(walker, v3_sub(so_far, carried));
            carried = so_far;
        }
        if (!ride.has_company) continue;
        company.trees = IN_KINEMATIC;
        scenery_meet(&walker->scenery, &company);
        push_out_of_things(walker);
    }
}
