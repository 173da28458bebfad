// The state of the settings and the event queue, and the list of all modules.
#include "world/state.h"

#include "character/state.h"
#include "dynamics/state/state.h"
#include "kinematic/state.h"
#include "projectile/state.h"
#include "space/event_fields.h"

// clang-format off
_Static_assert(sizeof(thud_event) == 112, "EVENT_FIELDS must name every member of thud_event");
static const Field EVENT_FIELDS[] = {
    FIELDS_IN(thud_event, EVENT_LIST) UNHASHED_FIELD(thud_event, step, "step")
    FIELD_OF(thud_event, kind, "kind", FIELD_U32, 0)};

DEFINE_FIELDS(TOUCHING_FIELDS, TouchRecord, TOUCH_RECORD_LIST);

#define DEPARTED_LIST(F, U, B, C, T) \
    U(T, body, "body") U(T, user_data, "user_data") U(T, events, "events")
DEFINE_FIELDS(DEPARTED_FIELDS, Departed, DEPARTED_LIST);

#define WORLD_LIST(F, U, B, C, T) \
    F(T, settings.step.seconds, "settings.step.seconds") F(T, settings.step.gravity, "settings.step.gravity") \
    F(T, settings.rate, "settings.rate") F(T, settings.substeps, "settings.substeps") \
    F(T, settings.sleep, "settings.sleep") F(T, settings.walls, "settings.walls") U(T, clock.owed, "clock.owed") \
    U(T, clock.blend, "clock.blend") U(T, queue.sensors.all_changed, "queue.sensors.all_changed")
static const Field WORLD_FIELDS[] = {FIELDS_IN(thud_world, WORLD_LIST)};
static const Field CHANGED_FIELDS[] = {INDEX_FIELD(0)};

static const Table WORLD_TABLES[] = {
    {SINGLE_TABLE(thud_world, WORLD_FIELDS)},
    {ARRAY_TABLE(thud_world, queue.touching, "touching", TOUCHING_FIELDS)},
    {ARRAY_TABLE(thud_world, queue.departed, "departed", DEPARTED_FIELDS)},
    {ARRAY_TABLE(thud_world, queue.sensors.changed, "changed", CHANGED_FIELDS)},
    {ARRAY_TABLE(thud_world, queue.events, "events", EVENT_FIELDS)},
};
// clang-format on

STATE_ENDS(sizeof(Settings), 64);
STATE_ENDS(offsetof(Queue, sensors), 32);
STATE_ENDS(offsetof(Sensors, examined), 24);

static const char *settings_fault(const thud_world *world) {
    const Settings *settings = &world->settings;
    if (world->space.bodies.count > THUD_MAX_BODIES + WALL_COUNT) return "there are too many bodies";
    if (!is_between(settings->rate, 1, 10000) || fabsf(settings->step.seconds * settings->rate - 1) > 1e-5F)
        return "the rate is out of range";
    if (settings->substeps < 1 || settings->substeps > 64) return "the substeps are out of range";
    if (!v3_within(settings->step.gravity, THUD_MAX_COORDINATE)) return "the gravity is out of range";
    if (!(world->clock.owed >= -1 && world->clock.owed <= 2) || !is_between(world->clock.blend, 0, 1))
        return "the clock is out of range";
    for (uint32_t i = 0; i < WALL_COUNT; i++) {
        uint32_t wall = space_find(&world->space, settings->walls[i]);
        if (wall != NO_INDEX && space_body(&world->space, wall)->type != THUD_STATIC) return "a wall is not static";
    }
    return NULL;
}

static const char *events_fault(const thud_world *world) {
    const Space *space = &world->space;
    const Queue *queue = &world->queue;
    for (uint32_t i = 0; i < queue->touching.count; i++) {
        const TouchRecord *pair = &queue->touching.items[i];
        if (pair->touch.a >= space->bodies.count || pair->touch.b >= space->bodies.count ||
            (!queue->departed.count && !(saved_body(space, pair->touch.a) && saved_body(space, pair->touch.b))))
            return "a touch has a body that is missing";
    }
    for (uint32_t i = 0; i < queue->sensors.changed.count; i++)
        if (queue->sensors.changed.items[i] >= space->bodies.count) return "a changed body is missing";
    return NULL;
}

static bool load_world(void *self, Loading *loading) {
    return load_check(loading, "settings", settings_fault(self)) && load_check(loading, "events", events_fault(self));
}

static void forget_world_caches(void *self) { ((thud_world *)self)->queue.last_segments.count = 0; }

static const StateModule *world_state(void) {
    static const StateModule module = {.name = "world",
                                       .version = 1,
                                       .tables = {WORLD_TABLES, COUNT_OF(WORLD_TABLES)},
                                       .load = load_world,
                                       .forget_caches = forget_world_caches};
    return &module;
}

bool next_module(const thud_world *world, WorldModule *cursor) {
    // Each may rely on those before it.
    static const struct {
        const StateModule *(*state)(void);
        size_t offset;
    } MODULES[] = {{space_state, offsetof(thud_world, space)},
                   {world_state, 0},
                   {kinematics_state, offsetof(thud_world, motion.kinematics)},
                   {projectiles_state, offsetof(thud_world, motion.projectiles)},
                   {characters_state, offsetof(thud_world, characters)},
                   {dynamics_state, offsetof(thud_world, dynamics)}};
    if (cursor->next == COUNT_OF(MODULES)) return false;
    cursor->module = MODULES[cursor->next].state();
    cursor->self = (char *)world + MODULES[cursor->next++].offset;
    return true;
}

bool next_table(const thud_world *world, WorldTable *cursor) {
    if (cursor->table && ++cursor->table < cursor->in.module->tables.items + cursor->in.module->tables.count)
        return true;
    if (!next_module(world, &cursor->in)) return false;
    cursor->table = cursor->in.module->tables.items;
    return true;
}
