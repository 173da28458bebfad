#include "space/module.h"

#include "math/checks.h"

bool saved_name_is(const unsigned char *name, const char *text) {
    return name[0] == strlen(text) && !memcmp(name + 1, text, name[0]);
}

const SavedColumn *saved_column(const Loading *loading, const char *table, const char *name) {
    for (uint32_t i = 0; i < loading->columns.count; i++) {
        SavedColumn *column = &loading->columns.items[i];
        if (!saved_name_is(column->name, name) || !saved_name_is(column->table, table)) continue;
        column->known = true;
        return column;
    }
    return NULL;
}

uint64_t saved_bits(const SavedColumn *column, uint32_t row, uint32_t index) {
    if (!column || row >= column->rows || index >= column->count) return 0;
    const unsigned char *bytes = column->cells + (size_t)row * column->stride + (size_t)index * column->width;
    uint64_t number = 0;
    for (uint32_t i = column->width; i-- > 0;) number = number << 8 | bytes[i];
    return number;
}

float saved_float(const SavedColumn *column, uint32_t row, uint32_t index) {
    uint32_t bits = column && column->type == FIELD_FLOAT ? (uint32_t)saved_bits(column, row, index) : 0;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

bool refuse_damaged(thud_error *error, const char *part, const char *fault) {
    return refuse(error, THUD_ERROR_DATA, "the save is damaged: in its %s, %s", part, fault);
}

bool is_saved_transform(const Transform *transform) {
    return is_saved_point(transform->position) && is_saved_rotation(transform->rotation) &&
           check_scale(transform->scale, "scale", NULL);
}

bool is_record_of(const Space *space, uint32_t index, thud_body_type type, uint32_t slot) {
    const Body *body = saved_body(space, index);
    return body && body->type == (uint32_t)type && body->slot == slot;
}

uint32_t count_of_type(const Space *space, thud_body_type type) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < space->bodies.count; i++) count += space_body(space, i)->type == (uint32_t)type;
    return count;
}

uint32_t count_with_flags(const Space *space, uint32_t flags) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < space->bodies.count; i++) count += (space_body(space, i)->flags & flags) != 0;
    return count;
}
