// The pieces that debug drawing is made of. Arguments are already checked.
#ifndef WORLD_DRAW_H
#define WORLD_DRAW_H

#include "collision/cast.h"
#include "thud/debug.h"

enum {
    DRAW_GREY = 0x9098A0,
    DRAW_DIM = 0x586068,
    DRAW_WHITE = 0xFFFFFF,
    DRAW_RED = 0xFF4040,
    DRAW_ORANGE = 0xFFA030,
    DRAW_YELLOW = 0xFFE040,
    DRAW_GREEN = 0x50E060,
    DRAW_CYAN = 0x40E0E0,
    DRAW_BLUE = 0x5080FF,
    DRAW_VIOLET = 0xD060FF
};

// Metres: the length of a normal or an axis, and the size of a mark.
#define DRAW_ARROW 0.25F
#define DRAW_MARK 0.04F

// The box that `centre` and `reach` ask for.
INTERNAL Aabb draw_region(const thud_draw *draw);
// Leaves out a line that is wholly beyond the reach.
INTERNAL void draw_line(const thud_draw *draw, Vec3 from, Vec3 to, uint32_t colour);
INTERNAL void draw_mark(const thud_draw *draw, Vec3 point, uint32_t colour);
INTERNAL void draw_arrow(const thud_draw *draw, Vec3 point, Vec3 direction, uint32_t colour);
INTERNAL void draw_box(const thud_draw *draw, Aabb box, const Transform *transform, uint32_t colour);
// Of `flags` it heeds THUD_DRAW_SHAPES, THUD_DRAW_NORMALS and THUD_DRAW_SMOOTH_NORMALS.
INTERNAL void draw_placed(const thud_draw *draw, PlacedShape placed, uint32_t flags, uint32_t colour);

#endif
