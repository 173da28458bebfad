// Stanford PLY, as text or binary: the elements "vertex", "face" and "tristrips".
#include "base/text.h"
#include "model/import.h"

#include <math.h>

// The first eight are a vertex's numbers.
typedef enum PlyUse { PLY_X, PLY_Y, PLY_Z, PLY_NX, PLY_NY, PLY_NZ, PLY_U, PLY_V, PLY_INDICES, PLY_UNUSED } PlyUse;

typedef struct PlyProperty {
    bool is_list;
    Scalar count_type, type;
    PlyUse use;
} PlyProperty;

typedef struct PlyElement {
    Span name;
    double count;
    ARRAY(PlyProperty) properties;
    unsigned uses; // a bit for each
} PlyElement;

typedef struct Ply {
    Import *import;
    Span rest, line; // in text, each item is a line
    bool text, big_endian;
    ARRAY(PlyElement) elements;
    ARRAY(double) indices; // of each face or strip in turn, after their number
    Surface *surface;
} Ply;

static bool read_ply_type(Span *line, Scalar *type) {
    static const char *const NAMES[] = {
        [SCALAR_I8] = "char int8",      [SCALAR_U8] = "uchar uint8",    [SCALAR_I16] = "short int16",
        [SCALAR_U16] = "ushort uint16", [SCALAR_I32] = "int int32",     [SCALAR_U32] = "uint uint32",
        [SCALAR_I64] = "int64",         [SCALAR_F32] = "float float32", [SCALAR_F64] = "double float64"};
    Span word, name;
    span_next_word(line, &word);
    for (size_t i = 0; i < LENGTH_OF(NAMES); i++) {
        *type = (Scalar)i;
        for (Span names = span_of(NAMES[i]); span_next_word(&names, &name);)
            if (name.length == word.length && !memcmp(name.start, word.start, word.length)) return true;
    }
    return false;
}

static PlyUse ply_use_of(Span name, bool is_list) {
    static const struct {
        const char *name;
        PlyUse use;
    } USES[] = {{"x", PLY_X},
                {"y", PLY_Y},
                {"z", PLY_Z},
                {"nx", PLY_NX},
                {"ny", PLY_NY},
                {"nz", PLY_NZ},
                {"u", PLY_U},
                {"s", PLY_U},
                {"texture_u", PLY_U},
                {"v", PLY_V},
                {"t", PLY_V},
                {"texture_v", PLY_V},
                {"vertex_indices", PLY_INDICES},
                {"vertex_index", PLY_INDICES}};
    for (size_t i = 0; i < LENGTH_OF(USES); i++)
        if (span_is_caseless(name, USES[i].name) && is_list == (USES[i].use == PLY_INDICES)) return USES[i].use;
    return PLY_UNUSED;
}

static bool fail_ply_header(const Ply *ply, size_t number) {
    return import_fail(ply->import, "line %zu of the header is damaged", number);
}

static bool read_ply_property(Ply *ply, Span line, size_t number) {
    Span after_list = line, word;
    span_next_word(&after_list, &word);
    PlyProperty property = {.is_list = span_is(word, "list")};
    if (property.is_list) line = after_list;
    if (!ply->elements.count || (property.is_list && !read_ply_type(&line, &property.count_type)) ||
        !read_ply_type(&line, &property.type))
        return fail_ply_header(ply, number);
    span_next_word(&line, &word);
    property.use = ply_use_of(word, property.is_list);
    PlyElement *element = &ply->elements.items[ply->elements.count - 1];
    element->uses |= 1U << property.use;
    return ARRAY_PUSH(&ply->import->scratch, element->properties, property) || import_fail_memory(ply->import);
}

static bool read_ply_declaration(Ply *ply, Span keyword, Span line, size_t number) {
    Span word;
    if (span_is(keyword, "property")) return read_ply_property(ply, line, number);
    span_next_word(&line, &word);
    if (span_is(keyword, "format")) {
        ply->text = span_is(word, "ascii");
        ply->big_endian = span_is(word, "binary_big_endian");
        return ply->text || ply->big_endian || span_is(word, "binary_little_endian") || fail_ply_header(ply, number);
    }
    if (span_is(keyword, "element")) {
        PlyElement element = {.name = word};
        if (!span_next_word(&line, &word) || !span_to_number(word, &element.count) || element.count < 0)
            return fail_ply_header(ply, number);
        return ARRAY_PUSH(&ply->import->scratch, ply->elements, element) || import_fail_memory(ply->import);
    }
    // Old exporters leave their opening comment unmarked.
    return !keyword.length || !ply->elements.count || span_is(keyword, "comment") || span_is(keyword, "obj_info") ||
           fail_ply_header(ply, number);
}

static bool read_ply_header(Ply *ply) {
    Span line, keyword;
    if (!span_next_line(&ply->rest, &line) || !span_is_caseless(span_trimmed(line), "ply"))
        return import_fail(ply->import, "this is no PLY file: it does not start with \"ply\"");
    bool ends_with_cr = ply->rest.start[-1] == '\r';
    for (size_t number = 2; span_next_line(&ply->rest, &line); number++) {
        const char *end = line.start + line.length;
        span_next_word(&line, &keyword);
        if (span_is(keyword, "end_header")) {
            // After a lone CR, a line feed is data.
            if (ends_with_cr && ply->rest.start - end == 2) ply->rest = (Span){end + 1, ply->rest.length + 1};
            return true;
        }
        if (ply->rest.length && !read_ply_declaration(ply, keyword, line, number)) return false;
    }
    return import_fail(ply->import, "the file is cut off: its header has no \"end_header\"");
}

// What is no number gives NaN, which fails the model only where it matters.
static bool take_ply_number(Ply *ply, Scalar type, double *number) {
    Span word;
    if (ply->text) {
        if (!span_next_word(&ply->line, &word)) return false;
        if (!span_to_number(word, number)) *number = (double)NAN;
        return true;
    }
    size_t width = scalar_width(type);
    if (width > ply->rest.length) return false;
    *number = scalar_read(ply->rest.start, type, ply->big_endian);
    ply->rest = (Span){ply->rest.start + width, ply->rest.length - width};
    return true;
}

static bool fail_ply_item(const Ply *ply, const PlyElement *element, size_t item) {
    return import_fail(ply->import, "the file is cut off or damaged: it has %zu of the %.0f items of \"%.*s\"", item,
                       element->count, SPAN_SHOWN(element->name));
}

static bool read_ply_item(Ply *ply, const PlyElement *element, size_t item, bool keeps_indices, double *values) {
    Arena *scratch = &ply->import->scratch;
    do {
        if (!ply->rest.length) return fail_ply_item(ply, element, item);
    } while (ply->text && span_next_line(&ply->rest, &ply->line) && !span_trimmed(ply->line).length);
    for (size_t p = 0; p < element->properties.count; p++) {
        const PlyProperty *property = &element->properties.items[p];
        double length = 1;
        if (property->is_list &&
            !(take_ply_number(ply, property->count_type, &length) && length >= 0 && length <= THUD_MAX_FILE_SIZE))
            return fail_ply_item(ply, element, item);
        bool kept = keeps_indices && property->use == PLY_INDICES;
        if (kept && !ARRAY_PUSH(scratch, ply->indices, length)) return import_fail_memory(ply->import);
        for (size_t i = 0; i < (size_t)length; i++) {
            if (!take_ply_number(ply, property->type, &values[property->use])) return fail_ply_item(ply, element, item);
            if (kept && !ARRAY_PUSH(scratch, ply->indices, values[PLY_INDICES])) return import_fail_memory(ply->import);
        }
    }
    return true;
}

static bool read_ply_element(Ply *ply, const PlyElement *element) {
    bool is_vertex = span_is(element->name, "vertex"),
         is_face = span_is(element->name, "face") || span_is(element->name, "tristrips");
    if (element->count > 0 && is_vertex && (~element->uses & 7))
        return import_fail(ply->import, "its vertices lack x, y or z");
    if (element->count > 0 && is_face && !(element->uses >> PLY_INDICES & 1))
        return import_fail(ply->import, "its faces lack \"vertex_indices\"");
    if (is_vertex) ply->surface->has_uvs = element->uses >> PLY_U & 1;
    for (size_t item = 0; element->properties.count && (double)item < element->count; item++) {
        double v[PLY_UNUSED + 1] = {0};
        if (!read_ply_item(ply, element, item, is_face, v)) return false;
        Vertex vertex = {dvec3_round((DVec3){v[PLY_X], v[PLY_Y], v[PLY_Z]}),
                         dvec3_round((DVec3){v[PLY_NX], v[PLY_NY], v[PLY_NZ]}),
                         {(float)v[PLY_U], (float)(1 - v[PLY_V])},
                         0};
        if (is_vertex && !import_vertex(ply->import, ply->surface, vertex)) return false;
    }
    return true;
}

// In a strip, -1 starts the next.
static bool add_ply_face(const Ply *ply, const double *indices, size_t count, bool is_strip, size_t number) {
    Import *import = ply->import;
    if (!count && !is_strip) return import_fail(import, "the file is damaged: face %zu has no corners", number);
    for (size_t i = 0, run = 0; i < count; i++) {
        run = is_strip && indices[i] == -1 ? 0 : run + 1;
        if (run && !(indices[i] >= 0 && indices[i] < (double)ply->surface->vertices.count))
            return import_fail(import, "face %zu has the index %.0f, but there are %zu vertices", number, indices[i],
                               ply->surface->vertices.count);
        if (!is_strip && !import_corner(import, (size_t)indices[i])) return false;
        if (!is_strip || run < 3) continue;
        Face face = {{(uint32_t)indices[i - 1 - run % 2], (uint32_t)indices[i - 2 + run % 2], (uint32_t)indices[i]}, 0};
        if (!import_triangle(import, ply->surface, face)) return false;
    }
    return import_polygon(import, ply->surface, 0);
}

bool read_ply(Import *import) {
    if (!text_decode(&import->bytes, import->path, import->error)) return false;
    Ply ply = {.import = import,
               .rest = {import->bytes.data, import->bytes.size},
               .surface = import_allocate(import, 1, sizeof(Surface))};
    ImportNode *node = ply.surface ? import_node(import, NO_NODE, span_of("")) : NULL;
    if (!node || !read_ply_header(&ply)) return false;
    node->surface = ply.surface;
    // The faces may come before the vertices, so they wait, and each element notes where its own end.
    size_t *ends = import_allocate(import, ply.elements.count, sizeof *ends);
    for (size_t e = 0; ends && e < ply.elements.count; e++) {
        if (!read_ply_element(&ply, &ply.elements.items[e])) return false;
        ends[e] = ply.indices.count;
    }
    for (size_t e = 0, at = 0; ends && e < ply.elements.count; e++)
        for (size_t number = 0; at < ends[e]; number++) {
            size_t count = (size_t)ply.indices.items[at];
            if (!add_ply_face(&ply, ply.indices.items + at + 1, count, span_is(ply.elements.items[e].name, "tristrips"),
                              number))
                return false;
            at += 1 + count;
        }
    return ends != NULL;
}
