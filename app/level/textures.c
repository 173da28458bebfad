#include "level/textures.h"

#include "window/list.h"

#include <errno.h>
#include <limits.h>
#include <stb_image.h>
#include <stb_image_resize.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_SIDE 1024 // Texels. Larger images are shrunk, so that hundreds fit in memory.

struct TextureEntry {
    char *key;
    Texture *value;
};

static AlphaMode alpha_mode_of(const Texture *texture) {
    size_t count = (size_t)texture->width * (size_t)texture->height, clear = 0, partial = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t alpha = texture->texels[4 * i + 3];
        clear += alpha < 16;
        partial += alpha >= 16 && alpha < 240;
    }
    return 2 * partial > count - clear ? ALPHA_BLEND : clear + partial ? ALPHA_MASK : ALPHA_OPAQUE;
}

// One allocation holds the texture and its texels.
static Texture *create_texture(const uint8_t *texels, int width, int height) {
    int kept_width = width < MAX_SIDE ? width : MAX_SIDE, kept_height = height < MAX_SIDE ? height : MAX_SIDE;
    size_t size = 4 * (size_t)kept_width * (size_t)kept_height;
    Texture *texture = calloc(1, sizeof *texture + size);
    if (!texture) return NULL;
    *texture = (Texture){next_resource_id(), kept_width, kept_height, (uint8_t *)(texture + 1), ALPHA_OPAQUE};
    if (kept_width == width && kept_height == height)
        memcpy(texture->texels, texels, size);
    else
        stbir_resize_uint8(texels, width, height, 0, texture->texels, kept_width, kept_height, 0, 4);
    texture->alpha = alpha_mode_of(texture);
    return texture;
}

static Texture *decode(const thud_appearance *appearance, const char **cause) {
    int width = 0, height = 0;
    uint8_t *texels = NULL;
    struct stat status;
    *cause = "it is no PNG, JPEG, TGA or BMP image of at most 8192 by 8192";
    if (appearance->texture_bytes && appearance->texture_size <= INT_MAX)
        texels =
            stbi_load_from_memory(appearance->texture_bytes, (int)appearance->texture_size, &width, &height, NULL, 4);
    else if (!appearance->texture_path || stat(appearance->texture_path, &status) != 0)
        *cause = strerror(errno);
    else if ((status.st_mode & S_IFMT) == S_IFREG) // A pipe might never end.
        texels = stbi_load(appearance->texture_path, &width, &height, NULL, 4);
    Texture *texture = texels && width > 0 && height > 0 ? create_texture(texels, width, height) : NULL;
    stbi_image_free(texels);
    return texture;
}

const Texture *textures_get(Textures *textures, const thud_appearance *appearance) {
    if (!appearance || (!appearance->texture_bytes && !appearance->texture_path)) return NULL;
    char address[32];
    snprintf(address, sizeof address, "%p", appearance->texture_bytes);
    const char *key = appearance->texture_bytes ? address : appearance->texture_path, *cause;
    if (!textures->entries) sh_new_strdup(textures->entries);
    if (shgeti(textures->entries, key) >= 0) return shget(textures->entries, key);
    Texture *texture = decode(appearance, &cause);
    shput(textures->entries, key, texture);
    char name[120];
    if (!texture && !textures->failures++)
        snprintf(textures->first_failure, sizeof textures->first_failure, "%s: %s",
                 thud_printable(appearance->texture_bytes ? appearance->name : key, name, sizeof name), cause);
    return texture;
}

void textures_free(Textures *textures) {
    for (ptrdiff_t i = 0; i < shlen(textures->entries); i++) free(textures->entries[i].value);
    shfree(textures->entries);
}
