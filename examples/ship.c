// A ship makes a timed turn, flies by its own axes into a hill, and is deflected.
#include <stdio.h>
#include <thud/thud.h>

static thud_body add_hill(thud_world *world) {
    thud_body_def hill = thud_body_defaults();
    hill.shape = thud_sphere(20);
    hill.position = thud_xyz(-40, -15, -10);
    return thud_body_create(world, &hill);
}

static thud_body add_ship(thud_world *world) {
    thud_body_def ship = thud_body_defaults();
    ship.type = THUD_PROJECTILE;
    ship.shape = thud_box(2, 0.5F, 3);
    ship.gravity_scale = 0;
    ship.bounce = 0.5F;
    ship.slide = 0.9F;
    return thud_body_create(world, &ship);
}

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body hill = add_hill(world), ship = add_ship(world);

    thud_move_def turn = thud_move_defaults();
    turn.seconds = 2;
    turn.ease = THUD_EASE_SMOOTH;
    turn.front = 10;
    turn.yaw = 90 * THUD_DEGREE;
    thud_move_start(world, ship, &turn);

    bool piloted = false, hit = false;
    for (int step = 0; step < 300; step++) {
        if (piloted) thud_body_steer(world, ship, (thud_steering){.front = 20, .roll = 10 * THUD_DEGREE});
        thud_world_step(world);

        thud_events events = thud_world_events(world);
        for (size_t i = 0; i < events.count; i++) {
            const thud_event *event = &events.items[i];
            if (event->kind == THUD_EVENT_ARRIVED) piloted = true;
            if (event->kind != THUD_EVENT_BEGIN || event->a.id != hill.id) continue;
            printf("hit the hill at %.1f m/s\n", event->speed);
            piloted = false;
            hit = true;
        }
    }

    float climb = thud_body_get_state(world, ship).velocity.y;
    printf("climbing at %.1f m/s\n", climb);
    thud_world_destroy(world);
    return hit && climb > 5 ? 0 : 1;
}
