#include "space/query.h"

#include "shapes/mesh/layout.h"

static const thud_filter EVERYTHING_SOLID = {0};

typedef struct Query {
    const Space *space;
    const thud_filter *filter;
    uint32_t kinds;
    uint32_t done; // a body that has been tried already, or NO_INDEX

    // The question: whichever of these it needs.
    const thud_ray *ray;
    const Sweep *sweep;
    PlacedShape other;
    Vec3 point;
    float reach;

    // The answer: the best hit, or a heap of them with the worst on top.
    Hit best;
    uint32_t body;
    HitList list;
    size_t total;
} Query;

static inline void start_query(Query *query, const Space *space, const thud_filter *filter) {
    query->space = space;
    query->filter = filter ? filter : &EVERYTHING_SOLID;
    query->kinds = query->filter->kinds ? query->filter->kinds : THUD_FIND_SOLID;
    query->body = query->done = NO_INDEX;
    query->best.distance = INFINITY;
    query->total = 0;
}

static inline uint32_t query_trees(const Query *query) {
    uint32_t kinds = query->kinds, trees = kinds & THUD_FIND_BOUNDS ? 1U << TREE_PLANE : 0;
    if (kinds & THUD_FIND_STATIC) trees |= IN_STATIC;
    if (kinds & THUD_FIND_KINEMATIC) trees |= IN_KINEMATIC;
    if (kinds & THUD_FIND_DYNAMIC) trees |= IN_DYNAMIC;
    if (kinds & THUD_FIND_PROJECTILES) trees |= IN_PROJECTILES;
    if (kinds & THUD_FIND_CHARACTERS) trees |= IN_CHARACTERS;
    if (kinds & THUD_FIND_SENSORS) trees |= IN_SENSORS;
    return trees;
}

// NULL if the filter leaves the body out.
static inline const Body *wanted_body(const Query *query, uint32_t index) {
    const thud_filter *filter = query->filter;
    const Body *body = space_body(query->space, index);
    if (index == query->done || (filter->mask && !(filter->mask & body->layers))) return NULL;
    // The walls share a tree with other planes.
    if (body->shape.kind == THUD_SHAPE_PLANE && body->type == THUD_STATIC && !(body->flags & BODY_SENSOR) &&
        !(query->kinds & (body->flags & BODY_BOUNDS ? THUD_FIND_BOUNDS : THUD_FIND_STATIC)))
        return NULL;
    uint64_t id = space_handle(query->space, index).id;
    for (size_t i = 0; i < filter->ignore_more_count; i++)
        if (filter->ignore_more[i].id == id) return NULL;
    return filter->ignore.id == id ? NULL : body;
}

static inline void describe_body_hit(const Space *space, uint32_t index, const Hit *hit, thud_hit *described) {
    const Body *body = space_body(space, index);
    shape_describe_hit(body_placed_shape(body), hit, body->material, described);
    described->body = space_handle(space, index);
    described->user_data = body->user_data;
}

static inline void keep_best_hit(Query *query, uint32_t body, const Hit *hit) {
    if (hit->distance < query->best.distance || (hit->distance == query->best.distance && body < query->body)) {
        query->best = *hit;
        query->body = body;
    }
}

// A little past the best hit, so that one which ties with it is found whichever of the two comes first.
static inline float still_worth_searching(const Query *query, float most) {
    return min_f(most, query->best.distance + fabsf(query->best.distance) * 1e-4F + 1e-3F);
}

static inline bool report_best_hit(const Query *query, thud_hit *hit) {
    if (query->body != NO_INDEX && hit) describe_body_hit(query->space, query->body, &query->best, hit);
    return query->body != NO_INDEX;
}

static float ray_at_body(void *context, uint32_t index, float length) {
    Query *query = context;
    const Body *body = wanted_body(query, index);
    if (!body) return length;
    // Most rays hit one body at most, and need no copies.
    if (query->body == NO_INDEX) {
        if (!shape_first_hit(query->space->simd, body_placed_shape(body), query->ray, &query->best)) return length;
        query->body = index;
    } else {
        Hit hit;
        if (shape_ray(query->space->simd, body_placed_shape(body), query->ray->origin, query->ray->direction, length,
                      &hit))
            keep_best_hit(query, index, &hit);
    }
    return still_worth_searching(query, length);
}

static float any_ray_at_body(void *context, uint32_t index, float length) {
    Query *query = context;
    const Body *body = wanted_body(query, index);
    if (!body || !shape_first_hit(query->space->simd, body_placed_shape(body), query->ray, NULL)) return length;
    query->body = index;
    return -1;
}

ALWAYS_INLINE void follow_ray(Query *query, const thud_ray *ray, PathVisitor visit) {
    const BroadPhase *broad = &query->space->broad;
    uint32_t trees = query_trees(query) & broad->occupied;
    float length = min_f(ray->length, FLT_MAX);
    query->ray = ray;
    // A level that is one body needs no search, and cuts the ray short for all the other trees.
    if ((trees & 1U << TREE_STATIC) && broad->trees[TREE_STATIC].count == 1) {
        const TreeNode *root = &broad->nodes.items[broad->trees[TREE_STATIC].root];
        if (root->height == 0) {
            length = visit(query, root->children[0], length);
            trees &= ~(1U << TREE_STATIC);
        }
    }
    if (trees && length >= 0)
        space_visit_path(query->space, trees, &(Path){ray->origin, ray->direction, v3_splat(0), length}, visit, query);
}

bool query_ray(const Space *space, const thud_ray *ray, const thud_filter *filter, thud_hit *hit) {
    Query query;
    start_query(&query, space, filter);
    if (hit)
        follow_ray(&query, ray, ray_at_body);
    else
        follow_ray(&query, ray, any_ray_at_body);
    return report_best_hit(&query, hit);
}

// Fewer rays are quicker one by one.
enum { FEWEST_IN_BATCH = 4 };

// The static mesh that has the most triangles, if the level is a few bodies. Otherwise NO_INDEX.
static uint32_t find_level_mesh(const Query *query) {
    const BroadPhase *broad = &query->space->broad;
    if (!(query_trees(query) & broad->occupied & 1U << TREE_STATIC)) return NO_INDEX;
    const TreeNode *root = &broad->nodes.items[broad->trees[TREE_STATIC].root];
    uint32_t level = NO_INDEX, most = 0;
    for (uint32_t slot = 0; root->height == 0 && slot < root->count; slot++) {
        const Body *body = wanted_body(query, root->children[slot]);
        if (!body || body->shape.kind != THUD_SHAPE_MESH || shape_mesh(&body->shape)->count <= most) continue;
        most = shape_mesh(&body->shape)->count;
        level = root->children[slot];
    }
    return level;
}

// Tries the other bodies, once the level is done. If the ray hit that, `hit` holds where.
static inline bool ray_past_level(Query *query, uint32_t trees, const thud_ray *ray, bool in_level, thud_hit *hit) {
    query->ray = ray;
    query->body = in_level ? query->done : NO_INDEX;
    query->best.distance = in_level ? hit->distance : INFINITY;
    Path path = {ray->origin, ray->direction, v3_splat(0), still_worth_searching(query, min_f(ray->length, FLT_MAX))};
    space_visit_path(query->space, trees, &path, hit ? ray_at_body : any_ray_at_body, query);
    return query->body == query->done || report_best_hit(query, hit);
}

uint32_t query_rays(const Space *space, const thud_ray *rays, uint32_t count, const thud_filter *filter,
                    thud_hit *hits) {
    Query query;
    start_query(&query, space, filter);
    uint32_t level = count >= FEWEST_IN_BATCH ? find_level_mesh(&query) : NO_INDEX, found = 0;
    if (level == NO_INDEX) {
        for (uint32_t i = 0; i < count; i++) found += query_ray(space, &rays[i], filter, hits ? &hits[i] : NULL);
        return found;
    }
    const Body *body = space_body(space, level);
    thud_hit blank = {.body = space_handle(space, level), .user_data = body->user_data, .material = body->material};
    RayFinds finds;
    mesh_first_hits(space->simd, body_placed_shape(body), rays, count, &blank, &finds, hits);
    uint32_t trees = query_trees(&query) & space->broad.occupied;
    if (space->broad.trees[TREE_STATIC].count == 1) trees &= ~(1U << TREE_STATIC);
    if (!trees) return finds.count;

    bool in_level[RAY_BATCH] = {false};
    for (uint32_t i = 0; i < finds.count; i++) in_level[finds.items[i].ray] = true;
    query.done = level;
    for (uint32_t i = 0; i < count; i++)
        found += (in_level[i] && !hits) || ray_past_level(&query, trees, &rays[i], in_level[i], hits ? &hits[i] : NULL);
    return found;
}

static float sweep_at_body(void *context, uint32_t index, float length) {
    Query *query = context;
    const Body *body = wanted_body(query, index);
    Hit hit;
    if (body && shape_sweep(query->space->simd, body_placed_shape(body), query->sweep, &hit))
        keep_best_hit(query, index, &hit);
    return still_worth_searching(query, length);
}

bool query_sweep(const Space *space, const Sweep *sweep, const thud_filter *filter, thud_hit *hit) {
    Query query;
    start_query(&query, space, filter);
    query.sweep = sweep;
    Aabb box = aabb_expanded(shape_bounds(sweep->mover.shape, sweep->mover.transform), sweep->skin);
    Path path = {aabb_centre(box), sweep->direction, aabb_half(box), sweep->length};
    space_visit_path(space, query_trees(&query), &path, sweep_at_body, &query);
    return report_best_hit(&query, hit);
}

static bool point_near_bodies(void *context, const uint32_t *bodies, uint32_t count) {
    Query *query = context;
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = wanted_body(query, bodies[i]);
        float reach = query->body == NO_INDEX ? query->reach : still_worth_searching(query, query->reach);
        Aabb within = aabb_from_centre(query->point, v3_splat(max_f(reach, 0)));
        Hit hit;
        if (body && aabb_overlaps(&within, &body->bounds) &&
            shape_closest_point(query->space->simd, body_placed_shape(body), query->point, reach, &hit))
            keep_best_hit(query, bodies[i], &hit);
    }
    return true;
}

// The search widens by steps, so that a long reach costs little where something is near.
bool query_closest_point(const Space *space, Vec3 point, float reach, const thud_filter *filter, thud_hit *hit) {
    Query query;
    start_query(&query, space, filter);
    query.point = point;
    query.reach = 0.5F;
    reach = min_f(reach, 4 * PLANE_REACH);
    do {
        query.reach = min_f(4 * query.reach, reach);
        space_visit_box(space, query_trees(&query), aabb_from_centre(point, v3_splat(query.reach)), point_near_bodies,
                        &query);
    } while (query.body == NO_INDEX && query.reach < reach);
    return report_best_hit(&query, hit);
}

static bool hit_comes_before(const thud_hit *a, const thud_hit *b) {
    if (a->distance != b->distance) return a->distance < b->distance;
    if (a->body.id != b->body.id) return (uint32_t)a->body.id < (uint32_t)b->body.id;
    return a->part != b->part ? a->part < b->part : a->triangle < b->triangle;
}

// Puts `hit` in place of the top of a heap of `count`.
static void replace_worst_hit(thud_hit *heap, size_t count, thud_hit hit) {
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && hit_comes_before(&heap[child], &heap[child + 1]);
        if (!hit_comes_before(&hit, &heap[child])) break;
        heap[at] = heap[child];
    }
    heap[at] = hit;
}

// The hit is on `query->body`.
static void list_hit(void *context, const Hit *found) {
    Query *query = context;
    thud_hit hit, *heap = query->list.items;
    size_t at = query->total++;
    if (query->list.capacity == 0) return;
    describe_body_hit(query->space, query->body, found, &hit);
    if (at >= query->list.capacity) {
        if (hit_comes_before(&hit, heap)) replace_worst_hit(heap, query->list.capacity, hit);
        return;
    }
    for (; at > 0 && hit_comes_before(&heap[(at - 1) / 2], &hit); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = hit;
}

static size_t sort_listed_hits(const Query *query) {
    thud_hit *heap = query->list.items;
    for (size_t count = query->total < query->list.capacity ? query->total : query->list.capacity; count > 1; count--) {
        thud_hit worst = heap[0];
        replace_worst_hit(heap, count - 1, heap[count - 1]);
        heap[count - 1] = worst;
    }
    return query->total;
}

static float ray_through_body(void *context, uint32_t index, float length) {
    Query *query = context;
    const Body *body = wanted_body(query, index);
    query->body = index;
    if (body) shape_ray_all(query->space->simd, body_placed_shape(body), query->ray, list_hit, query);
    return length;
}

size_t query_ray_all(const Space *space, const thud_ray *ray, const thud_filter *filter, HitList list) {
    Query query;
    start_query(&query, space, filter);
    query.list = list;
    follow_ray(&query, ray, ray_through_body);
    return sort_listed_hits(&query);
}

static bool overlap_bodies(void *context, const uint32_t *bodies, uint32_t count) {
    Query *query = context;
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = wanted_body(query, bodies[i]);
        Hit hit;
        query->body = bodies[i];
        if (body && shape_nearest(query->space->simd, body_placed_shape(body), query->other, -MIN_OVERLAP, &hit))
            list_hit(query, &hit);
    }
    return true;
}

size_t query_overlap(const Space *space, PlacedShape other, const thud_filter *filter, HitList list) {
    Query query;
    start_query(&query, space, filter);
    query.other = other;
    query.list = list;
    space_visit_box(space, query_trees(&query), shape_bounds(other.shape, other.transform), overlap_bodies, &query);
    return sort_listed_hits(&query);
}

typedef struct BoxQuery {
    Query query;
    Aabb box;
    thud_body *heap; // with the highest index on top
    size_t capacity;
} BoxQuery;

static bool body_comes_before(thud_body a, thud_body b) { return (uint32_t)a.id < (uint32_t)b.id; }

static void replace_last_body(thud_body *heap, size_t count, thud_body body) {
    size_t at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && body_comes_before(heap[child], heap[child + 1]);
        if (!body_comes_before(body, heap[child])) break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = body;
}

// A moving body's box in the broad phase has room to spare, so its shape is asked.
static bool bounds_overlap_box(const Body *body, const Aabb *box) {
    Aabb bounds = shape_bounds(&body->shape, &body->transform);
    return aabb_overlaps(&bounds, box);
}

static bool list_bodies_in_box(void *context, const uint32_t *bodies, uint32_t count) {
    BoxQuery *search = context;
    thud_body *heap = search->heap;
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = wanted_body(&search->query, bodies[i]);
        if (!body || !(aabb_contains(&search->box, &body->bounds) || bounds_overlap_box(body, &search->box))) continue;
        thud_body handle = space_handle(search->query.space, bodies[i]);
        size_t at = search->query.total++;
        if (at < search->capacity) {
            for (; at > 0 && body_comes_before(heap[(at - 1) / 2], handle); at = (at - 1) / 2)
                heap[at] = heap[(at - 1) / 2];
            heap[at] = handle;
        } else if (search->capacity && body_comes_before(handle, heap[0])) {
            replace_last_body(heap, search->capacity, handle);
        }
    }
    return true;
}

size_t query_box(const Space *space, Aabb box, const thud_filter *filter, thud_body *bodies, size_t capacity) {
    BoxQuery search = {.box = box, .heap = bodies, .capacity = capacity};
    start_query(&search.query, space, filter);
    space_visit_box(space, query_trees(&search.query), box, list_bodies_in_box, &search);
    for (size_t count = search.query.total < capacity ? search.query.total : capacity; count > 1; count--) {
        thud_body last = bodies[0];
        replace_last_body(bodies, count - 1, bodies[count - 1]);
        bodies[count - 1] = last;
    }
    return search.query.total;
}
