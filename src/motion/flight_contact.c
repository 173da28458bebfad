#include "motion/flight.h"

enum { PRESS_ROUNDS = 16, CLIP_ROUNDS = 4 };

// Shares of the whole change of velocity. The rounds end when one changes less than PRESS_SETTLED, and what they leave
// of a slip below PRESS_HELD is their own error.
static const float PRESS_SETTLED = 1e-4F, PRESS_HELD = 0.01F;
// A share of the velocity itself. Smaller changes are rounding, and never die down.
static const float PRESS_ROUNDING = 2e-6F;
// A projectile's weight may speed a body up by this many times its own fall, so a far lighter one is never shot out.
static const float WEIGHT_LEAD = 2;
// That force comes a step late. But for the weight itself, it may change the body's velocity by only this share of the
// projectile's change, or a heavy projectile and a light body would shake each other ever harder.
static const float MAX_LATE_RECOIL = 0.5F;
// Radians. Two normals that are nearer differ only by rounding.
static const float MIN_FOLD = 1e-3F;

static const Body *contact_body(const Flight *flight, const FlightContact *contact) {
    return space_body(flight->traffic->space, contact->body);
}

// A sleeping body that is only lain on is as firm as the ground.
static bool body_yields(const Body *body) {
    return body->type == THUD_DYNAMIC && (body->flags & (BODY_AWAKE | BODY_WAKE_REQUESTED));
}

// A body that bears a projectile is most often held up itself, which only the solver knows. So it counts as firm here,
// and gets its share as a force in the next step.
static bool takes_impulses(const Flight *flight, const FlightContact *contact, bool weight) {
    return !weight && !contact->bears && body_yields(contact_body(flight, contact));
}

// A dynamic body has already been through the step, so it takes the impulse where the point has got to.
static Vec3 point_at_step_end(const Flight *flight, const FlightContact *contact) {
    return v3_add(contact->point,
                  traffic_carry(flight->traffic, contact_body(flight, contact), flight->time, 1, contact->point));
}

// Takes a change of the projectile's velocity to the opposite change that it brings about in the surface's.
static Mat3 contact_recoil(const Flight *flight, const FlightContact *contact) {
    const Body *body = contact_body(flight, contact);
    Vec3 arm = v3_sub(point_at_step_end(flight, contact), body->centre), columns[3];
    for (uint32_t i = 0; i < 3; i++) {
        Vec3 impulse = v3_scale(v3(i == 0, i == 1, i == 2), flight->body->mass);
        Vec3 turn = symmetric_apply(&body->inverse_inertia, v3_cross(arm, impulse));
        columns[i] = v3_add(v3_mul(body->inverse_mass, impulse), v3_cross(turn, arm));
    }
    return (Mat3){columns[0], columns[1], columns[2]};
}

static void push_back(Flight *flight, const FlightContact *contact, Vec3 change) {
    body_apply_impulse(space_body(flight->space, contact->body), point_at_step_end(flight, contact),
                       v3_scale(change, -flight->body->mass));
}

// The change of the projectile's velocity that, with its recoil, changes the relative velocity by `wanted`. In doubles,
// since the masses may be far apart.
static Vec3 change_for(const Mat3 *recoil, Vec3 wanted) {
    double xx = 1 + (double)recoil->x.x, yy = 1 + (double)recoil->y.y, zz = 1 + (double)recoil->z.z;
    double xy = (double)recoil->x.y, xz = (double)recoil->x.z, yz = (double)recoil->y.z;
    double a = yy * zz - yz * yz, b = xz * yz - xy * zz, c = xy * yz - xz * yy;
    double d = xx * zz - xz * xz, e = xy * xz - xx * yz, f = xx * yy - xy * xy;
    double volume = xx * a + xy * b + xz * c;
    if (!(volume > 0)) return v3_splat(0);
    double x = (double)wanted.x / volume, y = (double)wanted.y / volume, z = (double)wanted.z / volume;
    return v3((float)(a * x + b * y + c * z), (float)(b * x + d * y + e * z), (float)(c * x + e * y + f * z));
}

static Vec3 apply_rule(const Flight *flight, const FlightContact *contact, Vec3 relative) {
    Vec3 normal = contact->normal;
    if (flight->body->flags & BODY_SMOOTH) {
        const Body *body = contact_body(flight, contact);
        Transform pose = traffic_pose(flight->traffic, body, flight->time);
        Vec3 smooth = shape_surface((PlacedShape){&body->shape, &pose}, contact->feature, contact->point, normal, 0)
                          .smooth_normal;
        if (v3_dot(relative, smooth) < 0) normal = smooth;
    }
    Vec3 across = v3_scale(normal, v3_dot(relative, normal));
    Vec3 result =
        v3_add_scaled(v3_scale(v3_sub(relative, across), flight->state->slide), across, -flight->body->restitution);
    return v3_add_scaled(result, contact->normal, -min_f(v3_dot(result, contact->normal), 0));
}

float flight_deflect(Flight *flight, const FlightContact *contact) {
    Vec3 before = v3_sub(flight->velocity, contact->surface), after = apply_rule(flight, contact, before);
    Vec3 change = v3_sub(after, before);
    if (body_yields(contact_body(flight, contact))) {
        // Off centre, a body gives more one way than another, and the rule alone could add energy (Kane's paradox).
        Mat3 recoil = contact_recoil(flight, contact);
        float had = v3_dot(before, change_for(&recoil, before)), has = v3_dot(after, change_for(&recoil, after));
        if (has > had) after = v3_scale(after, sqrtf(max_f(had, 0) / has));
        change = change_for(&recoil, v3_sub(after, before));
        push_back(flight, contact, change);
    }
    flight->velocity = v3_add(flight->velocity, change);
    return flight->body->mass * v3_dot(change, contact->normal);
}

// What the rounds need of one contact.
typedef struct Pressing {
    FlightContact *contact;
    float friction;
    bool gives; // without this, `recoil` is not set
    Mat3 recoil;
} Pressing;

// Changes the surface's velocity too. Gives the change of the projectile's.
static Vec3 press_along_normal(const Pressing *pressing, Vec3 velocity) {
    FlightContact *contact = pressing->contact;
    Vec3 sinking = pressing->gives ? mat3_apply(&pressing->recoil, contact->normal) : v3_splat(0);
    float wanted = v3_dot(v3_sub(contact->surface, velocity), contact->normal);
    if (pressing->gives) wanted /= 1 + v3_dot(sinking, contact->normal);
    float added = max_f(wanted, -contact->load);
    contact->surface = v3_add_scaled(contact->surface, sinking, -added);
    contact->load += added;
    return v3_scale(contact->normal, added);
}

// Likewise, by Coulomb's law.
static Vec3 press_across(const Pressing *pressing, Vec3 velocity) {
    FlightContact *contact = pressing->contact;
    Vec3 slip = v3_sub(velocity, contact->surface);
    slip = v3_add_scaled(slip, contact->normal, -v3_dot(slip, contact->normal));
    if (pressing->gives) {
        Vec3 way = v3_normalize(slip);
        slip = v3_scale(slip, 1 / (1 + v3_dot(way, mat3_apply(&pressing->recoil, way))));
    }
    Vec3 grip = v3_sub(contact->grip, slip);
    float needed = v3_length(grip), most = pressing->friction * contact->load;
    contact->holds = contact->load > 0 && needed <= most;
    if (needed > most) grip = v3_scale(grip, most / needed);
    Vec3 added = v3_sub(grip, contact->grip);
    if (pressing->gives) contact->surface = v3_sub(contact->surface, mat3_apply(&pressing->recoil, added));
    contact->grip = grip;
    return added;
}

// Bodies that stand still have the last word, so that nothing presses a projectile through the level.
static void order_contacts(const Flight *flight, uint32_t order[MAX_FLIGHT_CONTACTS]) {
    uint32_t first = 0, last = flight->contact_count;
    for (uint32_t i = 0; i < flight->contact_count; i++) order[flight->contacts[i].moves ? first++ : --last] = i;
}

// Adds the loads that would stop the projectile without friction, if the contacts are firm and leave room.
static bool press_at_once(const Pressing *pressings, uint32_t count, Vec3 *velocity) {
    Corner corner = {.count = count};
    float loads[CORNER_SIDES];
    for (uint32_t i = 0; i < count; i++) {
        if (pressings[i].gives) return false;
        corner.normals[i] = pressings[i].contact->normal;
        corner.lacks[i] = v3_dot(v3_sub(pressings[i].contact->surface, *velocity), corner.normals[i]);
    }
    if (!corner_solve(&corner, loads)) return false;
    for (uint32_t i = 0; i < count; i++) {
        pressings[i].contact->load += loads[i];
        *velocity = v3_add_scaled(*velocity, corner.normals[i], loads[i]);
    }
    return true;
}

// Sequential impulses, which start from the exact answer without friction, and end clear of every contact.
static Vec3 press_in_rounds(const Pressing *pressings, uint32_t count, Vec3 start) {
    Vec3 velocity = start;
    bool exact = count > 1 && press_at_once(pressings, count, &velocity);
    for (uint32_t round = 0; round < PRESS_ROUNDS; round++) {
        float most = 0;
        for (const Pressing *pressing = pressings; pressing < pressings + count; pressing++) {
            Vec3 change = press_along_normal(pressing, velocity);
            if (pressing->friction > 0) change = v3_add(change, press_across(pressing, v3_add(velocity, change)));
            velocity = v3_add(velocity, change);
            most = max_f(most, v3_length_squared(change));
        }
        float settled = PRESS_SETTLED * PRESS_SETTLED * v3_length_squared(v3_sub(velocity, start));
        if ((count == 1 && !pressings->gives) ||
            most <= settled + PRESS_ROUNDING * PRESS_ROUNDING * v3_length_squared(start))
            break;
    }
    if (exact) press_at_once(pressings, count, &velocity);
    return velocity;
}

Vec3 flight_press(Flight *flight, Vec3 velocity, bool weight) {
    uint32_t order[MAX_FLIGHT_CONTACTS] = {0}, count = flight->contact_count;
    Pressing pressings[MAX_FLIGHT_CONTACTS];
    bool closing = false;
    order_contacts(flight, order);
    for (uint32_t k = 0; k < count; k++) {
        FlightContact *contact = pressings[k].contact = &flight->contacts[order[k]];
        const Body *body = contact_body(flight, contact);
        if (body->type != THUD_STATIC)
            contact->surface = traffic_velocity(flight->traffic, body, flight->time, contact->point);
        contact->load = 0;
        contact->grip = v3_splat(0);
        contact->holds = false;
        closing |= v3_dot(v3_sub(contact->surface, velocity), contact->normal) > 0;
        pressings[k].friction = sqrtf(body->friction * flight->body->friction);
        pressings[k].gives = takes_impulses(flight, contact, weight);
        if (pressings[k].gives) pressings[k].recoil = contact_recoil(flight, contact);
    }
    if (!closing) return velocity;

    Vec3 result = press_in_rounds(pressings, count, velocity);
    float least = PRESS_HELD * PRESS_HELD * v3_length_squared(v3_sub(result, velocity));
    for (uint32_t k = 0; k < count; k++) {
        FlightContact *contact = pressings[k].contact;
        bool may_hold = contact->holds || (count > 1 && contact->load > 0);
        contact->holds = may_hold && v3_length_squared(v3_sub(result, contact->surface)) <= least;
        if (contact->holds && !pressings[k].gives) result = contact->surface;
    }
    return result;
}

static void lean_on(Flight *flight, const FlightContact *contact, Vec3 change, bool weight) {
    Space *space = flight->space;
    const Body *body = contact_body(flight, contact);
    Vec3 point = point_at_step_end(flight, contact);
    Vec3 steady = v3_scale(contact->normal, weight ? v3_dot(change, contact->normal) : 0);
    Vec3 passing = v3_sub(change, steady);
    float recoil = flight->body->mass * body_inverse_effective_mass(body, point, v3_normalize(passing));
    if (recoil > MAX_LATE_RECOIL) change = v3_add_scaled(steady, passing, MAX_LATE_RECOIL / recoil);
    Vec3 direction = v3_normalize(v3_negate(change));
    float size = v3_length(change);
    Push push = {.body = space_handle(space, contact->body),
                 .by = space_handle(space, flight->state->body),
                 .arm = v3_sub(point, body->centre),
                 .direction = direction,
                 .speed = v3_dot(body_velocity_at(body, point), direction) + WEIGHT_LEAD * size,
                 .force = flight->body->mass * size / flight->traffic->step->seconds};
    if (!v3_is_zero(direction) && !ARRAY_PUSH(space->allocator, space->pushes, push)) space->out_of_memory = true;
}

void flight_hand_over(Flight *flight, float share, bool weight) {
    for (uint32_t i = 0; i < flight->contact_count; i++) {
        FlightContact *contact = &flight->contacts[i];
        contact->unreported += contact->load * share * flight->body->mass;
        if (contact->load == 0 || !body_yields(contact_body(flight, contact))) continue;
        Vec3 change = v3_scale(v3_add_scaled(contact->grip, contact->normal, contact->load), share);
        if (takes_impulses(flight, contact, weight))
            push_back(flight, contact, change);
        else
            lean_on(flight, contact, change, weight);
    }
}

// How far the projectile should part from the contact. Near the right gap it is left alone, or it would never rest.
static float wished_parting(const Flight *flight, const FlightContact *contact) {
    float error = FLIGHT_LYING_SKINS * flight->skin - contact->gap;
    return fabsf(error) > flight->skin / 2 ? error : 0;
}

void flight_pay_for_lift(Flight *flight, const FlightContact *next, Vec3 last_normal) {
    float owed = -2 * wished_parting(flight, next) * v3_dot(flight_gravity(flight), next->normal);
    Vec3 fold = v3_add_scaled(next->normal, last_normal, -v3_dot(next->normal, last_normal));
    if (owed <= 0 || next->gap > FLIGHT_LYING_SKINS * flight->skin || v3_length(fold) < MIN_FOLD) return;
    Vec3 across = v3_normalize(fold);
    float speed = v3_dot(v3_sub(next->surface, flight->velocity), across);
    if (speed > 0)
        flight->velocity = v3_add_scaled(flight->velocity, across, speed - sqrtf(max_f(speed * speed - owed, 0)));
}

static float parting(const FlightContact *contact, Vec3 travel) {
    return v3_dot(v3_sub(travel, contact->carry), contact->normal);
}

// A `tight` travel gives up its distance, and only goes no nearer.
static float lack_of_room(const Flight *flight, const FlightContact *contact, Vec3 travel, bool tight) {
    float wished = wished_parting(flight, contact);
    return (tight ? min_f(wished, 0) : wished) - parting(contact, travel);
}

// Gives false if the contacts leave no room.
static bool push_clear(const Flight *flight, Vec3 *travel, bool tight) {
    Corner corner = {.count = flight->contact_count};
    float amounts[CORNER_SIDES];
    for (uint32_t i = 0; i < corner.count; i++) {
        corner.normals[i] = flight->contacts[i].normal;
        corner.lacks[i] = lack_of_room(flight, &flight->contacts[i], *travel, tight);
    }
    if (!corner_solve(&corner, amounts)) return false;
    for (uint32_t i = 0; i < corner.count; i++) *travel = v3_add_scaled(*travel, corner.normals[i], amounts[i]);
    return true;
}

static Vec3 squeeze_travel(const Flight *flight, Vec3 travel) {
    uint32_t order[MAX_FLIGHT_CONTACTS] = {0};
    order_contacts(flight, order);
    for (uint32_t i = 0; i < CLIP_ROUNDS * flight->contact_count; i++) {
        const FlightContact *contact = &flight->contacts[order[i % flight->contact_count]];
        travel = v3_add_scaled(travel, contact->normal, max_f(lack_of_room(flight, contact, travel, true), 0));
    }
    return travel;
}

Vec3 flight_clip(const Flight *flight, Vec3 travel) {
    for (uint32_t i = 0; i < flight->contact_count; i++)
        if (flight->contacts[i].holds) travel = flight->contacts[i].carry;
    // What it presses on, it stays on: over a hump, or on a lift that speeds up downwards. Held in a corner, it may be
    // unable to close every gap, and would creep for ever in trying.
    bool lodged = flight->held && flight->contact_count > 1;
    for (uint32_t i = 0; i < flight->contact_count && !lodged; i++) {
        const FlightContact *contact = &flight->contacts[i];
        if (contact->load == 0) continue;
        travel = v3_add_scaled(travel, contact->normal,
                               min_f(wished_parting(flight, contact) - parting(contact, travel), 0));
    }
    return push_clear(flight, &travel, false) || push_clear(flight, &travel, true) ? travel
                                                                                   : squeeze_travel(flight, travel);
}
