// What is near one character, gathered once and then queried many times. All of it is in its local space.
//
// The triangles of the level are kept from step to step, while it stays among them. Everything else is gathered
// anew for each part of a move. What was gathered beyond the reach of a query never changes its result.
#ifndef CHARACTER_QUERY_QUERY_H
#define CHARACTER_QUERY_QUERY_H

#include "character/characters.h"
#include "character/query/planes.h"
#include "collision/convex.h"
#include "space/rules/filter.h"

enum { CACHED_BLOCKS = 8 };

// What one character keeps of the level. All zero is empty.
typedef struct CollisionCache {
    // What the triangles were gathered for.
    uint64_t static_version;
    thud_body body;
    uint32_t layers, mask;
    Vec3 anchor;
    Quat rotation;
    Aabb box;

    uint32_t count;
    bool has_solids;   // some static body near is more than its triangles
    uint32_t halvings; // of the margin gathered round the character, where the level is dense

    // The last query of the character's own capsule. One move's last is usually the next one's first.
    bool has_planes, planes_are_static;
    UprightCapsule capsule;
    float reach;
    PlaneSet set;

    PlacedTriangles blocks[CACHED_BLOCKS];
} CollisionCache;

typedef enum SolidKind {
    SOLID_POLYHEDRON, // its triangles stand for it, unless the axis is inside
    SOLID_ROUND,
    SOLID_PLANE, // through convex.position, with the normal convex.axes.y
    SOLID_CHARACTER
} SolidKind;

typedef struct NearbySolid {
    SolidKind kind;
    uint32_t body, feature;
    Aabb box;
    Convex convex;
    Vec3 ends[2]; // of a character's axis
} NearbySolid;

typedef struct TriangleBuffer {
    ARRAY(PlacedTriangles) blocks;
    uint32_t count; // of triangles
} TriangleBuffer;

// One worker's scratch space.
typedef struct QueryScratch {
    TriangleBuffer statics; // on their way to a CollisionCache, or too many for it
    TriangleBuffer others;
    ARRAY(NearbySolid) solids;
    ARRAY(TriangleDistances) distances;
    bool out_of_memory;
} QueryScratch;

// Which bodies a part of a move is among, besides the static ones.
typedef struct QueryScope {
    uint32_t trees;
    float time; // kinematic bodies are this far from `previous` to `transform`
    // A one-way surface counts if this capsule is above it: before the step if `early`, or else after.
    UprightCapsule start;
    float start_slack; // metres that it may be below
    bool early;
} QueryScope;

typedef struct CollisionQuery {
    const Space *space;
    const Characters *characters;
    const Character *self;
    const IslandLink *islands; // NULL when no other character is moving
    CollisionCache *cache;
    QueryScratch *scratch;
    QueryScope scope;
    uint32_t ignored; // a body, or NO_INDEX

    TriangleSpan statics;
    Aabb static_box, others_box; // what has been gathered
    bool planes_valid;           // the CollisionCache's was taken, or found good, in this scope
    bool out_of_memory;
} CollisionQuery;

static inline Transform transform_to_local(const CharacterState *state, Transform transform) {
    transform.position = point_to_local(state, transform.position);
    if (is_tilted(state)) transform.rotation = quat_mul(quat_inverse(state->rotation), transform.rotation);
    return transform;
}

static inline Transform body_transform_at(const Body *body, const CharacterState *state, float time) {
    Transform end = transform_to_local(state, body->transform);
    if (time == 1 || body->type == THUD_STATIC) return end;
    Transform start = transform_to_local(state, body->previous);
    return time == 0 ? start : transform_interpolate(&start, &end, time);
}

// A local box as the world sees it, grown by what that rounds it by.
static inline Aabb box_in_world(Aabb box, const CharacterState *state) {
    float rounding = 4 * FLT_EPSILON * v3_max_component(v3_abs(state->anchor));
    return aabb_expanded(bounds_to_world(state, box), rounding + FLUSH_HEIGHT);
}

static inline bool characters_block(const Space *space, uint32_t a, uint32_t b) {
    return a != b && !((space_body(space, a)->flags | space_body(space, b)->flags) & BODY_GHOST) &&
           space_bodies_collide(space, a, b);
}

#endif
