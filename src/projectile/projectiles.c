// Projectiles fly on the workers, in batches, and change only themselves there. All that touches the rest of the space
// is done afterwards in the order of the list, so the number of threads cannot show in the result.
#include "projectile/projectiles.h"
#include "projectile/integrate.h"
#include "projectile/sleep.h"

enum { BATCH_FLIGHTS = 64, BATCH_REPORTS = 2 * BATCH_FLIGHTS, FLIGHTS_AHEAD = 6 };

// A box holds this many steps of flight, so that the broad phase seldom hears of a projectile, but at most
// MAX_BOX_LEAD metres of it.
static const float BOX_LEAD_STEPS = 8, MAX_BOX_LEAD = 4;
// Metres of margin round the box. It also bounds what a sleeping projectile counts as near.
static const float FLIGHT_BOUNDS_MARGIN = 0.05F;
// Metres in a step. A slower body could be missed only where it has just left, and by less than this.
static const float MIN_TRAIL = 0.02F;

// What is left to do for a projectile when the workers are done.
enum { PENDING_FLIGHT = 1, PENDING_BOUNDS = 2, PENDING_SLEEP = 4, PENDING_RUNAWAY = 8 };

struct FlightBatch {
    uint8_t pending[BATCH_FLIGHTS];
    uint8_t report_ends[BATCH_FLIGHTS];
    FlightReport reports[BATCH_REPORTS];
};

typedef struct ProjectileJob {
    StepMotion motion;
    Projectiles *projectiles;
    bool level_changed;
} ProjectileJob;

void projectiles_release(Projectiles *projectiles, Allocator *allocator) {
    ARRAY_RELEASE(allocator, projectiles->all);
    ARRAY_RELEASE(allocator, projectiles->moves);
    ARRAY_RELEASE(allocator, projectiles->pushes);
    ARRAY_RELEASE(allocator, projectiles->batches);
}

void projectile_wake(Projectile *projectile, Body *body) {
    projectile->still_steps = 0;
    body->flags |= BODY_AWAKE;
}

void projectile_drop_move(Projectiles *projectiles, const Space *space, Projectile *projectile) {
    if (projectile->move == NO_INDEX) return;
    Move *move = &projectiles->moves.items[projectile->move];
    *move = projectiles->moves.items[--projectiles->moves.count];
    projectile_of(projectiles, space, move->body)->move = projectile->move;
    projectile->move = NO_INDEX;
}

// Writes a finished flight into its body, and gives the work that is left.
static uint32_t store_flight(const Flight *flight, Body *body) {
    Projectile *projectile = flight->state;
    body->previous = body->transform;
    if (!v3_within(flight->transform.position, THUD_MAX_COORDINATE)) {
        body->velocity = body->angular_velocity = v3_splat(0);
        return PENDING_RUNAWAY | PENDING_SLEEP;
    }
    bool still = v3_is_zero(flight->velocity) && v3_is_zero(flight->angular_velocity) && projectile->move == NO_INDEX &&
                 transform_equal(&flight->transform, &body->transform);
    body_set_transform(body, &flight->transform);
    body->velocity = flight->velocity;
    body->angular_velocity = flight->angular_velocity;
    bool was_still = projectile->still_steps > 0;
    projectile->still_steps = still;
    Aabb needed = {v3_add(flight->extent.min, body->transform.position),
                   v3_add(flight->extent.max, body->transform.position)};
    return (still && was_still ? PENDING_SLEEP : 0) | (aabb_contains(&body->bounds, &needed) ? 0 : PENDING_BOUNDS);
}

static bool keeps_sleeping(const ProjectileJob *job, Projectile *projectile) {
    if (!projectile_sleeps(projectile)) return false;
    if (projectile_stays_asleep(&job->motion, projectile, job->level_changed)) return true;
    projectile_wake(projectile, space_body(job->motion.space, projectile->body));
    return false;
}

static uint32_t fly_on_worker(const ProjectileJob *job, Projectile *projectile, FlightReports *reports) {
    if (keeps_sleeping(job, projectile)) return 0;
    if (projectile->move != NO_INDEX) return PENDING_FLIGHT;
    Body *body = space_body(job->motion.space, projectile->body);
    Projectile before = *projectile;
    uint32_t reported = reports->count;
    Flight flight;
    flight.space = NULL;
    flight.pushes = NULL;
    flight.reports = reports;
    flight_start(&flight, &job->motion, body, projectile);
    flight_fly(&flight);
    if (!flight.given_up) return store_flight(&flight, body);
    *projectile = before;
    reports->count = reported;
    return PENDING_FLIGHT;
}

// From the byte `first` on.
ALWAYS_INLINE void fetch_later_body(const ProjectileJob *job, uint32_t index, uint32_t end, size_t first) {
    if (index + FLIGHTS_AHEAD >= end) return;
    const Projectile *later = &job->projectiles->all.items[index + FLIGHTS_AHEAD];
    prefetch_bytes(space_body(job->motion.space, later->body), first, sizeof(Body) - 1, false);
}

static void fly_batch(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const ProjectileJob *job = context;
    (void)worker;
    FlightBatch *batch = &job->projectiles->batches.items[begin / BATCH_FLIGHTS];
    FlightReports reports = {batch->reports, 0, BATCH_REPORTS};
    for (uint32_t i = begin; i < end; i++) {
        fetch_later_body(job, i, end, 0);
        batch->pending[i - begin] = (uint8_t)fly_on_worker(job, &job->projectiles->all.items[i], &reports);
        batch->report_ends[i - begin] = (uint8_t)reports.count;
    }
}

static uint32_t follow_move(const ProjectileJob *job, Space *space, Flight *flight, Body *body) {
    Projectile *projectile = flight->state;
    Move *move = &job->projectiles->moves.items[projectile->move];
    bool unhindered = flight_follow(flight, move);
    move->elapsed += (double)job->motion.step->seconds;
    uint32_t pending = store_flight(flight, body);
    bool stopped = !unhindered || (pending & PENDING_RUNAWAY);
    if (!stopped && !move_is_over(move, move->elapsed)) return pending;
    bool silent = move->flags & MOVE_SILENT;
    projectile_drop_move(job->projectiles, space, projectile);
    if (stopped) return pending;
    body->velocity = body->angular_velocity = v3_splat(0);
    if (!silent) report_body_event(space, THUD_EVENT_ARRIVED, projectile->body);
    return pending;
}

// One flight in turn, all that the batches hold, and each projectile's last segment or event.
static size_t reports_to_come(const Projectiles *projectiles) {
    return MAX_FLIGHT_REPORTS + BATCH_REPORTS + (size_t)projectiles->all.count * (BATCH_REPORTS / BATCH_FLIGHTS + 1);
}

size_t projectiles_report_room(const Projectiles *projectiles) {
    return projectiles->all.count ? 2 * reports_to_come(projectiles) : 0;
}

static bool reserve_flight_reports(const Projectiles *projectiles, Space *space) {
    size_t most = reports_to_come(projectiles);
    return reports_reserve(space, space_may_want(space, THUD_EVENT_IMPACT) ? most : 0, most, most);
}

static uint32_t fly_in_turn(const ProjectileJob *job, Space *space, Projectile *projectile) {
    Body *body = space_body(space, projectile->body);
    if (!reserve_flight_reports(job->projectiles, space)) {
        // It loses this step's flight rather than its events.
        space->out_of_memory = true;
        body->previous = body->transform;
        return 0;
    }

    Flight flight;
    flight.space = space;
    flight.pushes = &job->projectiles->pushes;
    flight.reports = NULL;
    flight_start(&flight, &job->motion, body, projectile);
    if (projectile->move != NO_INDEX) return follow_move(job, space, &flight, body);
    flight_fly(&flight);
    return store_flight(&flight, body);
}

static void fit_box(Space *space, const Step *step, uint32_t index) {
    const Body *body = space_body(space, index);
    Vec3 lead = v3_scale(body->velocity, BOX_LEAD_STEPS * step->seconds);
    float length = v3_length(lead);
    if (length > MAX_BOX_LEAD) lead = v3_scale(lead, MAX_BOX_LEAD / length);
    space_set_box(space, index,
                  aabb_expanded(aabb_swept(shape_bounds(&body->shape, &body->transform), lead), FLIGHT_BOUNDS_MARGIN));
}

// The last segment of a path that was bent by hits.
static void report_last_segment(Space *space, uint32_t index) {
    const PathSegments *segments = &space->reports.segments;
    if (segments->count == 0) return;
    PathSegment last = segments->items[segments->count - 1];
    if (last.body.id == space_handle(space, index).id)
        report_path_segment(space, index, last.to, space_body(space, index)->transform.position, last.end, 1);
}

static void finish_pending(const ProjectileJob *job, Space *space, Projectile *projectile, uint32_t pending) {
    if (pending & PENDING_FLIGHT) pending = fly_in_turn(job, space, projectile);
    report_last_segment(space, projectile->body);
    if (pending & (PENDING_BOUNDS | PENDING_SLEEP)) fit_box(space, job->motion.step, projectile->body);
    if (pending & PENDING_RUNAWAY) report_body_event(space, THUD_EVENT_RUNAWAY, projectile->body);
    if ((pending & PENDING_SLEEP) && projectile_try_sleep(&job->motion, projectile)) {
        projectile->still_steps = STEPS_TO_SLEEP;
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

void projectiles_prepare_shift(Projectiles *projectiles, const Space *space, const Step *step) {
    ProjectileJob job = {{space, NULL, step}, projectiles, true};
    for (uint32_t i = 0; i < projectiles->all.count; i++) keeps_sleeping(&job, &projectiles->all.items[i]);
    projectiles->gravity = step->gravity;
}

void projectiles_shift(Projectiles *projectiles, Space *space, Vec3 offset) {
    StepMotion motion = {space, NULL, &(Step){.gravity = projectiles->gravity}};
    for (uint32_t i = 0; i < projectiles->moves.count; i++) move_shift(&projectiles->moves.items[i], offset);
    for (uint32_t i = 0; i < projectiles->all.count; i++) {
        Projectile *projectile = &projectiles->all.items[i];
        projectile->position_error = v3_splat(0);
        if (projectile_sleeps(projectile) && !projectile_try_sleep(&motion, projectile))
            projectile_wake(projectile, space_body(space, projectile->body));
    }
}

void projectiles_step(Projectiles *projectiles, const Kinematics *kinematics, Space *space, const Step *step) {
    uint32_t count = projectiles->all.count;
    bool level_changed = projectiles->static_version != space->static_version ||
                         memcmp(&projectiles->gravity, &step->gravity, sizeof(Vec3)) != 0;
    ProjectileJob job = {{space, kinematics, step}, projectiles, level_changed};
    projectiles->static_version = space->static_version;
    projectiles->gravity = step->gravity;

    if (count == 0) return;
    space_visit_box(space, IN_AWAKE, aabb_from_centre(v3_splat(0), v3_splat(PLANE_REACH)), cover_trails, space);

    // Without memory for the batches, each flies in turn, to the same result.
    bool batched = ARRAY_RESERVE(space->allocator, projectiles->batches, (count + BATCH_FLIGHTS - 1) / BATCH_FLIGHTS);
    if (batched) tasks_for(space->tasks, count, BATCH_FLIGHTS, fly_batch, &job);
    for (uint32_t i = 0; i < count; i++) {
        Projectile *projectile = &projectiles->all.items[i];
        fetch_later_body(&job, i, count, offsetof(Body, flags));
        if (!batched) {
            if (!keeps_sleeping(&job, projectile)) finish_pending(&job, space, projectile, PENDING_FLIGHT);
            continue;
        }
        const FlightBatch *batch = &projectiles->batches.items[i / BATCH_FLIGHTS];
        uint32_t seat = i % BATCH_FLIGHTS, first = seat ? batch->report_ends[seat - 1] : 0;
        for (uint32_t k = first; k < batch->report_ends[seat]; k++) flight_report(space, &batch->reports[k]);
        if (batch->pending[seat] || batch->report_ends[seat] > first)
            finish_pending(&job, space, projectile, batch->pending[seat]);
    }
}
