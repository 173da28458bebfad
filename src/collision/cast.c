// Shape casts and closest points: takes compounds apart, and sends each convex piece to the search for its target.
#include "collision/mesh_cast.h"
#include "shapes/compound.h"

static void load_probe(Probe *probe, const Shape *shape, const Transform *transform) {
    probe->convex = convex_from_shape(shape, transform, probe->origin);
    Obb box = convex_core_box(&probe->convex);
    probe->centre = box.centre;
    // Never so much that a small shape could graze its way through a surface.
    probe->rounding = min_f(4 * FLT_EPSILON * v3_max_component(v3_abs(probe->origin)), probe->convex.inner / 8);
    probe->half_axes = mat3_stretched(box.axes, box.half);
}

// Where a better hit could lie, in the probe's coordinates.
static Aabb probe_reach(const Probe *probe) {
    const Mat3 *axes = &probe->half_axes;
    Vec3 half = v3_add(v3_add(v3_abs(axes->x), v3_abs(axes->y)), v3_abs(axes->z));
    Aabb box = aabb_expanded(aabb_from_centre(probe->centre, half), probe->convex.radius + THUD_MIN_SIZE);
    if (!probe->sweep) return aabb_expanded(box, clamp_f(probe->limit, 0, 2 * PLANE_REACH));
    return aabb_swept(aabb_expanded(box, probe->sweep->skin), v3_scale(probe->sweep->direction, probe->limit));
}

static void probe_convex(Probe *probe, const Shape *shape, const Transform *transform, uint32_t feature) {
    Convex target = convex_from_shape(shape, transform, probe->origin);
    const Sweep *sweep = probe->sweep;
    Separation found;
    Impact impact;
    if (!sweep && convex_separation(&target, &probe->convex, probe->limit, &found))
        probe_offer_nearest(probe, found.on_a, found.normal, found.distance, feature);
    if (sweep && probe_sweep_convex(probe, &target, &impact)) probe_offer_impact(probe, &impact, feature);
}

typedef struct PartProbe {
    Probe *probe;
    PlacedShape target;
} PartProbe;

static void probe_part(void *context, uint32_t index) {
    const PartProbe *search = context;
    const thud_part *part = &shape_compound(search->target.shape)->parts[index];
    Transform transform = part_transform(part, search->target.transform);
    probe_convex(search->probe, &part->shape, &transform, index);
}

static void probe_compound(Probe *probe, PlacedShape target) {
    Transform transform = *target.transform;
    transform.position = v3_sub(transform.position, probe->origin);
    compound_visit(shape_compound(target.shape), aabb_inverse_transformed(probe_reach(probe), &transform), probe_part,
                   &(PartProbe){probe, target});
}

static void probe_plane(Probe *probe, const Transform *transform) {
    Vec3 normal = plane_normal(transform), lowest = convex_support(&probe->convex, v3_negate(normal));
    float gap = v3_dot(normal, v3_add(lowest, v3_sub(probe->origin, transform->position)));
    const Sweep *sweep = probe->sweep;
    if (!sweep) {
        probe_offer_nearest(probe, v3_add_scaled(lowest, normal, -gap), normal, gap, NO_INDEX);
        return;
    }
    float clearance = gap - sweep->skin, closing = -v3_dot(normal, sweep->direction), distance = 0;
    float spare = clearance + (sweep_slack(v3_max_component(v3_abs(lowest))) + probe->rounding) / 2;
    if (spare > max_f(closing, 0) * sweep->length) return;
    if (spare > 0) distance = max_f(clearance / closing, 0);
    Vec3 point = v3_add_scaled(v3_add_scaled(lowest, sweep->direction, distance), normal, closing * distance - gap);
    probe_offer_impact(probe, &(Impact){point, normal, distance, spare > 0 ? sweep->skin : gap}, NO_INDEX);
}

static void probe_target(thud_simd simd, Probe *probe, PlacedShape target) {
    switch (shape_category(target.shape)) {
    case SHAPE_TRIANGLES:
        (probe->sweep ? DISPATCH(simd, mesh_sweep) : DISPATCH(simd, mesh_nearest))(target, probe);
        break;
    case SHAPE_COMPOUND:
        probe_compound(probe, target);
        break;
    case SHAPE_PLANE:
        probe_plane(probe, target.transform);
        break;
    case SHAPE_CONVEX:
        probe_convex(probe, target.shape, target.transform, NO_INDEX);
        break;
    case SHAPE_INVALID:
        break;
    }
}

static void start_probe(Probe *probe, Vec3 origin, const Sweep *sweep, float limit) {
    probe->origin = origin;
    probe->sweep = sweep;
    probe->limit = limit;
    probe->found = false;
}

static bool finish_probe(const Probe *probe, Hit *hit) {
    if (!probe->found) return false;
    *hit = probe->hit;
    hit->point = v3_add(probe->origin, probe->hit.point);
    return true;
}

static bool probe_with_shape(thud_simd simd, PlacedShape target, PlacedShape other, const Sweep *sweep, float limit,
                             Hit *hit) {
    Probe probe;
    start_probe(&probe, other.transform->position, sweep, limit);
    if (other.shape->kind != THUD_SHAPE_COMPOUND) {
        load_probe(&probe, other.shape, other.transform);
        probe_target(simd, &probe, target);
        return finish_probe(&probe, hit);
    }
    const Compound *compound = shape_compound(other.shape);
    for (uint32_t i = 0; i < compound->count; i++) {
        Transform part = part_transform(&compound->parts[i], other.transform);
        load_probe(&probe, &compound->parts[i].shape, &part);
        probe_target(simd, &probe, target);
    }
    return finish_probe(&probe, hit);
}

bool shape_sweep(thud_simd simd, PlacedShape target, const Sweep *sweep, Hit *hit) {
    return probe_with_shape(simd, target, sweep->mover, sweep, sweep->length, hit);
}

bool shape_nearest(thud_simd simd, PlacedShape target, PlacedShape other, float reach, Hit *hit) {
    return probe_with_shape(simd, target, other, NULL, reach, hit);
}

bool shape_closest_point(thud_simd simd, PlacedShape target, Vec3 point, float reach, Hit *hit) {
    Probe probe = {.convex = {.core = segment_core()}};
    start_probe(&probe, point, NULL, reach);
    probe_target(simd, &probe, target);
    return finish_probe(&probe, hit);
}
