#include "scene/level/level.h"

enum { MAX_FILTER_GROUPS = 32 }; // one for each layer

static bool has_shape_of_its_own(const Role *role) { return role->fit || role->shape.kind; }

static bool read_roles(Level *level) {
    const thud_model *model = level->model;
    for (size_t i = 0; i <= model->node_count; i++)
        level->roles[i] = (Role){
            .target = NO_NODE, .scope = NO_NODE, .owner = NO_NODE, .next_piece = NO_NODE, .def = thud_body_defaults()};
    if (!read_node_names(level)) return false;
    for (size_t i = 0; i < model->node_count; i++) {
        Role *role = &level->roles[i];
        size_t parent = node_index(model, model->nodes[i].parent);
        bool has_parent = parent != NO_NODE && level->selected->nodes[parent];
        role->skipped |= !level->selected->nodes[i] || (has_parent && level->roles[parent].skipped);
        if (role->skipped) continue;
        if (role->rigid) role->def.type = THUD_DYNAMIC;
        if (!read_gltf_motion(level, i) || !read_node_properties(level, i)) return false;
        role->scope = role->is_body ? i : has_parent ? level->roles[parent].scope : NO_NODE;
        role->is_piece = model->details[i].is_piece && has_parent && !role->is_body && !role->replaced &&
                         !has_shape_of_its_own(role);
    }
    return true;
}

// A node outside any body is part of the level's mesh, unless it has a collider of its own.
static void choose_owners(Level *level) {
    const thud_model *model = level->model;
    for (size_t i = 0; i < model->node_count; i++) {
        Role *role = &level->roles[i];
        bool apart = has_shape_of_its_own(role) || role->replaced || model->details[i].physics;
        if (!role->skipped)
            role->owner = role->scope != NO_NODE ? role->scope : apart ? i : model->gltf ? NO_NODE : model->node_count;
    }
    for (size_t i = 0; i < model->node_count; i++) {
        Role *role = &level->roles[i];
        if (role->target != NO_NODE && !role->is_body) role->owner = level->roles[role->target].owner;
        if (role->target != NO_NODE) role->skipped |= level->roles[role->target].skipped;
        if (!role->skipped && role->stands_in) level->roles[role->owner].has_stand_ins = true;
    }
    for (size_t i = model->node_count; i--;) {
        Role *role = &level->roles[i],
             *whole = role->is_piece ? &level->roles[node_index(model, model->nodes[i].parent)] : NULL;
        if (!whole) continue;
        role->owner = whole->owner;
        role->invisible = whole->invisible;
        role->skipped = whole->skipped;
        role->next_piece = whole->next_piece;
        whole->next_piece = i;
    }
}

// What is only drawn collides as it is drawn, unless the file gives something in its place.
static bool add_node_collider(Level *level, size_t node) {
    const Role *role = &level->roles[node];
    if (role->skipped || role->is_piece || role->replaced || role->owner == NO_NODE) return true;
    Role *owner = &level->roles[role->owner];
    bool has_triangles = level->model->nodes[node].mesh.triangle_count || role->next_piece != NO_NODE;
    bool by_gltf = level->model->gltf && (role->scope == NO_NODE || level->model->details[role->scope].physics);
    bool implied = !by_gltf && !(needs_volume(&owner->def) && owner->has_stand_ins);
    if (!role->shape.kind && !(has_triangles && (role->fit || implied))) return true;
    Collider *collider = add_collider(level, &owner->colliders, node);
    if (!collider) return false;
    collider->shape = role->shape;
    collider->fit = role->shape.kind            ? FIT_NONE
                    : role->fit                 ? role->fit
                    : needs_volume(&owner->def) ? FIT_HULL
                                                : FIT_MESH;
    return true;
}

static bool add_visual(Level *level, size_t node, size_t owner, const size_t *carriers) {
    Visual visual = {level->model,
                     &level->model->nodes[node],
                     selected_matrix(level->model, level->selected, node),
                     level->selected->hidden,
                     carriers,
                     owner};
    thud_scene *scene = level->reader->scene;
    return (owner == NO_NODE ? ARRAY_PUSH(&scene->arena, scene->scenery, visual)
                             : ARRAY_PUSH(&level->arena, level->roles[owner].visuals, visual)) ||
           level_fail_memory(level);
}

// Each triangle of a skinned mesh goes with the body of the joint that moves it most.
static bool add_node_visuals(Level *level, size_t node) {
    const thud_model *model = level->model;
    const Role *role = &level->roles[node];
    size_t count = model->nodes[node].mesh.triangle_count;
    const uint32_t *joints = model->details[node].joints;
    if (role->skipped || role->invisible || !count) return true;
    if (!joints) return add_visual(level, node, role->owner, NULL);
    size_t *carriers = arena_allocate(&level->reader->scene->arena, count, sizeof *carriers);
    if (!carriers) return level_fail_memory(level);
    for (size_t i = 0; i < count; i++) {
        size_t joint = joints[i] ? model->gltf_nodes[joints[i] - 1] : NO_NODE;
        carriers[i] = level->roles[joint == NO_NODE ? node : joint].scope;
        Role *carrier = &level->roles[carriers[i] == NO_NODE ? model->node_count : carriers[i]];
        if (carrier->last_skin != joints && !add_visual(level, node, carriers[i], carriers)) return false;
        carrier->last_skin = joints;
    }
    return true;
}

// Moves an owner's visuals to the scene, as those of a body with that pose, or else as scenery.
static bool hand_over_visuals(Level *level, Role *owner, const thud_body_def *def, VisualRange *range) {
    thud_scene *scene = level->reader->scene;
    Affine to_body =
        def ? affine_inverse(affine_of_transform((thud_transform){def->position, def->rotation, {1, 1, 1}}))
            : affine_identity();
    *range = (VisualRange){scene->visuals.count, owner->visuals.count};
    for (size_t i = 0; i < owner->visuals.count; i++) {
        Visual visual = owner->visuals.items[i];
        visual.to_body = affine_after(to_body, visual.to_body);
        if (!(def ? ARRAY_PUSH(&scene->arena, scene->visuals, visual)
                  : ARRAY_PUSH(&scene->arena, scene->scenery, visual)))
            return level_fail_memory(level);
    }
    owner->visuals.count = 0;
    return true;
}

// The level's own mesh is named after its one node, or else after the file.
static const char *level_mesh_name(Level *level) {
    const Collider *first = level->roles[level->model->node_count].colliders.first;
    if (first && !first->next && *level->model->nodes[first->node].name) return level->model->nodes[first->node].name;
    const char *start = level->model->path + strlen(level->model->path);
    while (start > level->model->path && start[-1] != '/' && start[-1] != '\\') start--;
    const char *name = arena_copy_span(&level->arena, start, (size_t)(strrchr(start, '.') - start));
    if (!name) level_fail_memory(level);
    return name;
}

// Takes the shape's reference. The first body of an owner gets its keys and visuals.
static bool add_level_body(Level *level, size_t owner, size_t named_after, const thud_body_def *def, thud_shape shape,
                           thud_body *body) {
    thud_scene *scene = level->reader->scene;
    Role *role = &level->roles[owner];
    SceneShape made = {.shape = shape, .model = level->model, .node = thud_model_node(level->model, named_after)};
    const char *name = made.node ? made.node->name : level_mesh_name(level);
    json_t *keys =
        name ? level_named_keys(level, role->body.id ? NULL : role->keys, scene->entity_names, name, named_after)
             : NULL;
    Value value = level_value(level, named_after, keys);
    bool added = keys && hand_over_visuals(level, role, def, &made.visuals) &&
                 add_body(level->reader, &value, *def, &value, &made) &&
                 (!scene->owns_world || thud_world_keep_shape(scene->world, shape) != THUD_ERROR_MEMORY ||
                  level_fail_memory(level));
    thud_shape_release(&shape);
    if (!added) return false;
    thud_entity *entity = &scene->entities.items[scene->entities.count - 1];
    if (made.node) entity->properties = made.node->properties;
    *body = entity->body;
    if (!role->body.id) role->body = *body;
    return true;
}

static bool fail_in_world(const Level *level, size_t node) {
    Value value = level_value(level, node, NULL);
    return value_forward_world(&value, level->reader->scene->world, NULL);
}

static bool weld_to(Level *level, size_t node, thud_body main, thud_body other) {
    thud_joint_def weld = thud_joint_defaults();
    weld.type = THUD_JOINT_FIXED;
    weld.a = main;
    weld.b = other;
    weld.anchor = thud_body_get_state(level->reader->scene->world, other).centre;
    Value value = level_value(level, node, NULL);
    return add_joint(level->reader->scene, &value, &weld);
}

// Gives welded bodies, made at one density, their shares of the whole's mass, and its motion as a rigid body.
static bool join_split_bodies(Level *level, size_t owner, const thud_body *bodies, size_t count) {
    thud_world *world = level->reader->scene->world;
    const thud_body_def *whole = &level->roles[owner].def;
    float total = 0;
    thud_vec3 moment = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        thud_body_state state = thud_body_get_state(world, bodies[i]);
        total += state.mass;
        moment = thud_add(moment, thud_scale(state.centre, state.mass));
    }
    for (size_t i = 0; i < count; i++) {
        thud_body_state state = thud_body_get_state(world, bodies[i]);
        thud_body_def def = thud_body_get_def(world, bodies[i]);
        if (whole->mass != THUD_MASS_FROM_DENSITY) def.mass = whole->mass * (state.mass / total);
        def.velocity =
            thud_add(def.velocity, thud_cross(def.spin, thud_sub(state.centre, thud_scale(moment, 1 / total))));
        if (thud_body_set_def(world, bodies[i], &def) != THUD_OK) return fail_in_world(level, owner);
        for (size_t k = 0; k < i; k++)
            if (!weld_to(level, owner, bodies[k], bodies[i])) return false;
    }
    return true;
}

// The first collider of each collision filter in the list.
static size_t find_filter_groups(Collider *collider, Collider *groups[MAX_FILTER_GROUPS]) {
    size_t count = 0;
    for (; collider; collider = collider->next) {
        size_t i = 0;
        while (i < count && (groups[i]->layers != collider->layers || groups[i]->mask != collider->mask)) i++;
        if (i == count && count < MAX_FILTER_GROUPS) groups[count++] = collider;
    }
    return count;
}

// A body has one collision filter, so colliders with others become bodies that are welded to it.
static bool create_filter_groups(Level *level, size_t owner, Collider *first, thud_body_def whole) {
    Collider *groups[MAX_FILTER_GROUPS];
    thud_body bodies[LENGTH_OF(groups)];
    size_t count = find_filter_groups(first, groups), made = 0;
    bool split = count > 1 && whole.type == THUD_DYNAMIC;
    if (split && (whole.custom_centre || thud_length(whole.inertia) > 0) &&
        !level_warn(level, owner, "has several collision filters, so %s come from its shapes",
                    "its centre of mass and inertia"))
        return false;
    for (size_t i = 0; i < count; i++) {
        thud_body_def def = whole;
        thud_shape shape;
        if (split) {
            def.mass = THUD_MASS_FROM_DENSITY;
            def.inertia = thud_xyz(0, 0, 0);
            def.custom_centre = false;
        }
        if (groups[i]->layers) {
            def.layers = groups[i]->layers;
            def.mask = groups[i]->mask;
        }
        if (!apply_gltf_material(level, groups[i], &def) || !build_collider_shape(level, groups[i], &def, &shape))
            return false;
        if (shape.kind && !add_level_body(level, owner, made ? groups[i]->node : owner, &def, shape, &bodies[made]))
            return false;
        made += shape.kind != THUD_SHAPE_NONE;
    }
    return !split || join_split_bodies(level, owner, bodies, made);
}

static thud_body_def placed_def(const Level *level, size_t node, thud_body_def def) {
    thud_transform frame = level_frame(level, node);
    def.position = frame.position;
    def.rotation = frame.rotation;
    return def;
}

static bool create_owner_bodies(Level *level, size_t owner) {
    Role *role = &level->roles[owner];
    thud_body_def def = placed_def(level, owner, role->def);
    if (!create_filter_groups(level, owner, role->colliders.first, def)) return false;
    if (role->body.id || !role->is_body || role->skipped || !level->model->details[owner].physics || !is_moving(&def))
        return true;
    // A glTF body without a collider still moves, and can be joined.
    def.layers = def.mask = 0;
    if (def.mass == THUD_MASS_FROM_DENSITY) def.mass = 1;
    thud_body body;
    return add_level_body(level, owner, owner, &def, thud_sphere(0.25F), &body);
}

// One that is part of a moving body rides on it.
static bool create_trigger(Level *level, size_t node) {
    const Role *role = &level->roles[node];
    const thud_scene *scene = level->reader->scene;
    if (!role->triggers.first) return true;
    const Role *carrier =
        role->scope != NO_NODE && is_moving(&level->roles[role->scope].def) ? &level->roles[role->scope] : NULL;
    thud_body_def def = placed_def(level, node, thud_body_defaults());
    def.sensor = true;
    size_t first = scene->entities.count;
    if (!create_filter_groups(level, node, role->triggers.first, def)) return false;
    for (size_t i = first; carrier && i < scene->entities.count; i++)
        if (thud_body_attach(scene->world, scene->entities.items[i].body, carrier->body) != THUD_OK)
            return fail_in_world(level, node);
    return true;
}

static bool create_level_bodies(Level *level) {
    size_t count = level->model->node_count, before = level->reader->scene->entities.count;
    if (!read_roles(level)) return false;
    choose_owners(level);
    if (!read_gltf_colliders(level)) return false;
    for (size_t i = 0; i < count; i++)
        if (!add_node_collider(level, i) || !add_node_visuals(level, i)) return false;
    if (!create_owner_bodies(level, count)) return false;
    for (size_t i = 0; i < count; i++)
        if (!create_owner_bodies(level, i)) return false;
    VisualRange unused;
    for (size_t i = 0; i <= count; i++)
        if (!create_trigger(level, i) || !hand_over_visuals(level, &level->roles[i], NULL, &unused)) return false;
    const Source *source = level->root->source;
    return level->reader->scene->entities.count > before ||
           file_fail(source->error, THUD_ERROR_DATA, source->path, "the model has no triangles or colliders");
}

bool level_create(Reader *reader, const thud_model *model, const Selected *selected, thud_error *error) {
    Level level = {.reader = reader,
                   .model = model,
                   .selected = selected,
                   .root = arena_allocate(&reader->scratch, 1, sizeof(Value))};
    Source *source = arena_allocate(&reader->scratch, 1, sizeof *source);
    level.roles = source && level.root ? arena_allocate(&level.arena, model->node_count + 1, sizeof(Role)) : NULL;
    if (!level.roles) return file_fail_memory(error, model->path);
    *source = (Source){model->path, error};
    *level.root = (Value){.json = model->gltf, .source = source};
    bool created = create_level_bodies(&level) && create_gltf_joints(&level);
    for (size_t i = 0; i < model->node_count; i++) json_decref(level.roles[i].keys);
    arena_release(&level.arena);
    return created;
}
