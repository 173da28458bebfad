#include "world/world.h"

// Metres a second. Slower than this, slip is measured against it, so that it stays finite at rest.
static const float MIN_SLIP_SPEED = 0.5F;

static Vehicle *find_vehicle(const thud_world *world, thud_vehicle handle) {
    uint32_t index = world_find_body(world, handle.body, "vehicle");
    Vehicle *vehicle = index == NO_INDEX ? NULL : vehicle_of(&world->vehicles, index);
    if (index != NO_INDEX && !vehicle)
        world_refuse(world, THUD_ERROR_HANDLE, "vehicle names a body without wheels: see thud_vehicle_create()");
    return vehicle;
}

static bool check_wheels(const thud_vehicle_def *def, thud_error *error) {
    if (!def->wheels || def->wheel_count < 1 || def->wheel_count > THUD_MAX_WHEELS)
        return refuse(error, def->wheel_count > THUD_MAX_WHEELS ? THUD_ERROR_LIMIT : THUD_ERROR_ARGUMENT,
                      "wheels has %zu, but must have from 1 to %d", def->wheels ? def->wheel_count : 0,
                      THUD_MAX_WHEELS);
    for (size_t i = 0; i < def->wheel_count; i++) {
        thud_error cause;
        if (!check_wheel_def(&def->wheels[i], &cause))
            return refuse(error, cause.code, "wheels[%zu].%.400s", i, cause.message);
    }
    return true;
}

static thud_result create_vehicle(thud_world *world, thud_vehicle_def def) {
    thud_error error;
    if (!check_vehicle_def(&def, &error) || !check_wheels(&def, &error)) return world_fail(world, &error);
    uint32_t index = world_find_body(world, def.body, "body");
    if (index == NO_INDEX) return THUD_ERROR_HANDLE;
    if (world_type_of(world, index) != THUD_DYNAMIC || (space_body(&world->space, index)->flags & BODY_SENSOR))
        return world_refuse(world, THUD_ERROR_ARGUMENT, "body must be dynamic, and no sensor, to take wheels");
    if (!world_prepare_edit(world, index) || !vehicle_add(&world->vehicles, &world->space, index, &def))
        return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for another vehicle");
    return thud_body_wake(world, def.body);
}

thud_vehicle thud_vehicle_create(thud_world *world, const thud_vehicle_def *def) {
    if (!world || !def) {
        world_refuse(world, THUD_ERROR_ARGUMENT, "def is NULL");
        return (thud_vehicle){{0}};
    }
    FloatMode mode = float_mode_enter();
    thud_result result = create_vehicle(world, *def);
    float_mode_leave(mode);
    return (thud_vehicle){{result ? 0 : def->body.id}};
}

thud_result thud_vehicle_destroy(thud_world *world, thud_vehicle vehicle) {
    const Vehicle *found = find_vehicle(world, vehicle);
    if (!found) return THUD_ERROR_HANDLE;
    if (!world_prepare_edit(world, found->body))
        return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for what the snapshots need of the body");
    vehicle_remove(&world->vehicles, &world->space, found->body);
    return thud_body_wake(world, vehicle.body);
}

bool thud_vehicle_exists(const thud_world *world, thud_vehicle vehicle) {
    return thud_body_exists(world, vehicle.body) && vehicle_of(&world->vehicles, (uint32_t)vehicle.body.id);
}

size_t thud_world_vehicles(const thud_world *world, thud_vehicle *vehicles, size_t capacity) {
    if (!world) return 0;
    for (uint32_t i = 0; vehicles && i < world->vehicles.all.count && i < capacity; i++)
        vehicles[i].body = space_handle(&world->space, world->vehicles.all.items[i].body);
    return world->vehicles.all.count;
}

thud_vehicle_def thud_vehicle_get_def(const thud_world *world, thud_vehicle vehicle, thud_wheel_def *wheels,
                                      size_t capacity) {
    const Vehicle *found = find_vehicle(world, vehicle);
    if (!found) return (thud_vehicle_def){0};
    thud_vehicle_def def = vehicle_describe(found);
    def.body = vehicle.body;
    for (uint32_t i = 0; wheels && i < found->wheel_count && i < capacity; i++)
        wheels[i] = wheel_describe(wheels_of(&world->vehicles, found) + i);
    if (capacity >= found->wheel_count) def.wheels = wheels;
    return def;
}

thud_result thud_vehicle_set_input(thud_world *world, thud_vehicle vehicle, const thud_vehicle_input *input) {
    Vehicle *found = find_vehicle(world, vehicle);
    thud_error error;
    if (!found) return THUD_ERROR_HANDLE;
    if (!check_given(input, "input", &error) || !check_vehicle_input(found, input, &error))
        return world_fail(world, &error);
    bool steers = input->steer != found->steer;
    bool wakes = steers || input->throttle != found->throttle || input->brake != found->brake ||
                 input->handbrake != (found->handbrake != 0);
    found->throttle = input->throttle;
    found->brake = input->brake;
    found->steer = input->steer;
    found->handbrake = input->handbrake;
    found->held_gear = input->gear;
    FloatMode mode = float_mode_enter();
    if (steers) vehicle_steer(&world->vehicles, found);
    float_mode_leave(mode);
    return wakes && !(space_body(&world->space, found->body)->flags & BODY_AWAKE) ? thud_body_wake(world, vehicle.body)
                                                                                  : THUD_OK;
}

thud_vehicle_state thud_vehicle_get_state(const thud_world *world, thud_vehicle vehicle) {
    const Vehicle *found = find_vehicle(world, vehicle);
    if (!found) return (thud_vehicle_state){0};
    const Body *body = space_body(&world->space, found->body);
    thud_vehicle_state state = {.input = vehicle_input(found),
                                .speed = v3_dot(body->velocity, quat_rotate(body->transform.rotation, found->front)),
                                .gear = vehicle_gear_count(found) ? found->gear + 1 : 0,
                                .revs = vehicle_revs(&world->vehicles, found, found->gear),
                                .wheel_count = found->wheel_count};
    for (uint32_t i = 0; i < found->wheel_count; i++)
        state.wheels_grounded += wheel_load(wheels_of(&world->vehicles, found) + i) > 0;
    return state;
}

// `blend` is as thud_world_blend gives it.
static Transform wheel_transform(const Vehicle *vehicle, const Wheel *wheel, const Transform *body, float blend) {
    float compression = wheel->compression + (blend - 1) * (wheel->compression - wheel->previous_compression);
    Quat roll = thud_quat_about(vehicle_left(vehicle), wheel->angle + (blend - 1) * wheel->last_turn);
    return (Transform){
        v3_add_scaled(wheel_rest_hub(wheel, body), quat_rotate(body->rotation, vehicle->up), compression),
        quat_mul(body->rotation, quat_mul(thud_quat_about(vehicle->up, wheel_steer(wheel)), roll)),
        {1, 1, 1}};
}

thud_wheel_state thud_vehicle_get_wheel(const thud_world *world, thud_vehicle vehicle, size_t wheel) {
    const Vehicle *found = find_vehicle(world, vehicle);
    if (found && wheel >= found->wheel_count)
        world_refuse(world, THUD_ERROR_ARGUMENT, "wheel is %zu, but the vehicle has %u, numbered from 0", wheel,
                     (unsigned)found->wheel_count);
    if (!found || wheel >= found->wheel_count) return (thud_wheel_state){0};
    const Wheel *own = wheels_of(&world->vehicles, found) + wheel;
    Transform drawn = thud_body_draw_transform(world, vehicle.body);
    float slip = own->tread_speed - own->speed_along, against = max_f(fabsf(own->speed_along), MIN_SLIP_SPEED);
    bool grounded = own->ground.id != 0;
    return (thud_wheel_state){.transform =
                                  wheel_transform(found, own, &space_body(&world->space, found->body)->transform, 1),
                              .draw_transform = wheel_transform(found, own, &drawn, world->clock.blend),
                              .steer = wheel_steer(own),
                              .spin = own->tread_speed / own->radius,
                              .compression = own->compression,
                              .load = wheel_load(own),
                              .slip_ratio = grounded ? (own->speed_along < 0 ? -slip : slip) / against : 0,
                              .slip_angle = grounded ? thud_atan2(own->speed_across, against) : 0,
                              .slide_speed = grounded ? v3_length(v3(slip, own->speed_across, 0)) : 0,
                              .ground = own->ground,
                              .point = own->point,
                              .normal = own->normal,
                              .material = own->material};
}
