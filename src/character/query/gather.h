// Turns the bodies near a character into triangles and solids. Boxes and hulls become triangles too, so that a seam
// between any two bodies is treated as an internal edge of a mesh is.
#ifndef CHARACTER_QUERY_GATHER_H
#define CHARACTER_QUERY_GATHER_H

#include "character/query/query.h"

// These fill the scratch space with what overlaps the box. The first gives what becomes CollisionCache.has_solids, for
// a box larger by `margin`.
INTERNAL bool gather_static(CollisionQuery *query, Aabb box, float margin);
INTERNAL void gather_others(CollisionQuery *query, Aabb box);

#endif
