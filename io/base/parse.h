// Words and numbers, as text and binary files hold them.
#ifndef IO_BASE_PARSE_H
#define IO_BASE_PARSE_H

#include "base/common.h"

// Some characters of a longer text.
typedef struct Span {
    const char *start;
    size_t length;
} Span;

static inline Span span_of(const char *text) { return (Span){text, strlen(text)}; }
static inline bool span_is(Span span, const char *text) {
    return span.length == strlen(text) && !memcmp(span.start, text, span.length);
}
// For "%.*s" in a message.
#define SPAN_SHOWN(span) (int)((span).length < 60 ? (span).length : 60), (span).start

// Whatever the case of its ASCII letters. `text` is in lower case.
INTERNAL bool span_is_caseless(Span span, const char *text);
INTERNAL Span span_trimmed(Span span);
// These take from the front of `rest`, and give false once it is used up. A line ends with LF, CR or both.
INTERNAL bool span_next_line(Span *rest, Span *line);
INTERNAL bool span_next_word(Span *rest, Span *word);
// A decimal number, correctly rounded, whatever the locale. False unless the whole span is one.
INTERNAL bool span_to_number(Span span, double *number);
// `out` needs room for as many bytes as the text has. False if that is not Base64.
INTERNAL bool base64_decode(Span text, char *out, size_t *size);

// A number in a binary file.
typedef enum Scalar {
    SCALAR_I8,
    SCALAR_U8,
    SCALAR_I16,
    SCALAR_U16,
    SCALAR_I32,
    SCALAR_U32,
    SCALAR_I64,
    SCALAR_F32,
    SCALAR_F64
} Scalar;

INTERNAL size_t scalar_width(Scalar type);
INTERNAL double scalar_read(const char *bytes, Scalar type, bool big_endian);
INTERNAL uint64_t bytes_to_integer(const char *bytes, size_t width, bool big_endian);

#endif
