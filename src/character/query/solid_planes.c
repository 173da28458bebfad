#include "character/query/solid_planes.h"

// Radians: turning by this again and again never comes back to the same heading.
static const float GOLDEN_ANGLE = 2.39996323F;
// A normal with less than this along a cylinder's axis belongs to its side.
static const float MIN_RIM_COSINE = 0.01F;

Vec3 escape_direction(uint32_t body) {
    float heading = GOLDEN_ANGLE * (float)(body % 1024);
    return v3(thud_cos(heading), 0, thud_sin(heading));
}

static ContactPlane plane_from_half_space(const Convex *surface, const UprightCapsule *capsule) {
    Vec3 normal = surface->axes.y, end = v3_add(capsule->low, v3(0, normal.y < 0 ? capsule->length : 0, 0));
    float distance = v3_dot(normal, v3_sub(end, surface->position));
    return (ContactPlane){
        .normal = normal, .separation = distance - capsule->radius, .point = v3_add_scaled(end, normal, -distance)};
}

static bool is_upright(const NearbySolid *character) {
    Vec3 axis = v3_sub(character->ends[1], character->ends[0]);
    return axis.x == 0 && axis.z == 0 && axis.y >= 0;
}

static ContactPlane plane_from_character(const NearbySolid *other, const UprightCapsule *capsule, uint32_t self) {
    float bottom = other->ends[0].y, top = other->ends[1].y;
    Vec3 on_other = v3(other->ends[0].x, clamp_f(capsule->low.y + capsule->length / 2, bottom, top), other->ends[0].z);
    Vec3 on_self =
        v3(capsule->low.x, clamp_f(on_other.y, capsule->low.y, capsule->low.y + capsule->length), capsule->low.z);
    Vec3 away = v3_sub(on_self, on_other), normal = v3_normalize(away);
    if (v3_is_zero(normal)) normal = escape_direction(self);
    return (ContactPlane){.normal = normal,
                          .separation = v3_length(away) - other->convex.radius - capsule->radius,
                          .point = v3_add_scaled(on_other, normal, other->convex.radius)};
}

static bool plane_from_convex(const Convex *convex, const UprightCapsule *capsule, float reach, ContactPlane *plane) {
    Vec3 ends[2] = {capsule->low, v3_add(capsule->low, v3(0, capsule->length, 0))};
    Convex probe = convex_from_corners(ends, capsule->length > 0 ? 2 : 1, capsule->radius);
    Separation found;
    if (!convex_separation(convex, &probe, reach + FLUSH_HEIGHT, &found)) return false;
    *plane = (ContactPlane){.normal = found.normal, .separation = found.distance, .point = found.on_a};
    return true;
}

// A cylinder's rim is an edge, and its cap the face there.
static Vec3 face_of_round(const Convex *convex, Vec3 normal) {
    float along = convex_is_cylinder(convex) ? v3_dot(normal, convex->axes.y) : 0;
    return fabsf(along) > MIN_RIM_COSINE ? v3_scale(convex->axes.y, copysignf(1, along)) : normal;
}

bool plane_from_solid(const CollisionQuery *query, const NearbySolid *solid, const UprightCapsule *capsule, float reach,
                      ContactPlane *plane) {
    if (solid->kind == SOLID_POLYHEDRON) reach = -capsule->radius;
    Aabb box = upright_bounds(capsule, reach + FLUSH_HEIGHT);
    if (!aabb_overlaps(&solid->box, &box)) return false;
    if (solid->kind == SOLID_PLANE)
        *plane = plane_from_half_space(&solid->convex, capsule);
    else if (solid->kind == SOLID_CHARACTER && is_upright(solid))
        *plane = plane_from_character(solid, capsule, query->self->body);
    else if (!plane_from_convex(&solid->convex, capsule, reach, plane))
        return false;
    plane->face = solid->kind == SOLID_ROUND ? face_of_round(&solid->convex, plane->normal) : plane->normal;
    plane->body = solid->body;
    plane->feature = solid->feature;
    return plane->separation <= reach;
}
