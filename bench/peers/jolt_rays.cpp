// Jolt's closest-hit rays, through a world and without locks. Jolt gives the normal by a second call.
#include "jolt_setup.h"
#include "ray_engine.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>

namespace {

void *create_world(const Bench *, const Level *level) {
    jolt_start();
    auto *world = new JoltWorld(16, 16);
    JPH::BodyCreationSettings body(jolt_mesh(level), JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
                                   JPH::EMotionType::Static, JoltWorld::STILL);
    world->system.GetBodyInterface().CreateAndAddBody(body, JPH::EActivation::DontActivate);
    world->system.OptimizeBroadPhase();
    return world;
}

void destroy_world(void *world) { delete static_cast<JoltWorld *>(world); }

void cast_rays(void *world, const thud_ray *rays, size_t count, float *distances) {
    const JPH::PhysicsSystem &system = static_cast<JoltWorld *>(world)->system;
    for (size_t i = 0; i < count; i++) {
        thud_vec3 from = rays[i].origin, along = rays[i].direction;
        JPH::RRayCast ray(JPH::RVec3(from.x, from.y, from.z), JPH::Vec3(along.x, along.y, along.z) * rays[i].length);
        JPH::RayCastResult hit;
        distances[i] = -1;
        if (!system.GetNarrowPhaseQueryNoLock().CastRay(ray, hit)) continue;
        const JPH::Body *body = system.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
        (void)body->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, ray.GetPointOnRay(hit.mFraction));
        distances[i] = hit.mFraction * rays[i].length;
    }
}

} // namespace

const RayEngine JOLT_RAYS = {"Jolt", create_world, destroy_world, cast_rays};
