// Simulated state as tables of named fields. They drive the hash, the snapshot and the save alike.
//
// A list is a macro LIST(F, U, B, C, T) that names each member of the struct T once, as in F(T, member, "column"):
//   F  physical state, which loads in every later release
//   U  the same, but left out of the hash, since it can't change the simulation
//   B  bookkeeping, which only the same version of its module loads, and any other rebuilds
//   C  bookkeeping that is the index of a contact
// The column's name outlives any rename of the member, and keeps its meaning for good.
#ifndef SPACE_FIELDS_H
#define SPACE_FIELDS_H

#include "math/double_vector.h"
#include "shapes/shape.h"
#include "thud/joint.h"

// The letters are those of a save.
typedef enum FieldType {
    FIELD_FLOAT = 'f',
    FIELD_DOUBLE = 'd',
    FIELD_U32 = 'u',
    FIELD_U64 = 'q',
    FIELD_BOOL = 'b',
    FIELD_SHAPE = 's',
    FIELD_CONTACT = 'c' // an index that depends on threads: only whether there is one counts
} FieldType;

enum { FIELD_HASHED = 1, FIELD_BOOKKEEPING = 2 };

typedef struct Field {
    const char *name;
    uint32_t offset, size;
    FieldType type;
    uint32_t flags;
    // A member of each struct in a fixed array comes again `repeats` more times, `stride` bytes apart.
    uint32_t repeats, stride;
} Field;

typedef enum TableForm {
    TABLE_ARRAY,
    TABLE_BODIES,
    TABLE_PER_BODY,  // an array with a row for each body, living or not
    TABLE_UNORDERED, // an array whose order depends on the broad phase, and changes no result
    TABLE_SINGLE     // one row, which is the owner itself
} TableForm;

typedef struct Table Table;
typedef void (*RowVisitor)(void *context, const Table *table, const unsigned char *row);

struct Table {
    const char *name;
    TableForm form;
    uint32_t offset; // of the ARRAY in its owner
    uint32_t row_size;
    const Field *fields; // none in a cache
    uint32_t field_count;
    bool bookkeeping;     // the whole table is
    const void *defaults; // a row with the values of columns that a save lacks; NULL for zeros
    // For an array whose order depends on threads: visits the rows that are in use, in an order that doesn't.
    void (*visit)(const Table *table, const void *owner, RowVisitor visit, void *context);
};

typedef struct Tables {
    const Table *items;
    uint32_t count;
} Tables;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, members and pieces of sums.
// clang-format off
#define MEMBER_OF(T, member) (((T *)0)->member)
#define FIELD_TYPE_OF(value) _Generic((value),                                                                    \
    float: FIELD_FLOAT, float *: FIELD_FLOAT, float (*)[2]: FIELD_FLOAT, float (*)[3]: FIELD_FLOAT,               \
    float (*)[4]: FIELD_FLOAT, Vec3: FIELD_FLOAT, Vec3 *: FIELD_FLOAT, Quat: FIELD_FLOAT, Quat *: FIELD_FLOAT,    \
    Transform: FIELD_FLOAT, Aabb: FIELD_FLOAT, Symmetric: FIELD_FLOAT, Mat3: FIELD_FLOAT,                         \
    double: FIELD_DOUBLE, double *: FIELD_DOUBLE, DVec3: FIELD_DOUBLE,                                            \
    uint32_t: FIELD_U32, uint32_t *: FIELD_U32, int32_t: FIELD_U32, int32_t *: FIELD_U32,                         \
    uint64_t: FIELD_U64, uint64_t *: FIELD_U64, thud_body: FIELD_U64, thud_body *: FIELD_U64, thud_joint: FIELD_U64, \
    bool: FIELD_BOOL, Shape: FIELD_SHAPE)

#define FIELD_OF(T, member, name, type, flags) {name, offsetof(T, member), sizeof(MEMBER_OF(T, member)), type, flags, 0, 0},
#define FIELD_WITH(T, member, name, flags) FIELD_OF(T, member, name, FIELD_TYPE_OF(MEMBER_OF(T, member)), flags)
#define HASHED_FIELD(T, member, name) FIELD_WITH(T, member, name, FIELD_HASHED)
#define UNHASHED_FIELD(T, member, name) FIELD_WITH(T, member, name, 0)
#define BOOKKEEPING_FIELD(T, member, name) FIELD_WITH(T, member, name, FIELD_HASHED | FIELD_BOOKKEEPING)
#define CONTACT_FIELD(T, member, name) FIELD_OF(T, member, name, FIELD_CONTACT, FIELD_HASHED | FIELD_BOOKKEEPING)
#define FIELDS_IN(T, LIST) LIST(HASHED_FIELD, UNHASHED_FIELD, BOOKKEEPING_FIELD, CONTACT_FIELD, T)
#define PLUS_SIZE_OF(T, member, name) + sizeof(MEMBER_OF(T, member))

// Stops the build if the list, with `more` bytes, lacks a member. A narrower pointer may leave padding.
#define CHECK_FIELDS(T, LIST, more)                                                                                          \
    _Static_assert(sizeof(T) - (more LIST(PLUS_SIZE_OF, PLUS_SIZE_OF, PLUS_SIZE_OF, PLUS_SIZE_OF, T)) <= 8 - sizeof(void *), \
                   #LIST " must name every member of " #T ", which must have no padding")
#define DEFINE_FIELDS(name, T, LIST) \
    CHECK_FIELDS(T, LIST, 0);        \
    static const Field name[] = {FIELDS_IN(T, LIST)}

// One member of each struct in a fixed array.
#define REPEATED_FIELD(T, array, member, name, flags)                                                      \
    {name, offsetof(T, array[0].member), sizeof(MEMBER_OF(T, array[0].member)),                            \
     FIELD_TYPE_OF(MEMBER_OF(T, array[0].member)), flags, COUNT_OF(MEMBER_OF(T, array)) - 1, sizeof(MEMBER_OF(T, array[0]))},
// The one field of an array of indices.
#define INDEX_FIELD(flags) {"index", 0, sizeof(uint32_t), FIELD_U32, flags, 0, 0}

// These start a Table's initializer, which may go on with `.form`, `.bookkeeping`, `.defaults` and `.visit`.
#define CACHE_TABLE(Owner, array) .offset = offsetof(Owner, array), .row_size = sizeof(*MEMBER_OF(Owner, array).items)
#define ARRAY_TABLE(Owner, array, table_name, its_fields) \
    .name = table_name, CACHE_TABLE(Owner, array), .fields = its_fields, .field_count = COUNT_OF(its_fields)
// A module's plain members. In a save they are all columns of the table "world".
#define SINGLE_TABLE(Owner, its_fields) \
    .name = "world", .form = TABLE_SINGLE, .row_size = sizeof(Owner), .fields = its_fields, .field_count = COUNT_OF(its_fields)

// Where a module's state ends. If this stops the build, add the new member to a table, then mend the number.
#define STATE_ENDS(end, bytes) _Static_assert(sizeof(void *) != 8 || (end) == (bytes), "state changed: " #end)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#endif
