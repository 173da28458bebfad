#include "base/text.h"

#include <stdio.h>

enum { FIRST_HIGH_HALF = 0xD800, FIRST_LOW_HALF = 0xDC00, PAST_HALVES = 0xE000, LONGEST_GUESS = 64 };

static size_t put_utf8(char *out, uint32_t point) {
    static const unsigned char LEADS[] = {0, 0xC0, 0xE0, 0xF0};
    size_t more = (size_t)(point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    out[0] = (char)(LEADS[more] | point >> 6 * more);
    for (size_t i = 1; i <= more; i++) out[i] = (char)(0x80 | (point >> 6 * (more - i) & 0x3F));
    return more + 1;
}

// The length of the character at `text`; zero if it is not UTF-8.
static size_t get_utf8(const unsigned char *text, uint32_t *point) {
    static const uint32_t LEAST[] = {0, 0x80, 0x800, 0x10000};
    *point = text[0];
    if (text[0] < 0x80) return 1;
    if (text[0] < 0xC0 || text[0] >= 0xF8) return 0;
    size_t more = 1 + (size_t)(text[0] >= 0xE0) + (text[0] >= 0xF0);
    *point &= 0x3FU >> more;
    for (size_t i = 1; i <= more; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
        *point = *point << 6 | (text[i] & 0x3FU);
    }
    bool half = *point >= FIRST_HIGH_HALF && *point < PAST_HALVES;
    return *point < LEAST[more] || *point > 0x10FFFF || half ? 0 : more + 1;
}

static bool decode_utf16(Bytes *text, size_t high_byte, const char *path, thud_error *error) {
    const unsigned char *in = (const unsigned char *)text->data;
    if (text->size % 2) return file_refuse(error, THUD_ERROR_DATA, path, "the file is UTF-16, and is cut off");
    Bytes out = {malloc(text->size / 2 * 3 + 1), 0};
    if (!out.data) return file_refuse_memory(error, path);
    uint32_t pending = 0;
    bool whole = true;
    for (size_t at = 0; whole && at < text->size; at += 2) {
        uint32_t unit = (uint32_t)in[at + high_byte] << 8 | in[at + 1 - high_byte];
        bool low = unit >= FIRST_LOW_HALF && unit < PAST_HALVES;
        whole = low == (pending != 0);
        if (low) unit = 0x10000 + ((pending & 0x3FF) << 10) + (unit & 0x3FF);
        pending = unit >= FIRST_HIGH_HALF && unit < FIRST_LOW_HALF ? unit : 0;
        if (whole && !pending) out.size += put_utf8(out.data + out.size, unit);
    }
    out.data[out.size] = 0;
    free(text->data);
    *text = out;
    return (whole && !pending) ||
           file_refuse(error, THUD_ERROR_DATA, path, "the file is UTF-16, and holds half a character");
}

bool text_decode(Bytes *text, const char *path, thud_error *error) {
    if (text->size >= 4 && (!memcmp(text->data, "\xFF\xFE\0\0", 4) || !memcmp(text->data, "\0\0\xFE\xFF", 4)))
        return file_refuse(error, THUD_ERROR_DATA, path, "the file is UTF-32: save it as UTF-8");
    if (text->size >= 2) {
        const char *start = text->data;
        bool little = !memcmp(start, "\xFF\xFE", 2) || (start[0] && !start[1]);
        bool big = !memcmp(start, "\xFE\xFF", 2) || (!start[0] && start[1]);
        if ((little || big) && !decode_utf16(text, little, path, error)) return false;
    }
    if (!strncmp(text->data, "\xEF\xBB\xBF", 3)) {
        text->size -= 3;
        memmove(text->data, text->data + 3, text->size + 1);
    }
    return true;
}

// Terminals obey the first two ranges, and the rest break lines or reverse the text round them.
static bool is_control(uint32_t point) {
    return point < 0x20 || (point >= 0x7F && point < 0xA0) || (point >= 0x2028 && point <= 0x202E) ||
           (point >= 0x2066 && point <= 0x2069);
}

const char *thud_printable(const char *text, char *buffer, size_t capacity) {
    if (!buffer || !capacity) return "";
    size_t used = 0;
    for (const unsigned char *next = (const unsigned char *)text; next && *next;) {
        char piece[16];
        uint32_t point;
        size_t taken = get_utf8(next, &point), length = taken;
        if (!taken)
            length = (size_t)snprintf(piece, sizeof piece, "\\x%02x", *next);
        else if (is_control(point))
            length = (size_t)snprintf(piece, sizeof piece, "\\u%04x", (unsigned)point);
        else
            memcpy(piece, next, taken);
        if (used + length >= capacity) break;
        memcpy(buffer + used, piece, length);
        used += length, next += taken ? taken : 1;
    }
    buffer[used] = 0;
    return buffer;
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static bool same_letter(char a, char b) { return a == b || ((a | 0x20) == (b | 0x20) && (a | 0x20) >= 'a'); }

// Levenshtein's distance, with a swap of neighbours as one edit, and case ignored.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_GUESS + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            row[j] = i + j;
            if (i && j)
                row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void guess_consider(Guess *guess, const char *word) {
    size_t typed = strlen(guess->typed), length = strlen(word);
    if (typed > LONGEST_GUESS || length > LONGEST_GUESS) return;
    size_t distance = edit_distance(guess->typed, typed, word, length);
    bool shortened = typed >= 3 && !strncmp(guess->typed, word, typed);
    if ((shortened || distance <= (length + 2) / 3) && (!guess->best || distance < guess->distance))
        guess->best = word, guess->distance = distance;
}
