// The order of a step, and the clock that runs steps.
#include "vehicle/step.h"
#include "base/threads.h"
#include "dynamics/state/upkeep.h"
#include "projectile/pushes.h"
#include "world/forces/forces.h"

typedef enum Stage {
    STAGE_COLLIDE,
    STAGE_PLAN,
    STAGE_SOLVE,
    STAGE_SWEEP,
    STAGE_SETTLE,
    STAGE_CHARACTERS,
    STAGE_PROJECTILES,
    STAGE_EVENTS,
    STAGE_COUNT
} Stage;

static const char *const STAGE_NAMES[STAGE_COUNT] = {"collide", "plan",       "solve",       "sweep",
                                                     "settle",  "characters", "projectiles", "events"};

// The fraction of a step by which frame times that add up to one may fall short through rounding.
static const double STEP_ROUNDING = 1e-5;

static void end_stage(Timing *timing, Stage stage) {
    if (!timing->on) return;
    double now = wall_clock_seconds();
    timing->seconds[stage] = now - timing->mark;
    timing->mark = now;
}

// Marks all that moves but dynamic bodies. Before a step too, since one in which a body rests ends its interpolation.
static void mark_moving_bodies(thud_world *world) {
    Space *space = &world->space;
    const Motion *motion = &world->motion;
    for (uint32_t i = 0; i < motion->kinematics.moving; i++)
        pose_changes_mark(&space->pose_changes, motion->kinematics.moves.items[i].body);
    for (uint32_t i = 0; i < motion->projectiles.all.count; i++)
        if (!projectile_sleeps(&motion->projectiles.all.items[i]))
            pose_changes_mark(&space->pose_changes, motion->projectiles.all.items[i].body);
    for (uint32_t i = 0; i < world->characters.all.count; i++)
        pose_changes_mark(&space->pose_changes, world->characters.all.items[i].body);
    for (uint32_t i = 0; i < world->queue.sensors.moving.count; i++) {
        uint32_t index = world->queue.sensors.moving.items[i].body;
        if (!transform_equal(&space_body(space, index)->previous, &space_body(space, index)->transform))
            pose_changes_mark(&space->pose_changes, index);
    }
}

static void move_sensors(thud_world *world) {
    Space *space = &world->space;
    const MovingSensors *moving = &world->queue.sensors.moving;
    for (uint32_t i = 0; i < moving->count; i++)
        if (moving_sensor_follow(&moving->items[i], space)) sensors_notice(&world->queue, space, moving->items[i].body);
    for (uint32_t i = 0; i < space->rules.volumes.count; i++) {
        const Body *body = space_body(space, space->rules.volumes.items[i].body);
        Vec3 back = v3_sub(body->previous.position, body->transform.position);
        if (!transform_equal(&body->previous, &body->transform) && !(body->flags & BODY_DISABLED))
            world_wake_within(world, aabb_swept(body->bounds, back));
    }
}

// A contact may wake a vehicle, whose wheels may wake what they stand on, which has contacts of its own.
static bool find_contacts(thud_world *world, const StepContext *sim) {
    Vehicles *vehicles = &world->vehicles;
    if (!vehicles->all.count) return dynamics_collide(sim);
    if (!vehicles_begin_step(vehicles, &world->allocator)) return false;
    vehicles_cast(vehicles, sim->space, &sim->step);
    do {
        if (!dynamics_collide(sim)) return false;
        vehicles_cast(vehicles, sim->space, &sim->step);
    } while (sim->space->wake_requests.count);
    return true;
}

// The most that a step can report, so that nothing is lost once bodies have moved. A projectile that hits more than its
// share, and the sensors, see to their own.
static bool reserve_reports(thud_world *world) {
    Space *space = &world->space;
    const Dynamics *dynamics = &world->dynamics;
    size_t characters = world->characters.all.count, projectiles = world->motion.projectiles.all.count;
    size_t flights = projectiles_report_room(&world->motion.projectiles);
    size_t touches = characters * MAX_CHARACTER_CONTACTS + flights;
    size_t impacts = space_may_want(space, THUD_EVENT_IMPACT) ? dynamics->contacts.count + touches : 0;
    // A pair begins, stays or ends; a joint breaks; a body is crushed or arrives, and runs away.
    size_t movers = dynamics->awake.count + world->motion.kinematics.moving + characters + projectiles;
    size_t events = (size_t)dynamics->pairs.count + dynamics->joint_count + 2 * movers + impacts;
    size_t segments = characters + flights + (space->broad.occupied & IN_SENSORS ? movers : 0);
    return reports_reserve(space, events, touches + (characters ? dynamics->pairs.count : 0), segments);
}

static bool add_forces(thud_world *world) {
    return apply_ambients(world) &&
           (!world->vehicles.all.count || vehicles_add_rows(&world->vehicles, &world->space, &world->settings.step));
}

static thud_result refuse_step(const thud_world *world) {
    return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for contacts and events, so the step did not run");
}

static thud_result run_stages(thud_world *world) {
    Space *space = &world->space;
    const Step *step = &world->settings.step;
    Timing *timing = &world->timing;
    StepContext sim = world_simulation(world);
    if (timing->on) timing->mark = wall_clock_seconds();

    space->step_seconds = step->seconds;
    space->rows.count = space->proxies.count = 0;
    mark_moving_bodies(world);
    if (!reserve_reports(world)) return refuse_step(world);
    kinematics_plan(&world->motion.kinematics, space, step);
    bool ready = characters_prepare(&world->characters, space, step) &&
                 projectiles_prepare(&world->motion.projectiles, space, step) && find_contacts(world, &sim);
    end_stage(timing, STAGE_COLLIDE);
    if (!ready || !add_forces(world) || !reserve_reports(world) || !dynamics_plan(&sim)) {
        dynamics_end_step(&sim);
        characters_cancel(&world->characters, space);
        return refuse_step(world);
    }
    end_stage(timing, STAGE_PLAN);
    dynamics_solve(&sim);
    end_stage(timing, STAGE_SOLVE);
    dynamics_ccd(&sim);
    end_stage(timing, STAGE_SWEEP);
    dynamics_finalize(&sim);
    vehicles_finish(&world->vehicles, space, step);
    kinematics_commit(&world->motion.kinematics, space, step);
    end_stage(timing, STAGE_SETTLE);
    characters_read_solver(&world->characters, space, step);
    characters_step(&world->characters, space, step);
    end_stage(timing, STAGE_CHARACTERS);
    projectiles_read_solver(&world->motion.projectiles, space, step);
    projectiles_step(&world->motion.projectiles, &world->motion.kinematics, space, step);
    dynamics_wake_requested(&sim);
    end_stage(timing, STAGE_PROJECTILES);
    move_sensors(world);
    sensors_step(&world->queue, space, &world->motion, step);
    dynamics_compact(&world->dynamics, space);
    space->steps++;
    queue_collect(&world->queue, space);
    end_stage(timing, STAGE_EVENTS);

    if (!space->out_of_memory) return THUD_OK;
    space->out_of_memory = false;
    return world_refuse(world, THUD_ERROR_MEMORY,
                        "out of memory in a step, which ran: some of its events, or moves of characters and "
                        "projectiles, come in the next");
}

static thud_result run_step(thud_world *world) {
    if (world->before_step) {
        world->in_before_step = true;
        world->before_step(world->step_context, world);
        world->in_before_step = false;
    }
    FloatMode mode = float_mode_enter();
    thud_result result = run_stages(world);
    float_mode_leave(mode);
    return result;
}

static void begin_frame(thud_world *world) {
    queue_begin_frame(&world->queue);
    characters_begin_frame(&world->characters);
}

static void end_frame(thud_world *world) {
    mark_moving_bodies(world);
    pose_changes_end_frame(&world->space.pose_changes);
}

thud_result thud_world_step(thud_world *world) {
    if (!world_may_step(world, "thud_world_step")) return THUD_ERROR_ARGUMENT;
    begin_frame(world);
    world->clock.blend = 1;
    thud_result result = run_step(world);
    end_frame(world);
    return result;
}

thud_result thud_world_advance(thud_world *world, double seconds) {
    if (!world_may_step(world, "thud_world_advance")) return THUD_ERROR_ARGUMENT;
    if (!(seconds >= 0 && seconds <= DBL_MAX))
        return world_refuse(world, THUD_ERROR_ARGUMENT, "seconds is %g, but must be finite and not negative", seconds);
    Clock *clock = &world->clock;
    double rate = (double)world->settings.rate, most = clock->max_catch_up + 1;
    double owed = (clock->owed + (seconds < most / rate ? seconds : most / rate)) * rate,
           due = floor(owed + STEP_ROUNDING);
    thud_result result = THUD_OK;
    begin_frame(world);
    for (uint32_t i = 0; i < min_u32((uint32_t)due, clock->max_catch_up) && result == THUD_OK; i++)
        result = run_step(world);
    end_frame(world);
    clock->owed = (owed - due) / rate;
    clock->blend = clamp_f((float)(owed - due), 0, 1);
    return result;
}

uint64_t thud_world_step_count(const thud_world *world) { return world ? world->space.steps : 0; }
float thud_world_step_seconds(const thud_world *world) { return world ? world->settings.step.seconds : 0; }
float thud_world_blend(const thud_world *world) { return world ? world->clock.blend : 0; }

thud_result thud_world_set_timing(thud_world *world, bool on) {
    if (!world) return THUD_ERROR_ARGUMENT;
    world->timing = (Timing){.on = on};
    return THUD_OK;
}

size_t thud_world_stages(const thud_world *world, thud_stage *stages, size_t capacity) {
    if (!world) return 0;
    for (size_t i = 0; stages && i < capacity && i < STAGE_COUNT; i++)
        stages[i] = (thud_stage){STAGE_NAMES[i], world->timing.seconds[i]};
    return STAGE_COUNT;
}
