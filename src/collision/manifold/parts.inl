// The parts of a compound that are near an oriented box.
#ifndef COLLISION_MANIFOLD_PARTS_INL
#define COLLISION_MANIFOLD_PARTS_INL

#include "collision/manifold/support.inl"
#include "shapes/compound.h"

// A lower bound on the distance between two boxes.
ALWAYS_INLINE float aabb_separation(const Aabb *a, const Aabb *b) {
    return v3_max_component(v3_max(v3_sub(a->min, b->max), v3_sub(b->min, a->max)));
}

// The same from a box to a register of parts' boxes, along the six axes of their faces.
ALWAYS_INLINE Wide part_separations(const PartBlock *block, uint32_t lane, const Obb *box) {
    Wide3 offset = w3_sub(w3_splat(box->centre), w3_load(block->centres, lane));
    Wide3 x = w3_splat(box->axes.x), y = w3_splat(box->axes.y), z = w3_splat(box->axes.z), half = w3_splat(box->half);
    Wide3 along_box = w3_sub(w3_abs((Wide3){w3_dot(offset, x), w3_dot(offset, y), w3_dot(offset, z)}), half);
    Wide apart = w_splat(-FLT_MAX);
    UNROLL for (uint32_t k = 0; k < 3; k++) {
        Wide3 axis = w3_load(block->axes[k], lane);
        Wide3 cosines = w3_abs((Wide3){w3_dot(axis, x), w3_dot(axis, y), w3_dot(axis, z)});
        Wide own = w_load(block->halves[k] + lane);
        apart = w_max(w_sub(w_sub(w_abs(w3_dot(offset, axis)), own), w3_dot(cosines, half)), apart);
        along_box = w3_sub(along_box, w3_scale(cosines, own));
    }
    return w_max(w_max(along_box.x, along_box.y), w_max(along_box.z, apart));
}

// An uneven scale would shear a box, so its bounds are taken.
ALWAYS_INLINE Obb box_before_scale(Obb box, Vec3 scale) {
    if (v3_equal(scale, v3_splat(1))) return box;
    Vec3 signs = scale_signs(scale);
    if (scale_is_uniform(scale))
        box.axes = (Mat3){v3_mul(box.axes.x, signs), v3_mul(box.axes.y, signs), v3_mul(box.axes.z, signs)};
    else
        box = (Obb){mat3_from_quat(quat_identity()), box.centre, aabb_half(obb_bounds(&box))};
    return (Obb){box.axes, v3_div(box.centre, scale), v3_div(box.half, v3_abs(scale))};
}

// Visits the parts that may be within `margin` of a box, which is along the compound's axes and from its origin. Gives
// a lower bound on the distance to the others.
ALWAYS_INLINE float visit_parts_near(const Compound *compound, Vec3 scale, Obb box, float margin, PartVisitor visit,
                                     void *context) {
    const CompoundTree *tree = compound->tree;
    float least_scale = v3_min_component(v3_abs(scale)), reach = margin / least_scale, clearance = THUD_MAX_COORDINATE;
    box = box_before_scale(box, scale);
    Aabb bounds = compound->count > BLOCK ? obb_bounds(&box) : compound->geometry.bounds;
    Wide nearest = w_splat(FLT_MAX);
    for (uint32_t first = 0; first < compound->count; first += BLOCK) {
        float apart =
            first % PARTS_IN_BRANCH ? 0 : aabb_separation(&tree->branch_boxes[first / PARTS_IN_BRANCH], &bounds);
        if (apart > reach)
            first += PARTS_IN_BRANCH - BLOCK;
        else
            apart = aabb_separation(&tree->leaf_boxes[first / BLOCK], &bounds);
        if (apart > reach) {
            clearance = min_f(clearance, apart);
            continue;
        }
        uint32_t bits = 0, count = min_u32(compound->count - first, BLOCK);
        for (uint32_t lane = 0; lane < count; lane += LANES) {
            Wide separations = w_select(lanes_below(lane, count),
                                        part_separations(&tree->blocks[first / BLOCK], lane, &box), w_splat(FLT_MAX));
            Mask near = m_and(lanes_below(lane, count), w_less_equal(separations, w_splat(reach)));
            nearest = w_select(near, nearest, w_min(separations, nearest));
            bits |= m_bits(near) << lane;
        }
        for (; bits; bits &= bits - 1) visit(context, tree->order[first + lowest_bit(bits)]);
    }
    return min_f(clearance, w_reduce_min(nearest)) * least_scale;
}

// Along the compound's axes, from its origin. `scaled` is used only if it must be.
ALWAYS_INLINE const Convex *part_convex(const Compound *compound, Vec3 scale, uint32_t part, Convex *scaled) {
    if (v3_equal(scale, v3_splat(1))) return &compound->tree->convexes[part];
    Transform transform = part_transform(&compound->parts[part], &(Transform){v3_splat(0), quat_identity(), scale});
    *scaled = convex_from_shape(&compound->parts[part].shape, &transform, v3_splat(0));
    return scaled;
}

// Takes each point p of `from` to rotation * p.
ALWAYS_INLINE void convex_turn(Convex *to, const Convex *from, const Mat3 *rotation) {
    *to = *from;
    to->axes = mat3_product(rotation, &from->axes);
    to->position = mat3_apply(rotation, from->position);
    to->centre = mat3_apply(rotation, from->centre);
}

#endif
