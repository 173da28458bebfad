#include "level/winding.h"

#include "window/list.h"

enum { MAX_CROSSINGS = 256 };

#define SAME_PLACE 1e-3f // Metres along a ray.

static thud_vec3 normal_of(const thud_vec3 corners[3]) {
    return thud_cross(thud_sub(corners[1], corners[0]), thud_sub(corners[2], corners[0]));
}

static void add_corners(Winding *winding, const thud_vec3 local[3], thud_transform transform) {
    const thud_vec3 askew = {0.53f, 0.71f, 0.37f};
    bool mirrored = transform.scale.x * transform.scale.y * transform.scale.z < 0;
    thud_vec3 corners[3];
    for (int k = 0; k < 3; k++) corners[mirrored ? 2 - k : k] = thud_transform_point(transform, local[k]);
    int half = thud_dot(normal_of(corners), askew) > 0;
    for (int k = 0; k < 3; k++) arrput(winding->corners[half], corners[k]);
}

static void add_mesh(Winding *winding, thud_shape mesh, thud_transform transform) {
    thud_triangle *triangles = NULL;
    arrsetlen(triangles, thud_shape_triangles(mesh, NULL, 0));
    thud_shape_triangles(mesh, triangles, arrlenu(triangles));
    for (size_t i = 0; i < arrlenu(triangles); i++) add_corners(winding, triangles[i].corners, transform);
    arrfree(triangles);
}

static void add_visuals(Winding *winding, const Visual *visuals, thud_transform transform) {
    for (size_t i = 0; i < arrlenu(visuals); i++) {
        const Vertex *v = visuals[i].mesh.vertices;
        for (size_t k = 0; k < arrlenu(v); k += 3)
            add_corners(winding, (thud_vec3[]){v[k].position, v[k + 1].position, v[k + 2].position}, transform);
    }
}

Winding winding_create(const Level *level) {
    Winding winding = {.world = thud_world_create(NULL, NULL)};
    add_visuals(&winding, level->backdrop, thud_transform_at(thud_xyz(0, 0, 0)));
    for (size_t i = 0; i < arrlenu(level->actors); i++) {
        const Actor *actor = &level->actors[i];
        thud_body_def def = thud_body_get_def(level->world, actor->body);
        thud_transform transform = thud_body_transform(level->world, actor->body);
        if (def.sensor) continue;
        // A bush with a collider only round its trunk is no place to start either.
        if (def.shape.kind == THUD_SHAPE_MESH)
            add_mesh(&winding, def.shape, transform);
        else
            add_visuals(&winding, actor->visuals, transform);
    }
    for (uint64_t half = 0; half < 2; half++) {
        if (!winding.corners[half]) continue;
        thud_mesh_def mesh = thud_mesh_defaults();
        mesh.vertices = winding.corners[half];
        mesh.vertex_count = arrlenu(winding.corners[half]);
        mesh.triangle_count = mesh.vertex_count / 3;
        thud_body_def def = thud_body_defaults();
        def.shape = thud_mesh_create(&mesh, NULL, NULL);
        def.user_data = half;
        thud_body_create(winding.world, &def);
        thud_shape_release(&def.shape);
    }
    return winding;
}

void winding_free(Winding *winding) {
    thud_world_destroy(winding->world);
    arrfree(winding->corners[0]);
    arrfree(winding->corners[1]);
}

static bool is_back(const Winding *winding, const thud_hit *hit, thud_ray ray) {
    return thud_dot(normal_of(&winding->corners[hit->user_data][3 * hit->triangle]), ray.direction) > 0;
}

// The running count matters, not the total: a block in a room whose faces look inwards sums to zero.
bool winding_leaves_solid(const Winding *winding, thud_ray ray) {
    thud_hit hits[MAX_CROSSINGS];
    size_t count = thud_cast_ray_all(winding->world, ray, NULL, hits, MAX_CROSSINGS);
    if (count > MAX_CROSSINGS) count = MAX_CROSSINGS;
    int depth = 0;
    for (size_t i = 0; i < count; i++) {
        depth += is_back(winding, &hits[i], ray) ? 1 : -1;
        bool tied = i + 1 < count && hits[i + 1].distance - hits[i].distance < SAME_PLACE;
        if (depth > 0 && !tied) return true;
    }
    return false;
}

bool winding_meets_back(const Winding *winding, thud_ray ray) {
    thud_hit hit;
    return thud_cast_ray(winding->world, ray, NULL, &hit) && is_back(winding, &hit, ray);
}
