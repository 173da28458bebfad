#include "shapes/mass.h"

#include "shapes/hull/builder.h"

static Vec3 moments_centre(const Moments *m) {
    return v3((float)m->centre[0], (float)m->centre[1], (float)m->centre[2]);
}

// Adds a piece to a sum whose centre and spread are first and second moments about the origin, until it is finished.
static void add_moments(Moments *sum, const Moments *piece) {
    sum->volume += piece->volume;
    for (uint32_t i = 0; i < 3; i++) {
        sum->centre[i] += piece->volume * piece->centre[i];
        for (uint32_t j = 0; j < 3; j++)
            sum->covariance[i][j] += piece->volume * (piece->covariance[i][j] + piece->centre[i] * piece->centre[j]);
    }
}

// `origin` is where the pieces were measured from: near them, so that little cancels.
static void finish_moments(Moments *sum, Vec3 origin) {
    for (uint32_t i = 0; i < 3; i++) sum->centre[i] /= sum->volume;
    for (uint32_t i = 0; i < 3; i++)
        for (uint32_t j = 0; j < 3; j++)
            sum->covariance[i][j] = sum->covariance[i][j] / sum->volume - sum->centre[i] * sum->centre[j];
    for (uint32_t i = 0; i < 3; i++) sum->centre[i] += (double)v3_axis(origin, i);
}

// Measured from its apex.
static Moments tetrahedron_moments(Vec3 apex, Vec3 a, Vec3 b, Vec3 c) {
    double u[3], v[3], w[3], area[3];
    difference_in_doubles(a, apex, u);
    difference_in_doubles(b, apex, v);
    difference_in_doubles(c, apex, w);
    cross_doubles(u, v, area);
    Moments m = {.volume = dot_doubles(area, w) / 6};
    for (uint32_t i = 0; i < 3; i++) m.centre[i] = (u[i] + v[i] + w[i]) / 4;
    for (uint32_t i = 0; i < 3; i++)
        for (uint32_t j = 0; j < 3; j++)
            m.covariance[i][j] = (u[i] * u[j] + v[i] * v[j] + w[i] * w[j] - 4 * m.centre[i] * m.centre[j]) / 20;
    return m;
}

void hull_measure(Hull *hull) {
    const Vec3 *vertices = hull->vertices;
    Moments sum = {0};
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        const uint32_t *loop = hull->loops + face->first;
        for (uint32_t i = 2; i < face->count; i++) {
            Moments piece =
                tetrahedron_moments(vertices[0], vertices[loop[0]], vertices[loop[i - 1]], vertices[loop[i]]);
            add_moments(&sum, &piece);
        }
    }
    finish_moments(&sum, vertices[0]);
    hull->moments = sum;
    hull->centre = moments_centre(&sum);
    Shape shape = shape_from_geometry(&hull->geometry);
    ShapeRadii radii = hull_type()->radii(&shape, v3_splat(1), hull->centre);
    hull->inner_radius = radii.inner;
    hull->outer_radius = radii.outer;
}

// Of a convex shape after it is placed, measured from `origin`.
static Moments placed_moments(const Shape *shape, const Transform *transform, Vec3 origin) {
    Moments own = shape_type(shape)->moments(shape), m = {0};
    Mat3 axes = scaled_axes(transform);
    double rows[3][3];
    for (uint32_t i = 0; i < 3; i++) {
        rows[i][0] = (double)v3_axis(axes.x, i);
        rows[i][1] = (double)v3_axis(axes.y, i);
        rows[i][2] = (double)v3_axis(axes.z, i);
    }
    m.volume = own.volume * fabs((double)transform->scale.x * (double)transform->scale.y * (double)transform->scale.z);
    difference_in_doubles(transform->position, origin, m.centre);
    for (uint32_t i = 0; i < 3; i++) {
        m.centre[i] += dot_doubles(rows[i], own.centre);
        for (uint32_t j = 0; j < 3; j++)
            for (uint32_t k = 0; k < 3; k++) m.covariance[i][j] += rows[i][k] * dot_doubles(own.covariance[k], rows[j]);
    }
    return m;
}

// Widens the radii to take in a convex part.
static void include_radii(MassProperties *mass, const Shape *shape, const Transform *transform) {
    Vec3 centre = quat_unrotate(transform->rotation, v3_sub(mass->centre, transform->position));
    ShapeRadii radii = shape_type(shape)->radii(shape, transform->scale, centre);
    mass->outer_radius = max_f(mass->outer_radius, radii.outer);
    mass->inner_radius = min_f(mass->inner_radius, radii.inner);
    mass->rotation_radius = max_f(mass->rotation_radius, radii.outer - radii.invariant);
}

MassProperties shape_mass_properties(const Shape *shape, Vec3 scale) {
    Transform transform = {v3_splat(0), quat_identity(), scale};
    thud_part whole = {.shape = *shape, .transform = transform_identity()};
    bool compound = shape->kind == THUD_SHAPE_COMPOUND;
    const thud_part *parts = compound ? shape_compound(shape)->parts : &whole;
    uint32_t count = compound ? shape_compound(shape)->count : 1;

    Vec3 origin = shape->geometry ? v3_mul(aabb_centre(shape->geometry->bounds), scale) : v3_splat(0);
    Moments sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        Transform at = part_transform(&parts[i], &transform);
        Moments piece = placed_moments(&parts[i].shape, &at, origin);
        add_moments(&sum, &piece);
    }
    finish_moments(&sum, origin);

    double(*s)[3] = sum.covariance;
    MassProperties mass = {.volume = (float)sum.volume,
                           .centre = moments_centre(&sum),
                           .inertia = {(float)(s[1][1] + s[2][2]), (float)(s[0][0] + s[2][2]),
                                       (float)(s[0][0] + s[1][1]), (float)(0 - s[0][1]), (float)(0 - s[0][2]),
                                       (float)(0 - s[1][2])},
                           .inner_radius = FLT_MAX};
    for (uint32_t i = 0; i < count; i++) {
        Transform at = part_transform(&parts[i], &transform);
        include_radii(&mass, &parts[i].shape, &at);
    }
    return mass;
}

Vec3 shape_interior_point(const Shape *shape) {
    if (shape->kind == THUD_SHAPE_HULL) return shape_hull(shape)->centre;
    if (shape->kind != THUD_SHAPE_COMPOUND) return v3_splat(0);
    const Compound *compound = shape_compound(shape);
    uint32_t largest = 0;
    for (uint32_t i = 1; i < compound->count; i++)
        if (v3_length_squared(aabb_half(compound->boxes[i])) > v3_length_squared(aabb_half(compound->boxes[largest])))
            largest = i;
    return transform_point(&compound->parts[largest].transform, shape_interior_point(&compound->parts[largest].shape));
}
