#include "model/assimp/run.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>

typedef struct AssimpFiles {
    Import *import;
    const char *name;
    Bytes bytes;
    thud_error companion; // why a file that the model names could not be read
} AssimpFiles;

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

static bool read_companion(AssimpFiles *files, const char *name, Bytes *bytes) {
    const char *path = path_beside(&files->import->scratch, files->import->path, name);
    if (!path || !file_read(path, NAMED_BY_FILE, bytes, files->companion.code ? NULL : &files->companion)) return false;
    if (import_companion(files->import, name)) return true;
    free(bytes->data);
    return false;
}

static struct aiFile *open_for_assimp(struct aiFileIO *io, const char *name, const char *mode) {
    AssimpFiles *files = (AssimpFiles *)io->UserData;
    OpenFile *file = mode[0] == 'r' ? calloc(1, sizeof *file) : NULL;
    if (!file) return NULL;
    file->handle = (struct aiFile){.ReadProc = read_open_file,
                                   .TellProc = tell_open_file,
                                   .FileSizeProc = size_of_open_file,
                                   .SeekProc = seek_open_file};
    file->bytes = files->bytes;
    file->owns_bytes = strcmp(name, files->name) != 0;
    if (!file->owns_bytes || read_companion(files, name, &file->bytes)) return &file->handle;
    free(file);
    return NULL;
}

static void close_for_assimp(struct aiFileIO *io, struct aiFile *handle) {
    (void)io;
    OpenFile *file = (OpenFile *)handle;
    if (file->owns_bytes) free(file->bytes.data);
    free(file);
}

const struct aiScene *assimp_run(Import *import, const char *name, Bytes bytes, const char *failure) {
    AssimpFiles files = {.import = import, .name = name, .bytes = bytes};
    struct aiFileIO io = {open_for_assimp, close_for_assimp, (aiUserData)&files};
    struct aiPropertyStore *options = aiCreatePropertyStore();
    // Otherwise a file of empty nodes gets a made-up mesh.
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    // No post-processing: aiProcess_Triangulate in Assimp 5.2 fills the holes and doorways of concave polygons.
    const struct aiScene *scene = aiImportFileExWithProperties(name, 0, &io, options);
    aiReleasePropertyStore(options);
    if (!scene && files.companion.code)
        file_fail(import->error, files.companion.code, import->path, "it needs %s", files.companion.message);
    else if (!scene)
        import_fail(import, "%s: %s", failure, aiGetErrorString() ? aiGetErrorString() : "it gave no cause");
    return scene;
}

static Vertex assimp_vertex(const struct aiMesh *mesh, unsigned i) {
    const struct aiVector3D *position = &mesh->mVertices[i], *normals = mesh->mNormals, *uvs = mesh->mTextureCoords[0];
    Vertex vertex = {.position = {position->x, position->y, position->z}};
    if (normals) vertex.normal = (thud_vec3){normals[i].x, normals[i].y, normals[i].z};
    if (uvs) vertex.uv = (thud_uv){uvs[i].x, 1 - uvs[i].y};
    return vertex;
}

// Without aiProcess_ValidateDataStructure, which also refuses faults that don't matter here, nothing can be trusted.
bool assimp_add_mesh(Import *import, const struct aiMesh *mesh, uint32_t appearance, Surface *surface) {
    if (!mesh || (mesh->mNumVertices && !mesh->mVertices)) return import_fail(import, "a mesh is damaged");
    size_t first = surface->vertices.count, faces_before = surface->faces.count;
    surface->has_uvs |= mesh->mTextureCoords[0] != NULL;
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        if (!import_vertex(import, surface, assimp_vertex(mesh, i))) return false;
    for (unsigned f = 0; mesh->mFaces && f < mesh->mNumFaces; f++) {
        const struct aiFace *face = &mesh->mFaces[f];
        for (unsigned c = 0; c < face->mNumIndices; c++) {
            if (face->mIndices[c] >= mesh->mNumVertices)
                return import_fail(import, "face %u has the index %u, but its mesh has %u vertices", f,
                                   face->mIndices[c], mesh->mNumVertices);
            if (!import_corner(import, first + face->mIndices[c])) return false;
        }
        if (!import_polygon(import, surface, appearance)) return false;
    }
    if (surface->faces.count == faces_before) surface->vertices.count = first;
    return true;
}
