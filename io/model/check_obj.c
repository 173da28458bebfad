// Assimp skips an OBJ vertex that is indented, too short or spelt ".5", which silently shifts every later index.
#include "base/text.h"
#include "model/model.h"

static const char BLANKS[] = " \t";

// Leaves one \n after each line, no indent and no comment. A continued line's \n goes after the joined line, so that
// messages count lines as an editor does.
static void tidy_obj(Bytes *text) {
    char *out = text->data;
    const char *in = text->data;
    while (*in) {
        size_t line_ends = 0;
        in += strspn(in, BLANKS);
        for (bool continued = true; continued;) {
            size_t length = strcspn(in, "\r\n"), kept = length;
            bool named = *in == 'o' || *in == 'g' || *in == 'u' || *in == 'm';
            const char *comment = named ? NULL : memchr(in, '#', length);
            if (comment) kept = (size_t)(comment - in);
            while (kept && strchr(BLANKS, in[kept - 1])) kept--;
            continued = kept && in[kept - 1] == '\\';
            memmove(out, in, kept);
            out += kept;
            in += length;
            if (continued) out[-1] = ' ';
            line_ends += *in != 0;
            in += in[0] == '\r' && in[1] == '\n' ? 2 : *in != 0;
        }
        while (line_ends--) *out++ = '\n';
    }
    *out = 0;
    text->size = (size_t)(out - text->data);
}

typedef struct ObjLine {
    const ModelFile *file;
    const char *text; // after the keyword
    size_t number;
} ObjLine;

static bool next_obj_word(const char **word, size_t *length) {
    *word += *length;
    *word += strspn(*word, BLANKS);
    *length = strcspn(*word, " \t\n");
    return *length > 0;
}

static size_t skip_digits(const char **text) {
    size_t count = strspn(*text, "0123456789");
    *text += count;
    return count;
}

static bool is_obj_number(const char *word, size_t length) {
    const char *next = word + (*word == '+' || *word == '-');
    size_t digits = skip_digits(&next);
    if (*next == '.') {
        next++;
        digits += skip_digits(&next);
    }
    if (*next == 'e' || *next == 'E') {
        next += next[1] == '+' || next[1] == '-' ? 2 : 1;
        if (!skip_digits(&next)) return false;
    }
    return digits && next == word + length;
}

static bool check_obj_vertex(const ObjLine *line) {
    size_t count = 0, length = 0;
    for (const char *word = line->text; next_obj_word(&word, &length); count++)
        if (!is_obj_number(word, length))
            return model_fail(line->file, "line %zu: \"%.*s\" is not a finite number", line->number,
                              (int)(length < 40 ? length : 40), word);
    // With a weight, or a colour of three or four numbers.
    return count == 3 || count == 4 || count == 6 || count == 7 ||
           model_fail(line->file, "line %zu: a vertex has %zu numbers, but needs 3%s", line->number, count,
                      count < 3 ? "; is the file cut off?" : "");
}

static bool check_obj_face(const ObjLine *line, size_t vertices_before, size_t vertices) {
    size_t count = 0, length = 0;
    for (const char *word = line->text; next_obj_word(&word, &length); count++) {
        long long index = strtoll(word, NULL, 10);
        if (index > 0 ? index > (long long)vertices : !index || index < -(long long)vertices_before)
            return model_fail(line->file, "line %zu: a face has the index %.*s, but the vertices count from 1 to %zu",
                              line->number, (int)(length < 40 ? length : 40), word,
                              index < 0 ? vertices_before : vertices);
    }
    // Elsewhere in a file, a face without area is an exporter's leftover.
    bool last = !line->text[strcspn(line->text, "\n")];
    return count >= 3 || !last ||
           model_fail(line->file, "line %zu: a face has %zu corners, so the file is cut off", line->number, count);
}

static bool obj_line_is(const char *line, char keyword) { return line[0] == keyword && strchr(" \t\n", line[1]); }
static const char *next_obj_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line != 0);
}

// With no `data`, it only counts.
static void append_obj_text(Bytes *out, const char *text, size_t length) {
    if (out->data) memcpy(out->data + out->size, text, length);
    out->size += length;
}

static void write_plain_vertex(Bytes *out, const char *numbers) {
    size_t count = 0, length = 0;
    for (const char *word = numbers; next_obj_word(&word, &length);) count++;
    append_obj_text(out, "v", 1);
    length = 0;
    for (size_t left = count == 4 ? 4 : 3; left && next_obj_word(&numbers, &length); left--) {
        append_obj_text(out, " 0", *numbers == '.' ? 2 : 1);
        append_obj_text(out, numbers, length);
    }
    append_obj_text(out, "\n", 1);
}

// Colours and texture coordinates mean nothing to collision, so no way of writing them may fail the model.
static void write_plain_obj(Bytes *out, const char *text) {
    for (const char *next; *text; text = next) {
        next = next_obj_line(text);
        if (obj_line_is(text, 'v'))
            write_plain_vertex(out, text + 1);
        else if (*text == 'v' && obj_line_is(text + 1, 't'))
            append_obj_text(out, "vt 0 0\n", strlen("vt 0 0\n"));
        else
            append_obj_text(out, text, (size_t)(next - text));
    }
}

static bool make_obj_plain(ModelFile *file) {
    Bytes counted = {0};
    write_plain_obj(&counted, file->bytes.data);
    Bytes plain = {malloc(counted.size + 1), 0};
    if (!plain.data) return file_fail_memory(file->error, file->path);
    write_plain_obj(&plain, file->bytes.data);
    plain.data[plain.size] = 0;
    free(file->bytes.data);
    file->bytes = plain;
    return true;
}

bool check_obj(ModelFile *file) {
    if (!text_decode(&file->bytes, file->path, file->error)) return false;
    if (!text_check(&file->bytes, file->path, file->error)) return false;
    tidy_obj(&file->bytes);
    size_t vertices = 0, vertices_before = 0, faces = 0, number = 1;
    for (const char *text = file->bytes.data; *text; text = next_obj_line(text)) vertices += obj_line_is(text, 'v');
    for (const char *text = file->bytes.data; *text; text = next_obj_line(text), number++) {
        ObjLine line = {file, text + 1, number};
        if (obj_line_is(text, 'v') && !check_obj_vertex(&line)) return false;
        if (obj_line_is(text, 'f') && !check_obj_face(&line, vertices_before, vertices)) return false;
        vertices_before += obj_line_is(text, 'v');
        faces += obj_line_is(text, 'f');
    }
    return faces ? make_obj_plain(file) : model_fail(file, "the model has no triangles: no line starts with \"f\"");
}
