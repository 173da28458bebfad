#include "level/decoration.h"

#include "window/list.h"
#include "window/numbers.h"

#include <stdlib.h>

#define ROPE 0xd9c9a3U
#define BARK 0x6b4a2fU
#define GOLDEN_ANGLE 2.39996f // Turning by it spreads things evenly.
#define MAX_REPEATS 400       // Of a rung, merlon or pennant, however long the body.

static const uint32_t festive[] = {0xe23d32, 0xffb81f, 0x12a5a0, 0x2f6fe0, 0xf2702a, 0xc2409a};
static const thud_vec3 upward = {0, 1, 0};

static uint32_t festive_colour(uint32_t index) { return festive[index % COUNT_OF(festive)]; }

static uint32_t repeats(float length, float spacing) { return (uint32_t)clamp(length / spacing, 1, MAX_REPEATS); }

static thud_vec3 size_of(const Decoration *decoration) {
    thud_transform unrotated = thud_transform_at(thud_xyz(0, 0, 0));
    unrotated.scale = decoration->body.transform.scale;
    thud_aabb box = thud_shape_bounds(decoration->body.shape, unrotated);
    return thud_sub(box.max, box.min);
}

// A place given in metres along the body's own axes.
static thud_vec3 on_body(const Decoration *decoration, float x, float y, float z) {
    return thud_add(decoration->body.transform.position,
                    thud_rotate(decoration->body.transform.rotation, thud_xyz(x, y, z)));
}

static void put(const Decoration *decoration, thud_shape shape, thud_transform transform, uint32_t colour,
                Material material) {
    picture_solid(decoration->picture, (Solid){shape, transform, colour, material, 0});
}

// A box of the body's own stuff, turned with it.
static void put_block(const Decoration *decoration, thud_vec3 position, thud_vec3 size) {
    thud_transform transform = {position, decoration->body.transform.rotation, size};
    put(decoration, thud_box(1, 1, 1), transform, decoration->body.colour, decoration->body.material);
}

static void put_rod(const Decoration *decoration, thud_vec3 from, thud_vec3 to, float thickness, uint32_t colour) {
    thud_vec3 along = thud_sub(to, from), axis = thud_cross(upward, along);
    thud_transform transform = {lerp_points(from, to, 0.5f), thud_quat_about(axis, atan2f(thud_length(axis), along.y)),
                                thud_xyz(thickness, fmaxf(thud_length(along), thickness), thickness)};
    put(decoration, thud_box(1, 1, 1), transform, colour, thickness > 0.1f ? MATERIAL_WOOD : MATERIAL_PLAIN);
}

void draw_ladder(const Decoration *decoration) {
    thud_vec3 size = size_of(decoration);
    bool wide_in_x = size.x >= size.z;
    float x = wide_in_x ? size.x / 2 : 0, z = wide_in_x ? 0 : size.z / 2;
    put_block(decoration, on_body(decoration, x, 0.2f, z), thud_xyz(0.11f, size.y + 0.4f, 0.11f));
    put_block(decoration, on_body(decoration, -x, 0.2f, -z), thud_xyz(0.11f, size.y + 0.4f, 0.11f));
    for (uint32_t i = 0, count = repeats(size.y, 0.3f); i < count; i++) {
        float y = size.y * (((float)i + 0.8f) / (float)count - 0.5f);
        put_block(decoration, on_body(decoration, 0, y, 0), thud_xyz(2 * x + 0.06f, 0.06f, 2 * z + 0.06f));
    }
}

// Along the top of a wall.
static void draw_battlement(const Decoration *decoration) {
    thud_vec3 size = size_of(decoration);
    bool along_x = size.x >= size.z;
    put_block(decoration, on_body(decoration, 0, size.y / 2, 0), thud_xyz(size.x + 0.2f, 0.22f, size.z + 0.2f));
    for (uint32_t i = 0, count = repeats(fmaxf(size.x, size.z), 1.8f); i < count; i++) {
        float fraction = ((float)i + 0.5f) / (float)count - 0.5f;
        thud_vec3 at =
            on_body(decoration, along_x ? fraction * size.x : 0, size.y / 2 + 0.4f, along_x ? 0 : fraction * size.z);
        put_block(decoration, at, thud_xyz(along_x ? 1 : size.x, 0.6f, along_x ? size.z : 1));
    }
}

static void put_flag(const Decoration *decoration, thud_vec3 foot, float height) {
    enum { STRIPS = 10 };
    put_rod(decoration, foot, raised(foot, height), 0.07f, 0xf0ead8);
    float length = height * 0.055f;
    thud_vec3 at = raised(foot, height * 0.84f);
    for (int i = 0; i < STRIPS; i++) {
        float wave = sinf(decoration->picture->seconds * 5 - (float)i * 0.8f + (float)decoration->seed);
        thud_quat rotation = thud_quat_about(upward, 2.9f + 0.55f * wave);
        thud_vec3 next = thud_add(at, thud_rotate(rotation, thud_xyz(length, 0, 0)));
        thud_vec3 size = {length * 1.05f, height * 0.3f * (1 - (float)i / (STRIPS + 1)), 0.015f};
        put(decoration, thud_box(1, 1, 1), (thud_transform){lerp_points(at, next, 0.5f), rotation, size}, festive[0],
            MATERIAL_PLAIN);
        at = next;
    }
}

// The body is the pole's foot.
static void draw_flag(const Decoration *decoration) {
    put_flag(decoration, on_body(decoration, 0, size_of(decoration).y / 2, 0), 4);
}

static void draw_roof(const Decoration *decoration) {
    thud_vec3 size = size_of(decoration);
    float width = size.x * 1.4f;
    thud_quat rotation = thud_quat_multiply(decoration->body.transform.rotation, thud_quat_about(upward, THUD_PI / 8));
    thud_transform transform = {on_body(decoration, 0, (size.y + width) / 2, 0), rotation, {width, width, width}};
    put(decoration, decoration->scenery->cone, transform, 0xc4502f, MATERIAL_PAVING);
    put_flag(decoration, on_body(decoration, 0, size.y / 2 + width * 0.95f, 0), 1.8f);
}

// Holds the body up by its corners, high enough to jump under.
static void draw_balloon(const Decoration *decoration) {
    thud_vec3 size = size_of(decoration), neck = on_body(decoration, 0, size.y / 2 + 3.5f, 0);
    float phase = decoration->picture->seconds * 0.7f + (float)decoration->seed,
          width = 2 + 0.2f * fmaxf(size.x, size.z);
    neck = thud_add(neck, thud_xyz(0.1f * sinf(phase), 0.6f * hash_unit(decoration->seed), 0.1f * cosf(phase * 0.8f)));
    for (int corner = 0; corner < 4; corner++) {
        float x = (size.x / 2 - 0.05f) * (corner & 1 ? 1.0f : -1.0f),
              z = (size.z / 2 - 0.05f) * (corner & 2 ? 1.0f : -1.0f);
        put_rod(decoration, on_body(decoration, x, size.y / 2, z), neck, 0.018f, ROPE);
    }
    thud_transform transform = thud_transform_at(raised(neck, width * 0.58f));
    transform.scale = thud_xyz(width, width * 1.2f, width);
    uint32_t colour =
        festive_colour((uint32_t)fabs(fmod(thud_property_number(decoration->properties, "balloon", 0), 6)));
    picture_solid(decoration->picture,
                  (Solid){decoration->scenery->envelope, transform, colour, MATERIAL_STRIPES, 0.22f});
}

// Struts from a post up to whatever it carries.
static void draw_braces(const Decoration *decoration) {
    float top = size_of(decoration).y / 2;
    for (int side = 0; side < 4; side++) {
        float x = 0.42f * cosf((float)side * THUD_PI / 2), z = 0.42f * sinf((float)side * THUD_PI / 2);
        put_rod(decoration, on_body(decoration, 0, top - 0.6f, 0), on_body(decoration, x, top + 0.03f, z), 0.11f,
                decoration->body.colour);
    }
}

// A string of pennants from the body's top to a point.
static void draw_bunting(const Decoration *decoration) {
    thud_vec3 from = on_body(decoration, 0, size_of(decoration).y / 2, 0), last = from;
    thud_vec3 to = thud_property_vec3(decoration->properties, "bunting", from), along = thud_sub(to, from);
    thud_quat heading = thud_quat_about(upward, atan2f(-along.z, along.x));
    for (uint32_t i = 1, count = repeats(thud_length(along), 0.62f); i <= count; i++) {
        float fraction = (float)i / (float)count;
        thud_vec3 next =
            raised(lerp_points(from, to, fraction), -0.26f * thud_length(along) * fraction * (1 - fraction));
        put_rod(decoration, last, next, 0.022f, ROPE);
        thud_vec3 run = thud_sub(next, last);
        thud_quat rotation =
            thud_quat_multiply(heading, thud_quat_about(thud_xyz(0, 0, 1), asinf(thud_normalize(run).y)));
        rotation = thud_quat_multiply(thud_quat_about(run, 0.3f * sinf(decoration->picture->seconds * 3 + (float)i)),
                                      rotation);
        thud_vec3 at = thud_add(lerp_points(last, next, 0.5f), thud_rotate(rotation, thud_xyz(0, -0.25f, 0)));
        thud_transform transform = {at, rotation, {0.42f, 0.5f, 0.01f}};
        picture_solid(decoration->picture,
                      (Solid){decoration->scenery->pennant, transform, festive_colour(i), MATERIAL_PLAIN, 0.25f});
        last = next;
    }
}

static void put_leaves(const Decoration *decoration, thud_shape shape, thud_vec3 at, thud_vec3 size, uint32_t seed) {
    static const uint32_t greens[] = {0x2f6b3c, 0x3d7d3f, 0x4f8f3a, 0x6ba23c, 0x86ad3e, 0xd9962e};
    bool fir = shape.geometry == decoration->scenery->cone.geometry;
    uint32_t colour = greens[fir ? seed % 2 : 2 + seed % 7 / 2];
    put(decoration, shape, (thud_transform){at, thud_quat_about(upward, at.x + at.y), size}, colour, MATERIAL_GRASS);
}

static void put_crown(const Decoration *decoration, thud_vec3 top_of_trunk, float width, uint32_t seed) {
    put_leaves(decoration, decoration->scenery->bush, raised(top_of_trunk, width * 0.4f), thud_xyz(width, width, width),
               seed);
    for (uint32_t i = 0; i < 2; i++) {
        float angle = (float)(seed + 3 * i), small = width * 0.66f;
        thud_vec3 at = thud_add(top_of_trunk, thud_scale(thud_xyz(cosf(angle), 0.4f, sinf(angle)), width * 0.36f));
        put_leaves(decoration, decoration->scenery->bush, at, thud_xyz(small, small, small), seed);
    }
}

// The body is the trunk.
static void draw_tree(const Decoration *decoration) {
    float height = size_of(decoration).y;
    put_crown(decoration, on_body(decoration, 0, height / 2, 0), height * 1.15f, decoration->seed * 7 + 2);
}

static void draw_bush(const Decoration *decoration) {
    thud_vec3 size = size_of(decoration);
    thud_vec3 middle = on_body(decoration, 0, size.y / 2 + size.x * 0.3f, 0);
    put_leaves(decoration, decoration->scenery->bush, middle, thud_xyz(size.x, size.x, size.z), 2);
    for (uint32_t i = 0; i < 14; i++) {
        float angle = (float)i * GOLDEN_ANGLE, y = (float)i / 15, level = sqrtf(1 - y * y);
        thud_vec3 out = thud_scale(thud_xyz(level * cosf(angle), y, level * sinf(angle)), 0.46f * size.x);
        thud_transform transform = {thud_add(middle, out), thud_quat_about(out, angle), {0.11f, 0.11f, 0.11f}};
        put(decoration, decoration->scenery->bush, transform, i % 2 ? 0xfff4dc : festive[1], MATERIAL_PLAIN);
    }
}

// Low hills all round the body's origin, from the distance that the property gives.
static void draw_hills(const Decoration *decoration) {
    float nearest = (float)fmin(fabs(thud_property_number(decoration->properties, "hills", 0)), 1000);
    for (uint32_t i = 0; i < 60; i++) {
        float angle = (float)i * GOLDEN_ANGLE, radius = nearest * (1.35f + (float)i / 22);
        float width = radius * lerp(0.45f, 0.7f, hash_unit(i + 3000)),
              height = radius * lerp(0.14f, 0.3f, hash_unit(i + 4000));
        thud_transform transform = {on_body(decoration, radius * cosf(angle), -0.17f * height, radius * sinf(angle)),
                                    thud_quat_about(upward, angle),
                                    {width, height, width}};
        put(decoration, decoration->scenery->bush, transform, i % 3 ? 0x5f9140 : 0x86a644, MATERIAL_PLAIN);
    }
}

// Trees all round the body's origin, outside a clearing whose radius the property gives.
static void draw_forest(const Decoration *decoration) {
    float clearing = (float)fmin(fabs(thud_property_number(decoration->properties, "forest", 0)), 1000);
    for (uint32_t i = 0; i < 150; i++) {
        float angle = (float)i * GOLDEN_ANGLE, out = hash_unit(i + 1000), height = lerp(6, 11, hash_unit(i + 2000));
        float radius = clearing + 75 * out * out;
        thud_vec3 foot = on_body(decoration, radius * cosf(angle), 0, radius * sinf(angle));
        put_rod(decoration, foot, raised(foot, height * 0.45f), 0.45f, BARK);
        if (i % 3 == 0) put_crown(decoration, raised(foot, height * 0.38f), height * 0.62f, i);
        for (int tier = 0; i % 3 != 0 && tier < 3; tier++) {
            float width = height * (0.56f - 0.13f * (float)tier);
            thud_vec3 at = raised(foot, height * (0.44f + 0.21f * (float)tier));
            put_leaves(decoration, decoration->scenery->cone, at, thud_xyz(width, width * 1.05f, width), i);
        }
    }
}

// Bands round a barrel.
static void draw_hoops(const Decoration *decoration) {
    thud_vec3 size = size_of(decoration);
    for (int i = -3; i <= 3; i += 2) {
        thud_transform transform = {
            on_body(decoration, 0, 0.157f * (float)i * size.y, 0), decoration->body.transform.rotation, {1, 1, 1}};
        put(decoration, thud_cylinder(0.52f * size.x, 0.05f * size.y), transform, abs(i) == 1 ? 0xf0ead8 : 0x3a3f47,
            MATERIAL_PLAIN);
    }
}

// Slats across the top of a box, which move as its material's surface does.
static void draw_belt(const Decoration *decoration) {
    thud_vec3 size = size_of(decoration),
              velocity = thud_world_get_material(decoration->world, decoration->material).velocity;
    bool along_x = fabsf(velocity.x) > fabsf(velocity.z);
    float length = along_x ? size.x : size.z;
    double seconds = ((double)thud_world_step_count(decoration->world) + (double)thud_world_blend(decoration->world)) *
                     (double)thud_world_step_seconds(decoration->world);
    double laps = seconds * (double)((along_x ? velocity.x : velocity.z) / length);
    for (uint32_t i = 0, count = repeats(length, 0.6f); i < count; i++) {
        double turns = laps + (double)i / count;
        float at = ((float)(turns - floor(turns)) - 0.5f) * (length - 0.1f);
        thud_transform transform = {on_body(decoration, along_x ? at : 0, size.y / 2, along_x ? 0 : at),
                                    decoration->body.transform.rotation,
                                    {along_x ? 0.1f : 0.9f * size.x, 0.01f, along_x ? 0.9f * size.z : 0.1f}};
        put(decoration, thud_box(1, 1, 1), transform, festive[1], MATERIAL_PLAIN);
    }
}

// A list of boxes, such as a car's windows and lamps.
static void draw_details(const Decoration *decoration) {
    const thud_property *list = thud_property_find(decoration->properties, "details");
    for (size_t i = 0; i < list->count; i++) {
        const thud_property *detail = &list->items[i];
        thud_vec3 at = thud_property_vec3(detail, "position", thud_xyz(0, 0, 0));
        thud_quat pitch =
            thud_quat_about(thud_xyz(1, 0, 0), (float)thud_property_number(detail, "pitch", 0) * THUD_DEGREE);
        thud_transform transform = {on_body(decoration, at.x, at.y, at.z),
                                    thud_quat_multiply(decoration->body.transform.rotation, pitch),
                                    thud_property_vec3(detail, "box", thud_xyz(1, 1, 1))};
        uint32_t colour = pack_colour(thud_property_vec3(detail, "colour", thud_xyz(1, 1, 1)));
        picture_solid(decoration->picture, (Solid){thud_box(1, 1, 1), transform, colour, MATERIAL_PLAIN,
                                                   (float)thud_property_number(detail, "glow", 0)});
    }
}

void decorate(const Decoration *decoration) {
    static const struct {
        const char *property;
        void (*draw)(const Decoration *decoration);
    } kinds[] = {
        {"battlement", draw_battlement}, {"flag", draw_flag},       {"roof", draw_roof},   {"balloon", draw_balloon},
        {"braces", draw_braces},         {"bunting", draw_bunting}, {"tree", draw_tree},   {"bush", draw_bush},
        {"forest", draw_forest},         {"hills", draw_hills},     {"hoops", draw_hoops}, {"belt", draw_belt},
        {"details", draw_details}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (thud_property_find(decoration->properties, kinds[i].property)) kinds[i].draw(decoration);
}
