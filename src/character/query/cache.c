#include "character/query/cache.h"
#include "character/query/gather.h"
#include "character/query/solid_planes.h"

// Metres gathered beyond a query. A wider margin means fewer walks of the trees, but more triangles in each query.
static const float STATIC_MARGIN = 0.5F, OTHERS_MARGIN = 0.15F;
// The margin above and below is this fraction of that to the sides, and it is shifted ahead by this fraction.
static const float MARGIN_VERTICAL = 0.5F, MARGIN_AHEAD = 0.7F;
// Where a query is cut short by more planes than it holds, it is still trusted this far: a part of the skin.
static const float MIN_TRUSTED_REACH = 0.002F;

enum { MAX_HALVINGS = 4, SCRATCH_BLOCKS = 32, SCRATCH_SOLIDS = 32 };

bool query_scratch_reserve(QueryScratch *scratch, Allocator *allocator) {
    return ARRAY_RESERVE(allocator, scratch->statics.blocks, SCRATCH_BLOCKS) &&
           ARRAY_RESERVE(allocator, scratch->others.blocks, SCRATCH_BLOCKS) &&
           ARRAY_RESERVE(allocator, scratch->distances, 2 * SCRATCH_BLOCKS) &&
           ARRAY_RESERVE(allocator, scratch->solids, SCRATCH_SOLIDS);
}

void query_scratch_release(QueryScratch *scratch, Allocator *allocator) {
    ARRAY_RELEASE(allocator, scratch->statics.blocks);
    ARRAY_RELEASE(allocator, scratch->others.blocks);
    ARRAY_RELEASE(allocator, scratch->distances);
    ARRAY_RELEASE(allocator, scratch->solids);
}

void query_follow_rotation(CollisionQuery *query) {
    CollisionCache *cache = query->cache;
    const Body *self = space_body(query->space, query->self->body);
    const CharacterState *state = &query->self->state;
    thud_body body = space_handle(query->space, query->self->body);
    if (cache->static_version != query->space->static_version || cache->body.id != body.id ||
        cache->layers != self->layers || cache->mask != self->mask || !v3_equal(cache->anchor, state->anchor) ||
        !quat_equal(cache->rotation, state->rotation)) {
        cache->static_version = query->space->static_version;
        cache->body = body;
        cache->layers = self->layers;
        cache->mask = self->mask;
        cache->anchor = state->anchor;
        cache->rotation = state->rotation;
        cache->box = aabb_empty();
        cache->has_planes = false;
    }
    query->statics = (TriangleSpan){cache->blocks, cache->count};
    query->static_box = cache->box;
}

void query_begin(CollisionQuery *query) {
    query_follow_rotation(query);
    query->ignored = NO_INDEX;
    query->out_of_memory = false;
}

static void forget_others(CollisionQuery *query) {
    query->others_box = aabb_empty();
    query->planes_valid = false;
}

void query_set_scope(CollisionQuery *query, const QueryScope *scope) {
    query->scope = *scope;
    forget_others(query);
}

void query_ignore_body(CollisionQuery *query, uint32_t body) {
    query->ignored = body;
    forget_others(query);
}

static Aabb with_margin_ahead(const CollisionQuery *query, Aabb box) {
    float margin = STATIC_MARGIN / (float)(1U << query->cache->halvings);
    Vec3 half = v3(margin, margin * MARGIN_VERTICAL, margin);
    Vec3 ahead = v3_scale(v3_mul(v3_normalize(query->self->state.velocity), half), MARGIN_AHEAD);
    return (Aabb){v3_add(v3_sub(box.min, half), ahead), v3_add(v3_add(box.max, half), ahead)};
}

static void refill_cache(CollisionQuery *query, const Aabb *needed) {
    CollisionCache *cache = query->cache;
    const TriangleBuffer *found = &query->scratch->statics;
    // Round the character too, so that a probe beside it does not throw away what it stands on.
    Aabb box = cache->has_planes ? aabb_union(*needed, upright_bounds(&cache->capsule, 0)) : *needed;
    query->static_box = with_margin_ahead(query, box);
    cache->has_solids = gather_static(query, query->static_box, OTHERS_MARGIN);
    query->statics = (TriangleSpan){found->blocks.items, found->count};

    cache->box = aabb_empty();
    if (found->count <= CACHED_BLOCKS * BLOCK && !query->out_of_memory) {
        memcpy(cache->blocks, found->blocks.items, blocks_for(found->count) * sizeof(PlacedTriangles));
        cache->box = query->static_box;
        cache->count = found->count;
    }
    if (found->count > CACHED_BLOCKS * BLOCK * 3 / 4)
        cache->halvings = min_u32(cache->halvings + 1, MAX_HALVINGS);
    else if (found->count < CACHED_BLOCKS * BLOCK / 3 && cache->halvings > 0)
        cache->halvings--;
}

static void gather_around(CollisionQuery *query, const UprightCapsule *capsule, float reach) {
    Aabb needed = upright_bounds(capsule, reach + 2 * FLUSH_HEIGHT);
    if (!aabb_contains(&query->static_box, &needed)) refill_cache(query, &needed);
    if (!aabb_contains(&query->others_box, &needed)) {
        query->others_box = aabb_expanded(needed, OTHERS_MARGIN);
        gather_others(query, query->others_box);
    }
}

// Of the characters that it already overlaps only the deepest count, or a pile of them would leave no room for the
// level.
static void add_solids(const CollisionQuery *query, const UprightCapsule *capsule, bool polyhedron, PlaneSet *set) {
    const QueryScratch *scratch = query->scratch;
    float reach = set->reach;
    PlaneSet deep;
    deep.count = 0;
    deep.reach = reach;
    for (uint32_t i = 0; i < scratch->solids.count; i++) {
        const NearbySolid *solid = &scratch->solids.items[i];
        ContactPlane plane;
        if ((solid->kind == SOLID_POLYHEDRON) == polyhedron && plane_from_solid(query, solid, capsule, reach, &plane))
            plane_set_add(solid->kind == SOLID_CHARACTER &&
                                  plane.separation < -crushed_depth(query->self->settings.radius)
                              ? &deep
                              : set,
                          &plane);
    }
    for (uint32_t i = 0; i < min_u32(deep.count, MAX_CONTACT_PLANES / 3); i++) plane_set_add(set, &deep.planes[i]);
}

static void find_planes(CollisionQuery *query, const UprightCapsule *capsule, float reach, PlaneSet *set) {
    QueryScratch *scratch = query->scratch;
    set->count = 0;
    set->reach = reach;
    uint32_t blocks = blocks_for(query->statics.count) + blocks_for(scratch->others.count);
    query->out_of_memory |= !ARRAY_RESERVE(query->space->allocator, scratch->distances, blocks);
    if (query->out_of_memory) return;

    TriangleSearch search = {.runs = {query->statics, {scratch->others.blocks.items, scratch->others.count}},
                             .capsule = *capsule,
                             .distances = scratch->distances.items,
                             .bodies = query->space->bodies.items,
                             .crushed_depth = crushed_depth(query->self->settings.radius)};
    add_solids(query, capsule, true, set);
    DISPATCH(query->space->simd, planes_from_triangles)(&search, set);
    add_solids(query, capsule, false, set);
}

// Since planes are taken nearest first, a query begins with every query of a shorter reach.
static PlaneView planes_within(const PlaneSet *set, float reach) {
    uint32_t count = set->count;
    while (count > 0 && set->planes[count - 1].separation > reach) count--;
    return (PlaneView){set->planes, count, min_f(reach, max_f(set->reach, MIN_TRUSTED_REACH))};
}

PlaneView query_planes(CollisionQuery *query, const UprightCapsule *capsule, float reach) {
    CollisionCache *cache = query->cache;
    bool is_same = cache->has_planes && cache->reach >= reach && memcmp(&cache->capsule, capsule, sizeof *capsule) == 0;
    if (is_same && query->planes_valid) return planes_within(&cache->set, reach);
    gather_around(query, capsule, reach);
    bool is_static = query->scratch->others.count == 0 && query->scratch->solids.count == 0;
    if (!is_same || !cache->planes_are_static || !is_static) {
        find_planes(query, capsule, reach, &cache->set);
        cache->has_planes = !query->out_of_memory;
        cache->planes_are_static = is_static;
        cache->capsule = *capsule;
        cache->reach = reach;
    } else if (query->scope.trees & query->space->broad.occupied) {
        cache->reach = reach; // beyond this, a moving body may have come near
    }
    query->planes_valid = true;
    return planes_within(&cache->set, reach);
}

PlaneView query_probe(CollisionQuery *query, const UprightCapsule *capsule, float reach, PlaneSet *set) {
    gather_around(query, capsule, reach);
    find_planes(query, capsule, reach, set);
    return planes_within(set, reach);
}
