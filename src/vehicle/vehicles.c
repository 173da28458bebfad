// Vehicles come, go and are set up.
#include "vehicle/vehicles.h"

// Of an even share. A wheel that would bear less at rest, or lift, still gets a spring and a brake.
static const float MIN_LOAD_SHARE = 0.1F;

void vehicles_release(Vehicles *vehicles, Allocator *allocator) {
    ARRAY_RELEASE(allocator, vehicles->all);
    ARRAY_RELEASE(allocator, vehicles->wheels);
    ARRAY_RELEASE(allocator, vehicles->steps);
    ARRAY_RELEASE(allocator, vehicles->casting);
}

// Those that it keeps stay as they are, and new ones are zeros.
static void resize_wheels(Vehicles *vehicles, Vehicle *vehicle, uint32_t count) {
    Wheel *wheels = wheels_of(vehicles, vehicle);
    uint32_t before = vehicle->wheel_count;
    memmove(wheels + count, wheels + before, (vehicles->wheels.count - vehicle->first_wheel - before) * sizeof *wheels);
    if (count > before) memset(wheels + before, 0, (count - before) * sizeof *wheels);
    vehicles->wheels.count += count - before;
    vehicle->wheel_count = count;
    for (Vehicle *later = vehicle + 1; later < vehicles->all.items + vehicles->all.count; later++)
        later->first_wheel += count - before;
}

// To the left, up and forwards.
static Vec3 in_vehicle_axes(const Vehicle *vehicle, Vec3 v) {
    return v3(v3_dot(v, vehicle_left(vehicle)), v3_dot(v, vehicle->up), v3_dot(v, vehicle->front));
}

// The mean of the wheels that have none of `flags`, or else of them all.
static Vec3 mean_hub(const Vehicle *vehicle, const Wheel *wheels, uint32_t flags) {
    Vec3 sum = v3_splat(0);
    uint32_t count = 0;
    for (uint32_t i = 0; i < vehicle->wheel_count; i++) {
        if (wheels[i].flags & flags) continue;
        sum = v3_add(sum, in_vehicle_axes(vehicle, wheels[i].position));
        count++;
    }
    return count ? v3_scale(sum, 1 / (float)count) : mean_hub(vehicle, wheels, 0);
}

// The loads that differ least from even ones and balance about the centre of mass: linear in each hub's position.
static void share_load(const Vehicle *vehicle, Wheel *wheels, Vec3 centre) {
    Vec3 middle = mean_hub(vehicle, wheels, 0), off = v3_sub(in_vehicle_axes(vehicle, centre), middle);
    double xx = 0, xz = 0, zz = 0;
    for (uint32_t i = 0; i < vehicle->wheel_count; i++) {
        DVec3 hub = d3_of(v3_sub(in_vehicle_axes(vehicle, wheels[i].position), middle));
        xx += hub.x * hub.x;
        xz += hub.x * hub.z;
        zz += hub.z * hub.z;
    }
    // Wheels in a line, as a bicycle's, would make it singular.
    double least = 1e-6 * (xx + zz) + 1e-12;
    xx += least;
    zz += least;
    double determinant = xx * zz - xz * xz;
    float per_x = (float)((zz * (double)off.x - xz * (double)off.z) / determinant);
    float per_z = (float)((xx * (double)off.z - xz * (double)off.x) / determinant);
    float even = 1 / (float)vehicle->wheel_count, total = 0, driven = 0;
    for (uint32_t i = 0; i < vehicle->wheel_count; i++) {
        Vec3 hub = v3_sub(in_vehicle_axes(vehicle, wheels[i].position), middle);
        wheels[i].load_share = clamp_f(even + per_x * hub.x + per_z * hub.z, MIN_LOAD_SHARE * even, 1);
        total += wheels[i].load_share;
        if (wheels[i].flags & WHEEL_DRIVES) driven += wheels[i].load_share;
    }
    for (uint32_t i = 0; i < vehicle->wheel_count; i++) {
        wheels[i].power_share = wheels[i].flags & WHEEL_DRIVES ? wheels[i].load_share / driven : 0;
        wheels[i].load_share /= total;
    }
}

void vehicle_balance(const Vehicles *vehicles, const Space *space, Vehicle *vehicle) {
    const Body *body = space_body(space, vehicle->body);
    share_load(vehicle, wheels_of(vehicles, vehicle), body->local_centre);
    Transform unplaced = {v3_splat(0), quat_identity(), body->transform.scale};
    Vec3 half = v3_min(aabb_half(shape_bounds(&body->shape, &unplaced)), v3_splat(THUD_MAX_COORDINATE));
    vehicle->frontal_area = 4 * v3_dot(half, v3_abs(vehicle_left(vehicle))) * v3_dot(half, v3_abs(vehicle->up));
}

// An anti-roll bar joins two wheels that are each other's mirror image, to within half a radius.
static void pair_wheels(const Vehicle *vehicle, Wheel *wheels) {
    float middle = mean_hub(vehicle, wheels, 0).x;
    for (uint32_t i = 0; i < vehicle->wheel_count; i++) wheels[i].partner = NO_INDEX;
    for (uint32_t i = 0; i < vehicle->wheel_count; i++) {
        Vec3 image = in_vehicle_axes(vehicle, wheels[i].position);
        image.x = 2 * middle - image.x;
        for (uint32_t k = i + 1; k < vehicle->wheel_count && wheels[i].partner == NO_INDEX; k++) {
            Vec3 apart = v3_sub(in_vehicle_axes(vehicle, wheels[k].position), image);
            if (wheels[k].partner != NO_INDEX || v3_length(apart) > wheels[i].radius / 2) continue;
            wheels[i].partner = k;
            wheels[k].partner = i;
        }
    }
}

// Ackermann's geometry: every axle points at one centre, on the line through the wheels that don't steer.
void vehicle_steer(const Vehicles *vehicles, const Vehicle *vehicle) {
    Wheel *wheels = wheels_of(vehicles, vehicle);
    Vec3 pivot = mean_hub(vehicle, wheels, WHEEL_STEERS);
    float wheelbase = 0, sine = thud_sin(vehicle->steer), cosine = thud_cos(vehicle->steer);
    for (uint32_t i = 0; i < vehicle->wheel_count; i++)
        if (wheels[i].flags & WHEEL_STEERS)
            wheelbase = max_f(wheelbase, fabsf(v3_dot(wheels[i].position, vehicle->front) - pivot.z));
    for (uint32_t i = 0; i < vehicle->wheel_count; i++) {
        Vec3 hub = v3_sub(in_vehicle_axes(vehicle, wheels[i].position), pivot);
        Vec3 heading = v3(0, 1, 0); // to the left, and forwards
        if ((wheels[i].flags & WHEEL_STEERS) && wheelbase < wheels[i].radius / 2)
            heading = v3(sine, cosine, 0);
        else if (wheels[i].flags & WHEEL_STEERS)
            heading = v3_normalize_or(v3(hub.z * sine, max_f(wheelbase * cosine - hub.x * sine, 0), 0), heading);
        wheels[i].steer_sine = heading.x;
        wheels[i].steer_cosine = heading.y;
    }
}

static void define_wheel(Wheel *wheel, const thud_wheel_def *def) {
    wheel->position = def->position;
    wheel->radius = def->radius;
    wheel->width = def->width;
    wheel->travel = def->travel;
    wheel->frequency = def->frequency;
    wheel->damping = def->damping;
    wheel->friction = def->friction;
    wheel->sliding_grip = def->sliding_grip;
    wheel->peak_slip = def->peak_slip;
    wheel->flags = (def->steers ? WHEEL_STEERS : 0U) | (def->drives ? WHEEL_DRIVES : 0U) |
                   (def->handbrake ? WHEEL_HANDBRAKE | WHEEL_HELD : 0U);
}

static float wheel_reach(const Wheel *wheel) { return wheel->radius + wheel_travel(wheel) + wheel->width / 2; }

static void define_vehicle(Vehicle *vehicle, Wheel *wheels, const thud_vehicle_def *def) {
    vehicle->front = def->front;
    vehicle->up = def->up;
    vehicle->power = def->power;
    vehicle->anti_roll = def->anti_roll;
    vehicle->air_drag = def->air_drag;
    memcpy(vehicle->gears, def->gears, sizeof def->gears);
    vehicle->shift_seconds = def->shift_seconds;
    vehicle->held_gear = min_u32(vehicle->held_gear, vehicle_gear_count(vehicle));
    vehicle->gear = min_u32(vehicle->gear, max_u32(vehicle_gear_count(vehicle), 1) - 1);
    uint32_t any = 0, all = UINT32_MAX;
    for (uint32_t i = 0; i < vehicle->wheel_count; i++) {
        define_wheel(&wheels[i], &def->wheels[i]);
        any |= wheels[i].flags;
        all &= wheels[i].flags;
    }
    for (uint32_t i = 0; i < vehicle->wheel_count && !(any & WHEEL_HANDBRAKE); i++)
        if (!(wheels[i].flags & ~all & WHEEL_STEERS)) wheels[i].flags |= WHEEL_HELD;
    vehicle->flags = (def->traction_control ? VEHICLE_TRACTION_CONTROL : 0U) |
                     (def->anti_lock ? VEHICLE_ANTI_LOCK : 0U) | (any & ~all & WHEEL_STEERS ? VEHICLE_UNDERSTEERS : 0U);
    pair_wheels(vehicle, wheels);
}

bool vehicle_add(Vehicles *vehicles, Space *space, uint32_t body, const thud_vehicle_def *def) {
    if (!ARRAY_RESERVE_MORE(space->allocator, vehicles->all, 1) ||
        !ARRAY_RESERVE_MORE(space->allocator, vehicles->wheels, def->wheel_count))
        return false;
    Body *chassis = space_body(space, body);
    chassis->flags |= BODY_VEHICLE;
    Vehicle *vehicle = KEYED_INSERT(vehicles->all, body);
    if (vehicle > vehicles->all.items) vehicle->first_wheel = vehicle[-1].first_wheel + vehicle[-1].wheel_count;
    uint32_t kept = vehicle->wheel_count;
    resize_wheels(vehicles, vehicle, (uint32_t)def->wheel_count);
    Wheel *wheels = wheels_of(vehicles, vehicle);
    define_vehicle(vehicle, wheels, def);
    for (uint32_t i = kept; i < vehicle->wheel_count; i++)
        wheels[i].tread_speed = v3_dot(chassis->velocity, quat_rotate(chassis->transform.rotation, vehicle->front));
    vehicle_balance(vehicles, space, vehicle);
    vehicle_steer(vehicles, vehicle);
    Vec3 inside = chassis->shape.geometry
                      ? v3_mul(aabb_centre(chassis->shape.geometry->bounds), chassis->transform.scale)
                      : v3_splat(0);
    for (uint32_t i = 0; i < vehicle->wheel_count; i++)
        vehicles->reach =
            max_f(vehicles->reach, v3_length(v3_sub(wheels[i].position, inside)) + wheel_reach(&wheels[i]));
    return true;
}

void vehicle_remove(Vehicles *vehicles, Space *space, uint32_t body) {
    resize_wheels(vehicles, vehicle_of(vehicles, body), 0);
    KEYED_REMOVE(vehicles->all, body);
    space_body(space, body)->flags &= ~(uint32_t)BODY_VEHICLE;
}

float vehicle_revs(const Vehicles *vehicles, const Vehicle *vehicle, uint32_t gear) {
    const Wheel *wheels = wheels_of(vehicles, vehicle);
    float speed = 0;
    for (uint32_t i = 0; i < vehicle->wheel_count; i++) speed += wheels[i].power_share * wheels[i].tread_speed;
    return vehicle->gears[gear] > 0 ? fabsf(speed) / vehicle->gears[gear] : 0;
}

typedef struct WheelWaker {
    const Vehicles *vehicles;
    Space *space;
    Aabb box;
} WheelWaker;

static bool wake_wheeled(void *context, const uint32_t *bodies, uint32_t count) {
    const WheelWaker *waker = context;
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = space_body(waker->space, bodies[i]);
        const Vehicle *vehicle = body->flags & BODY_VEHICLE ? vehicle_of(waker->vehicles, bodies[i]) : NULL;
        for (uint32_t k = 0; vehicle && k < vehicle->wheel_count; k++) {
            const Wheel *wheel = wheels_of(waker->vehicles, vehicle) + k;
            Aabb near = aabb_from_centre(wheel_rest_hub(wheel, &body->transform), v3_splat(wheel_reach(wheel)));
            if (aabb_overlaps(&near, &waker->box)) space_request_wake(waker->space, bodies[i]);
        }
    }
    return true;
}

void vehicles_request_wakes(const Vehicles *vehicles, Space *space, Aabb box) {
    if (!vehicles->all.count) return;
    space_visit_box(space, IN_ASLEEP, aabb_expanded(box, vehicles->reach), wake_wheeled,
                    &(WheelWaker){vehicles, space, box});
}

void vehicles_request_wakes_on(const Vehicles *vehicles, Space *space, uint32_t material) {
    for (uint32_t i = 0; i < vehicles->all.count; i++) {
        const Vehicle *vehicle = &vehicles->all.items[i];
        for (uint32_t k = 0; k < vehicle->wheel_count; k++)
            if (wheels_of(vehicles, vehicle)[k].material == material) space_request_wake(space, vehicle->body);
    }
}
