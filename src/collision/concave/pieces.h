// A solid on its way to convex parts. A piece is what lies in one cell of a tree of cutting planes.
#ifndef COLLISION_CONCAVE_PIECES_H
#define COLLISION_CONCAVE_PIECES_H

#include "collision/concave/voxels.h"
#include "shapes/hull/hull.h"

// Its front is where dot(normal, p) > offset.
typedef struct CutPlane {
    Vec3 normal;
    float offset;
} CutPlane;

typedef ARRAY(Vec3) Points;

typedef struct Piece {
    ARRAY(Triangle) triangles; // the surface, clipped to its cell
    ARRAY(CutPlane) planes;    // it is behind them all
    Points corners;            // of its cell, where those are inside the solid
    Shape hull;
    float concavity; // metres: how far the hull stands out from the solid; zero once it cannot be cut
    Vec3 worst;      // where it does
} Piece;

typedef struct Decomposer {
    Allocator allocator;
    Shape surface; // a mesh
    Voxels voxels;
    float tolerance;
    float on_plane; // metres: a point that is this near to a cut is on it
    ARRAY(Piece) pieces;
    Points points; // scratch
    bool out_of_memory;
} Decomposer;

// Where memory runs out, each of these sets `out_of_memory` and leaves what it has made fit to release.

// The hull of `points`, with few enough vertices to be quick. Flat points are given a thickness.
INTERNAL Shape simplified_hull(Decomposer *decomposer);
// Zero if they are flat.
INTERNAL float hull_volume_of(Decomposer *decomposer, const Vec3 *points, uint32_t count);
// Sets the concavity and the worst point of the piece's hull. It stops once that is known to be over `enough`.
INTERNAL void measure_concavity(const Decomposer *decomposer, Piece *piece, float enough);
// Gives false if no plane has some of the piece on each side.
INTERNAL bool choose_cut(Decomposer *decomposer, const Piece *piece, CutPlane *cut);

static inline float height_over_cut(CutPlane plane, Vec3 point) { return v3_dot(plane.normal, point) - plane.offset; }

// The part of a triangle that is behind a plane: three or four corners, or none. One that lies in the plane adds
// nothing, as its corners are also those of its neighbours on the side that it bounds.
INTERNAL uint32_t clip_behind_cut(const Triangle *triangle, CutPlane plane, float on_plane, Vec3 kept[4]);
// Negative inside it, and zero where the voxels cannot tell.
INTERNAL float distance_from_solid(const Decomposer *decomposer, Vec3 point);

#endif
