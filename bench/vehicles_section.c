// What a step costs with 200 cars that weave over a rolling mesh, beside Jolt's.
#include "vehicle_engine.h"

#include <math.h>
#include <stdlib.h>

enum { CARS = 200, COLUMNS = 20, STEPS = 480, METRES = 300 };

static const float CRUISING_SPEED = 10, SPACING = 11;

typedef struct ThudCars {
    thud_world *world;
    thud_vehicle cars[CARS];
} ThudCars;

static void *create_cars(const Bench *bench, const Level *level, const thud_vec3 *starts, size_t count) {
    ThudCars *made = bench_allocate(1, sizeof *made);
    thud_world_def settings = bench_world_defaults(bench);
    made->world = bench_world(&settings);
    thud_body_set_friction(made->world, level_add(made->world, level), 1);
    thud_wheel_def wheels[4];
    for (int i = 0; i < 4; i++) {
        wheels[i] = thud_wheel_defaults();
        wheels[i].position = thud_xyz(i % 2 ? WHEEL_X : -WHEEL_X, WHEEL_Y, i < 2 ? -WHEEL_Z : WHEEL_Z);
        wheels[i].radius = WHEEL_RADIUS;
        wheels[i].steers = i < 2;
        wheels[i].drives = i >= 2;
    }
    for (size_t i = 0; i < count; i++) {
        thud_body_def chassis = thud_body_defaults();
        chassis.type = THUD_DYNAMIC;
        chassis.shape = thud_box(CAR_WIDTH, CAR_HEIGHT, CAR_LENGTH);
        chassis.position = starts[i];
        chassis.mass = CAR_MASS;
        thud_vehicle_def def = thud_vehicle_defaults();
        def.body = thud_body_create(made->world, &chassis);
        def.wheels = wheels;
        def.wheel_count = 4;
        made->cars[i] = thud_vehicle_create(made->world, &def);
    }
    return made;
}

static void destroy_cars(void *context) {
    thud_world_destroy(((ThudCars *)context)->world);
    free(context);
}

static void drive_car(void *context, size_t car, float throttle, float steer) {
    const ThudCars *made = context;
    thud_vehicle_set_input(made->world, made->cars[car], &(thud_vehicle_input){.throttle = throttle, .steer = steer});
}

static void step_cars(void *context) { thud_world_step(((ThudCars *)context)->world); }

static thud_vec3 car_position(void *context, size_t car) {
    const ThudCars *made = context;
    return thud_body_transform(made->world, made->cars[car].body).position;
}

static float car_speed(void *context, size_t car) {
    const ThudCars *made = context;
    return thud_length(thud_body_get_state(made->world, made->cars[car].body).velocity);
}

static const VehicleEngine THUD_VEHICLES = {"Thud",    create_cars,  destroy_cars, drive_car,
                                            step_cars, car_position, car_speed};

typedef struct Rally {
    const VehicleEngine *engine;
    const Bench *bench;
    const Level *level;
    const thud_vec3 *starts;
    void *world;
} Rally;

static void restart_rally(void *context) {
    Rally *rally = context;
    if (rally->world) rally->engine->destroy(rally->world);
    rally->world = rally->engine->create(rally->bench, rally->level, rally->starts, CARS);
}

static void rally_lap(void *context) {
    const Rally *rally = context;
    for (int step = 0; step < STEPS; step++) {
        float steer = 0.08F * cosf((float)step / 30);
        for (size_t car = 0; car < CARS; car++) {
            float shortfall = CRUISING_SPEED - rally->engine->speed(rally->world, car);
            rally->engine->drive(rally->world, car, fminf(fmaxf(shortfall / 2, 0.01F), 0.7F), car % 2 ? steer : -steer);
        }
        rally->engine->step(rally->world);
    }
}

// Shows that each engine did the same work.
static double mean_progress(const Rally *rally) {
    double sum = 0;
    for (size_t car = 0; car < CARS; car++)
        sum += (double)(rally->starts[car].z - rally->engine->position(rally->world, car).z);
    return sum / CARS;
}

static float ground_height(float x, float z) { return 0.5F * thud_cos(0.17F * x) * thud_sin(0.13F * z); }

void vehicles_section(Bench *bench) {
    const char *work = "200 cars on a mesh";
    Level level = level_hills(METRES);
    for (size_t i = 0; i < level.vertex_count; i++)
        level.vertices[i].y = ground_height(level.vertices[i].x, level.vertices[i].z);
    thud_vec3 starts[CARS];
    for (int i = 0; i < CARS; i++) {
        int column = i % COLUMNS, row = i / COLUMNS;
        float x = 45 + SPACING * (float)column, z = 180 + SPACING * (float)row;
        starts[i] = thud_xyz(x, ground_height(x, z) + WHEEL_RADIUS - WHEEL_Y + 0.2F, z);
    }
    Rally rallies[] = {
        {&THUD_VEHICLES, bench, &level, starts, NULL},
#ifdef HAVE_JOLT
        {&JOLT_VEHICLES, bench, &level, starts, NULL},
#endif
    };
    size_t count = BENCH_COUNT(rallies);
    Rival rivals[2];
    for (size_t i = 0; i < count; i++)
        rivals[i] = (Rival){
            .name = rallies[i].engine->name, .context = &rallies[i], .lap = rally_lap, .before_lap = restart_rally};
    bench_race(bench, work, rivals, count, STEPS, "step");
    for (size_t i = 0; i < count; i++) {
        bench_figure(bench, work, rivals[i].name, mean_progress(&rallies[i]), "m driven");
    }
    if (count > 1) {
        bench_at_least(bench, work, "distance against Jolt's",
                       mean_progress(&rallies[0]) / mean_progress(&rallies[count - 1]), 0.9);
        bench_at_least(bench, work, "speed against Jolt", rivals[1].best / rivals[0].best, 2);
    }
    for (size_t i = 0; i < count; i++) rallies[i].engine->destroy(rallies[i].world);
    level_free(&level);
}
