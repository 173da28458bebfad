// Rays side by side, one in each lane. These give the bits of their counterparts for a single ray.
#ifndef COLLISION_RAY_LANES_WIDE_H
#define COLLISION_RAY_LANES_WIDE_H

#include "collision/ray_triangle.wide.h"
#include "simd/axes.wide.h"

typedef struct RayLanes {
    Wide3 origin, direction;
    Wide length;
} RayLanes;

ALWAYS_INLINE RayLanes gather_rays(const float *const *rays) {
    Wide4 tail = w_gather4(rays, offsetof(thud_ray, direction) / sizeof(float));
    return (RayLanes){w3_of(w_gather4(rays, 0)), w3_of(tail), tail.w};
}

ALWAYS_INLINE Wide3 lanes_rotated(Quat rotation, Wide3 v) {
    return wq_rotate(w4_of(w3_splat(quat_vector(rotation)), w_splat(rotation.w)), v);
}

ALWAYS_INLINE Wide3 lanes_unscaled(Vec3 scale, Wide3 v) {
    return (Wide3){w_div(v.x, w_splat(scale.x)), w_div(v.y, w_splat(scale.y)), w_div(v.z, w_splat(scale.z))};
}

ALWAYS_INLINE RayLanes lanes_in_mesh(const Transform *transform, bool only_moved, RayLanes rays) {
    rays.origin = w3_sub(rays.origin, w3_splat(transform->position));
    if (only_moved) return rays;
    Quat back = quat_inverse(transform->rotation);
    rays.origin = lanes_unscaled(transform->scale, lanes_rotated(back, rays.origin));
    rays.direction = lanes_unscaled(transform->scale, lanes_rotated(back, rays.direction));
    return rays;
}

// The axis that each ray runs along most, which shearing makes z.
typedef struct MajorAxes {
    Mask is_z, else_y;
} MajorAxes;

ALWAYS_INLINE MajorAxes major_axes(Wide3 direction) {
    Wide3 size = w3_abs(direction);
    return (MajorAxes){w_greater(size.z, w_max(size.x, size.y)), w_greater(size.y, size.x)};
}

ALWAYS_INLINE Wide3 major_axis_last(MajorAxes axes, Wide3 v) {
    return w3_select(axes.is_z, v, w3_select(axes.else_y, (Wide3){v.z, v.x, v.y}, (Wide3){v.y, v.z, v.x}));
}

// Also gives the distance along each ray for a unit of its major axis.
ALWAYS_INLINE Shear shear_lanes(const RayLanes *rays, MajorAxes axes, Wide *rate) {
    Wide3 direction = major_axis_last(axes, rays->direction);
    Wide least = w_select(w_less(direction.z, w_zero()), w_splat(-LEAST_DIRECTION), w_splat(LEAST_DIRECTION));
    *rate = w_div(w_splat(1), w_add(direction.z, least));
    return (Shear){major_axis_last(axes, rays->origin), w_mul(direction.x, *rate), w_mul(direction.y, *rate)};
}

#endif
