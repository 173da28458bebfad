#include "space/rules/materials.h"

void reports_release(Reports *reports, Allocator *allocator) {
    ARRAY_RELEASE(allocator, reports->pending);
    ARRAY_RELEASE(allocator, reports->touches);
    ARRAY_RELEASE(allocator, reports->segments);
}

bool reports_reserve(Space *space, size_t events, size_t touches, size_t segments) {
    Reports *reports = &space->reports;
    return ARRAY_RESERVE_MORE(space->allocator, reports->pending,
                              reports->kinds | reports->kinds_of_bodies ? events : 0) &&
           ARRAY_RESERVE_MORE(space->allocator, reports->touches, touches) &&
           ARRAY_RESERVE_MORE(space->allocator, reports->segments, segments);
}

static uint32_t kinds_of(const Space *space, uint32_t body) {
    return body == NO_INDEX ? 0 : space_body(space, body)->events;
}

bool report_wanted(const Space *space, thud_event_kind kind, uint32_t a, uint32_t b) {
    const Reports *reports = &space->reports;
    if (reports->kinds & kind) return true;
    return (reports->kinds_of_bodies & kind) && ((kinds_of(space, a) | kinds_of(space, b)) & kind);
}

static uint32_t party_rank(const Body *body) {
    static const uint8_t ranks[] = {
        [THUD_STATIC] = 1, [THUD_KINEMATIC] = 2, [THUD_DYNAMIC] = 3, [THUD_CHARACTER] = 4, [THUD_PROJECTILE] = 5};
    return body->flags & BODY_SENSOR ? 0 : ranks[body->type];
}

static Touch touch_in_order(const Space *space, const Touch *touch) {
    if (touch->b == NO_INDEX) return *touch;
    uint32_t rank_a = party_rank(space_body(space, touch->a)), rank_b = party_rank(space_body(space, touch->b));
    if (rank_a < rank_b || (rank_a == rank_b && touch->a < touch->b)) return *touch;
    return touch_reversed(touch);
}

static void report_touch_record(Space *space, const Touch *touch, uint32_t flags) {
    if (!ARRAY_PUSH(space->allocator, space->reports.touches, (TouchRecord){0})) {
        space->out_of_memory = true;
        return;
    }
    TouchRecord *record = &space->reports.touches.items[space->reports.touches.count - 1];
    record->touch = touch_in_order(space, touch);
    const Body *a = space_body(space, record->touch.a);
    record->generation_a = a->generation;
    record->generation_b = space_body(space, record->touch.b)->generation;
    record->flags = a->flags & BODY_SENSOR ? flags | RECORD_SENSOR : flags;
}

void report_touch(Space *space, const Touch *touch) { report_touch_record(space, touch, 0); }
void report_passing(Space *space, const Touch *touch) { report_touch_record(space, touch, RECORD_PASSING); }

void report_path_segment(Space *space, uint32_t body, Vec3 from, Vec3 to, float start, float end) {
    PathSegment segment = {space_handle(space, body), from, to, start, end};
    if (!ARRAY_PUSH(space->allocator, space->reports.segments, segment)) space->out_of_memory = true;
}

static uint64_t user_data_of(const Space *space, uint32_t body) {
    return body == NO_INDEX ? 0 : space_body(space, body)->user_data;
}

// A character's Body has only the velocity of its ground.
static Vec3 surface_velocity_at(const Space *space, const Body *body, uint32_t material, Vec3 point) {
    Vec3 own = body_velocity_at(body, point);
    if (body->type == THUD_CHARACTER && space->step_seconds > 0)
        own = v3_scale(v3_sub(body->transform.position, body->previous.position), 1 / space->step_seconds);
    return space_has_materials(space) ? v3_add(own, surface_properties(space, body, material).velocity) : own;
}

PendingEvent report_describe(const Space *space, thud_event_kind kind, const Touch *touch) {
    PendingEvent pending = {.a = space_handle(space, touch->a),
                            .b = space_handle(space, touch->b),
                            .user_data_a = user_data_of(space, touch->a),
                            .user_data_b = user_data_of(space, touch->b),
                            NO_EVENT_FEATURES,
                            .kind = kind};
    if (kind == THUD_EVENT_END) return pending;
    pending.point = touch->point;
    pending.normal = pending.smooth_normal = touch->normal;
    pending.speed = touch->speed;
    pending.impulse = touch->impulse;
    if (touch->b == NO_INDEX || kind == THUD_EVENT_JOINT_BROKE) return pending;

    const Body *a = space_body(space, touch->a), *b = space_body(space, touch->b);
    Surface surface = shape_surface(body_placed_shape(a), touch->feature_a, touch->point, touch->normal, a->material);
    pending.smooth_normal = surface.smooth_normal;
    pending.triangle = surface.triangle;
    pending.material = surface.material;
    pending.part = surface.part;
    surface =
        shape_surface(body_placed_shape(b), touch->feature_b, touch->point, v3_negate(touch->normal), b->material);
    pending.triangle_b = surface.triangle;
    pending.material_b = surface.material;
    pending.part_b = surface.part;
    Vec3 slide = v3_sub(surface_velocity_at(space, b, pending.material_b, touch->point),
                        surface_velocity_at(space, a, pending.material, touch->point));
    pending.slide_speed = min_f(v3_length(v3_cross(slide, touch->normal)), FLT_MAX);
    return pending;
}

static void report_pending(Space *space, PendingEvent pending) {
    if (!ARRAY_PUSH(space->allocator, space->reports.pending, pending)) space->out_of_memory = true;
}

void report_event(Space *space, thud_event_kind kind, const Touch *touch) {
    if (!report_wanted(space, kind, touch->a, touch->b)) return;
    Touch ordered = kind == THUD_EVENT_CRUSHED ? *touch : touch_in_order(space, touch);
    report_pending(space, report_describe(space, kind, &ordered));
}

void report_body_event(Space *space, thud_event_kind kind, uint32_t body) {
    report_event(space, kind, &(Touch){.a = body, .b = NO_INDEX, .point = space_body(space, body)->transform.position});
}

void report_joint_broke(Space *space, thud_joint joint, const Touch *touch) {
    if (!report_wanted(space, THUD_EVENT_JOINT_BROKE, touch->a, touch->b)) return;
    PendingEvent pending = report_describe(space, THUD_EVENT_JOINT_BROKE, touch);
    pending.joint = joint;
    report_pending(space, pending);
}
