// The syntax of FBX 7, as text or binary: a tree of records, each with a name and values.
#ifndef IO_MODEL_FORMATS_FBX_RECORDS_H
#define IO_MODEL_FORMATS_FBX_RECORDS_H

#include "model/import.h"

typedef enum FbxKind { FBX_NUMBER, FBX_TEXT, FBX_ARRAY } FbxKind;

typedef struct FbxValue {
    FbxKind kind;
    Scalar type;   // of a binary array's items
    bool deflated; // likewise
    size_t count;  // of any array's items
    double number;
    uint64_t id; // the number exactly, if it is whole
    Span bytes;
} FbxValue;

typedef struct FbxRecord {
    Span name;
    size_t first_value, value_count;
    size_t child, sibling; // zero for none
} FbxRecord;

typedef struct FbxFile {
    Import *import;
    bool binary, big_endian;
    ARRAY(FbxRecord) records; // the first stands for the file
    ARRAY(FbxValue) values;
} FbxFile;

typedef struct FbxNumbers {
    const double *items;
    size_t count;
} FbxNumbers;

INTERNAL bool fbx_parse(FbxFile *file);

// All these take a NULL record as an empty one. A NULL name matches any.
INTERNAL const FbxRecord *fbx_child(const FbxFile *file, const FbxRecord *record, const char *name);
INTERNAL const FbxRecord *fbx_next(const FbxFile *file, const FbxRecord *record, const char *name);
// An empty text if there is none.
INTERNAL FbxValue fbx_value(const FbxFile *file, const FbxRecord *record, size_t index);
// The numbers of the child of that name, in `arena`.
INTERNAL bool fbx_numbers(const FbxFile *file, const FbxRecord *record, const char *name, Arena *arena,
                          FbxNumbers *numbers);

#endif
