// Many bodies at once, for drawing.
#include "world/world.h"

typedef struct BodyList {
    const Space *space;
    thud_body *items;
    size_t capacity, count;
} BodyList;

static void list_body(BodyList *list, uint32_t index) {
    if ((space_body(list->space, index)->flags & (BODY_ALIVE | BODY_BOUNDS)) != BODY_ALIVE) return;
    if (list->items && list->count < list->capacity) list->items[list->count] = space_handle(list->space, index);
    list->count++;
}

size_t thud_world_bodies(const thud_world *world, thud_body *bodies, size_t capacity) {
    if (!world) return 0;
    BodyList list = {&world->space, bodies, capacity, 0};
    for (uint32_t i = 0; i < world->space.bodies.count; i++) list_body(&list, i);
    return list.count;
}

size_t thud_world_moved_bodies(const thud_world *world, thud_body *bodies, size_t capacity) {
    if (!world) return 0;
    const PoseChanges *changes = &world->space.pose_changes;
    if (changes->all_since || changes->all_during) return thud_world_bodies(world, bodies, capacity);
    BodyList list = {&world->space, bodies, capacity, 0};
    for (uint32_t i = 0; i < world->dynamics.awake.count; i++) list_body(&list, world->dynamics.awake.items[i]);
    WordSpan span = spans_joined(changes->span_since, changes->span_during);
    for (uint32_t word = span.first; word < span.end; word++) {
        for (uint32_t bits = changes->since.items[word] | changes->during.items[word]; bits; bits &= bits - 1) {
            uint32_t index = 32 * word + lowest_bit(bits);
            const Body *body = index < world->space.bodies.count ? space_body(&world->space, index) : NULL;
            if (body && !(body->type == THUD_DYNAMIC && (body->flags & BODY_AWAKE))) list_body(&list, index);
        }
    }
    return list.count;
}

thud_result thud_body_draw_matrices(const thud_world *world, const thud_body *bodies, size_t count, float *matrices) {
    thud_error error;
    if (!check_given(world, "world", &error) ||
        (count && !(check_given(bodies, "bodies", &error) && check_given(matrices, "matrices", &error))))
        return world_fail(world, &error);
    for (size_t i = 0; i < count; i++) {
        if (thud_body_exists(world, bodies[i]))
            thud_transform_matrix(thud_body_draw_transform(world, bodies[i]), matrices + 16 * i);
        else
            memset(matrices + 16 * i, 0, 16 * sizeof *matrices);
    }
    return THUD_OK;
}
