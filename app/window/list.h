// Growing arrays and hash maps, from stb_ds.
#ifndef WINDOW_LIST_H
#define WINDOW_LIST_H

#include <stb_ds.h>

// Empties an array and keeps its memory.
#define list_clear(array) ((array) ? (void)(stbds_header(array)->length = 0) : (void)0)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
