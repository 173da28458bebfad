// Plays rigid-body scenes on any engine, and is Thud's adapter.
#include "counted.h"
#include "rigid_scene.h"

#include <stdlib.h>

enum { MAX_RIGID_LAPS = 3 };

typedef struct ThudWorld {
    thud_world *world;
    thud_body *bodies;
} ThudWorld;

static void *allocate_for_thud(void *context, size_t size, size_t alignment) {
    (void)context;
    return counted_allocate(size, alignment);
}

static void release_for_thud(void *context, void *memory, size_t size) {
    (void)context;
    (void)size;
    counted_release(memory);
}

static const thud_allocator COUNTED = {allocate_for_thud, release_for_thud, NULL};

static thud_shape create_compound(const ShapeDesc *shape, const thud_shape *earlier) {
    thud_part *parts = bench_allocate(shape->part_count, sizeof *parts);
    for (size_t i = 0; i < shape->part_count; i++) {
        const PartDesc *part = &shape->parts[i];
        parts[i] = (thud_part){.shape = earlier[part->shape], .transform = {part->position, part->rotation, {1, 1, 1}}};
    }
    thud_shape compound = thud_compound_create(parts, shape->part_count, &COUNTED, NULL);
    free(parts);
    return compound;
}

static thud_shape create_shape(const RigidScene *scene, const ShapeDesc *shape, const thud_shape *earlier) {
    switch (shape->kind) {
    case SHAPE_BOX:
        return thud_box(shape->size.x, shape->size.y, shape->size.z);
    case SHAPE_SPHERE:
        return thud_sphere(shape->size.x / 2);
    case SHAPE_CAPSULE:
        return thud_capsule(shape->size.x / 2, shape->size.y);
    case SHAPE_ROCK:
        return thud_hull_create(shape->points, ROCK_POINTS, &COUNTED, NULL);
    case SHAPE_COMPOUND:
        return create_compound(shape, earlier);
    default:
        return level_shape(&scene->ground, &COUNTED);
    }
}

static void *create_world(const Bench *bench, const RigidScene *scene, int threads) {
    ThudWorld *made = bench_allocate(1, sizeof *made);
    thud_world_def settings = bench_world_defaults(bench);
    thud_shape shapes[MAX_SHAPES];
    settings.threads = (uint32_t)threads;
    settings.allocator = COUNTED;
    *made = (ThudWorld){bench_world(&settings), bench_allocate(scene->body_count, sizeof(thud_body))};
    for (size_t i = 0; i < scene->shape_count; i++) shapes[i] = create_shape(scene, &scene->shapes[i], shapes);
    for (size_t i = 0; i < scene->body_count; i++) {
        const BodyDesc *desc = &scene->bodies[i];
        thud_body_def def = thud_body_defaults();
        def.type = desc->state == BODY_STATIC      ? THUD_STATIC
                   : desc->state == BODY_KINEMATIC ? THUD_KINEMATIC
                                                   : THUD_DYNAMIC;
        def.shape = shapes[desc->shape];
        def.position = desc->position;
        def.rotation = desc->rotation;
        def.velocity = desc->velocity;
        def.spin = desc->spin;
        def.asleep = desc->state == BODY_ASLEEP;
        def.can_sleep = def.asleep;
        made->bodies[i] = thud_body_create(made->world, &def);
    }
    for (size_t i = 0; i < scene->joint_count; i++) {
        const JointDesc *joint = &scene->joints[i];
        thud_joint_def def = thud_joint_defaults();
        def.type = joint->hinge ? THUD_JOINT_HINGE : THUD_JOINT_BALL;
        def.a = made->bodies[joint->a];
        def.b = made->bodies[joint->b];
        def.anchor = joint->anchor;
        if (joint->hinge) {
            def.axis = thud_xyz(1, 0, 0);
            def.limits = (thud_joint_limits){true, -HINGE_LIMIT, HINGE_LIMIT};
        }
        thud_joint_create(made->world, &def);
    }
    for (size_t i = 0; i < scene->shape_count; i++) thud_shape_release(&shapes[i]);
    return made;
}

static void step_world(void *context) { thud_world_step(((ThudWorld *)context)->world); }

static float height_of(void *context, size_t body) {
    const ThudWorld *made = context;
    return thud_body_get_state(made->world, made->bodies[body]).position.y;
}

static size_t destroy_world(void *context) {
    ThudWorld *made = context;
    thud_world_destroy(made->world);
    free(made->bodies);
    free(made);
    return 0;
}

const RigidEngine THUD_RIGID = {"Thud", true, create_world, step_world, height_of, destroy_world};

// One world lives at a time, so that the count of memory is its own.
typedef struct Track {
    RigidRun *run;
    void *world;
} Track;

typedef struct Entrant {
    Track *track;
    RigidRun *run;
} Entrant;

static void clear_track(Track *track) {
    RigidRun *run = track->run;
    if (!run) return;
    double sum = 0, moving = 0;
    for (size_t i = 0; i < run->scene->body_count; i++)
        if (run->scene->bodies[i].state == BODY_DYNAMIC) {
            sum += run->engine->height_of(track->world, i);
            moving++;
        }
    run->mean_height = sum / moving;
    size_t peak = counted_peak();
    run->peak_bytes = (double)(peak - run->engine->destroy(track->world));
}

static void enter_track(void *context) {
    const Entrant *entrant = context;
    RigidRun *run = entrant->run;
    clear_track(entrant->track);
    counted_restart();
    *entrant->track = (Track){run, run->engine->create(run->bench, run->scene, run->threads)};
    for (int i = 0; i < run->untimed_steps; i++) run->engine->step(entrant->track->world);
}

static void run_lap(void *context) {
    const Track *track = ((const Entrant *)context)->track;
    for (int i = 0; i < track->run->scene->steps; i++) track->run->engine->step(track->world);
}

void rigid_race(Bench *bench, const char *work, RigidRun *runs, Rival *rivals, size_t count) {
    Entrant *entrants = bench_allocate(count, sizeof *entrants);
    Track track = {0};
    for (size_t i = 0; i < count; i++) {
        entrants[i] = (Entrant){&track, &runs[i]};
        rivals[i].context = &entrants[i];
        rivals[i].before_lap = enter_track;
        rivals[i].lap = run_lap;
    }
    Bench brief = *bench;
    if (brief.laps > MAX_RIGID_LAPS) brief.laps = MAX_RIGID_LAPS;
    bench_race(&brief, work, rivals, count, runs[0].scene->steps, "step");
    clear_track(&track);
    free(entrants);
}
