// Jolt with its default settings, one collision step and its own thread pool.
#include "jolt_setup.h"
#include "rigid_scene.h"

#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>

#include <vector>

namespace {

// Jolt's scratch is reserved whole, so only what it reaches is held against it.
struct WatchedScratch : JPH::TempAllocator {
    static constexpr size_t RESERVED = size_t{256} << 20;
    JPH::TempAllocatorImpl stack{RESERVED};
    size_t peak_used = 0;

    void *Allocate(JPH::uint size) override {
        void *memory = stack.Allocate(size);
        peak_used = std::max<size_t>(peak_used, stack.GetUsage());
        return memory;
    }
    void Free(void *memory, JPH::uint size) override { stack.Free(memory, size); }
};

struct RigidWorld : JoltWorld {
    WatchedScratch scratch;
    JPH::JobSystemThreadPool jobs;
    std::vector<JPH::Body *> bodies;

    RigidWorld(unsigned count, unsigned parts, int threads)
        : JoltWorld(count, 1024 + 8 * count * parts),
          jobs(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, threads - 1) {}
};

JPH::Vec3 vector(thud_vec3 v) { return {v.x, v.y, v.z}; }
JPH::Quat quaternion(thud_quat q) { return {q.x, q.y, q.z, q.w}; }

JPH::ShapeRefC create_shape(const RigidScene *scene, const ShapeDesc &shape, const JPH::ShapeRefC *earlier) {
    JPH::StaticCompoundShapeSettings compound;
    JPH::Array<JPH::Vec3> points;
    switch (shape.kind) {
    case SHAPE_BOX:
        return new JPH::BoxShape(vector(shape.size) / 2);
    case SHAPE_SPHERE:
        return new JPH::SphereShape(shape.size.x / 2);
    case SHAPE_CAPSULE:
        return new JPH::CapsuleShape((shape.size.y - shape.size.x) / 2, shape.size.x / 2);
    case SHAPE_ROCK:
        for (thud_vec3 point : shape.points) points.push_back(vector(point));
        return JPH::ConvexHullShapeSettings(points).Create().Get().GetPtr();
    case SHAPE_COMPOUND:
        for (const PartDesc *part = shape.parts; part < shape.parts + shape.part_count; part++)
            compound.AddShape(vector(part->position), quaternion(part->rotation), earlier[part->shape]);
        return compound.Create().Get().GetPtr();
    default:
        return jolt_mesh(&scene->ground);
    }
}

JPH::Constraint *create_joint(const JointDesc &joint, JPH::Body &a, JPH::Body &b) {
    JPH::PointConstraintSettings ball;
    JPH::HingeConstraintSettings hinge;
    ball.mPoint1 = ball.mPoint2 = hinge.mPoint1 = hinge.mPoint2 = JPH::RVec3(vector(joint.anchor));
    hinge.mHingeAxis1 = hinge.mHingeAxis2 = JPH::Vec3::sAxisX();
    hinge.mNormalAxis1 = hinge.mNormalAxis2 = JPH::Vec3::sAxisY();
    hinge.mLimitsMin = -HINGE_LIMIT;
    hinge.mLimitsMax = HINGE_LIMIT;
    return joint.hinge ? hinge.Create(a, b) : ball.Create(a, b);
}

// Keeps joined bodies from colliding, as the other engines do by default. A body's subgroup is its parent's number.
struct ParentFilter : JPH::GroupFilter {
    bool CanCollide(const JPH::CollisionGroup &a, const JPH::CollisionGroup &b) const override {
        return a.GetGroupID() != b.GetSubGroupID() && b.GetGroupID() != a.GetSubGroupID();
    }
};

void add_joints(RigidWorld *world, const RigidScene *scene) {
    JPH::Ref<ParentFilter> filter = new ParentFilter;
    for (size_t i = 0; i < scene->joint_count; i++) {
        const JointDesc &joint = scene->joints[i];
        JPH::Body &a = *world->bodies[joint.a], &b = *world->bodies[joint.b];
        a.GetCollisionGroup().SetGroupFilter(filter);
        a.GetCollisionGroup().SetGroupID(JPH::uint32(joint.a));
        b.SetCollisionGroup(JPH::CollisionGroup(filter, JPH::uint32(joint.b), JPH::uint32(joint.a)));
        world->system.AddConstraint(create_joint(joint, a, b));
    }
}

void *create_world(const Bench *, const RigidScene *scene, int threads) {
    jolt_start();
    size_t parts = 1; // a pair of compounds may need a manifold for each pair of parts
    for (size_t i = 0; i < scene->body_count; i++)
        if (scene->bodies[i].state == BODY_DYNAMIC)
            parts = std::max(parts, scene->shapes[scene->bodies[i].shape].part_count);
    auto *world = new RigidWorld(unsigned(scene->body_count), unsigned(parts), threads);
    JPH::BodyInterface &bodies = world->system.GetBodyInterface();
    JPH::ShapeRefC shapes[MAX_SHAPES];
    for (size_t i = 0; i < scene->shape_count; i++) shapes[i] = create_shape(scene, scene->shapes[i], shapes);
    for (size_t i = 0; i < scene->body_count; i++) {
        const BodyDesc &desc = scene->bodies[i];
        bool still = desc.state == BODY_STATIC;
        JPH::EMotionType moving =
            desc.state == BODY_KINEMATIC ? JPH::EMotionType::Kinematic : JPH::EMotionType::Dynamic;
        JPH::BodyCreationSettings def(shapes[desc.shape], JPH::RVec3(vector(desc.position)), quaternion(desc.rotation),
                                      still ? JPH::EMotionType::Static : moving,
                                      still ? JoltWorld::STILL : JoltWorld::MOVING);
        def.mLinearVelocity = vector(desc.velocity);
        def.mAngularVelocity = vector(desc.spin);
        def.mFriction = 0.5F;
        def.mAllowSleeping = false;
        def.mLinearDamping = def.mAngularDamping = 0;
        world->bodies.push_back(bodies.CreateBody(def));
        bodies.AddBody(world->bodies.back()->GetID(), JPH::EActivation::Activate);
    }
    add_joints(world, scene);
    world->system.OptimizeBroadPhase();
    return world;
}

void step_world(void *context) {
    auto *world = static_cast<RigidWorld *>(context);
    JPH::EPhysicsUpdateError error = world->system.Update(1.0F / STEPS_A_SECOND, 1, &world->scratch, &world->jobs);
    bench_require(error == JPH::EPhysicsUpdateError::None, "Jolt ran out of capacity for contacts");
}

float height_of(void *world, size_t body) {
    return float(static_cast<RigidWorld *>(world)->bodies[body]->GetPosition().GetY());
}

size_t destroy_world(void *context) {
    std::unique_ptr<RigidWorld> world(static_cast<RigidWorld *>(context));
    return WatchedScratch::RESERVED - world->scratch.peak_used;
}

} // namespace

const RigidEngine JOLT_RIGID = {"Jolt", true, create_world, step_world, height_of, destroy_world};
