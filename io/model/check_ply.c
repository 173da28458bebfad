// Walks a PLY file as its header describes it. Assimp fills a short one with zeros, or never returns.
#include "base/text.h"
#include "model/model.h"

#include <stdio.h>

enum { MAX_PLY_ELEMENTS = 16, MAX_PLY_PROPERTIES = 128 };

typedef struct PlyElement {
    uint64_t count;
    size_t property_count;
    struct {
        size_t count_width; // zero unless it is a list
        size_t width;
    } properties[MAX_PLY_PROPERTIES];
} PlyElement;

typedef struct Ply {
    const char *next, *end;
    bool text, big_endian;
    size_t element_count;
    PlyElement elements[MAX_PLY_ELEMENTS];
} Ply;

// Zero for no type.
static size_t ply_width(const char *type) {
    static const char *const TYPES[] = {" char uchar int8 uint8 ", " short ushort int16 uint16 ",
                                        " int uint float int32 uint32 float32 ", " double float64 "};
    char word[40];
    (void)snprintf(word, sizeof word, " %s ", type);
    for (size_t i = 0; i < LENGTH_OF(TYPES); i++)
        if (strstr(TYPES[i], word)) return (size_t)1 << i;
    return 0;
}

static bool read_ply_declaration(Ply *ply, char words[4][32]) {
    if (!strcmp(words[0], "format")) {
        ply->text = !strcmp(words[1], "ascii");
        ply->big_endian = !strcmp(words[1], "binary_big_endian");
        return ply->text || ply->big_endian || !strcmp(words[1], "binary_little_endian");
    }
    if (!strcmp(words[0], "element")) {
        if (ply->element_count == MAX_PLY_ELEMENTS) return false;
        ply->elements[ply->element_count++].count = strtoull(words[2], NULL, 10);
        return true;
    }
    if (strcmp(words[0], "property") != 0) // old exporters leave their opening comment unmarked
        return !ply->element_count || !strcmp(words[0], "comment") || !strcmp(words[0], "obj_info");
    if (!ply->element_count) return false;
    PlyElement *element = &ply->elements[ply->element_count - 1];
    bool list = !strcmp(words[1], "list");
    size_t count_width = list ? ply_width(words[2]) : 0, width = ply_width(words[list ? 3 : 1]);
    if (!width || (list && !count_width) || element->property_count == MAX_PLY_PROPERTIES) return false;
    element->properties[element->property_count].count_width = count_width;
    element->properties[element->property_count++].width = width;
    return true;
}

static bool read_ply_header(const ModelFile *file, Ply *ply) {
    for (size_t number = 1;; number++) {
        size_t length = strcspn(ply->next, "\n");
        if (!ply->next[length]) return model_fail(file, "the file is cut off: its header has no \"end_header\"");
        char line[160] = "", words[4][32] = {""};
        memcpy(line, ply->next, length < sizeof line ? length : sizeof line - 1);
        ply->next += length + 1;
        if (sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]) < 1 || number == 1) continue;
        if (!strcmp(words[0], "end_header")) return true;
        if (!read_ply_declaration(ply, words)) return model_fail(file, "line %zu of the header is damaged", number);
    }
}

// Gives the number as a list's length would be read.
static bool take_ply_number(Ply *ply, size_t width, uint64_t *number) {
    if (ply->text) {
        ply->next += strspn(ply->next, " \t\r\n");
        width = strspn(ply->next, "0123456789+-.eEnNaAiIfF");
    }
    if (!width || width > (size_t)(ply->end - ply->next)) return false;
    *number = ply->text ? strtoull(ply->next, NULL, 10) : 0;
    for (size_t i = 0; i < width && !ply->text; i++)
        *number = *number << 8 | (unsigned char)ply->next[ply->big_endian ? i : width - 1 - i];
    ply->next += width;
    return true;
}

static bool take_ply_item(Ply *ply, const PlyElement *element) {
    for (size_t p = 0; p < element->property_count; p++) {
        uint64_t length = 1, ignored;
        size_t count_width = element->properties[p].count_width;
        if (count_width && !take_ply_number(ply, count_width, &length)) return false;
        for (uint64_t i = 0; i < length; i++)
            if (!take_ply_number(ply, element->properties[p].width, &ignored)) return false;
    }
    return element->property_count > 0;
}

bool check_ply(ModelFile *file) {
    if (!text_decode(&file->bytes, file->path, file->error)) return false;
    if (strncmp(file->bytes.data, "ply", 3) != 0 && strncmp(file->bytes.data, "PLY", 3) != 0)
        return model_fail(file, "this is no PLY file: it does not start with \"ply\"");
    Ply ply = {.next = file->bytes.data, .end = file->bytes.data + file->bytes.size};
    if (!read_ply_header(file, &ply)) return false;
    for (const PlyElement *element = ply.elements; element < ply.elements + ply.element_count; element++)
        for (uint64_t i = 0; i < element->count; i++)
            if (!take_ply_item(&ply, element))
                return model_fail(file, "the file is cut off or damaged: it has %.0f of the %.0f items of a list",
                                  (double)i, (double)element->count);
    return true;
}
