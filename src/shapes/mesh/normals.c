// The smooth normal at each corner of a mesh.
#include "math/double_vector.h"
#include "shapes/mesh/builder.h"

// Radians: a normal this near its face's is the face's, to within what packing can hold.
static const float SAME_NORMAL = 1e-4F;

// No normal packs to this.
enum { NORMAL_UNKNOWN = 1 };

static void set_corner_normal(MeshBuilder *builder, uint32_t corner, Vec3 normal) {
    Vec3 off = v3_sub(normal, builder->faces.items[corner / 3]);
    bool flat = v3_is_zero(normal) || v3_length_squared(off) < SAME_NORMAL * SAME_NORMAL;
    builder->normals.items[corner] = flat ? FLAT_NORMAL : normal_pack(normal);
}

static void take_given_normals(MeshBuilder *builder) {
    for (uint32_t t = 0; t < builder->kept.count; t++) {
        Vec3 normals[3];
        float agreement = 0;
        for (uint32_t k = 0; k < 3; k++) {
            normals[k] = d3_rounded(
                d3_normalize(d3_of(builder->def->normals[given_vertex(builder->def, builder->kept.items[t], k)])));
            agreement += v3_dot(normals[k], builder->faces.items[t]);
        }
        for (uint32_t k = 0; k < 3; k++)
            set_corner_normal(builder, 3 * t + k, agreement < 0 ? v3_negate(normals[k]) : normals[k]);
    }
}

// Adds the corners that are met on the way round a vertex, setting out across `edge`, up to the first crease.
// Each entry is a corner * 2, plus one if it is wound against the first.
static void gather_fan(MeshBuilder *builder, uint32_t corner, uint32_t edge, Indices *fan) {
    const uint32_t *vertices = builder->vertices.items;
    uint32_t vertex = vertices[corner], against = 0;
    for (uint32_t twin = builder->twins.items[edge]; twin != NO_INDEX; twin = builder->twins.items[edge]) {
        against ^= vertices[twin] == vertices[edge];
        corner = vertices[twin] == vertex ? twin : corner_after(twin);
        if (builder->normals.items[corner] != NORMAL_UNKNOWN) return;
        builder->normals.items[corner] = FLAT_NORMAL;
        fan->items[fan->count++] = 2 * corner + against;
        edge = corner == twin ? corner_before(corner) : corner;
    }
}

static float corner_angle(const MeshBuilder *builder, uint32_t corner) {
    Vec3 point = builder_point(builder, corner);
    Vec3 next = v3_sub(builder_point(builder, corner_after(corner)), point);
    Vec3 last = v3_sub(builder_point(builder, corner_before(corner)), point);
    return thud_atan2(v3_length(v3_cross(next, last)), v3_dot(next, last));
}

// Weighted by angle, so that it does not depend on how a face was cut up (Thuermer and Wuethrich, 1998).
static void smooth_fan(MeshBuilder *builder, const Indices *fan) {
    Vec3 sum = v3_splat(0);
    for (uint32_t i = 0; i < fan->count; i++) {
        float angle = corner_angle(builder, fan->items[i] / 2);
        sum = v3_add_scaled(sum, builder->faces.items[fan->items[i] / 6], fan->items[i] % 2 ? -angle : angle);
    }
    Vec3 normal = v3_normalize(sum);
    for (uint32_t i = 0; i < fan->count; i++)
        set_corner_normal(builder, fan->items[i] / 2, fan->items[i] % 2 ? v3_negate(normal) : normal);
}

static bool compute_normals(MeshBuilder *builder) {
    Indices fan = {0};
    if (!ARRAY_RESERVE(builder->allocator, fan, builder->kept.count)) return false;
    uint32_t corner_count = 3 * builder->kept.count;
    for (uint32_t corner = 0; corner < corner_count; corner++) builder->normals.items[corner] = NORMAL_UNKNOWN;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        if (builder->normals.items[corner] != NORMAL_UNKNOWN) continue;
        builder->normals.items[corner] = FLAT_NORMAL;
        fan.items[0] = 2 * corner;
        fan.count = 1;
        gather_fan(builder, corner, corner, &fan);
        gather_fan(builder, corner, corner_before(corner), &fan);
        if (fan.count > 1) smooth_fan(builder, &fan);
    }
    ARRAY_RELEASE(builder->allocator, fan);
    return true;
}

// A triangle is either flat at all three corners, or holds a normal for each.
static void complete_normals(MeshBuilder *builder) {
    for (size_t t = 0; t < builder->kept.count; t++) {
        uint32_t *normals = &builder->normals.items[3 * t];
        if ((normals[0] | normals[1] | normals[2]) == FLAT_NORMAL) continue;
        for (int k = 0; k < 3; k++)
            if (normals[k] == FLAT_NORMAL) normals[k] = normal_pack(builder->faces.items[t]);
    }
}

bool mesh_find_normals(MeshBuilder *builder) {
    if (!ARRAY_RESERVE(builder->allocator, builder->normals, 3 * builder->kept.count)) return false;
    if (builder->def->normals)
        take_given_normals(builder);
    else if (!compute_normals(builder))
        return false;
    complete_normals(builder);
    return true;
}
