#include "level/scenery.h"

#include "level/decoration.h"
#include "window/list.h"
#include "window/numbers.h"

typedef struct Ring {
    float radius, y;
} Ring;

// The hull of rings round the y axis. `stagger` rotates each from the last, in sides; `rough` makes it lumpy.
static thud_shape lathe(const Ring *rings, size_t count, uint32_t sides, float stagger, float rough) {
    thud_vec3 *points = NULL;
    for (uint32_t i = 0; i < count * sides; i++) {
        uint32_t ring = i / sides;
        float angle = ((float)i + stagger * (float)ring) * 2 * THUD_PI / (float)sides;
        thud_vec3 point = {rings[ring].radius * cosf(angle), rings[ring].y, rings[ring].radius * sinf(angle)};
        arrput(points, thud_scale(point, 1 + rough * (hash_unit(i) - 0.5f)));
    }
    thud_shape hull = thud_hull_create(points, arrlenu(points), NULL, NULL);
    arrfree(points);
    return hull;
}

Scenery scenery_create(void) {
    static const Ring gem[] = {{0, -0.5f}, {0.42f, 0.14f}, {0.25f, 0.38f}, {0, 0.42f}};
    static const Ring cone[] = {{0.5f, -0.5f}, {0, 0.5f}};
    static const Ring bush[] = {{0.25f, -0.42f}, {0.49f, -0.14f}, {0.45f, 0.2f}, {0.2f, 0.46f}};
    static const Ring envelope[] = {{0.09f, -0.5f}, {0.36f, -0.18f}, {0.46f, -0.02f}, {0.5f, 0.13f},
                                    {0.47f, 0.26f}, {0.38f, 0.38f},  {0.22f, 0.47f},  {0, 0.5f}};
    static const thud_vec3 pennant[] = {{-0.5f, 0.5f, -0.5f}, {-0.5f, 0.5f, 0.5f}, {0.5f, 0.5f, -0.5f},
                                        {0.5f, 0.5f, 0.5f},   {0, -0.5f, -0.5f},   {0, -0.5f, 0.5f}};
    return (Scenery){.gem = lathe(gem, COUNT_OF(gem), 6, 0.5f, 0),
                     .cone = lathe(cone, COUNT_OF(cone), 8, 0, 0),
                     .bush = lathe(bush, COUNT_OF(bush), 6, 0.5f, 0.18f),
                     .pennant = thud_hull_create(pennant, COUNT_OF(pennant), NULL, NULL),
                     .envelope = lathe(envelope, COUNT_OF(envelope), 20, 0, 0)};
}

void scenery_free(Scenery *scenery) {
    thud_shape_release(&scenery->gem);
    thud_shape_release(&scenery->cone);
    thud_shape_release(&scenery->bush);
    thud_shape_release(&scenery->pennant);
    thud_shape_release(&scenery->envelope);
}

void scenery_draw(const Scenery *scenery, const Level *level, thud_body unseen, Picture *picture) {
    for (size_t i = 0; i < arrlenu(level->actors); i++) {
        const Actor *actor = &level->actors[i];
        if (actor->body.id == unseen.id || !thud_body_exists(level->world, actor->body)) continue;
        thud_body_def def = thud_body_get_def(level->world, actor->body);
        Solid solid = {def.shape, thud_body_draw_transform(level->world, actor->body), actor->colour, actor->material,
                       0};
        Decoration decoration = {scenery, picture, solid, actor->properties, (uint32_t)i};
        if (def.ladder && def.shape.kind == THUD_SHAPE_BOX)
            draw_ladder(&decoration);
        else if (!def.sensor)
            picture_solid(picture, solid);
        decorate(&decoration);
    }
}

void scenery_draw_debug(const Level *level, thud_body unseen, uint32_t flags, thud_vec3 centre, float reach,
                        Picture *picture) {
    thud_draw draw = {
        .line = picture_line, .context = picture, .flags = flags, .centre = centre, .reach = reach, .ignore = unseen};
    if (flags) thud_world_draw(level->world, &draw);
}
