// Chooses a model's reader by its extension.
#include "model/import.h"

enum { MODEL_DEF_TAG = 0x4D6F646C };
static const float MIN_MODEL_SCALE = 1e-6F, MAX_MODEL_SCALE = 1e6F;

static const struct {
    const char *extension;
    bool (*read)(Import *import);
} MODEL_READERS[] = {{".obj", read_obj}, {".gltf", read_gltf}, {".glb", read_gltf},
                     {".fbx", read_fbx}, {".stl", read_stl},   {".ply", read_ply}};

// What an editor saves holds modifiers and history, which only that editor can turn into triangles.
static const struct {
    const char *extension, *what, *advice;
} EDITOR_FILES[] = {
    {".blend", "Blender's own format (.blend)", "export it as glTF 2.0 (.glb)"},
    {".max", "3ds Max's own format", "export it as glTF or FBX"},
    {".ma", "Maya's own format", "export it as FBX"},
    {".mb", "Maya's own format", "export it as FBX"},
    {".c4d", "Cinema 4D's own format", "export it as glTF or FBX"},
    {".skp", "SketchUp's own format", "export it as glTF, FBX or OBJ"},
    {".map", "a Quake map", "export it from TrenchBroom as Wavefront OBJ"},
};

thud_model_def thud_model_defaults(void) { return (thud_model_def){.scale = 1, .tag = MODEL_DEF_TAG}; }

static bool check_model_def(const char *path, const thud_model_def *def, thud_error *error) {
    if (!path) return file_fail(error, THUD_ERROR_ARGUMENT, NULL, "path is NULL");
    if (def->tag != MODEL_DEF_TAG)
        return file_fail(error, THUD_ERROR_ARGUMENT, path, "def must start from thud_model_defaults()");
    if (!(def->scale >= MIN_MODEL_SCALE && def->scale <= MAX_MODEL_SCALE))
        return file_fail(error, THUD_ERROR_ARGUMENT, path, "scale is %g, but must be a number from %g to %g",
                         (double)def->scale, (double)MIN_MODEL_SCALE, (double)MAX_MODEL_SCALE);
    return (unsigned)def->up <= THUD_UP_Z ||
           file_fail(error, THUD_ERROR_ARGUMENT, path, "up is %d, which is no thud_up", (int)def->up);
}

bool path_names_model(const char *path) {
    for (size_t i = 0; i < LENGTH_OF(MODEL_READERS); i++)
        if (path_has_extension(path, MODEL_READERS[i].extension)) return true;
    return false;
}

static bool read_model_format(Import *import) {
    if (!import->bytes.size) return import_fail(import, "the file is empty");
    if (!strncmp(import->bytes.data, "version https://git-lfs", strlen("version https://git-lfs")))
        return import_fail(import, "the file is a Git LFS pointer: fetch the model with git lfs pull");
    for (size_t i = 0; i < LENGTH_OF(MODEL_READERS); i++)
        if (path_has_extension(import->path, MODEL_READERS[i].extension)) return MODEL_READERS[i].read(import);
    for (size_t i = 0; i < LENGTH_OF(EDITOR_FILES); i++)
        if (path_has_extension(import->path, EDITOR_FILES[i].extension))
            return import_fail(import, "this is %s, which Thud does not read: %s", EDITOR_FILES[i].what,
                               EDITOR_FILES[i].advice);
    return read_with_assimp(import);
}

static bool fill_model(Import *import) {
    thud_model *model = import->model;
    model->path = arena_copy(&model->arena, import->path);
    if (!model->path || !ARRAY_PUSH(&model->arena, model->files, model->path)) return import_fail_memory(import);
    import->to_thud = affine_after(up_axis_rotation(import->def.up), affine_scaling((double)import->def.scale));
    import->own_to_thud = import->v1_to_thud = import->to_thud;
    return read_model_format(import) && import_finish(import);
}

// Frees the bytes.
static thud_model *model_parse(Bytes bytes, const char *path, const thud_model_def *def, thud_error *error) {
    thud_error cause = {0};
    Import import = {
        .path = path, .error = &cause, .def = *def, .bytes = bytes, .model = calloc(1, sizeof(thud_model))};
    bool filled = import.model ? fill_model(&import) : import_fail_memory(&import);
    free(import.bytes.data);
    arena_release(&import.scratch);
    if (filled) return import.model;
    if (error) *error = cause;
    thud_model_destroy(import.model);
    return NULL;
}

thud_model *thud_model_load(const char *path, const thud_model_def *def, thud_error *error) {
    thud_model_def chosen = def ? *def : thud_model_defaults();
    Bytes bytes;
    if (!check_model_def(path, &chosen, error) || !file_read(path, NAMED_BY_FILE, &bytes, error)) return NULL;
    return model_parse(bytes, path, &chosen, error);
}
