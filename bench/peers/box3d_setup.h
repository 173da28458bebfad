// What Box3D's adapters share.
#ifndef BENCH_PEERS_BOX3D_SETUP_H
#define BENCH_PEERS_BOX3D_SETUP_H

#include "level.h"

#include <box3d/box3d.h>

static inline b3MeshData *box3d_mesh(const Level *level) {
    b3MeshDef def = {.vertices = (b3Vec3 *)level->vertices,
                     .indices = (int32_t *)level->indices,
                     .vertexCount = (int)level->vertex_count,
                     .triangleCount = (int)level->triangle_count,
                     .identifyEdges = true};
    b3MeshData *mesh = b3CreateMesh(&def, NULL, 0);
    bench_require(mesh != NULL, "Box3D refused the level");
    return mesh;
}

#endif
