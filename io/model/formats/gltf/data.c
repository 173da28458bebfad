// Buffers, buffer views and accessors, with EXT_meshopt_compression and KHR_mesh_quantization.
#include "model/formats/gltf/gltf.h"

#include <ctype.h>
#include <meshoptimizer.h>

// No codec of meshoptimizer packs tighter, so a view that claims more is refused before any memory is taken.
enum { MAX_MESHOPT_RATIO = 4096, MAX_MESHOPT_STRIDE = 256 };

bool gltf_read_size(const Value *object, const char *key, size_t *size) {
    Value member = value_member(object, key);
    uint64_t number = *size;
    if (member.json && !value_read_integer(&member, UINT32_MAX, &number)) return false;
    *size = (size_t)number;
    return true;
}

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

bool gltf_resolve_uri(Gltf *gltf, const Value *uri, Span *bytes, const char **path) {
    const char *text;
    *path = NULL;
    if (!value_read_text(uri, &text)) return false;
    char *copy = arena_copy(&gltf->import->scratch, text);
    if (!copy) return value_fail_memory(uri);
    if (strncmp(text, "data:", strlen("data:")) != 0) {
        decode_percents(copy);
        *path = import_companion(gltf->import, copy);
        return *path != NULL;
    }
    const char *digits = strstr(text, ";base64,");
    bytes->start = copy;
    return (digits && base64_decode(span_of(digits + strlen(";base64,")), copy, &bytes->length)) ||
           value_fail(uri, " holds data that is not Base64");
}

static bool read_buffer_file(Import *import, const char *path, Span *bytes) {
    Bytes file;
    thud_error cause;
    if (!file_read(path, NAMED_BY_FILE, &file, &cause))
        return file_fail(import->error, cause.code, import->path, "it needs %s", cause.message);
    *bytes = (Span){arena_copy_span(&import->scratch, file.data, file.size), file.size};
    free(file.data);
    return bytes->start || import_fail_memory(import);
}

// A buffer is read only once geometry needs it.
static bool gltf_buffer(Gltf *gltf, const Value *index, Span *bytes) {
    Value buffer;
    if (!value_follow(index, &gltf->buffers, &buffer)) return false;
    *bytes = gltf->buffer_bytes[buffer.index];
    if (bytes->start) return true;
    Value uri = value_member(&buffer, "uri");
    const char *path = NULL;
    if (!uri.json && (buffer.index || !gltf->binary.start)) return value_fail(&buffer, " has no data");
    *bytes = gltf->binary;
    if (uri.json && !gltf_resolve_uri(gltf, &uri, bytes, &path)) return false;
    if (path && !read_buffer_file(gltf->import, path, bytes)) return false;
    gltf->buffer_bytes[buffer.index] = *bytes;
    gltf->byte_count += bytes->length;
    return true;
}

static bool slice_buffer(Gltf *gltf, const Value *view, Span *bytes) {
    Value index = value_member(view, "buffer");
    size_t offset = 0, length = 0;
    if (!gltf_buffer(gltf, &index, bytes) || !gltf_read_size(view, "byteOffset", &offset) ||
        !gltf_read_size(view, "byteLength", &length))
        return false;
    if (offset > bytes->length || length > bytes->length - offset)
        return value_fail(view, " runs past the %zu bytes of its buffer, which is cut off or damaged", bytes->length);
    *bytes = (Span){bytes->start + offset, length};
    return true;
}

// meshoptimizer asserts these.
static bool suits_meshopt(const Value *packing, size_t count, size_t stride) {
    if (!value_member_is(packing, "mode", "ATTRIBUTES"))
        return (stride == 2 || stride == 4) && (value_member_is(packing, "mode", "INDICES") ||
                                                (value_member_is(packing, "mode", "TRIANGLES") && count % 3 == 0));
    if (value_member_is(packing, "filter", "OCTAHEDRAL")) return stride == 4 || stride == 8;
    if (value_member_is(packing, "filter", "QUATERNION")) return stride == 8;
    return stride && stride % 4 == 0 && stride <= MAX_MESHOPT_STRIDE;
}

static bool unpack_meshopt(Gltf *gltf, const Value *packing, Span *bytes) {
    size_t count = 0, stride = 0;
    Span packed;
    if (!slice_buffer(gltf, packing, &packed) || !gltf_read_size(packing, "count", &count) ||
        !gltf_read_size(packing, "byteStride", &stride))
        return false;
    if (!suits_meshopt(packing, count, stride) || (uint64_t)count * stride / MAX_MESHOPT_RATIO > packed.length)
        return value_fail(packing, " has a mode, filter, count and stride that don't go together");
    char *out = import_allocate(gltf->import, count, stride);
    if (!out) return false;
    bool attributes = value_member_is(packing, "mode", "ATTRIBUTES");
    int (*decode)(void *, size_t, size_t, const unsigned char *, size_t) =
        attributes                                      ? meshopt_decodeVertexBuffer
        : value_member_is(packing, "mode", "TRIANGLES") ? meshopt_decodeIndexBuffer
                                                        : meshopt_decodeIndexSequence;
    if (decode(out, count, stride, (const unsigned char *)packed.start, packed.length))
        return value_fail(packing,
                          " is damaged, or newer than the installed meshoptimizer: export it without compression");
    if (attributes && value_member_is(packing, "filter", "OCTAHEDRAL")) meshopt_decodeFilterOct(out, count, stride);
    if (attributes && value_member_is(packing, "filter", "QUATERNION")) meshopt_decodeFilterQuat(out, count, stride);
    if (attributes && value_member_is(packing, "filter", "EXPONENTIAL")) meshopt_decodeFilterExp(out, count, stride);
    *bytes = (Span){out, count * stride};
    gltf->byte_count += bytes->length;
    return true;
}

bool gltf_view(Gltf *gltf, const Value *index, Span *bytes) {
    Value view;
    if (!value_follow(index, &gltf->views, &view)) return false;
    *bytes = gltf->view_bytes[view.index];
    if (bytes->start) return true;
    Value extensions = value_member(&view, "extensions"),
          packing = value_member(&extensions, "EXT_meshopt_compression");
    if (!packing.json) packing = value_member(&extensions, "KHR_meshopt_compression");
    if (!(packing.json ? unpack_meshopt(gltf, &packing, bytes) : slice_buffer(gltf, &view, bytes))) return false;
    gltf->view_bytes[view.index] = *bytes;
    return true;
}

static bool read_component_type(const Value *object, Accessor *accessor) {
    static const struct {
        size_t code;
        Scalar type;
        double largest;
    } TYPES[] = {{5120, SCALAR_I8, INT8_MAX},    {5121, SCALAR_U8, UINT8_MAX},   {5122, SCALAR_I16, INT16_MAX},
                 {5123, SCALAR_U16, UINT16_MAX}, {5125, SCALAR_U32, UINT32_MAX}, {5126, SCALAR_F32, 1}};
    size_t code = 0;
    if (!gltf_read_size(object, "componentType", &code)) return false;
    for (size_t i = 0; i < LENGTH_OF(TYPES); i++) {
        if (TYPES[i].code != code) continue;
        accessor->type = TYPES[i].type;
        accessor->divisor = json_is_true(json_object_get(object->json, "normalized")) ? TYPES[i].largest : 1;
        return true;
    }
    return value_fail(object, " has the componentType %zu, which glTF 2.0 lacks", code);
}

// The accessor has its count, width and type.
static bool locate_elements(Gltf *gltf, const Value *object, Accessor *accessor) {
    Value index = value_member(object, "bufferView"), view;
    size_t size = accessor->width * scalar_width(accessor->type), offset = 0;
    Span bytes;
    accessor->stride = 0;
    if (!gltf_view(gltf, &index, &bytes) || !value_follow(&index, &gltf->views, &view) ||
        !gltf_read_size(&view, "byteStride", &accessor->stride) || !gltf_read_size(object, "byteOffset", &offset))
        return false;
    if (!accessor->stride) accessor->stride = size;
    if (accessor->stride < size) return value_fail(&view, " has a byteStride that is less than its elements' size");
    if (offset > bytes.length ||
        (accessor->count && (uint64_t)(accessor->count - 1) * accessor->stride + size > bytes.length - offset))
        return value_fail(object, " runs past the end of its bufferView");
    accessor->data = bytes.start + offset;
    return true;
}

// Gives the accessor a copy of its elements, or zeros, with those that `sparse` lists replaced.
static bool apply_sparse(Gltf *gltf, const Value *object, Accessor *accessor) {
    Value sparse = value_member(object, "sparse"), indices = value_member(&sparse, "indices"),
          values = value_member(&sparse, "values");
    Accessor places = {.width = 1}, changes = *accessor;
    if (!gltf_read_size(&sparse, "count", &places.count)) return false;
    changes.count = places.count;
    if (sparse.json && !(read_component_type(&indices, &places) && locate_elements(gltf, &indices, &places) &&
                         locate_elements(gltf, &values, &changes)))
        return false;
    if (accessor->count > gltf->byte_count) return value_fail(object, " has more elements than the file has bytes");
    size_t size = accessor->width * scalar_width(accessor->type);
    char *copy = import_allocate(gltf->import, accessor->count, size);
    if (!copy) return false;
    for (size_t i = 0; accessor->data && i < accessor->count; i++)
        memcpy(copy + i * size, accessor->data + i * accessor->stride, size);
    for (size_t i = 0; i < places.count; i++) {
        double place;
        accessor_read(&places, i, &place);
        if (!(place >= 0 && place < (double)accessor->count))
            return value_fail(&indices, " has an index that is out of range");
        memcpy(copy + (size_t)place * size, changes.data + i * changes.stride, size);
    }
    accessor->data = copy;
    accessor->stride = size;
    return true;
}

bool gltf_accessor(Gltf *gltf, const Value *index, size_t width, Accessor *accessor) {
    static const char *const TYPES[] = {[1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    *accessor = (Accessor){.width = width};
    Value object;
    if (!index->json) return true;
    if (!value_follow(index, &gltf->accessors, &object) || !read_component_type(&object, accessor) ||
        !value_require(&object, "count") || !gltf_read_size(&object, "count", &accessor->count))
        return false;
    if (!value_member_is(&object, "type", TYPES[width]))
        return value_fail(index, " needs an accessor of type %s", TYPES[width]);
    if (value_has(&object, "bufferView") && !locate_elements(gltf, &object, accessor)) return false;
    return (accessor->data && !value_has(&object, "sparse")) || apply_sparse(gltf, &object, accessor);
}

void accessor_read(const Accessor *accessor, size_t element, double *numbers) {
    const char *next = accessor->data + element * accessor->stride;
    for (size_t i = 0; i < accessor->width; i++, next += scalar_width(accessor->type)) {
        numbers[i] = scalar_read(next, accessor->type, false) / accessor->divisor;
        if (accessor->divisor != 1 && numbers[i] < -1) numbers[i] = -1;
    }
}
