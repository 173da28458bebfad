// Contact planes round a capsule, from geometry that is gathered once and kept while the character stays near it.
#ifndef CHARACTER_QUERY_CACHE_H
#define CHARACTER_QUERY_CACHE_H

#include "character/query/query.h"

INTERNAL bool query_scratch_reserve(QueryScratch *scratch, Allocator *allocator);
INTERNAL void query_scratch_release(QueryScratch *scratch, Allocator *allocator);

// For a CollisionQuery whose members are set down to `scratch`.
INTERNAL void query_begin(CollisionQuery *query);
// After its local space has turned. Set the scope again too.
INTERNAL void query_follow_rotation(CollisionQuery *query);
INTERNAL void query_set_scope(CollisionQuery *query, const QueryScope *scope);
INTERNAL void query_ignore_body(CollisionQuery *query, uint32_t body);
// Round the character's own capsule. The view lasts until the next such call.
INTERNAL PlaneView query_planes(CollisionQuery *query, const UprightCapsule *capsule, float reach);
// Round any other, into the caller's memory.
INTERNAL PlaneView query_probe(CollisionQuery *query, const UprightCapsule *capsule, float reach, PlaneSet *set);

#endif
