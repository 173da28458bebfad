#include "scene/document.h"

#include "base/text.h"

// The closing quote, or the text's last character.
static char *end_of_string(char *quote) {
    char *c = quote + 1;
    while (*c && *c != '"') c += *c == '\\' && c[1] ? 2 : 1;
    return *c ? c : c - 1;
}

// Gives the comment's last character; NULL if it is never closed. Line ends stay, so that messages count right.
static char *blank_comment(char *start) {
    char *end = start[1] == '/' ? start + strcspn(start, "\r\n") : strstr(start + 2, "*/");
    if (!end) return NULL;
    if (start[1] == '*') end += 2;
    for (char *c = start; c < end; c++)
        if (*c != '\n') *c = ' ';
    return end - 1;
}

// Jansson reads strict JSON, so spaces take the place of comments and trailing commas.
static bool make_strict(Bytes *text, const char *path, thud_error *error) {
    char *comma = NULL, before = 0;
    int depth = 0;
    for (char *c = text->data; *c; c++) {
        if (*c == ' ' || *c == '\n' || *c == '\r' || *c == '\t') continue;
        if (*c == '/' && (c[1] == '/' || c[1] == '*')) {
            char *end = blank_comment(c);
            if (!end)
                return file_fail(error, THUD_ERROR_DATA, path, "line %zu: a comment is never closed",
                                 text_line_of(text, c));
            c = end;
            continue;
        }
        if ((*c == '[' || *c == '{') && ++depth > THUD_MAX_SCENE_DEPTH)
            return file_fail(error, THUD_ERROR_LIMIT, path, "line %zu: lists and objects nest more than %d deep",
                             text_line_of(text, c), THUD_MAX_SCENE_DEPTH);
        if ((*c == ']' || *c == '}') && depth > 0) {
            depth--;
            if (comma) *comma = ' ';
        }
        comma = *c == ',' && before != '[' && before != '{' ? c : NULL;
        before = *c;
        if (*c == '"') c = end_of_string(c);
    }
    return before || file_fail(error, THUD_ERROR_DATA, path, "the file is empty; the smallest scene is {}");
}

static const char *syntax_hint(const json_error_t *problem) {
    switch (json_error_code(problem)) {
    case json_error_premature_end_of_input:
        return "; the file is cut off, or lacks a closing bracket";
    case json_error_invalid_utf8:
        return "; save the file as UTF-8";
    case json_error_null_character:
    case json_error_null_byte_in_key:
        return "; text can't hold a zero character";
    default:
        if (strstr(problem->text, "'NaN'") || strstr(problem->text, "'Infinity'")) return "; a number must be finite";
        if (problem->line == 1 && problem->column <= 1) return "; a scene is a JSON object, which starts with {";
        return strstr(problem->text, "invalid escape") ? "; write a backslash twice, or use / in a path" : "";
    }
}

json_t *document_parse(Bytes *text, const char *path, thud_error *error) {
    if (!text_decode(text, path, error) || !text_check(text, path, error) || !make_strict(text, path, error))
        return NULL;
    json_error_t problem = {0};
    json_t *json = json_loadb(text->data, text->size,
                              JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &problem);
    if (json) return json;
    if (!problem.text[0] || json_error_code(&problem) == json_error_out_of_memory)
        file_fail_memory(error, path);
    else
        file_fail(error, THUD_ERROR_DATA, path, "line %d, column %d: %s%s", problem.line, problem.column, problem.text,
                  syntax_hint(&problem));
    return NULL;
}

// A mesh in the text is a million small blocks. glibc merges those that were freed at the next large request, which
// would else come in the world's first step, and stall it.
void document_release(json_t *json) {
    json_decref(json);
    void *volatile large = malloc(4096);
    free(large);
}

static uint64_t hash_combine(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0xD6E8FEB86659FD93U + 1;
    return hash ^ (hash >> 32);
}

static uint64_t hash_text(const char *text) {
    uint64_t hash = 's';
    while (*text) hash = hash_combine(hash, (unsigned char)*text++);
    return hash;
}

uint64_t document_hash(json_t *json) {
    if (json_is_string(json)) return hash_text(json_string_value(json));
    if (json_is_number(json)) {
        double number = json_number_value(json);
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        return hash_combine(hash_combine('0', bits), 0);
    }
    if (json_is_array(json)) {
        uint64_t hash = '[';
        for (size_t i = 0; i < json_array_size(json); i++)
            hash = hash_combine(hash, document_hash(json_array_get(json, i)));
        return hash;
    }
    if (!json_is_object(json)) return json_is_true(json) ? 't' : json_is_false(json) ? 'f' : 'n';
    uint64_t sum = 0;
    for (void *next = json_object_iter(json); next; next = json_object_iter_next(json, next))
        sum += hash_combine(hash_text(json_object_iter_key(next)), document_hash(json_object_iter_value(next)));
    return hash_combine('{', sum);
}
