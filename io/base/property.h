// The values that a level's author leaves for the game.
#ifndef IO_BASE_PROPERTY_H
#define IO_BASE_PROPERTY_H

#include "base/common.h"

#include <jansson.h>

static inline thud_property property_of_kind(thud_property_kind kind) {
    return (thud_property){.kind = kind, .key = "", .text = ""};
}

// Copies the value into the arena; NULL gives an empty object. False if memory runs out.
INTERNAL bool property_from_json(Arena *arena, json_t *json, thud_property *property);
INTERNAL bool property_from_numbers(Arena *arena, const double *numbers, size_t count, thud_property *property);
// A new reference; NULL if memory runs out.
INTERNAL json_t *property_to_json(const thud_property *property);

#endif
