#include "projectile/integrate.h"
#include "projectile/acceleration.h"
#include "projectile/response.h"
#include "projectile/search.h"
#include "shapes/mass.h"
#include "space/rules/materials.h"

// Hits with no time between them mean that it is squeezed. First it stops bouncing, then it lets a moving body pass.
enum { STALLS_TO_SETTLE = 6, STALLS_TO_YIELD = 10 };
// A fraction of the step that counts as no time.
static const float STALL_FRACTION = 1e-4F;
// Metres that a straight segment may stray from the parabola. At low rates a step takes several segments.
static const float MAX_SAG = 2e-3F;
enum { MAX_ARC_SEGMENTS = 32 };
// Far from the origin floats are coarse, and the skin grows to this fraction of the coordinate: two to four last
// places.
static const float SKIN_PER_METRE = 2.4e-7F;
// Metres a second. A gentler touch is no impact to tell the game of.
static const float MIN_IMPACT = 0.05F;
// The cosine of the steepest slope that a projectile lies on top of, rather than against.
static const float MIN_RESTING_COSINE = 0.5F;
// Of its inner radius: how deep a turn may swing it into something.
static const float MAX_SWING_DEPTH = 0.5F;
enum { MAX_SWING_CUTS = 8 };

void flight_report(Space *space, const FlightReport *report) {
    report_touch(space, &report->touch);
    if (!report->hit) return;
    if (report->touch.speed >= MIN_IMPACT) report_event(space, THUD_EVENT_IMPACT, &report->touch);
    report_path_segment(space, report->touch.b, report->segment.from, report->segment.to, report->segment.start,
                        report->segment.end);
}

static void record_touch(Flight *flight, FlightContact *contact, float speed, bool hit) {
    FlightReport report = {{contact->body, flight->state->body, contact->feature, NO_INDEX, contact->point,
                            contact->normal, speed, contact->unreported_impulse},
                           flight->segment,
                           hit};
    contact->reported = true;
    contact->unreported_impulse = 0;
    if (flight->space)
        flight_report(flight->space, &report);
    else if (flight->reports->count < flight->reports->capacity)
        flight->reports->items[flight->reports->count++] = report;
    else
        flight->given_up = true;
}

static void flush_contact_report(Flight *flight, FlightContact *contact) {
    if (!contact->reported || contact->unreported_impulse > 0) record_touch(flight, contact, 0, false);
}

static void drop_contact(Flight *flight, uint32_t i) {
    flush_contact_report(flight, &flight->contacts[i]);
    flight->contact_count--;
    for (; i < flight->contact_count; i++) flight->contacts[i] = flight->contacts[i + 1];
}

// The one to do without. If it forgot one that holds it, it would slip and meet that again at every step.
static uint32_t weakest_contact(const Flight *flight) {
    const FlightContact *weakest = flight->contacts;
    for (const FlightContact *contact = weakest + 1; contact < flight->contacts + flight->contact_count; contact++)
        if (contact->normal_change < weakest->normal_change ||
            (contact->normal_change == weakest->normal_change && contact->separation > weakest->separation))
            weakest = contact;
    return (uint32_t)(weakest - flight->contacts);
}

static void add_contact(Flight *flight, const FlightContact *contact) {
    uint32_t same = flight_find_contact(flight, contact->body, contact->normal);
    if (same != NO_INDEX || flight->contact_count == MAX_FLIGHT_CONTACTS)
        drop_contact(flight, same != NO_INDEX ? same : weakest_contact(flight));
    flight->contacts[flight->contact_count++] = *contact;
}

static FlightContact contact_from(const Flight *flight, const FlightHit *found) {
    const Body *body = space_body(flight->motion->space, found->body);
    const Space *space = flight->motion->space;
    SurfaceProperties surface = surface_of_feature(space, body, found->hit.feature);
    SurfaceProperties own = surface_of_feature(space, flight->body, NO_INDEX);
    Vec3 belt = v3_add_scaled(surface.velocity, found->hit.normal, -v3_dot(surface.velocity, found->hit.normal));
    return (FlightContact){.body = found->body,
                           .feature = found->hit.feature,
                           .point = found->hit.point,
                           .normal = found->hit.normal,
                           .separation = found->separation,
                           .friction = mix_friction(&surface, &own),
                           .belt = belt,
                           .moves = body_has_moved(body),
                           .surface =
                               v3_add(body_point_velocity(flight->motion, body, flight->time, found->hit.point), belt)};
}

static float closing_speed(const Flight *flight, const FlightContact *contact) {
    return v3_dot(v3_sub(contact->surface, flight->velocity), contact->normal);
}

// Dynamic bodies change under each hit, so only a flight that has the space to itself may touch one.
static bool may_touch(Flight *flight, uint32_t body) {
    flight->given_up |= !flight->space && space_body(flight->motion->space, body)->type == THUD_DYNAMIC;
    return !flight->given_up;
}

// The game may have destroyed the body since the last step, or made it something that projectiles pass through.
static bool still_solid(const Flight *flight, uint32_t index) {
    if (index == NO_INDEX) return false;
    const Body *body = space_body(flight->motion->space, index);
    return body->type != THUD_PROJECTILE && !(body->flags & (BODY_SENSOR | BODY_DISABLED));
}

static void recall_contacts(Flight *flight) {
    const Projectile *state = flight->state;
    for (uint32_t i = 0; i < state->contact_count; i++) {
        uint32_t body = space_find(flight->motion->space, state->contact_bodies[i]);
        FlightHit found;
        if (!still_solid(flight, body) || !may_touch(flight, body) ||
            !flight_probe(flight, body, state->contact_features[i], state->contact_normals[i], &found))
            continue;
        FlightContact contact = contact_from(flight, &found);
        contact.supports = -v3_dot(v3_normalize(flight->acceleration), contact.normal) > MIN_RESTING_COSINE;
        if (contact.separation > 0) flight_repay_skin_energy(flight, &contact, state->contact_normals[i]);
        // A hard hit is left for the sweep to find, unless they overlap already.
        if (contact.separation < 0 || closing_speed(flight, &contact) < FLIGHT_HARD_HIT) add_contact(flight, &contact);
    }
}

static void remember_contacts(Flight *flight) {
    Projectile *state = flight->state;
    if (state->contact_count == 0 && flight->contact_count == 0) return;
    memset(state->contact_normals, 0, sizeof state->contact_normals);
    memset(state->contact_bodies, 0, sizeof state->contact_bodies);
    memset(state->contact_features, 0, sizeof state->contact_features);
    state->contact_count = 0;
    _Static_assert(MAX_FLIGHT_CONTACTS == KEPT_CONTACTS + 1, "at most one contact is forgotten");
    uint32_t forgotten = flight->contact_count > KEPT_CONTACTS ? weakest_contact(flight) : NO_INDEX;
    for (uint32_t i = 0; i < flight->contact_count; i++) {
        FlightContact *contact = &flight->contacts[i];
        flush_contact_report(flight, contact);
        bool leaves =
            -closing_speed(flight, contact) * flight->motion->step->seconds > FLIGHT_TOUCH_SKINS * flight->skin;
        if (i == forgotten || (leaves && contact->normal_change == 0 && contact->separation >= 0)) continue;
        state->contact_features[state->contact_count] = contact->feature;
        state->contact_normals[state->contact_count] = contact->normal;
        state->contact_bodies[state->contact_count++] = space_handle(flight->motion->space, contact->body);
    }
}

static void handle_hit(Flight *flight, FlightHit *found) {
    if (!may_touch(flight, found->body)) return;
    flight_centre_hit(flight, found);
    FlightContact contact = contact_from(flight, found);
    float speed = max_f(closing_speed(flight, &contact), 0);
    bool hard = speed >= FLIGHT_HARD_HIT && flight->stalls < STALLS_TO_SETTLE;
    if (flight->space && (hard || flight_find_contact(flight, contact.body, contact.normal) == NO_INDEX))
        space_request_wake(flight->space, contact.body);
    if (hard) {
        // It leaves on a new path, where sweeps find again whatever is still in the way.
        while (flight->contact_count > 0) drop_contact(flight, 0);
        contact.unreported_impulse = flight_deflect(flight, &contact);
    } else if (flight->contact_count > 0 && found->fraction > 0) {
        flight_repay_skin_energy(flight, &contact, flight->contacts[flight->contact_count - 1].normal);
    }
    flight->segment.to = flight->transform.position;
    flight->segment.end = flight->time;
    record_touch(flight, &contact, speed, true);
    flight->segment.from = flight->transform.position;
    flight->segment.start = flight->time;
    add_contact(flight, &contact);
    if (flight->stalls >= STALLS_TO_YIELD && contact.moves) flight->ignored = contact.body;
}

static void advance(Flight *flight, Vec3 translation, float end, float fraction) {
    // Compensated summation (Kahan).
    Vec3 start = flight->transform.position, way = v3_add_scaled(flight->state->position_error, translation, fraction);
    if (!v3_is_zero(translation)) {
        flight->transform.position = v3_add(start, way);
        flight->state->position_error = v3_sub(way, v3_sub(flight->transform.position, start));
    }
    float time = fraction < 1 ? flight->time + (end - flight->time) * fraction : end;
    flight->stalls = time - flight->time < STALL_FRACTION ? flight->stalls + 1 : 0;
    flight->time = time;
    for (uint32_t i = flight->contact_count; i-- > 0;) {
        FlightContact *contact = &flight->contacts[i];
        float parted = fraction * v3_dot(v3_sub(translation, contact->carry), contact->normal);
        contact->separation += parted;
        if (contact->separation > FLIGHT_TOUCH_SKINS * flight->skin)
            drop_contact(flight, i);
        else
            contact->point =
                v3_add_scaled(v3_add_scaled(contact->point, translation, fraction), contact->normal, -parted);
    }
    if (flight->state->owner.id && !flight_overlaps_owner(flight)) flight->state->owner.id = 0;
}

// A segment is a chord of the parabola, so the speed at which it meets a surface is set from the depth that it fell.
// Bounces then keep their height at any rate.
static Vec3 velocity_at_hit(Vec3 before, Vec3 after, float seconds, Vec3 translation, const FlightHit *found) {
    Vec3 normal = found->hit.normal, gained = v3_sub(after, before);
    Vec3 velocity = v3_add_scaled(before, gained, found->fraction);
    float start = v3_dot(before, normal), now = v3_dot(velocity, normal);
    float square = start * start + 2 * v3_dot(gained, normal) / seconds * v3_dot(translation, normal) * found->fraction;
    return now < 0 && square > 0 ? v3_add_scaled(velocity, normal, -sqrtf(square) - now) : velocity;
}

// Flies until `end`, or to the first hit before it.
static void fly_segment(Flight *flight, Vec3 gravity, float end) {
    float seconds = (end - flight->time) * flight->motion->step->seconds;
    bool touching = flight->contact_count > 0;
    if (touching) {
        flight->velocity = flight_solve_contacts(flight, flight->velocity, false);
        flight_apply_reactions(flight, 1, false);
    }
    Vec3 before = flight->velocity, after = v3_add_scaled(before, gravity, seconds);
    if (touching) after = flight_solve_contacts(flight, after, true);
    Vec3 translation = v3_scale(v3_add(before, after), seconds / 2);
    flight->stuck = false;
    for (uint32_t i = 0; i < flight->contact_count; i++) {
        FlightContact *contact = &flight->contacts[i];
        const Body *body = space_body(flight->motion->space, contact->body);
        contact->carry = body_point_translation(flight->motion, body, flight->time, end, contact->point);
        contact->carry = v3_add_scaled(contact->carry, contact->belt, seconds);
        flight->stuck |= contact->sticks;
    }
    if (touching) translation = flight_clip(flight, translation);

    FlightHit found;
    bool hit = flight_sweep(flight, translation, end, &found);
    if (touching) flight_apply_reactions(flight, found.fraction, true);
    flight->velocity = !hit       ? after
                       : touching ? v3_lerp(before, after, found.fraction)
                                  : velocity_at_hit(before, after, seconds, translation, &found);
    advance(flight, translation, end, found.fraction);
    if (hit) handle_hit(flight, &found);
}

static void fly_on(Flight *flight) {
    const Step *step = flight->motion->step;
    Vec3 gravity = flight->acceleration;
    float sag = v3_length(gravity) * step->seconds * step->seconds / 8;
    uint32_t segments = sag > MAX_SAG ? 1 + (uint32_t)min_f(sqrtf(sag / MAX_SAG), MAX_ARC_SEGMENTS - 1) : 1;
    for (uint32_t segment = 1, hits = 0; segment <= segments && hits < MAX_FLIGHT_HITS && !flight->given_up;) {
        float end = (float)segment / (float)segments;
        if (flight->time < end) fly_segment(flight, gravity, end);
        if (flight->time >= end) {
            segment++;
            continue;
        }
        hits++;
        if (flight->stalls > 2 * STALLS_TO_YIELD) break;
    }
    if (flight->stuck) flight->angular_velocity = v3_splat(0);
    float speed = v3_length(flight->velocity);
    if (speed > THUD_MAX_SPEED) flight->velocity = v3_scale(flight->velocity, THUD_MAX_SPEED / speed);
    remember_contacts(flight);
}

static void measure_extent(Flight *flight) {
    Transform unmoved = {v3_splat(0), flight->transform.rotation, flight->transform.scale};
    flight->extent = shape_bounds(&flight->body->shape, &unmoved);
}

void flight_start(Flight *flight, const StepMotion *motion, const Body *body, Projectile *state) {
    flight->motion = motion;
    flight->given_up = flight->stuck = false;
    flight->body = body;
    flight->state = state;
    flight->transform = body->transform;
    flight->velocity = body->velocity;
    flight->angular_velocity = body->angular_velocity;
    flight->skin = max_f(FLIGHT_SKIN, SKIN_PER_METRE * v3_max_component(v3_abs(body->transform.position)));
    flight->acceleration = projectile_acceleration(motion->space, motion->step, state->body);
    flight->time = 0;
    flight->segment = (PathSegment){.from = body->transform.position};
    flight->stalls = flight->contact_count = 0;
    flight->ignored = NO_INDEX;
    measure_extent(flight);
    if (state->owner.id && !flight_overlaps_owner(flight)) state->owner.id = 0;
}

// Gives true if that swung it into something.
static bool reshape(Flight *flight, Quat rotation, Vec3 scale, Vec3 pivot, FlightHit *found) {
    bool grows = !v3_equal(scale, flight->transform.scale);
    if (!grows && quat_equal(rotation, flight->transform.rotation)) return false;
    Vec3 swing = v3_sub(quat_rotate(flight->transform.rotation, pivot), quat_rotate(rotation, pivot));
    flight->transform = (Transform){v3_add(flight->transform.position, swing), rotation, scale};
    if (!grows && flight->body->shape.kind == THUD_SHAPE_SPHERE && scale_is_uniform(scale)) return false;
    measure_extent(flight);
    return flight_overlap(flight, found);
}

static Quat rotation_halfway(Quat a, Quat b) {
    b = quat_scale(b, copysignf(1, quat_dot(a, b)));
    return quat_normalize((Quat){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w});
}

// Sweeps don't turn, so a step's turn and growth are made at its start. A turn that swings it deep into something is
// cut back until it is only just in, since the way out might else be on the wrong side of a mesh.
static bool rotate_and_scale(Flight *flight, Quat rotation, Vec3 scale, Vec3 pivot, FlightHit *found) {
    Quat clear = flight->transform.rotation;
    if (!reshape(flight, rotation, scale, pivot, found)) return false;
    float deepest = MAX_SWING_DEPTH * shape_mass_properties(&flight->body->shape, scale).inner_radius;
    for (uint32_t cut = 0; found->separation < -deepest && cut < MAX_SWING_CUTS; cut++) {
        Quat between = rotation_halfway(clear, rotation);
        FlightHit trial;
        if (reshape(flight, between, scale, pivot, &trial)) {
            rotation = between;
            *found = trial;
        } else {
            clear = between;
        }
    }
    if (found->separation >= -deepest) return true;
    FlightHit left;
    found->separation = 0;
    if (reshape(flight, clear, scale, pivot, &left)) *found = left;
    return true;
}

void flight_fly(Flight *flight) {
    float seconds = flight->motion->step->seconds;
    const Projectile *state = flight->state;
    if (state->linear_damping > 0)
        flight->velocity = v3_scale(flight->velocity, decay_f(state->linear_damping * seconds));
    FlightHit found;
    bool swung_in = false;
    if (!v3_is_zero(flight->angular_velocity)) {
        flight->angular_velocity = v3_scale(flight->angular_velocity, decay_f(state->angular_damping * seconds));
        Quat after = quat_normalize(quat_mul(quat_from_rotation_vector(v3_scale(flight->angular_velocity, seconds)),
                                             flight->transform.rotation));
        swung_in = rotate_and_scale(flight, after, flight->transform.scale, flight->body->local_centre, &found);
    }
    recall_contacts(flight);
    if (swung_in && flight_find_contact(flight, found.body, found.hit.normal) == NO_INDEX) handle_hit(flight, &found);
    fly_on(flight);
}

bool flight_follow(Flight *flight, const Move *move) {
    MoveSpan span = {move->elapsed, flight->motion->step->seconds};
    Transform goal = move_pose(move, span.start + (double)span.seconds);
    Vec3 translation = v3_sub(goal.position, flight->transform.position);
    flight->velocity = move_velocity_at(move, span, 0, flight->body->centre);
    flight->angular_velocity = move_angular_velocity(move, span);
    FlightHit found;
    if (!rotate_and_scale(flight, goal.rotation, goal.scale, v3_splat(0), &found) &&
        !flight_sweep(flight, translation, 1, &found)) {
        advance(flight, translation, 1, 1);
        flight->transform = goal;
        flight->state->position_error = v3_splat(0);
        remember_contacts(flight);
        return true;
    }
    flight->angular_velocity = v3_splat(0);
    advance(flight, translation, 1, found.fraction);
    handle_hit(flight, &found);
    fly_on(flight);
    return false;
}
