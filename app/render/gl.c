#include "render/gl.h"

#include "window/embedded.h"
#include "window/list.h"

#include <stdio.h>

static void attach_stage(GLuint program, GLenum stage, const char *file, const char *defines, bool high_quality) {
    const char *sources[] = {"#version 330 core\n",
                             defines,
                             high_quality ? "#define HIGH_QUALITY\n" : "",
                             stage == GL_VERTEX_SHADER ? "#define VERTEX\n#define PASS out\n" : "#define PASS in\n",
                             embedded_text("common.glsl"),
                             "#line 1\n",
                             embedded_text(file)};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(sources), sources, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void print_logs(GLuint program, const char *file) {
    char log[2048];
    GLuint stages[2];
    GLsizei count = 0;
    glGetAttachedShaders(program, 2, &count, stages);
    for (GLsizei i = 0; i <= count; i++) {
        if (i < count)
            glGetShaderInfoLog(stages[i], sizeof log, NULL, log);
        else
            glGetProgramInfoLog(program, sizeof log, NULL, log);
        if (log[0]) fprintf(stderr, "thud: %s: %s\n", file, log);
    }
}

GLuint gl_program(const char *file, const char *defines, bool high_quality) {
    static const char *const samplers[] = {
        [UNIT_MATERIALS] = "materials", [UNIT_FONT] = "font",           [UNIT_SHADOW] = "shadows",
        [UNIT_DEPTH] = "depths",        [UNIT_RAW_SHADE] = "raw_shade", [UNIT_SHADE] = "soft_shade",
        [UNIT_JAGGED] = "jagged",       [UNIT_SCENE] = "scene",         [UNIT_BASE_COLOUR] = "base_colour"};
    GLuint program = glCreateProgram();
    attach_stage(program, GL_VERTEX_SHADER, file, defines, high_quality);
    attach_stage(program, GL_FRAGMENT_SHADER, file, defines, high_quality);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        print_logs(program, file);
        glDeleteProgram(program);
        return 0;
    }
    glUseProgram(program);
    for (size_t unit = 0; unit < COUNT_OF(samplers); unit++)
        glUniform1i(glGetUniformLocation(program, samplers[unit]), (GLint)unit);
    return program;
}

GLuint gl_texture(Unit unit, GLenum kind) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(kind, texture);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

Target gl_target(Unit unit, GLenum format, int width, int height) {
    bool depth = format == GL_DEPTH_COMPONENT24;
    Target target = {.texture = gl_texture(unit, GL_TEXTURE_2D), .width = width, .height = height};
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, depth ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT,
                 NULL);
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           target.texture, 0);
    if (depth) {
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    }
    return target;
}

void gl_target_free(Target *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
    *target = (Target){0};
}

void gl_draw_into(const Target *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}

GLuint gl_attributes(GLuint first, const Attribute *attributes, size_t count, size_t stride, bool per_instance) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    for (GLuint i = 0; i < count; i++) {
        const void *offset = (const void *)attributes[i].offset;
        if (attributes[i].floats)
            glVertexAttribPointer(first + i, attributes[i].floats, GL_FLOAT, GL_FALSE, (GLsizei)stride, offset);
        else
            glVertexAttribIPointer(first + i, 1, GL_UNSIGNED_INT, (GLsizei)stride, offset);
        glVertexAttribDivisor(first + i, per_instance);
        glEnableVertexAttribArray(first + i);
    }
    return buffer;
}

void gl_upload(GLuint buffer, const void *data, size_t size) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
}
