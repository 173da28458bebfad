#include <stdio.h>
#include <thud/thud.h>

static void complain(void *context, const thud_error *error) {
    (void)context;
    fprintf(stderr, "thud: %s\n", error->message);
}

int main(void) {
    thud_world_def settings = thud_world_defaults();
    settings.on_error = complain;
    thud_error error;
    thud_world *world = thud_world_create(&settings, &error);
    if (!world) {
        complain(NULL, &error);
        return 1;
    }

    thud_body_def def = thud_body_defaults();
    def.shape = thud_box(40, 1, 40);
    def.position = thud_xyz(0, -0.5f, 0);
    thud_body_create(world, &def);

    def = thud_body_defaults();
    def.type = THUD_DYNAMIC;
    def.shape = thud_box(0.6f, 0.6f, 0.6f);
    def.position = thud_xyz(0.4f, 1, -3);
    def.mass = 10;
    thud_body crate = thud_body_create(world, &def);

    def = thud_body_defaults();
    def.shape = thud_sphere(0.5f);
    def.position = thud_xyz(0, 1, -8);
    def.sensor = true;
    thud_body coin = thud_body_create(world, &def);

    thud_character_def person = thud_character_defaults();
    thud_character hero = thud_character_create(world, &person);

    int coins = 0;
    for (int frame = 0; frame < 576; frame++) {
        thud_character_steer(world, hero, (thud_input){.forward = 1, .speed = 3});
        thud_world_advance(world, 1.0 / 144);

        thud_events events = thud_world_events(world);
        for (size_t i = 0; i < events.count; i++) {
            const thud_event *event = &events.items[i];
            if (event->kind == THUD_EVENT_BEGIN && event->a.id == coin.id && event->b.id == hero.body.id) {
                thud_body_destroy(world, coin);
                coins++;
            }
        }
    }

    thud_vec3 at = thud_body_draw_transform(world, crate).position;
    printf("Coins: %d. The crate is at (%.1f, %.1f, %.1f).\n", coins, at.x, at.y, at.z);
    thud_world_destroy(world);
    return coins == 1 ? 0 : 1;
}
