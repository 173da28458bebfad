// Which format a file has, and the checks of the simpler ones.
#include "base/text.h"
#include "model/model.h"

#include <assimp/cimport.h>

enum { MAX_EXTENSION_LENGTH = 16, STL_HEADER = 84, STL_TRIANGLE = 50 };

static bool has_zero_byte(const Bytes *bytes) { return strlen(bytes->data) != bytes->size; }

static bool check_stl(ModelFile *file) {
    Bytes *bytes = &file->bytes;
    uint64_t stated = bytes->size >= STL_HEADER ? little_endian(bytes->data + STL_HEADER - 4, 4) : 0;
    uint64_t size = STL_HEADER + stated * STL_TRIANGLE;
    if (size == bytes->size) return true;
    bool marked = !memcmp(bytes->data, "\xFF\xFE", 2) || !memcmp(bytes->data, "\xFE\xFF", 2);
    if (!marked && has_zero_byte(bytes))
        return model_fail(file, "the file is cut off or damaged: %.0f triangles take %.0f bytes, but it has %zu",
                          (double)stated, (double)size, bytes->size);
    if (!text_decode(bytes, file->path, file->error)) return false;
    if (strncmp(bytes->data + strspn(bytes->data, " \t\r\n"), "solid", 5) != 0)
        return model_fail(file, "this is no STL file: it does not start with \"solid\"");
    const char *last = NULL;
    for (const char *next = bytes->data; (next = strstr(next, "endsolid")); next++) last = next;
    return (last && !strstr(last, "vertex")) || model_fail(file, "the file is cut off: it lacks its \"endsolid\"");
}

static bool check_other(const ModelFile *file) {
    const char *extension = strrchr(file->path, '.');
    // Assimp takes .json and .xml for some formats, but here they are far likelier to be the wrong file.
    if (extension && strlen(extension) <= MAX_EXTENSION_LENGTH && !strpbrk(extension, "/\\") &&
        !path_has_extension(file->path, ".json") && aiIsExtensionSupported(extension))
        return true;
    return model_fail(file, "the extension names no model format: use .glb, .gltf, .obj, .fbx, .stl or .ply");
}

static const struct {
    const char *extension;
    ModelFormat format;
    bool (*check)(ModelFile *file);
} FORMATS_CHECKED[] = {{".obj", FORMAT_OBJ, check_obj},  {".gltf", FORMAT_GLTF, check_gltf},
                       {".glb", FORMAT_GLB, check_gltf}, {".fbx", FORMAT_FBX, check_fbx},
                       {".stl", FORMAT_STL, check_stl},  {".ply", FORMAT_PLY, check_ply}};

bool path_names_model(const char *path) {
    for (size_t i = 0; i < LENGTH_OF(FORMATS_CHECKED); i++)
        if (path_has_extension(path, FORMATS_CHECKED[i].extension)) return true;
    return false;
}

bool model_check(ModelFile *file) {
    if (!file->bytes.size) return model_fail(file, "the file is empty");
    if (!strncmp(file->bytes.data, "version https://git-lfs", 23))
        return model_fail(file, "the file is a Git LFS pointer: fetch the model with git lfs pull");
    for (size_t i = 0; i < LENGTH_OF(FORMATS_CHECKED); i++) {
        if (!path_has_extension(file->path, FORMATS_CHECKED[i].extension)) continue;
        file->format = FORMATS_CHECKED[i].format;
        return FORMATS_CHECKED[i].check(file);
    }
    return check_other(file);
}
