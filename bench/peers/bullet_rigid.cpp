// Bullet with its default solver, on one thread.
#include "counted.h"
#include "rigid_scene.h"

#include <btBulletDynamicsCommon.h>

#include <memory>
#include <vector>

namespace {

// Members go in reverse order, so the world is gone before what is in it.
struct RigidWorld {
    btTriangleIndexVertexArray ground;
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    std::vector<std::unique_ptr<btTypedConstraint>> joints;
    std::vector<std::pair<btRigidBody *, btVector3>> rotating; // kinematic bodies, each with its angular velocity
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broad_phase, &solver, &configuration};

    ~RigidWorld() {
        for (auto &joint : joints) dynamics.removeConstraint(joint.get());
    }
};

btVector3 vector(thud_vec3 v) { return {v.x, v.y, v.z}; }
btTransform transform(thud_vec3 position, thud_quat q) { return btTransform({q.x, q.y, q.z, q.w}, vector(position)); }

btCollisionShape *create_shape(RigidWorld *world, const Level &ground, const ShapeDesc &shape) {
    if (shape.kind == SHAPE_BOX) return new btBoxShape(vector(shape.size) / 2);
    if (shape.kind == SHAPE_SPHERE) return new btSphereShape(shape.size.x / 2);
    if (shape.kind == SHAPE_CAPSULE) return new btCapsuleShape(shape.size.x / 2, shape.size.y - shape.size.x);
    if (shape.kind == SHAPE_ROCK) {
        // A hull's margin lies outside it, so the default one would make the rocks larger than other engines' are.
        auto *hull = new btConvexHullShape(&shape.points[0].x, ROCK_POINTS, sizeof(thud_vec3));
        hull->setMargin(0.005F);
        hull->recalcLocalAabb();
        return hull;
    }
    if (shape.kind == SHAPE_COMPOUND) {
        auto *compound = new btCompoundShape;
        for (const PartDesc *part = shape.parts; part < shape.parts + shape.part_count; part++)
            compound->addChildShape(transform(part->position, part->rotation), world->shapes[part->shape].get());
        return compound;
    }
    btIndexedMesh mesh;
    mesh.m_numTriangles = int(ground.triangle_count);
    mesh.m_numVertices = int(ground.vertex_count);
    mesh.m_triangleIndexBase = reinterpret_cast<const unsigned char *>(ground.indices);
    mesh.m_vertexBase = reinterpret_cast<const unsigned char *>(ground.vertices);
    mesh.m_triangleIndexStride = mesh.m_vertexStride = 12;
    world->ground.addIndexedMesh(mesh);
    return new btBvhTriangleMeshShape(&world->ground, true);
}

void add_joint(RigidWorld *world, const JointDesc &joint) {
    btRigidBody &a = *world->bodies[joint.a], &b = *world->bodies[joint.b];
    btVector3 on_a = vector(joint.anchor) - a.getCenterOfMassPosition(), x(1, 0, 0);
    btVector3 on_b = vector(joint.anchor) - b.getCenterOfMassPosition();
    if (joint.hinge) {
        auto *hinge = new btHingeConstraint(a, b, on_a, on_b, x, x);
        hinge->setLimit(-HINGE_LIMIT, HINGE_LIMIT);
        world->joints.emplace_back(hinge);
    } else {
        world->joints.emplace_back(new btPoint2PointConstraint(a, b, on_a, on_b));
    }
    world->dynamics.addConstraint(world->joints.back().get(), true);
}

void *create_world(const Bench *, const RigidScene *scene, int) {
    btAlignedAllocSetCustomAligned([](size_t size, int alignment) { return counted_allocate(size, size_t(alignment)); },
                                   counted_release);
    auto *world = new RigidWorld;
    world->dynamics.setGravity({0, -9.81F, 0});
    for (size_t i = 0; i < scene->shape_count; i++)
        world->shapes.emplace_back(create_shape(world, scene->ground, scene->shapes[i]));
    for (size_t i = 0; i < scene->body_count; i++) {
        const BodyDesc &desc = scene->bodies[i];
        float mass = desc.state == BODY_DYNAMIC ? 1000 * shape_volume(scene, &scene->shapes[desc.shape]) : 0;
        btRigidBody::btRigidBodyConstructionInfo def(mass, nullptr, world->shapes[desc.shape].get());
        if (mass > 0) def.m_collisionShape->calculateLocalInertia(mass, def.m_localInertia);
        def.m_startWorldTransform = transform(desc.position, desc.rotation);
        def.m_friction = btSqrt(0.5F); // a pair's is the product
        auto *body = world->bodies.emplace_back(new btRigidBody(def)).get();
        body->setLinearVelocity(vector(desc.velocity));
        if (desc.state == BODY_KINEMATIC) {
            body->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
            world->rotating.emplace_back(body, vector(desc.spin));
        }
        if (desc.state != BODY_STATIC) body->setActivationState(DISABLE_DEACTIVATION);
        world->dynamics.addRigidBody(body);
    }
    for (size_t i = 0; i < scene->joint_count; i++) add_joint(world, scene->joints[i]);
    return world;
}

void step_world(void *context) {
    auto *world = static_cast<RigidWorld *>(context);
    for (auto [body, spin] : world->rotating) {
        btTransform next;
        btTransformUtil::integrateTransform(body->getWorldTransform(), {0, 0, 0}, spin, 1.0F / STEPS_A_SECOND, next);
        body->setWorldTransform(next);
    }
    world->dynamics.stepSimulation(1.0F / STEPS_A_SECOND, 0);
}

float height_of(void *world, size_t body) {
    return static_cast<RigidWorld *>(world)->bodies[body]->getCenterOfMassPosition().y();
}

size_t destroy_world(void *world) {
    delete static_cast<RigidWorld *>(world);
    return 0;
}

} // namespace

const RigidEngine BULLET_RIGID = {"Bullet", false, create_world, step_world, height_of, destroy_world};
