// A grenade is thrown at a wall, clinks at each bounce, and comes to rest.
#include <stdio.h>
#include <thud/thud.h>

static void add_yard(thud_world *world) {
    thud_body_def solid = thud_body_defaults();
    solid.shape = thud_plane();
    thud_body_create(world, &solid);
    solid.shape = thud_box(20, 6, 1);
    solid.position = thud_xyz(0, 3, -8);
    thud_body_create(world, &solid);
}

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    add_yard(world);

    thud_body_def def = thud_body_defaults();
    def.type = THUD_PROJECTILE;
    def.shape = thud_sphere(0.06F);
    def.position = thud_xyz(0, 1.5F, 0);
    def.velocity = thud_xyz(1, 4, -12);
    def.bounce = 0.5F;
    def.slide = 0.7F;
    def.events = THUD_EVENT_IMPACT;
    thud_body grenade = thud_body_create(world, &def);

    int clinks = 0;
    for (int step = 0; step < 240; step++) {
        thud_world_step(world);
        thud_events events = thud_world_events(world);
        for (size_t i = 0; i < events.count; i++) {
            const thud_event *event = &events.items[i];
            if (event->kind != THUD_EVENT_IMPACT || event->speed < 1) continue;
            printf("clink at %.1f m/s, %.1f m away\n", event->speed, thud_length(event->point));
            clinks++;
        }
    }

    bool resting = !thud_body_get_state(world, grenade).awake;
    puts(resting ? "at rest" : "still moving");
    thud_world_destroy(world);
    return resting && clinks >= 3 ? 0 : 1;
}
