// The state of vehicles.
#include "vehicle/vehicles.h"

// clang-format off
#define WHEEL_LIST(F, U, B, C, T) \
    F(T, position, "position") F(T, radius, "radius") F(T, width, "width") F(T, travel, "travel") \
    F(T, frequency, "frequency") F(T, damping, "damping") F(T, friction, "friction") F(T, sliding_grip, "sliding_grip") \
    F(T, peak_slip, "peak_slip") F(T, flags, "flags") F(T, load_share, "load_share") F(T, power_share, "power_share") \
    F(T, partner, "partner") F(T, steer_sine, "steer_sine") F(T, steer_cosine, "steer_cosine") \
    F(T, compression, "compression") \
    F(T, previous_compression, "previous_compression") F(T, tread_speed, "tread_speed") F(T, angle, "angle") \
    F(T, last_turn, "last_turn") F(T, speed_along, "speed_along") F(T, speed_across, "speed_across") \
    F(T, spring_load, "spring_load") F(T, stop_load, "stop_load") \
    F(T, force_along, "force_along") F(T, force_across, "force_across") F(T, point, "point") F(T, normal, "normal") \
    F(T, material, "material") B(T, feature, "feature") F(T, ground, "ground")
DEFINE_FIELDS(WHEEL_FIELDS, Wheel, WHEEL_LIST);

#define VEHICLE_LIST(F, U, B, C, T) \
    F(T, body, "body") F(T, first_wheel, "first_wheel") F(T, wheel_count, "wheel_count") F(T, front, "front") \
    F(T, up, "up") F(T, power, "power") F(T, anti_roll, "anti_roll") F(T, air_drag, "air_drag") F(T, gears, "gears") \
    F(T, shift_seconds, "shift_seconds") F(T, flags, "flags") F(T, frontal_area, "frontal_area") \
    F(T, throttle, "throttle") F(T, brake, "brake") F(T, steer, "steer") F(T, handbrake, "handbrake") \
    F(T, held_gear, "held_gear") F(T, gear, "gear") F(T, shift_left, "shift_left")
DEFINE_FIELDS(VEHICLE_FIELDS, Vehicle, VEHICLE_LIST);

static const Field VEHICLES_FIELDS[] = {HASHED_FIELD(Vehicles, reach, "vehicles.reach")};

static const Table VEHICLE_TABLES[] = {
    {SINGLE_TABLE(Vehicles, VEHICLES_FIELDS)},
    {ARRAY_TABLE(Vehicles, all, "vehicles", VEHICLE_FIELDS)},
    {ARRAY_TABLE(Vehicles, wheels, "wheels", WHEEL_FIELDS)},
};
// clang-format on

STATE_ENDS(offsetof(Vehicles, steps), 40);

static bool is_saved_wheel(const Wheel *wheel, uint32_t count) {
    thud_wheel_def def = wheel_describe(wheel);
    Vec3 speeds = v3(wheel->tread_speed, wheel->speed_along, wheel->speed_across);
    return check_wheel_def(&def, NULL) && is_between(wheel->load_share, 1e-6F, 1) &&
           is_between(wheel->power_share, 0, 1) && (wheel->partner < count || wheel->partner == NO_INDEX) &&
           is_saved_direction(v3(wheel->steer_sine, wheel->steer_cosine, 0)) && fabsf(wheel->angle) <= 2 * THUD_PI &&
           is_saved_speed(speeds) && is_saved_point(v3(wheel->compression, wheel->previous_compression, 0)) &&
           is_between(wheel->spring_load, 0, FLT_MAX / 4) && is_between(wheel->stop_load, 0, FLT_MAX / 4) &&
           is_saved_point(wheel->point) && is_saved_direction(wheel->normal);
}

static bool is_saved_vehicle(const Vehicle *vehicle) {
    thud_vehicle_def def = vehicle_describe(vehicle);
    thud_vehicle_input input = vehicle_input(vehicle);
    return check_vehicle_def(&def, NULL) && check_vehicle_input(vehicle, &input, NULL) &&
           v3_within(v3_sub(def.front, vehicle->front), 0.01F) && v3_within(v3_sub(def.up, vehicle->up), 0.01F) &&
           vehicle->gear < max_u32(vehicle_gear_count(vehicle), 1) &&
           is_between(vehicle->frontal_area, 0, SAVED_REACH * SAVED_REACH);
}

static const char *vehicles_fault(const Vehicles *vehicles, const Space *space) {
    if (count_with_flags(space, BODY_VEHICLE) != vehicles->all.count || !KEYED_IS_SORTED(vehicles->all))
        return "the list is broken";
    uint32_t wheels = 0;
    for (uint32_t i = 0; i < vehicles->all.count; i++) {
        const Vehicle *vehicle = &vehicles->all.items[i];
        const Body *body = saved_body(space, vehicle->body);
        if (!body || !(body->flags & BODY_VEHICLE)) return "one has the wrong body";
        if (vehicle->first_wheel != wheels || vehicle->wheel_count - 1 >= THUD_MAX_WHEELS ||
            vehicle->wheel_count > vehicles->wheels.count - wheels)
            return "one lacks its wheels";
        if (!is_saved_vehicle(vehicle)) return "one has a number out of range";
        for (uint32_t k = 0; k < vehicle->wheel_count; k++)
            if (!is_saved_wheel(&vehicles->wheels.items[wheels++], vehicle->wheel_count))
                return "a wheel has a number out of range";
    }
    return wheels == vehicles->wheels.count && is_between(vehicles->reach, 0, SAVED_REACH) ? NULL
                                                                                           : "a wheel has no vehicle";
}

static bool load_vehicles(void *self, Loading *loading) {
    return load_check(loading, "vehicles", vehicles_fault(self, loading->space));
}

static void shift_vehicles(void *self, Space *space, Vec3 offset) {
    (void)space;
    const Vehicles *vehicles = self;
    for (uint32_t i = 0; i < vehicles->wheels.count; i++) {
        Wheel *wheel = &vehicles->wheels.items[i];
        if (wheel->ground.id) wheel->point = v3_add(wheel->point, offset);
    }
}

const StateModule *vehicles_state(void) {
    static const StateModule module = {.name = "vehicles",
                                       .version = 1,
                                       .tables = {VEHICLE_TABLES, COUNT_OF(VEHICLE_TABLES)},
                                       .load = load_vehicles,
                                       .shift = shift_vehicles};
    return &module;
}
