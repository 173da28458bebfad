// Each kind is cut in its own space, before scaling: an affine map keeps planes, centroids and ratios of volumes.
#include "world/forces/displacement.h"

#include "shapes/hull/hull.h"

// All that has dot(normal, point) <= height, with a normal of unit length.
typedef struct Cut {
    Vec3 normal;
    float height;
} Cut;

static void add_tetrahedron(Displacement *sum, Vec3 apex, Vec3 a, Vec3 b, Vec3 c) {
    float volume = v3_dot(v3_sub(a, apex), v3_cross(v3_sub(b, apex), v3_sub(c, apex))) / 6;
    sum->volume += volume;
    sum->moment = v3_add_scaled(sum->moment, v3_add(v3_add(apex, a), v3_add(b, c)), volume / 4);
}

// Adds the pyramid from `apex` to what is left of a face. With the apex in the plane, the cut itself adds nothing.
static void add_cut_face(Displacement *sum, Cut cut, Vec3 apex, const Vec3 *vertices, const uint32_t *loop,
                         uint32_t count) {
    Vec3 first = apex, last = apex, from = vertices[loop[count - 1]];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        Vec3 to = vertices[loop[i]], corners[2];
        float before = v3_dot(cut.normal, from) - cut.height, after = v3_dot(cut.normal, to) - cut.height;
        uint32_t found = 0;
        if ((before <= 0) != (after <= 0)) corners[found++] = v3_lerp(from, to, before / (before - after));
        if (after <= 0) corners[found++] = to;
        for (uint32_t k = 0; k < found; k++) {
            if (kept >= 2) add_tetrahedron(sum, apex, first, last, corners[k]);
            if (kept++ == 0) first = corners[k];
            last = corners[k];
        }
        from = to;
    }
}

static Displacement box_below(Vec3 half, Cut cut) {
    static const uint32_t FACES[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    Vec3 corners[8];
    for (uint32_t i = 0; i < 8; i++)
        corners[i] = v3(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
    Displacement sum = {0};
    for (uint32_t i = 0; i < 6; i++) add_cut_face(&sum, cut, v3_scale(cut.normal, cut.height), corners, FACES[i], 4);
    return sum;
}

static Displacement hull_below(const Hull *hull, Cut cut) {
    Vec3 apex = v3_add_scaled(hull->centre, cut.normal, cut.height - v3_dot(cut.normal, hull->centre));
    Displacement sum = {0};
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++)
        add_cut_face(&sum, cut, apex, hull->vertices, hull->loops + face->first, face->count);
    return sum;
}

// A spherical cap of height h has the volume pi h^2 (3r - h) / 3, and the moment pi h^2 (2r - h)^2 / 4.
static Displacement sphere_below(float radius, Cut cut) {
    float cap = clamp_f(radius + cut.height, 0, 2 * radius), rest = 2 * radius - cap;
    return (Displacement){THUD_PI * cap * cap * (3 * radius - cap) / 3,
                          v3_scale(cut.normal, -THUD_PI * cap * cap * rest * rest / 4)};
}

// A length of a solid of revolution about y: a tube, or part of a sphere about (0, centre, 0).
typedef struct Lathed {
    float low, high, radius, centre;
    bool spherical;
} Lathed;

// Each slice is a disc cut by a line. Four-point Gauss-Legendre quadrature sums them, and is exact for whole discs.
static void add_slices(Displacement *sum, const Lathed *piece, Cut cut, float low, float high) {
    static const float NODES[4] = {0.069431844F, 0.330009478F, 0.669990522F, 0.930568156F};
    static const float WEIGHTS[4] = {0.173927423F, 0.326072577F, 0.326072577F, 0.173927423F};
    Vec3 across = v3(cut.normal.x, 0, cut.normal.z);
    float slope = v3_length(across);
    for (uint32_t i = 0; i < 4 && low < high; i++) {
        float y = low + (high - low) * NODES[i], off = piece->spherical ? y - piece->centre : 0;
        float square = max_f(piece->radius * piece->radius - off * off, 0), radius = sqrtf(square);
        float line = cut.height - cut.normal.y * y, area = line > 0 ? THUD_PI * square : 0, moment = 0;
        if (fabsf(line) < slope * radius) {
            float along = line / slope, chord = sqrtf(max_f(square - along * along, 0));
            area = square * thud_atan2(chord, -along) + along * chord;
            moment = -2 * chord * chord * chord / (3 * slope);
        }
        float weight = (high - low) * WEIGHTS[i];
        sum->volume += weight * area;
        sum->moment = v3_add_scaled(sum->moment, v3_add_scaled(v3(0, area * y, 0), across, moment), weight);
    }
}

// The sum is split where slices begin and cease to be cut, so that each part of it is smooth.
static void add_lathed(Displacement *sum, Lathed piece, Cut cut) {
    float slope = v3_length(v3(cut.normal.x, 0, cut.normal.z)), middle = 0, reach = FLT_MAX;
    if (piece.spherical) {
        float off = cut.height - cut.normal.y * piece.centre;
        middle = piece.centre + off * cut.normal.y;
        reach = slope * sqrtf(max_f(piece.radius * piece.radius - off * off, 0));
    } else if (fabsf(cut.normal.y) > 1e-6F) {
        middle = cut.height / cut.normal.y;
        reach = slope * piece.radius / fabsf(cut.normal.y);
    }
    float first = clamp_f(middle - reach, piece.low, piece.high), last = clamp_f(middle + reach, piece.low, piece.high);
    add_slices(sum, &piece, cut, piece.low, first);
    add_slices(sum, &piece, cut, first, last);
    add_slices(sum, &piece, cut, last, piece.high);
}

static Displacement lathed_below(float radius, float half_length, bool round_ends, Cut cut) {
    Displacement sum = {0};
    add_lathed(&sum, (Lathed){-half_length, half_length, radius, 0, false}, cut);
    if (!round_ends) return sum;
    add_lathed(&sum, (Lathed){half_length, half_length + radius, radius, half_length, true}, cut);
    add_lathed(&sum, (Lathed){-half_length - radius, -half_length, radius, -half_length, true}, cut);
    return sum;
}

static Displacement unplaced_below(const Shape *shape, Cut cut) {
    Vec3 half = v3_scale(shape->size, 0.5F);
    switch (shape->kind) {
    case THUD_SHAPE_SPHERE:
        return sphere_below(half.x, cut);
    case THUD_SHAPE_CAPSULE:
        return lathed_below(half.x, shape_half_length(shape), true, cut);
    case THUD_SHAPE_CYLINDER:
        return lathed_below(half.x, half.y, false, cut);
    case THUD_SHAPE_BOX:
        return box_below(half, cut);
    case THUD_SHAPE_HULL:
        return hull_below(shape_hull(shape), cut);
    case THUD_SHAPE_NONE:
    case THUD_SHAPE_COMPOUND:
    case THUD_SHAPE_MESH:
    case THUD_SHAPE_HEIGHT_FIELD:
    case THUD_SHAPE_PLANE:
        break;
    }
    return (Displacement){0};
}

Displacement convex_volume_below(const Shape *shape, const Transform *transform, Vec3 normal, float height) {
    Vec3 local = v3_mul(quat_unrotate(transform->rotation, normal), transform->scale);
    float length = v3_length(local);
    Cut cut = {v3_scale(local, 1 / length), (height - v3_dot(normal, transform->position)) / length};
    // A plane that is far off cuts the same, but would cost precision.
    float middle = shape->geometry ? v3_dot(cut.normal, aabb_centre(shape->geometry->bounds)) : 0;
    float reach = v3_length(shape->size) / 2;
    if (cut.height <= middle - reach) return (Displacement){0};
    cut.height = min_f(cut.height, middle + reach);
    Displacement own = unplaced_below(shape, cut);
    float growth = fabsf(transform->scale.x * transform->scale.y * transform->scale.z);
    Vec3 moment = quat_rotate(transform->rotation, v3_mul(own.moment, transform->scale));
    return (Displacement){own.volume * growth,
                          v3_scale(v3_add_scaled(moment, transform->position, own.volume), growth)};
}
