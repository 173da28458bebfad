// Plain, slow geometry in doubles, for tests to compare the library with, and random shapes to compare it on.
#ifndef SUPPORT_REFERENCE_H
#define SUPPORT_REFERENCE_H

#include "support/check.h"

typedef struct Point {
    double x, y, z;
} Point;

static inline Point point_of(thud_vec3 v) { return (Point){v.x, v.y, v.z}; }
static inline thud_vec3 rounded(Point p) { return thud_xyz((float)p.x, (float)p.y, (float)p.z); }
static inline Point along(Point from, Point step, double t) {
    return (Point){from.x + step.x * t, from.y + step.y * t, from.z + step.z * t};
}
static inline Point minus(Point a, Point b) { return along(a, b, -1); }
static inline Point times(Point p, double k) { return (Point){p.x * k, p.y * k, p.z * k}; }
static inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double norm(Point p) { return sqrt(dot(p, p)); }
static inline Point unit(Point p) { return times(p, 1 / norm(p)); }
static inline Point cross(Point a, Point b) {
    return (Point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// `way` is 1 to turn, and -1 to turn back.
static inline Point turned(thud_quat q, Point p, double way) {
    Point axis = {q.x * way, q.y * way, q.z * way},
          twice = times(cross(axis, p), 2 / (dot(axis, axis) + (double)q.w * q.w));
    return along(along(p, twice, q.w), cross(axis, twice), 1);
}
static inline Point stretched(Point p, thud_vec3 by) { return (Point){p.x * by.x, p.y * by.y, p.z * by.z}; }
static inline Point placed(thud_transform t, Point p) {
    return along(point_of(t.position), turned(t.rotation, stretched(p, t.scale), 1), 1);
}

typedef struct Facet {
    Point p[3];
} Facet;

static inline Facet placed_facet(thud_transform t, const thud_vec3 corners[3]) {
    return (Facet){{placed(t, point_of(corners[0])), placed(t, point_of(corners[1])), placed(t, point_of(corners[2]))}};
}
static inline Point facet_area(Facet f) { return cross(minus(f.p[1], f.p[0]), minus(f.p[2], f.p[0])); }

// How far inside its nearest edge a point lies, as seen from above the triangle.
static inline double facet_margin(Facet f, Point p) {
    double margin = INFINITY;
    for (int k = 0; k < 3; k++)
        margin = fmin(margin, dot(unit(cross(facet_area(f), minus(f.p[(k + 1) % 3], f.p[k]))), minus(p, f.p[k])));
    return margin;
}

// In units of `direction`, or INFINITY. The triangle is shrunk by `margin` all round.
static inline double facet_ray(Facet f, Point origin, Point direction, double margin) {
    double t = dot(facet_area(f), minus(f.p[0], origin)) / dot(facet_area(f), direction);
    return t >= 0 && isfinite(t) && facet_margin(f, along(origin, direction, t)) >= margin ? t : INFINITY;
}

static inline double segment_to_point(Point a, Point b, Point p) {
    Point step = minus(b, a);
    double t = dot(step, step) > 0 ? fmax(0, fmin(1, dot(minus(p, a), step) / dot(step, step))) : 0;
    return norm(minus(along(a, step, t), p));
}

static inline double facet_to_point(Facet f, Point p) {
    if (norm(facet_area(f)) > 0 && facet_margin(f, p) >= 0) return fabs(dot(unit(facet_area(f)), minus(p, f.p[0])));
    return fmin(segment_to_point(f.p[0], f.p[1], p),
                fmin(segment_to_point(f.p[1], f.p[2], p), segment_to_point(f.p[2], f.p[0], p)));
}

static inline double facet_to_segment(Facet f, Point a, Point b) {
    Point step = minus(b, a);
    if (facet_ray(f, a, step, 0) <= 1) return 0;
    double least = fmin(facet_to_point(f, a), facet_to_point(f, b));
    for (int k = 0; k < 3; k++) {
        Point edge = minus(f.p[(k + 1) % 3], f.p[k]), across = cross(step, edge);
        double t = dot(cross(minus(f.p[k], a), edge), across) / dot(across, across);
        least = fmin(least, segment_to_point(a, b, f.p[k]));
        if (t > 0 && t < 1) least = fmin(least, segment_to_point(f.p[k], f.p[(k + 1) % 3], along(a, step, t)));
    }
    return least;
}

enum { SOLID_POINTS = 10 };

// A convex shape, and what is needed to find its support without the library.
typedef struct Solid {
    thud_shape shape;
    thud_transform place;
    thud_vec3 points[SOLID_POINTS]; // of a hull
} Solid;

// The greatest dot(direction, p) over the solid's points.
static inline double solid_extent(const Solid *solid, Point direction) {
    Point own = stretched(turned(solid->place.rotation, direction, -1), solid->place.scale);
    Point half = times(point_of(solid->shape.size), 0.5);
    double extent = half.x * norm(own) + (half.y - half.x) * fabs(own.y);
    if (solid->shape.kind == THUD_SHAPE_BOX)
        extent = half.x * fabs(own.x) + half.y * fabs(own.y) + half.z * fabs(own.z);
    if (solid->shape.kind == THUD_SHAPE_CYLINDER) extent = half.x * hypot(own.x, own.z) + half.y * fabs(own.y);
    for (int i = 0; solid->shape.kind == THUD_SHAPE_HULL && i < SOLID_POINTS; i++)
        extent = fmax(i ? extent : -INFINITY, dot(own, point_of(solid->points[i])));
    return extent + dot(direction, point_of(solid->place.position));
}

// The room between two solids along a unit direction from a to b. Its greatest value is their signed distance.
static inline double solids_gap(const Solid *a, const Solid *b, Point direction) {
    return -solid_extent(b, times(direction, -1)) - solid_extent(a, direction);
}

// A lower bound on the signed distance, by random search from `start`, which gets close to it.
static inline double solids_distance(const Solid *a, const Solid *b, Point start, Chance *chance) {
    double best = solids_gap(a, b, start), spread = 4;
    for (int i = 0; i < 400; i++) {
        Point trial = unit(along(start, point_of(chance_vector(chance, 1)), spread));
        double gap = solids_gap(a, b, trial);
        if (gap > best) best = gap, start = trial;
        if (i > 100) spread *= 0.97;
    }
    return best;
}

// A lower bound on how far outside the solid a point is.
static inline double solid_to_point(const Solid *solid, thud_vec3 point, Chance *chance) {
    Solid speck = {.shape = thud_sphere(0), .place = thud_transform_at(point)};
    return solids_distance(solid, &speck, (Point){0, 1, 0}, chance);
}

// Unscaled, scaled evenly or stretched, and perhaps mirrored.
static inline thud_transform chance_transform(Chance *chance, float reach) {
    thud_transform place = thud_transform_at(chance_vector(chance, reach));
    uint32_t style = chance_below(chance, 4);
    if (style > 0) place.rotation = chance_rotation(chance);
    if (style > 1) place.scale = thud_scale(place.scale, chance_between(chance, 0.6F, 1.5F));
    if (style > 2) place.scale = thud_add(place.scale, chance_vector(chance, 0.3F));
    if (style > 1 && chance_below(chance, 2)) place.scale.x = -place.scale.x;
    if (style > 1 && chance_below(chance, 2)) place.scale.y = -place.scale.y;
    return place;
}

// About a metre across. Release its shape.
static inline Solid chance_solid(Chance *chance, float reach) {
    Solid solid = {.place = chance_transform(chance, reach)};
    thud_vec3 size = thud_add(thud_xyz(0.8F, 0.8F, 0.8F), chance_vector(chance, 0.6F));
    for (int i = 0; i < SOLID_POINTS; i++) solid.points[i] = chance_vector(chance, 0.7F);
    uint32_t kind = chance_below(chance, 5);
    solid.shape = kind == 0   ? thud_sphere(size.x / 2)
                  : kind == 1 ? thud_capsule(size.x / 2, size.x + size.y)
                  : kind == 2 ? thud_box(size.x, size.y, size.z)
                  : kind == 3 ? thud_cylinder(size.x / 2, size.y)
                              : thud_hull_create(solid.points, SOLID_POINTS, NULL, NULL);
    return solid;
}

// Separate triangles, three corners each, of many sizes.
static inline void chance_soup(Chance *chance, thud_vec3 *corners, size_t count, float reach) {
    for (size_t i = 0; i < count; i++) {
        thud_vec3 centre = chance_vector(chance, reach);
        float size = chance_between(chance, 0.3F, 1.4F);
        for (size_t k = 0; k < 3; k++) corners[3 * i + k] = thud_add(centre, chance_vector(chance, size * size));
    }
}

static inline thud_mesh_def soup_def(const thud_vec3 *corners, size_t count) {
    thud_mesh_def def = thud_mesh_defaults();
    def.vertices = corners, def.vertex_count = 3 * count, def.triangle_count = count;
    return def;
}

static inline thud_shape built_mesh(thud_mesh_def def) {
    thud_error error = {0};
    thud_shape shape = thud_mesh_create(&def, NULL, &error);
    if (shape.kind != THUD_SHAPE_MESH) fail_msg("%s", error.message);
    return shape;
}

static inline thud_transform unmoved(void) { return thud_transform_at(thud_xyz(0, 0, 0)); }

#endif
