#include "level/scenery.h"

#include "level/decoration.h"
#include "window/list.h"
#include "window/numbers.h"

#define FIELD_COLOUR 0xb9a2ffU
#define FIELD_OPACITY 0.09f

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

static void draw_visuals(const Visual *visuals, thud_transform transform, float max_opacity, Picture *picture) {
    for (size_t i = 0; i < arrlenu(visuals); i++) {
        const Visual *visual = &visuals[i];
        Solid solid = {.transform = transform, .colour = visual->colour, .material = visual->material};
        picture_surface(picture, (Surface){solid, &visual->mesh, fminf(visual->opacity, max_opacity)});
    }
}

static void draw_volume(Solid solid, uint32_t colour, Material material, float opacity, Picture *picture) {
    picture_surface(picture, (Surface){{solid.shape, solid.transform, colour, material, 0.2f}, NULL, opacity});
}

// A tyre, a hub, and spokes that show it roll.
static void draw_wheel(const thud_wheel_def *wheel, thud_transform transform, Picture *picture) {
    float size = 2 * wheel->radius, width = wheel->width > 0 ? wheel->width : 0.35f * size;
    transform.scale = thud_xyz(1, 1, 1);
    picture_solid(picture, (Solid){thud_cylinder(size / 2, width), transform, 0x2a2c31, MATERIAL_PLAIN, 0});
    picture_solid(picture, (Solid){thud_cylinder(0.3f * size, 1.04f * width), transform, 0x6d737c, MATERIAL_PLAIN, 0});
    for (int i = 0; i < 3; i++) {
        transform.rotation = thud_quat_multiply(transform.rotation, thud_quat_about(thud_xyz(0, 1, 0), THUD_PI / 3));
        picture_solid(picture, (Solid){thud_box(0.6f * size, 1.1f * width, 0.08f * size), transform, 0xeef0f2,
                                       MATERIAL_PLAIN, 0});
    }
}

static void draw_wheels(const thud_world *world, thud_vehicle vehicle, Picture *picture) {
    thud_wheel_def wheels[THUD_MAX_WHEELS];
    thud_vehicle_def def = thud_vehicle_get_def(world, vehicle, wheels, THUD_MAX_WHEELS);
    thud_vec3 axle = thud_normalize(thud_cross(def.front, def.up)), hinge = thud_cross(thud_xyz(0, 1, 0), axle);
    thud_quat y_to_axle = thud_quat_about(hinge, atan2f(thud_length(hinge), fabsf(axle.y) > 0.999f ? 1 : axle.y));
    for (size_t i = 0; i < def.wheel_count; i++) {
        thud_transform transform = thud_vehicle_get_wheel(world, vehicle, i).draw_transform;
        transform.rotation = thud_quat_multiply(transform.rotation, y_to_axle);
        draw_wheel(&wheels[i], transform, picture);
    }
}

static void draw_actor(const Actor *actor, const thud_body_def *def, const Decoration *decoration) {
    Picture *picture = decoration->picture;
    Solid solid = decoration->body;
    if (actor->hidden || (def->sensor && thud_property_number(actor->properties, "pickup", 0) != 0)) return;
    const thud_world *world = decoration->world;
    if (def->sensor && thud_body_get_water(world, actor->body, NULL)) {
        draw_volume(solid, WATER_COLOUR, MATERIAL_WATER, WATER_OPACITY, picture);
    } else if (def->sensor && thud_body_get_field(world, actor->body, NULL)) {
        draw_volume(solid, FIELD_COLOUR, MATERIAL_PLAIN, FIELD_OPACITY, picture);
    } else if (actor->visuals) {
        draw_visuals(actor->visuals, solid.transform, actor->trigger && !def->ladder ? TRIGGER_OPACITY : 1, picture);
    } else if (def->ladder && def->shape.kind == THUD_SHAPE_BOX) {
        draw_ladder(decoration);
    } else if (actor->trigger) {
        draw_volume(solid, TRIGGER_COLOUR, MATERIAL_PLAIN, TRIGGER_OPACITY, picture);
    } else if (!def->sensor) {
        picture_solid(picture, solid);
    }
}

void scenery_draw(const Scenery *scenery, const Level *level, thud_body unseen, Picture *picture) {
    draw_visuals(level->backdrop, thud_transform_at(thud_xyz(0, 0, 0)), 1, picture);
    for (size_t i = 0; i < arrlenu(level->actors); i++) {
        const Actor *actor = &level->actors[i];
        if (actor->body.id == unseen.id || !thud_body_exists(level->world, actor->body)) continue;
        thud_body_def def = thud_body_get_def(level->world, actor->body);
        if (def.disabled) continue;
        Solid solid = {def.shape, thud_body_draw_transform(level->world, actor->body), actor->colour, actor->material,
                       0};
        Decoration decoration = {scenery, picture, solid, actor->properties, (uint32_t)i, level->world, def.material};
        draw_actor(actor, &def, &decoration);
        decorate(&decoration);
        if (thud_vehicle_exists(level->world, (thud_vehicle){actor->body}))
            draw_wheels(level->world, (thud_vehicle){actor->body}, picture);
    }
}

void scenery_draw_debug(const Level *level, thud_body unseen, uint32_t flags, thud_vec3 centre, float reach,
                        Picture *picture) {
    thud_draw draw = {
        .line = picture_line, .context = picture, .flags = flags, .centre = centre, .reach = reach, .ignore = unseen};
    if (flags) thud_world_draw(level->world, &draw);
}
