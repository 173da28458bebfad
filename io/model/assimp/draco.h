// KHR_draco_mesh_compression. Draco has no C interface, but Assimp is usually built with it.
#ifndef IO_MODEL_ASSIMP_DRACO_H
#define IO_MODEL_ASSIMP_DRACO_H

#include "model/import.h"

typedef struct DracoPrimitive {
    json_t *primitive, *accessors;
    Span bytes;
    uint32_t appearance;
} DracoPrimitive;

INTERNAL bool draco_decode(Import *import, const DracoPrimitive *packed, Surface *surface);

#endif
