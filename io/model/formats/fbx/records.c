#include "model/formats/fbx/records.h"

#include "base/text.h"

#include <math.h>
#include <zlib.h>

enum {
    FBX_BYTE_ORDER_AT = 22,
    FBX_HEADER = 27,
    FBX_FIRST_VERSION = 7000,
    FBX_FIRST_WIDE_VERSION = 7500,
    MAX_FBX_DEPTH = 64
};
enum { MAX_DEFLATE_RATIO = 1032 };

static bool check_fbx_version(const FbxFile *file, double version) {
    return !(version < FBX_FIRST_VERSION) || import_fail(file->import,
                                                         "this is FBX %.1f, an old format that Thud does not read: "
                                                         "export it as FBX 2011 (7.1) or later, or as glTF",
                                                         version / 1000);
}

// Links a new record after `*previous`, or else under `parent`.
static bool add_fbx_record(FbxFile *file, size_t parent, size_t *previous, Span name) {
    size_t index = file->records.count;
    if (!ARRAY_PUSH(&file->import->scratch, file->records,
                    (FbxRecord){.name = name, .first_value = file->values.count}))
        return import_fail_memory(file->import);
    *(*previous ? &file->records.items[*previous].sibling : &file->records.items[parent].child) = index;
    *previous = index;
    return true;
}

static bool add_fbx_value(FbxFile *file, FbxValue value) {
    file->records.items[file->records.count - 1].value_count++;
    return ARRAY_PUSH(&file->import->scratch, file->values, value) || import_fail_memory(file->import);
}

static bool fail_fbx_bounds(const FbxFile *file) {
    return import_fail(file->import, "the file is cut off or damaged: its records run past their end");
}

static bool take_fbx_bytes(const FbxFile *file, Span *rest, uint64_t length, Span *taken) {
    if (length > rest->length) return fail_fbx_bounds(file);
    *taken = (Span){rest->start, (size_t)length};
    *rest = (Span){rest->start + length, rest->length - (size_t)length};
    return true;
}

static bool take_fbx_integer(const FbxFile *file, Span *rest, size_t width, uint64_t *number) {
    Span bytes;
    if (!take_fbx_bytes(file, rest, width, &bytes)) return false;
    *number = bytes_to_integer(bytes.start, width, file->big_endian);
    return true;
}

// A letter gives the type: a capital for one number or a string, and a small letter for an array.
static bool take_binary_value(FbxFile *file, Span *rest) {
    static const char LETTERS[] = "BCZYILFD";
    static const Scalar TYPES[] = {SCALAR_U8,  SCALAR_U8,  SCALAR_I8,  SCALAR_I16,
                                   SCALAR_I32, SCALAR_I64, SCALAR_F32, SCALAR_F64};
    uint64_t letter, count = 0, encoding = 0, length;
    if (!take_fbx_integer(file, rest, 1, &letter)) return false;
    const char *known = memchr(LETTERS, (int)(letter & ~0x20U), LENGTH_OF(TYPES));
    if (!known && letter != 'S' && letter != 'R')
        return import_fail(file->import, "the file is damaged: a value is of no known type");
    FbxValue value = {.kind = !known          ? FBX_TEXT
                              : letter & 0x20 ? FBX_ARRAY
                                              : FBX_NUMBER,
                      .type = known ? TYPES[known - LETTERS] : SCALAR_U8};
    length = scalar_width(value.type);
    if (value.kind == FBX_ARRAY &&
        !(take_fbx_integer(file, rest, 4, &count) && take_fbx_integer(file, rest, 4, &encoding)))
        return false;
    if ((value.kind != FBX_NUMBER && !take_fbx_integer(file, rest, 4, &length)) ||
        !take_fbx_bytes(file, rest, length, &value.bytes))
        return false;
    value.count = (size_t)count;
    value.deflated = encoding != 0;
    if (value.kind == FBX_NUMBER) {
        value.number = scalar_read(value.bytes.start, value.type, file->big_endian);
        value.id = bytes_to_integer(value.bytes.start, value.bytes.length, file->big_endian);
        value.bytes.length = 0;
    }
    return add_fbx_value(file, value);
}

// A record is the offset of its end, the count and the size of its values, a name, the values, and perhaps more
// records. A head of zeros closes the file's list of them, and may close an inner one.
static bool parse_binary_list(FbxFile *file, Span rest, size_t width, size_t parent, int depth) {
    if (depth > MAX_FBX_DEPTH) return import_fail(file->import, "the file is damaged: it nests too deep");
    for (size_t previous = 0; rest.length || !depth;) {
        uint64_t end, count, size, name_length;
        Span name, values, inner;
        if (!take_fbx_integer(file, &rest, width, &end) || !take_fbx_integer(file, &rest, width, &count) ||
            !take_fbx_integer(file, &rest, width, &size) || !take_fbx_integer(file, &rest, 1, &name_length))
            return false;
        if (!end) break;
        if (!take_fbx_bytes(file, &rest, name_length, &name) || !take_fbx_bytes(file, &rest, size, &values) ||
            !take_fbx_bytes(file, &rest, end - (uint64_t)(rest.start - file->import->bytes.data), &inner) ||
            !add_fbx_record(file, parent, &previous, name))
            return false;
        while (count--)
            if (!take_binary_value(file, &values)) return false;
        if (!parse_binary_list(file, inner, width, previous, depth + 1)) return false;
    }
    return true;
}

static const char *skip_fbx_blanks(const char *next) {
    for (next += strspn(next, " \t\r\n,"); *next == ';'; next += strspn(next, " \t\r\n,"))
        next += strcspn(next, "\r\n");
    return next;
}

static Span fbx_word_at(const char *next) { return (Span){next, strcspn(next, " \t\r\n,;:{}\"")}; }

// "*3 { a: 1,2,3 }". The numbers are read only if they are asked for.
static bool take_text_array(FbxFile *file, const char **next, FbxValue *value) {
    Span stated = fbx_word_at(*next + 1);
    const char *open = skip_fbx_blanks(stated.start + stated.length), *close = strchr(open, '}');
    if (!close) return import_fail(file->import, "the file is cut off: an array is never closed");
    const char *first = *open == '{' ? skip_fbx_blanks(open + 1) : NULL;
    if (!first || first > close || !span_to_number(stated, &value->number) ||
        !(value->number >= 0 && value->number <= THUD_MAX_FILE_SIZE))
        return import_fail(file->import, "the file is damaged: line %zu has a bad array",
                           text_line_of(&file->import->bytes, *next));
    if (!strncmp(first, "a:", 2)) first += 2;
    *value = (FbxValue){.kind = FBX_ARRAY, .count = (size_t)value->number, .bytes = {first, (size_t)(close - first)}};
    *next = close + 1;
    return true;
}

// Text escapes three characters, as HTML would.
static Span unescape_fbx_text(Span text) {
    static const char *const ESCAPES[][2] = {{"&quot;", "\""}, {"&cr;", "\r"}, {"&lf;", "\n"}};
    char *out = (char *)text.start;
    for (const char *in = text.start; in < text.start + text.length; out++) {
        size_t e = *in == '&' ? 0 : LENGTH_OF(ESCAPES);
        while (e < LENGTH_OF(ESCAPES) && strncmp(in, ESCAPES[e][0], strlen(ESCAPES[e][0])) != 0) e++;
        *out = *(e < LENGTH_OF(ESCAPES) ? ESCAPES[e][1] : in);
        in += e < LENGTH_OF(ESCAPES) ? strlen(ESCAPES[e][0]) : 1;
    }
    return (Span){text.start, (size_t)(out - text.start)};
}

static bool take_text_value(FbxFile *file, const char **next) {
    FbxValue value = {.kind = FBX_TEXT, .bytes = fbx_word_at(*next)};
    if (**next == '*') return take_text_array(file, next, &value) && add_fbx_value(file, value);
    if (**next == '"') {
        const char *close = strchr(*next + 1, '"');
        if (!close) return import_fail(file->import, "the file is cut off: a string is never closed");
        value.bytes = unescape_fbx_text((Span){*next + 1, (size_t)(close - *next - 1)});
        *next = close + 1;
        return add_fbx_value(file, value);
    }
    if (span_to_number(value.bytes, &value.number)) {
        value.kind = FBX_NUMBER;
        value.id = strtoull(*next, NULL, 10);
    }
    *next += value.bytes.length;
    return add_fbx_value(file, value);
}

// "Name: value, value { more records }"
static bool parse_text_list(FbxFile *file, const char **next, size_t parent, int depth) {
    Import *import = file->import;
    if (depth > MAX_FBX_DEPTH) return import_fail(import, "the file is damaged: it nests too deep");
    size_t previous = 0;
    for (bool open = false;;) {
        *next = skip_fbx_blanks(*next);
        Span word = fbx_word_at(*next);
        if (!**next) return !depth || import_fail(import, "the file is cut off: it lacks a closing }");
        if (**next == '}' && depth) {
            ++*next;
            return true;
        }
        bool parsed;
        if (word.start[word.length] == ':') {
            *next += word.length + 1;
            parsed = open = add_fbx_record(file, parent, &previous, word);
        } else if (!open || **next == '}') {
            if (file->records.count == 1) return import_fail(import, "this is no FBX file");
            return import_fail(import, "the file is cut off or damaged: line %zu makes no sense",
                               text_line_of(&import->bytes, *next));
        } else if (**next == '{') {
            ++*next;
            parsed = parse_text_list(file, next, previous, depth + 1);
            open = false;
        } else {
            parsed = take_text_value(file, next);
        }
        if (!parsed) return false;
    }
}

static bool parse_text_fbx(FbxFile *file) {
    Import *import = file->import;
    if (!text_decode(&import->bytes, import->path, import->error)) return false;
    const char *next = import->bytes.data;
    // The first line is "; FBX 6.1.0 project file". Older syntax differs, so this comes before parsing.
    double version;
    if (import->bytes.size > 9 && !strncmp(next, "; FBX ", 6) && span_to_number((Span){next + 6, 3}, &version) &&
        !check_fbx_version(file, version * 1000))
        return false;
    if (!parse_text_list(file, &next, 0, 0)) return false;
    const FbxRecord *root = file->records.items;
    FbxValue stated = fbx_value(file, fbx_child(file, fbx_child(file, root, "FBXHeaderExtension"), "FBXVersion"), 0);
    if (stated.kind == FBX_NUMBER && !check_fbx_version(file, stated.number)) return false;
    // The connections come after all that they join.
    return fbx_child(file, root, "Connections") ||
           import_fail(import, "the file is cut off, or is no FBX file: it has no \"Connections\"");
}

bool fbx_parse(FbxFile *file) {
    const Bytes *bytes = &file->import->bytes;
    if (!ARRAY_PUSH(&file->import->scratch, file->records, (FbxRecord){0})) return import_fail_memory(file->import);
    file->binary = !strncmp(bytes->data, "Kaydara FBX Binary", strlen("Kaydara FBX Binary"));
    if (!file->binary) return parse_text_fbx(file);
    if (bytes->size < FBX_HEADER) return fail_fbx_bounds(file);
    file->big_endian = bytes->data[FBX_BYTE_ORDER_AT] != 0;
    uint64_t version = bytes_to_integer(bytes->data + FBX_HEADER - 4, 4, file->big_endian);
    Span rest = {bytes->data + FBX_HEADER, bytes->size - FBX_HEADER};
    return check_fbx_version(file, (double)version) &&
           parse_binary_list(file, rest, version >= FBX_FIRST_WIDE_VERSION ? 8 : 4, 0, 0);
}

static const FbxRecord *first_named(const FbxFile *file, size_t index, const char *name) {
    while (index && name && !span_is(file->records.items[index].name, name)) index = file->records.items[index].sibling;
    return index ? &file->records.items[index] : NULL;
}

const FbxRecord *fbx_child(const FbxFile *file, const FbxRecord *record, const char *name) {
    return first_named(file, record ? record->child : 0, name);
}

const FbxRecord *fbx_next(const FbxFile *file, const FbxRecord *record, const char *name) {
    return first_named(file, record ? record->sibling : 0, name);
}

FbxValue fbx_value(const FbxFile *file, const FbxRecord *record, size_t index) {
    if (record && index < record->value_count) return file->values.items[record->first_value + index];
    return (FbxValue){.kind = FBX_TEXT, .bytes = {"", 0}};
}

// What is no number, such as "-1.#IND", gives NaN, which fails the model only where it matters.
static bool decode_text_array(FbxValue array, double *numbers) {
    const char *next = skip_fbx_blanks(array.bytes.start), *end = array.bytes.start + array.bytes.length;
    for (size_t i = 0; i < array.count; i++) {
        Span word = fbx_word_at(next);
        if (next >= end || !word.length) return false;
        if (!span_to_number(word, &numbers[i])) numbers[i] = (double)NAN;
        next = skip_fbx_blanks(next + word.length);
    }
    return next >= end;
}

// The items go to the end of `numbers`, and are widened in place.
static int decode_binary_array(const FbxFile *file, FbxValue array, double *numbers) {
    size_t width = scalar_width(array.type), size = array.count * width;
    char *items = (char *)(numbers + array.count) - size;
    uLongf length = (uLongf)(array.deflated ? size : array.bytes.length);
    int status = array.deflated && size
                     ? uncompress((Bytef *)items, &length, (const Bytef *)array.bytes.start, (uLong)array.bytes.length)
                     : Z_OK;
    if (status != Z_OK || length != size) return status == Z_OK ? Z_DATA_ERROR : status;
    for (size_t i = 0; i < array.count; i++)
        numbers[i] =
            scalar_read((array.deflated ? items : array.bytes.start) + i * width, array.type, file->big_endian);
    return Z_OK;
}

bool fbx_numbers(const FbxFile *file, const FbxRecord *record, const char *name, Arena *arena, FbxNumbers *numbers) {
    const FbxRecord *child = fbx_child(file, record, name);
    FbxValue array = fbx_value(file, child, 0);
    size_t count = array.kind == FBX_ARRAY ? array.count : child ? child->value_count : 0;
    int status = Z_DATA_ERROR;
    *numbers = (FbxNumbers){0};
    if (array.kind != FBX_ARRAY || count / (array.deflated ? MAX_DEFLATE_RATIO : 1) <= array.bytes.length) {
        double *items = arena_allocate(arena, count, sizeof *items);
        *numbers = (FbxNumbers){items, count};
        status = !items                            ? Z_MEM_ERROR
                 : array.kind != FBX_ARRAY         ? Z_OK
                 : file->binary                    ? decode_binary_array(file, array, items)
                 : decode_text_array(array, items) ? Z_OK
                                                   : Z_DATA_ERROR;
        for (size_t i = 0; items && array.kind != FBX_ARRAY && i < count; i++)
            items[i] = fbx_value(file, child, i).number;
    }
    if (status == Z_OK) return true;
    numbers->count = 0;
    if (status == Z_MEM_ERROR) return import_fail_memory(file->import);
    return import_fail(file->import, "the file is damaged: the array \"%s\" does not hold its %zu numbers", name,
                       count);
}
