// How much of a body is in water. The surface and the bed cut it exactly. Each side of a water box then takes off the
// fraction of the whole part that lies beyond it, so that boxes laid edge to edge add up to one.
#include "space/rules/filter.h"
#include "space/rules/volumes.h"
#include "world/forces/displacement.h"
#include "world/forces/forces.h"

// A body that meets more has the rest left out, those of highest index first.
enum { MAX_WATERS = 32 };

typedef struct Waters {
    const Space *space;
    uint32_t body, count;
    uint32_t found[MAX_WATERS + 1];
} Waters;

// A convex part, placed from the body's centre of mass.
typedef struct WetPart {
    const Shape *shape;
    Transform transform;
    Vec3 middle, half[3]; // of its own box
    Displacement whole;
} WetPart;

static bool list_waters(void *context, const uint32_t *bodies, uint32_t count) {
    Waters *waters = context;
    for (uint32_t i = 0; i < count; i++) {
        if (!(space_body(waters->space, bodies[i])->flags & BODY_WATER) || bodies[i] == waters->body ||
            !space_filter_allows(waters->space, bodies[i], waters->body))
            continue;
        uint32_t at = waters->count;
        for (; at > 0 && waters->found[at - 1] > bodies[i]; at--) waters->found[at] = waters->found[at - 1];
        waters->found[at] = bodies[i];
        waters->count = min_u32(waters->count + 1, MAX_WATERS);
    }
    return true;
}

static WetPart wet_part(const Shape *shape, Transform transform) {
    Aabb box = shape->geometry ? shape->geometry->bounds : aabb_from_centre(v3_splat(0), v3_scale(shape->size, 0.5F));
    Mat3 edges = mat3_stretched(scaled_axes(&transform), aabb_half(box));
    return (WetPart){shape,
                     transform,
                     transform_point(&transform, aabb_centre(box)),
                     {edges.x, edges.y, edges.z},
                     convex_volume_below(shape, &transform, v3(0, 1, 0), PLANE_REACH * PLANE_REACH)};
}

static float part_reach(const WetPart *part, Vec3 axis) {
    return fabsf(v3_dot(part->half[0], axis)) + fabsf(v3_dot(part->half[1], axis)) + fabsf(v3_dot(part->half[2], axis));
}

static Displacement part_below(const WetPart *part, Vec3 axis, float height) {
    float above = height - v3_dot(part->middle, axis), reach = part_reach(part, axis);
    if (fabsf(above) >= reach) return above > 0 ? part->whole : (Displacement){0};
    return convex_volume_below(part->shape, &part->transform, axis, height);
}

static Displacement part_between(const WetPart *part, const WaterBounds *water, uint32_t axis) {
    Displacement high = part_below(part, water->axes[axis], water->high[axis]);
    Displacement low = part_below(part, water->axes[axis], water->low[axis]);
    return (Displacement){high.volume - low.volume, v3_sub(high.moment, low.moment)};
}

static void add_second_moment(Symmetric *sum, Vec3 v, float weight) {
    *sum = (Symmetric){sum->xx + weight * v.x * v.x, sum->yy + weight * v.y * v.y, sum->zz + weight * v.z * v.z,
                       sum->xy + weight * v.x * v.y, sum->xz + weight * v.x * v.z, sum->yz + weight * v.y * v.z};
}

// The waterplane is only for damping, so that of a box of the same volume and height will do.
static void add_waterplane(Immersion *sum, const WetPart *part, const WaterBounds *water, float density) {
    Vec3 normal = water->axes[0];
    float reach = part_reach(part, normal);
    if (fabsf(water->high[0] - v3_dot(part->middle, normal)) > reach) return;
    float weight = density * part->whole.volume / (2 * reach);
    sum->waterplane += weight;
    add_second_moment(&sum->tilt, v3_cross(part->middle, normal), weight);
    for (uint32_t i = 0; i < 3; i++) add_second_moment(&sum->tilt, v3_cross(part->half[i], normal), weight / 3);
}

typedef struct WetShare {
    Displacement under; // between the surface and the bed
    float fraction;     // of that, within the sides
    Vec3 shift;         // of the centroid, by the sides
} WetShare;

static WetShare wet_share(const WetPart *part, const WaterBounds *water) {
    WetShare share = {part_between(part, water, 0), 1, {0, 0, 0}};
    Vec3 centroid = v3_scale(part->whole.moment, 1 / part->whole.volume);
    for (uint32_t axis = 1; axis < 3 && share.under.volume > 0; axis++) {
        Displacement within = part_between(part, water, axis);
        if (!(within.volume > 0)) return (WetShare){0};
        share.fraction *= within.volume / part->whole.volume;
        share.shift = v3_add(share.shift, v3_sub(v3_scale(within.moment, 1 / within.volume), centroid));
    }
    return share.under.volume > 0 ? share : (WetShare){0};
}

static void immerse_part(Immersion *sum, const WetPart *part, const Waters *waters, const WaterBounds *bounds) {
    WetShare shares[MAX_WATERS];
    float total = 0, deepest = 0;
    if (!(part->whole.volume > 0)) return;
    sum->whole += part->whole.volume;
    for (uint32_t i = 0; i < waters->count; i++) {
        shares[i] = wet_share(part, &bounds[i]);
        total += shares[i].under.volume * shares[i].fraction;
        if (waters->count > 1 && shares[i].fraction > 0)
            deepest = max_f(deepest, part_below(part, bounds[i].axes[0], bounds[i].high[0]).volume);
    }
    // Where waters overlap, they don't count twice.
    float overlap = waters->count > 1 && total > deepest ? deepest / total : 1;
    for (uint32_t i = 0; i < waters->count; i++) {
        const Volume *water = space_volume(waters->space, waters->found[i]);
        float fraction = shares[i].fraction * overlap, mass = water->density * fraction * shares[i].under.volume;
        if (!(mass > 0)) continue;
        sum->volume += fraction * shares[i].under.volume;
        sum->mass += mass;
        sum->moment = v3_add_scaled(sum->moment, shares[i].under.moment, water->density * fraction);
        sum->moment = v3_add_scaled(sum->moment, shares[i].shift, mass);
        sum->flow = v3_add_scaled(sum->flow, water->flow, mass);
        sum->normal = v3_add_scaled(sum->normal, bounds[i].axes[0], mass);
        sum->drag += water->drag * mass;
        add_waterplane(sum, part, &bounds[i], water->density * fraction);
    }
}

bool find_immersion(const Space *space, uint32_t index, Vec3 gravity, Immersion *immersion) {
    const Body *body = space_body(space, index);
    Waters waters = {.space = space, .body = index};
    space_visit_box(space, IN_SENSORS, body->bounds, list_waters, &waters);
    if (!waters.count) return false;
    WaterBounds bounds[MAX_WATERS];
    for (uint32_t i = 0; i < waters.count; i++)
        bounds[i] = water_bounds_from(space_body(space, waters.found[i]), body->centre, gravity);
    Transform transform = body->transform;
    transform.position = v3_negate(quat_rotate(transform.rotation, body->local_centre));
    const Compound *compound = body->shape.kind == THUD_SHAPE_COMPOUND ? shape_compound(&body->shape) : NULL;
    *immersion = (Immersion){0};
    for (uint32_t i = 0; i < (compound ? compound->count : 1); i++) {
        WetPart part = compound ? wet_part(&compound->parts[i].shape, part_transform(&compound->parts[i], &transform))
                                : wet_part(&body->shape, transform);
        immerse_part(immersion, &part, &waters, bounds);
    }
    if (!(immersion->mass > FLT_MIN)) return false;
    immersion->flow = v3_scale(immersion->flow, 1 / immersion->mass);
    immersion->normal = v3_normalize(v3_scale(immersion->normal, 1 / immersion->mass));
    immersion->drag /= immersion->mass;
    return true;
}

float submerged_fraction(const Space *space, const Step *step, uint32_t index) {
    const Body *body = space_body(space, index);
    Immersion immersion;
    return find_immersion(space, index, space_gravity_at(space, step, index, body->centre), &immersion)
               ? min_f(immersion.volume / immersion.whole, 1)
               : 0;
}
