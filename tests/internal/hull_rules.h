// What must hold of any hull, shared by the tests and the fuzzer.
#ifndef INTERNAL_HULL_RULES_H
#define INTERNAL_HULL_RULES_H

#include "geometry/hull.h"

static inline double height_over_face(const Hull *hull, const HullFace *face, Vec3 point) {
    Vec3 base = hull->vertices[hull->loops[face->first]], n = face->normal;
    return (double)n.x * ((double)point.x - (double)base.x) + (double)n.y * ((double)point.y - (double)base.y) +
           (double)n.z * ((double)point.z - (double)base.z);
}

static inline bool face_has_edge(const Hull *hull, uint32_t face, uint32_t from, uint32_t to) {
    const uint32_t *loop = hull->loops + hull->faces[face].first, count = hull->faces[face].count;
    for (uint32_t i = 0; i < count; i++)
        if (loop[i] == from && loop[(i + 1) % count] == to) return true;
    return false;
}

// Gives the rule that is broken, or NULL. Every `stride`th point is tried against every face.
static inline const char *broken_hull_rule(const Hull *hull, const Vec3 *points, size_t count, size_t stride) {
    Aabb bounds = hull->geometry.bounds;
    float slack = 2e-4F * v3_length(v3_sub(bounds.max, bounds.min)) +
                  32 * FLT_EPSILON * v3_largest(v3_max(v3_abs(bounds.min), v3_abs(bounds.max)));
    if (hull->vertex_count + hull->face_count != hull->edge_count + 2) return "it is not a closed surface";
    if (!(hull->moments.volume > 0)) return "it has no volume";
    for (const HullEdge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++)
        if (!face_has_edge(hull, edge->left, edge->from, edge->to) ||
            !face_has_edge(hull, edge->right, edge->to, edge->from))
            return "an edge is not in its faces";
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        if (face->count < 3 || !(fabsf(v3_length(face->normal) - 1) < 1e-5F)) return "a face has no plane";
        for (uint32_t i = 0; i < face->count; i++)
            if (fabs(height_over_face(hull, face, hull->vertices[hull->loops[face->first + i]])) > (double)slack)
                return "a face is not flat";
        for (size_t i = 0; i < count; i += stride)
            if (height_over_face(hull, face, points[i]) > (double)slack) return "a point is outside";
    }
    return NULL;
}

#endif
