// Finds edges past which a flat surface goes on in triangles that don't share their ends: T-junctions, vertices that
// were nearly welded, and faces that overlap. It follows a line just outside the edge, from triangle to triangle.
#include "shapes/mesh/builder.h"

// Metres: a crack this narrow is closed. Beside a short edge it is a fraction of that edge's length instead.
static const float SEAM_WIDTH = 1e-3F, SEAM_FRACTION = 0.01F;
// The sine of one degree: triangles across a seam lie in one plane to within this.
static const float SEAM_FOLD = 0.0175F;
// Triangles that may be looked at for each one in the mesh, so that a heap of overlapping ones takes linear time.
enum { SEAM_TESTS_EACH = 24, SEAM_TESTS_FREE = 100000 };

typedef struct Seam {
    Vec3 start, along, normal; // `along` is of unit length
    float width, thickness;
    float at, covered; // metres along the line: where it is being probed, and how far triangles reach
    int64_t tests_left;
} Seam;

// How far along the line a triangle reaches, if it lies in the seam's plane and holds the probe.
static float seam_reach(const Seam *seam, const Vec3 corners[3]) {
    Vec3 area = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
    if (v3_length_squared(v3_cross(area, seam->normal)) >= SEAM_FOLD * SEAM_FOLD * v3_length_squared(area)) return 0;
    Vec3 normal = v3_normalize(area);
    float from = -FLT_MAX, to = FLT_MAX;
    for (int k = 0; k < 3; k++) {
        Vec3 inward = v3_cross(normal, v3_sub(corners[(k + 1) % 3], corners[k]));
        float inside = v3_dot(inward, v3_sub(seam->start, corners[k])), rate = v3_dot(inward, seam->along);
        if (rate > 0) from = max_f(from, -inside / rate);
        if (rate < 0) to = min_f(to, -inside / rate);
        if (rate == 0 && inside < 0) return 0;
    }
    float height = v3_dot(normal, v3_sub(seam->start, corners[0])), rise = v3_dot(normal, seam->along);
    if (from > seam->at + seam->width || fabsf(height + rise * seam->at) > seam->thickness) return 0;
    // One that is not quite level covers the line only until they part.
    return rise == 0 ? to : min_f(to, (copysignf(seam->thickness, rise) - height) / rise);
}

static bool extend_seam(void *context, const TriangleBlock *block) {
    Seam *seam = context;
    for (uint32_t slot = 0; slot < block->count; slot++) {
        Vec3 corners[3];
        corners_from_rows((const float *)block->corners + slot, BLOCK, corners);
        seam->covered = max_f(seam->covered, seam_reach(seam, corners));
    }
    seam->tests_left -= block->count;
    return seam->tests_left > 0;
}

static bool edge_is_seam(const Mesh *mesh, Seam *seam, Vec3 from, Vec3 to) {
    float length = v3_length(v3_sub(to, from));
    float rounding = 2 * FLT_EPSILON * v3_max_component(v3_max(v3_abs(from), v3_abs(to)));
    seam->along = v3_normalize(v3_sub(to, from));
    seam->width = max_f(min_f(SEAM_WIDTH, SEAM_FRACTION * length), 2 * rounding);
    seam->thickness = rounding + seam->width / 10;
    seam->start = v3_add_scaled(from, v3_cross(seam->along, seam->normal), seam->width);
    // The neighbour may narrow towards the edge's ends.
    float margin = min_f(4 * seam->width, length / 3);
    seam->at = margin;
    while (seam->tests_left-- > 0) {
        Aabb probe = aabb_from_centre(v3_add_scaled(seam->start, seam->along, seam->at), v3_splat(seam->thickness));
        seam->covered = 0;
        mesh_visit(mesh->geometry.simd, mesh, probe, extend_seam, seam);
        if (seam->covered <= 0 || seam->covered < seam->at - seam->width / 2) return false;
        seam->at = seam->covered + seam->width;
        if (seam->at >= length - margin) return true;
    }
    return false;
}

void mesh_close_seams(Mesh *mesh, const MeshBuilder *builder, const uint32_t *order) {
    Seam seam = {.tests_left = (int64_t)mesh->count * SEAM_TESTS_EACH + SEAM_TESTS_FREE};
    for (uint32_t id = 0; id < mesh->count; id++) {
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t edge = 3 * order[id] + k;
            if (!(builder->edge_flags.items[edge] & EDGE_MAY_BE_SEAM)) continue;
            seam.normal = builder->faces.items[order[id]];
            if (edge_is_seam(mesh, &seam, builder_point(builder, edge), builder_point(builder, corner_after(edge))))
                mesh->edges[id] &= (uint8_t) ~(EDGE_OPEN << 2 * k);
        }
    }
}
