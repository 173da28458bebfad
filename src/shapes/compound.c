// Convex parts that move as one.
#include "base/float_mode.h"
#include "base/hash.h"
#include "math/checks.h"
#include "shapes/type.h"

Transform part_transform(const thud_part *part, const Transform *transform) {
    // A mirror moved past a rotation reflects its axis, and reverses it if the mirror changes handedness.
    Vec3 signs = scale_signs(transform->scale);
    Quat own = part->transform.rotation;
    Vec3 axis = v3_scale(v3_mul(quat_vector(own), signs), signs.x * signs.y * signs.z);
    return (Transform){transform_point(transform, part->transform.position),
                       quat_mul(transform->rotation, (Quat){axis.x, axis.y, axis.z, own.w}),
                       v3_mul(transform->scale, part->transform.scale)};
}

static bool check_part(thud_part part, size_t index, thud_error *error) {
    thud_error cause;
    if (!check_transform(&part.transform, &cause))
        return refuse(error, cause.code, "parts[%zu].transform.%s", index, cause.message);
    if (!shape_check(&part.shape, part.transform.scale, "shape", &cause))
        return refuse(error, cause.code, "parts[%zu].%s", index, cause.message);
    return shape_is_convex(&part.shape) ||
           refuse(error, THUD_ERROR_ARGUMENT, "parts[%zu].shape must be a box, sphere, capsule or hull", index);
}

static bool check_parts(const thud_part *parts, size_t count, thud_error *error) {
    if (count == 0) return refuse(error, THUD_ERROR_ARGUMENT, "count is 0, but a compound needs at least one part");
    if (count > THUD_MAX_PARTS)
        return refuse(error, THUD_ERROR_LIMIT, "count is %zu, but a compound holds at most %d parts", count,
                      THUD_MAX_PARTS);
    if (!check_given(parts, "parts", error)) return false;
    for (size_t i = 0; i < count; i++)
        if (!check_part(parts[i], i, error)) return false;
    return true;
}

static uint64_t hash_part(uint64_t hash, const thud_part *part) {
    hash = hash_word(hash_word(hash, (uint64_t)part->shape.kind), part->material);
    hash = hash_word(hash, part->shape.geometry ? part->shape.geometry->hash : 0);
    hash = hash_bytes(hash, &part->shape.size, sizeof part->shape.size);
    return hash_bytes(hash, &part->transform, sizeof part->transform);
}

static void fill_compound(Compound *compound, const thud_part *given, uint32_t count) {
    thud_part *parts = (thud_part *)(compound + 1);
    Aabb *boxes = (Aabb *)(parts + count);
    compound->count = count;
    compound->parts = parts;
    compound->boxes = boxes;
    compound->geometry.bounds = aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        thud_part *part = &parts[i];
        *part = (thud_part){thud_shape_retain(given[i].shape), given[i].transform, given[i].material};
        check_rotation(&part->transform.rotation, "rotation", NULL);
        boxes[i] = shape_bounds(&part->shape, &part->transform);
        compound->has_turned_parts |= !v3_is_zero(quat_vector(part->transform.rotation));
        compound->geometry.bounds = aabb_union(compound->geometry.bounds, boxes[i]);
        compound->geometry.hash = hash_part(compound->geometry.hash, part);
    }
}

Shape thud_compound_create(const thud_part *parts, size_t count, const thud_allocator *allocator, thud_error *error) {
    if (!check_parts(parts, count, error)) return (Shape){0};
    size_t bytes = sizeof(Compound) + count * (sizeof(thud_part) + sizeof(Aabb));
    thud_geometry *geometry = geometry_allocate(THUD_SHAPE_COMPOUND, bytes, allocator, error);
    if (!geometry) return (Shape){0};
    FloatMode mode = float_mode_enter();
    fill_compound((Compound *)geometry, parts, (uint32_t)count);
    Shape shape = shape_from_geometry(geometry);
    float_mode_leave(mode);
    return shape;
}

static void compound_triangles(const Shape *shape, TriangleSink *sink) {
    const Compound *compound = shape_compound(shape);
    for (sink->part = compound->parts; sink->part < compound->parts + compound->count; sink->part++)
        shape_type(&sink->part->shape)->triangles(&sink->part->shape, sink);
}

const ShapeType *compound_type(void) {
    static const ShapeType type = {.bounds = geometry_bounds, .triangles = compound_triangles};
    return &type;
}
