// Decides which impacts and approaches count, and keeps the best.
#include "collision/mesh_cast.h"
#include "math/double_vector.h"

// The sine of the shallowest angle at which a short sweep is heading into a surface, rather than along it.
static const float MIN_CLOSING = 1e-4F;
// The cosine of the angle within which a normal is a triangle's own.
static const float SAME_AS_FACE = 0.999999F;

// The cosine of 45 degrees, within which the way out of an overlap tells which side of a triangle the probe is on.
static const float CLEAR_LEAN = 0.7F;
// Of the probe's inner radius: an overlap that is no deeper is shallow.
static const float SHALLOW_FRACTION = 0.25F;

static bool heads_into(const Sweep *sweep, Vec3 normal) {
    float closing = -v3_dot(normal, sweep->direction);
    return closing > MIN_CLOSING || closing * sweep->length > sweep_slack(0);
}

void probe_offer_impact(Probe *probe, const Impact *impact, uint32_t feature) {
    const Sweep *sweep = probe->sweep;
    if (impact->gap < sweep->skin && sweep->pass_starts && !heads_into(sweep, impact->normal)) return;
    if (impact->distance > probe->limit) return;
    if (probe->found && impact->distance == probe->limit && impact->gap >= probe->gap) return;
    probe->found = true;
    probe->limit = impact->distance;
    probe->gap = impact->gap;
    probe->hit = (Hit){impact->point, impact->normal, impact->distance, feature, impact->gap < 0, v3_splat(0)};
}

void probe_offer_nearest(Probe *probe, Vec3 point, Vec3 normal, float distance, uint32_t feature) {
    if (distance > probe->limit || (probe->found && distance == probe->limit)) return;
    probe->found = true;
    probe->limit = distance;
    probe->hit = (Hit){point, normal, distance, feature, distance < 0, v3_splat(0)};
}

// `sides` holds EDGE_CONVEX_FRONT, EDGE_CONVEX_BACK or both.
static bool point_is_on_active_edge(const ProbeTriangle *triangle, Vec3 point, uint32_t sides) {
    for (uint32_t k = 0; k < 3; k++) {
        if (!(triangle->edges >> 2 * k & sides)) continue;
        Vec3 edge = v3_sub(triangle->corners[(k + 1) % 3], triangle->corners[k]);
        float width = 4 * sweep_slack(v3_max_component(v3_abs(triangle->corners[k])) + v3_max_component(v3_abs(edge)));
        if (v3_length_squared(v3_cross(edge, v3_sub(point, triangle->corners[k]))) <=
            width * width * v3_length_squared(edge))
            return true;
    }
    return false;
}

// Whether a contact's normal leans over an edge that is not there, since the surface goes on past it. Writes the
// face's normal on the side of the contact. `centre` is the probe's, which tells the side where the lean is under
// `clear_lean`.
static bool leans_over_internal_edge(const ProbeTriangle *triangle, const Impact *contact, Vec3 centre,
                                     float clear_lean, Vec3 *face) {
    *face = d3_rounded(d3_normalize(d3_area(triangle->corners)));
    float lean = v3_dot(*face, contact->normal);
    if (fabsf(lean) > SAME_AS_FACE || v3_is_zero(*face)) return false;
    bool clear = fabsf(lean) > clear_lean;
    bool front = (clear ? lean : v3_dot(*face, v3_sub(centre, triangle->corners[0]))) >= 0;
    if (!front) *face = v3_negate(*face);
    bool leans_front = fabsf(lean) > MIN_CLOSING ? lean > 0 : front;
    return !point_is_on_active_edge(triangle, contact->point,
                                    leans_front != triangle->mirrored ? EDGE_CONVEX_FRONT : EDGE_CONVEX_BACK);
}

static float gap_over_face(const Probe *probe, const ProbeTriangle *triangle, Vec3 face) {
    return v3_dot(face, v3_sub(convex_support(&probe->convex, v3_negate(face)), triangle->corners[0]));
}

void probe_offer_triangle_impact(Probe *probe, Impact impact, const ProbeTriangle *triangle) {
    const Sweep *sweep = probe->sweep;
    Vec3 face, translation = v3_scale(sweep->direction, impact.distance);
    // The way out of a triangle that cuts into the core may lean to either side of it.
    float clear_lean = impact.gap < -probe->convex.radius ? CLEAR_LEAN : MIN_CLOSING;
    if (leans_over_internal_edge(triangle, &impact, v3_add(probe->centre, translation), clear_lean, &face)) {
        bool at_start = impact.gap < sweep->skin;
        if ((!at_start || sweep->pass_starts) && !heads_into(sweep, face)) return;
        // Well below the face's plane, it has met a corner that other triangles make, and the normal is true.
        float sunk = sweep->skin - gap_over_face(probe, triangle, face) - v3_dot(face, translation);
        if (at_start || sunk < 4 * (sweep_slack(impact.distance) + probe->rounding)) impact.normal = face;
    }
    probe_offer_impact(probe, &impact, triangle->id);
}

void probe_sweep_triangle(Probe *probe, const ProbeTriangle *triangle) {
    Convex target = convex_from_corners(triangle->corners, 3, 0);
    Impact impact;
    if (probe_sweep_convex(probe, &target, &impact)) probe_offer_triangle_impact(probe, impact, triangle);
}

// How far the probe must move along a face's normal to be clear of that triangle, rather than of its whole plane.
static float depth_along_face(const Probe *probe, const ProbeTriangle *triangle, const Convex *target, Vec3 face) {
    float lift = -gap_over_face(probe, triangle, face);
    Convex lifted = probe->convex;
    lifted.position = v3_add_scaled(lifted.position, face, lift);
    lifted.centre = v3_add_scaled(lifted.centre, face, lift);
    Impact impact;
    if (lift <= 0 || !convex_sweep(target, &lifted, &(ConvexSweep){v3_negate(face), lift, 0, 0}, &impact)) return 0;
    return lift - impact.distance;
}

// The shortest way out of one triangle may lead straight into the next, so it is taken along the face, to whichever
// side is nearer. That could be far for a wall that only nicks the probe from below a floor, and is then no answer.
static void leave_by_face(const Probe *probe, const ProbeTriangle *triangle, const Convex *target, Vec3 face,
                          Separation *found) {
    float depth = depth_along_face(probe, triangle, target, face), shallow = SHALLOW_FRACTION * probe->convex.inner;
    float other = depth > shallow ? depth_along_face(probe, triangle, target, v3_negate(face)) : FLT_MAX;
    float least = min_f(depth, other);
    if (least > shallow && -found->distance < min_f(shallow, SHALLOW_FRACTION * least)) return;
    found->normal = other < depth ? v3_negate(face) : face;
    found->distance = min_f(-least, found->distance);
}

void probe_near_triangle(Probe *probe, const ProbeTriangle *triangle) {
    Convex target = convex_from_corners(triangle->corners, 3, 0);
    Separation found;
    Vec3 face;
    if (!convex_separation(&target, &probe->convex, max_f(probe->limit, -probe->convex.radius), &found)) return;
    if (found.distance <= -probe->convex.radius &&
        leans_over_internal_edge(triangle, &(Impact){found.on_a, found.normal, 0, 0}, probe->centre, CLEAR_LEAN, &face))
        leave_by_face(probe, triangle, &target, face, &found);
    probe_offer_nearest(probe, found.on_a, found.normal, found.distance, triangle->id);
}
