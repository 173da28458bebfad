// What is near one character, gathered once and then surveyed many times. All places are from its anchor.
//
// The triangles of the level are kept from step to step, while it stays among them. Everything else is gathered
// anew for each part of a move. What was gathered beyond the reach of a survey never changes its result.
#ifndef CHARACTER_SCENERY_H
#define CHARACTER_SCENERY_H

#include "character/characters.h"
#include "character/survey.h"
#include "collision/convex.h"

enum { KEPT_BLOCKS = 8 };

// What one character keeps of the level. All zero is empty.
typedef struct Nearby {
    // What the triangles were gathered for.
    uint64_t static_version;
    uint32_t layers, mask;
    Vec3 anchor;
    Aabb box;

    uint32_t count;
    bool has_more;     // some static body near is more than its triangles
    uint32_t halvings; // of the room gathered round the character, where the level is dense

    // The last survey of the character's own capsule. One move's last is usually the next one's first.
    bool surveyed, survey_is_static;
    Upright capsule;
    float reach;
    Survey survey;

    FacetBlock blocks[KEPT_BLOCKS];
} Nearby;

typedef enum SolidKind {
    SOLID_FACETED, // its triangles stand for it, unless the axis is inside
    SOLID_ROUND,
    SOLID_PLANE,    // through convex.position, with the normal convex.axes.y
    SOLID_CHARACTER // its axis runs from convex.corners[0] up to convex.corners[1]
} SolidKind;

typedef struct NearSolid {
    SolidKind kind;
    uint32_t body, feature;
    Aabb box;
    Convex convex;
} NearSolid;

typedef struct FacetHeap {
    ARRAY(FacetBlock) blocks;
    uint32_t count; // of triangles
} FacetHeap;

// One worker's scratch space.
typedef struct Workbench {
    FacetHeap level; // on their way to a Nearby, or too many for it
    FacetHeap passing;
    ARRAY(NearSolid) solids;
    ARRAY(FacetReading) readings;
    bool out_of_memory;
} Workbench;

// Which bodies a part of a move is among, besides the static ones.
typedef struct Company {
    uint32_t trees;
    float moment; // kinematic bodies are this far from `previous` to `place`
    // A one-way surface counts if this capsule is above it: before the step if `early`, or else after.
    Upright start;
    float start_slack; // metres that it may be below
    bool early;
} Company;

typedef struct Scenery {
    const Space *space;
    const Characters *characters;
    const Character *self;
    const PartyLink *parties; // NULL when no other character is moving
    Nearby *nearby;
    Workbench *bench;
    Company company;
    uint32_t ignored; // a body, or NO_INDEX

    FacetRun level;
    Aabb level_box, passing_box; // what has been gathered
    bool survey_holds;           // the Nearby's was taken, or found good, in this company
    bool out_of_memory;
} Scenery;

// A view of a survey.
typedef struct Barriers {
    const Barrier *items;
    uint32_t count;
    float reach; // no move longer than this is known to be clear
} Barriers;

INTERNAL bool workbench_prepare(Workbench *bench, Allocator *allocator);
INTERNAL void workbench_release(Workbench *bench, Allocator *allocator);

// For a Scenery whose members are set down to `bench`.
INTERNAL void scenery_open(Scenery *scenery);
INTERNAL void scenery_meet(Scenery *scenery, const Company *company);
INTERNAL void scenery_ignore(Scenery *scenery, uint32_t body);
// Round the character's own capsule. The view lasts until the next such call.
INTERNAL Barriers scenery_barriers(Scenery *scenery, const Upright *capsule, float reach);
// Round any other, into the caller's memory.
INTERNAL Barriers scenery_probe(Scenery *scenery, const Upright *capsule, float reach, Survey *survey);

// These fill the workbench with what overlaps the box. The first gives what becomes Nearby.has_more, for a box
// larger by `margin`.
INTERNAL bool gather_level(Scenery *scenery, Aabb box, float margin);
INTERNAL void gather_passing(Scenery *scenery, Aabb box);
// Gives false if the solid is out of reach, or its triangles stand for it.
INTERNAL bool solid_barrier(const Scenery *scenery, const NearSolid *solid, const Upright *capsule, float reach,
                            Barrier *barrier);

// A level direction, by which characters that start at one point each leave it differently.
INTERNAL Vec3 own_way_out(uint32_t body);

static inline Transform place_from(Transform place, Vec3 anchor) {
    place.position = v3_sub(place.position, anchor);
    return place;
}

static inline Transform body_place_during(const Body *body, Vec3 anchor, float moment) {
    Transform end = place_from(body->transform, anchor);
    if (moment == 1 || body->type == THUD_STATIC) return end;
    Transform start = place_from(body->previous, anchor);
    return moment == 0 ? start : transform_interpolate(&start, &end, moment);
}

// A box round the anchor as the world sees it, grown by what that rounds it by.
static inline Aabb box_in_world(Aabb box, Vec3 anchor) {
    float rounding = 4 * FLT_EPSILON * v3_max_component(v3_abs(anchor));
    return aabb_expanded((Aabb){v3_add(box.min, anchor), v3_add(box.max, anchor)}, rounding + FLUSH_HEIGHT);
}

static inline bool characters_block(const Body *a, const Body *b) {
    return a != b && bodies_collide(a, b) && !((a->flags | b->flags) & BODY_GHOST);
}

#endif
