// A world's life, its settings and its errors.
#include "world/world.h"

#include "simd/exact.h"
#include "world/def_checks.h"
#include "world/history/body_rows.h"

#include <stdarg.h>
#include <stdio.h>

#define TEXT_OF(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT_OF(major) "." TEXT_OF(minor) "." TEXT_OF(patch)

static const float MIN_RATE = 1, MAX_RATE = 1e4F;
enum { MAX_SUBSTEPS = 64, MAX_CATCH_UP = 100000 };

// One allocation holds both.
typedef struct WorldMemory {
    thud_world world;
    LastError last_error;
} WorldMemory;

const char *thud_version(void) { return VERSION_TEXT(THUD_VERSION_MAJOR, THUD_VERSION_MINOR, THUD_VERSION_PATCH); }

thud_world_def thud_world_defaults(void) {
    return (thud_world_def){.gravity = {0, -9.81F, 0},
                            .rate = 60,
                            .substeps = 4,
                            .max_catch_up = 8,
                            .events = THUD_EVENTS_DEFAULT,
                            .threads = 1,
                            .sleep = true,
                            .tag = DEF_TAG};
}

static bool check_simd(thud_simd simd, thud_error *error) {
    const char *name = thud_simd_name(simd);
    if (!name) return refuse(error, THUD_ERROR_ARGUMENT, "simd is %d, which names no instruction set", (int)simd);
    return thud_simd_supported(simd) ||
           refuse(error, THUD_ERROR_SYSTEM, "simd is %s, which this processor lacks", name);
}

static bool check_world_def(const thud_world_def *def, thud_error *error) {
    return check_tag(def->tag, "thud_world_defaults", error) && check_event_kinds(def->events, "events", error) &&
           check_vector(def->gravity, MAX_GRAVITY, "gravity", error) &&
           check_range(def->rate, MIN_RATE, MAX_RATE, "rate", error) &&
           check_range((float)def->substeps, 1, MAX_SUBSTEPS, "substeps", error) &&
           check_range((float)def->max_catch_up, 1, MAX_CATCH_UP, "max_catch_up", error) &&
           check_range((float)def->threads, 1, THUD_MAX_THREADS, "threads", error) && check_simd(def->simd, error) &&
           allocator_check(&def->allocator, error);
}

void world_init_modules(thud_world *world, Allocator *allocator, Tasks *tasks, thud_simd simd) {
    space_init(&world->space, allocator, tasks, simd);
    dynamics_init(&world->dynamics);
}

void world_release_modules(thud_world *world) {
    Allocator *allocator = world->space.allocator;
    ARRAY_RELEASE(allocator, world->disabled);
    ARRAY_RELEASE(allocator, world->exposures);
    ARRAY_RELEASE(allocator, world->water_forces);
    queue_release(&world->queue, allocator);
    vehicles_release(&world->vehicles, allocator);
    dynamics_release(&world->dynamics, allocator);
    characters_release(&world->characters, allocator);
    motion_release(&world->motion, allocator);
    space_release(&world->space);
}

static thud_world *make_world(const thud_world_def *def, thud_error *error) {
    if (!check_world_def(def, error)) return NULL;
    thud_simd simd = def->simd == THUD_SIMD_AUTO ? simd_widest() : def->simd;
    if (!check_exact_arithmetic(simd, error)) return NULL;
    Allocator allocator = allocator_from(&def->allocator);
    WorldMemory *memory = allocate_bytes(&allocator, sizeof *memory);
    if (!memory) {
        refuse_memory(error, "the world");
        return NULL;
    }
    memset(memory, 0, sizeof *memory);
    thud_world *world = &memory->world;
    world->allocator = allocator;
    world->settings = (Settings){
        .step = {1 / def->rate, def->gravity}, .rate = def->rate, .substeps = def->substeps, .sleep = def->sleep};
    world->clock = (Clock){.blend = 1, .max_catch_up = def->max_catch_up};
    world->history.version_size = body_version_size(world);
    world->scene_id = def->scene_id;
    world->before_step = def->before_step;
    world->step_context = def->step_context;
    world->last_error = &memory->last_error;
    memory->last_error.listener = def->on_error;
    memory->last_error.context = def->error_context;
    world_init_modules(world, &world->allocator, tasks_create(&world->allocator, def->threads, def->jobs, error), simd);
    world->space.reports.kinds = def->events;
    if (world->space.tasks) return world;
    thud_world_destroy(world);
    return NULL;
}

thud_world *thud_world_create(const thud_world_def *def, thud_error *error) {
    thud_world_def defaults = thud_world_defaults();
    FloatMode mode = float_mode_enter();
    thud_world *world = make_world(def ? def : &defaults, error);
    float_mode_leave(mode);
    return world;
}

void thud_world_destroy(thud_world *world) {
    if (!world || !world_may_step(world, "thud_world_destroy")) return;
    tasks_destroy(&world->allocator, world->space.tasks);
    history_release(&world->history, &world->allocator);
    world_release_modules(world);
    Allocator allocator = world->allocator;
    release_bytes(&allocator, world, sizeof(WorldMemory));
}

thud_result world_fail(const thud_world *world, const thud_error *error) {
    if (!world) return error->code;
    LastError *last = world->last_error;
    spin_lock(&last->lock);
    last->error = *error;
    spin_unlock(&last->lock);
    if (last->listener) last->listener(last->context, error);
    return error->code;
}

thud_result world_refuse(const thud_world *world, thud_result code, const char *format, ...) {
    thud_error error = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    return world_fail(world, &error);
}

thud_error thud_world_error(const thud_world *world) {
    if (!world) return (thud_error){THUD_ERROR_ARGUMENT, "world is NULL"};
    spin_lock(&world->last_error->lock);
    thud_error error = world->last_error->error;
    spin_unlock(&world->last_error->lock);
    return error;
}

bool world_may_step(const thud_world *world, const char *call) {
    if (world && world->in_before_step)
        world_refuse(world, THUD_ERROR_ARGUMENT, "%s cannot be called from before_step", call);
    return world && !world->in_before_step;
}

thud_vec3 thud_world_gravity(const thud_world *world) { return world ? world->settings.step.gravity : v3_splat(0); }

thud_result thud_world_set_gravity(thud_world *world, thud_vec3 gravity) {
    thud_error error;
    if (!check_given(world, "world", &error) || !check_vector(gravity, MAX_GRAVITY, "gravity", &error))
        return world_fail(world, &error);
    if (v3_equal(gravity, world->settings.step.gravity)) return THUD_OK;
    world->settings.step.gravity = gravity;
    StepContext sim = world_simulation(world);
    dynamics_wake_all(&sim);
    return THUD_OK;
}

thud_stats thud_world_stats(const thud_world *world) {
    if (!world) return (thud_stats){0};
    return (thud_stats){.simd = world->space.simd,
                        .threads = tasks_worker_count(world->space.tasks),
                        .bodies = world->space.living,
                        .awake = world->dynamics.awake.count,
                        .joints = world->dynamics.joint_count,
                        .contacts = world->dynamics.work.contacts_solved,
                        .bytes = world->allocator.bytes};
}
