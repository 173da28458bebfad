// The state of the settings and the event queue, and the list of all modules.
#include "world/state.h"

#include "character/state.h"
#include "dynamics/state/state.h"
#include "kinematic/state.h"
#include "projectile/state.h"
#include "space/event_fields.h"
#include "space/rules/keyed.h"

// clang-format off
_Static_assert(sizeof(thud_event) == 128, "EVENT_FIELDS must name every member of thud_event");
static const Field EVENT_FIELDS[] = {
    FIELDS_IN(thud_event, EVENT_LIST) UNHASHED_FIELD(thud_event, step, "step")
    FIELD_OF(thud_event, kind, "kind", FIELD_U32, 0)};
static const thud_event BLANK_EVENT = {NO_EVENT_FEATURES};

DEFINE_FIELDS(TOUCHING_FIELDS, TouchRecord, TOUCH_RECORD_LIST);

#define DEPARTED_LIST(F, U, B, C, T) \
    U(T, body, "body") U(T, user_data, "user_data") U(T, events, "events")
DEFINE_FIELDS(DEPARTED_FIELDS, Departed, DEPARTED_LIST);

#define MOVING_SENSOR_LIST(F, U, B, C, T) \
    F(T, body, "body") F(T, offset, "offset") F(T, rotation, "rotation") F(T, parent, "parent")
DEFINE_FIELDS(MOVING_SENSOR_FIELDS, MovingSensor, MOVING_SENSOR_LIST);

#define DISABLED_LIST(F, U, B, C, T) \
    F(T, body, "body") F(T, type, "type") F(T, slide, "slide") B(T, unused, "unused") F(T, owner, "owner")
DEFINE_FIELDS(DISABLED_FIELDS, DisabledBody, DISABLED_LIST);

#define WORLD_LIST(F, U, B, C, T) \
    F(T, settings.step.seconds, "settings.step.seconds") F(T, settings.step.gravity, "settings.step.gravity") \
    F(T, settings.rate, "settings.rate") F(T, settings.substeps, "settings.substeps") \
    F(T, settings.sleep, "settings.sleep") F(T, settings.walls, "settings.walls") U(T, clock.owed, "clock.owed") \
    U(T, clock.blend, "clock.blend") U(T, queue.sensors.all_changed, "queue.sensors.all_changed") \
    F(T, settings.origin, "settings.origin")
static const Field WORLD_FIELDS[] = {FIELDS_IN(thud_world, WORLD_LIST)};
static const Field CHANGED_FIELDS[] = {INDEX_FIELD(0)};

static const Table WORLD_TABLES[] = {
    {SINGLE_TABLE(thud_world, WORLD_FIELDS)},
    {ARRAY_TABLE(thud_world, queue.touching, "touching", TOUCHING_FIELDS)},
    {ARRAY_TABLE(thud_world, queue.departed, "departed", DEPARTED_FIELDS)},
    {ARRAY_TABLE(thud_world, queue.sensors.changed, "changed", CHANGED_FIELDS)},
    {ARRAY_TABLE(thud_world, queue.events, "events", EVENT_FIELDS), .defaults = &BLANK_EVENT},
    {ARRAY_TABLE(thud_world, queue.sensors.moving, "moving_sensors", MOVING_SENSOR_FIELDS)},
    {ARRAY_TABLE(thud_world, disabled, "disabled", DISABLED_FIELDS)},
};
// clang-format on

STATE_ENDS(sizeof(Settings), 88);
STATE_ENDS(offsetof(Queue, sensors), 32);
STATE_ENDS(offsetof(Sensors, examined), 40);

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

static const char *listed_bodies_fault(const thud_world *world) {
    const Space *space = &world->space;
    const MovingSensors *sensors = &world->queue.sensors.moving;
    if (count_with_flags(space, BODY_DISABLED) != world->disabled.count ||
        count_with_flags(space, BODY_MOVING_SENSOR) != sensors->count || !KEYED_IS_SORTED(*sensors))
        return "a list is broken";
    for (uint32_t i = 0; i < world->disabled.count; i++) {
        const DisabledBody *disabled = &world->disabled.items[i];
        if (!is_record_of(space, disabled->body, THUD_STATIC, i) || disabled->type > THUD_PROJECTILE ||
            !(space_body(space, disabled->body)->flags & BODY_DISABLED))
            return "one that is switched off has the wrong record";
    }
    for (uint32_t i = 0; i < sensors->count; i++) {
        const MovingSensor *sensor = &sensors->items[i];
        const Body *body = saved_body(space, sensor->body);
        if (!body || (~body->flags & (BODY_MOVING_SENSOR | BODY_SENSOR)) || body->type == THUD_KINEMATIC ||
            !is_saved_point(sensor->offset) || !is_saved_rotation(sensor->rotation))
            return "a moving sensor has the wrong record";
    }
    return NULL;
}

static bool load_world(void *self, Loading *loading) {
    return load_check(loading, "settings", settings_fault(self)) && load_check(loading, "events", events_fault(self)) &&
           load_check(loading, "bodies", listed_bodies_fault(self));
}

static void forget_world_caches(void *self) { ((thud_world *)self)->queue.last_segments.count = 0; }

static void shift_world(void *self, Space *space, Vec3 offset) {
    (void)space;
    thud_world *world = self;
    Queue *queue = &world->queue;
    world->settings.origin = d3_sub(world->settings.origin, d3_of(offset));
    for (uint32_t i = 0; i < queue->touching.count; i++)
        queue->touching.items[i].touch.point = v3_add(queue->touching.items[i].touch.point, offset);
    for (uint32_t i = 0; i < queue->events.count; i++)
        if (queue->events.items[i].kind != THUD_EVENT_END)
            queue->events.items[i].point = v3_add(queue->events.items[i].point, offset);
    shift_segments(&queue->last_segments, offset);
}

static const StateModule *world_state(void) {
    static const StateModule module = {.name = "world",
                                       .version = 1,
                                       .tables = {WORLD_TABLES, COUNT_OF(WORLD_TABLES)},
                                       .load = load_world,
                                       .forget_caches = forget_world_caches,
                                       .shift = shift_world};
    return &module;
}

bool next_module(const thud_world *world, WorldModule *cursor) {
    // Each may rely on those before it.
    static const struct {
        const StateModule *(*state)(void);
        size_t offset;
    } MODULES[] = {{space_state, offsetof(thud_world, space)},
                   {rules_state, offsetof(thud_world, space.rules)},
                   {world_state, 0},
                   {kinematics_state, offsetof(thud_world, motion.kinematics)},
                   {projectiles_state, offsetof(thud_world, motion.projectiles)},
                   {characters_state, offsetof(thud_world, characters)},
                   {dynamics_state, offsetof(thud_world, dynamics)},
                   {vehicles_state, offsetof(thud_world, vehicles)}};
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
