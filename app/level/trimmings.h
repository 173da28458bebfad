// Decoration that nothing collides with, drawn on a body whose properties name it: balloons, flags, trees.
#ifndef LEVEL_TRIMMINGS_H
#define LEVEL_TRIMMINGS_H

#include "level/scenery.h"

typedef struct Trimming {
    const Scenery *scenery;
    Picture *picture;
    Solid body;
    const thud_property *properties;
    uint32_t seed;
} Trimming;

void trim_as_asked(const Trimming *trimming);
// Rails and rungs, in place of the body's box.
void trim_ladder(const Trimming *trimming);

#endif
