// What every use of Jolt needs first: its global set-up, and the usual two layers.
#ifndef BENCH_PEERS_JOLT_SETUP_H
#define BENCH_PEERS_JOLT_SETUP_H

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <memory>

// Call it before making any of Jolt's objects.
inline void jolt_start() {
    if (JPH::Factory::sInstance) return;
    if (!JPH::Allocate) JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
}

struct JoltWorld {
    static constexpr JPH::ObjectLayer STILL = 0, MOVING = 1;

    JPH::BroadPhaseLayerInterfaceTable trees{2, 2};
    JPH::ObjectLayerPairFilterTable pairs{2};
    std::unique_ptr<JPH::ObjectVsBroadPhaseLayerFilterTable> tree_filter;
    JPH::PhysicsSystem system;

    JoltWorld(unsigned most_bodies, unsigned most_pairs) {
        trees.MapObjectToBroadPhaseLayer(STILL, JPH::BroadPhaseLayer(0));
        trees.MapObjectToBroadPhaseLayer(MOVING, JPH::BroadPhaseLayer(1));
        pairs.EnableCollision(MOVING, STILL);
        pairs.EnableCollision(MOVING, MOVING);
        tree_filter = std::make_unique<JPH::ObjectVsBroadPhaseLayerFilterTable>(trees, 2, pairs, 2);
        system.Init(most_bodies, 0, most_pairs, most_pairs, trees, *tree_filter, pairs);
    }
};

#endif
