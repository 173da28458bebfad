// Box3D with its default settings, four substeps and its own threads.
#include "box3d_setup.h"
#include "counted.h"
#include "rigid_scene.h"

#include <stdlib.h>

typedef struct RigidWorld {
    b3WorldId id;
    b3BodyId *bodies;
    b3HullData *rocks[MAX_SHAPES];
    b3MeshData *ground;
} RigidWorld;

static void *allocate(int32_t size, int32_t alignment) { return counted_allocate((size_t)size, (size_t)alignment); }
static b3Vec3 vector(thud_vec3 v) { return (b3Vec3){v.x, v.y, v.z}; }

static b3Quat quaternion(thud_quat q) { return (b3Quat){{q.x, q.y, q.z}, q.w}; }

static void add_shape(const RigidWorld *world, b3BodyId body, const RigidScene *scene, PartDesc part) {
    size_t shape = part.shape;
    thud_vec3 size = scene->shapes[shape].size;
    thud_vec3 straight = thud_rotate(part.rotation, thud_xyz(0, (size.y - size.x) / 2, 0));
    b3Capsule capsule = {vector(thud_sub(part.position, straight)), vector(thud_add(part.position, straight)),
                         size.x / 2};
    b3BoxHull box;
    b3ShapeDef def = b3DefaultShapeDef();
    def.density = 1000;
    def.baseMaterial.friction = 0.5F;
    switch (scene->shapes[shape].kind) {
    case SHAPE_BOX:
        box = b3MakeTransformedBoxHull(size.x / 2, size.y / 2, size.z / 2,
                                       (b3Transform){vector(part.position), quaternion(part.rotation)});
        b3CreateHullShape(body, &def, &box.base);
        break;
    case SHAPE_SPHERE:
        b3CreateSphereShape(body, &def, &(b3Sphere){{0, 0, 0}, size.x / 2});
        break;
    case SHAPE_CAPSULE:
        b3CreateCapsuleShape(body, &def, &capsule);
        break;
    case SHAPE_ROCK:
        b3CreateHullShape(body, &def, world->rocks[shape]);
        break;
    case SHAPE_COMPOUND:
        for (size_t i = 0; i < scene->shapes[shape].part_count; i++)
            add_shape(world, body, scene, scene->shapes[shape].parts[i]);
        break;
    default:
        b3CreateMeshShape(body, &def, world->ground, (b3Vec3){1, 1, 1});
    }
}

static void add_joint(const RigidWorld *world, const RigidScene *scene, const JointDesc *joint) {
    b3SphericalJointDef ball = b3DefaultSphericalJointDef();
    b3RevoluteJointDef hinge = b3DefaultRevoluteJointDef();
    b3JointDef *base = joint->hinge ? &hinge.base : &ball.base;
    b3Quat z_to_x = {{0, 0.70710678F, 0}, 0.70710678F}; // its hinges turn about z
    base->bodyIdA = world->bodies[joint->a];
    base->bodyIdB = world->bodies[joint->b];
    base->localFrameA = (b3Transform){vector(thud_sub(joint->anchor, scene->bodies[joint->a].position)), z_to_x};
    base->localFrameB = (b3Transform){vector(thud_sub(joint->anchor, scene->bodies[joint->b].position)), z_to_x};
    hinge.enableLimit = true;
    hinge.lowerAngle = -HINGE_LIMIT;
    hinge.upperAngle = HINGE_LIMIT;
    if (joint->hinge)
        b3CreateRevoluteJoint(world->id, &hinge);
    else
        b3CreateSphericalJoint(world->id, &ball);
}

static void *create_world(const Bench *bench, const RigidScene *scene, int threads) {
    (void)bench;
    RigidWorld *world = bench_allocate(1, sizeof *world);
    b3SetAllocator(allocate, counted_release);
    b3WorldDef settings = b3DefaultWorldDef();
    settings.gravity = (b3Vec3){0, -9.81F, 0};
    settings.enableSleep = false;
    settings.workerCount = (uint32_t)threads;
    world->id = b3CreateWorld(&settings);
    world->bodies = bench_allocate(scene->body_count, sizeof(b3BodyId));
    for (size_t i = 0; i < scene->shape_count; i++)
        if (scene->shapes[i].kind == SHAPE_ROCK)
            world->rocks[i] = b3CreateHull((const b3Vec3 *)scene->shapes[i].points, ROCK_POINTS, ROCK_POINTS);
    if (scene->ground.triangle_count) world->ground = box3d_mesh(&scene->ground);

    for (size_t i = 0; i < scene->body_count; i++) {
        const BodyDesc *desc = &scene->bodies[i];
        b3BodyDef def = b3DefaultBodyDef();
        def.type = desc->state == BODY_STATIC      ? b3_staticBody
                   : desc->state == BODY_KINEMATIC ? b3_kinematicBody
                                                   : b3_dynamicBody;
        def.position = (b3Pos){desc->position.x, desc->position.y, desc->position.z};
        def.rotation = quaternion(desc->rotation);
        def.linearVelocity = vector(desc->velocity);
        def.angularVelocity = vector(desc->spin);
        world->bodies[i] = b3CreateBody(world->id, &def);
        add_shape(world, world->bodies[i], scene, (PartDesc){desc->shape, {0, 0, 0}, {0, 0, 0, 1}});
    }
    for (size_t i = 0; i < scene->joint_count; i++) add_joint(world, scene, &scene->joints[i]);
    return world;
}

static void step_world(void *world) { b3World_Step(((RigidWorld *)world)->id, 1.0F / STEPS_A_SECOND, 4); }
static float height_of(void *world, size_t body) {
    return (float)b3Body_GetPosition(((RigidWorld *)world)->bodies[body]).y;
}

static size_t destroy_world(void *context) {
    RigidWorld *world = context;
    b3DestroyWorld(world->id);
    for (size_t i = 0; i < MAX_SHAPES; i++)
        if (world->rocks[i]) b3DestroyHull(world->rocks[i]);
    if (world->ground) b3DestroyMesh(world->ground);
    free(world->bodies);
    free(world);
    return 0;
}

const RigidEngine BOX3D_RIGID = {"Box3D", true, create_world, step_world, height_of, destroy_world};
