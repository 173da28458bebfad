// Builds a mesh or a height field from any bytes, and checks that queries on it make sense.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <thud/thud.h>

enum { MOST_ITEMS = 600, QUERIED_TRIANGLES = 6 };

typedef struct Bytes {
    const uint8_t *next;
    size_t left;
} Bytes;

static void require(bool condition) {
    if (!condition) abort();
}

static uint8_t take_byte(Bytes *bytes) { return bytes->left ? (bytes->left--, *bytes->next++) : 0; }

// Mostly small whole numbers, so that corners coincide and line up, but any float can come.
static float take_float(Bytes *bytes) {
    int first = take_byte(bytes);
    if (first < 200) return (float)(first % 16 - 8);
    if (first < 250) return ldexpf((float)(take_byte(bytes) - 128), first - 237);
    uint32_t bits = 0;
    float value = 0;
    for (int i = 0; i < 4; i++) bits = bits << 8 | take_byte(bytes);
    memcpy(&value, &bits, sizeof value);
    return value;
}

static thud_vec3 take_vector(Bytes *bytes) {
    float x = take_float(bytes), y = take_float(bytes);
    return thud_xyz(x, y, take_float(bytes));
}

static thud_shape take_mesh(Bytes *bytes, uint8_t options, thud_error *error) {
    static thud_vec3 vertices[MOST_ITEMS], normals[MOST_ITEMS];
    static uint32_t indices[3 * MOST_ITEMS];
    thud_mesh_def def = thud_mesh_defaults();
    def.vertices = vertices, def.vertex_count = take_byte(bytes), def.crease_angle = (float)take_byte(bytes) / 80;
    def.triangle_count = def.vertex_count / 3;
    for (size_t i = 0; i < def.vertex_count; i++) vertices[i] = take_vector(bytes);
    if (options & 2) def.normals = normals, def.normal_count = def.vertex_count;
    for (size_t i = 0; i < def.normal_count; i++) normals[i] = take_vector(bytes);
    if (options & 4) def.indices = indices, def.triangle_count = bytes->left / 3 % MOST_ITEMS;
    for (size_t i = 0; def.indices && i < 3 * def.triangle_count; i++) {
        indices[i] = take_byte(bytes);
        if (options & 16 && def.vertex_count) indices[i] %= (uint32_t)def.vertex_count;
    }
    if (options & 8) def.materials = indices;
    return thud_mesh_create(&def, NULL, error);
}

static thud_shape take_height_field(Bytes *bytes, uint8_t options, thud_error *error) {
    static float heights[MOST_ITEMS];
    static const uint32_t materials[MOST_ITEMS] = {1, 2, 3};
    static bool holes[MOST_ITEMS];
    thud_height_field_def def = thud_height_field_defaults();
    def.heights = heights, def.columns = take_byte(bytes) % 24, def.rows = take_byte(bytes) % 24;
    def.spacing_x = take_float(bytes), def.spacing_z = take_float(bytes);
    def.holes = options & 2 ? holes : NULL, def.materials = options & 4 ? materials : NULL;
    for (size_t i = 0; i < def.columns * def.rows; i++) heights[i] = take_float(bytes), holes[i] = take_byte(bytes) & 1;
    return thud_height_field_create(&def, NULL, error);
}

static void check_hit(bool found, const thud_hit *hit) {
    if (!found) return;
    require(isfinite(hit->distance) && isfinite(hit->point.x + hit->point.y + hit->point.z) && hit->triangle >= 0);
    require(fabsf(thud_length(hit->normal) - 1) < 1e-3F && fabsf(thud_length(hit->smooth_normal) - 1) < 1e-3F);
}

static void query_near(thud_shape shape, thud_transform place, thud_vec3 corner, thud_vec3 offset) {
    const thud_shape movers[] = {thud_sphere(0.5F), thud_capsule(0.001F, 2), thud_box(1, 0.01F, 2)};
    thud_vec3 point = thud_transform_point(place, corner), from = thud_add(point, offset),
              back = thud_scale(offset, -2);
    thud_hit hit;
    thud_error error;
    check_hit(thud_shape_cast_ray(shape, place, (thud_ray){from, back, INFINITY}, &hit, NULL), &hit);
    bool found = thud_shape_closest_point(shape, place, from, INFINITY, &hit, &error);
    require(found || error.code != THUD_OK);
    check_hit(found, &hit);
    for (size_t i = 0; i < sizeof movers / sizeof *movers; i++) {
        check_hit(thud_shape_sweep(shape, place, movers[i], thud_transform_at(from), back, &hit, NULL), &hit);
        check_hit(thud_shape_overlap(shape, place, movers[i], thud_transform_at(point), &hit, NULL), &hit);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes bytes = {data, size};
    uint8_t options = take_byte(&bytes);
    thud_vec3 offset = take_vector(&bytes);
    thud_transform place = thud_transform_at(thud_xyz(0, 0, 0));
    if (options & 32) place.rotation = thud_quat_about(thud_xyz(1, 2, 3), 1), place.scale = take_vector(&bytes);
    thud_error error = {0};
    thud_shape shape = options & 1 ? take_height_field(&bytes, options, &error) : take_mesh(&bytes, options, &error);
    require(shape.kind == THUD_SHAPE_NONE ? error.code != THUD_OK && error.message[0] : error.code == THUD_OK);

    thud_triangle triangles[QUERIED_TRIANGLES];
    size_t count = thud_shape_triangles(shape, triangles, QUERIED_TRIANGLES);
    for (size_t i = 0; i < count && i < QUERIED_TRIANGLES; i++) {
        require(fabsf(thud_length(triangles[i].normals[i % 3]) - 1) < 1e-3F);
        query_near(shape, place, triangles[i].corners[i % 3], offset);
    }
    thud_shape_release(&shape);
    return 0;
}
