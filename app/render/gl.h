// Shorthand for the OpenGL objects that the renderer makes more than once.
#ifndef RENDER_GL_H
#define RENDER_GL_H

#include <epoxy/gl.h>
#include <stddef.h>

// Each texture keeps to its own unit, and has the same name in every shader.
typedef enum Unit {
    UNIT_MATERIALS,
    UNIT_FONT,
    UNIT_SHADOW,
    UNIT_DEPTH,
    UNIT_RAW_SHADE,
    UNIT_SHADE,
    UNIT_JAGGED,
    UNIT_SCENE,
    UNIT_BASE_COLOUR,
    UNIT_CAPTURE
} Unit;

// Builds one of shaders/, which holds both its stages. On failure it prints the compiler's log and gives 0.
GLuint gl_program(const char *file, const char *defines, bool high_quality);

// Makes a texture without storage, with linear filtering and clamped edges, and leaves it bound to its unit.
GLuint gl_texture(Unit unit, GLenum kind);

// A texture that can be drawn into.
typedef struct Target {
    GLuint framebuffer, texture;
    int width, height;
} Target;

// `format` is a colour format, or GL_DEPTH_COMPONENT24.
Target gl_target(Unit unit, GLenum format, int width, int height);
void gl_target_free(Target *target);
void gl_draw_into(const Target *target);

// One input of a vertex shader: `floats` floats, or for zero a 0xRRGGBB colour.
typedef struct Attribute {
    int floats;
    size_t offset;
} Attribute;

// Gives the bound vertex array a new buffer that feeds `count` inputs from location `first` on.
GLuint gl_attributes(GLuint first, const Attribute *attributes, size_t count, size_t stride, bool per_instance);
// Replaces a buffer's contents.
void gl_upload(GLuint buffer, const void *data, size_t size);

#endif
