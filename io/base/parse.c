#include "base/parse.h"

#include <locale.h>

enum { MAX_NUMBER_LENGTH = 400 };

static bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

bool span_is_caseless(Span span, const char *text) {
    if (span.length != strlen(text)) return false;
    for (size_t i = 0; i < span.length; i++) {
        char c = span.start[i];
        if ((c >= 'A' && c <= 'Z' ? c | 0x20 : c) != text[i]) return false;
    }
    return true;
}

static Span span_take(Span *rest, size_t length) {
    Span taken = {rest->start, length};
    *rest = (Span){rest->start + length, rest->length - length};
    return taken;
}

Span span_trimmed(Span span) {
    while (span.length && is_blank(*span.start)) span_take(&span, 1);
    while (span.length && is_blank(span.start[span.length - 1])) span.length--;
    return span;
}

bool span_next_line(Span *rest, Span *line) {
    if (!rest->length) return false;
    size_t length = 0;
    while (length < rest->length && rest->start[length] != '\n' && rest->start[length] != '\r') length++;
    *line = span_take(rest, length);
    if (rest->length) span_take(rest, rest->length > 1 && !memcmp(rest->start, "\r\n", 2) ? 2 : 1);
    return true;
}

bool span_next_word(Span *rest, Span *word) {
    while (rest->length && is_blank(*rest->start)) span_take(rest, 1);
    size_t length = 0;
    while (length < rest->length && !is_blank(rest->start[length])) length++;
    *word = span_take(rest, length);
    return length > 0;
}

bool span_to_number(Span span, double *number) {
    char copy[MAX_NUMBER_LENGTH + 1], *end;
    if (!span.length || span.length > MAX_NUMBER_LENGTH) return false;
    for (size_t i = 0; i < span.length; i++) {
        char c = span.start[i];
        // strtod would also take "nan", "inf" and hexadecimal, and wants the locale's decimal point.
        if (!((c >= '0' && c <= '9') || c == '.' || c == '-' || c == '+' || (c | 0x20) == 'e')) return false;
        copy[i] = c == '.' ? *localeconv()->decimal_point : c;
    }
    copy[span.length] = 0;
    *number = strtod(copy, &end);
    return end == copy + span.length;
}

static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

bool base64_decode(Span text, char *out, size_t *size) {
    uint32_t bits = 0;
    int held = 0;
    *size = 0;
    for (size_t i = 0; i < text.length && text.start[i] != '='; i++) {
        int digit = base64_digit(text.start[i]);
        if (is_blank(text.start[i])) continue;
        if (digit < 0) return false;
        bits = bits << 6 | (uint32_t)digit;
        held += 6;
        if (held < 8) continue;
        held -= 8;
        out[(*size)++] = (char)(bits >> held);
    }
    return true;
}

uint64_t bytes_to_integer(const char *bytes, size_t width, bool big_endian) {
    uint64_t number = 0;
    for (size_t i = 0; i < width; i++) number = number << 8 | (unsigned char)bytes[big_endian ? i : width - 1 - i];
    return number;
}

size_t scalar_width(Scalar type) {
    static const uint8_t WIDTHS[] = {
        [SCALAR_I8] = 1,  [SCALAR_U8] = 1,  [SCALAR_I16] = 2, [SCALAR_U16] = 2, [SCALAR_I32] = 4,
        [SCALAR_U32] = 4, [SCALAR_I64] = 8, [SCALAR_F32] = 4, [SCALAR_F64] = 8};
    return WIDTHS[type];
}

double scalar_read(const char *bytes, Scalar type, bool big_endian) {
    uint64_t bits = bytes_to_integer(bytes, scalar_width(type), big_endian);
    switch (type) {
    case SCALAR_I8:
        return (int8_t)bits;
    case SCALAR_I16:
        return (int16_t)bits;
    case SCALAR_I32:
        return (int32_t)bits;
    case SCALAR_I64:
        return (double)(int64_t)bits;
    case SCALAR_F32:
        return (double)(union {
                   uint32_t bits;
                   float number;
               }){(uint32_t)bits}
            .number;
    case SCALAR_F64:
        return (union {
                   uint64_t bits;
                   double number;
               }){bits}
            .number;
    default:
        return (double)bits;
    }
}
