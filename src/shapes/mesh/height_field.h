// Height fields that can be changed in place.
#ifndef SHAPES_MESH_HEIGHT_FIELD_H
#define SHAPES_MESH_HEIGHT_FIELD_H

#include "shapes/mesh/layout.h"

// As thud_height_field_create, but it may be all holes.
INTERNAL Shape editable_field_create(const thud_height_field_def *def, const thud_allocator *allocator,
                                     thud_error *error);
// With the same surface and hash as any height field.
INTERNAL Shape editable_field_copy(const Mesh *field, const thud_allocator *allocator, thud_error *error);

INTERNAL bool field_check_edit(const Mesh *field, const thud_height_field_edit *edit, thud_error *error);
// Holds all of the surface that an edit changes, as it was and as it will be.
INTERNAL Aabb field_edit_bounds(const Mesh *field, const thud_height_field_edit *edit);
// For an editable field that nothing else refers to. Its time grows with the edit's size alone.
INTERNAL void field_apply_edit(Mesh *field, const thud_height_field_edit *edit);

// For the two files that build fields. The holes must be marked before the edges are found.
INTERNAL void field_find_edges(Mesh *field, uint32_t id);
// Fits the tree's boxes and the field's bounds to the heights, where they overlap `region` as seen from above.
INTERNAL void field_refit(Mesh *field, Aabb region);
INTERNAL bool field_check_heights(const float *heights, size_t count, const char *name, thud_error *error);

#endif
