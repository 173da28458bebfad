// The slip curve is a brush model's: with s the combined slip over that of the peak, the force is friction * load *
// s * (2 - s) up to the peak. Past it, a spinning or locked tyre eases down to its sliding grip. The solver gets its
// secant, as a damper.
#include "vehicle/tyre.h"

// Of the mass that a wheel bears: its inertia over its radius squared.
static const float WHEEL_MASS_FRACTION = 0.04F;
static const float TYRE_ROLLING_RESISTANCE = 0.012F; // of the load
static const float WATTS_FOR_KILOGRAM = 80;
// Of the most that the road could take: enough to lock a wheel, and to do so at once.
static const float BRAKE_STRENGTH = 1.3F, HANDBRAKE_STRENGTH = 4;
// Of the grip that cornering leaves: what traction control and anti-lock brakes use, and the least of the whole grip.
static const float ASSISTED_GRIP = 0.9F, MIN_ASSISTED_GRIP = 0.3F;
// Of the grip, across a steered tyre. The front lets go first, so the vehicle runs wide rather than spinning.
static const float STEERED_GRIP = 0.9F, STEERED_STIFFNESS = 0.75F;
// Metres a second: below this a wheel creeps; below that, slip is measured as if it went so fast.
static const float CREEP_SPEED = 0.3F, MIN_SLIDING_SPEED = 2;
// Metres a second of wheelspin at which the engine begins to cut out: with traction control in the air, and without.
static const float AIRBORNE_WHEELSPIN = 3, MAX_WHEELSPIN = 20;
// In peaks: the slip of the rear at which stability control begins to ease the power and the steering.
static const float STABLE_SLIP = 0.7F;
// In peaks past the peak: where the grip has fallen to that of sliding.
static const float SLIDING_SLIP = 4;
// Fractions of the engine's limit.
static const float SHIFT_UP_REVS = 0.95F, SHIFT_DOWN_REVS = 0.75F, LIMITER_WIDTH = 0.03F;

// With gears, the torque at a fraction x of the engine's limit goes as 1 + x - x^2, which has all the power at x = 1.
static float engine_force(const Vehicle *vehicle, float mass, float speed) {
    float power = vehicle->power < 0 ? WATTS_FOR_KILOGRAM * mass : vehicle->power, most = mass * NOMINAL_GRAVITY;
    float top = vehicle->gears[vehicle->throttle < 0 ? 0 : vehicle->gear];
    if (!(top > 0)) return power >= most * speed ? (power > 0 ? most : 0) : power / speed;
    if (vehicle->shift_left > 0) return 0;
    float revs = min_f(speed / top, 2), limiter = clamp_f((1 - revs) / LIMITER_WIDTH, 0, 1);
    return min_f(power / top * (1 + revs - revs * revs), most) * limiter;
}

float tail_slide(const Vehicle *vehicle, const Wheel *wheels) {
    if (!(vehicle->flags & VEHICLE_TRACTION_CONTROL) || vehicle->handbrake) return 0;
    float peaks = 0, load = 0;
    for (const Wheel *wheel = wheels; wheel < wheels + vehicle->wheel_count; wheel++) {
        if (wheel->flags & WHEEL_STEERS) continue;
        peaks += wheel_load(wheel) * wheel->speed_across /
                 (wheel->peak_slip * max_f(fabsf(wheel->speed_along), MIN_SLIDING_SPEED));
        load += wheel_load(wheel);
    }
    return load > 0 ? copysignf(clamp_f(fabsf(peaks) / load - STABLE_SLIP, 0, 1), peaks) : 0;
}

static float assisted_grip(const TyreInput *input) {
    float grip = input->friction * input->load;
    if (!(grip > 0)) return 0;
    float used = min_f(fabsf(input->wheel->force_across) / grip, 1);
    return grip * max_f(ASSISTED_GRIP * sqrtf(1 - used * used), MIN_ASSISTED_GRIP);
}

static float drive_force(const TyreInput *input, float wheel_mass) {
    const Vehicle *vehicle = input->vehicle;
    const Wheel *wheel = input->wheel;
    if (vehicle->throttle == 0 || wheel->power_share == 0 || (vehicle->handbrake && (wheel->flags & WHEEL_HELD)))
        return 0;
    float force = fabsf(vehicle->throttle) * wheel->power_share *
                  engine_force(vehicle, input->vehicle_mass, fabsf(wheel->tread_speed));
    float sign = vehicle->throttle < 0 ? -1 : 1, allowed = MAX_WHEELSPIN;
    if (vehicle->flags & VEHICLE_TRACTION_CONTROL) {
        force = min_f(force, assisted_grip(input) * (1 - fabsf(input->tail_slide)) + wheel_mass * NOMINAL_GRAVITY);
        allowed = input->load > 0 ? wheel->peak_slip * max_f(fabsf(input->speed_along), MIN_SLIDING_SPEED)
                                  : AIRBORNE_WHEELSPIN;
    }
    return sign * force * clamp_f(2 - sign * (wheel->tread_speed - input->speed_along) / allowed, 0, 1);
}

// Brakes are shared by load, as an ideal distributor would. Rolling resistance is one that never lets go.
static float brake_force(const TyreInput *input, float rest_load, bool creeps) {
    const Vehicle *vehicle = input->vehicle;
    float most = max_f(input->friction, 1) * (input->load > 0 ? input->load : rest_load);
    float force = vehicle->brake * BRAKE_STRENGTH * most;
    if ((vehicle->flags & VEHICLE_ANTI_LOCK) && !creeps && input->load > 0) {
        float slip = fabsf(input->wheel->tread_speed - input->speed_along);
        float allowed = input->wheel->peak_slip * max_f(fabsf(input->speed_along), MIN_SLIDING_SPEED);
        force = min_f(force, assisted_grip(input)) * clamp_f(2 - slip / allowed, 0, 1);
    }
    if (vehicle->handbrake && (input->wheel->flags & WHEEL_HELD)) force += HANDBRAKE_STRENGTH * max_f(most, rest_load);
    float rolling = TYRE_ROLLING_RESISTANCE + input->rolling_resistance / input->wheel->radius;
    return force + rolling * max_f(input->load, WHEEL_MASS_FRACTION * rest_load);
}

TyreForces tyre_forces(const TyreInput *input, WheelStep *step) {
    const Wheel *wheel = input->wheel;
    float borne = input->vehicle_mass * wheel->load_share, mass = WHEEL_MASS_FRACTION * borne, h = input->seconds;
    float speed = fabsf(input->speed_along), grip = input->friction * input->load;
    float slip = fabsf(wheel->tread_speed - input->speed_along),
          peak = wheel->peak_slip * max_f(speed, MIN_SLIDING_SPEED);
    float peaks = v3_length(v3(slip, input->speed_across, 0)) / peak,
          past = clamp_f((slip / peak - 1) / SLIDING_SLIP, 0, 1);
    float left = 1 + (wheel->sliding_grip - 1) * past * past * (3 - 2 * past);
    float damping = max_f(grip * (2 - min_f(peaks, 1)) / (wheel->peak_slip * max_f(speed, 1e-4F)), 1e-6F * mass);
    TyreForces forces = {input->friction * left, 0, damping, -FLT_MAX, FLT_MAX, damping, -FLT_MAX, FLT_MAX};

    // A brake must not be able to reverse it within one step.
    float creep = max_f(CREEP_SPEED, 2 * BRAKE_STRENGTH * NOMINAL_GRAVITY * h);
    bool slow = speed < creep && fabsf(wheel->tread_speed) < creep;
    float drive = drive_force(input, mass), brake = brake_force(input, borne * NOMINAL_GRAVITY, slow);
    if (!slow && input->leads) {
        forces.damping_across *= STEERED_STIFFNESS;
        // As a driver would steer into a slide, it gives up the grip that would turn the vehicle further.
        forces.min_across = -STEERED_GRIP * left * grip * (1 - max_f(input->tail_slide, 0));
        forces.max_across = STEERED_GRIP * left * grip * (1 + min_f(input->tail_slide, 0));
    }
    step->inverse_mass = 1 / mass;
    if (slow && input->load > 0 && fabsf(drive) - brake <= grip) {
        step->mode = brake > fabsf(drive) + grip ? TYRE_LOCKED : TYRE_CREEPS;
        forces.damping_along = 0;
        forces.min_along = drive - brake;
        forces.max_along = drive + brake;
        return forces;
    }
    // What the brake would have to give to stop the wheel in this step.
    float road = clamp_f(-damping * input->speed_along, -left * grip, left * grip);
    float needed = wheel->tread_speed * mass / h + drive - road;
    step->mode = fabsf(needed) <= brake ? TYRE_LOCKED : TYRE_TURNS;
    if (step->mode == TYRE_LOCKED) return forces;
    // The wheel's inertia is a second damper in series: implicit Euler, with the spin eliminated.
    step->brake_sign = needed < 0 ? -1 : 1;
    step->free_speed = forces.tread_speed = wheel->tread_speed + (drive - step->brake_sign * brake) * h / mass;
    forces.damping_along = 1 / (1 / damping + h / mass);
    return forces;
}

float tyre_tread_speed(const WheelStep *step, float force, float speed_along, float seconds) {
    if (step->mode != TYRE_TURNS) return step->mode == TYRE_CREEPS ? speed_along : 0;
    float speed = step->free_speed - force * seconds * step->inverse_mass;
    return step->brake_sign * speed > 0 ? clamp_f(speed, -THUD_MAX_SPEED, THUD_MAX_SPEED) : 0;
}

void change_gear(const Vehicles *vehicles, Vehicle *vehicle, float seconds) {
    if (!(vehicle->gears[0] > 0)) return;
    uint32_t gear = vehicle->gear;
    vehicle->shift_left = max_f(vehicle->shift_left - seconds, 0);
    if (vehicle->held_gear)
        gear = vehicle->held_gear - 1;
    else if (vehicle->throttle < 0)
        gear = 0;
    else if (vehicle->shift_left > 0)
        return;
    else if (gear + 1 < vehicle_gear_count(vehicle) && vehicle_revs(vehicles, vehicle, gear) > SHIFT_UP_REVS)
        gear++;
    else if (gear > 0 && vehicle_revs(vehicles, vehicle, gear - 1) < SHIFT_DOWN_REVS)
        gear--;
    if (gear != vehicle->gear) vehicle->shift_left = vehicle->shift_seconds;
    vehicle->gear = gear;
}
