// Edits of a body's height field. The field is changed in place unless someone else could still see it: another holder
// of the shape, or a snapshot. Then the body first takes a copy.
#include "shapes/mesh/height_field.h"
#include "dynamics/contacts/pairs.h"
#include "world/world.h"

// False if memory runs out. Saves from before the first edit name the field as it was made, so that is kept for them.
static bool take_own_field(thud_world *world, uint32_t index) {
    // Once the history has what it needs, a snapshot is one more holder.
    if (!world_prepare_edit(world, index)) return false;
    Shape *shape = &space_body(&world->space, index)->shape;
    if (shape_mesh(shape)->editable && shared_load(&shape->geometry->references) == 1) return true;
    Shape spare = editable_field_copy(shape_mesh(shape), &world->allocator.hooks, NULL);
    bool copied = spare.geometry && history_keep_for_saves(&world->history, &world->allocator, *shape);
    if (copied) SWAP(Shape, *shape, spare);
    thud_shape_release(&spare);
    return copied;
}

static void refit_body(Space *space, uint32_t index) {
    Body *body = space_body(space, index);
    body->shape = shape_from_geometry(body->shape.geometry);
    Aabb bounds = shape_bounds(&body->shape, &body->transform);
    if (body->type != THUD_STATIC) bounds = aabb_union(bounds, body->bounds);
    if (body->flags & BODY_DISABLED)
        body->bounds = bounds;
    else
        space_set_box(space, index, bounds);
}

static bool check_edited_body(const Body *body, const thud_height_field_edit *edit, Aabb *changed, thud_error *error) {
    if (body->shape.kind != THUD_SHAPE_HEIGHT_FIELD)
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "body's shape is not a height field: make it with thud_height_field_create");
    if (!field_check_edit(shape_mesh(&body->shape), edit, error)) return false;
    *changed = field_edit_bounds(shape_mesh(&body->shape), edit);
    float highest = max_f(-changed->min.y, changed->max.y) * fabsf(body->transform.scale.y);
    return highest <= THUD_MAX_COORDINATE * (1 - 1e-5F) ||
           refuse(error, THUD_ERROR_ARGUMENT, "edit.heights reach %g at the body's scale, but the limit is %g",
                  (double)highest, (double)THUD_MAX_COORDINATE);
}

static thud_result edit_field(thud_world *world, uint32_t index, const thud_height_field_edit *edit) {
    const Body *body = space_body(&world->space, index);
    Aabb changed = aabb_empty();
    thud_error error;
    if (!check_edited_body(body, edit, &changed, &error)) return world_fail(world, &error);
    if (!take_own_field(world, index))
        return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for the body's own copy of its height field");
    field_apply_edit((Mesh *)body->shape.geometry, edit);
    refit_body(&world->space, index);

    StepContext sim = world_simulation(world);
    changed = aabb_expanded(aabb_transformed(changed, &body->transform), SPECULATIVE_DISTANCE);
    make_pairs_stale(&sim, index);
    vehicles_request_wakes(&world->vehicles, &world->space, changed);
    world_wake_within(world, changed);
    sensors_notice(&world->queue, &world->space, index);
    return THUD_OK;
}

thud_result thud_body_edit_height_field(thud_world *world, thud_body body, const thud_height_field_edit *edit) {
    if (!world) return THUD_ERROR_ARGUMENT;
    uint32_t index = world_find_body(world, body, "body");
    if (index == NO_INDEX) return THUD_ERROR_HANDLE;
    FloatMode mode = float_mode_enter();
    thud_result result = edit_field(world, index, edit);
    float_mode_leave(mode);
    return result;
}
