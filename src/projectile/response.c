#include "projectile/response.h"

#include "space/rules/materials.h"

enum { CONTACT_ITERATIONS = 16, CLIP_ITERATIONS = 4 };

// Fractions of the whole change of velocity. The iterations end when one changes less than CONVERGED_FRACTION, and what
// they leave of a slip below STICKING_FRACTION is their own error.
static const float CONVERGED_FRACTION = 1e-4F, STICKING_FRACTION = 0.01F;
// A fraction of the velocity itself. Smaller changes are rounding, and never die down.
static const float VELOCITY_ROUNDING = 2e-6F;
// A projectile's weight may speed a body up by this many times its own fall, so a far lighter one is never shot out.
static const float WEIGHT_LEAD = 2;
// That force comes a step late. But for the weight itself, it may change the body's velocity by only this fraction of
// the projectile's change, or a heavy projectile and a light body would shake each other ever harder.
static const float MAX_LATE_RECOIL = 0.5F;
// Radians. Two normals that are nearer differ only by rounding.
static const float MIN_FOLD = 1e-3F;

static const Body *contact_body(const Flight *flight, const FlightContact *contact) {
    return space_body(flight->motion->space, contact->body);
}

// A sleeping body that is only lain on is as firm as the ground.
static bool body_yields(const Body *body) {
    return body->type == THUD_DYNAMIC && (body->flags & (BODY_AWAKE | BODY_WAKE_REQUESTED));
}

// A body that bears a projectile is most often held up itself, which only the solver knows. So it counts as firm here,
// and gets its share as a force in the next step.
static bool takes_impulses(const Flight *flight, const FlightContact *contact, bool weight) {
    return !weight && !contact->supports && body_yields(contact_body(flight, contact));
}

// A dynamic body has already been through the step, so it takes the impulse where the point has got to.
static Vec3 point_at_step_end(const Flight *flight, const FlightContact *contact) {
    return v3_add(contact->point, body_point_translation(flight->motion, contact_body(flight, contact), flight->time, 1,
                                                         contact->point));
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

static void apply_recoil(Flight *flight, const FlightContact *contact, Vec3 change) {
    body_apply_impulse(space_body(flight->space, contact->body), point_at_step_end(flight, contact),
                       v3_scale(change, -flight->body->mass));
}

static void add_push(Flight *flight, const FlightContact *contact, ProjectilePush push) {
    Space *space = flight->space;
    push.projectile = space_handle(space, flight->state->body);
    push.body = space_handle(space, contact->body);
    push.arm = v3_sub(point_at_step_end(flight, contact), contact_body(flight, contact)->centre);
    space->out_of_memory |= !ARRAY_PUSH(space->allocator, *flight->pushes, push);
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
        Transform pose = body_pose_at(flight->motion, body, flight->time);
        Vec3 smooth = shape_surface((PlacedShape){&body->shape, &pose}, contact->feature, contact->point, normal, 0)
                          .smooth_normal;
        if (v3_dot(relative, smooth) < 0) normal = smooth;
    }
    float restitution = surface_of_feature(flight->motion->space, flight->body, NO_INDEX).restitution;
    Vec3 across = v3_scale(normal, v3_dot(relative, normal));
    Vec3 result = v3_add_scaled(v3_scale(v3_sub(relative, across), flight->state->slide), across, -restitution);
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
        apply_recoil(flight, contact, change);
        Vec3 inward = v3_negate(contact->normal);
        if (v3_dot(v3_add(flight->velocity, change), inward) > 0)
            add_push(flight, contact, (ProjectilePush){.direction = inward, .recoils = true});
    }
    flight->velocity = v3_add(flight->velocity, change);
    return flight->body->mass * v3_dot(change, contact->normal);
}

// What the iterations need of one contact.
typedef struct ContactSolve {
    FlightContact *contact;
    float friction;
    bool yields; // without this, `recoil` is not set
    Mat3 recoil;
} ContactSolve;

// Changes the surface's velocity too. Gives the change of the projectile's.
static Vec3 solve_normal(const ContactSolve *solve, Vec3 velocity) {
    FlightContact *contact = solve->contact;
    Vec3 sinking = solve->yields ? mat3_apply(&solve->recoil, contact->normal) : v3_splat(0);
    float wanted = v3_dot(v3_sub(contact->surface, velocity), contact->normal);
    if (solve->yields) wanted /= 1 + v3_dot(sinking, contact->normal);
    float added = max_f(wanted, -contact->normal_change);
    contact->surface = v3_add_scaled(contact->surface, sinking, -added);
    contact->normal_change += added;
    return v3_scale(contact->normal, added);
}

// Likewise, by Coulomb's law.
static Vec3 solve_friction(const ContactSolve *solve, Vec3 velocity) {
    FlightContact *contact = solve->contact;
    Vec3 slip = v3_sub(velocity, contact->surface);
    slip = v3_add_scaled(slip, contact->normal, -v3_dot(slip, contact->normal));
    if (solve->yields) {
        Vec3 way = v3_normalize(slip);
        slip = v3_scale(slip, 1 / (1 + v3_dot(way, mat3_apply(&solve->recoil, way))));
    }
    Vec3 friction_change = v3_sub(contact->friction_change, slip);
    float needed = v3_length(friction_change), most = solve->friction * contact->normal_change;
    contact->sticks = contact->normal_change > 0 && needed <= most;
    if (needed > most) friction_change = v3_scale(friction_change, most / needed);
    Vec3 added = v3_sub(friction_change, contact->friction_change);
    if (solve->yields) contact->surface = v3_sub(contact->surface, mat3_apply(&solve->recoil, added));
    contact->friction_change = friction_change;
    return added;
}

// Bodies that stand still have the last word, so that nothing presses a projectile through the level.
static void order_contacts(const Flight *flight, uint32_t order[MAX_FLIGHT_CONTACTS]) {
    uint32_t first = 0, last = flight->contact_count;
    for (uint32_t i = 0; i < flight->contact_count; i++) order[flight->contacts[i].moves ? first++ : --last] = i;
}

// Adds the changes that would stop the projectile without friction, if the contacts are firm and leave room.
static bool solve_normals_exactly(const ContactSolve *solves, uint32_t count, Vec3 *velocity) {
    Corner corner = {.count = count};
    float normal_changes[CORNER_SIDES];
    for (uint32_t i = 0; i < count; i++) {
        if (solves[i].yields) return false;
        corner.normals[i] = solves[i].contact->normal;
        corner.deficits[i] = v3_dot(v3_sub(solves[i].contact->surface, *velocity), corner.normals[i]);
    }
    if (!corner_solve(&corner, normal_changes)) return false;
    for (uint32_t i = 0; i < count; i++) {
        solves[i].contact->normal_change += normal_changes[i];
        *velocity = v3_add_scaled(*velocity, corner.normals[i], normal_changes[i]);
    }
    return true;
}

// Sequential impulses, which start from the exact answer without friction, and end clear of every contact.
static Vec3 solve_iteratively(const ContactSolve *solves, uint32_t count, Vec3 start) {
    Vec3 velocity = start;
    bool exact = count > 1 && solve_normals_exactly(solves, count, &velocity);
    for (uint32_t round = 0; round < CONTACT_ITERATIONS; round++) {
        float most = 0;
        for (const ContactSolve *solve = solves; solve < solves + count; solve++) {
            Vec3 change = solve_normal(solve, velocity);
            if (solve->friction > 0) change = v3_add(change, solve_friction(solve, v3_add(velocity, change)));
            velocity = v3_add(velocity, change);
            most = max_f(most, v3_length_squared(change));
        }
        float settled = CONVERGED_FRACTION * CONVERGED_FRACTION * v3_length_squared(v3_sub(velocity, start));
        if ((count == 1 && !solves->yields) ||
            most <= settled + VELOCITY_ROUNDING * VELOCITY_ROUNDING * v3_length_squared(start))
            break;
    }
    if (exact) solve_normals_exactly(solves, count, &velocity);
    return velocity;
}

// A light body under a heavy projectile may end the step with a velocity that its own support has yet to take away.
// It sinks no faster than it really has, or the weight would come off it every other step.
static Vec3 velocity_of_surface(const Flight *flight, const FlightContact *contact) {
    const Body *body = contact_body(flight, contact);
    Vec3 velocity = body_point_velocity(flight->motion, body, flight->time, contact->point);
    if (contact->supports && body->type == THUD_DYNAMIC) {
        Vec3 way = body_point_translation(flight->motion, body, 0, 1, contact->point);
        float mean = min_f(v3_dot(way, contact->normal) / flight->motion->step->seconds, 0);
        velocity = v3_add_scaled(velocity, contact->normal, max_f(mean - v3_dot(velocity, contact->normal), 0));
    }
    return v3_add(velocity, contact->belt);
}

Vec3 flight_solve_contacts(Flight *flight, Vec3 velocity, bool weight) {
    uint32_t order[MAX_FLIGHT_CONTACTS] = {0}, count = flight->contact_count;
    ContactSolve solves[MAX_FLIGHT_CONTACTS];
    bool closing = false;
    order_contacts(flight, order);
    for (uint32_t k = 0; k < count; k++) {
        FlightContact *contact = solves[k].contact = &flight->contacts[order[k]];
        const Body *body = contact_body(flight, contact);
        if (body->type != THUD_STATIC) contact->surface = velocity_of_surface(flight, contact);
        contact->normal_change = 0;
        contact->friction_change = v3_splat(0);
        contact->sticks = false;
        closing |= v3_dot(v3_sub(contact->surface, velocity), contact->normal) > 0;
        solves[k].friction = contact->friction;
        solves[k].yields = takes_impulses(flight, contact, weight);
        if (solves[k].yields) solves[k].recoil = contact_recoil(flight, contact);
    }
    if (!closing) return velocity;

    Vec3 result = solve_iteratively(solves, count, velocity);
    float least = STICKING_FRACTION * STICKING_FRACTION * v3_length_squared(v3_sub(result, velocity));
    for (uint32_t k = 0; k < count; k++) {
        FlightContact *contact = solves[k].contact;
        bool may_hold = contact->sticks || (count > 1 && contact->normal_change > 0);
        contact->sticks = may_hold && v3_length_squared(v3_sub(result, contact->surface)) <= least;
        if (contact->sticks && !solves[k].yields) result = contact->surface;
    }
    return result;
}

static void apply_lasting_force(Flight *flight, const FlightContact *contact, Vec3 change, bool weight) {
    const Body *body = contact_body(flight, contact);
    Vec3 point = point_at_step_end(flight, contact);
    Vec3 steady = v3_scale(contact->normal, weight ? v3_dot(change, contact->normal) : 0);
    Vec3 passing = v3_sub(change, steady);
    float recoil = flight->body->mass * body_inverse_effective_mass(body, point, v3_normalize(passing));
    if (recoil > MAX_LATE_RECOIL) change = v3_add_scaled(steady, passing, MAX_LATE_RECOIL / recoil);
    Vec3 direction = v3_normalize(v3_negate(change));
    float size = v3_length(change);
    ProjectilePush push = {.direction = direction,
                           .speed = v3_dot(body_velocity_at(body, point), direction) + WEIGHT_LEAD * size,
                           .force = flight->body->mass * size / flight->motion->step->seconds};
    if (!v3_is_zero(direction)) add_push(flight, contact, push);
}

void flight_apply_reactions(Flight *flight, float fraction, bool weight) {
    for (uint32_t i = 0; i < flight->contact_count; i++) {
        FlightContact *contact = &flight->contacts[i];
        contact->unreported_impulse += contact->normal_change * fraction * flight->body->mass;
        if (contact->normal_change == 0 || !body_yields(contact_body(flight, contact))) continue;
        Vec3 change =
            v3_scale(v3_add_scaled(contact->friction_change, contact->normal, contact->normal_change), fraction);
        if (takes_impulses(flight, contact, weight))
            apply_recoil(flight, contact, change);
        else
            apply_lasting_force(flight, contact, change, weight);
    }
}

// How far the projectile should part from the contact. Near the right separation it is left alone, or it would never
// rest.
static float desired_parting(const Flight *flight, const FlightContact *contact) {
    float error = FLIGHT_RESTING_SKINS * flight->skin - contact->separation;
    return fabsf(error) > flight->skin / 2 ? error : 0;
}

void flight_repay_skin_energy(Flight *flight, const FlightContact *next, Vec3 last_normal) {
    float owed = -2 * desired_parting(flight, next) * v3_dot(flight->acceleration, next->normal);
    Vec3 fold = v3_add_scaled(next->normal, last_normal, -v3_dot(next->normal, last_normal));
    if (owed <= 0 || next->separation > FLIGHT_RESTING_SKINS * flight->skin || v3_length(fold) < MIN_FOLD) return;
    Vec3 across = v3_normalize(fold);
    float speed = v3_dot(v3_sub(next->surface, flight->velocity), across);
    if (speed > 0)
        flight->velocity = v3_add_scaled(flight->velocity, across, speed - sqrtf(max_f(speed * speed - owed, 0)));
}

static float parting(const FlightContact *contact, Vec3 translation) {
    return v3_dot(v3_sub(translation, contact->carry), contact->normal);
}

// A `tight` travel gives up its distance, and only goes no nearer.
static float separation_deficit(const Flight *flight, const FlightContact *contact, Vec3 translation, bool tight) {
    float desired = desired_parting(flight, contact);
    return (tight ? min_f(desired, 0) : desired) - parting(contact, translation);
}

// Gives false if the contacts leave no room.
static bool push_clear(const Flight *flight, Vec3 *translation, bool tight) {
    Corner corner = {.count = flight->contact_count};
    float amounts[CORNER_SIDES];
    for (uint32_t i = 0; i < corner.count; i++) {
        corner.normals[i] = flight->contacts[i].normal;
        corner.deficits[i] = separation_deficit(flight, &flight->contacts[i], *translation, tight);
    }
    if (!corner_solve(&corner, amounts)) return false;
    for (uint32_t i = 0; i < corner.count; i++)
        *translation = v3_add_scaled(*translation, corner.normals[i], amounts[i]);
    return true;
}

static Vec3 clip_when_squeezed(const Flight *flight, Vec3 translation) {
    uint32_t order[MAX_FLIGHT_CONTACTS] = {0};
    order_contacts(flight, order);
    for (uint32_t i = 0; i < CLIP_ITERATIONS * flight->contact_count; i++) {
        const FlightContact *contact = &flight->contacts[order[i % flight->contact_count]];
        translation = v3_add_scaled(translation, contact->normal,
                                    max_f(separation_deficit(flight, contact, translation, true), 0));
    }
    return translation;
}

Vec3 flight_clip(const Flight *flight, Vec3 translation) {
    for (uint32_t i = 0; i < flight->contact_count; i++)
        if (flight->contacts[i].sticks) translation = flight->contacts[i].carry;
    // What it presses on, it stays on: over a hump, or on a lift that speeds up downwards. Held in a corner, it may be
    // unable to close every separation, and would creep for ever in trying.
    bool lodged = flight->stuck && flight->contact_count > 1;
    for (uint32_t i = 0; i < flight->contact_count && !lodged; i++) {
        const FlightContact *contact = &flight->contacts[i];
        if (contact->normal_change == 0) continue;
        translation = v3_add_scaled(translation, contact->normal,
                                    min_f(desired_parting(flight, contact) - parting(contact, translation), 0));
    }
    return push_clear(flight, &translation, false) || push_clear(flight, &translation, true)
               ? translation
               : clip_when_squeezed(flight, translation);
}
