#include "base/text.h"

#include <errno.h>
#include <iconv.h>

static bool convert_utf16(Bytes *text, const char *encoding, const char *path, thud_error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return file_fail(error, THUD_ERROR_SYSTEM, path, "iconv cannot read %s: save the file as UTF-8", encoding);
    size_t in_left = text->size, out_left = text->size / 2 * 3;
    char *converted = malloc(out_left + 1), *in = text->data, *out = converted;
    int cause = converted && iconv(converter, &in, &in_left, &out, &out_left) == (size_t)-1 ? errno : 0;
    iconv_close(converter);
    if (!converted) return file_fail_memory(error, path);
    *out = 0;
    free(text->data);
    *text = (Bytes){converted, (size_t)(out - converted)};
    return !cause || file_fail(error, THUD_ERROR_DATA, path, "the file is UTF-16, and %s",
                               cause == EINVAL ? "is cut off" : "holds an unpaired surrogate");
}

bool text_decode(Bytes *text, const char *path, thud_error *error) {
    bool little = !strncmp(text->data, "\xFF\xFE", 2), big = !strncmp(text->data, "\xFE\xFF", 2);
    if ((little || big) && !convert_utf16(text, little ? "UTF-16LE" : "UTF-16BE", path, error)) return false;
    if (!strncmp(text->data, "\xEF\xBB\xBF", 3)) {
        text->size -= 3;
        memmove(text->data, text->data + 3, text->size + 1);
    }
    return true;
}

size_t text_line_of(const Bytes *text, const char *at) {
    size_t line = 1;
    for (const char *c = text->data; c < at; c++) line += *c == '\n';
    return line;
}

bool text_check(Bytes *text, const char *path, thud_error *error) {
    size_t length = strlen(text->data), end = text->size;
    while (end > length && strchr(" \r\n", text->data[end - 1])) end--;
    if (end == length) text->size = length;
    return length == text->size ||
           file_fail(error, THUD_ERROR_DATA, path,
                     "line %zu: the file holds a zero byte, but must be text: UTF-8, or UTF-16 with a byte-order mark",
                     text_line_of(text, text->data + length));
}
