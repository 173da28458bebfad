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
            return value_refuse(value, " has the size %g, but a size must be from %g to %g", (double)sizes[i],
                                (double)THUD_MIN_SIZE, (double)THUD_MAX_COORDINATE);
    return true;
}

static bool read_primitive(const Value *value, thud_shape_kind kind, thud_shape *shape) {
    float sizes[3] = {0};
    if (kind == THUD_SHAPE_PLANE) {
        *shape = thud_plane();
        return json_is_true(value->json) ||
               value_refuse(value, " must be true; \"position\" and \"rotation\" place it");
    }
    if (!read_sizes(value, kind == THUD_SHAPE_BOX ? 3 : kind == THUD_SHAPE_CAPSULE ? 2 : 1, sizes)) return false;
    *shape = kind == THUD_SHAPE_BOX       ? thud_box(sizes[0], sizes[1], sizes[2])
             : kind == THUD_SHAPE_CAPSULE ? thud_capsule(sizes[0], sizes[1])
                                          : thud_sphere(sizes[0]);
    return true;
}

bool read_points(const Value *list, Arena *scratch, const thud_vec3 **points, size_t *count) {
    *count = json_array_size(list->json);
    thud_vec3 *read = arena_allocate(scratch, *count, sizeof *read);
    *points = list->json ? read : NULL;
    if (!read) return value_refuse_memory(list);
    for (size_t i = 0; i < *count; i++) {
        Value point = value_item(list, i);
        if (!value_read_vec3(&point, &read[i])) return false;
    }
    return value_check_list(list);
}

static bool read_hull(const Reader *reader, const Value *hull, Arena *scratch, Form *form) {
    const thud_vec3 *points;
    size_t count;
    if (!read_points(hull, scratch, &points, &count)) return false;
    thud_error cause;
    form->shape = thud_hull_create(points, count, &reader->scene->game.allocator, &cause);
    return form->shape.kind || value_relay(hull, &cause);
}

static bool read_compound(Reader *reader, const Value *list, Arena *scratch, Form *form) {
    if (!value_check_list(list)) return false;
    size_t count = json_array_size(list->json);
    thud_part *parts = arena_allocate(scratch, count, sizeof *parts);
    if (!parts) return value_refuse_memory(list);
    for (size_t i = 0; i < count; i++) {
        Value part = value_item(list, i), key;
        Form piece;
        parts[i].transform = thud_transform_at(thud_xyz(0, 0, 0));
        if (!value_read_keys(&part, PART_KEYS, &parts[i]) || !read_form(reader, &part, &key, &piece)) return false;
        parts[i].shape = piece.shape;
    }
    thud_error cause;
    form->shape = thud_compound_create(parts, count, &reader->scene->game.allocator, &cause);
    return form->shape.kind || value_relay(list, &cause);
}

static bool build_form(Reader *reader, const Value *value, thud_shape_kind kind, Form *form) {
    Arena scratch = {0};
    bool built = kind == THUD_SHAPE_HULL       ? read_hull(reader, value, &scratch, form)
                 : kind == THUD_SHAPE_COMPOUND ? read_compound(reader, value, &scratch, form)
                 : kind == THUD_SHAPE_MESH     ? read_mesh(reader, value, &scratch, form)
                                               : read_height_field(reader, value, &scratch, form);
    arena_release(&scratch);
    return built;
}

// Takes the form's reference, even when memory runs out.
static bool keep_form(Reader *reader, const char *digest, SharedForm shared) {
    if (!reader->forms || reader->form_count == reader->form_capacity) {
        size_t capacity = 2 * reader->form_capacity + 16;
        SharedForm *grown = realloc(reader->forms, capacity * sizeof *grown);
        if (!grown) {
            thud_shape_release(&shared.form.shape);
            return false;
        }
        reader->forms = grown, reader->form_capacity = capacity;
    }
    reader->forms[reader->form_count] = shared;
    // The world keeps a mesh, so that a save still loads after the game has destroyed its body.
    return !json_object_set_new_nocheck(reader->form_digests, digest, json_integer((json_int_t)reader->form_count++)) &&
           thud_world_keep_shape(reader->scene->world, shared.form.shape) != THUD_ERROR_MEMORY;
}

static bool read_shared_form(Reader *reader, const Value *value, thud_shape_kind kind, Form *form) {
    char digest[sizeof "0123456789abcdef"];
    (void)snprintf(digest, sizeof digest, "%016" PRIx64, document_digest(value->json));
    const json_t *index = json_object_get(reader->form_digests, digest);
    const SharedForm *known = index ? &reader->forms[json_integer_value(index)] : NULL;
    if (known && !strcmp(known->key, value->key) && json_equal(known->json, value->json)) {
        *form = known->form;
        return true;
    }
    return build_form(reader, value, kind, form) &&
           (keep_form(reader, digest, (SharedForm){*form, value->key, value->json}) || value_refuse_memory(value));
}

bool read_form(Reader *reader, const Value *object, Value *key, Form *form) {
    static const Word SHAPES[] = {{"box", THUD_SHAPE_BOX},
                                  {"sphere", THUD_SHAPE_SPHERE},
                                  {"capsule", THUD_SHAPE_CAPSULE},
                                  {"hull", THUD_SHAPE_HULL},
                                  {"mesh", THUD_SHAPE_MESH},
                                  {"compound", THUD_SHAPE_COMPOUND},
                                  {"height_field", THUD_SHAPE_HEIGHT_FIELD},
                                  {"plane", THUD_SHAPE_PLANE}};
    const Word *found = NULL;
    *form = (Form){0};
    for (const Word *shape = SHAPES; shape < SHAPES + LENGTH_OF(SHAPES); shape++) {
        if (!value_has(object, shape->name)) continue;
        if (found)
            return value_refuse(object, " has both \"%s\" and \"%s\", but may have only one shape", found->name,
                                shape->name);
        found = shape;
    }
    if (!found) return value_refuse(object, " needs a shape, such as \"box\", \"sphere\", \"capsule\" or \"hull\"");
    *key = value_member(object, found->name);
    thud_shape_kind kind = (thud_shape_kind)found->number;
    if (kind <= THUD_SHAPE_BOX || kind == THUD_SHAPE_PLANE) return read_primitive(key, kind, &form->shape);
    return read_shared_form(reader, key, kind, form);
}

void release_forms(Reader *reader) {
    for (size_t i = 0; i < reader->form_count; i++) thud_shape_release(&reader->forms[i].form.shape);
    free(reader->forms);
    json_decref(reader->form_digests);
}
