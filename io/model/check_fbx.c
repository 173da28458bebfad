// The nesting of an FBX file, which Assimp follows by recursion without a limit.
#include "base/text.h"
#include "model/model.h"

enum { FBX_HEADER = 27, FBX_FIRST_WIDE_VERSION = 7500, MAX_FBX_DEPTH = 64 };

// A binary record is the offset of its end, the count and the size of its values, a name, the values, and perhaps
// more records. A head of zeros closes a list of them.
typedef struct FbxCopy {
    const char *in;
    size_t width, head; // of one of those three numbers, and of all three with the name's length
    char *out;          // NULL only counts
    size_t size;
} FbxCopy;

static void put_fbx_bytes(FbxCopy *copy, const char *bytes, size_t size) {
    if (copy->out && bytes) memcpy(copy->out + copy->size, bytes, size);
    copy->size += size;
}

// The binary exporter of Assimp 5.2.5 leaves out the closing head of inner lists, so this writes each anew.
static bool copy_fbx_list(FbxCopy *copy, size_t at, size_t limit, int depth) {
    while (depth == 0 || at < limit) {
        if (limit - at < copy->head || depth > MAX_FBX_DEPTH) return false;
        const char *record = copy->in + at;
        uint64_t end = little_endian(record, copy->width),
                 values = little_endian(record + 2 * copy->width, copy->width);
        if (!end) break;
        size_t named = at + copy->head + (unsigned char)record[copy->head - 1], start = copy->size;
        if (end > limit || named > end || values > end - named) return false;
        size_t inner = named + (size_t)values;
        put_fbx_bytes(copy, record, inner - at);
        if (inner < end && !copy_fbx_list(copy, inner, (size_t)end, depth + 1)) return false;
        for (size_t i = 0; copy->out && i < copy->width; i++)
            copy->out[start + i] = (char)((uint64_t)copy->size >> 8 * i);
        at = (size_t)end;
    }
    put_fbx_bytes(copy, NULL, copy->head);
    return true;
}

static bool check_binary_fbx(ModelFile *file) {
    Bytes *bytes = &file->bytes;
    size_t width = little_endian(bytes->data + FBX_HEADER - 4, 4) >= FBX_FIRST_WIDE_VERSION ? 8 : 4;
    FbxCopy count = {bytes->data, width, 3 * width + 1, NULL, FBX_HEADER}, copy = count;
    if (!copy_fbx_list(&count, FBX_HEADER, bytes->size, 0))
        return model_fail(file, "the file is cut off or damaged: its records run past their end");
    copy.out = calloc(count.size + 1, 1);
    if (!copy.out) return file_fail_memory(file->error, file->path);
    memcpy(copy.out, bytes->data, FBX_HEADER);
    copy_fbx_list(&copy, FBX_HEADER, bytes->size, 0);
    free(bytes->data);
    *bytes = (Bytes){copy.out, copy.size};
    return true;
}

bool check_fbx(ModelFile *file) {
    if (file->bytes.size >= FBX_HEADER && !strncmp(file->bytes.data, "Kaydara FBX Binary", 18))
        return check_binary_fbx(file);
    if (!text_decode(&file->bytes, file->path, file->error)) return false;
    int depth = 0;
    for (const char *c = file->bytes.data; *c; c += *c != 0) {
        if (*c == ';') c += strcspn(c, "\r\n");
        if (*c == '"') c += 1 + strcspn(c + 1, "\"");
        depth += (*c == '{') - (*c == '}');
        if (depth > MAX_FBX_DEPTH) return model_fail(file, "the file is damaged: it nests too deep");
        if (depth < 0) return model_fail(file, "the file is damaged: it has a stray }");
    }
    // The connections come after all that they join.
    return (!depth && strstr(file->bytes.data, "\nConnections:")) ||
           model_fail(file, "the file is cut off, or is no FBX file");
}
