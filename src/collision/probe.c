// Decides which impacts and approaches count, and keeps the best.
#include "collision/mesh_cast.h"
#include "math/double_vector.h"

// The sine of the shallowest angle at which a short sweep is heading into a surface, rather than along it.
static const float MIN_CLOSING = 1e-4F;
// The cosine of the angle within which a normal is a triangle's own.
static const float SAME_AS_FACE = 0.999999F;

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

static bool point_is_on_active_edge(const ProbeTriangle *triangle, Vec3 point, uint32_t side) {
    for (uint32_t k = 0; k < 3; k++) {
        if (!(triangle->edges >> 2 * k & side)) continue;
        Vec3 edge = v3_sub(triangle->corners[(k + 1) % 3], triangle->corners[k]);
        float width = 4 * sweep_slack(v3_max_component(v3_abs(triangle->corners[k])) + v3_max_component(v3_abs(edge)));
        if (v3_length_squared(v3_cross(edge, v3_sub(point, triangle->corners[k]))) <=
            width * width * v3_length_squared(edge))
            return true;
    }
    return false;
}

// Whether a contact's normal leans over an edge that is not there, since the surface goes on past it. Writes the
// face's normal on the side of the contact. `centre` is the probe's.
static bool leans_over_internal_edge(const ProbeTriangle *triangle, Vec3 point, Vec3 normal, Vec3 centre, Vec3 *face) {
    *face = d3_rounded(d3_normalize(d3_area(triangle->corners)));
    float lean = v3_dot(*face, normal);
    if (fabsf(lean) > SAME_AS_FACE || v3_is_zero(*face)) return false;
    bool front = (fabsf(lean) > MIN_CLOSING ? lean : v3_dot(*face, v3_sub(centre, triangle->corners[0]))) >= 0;
    if (!front) *face = v3_negate(*face);
    return !point_is_on_active_edge(triangle, point,
                                    front != triangle->mirrored ? EDGE_CONVEX_FRONT : EDGE_CONVEX_BACK);
}

static float gap_over_face(const Probe *probe, const ProbeTriangle *triangle, Vec3 face) {
    return v3_dot(face, v3_sub(convex_support(&probe->convex, v3_negate(face)), triangle->corners[0]));
}

void probe_offer_triangle_impact(Probe *probe, Impact impact, const ProbeTriangle *triangle) {
    const Sweep *sweep = probe->sweep;
    Vec3 face, translation = v3_scale(sweep->direction, impact.distance);
    if (leans_over_internal_edge(triangle, impact.point, impact.normal, v3_add(probe->centre, translation), &face)) {
        bool at_start = impact.gap < sweep->skin;
        if ((!at_start || sweep->pass_starts) && !heads_into(sweep, face)) return;
        // Well below the face's plane, it has met a corner that other triangles make, and the normal is true.
        float sunk = sweep->skin - gap_over_face(probe, triangle, face) - v3_dot(face, translation);
        if (at_start || sunk < 4 * sweep_slack(impact.distance)) impact.normal = face;
    }
    probe_offer_impact(probe, &impact, triangle->id);
}

void probe_sweep_triangle(Probe *probe, const ProbeTriangle *triangle) {
    Convex target = convex_from_corners(triangle->corners, 3, 0);
    const Sweep *sweep = probe->sweep;
    Impact impact;
    if (convex_sweep(&target, &probe->convex, sweep->direction, probe_sweep_length(probe), sweep->skin, &impact))
        probe_offer_triangle_impact(probe, impact, triangle);
}

void probe_near_triangle(Probe *probe, const ProbeTriangle *triangle) {
    Convex target = convex_from_corners(triangle->corners, 3, 0);
    Separation found;
    Vec3 face;
    if (!convex_separation(&target, &probe->convex, max_f(probe->limit, -probe->convex.radius), &found)) return;
    // The shortest way out of one triangle may lead straight into the next.
    if (found.distance <= -probe->convex.radius &&
        leans_over_internal_edge(triangle, found.on_a, found.normal, probe->centre, &face)) {
        found.normal = face;
        found.distance = min_f(gap_over_face(probe, triangle, face), found.distance);
    }
    probe_offer_nearest(probe, found.on_a, found.normal, found.distance, triangle->id);
}
