// Wavefront OBJ, and the colours and textures of its MTL files. An object is a node, and a group within it is its
// child.
#include "base/text.h"
#include "model/import.h"

typedef struct Obj {
    Import *import;
    size_t line; // counting from 1
    ARRAY(thud_vec3) positions, normals;
    ARRAY(thud_uv) uvs;
    size_t positions_before, normals_before, uvs_before; // which negative indices count back from
    size_t object, node;                                 // `node` takes the faces
    Span unused_group;                                   // has had no face yet, so the next object carries it on
    uint32_t appearance;
    json_t *nodes, *appearances; // objects that give each name's number
    bool has_faces;
} Obj;

// Joins continued lines in place, and counts the lines that it takes.
static bool next_statement(Span *rest, size_t *line_count, Span *keyword, Span *arguments) {
    Span line;
    if (!span_next_line(rest, &line)) return false;
    ++*line_count;
    *arguments = line;
    while ((line = span_trimmed(line)).length && line.start[line.length - 1] == '\\' &&
           !memchr(line.start, '#', line.length)) {
        ((char *)line.start)[line.length - 1] = ' ';
        if (!span_next_line(rest, &line)) break;
        *(char *)(line.start - 1) = '\v'; // blank, and still counted by the second pass
        if (line.start[-2] == '\r') *(char *)(line.start - 2) = ' ';
        arguments->length = (size_t)(line.start - arguments->start) + line.length;
    }
    for (size_t i = 0; i < arguments->length; i++) *line_count += arguments->start[i] == '\v';
    span_next_word(arguments, keyword);
    *arguments = span_trimmed(*arguments);
    return true;
}

// Names keep their '#', as in "Material #25".
static Span without_comment(Span text) {
    const char *comment = memchr(text.start, '#', text.length);
    return (Span){text.start, comment ? (size_t)(comment - text.start) : text.length};
}

// Colours, normals and texture coordinates mean nothing to collision, so no way of writing them fails the model.
static thud_vec3 loose_numbers(Span text) {
    double numbers[3] = {0};
    Span word;
    for (size_t i = 0; i < 3 && span_next_word(&text, &word); i++)
        if (!span_to_number(word, &numbers[i])) return (thud_vec3){0, 0, 0};
    return (thud_vec3){(float)numbers[0], (float)numbers[1], (float)numbers[2]};
}

static bool read_obj_position(Obj *obj, Span text) {
    double numbers[4] = {0}, number;
    size_t count = 0;
    for (Span word; span_next_word(&text, &word); count++) {
        if (!span_to_number(word, &number))
            return import_fail(obj->import, "line %zu: \"%.*s\" is not a finite number", obj->line, SPAN_SHOWN(word));
        if (count < 4) numbers[count] = number;
    }
    // With a weight, or a colour of three or four numbers.
    if (count != 3 && count != 4 && count != 6 && count != 7)
        return import_fail(obj->import, "line %zu: a vertex has %zu numbers, but needs 3%s", obj->line, count,
                           count < 3 ? "; is the file cut off?" : "");
    double weight = count == 4 && numbers[3] != 0 ? numbers[3] : 1;
    thud_vec3 position = dvec3_round((DVec3){numbers[0] / weight, numbers[1] / weight, numbers[2] / weight});
    return ARRAY_PUSH(&obj->import->scratch, obj->positions, position) || import_fail_memory(obj->import);
}

static bool read_obj_data(Obj *obj, Span keyword, Span text) {
    if (span_is(keyword, "v")) return read_obj_position(obj, without_comment(text));
    if (!span_is(keyword, "vn") && !span_is(keyword, "vt")) return true;
    thud_vec3 v = loose_numbers(without_comment(text));
    Arena *scratch = &obj->import->scratch;
    return (span_is(keyword, "vn") ? ARRAY_PUSH(scratch, obj->normals, v)
                                   : ARRAY_PUSH(scratch, obj->uvs, (thud_uv){v.x, 1 - v.y})) ||
           import_fail_memory(obj->import);
}

// Takes the next of a corner's three indices. SIZE_MAX if it is absent or out of range.
static size_t take_obj_index(Span *corner, size_t before, size_t count) {
    const char *slash = memchr(corner->start, '/', corner->length);
    Span text = {corner->start, slash ? (size_t)(slash - corner->start) : corner->length};
    size_t taken = text.length + (slash != NULL);
    *corner = (Span){corner->start + taken, corner->length - taken};
    double number;
    if (!span_to_number(text, &number)) return SIZE_MAX;
    double index = number < 0 ? (double)before + number : number - 1;
    return index >= 0 && index < (double)count && index == (double)(size_t)index ? (size_t)index : SIZE_MAX;
}

// An object or group that comes again goes on where it left off.
static bool enter_obj_node(Obj *obj, size_t parent, Span name) {
    Import *import = obj->import;
    const char *key = arena_format(&import->scratch, "%zu %.*s", parent, (int)name.length, name.start);
    if (!key) return import_fail_memory(import);
    const json_t *known = json_object_get(obj->nodes, key);
    obj->node = known ? (size_t)json_integer_value(known) : import->nodes.count;
    if (known) return true;
    ImportNode *node = import_node(import, parent, name);
    if (!node) return false;
    node->details.is_piece = parent != 0;
    node->surface = import_allocate(import, 1, sizeof(Surface));
    return node->surface && (!json_object_set_new_nocheck(obj->nodes, key, json_integer((json_int_t)obj->node)) ||
                             import_fail_memory(import));
}

static bool read_obj_group(Obj *obj, Span name) {
    obj->unused_group = name;
    obj->node = obj->object;
    return !name.length || span_is(name, obj->import->nodes.items[obj->object].name) ||
           enter_obj_node(obj, obj->object, name);
}

static bool read_obj_object(Obj *obj, Span name) {
    if (!enter_obj_node(obj, 0, name)) return false;
    obj->object = obj->node;
    return read_obj_group(obj, obj->unused_group);
}

static bool read_obj_face(Obj *obj, Span text, bool is_last) {
    Import *import = obj->import;
    if (!obj->node && !enter_obj_node(obj, 0, span_of("defaultobject"))) return false;
    Surface *surface = import->nodes.items[obj->node].surface;
    size_t first = surface->vertices.count;
    for (Span word; span_next_word(&text, &word);) {
        Span corner = word;
        size_t position = take_obj_index(&corner, obj->positions_before, obj->positions.count);
        size_t uv = take_obj_index(&corner, obj->uvs_before, obj->uvs.count);
        size_t normal = take_obj_index(&corner, obj->normals_before, obj->normals.count);
        if (position >= obj->positions.count)
            return import_fail(import, "line %zu: a face has the index %.*s, but the vertices count from 1 to %zu",
                               obj->line, SPAN_SHOWN(word),
                               *word.start == '-' ? obj->positions_before : obj->positions.count);
        Vertex vertex = {.position = obj->positions.items[position]};
        if (uv < obj->uvs.count) vertex.uv = obj->uvs.items[uv];
        if (normal < obj->normals.count) vertex.normal = obj->normals.items[normal];
        surface->has_uvs |= uv != SIZE_MAX;
        if (!import_corner(import, surface->vertices.count) || !import_vertex(import, surface, vertex)) return false;
    }
    // Elsewhere in a file, a face without area is an exporter's leftover.
    size_t count = import->polygon.count;
    if (count < 3 && is_last)
        return import_fail(import, "line %zu: a face has %zu corners, so the file is cut off", obj->line, count);
    if (count < 3) surface->vertices.count = first;
    obj->has_faces = true;
    obj->unused_group.length = 0;
    return import_polygon(import, surface, obj->appearance);
}

static bool read_obj_usemtl(Obj *obj, Span name) {
    obj->appearance = (uint32_t)json_integer_value(json_object_getn(obj->appearances, name.start, name.length));
    if (obj->appearance || !name.length) return true;
    if (!import_appearance(obj->import, name)) return false;
    obj->appearance = (uint32_t)obj->import->model->appearances.count;
    return !json_object_setn_new_nocheck(obj->appearances, name.start, name.length, json_integer(obj->appearance)) ||
           import_fail_memory(obj->import);
}

static bool read_obj_structure(Obj *obj, Span keyword, Span text, bool is_last) {
    obj->positions_before += span_is(keyword, "v");
    obj->normals_before += span_is(keyword, "vn");
    obj->uvs_before += span_is(keyword, "vt");
    if (span_is(keyword, "f") || span_is(keyword, "fo")) return read_obj_face(obj, without_comment(text), is_last);
    if (span_is(keyword, "o")) return read_obj_object(obj, text);
    if (span_is(keyword, "g")) return read_obj_group(obj, text);
    if (span_is(keyword, "usemtl")) return read_obj_usemtl(obj, text);
    return !span_is(keyword, "surf") ||
           import_warn(obj->import, "its free-form surfaces are left out: export them as polygons");
}

// Options come before the path, which may hold spaces: "-s 2 2 -clamp on old wall.png".
static Span texture_path_of(Span text) {
    double number;
    Span rest = text, word;
    while (span_next_word(&rest, &word) && rest.length &&
           (*word.start == '-' || span_to_number(word, &number) || span_is(word, "on") || span_is(word, "off")))
        text = span_trimmed(rest);
    return text;
}

static bool read_mtl_statement(Import *import, const char *library, Span keyword, Span text,
                               thud_appearance *appearance) {
    if (span_is_caseless(keyword, "kd")) {
        appearance->colour = loose_numbers(text);
        appearance->coloured = true;
    }
    double number;
    if (span_is(keyword, "d") && span_to_number(text, &number)) appearance->alpha = (float)number;
    if (span_is(keyword, "map_d")) appearance->cut_out = true;
    if (!span_is_caseless(keyword, "map_kd") || !text.length) return true;
    Span path = texture_path_of(text);
    const char *copy = arena_copy_span(&import->scratch, path.start, path.length);
    const char *relative = copy ? path_beside(&import->scratch, library, copy) : NULL;
    if (!relative) return import_fail_memory(import);
    appearance->texture_path = import_companion(import, relative);
    return appearance->texture_path != NULL;
}

// The library only colours the materials that the OBJ names, so their ids don't depend on whether it is there.
static bool read_mtl(Obj *obj, Span name, bool *found) {
    Import *import = obj->import;
    const char *relative = arena_copy_span(&import->scratch, name.start, name.length);
    const char *library = relative ? path_beside(&import->scratch, "", relative) : NULL;
    const char *path = library ? path_beside(&import->scratch, import->path, library) : NULL;
    if (!path) return import_fail_memory(import);
    Bytes bytes;
    thud_error cause = {0};
    *found = file_read(path, NAMED_BY_FILE, &bytes, &cause) && text_decode(&bytes, path, &cause);
    bool read = *found ? import_companion(import, library) != NULL
                       : cause.code != THUD_ERROR_MEMORY || import_fail_memory(import);
    size_t lines = 0, number = 0;
    Span rest = {bytes.data, *found ? bytes.size : 0}, keyword, text;
    while (read && next_statement(&rest, &lines, &keyword, &text)) {
        if (span_is(keyword, "newmtl"))
            number = (size_t)json_integer_value(json_object_getn(obj->appearances, text.start, text.length));
        if (number)
            read = read_mtl_statement(import, library, keyword, text, &import->model->appearances.items[number - 1]);
    }
    free(bytes.data);
    return read;
}

// The line is one path with spaces, or several without.
static bool read_obj_mtllib(Obj *obj, Span text) {
    bool found, is_one_path;
    if (!read_mtl(obj, text, &is_one_path)) return false;
    for (Span word; !is_one_path && span_next_word(&text, &word);)
        if (!read_mtl(obj, word, &found)) return false;
    return true;
}

// A face may name vertices that come after it, so they are read first.
static bool read_obj_passes(Obj *obj) {
    Import *import = obj->import;
    Span all = {import->bytes.data, import->bytes.size}, keyword, text;
    for (Span rest = all; next_statement(&rest, &obj->line, &keyword, &text);)
        if (!read_obj_data(obj, keyword, text)) return false;
    bool ends_in_line = all.length && !strchr("\r\n", all.start[all.length - 1]);
    ARRAY(Span) libraries = {0};
    obj->line = 0;
    for (Span rest = all; next_statement(&rest, &obj->line, &keyword, &text);) {
        if (!read_obj_structure(obj, keyword, text, ends_in_line && !rest.length)) return false;
        bool repeated = libraries.count && libraries.items[libraries.count - 1].length == text.length &&
                        !memcmp(libraries.items[libraries.count - 1].start, text.start, text.length);
        if (span_is(keyword, "mtllib") && !repeated && !ARRAY_PUSH(&import->scratch, libraries, text))
            return import_fail_memory(import);
    }
    if (!obj->has_faces) return import_fail(import, "the model has no triangles: no line starts with \"f\"");
    for (size_t i = 0; i < libraries.count; i++)
        if (!read_obj_mtllib(obj, libraries.items[i])) return false;
    return true;
}

bool read_obj(Import *import) {
    if (!text_decode(&import->bytes, import->path, import->error) ||
        !text_check(&import->bytes, import->path, import->error) || !import_node(import, NO_NODE, span_of("")))
        return false;
    import->model->names_are_lists = true;
    Obj obj = {.import = import, .nodes = json_object(), .appearances = json_object()};
    bool read = obj.nodes && obj.appearances ? read_obj_passes(&obj) : import_fail_memory(import);
    json_decref(obj.nodes);
    json_decref(obj.appearances);
    return read;
}
