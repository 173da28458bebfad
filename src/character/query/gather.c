#include "character/query/gather.h"
#include "character/query/solid_planes.h"
#include "shapes/compound.h"
#include "shapes/mesh/mesh.h"

typedef struct Gather {
    CollisionQuery *query;
    Aabb box;
    bool for_cache; // the triangles that can be kept; or else all the rest
    bool has_solids;
    TriangleBuffer *buffer;

    // The part being gathered.
    uint32_t body, feature;
    bool one_way;
    Transform transform;
    Mat3 axes;
    Vec3 start; // of the capsule's lower cap, moved along with a one-way part
} Gather;

static PlacedTriangles *last_triangle_block(Gather *gather) {
    TriangleBuffer *buffer = gather->buffer;
    uint32_t last = buffer->count / BLOCK;
    if (buffer->count % BLOCK == 0) {
        if (!ARRAY_RESERVE(gather->query->space->allocator, buffer->blocks, last + 1)) {
            gather->query->out_of_memory = true;
            return NULL;
        }
        buffer->blocks.count = last + 1;
    }
    return &buffer->blocks.items[last];
}

// `inside` is a point of the solid that the triangle bounds, or NULL for a mesh's.
static bool supports_from_above(const Gather *gather, const Vec3 corners[3], const Vec3 *inside) {
    const QueryScope *scope = &gather->query->scope;
    Vec3 up = v3_normalize(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])));
    if (up.y < 0) up = v3_negate(up);
    return up.y >= gather->query->self->settings.min_ground_y &&
           !(inside && v3_dot(up, v3_sub(*inside, corners[0])) > 0) &&
           v3_dot(up, v3_sub(gather->start, corners[0])) >= scope->start.radius - scope->start_slack;
}

static void gather_triangle(Gather *gather, const Vec3 corners[3], uint32_t feature, const Vec3 *inside) {
    Aabb box = aabb_with_point(aabb_with_point((Aabb){corners[0], corners[0]}, corners[1]), corners[2]);
    if (!aabb_overlaps(&box, &gather->box)) return;
    if (gather->one_way && !supports_from_above(gather, corners, inside)) return;
    PlacedTriangles *block = last_triangle_block(gather);
    if (!block) return;
    uint32_t slot = gather->buffer->count++ % BLOCK;
    if (slot == 0) memset(block->corners, 0, sizeof block->corners);
    for (uint32_t k = 0; k < 3; k++) {
        block->corners[k][0][slot] = corners[k].x;
        block->corners[k][1][slot] = corners[k].y;
        block->corners[k][2][slot] = corners[k].z;
    }
    block->bodies[slot] = gather->body;
    block->features[slot] = feature;
}

static Vec3 gathered_point(const Gather *gather, Vec3 local) {
    return v3_add(mat3_apply(&gather->axes, local), gather->transform.position);
}

static bool gather_mesh_block(void *context, const TriangleBlock *triangles) {
    Gather *gather = context;
    PlacedTriangles spare;
    bool whole = gather->buffer->count % BLOCK == 0 && !gather->one_way;
    PlacedTriangles *block = whole ? last_triangle_block(gather) : &spare;
    if (!block) return false;
    DISPATCH(gather->query->space->simd, place_triangles)
    (triangles, &gather->axes, gather->transform.position, gather->body, block);
    if (whole) {
        gather->buffer->count += triangles->count;
        return true;
    }
    for (uint32_t i = 0; i < triangles->count; i++) {
        Vec3 corners[3] = {placed_corner(block, 0, i), placed_corner(block, 1, i), placed_corner(block, 2, i)};
        gather_triangle(gather, corners, triangles->ids[i], NULL);
    }
    return !gather->query->out_of_memory;
}

static void gather_mesh(Gather *gather, const Mesh *mesh) {
    float rounding = FLUSH_HEIGHT + 8 * FLT_EPSILON * v3_max_component(v3_abs(gather->transform.position));
    Aabb box = aabb_inverse_transformed(aabb_expanded(gather->box, rounding), &gather->transform);
    mesh_visit(gather->query->space->simd, mesh, box, gather_mesh_block, gather);
}

static void gather_box(Gather *gather, Vec3 size) {
    static const uint8_t faces[6][4] = {{0, 2, 6, 4}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 5, 7, 6}};
    Vec3 corners[8];
    for (uint32_t i = 0; i < 8; i++) {
        Vec3 side = v3(i & 1 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, i & 4 ? 0.5F : -0.5F);
        corners[i] = gathered_point(gather, v3_mul(size, side));
    }
    for (uint32_t i = 0; i < COUNT_OF(faces); i++) {
        for (uint32_t k = 1; k < 3; k++) {
            Vec3 triangle[3] = {corners[faces[i][0]], corners[faces[i][k]], corners[faces[i][k + 1]]};
            gather_triangle(gather, triangle, gather->feature, &gather->transform.position);
        }
    }
}

static void gather_hull(Gather *gather, const Hull *hull) {
    Vec3 inside = gathered_point(gather, hull->centre);
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        const uint32_t *loop = hull->loops + face->first;
        Vec3 fan[3];
        fan[0] = gathered_point(gather, hull->vertices[loop[0]]);
        fan[2] = gathered_point(gather, hull->vertices[loop[1]]);
        for (uint32_t k = 2; k < face->count; k++) {
            fan[1] = fan[2];
            fan[2] = gathered_point(gather, hull->vertices[loop[k]]);
            gather_triangle(gather, fan, gather->feature, &inside);
        }
    }
}

static void keep_solid(CollisionQuery *query, const NearbySolid *solid) {
    query->out_of_memory |= !ARRAY_PUSH(query->space->allocator, query->scratch->solids, *solid);
}

static void gather_solid(Gather *gather, const Shape *shape, SolidKind kind) {
    CollisionQuery *query = gather->query;
    NearbySolid solid = {.kind = kind, .body = gather->body, .feature = gather->feature};
    if (kind == SOLID_PLANE) {
        solid.convex = (Convex){.position = gather->transform.position, .axes.y = plane_normal(&gather->transform)};
        solid.box = aabb_from_centre(v3_splat(0), v3_splat(FLT_MAX));
    } else {
        solid.convex = convex_from_shape(shape, &gather->transform, v3_splat(0));
        solid.box = convex_bounds(&solid.convex);
    }
    if (gather->one_way) {
        UprightCapsule start = {gather->start, 0, query->scope.start.radius};
        ContactPlane plane;
        if (!plane_from_solid(query, &solid, &start, THUD_MAX_COORDINATE, &plane) ||
            plane.normal.y < query->self->settings.min_ground_y || plane.separation < -query->scope.start_slack)
            return;
    }
    keep_solid(query, &solid);
}

static bool is_cacheable(const Body *body) { return body->type == THUD_STATIC && !(body->flags & BODY_ONE_WAY); }

static void gather_part(Gather *gather, const Shape *shape, const Transform *transform, uint32_t feature) {
    bool wants_triangles = gather->for_cache == is_cacheable(space_body(gather->query->space, gather->body));
    bool polyhedron = shape->kind == THUD_SHAPE_BOX || shape->kind == THUD_SHAPE_HULL;
    gather->feature = feature;
    gather->transform = *transform;
    gather->axes = scaled_axes(transform);
    if (wants_triangles && shape_has_triangles(shape)) gather_mesh(gather, shape_mesh(shape));
    if (wants_triangles && shape->kind == THUD_SHAPE_BOX) gather_box(gather, shape->size);
    if (wants_triangles && shape->kind == THUD_SHAPE_HULL) gather_hull(gather, shape_hull(shape));
    if (gather->for_cache || shape_has_triangles(shape) || (polyhedron && gather->one_way)) return;
    gather_solid(gather, shape,
                 polyhedron                        ? SOLID_POLYHEDRON
                 : shape->kind == THUD_SHAPE_PLANE ? SOLID_PLANE
                                                   : SOLID_ROUND);
}

typedef struct CompoundGather {
    Gather *gather;
    const Compound *compound;
    Transform transform;
} CompoundGather;

static void gather_compound_part(void *context, uint32_t index) {
    const CompoundGather *parts = context;
    Transform transform = part_transform(&parts->compound->parts[index], &parts->transform);
    gather_part(parts->gather, &parts->compound->parts[index].shape, &transform, index);
}

static void gather_body(Gather *gather, uint32_t index) {
    const CollisionQuery *query = gather->query;
    const Body *body = space_body(query->space, index);
    const CharacterState *state = &query->self->state;
    Transform transform = body_transform_at(body, state, gather->for_cache ? 1 : query->scope.time);
    gather->body = index;
    gather->one_way = body->flags & BODY_ONE_WAY;
    gather->start = query->scope.start.low;
    if (gather->one_way && query->scope.early && body->type != THUD_STATIC) {
        Transform before = body_transform_at(body, state, 0);
        gather->start = transform_point(&transform, inverse_transform_point(&before, gather->start));
    }
    if (body->shape.kind != THUD_SHAPE_COMPOUND) {
        gather_part(gather, &body->shape, &transform, NO_INDEX);
        return;
    }
    Aabb box = aabb_inverse_transformed(aabb_expanded(gather->box, CHARACTER_SKIN), &transform);
    CompoundGather parts = {gather, shape_compound(&body->shape), transform};
    compound_visit(parts.compound, box, gather_compound_part, &parts);
}

// Only one of its own island: the others are out of reach, and another thread may be moving them.
static void gather_character(CollisionQuery *query, const Body *self, uint32_t index) {
    const Body *body = space_body(query->space, index);
    if (!characters_block(query->space, query->self->body, index)) return;
    if (query->islands && query->islands[body->slot].root != query->islands[self->slot].root) return;
    const Character *other = &query->characters->all.items[body->slot];
    float radius = other->settings.radius;
    const CharacterState *own = &query->self->state;
    bool parallel = quat_equal(own->rotation, other->state.rotation);
    Vec3 up = parallel ? v3(0, 1, 0) : vector_to_local(own, character_up(other));
    Vec3 feet = parallel ? other->state.feet : vector_to_local(own, vector_to_world(&other->state, other->state.feet));
    feet = v3_add(point_to_local(own, other->state.anchor), feet);
    Vec3 ends[2] = {v3_add_scaled(feet, up, radius), v3_add_scaled(feet, up, character_height(other) - radius)};
    NearbySolid solid = {SOLID_CHARACTER,
                         index,
                         NO_INDEX,
                         aabb_expanded(aabb_with_point((Aabb){ends[0], ends[0]}, ends[1]), radius),
                         convex_from_corners(ends, 2, radius),
                         {ends[0], ends[1]}};
    keep_solid(query, &solid);
}

static bool gather_bodies(void *context, const uint32_t *bodies, uint32_t count) {
    Gather *gather = context;
    CollisionQuery *query = gather->query;
    const Body *self = space_body(query->space, query->self->body);
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = space_body(query->space, bodies[i]);
        if (!space_bodies_collide(query->space, query->self->body, bodies[i])) continue;
        bool only_triangles = is_cacheable(body) && shape_has_triangles(&body->shape);
        gather->has_solids |= !only_triangles;
        if (body->type == THUD_CHARACTER)
            gather_character(query, self, bodies[i]);
        else if (gather->for_cache ? is_cacheable(body) : !only_triangles && bodies[i] != query->ignored)
            gather_body(gather, bodies[i]);
    }
    return !query->out_of_memory;
}

bool gather_static(CollisionQuery *query, Aabb box, float margin) {
    Gather gather = {.query = query, .box = box, .for_cache = true, .buffer = &query->scratch->statics};
    gather.buffer->count = gather.buffer->blocks.count = 0;
    Aabb sought = box_in_world(aabb_expanded(box, margin), &query->self->state);
    space_visit_box(query->space, IN_STATIC, sought, gather_bodies, &gather);
    return gather.has_solids;
}

void gather_others(CollisionQuery *query, Aabb box) {
    QueryScratch *scratch = query->scratch;
    scratch->others.count = scratch->others.blocks.count = scratch->solids.count = 0;
    uint32_t trees = query->scope.trees | (query->cache->has_solids ? IN_STATIC : 0);
    if (!(trees & query->space->broad.occupied)) return;
    Gather gather = {.query = query, .box = box, .buffer = &scratch->others};
    space_visit_box(query->space, trees, box_in_world(box, &query->self->state), gather_bodies, &gather);
}
