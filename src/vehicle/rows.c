// Turns wheels into rows for the solver, and takes the answers back.
#include "space/rules/materials.h"
#include "space/rules/volumes.h"
#include "vehicle/step.h"
#include "vehicle/tyre.h"

// Of its load at rest: the most that a damper adds, as a real one's valve opens at a kerb.
static const float MAX_DAMPER_LOAD = 6;
// Of the spring's load: the most on a bump stop that counts as lasting, for its grip and its warm start.
static const float MAX_STOP_GRIP = 4;
// The cosine above which a bump stop acts along the ground's normal. A steeper face may be no more than a bevel, which
// it would take for an endless ramp.
static const float BUMP_NORMAL_COSINE = 0.9F;
// kg/m^3: half the air's density times a car's drag coefficient. Below the speed, in m/s, it is left out.
static const float AIR_DRAG = 0.3F, MIN_AIR_SPEED = 1;
enum { MAX_WHEEL_ROWS = 4 };

typedef struct Chassis {
    const Vehicle *vehicle;
    const Wheel *wheels;
    WheelStep *steps;
    const Body *body;
    thud_body handle;
    Vec3 front, left, up;
    float gravity, tail_slide, seconds;
} Chassis;

static Chassis chassis_of(const Vehicles *vehicles, const Space *space, const Vehicle *vehicle, const Step *step) {
    const Body *body = space_body(space, vehicle->body);
    Vec3 front = quat_rotate(body->transform.rotation, vehicle->front),
         up = quat_rotate(body->transform.rotation, vehicle->up);
    return (Chassis){.vehicle = vehicle,
                     .wheels = wheels_of(vehicles, vehicle),
                     .steps = vehicles->steps.items + vehicle->first_wheel,
                     .body = body,
                     .handle = space_handle(space, vehicle->body),
                     .front = front,
                     .left = v3_cross(up, front),
                     .up = up,
                     .seconds = step->seconds};
}

// Per kilogram. By default the weight alone would compress it by half its travel.
static float spring_rate(const Wheel *wheel) {
    float angular = 2 * THUD_PI * wheel->frequency;
    return wheel->frequency > 0 ? angular * angular : 2 * NOMINAL_GRAVITY / wheel_travel(wheel);
}

// Where the hub is: a spring that is not pressed lets it hang, as far as its travel allows.
static float hub_compression(const Wheel *wheel, float to_ground, float gravity) {
    float travel = wheel_travel(wheel);
    return clamp_f(to_ground, -min_f(travel, gravity / spring_rate(wheel)), travel);
}

// The spring is preloaded to bear the wheel's share of the weight at rest.
static Row suspension_row(const Chassis *chassis, uint32_t index, Row row) {
    const Wheel *wheel = &chassis->wheels[index];
    const WheelStep *step = &chassis->steps[index];
    float mass = chassis->body->mass * wheel->load_share, rate = spring_rate(wheel), stiffness = mass * rate;
    float force = mass * chassis->gravity + stiffness * step->compression;
    if (wheel->partner != NO_INDEX) {
        const Wheel *partner = &chassis->wheels[wheel->partner];
        float bar = chassis->vehicle->anti_roll *
                    min_f(stiffness, chassis->body->mass * partner->load_share * spring_rate(partner));
        force += bar * (step->compression -
                        hub_compression(partner, chassis->steps[wheel->partner].compression, chassis->gravity));
        stiffness += bar;
    }
    row.stiffness = stiffness;
    row.stretch = force / stiffness;
    row.damping = 2 * wheel->damping * mass * sqrtf(rate);
    row.max_force = max_f(force, 0) + MAX_DAMPER_LOAD * mass * NOMINAL_GRAVITY;
    row.force = wheel->spring_load;
    return row;
}

static void add_tyre_rows(const Chassis *chassis, Space *space, uint32_t index, Row row, Vec3 velocity) {
    const Wheel *wheel = &chassis->wheels[index];
    WheelStep *step = &chassis->steps[index];
    SurfaceProperties surface = surface_of_feature(space, space_body(space, step->ground), step->feature);
    Vec3 axle = v3_add_scaled(v3_scale(chassis->left, wheel->steer_cosine), chassis->front, -wheel->steer_sine);
    step->along = v3_normalize(v3_cross(axle, step->normal));
    step->across = v3_cross(step->normal, step->along);
    step->belt = surface.velocity;
    step->first_row = space->rows.count;
    Row *rows = space->rows.items + space->rows.count;
    space->rows.count += 3;
    rows[0] = suspension_row(chassis, index, row);
    velocity = v3_sub(velocity, step->belt);
    TyreInput input = {.vehicle = chassis->vehicle,
                       .wheel = wheel,
                       .vehicle_mass = chassis->body->mass,
                       .load =
                           wheel_load(wheel) > 0 ? wheel_load(wheel) : max_f(rows[0].stiffness * rows[0].stretch, 0),
                       .friction = mix_friction(&(SurfaceProperties){.friction = wheel->friction}, &surface),
                       .rolling_resistance = surface.rolling_resistance,
                       .speed_along = v3_dot(velocity, step->along),
                       .speed_across = v3_dot(velocity, step->across),
                       .tail_slide = chassis->tail_slide,
                       .seconds = chassis->seconds};
    input.leads = (chassis->vehicle->flags & VEHICLE_UNDERSTEERS) && (wheel->flags & WHEEL_STEERS) &&
                  v3_dot(row.arm, chassis->front) * input.speed_along > 0;
    TyreForces tyre = tyre_forces(&input, step);
    // The solver knows only the spring's load.
    row.friction =
        tyre.friction * (1 + wheel->stop_load / max_f(wheel->spring_load, wheel->stop_load / MAX_STOP_GRIP + FLT_MIN));
    rows[1] = rows[2] = row;
    rows[1].direction = step->along;
    rows[1].speed = tyre.tread_speed + v3_dot(step->belt, step->along);
    rows[1].damping = tyre.damping_along;
    rows[1].min_force = tyre.min_along;
    rows[1].max_force = tyre.max_along;
    rows[1].load_offset = 1;
    rows[1].force = wheel->force_along;
    rows[2].direction = step->across;
    rows[2].speed = v3_dot(step->belt, step->across);
    rows[2].damping = tyre.damping_across;
    rows[2].min_force = tyre.min_across;
    rows[2].max_force = tyre.max_across;
    rows[2].load_offset = 2;
    rows[2].force = wheel->force_across;
}

static void add_wheel_rows(const Chassis *chassis, Space *space, uint32_t index) {
    const Wheel *wheel = &chassis->wheels[index];
    WheelStep *step = &chassis->steps[index];
    if (step->ground != NO_INDEX) {
        Row row = {.a = space_handle(space, step->ground),
                   .b = chassis->handle,
                   .by = chassis->handle,
                   .arm = v3_sub(step->point, chassis->body->centre),
                   .direction = step->normal,
                   .max_force = FLT_MAX,
                   .flags = chassis->vehicle->throttle != 0 ? ROW_KEEPS_AWAKE : 0};
        Vec3 velocity = v3_sub(body_velocity_at(chassis->body, step->point),
                               body_velocity_at(space_body(space, step->ground), step->point));
        // A hanging wheel that is within a hair of the ground counts, so that one with no weight on it still grips.
        if (step->compression >= hub_compression(wheel, -FLT_MAX, chassis->gravity) - 0.01F * wheel->radius)
            add_tyre_rows(chassis, space, index, row, velocity);
        float cosine = v3_dot(step->normal, chassis->up);
        if (cosine < BUMP_NORMAL_COSINE) row.direction = chassis->up;
        row.gap = max_f(wheel_travel(wheel) - step->compression, 0) * (cosine < BUMP_NORMAL_COSINE ? 1 : cosine);
        if (row.gap < wheel_travel(wheel) / 2 - v3_dot(velocity, row.direction) * chassis->seconds ||
            step->first_row == NO_INDEX) {
            // After a landing, the last step's force would be a poor guess.
            row.force = min_f(wheel->stop_load, MAX_STOP_GRIP * wheel->spring_load);
            step->stop_row = space->rows.count++;
            space->rows.items[step->stop_row] = row;
        }
    }
    if (step->first_row != NO_INDEX) return;
    TyreInput airborne = {.vehicle = chassis->vehicle,
                          .wheel = wheel,
                          .vehicle_mass = chassis->body->mass,
                          .speed_along = v3_dot(chassis->body->velocity, chassis->front),
                          .seconds = chassis->seconds};
    tyre_forces(&airborne, step);
}

static void add_air_drag(const Chassis *chassis, Space *space) {
    const Vehicle *vehicle = chassis->vehicle;
    float speed = v3_length(chassis->body->velocity),
          damping = AIR_DRAG * vehicle->air_drag * vehicle->frontal_area * speed;
    if (speed < MIN_AIR_SPEED || !(damping > 0)) return;
    space->rows.items[space->rows.count++] = (Row){.b = chassis->handle,
                                                   .by = chassis->handle,
                                                   .direction = v3_scale(chassis->body->velocity, 1 / speed),
                                                   .min_force = -FLT_MAX,
                                                   .max_force = FLT_MAX,
                                                   .damping = damping};
}

static float weight_for_kilogram(const Space *space, const Step *step, uint32_t index) {
    const Body *body = space_body(space, index);
    return v3_length(space_gravity_at(space, step, index, body->centre)) * fabsf(body->gravity_scale);
}

bool vehicles_add_rows(Vehicles *vehicles, Space *space, const Step *step) {
    if (!ARRAY_RESERVE_MORE(space->allocator, space->rows,
                            (size_t)MAX_WHEEL_ROWS * vehicles->wheels.count + vehicles->all.count))
        return false;
    for (uint32_t i = 0; i < vehicles->all.count; i++) {
        const Vehicle *vehicle = &vehicles->all.items[i];
        if (!vehicles->steps.items[vehicle->first_wheel].cast) continue;
        Chassis chassis = chassis_of(vehicles, space, vehicle, step);
        chassis.gravity = weight_for_kilogram(space, step, vehicle->body);
        chassis.tail_slide = tail_slide(vehicle, chassis.wheels);
        for (uint32_t k = 0; k < vehicle->wheel_count; k++) add_wheel_rows(&chassis, space, k);
        add_air_drag(&chassis, space);
    }
    return true;
}

static float row_force(const Space *space, uint32_t first, uint32_t offset) {
    return first == NO_INDEX ? 0 : space->rows.items[first + offset].force;
}

static void finish_wheel(const Chassis *chassis, const Space *space, Wheel *wheel, const WheelStep *step) {
    wheel->spring_load = max_f(row_force(space, step->first_row, 0), 0);
    wheel->stop_load = max_f(row_force(space, step->stop_row, 0), 0);
    wheel->force_along = row_force(space, step->first_row, 1);
    wheel->force_across = row_force(space, step->first_row, 2);
    wheel->speed_along = wheel->speed_across = 0;
    wheel->point = wheel->normal = v3_splat(0);
    wheel->ground = (thud_body){0};
    wheel->material = 0;
    wheel->feature = step->ground == NO_INDEX ? NO_INDEX : step->feature;
    float to_ground = -FLT_MAX;
    if (step->ground != NO_INDEX) {
        // The ground is taken for a plane, and the hub is put on it where the body has got to.
        const Body *body = chassis->body, *ground = space_body(space, step->ground);
        Vec3 ground_velocity = body_velocity_at(ground, step->point);
        Vec3 moved = v3_sub(wheel_rest_hub(wheel, &body->transform), wheel_rest_hub(wheel, &body->previous));
        float risen = v3_dot(v3_add_scaled(moved, ground_velocity, -chassis->seconds), step->normal);
        to_ground = step->compression - risen / max_f(v3_dot(step->normal, chassis->up), BUMP_NORMAL_COSINE);
        Vec3 point = v3_add_scaled(v3_add(step->point, moved), step->normal, -risen);
        Vec3 velocity = v3_sub(body_velocity_at(body, point), v3_add(ground_velocity, step->belt));
        wheel->speed_along = v3_dot(velocity, step->along);
        wheel->speed_across = v3_dot(velocity, step->across);
        if (wheel_load(wheel) > 0) {
            wheel->ground = space_handle(space, step->ground);
            wheel->point = point;
            wheel->normal = step->normal;
            wheel->material = body_material_at(ground, step->feature);
        }
    }
    bool sleeps = !(chassis->body->flags & BODY_AWAKE);
    wheel->previous_compression = wheel->compression;
    wheel->compression = hub_compression(wheel, to_ground, chassis->gravity);
    wheel->tread_speed = sleeps ? 0 : tyre_tread_speed(step, wheel->force_along, wheel->speed_along, chassis->seconds);
    wheel->last_turn = clamp_f(wheel->tread_speed / wheel->radius * chassis->seconds, -THUD_MAX_SPIN, THUD_MAX_SPIN);
    float angle = wheel->angle + wheel->last_turn;
    wheel->angle = angle - 2 * THUD_PI * floorf(angle / (2 * THUD_PI) + 0.5F);
    if (sleeps) wheel->previous_compression = wheel->compression;
}

void vehicles_finish(Vehicles *vehicles, const Space *space, const Step *step) {
    for (uint32_t i = 0; i < vehicles->all.count; i++) {
        Vehicle *vehicle = &vehicles->all.items[i];
        if (!vehicles->steps.items[vehicle->first_wheel].cast) continue;
        Chassis chassis = chassis_of(vehicles, space, vehicle, step);
        chassis.gravity = weight_for_kilogram(space, step, vehicle->body);
        for (uint32_t k = 0; k < vehicle->wheel_count; k++)
            finish_wheel(&chassis, space, wheels_of(vehicles, vehicle) + k, &chassis.steps[k]);
        change_gear(vehicles, vehicle, step->seconds);
    }
}
