// The top of a scene file: its version, its world and its bounds.
#include "scene/keys.h"
#include "scene/level/level.h"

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
    return value_forward_world(bounds, world, NULL);
}

static bool read_levels(Reader *reader, const Value *list) {
    for (size_t i = 0; i < json_array_size(list->json); i++) {
        Value entry = value_item(list, i);
        const thud_model *model;
        Selected selected;
        if (!read_model_reference(reader, &entry, LEVEL_KEYS, &model, &selected)) return false;
        if (!level_create(reader, model, &selected, list->source->error)) return false;
    }
    return value_check_list(list);
}

bool read_scene(Reader *reader, const Value *root, thud_world_def def) {
    thud_scene *scene = reader->scene;
    if (!check_scene_version(root) || !value_read_keys(root, SCENE_KEYS, &def)) return false;
    thud_error cause;
    scene->world = thud_world_create(&def, &cause);
    if (!scene->world) return value_forward_def(root, SCENE_KEYS, &cause);
    reader->rate = (double)def.rate;

    Value bounds = value_member(root, "bounds"), bodies = value_member(root, "bodies"),
          models = value_member(root, "models");
    Value characters = value_member(root, "characters"), joints = value_member(root, "joints");
    Value materials = value_member(root, "materials"), vehicles = value_member(root, "vehicles"),
          explosions = value_member(root, "explosions");
    return value_check_list(&bodies) && value_check_list(&characters) && value_check_list(&joints) &&
           read_properties(scene, root, &scene->properties) && read_bounds(scene->world, &bounds) &&
           read_entities(reader, &bodies, &characters) && read_levels(reader, &models) &&
           read_entity_references(reader) && read_joints(reader, &joints) &&
           read_physics_materials(reader, &materials, &bodies) && read_vehicles(reader, &vehicles) &&
           read_explosions(reader, &explosions);
}
