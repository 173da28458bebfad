// What every use of Jolt needs first: its global set-up, and the usual two layers.
#ifndef BENCH_PEERS_JOLT_SETUP_H
#define BENCH_PEERS_JOLT_SETUP_H

#include "counted.h"
#include "level.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <memory>

// Call it before making any of Jolt's objects.
inline void jolt_start() {
    if (JPH::Factory::sInstance) return;
    JPH::Allocate = [](size_t size) { return counted_allocate(size, 16); };
    JPH::Reallocate = [](void *before, size_t old_size, size_t size) {
        void *after = JPH::Allocate(size);
        if (before) memcpy(after, before, std::min(old_size, size));
        counted_release(before);
        return after;
    };
    JPH::AlignedAllocate = counted_allocate;
    JPH::Free = JPH::AlignedFree = counted_release;
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
}

inline JPH::ShapeRefC jolt_mesh(const Level *level) {
    JPH::VertexList vertices(level->vertex_count);
    JPH::IndexedTriangleList triangles(level->triangle_count);
    for (size_t i = 0; i < vertices.size(); i++)
        vertices[i] = JPH::Float3(level->vertices[i].x, level->vertices[i].y, level->vertices[i].z);
    for (size_t i = 0; i < triangles.size(); i++)
        triangles[i] =
            JPH::IndexedTriangle(level->indices[3 * i], level->indices[3 * i + 1], level->indices[3 * i + 2], 0);
    JPH::Shape::ShapeResult mesh = JPH::MeshShapeSettings(std::move(vertices), std::move(triangles)).Create();
    bench_require(mesh.IsValid(), "Jolt refused the level");
    return mesh.Get().GetPtr();
}

struct JoltWorld {
    static constexpr JPH::ObjectLayer STILL = 0, MOVING = 1;

    JPH::BroadPhaseLayerInterfaceTable trees{2, 2};
    JPH::ObjectLayerPairFilterTable pairs{2};
    std::unique_ptr<JPH::ObjectVsBroadPhaseLayerFilterTable> tree_filter;
    JPH::PhysicsSystem system;

    JoltWorld(unsigned max_bodies, unsigned max_pairs) {
        trees.MapObjectToBroadPhaseLayer(STILL, JPH::BroadPhaseLayer(0));
        trees.MapObjectToBroadPhaseLayer(MOVING, JPH::BroadPhaseLayer(1));
        pairs.EnableCollision(MOVING, STILL);
        pairs.EnableCollision(MOVING, MOVING);
        tree_filter = std::make_unique<JPH::ObjectVsBroadPhaseLayerFilterTable>(trees, 2, pairs, 2);
        system.Init(max_bodies, 0, max_pairs, max_pairs, trees, *tree_filter, pairs);
    }
};

#endif
