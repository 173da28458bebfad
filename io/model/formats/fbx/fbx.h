// What FBX records mean: objects, joined by connections, with properties that fall back on a template.
#ifndef IO_MODEL_FORMATS_FBX_FBX_H
#define IO_MODEL_FORMATS_FBX_FBX_H

#include "model/formats/fbx/records.h"

typedef struct FbxObject {
    uint64_t id;
    const FbxRecord *record;
    size_t node;         // a model's place among the imported nodes; zero until it has one
    uint32_t appearance; // a material's
    Surface *surface;    // a geometry's, as the model `user` had it
    const struct FbxObject *user;
    Span content; // a video's bytes
} FbxObject;

typedef struct FbxLink {
    uint64_t parent;
    size_t order;
    FbxObject *child;
    Span property; // of the parent
} FbxLink;

typedef struct Fbx {
    FbxFile file;
    Import *import;
    ARRAY(FbxObject) objects; // in order of id
    ARRAY(FbxLink) links;     // in order of parent, then as in the file
} Fbx;

// The next link to a child of that record name, such as "Model"; NULL after the last. `after` is NULL for the first.
INTERNAL const FbxLink *fbx_link(const Fbx *fbx, uint64_t parent, const FbxLink *after, const char *kind);
INTERNAL bool fbx_index(Fbx *fbx);
INTERNAL Span fbx_name(const Fbx *fbx, const FbxObject *object);
static inline bool fbx_is(const Fbx *fbx, const FbxObject *object, const char *subclass) {
    return span_is(fbx_value(&fbx->file, object->record, 2).bytes, subclass);
}

// The two places where a property may be.
typedef struct FbxProperties {
    const FbxFile *file;
    const FbxRecord *own, *defaults;
} FbxProperties;

enum { FBX_PROPERTY_FLAGS = 3, FBX_PROPERTY_VALUE = 4 }; // after its name, type and label

INTERNAL FbxProperties fbx_properties(const Fbx *fbx, const FbxRecord *object);
INTERNAL const FbxRecord *fbx_property(FbxProperties properties, const char *name);
INTERNAL double fbx_number(FbxProperties properties, const char *name, double fallback);
INTERNAL DVec3 fbx_vector(FbxProperties properties, const char *name, double fallback);
// The artist's own properties of an object.
INTERNAL bool fbx_custom_properties(const Fbx *fbx, const FbxObject *object, thud_property *properties);

INTERNAL bool fbx_material(Fbx *fbx, FbxObject *material);
// Gives a model's node its surface, once every node is placed.
INTERNAL bool fbx_surface(Fbx *fbx, const FbxObject *model);

#endif
