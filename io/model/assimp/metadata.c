// Assimp's metadata, as properties.
#include "base/property.h"
#include "model/assimp/run.h"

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

static bool property_from_entry(Arena *arena, const struct aiMetadataEntry *entry, thud_property *property) {
    *property = property_of_kind(THUD_PROPERTY_NULL);
    if (!entry->mData) return true;
    if (entry->mType == AI_AIMETADATA) return property_from_metadata(arena, entry->mData, property);
    if (entry->mType == AI_AIVECTOR3D) {
        const struct aiVector3D *v = entry->mData;
        return property_from_numbers(arena, (const double[]){(double)v->x, (double)v->y, (double)v->z}, 3, property);
    }
    if (entry_number(entry, &property->number))
        property->kind = entry->mType == AI_BOOL ? THUD_PROPERTY_BOOLEAN : THUD_PROPERTY_NUMBER;
    if (entry->mType == AI_AISTRING) {
        property->kind = THUD_PROPERTY_TEXT;
        property->text = arena_copy(arena, ((const struct aiString *)entry->mData)->data);
    }
    return property->text != NULL;
}

bool property_from_metadata(Arena *arena, const struct aiMetadata *metadata, thud_property *property) {
    *property = property_of_kind(THUD_PROPERTY_OBJECT);
    if (!metadata) return true;
    thud_property *items = arena_allocate(arena, metadata->mNumProperties, sizeof *items);
    property->items = items;
    for (unsigned i = 0; items && i < metadata->mNumProperties; i++) {
        thud_property *item = &items[property->count++];
        if (!property_from_entry(arena, &metadata->mValues[i], item)) return false;
        item->key = arena_copy(arena, metadata->mKeys[i].data);
        if (!item->key) return false;
    }
    return items != NULL;
}
