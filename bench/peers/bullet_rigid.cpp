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

btCollisionShape *shape_of_form(RigidWorld *world, const Level &ground, const Form &form) {
    if (form.kind == FORM_BOX) return new btBoxShape(vector(form.size) / 2);
    if (form.kind == FORM_SPHERE) return new btSphereShape(form.size.x / 2);
    if (form.kind == FORM_CAPSULE) return new btCapsuleShape(form.size.x / 2, form.size.y - form.size.x);
    if (form.kind == FORM_ROCK) {
        // A hull's margin lies outside it, so the default one would make the rocks larger than other engines' are.
        auto *hull = new btConvexHullShape(&form.points[0].x, ROCK_POINTS, sizeof(thud_vec3));
        hull->setMargin(0.005F);
        hull->recalcLocalAabb();
        return hull;
    }
    btIndexedMesh mesh;
    mesh.m_numTriangles = int(ground.triangle_count), mesh.m_numVertices = int(ground.vertex_count);
    mesh.m_triangleIndexBase = reinterpret_cast<const unsigned char *>(ground.indices);
    mesh.m_vertexBase = reinterpret_cast<const unsigned char *>(ground.vertices);
    mesh.m_triangleIndexStride = mesh.m_vertexStride = 12;
    world->ground.addIndexedMesh(mesh);
    return new btBvhTriangleMeshShape(&world->ground, true);
}

// Bullet wants masses, not densities. A rock fills about half of the ball round it.
float mass_of_form(const Form &form) {
    thud_vec3 size = form.kind == FORM_ROCK ? thud_vec3{0.76F, 0.76F, 0.76F} : form.size;
    return 1000 * size.x * size.z * (form.kind == FORM_BOX ? size.y : THUD_PI / 4 * (size.y - size.x / 3));
}

void add_joint(RigidWorld *world, const Link &link) {
    btRigidBody &a = *world->bodies[link.a], &b = *world->bodies[link.b];
    btVector3 on_a = vector(link.anchor) - a.getCenterOfMassPosition(), x(1, 0, 0);
    btVector3 on_b = vector(link.anchor) - b.getCenterOfMassPosition();
    if (link.hinge) {
        auto *hinge = new btHingeConstraint(a, b, on_a, on_b, x, x);
        hinge->setLimit(-LINK_BEND, LINK_BEND);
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
    for (size_t i = 0; i < scene->form_count; i++)
        world->shapes.emplace_back(shape_of_form(world, scene->ground, scene->forms[i]));
    for (size_t i = 0; i < scene->piece_count; i++) {
        const Piece &piece = scene->pieces[i];
        float mass = piece.state == PIECE_STATIC ? 0 : mass_of_form(scene->forms[piece.form]);
        btRigidBody::btRigidBodyConstructionInfo def(mass, nullptr, world->shapes[piece.form].get());
        if (mass > 0) def.m_collisionShape->calculateLocalInertia(mass, def.m_localInertia);
        btQuaternion rotation(piece.rotation.x, piece.rotation.y, piece.rotation.z, piece.rotation.w);
        def.m_startWorldTransform = btTransform(rotation, vector(piece.position));
        def.m_friction = btSqrt(0.5F); // a pair's is the product
        auto *body = world->bodies.emplace_back(new btRigidBody(def)).get();
        body->setLinearVelocity(vector(piece.velocity));
        if (mass > 0) body->setActivationState(DISABLE_DEACTIVATION);
        world->dynamics.addRigidBody(body);
    }
    for (size_t i = 0; i < scene->link_count; i++) add_joint(world, scene->links[i]);
    return world;
}

void step_world(void *world) { static_cast<RigidWorld *>(world)->dynamics.stepSimulation(1.0F / STEPS_A_SECOND, 0); }
float height_of(void *world, size_t piece) {
    return static_cast<RigidWorld *>(world)->bodies[piece]->getCenterOfMassPosition().y();
}

size_t destroy_world(void *world) {
    delete static_cast<RigidWorld *>(world);
    return 0;
}

} // namespace

const RigidEngine BULLET_RIGID = {"Bullet", false, create_world, step_world, height_of, destroy_world};
