// Jolt's CharacterVirtual at its defaults, with stairs and floor-following through ExtendedUpdate.
#include "crowd_engine.h"
#include "jolt_setup.h"

#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>

#include <vector>

namespace {

// The same as Thud's defaults.
constexpr float RADIUS = 0.3F, HEIGHT = 1.8F, STEP_HEIGHT = 0.35F, JUMP_SPEED = 5, SECONDS = 1.0F / 60;

JPH::Vec3 to_jolt(thud_vec3 v) { return {v.x, v.y, v.z}; }

struct JoltCrowd {
    JoltWorld world{16, 16};
    JPH::TempAllocatorImpl scratch{1 << 24};
    std::vector<JPH::Ref<JPH::CharacterVirtual>> characters;
};

void add_level(JoltCrowd &crowd, const Level &level) {
    JPH::TriangleList triangles;
    for (const uint32_t *corner = level.indices; corner < level.indices + 3 * level.triangle_count; corner += 3)
        triangles.emplace_back(to_jolt(level.vertices[corner[0]]), to_jolt(level.vertices[corner[1]]),
                               to_jolt(level.vertices[corner[2]]));
    JPH::BodyCreationSettings body(JPH::MeshShapeSettings(triangles).Create().Get(), JPH::RVec3::sZero(),
                                   JPH::Quat::sIdentity(), JPH::EMotionType::Static, JoltWorld::STILL);
    crowd.world.system.GetBodyInterface().CreateAndAddBody(body, JPH::EActivation::DontActivate);
    crowd.world.system.OptimizeBroadPhase();
}

void *create(const Bench *, const Level *level, const thud_vec3 *starts, size_t count) {
    jolt_start();
    auto *crowd = new JoltCrowd;
    add_level(*crowd, *level);
    JPH::CharacterVirtualSettings settings;
    settings.mShape = new JPH::CapsuleShape(HEIGHT / 2 - RADIUS, RADIUS - settings.mCharacterPadding);
    settings.mShapeOffset = JPH::Vec3(0, HEIGHT / 2 - settings.mCharacterPadding, 0);
    settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -RADIUS);
    for (size_t i = 0; i < count; i++)
        crowd->characters.push_back(
            new JPH::CharacterVirtual(&settings, to_jolt(starts[i]), JPH::Quat::sIdentity(), &crowd->world.system));
    return crowd;
}

void restart(void *context, const thud_vec3 *starts) {
    for (auto &character : static_cast<JoltCrowd *>(context)->characters) {
        character->SetPosition(to_jolt(*starts++));
        character->SetLinearVelocity(JPH::Vec3::sZero());
    }
}

void step(void *context, const thud_input *inputs) {
    auto &crowd = *static_cast<JoltCrowd *>(context);
    JPH::Vec3 gravity = crowd.world.system.GetGravity();
    JPH::CharacterVirtual::ExtendedUpdateSettings stairs;
    stairs.mWalkStairsStepUp = JPH::Vec3(0, STEP_HEIGHT, 0);
    stairs.mStickToFloorStepDown = -stairs.mWalkStairsStepUp;
    for (auto &character : crowd.characters) {
        const thud_input &input = *inputs++;
        float rise = character->GetLinearVelocity().GetY();
        if (character->GetGroundState() == JPH::CharacterBase::EGroundState::OnGround && rise < 0.1F)
            rise = input.jump ? JUMP_SPEED : 0;
        character->SetLinearVelocity(JPH::Vec3(input.move.x, rise, input.move.z) + gravity * SECONDS);
        character->ExtendedUpdate(SECONDS, gravity, stairs, {}, {}, {}, {}, crowd.scratch);
    }
}

thud_vec3 position(const void *context, size_t index) {
    JPH::RVec3 feet = static_cast<const JoltCrowd *>(context)->characters[index]->GetPosition();
    return {feet.GetX(), feet.GetY(), feet.GetZ()};
}

} // namespace

const CrowdEngine jolt_crowd_engine = {"Jolt",  create, [](void *crowd) { delete static_cast<JoltCrowd *>(crowd); },
                                       restart, step,   position};
