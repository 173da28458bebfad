// Bilateral advancement (Catto, "Continuous Collision", 2013): find the best separating axis, advance to where the
// separation along it runs out, and repeat.
//
// The search rides with a, and cuts b's relative motion into chords. Along one, every point of b moves in a straight
// line, so the separation along a fixed axis is concave: if it holds at both ends it holds between them, and the
// secant's root is never late. A point of acceleration A strays A h^2 / 8 from a chord that lasts h.
#include "collision/time_of_impact.h"

#include "collision/convex.h"
#include "shapes/compound.h"
#include "shapes/mesh/layout.h"

enum { MAX_CHORDS = 64, MAX_TOI_AXES = 100, MAX_SECANTS = 16 };
// Of the depth: how near the search comes to it, and how far a chord may stray from the true path.
static const float TOI_TOLERANCE = 0.25F;

typedef struct RelativePose {
    Mat3 rotation;
    Vec3 translation;
} RelativePose;

// Coordinates are along the world's axes, from b's pivot at the start.
typedef struct ToiSearch {
    const ShapeMotion *a, *b;
    Transform target; // a's
    float depth;
    Convex piece; // of b, at the start
    uint32_t part;
    uint32_t chords;
    RelativePose poses[MAX_CHORDS + 1];
    Vec3 path_start, path_direction; // the piece stays within `path_radius` of this line
    float path_radius;
    bool found;
    TimeOfImpact best;
} ToiSearch;

static Vec3 pivot_of_target(const ToiSearch *search) { return v3_add(search->target.position, search->a->pivot); }

static RelativePose relative_pose(const ToiSearch *search, float fraction) {
    Quat rotation = quat_from_rotation_vector(v3_scale(search->b->rotation, fraction));
    Vec3 translation = v3_scale(v3_sub(search->b->translation, search->a->translation), fraction);
    if (!v3_is_zero(search->a->rotation)) {
        Quat back = quat_from_rotation_vector(v3_scale(search->a->rotation, -fraction));
        Vec3 pivot = pivot_of_target(search);
        rotation = quat_mul(back, rotation);
        translation = v3_add(pivot, quat_rotate(back, v3_sub(translation, pivot)));
    }
    return (RelativePose){mat3_from_quat(rotation), translation};
}

// `radius` is from b's pivot to the farthest point of its core.
static void cut_into_chords(ToiSearch *search, float radius, float depth) {
    float turn_a = v3_length(search->a->rotation), turn = turn_a + v3_length(search->b->rotation);
    float way = v3_length(v3_sub(search->b->translation, search->a->translation));
    float acceleration =
        turn * turn * radius + turn_a * (turn_a * (v3_length(pivot_of_target(search)) + way) + 2 * way);
    float wanted = sqrtf(acceleration / (8 * TOI_TOLERANCE * depth));
    uint32_t chords = (uint32_t)min_f(max_f(wanted, 4 * turn), MAX_CHORDS - 1) + 1;
    if (chords <= search->chords) return;
    search->chords = chords;
    for (uint32_t i = 0; i <= chords; i++) search->poses[i] = relative_pose(search, (float)i / (float)chords);
}

// Times count chords.
static Convex piece_at(const ToiSearch *search, float time) {
    uint32_t chord = min_u32((uint32_t)time, search->chords - 1);
    const RelativePose *from = &search->poses[chord], *to = from + 1;
    float t = time - (float)chord;
    Mat3 rotation = {v3_lerp(from->rotation.x, to->rotation.x, t), v3_lerp(from->rotation.y, to->rotation.y, t),
                     v3_lerp(from->rotation.z, to->rotation.z, t)};
    Convex piece = search->piece;
    convex_move(&piece, &rotation, v3_lerp(from->translation, to->translation, t));
    return piece;
}

static float height_at(const ToiSearch *search, Vec3 axis, float time) {
    Convex piece = piece_at(search, time);
    return v3_dot(axis, convex_support(&piece, v3_negate(axis)));
}

// The first time from `time` on at which the piece comes down to `level` along an axis, or FLT_MAX.
static float advance_along_axis(const ToiSearch *search, Vec3 axis, float level, float time, float tolerance) {
    float end = search->best.fraction * (float)search->chords, above = height_at(search, axis, time) - level;
    if (above <= 0) return time;
    while (time < end) {
        float next = min_f(floorf(time) + 1, end), then = height_at(search, axis, next) - level;
        if (then < 0) {
            for (uint32_t i = 0; i < MAX_SECANTS && above > tolerance / 2; i++) {
                time += (next - time) * above / (above - then);
                above = height_at(search, axis, time) - level;
            }
            return time;
        }
        time = next;
        above = then;
    }
    return FLT_MAX;
}

static void keep_impact(ToiSearch *search, float time, Vec3 point, Vec3 normal, uint32_t feature) {
    float fraction = time / (float)search->chords;
    if (!(fraction < search->best.fraction)) return;
    search->best = (TimeOfImpact){fraction, point, normal, feature, search->part};
    search->found = true;
}

// No shallower than the rounding of the coordinates in play.
static float usable_depth(const ToiSearch *search, float inner_radii) {
    float magnitude = v3_length(search->piece.centre) + search->piece.outer + v3_length(search->b->translation);
    return max_f(min_f(search->depth, inner_radii / 2), 4 * sweep_slack(magnitude));
}

static float level_for(float separation, float depth) { return min_f(separation - depth / 2, -depth); }

static bool is_beside_path(const ToiSearch *search, const Convex *target) {
    Vec3 offset = v3_sub(target->centre, search->path_start);
    Vec3 aside = v3_add_scaled(offset, search->path_direction, -v3_dot(offset, search->path_direction));
    // Dead ahead, this would be rounding error, and point anywhere.
    if (v3_length(aside) <= search->path_radius) return false;
    aside = v3_normalize(v3_cross(search->path_direction, v3_cross(aside, search->path_direction)));
    Vec3 nearest = convex_support(target, v3_negate(aside));
    return v3_dot(aside, v3_sub(nearest, search->path_start)) > search->path_radius;
}

static void impact_with_convex(ToiSearch *search, const Convex *target, float depth, uint32_t feature) {
    float tolerance = TOI_TOLERANCE * depth, level = -depth, time = 0;
    for (uint32_t round = 0; time < FLT_MAX; round++) {
        Convex piece = piece_at(search, time);
        Separation apart;
        convex_separation(target, &piece, FLT_MAX, &apart);
        if (round == 0) level = level_for(apart.distance, depth);
        if (apart.distance <= level + tolerance || round == MAX_TOI_AXES) {
            keep_impact(search, time, apart.on_a, apart.normal, feature);
            return;
        }
        float top = convex_height_along(target, apart.normal);
        time = advance_along_axis(search, apart.normal, top + level, time, tolerance);
    }
}

static void impact_with_solid(ToiSearch *search, const Shape *shape, const Transform *transform, uint32_t feature) {
    Convex target = convex_from_shape(shape, transform, v3_splat(0));
    if (is_beside_path(search, &target)) return;
    impact_with_convex(search, &target, usable_depth(search, search->piece.inner + target.inner), feature);
}

static void impact_with_part(void *context, uint32_t index) {
    ToiSearch *search = context;
    const thud_part *part = &shape_compound(search->a->start.shape)->parts[index];
    Transform transform = part_transform(part, &search->target);
    impact_with_solid(search, &part->shape, &transform, index);
}

static bool impact_with_triangles(void *context, const TriangleBlock *block) {
    ToiSearch *search = context;
    Vec3 origin = inverse_transform_point(&search->target, v3_splat(0));
    Mat3 axes = scaled_axes(&search->target);
    float depth = usable_depth(search, search->piece.inner);
    for (uint32_t slot = 0; slot < block->count; slot++) {
        Vec3 corners[3];
        corners_from_rows((const float *)block->corners + slot, BLOCK, corners);
        for (uint32_t k = 0; k < 3; k++) corners[k] = mat3_apply(&axes, v3_sub(corners[k], origin));
        Convex triangle = convex_from_corners(corners, 3, 0);
        if (is_beside_path(search, &triangle)) continue;
        // Most triangles are settled by their plane.
        Vec3 face = d3_rounded(d3_normalize(d3_area(corners)));
        if (v3_dot(face, v3_sub(search->piece.centre, corners[0])) < 0) face = v3_negate(face);
        if (advance_along_axis(search, face, v3_dot(face, corners[0]) - depth, 0, FLT_MAX) < FLT_MAX)
            impact_with_convex(search, &triangle, depth, block->ids[slot]);
    }
    return true;
}

static void impact_with_plane(ToiSearch *search) {
    Vec3 normal = plane_normal(&search->target);
    float offset = v3_dot(normal, search->target.position), depth = usable_depth(search, search->piece.inner);
    float level = level_for(height_at(search, normal, 0) - offset, depth);
    float time = advance_along_axis(search, normal, offset + level, 0, TOI_TOLERANCE * depth);
    if (time == FLT_MAX) return;
    Convex piece = piece_at(search, time);
    Vec3 lowest = convex_support(&piece, v3_negate(normal));
    keep_impact(search, time, v3_add_scaled(lowest, normal, offset - v3_dot(normal, lowest)), normal, NO_INDEX);
}

static Vec3 posed_point(const RelativePose *pose, Vec3 point) {
    return v3_add(pose->translation, mat3_apply(&pose->rotation, point));
}

// Also fits the line that the piece stays near. The box is in a's own space.
static Aabb swept_piece_bounds(ToiSearch *search) {
    Vec3 start = search->path_start = search->piece.centre;
    Vec3 way = v3_normalize(v3_sub(posed_point(&search->poses[search->chords], start), start));
    Obb own = convex_core_box(&search->piece);
    Aabb bounds = obb_bounds(&own);
    float astray = 0;
    for (const RelativePose *pose = search->poses + 1; pose <= search->poses + search->chords; pose++) {
        Obb box = {mat3_product(&pose->rotation, &own.axes), posed_point(pose, own.centre), own.half};
        Vec3 offset = v3_sub(posed_point(pose, start), start);
        bounds = aabb_union(bounds, obb_bounds(&box));
        astray = max_f(astray, v3_length(v3_add_scaled(offset, way, -v3_dot(offset, way))));
    }
    search->path_direction = way;
    search->path_radius = astray + search->piece.outer;
    float rounding = sweep_slack(v3_max_component(v3_abs(search->target.position)));
    return aabb_inverse_transformed(aabb_expanded(bounds, search->piece.radius + rounding), &search->target);
}

static void search_with_piece(thud_simd simd, ToiSearch *search, const Shape *shape, const Transform *transform,
                              uint32_t part) {
    const Convex *piece = &search->piece;
    const Shape *target = search->a->start.shape;
    search->piece = convex_from_shape(shape, transform, v3_splat(0));
    search->part = part;
    cut_into_chords(search, v3_length(piece->centre) + piece->outer - piece->radius,
                    usable_depth(search, piece->inner));
    Aabb bounds = swept_piece_bounds(search);
    switch (shape_category(target)) {
    case SHAPE_CONVEX:
        impact_with_solid(search, target, &search->target, NO_INDEX);
        break;
    case SHAPE_COMPOUND:
        compound_visit(shape_compound(target), bounds, impact_with_part, search);
        break;
    case SHAPE_TRIANGLES:
        mesh_visit(simd, shape_mesh(target), bounds, impact_with_triangles, search);
        break;
    case SHAPE_PLANE:
        impact_with_plane(search);
        break;
    case SHAPE_INVALID:
        break;
    }
}

// From the search's coordinates, in which a stands still.
static TimeOfImpact impact_in_world(const ToiSearch *search) {
    TimeOfImpact impact = search->best;
    Quat rotation = quat_from_rotation_vector(v3_scale(search->a->rotation, impact.fraction));
    Vec3 arm = v3_sub(impact.point, pivot_of_target(search));
    Vec3 moved = v3_add_scaled(v3_sub(quat_rotate(rotation, arm), arm), search->a->translation, impact.fraction);
    impact.point = v3_add(search->b->start.transform->position, v3_add(search->b->pivot, v3_add(impact.point, moved)));
    impact.normal = quat_rotate(rotation, impact.normal);
    return impact;
}

bool shape_time_of_impact(thud_simd simd, const ShapeMotion *a, const ShapeMotion *b, float depth, float limit,
                          TimeOfImpact *impact) {
    ToiSearch search;
    Transform mover = *b->start.transform;
    search.a = a;
    search.b = b;
    search.target = *a->start.transform;
    search.target.position = v3_sub(v3_sub(search.target.position, mover.position), b->pivot);
    mover.position = v3_negate(b->pivot);
    search.depth = depth;
    search.chords = 0;
    search.found = false;
    search.best.fraction = min_f(limit, 1);
    if (shape_is_convex(b->start.shape)) {
        search_with_piece(simd, &search, b->start.shape, &mover, NO_INDEX);
    } else {
        const Compound *compound = shape_compound(b->start.shape);
        for (uint32_t i = 0; i < compound->count; i++) {
            Transform transform = part_transform(&compound->parts[i], &mover);
            search_with_piece(simd, &search, &compound->parts[i].shape, &transform, i);
        }
    }
    if (search.found) *impact = impact_in_world(&search);
    return search.found;
}
