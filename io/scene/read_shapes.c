// The shape keys, and the sharing of equal shapes.
#include "scene/document.h"
#include "scene/keys.h"
#include "scene/scene.h"

#include <inttypes.h>
#include <stdio.h>

bool read_sizes(const Value *value, size_t count, float *sizes) {
    double single = 0;
    if (!(count == 1 ? value_read_number(value, &single) : value_read_floats(value, count, sizes))) return false;
    if (count == 1) sizes[0] = (float)single;
    for (size_t i = 0; i < count; i++)
        if (sizes[i] < THUD_MIN_SIZE || sizes[i] > THUD_MAX_COORDINATE)
            return value_fail(value, " has the size %g, but a size must be from %g to %g", (double)sizes[i],
                              (double)THUD_MIN_SIZE, (double)THUD_MAX_COORDINATE);
    return true;
}

static bool read_primitive(const Value *value, thud_shape_kind kind, size_t size_count, thud_shape *shape) {
    float sizes[3] = {0};
    if (kind == THUD_SHAPE_PLANE) {
        *shape = thud_plane();
        return json_is_true(value->json) || value_fail(value, " must be true; \"position\" and \"rotation\" place it");
    }
    if (!read_sizes(value, size_count, sizes)) return false;
    *shape = kind == THUD_SHAPE_BOX        ? thud_box(sizes[0], sizes[1], sizes[2])
             : kind == THUD_SHAPE_CAPSULE  ? thud_capsule(sizes[0], sizes[1])
             : kind == THUD_SHAPE_CYLINDER ? thud_cylinder(sizes[0], sizes[1])
                                           : thud_sphere(sizes[0]);
    return true;
}

static bool read_hull(Reader *reader, const Value *hull, Arena *scratch, SceneShape *result) {
    if (json_is_string(hull->json) || json_is_object(hull->json))
        return read_mesh(reader, hull, THUD_SHAPE_HULL, scratch, result);
    const thud_vec3 *points;
    size_t count;
    if (!value_read_points(hull, scratch, &points, &count)) return false;
    thud_error cause;
    result->shape = thud_hull_create(points, count, &reader->scene->game.allocator, &cause);
    return result->shape.kind || value_forward(hull, &cause);
}

static bool read_compound(Reader *reader, const Value *list, Arena *scratch, SceneShape *result) {
    if (!value_check_list(list)) return false;
    size_t count = json_array_size(list->json);
    thud_part *parts = arena_allocate(scratch, count, sizeof *parts);
    if (!parts) return value_fail_memory(list);
    for (size_t i = 0; i < count; i++) {
        Value part = value_item(list, i), key;
        SceneShape piece;
        parts[i].transform = thud_transform_at(thud_xyz(0, 0, 0));
        if (!value_read_keys(&part, PART_KEYS, &parts[i]) || !read_shape(reader, &part, &key, &piece)) return false;
        parts[i].shape = piece.shape;
    }
    thud_error cause;
    result->shape = thud_compound_create(parts, count, &reader->scene->game.allocator, &cause);
    return result->shape.kind || value_forward(list, &cause);
}

static bool read_triangle_mesh(Reader *reader, const Value *value, Arena *scratch, SceneShape *result) {
    return read_mesh(reader, value, THUD_SHAPE_MESH, scratch, result);
}

static bool read_concave(Reader *reader, const Value *value, Arena *scratch, SceneShape *result) {
    return read_mesh(reader, value, THUD_SHAPE_COMPOUND, scratch, result);
}

typedef struct ShapeKey {
    const char *name;
    thud_shape_kind kind;
    size_t size_count;
    bool (*build)(Reader *reader, const Value *value, Arena *scratch, SceneShape *result); // if it owns geometry
} ShapeKey;

static const ShapeKey SHAPE_KEYS[] = {{"box", THUD_SHAPE_BOX, 3, NULL},
                                      {"sphere", THUD_SHAPE_SPHERE, 1, NULL},
                                      {"capsule", THUD_SHAPE_CAPSULE, 2, NULL},
                                      {"cylinder", THUD_SHAPE_CYLINDER, 2, NULL},
                                      {"hull", THUD_SHAPE_HULL, 0, read_hull},
                                      {"mesh", THUD_SHAPE_MESH, 0, read_triangle_mesh},
                                      {"concave", THUD_SHAPE_COMPOUND, 0, read_concave},
                                      {"compound", THUD_SHAPE_COMPOUND, 0, read_compound},
                                      {"height_field", THUD_SHAPE_HEIGHT_FIELD, 0, read_height_field},
                                      {"plane", THUD_SHAPE_PLANE, 0, NULL}};

// Takes the shape's reference, even when memory runs out.
static bool cache_shape(Reader *reader, const char *hash, CachedShape shared) {
    if (!ARRAY_PUSH(&reader->scratch, reader->shapes, shared)) {
        thud_shape_release(&shared.result.shape);
        return false;
    }
    // The world keeps a mesh, so that a save still loads after the game has destroyed its body.
    return !json_object_set_new_nocheck(reader->shape_hashes, hash,
                                        json_integer((json_int_t)reader->shapes.count - 1)) &&
           thud_world_keep_shape(reader->scene->world, shared.result.shape) != THUD_ERROR_MEMORY;
}

static bool read_cached_shape(Reader *reader, const Value *value, const ShapeKey *key, SceneShape *result) {
    char hash[sizeof "0123456789abcdef"];
    (void)snprintf(hash, sizeof hash, "%016" PRIx64, document_hash(value->json));
    const json_t *index = json_object_get(reader->shape_hashes, hash);
    const CachedShape *known = index ? &reader->shapes.items[json_integer_value(index)] : NULL;
    if (known && !strcmp(known->key, value->key) && json_equal(known->json, value->json)) {
        *result = known->result;
        return true;
    }
    Arena scratch = {0};
    bool built = key->build(reader, value, &scratch, result);
    arena_release(&scratch);
    return built &&
           (cache_shape(reader, hash, (CachedShape){*result, value->key, value->json}) || value_fail_memory(value));
}

bool read_shape(Reader *reader, const Value *object, Value *key, SceneShape *result) {
    const ShapeKey *found = NULL;
    *result = (SceneShape){0};
    for (const ShapeKey *shape = SHAPE_KEYS; shape < SHAPE_KEYS + LENGTH_OF(SHAPE_KEYS); shape++) {
        if (!value_has(object, shape->name)) continue;
        if (found)
            return value_fail(object, " has both \"%s\" and \"%s\", but may have only one shape", found->name,
                              shape->name);
        found = shape;
    }
    if (!found) return value_fail(object, " needs a shape, such as \"box\", \"sphere\", \"capsule\" or \"hull\"");
    *key = value_member(object, found->name);
    return found->build ? read_cached_shape(reader, key, found, result)
                        : read_primitive(key, found->kind, found->size_count, &result->shape);
}
