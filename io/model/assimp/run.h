// Assimp, for the formats that have no reader here. Nothing outside this folder knows of it.
#ifndef IO_MODEL_ASSIMP_RUN_H
#define IO_MODEL_ASSIMP_RUN_H

#include "model/import.h"

#include <assimp/scene.h>

// Assimp knows the bytes by a plain `name`, so that no character in the real path can confuse it. `failure` goes before
// its own message. Free the result with aiReleaseImport().
INTERNAL const struct aiScene *assimp_run(Import *import, const char *name, Bytes bytes, const char *failure);
INTERNAL bool assimp_add_mesh(Import *import, const struct aiMesh *mesh, uint32_t appearance, Surface *surface);
// Copies what Assimp found on a node. False if memory runs out.
INTERNAL bool property_from_metadata(Arena *arena, const struct aiMetadata *metadata, thud_property *property);

#endif
