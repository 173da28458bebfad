// Text that is safe to show in a terminal.
#include "base/common.h"

#include <iconv.h>
#include <stdio.h>

enum { MAX_UTF8_LENGTH = 4, MAX_CODE_POINT = 0x10FFFF };

// Terminals obey the first two ranges, and the rest break lines or reverse the text round them.
static bool is_control(uint32_t point) {
    return point < 0x20 || (point >= 0x7F && point < 0xA0) || (point >= 0x2028 && point <= 0x202E) ||
           (point >= 0x2066 && point <= 0x2069);
}

// Gives the length of the first character; zero if it is not UTF-8.
static size_t decode_character(iconv_t decoder, const char *text, uint32_t *point) {
    *point = (unsigned char)*text;
    if (*point < 0x80) return 1;
    if ((intptr_t)decoder == -1) return 0;
    unsigned char unit[4];
    char *in = (char *)text, *out = (char *)unit;
    size_t in_left = 0, out_left = sizeof unit;
    while (in_left < MAX_UTF8_LENGTH && text[in_left]) in_left++;
    (void)iconv(decoder, &in, &in_left, &out, &out_left); // it stops when `unit` is full
    if (out_left) return 0;
    *point = (uint32_t)unit[0] << 24 | (uint32_t)unit[1] << 16 | (uint32_t)unit[2] << 8 | unit[3];
    return *point <= MAX_CODE_POINT ? (size_t)(in - text) : 0;
}

const char *thud_printable(const char *text, char *buffer, size_t capacity) {
    if (!buffer || !capacity) return "";
    iconv_t decoder = iconv_open("UCS-4BE", "UTF-8");
    size_t used = 0;
    while (text && *text) {
        char piece[16];
        uint32_t point;
        size_t taken = decode_character(decoder, text, &point), length = taken;
        if (!taken)
            length = (size_t)snprintf(piece, sizeof piece, "\\x%02x", (unsigned char)*text);
        else if (is_control(point))
            length = (size_t)snprintf(piece, sizeof piece, "\\u%04x", (unsigned)point);
        else
            memcpy(piece, text, taken);
        if (used + length >= capacity) break;
        memcpy(buffer + used, piece, length);
        used += length;
        text += taken ? taken : 1;
    }
    if ((intptr_t)decoder != -1) iconv_close(decoder);
    buffer[used] = 0;
    return buffer;
}
