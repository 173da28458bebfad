#include "space/space.h"

#include "space/rules/keyed.h"

// Metres of margin round a moving body, so that its box seldom changes.
static const float BOX_MARGIN = 0.1F;

void space_init(Space *space, Allocator *allocator, Tasks *tasks, thud_simd simd) {
    *space = (Space){.allocator = allocator, .tasks = tasks, .simd = simd, .free_body = NO_INDEX, .static_version = 1};
    broad_clear(&space->broad);
}

void space_release(Space *space) {
    for (uint32_t i = 0; i < space->bodies.count; i++) thud_shape_release(&space_body(space, i)->shape);
    ARRAY_RELEASE(space->allocator, space->bodies);
    ARRAY_RELEASE(space->allocator, space->moved);
    ARRAY_RELEASE(space->allocator, space->moved_slots);
    ARRAY_RELEASE(space->allocator, space->wake_requests);
    ARRAY_RELEASE(space->allocator, space->rows);
    ARRAY_RELEASE(space->allocator, space->proxies);
    ARRAY_RELEASE(space->allocator, space->rules.materials);
    ARRAY_RELEASE(space->allocator, space->rules.volumes);
    ARRAY_RELEASE(space->allocator, space->rules.flotations);
    ARRAY_RELEASE(space->allocator, space->rules.ignored);
    ARRAY_RELEASE(space->allocator, space->rules.ignored_index);
    ARRAY_RELEASE(space->allocator, space->pose_changes.since);
    ARRAY_RELEASE(space->allocator, space->pose_changes.during);
    reports_release(&space->reports, space->allocator);
    broad_release(&space->broad, space->allocator);
}

bool space_reserve_caches(Space *space, uint32_t count) {
    PoseChanges *changes = &space->pose_changes;
    uint32_t words = count / 32 + 1;
    if (!ARRAY_RESERVE(space->allocator, changes->since, words) ||
        !ARRAY_RESERVE(space->allocator, changes->during, words))
        return false;
    while (changes->since.count < words)
        changes->since.items[changes->since.count++] = changes->during.items[changes->during.count++] = 0;
    return ARRAY_RESERVE(space->allocator, space->moved_slots, count) &&
           broad_reserve(&space->broad, space->allocator, count);
}

bool space_reserve(Space *space, uint32_t more) {
    uint32_t count = max_u32(space->bodies.count, space->living + more);
    return ARRAY_RESERVE(space->allocator, space->bodies, count) &&
           ARRAY_RESERVE(space->allocator, space->moved, count) &&
           ARRAY_RESERVE(space->allocator, space->wake_requests, count) && space_reserve_caches(space, count);
}

static TreeKind tree_for(const Body *body) {
    if (body->flags & BODY_SENSOR) return TREE_SENSOR;
    switch (body->type) {
    case THUD_KINEMATIC:
        return TREE_KINEMATIC;
    case THUD_DYNAMIC:
        return body->flags & BODY_AWAKE ? TREE_AWAKE : TREE_ASLEEP;
    case THUD_PROJECTILE:
        return TREE_PROJECTILE;
    case THUD_CHARACTER:
        return TREE_CHARACTER;
    default:
        return body->shape.kind == THUD_SHAPE_PLANE ? TREE_PLANE : TREE_STATIC;
    }
}

// Bodies that are switched off come and go too often to count.
static bool is_part_of_level(const Body *body) { return body->type == THUD_STATIC && !(body->flags & BODY_DISABLED); }

static void enter_space(Space *space, uint32_t index, const Body *model) {
    Body *body = space_body(space, index);
    uint32_t generation = body->generation;
    *body = *model;
    body->generation = generation;
    body->flags = (body->flags | BODY_ALIVE) & ~(uint32_t)BODY_WAKE_REQUESTED;
    body->previous = body->transform;
    body_set_transform(body, &model->transform);
    body->bounds =
        aabb_expanded(shape_bounds(&body->shape, &body->transform), body->type == THUD_STATIC ? 0 : BOX_MARGIN);
    thud_shape_retain(body->shape);
    if (!(body->flags & BODY_DISABLED)) broad_insert(&space->broad, tree_for(body), index, body->bounds);
    broad_rebuild_worn(&space->broad);
    pose_changes_mark(&space->pose_changes, index);
    space->reports.kinds_of_bodies |= body->events;
    space->static_version += is_part_of_level(body);
}

static void leave_space(Space *space, uint32_t index) {
    uint32_t slot = space->moved_slots.items[index];
    if (slot != NO_INDEX) {
        MovedBody last = space->moved.items[--space->moved.count];
        space->moved.items[slot] = last;
        space->moved_slots.items[last.body] = slot;
        space->moved_slots.items[index] = NO_INDEX;
    }
    const Body *body = space_body(space, index);
    if (!(body->flags & BODY_DISABLED)) broad_remove(&space->broad, index);
    space->static_version += is_part_of_level(body);
}

uint32_t space_add(Space *space, const Body *body) {
    uint32_t index = space->free_body;
    if (index == NO_INDEX) {
        index = space->bodies.count++;
        space->moved_slots.items[space->moved_slots.count++] = NO_INDEX;
        space_body(space, index)->generation = 1;
    } else {
        space->free_body = space_body(space, index)->slot;
    }
    space->living++;
    enter_space(space, index, body);
    return index;
}

void space_remove(Space *space, uint32_t index) {
    Body *body = space_body(space, index);
    leave_space(space, index);
    if (body->flags & (BODY_WATER | BODY_FIELD)) KEYED_REMOVE(space->rules.volumes, index);
    if (body->flags & BODY_OWN_FLOTATION) KEYED_REMOVE(space->rules.flotations, index);
    thud_shape_release(&body->shape);
    *body = (Body){.generation = max_u32(body->generation + 1, 1), .slot = space->free_body};
    space->free_body = index;
    space->living--;
}

void space_replace(Space *space, uint32_t index, const Body *body) {
    Shape before = space_body(space, index)->shape;
    Body model = *body;
    model.flags |= space_body(space, index)->flags & BODY_KEPT_FLAGS;
    leave_space(space, index);
    enter_space(space, index, &model);
    thud_shape_release(&before);
}

void space_rebuild(Space *space) {
    broad_clear(&space->broad);
    space->moved_slots.count = space->bodies.count;
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        const Body *body = space_body(space, i);
        space->moved_slots.items[i] = NO_INDEX;
        if ((body->flags & (BODY_ALIVE | BODY_DISABLED)) == BODY_ALIVE)
            broad_insert(&space->broad, tree_for(body), i, body->bounds);
    }
    for (uint32_t i = 0; i < space->moved.count; i++) space->moved_slots.items[space->moved.items[i].body] = i;
    broad_rebuild_worn(&space->broad);
    space->static_version++;
}

static bool is_in_a_tree(const Body *body) { return (body->flags & (BODY_ALIVE | BODY_DISABLED)) == BODY_ALIVE; }

void space_restore_body(Space *space, uint32_t index, const void *row) {
    Body *body = space_body(space, index);
    Shape shape = body->shape;
    Aabb bounds = body->bounds;
    TreeKind before = is_in_a_tree(body) ? tree_for(body) : TREE_COUNT;
    memcpy(body, row, sizeof *body);
    pose_changes_mark(&space->pose_changes, index);
    TreeKind after = is_in_a_tree(body) ? tree_for(body) : TREE_COUNT;
    if (shape.geometry != body->shape.geometry) {
        thud_shape_retain(body->shape);
        thud_shape_release(&shape);
    }
    bool same_box = v3_equal(bounds.min, body->bounds.min) && v3_equal(bounds.max, body->bounds.max);
    if (before == after && (same_box || after == TREE_COUNT)) return;
    // A box that has jumped far would spoil its leaf.
    if (before == after && aabb_overlaps(&bounds, &body->bounds)) {
        broad_update(&space->broad, index, body->bounds);
        return;
    }
    if (before != TREE_COUNT) broad_remove(&space->broad, index);
    if (after != TREE_COUNT) broad_insert(&space->broad, after, index, body->bounds);
}

void space_begin_restore(Space *space, uint32_t count) {
    for (uint32_t i = 0; i < space->moved.count; i++) space->moved_slots.items[space->moved.items[i].body] = NO_INDEX;
    for (uint32_t i = count; i < space->bodies.count; i++) space_restore_body(space, i, &(Body){0});
    for (uint32_t i = space->bodies.count; i < count; i++) {
        *space_body(space, i) = (Body){0};
        space->moved_slots.items[i] = NO_INDEX;
    }
    space->bodies.count = space->moved_slots.count = count;
}

void space_end_restore(Space *space) {
    for (uint32_t i = 0; i < space->moved.count; i++) space->moved_slots.items[space->moved.items[i].body] = i;
}

void space_note_move(Space *space, uint32_t index) {
    if (space->moved_slots.items[index] != NO_INDEX) return;
    space->moved_slots.items[index] = space->moved.count;
    space->moved.items[space->moved.count++] = (MovedBody){space_body(space, index)->bounds, index};
}

void space_set_box(Space *space, uint32_t index, Aabb box) {
    Body *body = space_body(space, index);
    if (body->type != THUD_PROJECTILE && !(body->flags & BODY_SENSOR)) space_note_move(space, index);
    body->bounds = box;
    broad_update(&space->broad, index, box);
}

void space_fit(Space *space, uint32_t index, Aabb needed) {
    // A box left large by one fast step is cut down too.
    const Aabb *box = &space_body(space, index)->bounds;
    Aabb loosest = aabb_expanded(needed, 4 * BOX_MARGIN);
    if (!aabb_contains(box, &needed) || !aabb_contains(&loosest, box))
        space_set_box(space, index, aabb_expanded(needed, BOX_MARGIN));
}

void space_set_awake(Space *space, uint32_t index, bool awake) {
    Body *body = space_body(space, index);
    body->flags = awake ? body->flags | BODY_AWAKE : body->flags & ~(uint32_t)BODY_AWAKE;
    if (!awake) pose_changes_mark(&space->pose_changes, index);
    broad_remove(&space->broad, index);
    broad_insert(&space->broad, tree_for(body), index, body->bounds);
}

void space_request_wake(Space *space, uint32_t index) {
    Body *body = space_body(space, index);
    if (body->type != THUD_DYNAMIC || (body->flags & BODY_WAKE_REQUESTED)) return;
    body->flags |= BODY_WAKE_REQUESTED;
    space->wake_requests.items[space->wake_requests.count++] = index;
}

static bool request_each_wake(void *space, const uint32_t *bodies, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!(space_body(space, bodies[i])->flags & BODY_AWAKE)) space_request_wake(space, bodies[i]);
    return true;
}

void space_request_wakes_within(Space *space, Aabb box) {
    space_visit_box(space, IN_ASLEEP | IN_SENSORS, box, request_each_wake, space);
}
