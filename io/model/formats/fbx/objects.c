#include "base/property.h"
#include "model/formats/fbx/fbx.h"

#include <math.h>

static int compare_fbx_ids(const void *first, const void *second) {
    const FbxObject *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

static int compare_fbx_links(const void *first, const void *second) {
    const FbxLink *a = first, *b = second;
    return a->parent != b->parent ? (a->parent > b->parent ? 1 : -1) : (a->order > b->order) - (a->order < b->order);
}

static bool index_fbx_objects(Fbx *fbx) {
    const FbxFile *file = &fbx->file;
    for (const FbxRecord *record = fbx_child(file, fbx_child(file, file->records.items, "Objects"), NULL); record;
         record = fbx_next(file, record, NULL)) {
        FbxValue id = fbx_value(file, record, 0);
        if (id.kind == FBX_NUMBER &&
            !ARRAY_PUSH(&fbx->import->scratch, fbx->objects, (FbxObject){.id = id.id, .record = record}))
            return import_fail_memory(fbx->import);
    }
    if (fbx->objects.count) qsort(fbx->objects.items, fbx->objects.count, sizeof(FbxObject), compare_fbx_ids);
    size_t kept = 0, count = fbx->objects.count;
    for (const FbxObject *object = fbx->objects.items; count--; object++) {
        FbxObject *before = kept ? &fbx->objects.items[kept - 1] : NULL;
        if (!before || before->id != object->id)
            fbx->objects.items[kept++] = *object;
        else if (object->record > before->record)
            *before = *object;
    }
    bool unique = kept == fbx->objects.count;
    fbx->objects.count = kept;
    return unique || import_warn(fbx->import, "some objects share an id, and only the last of them is read");
}

// "OO", child, parent; or "OP", child, parent, property.
bool fbx_index(Fbx *fbx) {
    const FbxFile *file = &fbx->file;
    if (!index_fbx_objects(fbx)) return false;
    const FbxRecord *record = fbx_child(file, fbx_child(file, file->records.items, "Connections"), NULL);
    for (; record && fbx->objects.count; record = fbx_next(file, record, NULL)) {
        Span type = fbx_value(file, record, 0).bytes;
        FbxObject wanted = {.id = fbx_value(file, record, 1).id};
        FbxLink link = {fbx_value(file, record, 2).id, fbx->links.count,
                        bsearch(&wanted, fbx->objects.items, fbx->objects.count, sizeof wanted, compare_fbx_ids),
                        fbx_value(file, record, 3).bytes};
        if (link.child && (span_is(type, "OO") || span_is(type, "OP")) &&
            !ARRAY_PUSH(&fbx->import->scratch, fbx->links, link))
            return import_fail_memory(fbx->import);
    }
    if (fbx->links.count) qsort(fbx->links.items, fbx->links.count, sizeof(FbxLink), compare_fbx_links);
    return true;
}

const FbxLink *fbx_link(const Fbx *fbx, uint64_t parent, const FbxLink *after, const char *kind) {
    size_t low = after ? (size_t)(after - fbx->links.items) + 1 : 0, high = after ? low : fbx->links.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (fbx->links.items[middle].parent < parent)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < fbx->links.count && fbx->links.items[low].parent == parent; low++)
        if (span_is(fbx->links.items[low].child->record->name, kind)) return &fbx->links.items[low];
    return NULL;
}

// Text has "Model::Door". Binary has "Door", the bytes 0 and 1, and "Model".
Span fbx_name(const Fbx *fbx, const FbxObject *object) {
    Span name = fbx_value(&fbx->file, object->record, 1).bytes;
    for (size_t i = 0; i + 1 < name.length; i++) {
        if (fbx->file.binary && !name.start[i]) return (Span){name.start, i};
        if (!fbx->file.binary && !memcmp(name.start + i, "::", 2))
            return (Span){name.start + i + 2, name.length - i - 2};
    }
    return name;
}

FbxProperties fbx_properties(const Fbx *fbx, const FbxRecord *object) {
    const FbxFile *file = &fbx->file;
    const FbxRecord *type =
        object ? fbx_child(file, fbx_child(file, file->records.items, "Definitions"), "ObjectType") : NULL;
    for (; type; type = fbx_next(file, type, "ObjectType")) {
        Span name = fbx_value(file, type, 0).bytes;
        if (name.length == object->name.length && !memcmp(name.start, object->name.start, name.length)) break;
    }
    return (FbxProperties){file, fbx_child(file, object, "Properties70"),
                           fbx_child(file, fbx_child(file, type, "PropertyTemplate"), "Properties70")};
}

const FbxRecord *fbx_property(FbxProperties properties, const char *name) {
    const FbxRecord *lists[] = {properties.own, properties.defaults}, *found = NULL;
    for (size_t i = 0; i < LENGTH_OF(lists) && !found; i++)
        for (const FbxRecord *p = fbx_child(properties.file, lists[i], NULL); p; p = fbx_next(properties.file, p, NULL))
            if (span_is(fbx_value(properties.file, p, 0).bytes, name)) found = p;
    return found;
}

// A word where a number belongs, such as "-1.#IND", gives NaN.
static double fbx_component(const FbxFile *file, const FbxRecord *property, size_t index, double fallback) {
    FbxValue value = fbx_value(file, property, FBX_PROPERTY_VALUE + index);
    return value.kind == FBX_NUMBER ? value.number : value.bytes.length ? (double)NAN : fallback;
}

double fbx_number(FbxProperties properties, const char *name, double fallback) {
    return fbx_component(properties.file, fbx_property(properties, name), 0, fallback);
}

DVec3 fbx_vector(FbxProperties properties, const char *name, double fallback) {
    const FbxRecord *p = fbx_property(properties, name);
    return (DVec3){fbx_component(properties.file, p, 0, fallback), fbx_component(properties.file, p, 1, fallback),
                   fbx_component(properties.file, p, 2, fallback)};
}

typedef ARRAY(thud_property) PropertyList;

static bool add_custom_property(Arena *arena, PropertyList *list, Span key, thud_property property, Span text) {
    property.key = arena_copy_span(arena, key.start, key.length);
    if (property.kind == THUD_PROPERTY_TEXT) property.text = arena_copy_span(arena, text.start, text.length);
    return property.key && property.text && ARRAY_PUSH(arena, *list, property);
}

// 3ds Max keeps an object's user properties as one text, with a line "key = value" for each.
static bool add_max_properties(Arena *arena, PropertyList *list, Span text) {
    if (text.length &&
        !add_custom_property(arena, list, span_of("UserProperties"), property_of_kind(THUD_PROPERTY_TEXT), text))
        return false;
    for (Span line; span_next_line(&text, &line);) {
        const char *equals = memchr(line.start, '=', line.length);
        if (!equals) continue;
        size_t at = (size_t)(equals - line.start);
        Span value = span_trimmed((Span){equals + 1, line.length - at - 1});
        double number;
        bool numeric = span_to_number(value, &number);
        thud_property property = property_of_kind(numeric ? THUD_PROPERTY_NUMBER : THUD_PROPERTY_TEXT);
        if (numeric) property.number = number;
        if (!add_custom_property(arena, list, span_trimmed((Span){line.start, at}), property, value)) return false;
    }
    return true;
}

static bool add_fbx_property(const FbxFile *file, const FbxRecord *record, Arena *arena, PropertyList *list) {
    Span key = fbx_value(file, record, 0).bytes, type = fbx_value(file, record, 1).bytes,
         flags = fbx_value(file, record, FBX_PROPERTY_FLAGS).bytes;
    FbxValue first = fbx_value(file, record, FBX_PROPERTY_VALUE);
    // U marks a user's property, and H a hidden one.
    if (span_is(key, "UDP3DSMAX")) return add_max_properties(arena, list, first.bytes);
    if (!flags.length || !memchr(flags.start, 'U', flags.length) || memchr(flags.start, 'H', flags.length)) return true;
    thud_property property = property_of_kind(first.kind != FBX_NUMBER         ? THUD_PROPERTY_TEXT
                                              : span_is_caseless(type, "bool") ? THUD_PROPERTY_BOOLEAN
                                                                               : THUD_PROPERTY_NUMBER);
    property.number = first.number;
    // A lone number may be followed by its least and greatest.
    bool is_vector = first.kind == FBX_NUMBER && record->value_count >= FBX_PROPERTY_VALUE + 3 && type.length >= 5 &&
                     (!memcmp(type.start, "Vecto", 5) || !memcmp(type.start, "Color", 5));
    double parts[3];
    for (size_t i = 0; i < 3; i++) parts[i] = fbx_component(file, record, i, 0);
    return (!is_vector || property_from_numbers(arena, parts, 3, &property)) &&
           add_custom_property(arena, list, key, property, first.bytes);
}

bool fbx_custom_properties(const Fbx *fbx, const FbxObject *object, thud_property *properties) {
    const FbxFile *file = &fbx->file;
    PropertyList list = {0};
    for (const FbxRecord *p = fbx_child(file, fbx_child(file, object->record, "Properties70"), NULL); p;
         p = fbx_next(file, p, NULL))
        if (!add_fbx_property(file, p, &fbx->import->model->arena, &list)) return import_fail_memory(fbx->import);
    properties->items = list.items;
    properties->count = list.count;
    return true;
}
