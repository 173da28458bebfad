// STL. Its normals belong to faces, and would make every curve faceted, so they are left out.
#include "base/text.h"
#include "model/import.h"

enum { STL_HEADER = 84, STL_TRIANGLE = 50, STL_NORMAL = 12 };

static Surface *add_solid(Import *import, Span name) {
    ImportNode *node = import_node(import, 0, name);
    if (node) node->surface = import_allocate(import, 1, sizeof(Surface));
    return node ? node->surface : NULL;
}

static bool add_stl_corner(Import *import, Surface *surface, const double *xyz) {
    Vertex vertex = {.position = dvec3_round((DVec3){xyz[0], xyz[1], xyz[2]})};
    return import_corner(import, surface->vertices.count) && import_vertex(import, surface, vertex);
}

static bool read_binary_stl(Import *import, size_t count) {
    Surface *surface = add_solid(import, span_of(""));
    for (size_t i = 0; surface && i < count; i++) {
        const char *next = import->bytes.data + STL_HEADER + i * STL_TRIANGLE + STL_NORMAL;
        for (size_t corner = 0; corner < 3; corner++) {
            double xyz[3];
            for (size_t k = 0; k < 3; k++, next += sizeof(float)) xyz[k] = scalar_read(next, SCALAR_F32, false);
            if (!add_stl_corner(import, surface, xyz)) return false;
        }
        if (!import_polygon(import, surface, 0)) return false;
    }
    return surface != NULL;
}

static bool read_stl_vertex(Import *import, Surface *surface, Span *rest) {
    double xyz[3];
    Span word;
    for (size_t k = 0; k < 3; k++) {
        bool read = span_next_word(rest, &word) && span_to_number(word, &xyz[k]);
        if (!rest->length) return true; // the caller finds it cut off
        if (!read)
            return import_fail(import, "line %zu: \"%.*s\" is not a finite number",
                               text_line_of(&import->bytes, word.start), SPAN_SHOWN(word));
    }
    return add_stl_corner(import, surface, xyz);
}

static bool read_text_stl(Import *import) {
    Span rest = {import->bytes.data, import->bytes.size}, word, name = {"", 0};
    Surface *surface = NULL;
    while (span_next_word(&rest, &word)) {
        if (span_is_caseless(word, "solid")) {
            Span line = rest;
            span_next_line(&line, &name);
            surface = add_solid(import, span_trimmed(name));
            if (!surface) return false;
        } else if (import->nodes.count == 1) {
            break;
        } else if (span_is_caseless(word, "endsolid")) {
            span_next_line(&rest, &name);
            surface = NULL;
        } else if (span_is_caseless(word, "vertex")) {
            if (!surface) return import_fail(import, "the file is damaged: it has a vertex outside any solid");
            if (!read_stl_vertex(import, surface, &rest)) return false;
        } else if (surface && (span_is_caseless(word, "endloop") || span_is_caseless(word, "endfacet"))) {
            if (!import_polygon(import, surface, 0)) return false;
        }
    }
    if (import->nodes.count == 1) return import_fail(import, "this is no STL file: it does not start with \"solid\"");
    return !surface || import_fail(import, "the file is cut off: it lacks its \"endsolid\"");
}

bool read_stl(Import *import) {
    Bytes *bytes = &import->bytes;
    if (!import_node(import, NO_NODE, span_of(""))) return false;
    uint64_t stated = bytes->size >= STL_HEADER ? bytes_to_integer(bytes->data + STL_HEADER - 4, 4, false) : 0;
    uint64_t size = STL_HEADER + stated * STL_TRIANGLE;
    // Some exporters pad the end.
    if (size <= bytes->size && bytes->size - size < STL_TRIANGLE) return read_binary_stl(import, (size_t)stated);
    size_t file_size = bytes->size;
    if (!text_decode(bytes, import->path, import->error)) return false;
    Span rest = {bytes->data, bytes->size}, first;
    bool is_text =
        strlen(bytes->data) == bytes->size || (span_next_word(&rest, &first) && span_is_caseless(first, "solid"));
    if (is_text && text_check(bytes, import->path, NULL)) return read_text_stl(import);
    return import_fail(import, "the file is cut off or damaged: %.0f triangles take %.0f bytes, but it has %zu",
                       (double)stated, (double)size, file_size);
}
