#include "world/events/queue.h"

#include "base/hash.h"

enum { PHASE_KINDS = THUD_EVENT_BEGIN | THUD_EVENT_STAY | THUD_EVENT_END };
// Marks on this step's touches, beside the flags that they came with.
enum { RECORD_VOID = 0x100, RECORD_KNOWN = 0x200 };

// One step's work on the queue.
typedef struct Collector {
    Queue *queue;
    Space *space;
    TouchRecord *records;
    uint32_t *record_slots, *departed_slots;
    uint32_t record_mask, departed_mask;
} Collector;

void queue_release(Queue *queue, Allocator *allocator) {
    ARRAY_RELEASE(allocator, queue->touching);
    ARRAY_RELEASE(allocator, queue->departed);
    ARRAY_RELEASE(allocator, queue->events);
    ARRAY_RELEASE(allocator, queue->last_segments);
    ARRAY_RELEASE(allocator, queue->table);
    sensors_release(&queue->sensors, allocator);
}

void queue_begin_frame(Queue *queue) { queue->events.count = 0; }

// Between steps there are only those that waited for memory. They would keep a touch going past the body's change.
static void drop_touches_of(Reports *reports, uint32_t body) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < reports->touches.count; i++) {
        const TouchRecord *record = &reports->touches.items[i];
        if (record->touch.a != body && record->touch.b != body) reports->touches.items[kept++] = *record;
    }
    reports->touches.count = kept;
}

bool queue_forget_body(Queue *queue, Space *space, uint32_t body, uint32_t more) {
    if (!ARRAY_RESERVE_MORE(space->allocator, space->reports.pending, more)) return false;
    const Body *found = space_body(space, body);
    Departed departed = {space_handle(space, body), found->user_data, found->events};
    if (queue->touching.count > 0 && !ARRAY_PUSH(space->allocator, queue->departed, departed)) return false;
    drop_touches_of(&space->reports, body);
    return true;
}

static thud_body party_a(const TouchRecord *m) { return (thud_body){(uint64_t)m->generation_a << 32 | m->touch.a}; }
static thud_body party_b(const TouchRecord *m) { return (thud_body){(uint64_t)m->generation_b << 32 | m->touch.b}; }

bool record_parties_live(const Space *space, const TouchRecord *record) {
    return space_find(space, party_a(record)) != NO_INDEX && space_find(space, party_b(record)) != NO_INDEX;
}

// The slot that holds this step's touch of the same parties, or the empty one where it belongs.
static uint32_t *record_slot(const Collector *collector, const TouchRecord *record) {
    const Touch *touch = &record->touch;
    for (uint32_t at = (uint32_t)hash_word(0, (uint64_t)touch->a << 32 | touch->b);; at++) {
        uint32_t *slot = &collector->record_slots[at & collector->record_mask];
        if (*slot == NO_INDEX) return slot;
        const Touch *other = &collector->records[*slot].touch;
        if (other->a == touch->a && other->b == touch->b) return slot;
    }
}

static uint32_t *departed_slot(const Collector *collector, thud_body body) {
    for (uint32_t at = (uint32_t)hash_word(0, body.id);; at++) {
        uint32_t *slot = &collector->departed_slots[at & collector->departed_mask];
        if (*slot == NO_INDEX || collector->queue->departed.items[*slot].body.id == body.id) return slot;
    }
}

static uint32_t table_size(uint32_t entries) {
    uint32_t size = 1;
    while (size < 2 * (uint64_t)entries && size < 1U << 30) size *= 2;
    return size;
}

// Takes all the memory that the step can need at once, so that no phase is ever half recorded.
static bool open_collector(Collector *collector, Queue *queue, Space *space) {
    const Reports *reports = &space->reports;
    uint32_t met = reports->touches.count;
    uint32_t record_size = table_size(met), departed_size = table_size(queue->departed.count);
    bool phases = (reports->kinds | reports->kinds_of_bodies) & PHASE_KINDS;
    size_t events = (size_t)reports->pending.count + (phases ? (size_t)queue->touching.count + met : 0);
    if (!ARRAY_RESERVE(space->allocator, queue->table, (size_t)record_size + departed_size) ||
        !ARRAY_RESERVE_MORE(space->allocator, queue->touching, met) ||
        !ARRAY_RESERVE_MORE(space->allocator, queue->events, events))
        return false;
    uint32_t *table = queue->table.items;
    memset(table, 0xFF, ((size_t)record_size + departed_size) * sizeof *table);
    *collector = (Collector){
        queue, space, reports->touches.items, table, table + record_size, record_size - 1, departed_size - 1};
    return true;
}

// Leaves one record for each pair whose parties are still alive.
static void index_reports(const Collector *collector) {
    const Queue *queue = collector->queue;
    for (uint32_t i = 0; i < queue->departed.count; i++) *departed_slot(collector, queue->departed.items[i].body) = i;
    for (uint32_t i = 0; i < collector->space->reports.touches.count; i++) {
        TouchRecord *record = &collector->records[i];
        uint32_t *slot = record_parties_live(collector->space, record) ? record_slot(collector, record) : NULL;
        if (slot && *slot == NO_INDEX) {
            *slot = i;
            continue;
        }
        if (slot) collector->records[*slot].touch.impulse += record->touch.impulse;
        record->flags |= RECORD_VOID;
    }
}

static void publish(const Collector *collector, const PendingEvent *pending) {
    Queue *queue = collector->queue;
    thud_event *event = &queue->events.items[queue->events.count++];
    // Padding too, so that a game can compare or hash events as bytes.
    memset(event, 0, sizeof *event);
    event->kind = (thud_event_kind)pending->kind;
    event->sensor = pending->sensor;
    event->step = collector->space->steps;
    event->a = pending->a;
    event->b = pending->b;
    event->user_data_a = pending->user_data_a;
    event->user_data_b = pending->user_data_b;
    event->joint = pending->joint;
    event->point = pending->point;
    event->normal = pending->normal;
    event->smooth_normal = pending->smooth_normal;
    event->speed = pending->speed;
    event->impulse = pending->impulse;
    event->triangle = pending->triangle;
    event->material = pending->material;
    event->material_b = pending->material_b;
    event->triangle_b = pending->triangle_b;
    event->part = pending->part;
    event->part_b = pending->part_b;
    event->slide_speed = pending->slide_speed;
}

static void publish_pending(const Collector *collector, uint32_t kinds) {
    const Reports *reports = &collector->space->reports;
    for (uint32_t i = 0; i < reports->pending.count; i++)
        if (reports->pending.items[i].kind & kinds) publish(collector, &reports->pending.items[i]);
}

static void publish_phase(const Collector *collector, thud_event_kind kind, const TouchRecord *record) {
    if (!report_wanted(collector->space, kind, record->touch.a, record->touch.b)) return;
    PendingEvent pending = report_describe(collector->space, kind, &record->touch);
    pending.sensor = record->flags & RECORD_SENSOR;
    publish(collector, &pending);
}

static Departed recall_party(const Collector *collector, thud_body handle) {
    uint32_t index = space_find(collector->space, handle);
    if (index != NO_INDEX) {
        const Body *body = space_body(collector->space, index);
        return (Departed){handle, body->user_data, body->events};
    }
    uint32_t slot = *departed_slot(collector, handle);
    return slot == NO_INDEX ? (Departed){.body = handle} : collector->queue->departed.items[slot];
}

static void publish_end(const Collector *collector, const TouchRecord *pair) {
    Departed a = recall_party(collector, party_a(pair)), b = recall_party(collector, party_b(pair));
    if (!((collector->space->reports.kinds | a.events | b.events) & THUD_EVENT_END)) return;
    publish(collector, &(PendingEvent){.a = a.body,
                                       .b = b.body,
                                       .user_data_a = a.user_data,
                                       .user_data_b = b.user_data,
                                       NO_EVENT_FEATURES,
                                       .kind = THUD_EVENT_END,
                                       .sensor = pair->flags & RECORD_SENSOR});
}

// Nothing looked at the pair in this step, so it is as it was.
static bool pair_is_dormant(const Collector *collector, const TouchRecord *pair) {
    const Sensors *sensors = &collector->queue->sensors;
    if (pair->flags & RECORD_PASSING) return false;
    if (pair->flags & RECORD_SENSOR)
        return !sensors_looked_at(sensors, pair->touch.a) && !sensors_looked_at(sensors, pair->touch.b);
    const Body *b = space_body(collector->space, pair->touch.b);
    return b->type == THUD_PROJECTILE && !(b->flags & BODY_AWAKE);
}

// Brings a pair of the last step up to date, or gives false if it has ended.
static bool renew_pair(const Collector *collector, TouchRecord *pair) {
    if (collector->queue->departed.count > 0 && !record_parties_live(collector->space, pair)) return false;
    uint32_t slot = *record_slot(collector, pair);
    if (slot == NO_INDEX) return pair_is_dormant(collector, pair);
    TouchRecord *record = &collector->records[slot];
    if ((record->flags ^ pair->flags) & RECORD_SENSOR) return false;
    // What was inside and is only passing now has left.
    bool left = record->flags & ~pair->flags & RECORD_PASSING;
    if (!left) *pair = *record;
    record->flags |= RECORD_KNOWN;
    return !left;
}

static void end_pairs(const Collector *collector) {
    Queue *queue = collector->queue;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < queue->touching.count; i++) {
        TouchRecord *pair = &queue->touching.items[i];
        if (!renew_pair(collector, pair))
            publish_end(collector, pair);
        else if (kept++ != i)
            queue->touching.items[kept - 1] = *pair;
    }
    queue->touching.count = kept;
}

static void continue_and_begin_pairs(const Collector *collector) {
    Queue *queue = collector->queue;
    const Reports *reports = &collector->space->reports;
    if ((reports->kinds | reports->kinds_of_bodies) & THUD_EVENT_STAY)
        for (uint32_t i = 0; i < queue->touching.count; i++)
            publish_phase(collector, THUD_EVENT_STAY, &queue->touching.items[i]);
    for (uint32_t i = 0; i < reports->touches.count; i++) {
        const TouchRecord *record = &collector->records[i];
        if (record->flags & (RECORD_VOID | RECORD_KNOWN)) continue;
        queue->touching.items[queue->touching.count++] = *record;
        publish_phase(collector, THUD_EVENT_BEGIN, record);
    }
}

void queue_collect(Queue *queue, Space *space) {
    Reports *reports = &space->reports;
    Collector collector;
    if (open_collector(&collector, queue, space)) {
        // A pair passes between this file and the dynamics when a body changes its type. In this order its end comes
        // before its new beginning either way.
        index_reports(&collector);
        end_pairs(&collector);
        publish_pending(&collector, PHASE_KINDS);
        continue_and_begin_pairs(&collector);
        publish_pending(&collector, ~(uint32_t)PHASE_KINDS);
        reports->pending.count = queue->departed.count = reports->touches.count = 0;
    } else {
        // All waits for the next step. What it would report of the same pairs loses to that, so is looked for again.
        space->out_of_memory = true;
        queue->sensors.all_changed = 2;
    }
    if (queue->sensors.postponed) return;
    queue->last_segments.count =
        ARRAY_RESERVE(space->allocator, queue->last_segments, reports->segments.count) ? reports->segments.count : 0;
    for (uint32_t i = 0; i < queue->last_segments.count; i++)
        queue->last_segments.items[i] = reports->segments.items[i];
    reports->segments.count = 0;
}
