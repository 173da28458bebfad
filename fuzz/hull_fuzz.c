// Any bytes, as a point cloud, must give a clear refusal or a hull that holds every point.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <thud/thud.h>

enum { MOST_POINTS = 400, MOST_TRIANGLES = 2 * MOST_POINTS };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The first byte picks raw floats, or a lattice that is full of ties and then squashed, turned and moved by the next.
static size_t read_points(const uint8_t *data, size_t size, thud_vec3 *points) {
    if (size < 4) return 0;
    bool raw = data[0] & 1;
    size_t count = (size - 4) / (raw ? sizeof(thud_vec3) : 3);
    if (count > MOST_POINTS) count = MOST_POINTS;
    if (raw) {
        memcpy(points, data + 4, count * sizeof(thud_vec3));
        return count;
    }
    thud_transform place = {{ldexpf(data[1] & 1, data[1] / 16), 0, 0},
                            thud_quat_about(thud_xyz(1, 2, 3), data[2]),
                            {1, ldexpf(1, -(data[3] % 16)), ldexpf(1, -(data[3] / 16))}};
    int shift = data[0] / 2 % 8;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *at = data + 4 + 3 * i;
        points[i] = thud_transform_point(
            place, thud_xyz((float)(at[0] >> shift), (float)(at[1] >> shift), (float)(at[2] >> shift)));
    }
    return count;
}

static float largest_part(thud_vec3 v) { return fmaxf(fabsf(v.x), fmaxf(fabsf(v.y), fabsf(v.z))); }

static void check_hull(thud_shape hull, const thud_vec3 *points, size_t count) {
    static thud_triangle triangles[MOST_TRIANGLES];
    size_t triangle_count = thud_shape_triangles(hull, triangles, MOST_TRIANGLES);
    if (triangle_count < 4 || triangle_count > 2 * count - 4 || triangle_count % 2) abort();
    float largest = 0;
    for (size_t i = 0; i < count; i++) largest = fmaxf(largest, largest_part(points[i]));
    float slack = 4e-4F * thud_length(hull.size) + 8e-6F * largest;
    for (const thud_triangle *triangle = triangles; triangle < triangles + triangle_count; triangle++) {
        if (!(fabsf(thud_length(triangle->normals[0]) - 1) < 1e-4F)) abort();
        for (size_t i = 0; i < count; i++)
            if (!(thud_dot(triangle->normals[0], thud_sub(points[i], triangle->corners[0])) <= slack)) abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    thud_vec3 points[MOST_POINTS];
    size_t count = read_points(data, size, points);
    thud_error error = {0};
    thud_shape hull = thud_hull_create(points, count, NULL, &error);
    if (hull.kind == THUD_SHAPE_HULL)
        check_hull(hull, points, count);
    else if (error.code != THUD_ERROR_ARGUMENT || strncmp(error.message, "points", 6) != 0)
        abort();
    thud_shape_release(&hull);
    return 0;
}
