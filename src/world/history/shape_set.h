// Shapes that own geometry, each under a key, in the order that they came.
#ifndef WORLD_HISTORY_SHAPE_SET_H
#define WORLD_HISTORY_SHAPE_SET_H

#include "shapes/shape.h"

typedef struct SetShape {
    uint64_t key;
    uint64_t mark; // the user's own
    Shape shape;   // holds a reference
} SetShape;

// All zero is empty.
typedef struct ShapeSet {
    ARRAY(SetShape) entries;
    Indices table; // open addressing, at most half full
} ShapeSet;

INTERNAL void shape_set_release(ShapeSet *set, Allocator *allocator);
// NULL if there is none.
INTERNAL SetShape *shape_set_find(const ShapeSet *set, uint64_t key);
// The key's entry, which is new, with a mark of zero, if the set lacked it. NULL if memory runs out.
INTERNAL SetShape *shape_set_add(ShapeSet *set, Allocator *allocator, uint64_t key, Shape shape);
INTERNAL void shape_set_drop_below(ShapeSet *set, uint64_t mark);

#endif
