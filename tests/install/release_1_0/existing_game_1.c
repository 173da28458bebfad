#include <stdio.h>
#include <thud/thud.h>

// What the game has already.
typedef struct Box {
    thud_vec3 min, max;
} Box;
typedef struct Controls {
    bool w, a, s, d, space_pressed, control;
    float mouse_x, mouse_y;
} Controls;
static const Box level[] = {
    {{-20, -1, -20}, {20, 0, 20}}, // the floor
    {{-2, 0, -4}, {2, 0.3f, -3}},  // a step, which needs no jump
    {{-2, 0, -20}, {2, 1, -8}},    // a platform, which does
};

static thud_world *world;
static thud_character player;

static void start_physics(void) {
    world = thud_world_create(NULL, NULL);
    thud_world_set_bounds(world, -20, -20, 20, 20);
    for (size_t i = 0; i < sizeof level / sizeof level[0]; i++) {
        thud_vec3 size = thud_sub(level[i].max, level[i].min);
        thud_body_def def = thud_body_defaults();
        def.shape = thud_box(size.x, size.y, size.z);
        def.position = thud_add(level[i].min, thud_scale(size, 0.5f));
        def.user_data = i; // comes back in hits and events
        thud_body_create(world, &def);
    }
    thud_character_def def = thud_character_defaults();
    def.jump_speed = 5.5f;
    player = thud_character_create(world, &def);
}

static void update_player(Controls keys, double frame_seconds, float view[16]) {
    const float radians_a_pixel = 0.002f;
    thud_character_turn(world, player, -keys.mouse_x * radians_a_pixel, -keys.mouse_y * radians_a_pixel);
    thud_character_steer(world, player,
                         (thud_input){.forward = keys.w - keys.s,
                                      .right = keys.d - keys.a,
                                      .speed = 5,
                                      .jump = keys.space_pressed,
                                      .crouch = keys.control});
    thud_world_advance(world, frame_seconds);
    thud_frame_view_matrix(thud_character_eye(world, player), view);
}

int main(void) {
    start_physics();
    for (int frame = 0; frame < 300; frame++) {
        float view[16];
        update_player((Controls){.w = true, .space_pressed = frame == 120}, 0.01, view);
        // glUniformMatrix4fv(view_location, 1, GL_FALSE, view), then draw as before.
    }
    uint64_t box = thud_body_get_state(world, thud_character_get_state(world, player).ground).user_data;
    printf("The player stands on box %d.\n", (int)box);
    thud_world_destroy(world);
    return box == 2 ? 0 : 1;
}
