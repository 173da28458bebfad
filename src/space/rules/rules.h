// What the game has laid down about surfaces, regions and pairs. Any change here raises the space's `static_version`.
#ifndef SPACE_RULES_RULES_H
#define SPACE_RULES_RULES_H

#include "base/memory.h"
#include "math/vector.h"

typedef struct Material {
    uint32_t id;
    float friction, restitution, rolling_resistance; // negative leaves it to the body
    float traction;                                  // FLT_MAX for no limit
    Vec3 velocity;                                   // along the body's axes
    uint32_t friction_combine, restitution_combine;  // each a thud_combine
} Material;

// What fills a sensor. Its body's flags say whether it has water, a field or both.
typedef struct Volume {
    uint32_t body;
    float density, drag;
    Vec3 flow;
    Vec3 gravity;
    float pull;
    int32_t priority;
} Volume;

// For a body with BODY_OWN_FLOTATION, whose definition scales what water does to it.
typedef struct Flotation {
    uint32_t body;
    float buoyancy, drag;
} Flotation;

typedef struct IgnoredPair {
    thud_body a, b;  // the lower id first; either may be stale
    uint64_t active; // an entry that is not stays until the next purge
} IgnoredPair;

// All zero is empty.
typedef struct Rules {
    ARRAY(Material) materials;   // keyed
    ARRAY(Volume) volumes;       // keyed
    ARRAY(Flotation) flotations; // keyed
    ARRAY(IgnoredPair) ignored;
    uint32_t purge_at;     // the count of `ignored` at which those of no more use are dropped
    Indices ignored_index; // open addressing, at most half full
} Rules;

#endif
