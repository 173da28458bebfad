// Turns the bodies near a character into triangles and solids. Boxes and hulls become triangles too, so that a seam
// between any two bodies is treated as one inside a mesh is.
#include "character/scenery.h"
#include "shapes/hull/hull.h"
#include "shapes/mesh/mesh.h"

typedef struct Gathering {
    Scenery *scenery;
    Aabb box;
    bool for_level; // the triangles that can be kept; or else all the rest
    bool has_more;
    FacetHeap *allocator;

    // The piece being gathered.
    uint32_t body, feature;
    bool one_way;
    Transform place;
    Mat3 axes;
    Vec3 start; // of the capsule's lower end, moved along with a one-way piece
} Gathering;

static FacetBlock *last_facet_block(Gathering *gathering) {
    FacetHeap *allocator = gathering->allocator;
    uint32_t last = allocator->count / BLOCK;
    if (allocator->count % BLOCK == 0) {
        if (!ARRAY_RESERVE(gathering->scenery->space->allocator, allocator->blocks, last + 1)) {
            gathering->scenery->out_of_memory = true;
            return NULL;
        }
        allocator->blocks.count = last + 1;
    }
    return &allocator->blocks.items[last];
}

// `inside` is a point of the solid that the triangle bounds, or NULL for a mesh's.
static bool bears_from_above(const Gathering *gathering, const Vec3 corners[3], const Vec3 *inside) {
    const Company *company = &gathering->scenery->company;
    Vec3 up = v3_normalize(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])));
    if (up.y < 0) up = v3_negate(up);
    return up.y >= gathering->scenery->self->physique.least_up &&
           !(inside && v3_dot(up, v3_sub(*inside, corners[0])) > 0) &&
           v3_dot(up, v3_sub(gathering->start, corners[0])) >= company->start.radius - company->start_slack;
}

static void gather_triangle(Gathering *gathering, const Vec3 corners[3], uint32_t feature, const Vec3 *inside) {
    Aabb box = aabb_with_point(aabb_with_point((Aabb){corners[0], corners[0]}, corners[1]), corners[2]);
    if (!aabb_overlaps(&box, &gathering->box)) return;
    if (gathering->one_way && !bears_from_above(gathering, corners, inside)) return;
    FacetBlock *block = last_facet_block(gathering);
    if (!block) return;
    uint32_t slot = gathering->allocator->count++ % BLOCK;
    if (slot == 0) memset(block->corners, 0, sizeof block->corners);
    for (uint32_t k = 0; k < 3; k++) {
        block->corners[k][0][slot] = corners[k].x;
        block->corners[k][1][slot] = corners[k].y;
        block->corners[k][2][slot] = corners[k].z;
    }
    block->bodies[slot] = gathering->body;
    block->features[slot] = feature;
}

static Vec3 gathered_point(const Gathering *gathering, Vec3 local) {
    return v3_add(mat3_apply(&gathering->axes, local), gathering->place.position);
}

static bool gather_mesh_block(void *context, const TriangleBlock *triangles) {
    Gathering *gathering = context;
    FacetBlock spare;
    bool whole = gathering->allocator->count % BLOCK == 0 && !gathering->one_way;
    FacetBlock *block = whole ? last_facet_block(gathering) : &spare;
    if (!block) return false;
    DISPATCH(gathering->scenery->space->simd, place_facets)
    (triangles, &gathering->axes, gathering->place.position, gathering->body, block);
    if (whole) {
        gathering->allocator->count += triangles->count;
        return true;
    }
    for (uint32_t i = 0; i < triangles->count; i++) {
        Vec3 corners[3] = {facet_corner(block, 0, i), facet_corner(block, 1, i), facet_corner(block, 2, i)};
        gather_triangle(gathering, corners, triangles->ids[i], NULL);
    }
    return !gathering->scenery->out_of_memory;
}

static void gather_mesh(Gathering *gathering, const Mesh *mesh) {
    float rounding = FLUSH_HEIGHT + 8 * FLT_EPSILON * v3_max_component(v3_abs(gathering->place.position));
    Aabb box = aabb_inverse_transformed(aabb_expanded(gathering->box, rounding), &gathering->place);
    mesh_visit(gathering->scenery->space->simd, mesh, box, gather_mesh_block, gathering);
}

static void gather_box(Gathering *gathering, Vec3 size) {
    static const uint8_t faces[6][4] = {{0, 2, 6, 4}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 5, 7, 6}};
    Vec3 corners[8];
    for (uint32_t i = 0; i < 8; i++) {
        Vec3 side = v3(i & 1 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, i & 4 ? 0.5F : -0.5F);
        corners[i] = gathered_point(gathering, v3_mul(size, side));
    }
    for (uint32_t i = 0; i < COUNT_OF(faces); i++) {
        for (uint32_t k = 1; k < 3; k++) {
            Vec3 triangle[3] = {corners[faces[i][0]], corners[faces[i][k]], corners[faces[i][k + 1]]};
            gather_triangle(gathering, triangle, gathering->feature, &gathering->place.position);
        }
    }
}

static void gather_hull(Gathering *gathering, const Hull *hull) {
    Vec3 inside = gathered_point(gathering, hull->centre);
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        const uint32_t *loop = hull->loops + face->first;
        Vec3 fan[3];
        fan[0] = gathered_point(gathering, hull->vertices[loop[0]]);
        fan[2] = gathered_point(gathering, hull->vertices[loop[1]]);
        for (uint32_t k = 2; k < face->count; k++) {
            fan[1] = fan[2];
            fan[2] = gathered_point(gathering, hull->vertices[loop[k]]);
            gather_triangle(gathering, fan, gathering->feature, &inside);
        }
    }
}

static void keep_solid(Scenery *scenery, const NearSolid *solid) {
    scenery->out_of_memory |= !ARRAY_PUSH(scenery->space->allocator, scenery->bench->solids, *solid);
}

static void gather_solid(Gathering *gathering, const Shape *shape, SolidKind kind) {
    Scenery *scenery = gathering->scenery;
    NearSolid solid = {.kind = kind, .body = gathering->body, .feature = gathering->feature};
    if (kind == SOLID_PLANE) {
        solid.convex = (Convex){.position = gathering->place.position, .axes.y = plane_normal(&gathering->place)};
        solid.box = aabb_from_centre(v3_splat(0), v3_splat(FLT_MAX));
    } else {
        solid.convex = convex_from_shape(shape, &gathering->place, v3_splat(0));
        solid.box = convex_bounds(&solid.convex);
    }
    if (gathering->one_way) {
        Upright start = {gathering->start, 0, scenery->company.start.radius};
        Barrier barrier;
        if (!solid_barrier(scenery, &solid, &start, THUD_MAX_COORDINATE, &barrier) ||
            barrier.normal.y < scenery->self->physique.least_up || barrier.gap < -scenery->company.start_slack)
            return;
    }
    keep_solid(scenery, &solid);
}

static bool has_lasting_facets(const Body *body) { return body->type == THUD_STATIC && !(body->flags & BODY_ONE_WAY); }

static void gather_piece(Gathering *gathering, const Shape *shape, const Transform *place, uint32_t feature) {
    bool wants_facets =
        gathering->for_level == has_lasting_facets(space_body(gathering->scenery->space, gathering->body));
    bool faceted = shape->kind == THUD_SHAPE_BOX || shape->kind == THUD_SHAPE_HULL;
    gathering->feature = feature;
    gathering->place = *place;
    gathering->axes = scaled_axes(place);
    if (wants_facets && shape_has_triangles(shape)) gather_mesh(gathering, shape_mesh(shape));
    if (wants_facets && shape->kind == THUD_SHAPE_BOX) gather_box(gathering, shape->size);
    if (wants_facets && shape->kind == THUD_SHAPE_HULL) gather_hull(gathering, shape_hull(shape));
    if (gathering->for_level || shape_has_triangles(shape) || (faceted && gathering->one_way)) return;
    gather_solid(gathering, shape,
                 faceted                           ? SOLID_FACETED
                 : shape->kind == THUD_SHAPE_PLANE ? SOLID_PLANE
                                                   : SOLID_ROUND);
}

static void gather_body(Gathering *gathering, uint32_t index) {
    const Scenery *scenery = gathering->scenery;
    const Body *body = space_body(scenery->space, index);
    Vec3 anchor = scenery->self->gait.anchor;
    Transform place = body_place_during(body, anchor, gathering->for_level ? 1 : scenery->company.moment);
    gathering->body = index;
    gathering->one_way = body->flags & BODY_ONE_WAY;
    gathering->start = scenery->company.start.low;
    if (gathering->one_way && scenery->company.early && body->type != THUD_STATIC) {
        Transform before = body_place_during(body, anchor, 0);
        gathering->start = transform_point(&place, inverse_transform_point(&before, gathering->start));
    }
    if (body->shape.kind != THUD_SHAPE_COMPOUND) {
        gather_piece(gathering, &body->shape, &place, NO_INDEX);
        return;
    }
    const Compound *compound = shape_compound(&body->shape);
    Aabb box = aabb_inverse_transformed(aabb_expanded(gathering->box, CHARACTER_SKIN), &place);
    for (uint32_t i = 0; i < compound->count; i++) {
        if (!aabb_overlaps(&compound->boxes[i], &box)) continue;
        Transform part = part_transform(&compound->parts[i], &place);
        gather_piece(gathering, &compound->parts[i].shape, &part, i);
    }
}

// Only one of its own party: the others are out of reach, and another thread may be moving them.
static void gather_character(Scenery *scenery, const Body *self, uint32_t index) {
    const Body *body = space_body(scenery->space, index);
    if (!characters_block(self, body)) return;
    if (scenery->parties && scenery->parties[body->slot].leader != scenery->parties[self->slot].leader) return;
    const Character *other = &scenery->characters->all.items[body->slot];
    float radius = other->physique.radius;
    Vec3 feet = v3_add(v3_sub(other->gait.anchor, scenery->self->gait.anchor), other->gait.feet);
    Vec3 ends[2] = {v3_add(feet, v3(0, radius, 0)), v3_add(feet, v3(0, character_height(other) - radius, 0))};
    NearSolid solid = {SOLID_CHARACTER, index, NO_INDEX, aabb_expanded((Aabb){ends[0], ends[1]}, radius),
                       convex_from_corners(ends, 2, radius)};
    keep_solid(scenery, &solid);
}

static bool gather_bodies(void *context, const uint32_t *bodies, uint32_t count) {
    Gathering *gathering = context;
    Scenery *scenery = gathering->scenery;
    const Body *self = space_body(scenery->space, scenery->self->body);
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = space_body(scenery->space, bodies[i]);
        if (!bodies_collide(self, body)) continue;
        bool only_triangles = has_lasting_facets(body) && shape_has_triangles(&body->shape);
        gathering->has_more |= !only_triangles;
        if (body->type == THUD_CHARACTER)
            gather_character(scenery, self, bodies[i]);
        else if (gathering->for_level ? has_lasting_facets(body) : !only_triangles && bodies[i] != scenery->ignored)
            gather_body(gathering, bodies[i]);
    }
    return !scenery->out_of_memory;
}

bool gather_level(Scenery *scenery, Aabb box, float margin) {
    Gathering gathering = {.scenery = scenery, .box = box, .for_level = true, .allocator = &scenery->bench->level};
    gathering.allocator->count = gathering.allocator->blocks.count = 0;
    Aabb sought = box_in_world(aabb_expanded(box, margin), scenery->self->gait.anchor);
    space_visit_box(scenery->space, IN_STATIC, sought, gather_bodies, &gathering);
    return gathering.has_more;
}

void gather_passing(Scenery *scenery, Aabb box) {
    Workbench *bench = scenery->bench;
    bench->passing.count = bench->passing.blocks.count = bench->solids.count = 0;
    uint32_t trees = scenery->company.trees | (scenery->nearby->has_more ? IN_STATIC : 0);
    if (!(trees & scenery->space->broad.occupied)) return;
    Gathering gathering = {.scenery = scenery, .box = box, .allocator = &bench->passing};
    space_visit_box(scenery->space, trees, box_in_world(box, scenery->self->gait.anchor), gather_bodies, &gathering);
}
