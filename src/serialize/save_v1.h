// What only saves of version 1 need.
#ifndef SERIALIZE_SAVE_V1_H
#define SERIALIZE_SAVE_V1_H

#include "serialize/save.h"

// Version 1 did not mark its bookkeeping.
INTERNAL bool was_bookkeeping_in_version_1(const SavedColumn *column);

// Model files were cut into triangles, grouped and turned in another way then, so their meshes now have other hashes.
// This puts today's in their place. It rewrites the columns, which must lie in memory that may be written, and lists
// the stand-ins in the catalogue, which has taken stock of the world. False if memory runs out.
INTERNAL bool replace_version_1_meshes(const Loading *loading, Catalogue *catalogue, const Space *world);

#endif
