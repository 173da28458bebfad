#include "space/space.h"

// Metres of room round a moving body, so that its box seldom changes.
static const float BOX_ROOM = 0.1F;

void space_init(Space *space, Heap *heap, Tasks *tasks, thud_simd simd) {
    *space = (Space){.heap = heap, .tasks = tasks, .simd = simd, .free_body = NO_INDEX, .static_version = 1};
    broad_clear(&space->broad);
}

void space_release(Space *space) {
    for (uint32_t i = 0; i < space->bodies.count; i++) thud_shape_release(&space_body(space, i)->shape);
    ARRAY_RELEASE(space->heap, space->bodies);
    ARRAY_RELEASE(space->heap, space->moved);
    ARRAY_RELEASE(space->heap, space->moved_slots);
    ARRAY_RELEASE(space->heap, space->wake_requests);
    ARRAY_RELEASE(space->heap, space->pushes);
    reports_release(&space->reports, space->heap);
    broad_release(&space->broad, space->heap);
}

bool space_reserve(Space *space, uint32_t more) {
    uint32_t count = max_u32(space->bodies.count, space->living + more);
    return ARRAY_RESERVE(space->heap, space->bodies, count) && ARRAY_RESERVE(space->heap, space->moved, count) &&
           ARRAY_RESERVE(space->heap, space->moved_slots, count) &&
           ARRAY_RESERVE(space->heap, space->wake_requests, count) && broad_reserve(&space->broad, space->heap, count);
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

static void enter_space(Space *space, uint32_t index, const Body *model) {
    Body *body = space_body(space, index);
    uint32_t generation = body->generation;
    *body = *model;
    body->generation = generation;
    body->flags = (body->flags | BODY_ALIVE) & ~(uint32_t)BODY_WAKE_REQUESTED;
    body->previous = body->place;
    body_place(body, &model->place);
    body->box = aabb_grown(shape_bounds(&body->shape, &body->place), body->type == THUD_STATIC ? 0 : BOX_ROOM);
    thud_shape_retain(body->shape);
    broad_insert(&space->broad, tree_for(body), index, body->box);
    broad_tidy(&space->broad);
    space->reports.kinds_of_bodies |= body->events;
    space->static_version += body->type == THUD_STATIC;
}

static void leave_space(Space *space, uint32_t index) {
    uint32_t slot = space->moved_slots.items[index];
    if (slot != NO_INDEX) {
        Moved last = space->moved.items[--space->moved.count];
        space->moved.items[slot] = last;
        space->moved_slots.items[last.body] = slot;
        space->moved_slots.items[index] = NO_INDEX;
    }
    broad_remove(&space->broad, index);
    space->static_version += space_body(space, index)->type == THUD_STATIC;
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
    thud_shape_release(&body->shape);
    *body = (Body){.generation = max_u32(body->generation + 1, 1), .slot = space->free_body};
    space->free_body = index;
    space->living--;
}

void space_replace(Space *space, uint32_t index, const Body *body) {
    Shape before = space_body(space, index)->shape;
    Body model = *body;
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
        if (body->flags & BODY_ALIVE) broad_insert(&space->broad, tree_for(body), i, body->box);
    }
    for (uint32_t i = 0; i < space->moved.count; i++) space->moved_slots.items[space->moved.items[i].body] = i;
    broad_tidy(&space->broad);
    space->static_version++;
}

void space_note_move(Space *space, uint32_t index) {
    if (space->moved_slots.items[index] != NO_INDEX) return;
    space->moved_slots.items[index] = space->moved.count;
    space->moved.items[space->moved.count++] = (Moved){space_body(space, index)->box, index};
}

void space_set_box(Space *space, uint32_t index, Aabb box) {
    Body *body = space_body(space, index);
    if (body->type != THUD_PROJECTILE && !(body->flags & BODY_SENSOR)) space_note_move(space, index);
    body->box = box;
    broad_update(&space->broad, index, box);
}

void space_fit(Space *space, uint32_t index, Aabb needed) {
    // A box left large by one fast step is cut down too.
    const Aabb *box = &space_body(space, index)->box;
    Aabb loosest = aabb_grown(needed, 4 * BOX_ROOM);
    if (!aabb_contains(box, &needed) || !aabb_contains(&loosest, box))
        space_set_box(space, index, aabb_grown(needed, BOX_ROOM));
}

void space_set_awake(Space *space, uint32_t index, bool awake) {
    Body *body = space_body(space, index);
    body->flags = awake ? body->flags | BODY_AWAKE : body->flags & ~(uint32_t)BODY_AWAKE;
    broad_remove(&space->broad, index);
    broad_insert(&space->broad, tree_for(body), index, body->box);
}

void space_request_wake(Space *space, uint32_t index) {
    Body *body = space_body(space, index);
    if (body->type != THUD_DYNAMIC || (body->flags & BODY_WAKE_REQUESTED)) return;
    body->flags |= BODY_WAKE_REQUESTED;
    space->wake_requests.items[space->wake_requests.count++] = index;
}
