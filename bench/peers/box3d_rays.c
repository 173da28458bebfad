// Box3D's closest-hit rays, through a world.
#include "box3d_setup.h"
#include "ray_engine.h"

#include <stdlib.h>

typedef struct MeshWorld {
    b3WorldId id;
    b3MeshData *mesh;
} MeshWorld;

static void *create_world(const Bench *bench, const Level *level) {
    (void)bench;
    MeshWorld *world = bench_allocate(1, sizeof *world);
    b3WorldDef settings = b3DefaultWorldDef();
    b3BodyDef body = b3DefaultBodyDef();
    b3ShapeDef shape = b3DefaultShapeDef();
    world->mesh = box3d_mesh(level);
    world->id = b3CreateWorld(&settings);
    b3CreateMeshShape(b3CreateBody(world->id, &body), &shape, world->mesh, (b3Vec3){1, 1, 1});
    return world;
}

static void destroy_world(void *context) {
    MeshWorld *world = context;
    b3DestroyWorld(world->id);
    b3DestroyMesh(world->mesh);
    free(world);
}

static void cast_rays(void *context, const thud_ray *rays, size_t count, float *distances) {
    const MeshWorld *world = context;
    b3QueryFilter filter = b3DefaultQueryFilter();
    for (size_t i = 0; i < count; i++) {
        thud_vec3 from = rays[i].origin, along = rays[i].direction;
        b3Vec3 translation = b3MulSV(rays[i].length, (b3Vec3){along.x, along.y, along.z});
        b3RayResult hit = b3World_CastRayClosest(world->id, (b3Pos){from.x, from.y, from.z}, translation, filter);
        distances[i] = hit.hit ? hit.fraction * rays[i].length : -1;
    }
}

const RayEngine BOX3D_RAYS = {"Box3D", create_world, destroy_world, cast_rays};
