// What one frame shows, as plain lists. The game fills it without touching OpenGL; the renderer draws it.
#ifndef RENDER_PICTURE_H
#define RENDER_PICTURE_H

#include "render/materials.h"
#include "render/mesh.h"
#include "render/overlay.h"

#include <thud/thud.h>

// Colours are 0xRRGGBB in sRGB throughout.
typedef struct Solid {
    thud_shape shape;
    thud_transform transform;
    uint32_t colour;
    Material material;
    float glow; // Light of its own: 0 is none, 1 as bright as in the sun.
} Solid;

// A solid that may be see-through, or have a mesh in place of its shape.
typedef struct Surface {
    Solid solid;
    const Mesh *mesh; // Or NULL.
    float opacity;
} Surface;

// A soft spot of light that faces the camera.
typedef struct Halo {
    thud_vec3 position;
    float radius;
    uint32_t colour;
    float strength;
} Halo;

typedef struct Line {
    thud_vec3 from, to;
    uint32_t colour;
} Line;

typedef struct Picture {
    thud_frame camera;
    float field_of_view; // Radians, top to bottom.
    float reach;         // Metres ahead of the camera that matter: sets the range of shadows and fog.
    float seconds;       // Drifts the clouds.
    float rewinding;     // 0 to 1: drains the colour.
    Halo lamp;           // One more light beside the sun.
    // stb_ds arrays.
    Surface *surfaces;
    Halo *halos;
    Line *lines;
    Overlay overlay;
} Picture;

// Empties the picture for a frame of this many pixels, keeping its memory.
void picture_begin(Picture *picture, int width, int height);
void picture_free(Picture *picture);

void picture_solid(Picture *picture, Solid solid);
void picture_surface(Picture *picture, Surface surface);
void picture_halo(Picture *picture, Halo halo);
// Has the form of thud_draw::line, with the picture as its context.
void picture_line(void *picture, thud_vec3 from, thud_vec3 to, uint32_t colour);

// The camera at `position` that looks at `target`, level.
thud_frame camera_looking_at(thud_vec3 position, thud_vec3 target);
// The camera's ray through a point on the overlay.
thud_ray picture_ray(const Picture *picture, float x, float y);
// Where a point of the world falls on the overlay. False if it is behind the camera.
bool picture_project(const Picture *picture, thud_vec3 point, float *x, float *y);

// From the ground towards the sun, at length one.
#define TOWARDS_SUN ((thud_vec3){0.6f, 0.64f, 0.48f})

#endif
