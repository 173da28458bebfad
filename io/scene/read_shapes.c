// The shape keys, and the sharing of equal shapes.
#include "scene/document.h"
#include "scene/keys.h"
#include "scene/scene.h"

#include <inttypes.h>
#include <stdio.h>

static bool read_sizes(const Value *value, size_t count, float *sizes) {
    double single = 0;
    if (!(count == 1 ? value_read_number(value, &single) : value_read_floats(value, count, sizes))) return false;
    if (count == 1) sizes[0] = (float)single;
    for (size_t i = 0; i < count; i++)
        if (sizes[i] < THUD_MIN_SIZE || sizes[i] > THUD_MAX_COORDINATE)
            return value_fail(value, " has the size %g, but a size must be from %g to %g", (double)sizes[i],
                              (double)THUD_MIN_SIZE, (double)THUD_MAX_COORDINATE);
    return true;
}

static bool read_primitive(const Value *value, thud_shape_kind kind, thud_shape *shape) {
    float sizes[3] = {0};
    if (kind == THUD_SHAPE_PLANE) {
        *shape = thud_plane();
        return json_is_true(value->json) || value_fail(value, " must be true; \"position\" and \"rotation\" place it");
    }
    if (!read_sizes(value, kind == THUD_SHAPE_BOX ? 3 : kind == THUD_SHAPE_CAPSULE ? 2 : 1, sizes)) return false;
    *shape = kind == THUD_SHAPE_BOX       ? thud_box(sizes[0], sizes[1], sizes[2])
             : kind == THUD_SHAPE_CAPSULE ? thud_capsule(sizes[0], sizes[1])
                                          : thud_sphere(sizes[0]);
    return true;
}

static bool read_hull(const Reader *reader, const Value *hull, Arena *scratch, SceneShape *result) {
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

static bool build_shape(Reader *reader, const Value *value, thud_shape_kind kind, SceneShape *result) {
    Arena scratch = {0};
    bool built = kind == THUD_SHAPE_HULL       ? read_hull(reader, value, &scratch, result)
                 : kind == THUD_SHAPE_COMPOUND ? read_compound(reader, value, &scratch, result)
                 : kind == THUD_SHAPE_MESH     ? read_mesh(reader, value, &scratch, result)
                                               : read_height_field(reader, value, &scratch, result);
    arena_release(&scratch);
    return built;
}

// Takes the shape's reference, even when memory runs out.
static bool cache_shape(Reader *reader, const char *hash, CachedShape shared) {
    if (!reader->shapes || reader->shape_count == reader->shape_capacity) {
        size_t capacity = 2 * reader->shape_capacity + 16;
        CachedShape *grown = realloc(reader->shapes, capacity * sizeof *grown);
        if (!grown) {
            thud_shape_release(&shared.result.shape);
            return false;
        }
        reader->shapes = grown;
        reader->shape_capacity = capacity;
    }
    reader->shapes[reader->shape_count] = shared;
    // The world keeps a mesh, so that a save still loads after the game has destroyed its body.
    return !json_object_set_new_nocheck(reader->shape_hashes, hash, json_integer((json_int_t)reader->shape_count++)) &&
           thud_world_keep_shape(reader->scene->world, shared.result.shape) != THUD_ERROR_MEMORY;
}

static bool read_cached_shape(Reader *reader, const Value *value, thud_shape_kind kind, SceneShape *result) {
    char hash[sizeof "0123456789abcdef"];
    (void)snprintf(hash, sizeof hash, "%016" PRIx64, document_hash(value->json));
    const json_t *index = json_object_get(reader->shape_hashes, hash);
    const CachedShape *known = index ? &reader->shapes[json_integer_value(index)] : NULL;
    if (known && !strcmp(known->key, value->key) && json_equal(known->json, value->json)) {
        *result = known->result;
        return true;
    }
    return build_shape(reader, value, kind, result) &&
           (cache_shape(reader, hash, (CachedShape){*result, value->key, value->json}) || value_fail_memory(value));
}

bool read_shape(Reader *reader, const Value *object, Value *key, SceneShape *result) {
    static const Word SHAPES[] = {{"box", THUD_SHAPE_BOX},
                                  {"sphere", THUD_SHAPE_SPHERE},
                                  {"capsule", THUD_SHAPE_CAPSULE},
                                  {"hull", THUD_SHAPE_HULL},
                                  {"mesh", THUD_SHAPE_MESH},
                                  {"compound", THUD_SHAPE_COMPOUND},
                                  {"height_field", THUD_SHAPE_HEIGHT_FIELD},
                                  {"plane", THUD_SHAPE_PLANE}};
    const Word *found = NULL;
    *result = (SceneShape){0};
    for (const Word *shape = SHAPES; shape < SHAPES + LENGTH_OF(SHAPES); shape++) {
        if (!value_has(object, shape->name)) continue;
        if (found)
            return value_fail(object, " has both \"%s\" and \"%s\", but may have only one shape", found->name,
                              shape->name);
        found = shape;
    }
    if (!found) return value_fail(object, " needs a shape, such as \"box\", \"sphere\", \"capsule\" or \"hull\"");
    *key = value_member(object, found->name);
    thud_shape_kind kind = (thud_shape_kind)found->number;
    if (kind <= THUD_SHAPE_BOX || kind == THUD_SHAPE_PLANE) return read_primitive(key, kind, &result->shape);
    return read_cached_shape(reader, key, kind, result);
}

void release_shapes(Reader *reader) {
    for (size_t i = 0; i < reader->shape_count; i++) thud_shape_release(&reader->shapes[i].result.shape);
    free(reader->shapes);
    json_decref(reader->shape_hashes);
}
