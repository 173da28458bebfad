#include <stdio.h>
#include <thud/thud.h>

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def def = thud_body_defaults();
    def.shape = thud_plane();
    thud_body_create(world, &def);
    def.type = THUD_PROJECTILE;
    def.shape = thud_sphere(0.1f);
    def.position.y = 2;
    thud_body egg = thud_body_create(world, &def);

    while (thud_body_exists(world, egg)) {
        thud_world_advance(world, 1.0 / 30);
        thud_events events = thud_world_events(world);
        for (size_t i = 0; i < events.count; i++) {
            const thud_event *event = &events.items[i];
            if (event->kind != THUD_EVENT_BEGIN || event->b.id != egg.id) continue;
            printf("splat at %.1f m/s\n", event->speed);
            thud_body_destroy(world, egg);
        }
    }
    thud_world_destroy(world);
}
