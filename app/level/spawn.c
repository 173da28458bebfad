#include "level/spawn.h"

#include "command/measure.h"
#include "level/winding.h"
#include "window/numbers.h"

enum { COLUMNS = 32, MAX_FLOORS = 16, WAYS = 8, PACES = 4 };

#define PACE 1.2f // Metres between the places where the floor is felt.
#define EYE_HEIGHT 1.5f
#define CLEARANCE 0.1f // Metres of air under the feet at the start.

static const thud_vec3 downward = {0, -1, 0};

static float yaw_of_way(int way) { return (float)way * 2 * THUD_PI / WAYS; }

static thud_vec3 facing(int way) { return thud_xyz(-sinf(yaw_of_way(way)), 0, -cosf(yaw_of_way(way))); }

static bool capsule_fits(const thud_world *world, const thud_character_def *character, thud_vec3 floor) {
    thud_transform middle = thud_transform_at(raised(floor, CLEARANCE + character->height / 2));
    return thud_overlap(world, thud_capsule(character->radius, character->height), middle, NULL, NULL, 0) == 0;
}

// What each kind of place adds to its score: more than any amount of free floor.
enum { RANK_SOLID = 0, RANK_OPEN = 100, RANK_FURNISHED = 200, RANK_WALLED = 300 };

typedef struct Place {
    thud_vec3 floor;
    float score, yaw;
    bool sees_wall;
} Place;

// Scores level floor and free air all round, and walls in sight: a roof is as flat and as free as a hall, but no one
// means to start on it.
static Place survey(const thud_world *world, thud_vec3 floor) {
    Place place = {.floor = floor};
    float best_view = -1;
    for (int way = 0; way < WAYS; way++) {
        thud_hit wall, below;
        thud_vec3 eye = raised(floor, EYE_HEIGHT);
        bool walled = thud_cast_ray(world, (thud_ray){eye, facing(way), INFINITY}, NULL, &wall);
        int paces = 0;
        while (paces < PACES && !(walled && wall.distance < (float)(paces + 1) * PACE)) {
            thud_ray probe = {thud_add(eye, thud_scale(facing(way), (float)(paces + 1) * PACE)), downward, 2};
            if (!thud_cast_ray(world, probe, NULL, &below) || below.distance < 1) break;
            paces++;
        }
        place.sees_wall |= walled && paces > 0;
        place.score += (float)paces + (walled && paces > 0 ? PACES : 0);
        float view = (float)paces * 100 + (walled ? fminf(wall.distance, 99) : 0);
        if (view > best_view) place.yaw = yaw_of_way(way);
        best_view = fmaxf(best_view, view);
    }
    return place;
}

// Inside a closed mesh is solid, unless there are things in it: then it may be a room whose faces were never flipped.
static float rank_of(const thud_world *world, const Winding *winding, const Place *place) {
    thud_vec3 eye = raised(place->floor, EYE_HEIGHT);
    int leaving = 0;
    bool furnished = false;
    for (int way = 0; way < WAYS; way++) {
        // A little askew, so as not to run along the edges of a level that is drawn on a grid.
        thud_ray ray = {eye, thud_add(facing(way), thud_xyz(0.013f, 0.007f, 0.029f)), INFINITY};
        leaving += winding_leaves_solid(winding, ray);
        ray.origin = raised(place->floor, 0.4f);
        furnished |= thud_cast_ray_any(world, ray, NULL) && !winding_meets_back(winding, ray);
    }
    bool roofed = thud_cast_ray_any(winding->world, (thud_ray){eye, {0, 1, 0}, INFINITY}, NULL);
    // Faces that overlapping blocks share may mislead a ray or two.
    if (roofed && leaving >= WAYS - 2) return furnished ? RANK_FURNISHED : RANK_SOLID;
    return place->sees_wall ? RANK_WALLED : RANK_OPEN;
}

typedef struct Search {
    thud_aabb box;
    float below;            // Metres under the box in which floors still count.
    float min_score;        // Before the rank is added.
    const Winding *winding; // NULL ranks all places alike.
} Search;

static bool search_floors(const thud_world *world, Search search, thud_character_def *character) {
    const thud_filter fixed = {.kinds = THUD_FIND_STATIC | THUD_FIND_KINEMATIC};
    thud_aabb box = search.box;
    thud_vec3 middle = lerp_points(box.min, box.max, 0.5f);
    float size = fmaxf(distance_between(box.min, box.max), PACE), best = -INFINITY;
    for (int cell = 0; cell < COLUMNS * COLUMNS; cell++) {
        int column = cell % COLUMNS, row = cell / COLUMNS;
        thud_vec3 top = {lerp(box.min.x, box.max.x, ((float)column + 0.5f) / COLUMNS), box.max.y + CLEARANCE,
                         lerp(box.min.z, box.max.z, ((float)row + 0.5f) / COLUMNS)};
        thud_ray drop = {top, downward, top.y - box.min.y + search.below};
        thud_hit floors[MAX_FLOORS];
        size_t count = thud_cast_ray_all(world, drop, &fixed, floors, MAX_FLOORS);
        for (size_t i = 0; i < count && i < MAX_FLOORS; i++) {
            if (floors[i].normal.y < 0.8f || !capsule_fits(world, character, floors[i].point)) continue;
            Place place = survey(world, floors[i].point);
            if (place.score < search.min_score) continue;
            // Between equals, the one nearer the middle.
            place.score -= 8 * fminf(distance_between(place.floor, middle) / size, 1);
            if (search.winding && place.score + RANK_WALLED > best)
                place.score += rank_of(world, search.winding, &place);
            if (place.score <= best) continue;
            best = place.score;
            character->position = raised(place.floor, CLEARANCE);
            character->yaw = place.yaw;
        }
    }
    return best > -INFINITY;
}

static thud_vec3 above(thud_aabb box) {
    thud_vec3 middle = lerp_points(box.min, box.max, 0.5f);
    return thud_xyz(middle.x, box.max.y + CLEARANCE, middle.z);
}

// The marker's triangles may be part of the level: a pad to stand on, a room to stand in, or a block to stand beside,
// since nothing could walk from inside it.
static void start_at_geometry(const thud_world *world, thud_aabb box, thud_character_def *character) {
    thud_aabb around = {thud_sub(box.min, thud_xyz(PACE, 0, PACE)), thud_add(box.max, thud_xyz(PACE, 0, PACE))};
    if (!search_floors(world, (Search){box, CLEARANCE, 1, NULL}, character) &&
        !search_floors(world, (Search){around, character->height, 1, NULL}, character))
        character->position = above(box);
}

// A scene may have moved the body that it made from the whole model.
static thud_transform transform_of_model(const Level *level, const thud_model *model) {
    const thud_entity *entity;
    for (size_t i = 0; (entity = thud_scene_entity(level->scene, i)) != NULL; i++)
        if (entity->model == model && !entity->node) return thud_body_transform(level->world, entity->body);
    return thud_transform_at(thud_xyz(0, 0, 0));
}

static bool find_marker(const Level *level, const thud_model *model, thud_character_def *character) {
    const thud_node *node = thud_model_spawn(model);
    if (!node) return false;
    thud_transform transform = transform_of_model(level, model);
    Measure measure = measure_node(node);
    if (measure.triangles) {
        thud_vec3 size = thud_sub(measure.box.max, measure.box.min);
        transform.position = thud_transform_point(transform, lerp_points(measure.box.min, measure.box.max, 0.5f));
        thud_shape box = thud_box(fmaxf(size.x, 0.01f), fmaxf(size.y, 0.01f), fmaxf(size.z, 0.01f));
        start_at_geometry(level->world, thud_shape_bounds(box, transform), character);
        return true;
    }
    // An OBJ has no transforms, so its empty nodes mark nothing.
    if (has_extension(thud_model_file(model, 0), ".obj")) return false;
    character->position = thud_transform_point(transform, node->transform.position);
    transform.rotation = thud_quat_multiply(transform.rotation, node->transform.rotation);
    character->yaw = thud_frame_heading(thud_frame_from_transform(transform)).yaw;
    return true;
}

Spawn spawn_find(const Level *level, thud_character_def *character) {
    const thud_model *model;
    for (size_t i = 0; (model = thud_scene_model(level->scene, i)) != NULL; i++)
        if (find_marker(level, model, character)) return SPAWN_MARKED;
    character->position = above(level->extent);
    Winding winding = winding_create(level);
    // A plane is not in the extent, and may lie anywhere below it.
    bool found = search_floors(level->world, (Search){level->extent, INFINITY, 0, &winding}, character);
    winding_free(&winding);
    return found ? SPAWN_GUESSED : SPAWN_NO_FLOOR;
}
