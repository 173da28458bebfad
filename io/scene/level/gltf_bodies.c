// Motions, colliders, triggers, physics materials and collision filters.
#include "scene/keys.h"
#include "scene/level/gltf.h"

#include <math.h>

// How many times the largest finite moment of inertia stands for an infinite one.
static const double NEARLY_INFINITE = 1e5;
// The first layer is left to whatever has no filter, the game's characters among them.
enum { MAX_FILTER_LAYERS = 31 };

// The moments about the body's axes. Zero means infinite.
static bool read_gltf_inertia(Level *level, size_t node, const Value *motion, const Affine *turn, thud_body_def *def) {
    double moments[3], orientation[4] = {0, 0, 0, 1}, tensor[3][3] = {{0}}, largest = 0;
    if (!value_has(motion, "inertiaDiagonal")) return true;
    if (!value_read_numbers(motion, "inertiaDiagonal", 3, moments) ||
        !value_read_numbers(motion, "inertiaOrientation", 4, orientation))
        return false;
    for (int k = 0; k < 3; k++) largest = fmax(largest, moments[k]);
    if (largest == 0) {
        def->locks |= THUD_LOCK_TURN;
        return true;
    }
    Affine axes = affine_after(*turn, affine_compose((DVec3){0, 0, 0}, orientation, (DVec3){1, 1, 1}));
    for (int i = 0; i < 27; i++) {
        int row = i / 9, column = i / 3 % 3, k = i % 3;
        tensor[row][column] +=
            axes.m[row][k] * axes.m[column][k] * (moments[k] != 0 ? moments[k] : NEARLY_INFINITE * largest);
    }
    def->inertia = dvec3_round((DVec3){tensor[0][0], tensor[1][1], tensor[2][2]});
    double products = fabs(tensor[0][1]) + fabs(tensor[0][2]) + fabs(tensor[1][2]);
    return products <= 1e-3 * (tensor[0][0] + tensor[1][1] + tensor[2][2]) ||
           level_warn(level, node, "has an %s off its own axes, so its products of inertia are left out",
                      "inertiaOrientation");
}

bool read_gltf_motion(Level *level, size_t node) {
    Value physics = level_value(level, node, level->model->details[node].physics),
          motion = value_member(&physics, "motion");
    if (!motion.json) return true;
    Role *role = &level->roles[node];
    double mass = -1, gravity = 1, c[3] = {0}, v[3] = {0}, w[3] = {0};
    if (!value_read_numbers(&motion, "mass", 1, &mass) || !value_read_numbers(&motion, "gravityFactor", 1, &gravity) ||
        !value_read_numbers(&motion, "centerOfMass", 3, c) || !value_read_numbers(&motion, "linearVelocity", 3, v) ||
        !value_read_numbers(&motion, "angularVelocity", 3, w))
        return false;
    thud_body_def *def = &role->def;
    role->is_body = true;
    def->type = json_is_true(json_object_get(motion.json, "isKinematic")) ? THUD_KINEMATIC : THUD_DYNAMIC;
    def->gravity_scale = (float)gravity;
    if (mass == 0) def->locks |= THUD_LOCK_MOVE_X | THUD_LOCK_MOVE_Y | THUD_LOCK_MOVE_Z;
    if (mass != 0 && value_has(&motion, "mass")) def->mass = (float)mass;
    // These are in the node's space, as the file has it.
    const Affine *to_thud = &level->model->to_thud;
    thud_transform frame = level_frame(level, node);
    Affine scaled = affine_after(selected_matrix(level->model, level->selected, node),
                                 affine_after(level->model->details[node].rest, *to_thud));
    scaled = affine_after(affine_inverse(affine_of_transform(frame)), scaled);
    def->custom_centre = value_has(&motion, "centerOfMass");
    if (def->custom_centre) def->centre = dvec3_round(affine_apply(&scaled, (DVec3){c[0], c[1], c[2]}));
    def->velocity = thud_rotate(frame.rotation, dvec3_round(affine_apply(to_thud, (DVec3){v[0], v[1], v[2]})));
    def->spin = thud_rotate(thud_quat_multiply(frame.rotation, affine_decompose(to_thud).transform.rotation),
                            dvec3_round((DVec3){w[0], w[1], w[2]}));
    return read_gltf_inertia(level, node, &motion, to_thud, def);
}

static bool lists_share_a_system(const json_t *a, const json_t *b) {
    for (size_t i = 0; i < json_array_size(a); i++)
        for (size_t k = 0; k < json_array_size(b); k++)
            if (json_equal(json_array_get(a, i), json_array_get(b, k))) return true;
    return false;
}

static bool filter_admits(const json_t *filter, const json_t *other) {
    const json_t *systems = json_object_get(other, "collisionSystems"),
                 *allowed = json_object_get(filter, "collideWithSystems");
    if (lists_share_a_system(systems, json_object_get(filter, "notCollideWithSystems"))) return false;
    return !allowed || !json_array_size(systems) || lists_share_a_system(systems, allowed);
}

static bool filters_collide(const Value *list, size_t a, size_t b) {
    const json_t *first = json_array_get(list->json, a), *second = json_array_get(list->json, b);
    return filter_admits(first, second) && filter_admits(second, first);
}

// Each filter that keeps anything out gets a layer, and a mask of those that it collides with.
static bool read_gltf_filters(Level *level) {
    enum { MAX_FILTERS = 1024 };
    Value list = gltf_physics_list(level, "KHR_physics_rigid_bodies", "collisionFilters");
    size_t count = json_array_size(list.json);
    if (count > MAX_FILTERS) return value_fail(&list, " has more than %d entries", MAX_FILTERS);
    level->filters = arena_allocate(&level->arena, count, sizeof *level->filters);
    if (!level->filters) return level_fail_memory(level);
    for (size_t a = 0; a < count; a++) {
        size_t b = 0;
        while (b < count && filters_collide(&list, a, b)) b++;
        if (b == count) continue;
        if (level->reader->filter_layers < MAX_FILTER_LAYERS)
            level->filters[a][0] = 2U << level->reader->filter_layers++;
        else if (!level_warn(level, 0, "has more than %d collision filters, and the rest keep nothing out",
                             MAX_FILTER_LAYERS))
            return false;
    }
    for (size_t a = 0; a < count; a++) {
        level->filters[a][1] = level->filters[a][0] ? UINT32_MAX : 0;
        for (size_t b = 0; b < count && level->filters[a][0]; b++)
            if (!filters_collide(&list, a, b)) level->filters[a][1] &= ~level->filters[b][0];
    }
    return true;
}

// Its kind stays zero for a type that another extension adds.
static bool read_implicit_shape(const Level *level, const Value *index, ImplicitShape *shape) {
    static const Word KINDS[] = {{"box", THUD_SHAPE_BOX},
                                 {"sphere", THUD_SHAPE_SPHERE},
                                 {"capsule", THUD_SHAPE_CAPSULE},
                                 {"cylinder", THUD_SHAPE_CYLINDER},
                                 {"plane", THUD_SHAPE_PLANE}};
    Value list = gltf_physics_list(level, "KHR_implicit_shapes", "shapes"), object;
    const char *name;
    if (!value_follow(index, &list, &object)) return false;
    Value type = value_member(&object, "type");
    if (!value_read_text(&type, &name)) return false;
    for (size_t i = 0; i < LENGTH_OF(KINDS); i++)
        if (!strcmp(KINDS[i].name, name)) shape->kind = (thud_shape_kind)KINDS[i].number;
    Value sizes = value_member(&object, name);
    double edge = shape->kind == THUD_SHAPE_BOX, size[3] = {edge, edge, edge}, radius = 0.5, top = 0.25, bottom = 0.25,
           height = 0.5;
    if (!value_read_numbers(&sizes, "size", 3, size) || !value_read_numbers(&sizes, "sizeX", 1, &size[0]) ||
        !value_read_numbers(&sizes, "sizeZ", 1, &size[2]) || !value_read_numbers(&sizes, "radius", 1, &radius) ||
        !value_read_numbers(&sizes, "radiusTop", 1, &top) || !value_read_numbers(&sizes, "radiusBottom", 1, &bottom) ||
        !value_read_numbers(&sizes, "height", 1, &height))
        return false;
    if (fmin(fmin(fmin(size[0], size[1]), fmin(size[2], radius)), fmin(fmin(top, bottom), height)) < 0)
        return value_fail(&sizes, " has a negative size");
    // Two sides without end are a sheet of triangles, and not the solid half of space.
    if (shape->kind == THUD_SHAPE_PLANE && json_is_true(json_object_get(sizes.json, "doubleSided"))) size[1] = 1;
    bool sphere = shape->kind == THUD_SHAPE_SPHERE;
    *shape =
        (ImplicitShape){shape->kind, dvec3_round((DVec3){size[0], size[1], size[2]}), (float)(sphere ? radius : top),
                        (float)(sphere ? radius : bottom), sphere ? 0 : (float)height};
    return true;
}

static bool read_gltf_collider(Level *level, size_t node, const Value *object, NodeRange triangles,
                               ColliderList *list) {
    Value geometry = value_member(object, "geometry"), shape = value_member(&geometry, "shape"), entry;
    Value material = value_member(object, "physicsMaterial"),
          materials = gltf_physics_list(level, "KHR_physics_rigid_bodies", "physicsMaterials");
    Value filter = value_member(object, "collisionFilter"),
          filters = gltf_physics_list(level, "KHR_physics_rigid_bodies", "collisionFilters");
    ImplicitShape implicit = {0};
    if (!geometry.json) shape = value_member(object, "shape"); // as the draft's own example has it
    if (shape.json && !read_implicit_shape(level, &shape, &implicit)) return false;
    if (!implicit.kind && !triangles.count)
        return level_warn(level, node, "has a %s of no shape that Thud knows, which is left out", object->key);
    Collider *collider = add_collider(level, list, node);
    if (!collider) return false;
    collider->shape = implicit;
    collider->turn = level->model->to_thud;
    collider->geometry = triangles;
    if (!implicit.kind)
        collider->fit = json_is_true(json_object_get(geometry.json, "convexHull")) ? FIT_HULL : FIT_MESH;
    if (material.json && !value_follow(&material, &materials, &entry)) return false;
    if (material.json) collider->material = entry.json;
    if (!filter.json) return true;
    if (!value_follow(&filter, &filters, &entry)) return false;
    collider->layers = level->filters[entry.index][0];
    collider->mask = level->filters[entry.index][1];
    return true;
}

// A compound trigger lists the nodes whose triggers make it up. `wholes` gives each of those 1 + its node.
static bool read_gltf_trigger(Level *level, size_t node, const Value *trigger, size_t *wholes) {
    Value members = value_member(trigger, "nodes"), nodes = value_member(level->root, "nodes"), entry;
    size_t whole = wholes[node] ? wholes[node] - 1 : node;
    if (!members.json)
        return read_gltf_collider(level, node, trigger, level->model->details[node].trigger,
                                  &level->roles[whole].triggers);
    for (size_t i = 0; i < json_array_size(members.json); i++) {
        Value member = value_item(&members, i);
        if (!value_follow(&member, &nodes, &entry)) return false;
        if (level->model->gltf_nodes[entry.index] != NO_NODE) wholes[level->model->gltf_nodes[entry.index]] = whole + 1;
    }
    return true;
}

// The draft leaves the mode open where no material names one. Its samples count on the average, as most engines have
// it.
static thud_combine unnamed_friction_combine(const Level *level) {
    const json_t *list = gltf_physics_list(level, "KHR_physics_rigid_bodies", "physicsMaterials").json;
    const json_t *first = json_object_get(json_array_get(list, 0), "dynamicFriction");
    bool differ = false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *material = json_array_get(list, i), *friction = json_object_get(material, "dynamicFriction");
        if (json_object_get(material, "frictionCombine")) return THUD_COMBINE_DEFAULT;
        differ |= friction != first && !json_equal(friction, first);
    }
    return differ ? THUD_COMBINE_AVERAGE : THUD_COMBINE_DEFAULT;
}

bool read_gltf_colliders(Level *level) {
    const thud_model *model = level->model;
    if (!model->gltf) return true;
    size_t *wholes = arena_allocate(&level->arena, model->node_count, sizeof *wholes);
    if (!wholes) return level_fail_memory(level);
    if (!read_gltf_filters(level)) return false;
    level->friction_combine = unnamed_friction_combine(level);
    for (size_t i = 0; i < model->node_count; i++) {
        Value physics = level_value(level, i, model->details[i].physics), collider = value_member(&physics, "collider"),
              trigger = value_member(&physics, "trigger");
        Role *role = &level->roles[i];
        if (role->skipped || role->owner == NO_NODE) continue;
        if (collider.json &&
            !read_gltf_collider(level, i, &collider, model->details[i].collider, &level->roles[role->owner].colliders))
            return false;
        if (collider.json) role->replaced = level->roles[role->owner].has_stand_ins = true;
        if (trigger.json && !read_gltf_trigger(level, i, &trigger, wholes)) return false;
    }
    return !json_array_size(json_object_get(model->gltf, "animations")) ||
           warnings_add(&level->reader->scene->warnings, &level->reader->scene->arena, model->path,
                        "its animations are not played") ||
           level_fail_memory(level);
}

static bool read_gltf_material(Level *level, const Collider *collider, thud_material_def *def) {
    static const Key MODES[] = {
        {"frictionCombine", KEY_WORD, offsetof(thud_material_def, friction_combine), COMBINE_WORDS},
        {"restitutionCombine", KEY_WORD, offsetof(thud_material_def, bounce_combine), COMBINE_WORDS}};
    Value node = level_value(level, collider->node, NULL),
          material = {collider->material, node.source, &node, "physicsMaterial", 0};
    double moving = 0.6, still = 0.6, restitution = 0;
    if (!value_read_numbers(&material, "dynamicFriction", 1, &moving) ||
        !value_read_numbers(&material, "staticFriction", 1, &still) ||
        !value_read_numbers(&material, "restitution", 1, &restitution))
        return false;
    *def = thud_material_defaults();
    def->friction = (float)moving;
    def->bounce = (float)fmin(restitution, 1);
    def->friction_combine = level->friction_combine;
    for (size_t i = 0; i < LENGTH_OF(MODES); i++) {
        Value mode = value_member(&material, MODES[i].name);
        if (mode.json && !value_read_key(&mode, &MODES[i], def)) return false;
    }
    size_t at = collider->node;
    return (fabs(moving - still) < 1e-6 ||
            level_warn(level, at, "has a staticFriction of %g, but Thud has one coefficient: the dynamic, %g", still,
                       moving)) &&
           (restitution <= 1 || level_warn(level, at, "has a restitution of %g, which is cut to 1", restitution));
}

// The id comes from the values, so that it is the same in any model, and far from the small ones that games use.
static bool define_material(Level *level, Collider *collider, const thud_material_def *def) {
    uint32_t words[4] = {0, 0, def->friction_combine, def->bounce_combine};
    memcpy(&words[0], &def->friction, sizeof(float));
    memcpy(&words[1], &def->bounce, sizeof(float));
    uint64_t hash = 0;
    for (size_t i = 0; i < LENGTH_OF(words); i++) hash = (hash + words[i] + 1) * 0x9E3779B97F4A7C15U;
    collider->material_id = 0x80000000U | (uint32_t)(hash >> 32);
    Value value = level_value(level, collider->node, NULL);
    thud_world *world = level->reader->scene->world;
    return thud_world_set_material(world, collider->material_id, def) == THUD_OK ||
           value_forward_world(&value, world, NULL);
}

// What all the colliders share is the body's own, so that their triangles can keep the model's material ids.
bool apply_gltf_material(Level *level, Collider *first, thud_body_def *body) {
    const json_t *keys = level->roles[first->node].keys;
    bool shared = true;
    for (const Collider *other = first->next; other; other = other->next) shared &= other->material == first->material;
    for (Collider *collider = first; collider; collider = collider->next) {
        thud_material_def def;
        if (!collider->material) continue;
        if (!read_gltf_material(level, collider, &def)) return false;
        if (shared && !json_object_get(keys, "friction")) body->friction = def.friction;
        if (shared && !json_object_get(keys, "bounce")) body->bounce = def.bounce;
        if (shared) def.friction = def.bounce = THUD_FROM_BODY;
        if ((!shared || def.friction_combine || def.bounce_combine) && !define_material(level, collider, &def))
            return false;
    }
    return true;
}
