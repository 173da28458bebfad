#include <stdio.h>
#include <stdlib.h>
#include <thud/thud.h>

int main(void) {
    thud_world *host = thud_world_create(NULL, NULL), *joiner = thud_world_create(NULL, NULL);
    thud_body_def def = thud_body_defaults();
    def.type = THUD_DYNAMIC;
    def.shape = thud_sphere(0.5f);
    thud_body ball = thud_body_create(host, &def);
    thud_world_step(host);

    size_t size = thud_world_save_size(host);
    void *bytes = malloc(size);
    thud_world_save(host, bytes, size);
    if (thud_world_load(joiner, bytes, size) != THUD_OK) puts(thud_world_error(joiner).message);
    free(bytes);

    thud_world_step(host);
    thud_world_step(joiner);
    bool same = thud_body_exists(joiner, ball) && thud_world_hash(host) == thud_world_hash(joiner);
    thud_world_destroy(host);
    thud_world_destroy(joiner);
    return same ? 0 : 1;
}
