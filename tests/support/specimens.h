// Shapes to try, and the narrow phase run on every instruction set at once.
#ifndef INTERNAL_SPECIMENS_H
#define INTERNAL_SPECIMENS_H

#include "support/check.h"

#include "collision/convex.h"
#include "collision/manifold/manifold.h"

enum { SPHERE, CAPSULE, BOX, ROCK, DRUM, CYLINDER, SPECIMEN_KINDS };

// About a metre across. Release it.
static inline Shape specimen(Chance *chance, uint32_t kind) {
    float x = chance_between(chance, 0.2F, 0.5F), y = chance_between(chance, 0.2F, 0.5F);
    if (kind == SPHERE) return thud_sphere(x);
    if (kind == CAPSULE) return thud_capsule(x / 2, x + 2 * y);
    if (kind == CYLINDER) return thud_cylinder(x, 2 * y);
    if (kind == BOX) return thud_box(2 * x, 2 * y, chance_between(chance, 0.2F, 1));
    Vec3 points[80];
    uint32_t count = kind == ROCK ? 12 + chance_below(chance, 12) : 6 + 2 * chance_below(chance, 38);
    for (uint32_t i = 0; i < count; i++) {
        float angle = 2 * THUD_PI * (float)(i - i % 2) / (float)count;
        points[i] = kind == ROCK ? v3_add(v3_scale(v3_normalize(chance_vector(chance, 1)), 0.45F), v3(x - y, 0, 0))
                                 : v3(x * thud_cos(angle), i % 2 ? y : -y, x * thud_sin(angle));
    }
    return thud_hull_create(points, count, NULL, NULL);
}

// Mostly one, but also mirrored, larger, or stretched.
static inline Vec3 specimen_scale(Chance *chance) {
    uint32_t choice = chance_below(chance, 8);
    if (choice > 2) return v3_splat(1);
    Vec3 signs = scale_signs(chance_vector(chance, 1));
    return v3_mul(signs, choice ? v3_splat(0.7F * (float)choice) : v3_add(v3_splat(1), chance_vector(chance, 0.4F)));
}

static inline void assert_same_manifolds(const Manifolds *first, const Manifolds *other) {
    assert_int_equal(other->count, first->count);
    if (!first->count) assert_memory_equal(&other->clearance, &first->clearance, sizeof(float));
    for (uint32_t i = 0; i < first->count; i++) {
        const Manifold *x = &first->items[i], *y = &other->items[i];
        assert_true(x->count == y->count && x->feature_a == y->feature_a && x->feature_b == y->feature_b);
        assert_int_equal(x->seam, y->seam);
        assert_memory_equal(&x->normal, &y->normal, sizeof(Vec3));
        assert_memory_equal(x->points, y->points, x->count * sizeof(Vec3));
        assert_memory_equal(x->separations, y->separations, x->count * sizeof(float));
    }
}

// Now and then, it fails unless every instruction set gives the same bits.
static inline Manifolds manifolds_of(PlacedShape a, PlacedShape b, float margin, ManifoldHint *hint) {
    static thud_simd widest;
    static Chance chance = {1};
    if (!widest) widest = simd_widest();
    Manifolds first, other;
    ManifoldHint before = *hint;
    DISPATCH(widest, find_manifolds)(a, b, margin, hint, &first);
    if (chance_below(&chance, 8)) return first;
    for (thud_simd simd = THUD_SIMD_SCALAR; simd < widest; simd++) {
        ManifoldHint again = before;
        DISPATCH(simd, find_manifolds)(a, b, margin, &again, &other);
        assert_memory_equal(&again, hint, sizeof again);
        assert_same_manifolds(&first, &other);
    }
    return first;
}

static inline Manifolds fresh_manifolds(Shape a, Transform at_a, Shape b, Transform at_b, float margin) {
    return manifolds_of((PlacedShape){&a, &at_a}, (PlacedShape){&b, &at_b}, margin, &(ManifoldHint){{0, 0}});
}

static inline float least_gap(const Manifolds *found) {
    float least = FLT_MAX;
    for (uint32_t i = 0; i < found->count; i++)
        for (uint32_t k = 0; k < found->items[i].count; k++) least = min_f(least, found->items[i].separations[k]);
    return least;
}

// By the queries' own search, in doubles, which other tests hold to brute force.
static inline Separation true_separation(const Convex *a, const Convex *b) {
    Separation separation;
    assert_true(convex_separation(a, b, 1000, &separation));
    return separation;
}

static inline float distance_to_surface(const Convex *convex, Vec3 point) {
    Convex dot = convex_from_corners(&point, 1, 0);
    return true_separation(convex, &dot).distance;
}

static inline Transform placed_at(float x, float y, float z) { return thud_transform_at(v3(x, y, z)); }

// Slides b along the nearest way until it is about `gap` from a.
static inline void bring_to_gap(PlacedShape a, const Shape *b, Transform *place, float gap) {
    for (int i = 0; i < 2; i++) {
        Convex x = convex_from_shape(a.shape, a.transform, place->position),
               y = convex_from_shape(b, place, place->position);
        Separation separation = true_separation(&x, &y);
        place->position = v3_add_scaled(place->position, separation.normal, gap - separation.distance);
    }
}

// Specimens in a crooked row along x, of which at least half are boxes. Release it.
static inline Shape specimen_row(Chance *chance, uint32_t count) {
    thud_part parts[2 * BLOCK] = {0};
    for (uint32_t i = 0; i < count; i++) {
        Vec3 at = v3_add(chance_vector(chance, 0.1F), v3(0.4F * ((float)i - (float)count / 2), 0, 0));
        parts[i] = (thud_part){specimen(chance, i % 2 ? chance_below(chance, SPECIMEN_KINDS) : BOX),
                               {at, chance_rotation(chance), v3_splat(1)},
                               0};
    }
    Shape row = thud_compound_create(parts, count, NULL, NULL);
    for (uint32_t i = 0; i < count; i++) thud_shape_release(&parts[i].shape);
    return row;
}

static inline Shape box_hull(Vec3 size) {
    Vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = v3_mul(size, v3(i & 1 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, i & 4 ? 0.5F : -0.5F));
    return thud_hull_create(corners, 8, NULL, NULL);
}

#endif
