// Links both libraries, and finds a body of a scene by its name.
#include <stdio.h>
#include <thud/io.h>

int main(void) {
    static const char text[] = "{\"bodies\": [{\"name\": \"floor\", \"box\": [4, 1, 4]}]}";
    thud_error error;
    thud_scene *scene = thud_scene_parse(text, sizeof text - 1, "floor.json", NULL, &error);
    if (!scene) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    bool found = thud_body_exists(thud_scene_world(scene), thud_scene_find(scene, "floor"));
    thud_scene_destroy(scene);
    return found ? 0 : 1;
}
