// Rigid-body scenes as plain data, and what the benchmark asks of each engine that plays them.
#ifndef BENCH_RIGID_SCENE_H
#define BENCH_RIGID_SCENE_H

#include "level.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { ROCK_POINTS = 16, MAX_SHAPES = 12, STEPS_A_SECOND = 60 };

typedef enum ShapeKind { SHAPE_BOX, SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_ROCK, SHAPE_COMPOUND, SHAPE_GROUND } ShapeKind;

// A box or a capsule that comes earlier in the scene's shapes.
typedef struct PartDesc {
    size_t shape;
    thud_vec3 position;
    thud_quat rotation;
} PartDesc;

// A shape that bodies share. SHAPE_GROUND is the scene's mesh.
typedef struct ShapeDesc {
    ShapeKind kind;
    thud_vec3 size; // as in thud_shape
    thud_vec3 points[ROCK_POINTS];
    PartDesc *parts; // with their centre of mass at the origin
    size_t part_count;
} ShapeDesc;

typedef enum BodyState { BODY_DYNAMIC, BODY_STATIC, BODY_KINEMATIC, BODY_ASLEEP } BodyState;

// A body of density 1000 and friction 0.5, with no damping. One that starts awake never sleeps.
typedef struct BodyDesc {
    size_t shape;
    BodyState state;
    thud_vec3 position, velocity;
    thud_quat rotation;
    thud_vec3 spin; // the steady angular velocity of a kinematic body
} BodyDesc;

// A ball joint, or a hinge about x that bends by up to HINGE_LIMIT either way. Joined bodies start with the identity
// rotation.
typedef struct JointDesc {
    size_t a, b;
    thud_vec3 anchor;
    bool hinge;
} JointDesc;
#define HINGE_LIMIT 1.1F

typedef struct RigidScene {
    const char *name;
    int steps;
    ShapeDesc shapes[MAX_SHAPES];
    Level ground;
    BodyDesc *bodies;
    JointDesc *joints;
    size_t shape_count, body_count, joint_count, body_capacity, joint_capacity;
} RigidScene;

// The number of bodies is in proportion to `size`, and with their parts is a few thousand at 1.
RigidScene scene_walls(float size);    // many small stacks of boxes
RigidScene scene_pyramid(float size);  // one large stack
RigidScene scene_pile(float size);     // mixed shapes poured into a bin
RigidScene scene_terrain(float size);  // mixed shapes rolling on a mesh
RigidScene scene_net(float size);      // a curtain of ball joints
RigidScene scene_ropes(float size);    // chains of ball joints that swing
RigidScene scene_ragdolls(float size); // jointed figures falling on a mesh
RigidScene scene_chairs(float size);   // compounds of boxes, heaped in a bin
RigidScene scene_branches(float size); // compounds of capsules, thrown on a mesh
RigidScene scene_tumbler(float size);  // mixed shapes in a rotating box, which never come to rest
RigidScene scene_raft(float size);     // mixed shapes, all on one dynamic body
RigidScene scene_grates(float size);   // three compounds that slide over each other; their parts grow with `size`
// In cubic metres. A rock's is an estimate.
float shape_volume(const RigidScene *scene, const ShapeDesc *shape);
// Adds boxes that float well clear of the rest.
void scene_add_bystanders(RigidScene *scene, size_t count, BodyState state);
void scene_free(RigidScene *scene);

typedef struct RigidEngine {
    const char *name;
    bool has_threads;
    // Takes all its memory from counted_allocate().
    void *(*create)(const Bench *bench, const RigidScene *scene, int threads);
    void (*step)(void *world);
    float (*height_of)(void *world, size_t body);
    // Gives how many of the bytes that it took were scratch that it never touched.
    size_t (*destroy)(void *world);
} RigidEngine;

extern const RigidEngine THUD_RIGID, JOLT_RIGID, BOX3D_RIGID, PHYSX_RIGID, BULLET_RIGID;

// One engine's laps of one scene, each from the start.
typedef struct RigidRun {
    const Bench *bench;
    const RigidEngine *engine;
    const RigidScene *scene;
    int threads;
    int untimed_steps;
    double peak_bytes, mean_height; // results
} RigidRun;

// Times the runs in turn, and fills in `rivals`, whose names are already set.
void rigid_race(Bench *bench, const char *work, RigidRun *runs, Rival *rivals, size_t count);

#ifdef __cplusplus
}
#endif

#endif
