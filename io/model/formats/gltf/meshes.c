// A mesh's triangles, in the pose that the file's morph weights and joints give them.
#include "model/assimp/draco.h"
#include "model/formats/gltf/gltf.h"

#include <stdio.h>

enum { GLTF_TRIANGLES = 4, GLTF_STRIP = 5, GLTF_FAN = 6 };

typedef struct Pose {
    const json_t *weights; // of the morph targets
    Affine *joints;        // each takes a vertex into the whole file's space; NULL without a skin
    const json_t *joint_nodes;
    size_t joint_count;
} Pose;

// Primitives may share one long accessor, so each copies only the range that it uses.
typedef struct Primitive {
    Value object, attributes;
    GltfMaterial material;
    Accessor positions, indices;
    size_t low, count; // that range
    size_t first;      // where it starts in the surface
} Primitive;

static DVec3 accessor_vector(const Accessor *accessor, size_t element) {
    double v[3] = {0};
    if (accessor->count) accessor_read(accessor, element, v);
    return (DVec3){v[0], v[1], v[2]};
}

static bool read_attribute(Gltf *gltf, const Primitive *primitive, const Value *attributes, const char *name,
                           size_t width, Accessor *accessor) {
    Value index = value_member(attributes, name);
    if (!gltf_accessor(gltf, &index, width, accessor)) return false;
    return !index.json || accessor->count >= primitive->low + primitive->count ||
           value_fail(&index, " has fewer elements than POSITION");
}

static bool find_used_range(Primitive *primitive) {
    size_t high = primitive->indices.count ? 0 : primitive->positions.count - 1;
    primitive->low = primitive->indices.count ? SIZE_MAX : 0;
    for (size_t i = 0; i < primitive->indices.count; i++) {
        double index = accessor_vector(&primitive->indices, i).x;
        if (!(index >= 0 && index < (double)primitive->positions.count))
            return value_fail(&primitive->object, " has the index %.0f, which is out of range for its %zu vertices",
                              index, primitive->positions.count);
        if ((size_t)index < primitive->low) primitive->low = (size_t)index;
        if ((size_t)index > high) high = (size_t)index;
    }
    primitive->count = high - primitive->low + 1;
    return true;
}

static bool add_primitive_vertices(Gltf *gltf, const Primitive *primitive, Surface *surface) {
    char uv_name[32];
    (void)snprintf(uv_name, sizeof uv_name, "TEXCOORD_%zu", primitive->material.uv_set);
    Accessor normals, uvs;
    if (!read_attribute(gltf, primitive, &primitive->attributes, "NORMAL", 3, &normals) ||
        !read_attribute(gltf, primitive, &primitive->attributes, uv_name, 2, &uvs))
        return false;
    surface->has_uvs |= uvs.count > 0;
    for (size_t i = primitive->low; i < primitive->low + primitive->count; i++) {
        DVec3 uv = affine_apply(&primitive->material.uv_transform, accessor_vector(&uvs, i));
        Vertex vertex = {dvec3_round(accessor_vector(&primitive->positions, i)),
                         dvec3_round(accessor_vector(&normals, i)),
                         {(float)uv.x, (float)uv.y},
                         0};
        if (!import_vertex(gltf->import, surface, vertex)) return false;
    }
    return true;
}

static bool add_primitive_faces(Gltf *gltf, const Primitive *primitive, size_t mode, Surface *surface) {
    size_t count = primitive->indices.count ? primitive->indices.count : primitive->positions.count;
    if (mode == GLTF_TRIANGLES && count % 3 &&
        !import_warn(gltf->import, "a primitive's last corners make no whole triangle, and are left out"))
        return false;
    for (size_t i = 0; i + 2 < count; i += mode == GLTF_TRIANGLES ? 3 : 1) {
        size_t odd = mode == GLTF_STRIP ? i % 2 : 0, corners[3] = {mode == GLTF_FAN ? 0 : i + odd, i + 1 - odd, i + 2};
        Face face = {.appearance = primitive->material.appearance};
        for (size_t c = 0; c < 3; c++) {
            size_t index =
                primitive->indices.count ? (size_t)accessor_vector(&primitive->indices, corners[c]).x : corners[c];
            face.corners[c] = (uint32_t)(primitive->first + index - primitive->low);
        }
        if (!import_triangle(gltf->import, surface, face)) return false;
    }
    return true;
}

static bool morph_primitive(Gltf *gltf, const Primitive *primitive, const json_t *weights, Vertex *vertices) {
    Value targets = value_member(&primitive->object, "targets");
    for (size_t t = 0; t < json_array_size(targets.json); t++) {
        double weight = json_number_value(json_array_get(weights, t));
        Value target = value_item(&targets, t);
        Accessor offsets, turns;
        if (weight == 0) continue;
        if (!read_attribute(gltf, primitive, &target, "POSITION", 3, &offsets) ||
            !read_attribute(gltf, primitive, &target, "NORMAL", 3, &turns))
            return false;
        for (size_t i = 0; i < primitive->count; i++) {
            Vertex *v = &vertices[i];
            v->position =
                thud_add(v->position, dvec3_round(dvec3_scale(accessor_vector(&offsets, primitive->low + i), weight)));
            v->normal =
                thud_add(v->normal, dvec3_round(dvec3_scale(accessor_vector(&turns, primitive->low + i), weight)));
        }
    }
    return true;
}

// Adds the four joints of one JOINTS_n and WEIGHTS_n to each vertex's blend.
static bool blend_joints(Gltf *gltf, const Primitive *primitive, const Pose *pose, size_t set, Blend *blends,
                         Vertex *vertices, bool *found) {
    char joints_name[32], weights_name[32];
    (void)snprintf(joints_name, sizeof joints_name, "JOINTS_%zu", set);
    (void)snprintf(weights_name, sizeof weights_name, "WEIGHTS_%zu", set);
    Accessor joints, weights;
    if (!read_attribute(gltf, primitive, &primitive->attributes, joints_name, 4, &joints) ||
        !read_attribute(gltf, primitive, &primitive->attributes, weights_name, 4, &weights))
        return false;
    *found = joints.count && weights.count;
    for (size_t i = 0; *found && i < primitive->count; i++) {
        double joint[4], weight[4];
        accessor_read(&joints, primitive->low + i, joint);
        accessor_read(&weights, primitive->low + i, weight);
        for (size_t k = 0, heaviest = 0; k < 4; k++) {
            if (weight[k] == 0) continue;
            if (!(joint[k] >= 0 && joint[k] < (double)pose->joint_count))
                return value_fail(&primitive->object, " names a joint that its skin lacks");
            blend_add(&blends[i], &pose->joints[(size_t)joint[k]], weight[k]);
            if (set || weight[k] < weight[heaviest]) continue;
            heaviest = k;
            vertices[i].joint = 1 + (uint32_t)json_number_value(json_array_get(pose->joint_nodes, (size_t)joint[k]));
        }
    }
    return true;
}

static bool skin_primitive(Gltf *gltf, const Primitive *primitive, const Pose *pose, Vertex *vertices) {
    Blend *blends = calloc(primitive->count, sizeof *blends);
    bool sound = blends || import_fail_memory(gltf->import);
    bool found = true;
    for (size_t set = 0; sound && found; set++)
        sound = blend_joints(gltf, primitive, pose, set, blends, vertices, &found);
    Affine unweighted = affine_identity();
    for (size_t i = 0; sound && i < primitive->count; i++) blend_apply(&blends[i], &unweighted, &vertices[i]);
    free(blends);
    return sound;
}

static bool read_draco_primitive(Gltf *gltf, const Primitive *primitive, const Value *draco, const Pose *pose,
                                 Surface *surface) {
    Value view = value_member(draco, "bufferView");
    DracoPrimitive packed = {.primitive = primitive->object.json,
                             .accessors = gltf->accessors.json,
                             .appearance = primitive->material.appearance};
    if ((pose->joints || pose->weights) &&
        !import_warn(gltf->import, "skins and morph weights are not applied to meshes with %s", draco->key))
        return false;
    return gltf_view(gltf, &view, &packed.bytes) && draco_decode(gltf->import, &packed, surface);
}

static bool read_primitive_into(Gltf *gltf, Value object, const Pose *pose, Surface *surface) {
    Primitive primitive = {.object = object, .first = surface->vertices.count};
    primitive.attributes = value_member(&primitive.object, "attributes");
    Value positions = value_member(&primitive.attributes, "POSITION"), indices = value_member(&object, "indices");
    Value material = value_member(&object, "material"), extensions = value_member(&object, "extensions");
    Value draco = value_member(&extensions, "KHR_draco_mesh_compression");
    size_t mode = GLTF_TRIANGLES;
    if (!json_is_object(primitive.attributes.json)) return value_fail(&object, " lacks its \"attributes\"");
    if (!gltf_read_size(&object, "mode", &mode)) return false;
    if (mode > GLTF_FAN) return value_fail(&object, " has the mode %zu, which glTF 2.0 lacks", mode);
    if (mode < GLTF_TRIANGLES || !positions.json) return true;
    if (!gltf_material(gltf, &material, &primitive.material)) return false;
    if (draco.json) return read_draco_primitive(gltf, &primitive, &draco, pose, surface);
    if (!gltf_accessor(gltf, &positions, 3, &primitive.positions) ||
        !gltf_accessor(gltf, &indices, 1, &primitive.indices))
        return false;
    if (indices.json ? !primitive.indices.count : !primitive.positions.count) return true;
    if (!find_used_range(&primitive) || !add_primitive_vertices(gltf, &primitive, surface) ||
        !add_primitive_faces(gltf, &primitive, mode, surface))
        return false;
    Vertex *vertices = surface->vertices.items + primitive.first;
    return morph_primitive(gltf, &primitive, pose->weights, vertices) &&
           (!pose->joints || skin_primitive(gltf, &primitive, pose, vertices));
}

static bool read_skin(Gltf *gltf, const Value *index, Pose *pose) {
    Value skin, joint;
    if (!value_follow(index, &gltf->skins, &skin)) return false;
    Value joints = value_member(&skin, "joints"), binds = value_member(&skin, "inverseBindMatrices");
    Accessor unbind;
    pose->joint_nodes = joints.json;
    pose->joint_count = json_array_size(joints.json);
    pose->joints = import_allocate(gltf->import, pose->joint_count, sizeof(Affine));
    if (!pose->joints || !gltf_accessor(gltf, &binds, 16, &unbind)) return false;
    if (binds.json && unbind.count < pose->joint_count)
        return value_fail(&binds, " has fewer matrices than there are joints");
    for (size_t i = 0; i < pose->joint_count; i++) {
        Value item = value_item(&joints, i);
        if (!value_follow(&item, &gltf->nodes, &joint)) return false;
        pose->joints[i] = gltf->matrices[joint.index];
        if (!binds.json) continue;
        double cells[16];
        accessor_read(&unbind, i, cells);
        pose->joints[i] = affine_after(pose->joints[i], affine_of_cells(cells));
    }
    return true;
}

bool gltf_surface(Gltf *gltf, const Value *index, const Value *node, Surface **surface) {
    Value mesh, skin = node ? value_member(node, "skin") : (Value){0};
    if (!value_follow(index, &gltf->meshes, &mesh)) return false;
    Pose pose = {.weights = node ? json_object_get(node->json, "weights") : NULL};
    bool shared = !pose.weights && !skin.json;
    *surface = gltf->surfaces[mesh.index];
    if (shared && *surface) return true;
    if (!pose.weights) pose.weights = json_object_get(mesh.json, "weights");
    Value primitives = value_member(&mesh, "primitives");
    *surface = import_allocate(gltf->import, 1, sizeof(Surface));
    if (!*surface || !value_check_list(&primitives) || (skin.json && !read_skin(gltf, &skin, &pose))) return false;
    if (shared) gltf->surfaces[mesh.index] = *surface;
    for (size_t i = 0; i < json_array_size(primitives.json); i++)
        if (!read_primitive_into(gltf, value_item(&primitives, i), &pose, *surface)) return false;
    return true;
}
