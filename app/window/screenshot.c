#include "window/screenshot.h"

#include "render/tracer.h"

#include <errno.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(_WIN32) || defined(__APPLE__)
bool draw_with_egl(const Picture *picture, const Options *options, uint8_t *pixels) {
    (void)picture;
    (void)options;
    (void)pixels;
    return false;
}
#else
#define EGL_NO_X11
#include <epoxy/egl.h>

bool draw_with_egl(const Picture *picture, const Options *options, uint8_t *pixels) {
    if (!epoxy_has_egl() || !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) return false;
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) return false;
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    Renderer *renderer = NULL;
    if (context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        renderer = renderer_create(options->quality == QUALITY_LOW ? QUALITY_LOW : QUALITY_HIGH);
    bool drawn = renderer != NULL;
    if (drawn) renderer_capture(renderer, picture, options->width, options->height, pixels);
    renderer_destroy(renderer);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
    return drawn;
}
#endif

static void write_bytes(void *file, void *bytes, int count) { fwrite(bytes, 1, (size_t)count, file); }

// stb's own file writer doesn't notice a full disk.
static bool write_png(const char *path, int width, int height, const uint8_t *pixels) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    bool written = stbi_write_png_to_func(write_bytes, file, width, height, 4, pixels, 0) && !ferror(file);
    return fclose(file) == 0 && written;
}

bool screenshot_save(const Picture *picture, const Options *options, const char *path) {
    uint8_t *pixels = malloc((size_t)options->width * (size_t)options->height * 4);
    bool drawn = pixels && (draw_with_egl(picture, options, pixels) ||
                            trace_picture(picture, options->width, options->height, pixels));
    bool saved = drawn && write_png(path, options->width, options->height, pixels);
    const char *cause = drawn ? strerror(errno) : "out of memory";
    char shown[300];
    thud_printable(path, shown, sizeof shown);
    if (saved)
        printf("Saved a picture: %s\n", shown);
    else
        fprintf(stderr, "thud: %s: the picture was not saved: %s\n", shown, cause);
    free(pixels);
    return saved;
}
