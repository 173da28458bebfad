#include "render/picture.h"

#include "window/list.h"

#include <math.h>

void picture_begin(Picture *picture, int width, int height) {
    list_clear(picture->surfaces);
    list_clear(picture->halos);
    list_clear(picture->lines);
    overlay_begin(&picture->overlay, width, height);
    picture->field_of_view = 55 * THUD_DEGREE;
    picture->reach = 60;
    picture->rewinding = 0;
    picture->lamp = (Halo){.radius = 1};
}

void picture_free(Picture *picture) {
    arrfree(picture->surfaces);
    arrfree(picture->halos);
    arrfree(picture->lines);
    arrfree(picture->overlay.quads);
}

void picture_solid(Picture *picture, Solid solid) { picture_surface(picture, (Surface){solid, NULL, 1}); }

void picture_surface(Picture *picture, Surface surface) {
    if (surface.mesh || surface.solid.shape.kind != THUD_SHAPE_NONE) arrput(picture->surfaces, surface);
}

void picture_halo(Picture *picture, Halo halo) { arrput(picture->halos, halo); }

void picture_line(void *picture, thud_vec3 from, thud_vec3 to, uint32_t colour) {
    Line line = {from, to, colour};
    arrput(((Picture *)picture)->lines, line);
}

thud_frame camera_looking_at(thud_vec3 position, thud_vec3 target) {
    thud_frame camera = thud_frame_at(position);
    camera.front = thud_normalize(thud_sub(target, position));
    camera.right = thud_normalize(thud_cross(camera.front, thud_xyz(0, 1, 0)));
    camera.up = thud_cross(camera.right, camera.front);
    return camera;
}

// How far the eye is from the overlay, in the overlay's units.
static float focal_length(const Picture *picture) {
    return picture->overlay.height / 2 / tanf(picture->field_of_view / 2);
}

thud_ray picture_ray(const Picture *picture, float x, float y) {
    const thud_frame *camera = &picture->camera;
    thud_vec3 direction = thud_scale(camera->front, focal_length(picture));
    direction = thud_add(direction, thud_scale(camera->right, x - picture->overlay.width / 2));
    direction = thud_add(direction, thud_scale(camera->up, picture->overlay.height / 2 - y));
    return (thud_ray){camera->position, thud_normalize(direction), INFINITY};
}

bool picture_project(const Picture *picture, thud_vec3 point, float *x, float *y) {
    const thud_frame *camera = &picture->camera;
    thud_vec3 offset = thud_sub(point, camera->position);
    float depth = thud_dot(offset, camera->front);
    float zoom = focal_length(picture) / fmaxf(fabsf(depth), 0.01f);
    *x = picture->overlay.width / 2 + zoom * thud_dot(offset, camera->right);
    *y = picture->overlay.height / 2 - zoom * thud_dot(offset, camera->up);
    return depth > 0;
}
