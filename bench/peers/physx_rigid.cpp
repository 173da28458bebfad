// PhysX 5 on the processor with its default solver, PGS, and its own thread pool.
#include "counted.h"
#include "rigid_scene.h"

#include <PxPhysicsAPI.h>

#include <vector>

using namespace physx;

namespace {

constexpr float STEP_SECONDS = 1.0F / STEPS_A_SECOND;

struct CountedAllocator : PxAllocatorCallback {
    void *allocate(size_t size, const char *, const char *, int) override { return counted_allocate(size, 16); }
    void deallocate(void *memory) override { counted_release(memory); }
};

struct RigidWorld {
    CountedAllocator allocator;
    PxDefaultErrorCallback errors;
    PxFoundation *foundation = PxCreateFoundation(PX_PHYSICS_VERSION, allocator, errors);
    PxPhysics *physics = PxCreatePhysics(PX_PHYSICS_VERSION, *foundation, PxTolerancesScale());
    PxMaterial *material = physics->createMaterial(0.5F, 0.5F, 0);
    PxDefaultCpuDispatcher *workers = nullptr;
    PxScene *scene = nullptr;
    std::vector<PxGeometryHolder> geometries;
    std::vector<PxRigidActor *> bodies;
    std::vector<PxJoint *> joints;
    std::vector<std::pair<PxRigidDynamic *, PxQuat>> rotating; // kinematic bodies, each with its rotation in a step

    ~RigidWorld() {
        for (PxJoint *joint : joints) joint->release();
        scene->release();
        workers->release();
        physics->release();
        foundation->release();
    }
};

PxVec3 vector(thud_vec3 v) { return {v.x, v.y, v.z}; }
PxTransform transform(thud_vec3 position, thud_quat q) { return {vector(position), PxQuat(q.x, q.y, q.z, q.w)}; }

void point_at(PxBoundedData &list, const void *items, size_t stride, size_t count) {
    list.data = items;
    list.stride = PxU32(stride);
    list.count = PxU32(count);
}

PxGeometryHolder create_geometry(const Level &ground, const ShapeDesc &shape) {
    PxCookingParams cooking{PxTolerancesScale()};
    PxConvexMeshDesc hull;
    PxTriangleMeshDesc mesh;
    switch (shape.kind) {
    case SHAPE_BOX:
        return PxBoxGeometry(vector(shape.size) / 2);
    case SHAPE_SPHERE:
        return PxSphereGeometry(shape.size.x / 2);
    case SHAPE_CAPSULE:
        return PxCapsuleGeometry(shape.size.x / 2, (shape.size.y - shape.size.x) / 2);
    case SHAPE_ROCK:
        point_at(hull.points, shape.points, sizeof(thud_vec3), ROCK_POINTS);
        hull.flags = PxConvexFlag::eCOMPUTE_CONVEX;
        return PxConvexMeshGeometry(PxCreateConvexMesh(cooking, hull));
    case SHAPE_GROUND:
        point_at(mesh.points, ground.vertices, sizeof(thud_vec3), ground.vertex_count);
        point_at(mesh.triangles, ground.indices, 3 * sizeof(uint32_t), ground.triangle_count);
        return PxTriangleMeshGeometry(PxCreateTriangleMesh(cooking, mesh));
    default:
        return {}; // a compound is several shapes on one actor
    }
}

void add_shape(const RigidWorld *world, PxRigidActor &body, const RigidScene *scene, const PartDesc &part) {
    const ShapeDesc &shape = scene->shapes[part.shape];
    for (size_t i = 0; i < shape.part_count; i++) add_shape(world, body, scene, shape.parts[i]);
    if (shape.kind == SHAPE_COMPOUND) return;
    PxTransform pose = transform(part.position, part.rotation);
    if (shape.kind == SHAPE_CAPSULE) pose.q *= PxQuat(PxHalfPi, PxVec3(0, 0, 1)); // its capsules lie along x
    // Not a query shape, so that PhysX is spared the upkeep of its query trees.
    PxRigidActorExt::createExclusiveShape(body, world->geometries[part.shape].any(), *world->material,
                                          PxShapeFlag::eSIMULATION_SHAPE)
        ->setLocalPose(pose);
}

PxRigidActor *create_body(RigidWorld *world, const RigidScene *scene, const BodyDesc &desc) {
    PxTransform pose = transform(desc.position, desc.rotation);
    PartDesc whole = {desc.shape, {0, 0, 0}, {0, 0, 0, 1}};
    if (desc.state == BODY_STATIC) {
        PxRigidStatic *body = world->physics->createRigidStatic(pose);
        add_shape(world, *body, scene, whole);
        return body;
    }
    PxRigidDynamic *body = world->physics->createRigidDynamic(pose);
    add_shape(world, *body, scene, whole);
    PxRigidBodyExt::updateMassAndInertia(*body, 1000);
    body->setLinearVelocity(vector(desc.velocity));
    body->setAngularDamping(0);
    body->setSleepThreshold(0);
    if (desc.state != BODY_KINEMATIC) return body;
    body->setRigidBodyFlag(PxRigidBodyFlag::eKINEMATIC, true);
    PxVec3 spin = vector(desc.spin);
    world->rotating.emplace_back(body, PxQuat(spin.magnitude() * STEP_SECONDS, spin.getNormalized()));
    return body;
}

// Its hinges turn about their frames' x, as the scenes' do.
PxJoint *create_joint(const RigidWorld *world, const JointDesc &joint) {
    PxRigidActor *a = world->bodies[joint.a], *b = world->bodies[joint.b];
    PxTransform on_a(vector(joint.anchor) - a->getGlobalPose().p), on_b(vector(joint.anchor) - b->getGlobalPose().p);
    if (!joint.hinge) return PxSphericalJointCreate(*world->physics, a, on_a, b, on_b);
    PxRevoluteJoint *hinge = PxRevoluteJointCreate(*world->physics, a, on_a, b, on_b);
    hinge->setLimit(PxJointAngularLimitPair(-HINGE_LIMIT, HINGE_LIMIT));
    hinge->setRevoluteJointFlag(PxRevoluteJointFlag::eLIMIT_ENABLED, true);
    return hinge;
}

PxFilterFlags accept_every_pair(PxFilterObjectAttributes, PxFilterData, PxFilterObjectAttributes, PxFilterData,
                                PxPairFlags &pair, const void *, PxU32) {
    pair = PxPairFlag::eCONTACT_DEFAULT;
    return PxFilterFlag::eDEFAULT;
}

void *create_world(const Bench *, const RigidScene *scene, int threads) {
    auto *world = new RigidWorld;
    // With workers, the calling thread only waits.
    world->workers = PxDefaultCpuDispatcherCreate(threads == 1 ? 0 : PxU32(threads));
    PxSceneDesc settings{PxTolerancesScale()};
    settings.gravity = PxVec3(0, -9.81F, 0);
    settings.cpuDispatcher = world->workers;
    settings.filterShader = accept_every_pair;
    world->scene = world->physics->createScene(settings);
    for (size_t i = 0; i < scene->shape_count; i++)
        world->geometries.push_back(create_geometry(scene->ground, scene->shapes[i]));
    for (size_t i = 0; i < scene->body_count; i++) {
        world->bodies.push_back(create_body(world, scene, scene->bodies[i]));
        world->scene->addActor(*world->bodies.back());
    }
    for (size_t i = 0; i < scene->joint_count; i++) world->joints.push_back(create_joint(world, scene->joints[i]));
    return world;
}

void step_world(void *context) {
    auto *world = static_cast<RigidWorld *>(context);
    for (auto [body, rotation] : world->rotating) {
        PxTransform pose = body->getGlobalPose();
        body->setKinematicTarget({pose.p, (rotation * pose.q).getNormalized()});
    }
    world->scene->simulate(STEP_SECONDS);
    world->scene->fetchResults(true);
}

float height_of(void *world, size_t body) {
    return static_cast<RigidWorld *>(world)->bodies[body]->getGlobalPose().p.y;
}

size_t destroy_world(void *world) {
    delete static_cast<RigidWorld *>(world);
    return 0;
}

} // namespace

const RigidEngine PHYSX_RIGID = {"PhysX", true, create_world, step_world, height_of, destroy_world};
