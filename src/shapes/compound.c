// Convex parts that move as one.
#include "shapes/compound.h"
#include "base/float_mode.h"
#include "base/hash.h"
#include "base/sort.h"
#include "math/checks.h"

Transform part_transform(const thud_part *part, const Transform *transform) {
    // A mirror moved past a rotation reflects its axis, and reverses it if the mirror changes handedness.
    Vec3 signs = scale_signs(transform->scale);
    Quat own = part->transform.rotation;
    Vec3 axis = v3_scale(v3_mul(quat_vector(own), signs), signs.x * signs.y * signs.z);
    return (Transform){transform_point(transform, part->transform.position),
                       quat_mul(transform->rotation, (Quat){axis.x, axis.y, axis.z, own.w}),
                       v3_mul(transform->scale, part->transform.scale)};
}

static bool check_part(thud_part part, size_t index, thud_error *error) {
    thud_error cause;
    if (!check_transform(&part.transform, &cause))
        return refuse(error, cause.code, "parts[%zu].transform.%s", index, cause.message);
    if (!shape_check(&part.shape, part.transform.scale, "shape", &cause))
        return refuse(error, cause.code, "parts[%zu].%s", index, cause.message);
    return shape_is_convex(&part.shape) ||
           refuse(error, THUD_ERROR_ARGUMENT, "parts[%zu].shape must be a box, sphere, capsule, cylinder or hull",
                  index);
}

static bool check_parts(const thud_part *parts, size_t count, thud_error *error) {
    if (count == 0) return refuse(error, THUD_ERROR_ARGUMENT, "count is 0, but a compound needs at least one part");
    if (count > THUD_MAX_PARTS)
        return refuse(error, THUD_ERROR_LIMIT, "count is %zu, but a compound holds at most %d parts", count,
                      THUD_MAX_PARTS);
    if (!check_given(parts, "parts", error)) return false;
    for (size_t i = 0; i < count; i++)
        if (!check_part(parts[i], i, error)) return false;
    return true;
}

static uint64_t hash_part(uint64_t hash, const thud_part *part) {
    hash = hash_word(hash_word(hash, (uint64_t)part->shape.kind), part->material);
    hash = hash_word(hash, part->shape.geometry ? part->shape.geometry->hash : 0);
    hash = hash_bytes(hash, &part->shape.size, sizeof part->shape.size);
    return hash_bytes(hash, &part->transform, sizeof part->transform);
}

// The members of a compound that follow it in its one allocation, in this order.
typedef struct CompoundLayout {
    PartBlock *blocks;
    CompoundTree *tree;
    Convex *convexes;
    thud_part *parts;
    Aabb *boxes, *leaf_boxes, *branch_boxes;
    uint32_t *order;
} CompoundLayout;

enum { COMPOUND_HEADER = (sizeof(Compound) + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE };

static size_t leaves_for(size_t parts) { return (parts + BLOCK - 1) / BLOCK; }

static size_t compound_bytes(size_t count) {
    return COMPOUND_HEADER + sizeof(CompoundTree) + leaves_for(count) * (sizeof(PartBlock) + sizeof(Aabb)) +
           leaves_for(leaves_for(count)) * sizeof(Aabb) +
           count * (sizeof(Convex) + sizeof(thud_part) + sizeof(Aabb) + sizeof(uint32_t));
}

static CompoundLayout lay_out_compound(Compound *compound, size_t count) {
    CompoundLayout at = {.blocks = (PartBlock *)((char *)compound + COMPOUND_HEADER)};
    at.tree = (CompoundTree *)(at.blocks + leaves_for(count));
    at.convexes = (Convex *)(at.tree + 1);
    at.parts = (thud_part *)(at.convexes + count);
    at.boxes = (Aabb *)(at.parts + count);
    at.leaf_boxes = at.boxes + count;
    at.branch_boxes = at.leaf_boxes + leaves_for(count);
    at.order = (uint32_t *)(at.branch_boxes + leaves_for(leaves_for(count)));
    *at.tree = (CompoundTree){at.order, at.leaf_boxes, at.branch_boxes, at.blocks, at.convexes};
    compound->count = (uint32_t)count;
    compound->parts = at.parts;
    compound->boxes = at.boxes;
    compound->tree = at.tree;
    return at;
}

// Halves the parts along their longest side, between whole branches or else whole leaves. `keys` holds 2 * count.
static void order_parts(const Aabb *boxes, uint32_t *order, uint32_t count, uint64_t *keys) {
    if (count <= BLOCK) return;
    Aabb centres = aabb_empty();
    for (uint32_t i = 0; i < count; i++) centres = aabb_with_point(centres, aabb_centre(boxes[order[i]]));
    Vec3 size = aabb_half(centres);
    uint32_t axis = size.x >= max_f(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    for (uint32_t i = 0; i < count; i++) {
        float along = fabsf(v3_axis(v3_sub(aabb_centre(boxes[order[i]]), centres.min), axis));
        keys[i] = (uint64_t)float_bits(along) << 32 | order[i];
    }
    sort_keys(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++) order[i] = (uint32_t)keys[i];
    uint32_t unit = count > PARTS_IN_BRANCH ? PARTS_IN_BRANCH : BLOCK, left = (count + unit - 1) / unit / 2 * unit;
    order_parts(boxes, order, left, keys);
    order_parts(boxes, order + left, count - left, keys);
}

static void set_block_row(float rows[3][BLOCK], uint32_t slot, Vec3 v) {
    for (uint32_t k = 0; k < 3; k++) rows[k][slot] = v3_axis(v, k);
}

static void build_compound_tree(const CompoundLayout *at, uint32_t count) {
    _Static_assert(sizeof(Convex) >= 2 * sizeof(uint64_t), "the keys borrow the memory of the convexes");
    order_parts(at->boxes, at->order, count, (uint64_t *)at->convexes);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t part = at->order[i];
        Aabb *leaf = &at->leaf_boxes[i / BLOCK], *branch = &at->branch_boxes[i / PARTS_IN_BRANCH];
        *leaf = i % BLOCK ? aabb_union(*leaf, at->boxes[part]) : at->boxes[part];
        *branch = i % PARTS_IN_BRANCH ? aabb_union(*branch, at->boxes[part]) : at->boxes[part];
        at->convexes[part] = convex_from_shape(&at->parts[part].shape, &at->parts[part].transform, v3_splat(0));
        Obb box = convex_box(&at->convexes[part]);
        PartBlock *block = &at->blocks[i / BLOCK];
        set_block_row(block->axes[0], i % BLOCK, box.axes.x);
        set_block_row(block->axes[1], i % BLOCK, box.axes.y);
        set_block_row(block->axes[2], i % BLOCK, box.axes.z);
        set_block_row(block->centres, i % BLOCK, box.centre);
        set_block_row(block->halves, i % BLOCK, box.half);
    }
}

static void fill_compound(Compound *compound, const thud_part *given, uint32_t count) {
    CompoundLayout at = lay_out_compound(compound, count);
    compound->geometry.bounds = aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        thud_part *part = &at.parts[i];
        *part = (thud_part){thud_shape_retain(given[i].shape), given[i].transform, given[i].material};
        check_rotation(&part->transform.rotation, "rotation", NULL);
        at.boxes[i] = shape_bounds(&part->shape, &part->transform);
        at.order[i] = i;
        compound->has_turned_parts |= !v3_is_zero(quat_vector(part->transform.rotation));
        compound->geometry.bounds = aabb_union(compound->geometry.bounds, at.boxes[i]);
        compound->geometry.hash = hash_part(compound->geometry.hash, part);
    }
    build_compound_tree(&at, count);
}

Shape thud_compound_create(const thud_part *parts, size_t count, const thud_allocator *allocator, thud_error *error) {
    if (!check_parts(parts, count, error)) return (Shape){0};
    thud_geometry *geometry = geometry_allocate(THUD_SHAPE_COMPOUND, compound_bytes(count), allocator, error);
    if (!geometry) return (Shape){0};
    FloatMode mode = float_mode_enter();
    fill_compound((Compound *)geometry, parts, (uint32_t)count);
    Shape shape = shape_from_geometry(geometry);
    float_mode_leave(mode);
    return shape;
}

size_t thud_compound_parts(Shape compound, thud_part *parts, size_t capacity) {
    if (compound.kind != THUD_SHAPE_COMPOUND || !shape_check(&compound, v3_splat(1), "compound", NULL)) return 0;
    size_t count = shape_compound(&compound)->count;
    for (size_t i = 0; parts && i < count && i < capacity; i++) parts[i] = shape_compound(&compound)->parts[i];
    return count;
}

static bool overlaps_sought_box(void *sought, const Aabb *box) { return aabb_overlaps(sought, box); }

void compound_visit(const Compound *compound, Aabb box, PartVisitor visit, void *context) {
    compound_visit_where(compound, overlaps_sought_box, &box, visit, context);
}

static void compound_triangles(const Shape *shape, TriangleSink *sink) {
    const Compound *compound = shape_compound(shape);
    for (sink->part = compound->parts; sink->part < compound->parts + compound->count; sink->part++)
        shape_type(&sink->part->shape)->triangles(&sink->part->shape, sink);
}

const ShapeType *compound_type(void) {
    static const ShapeType type = {.bounds = geometry_bounds, .triangles = compound_triangles};
    return &type;
}
