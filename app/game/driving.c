#include "game/driving.h"

#include "level/level.h"
#include "window/numbers.h"

#define MAX_STEER 0.6f         // Radians, at a crawl.
#define HALF_STEER_SPEED 11.0f // Metres a second at which that is halved: keys know no gentle touch.
#define CRAWL 0.7f             // Metres a second. Above it, the key for the other direction brakes.
#define CAMERA_PITCH (-0.24f)

thud_vehicle driving_target(const thud_world *world, thud_character driver) {
    thud_frame eye = thud_character_eye(world, driver);
    thud_hit hits[16];
    size_t count = thud_overlap(world, thud_sphere(2.2f), thud_transform_at(thud_add(eye.position, eye.front)),
                                &(thud_filter){.kinds = THUD_FIND_DYNAMIC}, hits, 16);
    for (size_t i = 0; i < count && i < 16; i++)
        if (thud_vehicle_exists(world, (thud_vehicle){hits[i].body})) return (thud_vehicle){hits[i].body};
    return (thud_vehicle){0};
}

static thud_vec3 front_of(const thud_world *world, thud_vehicle vehicle) {
    return thud_rotate(thud_body_transform(world, vehicle.body).rotation,
                       thud_vehicle_get_def(world, vehicle, NULL, 0).front);
}

// Puts a vehicle that lies on its side or its roof back on its wheels.
static void set_upright(thud_world *world, thud_vehicle vehicle, thud_vec3 up) {
    thud_body_state state = thud_body_get_state(world, vehicle.body);
    thud_vec3 own_up = thud_normalize(thud_rotate(state.rotation, thud_vehicle_get_def(world, vehicle, NULL, 0).up));
    float cosine = thud_dot(own_up, up);
    if (cosine > 0.5f || thud_length(state.velocity) > CRAWL ||
        thud_vehicle_get_state(world, vehicle).wheels_grounded > 2)
        return;
    thud_vec3 axis = cosine < -0.99f ? front_of(world, vehicle) : thud_cross(own_up, up);
    thud_transform pose = {thud_add(state.position, thud_scale(up, body_radius(world, vehicle.body) / 3)),
                           thud_quat_multiply(thud_quat_about(axis, acosf(fmaxf(cosine, -1))), state.rotation),
                           state.scale};
    thud_body_teleport(world, vehicle.body, pose);
}

void driving_update(thud_world *world, thud_vehicle vehicle, thud_character driver, Controls controls, float seconds) {
    thud_vehicle_state state = thud_vehicle_get_state(world, vehicle);
    bool braking = controls.forward * state.speed < 0 && fabsf(state.speed) > CRAWL;
    float steer = -controls.right * MAX_STEER / (1 + fabsf(state.speed) / HALF_STEER_SPEED);
    thud_vehicle_input input = {.throttle = braking ? 0 : controls.forward,
                                .brake = braking                 ? fabsf(controls.forward)
                                         : controls.forward == 0 ? 0.06f
                                                                 : 0,
                                .steer = approach(state.input.steer, steer, 8, seconds),
                                .handbrake = controls.rise > 0};
    thud_vehicle_set_input(world, vehicle, &input);
    if (controls.jump) set_upright(world, vehicle, thud_character_get_state(world, driver).up);

    thud_character_teleport(world, driver, thud_body_transform(world, vehicle.body).position);
    thud_frame view = thud_character_pose(world, driver);
    thud_vec3 front = front_of(world, vehicle);
    float off_course = atan2f(-thud_dot(front, view.right), thud_dot(front, view.front));
    float pitch = thud_character_get_state(world, driver).pitch, rate = fminf(fabsf(state.speed) / 2, 4);
    float wanted_pitch = clamp(approach(pitch, CAMERA_PITCH, 1 + rate, seconds) + controls.tilt, -1.2f, 0.1f);
    thud_character_turn(world, driver, controls.turn + approach(0, off_course, rate, seconds), wanted_pitch - pitch);
}

thud_vec3 driving_park(thud_world *world, thud_vehicle vehicle, thud_character driver) {
    thud_vehicle_set_input(world, vehicle, &(thud_vehicle_input){.brake = 1});
    thud_character_def def = thud_character_get_def(world, driver);
    thud_transform capsule = thud_frame_transform(thud_character_pose(world, driver));
    thud_vec3 up = thud_character_get_state(world, driver).up, centre = thud_body_get_state(world, vehicle.body).centre;
    thud_vec3 left = thud_normalize(thud_cross(up, front_of(world, vehicle)));
    float radius = body_radius(world, vehicle.body);
    // To the left, to the right, and then farther out. Never through a wall.
    for (int i = 0; i < 8; i++) {
        int ring = i / 2;
        thud_vec3 feet = thud_add(centre, thud_scale(left, (i % 2 ? -radius : radius) * (0.7f + 0.2f * (float)ring)));
        capsule.position = thud_add(feet, thud_scale(up, def.height / 2));
        if (!thud_overlap(world, thud_capsule(def.radius, def.height), capsule, &(thud_filter){.ignore = driver.body},
                          NULL, 0) &&
            !thud_cast_ray_any(world, thud_ray_between(centre, capsule.position),
                               &(thud_filter){.kinds = THUD_FIND_STATIC | THUD_FIND_BOUNDS}))
            return feet;
    }
    return thud_add(centre, thud_scale(up, radius / 2));
}

thud_frame driving_camera(const thud_world *world, thud_vehicle vehicle, thud_character driver) {
    thud_frame camera = thud_character_eye(world, driver);
    float radius = body_radius(world, vehicle.body);
    thud_vec3 above = thud_scale(thud_character_get_state(world, driver).up, 0.55f * radius);
    thud_vec3 target = thud_add(thud_body_draw_transform(world, vehicle.body).position, above);
    float distance = 3 * radius;
    thud_hit wall;
    if (thud_sweep(world, thud_sphere(0.25f), thud_transform_at(target), thud_scale(camera.front, -distance),
                   &(thud_filter){.kinds = THUD_FIND_STATIC}, &wall))
        distance = wall.distance;
    camera.position = thud_sub(target, thud_scale(camera.front, distance));
    return camera;
}
