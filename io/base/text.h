// Text as editors save it.
#ifndef IO_BASE_TEXT_H
#define IO_BASE_TEXT_H

#include "base/file.h"

// Converts UTF-16 with a byte-order mark to UTF-8, and drops the mark. Other bytes stay as they are.
INTERNAL bool text_decode(Bytes *text, const char *path, thud_error *error);
// Drops zero bytes at the end, with which ZBrush and others pad a file. Fails on any other, which no text holds.
INTERNAL bool text_check(Bytes *text, const char *path, thud_error *error);
// The line that holds `at`, counting from 1.
INTERNAL size_t text_line_of(const Bytes *text, const char *at);

#endif
