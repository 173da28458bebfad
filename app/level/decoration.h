// Decoration that nothing collides with, drawn on a body whose properties name it: balloons, flags, trees.
#ifndef LEVEL_DECORATION_H
#define LEVEL_DECORATION_H

#include "level/scenery.h"

typedef struct Decoration {
    const Scenery *scenery;
    Picture *picture;
    Solid body;
    const thud_property *properties;
    uint32_t seed;
    const thud_world *world;
    uint32_t material; // The body's physics material.
} Decoration;

void decorate(const Decoration *decoration);
// Rails and rungs, in place of the body's box.
void draw_ladder(const Decoration *decoration);

#endif
