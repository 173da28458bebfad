// What each kind of shape provides, in its own space and before scaling.
#ifndef SHAPES_TYPE_H
#define SHAPES_TYPE_H

#include "shapes/ray_interval.h"
#include "shapes/tessellate.h"

#define DOUBLE_PI 3.14159265358979323846

// The zeroth, first and second moments of a volume.
typedef struct Moments {
    double volume;
    double centre[3];
    double covariance[3][3]; // of position, about the centre
} Moments;

typedef struct ShapeRadii {
    float outer;     // from a given point to the farthest point of the shape
    float inner;     // of a sphere that fits inside it
    float invariant; // the part of `outer` that is a sphere, which rotation leaves as it was
} ShapeRadii;

struct Convex;

typedef struct ShapeType {
    // NULL for the plane, and for a kind that owns geometry, which was checked when it was built.
    bool (*check_size)(const Shape *shape, const char *name, thud_error *error);
    Aabb (*bounds)(const Shape *shape, const Transform *transform);
    void (*triangles)(const Shape *shape, TriangleSink *sink);

    // For convex kinds and the plane.
    RayInterval (*clip_ray)(const Shape *shape, const LocalRay *ray);

    // For convex kinds. `convex` fills in the core, its scale, the rounding and the radii.
    void (*convex)(const Shape *shape, Vec3 scale, struct Convex *convex);
    void (*wireframe)(const Shape *shape, const LineSink *sink);
    Moments (*moments)(const Shape *shape);
    ShapeRadii (*radii)(const Shape *shape, Vec3 scale, Vec3 from);
} ShapeType;

#define DECLARE_TYPE(kind, type, category, owns) INTERNAL const ShapeType *type(void);
SHAPE_KINDS(DECLARE_TYPE) // NOLINT(readability-redundant-declaration)

// For a shape that shape_check has passed.
INTERNAL const ShapeType *shape_type(const Shape *shape);

// Whether a width, height or radius is within the limits.
INTERNAL bool check_extent(float size, const char *name, const char *what, thud_error *error);
// The bounds of a kind that owns geometry, from its local ones.
INTERNAL Aabb geometry_bounds(const Shape *shape, const Transform *transform);

#endif
