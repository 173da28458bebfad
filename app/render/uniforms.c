#include "render/uniforms.h"

#include "window/list.h"
#include "window/numbers.h"

#include <cglm/cam.h>
#include <cglm/mat4.h>
#include <string.h>

static void combine(mat4 projection, thud_frame viewer, float result[16]) {
    mat4 view, product;
    thud_frame_view_matrix(viewer, result);
    memcpy(view, result, sizeof view);
    glm_mat4_mul(projection, view, product);
    memcpy(result, product, sizeof product);
}

// The sun's view of what lies ahead of the camera. It moves by whole texels, or the edges of shadows would crawl.
static void aim_shadows(Uniforms *uniforms, const Picture *picture, int texels) {
    float radius = picture->reach * 0.6f, texel = 2 * radius / (float)texels;
    thud_frame sun = camera_looking_at(TOWARDS_SUN, thud_xyz(0, 0, 0));
    thud_vec3 ahead = thud_scale(picture->camera.front, radius * 0.65f);
    thud_vec3 centre = thud_add(picture->camera.position, ahead);
    ahead = thud_sub(ahead, thud_scale(sun.right, fmodf(thud_dot(centre, sun.right), texel)));
    sun.position = thud_sub(ahead, thud_scale(sun.up, fmodf(thud_dot(centre, sun.up), texel)));
    mat4 projection;
    glm_ortho(-radius, radius, -radius, radius, -3 * radius, 3 * radius, projection);
    combine(projection, sun, uniforms->to_shadow);
    uniforms->shadow_texel = texel;
}

Uniforms uniforms_for(const Picture *picture, int shadow_texels) {
    thud_frame camera = picture->camera;
    const Halo *lamp = &picture->lamp;
    float aspect = picture->overlay.width / picture->overlay.height, half_height = tanf(picture->field_of_view / 2);
    thud_vec3 lamp_colour = {colour_channel(lamp->colour, 0), colour_channel(lamp->colour, 1),
                             colour_channel(lamp->colour, 2)};
    Uniforms uniforms = {.eye = camera.position,
                         .seconds = picture->seconds,
                         .eye_right = camera.right,
                         .half_width = half_height * aspect,
                         .eye_up = camera.up,
                         .half_height = half_height,
                         .eye_front = camera.front,
                         .near_plane = picture->reach / 800,
                         .sun = TOWARDS_SUN,
                         .far_plane = fmaxf(picture->reach * 25, 1500),
                         .lamp = thud_sub(lamp->position, camera.position),
                         .lamp_radius = lamp->radius,
                         .lamp_colour = thud_scale(lamp_colour, lamp->strength),
                         .fog = 0.13f / fmaxf(picture->reach, 60),
                         .overlay_width = picture->overlay.width,
                         .overlay_height = picture->overlay.height,
                         .rewinding = picture->rewinding,
                         .brightness = arrlen(picture->lines) ? 0.55f : 1};
    mat4 projection;
    glm_perspective(picture->field_of_view, aspect, uniforms.near_plane, uniforms.far_plane, projection);
    camera.position = thud_xyz(0, 0, 0);
    combine(projection, camera, uniforms.to_screen);
    aim_shadows(&uniforms, picture, shadow_texels);
    return uniforms;
}
