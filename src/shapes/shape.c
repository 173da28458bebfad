#include "shapes/shape.h"

#include "math/checks.h"
#include "shapes/hull/hull.h"
#include "simd/dispatch.h"

Shape thud_box(float width, float height, float depth) { return (Shape){THUD_SHAPE_BOX, {width, height, depth}, NULL}; }
Shape thud_sphere(float radius) { return (Shape){THUD_SHAPE_SPHERE, v3_splat(2 * radius), NULL}; }
Shape thud_plane(void) { return (Shape){THUD_SHAPE_PLANE, v3_splat(0), NULL}; }
Shape thud_capsule(float radius, float height) {
    return (Shape){THUD_SHAPE_CAPSULE, {2 * radius, height, 2 * radius}, NULL};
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

static bool check_extent(float size, const char *name, const char *what, thud_error *error) {
    if (size >= THUD_MIN_SIZE && size <= THUD_MAX_COORDINATE) return true;
    return refuse(error, THUD_ERROR_ARGUMENT, "%s has a %s of %g, but that must be a number from %g to %g", name, what,
                  (double)size, (double)THUD_MIN_SIZE, (double)THUD_MAX_COORDINATE);
}

static bool check_own_size(const Shape *shape, const char *name, thud_error *error) {
    Vec3 size = shape->size;
    switch (shape->kind) {
    case THUD_SHAPE_SPHERE:
        return check_extent(size.x / 2, name, "radius", error);
    case THUD_SHAPE_CAPSULE:
        return check_extent(size.x / 2, name, "radius", error) && check_extent(size.y, name, "height", error) &&
               (size.y >= size.x ||
                refuse(error, THUD_ERROR_ARGUMENT,
                       "%s has a height of %g, but that includes both round ends, so must be at least twice the "
                       "radius of %g",
                       name, (double)size.y, (double)size.x / 2));
    case THUD_SHAPE_BOX:
        return check_extent(size.x, name, "width", error) && check_extent(size.y, name, "height", error) &&
               check_extent(size.z, name, "depth", error);
    default:
        return true;
    }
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
    bool owns = shape->kind >= THUD_SHAPE_HULL && shape->kind <= THUD_SHAPE_HEIGHT_FIELD;
    if ((uint32_t)shape->kind > THUD_SHAPE_PLANE || owns != (shape->geometry != NULL) ||
        (owns && shape->geometry->kind != shape->kind))
        return refuse(error, THUD_ERROR_ARGUMENT, "%s was not made by thud_box() or another shape function", name);
    if (shape->kind == THUD_SHAPE_PLANE) return true;
    if (shape->kind == THUD_SHAPE_COMPOUND && shape_compound(shape)->has_turned_parts && !scale_is_uniform(scale))
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "%s is a compound with turned parts, which scale (%g, %g, %g) would shear: scale it evenly", name,
                      (double)scale.x, (double)scale.y, (double)scale.z);
    return check_own_size(shape, name, error) && check_scaled_size(shape, scale, name, error);
}

static Aabb round_bounds(const Shape *shape, const Transform *place) {
    Mat3 m = scaled_axes(place);
    float radius = shape->size.x / 2;
    Vec3 ball = v3_splat(fabsf(place->scale.x));
    if (!scale_is_uniform(place->scale))
        ball = v3(v3_length(v3(m.x.x, m.y.x, m.z.x)), v3_length(v3(m.x.y, m.y.y, m.z.y)),
                  v3_length(v3(m.x.z, m.y.z, m.z.z)));
    return aabb_from_centre(place->position,
                            v3_add_scaled(v3_scale(ball, radius), v3_abs(m.y), shape_half_length(shape)));
}

static Aabb hull_placed_bounds(const Hull *hull, const Transform *place) {
    enum { MAX_VERTICES_TRIED = 32 }; // past this, a looser box is the better bargain
    if (hull->vertex_count > MAX_VERTICES_TRIED) return aabb_transformed(hull->geometry.bounds, place);
    Mat3 axes = scaled_axes(place);
    Aabb box = aabb_empty();
    for (uint32_t i = 0; i < hull->vertex_count; i++) box = aabb_with_point(box, mat3_apply(&axes, hull->vertices[i]));
    return (Aabb){v3_add(box.min, place->position), v3_add(box.max, place->position)};
}

static Aabb plane_bounds(const Transform *place) {
    Vec3 normal = plane_normal(place);
    Aabb box = aabb_from_centre(v3_splat(0), v3_splat(PLANE_REACH));
    if (normal.y == 0 && normal.z == 0) *(normal.x > 0 ? &box.max.x : &box.min.x) = place->position.x;
    if (normal.x == 0 && normal.z == 0) *(normal.y > 0 ? &box.max.y : &box.min.y) = place->position.y;
    if (normal.x == 0 && normal.y == 0) *(normal.z > 0 ? &box.max.z : &box.min.z) = place->position.z;
    return box;
}

Aabb shape_bounds(const Shape *shape, const Transform *place) {
    switch (shape->kind) {
    case THUD_SHAPE_SPHERE:
    case THUD_SHAPE_CAPSULE:
        return round_bounds(shape, place);
    case THUD_SHAPE_BOX:
        return aabb_transformed(aabb_from_centre(v3_splat(0), v3_scale(shape->size, 0.5F)), place);
    case THUD_SHAPE_HULL:
        return hull_placed_bounds(shape_hull(shape), place);
    case THUD_SHAPE_PLANE:
        return plane_bounds(place);
    default:
        return aabb_transformed(shape->geometry->bounds, place);
    }
}

Aabb thud_shape_bounds(Shape shape, Transform transform) {
    if (!check_transform(&transform, NULL) || !shape_check(&shape, transform.scale, "shape", NULL))
        return (Aabb){v3_splat(0), v3_splat(0)};
    return shape_bounds(&shape, &transform);
}
