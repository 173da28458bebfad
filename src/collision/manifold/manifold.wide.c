// Sorts pairs by their kinds, and takes compounds apart.
#include "collision/manifold/ground.inl"
#include "collision/manifold/pairs.inl"

// Neither is a compound.
static void find_simple_manifolds(PlacedShape a, PlacedShape b, float margin, ManifoldHint *hint, Manifolds *found) {
    if (shape_has_triangles(a.shape)) {
        collide_mesh(a, b, margin, found);
        return;
    }
    Manifold *manifold = &found->items[0];
    found->clearance = collide_convex(a, b, margin, hint, manifold);
    found->count = manifold->count > 0;
    manifold->feature_a = manifold->feature_b = NO_INDEX;
}

// A lower bound on the distance between two boxes.
ALWAYS_INLINE float boxes_gap(Aabb a, Aabb b) {
    return v3_max_component(v3_max(v3_sub(a.min, b.max), v3_sub(b.min, a.max)));
}

typedef struct PartSearch {
    float margin, clearance;
    PointClusters clusters;
} PartSearch;

static void gather_part_manifolds(PartSearch *search, PlacedShape a, uint32_t part_a, PlacedShape b, uint32_t part_b) {
    Manifolds found;
    find_simple_manifolds(a, b, search->margin, &(ManifoldHint){{0, 0}}, &found);
    if (!found.count) {
        search->clearance = min_f(search->clearance, found.clearance);
        return;
    }
    float thickness = v3_min_component(v3_abs(v3_mul(b.shape->size, b.transform->scale)));
    search->clusters.tolerance = min_f(search->clusters.tolerance, CONTACT_TOLERANCE * thickness / 2);
    for (const Manifold *manifold = found.items; manifold < found.items + found.count; manifold++) {
        PointGroup group = {.normal = manifold->normal, .least = FLT_MAX, .feature_b = part_b};
        group.feature_a = part_a == NO_INDEX ? manifold->feature_a : part_a;
        for (uint32_t i = 0; i < manifold->count; i++)
            group_add(&group,
                      (ContactPoint){v3_add(manifold->points[i], b.transform->position), manifold->separations[i]}, 0);
        clusters_add(&search->clusters, &group);
    }
}

// `b` is convex. Parts of `a` are sifted in its own space, where their boxes are known.
static void gather_against_parts(PartSearch *search, PlacedShape a, PlacedShape b, uint32_t part_b) {
    if (a.shape->kind != THUD_SHAPE_COMPOUND) {
        gather_part_manifolds(search, a, NO_INDEX, b, part_b);
        return;
    }
    const Compound *compound = shape_compound(a.shape);
    Aabb box = aabb_inverse_transformed(shape_bounds(b.shape, b.transform), a.transform);
    float least_scale = v3_min_component(v3_abs(a.transform->scale));
    for (uint32_t i = 0; i < compound->count; i++) {
        float gap = boxes_gap(compound->boxes[i], box) * least_scale;
        if (gap > search->margin) {
            search->clearance = min_f(search->clearance, gap);
            continue;
        }
        Transform transform = part_transform(&compound->parts[i], a.transform);
        gather_part_manifolds(search, (PlacedShape){&compound->parts[i].shape, &transform}, i, b, part_b);
    }
}

static void find_compound_manifolds(PlacedShape a, PlacedShape b, float margin, Manifolds *found) {
    // All is moved to put b at the origin, so that its parts keep their places exactly.
    Transform place_a = *a.transform, place_b = *b.transform;
    place_a.position = v3_sub(place_a.position, place_b.position);
    place_b.position = v3_splat(0);
    a.transform = &place_a;
    b.transform = &place_b;
    PartSearch search;
    search.margin = margin;
    search.clearance = FLT_MAX;
    search.clusters.count = 0;
    search.clusters.tolerance = FLT_MAX;
    if (b.shape->kind == THUD_SHAPE_COMPOUND) {
        const Compound *compound = shape_compound(b.shape);
        bool bounded = a.shape->kind != THUD_SHAPE_PLANE;
        Aabb box = bounded ? aabb_inverse_transformed(shape_bounds(a.shape, a.transform), b.transform) : aabb_empty();
        for (uint32_t i = 0; i < compound->count; i++) {
            float gap = bounded ? boxes_gap(compound->boxes[i], box) * v3_min_component(v3_abs(place_b.scale)) : 0;
            if (gap > margin) {
                search.clearance = min_f(search.clearance, gap);
                continue;
            }
            Transform transform = part_transform(&compound->parts[i], b.transform);
            gather_against_parts(&search, a, (PlacedShape){&compound->parts[i].shape, &transform}, i);
        }
    } else {
        gather_against_parts(&search, a, b, NO_INDEX);
    }
    Mat3 unturned = mat3_from_quat(quat_identity());
    clusters_finish(&search.clusters, &unturned, found);
    found->clearance = search.clearance;
}

void WIDE(find_manifolds)(PlacedShape a, PlacedShape b, float margin, ManifoldHint *hint, Manifolds *found) {
    if (a.shape->kind == THUD_SHAPE_COMPOUND || b.shape->kind == THUD_SHAPE_COMPOUND)
        find_compound_manifolds(a, b, margin, found);
    else
        find_simple_manifolds(a, b, margin, hint, found);
}
