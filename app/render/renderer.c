#include "render/renderer.h"

#include "render/batches.h"
#include "render/font.h"
#include "render/gl.h"
#include "render/uniforms.h"
#include "window/list.h"
#include "window/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum Pass {
    DEPTH,
    OCCLUSION,
    SOFTEN,
    SOLID,
    TEXTURED,
    SKY,
    HALO,
    LINE,
    SMOOTH,
    PRESENT,
    OVERLAY,
    PASS_COUNT
} Pass;

static const char *const pass_files[PASS_COUNT] = {"depth.glsl",  "occlusion.glsl", "soften.glsl", "solid.glsl",
                                                   "solid.glsl",  "sky.glsl",       "halo.glsl",   "line.glsl",
                                                   "smooth.glsl", "present.glsl",   "overlay.glsl"};

#define SAMPLES 4
#define LOW_QUALITY_PIXELS (1280.0f * 720.0f) // A larger window is stretched from this many.

// A list that is sent anew each frame, and drawn as a quad for each item.
typedef struct Stream {
    GLuint vertex_array, buffer;
} Stream;

struct Renderer {
    bool high, software;
    GLuint programs[PASS_COUNT];
    GLuint materials, font, uniforms, no_vertices;
    Stream halos, lines, quads;
    Batches batches;
    Target shadows;
    // These follow the size of the window.
    Target depths, raw_shade, soft_shade, scene;
    Target canvas; // Where the scene is drawn, before anti-aliasing.
    GLuint canvas_buffers[2];
};

static bool paint_textures(Renderer *renderer) {
    uint8_t *texels = malloc(4 * MATERIAL_TEXELS * MATERIAL_TEXELS + FONT_ATLAS_WIDTH * FONT_ATLAS_HEIGHT);
    if (!texels) return false;
    const GLenum array = GL_TEXTURE_2D_ARRAY;
    renderer->materials = gl_texture(UNIT_MATERIALS, array);
    glTexImage3D(array, 0, GL_RGBA8, MATERIAL_TEXELS, MATERIAL_TEXELS, MATERIAL_COUNT, 0, GL_RGBA, GL_FLOAT, NULL);
    for (Material material = 0; material < MATERIAL_COUNT; material++) {
        material_paint(material, texels);
        glTexSubImage3D(array, 0, 0, 0, (GLint)material, MATERIAL_TEXELS, MATERIAL_TEXELS, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                        texels);
    }
    glGenerateMipmap(array);
    glTexParameteri(array, GL_TEXTURE_MIN_FILTER, renderer->high ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_NEAREST);
    glTexParameteri(array, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(array, GL_TEXTURE_WRAP_T, GL_REPEAT);
    if (!renderer->software && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic"))
        glTexParameterf(array, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
    else
        glTexParameterf(array, GL_TEXTURE_LOD_BIAS, renderer->high ? -1.0f : -0.5f);

    font_paint(texels);
    renderer->font = gl_texture(UNIT_FONT, GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, FONT_ATLAS_WIDTH, FONT_ATLAS_HEIGHT, 0, GL_RED, GL_UNSIGNED_BYTE, texels);
    free(texels);
    return true;
}

static Stream stream_create(const Attribute *attributes, size_t count, size_t stride) {
    Stream stream;
    glGenVertexArrays(1, &stream.vertex_array);
    glBindVertexArray(stream.vertex_array);
    stream.buffer = gl_attributes(0, attributes, count, stride, true);
    return stream;
}

static void stream_free(Stream *stream) {
    glDeleteVertexArrays(1, &stream->vertex_array);
    glDeleteBuffers(1, &stream->buffer);
}

static void create_buffers(Renderer *renderer) {
    static const Attribute halo[] = {
        {4, offsetof(Halo, position)}, {0, offsetof(Halo, colour)}, {1, offsetof(Halo, strength)}};
    static const Attribute line[] = {{3, offsetof(Line, from)}, {3, offsetof(Line, to)}, {0, offsetof(Line, colour)}};
    static const Attribute quad[] = {{4, offsetof(Quad, area)}, {4, offsetof(Quad, cell)}, {0, offsetof(Quad, colour)}};
    renderer->halos = stream_create(halo, COUNT_OF(halo), sizeof(Halo));
    renderer->lines = stream_create(line, COUNT_OF(line), sizeof(Line));
    renderer->quads = stream_create(quad, COUNT_OF(quad), sizeof(Quad));
    glGenVertexArrays(1, &renderer->no_vertices);
    glGenBuffers(1, &renderer->uniforms);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->uniforms);

    int texels = renderer->high ? 4096 : 2048;
    renderer->shadows = gl_target(UNIT_SHADOW, GL_DEPTH_COMPONENT24, texels, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

Renderer *renderer_create(Quality quality) {
    Renderer *renderer = calloc(1, sizeof *renderer);
    bool ready = renderer != NULL;
    if (ready) {
        const char *name = (const char *)glGetString(GL_RENDERER);
        renderer->software = strstr(name, "llvmpipe") || strstr(name, "softpipe") || strstr(name, "Software");
        renderer->high = quality == QUALITY_AUTO ? !renderer->software : quality == QUALITY_HIGH;
        create_buffers(renderer);
        ready = paint_textures(renderer);
    }
    for (Pass pass = 0; ready && pass < PASS_COUNT; pass++) {
        renderer->programs[pass] =
            gl_program(pass_files[pass], pass == TEXTURED ? "#define TEXTURED\n" : "", renderer->high);
        ready = renderer->programs[pass] != 0;
    }
    if (ready) return renderer;
    fprintf(stderr, "thud: could not set up OpenGL for drawing\n");
    renderer_destroy(renderer);
    return NULL;
}

static void free_targets(Renderer *renderer) {
    gl_target_free(&renderer->depths);
    gl_target_free(&renderer->raw_shade);
    gl_target_free(&renderer->soft_shade);
    gl_target_free(&renderer->scene);
    gl_target_free(&renderer->canvas);
    glDeleteRenderbuffers(2, renderer->canvas_buffers);
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    free_targets(renderer);
    gl_target_free(&renderer->shadows);
    batches_free(&renderer->batches);
    stream_free(&renderer->halos);
    stream_free(&renderer->lines);
    stream_free(&renderer->quads);
    for (Pass pass = 0; pass < PASS_COUNT; pass++) glDeleteProgram(renderer->programs[pass]);
    glDeleteTextures(1, &renderer->materials);
    glDeleteTextures(1, &renderer->font);
    glDeleteBuffers(1, &renderer->uniforms);
    glDeleteVertexArrays(1, &renderer->no_vertices);
    free(renderer);
}

static void attach_buffer(GLuint buffer, GLenum attachment, GLenum format, int samples, const Target *target) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, target->width, target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

// Multisampling doubles the work of a software renderer, so low quality smooths edges afterwards instead.
static void create_canvas(Renderer *renderer, int width, int height) {
    Target *canvas = &renderer->canvas;
    GLuint *buffers = renderer->canvas_buffers;
    glGenRenderbuffers(2, buffers);
    if (renderer->high) {
        *canvas = (Target){.width = width, .height = height};
        glGenFramebuffers(1, &canvas->framebuffer);
        gl_draw_into(canvas);
        attach_buffer(buffers[0], GL_COLOR_ATTACHMENT0, GL_RGBA8, SAMPLES, canvas);
    } else {
        *canvas = gl_target(UNIT_JAGGED, GL_RGBA8, width, height);
    }
    attach_buffer(buffers[1], GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, renderer->high ? SAMPLES : 0, canvas);
}

static void fit_targets(Renderer *renderer, int width, int height) {
    float shrink = renderer->high ? 1 : fminf(sqrtf(LOW_QUALITY_PIXELS / ((float)width * (float)height)), 1);
    width = (int)ceilf((float)width * shrink);
    height = (int)ceilf((float)height * shrink);
    if (width == renderer->scene.width && height == renderer->scene.height) return;
    free_targets(renderer);
    int half_width = (width + 1) / 2, half_height = (height + 1) / 2;
    renderer->depths = gl_target(UNIT_DEPTH, GL_DEPTH_COMPONENT24, half_width, half_height);
    renderer->raw_shade = gl_target(UNIT_RAW_SHADE, GL_RG16F, half_width, half_height);
    renderer->soft_shade = gl_target(UNIT_SHADE, GL_RG16F, half_width, half_height);
    renderer->scene = gl_target(UNIT_SCENE, GL_RGBA8, width, height);

    create_canvas(renderer, width, height);
}

static void fill_screen(const Renderer *renderer, Pass pass) {
    glUseProgram(renderer->programs[pass]);
    glBindVertexArray(renderer->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void use_stream(const Renderer *renderer, Pass pass, Stream stream, const void *items, size_t size) {
    glUseProgram(renderer->programs[pass]);
    glBindVertexArray(stream.vertex_array);
    gl_upload(stream.buffer, items, size);
}

static void draw_depths(const Renderer *renderer, const Target *target, const float matrix[16]) {
    gl_draw_into(target);
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(renderer->programs[DEPTH]);
    glUniformMatrix4fv(glGetUniformLocation(renderer->programs[DEPTH], "to_target"), 1, GL_FALSE, matrix);
    batches_draw(&renderer->batches, LAYER_PLAIN | LAYER_TEXTURED);
}

static void draw_shadows(const Renderer *renderer, const Uniforms *uniforms) {
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5f, 8);
    draw_depths(renderer, &renderer->shadows, uniforms->to_shadow);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

static void draw_ambient_occlusion(const Renderer *renderer, const Uniforms *uniforms) {
    draw_depths(renderer, &renderer->depths, uniforms->to_screen);
    gl_draw_into(&renderer->raw_shade);
    fill_screen(renderer, OCCLUSION);
    gl_draw_into(&renderer->soft_shade);
    fill_screen(renderer, SOFTEN);
}

static void draw_scene(const Renderer *renderer, const Picture *picture) {
    gl_draw_into(&renderer->canvas);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(renderer->programs[SOLID]);
    batches_draw(&renderer->batches, LAYER_PLAIN);
    glUseProgram(renderer->programs[TEXTURED]);
    batches_draw(&renderer->batches, LAYER_TEXTURED | LAYER_MASKED);
    glDepthMask(GL_FALSE);
    fill_screen(renderer, SKY);

    glEnable(GL_BLEND);
    glUseProgram(renderer->programs[TEXTURED]);
    // Or a pane that lies flat on a wall would flicker.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(-1, -2);
    batches_draw(&renderer->batches, LAYER_BLENDED);
    glDisable(GL_POLYGON_OFFSET_FILL);
    use_stream(renderer, HALO, renderer->halos, picture->halos, arrlenu(picture->halos) * sizeof(Halo));
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)arrlen(picture->halos));
    use_stream(renderer, LINE, renderer->lines, picture->lines, arrlenu(picture->lines) * sizeof(Line));
    // Lines show faintly through solids, since contacts and joints lie inside them.
    for (int hidden = 0; hidden < 2; hidden++) {
        glDepthFunc(hidden ? GL_GREATER : GL_LEQUAL);
        glUniform1f(glGetUniformLocation(renderer->programs[LINE], "opacity"), hidden ? 0.2f : 1.0f);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)arrlen(picture->lines));
    }
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
}

static void smooth_edges(const Renderer *renderer) {
    const Target *scene = &renderer->scene;
    gl_draw_into(scene);
    if (!renderer->high) {
        fill_screen(renderer, SMOOTH);
        return;
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer->canvas.framebuffer);
    glBlitFramebuffer(0, 0, scene->width, scene->height, 0, 0, scene->width, scene->height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

static void draw_frame(Renderer *renderer, const Picture *picture, const Target *output) {
    fit_targets(renderer, output->width, output->height);
    Uniforms uniforms = uniforms_for(picture, renderer->shadows.width);
    gl_upload(renderer->uniforms, &uniforms, sizeof uniforms);
    batches_fill(&renderer->batches, picture);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);

    draw_shadows(renderer, &uniforms);
    if (renderer->high) draw_ambient_occlusion(renderer, &uniforms);
    draw_scene(renderer, picture);

    glDisable(GL_DEPTH_TEST);
    smooth_edges(renderer);
    gl_draw_into(output);
    fill_screen(renderer, PRESENT);
    glEnable(GL_BLEND);
    const Quad *quads = picture->overlay.quads;
    use_stream(renderer, OVERLAY, renderer->quads, quads, arrlenu(quads) * sizeof *quads);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)arrlen(quads));
    glDisable(GL_BLEND);
}

void renderer_draw(Renderer *renderer, const Picture *picture, int width, int height) {
    draw_frame(renderer, picture, &(Target){.width = width, .height = height});
}

void renderer_capture(Renderer *renderer, const Picture *picture, int width, int height, uint8_t *pixels) {
    Target output = gl_target(UNIT_CAPTURE, GL_RGBA8, width, height);
    draw_frame(renderer, picture, &output);
    // OpenGL counts rows from the bottom.
    for (int row = 0; row < height; row++)
        glReadPixels(0, height - 1 - row, width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     pixels + (size_t)row * (size_t)width * 4);
    gl_target_free(&output);
}
