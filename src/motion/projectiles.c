// Projectiles fly on the workers, in batches, and change only themselves there. All that touches the rest of the space
// is done afterwards in the order of the list, so the number of threads cannot show in the result.
#include "motion/projectiles.h"

#include "motion/flight.h"
#include "motion/rest.h"

enum { BATCH_FLIGHTS = 64, BATCH_NOTES = 2 * BATCH_FLIGHTS, FLIGHTS_AHEAD = 6 };

// A box holds this many steps of flight, so that the broad phase seldom hears of a projectile, but at most
// MAX_BOX_LEAD metres of it.
static const float BOX_LEAD_STEPS = 8, MAX_BOX_LEAD = 4;
// Metres of room round the box. It also bounds what a projectile at rest counts as near.
static const float FLIGHT_BOX_ROOM = 0.05F;
// Metres in a step. A slower body could be missed only where it has just left, and by less than this.
static const float MIN_TRAIL = 0.02F;

// What is left to do for a projectile when the workers are done.
enum { CHORE_FLY = 1, CHORE_BOX = 2, CHORE_REST = 4, CHORE_RUNAWAY = 8 };

struct FlightBatch {
    uint8_t chores[BATCH_FLIGHTS];
    uint8_t note_ends[BATCH_FLIGHTS];
    FlightNote notes[BATCH_NOTES];
};

typedef struct Volley {
    Traffic traffic;
    Motion *motion;
    bool level_changed;
} Volley;

void projectiles_release(Motion *motion, Allocator *allocator) {
    ARRAY_RELEASE(allocator, motion->projectiles);
    ARRAY_RELEASE(allocator, motion->courses);
    ARRAY_RELEASE(allocator, motion->batches);
}

void projectile_wake(Projectile *projectile, Body *body) {
    projectile->calm_steps = 0;
    body->flags |= BODY_AWAKE;
}

void projectile_drop_course(Motion *motion, const Space *space, Projectile *projectile) {
    if (projectile->course == NO_INDEX) return;
    Move *course = &motion->courses.items[projectile->course];
    *course = motion->courses.items[--motion->courses.count];
    projectile_of(motion, space, course->body)->course = projectile->course;
    projectile->course = NO_INDEX;
}

// Writes a finished flight into its body, and gives the chores that are left.
static uint32_t land(const Flight *flight, Body *body) {
    Projectile *projectile = flight->state;
    body->previous = body->transform;
    if (!v3_within(flight->place.position, THUD_MAX_COORDINATE)) {
        body->velocity = body->angular_velocity = v3_splat(0);
        return CHORE_RUNAWAY | CHORE_REST;
    }
    bool calm = v3_is_zero(flight->velocity) && v3_is_zero(flight->spin) && projectile->course == NO_INDEX &&
                transform_equal(&flight->place, &body->transform);
    body_set_transform(body, &flight->place);
    body->velocity = flight->velocity;
    body->angular_velocity = flight->spin;
    bool was_calm = projectile->calm_steps > 0;
    projectile->calm_steps = calm;
    Aabb needed = {v3_add(flight->extent.min, body->transform.position),
                   v3_add(flight->extent.max, body->transform.position)};
    return (calm && was_calm ? CHORE_REST : 0) | (aabb_contains(&body->bounds, &needed) ? 0 : CHORE_BOX);
}

static bool keeps_resting(const Volley *volley, Projectile *projectile) {
    if (!projectile_rests(projectile)) return false;
    if (rest_goes_on(&volley->traffic, projectile, volley->level_changed)) return true;
    projectile_wake(projectile, space_body(volley->traffic.space, projectile->body));
    return false;
}

static uint32_t fly_on_worker(const Volley *volley, Projectile *projectile, FlightNotes *notes) {
    if (keeps_resting(volley, projectile)) return 0;
    if (projectile->course != NO_INDEX) return CHORE_FLY;
    Body *body = space_body(volley->traffic.space, projectile->body);
    Projectile before = *projectile;
    uint32_t noted = notes->count;
    Flight flight;
    flight.space = NULL;
    flight.notes = notes;
    flight_start(&flight, &volley->traffic, body, projectile);
    flight_fly(&flight);
    if (!flight.given_up) return land(&flight, body);
    *projectile = before;
    notes->count = noted;
    return CHORE_FLY;
}

// From the byte `first` on.
ALWAYS_INLINE void fetch_later_body(const Volley *volley, uint32_t index, uint32_t end, size_t first) {
    if (index + FLIGHTS_AHEAD >= end) return;
    const Projectile *later = &volley->motion->projectiles.items[index + FLIGHTS_AHEAD];
    prefetch_bytes(space_body(volley->traffic.space, later->body), first, sizeof(Body) - 1, false);
}

static void fly_batch(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Volley *volley = context;
    (void)worker;
    FlightBatch *batch = &volley->motion->batches.items[begin / BATCH_FLIGHTS];
    FlightNotes notes = {batch->notes, 0, BATCH_NOTES};
    for (uint32_t i = begin; i < end; i++) {
        fetch_later_body(volley, i, end, 0);
        batch->chores[i - begin] = (uint8_t)fly_on_worker(volley, &volley->motion->projectiles.items[i], &notes);
        batch->note_ends[i - begin] = (uint8_t)notes.count;
    }
}

static uint32_t follow_course(const Volley *volley, Space *space, Flight *flight, Body *body) {
    Projectile *projectile = flight->state;
    Move *course = &volley->motion->courses.items[projectile->course];
    bool unhindered = flight_follow(flight, course);
    course->elapsed += (double)volley->traffic.step->seconds;
    uint32_t chores = land(flight, body);
    bool stopped = !unhindered || (chores & CHORE_RUNAWAY);
    if (!stopped && !move_is_over(course, course->elapsed)) return chores;
    projectile_drop_course(volley->motion, space, projectile);
    if (stopped) return chores;
    body->velocity = body->angular_velocity = v3_splat(0);
    report_body_event(space, THUD_EVENT_ARRIVED, projectile->body);
    return chores;
}

static uint32_t fly_in_turn(const Volley *volley, Space *space, Projectile *projectile) {
    Body *body = space_body(space, projectile->body);
    Flight flight;
    flight.space = space;
    flight.notes = NULL;
    flight_start(&flight, &volley->traffic, body, projectile);
    if (projectile->course != NO_INDEX) return follow_course(volley, space, &flight, body);
    flight_fly(&flight);
    return land(&flight, body);
}

static void fit_box(Space *space, const Step *step, uint32_t index) {
    const Body *body = space_body(space, index);
    Vec3 lead = v3_scale(body->velocity, BOX_LEAD_STEPS * step->seconds);
    float length = v3_length(lead);
    if (length > MAX_BOX_LEAD) lead = v3_scale(lead, MAX_BOX_LEAD / length);
    space_set_box(space, index,
                  aabb_expanded(aabb_swept(shape_bounds(&body->shape, &body->transform), lead), FLIGHT_BOX_ROOM));
}

// The last leg of a path that was bent by hits.
static void report_last_leg(Space *space, uint32_t index) {
    const PathSegments *legs = &space->reports.segments;
    if (legs->count == 0) return;
    PathSegment last = legs->items[legs->count - 1];
    if (last.body.id == space_handle(space, index).id)
        report_path_segment(space, index, last.to, space_body(space, index)->transform.position, last.end, 1);
}

static void do_chores(const Volley *volley, Space *space, Projectile *projectile, uint32_t chores) {
    if (chores & CHORE_FLY) chores = fly_in_turn(volley, space, projectile);
    report_last_leg(space, projectile->body);
    if (chores & (CHORE_BOX | CHORE_REST)) fit_box(space, volley->traffic.step, projectile->body);
    if (chores & CHORE_RUNAWAY) report_body_event(space, THUD_EVENT_RUNAWAY, projectile->body);
    if ((chores & CHORE_REST) && rest_begin(&volley->traffic, projectile)) {
        projectile->calm_steps = CALM_STEPS;
        space_body(space, projectile->body)->flags &= ~(uint32_t)BODY_AWAKE;
    }
}

// A dynamic body's box looks ahead to its next step, but projectiles meet it on the way that it has just come.
static bool cover_trails(void *context, const uint32_t *bodies, uint32_t count) {
    Space *space = context;
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = space_body(space, bodies[i]);
        if (v3_within(v3_sub(body->transform.position, body->previous.position), MIN_TRAIL)) continue;
        Aabb trail = shape_bounds(&body->shape, &body->previous);
        if (!aabb_contains(&body->bounds, &trail)) space_set_box(space, bodies[i], aabb_union(body->bounds, trail));
    }
    return true;
}

void projectiles_step(Motion *motion, Space *space, const Step *step) {
    uint32_t count = motion->projectiles.count;
    bool level_changed =
        motion->static_version != space->static_version || memcmp(&motion->gravity, &step->gravity, sizeof(Vec3)) != 0;
    Volley volley = {{space, motion, step}, motion, level_changed};
    motion->static_version = space->static_version;
    motion->gravity = step->gravity;

    if (count == 0) return;
    space_visit_box(space, IN_AWAKE, aabb_from_centre(v3_splat(0), v3_splat(PLANE_REACH)), cover_trails, space);

    // Without memory for the batches, each flies in turn, to the same result.
    bool batched = ARRAY_RESERVE(space->allocator, motion->batches, (count + BATCH_FLIGHTS - 1) / BATCH_FLIGHTS);
    if (batched) tasks_for(space->tasks, count, BATCH_FLIGHTS, fly_batch, &volley);
    for (uint32_t i = 0; i < count; i++) {
        Projectile *projectile = &motion->projectiles.items[i];
        fetch_later_body(&volley, i, count, offsetof(Body, flags));
        if (!batched) {
            if (!keeps_resting(&volley, projectile)) do_chores(&volley, space, projectile, CHORE_FLY);
            continue;
        }
        const FlightBatch *batch = &motion->batches.items[i / BATCH_FLIGHTS];
        uint32_t seat = i % BATCH_FLIGHTS, first = seat ? batch->note_ends[seat - 1] : 0;
        for (uint32_t k = first; k < batch->note_ends[seat]; k++) flight_report(space, &batch->notes[k]);
        if (batch->chores[seat] || batch->note_ends[seat] > first)
            do_chores(&volley, space, projectile, batch->chores[seat]);
    }
}
