// Assimp's metadata, as properties.
#include "base/property.h"
#include "model/model.h"

static bool entry_number(const struct aiMetadataEntry *entry, double *number) {
    if (!entry->mData) return false;
    switch (entry->mType) {
    case AI_BOOL:
        *number = *(const bool *)entry->mData;
        return true;
    case AI_INT32:
        *number = *(const int32_t *)entry->mData;
        return true;
    case AI_UINT64:
        *number = (double)*(const uint64_t *)entry->mData;
        return true;
    case AI_FLOAT:
        *number = (double)*(const float *)entry->mData;
        return true;
    case AI_DOUBLE:
        *number = *(const double *)entry->mData;
        return true;
    default:
        return false;
    }
}

static const struct aiMetadataEntry *find_entry(const struct aiMetadata *metadata, const char *key) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++)
        if (!strcmp(metadata->mKeys[i].data, key)) return &metadata->mValues[i];
    return NULL;
}

double metadata_number(const struct aiMetadata *metadata, const char *key, double fallback) {
    const struct aiMetadataEntry *entry = find_entry(metadata, key);
    double number;
    return entry && entry_number(entry, &number) ? number : fallback;
}

const char *metadata_text(const struct aiMetadata *metadata, const char *key) {
    const struct aiMetadataEntry *entry = find_entry(metadata, key);
    return entry && entry->mData && entry->mType == AI_AISTRING ? ((const struct aiString *)entry->mData)->data : "";
}

static bool property_from_vector(Arena *arena, const struct aiVector3D *vector, thud_property *property) {
    thud_property *items = arena_allocate(arena, 3, sizeof *items);
    if (!items) return false;
    for (size_t i = 0; i < 3; i++) items[i] = property_of_kind(THUD_PROPERTY_NUMBER);
    items[0].number = (double)vector->x;
    items[1].number = (double)vector->y;
    items[2].number = (double)vector->z;
    property->kind = THUD_PROPERTY_LIST;
    property->items = items;
    property->count = 3;
    return true;
}

static bool property_from_entry(Arena *arena, const struct aiMetadataEntry *entry, thud_property *property) {
    *property = property_of_kind(THUD_PROPERTY_NULL);
    if (!entry->mData) return true;
    if (entry->mType == AI_AIMETADATA) return property_from_metadata(arena, entry->mData, property);
    if (entry->mType == AI_AIVECTOR3D) return property_from_vector(arena, entry->mData, property);
    if (entry_number(entry, &property->number))
        property->kind = entry->mType == AI_BOOL ? THUD_PROPERTY_BOOLEAN : THUD_PROPERTY_NUMBER;
    if (entry->mType == AI_AISTRING) {
        property->kind = THUD_PROPERTY_TEXT;
        property->text = arena_copy(arena, ((const struct aiString *)entry->mData)->data);
    }
    return property->text != NULL;
}

// What every FBX node has, which no artist wrote.
static bool is_bookkeeping(const struct aiMetadata *metadata, const char *key) {
    static const char *const KEYS[] = {"IsNull",     "DefaultAttributeIndex", "InheritType",
                                       "ScalingMax", "RotationActive",        "MaxHandle"};
    for (size_t i = 0; i < LENGTH_OF(KEYS); i++)
        if (!strcmp(key, KEYS[i])) return true;
    return !strcmp(key, "UserProperties") && !*metadata_text(metadata, key);
}

bool property_from_metadata(Arena *arena, const struct aiMetadata *metadata, thud_property *property) {
    *property = property_of_kind(THUD_PROPERTY_OBJECT);
    if (!metadata) return true;
    thud_property *items = arena_allocate(arena, metadata->mNumProperties, sizeof *items);
    property->items = items;
    for (unsigned i = 0; items && i < metadata->mNumProperties; i++) {
        if (is_bookkeeping(metadata, metadata->mKeys[i].data)) continue;
        thud_property *item = &items[property->count++];
        if (!property_from_entry(arena, &metadata->mValues[i], item)) return false;
        item->key = arena_copy(arena, metadata->mKeys[i].data);
        if (!item->key) return false;
    }
    return items != NULL;
}
