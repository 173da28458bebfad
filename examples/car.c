// A car pulls away, takes a bend to the left and brakes to a stop. Only its wheels' places and radii are given.
#include <math.h>
#include <stdio.h>
#include <thud/thud.h>

static thud_vehicle add_car(thud_world *world) {
    thud_body_def chassis = thud_body_defaults();
    chassis.type = THUD_DYNAMIC;
    chassis.shape = thud_box(1.8F, 0.6F, 4);
    chassis.position.y = 0.7F;
    chassis.mass = 1200;

    thud_wheel_def wheels[4];
    for (int i = 0; i < 4; i++) {
        bool front = i < 2;
        wheels[i] = thud_wheel_defaults();
        wheels[i].position = thud_xyz(i % 2 ? 0.85F : -0.85F, -0.35F, front ? -1.3F : 1.3F);
        wheels[i].radius = 0.35F;
        wheels[i].steers = front;
        wheels[i].drives = !front;
    }
    thud_vehicle_def car = thud_vehicle_defaults();
    car.body = thud_body_create(world, &chassis);
    car.wheels = wheels;
    car.wheel_count = 4;
    return thud_vehicle_create(world, &car);
}

// Gives the speed at the end.
static float drive(thud_world *world, thud_vehicle car, const char *what, thud_vehicle_input input, int seconds) {
    thud_vehicle_set_input(world, car, &input);
    for (int step = 0; step < 60 * seconds; step++) thud_world_step(world);
    float speed = thud_vehicle_get_state(world, car).speed;
    // To draw a wheel, use its draw_transform.
    printf("%-8s %3.0f km/h, with %4.0f N on the front left wheel and %4.0f N on the front right\n", what, 3.6 * speed,
           thud_vehicle_get_wheel(world, car, 0).load, thud_vehicle_get_wheel(world, car, 1).load);
    return speed;
}

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def road = thud_body_defaults();
    road.shape = thud_plane();
    road.friction = 1;
    thud_body_create(world, &road);
    thud_vehicle car = add_car(world);

    float top = drive(world, car, "throttle", (thud_vehicle_input){.throttle = 1}, 3);
    drive(world, car, "bend", (thud_vehicle_input){.steer = 4 * THUD_DEGREE}, 2);
    float last = drive(world, car, "brake", (thud_vehicle_input){.brake = 1}, 4);

    bool went_left = thud_body_transform(world, car.body).position.x < -3;
    thud_world_destroy(world);
    return top > 10 && went_left && fabsf(last) < 0.01F ? 0 : 1;
}
