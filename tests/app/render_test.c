// A model's materials, as OpenGL draws them.
#include "app/harness.h"

#include "window/screenshot.h"

#include <stb_image_write.h>

enum { WIDTH = 240, HEIGHT = 180, RED = 0, GREEN = 1, BLUE = 2 };

static uint8_t pixels[4 * WIDTH * HEIGHT];

// Upright, and facing +z.
static void print_panel(FILE *file, const char *material, float left, float right, float bottom, float top, float z) {
    fprintf(file, "usemtl %s\nv %g %g %g\nv %g %g %g\nv %g %g %g\nv %g %g %g\nf -4/1 -3/2 -2/3 -1/4\n", material, left,
            bottom, z, right, bottom, z, right, top, z, left, top, z);
}

static void write_gallery(void) {
    enum { SIDE = 16 };
    // Red at the top left, green at the top right, and blue below.
    uint8_t image[SIDE][SIDE][3] = {0};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) image[y][x][y >= SIDE / 2 ? BLUE : x >= SIDE / 2 ? GREEN : RED] = 255;
    assert_true(stbi_write_png("poster.png", SIDE, SIDE, 3, image, 0));
    write_file("damaged.png", "\x89PNG\r\n");
    write_file("gallery.mtl", "newmtl poster\nKd 1 1 1\nmap_Kd poster.png\nnewmtl wall\nKd 1 0 0\n"
                              "newmtl pane\nKd 0 0 1\nd 0.5\nnewmtl torn\nKd 0 1 0\nmap_Kd damaged.png\n");
    FILE *file = fopen("gallery.obj", "w");
    assert_non_null(file);
    fputs("mtllib gallery.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n", file);
    print_block(file, "floor", (thud_aabb){{-9, -1, -9}, {9, 0, 9}});
    print_panel(file, "poster", -4, 0, 0, 4, 0);
    print_panel(file, "wall", 0, 4, 0, 4, 0);
    print_panel(file, "pane", 0, 2, 0, 2, 0.1f);
    print_panel(file, "torn", 2, 4, 0, 2, 0.1f);
    fclose(file);
}

static const uint8_t *pixel_at(const Picture *picture, float x, float y) {
    float across, down;
    assert_true(picture_project(picture, thud_xyz(x, y, 0), &across, &down));
    int column = (int)(across / picture->overlay.width * WIDTH), row = (int)(down / picture->overlay.height * HEIGHT);
    return &pixels[4 * (row * WIDTH + column)];
}

static void assert_mostly(const uint8_t *pixel, int channel) {
    for (int other = 0; other < 3; other++)
        if (other != channel) assert_true(pixel[channel] > 2 * pixel[other] && pixel[channel] > 100);
}

static void colours_textures_and_glass_are_drawn(void **state) {
    (void)state;
    write_gallery();
    Options options = options_defaults();
    options.path = "gallery.obj";
    options.width = WIDTH;
    options.height = HEIGHT;
    options.quality = QUALITY_LOW;
    Harness harness;
    open_game_with(&harness, &options);
    assert_non_null(strstr(harness.session.warning, "damaged.png"));
    Picture *picture = &harness.session.picture;
    picture->camera = camera_looking_at(thud_xyz(0, 2, 6), thud_xyz(0, 2, 0));
    list_clear(picture->overlay.quads);
    bool drawn = draw_with_egl(picture, &options, pixels);
    if (drawn) {
        assert_mostly(pixel_at(picture, -3, 3), RED);
        assert_mostly(pixel_at(picture, -1, 3), GREEN);
        assert_mostly(pixel_at(picture, -3, 1), BLUE);
        assert_mostly(pixel_at(picture, 1.5f, 3), RED);
        assert_mostly(pixel_at(picture, 3, 1), GREEN);
        const uint8_t *through_glass = pixel_at(picture, 1.5f, 0.5f);
        assert_true(through_glass[RED] > 70 && through_glass[BLUE] > 70 && through_glass[GREEN] < 60);
    }
    session_free(&harness.session);
    const char *const files[] = {"gallery.obj", "gallery.mtl", "poster.png", "damaged.png"};
    for (size_t i = 0; i < COUNT_OF(files); i++) remove(files[i]);
    if (!drawn) skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(colours_textures_and_glass_are_drawn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
