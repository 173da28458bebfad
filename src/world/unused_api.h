// Checks of what a call would otherwise pass over in silence. Each gives true if all is well.
#ifndef WORLD_UNUSED_API_H
#define WORLD_UNUSED_API_H

#include "base/error.h"
#include "thud/events.h"

// A later version gives these bytes a meaning, which must not change what an older program does.
static inline bool check_reserved(const void *reserved, size_t size, const char *name, thud_error *error) {
    uint32_t set = 0, word = 0;
    for (size_t at = 0; at < size; at += sizeof word) {
        memcpy(&word, (const char *)reserved + at, sizeof word);
        set |= word;
    }
    return !set || refuse(error, THUD_ERROR_ARGUMENT, "%s is not zero, but is kept for later versions", name);
}

static inline bool check_event_kinds(uint32_t kinds, const char *name, thud_error *error) {
    return !(kinds & ~THUD_EVENTS_ALL) ||
           refuse(error, THUD_ERROR_ARGUMENT, "%s is 0x%X, but may hold only thud_event_kind bits", name,
                  (unsigned)kinds);
}

// For a member that counts only with its flag, while that is false.
static inline bool check_left_alone(bool is_default, const char *name, const char *flag, thud_error *error) {
    return is_default ||
           refuse(error, THUD_ERROR_ARGUMENT, "%s is set, but %s is false: set that too, or leave %s at its default",
                  name, flag, name);
}

#endif
