// Cuts a polygon into triangles that cover what it covers, and nothing else.
#ifndef IO_MODEL_TRIANGULATE_H
#define IO_MODEL_TRIANGULATE_H

#include "base/common.h"

typedef struct PolygonCorner {
    thud_vec3 position; // given by the caller
    double x, y;        // in the polygon's plane
    uint32_t before, after;
    bool is_ear;
} PolygonCorner;

// Writes `count` - 2 triples of places in `corners`, wound as the polygon is. It may be concave, and may touch itself,
// as one does that reaches a hole by a bridge. A convex one becomes a fan from its first corner.
INTERNAL void triangulate(PolygonCorner *corners, uint32_t count, uint32_t (*triangles)[3]);

#endif
