// Cars on a mesh, in any engine.
#ifndef BENCH_VEHICLE_ENGINE_H
#define BENCH_VEHICLE_ENGINE_H

#include "level.h"

#ifdef __cplusplus
extern "C" {
#endif

// A box on four ray-cast wheels, facing -z, with anti-roll bars. The front wheels steer, and the rear ones drive. All
// else is each engine's default.
#define CAR_MASS 1500.0F
#define CAR_WIDTH 1.8F
#define CAR_HEIGHT 0.5F
#define CAR_LENGTH 4.0F
#define WHEEL_RADIUS 0.35F
#define WHEEL_X 0.9F // Of the hubs at rest, either way from the middle of the box.
#define WHEEL_Y (-0.4F)
#define WHEEL_Z 1.4F

typedef struct VehicleEngine {
    const char *name;
    void *(*create)(const Bench *bench, const Level *level, const thud_vec3 *starts, size_t count);
    void (*destroy)(void *world);
    // `steer` is radians to the left.
    void (*drive)(void *world, size_t car, float throttle, float steer);
    void (*step)(void *world);
    thud_vec3 (*position)(void *world, size_t car);
    float (*speed)(void *world, size_t car);
} VehicleEngine;

extern const VehicleEngine JOLT_VEHICLES;

#ifdef __cplusplus
}
#endif

#endif
