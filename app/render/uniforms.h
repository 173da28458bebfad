// What every shader is told about a frame.
#ifndef RENDER_UNIFORMS_H
#define RENDER_UNIFORMS_H

#include "render/picture.h"

// The block "Frame" of shaders/common.glsl, in its std140 layout.
typedef struct Uniforms {
    float to_screen[16]; // From the world, less the eye's position: that stays exact far from the origin.
    float to_shadow[16]; // Likewise.
    thud_vec3 eye;
    float seconds;
    thud_vec3 eye_right;
    float half_width; // Of the view, at a distance of one.
    thud_vec3 eye_up;
    float half_height;
    thud_vec3 eye_front;
    float near_plane;
    thud_vec3 sun;
    float far_plane;
    thud_vec3 lamp;
    float lamp_radius;
    thud_vec3 lamp_colour;
    float fog; // For each metre.
    float overlay_width, overlay_height;
    float shadow_texel; // Metres.
    float rewinding;
    float brightness; // Of solids and sky: they dim behind debug lines.
    float padding[3];
} Uniforms;

Uniforms uniforms_for(const Picture *picture, int shadow_texels);

#endif
