// The state of bodies, and of the reports that wait for the end of a step.
#include "space/event_fields.h"
#include "space/module.h"

// clang-format off
#define BODY_LIST(F, U, B, C, T) \
    F(T, transform, "place") F(T, previous, "previous") F(T, centre, "centre") F(T, mass, "mass") \
    F(T, velocity, "velocity") F(T, gravity_scale, "gravity_scale") F(T, angular_velocity, "spin") F(T, friction, "friction") \
    F(T, local_centre, "local_centre") F(T, restitution, "bounce") F(T, inverse_mass, "inverse_mass") \
    F(T, inverse_inertia, "inverse_inertia") F(T, rolling_resistance, "rolling_resistance") F(T, bounds, "box") \
    F(T, shape, "shape") F(T, type, "type") F(T, flags, "flags") F(T, generation, "generation") F(T, slot, "slot") \
    F(T, layers, "layers") F(T, mask, "mask") F(T, material, "material") U(T, events, "events") \
    U(T, user_data, "user_data")
DEFINE_FIELDS(BODY_FIELDS, Body, BODY_LIST);

#define MOVED_LIST(F, U, B, C, T) \
    F(T, before, "before") F(T, body, "body")
DEFINE_FIELDS(MOVED_FIELDS, MovedBody, MOVED_LIST);

#define PENDING_LIST(F, U, B, C, T) \
    EVENT_LIST(F, U, B, C, T) U(T, kind, "kind")
DEFINE_FIELDS(PENDING_FIELDS, PendingEvent, PENDING_LIST);
static const PendingEvent BLANK_PENDING_EVENT = {NO_EVENT_FEATURES};

DEFINE_FIELDS(REPORTED_TOUCH_FIELDS, TouchRecord, TOUCH_RECORD_LIST);

#define SEGMENT_LIST(F, U, B, C, T) \
    U(T, body, "body") U(T, from, "from") U(T, to, "to") U(T, start, "start") U(T, end, "end")
DEFINE_FIELDS(SEGMENT_FIELDS, PathSegment, SEGMENT_LIST);

#define SPACE_LIST(F, U, B, C, T) \
    F(T, free_body, "space.free_body") F(T, living, "space.living") F(T, steps, "space.steps") \
    U(T, reports.kinds, "space.reports.kinds") U(T, reports.kinds_of_bodies, "space.reports.kinds_of_bodies")
static const Field SPACE_FIELDS[] = {FIELDS_IN(Space, SPACE_LIST)};
static const Field WAKE_REQUEST_FIELDS[] = {INDEX_FIELD(FIELD_HASHED)};

static const Table SPACE_TABLES[] = {
    {ARRAY_TABLE(Space, bodies, "bodies", BODY_FIELDS), .form = TABLE_BODIES},
    {SINGLE_TABLE(Space, SPACE_FIELDS)},
    {ARRAY_TABLE(Space, moved, "moved", MOVED_FIELDS), .form = TABLE_UNORDERED},
    {ARRAY_TABLE(Space, wake_requests, "wake_requests", WAKE_REQUEST_FIELDS)},
    {ARRAY_TABLE(Space, reports.pending, "pending_events", PENDING_FIELDS), .defaults = &BLANK_PENDING_EVENT},
    {ARRAY_TABLE(Space, reports.touches, "touches", REPORTED_TOUCH_FIELDS)},
    {ARRAY_TABLE(Space, reports.segments, "segments", SEGMENT_FIELDS)},
};
// clang-format on

STATE_ENDS(offsetof(Space, reports), 88);
STATE_ENDS(sizeof(Reports), 56);

static bool shape_suits_type(const Body *body) {
    const Shape *shape = &body->shape;
    switch (body->type) {
    case THUD_STATIC:
        return true;
    case THUD_KINEMATIC:
        return shape->kind != THUD_SHAPE_PLANE;
    case THUD_CHARACTER:
        return shape->kind == THUD_SHAPE_CAPSULE;
    default:
        return shape_is_convex(shape) || shape->kind == THUD_SHAPE_COMPOUND;
    }
}

static const char *living_body_fault(const Body *body) {
    if (body->type > THUD_CHARACTER || !body->generation) return "one has no type or no handle";
    if (!is_saved_transform(&body->transform) || !is_saved_transform(&body->previous) ||
        !is_saved_point(body->centre) || !is_saved_point(body->local_centre))
        return "one is out of range, or its rotation or scale is";
    // A timed move may be part of the way through a change of scale that no definition could have.
    bool scaled_by_move = body->type == THUD_KINEMATIC || body->type == THUD_PROJECTILE;
    if (!shape_suits_type(body) || !(shape_check(&body->shape, body->transform.scale, "shape", NULL) ||
                                     (scaled_by_move && shape_check(&body->shape, v3_splat(1), "shape", NULL))))
        return "one has a shape that it can't have";
    if (!is_saved_speed(body->velocity) || !is_saved_speed(body->angular_velocity)) return "one is too fast";
    if (!v3_within(body->bounds.min, SAVED_SPEED) || !v3_within(body->bounds.max, SAVED_SPEED) ||
        v3_min_component(v3_sub(body->bounds.max, body->bounds.min)) < 0)
        return "one has a box that is out of range";
    bool weighs = body->type == THUD_DYNAMIC || body->type == THUD_PROJECTILE;
    if (body->mass < 0 || (weighs && body->mass < FLT_MIN) || v3_min_component(body->inverse_mass) < 0 ||
        (body->type != THUD_DYNAMIC && !v3_is_zero(body->inverse_mass)))
        return "one has a mass that it can't have";
    if (!is_between(body->friction, 0, SAVED_SIZE) || !is_between(body->restitution, 0, 1) ||
        !is_between(body->rolling_resistance, 0, SAVED_SIZE) || fabsf(body->gravity_scale) > SAVED_SIZE)
        return "one has a surface or a gravity scale out of range";
    if (((body->flags & BODY_SENSOR) && body->type > THUD_DYNAMIC) ||
        ((body->flags & BODY_DISABLED) && body->type != THUD_STATIC) ||
        ((body->flags & BODY_AWAKE) && body->type == THUD_STATIC) ||
        ((body->flags & BODY_WAKE_REQUESTED) && body->type != THUD_DYNAMIC))
        return "one has a flag that its type can't have";
    return NULL;
}

static const char *bodies_fault(const Space *space) {
    uint32_t living = 0;
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        const Body *body = space_body(space, i);
        const char *fault = body->flags & BODY_ALIVE ? living_body_fault(body) : NULL;
        if (fault) return fault;
        if (!(body->flags & BODY_ALIVE) && (body->flags || body->type || body->shape.kind || !body->generation))
            return "a destroyed one is not empty";
        living += body->flags & BODY_ALIVE;
    }
    uint32_t next = space->free_body, unused = space->bodies.count - living;
    for (; unused && next < space->bodies.count && !saved_body(space, next); unused--)
        next = space_body(space, next)->slot;
    return living != space->living || unused || next != NO_INDEX ? "the list of free slots is broken" : NULL;
}

// Uses `moved_slots`, which is rebuilt afterwards, to see that no body is listed twice.
static const char *changes_fault(const Space *space) {
    enum { SEEN_MOVED = 1, SEEN_WAKING = 2 };
    uint32_t *seen = space->moved_slots.items;
    for (uint32_t i = 0; i < space->bodies.count; i++) seen[i] = 0;
    for (uint32_t i = 0; i < space->moved.count; i++) {
        uint32_t index = space->moved.items[i].body;
        const Body *body = saved_body(space, index);
        if (!body || seen[index] || body->type == THUD_PROJECTILE || (body->flags & BODY_SENSOR))
            return "a moved body is missing, or listed twice";
        seen[index] = SEEN_MOVED;
    }
    for (uint32_t i = 0; i < space->wake_requests.count; i++) {
        uint32_t index = space->wake_requests.items[i];
        const Body *body = saved_body(space, index);
        if (!body || !(body->flags & BODY_WAKE_REQUESTED) || (seen[index] & SEEN_WAKING))
            return "a waking body is missing, or listed twice";
        seen[index] |= SEEN_WAKING;
    }
    return NULL;
}

static const char *reports_fault(const Reports *reports) {
    for (uint32_t i = 0; i < reports->touches.count; i++)
        if (reports->touches.items[i].flags & ~(uint32_t)(RECORD_SENSOR | RECORD_PASSING))
            return "a touch has an unknown flag";
    for (uint32_t i = 0; i < reports->segments.count; i++) {
        const PathSegment *segment = &reports->segments.items[i];
        if (!is_saved_point(segment->from) || !is_saved_point(segment->to) || !is_between(segment->start, 0, 2) ||
            !is_between(segment->end, 0, 2))
            return "a path is out of range";
    }
    return NULL;
}

static bool load_space(void *self, Loading *loading) {
    Space *space = self;
    if (!load_check(loading, "bodies", bodies_fault(space))) return false;
    if (!space_reserve(space, 0)) return refuse_memory(loading->error, "the save");
    if (!load_check(loading, "lists", changes_fault(space)) ||
        !load_check(loading, "events", reports_fault(&space->reports)))
        return false;
    space_rebuild(space);
    return true;
}

static void forget_space_caches(void *self) { ((Space *)self)->static_version++; }

static Aabb aabb_shifted(Aabb box, Vec3 offset) { return (Aabb){v3_add(box.min, offset), v3_add(box.max, offset)}; }

static void shift_space(void *self, Space *space, Vec3 offset) {
    (void)self;
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        Body *body = space_body(space, i);
        if (!(body->flags & BODY_ALIVE)) continue;
        body->transform.position = v3_add(body->transform.position, offset);
        body->previous.position = v3_add(body->previous.position, offset);
        body_set_transform(body, &body->transform);
        // Rounding differs from place to place, and a box must still hold its shape.
        Aabb tight = shape_bounds(&body->shape, &body->transform);
        body->bounds = body->type == THUD_STATIC ? tight : aabb_union(aabb_shifted(body->bounds, offset), tight);
    }
    for (uint32_t i = 0; i < space->moved.count; i++) space->moved.items[i].before = aabb_empty();
    Reports *reports = &space->reports;
    for (uint32_t i = 0; i < reports->pending.count; i++)
        if (reports->pending.items[i].kind != THUD_EVENT_END)
            reports->pending.items[i].point = v3_add(reports->pending.items[i].point, offset);
    for (uint32_t i = 0; i < reports->touches.count; i++)
        reports->touches.items[i].touch.point = v3_add(reports->touches.items[i].touch.point, offset);
    shift_segments(&reports->segments, offset);
    space_rebuild(space);
    space->pose_changes.all_since = true;
}

const StateModule *space_state(void) {
    static const StateModule module = {.name = "space",
                                       .version = 1,
                                       .tables = {SPACE_TABLES, COUNT_OF(SPACE_TABLES)},
                                       .load = load_space,
                                       .forget_caches = forget_space_caches,
                                       .shift = shift_space};
    return &module;
}
