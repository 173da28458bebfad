#include <stdio.h>
#include <thud/thud.h>

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def wall = thud_body_defaults();
    wall.shape = thud_box(10, 4, 1);
    wall.position = thud_xyz(0, 2, -8);
    wall.material = 3;
    thud_body_create(world, &wall);
    thud_character_def def = thud_character_defaults();
    thud_character hero = thud_character_create(world, &def);

    // The shot starts inside the shooter, so the filter leaves the shooter out.
    thud_ray shot = {.origin = {0, 1.6f, 0}, .direction = {0, 0, -1}, .length = 100};
    thud_hit hit;
    if (!thud_cast_ray(world, shot, &(thud_filter){.ignore = hero.body}, &hit)) return 1;
    printf("material %u at %.1f m\n", (unsigned)hit.material, hit.distance);

    // A hit box needs no body: place it wherever the animation has it.
    shot.length = hit.distance;
    if (thud_shape_cast_ray(thud_sphere(0.15f), thud_transform_at(thud_xyz(0, 1.65f, -5)), shot, &hit, NULL))
        printf("head shot at %.2f m\n", hit.distance);

    thud_world_destroy(world);
    return 0;
}
