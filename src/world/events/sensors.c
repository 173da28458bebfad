#include "base/sort.h"
#include "kinematic/relative_sweep.h"
#include "space/rules/filter.h"
#include "world/events/queue.h"

// Gathers the pairs whose boxes meet.
typedef struct SensorSearch {
    Sensors *sensors;
    const Space *space;
    uint32_t body; // whose neighbours are sought
    bool out_of_memory;
} SensorSearch;

// A visitor's path segments, as a run of the sorted keys.
typedef struct SegmentRun {
    const uint64_t *keys;
    uint32_t count;
} SegmentRun;

void sensors_release(Sensors *sensors, Allocator *allocator) {
    ARRAY_RELEASE(allocator, sensors->moving);
    ARRAY_RELEASE(allocator, sensors->changed);
    ARRAY_RELEASE(allocator, sensors->examined);
    ARRAY_RELEASE(allocator, sensors->pairs);
    ARRAY_RELEASE(allocator, sensors->segments);
    ARRAY_RELEASE(allocator, sensors->spare);
}

static bool any_sensor(const Space *space) { return space->broad.occupied & IN_SENSORS; }

void sensors_notice(Queue *queue, Space *space, uint32_t body) {
    Sensors *sensors = &queue->sensors;
    if (sensors->all_changed || (!any_sensor(space) && queue->touching.count == 0)) return;
    bool crowded = sensors->changed.count >= space->bodies.count;
    if (crowded || !ARRAY_PUSH(space->allocator, sensors->changed, body)) sensors->all_changed = true;
}

// Only a sensor that the simulation moves has any use for the level.
static bool may_sense(const SensorSearch *search, uint32_t sensor, uint32_t visitor) {
    const Space *space = search->space;
    if (!space_filter_allows(space, sensor, visitor)) return false;
    if (!(space_body(space, sensor)->flags & BODY_MOVING_SENSOR))
        return space_body(space, visitor)->type != THUD_STATIC;
    return moving_sensor_parent(&search->sensors->moving, space, sensor).id != space_handle(space, visitor).id;
}

static bool keep_pairs(void *context, const uint32_t *bodies, uint32_t count) {
    SensorSearch *search = context;
    const Body *own = space_body(search->space, search->body);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = own->flags & BODY_SENSOR ? (uint64_t)bodies[i] << 32 | search->body
                                                : (uint64_t)search->body << 32 | bodies[i];
        if (may_sense(search, (uint32_t)key, (uint32_t)(key >> 32)))
            search->out_of_memory |= !ARRAY_PUSH(search->space->allocator, search->sensors->pairs, key);
    }
    return true;
}

static void find_sensors(SensorSearch *search, uint32_t visitor, Aabb box) {
    search->body = visitor;
    space_visit_box(search->space, IN_SENSORS, box, keep_pairs, search);
}

static void examine(SensorSearch *search, uint32_t index) {
    if (sensors_looked_at(search->sensors, index)) return;
    search->sensors->examined.items[index / 32] |= 1U << index % 32;
    const Body *body = space_body(search->space, index);
    if (!(body->flags & BODY_ALIVE) || (body->flags & BODY_DISABLED)) return;
    if (body->flags & BODY_SENSOR) {
        // Visitors that are awake find the sensor themselves.
        search->body = index;
        uint32_t trees = IN_ASLEEP | IN_KINEMATIC | IN_PROJECTILES | (body->flags & BODY_MOVING_SENSOR ? IN_STATIC : 0);
        space_visit_box(search->space, trees, body->bounds, keep_pairs, search);
    } else if (body->type != THUD_STATIC || search->sensors->moving.count) {
        Vec3 back = v3_sub(body->previous.position, body->transform.position);
        find_sensors(search, index, aabb_swept(body->bounds, back));
    }
}

static bool examine_each(void *context, const uint32_t *bodies, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) examine(context, bodies[i]);
    return true;
}

static void examine_what_moves(SensorSearch *search, const Motion *motion) {
    const Sensors *sensors = search->sensors;
    const Space *space = search->space;
    for (uint32_t i = 0; sensors->all_changed && i < space->bodies.count; i++) examine(search, i);
    for (uint32_t i = 0; i < sensors->changed.count; i++) examine(search, sensors->changed.items[i]);
    for (uint32_t i = 0; i < motion->kinematics.moving; i++) examine(search, motion->kinematics.moves.items[i].body);
    for (uint32_t i = 0; i < motion->projectiles.all.count; i++)
        if (!projectile_sleeps(&motion->projectiles.all.items[i]))
            examine(search, motion->projectiles.all.items[i].body);
    Aabb everywhere = aabb_from_centre(v3_splat(0), v3_splat(2 * PLANE_REACH));
    space_visit_box(space, IN_AWAKE | IN_CHARACTERS, everywhere, examine_each, search);
}

static void follow_segments(SensorSearch *search) {
    const Space *space = search->space;
    for (uint32_t i = 0; i < space->reports.segments.count; i++) {
        const PathSegment *segment = &space->reports.segments.items[i];
        uint32_t index = space_find(space, segment->body);
        if (index == NO_INDEX) continue;
        const Body *body = space_body(space, index);
        Transform start = {segment->from, body->transform.rotation, body->transform.scale};
        find_sensors(search, index, aabb_swept(shape_bounds(&body->shape, &start), v3_sub(segment->to, segment->from)));
        search->out_of_memory |= !ARRAY_PUSH(space->allocator, search->sensors->segments, (uint64_t)index << 32 | i);
    }
}

// Leaves the pairs and the segments sorted, since the order in which trees are visited may not show in the events.
static bool find_pairs(Sensors *sensors, const Space *space, const Motion *motion) {
    uint32_t words = space->bodies.count / 32 + 1;
    if (!ARRAY_RESERVE(space->allocator, sensors->examined, words)) return false;
    memset(sensors->examined.items, 0, words * sizeof(uint32_t));
    sensors->examined.count = words;
    sensors->pairs.count = sensors->segments.count = 0;

    SensorSearch search = {.sensors = sensors, .space = space};
    examine_what_moves(&search, motion);
    follow_segments(&search);
    if (search.out_of_memory ||
        !ARRAY_RESERVE(space->allocator, sensors->spare, max_u32(sensors->pairs.count, sensors->segments.count)))
        return false;
    sort_keys(sensors->pairs.items, sensors->spare.items, sensors->pairs.count);
    sort_keys(sensors->segments.items, sensors->spare.items, sensors->segments.count);
    return true;
}

static bool can_be_swept(const Body *body) {
    return shape_is_convex(&body->shape) || body->shape.kind == THUD_SHAPE_COMPOUND;
}

static bool segment_crosses(const StepMotion *traffic, const PathSegment *segment, const Body *mover,
                            const Body *target, Hit *hit) {
    Transform start = {segment->from, mover->transform.rotation, mover->transform.scale};
    RelativeSweep passage = {
        {&mover->shape, &start}, v3_sub(segment->to, segment->from), segment->start, segment->end, 0, false};
    return relative_sweep_hits(traffic, &passage, target, hit);
}

static bool path_crosses(const StepMotion *traffic, SegmentRun segments, const Body *mover, const Body *target,
                         Hit *hit) {
    bool covers_step = false;
    for (uint32_t i = 0; i < segments.count; i++) {
        const PathSegment *segment = &traffic->space->reports.segments.items[(uint32_t)segments.keys[i]];
        if (segment_crosses(traffic, segment, mover, target, hit)) return true;
        covers_step |= segment->end > 0;
    }
    if (covers_step) return false;
    bool went = (segments.count == 0 || mover->type != THUD_CHARACTER) && body_has_moved(mover);
    PathSegment whole = {
        .from = went ? mover->previous.position : mover->transform.position, .to = mover->transform.position, .end = 1};
    return segment_crosses(traffic, &whole, mover, target, hit);
}

static Vec3 sensed_velocity(const StepMotion *traffic, const Body *body, Vec3 point) {
    return body->type == THUD_PROJECTILE ? body->velocity : body_point_velocity(traffic, body, 1, point);
}

static void sense_pair(Space *space, const StepMotion *traffic, uint32_t sensor, uint32_t visitor,
                       SegmentRun segments) {
    // A mesh can only be the target, and two meshes never meet.
    bool usual = can_be_swept(space_body(space, visitor));
    Touch touch = {.a = usual ? sensor : visitor, .b = usual ? visitor : sensor, .feature_b = NO_INDEX};
    const Body *target = space_body(space, touch.a), *mover = space_body(space, touch.b);
    if (!can_be_swept(mover)) return;
    Hit hit;
    bool inside = shape_nearest(space->simd, body_placed_shape(target), body_placed_shape(mover), 0, &hit);
    if (!inside && !path_crosses(traffic, segments, mover, target, &hit)) return;
    touch.feature_a = hit.feature;
    touch.point = hit.point;
    touch.normal = hit.normal;
    Vec3 closing = v3_sub(sensed_velocity(traffic, target, hit.point), sensed_velocity(traffic, mover, hit.point));
    touch.speed = max_f(v3_dot(closing, hit.normal), 0);
    (inside ? report_touch : report_passing)(space, &touch);
}

static void keep_straight_path(Space *space, uint32_t index, uint32_t reported) {
    const Body *body = space_body(space, index);
    for (uint32_t i = 0; i < reported; i++)
        if ((uint32_t)space->reports.segments.items[i].body.id == index && space->reports.segments.items[i].end > 0)
            return;
    report_path_segment(space, index, body->previous.position, body->transform.position, 0, 1);
}

// The next step follows this one's paths, as it does those that were travelled between steps.
static void postpone_sensing(Sensors *sensors, Space *space) {
    PathSegments *segments = &space->reports.segments;
    for (uint32_t i = 0, reported = segments->count; any_sensor(space) && i < space->bodies.count; i++) {
        const Body *body = space_body(space, i);
        if ((body->flags & (BODY_AWAKE | BODY_SENSOR)) == BODY_AWAKE && body->type != THUD_CHARACTER &&
            !v3_equal(body->previous.position, body->transform.position))
            keep_straight_path(space, i, reported);
    }
    for (uint32_t i = 0; i < segments->count; i++) segments->items[i].start = segments->items[i].end = 0;
    sensors->all_changed = max_u32(sensors->all_changed, 1);
    sensors->examined.count = 0;
    space->out_of_memory = true;
}

void sensors_step(Queue *queue, Space *space, const Motion *motion, const Step *step) {
    Sensors *sensors = &queue->sensors;
    sensors->examined.count = 0;
    sensors->postponed = false;
    if (!any_sensor(space) && sensors->changed.count == 0 && !sensors->all_changed) return;
    sensors->postponed = !find_pairs(sensors, space, motion) || !reports_reserve(space, 0, sensors->pairs.count, 0);
    sensors->changed.count = 0;
    if (sensors->postponed) {
        postpone_sensing(sensors, space);
        return;
    }
    if (sensors->all_changed) sensors->all_changed--;
    StepMotion traffic = {space, &motion->kinematics, step};
    const uint64_t *pairs = sensors->pairs.items, *segments = sensors->segments.items;
    for (uint32_t i = 0, first = 0; i < sensors->pairs.count; i++) {
        if (i > 0 && pairs[i] == pairs[i - 1]) continue;
        uint32_t visitor = (uint32_t)(pairs[i] >> 32), count = 0;
        while (first < sensors->segments.count && segments[first] >> 32 < visitor) first++;
        while (first + count < sensors->segments.count && segments[first + count] >> 32 == visitor) count++;
        sense_pair(space, &traffic, (uint32_t)pairs[i], visitor, (SegmentRun){count ? segments + first : NULL, count});
    }
}
