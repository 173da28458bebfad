#include "space/rules/volumes.h"

#include "space/rules/filter.h"

const char *volume_needs(const Body *body, uint32_t flags) {
    thud_shape_kind kind = body->shape.kind;
    bool sphere = kind == THUD_SHAPE_SPHERE && scale_is_uniform(body->transform.scale);
    if (!(flags & (BODY_WATER | BODY_FIELD))) return NULL;
    if (!(body->flags & BODY_SENSOR)) return "a sensor";
    if ((flags & BODY_WATER) && kind != THUD_SHAPE_BOX && kind != THUD_SHAPE_PLANE && !sphere)
        return "a box, a plane or a sphere";
    return shape_has_triangles(&body->shape) ? "a shape with an inside, which a mesh or height field lacks" : NULL;
}

typedef struct VolumeSearch {
    const Space *space;
    const Step *step;
    uint32_t body;
    Vec3 point;
    uint32_t found;
    WaterSample water;
} VolumeSearch;

static bool volume_acts(const VolumeSearch *search, uint32_t index, uint32_t flag) {
    return (space_body(search->space, index)->flags & flag) && index != search->body &&
           (search->body == NO_INDEX || space_filter_allows(search->space, index, search->body));
}

static bool field_holds(const Space *space, const Body *sensor, Vec3 point) {
    Vec3 local = v3_abs(inverse_transform_point(&sensor->transform, point)), half = v3_scale(sensor->shape.size, 0.5F);
    if (sensor->shape.kind == THUD_SHAPE_BOX) return v3_max_component(v3_sub(local, half)) <= 0;
    if (sensor->shape.kind == THUD_SHAPE_SPHERE) return v3_length(local) <= half.x;
    Hit hit;
    return shape_closest_point(space->simd, body_placed_shape(sensor), point, 0, &hit);
}

static float field_size(const Body *sensor) {
    if (sensor->shape.kind == THUD_SHAPE_PLANE) return FLT_MAX;
    return v3_length(v3_mul(sensor->shape.size, sensor->transform.scale));
}

static bool field_outranks(const Space *space, uint32_t a, uint32_t b) {
    int32_t first = space_volume(space, a)->priority, second = space_volume(space, b)->priority;
    if (first != second) return first > second;
    float size_a = field_size(space_body(space, a)), size_b = field_size(space_body(space, b));
    return size_a != size_b ? size_a < size_b : a < b;
}

static bool keep_best_field(void *context, const uint32_t *bodies, uint32_t count) {
    VolumeSearch *search = context;
    for (uint32_t i = 0; i < count; i++)
        if (volume_acts(search, bodies[i], BODY_FIELD) &&
            (search->found == NO_INDEX || field_outranks(search->space, bodies[i], search->found)) &&
            field_holds(search->space, space_body(search->space, bodies[i]), search->point))
            search->found = bodies[i];
    return true;
}

bool space_field_at(const Space *space, uint32_t body, Vec3 point, Vec3 *gravity) {
    VolumeSearch search = {.space = space, .body = body, .point = point, .found = NO_INDEX};
    space_visit_box(space, IN_SENSORS, (Aabb){point, point}, keep_best_field, &search);
    if (search.found == NO_INDEX) return false;
    const Volume *field = space_volume(space, search.found);
    Vec3 inward = v3_normalize(v3_sub(space_body(space, search.found)->transform.position, point));
    *gravity = v3_add_scaled(field->gravity, inward, field->pull);
    return true;
}

WaterBounds water_bounds_from(const Body *water, Vec3 point, Vec3 gravity) {
    const Transform *transform = &water->transform;
    Vec3 to_origin = v3_sub(transform->position, point);
    Vec3 half = v3_scale(v3_abs(v3_mul(water->shape.size, transform->scale)), 0.5F);
    WaterBounds bounds = {.low = {-FLT_MAX, -FLT_MAX, -FLT_MAX}, .high = {FLT_MAX, FLT_MAX, FLT_MAX}};
    if (water->shape.kind != THUD_SHAPE_BOX) {
        bool plane = water->shape.kind == THUD_SHAPE_PLANE;
        bounds.axes[0] = plane ? plane_normal(transform) : v3_normalize_or(v3_negate(to_origin), v3(0, 1, 0));
        bounds.axes[1] = v3_perpendicular(bounds.axes[0]);
        bounds.axes[2] = v3_cross(bounds.axes[0], bounds.axes[1]);
        bounds.high[0] = v3_dot(to_origin, bounds.axes[0]) + (plane ? 0 : half.x);
        return bounds;
    }
    Mat3 turned = mat3_from_quat(transform->rotation);
    const Vec3 axes[3] = {turned.x, turned.y, turned.z};
    Vec3 weight = v3_abs(mat3_apply_transposed(&turned, gravity));
    uint32_t top = weight.y >= max_f(weight.x, weight.z) ? 1 : weight.z >= weight.x ? 2 : 0;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t axis = (top + i) % 3;
        bounds.axes[i] = v3_dot(axes[axis], gravity) > 0 ? v3_negate(axes[axis]) : axes[axis];
        bounds.low[i] = v3_dot(to_origin, bounds.axes[i]) - v3_axis(half, axis);
        bounds.high[i] = v3_dot(to_origin, bounds.axes[i]) + v3_axis(half, axis);
    }
    return bounds;
}

static bool keep_deepest_water(void *context, const uint32_t *bodies, uint32_t count) {
    VolumeSearch *search = context;
    const Space *space = search->space;
    for (uint32_t i = 0; i < count; i++) {
        if (!volume_acts(search, bodies[i], BODY_WATER)) continue;
        Vec3 gravity = space_gravity_at(space, search->step, search->body, search->point);
        WaterBounds bounds = water_bounds_from(space_body(space, bodies[i]), search->point, gravity);
        bool inside = true;
        for (uint32_t axis = 0; axis < 3; axis++) inside &= bounds.low[axis] <= 0 && bounds.high[axis] >= 0;
        float depth = bounds.high[0];
        if (!inside || depth < search->water.depth || (depth == search->water.depth && bodies[i] > search->found))
            continue;
        const Volume *water = space_volume(space, bodies[i]);
        search->found = bodies[i];
        search->water =
            (WaterSample){space_handle(space, bodies[i]), depth, bounds.axes[0], water->flow, water->density};
    }
    return true;
}

bool space_water_at(const Space *space, const Step *step, uint32_t body, Vec3 point, WaterSample *sample) {
    if (!space_has_volumes(space)) return false;
    VolumeSearch search = {.space = space, .step = step, .body = body, .point = point, .found = NO_INDEX};
    space_visit_box(space, IN_SENSORS, (Aabb){point, point}, keep_deepest_water, &search);
    if (search.found != NO_INDEX && sample) *sample = search.water;
    return search.found != NO_INDEX;
}
