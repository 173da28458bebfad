#include "character/scenery.h"

// Metres gathered beyond a survey. More room means fewer walks of the trees, but more triangles in each survey.
static const float LEVEL_ROOM = 0.5F, PASSING_ROOM = 0.15F;
// The room above and below is this share of that to the sides, and it is shifted ahead by this share.
static const float ROOM_UPRIGHT = 0.5F, ROOM_AHEAD = 0.7F;
// Where a survey is cut short by more barriers than it holds, it is still trusted this far: a part of the skin.
static const float MIN_TRUSTED_REACH = 0.002F;

enum { MAX_HALVINGS = 4, BENCH_BLOCKS = 32, BENCH_SOLIDS = 32 };

bool workbench_prepare(Workbench *bench, Allocator *allocator) {
    return ARRAY_RESERVE(allocator, bench->level.blocks, BENCH_BLOCKS) &&
           ARRAY_RESERVE(allocator, bench->passing.blocks, BENCH_BLOCKS) &&
           ARRAY_RESERVE(allocator, bench->readings, 2 * BENCH_BLOCKS) &&
           ARRAY_RESERVE(allocator, bench->solids, BENCH_SOLIDS);
}

void workbench_release(Workbench *bench, Allocator *allocator) {
    ARRAY_RELEASE(allocator, bench->level.blocks);
    ARRAY_RELEASE(allocator, bench->passing.blocks);
    ARRAY_RELEASE(allocator, bench->readings);
    ARRAY_RELEASE(allocator, bench->solids);
}

void scenery_open(Scenery *scenery) {
    Nearby *nearby = scenery->nearby;
    const Body *self = space_body(scenery->space, scenery->self->body);
    Vec3 anchor = scenery->self->gait.anchor;
    if (nearby->static_version != scenery->space->static_version || nearby->layers != self->layers ||
        nearby->mask != self->mask || !v3_equal(nearby->anchor, anchor)) {
        nearby->static_version = scenery->space->static_version;
        nearby->layers = self->layers, nearby->mask = self->mask;
        nearby->anchor = anchor;
        nearby->box = aabb_empty();
        nearby->surveyed = false;
    }
    scenery->level = (FacetRun){nearby->blocks, nearby->count};
    scenery->level_box = nearby->box;
    scenery->ignored = NO_INDEX;
    scenery->out_of_memory = false;
}

static void forget_passing(Scenery *scenery) {
    scenery->passing_box = aabb_empty();
    scenery->survey_holds = false;
}

void scenery_meet(Scenery *scenery, const Company *company) {
    scenery->company = *company;
    forget_passing(scenery);
}

void scenery_ignore(Scenery *scenery, uint32_t body) {
    scenery->ignored = body;
    forget_passing(scenery);
}

static Aabb with_room_ahead(const Scenery *scenery, Aabb box) {
    float room = LEVEL_ROOM / (float)(1U << scenery->nearby->halvings);
    Vec3 half = v3(room, room * ROOM_UPRIGHT, room);
    Vec3 ahead = v3_scale(v3_mul(v3_normalize(scenery->self->gait.velocity), half), ROOM_AHEAD);
    return (Aabb){v3_add(v3_sub(box.min, half), ahead), v3_add(v3_add(box.max, half), ahead)};
}

static void renew_level(Scenery *scenery, const Aabb *needed) {
    Nearby *nearby = scenery->nearby;
    const FacetHeap *found = &scenery->bench->level;
    // Round the character too, so that a probe beside it does not throw away what it stands on.
    Aabb box = nearby->surveyed ? aabb_union(*needed, upright_bounds(&nearby->capsule, 0)) : *needed;
    scenery->level_box = with_room_ahead(scenery, box);
    nearby->has_more = gather_level(scenery, scenery->level_box, PASSING_ROOM);
    scenery->level = (FacetRun){found->blocks.items, found->count};

    nearby->box = aabb_empty();
    if (found->count <= KEPT_BLOCKS * BLOCK && !scenery->out_of_memory) {
        memcpy(nearby->blocks, found->blocks.items, blocks_for(found->count) * sizeof(FacetBlock));
        nearby->box = scenery->level_box;
        nearby->count = found->count;
    }
    if (found->count > KEPT_BLOCKS * BLOCK * 3 / 4)
        nearby->halvings = min_u32(nearby->halvings + 1, MAX_HALVINGS);
    else if (found->count < KEPT_BLOCKS * BLOCK / 3 && nearby->halvings > 0)
        nearby->halvings--;
}

static void cover_survey(Scenery *scenery, const Upright *capsule, float reach) {
    Aabb needed = upright_bounds(capsule, reach + 2 * FLUSH_HEIGHT);
    if (!aabb_contains(&scenery->level_box, &needed)) renew_level(scenery, &needed);
    if (!aabb_contains(&scenery->passing_box, &needed)) {
        scenery->passing_box = aabb_expanded(needed, PASSING_ROOM);
        gather_passing(scenery, scenery->passing_box);
    }
}

// Of the characters that it already overlaps only the deepest count, or a heap of them would leave no room for the
// level.
static void add_solids(const Scenery *scenery, const Upright *capsule, bool faceted, Survey *survey) {
    const Workbench *bench = scenery->bench;
    float reach = survey->reach;
    Survey allocator;
    allocator.count = 0, allocator.reach = reach;
    for (uint32_t i = 0; i < bench->solids.count; i++) {
        const NearSolid *solid = &bench->solids.items[i];
        Barrier barrier;
        if ((solid->kind == SOLID_FACETED) == faceted && solid_barrier(scenery, solid, capsule, reach, &barrier))
            survey_add(solid->kind == SOLID_CHARACTER && barrier.gap < -CRUSHED_DEPTH ? &allocator : survey, &barrier);
    }
    for (uint32_t i = 0; i < min_u32(allocator.count, MAX_BARRIERS / 3); i++)
        survey_add(survey, &allocator.barriers[i]);
}

static void take_survey(Scenery *scenery, const Upright *capsule, float reach, Survey *survey) {
    Workbench *bench = scenery->bench;
    survey->count = 0;
    survey->reach = reach;
    uint32_t blocks = blocks_for(scenery->level.count) + blocks_for(bench->passing.count);
    scenery->out_of_memory |= !ARRAY_RESERVE(scenery->space->allocator, bench->readings, blocks);
    if (scenery->out_of_memory) return;

    FacetSearch search = {.runs = {scenery->level, {bench->passing.blocks.items, bench->passing.count}},
                          .capsule = *capsule,
                          .readings = bench->readings.items,
                          .bodies = scenery->space->bodies.items};
    add_solids(scenery, capsule, true, survey);
    DISPATCH(scenery->space->simd, survey_facets)(&search, survey);
    add_solids(scenery, capsule, false, survey);
}

// Since barriers are taken nearest first, a survey begins with every survey of a shorter reach.
static Barriers barriers_within(const Survey *survey, float reach) {
    uint32_t count = survey->count;
    while (count > 0 && survey->barriers[count - 1].gap > reach) count--;
    return (Barriers){survey->barriers, count, min_f(reach, max_f(survey->reach, MIN_TRUSTED_REACH))};
}

Barriers scenery_barriers(Scenery *scenery, const Upright *capsule, float reach) {
    Nearby *nearby = scenery->nearby;
    bool is_same =
        nearby->surveyed && nearby->reach >= reach && memcmp(&nearby->capsule, capsule, sizeof *capsule) == 0;
    if (is_same && scenery->survey_holds) return barriers_within(&nearby->survey, reach);
    cover_survey(scenery, capsule, reach);
    bool is_static = scenery->bench->passing.count == 0 && scenery->bench->solids.count == 0;
    if (!is_same || !nearby->survey_is_static || !is_static) {
        take_survey(scenery, capsule, reach, &nearby->survey);
        nearby->surveyed = !scenery->out_of_memory;
        nearby->survey_is_static = is_static;
        nearby->capsule = *capsule;
        nearby->reach = reach;
    } else if (scenery->company.trees & scenery->space->broad.occupied) {
        nearby->reach = reach; // beyond this, a passing body may have come near
    }
    scenery->survey_holds = true;
    return barriers_within(&nearby->survey, reach);
}

Barriers scenery_probe(Scenery *scenery, const Upright *capsule, float reach, Survey *survey) {
    cover_survey(scenery, capsule, reach);
    take_survey(scenery, capsule, reach, survey);
    return barriers_within(survey, reach);
}
