// The tree of models with their pivots, and the file's unit and axes. The formulas are those of Autodesk's FBX SDK.
#include "model/formats/fbx/fbx.h"

// InheritType: where a parent's scale S goes, among its rotation R and the child's r and s.
enum { INHERIT_R_r_S_s = 0, INHERIT_R_r_s = 2 };

typedef struct FbxFrame {
    Affine matrix, rotation; // with the parents applied
    Affine own_scale;
} FbxFrame;

// `order` is FBX's RotationOrder, and names the axis that turns first.
static Affine euler_rotation(DVec3 degrees, double order) {
    static const char *const ORDERS[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    const double angles[3] = {degrees.x, degrees.y, degrees.z};
    Affine rotation = affine_identity();
    for (const char *axis = ORDERS[order >= 0 && order < 6 ? (int)order : 0]; *axis; axis++)
        rotation = affine_after(affine_rotation(*axis - 'x', angles[*axis - 'x']), rotation);
    return rotation;
}

static Affine fbx_rotation(FbxProperties p) {
    DVec3 degrees = fbx_vector(p, "Lcl Rotation", 0);
    if (fbx_number(p, "RotationActive", 1) == 0 || fbx_number(p, "RotationSpaceForLimitOnly", 0) != 0)
        return euler_rotation(degrees, 0);
    Affine before = euler_rotation(fbx_vector(p, "PreRotation", 0), 0),
           after = euler_rotation(fbx_vector(p, "PostRotation", 0), 0);
    return affine_after(affine_after(before, euler_rotation(degrees, fbx_number(p, "RotationOrder", 0))),
                        affine_transposed(after));
}

// local = T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1
static FbxFrame fbx_frame(FbxProperties p, const FbxFrame *parent) {
    Affine rotation = fbx_rotation(p), scale = affine_stretch(fbx_vector(p, "Lcl Scaling", 1));
    DVec3 rotation_pivot = fbx_vector(p, "RotationPivot", 0), scale_pivot = fbx_vector(p, "ScalingPivot", 0);
    DVec3 origin =
        dvec3_add(dvec3_sub(scale_pivot, affine_apply(&scale, scale_pivot)), fbx_vector(p, "ScalingOffset", 0));
    origin = dvec3_add(affine_apply(&rotation, dvec3_sub(origin, rotation_pivot)), rotation_pivot);
    origin = dvec3_add(origin, dvec3_add(fbx_vector(p, "RotationOffset", 0), fbx_vector(p, "Lcl Translation", 0)));
    origin = affine_apply(&parent->matrix, origin);

    FbxFrame frame = {.rotation = affine_after(parent->rotation, rotation), .own_scale = scale};
    Affine outer = affine_after(affine_translation(dvec3_scale(affine_column(&parent->matrix, 3), -1)), parent->matrix);
    double inherit = fbx_number(p, "InheritType", 1);
    if (inherit == INHERIT_R_r_S_s || inherit == INHERIT_R_r_s) {
        Affine outer_scale = affine_after(affine_transposed(parent->rotation), outer);
        if (inherit == INHERIT_R_r_s) outer_scale = affine_after(outer_scale, affine_inverse(parent->own_scale));
        outer = affine_after(frame.rotation, outer_scale);
    } else {
        outer = affine_after(outer, rotation);
    }
    frame.matrix = affine_after(affine_translation(origin), affine_after(outer, scale));
    return frame;
}

// Moves a model's own mesh, and not its children.
static Affine fbx_geometric_matrix(FbxProperties p) {
    Affine linear = affine_after(euler_rotation(fbx_vector(p, "GeometricRotation", 0), 0),
                                 affine_stretch(fbx_vector(p, "GeometricScaling", 1)));
    return affine_after(affine_translation(fbx_vector(p, "GeometricTranslation", 0)), linear);
}

typedef ARRAY(size_t) FbxModels; // places among the objects

static bool add_fbx_children(Fbx *fbx, uint64_t id, size_t parent, const FbxFrame *outer, int depth,
                             FbxModels *models) {
    Import *import = fbx->import;
    for (const FbxLink *link = NULL; (link = fbx_link(fbx, id, link, "Model"));) {
        FbxObject *model = link->child;
        if (link->property.length || (model->node && import->nodes.items[model->node].parent == parent)) continue;
        if (model->node && !import_warn(import, "\"%.100s\" has two parents, and stands only under the first",
                                        import->nodes.items[model->node].name))
            return false;
        if (model->node) continue;
        model->node = import->nodes.count;
        ImportNode *node = import_check_depth(import, depth) ? import_node(import, parent, fbx_name(fbx, model)) : NULL;
        if (!node || !fbx_custom_properties(fbx, model, &node->properties)) return false;
        FbxProperties properties = fbx_properties(fbx, model->record);
        FbxFrame frame = fbx_frame(properties, outer);
        node->details.matrix = frame.matrix;
        node->geometry = fbx_geometric_matrix(properties);
        if (!ARRAY_PUSH(&import->scratch, *models, (size_t)(model - fbx->objects.items)))
            return import_fail_memory(import);
        if (!add_fbx_children(fbx, model->id, model->node, &frame, depth + 1, models)) return false;
    }
    return true;
}

// Takes the stated right, up and front to x, y and z. False if they are not three different axes.
static bool read_fbx_axes(FbxProperties settings, Affine *axes) {
    static const char *const KEYS[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    unsigned used = 0;
    *axes = affine_scaling(0);
    for (int row = 0; row < 3; row++) {
        double axis = fbx_number(settings, KEYS[row][0], row);
        if (!(axis >= 0 && axis < 3)) return false;
        axes->m[row][(int)axis] = fbx_number(settings, KEYS[row][1], 1) < 0 ? -1 : 1;
        used |= 1U << (int)axis;
    }
    return used == 7;
}

// Blender and 3ds Max have z up. Unless told to bake it into the vertices, they export with a rotation on each top
// node, and Blender with a scale from metres too. Nothing records which was done, but most of a level's objects stand
// upright at a scale near 1. The outcome moves no triangle: it only chooses each node's own axes and unit.
static void choose_own_space(const Fbx *fbx, FbxProperties settings, double metres) {
    Import *import = fbx->import;
    const FbxRecord *header = fbx_child(&fbx->file, fbx->file.records.items, "FBXHeaderExtension");
    Span creator = fbx_value(&fbx->file, fbx_child(&fbx->file, header, "Creator"), 0).bytes;
    bool blender = creator.length >= strlen("Blender") && !memcmp(creator.start, "Blender", strlen("Blender"));
    if (!blender && fbx_number(settings, "OriginalUpAxis", 1) != 2) return;
    ptrdiff_t rotated = 0, scaled = 0;
    for (size_t i = 1; i < import->nodes.count; i++) {
        const ImportNode *node = &import->nodes.items[i];
        if (node->parent) continue;
        Affine placed = affine_after(import->to_thud, node->details.matrix),
               baked = affine_after(placed, affine_transposed(import->to_thud));
        DVec3 z = affine_column(&node->details.matrix, 2);
        rotated += placed.m[1][2] * (double)import->def.scale * metres >= baked.m[1][1] ? 1 : -1;
        scaled += (dvec3_dot(z, z) * metres > 1) == (metres < 1) ? 1 : -1;
    }
    bool has_scale = blender && (metres < 0.1 || metres > 10) && scaled > 0;
    if (has_scale || (rotated > 0 && !(blender && metres < 0.1)))
        import->own_to_thud = affine_after(up_axis_rotation(THUD_UP_Z),
                                           affine_scaling((double)import->def.scale * (has_scale ? 1 : metres)));
}

static void choose_fbx_space(const Fbx *fbx) {
    Import *import = fbx->import;
    FbxProperties settings = fbx_properties(fbx, fbx_child(&fbx->file, fbx->file.records.items, "GlobalSettings"));
    double centimetres = fbx_number(settings, "UnitScaleFactor", 1), up = fbx_number(settings, "UpAxis", 1);
    double metres = centimetres > 0 ? centimetres / 100 : 1;
    Affine upright = up_axis_rotation(import->def.up), axes;
    if (import->def.up == THUD_UP_AUTO) {
        upright = up_axis_rotation(up == 0 ? THUD_UP_X : up == 2 ? THUD_UP_Z : THUD_UP_Y);
        if (fbx_number(settings, "UpAxisSign", 1) < 0) upright = affine_after(affine_rotation(0, 180), upright);
    }
    if (import->def.up != THUD_UP_AUTO || !read_fbx_axes(settings, &axes)) axes = upright;
    Affine unit = affine_scaling((double)import->def.scale * metres);
    import->v1_to_thud = affine_after(upright, unit);
    import->own_to_thud = import->to_thud = affine_after(axes, unit);
    choose_own_space(fbx, settings, metres);
}

bool read_fbx(Import *import) {
    Fbx fbx = {.file.import = import, .import = import};
    if (!fbx_parse(&fbx.file) || !fbx_index(&fbx) || !import_node(import, NO_NODE, span_of(""))) return false;
    const FbxRecord *document =
        fbx_child(&fbx.file, fbx_child(&fbx.file, fbx.file.records.items, "Documents"), "Document");
    uint64_t root = fbx_value(&fbx.file, fbx_child(&fbx.file, document, "RootNode"), 0).id;
    FbxFrame origin = {affine_identity(), affine_identity(), affine_identity()};
    FbxModels models = {0};
    if (!add_fbx_children(&fbx, 0, 0, &origin, 0, &models) ||
        (root && !add_fbx_children(&fbx, root, 0, &origin, 0, &models)))
        return false;
    for (size_t i = 0; i < models.count; i++)
        if (!fbx_surface(&fbx, &fbx.objects.items[models.items[i]])) return false;
    for (size_t i = 0; i < fbx.objects.count; i++) {
        const FbxObject *object = &fbx.objects.items[i];
        if (!object->node && span_is(object->record->name, "Model") && fbx_link(&fbx, object->id, NULL, "Geometry") &&
            !import_warn(import, "\"%.*s\" is not connected to the scene, and is left out",
                         SPAN_SHOWN(fbx_name(&fbx, object))))
            return false;
    }
    choose_fbx_space(&fbx);
    return true;
}
