// Barriers from what is not a triangle.
#include "character/scenery.h"

// Radians: turning by this again and again never comes back to the same heading.
static const float GOLDEN_ANGLE = 2.39996323F;

Vec3 own_way_out(uint32_t body) {
    float heading = GOLDEN_ANGLE * (float)(body % 1024);
    return v3(thud_cos(heading), 0, thud_sin(heading));
}

static Barrier barrier_from_plane(const Convex *plane, const Upright *capsule) {
    Vec3 normal = plane->axes.y, end = v3_add(capsule->low, v3(0, normal.y < 0 ? capsule->length : 0, 0));
    float distance = v3_dot(normal, v3_sub(end, plane->position));
    return (Barrier){
        .normal = normal, .gap = distance - capsule->radius, .point = v3_add_scaled(end, normal, -distance)};
}

static Barrier barrier_from_character(const Convex *other, const Upright *capsule, uint32_t self) {
    float bottom = other->corners[0].y, top = other->corners[1].y;
    Vec3 on_other =
        v3(other->corners[0].x, clamp_f(capsule->low.y + capsule->length / 2, bottom, top), other->corners[0].z);
    Vec3 on_self =
        v3(capsule->low.x, clamp_f(on_other.y, capsule->low.y, capsule->low.y + capsule->length), capsule->low.z);
    Vec3 away = v3_sub(on_self, on_other), normal = v3_normalize(away);
    if (v3_is_zero(normal)) normal = own_way_out(self);
    return (Barrier){.normal = normal,
                     .gap = v3_length(away) - other->radius - capsule->radius,
                     .point = v3_add_scaled(on_other, normal, other->radius)};
}

static bool barrier_from_convex(const Convex *convex, const Upright *capsule, float reach, Barrier *barrier) {
    Vec3 ends[2] = {capsule->low, v3_add(capsule->low, v3(0, capsule->length, 0))};
    Convex probe = convex_from_corners(ends, capsule->length > 0 ? 2 : 1, capsule->radius);
    Separation found;
    if (!convex_separation(convex, &probe, reach + FLUSH_HEIGHT, &found)) return false;
    *barrier = (Barrier){.normal = found.normal, .gap = found.distance, .point = found.on_a};
    return true;
}

bool solid_barrier(const Scenery *scenery, const NearSolid *solid, const Upright *capsule, float reach,
                   Barrier *barrier) {
    if (solid->kind == SOLID_FACETED) reach = -capsule->radius;
    Aabb box = upright_bounds(capsule, reach + FLUSH_HEIGHT);
    if (!aabb_overlaps(&solid->box, &box)) return false;
    if (solid->kind == SOLID_PLANE)
        *barrier = barrier_from_plane(&solid->convex, capsule);
    else if (solid->kind == SOLID_CHARACTER)
        *barrier = barrier_from_character(&solid->convex, capsule, scenery->self->body);
    else if (!barrier_from_convex(&solid->convex, capsule, reach, barrier))
        return false;
    barrier->face = barrier->normal;
    barrier->body = solid->body;
    barrier->feature = solid->feature;
    return barrier->gap <= reach;
}
