#include "shapes/shape.h"

#include "math/checks.h"
#include "shapes/type.h"
#include "simd/dispatch.h"

const ShapeType *shape_type(const Shape *shape) {
#define TYPE_ROW(kind, type, category, owns) [kind] = (type),
    static const ShapeType *(*const types[])(void) = {SHAPE_KINDS(TYPE_ROW)};
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a checked shape's kind has a row.
    return types[shape->kind]();
}

thud_geometry *geometry_allocate(thud_shape_kind kind, size_t bytes, const thud_allocator *allocator,
                                 thud_error *error) {
    if (!allocator_check(allocator, error)) return NULL;
    Allocator owner = allocator_from(allocator);
    thud_geometry *geometry = allocate_bytes(&owner, bytes);
    if (!geometry) {
        refuse_memory(error, "the shape");
        return NULL;
    }
    memset(geometry, 0, bytes);
    *geometry = (thud_geometry){
        .references = {1}, .kind = kind, .simd = simd_widest(), .allocator = owner.hooks, .bytes = bytes};
    return geometry;
}

Shape shape_from_geometry(thud_geometry *geometry) {
    return (Shape){geometry->kind, v3_sub(geometry->bounds.max, geometry->bounds.min), geometry};
}

Shape thud_shape_retain(Shape shape) {
    if (shape.geometry) shared_add(&shape.geometry->references, 1);
    return shape;
}

// Gives true if that was the last reference.
static bool drop_reference(thud_geometry *geometry) {
    return geometry && shared_add(&geometry->references, UINT32_MAX) == 1;
}

static void free_geometry(thud_geometry *geometry) {
    Allocator owner = {.hooks = geometry->allocator, .bytes = geometry->bytes};
    release_bytes(&owner, geometry, geometry->bytes);
}

void thud_shape_release(Shape *shape) {
    if (!shape) return;
    thud_geometry *geometry = shape->geometry;
    *shape = (Shape){0};
    if (!drop_reference(geometry)) return;
    if (geometry->kind == THUD_SHAPE_COMPOUND) {
        const Compound *compound = (const Compound *)geometry;
        for (uint32_t i = 0; i < compound->count; i++)
            if (drop_reference(compound->parts[i].shape.geometry)) free_geometry(compound->parts[i].shape.geometry);
    }
    free_geometry(geometry);
}

bool check_extent(float size, const char *name, const char *what, thud_error *error) {
    if (size >= THUD_MIN_SIZE && size <= THUD_MAX_COORDINATE) return true;
    return refuse(error, THUD_ERROR_ARGUMENT, "%s has a %s of %g, but that must be a number from %g to %g", name, what,
                  (double)size, (double)THUD_MIN_SIZE, (double)THUD_MAX_COORDINATE);
}

static bool check_scaled_size(const Shape *shape, Vec3 scale, const char *name, thud_error *error) {
    Vec3 size = v3_mul(shape->size, v3_abs(scale)), reach = v3_scale(size, 0.5F);
    if (shape->geometry) {
        const Aabb *box = &shape->geometry->bounds;
        reach = v3_mul(v3_max(v3_abs(box->min), v3_abs(box->max)), v3_abs(scale));
    }
    if (!v3_within(reach, THUD_MAX_COORDINATE))
        return refuse(error, THUD_ERROR_ARGUMENT, "%s reaches %g from its origin at this scale, but the limit is %g",
                      name, (double)v3_max_component(reach), (double)THUD_MAX_COORDINATE);
    // Triangles may be flat, and a hull was judged when it was built.
    bool judged = shape_has_triangles(shape) || (shape->geometry && v3_min_component(v3_abs(scale)) >= 1);
    if (judged || v3_min_component(size) >= THUD_MIN_SIZE) return true;
    return refuse(error, THUD_ERROR_ARGUMENT, "%s is %g thick at this scale, but must be at least %g", name,
                  (double)v3_min_component(size), (double)THUD_MIN_SIZE);
}

bool shape_check(const Shape *shape, Vec3 scale, const char *name, thud_error *error) {
    if (shape->kind == THUD_SHAPE_NONE)
        return refuse(error, THUD_ERROR_ARGUMENT, "%s is empty: it was never set, failed to build, or was released",
                      name);
    ShapeTraits traits = shape_kind_traits(shape->kind);
    if (traits.category == SHAPE_INVALID || traits.owns_geometry != (shape->geometry != NULL) ||
        (shape->geometry && shape->geometry->kind != shape->kind))
        return refuse(error, THUD_ERROR_ARGUMENT, "%s was not made by thud_box() or another shape function", name);
    if (shape->kind == THUD_SHAPE_PLANE) return true;
    if (shape->kind == THUD_SHAPE_COMPOUND && shape_compound(shape)->has_turned_parts && !scale_is_uniform(scale))
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "%s is a compound with turned parts, which scale (%g, %g, %g) would shear: scale it evenly", name,
                      (double)scale.x, (double)scale.y, (double)scale.z);
    return (shape->geometry || shape_type(shape)->check_size(shape, name, error)) &&
           check_scaled_size(shape, scale, name, error);
}

Aabb geometry_bounds(const Shape *shape, const Transform *transform) {
    return aabb_transformed(shape->geometry->bounds, transform);
}

Aabb shape_bounds(const Shape *shape, const Transform *transform) {
    return shape_type(shape)->bounds(shape, transform);
}

Aabb thud_shape_bounds(Shape shape, Transform transform) {
    if (!check_transform(&transform, NULL) || !shape_check(&shape, transform.scale, "shape", NULL))
        return (Aabb){v3_splat(0), v3_splat(0)};
    return shape_bounds(&shape, &transform);
}
