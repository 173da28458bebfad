// How a part of the engine lists, validates and migrates its own simulated state.
#ifndef SPACE_MODULE_H
#define SPACE_MODULE_H

#include "base/error.h"
#include "space/fields.h"
#include "space/space.h"

// A column as it lies in a save. Its floats are finite.
typedef struct SavedColumn {
    const unsigned char *table, *name; // each a byte of length, then the letters
    const unsigned char *cells;
    uint32_t rows, stride;
    uint32_t count, width; // of the numbers in one cell, and of each in bytes
    uint32_t type;         // a FieldType
    bool bookkeeping;
    bool known; // a save is refused if it has physical state that nothing asked for
} SavedColumn;

typedef ARRAY(SavedColumn) SavedColumns;

// A save on its way into a world of its own, which takes the real one's place only if all goes well.
typedef struct Loading {
    Space *space; // whole and checked, with its broad phase
    const Step *step;
    SavedColumns columns;
    uint32_t version; // of this module in the save; 1 if it names none
    // This module's bookkeeping was not loaded: those columns have their defaults, and those tables are empty, unless
    // they have a row for each body.
    bool stale;
    thud_error *error;
} Loading;

// `self` is the module's struct, which owns its tables. Each function may be NULL.
typedef struct StateModule {
    const char *name; // in a save
    // Raise it when bookkeeping changes its meaning, or the step would no longer go on rightly from an older one's.
    uint32_t version;
    Tables tables;
    // The tables have been filled from a save. Migrates retired columns, checks every index and size that the module
    // relies on, rebuilds stale bookkeeping, and reserves in its tables what it later takes without asking.
    bool (*load)(void *self, Loading *loading);
    // The tables were overwritten, by a restore or a load: drops what was worked out from them.
    void (*forget_caches)(void *self);
    // Adds `offset` to every point in the world that it keeps. The space has done so already. It cannot fail.
    void (*shift)(void *self, Space *space, Vec3 offset);
} StateModule;

// NULL if the save lacks it. Asking for a column that no field names, if only to drop it, counts as knowing it.
INTERNAL const SavedColumn *saved_column(const Loading *loading, const char *table, const char *name);
// Number `index` of a row. Each gives zero if the column is NULL, too short or of another type.
INTERNAL uint64_t saved_bits(const SavedColumn *column, uint32_t row, uint32_t index);
INTERNAL float saved_float(const SavedColumn *column, uint32_t row, uint32_t index);
INTERNAL bool saved_name_is(const unsigned char *name, const char *text);

// Fills the error and gives false.
INTERNAL bool refuse_damaged(thud_error *error, const char *part, const char *fault);
// A check gives a fault in words, or NULL. This gives true for NULL.
static inline bool load_check(const Loading *loading, const char *part, const char *fault) {
    return !fault || refuse_damaged(loading->error, part, fault);
}

// These are looser than what the API accepts, since simulating can take a value a little past that.
#define SAVED_REACH (16 * THUD_MAX_COORDINATE)
#define SAVED_SPEED (1e6F * THUD_MAX_SPEED) // a timed move may cross the world in one short step
#define SAVED_SIZE THUD_MAX_COORDINATE      // the most that any coefficient or tolerance can sensibly be

static inline bool is_saved_point(Vec3 point) { return v3_within(point, SAVED_REACH); }
static inline bool is_saved_speed(Vec3 velocity) { return v3_within(velocity, SAVED_SPEED); }
static inline bool is_saved_direction(Vec3 direction) { return v3_within(direction, 2); }
static inline bool is_saved_rotation(Quat q) { return fabsf(quat_dot(q, q) - 1) < 0.01F; }
static inline bool is_between(float value, float low, float high) { return value >= low && value <= high; }
INTERNAL bool is_saved_transform(const Transform *transform);

// NULL unless the index names a living body.
static inline const Body *saved_body(const Space *space, uint32_t index) {
    return index < space->bodies.count && (space_body(space, index)->flags & BODY_ALIVE) ? space_body(space, index)
                                                                                         : NULL;
}
// Whether that body lives, is of this type, and names `slot` as its record.
INTERNAL bool is_record_of(const Space *space, uint32_t index, thud_body_type type, uint32_t slot);
INTERNAL uint32_t count_of_type(const Space *space, thud_body_type type);
// The bodies that have any of these flags.
INTERNAL uint32_t count_with_flags(const Space *space, uint32_t flags);

INTERNAL const StateModule *space_state(void);
INTERNAL const StateModule *rules_state(void);

#endif
