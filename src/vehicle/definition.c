// Checks of definitions, and the way back from records to them.
#include "math/checks.h"
#include "vehicle/vehicles.h"

static const float MAX_WHEEL_SIZE = 1e3F, MAX_WHEEL_FREQUENCY = 1e3F, MAX_WHEEL_RATIO = 1e3F, MAX_POWER = 1e15F;
static const float MAX_STEER = 89 * THUD_DEGREE, MAX_SHIFT_SECONDS = 10;

thud_wheel_def thud_wheel_defaults(void) {
    return (thud_wheel_def){.damping = 0.5F, .friction = 1, .sliding_grip = 0.85F, .peak_slip = 0.12F, .tag = DEF_TAG};
}

thud_vehicle_def thud_vehicle_defaults(void) {
    return (thud_vehicle_def){.front = {0, 0, -1},
                              .up = {0, 1, 0},
                              .power = THUD_POWER_FROM_MASS,
                              .anti_roll = 0.5F,
                              .air_drag = 1,
                              .shift_seconds = 0.2F,
                              .traction_control = true,
                              .tag = DEF_TAG};
}

static bool check_optional_size(float size, const char *name, thud_error *error) {
    return size == 0 || check_range(size, 2 * THUD_MIN_SIZE, MAX_WHEEL_SIZE, name, error);
}

bool check_wheel_def(const thud_wheel_def *def, thud_error *error) {
    if (!check_tag(def->tag, "thud_wheel_defaults", error)) return false;
    if (def->radius == 0)
        return refuse(error, THUD_ERROR_ARGUMENT, "radius is 0: give the wheel one, such as 0.35 for a car's");
    return check_range(def->radius, 10 * THUD_MIN_SIZE, MAX_WHEEL_SIZE, "radius", error) &&
           check_vector(def->position, MAX_WHEEL_SIZE, "position", error) &&
           check_optional_size(def->width, "width", error) && check_optional_size(def->travel, "travel", error) &&
           (def->frequency == 0 || check_range(def->frequency, 0.01F, MAX_WHEEL_FREQUENCY, "frequency", error)) &&
           check_range(def->damping, 0, MAX_WHEEL_RATIO, "damping", error) &&
           check_range(def->friction, 0, MAX_WHEEL_RATIO, "friction", error) &&
           check_range(def->sliding_grip, 0, 1, "sliding_grip", error) &&
           check_range(def->peak_slip, 0.001F, 1, "peak_slip", error);
}

static bool check_gears(const float gears[THUD_MAX_GEARS], thud_error *error) {
    for (uint32_t i = 0; i < THUD_MAX_GEARS; i++) {
        if (gears[i] == 0) continue;
        if (!check_range(gears[i], 0.01F, THUD_MAX_SPEED, "gears", error)) return false;
        if (i > 0 && (gears[i - 1] == 0 || gears[i] <= gears[i - 1]))
            return refuse(error, THUD_ERROR_ARGUMENT,
                          "gears has %g after %g, but must list each gear's top speed in m/s, rising", (double)gears[i],
                          (double)gears[i - 1]);
    }
    return true;
}

bool check_vehicle_def(thud_vehicle_def *def, thud_error *error) {
    if (!check_tag(def->tag, "thud_vehicle_defaults", error) || !check_direction(&def->front, "front", error) ||
        !check_direction(&def->up, "up", error))
        return false;
    if (fabsf(v3_dot(def->front, def->up)) > 0.5F)
        return refuse(error, THUD_ERROR_ARGUMENT, "front and up must be at right angles: set both");
    def->front = v3_normalize(v3_add_scaled(def->front, def->up, -v3_dot(def->front, def->up)));
    return (def->power == THUD_POWER_FROM_MASS || check_range(def->power, 0, MAX_POWER, "power", error)) &&
           check_range(def->anti_roll, 0, MAX_WHEEL_RATIO, "anti_roll", error) &&
           check_range(def->air_drag, 0, MAX_WHEEL_RATIO, "air_drag", error) && check_gears(def->gears, error) &&
           check_range(def->shift_seconds, 0, MAX_SHIFT_SECONDS, "shift_seconds", error);
}

bool check_vehicle_input(const Vehicle *vehicle, const thud_vehicle_input *input, thud_error *error) {
    return check_range(input->throttle, -1, 1, "throttle", error) && check_range(input->brake, 0, 1, "brake", error) &&
           check_range(input->steer, -MAX_STEER, MAX_STEER, "steer", error) &&
           (input->gear <= vehicle_gear_count(vehicle) ||
            refuse(error, THUD_ERROR_ARGUMENT, "gear is %u, but the vehicle has %u: use 0 for automatic",
                   (unsigned)input->gear, (unsigned)vehicle_gear_count(vehicle)));
}

thud_wheel_def wheel_describe(const Wheel *wheel) {
    return (thud_wheel_def){.position = wheel->position,
                            .radius = wheel->radius,
                            .width = wheel->width,
                            .travel = wheel->travel,
                            .frequency = wheel->frequency,
                            .damping = wheel->damping,
                            .friction = wheel->friction,
                            .sliding_grip = wheel->sliding_grip,
                            .peak_slip = wheel->peak_slip,
                            .steers = wheel->flags & WHEEL_STEERS,
                            .drives = wheel->flags & WHEEL_DRIVES,
                            .handbrake = wheel->flags & WHEEL_HANDBRAKE,
                            .tag = DEF_TAG};
}

thud_vehicle_def vehicle_describe(const Vehicle *vehicle) {
    thud_vehicle_def def = {.wheel_count = vehicle->wheel_count,
                            .front = vehicle->front,
                            .up = vehicle->up,
                            .power = vehicle->power,
                            .anti_roll = vehicle->anti_roll,
                            .air_drag = vehicle->air_drag,
                            .shift_seconds = vehicle->shift_seconds,
                            .traction_control = vehicle->flags & VEHICLE_TRACTION_CONTROL,
                            .anti_lock = vehicle->flags & VEHICLE_ANTI_LOCK,
                            .tag = DEF_TAG};
    memcpy(def.gears, vehicle->gears, sizeof def.gears);
    return def;
}

thud_vehicle_input vehicle_input(const Vehicle *vehicle) {
    return (thud_vehicle_input){vehicle->throttle, vehicle->brake, vehicle->steer, vehicle->handbrake != 0,
                                vehicle->held_gear};
}
