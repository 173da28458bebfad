#include "level/spawn.h"

#include "window/numbers.h"

enum { COLUMNS = 32, MAX_FLOORS = 16, WAYS = 8, PACES = 4 };

#define PACE 1.2f      // Metres between the places where the floor is felt.
#define CLEARANCE 0.1f // Metres of air under the feet at the start.

static const thud_vec3 downward = {0, -1, 0};

static float yaw_of_way(int way) { return (float)way * 2 * THUD_PI / WAYS; }

static thud_vec3 facing(int way) { return thud_xyz(-sinf(yaw_of_way(way)), 0, -cosf(yaw_of_way(way))); }

static bool capsule_fits(const thud_world *world, const thud_character_def *character, thud_vec3 floor) {
    thud_transform middle = thud_transform_at(raised(floor, CLEARANCE + character->height / 2));
    return thud_overlap(world, thud_capsule(character->radius, character->height), middle, NULL, NULL, 0) == 0;
}

// Higher for a place with level floor and free air all round, and above all for one with walls in sight: a roof is as
// flat and as free as a hall, but no one means to start on it.
static float score_floor(const thud_world *world, thud_vec3 floor, float *best_yaw) {
    float score = 0, best_view = -1;
    for (int way = 0; way < WAYS; way++) {
        thud_hit wall, below;
        thud_vec3 eye = raised(floor, 1.5f);
        bool walled = thud_cast_ray(world, (thud_ray){eye, facing(way), INFINITY}, NULL, &wall);
        int paces = 0;
        while (paces < PACES && !(walled && wall.distance < (float)(paces + 1) * PACE)) {
            thud_ray probe = {thud_add(eye, thud_scale(facing(way), (float)(paces + 1) * PACE)), downward, 2};
            if (!thud_cast_ray(world, probe, NULL, &below) || below.distance < 1) break;
            paces++;
        }
        score += (float)paces + (walled && paces > 0 ? PACES : 0);
        float view = (float)paces * 100 + (walled ? fminf(wall.distance, 99) : 0);
        if (view > best_view) *best_yaw = yaw_of_way(way);
        best_view = fmaxf(best_view, view);
    }
    return score;
}

// Tries the floors within a box, or up to `below` metres under it, that have at least so much appeal.
static bool search_box(const thud_world *world, thud_aabb box, float below, float min_score,
                       thud_character_def *character) {
    thud_vec3 middle = lerp_points(box.min, box.max, 0.5f);
    float size = distance_between(box.min, box.max), best = -INFINITY;
    for (int cell = 0; cell < COLUMNS * COLUMNS; cell++) {
        int column = cell % COLUMNS, row = cell / COLUMNS;
        thud_vec3 top = {lerp(box.min.x, box.max.x, ((float)column + 0.5f) / COLUMNS), box.max.y + CLEARANCE,
                         lerp(box.min.z, box.max.z, ((float)row + 0.5f) / COLUMNS)};
        thud_ray drop = {top, downward, top.y - box.min.y + below};
        thud_hit floors[MAX_FLOORS];
        size_t count = thud_cast_ray_all(world, drop, &(thud_filter){.kinds = THUD_FIND_STATIC}, floors, MAX_FLOORS);
        for (size_t i = 0; i < count && i < MAX_FLOORS; i++) {
            thud_vec3 floor = floors[i].point;
            if (floors[i].normal.y < 0.8f || !capsule_fits(world, character, floor)) continue;
            float yaw = 0, score = score_floor(world, floor, &yaw);
            if (score < min_score) continue;
            // Between equals, the one nearer the middle.
            score -= 8 * distance_between(floor, middle) / size;
            if (score <= best) continue;
            best = score;
            character->position = raised(floor, CLEARANCE);
            character->yaw = yaw;
        }
    }
    return best > -INFINITY;
}

static thud_vec3 above(thud_aabb box) {
    thud_vec3 middle = lerp_points(box.min, box.max, 0.5f);
    return thud_xyz(middle.x, box.max.y + CLEARANCE, middle.z);
}

static thud_aabb bounds_of_node(const thud_node *node) {
    thud_vec3 first = thud_transform_point(node->transform, node->mesh.vertices[0]);
    thud_aabb box = {first, first};
    for (size_t i = 1; i < node->mesh.vertex_count; i++) {
        thud_vec3 point = thud_transform_point(node->transform, node->mesh.vertices[i]);
        box = aabb_union(box, (thud_aabb){point, point});
    }
    return box;
}

// The node's triangles are part of the level. They may be a pad to stand on, a room to stand in, or a block to stand
// beside, since nothing could walk from inside it.
static void start_at_geometry(const thud_world *world, const thud_node *node, thud_character_def *character) {
    thud_aabb box = bounds_of_node(node);
    thud_aabb around = {thud_sub(box.min, thud_xyz(PACE, 0, PACE)), thud_add(box.max, thud_xyz(PACE, 0, PACE))};
    if (!search_box(world, box, CLEARANCE, 1, character) && !search_box(world, around, character->height, 1, character))
        character->position = above(box);
}

static bool find_marker(const Level *level, thud_character_def *character) {
    const thud_node *node = thud_model_find(level->model, "spawn");
    if (!node) return false;
    if (node->mesh.triangle_count) {
        start_at_geometry(level->world, node, character);
        return true;
    }
    // An OBJ has no transforms, so its empty nodes mark nothing.
    if (has_extension(level->source.path, ".obj")) return false;
    character->position = node->transform.position;
    character->yaw = thud_frame_heading(thud_frame_from_transform(node->transform)).yaw;
    return true;
}

bool spawn_find(const Level *level, thud_character_def *character) {
    if (find_marker(level, character)) return true;
    character->position = above(level->extent);
    // A plane is not in the extent, and may lie anywhere below it.
    return search_box(level->world, level->extent, INFINITY, 0, character);
}
