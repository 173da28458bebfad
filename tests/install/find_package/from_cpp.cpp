// Drops a ball from C++, and checks where it comes to rest.
#include <thud/thud.h>

#include <cmath>
#include <memory>

int main() {
    std::unique_ptr<thud_world, void (*)(thud_world *)> world(thud_world_create(nullptr, nullptr), thud_world_destroy);
    thud_body_def def = thud_body_defaults();
    def.shape = thud_plane();
    thud_body_create(world.get(), &def);
    def.type = THUD_DYNAMIC;
    def.shape = thud_sphere(0.5F);
    def.position = {0, 2, 0};
    thud_body ball = thud_body_create(world.get(), &def);

    for (int i = 0; i < 120; i++) thud_world_step(world.get());
    return std::fabs(thud_body_transform(world.get(), ball).position.y - 0.5F) < 0.01F ? 0 : 1;
}
