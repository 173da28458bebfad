// Which side of a closed mesh a point is on, to within a voxel, however its triangles are wound or overlap.
#ifndef COLLISION_CONCAVE_VOXELS_H
#define COLLISION_CONCAVE_VOXELS_H

#include "shapes/shape.h"

typedef struct Triangle {
    Vec3 corners[3];
} Triangle;

typedef enum VoxelSide { VOXEL_INSIDE, VOXEL_SURFACE, VOXEL_OUTSIDE } VoxelSide;

typedef struct Voxels {
    Vec3 origin;
    float size; // of one
    uint32_t counts[3], strides[3];
    ARRAY(uint8_t) cells;
    float open_fraction; // of the grid's lines that meet the mesh: those that cross it an odd number of times
} Voxels;

// Voxels are about `size` across, unless they would be too many. Gives false if memory runs out; release `cells`.
INTERNAL bool voxels_build(Voxels *voxels, Allocator *allocator, const Triangle *triangles, uint32_t count, Aabb bounds,
                           float size);
INTERNAL VoxelSide voxels_side(const Voxels *voxels, Vec3 point);

#endif
