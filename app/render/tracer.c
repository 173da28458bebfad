#include "render/tracer.h"

#include "window/list.h"
#include "window/numbers.h"

#define SHADOW_LIFT 0.02f // Metres off a surface that its shadow ray starts, so as not to hit the surface itself.

static thud_vec3 colour_along(const thud_world *world, const Picture *picture, thud_ray ray) {
    const thud_vec3 horizon = {0.76f, 0.84f, 0.93f}, zenith = {0.27f, 0.48f, 0.8f};
    thud_hit hit;
    if (!thud_cast_ray(world, ray, NULL, &hit))
        return lerp_points(horizon, zenith, smoothstep(-0.1f, 0.7f, ray.direction.y));
    thud_ray to_sun = {thud_add(hit.point, thud_scale(hit.normal, SHADOW_LIFT)), TOWARDS_SUN, INFINITY};
    float sun = thud_cast_ray_any(world, to_sun, NULL) ? 0 : fmaxf(thud_dot(hit.normal, TOWARDS_SUN), 0);
    const Solid *solid = &picture->surfaces[hit.user_data].solid;
    float light = 0.58f + 0.1f * hit.normal.y + 0.05f * hit.normal.z + 0.5f * sun + 0.2f * solid->glow;
    thud_vec3 colour = {colour_channel(solid->colour, 0), colour_channel(solid->colour, 1),
                        colour_channel(solid->colour, 2)};
    return lerp_points(horizon, thud_scale(colour, light), expf(-0.2f * hit.distance / picture->reach));
}

static thud_shape shape_of_mesh(const Mesh *mesh) {
    thud_vec3 *corners = NULL;
    for (size_t i = 0; i < arrlenu(mesh->vertices); i++) arrput(corners, mesh->vertices[i].position);
    thud_mesh_def def = thud_mesh_defaults();
    def.vertices = corners;
    def.vertex_count = arrlenu(corners);
    def.triangle_count = def.vertex_count / 3;
    thud_shape shape = thud_mesh_create(&def, NULL, NULL);
    arrfree(corners);
    return shape;
}

bool trace_picture(const Picture *picture, int width, int height, uint8_t *pixels) {
    thud_world *world = thud_world_create(NULL, NULL);
    if (!world) return false;
    for (size_t i = 0; i < arrlenu(picture->surfaces); i++) {
        const Surface *surface = &picture->surfaces[i];
        if (surface->opacity < 1) continue;
        const Solid *solid = &surface->solid;
        thud_body_def def = thud_body_defaults();
        def.shape = surface->mesh ? shape_of_mesh(surface->mesh) : thud_shape_retain(solid->shape);
        def.position = solid->transform.position;
        def.rotation = solid->transform.rotation;
        def.scale = solid->transform.scale;
        def.user_data = i;
        thud_body_create(world, &def);
        thud_shape_release(&def.shape);
    }
    float unit = picture->overlay.width / (float)width;
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
            thud_ray ray = picture_ray(picture, ((float)column + 0.5f) * unit, ((float)row + 0.5f) * unit);
            thud_vec3 colour = colour_along(world, picture, ray);
            *pixels++ = (uint8_t)(255 * clamp(colour.x, 0, 1));
            *pixels++ = (uint8_t)(255 * clamp(colour.y, 0, 1));
            *pixels++ = (uint8_t)(255 * clamp(colour.z, 0, 1));
            *pixels++ = 255;
        }
    }
    thud_world_destroy(world);
    return true;
}
