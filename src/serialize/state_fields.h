// How a struct's members become a table's fields.
//
// A list is a macro LIST(F, U, C, T) that names each member of the struct T once: F(T, member, name) if the hash
// covers it, U if not, and C for the index of a contact. `name` is its column in a save, and outlives any rename.
#ifndef SERIALIZE_STATE_FIELDS_H
#define SERIALIZE_STATE_FIELDS_H

#include "serialize/state.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, members and pieces of sums.
// clang-format off
#define MEMBER_OF(T, member) (((T *)0)->member)
#define FIELD_TYPE_OF(value) _Generic((value),                                                          \
    float: FIELD_FLOAT, float *: FIELD_FLOAT, Vec3: FIELD_FLOAT, Vec3 *: FIELD_FLOAT, Quat: FIELD_FLOAT, \
    Transform: FIELD_FLOAT, Aabb: FIELD_FLOAT, Symmetric: FIELD_FLOAT, double: FIELD_DOUBLE,            \
    uint32_t: FIELD_U32, uint32_t *: FIELD_U32, int32_t: FIELD_U32, uint64_t: FIELD_U64,                \
    thud_body: FIELD_U64, thud_body *: FIELD_U64, thud_joint: FIELD_U64, bool: FIELD_BOOL, Shape: FIELD_SHAPE)

#define FIELD_OF(T, member, name, type, hashed) {name, offsetof(T, member), sizeof(MEMBER_OF(T, member)), type, hashed, 0, 0},
#define HASHED_FIELD(T, member, name) FIELD_OF(T, member, name, FIELD_TYPE_OF(MEMBER_OF(T, member)), true)
#define UNHASHED_FIELD(T, member, name) FIELD_OF(T, member, name, FIELD_TYPE_OF(MEMBER_OF(T, member)), false)
#define CONTACT_FIELD(T, member, name) FIELD_OF(T, member, name, FIELD_CONTACT, true)
#define PLUS_SIZE_OF(T, member, name) + sizeof(MEMBER_OF(T, member))

// Stops the build if the list, with `more` bytes, lacks a member. A narrower pointer may leave padding.
#define CHECK_FIELDS(T, LIST, more)                                                                           \
    _Static_assert(sizeof(T) - (more LIST(PLUS_SIZE_OF, PLUS_SIZE_OF, PLUS_SIZE_OF, T)) <= 8 - sizeof(void *), \
                   #LIST " must name every member of " #T ", which must have no padding")
#define DEFINE_FIELDS(name, T, LIST) \
    CHECK_FIELDS(T, LIST, 0);        \
    static const Field name[] = {LIST(HASHED_FIELD, UNHASHED_FIELD, CONTACT_FIELD, T)}

// One member of each struct in a fixed array.
#define REPEATED_FIELD(T, array, member, name)                                                             \
    {name, offsetof(T, array[0].member), sizeof(MEMBER_OF(T, array[0].member)),                            \
     FIELD_TYPE_OF(MEMBER_OF(T, array[0].member)), true, COUNT_OF(MEMBER_OF(T, array)) - 1, sizeof(MEMBER_OF(T, array[0]))},

#define TABLE_OF(name, form, Owner, array, fields, count) \
    {name, form, offsetof(Owner, array), sizeof(*MEMBER_OF(Owner, array).items), fields, count}
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#endif
