// The top of a scene file: its version, its world and its bounds.
#include "scene/keys.h"
#include "scene/scene.h"

enum { SCENE_VERSION = 1 };

// Comes before all else, since a newer file may have keys that this reader would call misspelt.
static bool check_scene_version(const Value *root) {
    Value version = value_member(root, "thud");
    uint64_t number = SCENE_VERSION;
    if (version.json && !value_read_integer(&version, UINT32_MAX, &number)) return false;
    return number == SCENE_VERSION ||
           value_fail(&version, " is %u, but Thud %s reads scenes of version %d%s", (unsigned)number, thud_version(),
                      SCENE_VERSION, number > SCENE_VERSION ? ": this one needs a newer Thud" : "");
}

static bool read_bounds(thud_world *world, const Value *bounds) {
    if (!bounds->json) return true;
    Value low = value_member(bounds, "min"), high = value_member(bounds, "max");
    float min[2], max[2];
    if (!value_read_keys(bounds, BOUNDS_KEYS, NULL) || !value_read_floats(&low, 2, min) ||
        !value_read_floats(&high, 2, max))
        return false;
    if (thud_world_set_bounds(world, min[0], min[1], max[0], max[1]) == THUD_OK) return true;
    thud_error cause = thud_world_error(world);
    return value_forward(bounds, &cause);
}

static size_t count_entries(const Value *list, const char *key) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(list->json); i++)
        count += json_array_size(json_object_get(json_array_get(list->json, i), key));
    return count;
}

static size_t count_meshes(const Value *bodies) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(bodies->json); i++)
        count += json_object_get(json_array_get(bodies->json, i), "mesh") != NULL;
    return count;
}

static bool allocate_lists(thud_scene *scene, const Value *bodies, const Value *characters, const Value *joints) {
    size_t entities = json_array_size(bodies->json) + json_array_size(characters->json);
    size_t commands = count_entries(bodies, "moves") + count_entries(characters, "input");
    scene->entities = arena_allocate(&scene->arena, entities, sizeof(thud_entity));
    scene->joints = arena_allocate(&scene->arena, json_array_size(joints->json), sizeof(thud_joint));
    scene->models = arena_allocate(&scene->arena, count_meshes(bodies), sizeof(SceneModel));
    scene->timeline.commands = arena_allocate(&scene->arena, commands, sizeof(Command));
    return (scene->entities && scene->joints && scene->models && scene->timeline.commands) || value_fail_memory(bodies);
}

bool read_scene(thud_scene *scene, const Value *root, thud_world_def def) {
    if (!check_scene_version(root) || !value_read_keys(root, SCENE_KEYS, &def)) return false;
    thud_error cause;
    scene->world = thud_world_create(&def, &cause);
    if (!scene->world) return value_forward_def(root, SCENE_KEYS, &cause);

    Value bounds = value_member(root, "bounds"), bodies = value_member(root, "bodies");
    Value characters = value_member(root, "characters"), joints = value_member(root, "joints");
    Reader reader = {.scene = scene, .rate = (double)def.rate, .shape_hashes = json_object()};
    bool read = (reader.shape_hashes || value_fail_memory(root)) && value_check_list(&bodies) &&
                value_check_list(&characters) && value_check_list(&joints) &&
                allocate_lists(scene, &bodies, &characters, &joints) &&
                read_properties(scene, root, &scene->properties) && read_bounds(scene->world, &bounds) &&
                read_entities(&reader, &bodies, &characters) && read_joints(&reader, &joints);
    release_shapes(&reader);
    thud_world_destroy(reader.trial_world);
    return read;
}
