// Pairs of solids of which one or both are compounds. A pair has few parts in touch, so those of several pairs wait in
// a queue, where boxes can go side by side. Then they go through the collector in the order they came.
#ifndef COLLISION_MANIFOLD_SOLIDS_INL
#define COLLISION_MANIFOLD_SOLIDS_INL

#include "collision/manifold/pairs.inl"
#include "collision/manifold/pieces.inl"

// A piece of each shape.
typedef struct PartPair {
    const PairOfPieces *pair;
    uint32_t part_a, part_b;
    float margin;
    Convex a, b;
} PartPair;

typedef struct PartQueue {
    const PairOfPieces *collecting; // NULL until the collector has begun one
    ManifoldHint last_hint;         // that pair's, as it came
    float hinted;                   // the separation of the parts whose hint it now has
    uint32_t count, box_count;
    PartPair items[BLOCK];
    const PartPair *boxes[BLOCK + 1]; // those that need the separating axis test
    Collector collector;
} PartQueue;

// Gives the collector the item's piece of b, unless it has that already.
ALWAYS_INLINE void turn_to_piece(PartQueue *queue, const PartPair *item) {
    Collector *collector = &queue->collector;
    if (item->pair == queue->collecting && item->part_b == collector->part) return;
    if (queue->collecting) collector_end_piece(collector);
    if (item->pair != queue->collecting) {
        if (queue->collecting) end_pair(collector, queue->collecting);
        begin_pair(collector, item->pair);
        queue->collecting = item->pair;
        queue->last_hint = *item->pair->hint;
        queue->hinted = FLT_MAX;
    }
    collector->body = item->b;
    collector_begin_piece(collector, item->part_b, item->margin);
}

// Spare lanes repeat the last item.
static void collide_box_parts(const PartPair *const *items, uint32_t count, BoxLanes *lanes) {
    const float *a[LANES], *b[LANES];
    float margins[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const PartPair *item = items[min_u32(lane, count - 1)];
        a[lane] = (const float *)&item->a;
        b[lane] = (const float *)&item->b;
        margins[lane] = item->margin;
    }
    const WideBox boxes[2] = {gather_boxes(a), gather_boxes(b)};
    collide_box_lanes(boxes, w_load(margins), lanes);
}

// A pair's hint is that of its nearest parts. A hash of their numbers takes the top three bits of a's vertex indices.
#define HINT_TAG_BITS ((7U << (AXIS_HINT_BITS - 3)) * (1 | 1U << AXIS_HINT_BITS | 1U << 2 * AXIS_HINT_BITS))

ALWAYS_INLINE uint32_t hint_tag(const PartPair *item) {
    return (uint32_t)((item->part_a * 0x9E3779B1ULL + item->part_b * 0x85EBCA6BULL) & HINT_TAG_BITS);
}

ALWAYS_INLINE ManifoldHint hint_of_parts(const PartQueue *queue, const PartPair *item) {
    const uint32_t *words = queue->last_hint.words;
    return (words[0] & HINT_TAG_BITS) == hint_tag(item) ? (ManifoldHint){{words[0] & ~HINT_TAG_BITS, words[1]}}
                                                        : (ManifoldHint){{0, 0}};
}

// `separation` counts only if there are no points.
ALWAYS_INLINE void offer_hint(PartQueue *queue, const PartPair *item, ManifoldHint hint, const Manifold *manifold,
                              float separation) {
    if (!(hint.words[0] | hint.words[1]) || (hint.words[0] & HINT_TAG_BITS)) return;
    if (manifold->count) separation = manifold_least(manifold);
    if (!(separation < queue->hinted)) return;
    queue->hinted = separation;
    *item->pair->hint = (ManifoldHint){{hint.words[0] | hint_tag(item), hint.words[1]}};
}

static void collide_queued_parts(PartQueue *queue) {
    BoxLanes lanes;
    uint32_t box = 0;
    queue->boxes[queue->box_count] = NULL;
    for (const PartPair *item = queue->items; item < queue->items + queue->count; item++) {
        bool in_lanes = item == queue->boxes[box];
        if (in_lanes && box % LANES == 0) collide_box_parts(queue->boxes + box, queue->box_count - box, &lanes);
        turn_to_piece(queue, item);
        PieceContact *contact = collector_next(&queue->collector);
        ManifoldHint hint = hint_of_parts(queue, item);
        contact->piece = item->a;
        float separation = in_lanes ? manifold_of_box_lane(&lanes, box % LANES, &item->a, &item->b, item->margin,
                                                           item->pair->rocking, &hint, &contact->manifold)
                                    : collide_convex(&item->a, &item->b, item->margin, &hint, &contact->manifold);
        offer_hint(queue, item, hint, &contact->manifold, separation);
        collector_commit(&queue->collector, item->part_a, separation);
        box += in_lanes;
    }
    queue->count = queue->box_count = 0;
}

// One piece of b on its way into the queue, with each piece of a that is near it.
typedef struct PartSearch {
    PartQueue *queue;
    const PairOfPieces *pair;
    uint32_t part_b;
    float margin;
    Convex b;
} PartSearch;

// `a` is moved back by `origin`.
ALWAYS_INLINE void queue_parts(const PartSearch *search, const Convex *a, Vec3 origin, uint32_t part_a) {
    PartQueue *queue = search->queue;
    PartPair *item = &queue->items[queue->count++];
    item->pair = search->pair;
    item->part_a = part_a;
    item->part_b = search->part_b;
    item->margin = search->margin;
    item->a = *a;
    item->a.position = v3_sub(a->position, origin);
    item->a.centre = v3_sub(a->centre, origin);
    item->b = search->b;
    if (needs_box_lane(&item->a, &search->b)) queue->boxes[queue->box_count++] = item;
    if (queue->count == BLOCK) collide_queued_parts(queue);
}

static void queue_part_of_a(void *context, uint32_t part) {
    const PartSearch *search = context;
    PlacedShape a = search->pair->a;
    Convex scaled;
    queue_parts(search, part_convex(shape_compound(a.shape), a.transform->scale, part, &scaled), search->pair->origin,
                part);
}

static void queue_piece_of_b(void *context, PairOfPieces *pair, uint32_t part, float margin) {
    PartSearch *search = context;
    search->pair = pair;
    search->part_b = part;
    search->margin = margin;
    if (pair->target.core) {
        queue_parts(search, &pair->target, v3_splat(0), NO_INDEX);
        return;
    }
    Obb box = convex_box(&search->b);
    box.centre = v3_add(box.centre, pair->origin);
    float clearance =
        visit_parts_near(shape_compound(pair->a.shape), pair->a.transform->scale, box, margin, queue_part_of_a, search);
    pair->clearance = min_f(pair->clearance, clearance);
}

// Up to BLOCK pairs. `neighbours` and `reported` are as in Collector.
static void collide_solids(const ManifoldQuery *const *queries, uint32_t count, const FacePlanes *neighbours,
                           FacePlanes *reported) {
    PairOfPieces pairs[BLOCK];
    PartQueue queue;
    PartSearch search;
    search.queue = &queue;
    queue.collecting = NULL;
    queue.count = queue.box_count = 0;
    queue.collector.neighbours = neighbours;
    queue.collector.reported = reported;
    for (uint32_t i = 0; i < count; i++) {
        place_pair(&pairs[i], queries[i]);
        visit_pieces_of_b(&pairs[i], queries[i], &search.b, queue_piece_of_b, &search);
        // This stands if it has queued nothing.
        Manifolds *found = pairs[i].found;
        if (!found) continue;
        found->count = 0;
        found->clearance = pairs[i].clearance;
        found->on_bumps = false;
    }
    collide_queued_parts(&queue);
    if (!queue.collecting) return;
    collector_end_piece(&queue.collector);
    end_pair(&queue.collector, queue.collecting);
}

#endif
