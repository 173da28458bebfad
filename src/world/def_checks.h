// Checks of what a call would otherwise pass over in silence. Each gives true if all is well.
#ifndef WORLD_DEF_CHECKS_H
#define WORLD_DEF_CHECKS_H

#include "base/error.h"
#include "thud/events.h"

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
