// KHR_physics_rigid_bodies and KHR_implicit_shapes, as drafted at commit ac5c413 of eoineoineoin/glTF_Physics.
#ifndef IO_SCENE_LEVEL_GLTF_H
#define IO_SCENE_LEVEL_GLTF_H

#include "scene/level/level.h"

// One of the file's own lists, such as "physicsJoints", with its place for messages.
static inline Value gltf_physics_list(const Level *level, const char *extension, const char *key) {
    json_t *list = json_object_get(json_object_get(json_object_get(level->model->gltf, "extensions"), extension), key);
    return (Value){list, level->root->source, level->root, key, 0};
}

#endif
