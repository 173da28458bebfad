#include "collision/gjk.h"

// Polyhedra need a handful; only curved shapes come near this.
enum { MAX_GJK_ROUNDS = 64 };
// The square of the sine under which a triangle or tetrahedron is flat, and only its sides are tried.
static const double FLAT_SIMPLEX = 1e-26;

// The closest point found so far among the parts of a simplex.
typedef struct SimplexFit {
    DVec3 points[4]; // from the target
    DVec3 closest;
    double square;
    double weights[4]; // zero for a vertex that is not needed
} SimplexFit;

static inline bool fit_improves(SimplexFit *fit, DVec3 closest) {
    double square = d3_length_squared(closest);
    if (!(square < fit->square)) return false;
    fit->closest = closest;
    fit->square = square;
    memset(fit->weights, 0, sizeof fit->weights);
    return true;
}

static void fit_segment(SimplexFit *fit, uint32_t i, uint32_t j) {
    DVec3 from = fit->points[i], edge = d3_sub(fit->points[j], from);
    double along = -d3_dot(from, edge), square = d3_length_squared(edge);
    if (!(along > 0 && along < square)) {
        uint32_t end = along > 0 ? j : i;
        if (fit_improves(fit, fit->points[end])) fit->weights[end] = 1;
        return;
    }
    // Unlike a blend of the ends, this stays perpendicular to the segment however near the target is.
    double inverse = 1 / square;
    if (!fit_improves(fit, d3_scale(d3_cross(edge, d3_cross(from, edge)), inverse))) return;
    fit->weights[j] = along * inverse;
    fit->weights[i] = (square - along) * inverse;
}

// Where the closest point is outside, it tries each side whose opposite vertex has no positive weight.
static void fit_triangle(SimplexFit *fit, uint32_t i, uint32_t j, uint32_t k) {
    DVec3 a = fit->points[i], ab = d3_sub(fit->points[j], a), ac = d3_sub(fit->points[k], a), normal = d3_cross(ab, ac);
    double square = d3_length_squared(normal);
    double v = d3_dot(normal, d3_cross(ac, a)), w = d3_dot(normal, d3_cross(a, ab)), u = square - v - w;
    if (square <= FLAT_SIMPLEX * d3_length_squared(ab) * d3_length_squared(ac)) u = v = w = 0;
    if (u > 0 && v > 0 && w > 0) {
        double inverse = 1 / square;
        if (!fit_improves(fit, d3_scale(normal, d3_dot(normal, a) * inverse))) return;
        fit->weights[i] = u * inverse;
        fit->weights[j] = v * inverse;
        fit->weights[k] = w * inverse;
        return;
    }
    if (!(u > 0)) fit_segment(fit, j, k);
    if (!(v > 0)) fit_segment(fit, i, k);
    if (!(w > 0)) fit_segment(fit, i, j);
}

static void fit_tetrahedron(SimplexFit *fit) {
    DVec3 a = fit->points[0], ab = d3_sub(fit->points[1], a), ac = d3_sub(fit->points[2], a);
    DVec3 ad = d3_sub(fit->points[3], a), base = d3_cross(ab, ac);
    double volume = d3_dot(base, ad), edges = d3_length_squared(ab) * d3_length_squared(ac) * d3_length_squared(ad);
    double inverse = volume * volume > FLAT_SIMPLEX * edges ? 1 / volume : 0;
    double weights[4] = {0, -d3_dot(a, d3_cross(ac, ad)) * inverse, -d3_dot(a, d3_cross(ad, ab)) * inverse,
                         -d3_dot(a, base) * inverse};
    if (inverse != 0) weights[0] = 1 - weights[1] - weights[2] - weights[3];
    if (weights[0] > 0 && weights[1] > 0 && weights[2] > 0 && weights[3] > 0) {
        if (fit_improves(fit, (DVec3){0, 0, 0})) memcpy(fit->weights, weights, sizeof weights);
        return;
    }
    if (!(weights[0] > 0)) fit_triangle(fit, 1, 2, 3);
    if (!(weights[1] > 0)) fit_triangle(fit, 0, 2, 3);
    if (!(weights[2] > 0)) fit_triangle(fit, 0, 1, 3);
    if (!(weights[3] > 0)) fit_triangle(fit, 0, 1, 2);
}

// Takes the first `count` vertices, and keeps those that hold their closest point. Gives false, and leaves the simplex
// as it was, unless that is nearer than the root of `square`.
static bool simplex_improve(Simplex *s, uint32_t count, DVec3 target, double square, DVec3 *closest) {
    SimplexFit fit;
    fit.square = square;
    for (uint32_t i = 0; i < count; i++) fit.points[i] = d3_sub(s->vertices[i].point, target);
    if (count == 4)
        fit_tetrahedron(&fit);
    else if (count == 3)
        fit_triangle(&fit, 0, 1, 2);
    else
        fit_segment(&fit, 0, count - 1);
    if (!(fit.square < square)) return false;
    s->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!(fit.weights[i] > 0)) continue;
        if (s->count != i) s->vertices[s->count] = s->vertices[i];
        s->weights[s->count++] = fit.weights[i];
    }
    *closest = fit.closest;
    return true;
}

DVec3 simplex_reduce(Simplex *simplex, DVec3 target) {
    DVec3 closest = d3_sub(simplex->vertices[0].point, target);
    if (simplex->count == 1 || !simplex_improve(simplex, simplex->count, target, DBL_MAX, &closest)) {
        simplex->count = 1;
        simplex->weights[0] = 1;
    }
    return closest;
}

bool gjk_descend(Gjk *gjk, DVec3 target) {
    Simplex *simplex = &gjk->simplex;
    gjk->closest = simplex_reduce(simplex, target);
    for (int round = 0;; round++) {
        double square = d3_length_squared(gjk->closest), distance = sqrt(square);
        if (!(distance > gjk->tolerance)) return false;
        DVec3 normal = d3_scale(gjk->closest, 1 / distance);
        GjkVertex *lowest = &simplex->vertices[simplex->count];
        gjk->support(gjk->pair, normal, lowest);
        double separation = d3_dot(lowest->point, normal);
        bool done = separation > gjk->reach || distance - (separation - d3_dot(target, normal)) <= gjk->tolerance;
        if (done || separation > gjk->separation) {
            gjk->normal = normal;
            gjk->separation = separation;
        }
        if (done || round == MAX_GJK_ROUNDS) return true;
        if (!simplex_improve(simplex, simplex->count + 1, target, square, &gjk->closest)) return true;
    }
}
