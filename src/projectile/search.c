#include "projectile/search.h"
#include "collision/convex.h"
#include "shapes/mesh/layout.h"
#include "space/rules/filter.h"

enum { FLIGHT_TREES = IN_STATIC | IN_KINEMATIC | IN_DYNAMIC | IN_CHARACTERS };

// The cosine of about two degrees: two normals of one body that are nearer than this stand for one surface.
static const float SAME_SURFACE = 0.9995F;
// The cosine within which a normal is a triangle's own, but for rounding.
static const float SAME_FACE = 0.9999995F;

typedef struct FlightSearch {
    const Flight *flight;
    RelativeSweep cast;
    float length;
    FlightHit *best;
} FlightSearch;

static PlacedShape flight_placed(const Flight *flight) {
    return (PlacedShape){&flight->body->shape, &flight->transform};
}

static bool flight_collides_with(const Flight *flight, uint32_t index) {
    const Space *space = flight->motion->space;
    return index != flight->ignored && space_bodies_collide(space, flight->state->body, index) &&
           space_handle(space, index).id != flight->state->owner.id;
}

static bool nearest_now(const Flight *flight, uint32_t index, float reach, Hit *hit) {
    const Body *body = space_body(flight->motion->space, index);
    Transform pose = body_pose_at(flight->motion, body, flight->time);
    return shape_nearest(flight->motion->space->simd, (PlacedShape){&body->shape, &pose}, flight_placed(flight), reach,
                         hit);
}

uint32_t flight_find_contact(const Flight *flight, uint32_t body, Vec3 normal) {
    for (uint32_t i = 0; i < flight->contact_count; i++)
        if (flight->contacts[i].body == body && v3_dot(flight->contacts[i].normal, normal) > SAME_SURFACE) return i;
    return NO_INDEX;
}

// A sweep that starts in a body says nothing of how deep. The deepest overlap comes first, unless it is known already.
static void measure_overlap(const Flight *flight, FlightHit *found) {
    Hit deepest;
    found->separation = 0;
    if (!nearest_now(flight, found->body, flight->skin, &deepest)) return;
    bool same = v3_dot(deepest.normal, found->hit.normal) > SAME_SURFACE;
    if (!same && flight_find_contact(flight, found->body, deepest.normal) != NO_INDEX) return;
    found->hit = deepest;
    found->separation = deepest.distance;
}

// Where flat faces meet, a sweep gives any one of their common points. The one nearest the projectile's centre spins a
// body no more than it should, and carries the projectile truly on a turntable.
void flight_centre_hit(const Flight *flight, FlightHit *found) {
    const Body *body = space_body(flight->motion->space, found->body);
    if (flight->body->shape.kind == THUD_SHAPE_SPHERE) return;
    thud_simd simd = flight->motion->space->simd;
    Transform pose = body_pose_at(flight->motion, body, flight->time);
    Vec3 normal = found->hit.normal;
    Vec3 centre =
        v3_add(flight->transform.position, quat_rotate(flight->transform.rotation, flight->body->local_centre));
    Vec3 foot = v3_add_scaled(centre, normal, flight->skin - v3_dot(v3_sub(centre, found->hit.point), normal));
    Hit theirs, own;
    if (!shape_closest_point(simd, (PlacedShape){&body->shape, &pose}, foot, v3_length(v3_sub(foot, found->hit.point)),
                             &theirs) ||
        fabsf(v3_dot(v3_sub(theirs.point, found->hit.point), normal)) > flight->skin ||
        !shape_closest_point(simd, flight_placed(flight), theirs.point, max_f(found->separation, 0) + flight->skin,
                             &own))
        return;
    found->hit.point = theirs.point;
    found->hit.feature = theirs.feature;
}

static float sweep_candidate(void *context, uint32_t index, float length) {
    FlightSearch *search = context;
    const StepMotion *motion = search->flight->motion;
    FlightHit *best = search->best;
    Hit hit;
    if (!flight_collides_with(search->flight, index) ||
        !relative_sweep_hits(motion, &search->cast, space_body(motion->space, index), &hit))
        return length;
    if (hit.distance > best->fraction || (hit.distance == best->fraction && index > best->body)) return length;
    *best = (FlightHit){index, hit, hit.distance, search->flight->skin};
    return min_f(length, hit.distance * search->length + search->flight->skin);
}

bool flight_sweep(const Flight *flight, Vec3 translation, float end, FlightHit *found) {
    RelativeSweep cast = {flight_placed(flight), translation, flight->time, end, flight->skin, true};
    FlightSearch search = {flight, cast, v3_length(translation), found};
    Path path = {v3_add(flight->transform.position, aabb_centre(flight->extent)),
                 v3_normalize_or(translation, v3(0, -1, 0)),
                 v3_add(aabb_half(flight->extent), v3_splat(2 * flight->skin)), search.length};
    found->body = NO_INDEX;
    found->fraction = 1;
    space_visit_path(flight->motion->space, FLIGHT_TREES, &path, sweep_candidate, &search);
    if (found->body == NO_INDEX) return false;
    if (found->fraction == 0) measure_overlap(flight, found);
    return true;
}

static bool overlap_candidates(void *context, const uint32_t *bodies, uint32_t count) {
    FlightSearch *search = context;
    FlightHit *best = search->best;
    for (uint32_t i = 0; i < count; i++) {
        Hit hit;
        if (!flight_collides_with(search->flight, bodies[i]) || !nearest_now(search->flight, bodies[i], 0, &hit))
            continue;
        if (hit.distance < best->separation || (hit.distance == best->separation && bodies[i] < best->body))
            *best = (FlightHit){bodies[i], hit, 0, hit.distance};
    }
    return true;
}

bool flight_overlap(const Flight *flight, FlightHit *found) {
    FlightSearch search = {.flight = flight, .best = found};
    // Less deep than a skin is rounding, in one that was put exactly on a surface.
    *found = (FlightHit){.body = NO_INDEX, .separation = -flight->skin};
    Aabb box = shape_bounds(&flight->body->shape, &flight->transform);
    space_visit_box(flight->motion->space, FLIGHT_TREES, box, overlap_candidates, &search);
    return found->body != NO_INDEX;
}

// From the projectile's origin. Gives false unless it is a triangle of the level, and the projectile is convex.
static bool recall_triangle(const Flight *flight, const Body *target, uint32_t id, Vec3 corners[3]) {
    if (target->type != THUD_STATIC || !shape_is_convex(&flight->body->shape)) return false;
    if (!shape_has_triangles(&target->shape) || id >= shape_mesh(&target->shape)->count) return false;
    Transform transform = target->transform;
    transform.position = v3_sub(transform.position, flight->transform.position);
    mesh_triangle_corners(shape_mesh(&target->shape), id, corners);
    bool plain = transform_is_translation(&transform);
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = plain ? v3_add(transform.position, corners[k]) : transform_point(&transform, corners[k]);
    return true;
}

// From its origin, against a unit normal.
static Vec3 lowest_point(const Flight *flight, Vec3 normal) {
    const Shape *shape = &flight->body->shape;
    if (shape->kind == THUD_SHAPE_SPHERE && scale_is_uniform(flight->transform.scale))
        return v3_scale(normal, -shape->size.x / 2 * fabsf(flight->transform.scale.x));
    Convex own = convex_from_shape(shape, &flight->transform, flight->transform.position);
    return convex_support(&own, v3_negate(normal));
}

// What slides over a level is mostly still above the same triangle, which spares a search of the mesh.
static bool probe_triangle(const Flight *flight, const Vec3 corners[3], uint32_t id, Vec3 normal, FlightHit *found) {
    Vec3 edges[3];
    for (uint32_t k = 0; k < 3; k++) edges[k] = v3_sub(corners[(k + 1) % 3], corners[k]);
    Vec3 area = v3_cross(edges[0], edges[1]);
    if (fabsf(v3_dot(v3_normalize(area), normal)) < SAME_FACE) return false;

    Vec3 lowest = lowest_point(flight, normal);
    for (uint32_t k = 0; k < 3; k++)
        if (v3_dot(v3_cross(edges[k], v3_sub(lowest, corners[k])), area) < 0) return false;
    found->separation = v3_dot(v3_sub(lowest, corners[0]), area) / v3_dot(normal, area);
    Vec3 point = v3_add(flight->transform.position, v3_add_scaled(lowest, normal, -found->separation));
    found->hit = (Hit){point, normal, found->separation, id, false, v3_splat(0)};
    return found->separation > 0 && found->separation <= FLIGHT_TOUCH_SKINS * flight->skin;
}

// In a shallow valley, a sweep towards one side can find the other. Forgetting the first, it would rock between them.
static void prefer_triangle(const Flight *flight, const Vec3 corners[3], uint32_t id, Vec3 normal, FlightHit *found) {
    Convex triangle = convex_from_corners(corners, 3, 0);
    Convex own = convex_from_shape(&flight->body->shape, &flight->transform, flight->transform.position);
    Separation apart;
    float reach = FLIGHT_TOUCH_SKINS * flight->skin;
    if (!convex_separation(&triangle, &own, reach, &apart)) return;
    float separation =
        v3_dot(v3_sub(convex_support(&own, v3_negate(normal)), convex_support(&triangle, normal)), normal);
    // Over a ridge, the other side is the further one.
    bool lies_on_it = separation > found->separation || v3_dot(apart.normal, normal) > SAME_SURFACE;
    if (separation <= 0 || !lies_on_it) return;
    found->separation = separation;
    found->hit = (Hit){v3_add(flight->transform.position, apart.on_a), normal, separation, id, false, v3_splat(0)};
}

bool flight_probe(const Flight *flight, uint32_t body, uint32_t feature, Vec3 normal, FlightHit *found) {
    if (!flight_collides_with(flight, body)) return false;
    const Body *target = space_body(flight->motion->space, body);
    *found = (FlightHit){.body = body};
    Vec3 corners[3];
    bool simple = recall_triangle(flight, target, feature, corners);
    if (simple && probe_triangle(flight, corners, feature, normal, found)) return true;
    Transform pose = body_pose_at(flight->motion, target, flight->time);
    Sweep sweep = {flight_placed(flight), v3_negate(normal), FLIGHT_TOUCH_SKINS * flight->skin, 0, true};
    if (!shape_sweep(flight->motion->space->simd, (PlacedShape){&target->shape, &pose}, &sweep, &found->hit))
        return false;
    found->separation = found->hit.distance * v3_dot(normal, found->hit.normal);
    if (found->hit.distance == 0) measure_overlap(flight, found);
    if (target->type != THUD_STATIC) flight_centre_hit(flight, found);
    if (simple && found->separation > 0 && v3_dot(found->hit.normal, normal) <= SAME_SURFACE)
        prefer_triangle(flight, corners, feature, normal, found);
    return true;
}

bool flight_overlaps_owner(const Flight *flight) {
    uint32_t owner = space_find(flight->motion->space, flight->state->owner);
    Hit hit;
    return owner != NO_INDEX && nearest_now(flight, owner, FLIGHT_TOUCH_SKINS * flight->skin, &hit);
}
