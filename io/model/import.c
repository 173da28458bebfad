// Runs Assimp on bytes that are already read and checked.
#include "model/model.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <ctype.h>
#include <stdio.h>

// Assimp knows the model by a plain name, so that no character in the real path can confuse it.
typedef struct Importing {
    const ModelFile *file;
    char name[32];
    thud_error companion; // why a file that the model names could not be read
} Importing;

typedef struct OpenFile {
    struct aiFile handle;
    Bytes bytes;
    size_t at;
    bool owns_bytes;
} OpenFile;

static size_t read_open_file(struct aiFile *handle, char *buffer, size_t size, size_t count) {
    OpenFile *file = (OpenFile *)handle;
    size_t whole = size ? (file->bytes.size - file->at) / size : 0;
    if (count > whole) count = whole;
    if (count) memcpy(buffer, file->bytes.data + file->at, size * count);
    file->at += size * count;
    return count;
}

static size_t tell_open_file(struct aiFile *handle) { return ((OpenFile *)handle)->at; }
static size_t size_of_open_file(struct aiFile *handle) { return ((OpenFile *)handle)->bytes.size; }

// A step back comes as a size_t that has wrapped round.
static enum aiReturn seek_open_file(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    OpenFile *file = (OpenFile *)handle;
    size_t to = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? file->at : file->bytes.size);
    if (to > file->bytes.size) return aiReturn_FAILURE;
    file->at = to;
    return aiReturn_SUCCESS;
}

// glTF names its buffers by URI, with "%20" for a space.
static void decode_percents(char *text) {
    char *out = text;
    for (; *text; text++) {
        *out++ = *text;
        if (*text != '%' || !isxdigit((unsigned char)text[1]) || !isxdigit((unsigned char)text[2])) continue;
        out[-1] = (char)strtol((char[]){text[1], text[2], 0}, NULL, 16);
        text += 2;
    }
    *out = 0;
}

// An OBJ's .mtl is never read: the names are in the OBJ itself, and the ids must not depend on whether it is there.
static bool read_companion(Importing *importing, const char *name, Bytes *bytes) {
    if (importing->file->format == FORMAT_OBJ) return false;
    Arena scratch = {0};
    char *relative = arena_copy(&scratch, name);
    if (relative && importing->file->gltf) decode_percents(relative);
    const char *path = relative ? path_beside(&scratch, importing->file->path, relative) : NULL;
    thud_error *cause = importing->companion.code ? NULL : &importing->companion;
    bool read = path && file_read(path, NAMED_BY_FILE, bytes, cause);
    arena_release(&scratch);
    return read;
}

static struct aiFile *open_for_assimp(struct aiFileIO *io, const char *name, const char *mode) {
    Importing *importing = (Importing *)io->UserData;
    OpenFile *file = mode[0] == 'r' ? calloc(1, sizeof *file) : NULL;
    if (!file) return NULL;
    file->handle = (struct aiFile){.ReadProc = read_open_file,
                                   .TellProc = tell_open_file,
                                   .FileSizeProc = size_of_open_file,
                                   .SeekProc = seek_open_file};
    file->bytes = importing->file->bytes;
    file->owns_bytes = strcmp(name, importing->name) != 0;
    if (!file->owns_bytes || read_companion(importing, name, &file->bytes)) return &file->handle;
    free(file);
    return NULL;
}

static void close_for_assimp(struct aiFileIO *io, struct aiFile *handle) {
    (void)io;
    OpenFile *file = (OpenFile *)handle;
    if (file->owns_bytes) free(file->bytes.data);
    free(file);
}

// Triangulating trusts the indices, takes quadratic time in a face's corners, and aborts on a mesh that is marked as
// having polygons but has none.
static bool prepare_faces(const ModelFile *file, struct aiMesh *mesh) {
    mesh->mPrimitiveTypes = aiPrimitiveType_TRIANGLE;
    for (unsigned f = 0; mesh->mFaces && f < mesh->mNumFaces; f++) {
        const struct aiFace *face = &mesh->mFaces[f];
        if (!face->mNumIndices) return model_fail(file, "the file is damaged: face %u has no corners", f);
        if (face->mNumIndices > THUD_MAX_FACE_CORNERS)
            return file_fail(file->error, THUD_ERROR_LIMIT, file->path,
                             "a face has %u corners, but the limit is %d: export it as triangles", face->mNumIndices,
                             THUD_MAX_FACE_CORNERS);
        if (face->mNumIndices > 3) mesh->mPrimitiveTypes |= aiPrimitiveType_POLYGON;
        for (unsigned c = 0; c < face->mNumIndices; c++)
            if (face->mIndices[c] >= mesh->mNumVertices)
                return model_fail(file, "face %u has the index %u, but its mesh has %u vertices", f, face->mIndices[c],
                                  mesh->mNumVertices);
    }
    return true;
}

static bool check_imported(const ModelFile *file, const struct aiScene *imported) {
    if (!imported->mRootNode) return model_fail(file, "the model has no triangles");
    for (unsigned m = 0; m < imported->mNumMeshes; m++) {
        struct aiMesh *mesh = imported->mMeshes[m];
        if (!mesh || (mesh->mNumVertices && !mesh->mVertices)) return model_fail(file, "mesh %u is damaged", m);
        if (!prepare_faces(file, mesh)) return false;
    }
    return true;
}

static const struct aiScene *run_assimp(Importing *importing) {
    struct aiFileIO io = {open_for_assimp, close_for_assimp, (aiUserData)importing};
    struct aiPropertyStore *options = aiCreatePropertyStore();
    // Otherwise one FBX object becomes a chain of nodes, and a file of empty nodes gets a made-up mesh.
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_READ_TEXTURES, 0);
    const struct aiScene *imported = aiImportFileExWithProperties(importing->name, 0, &io, options);
    aiReleasePropertyStore(options);
    return imported;
}

const struct aiScene *model_import(const ModelFile *file) {
    Importing importing = {.file = file};
    (void)snprintf(importing.name, sizeof importing.name, "model%s", strrchr(file->path, '.'));
    for (char *c = importing.name; *c; c++) *c = (char)(*c >= 'A' && *c <= 'Z' ? *c | 0x20 : *c);
    const struct aiScene *imported = run_assimp(&importing);
    if (imported && !check_imported(file, imported)) {
        aiReleaseImport(imported);
        return NULL;
    }
    // On failure this frees the import.
    if (imported) imported = aiApplyPostProcessing(imported, aiProcess_Triangulate);
    if (!imported && importing.companion.code)
        file_fail(file->error, importing.companion.code, file->path, "it needs %s", importing.companion.message);
    else if (!imported)
        model_fail(file, "the file is damaged, or is not what its extension says: %s",
                   aiGetErrorString() ? aiGetErrorString() : "Assimp gave no cause");
    return imported;
}
