#include "shapes/mass.h"

#include "shapes/hull/builder.h"

static const double MASS_PI = 3.14159265358979323846;

static Vec3 moments_centre(const Moments *m) {
    return v3((float)m->centre[0], (float)m->centre[1], (float)m->centre[2]);
}

// Adds a piece to a sum whose centre and spread are first and second moments about the origin, until it is finished.
static void add_moments(Moments *sum, const Moments *piece) {
    sum->volume += piece->volume;
    for (uint32_t i = 0; i < 3; i++) {
        sum->centre[i] += piece->volume * piece->centre[i];
        for (uint32_t j = 0; j < 3; j++)
            sum->spread[i][j] += piece->volume * (piece->spread[i][j] + piece->centre[i] * piece->centre[j]);
    }
}

// `origin` is where the pieces were measured from: near them, so that little cancels.
static void finish_moments(Moments *sum, Vec3 origin) {
    for (uint32_t i = 0; i < 3; i++) sum->centre[i] /= sum->volume;
    for (uint32_t i = 0; i < 3; i++)
        for (uint32_t j = 0; j < 3; j++)
            sum->spread[i][j] = sum->spread[i][j] / sum->volume - sum->centre[i] * sum->centre[j];
    for (uint32_t i = 0; i < 3; i++) sum->centre[i] += (double)v3_axis(origin, i);
}

// Measured from its apex.
static Moments tetrahedron_moments(Vec3 apex, Vec3 a, Vec3 b, Vec3 c) {
    double u[3], v[3], w[3], area[3];
    difference_in_doubles(a, apex, u), difference_in_doubles(b, apex, v), difference_in_doubles(c, apex, w);
    cross_doubles(u, v, area);
    Moments m = {.volume = dot_doubles(area, w) / 6};
    for (uint32_t i = 0; i < 3; i++) m.centre[i] = (u[i] + v[i] + w[i]) / 4;
    for (uint32_t i = 0; i < 3; i++)
        for (uint32_t j = 0; j < 3; j++)
            m.spread[i][j] = (u[i] * u[j] + v[i] * v[j] + w[i] * w[j] - 4 * m.centre[i] * m.centre[j]) / 20;
    return m;
}

static float hull_reach(const Hull *hull, Vec3 scale, Vec3 from) {
    float square = 0;
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        square = max_f(square, v3_length_squared(v3_sub(v3_mul(hull->vertices[i], scale), from)));
    return sqrtf(square);
}

static float hull_inner_radius(const Hull *hull, Vec3 scale) {
    float radius = FLT_MAX;
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        float depth = v3_dot(face->normal, v3_sub(hull->vertices[hull->loops[face->first]], hull->centre));
        radius = min_f(radius, depth / v3_length(v3_div(face->normal, scale)));
    }
    return max_f(radius, 0);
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
    hull->inner_radius = hull_inner_radius(hull, v3_splat(1));
    hull->outer_radius = hull_reach(hull, v3_splat(1), hull->centre);
}

static Moments convex_moments(const Shape *shape) {
    if (shape->kind == THUD_SHAPE_HULL) return shape_hull(shape)->moments;
    double x = (double)shape->size.x, y = (double)shape->size.y, z = (double)shape->size.z;
    if (shape->kind == THUD_SHAPE_BOX)
        return (Moments){.volume = x * y * z, .spread = {{x * x / 12, 0, 0}, {0, y * y / 12, 0}, {0, 0, z * z / 12}}};
    // A cylinder between two half balls, whose centres of mass are 3/8 of the radius from its ends.
    double r = x / 2, h = (double)shape_half_length(shape);
    double ball = 4 * MASS_PI * r * r * r / 3, tube = 2 * MASS_PI * r * r * h, volume = ball + tube;
    double across = r * r * (ball / 5 + tube / 4) / volume;
    double along = (ball * (r * r / 5 + 3 * r * h / 4 + h * h) + tube * h * h / 3) / volume;
    return (Moments){.volume = volume, .spread = {{across, 0, 0}, {0, along, 0}, {0, 0, across}}};
}

// Of a convex shape after it is placed, measured from `origin`.
static Moments placed_moments(const Shape *shape, const Transform *place, Vec3 origin) {
    Moments own = convex_moments(shape), m = {0};
    Mat3 axes = scaled_axes(place);
    double rows[3][3];
    for (uint32_t i = 0; i < 3; i++) {
        rows[i][0] = (double)v3_axis(axes.x, i), rows[i][1] = (double)v3_axis(axes.y, i);
        rows[i][2] = (double)v3_axis(axes.z, i);
    }
    m.volume = own.volume * fabs((double)place->scale.x * (double)place->scale.y * (double)place->scale.z);
    difference_in_doubles(place->position, origin, m.centre);
    for (uint32_t i = 0; i < 3; i++) {
        m.centre[i] += dot_doubles(rows[i], own.centre);
        for (uint32_t j = 0; j < 3; j++)
            for (uint32_t k = 0; k < 3; k++) m.spread[i][j] += rows[i][k] * dot_doubles(own.spread[k], rows[j]);
    }
    return m;
}

// Widens the radii to take in a convex part.
static void include_radii(MassProperties *bulk, const Shape *shape, const Transform *place) {
    Vec3 centre = quat_unrotate(place->rotation, v3_sub(bulk->centre, place->position)), size = v3_abs(place->scale);
    float outer = 0, inner = 0, round = 0; // `round` is the radius of a ball that turning leaves as it was
    if (shape->kind == THUD_SHAPE_HULL) {
        outer = hull_reach(shape_hull(shape), place->scale, centre);
        inner = hull_inner_radius(shape_hull(shape), size);
    } else if (shape->kind == THUD_SHAPE_BOX) {
        Vec3 half = v3_scale(v3_mul(shape->size, size), 0.5F);
        outer = v3_length(v3_add(v3_abs(centre), half));
        inner = v3_min_component(half);
    } else {
        Vec3 end = v3(0, shape_half_length(shape) * size.y, 0);
        outer = v3_length(v3_add(v3_abs(centre), end)) + shape->size.x / 2 * v3_max_component(size);
        round = shape->size.x / 2 * v3_min_component(size);
        inner = min_f(shape->size.x / 2 * min_f(size.x, size.z), round + end.y);
    }
    bulk->outer_radius = max_f(bulk->outer_radius, outer);
    bulk->inner_radius = min_f(bulk->inner_radius, inner);
    bulk->rotation_radius = max_f(bulk->rotation_radius, outer - round);
}

MassProperties shape_mass_properties(const Shape *shape, Vec3 scale) {
    Transform place = {v3_splat(0), quat_identity(), scale};
    thud_part whole = {.shape = *shape, .transform = transform_identity()};
    bool compound = shape->kind == THUD_SHAPE_COMPOUND;
    const thud_part *parts = compound ? shape_compound(shape)->parts : &whole;
    uint32_t count = compound ? shape_compound(shape)->count : 1;

    Vec3 origin = shape->geometry ? v3_mul(aabb_centre(shape->geometry->bounds), scale) : v3_splat(0);
    Moments sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        Transform at = part_transform(&parts[i], &place);
        Moments piece = placed_moments(&parts[i].shape, &at, origin);
        add_moments(&sum, &piece);
    }
    finish_moments(&sum, origin);

    double(*s)[3] = sum.spread;
    MassProperties bulk = {.volume = (float)sum.volume,
                           .centre = moments_centre(&sum),
                           .inertia = {(float)(s[1][1] + s[2][2]), (float)(s[0][0] + s[2][2]),
                                       (float)(s[0][0] + s[1][1]), (float)(0 - s[0][1]), (float)(0 - s[0][2]),
                                       (float)(0 - s[1][2])},
                           .inner_radius = FLT_MAX};
    for (uint32_t i = 0; i < count; i++) {
        Transform at = part_transform(&parts[i], &place);
        include_radii(&bulk, &parts[i].shape, &at);
    }
    return bulk;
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
