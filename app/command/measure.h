// The size of a model, and what that says of its unit and its up axis.
#ifndef COMMAND_MEASURE_H
#define COMMAND_MEASURE_H

#include <thud/io.h>

// Of triangles as they stand in the whole model. The box is all zero if there are none.
typedef struct Measure {
    size_t triangles;
    thud_aabb box;
} Measure;

// Without its children.
Measure measure_node(const thud_node *node);
Measure measure_model(const thud_model *model);

// Writes advice and gives true if the model is of an unlikely size for a level, or seems to lie on its side. `scale` is
// the one that it was loaded with.
bool size_advice(const thud_model *model, float scale, char *advice, size_t capacity);

#endif
