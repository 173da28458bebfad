// What each triangle of a mesh holds a body by, kept until it can be judged against the triangles round it.
#ifndef COLLISION_MANIFOLD_INTERNAL_EDGES_H
#define COLLISION_MANIFOLD_INTERNAL_EDGES_H

#include "collision/manifold/reduce.h"

enum { MAX_HOLDS = 4 * BLOCK };

typedef enum HoldKind {
    HOLD_AHEAD,  // the body is past a hollow edge and may be heading for the face, as from a floor to a ramp
    HOLD_RIDGE,  // on an edge or corner that stands out
    HOLD_HOLLOW, // on a face with a hollow edge, which may be the inside of a ledge that the body is on top of
    HOLD_FACE,
    HOLD_DROPPED
} HoldKind;

typedef struct Hold {
    PointGroup group; // may have no points, and then only shields others
    Vec3 corners[3];
    HoldKind kind;
    bool shields; // the body is in front of the plane with the group's normal that touches the triangle
    float give;   // above zero for a floor that the body is level with, and would slide onto: as in rim_give
} Hold;

typedef struct Holds {
    uint32_t count;
    float graze;
    bool round; // the body is
    Hold items[MAX_HOLDS];
    PointClusters clusters;
} Holds;

// Moves the holds to the patches, but for those that the body cannot reach without passing through another.
INTERNAL void holds_settle(Holds *holds);

#endif
