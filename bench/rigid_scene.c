#include "rigid_scene.h"

#include <math.h>
#include <stdlib.h>

enum { DEBRIS_SHAPES = 7 };

static const thud_quat IDENTITY = {0, 0, 0, 1};

static void *reserve_one(void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) return items;
    *capacity = 2 * count + 64;
    void *grown = realloc(items, *capacity * size);
    bench_require(grown != NULL, "out of memory");
    return grown;
}

static size_t add_shape_desc(RigidScene *scene, ShapeKind kind, float width, float height, float depth) {
    scene->shapes[scene->shape_count] = (ShapeDesc){.kind = kind, .size = {width, height, depth}};
    return scene->shape_count++;
}

static BodyDesc *add_body(RigidScene *scene, size_t shape, BodyState state, thud_vec3 position) {
    scene->bodies = reserve_one(scene->bodies, scene->body_count, &scene->body_capacity, sizeof(BodyDesc));
    scene->bodies[scene->body_count] =
        (BodyDesc){.shape = shape, .state = state, .position = position, .rotation = IDENTITY};
    return &scene->bodies[scene->body_count++];
}

static void add_joint(RigidScene *scene, JointDesc joint) {
    scene->joints = reserve_one(scene->joints, scene->joint_count, &scene->joint_capacity, sizeof joint);
    scene->joints[scene->joint_count++] = joint;
}

void scene_free(RigidScene *scene) {
    for (size_t i = 0; i < scene->shape_count; i++) free(scene->shapes[i].parts);
    level_free(&scene->ground);
    free(scene->bodies);
    free(scene->joints);
}

static int at_least_two(float count) { return count < 2 ? 2 : (int)lroundf(count); }

// Point `index` of a square grid about the origin, layer upon layer from y = 0.
static thud_vec3 grid_point(int index, int side, float spacing, float layer_height) {
    int column = index % side, row = index / side % side, layer = index / side / side;
    float middle = (float)(side - 1) / 2;
    return thud_xyz(((float)column - middle) * spacing, (float)layer * layer_height, ((float)row - middle) * spacing);
}

static RigidScene on_a_floor(const char *name, int steps) {
    RigidScene scene = {.name = name, .steps = steps};
    add_body(&scene, add_shape_desc(&scene, SHAPE_BOX, 500, 2, 500), BODY_STATIC, thud_xyz(0, -1, 0));
    return scene;
}

static RigidScene on_dunes(const char *name, int steps, float metres) {
    int cells = at_least_two(metres / 0.8F);
    RigidScene scene = {.name = name, .steps = steps, .ground = level_hills(cells)};
    for (size_t i = 0; i < scene.ground.vertex_count; i++) {
        thud_vec3 *vertex = &scene.ground.vertices[i];
        float x = (vertex->x - (float)cells / 2) * 0.8F, z = (vertex->z - (float)cells / 2) * 0.8F;
        *vertex = thud_xyz(x, 0.7F * thud_cos(0.31F * x) * thud_sin(0.27F * z), z);
    }
    add_body(&scene, add_shape_desc(&scene, SHAPE_GROUND, 0, 0, 0), BODY_STATIC, thud_xyz(0, 0, 0));
    return scene;
}

RigidScene scene_walls(float size) {
    enum { BASE = 10 };
    RigidScene scene = on_a_floor("walls", 200);
    size_t box = add_shape_desc(&scene, SHAPE_BOX, 1, 1, 1);
    int walls = at_least_two(60 * size), side = (int)ceilf(sqrtf((float)walls));
    for (int wall = 0; wall < walls; wall++)
        for (int row = 0; row < BASE; row++)
            for (int i = row; i < BASE; i++)
                add_body(&scene, box, BODY_DYNAMIC,
                         thud_add(grid_point(wall, side, BASE + 2, 0),
                                  thud_xyz((float)i - (float)row / 2, (float)row + 0.5F, 0)));
    return scene;
}

RigidScene scene_pyramid(float size) {
    RigidScene scene = on_a_floor("pyramid", 200);
    size_t box = add_shape_desc(&scene, SHAPE_BOX, 1, 1, 1);
    int base = at_least_two(20 * cbrtf(size));
    for (int side = base; side > 0; side--)
        for (int i = 0; i < side * side; i++)
            add_body(&scene, box, BODY_DYNAMIC,
                     thud_add(grid_point(i, side, 1.1F, 0), thud_xyz(0, (float)(base - side) + 0.5F, 0)));
    return scene;
}

static thud_quat random_rotation(uint64_t *seed) {
    thud_vec3 axis = bench_direction(seed);
    return thud_quat_about(axis, bench_random(seed, 0, 2 * THUD_PI));
}

static void add_debris(RigidScene *scene, int side, int layers, float spacing, float height) {
    uint64_t seed = 4;
    size_t first = add_shape_desc(scene, SHAPE_BOX, 0.65F, 0.5F, 0.65F);
    add_shape_desc(scene, SHAPE_SPHERE, 0.8F, 0.8F, 0.8F);
    add_shape_desc(scene, SHAPE_CAPSULE, 0.5F, 1, 0.5F);
    while (scene->shape_count < first + DEBRIS_SHAPES) {
        ShapeDesc *rock = &scene->shapes[add_shape_desc(scene, SHAPE_ROCK, 0, 0, 0)];
        for (int i = 0; i < ROCK_POINTS; i++) rock->points[i] = thud_scale(bench_direction(&seed), 0.48F);
    }
    for (int i = 0; i < side * side * layers; i++) {
        thud_vec3 nudge = thud_add(thud_scale(bench_direction(&seed), 0.05F), thud_xyz(0, height, 0));
        size_t shape = first + (size_t)(i % 4 < 3 ? i % 4 : 3 + i / 4 % 4);
        BodyDesc *desc = add_body(scene, shape, BODY_DYNAMIC, thud_add(grid_point(i, side, spacing, 1.2F), nudge));
        desc->rotation = random_rotation(&seed);
    }
}

static RigidScene in_a_bin(const char *name, int steps, float inside) {
    RigidScene scene = on_a_floor(name, steps);
    size_t along_x = add_shape_desc(&scene, SHAPE_BOX, inside + 4, 30, 2),
           along_z = add_shape_desc(&scene, SHAPE_BOX, 2, 30, inside);
    for (int end = -1; end <= 1; end += 2) {
        add_body(&scene, along_x, BODY_STATIC, thud_xyz(0, 15, (float)end * (inside / 2 + 1)));
        add_body(&scene, along_z, BODY_STATIC, thud_xyz((float)end * (inside / 2 + 1), 15, 0));
    }
    return scene;
}

RigidScene scene_pile(float size) {
    int side = at_least_two(18 * sqrtf(size));
    RigidScene scene = in_a_bin("pile", 300, 1.2F * (float)side + 1);
    add_debris(&scene, side, 10, 1.2F, 1);
    return scene;
}

RigidScene scene_terrain(float size) {
    int side = at_least_two(35 * sqrtf(size));
    RigidScene scene = on_dunes("terrain", 300, 1.6F * (float)side + 30);
    add_debris(&scene, side, 2, 1.6F, 2);
    return scene;
}

RigidScene scene_net(float size) {
    enum { DROP = 25 };
    RigidScene scene = {.name = "net", .steps = 200};
    size_t knot = add_shape_desc(&scene, SHAPE_SPHERE, 0.6F, 0.6F, 0.6F), columns = (size_t)at_least_two(140 * size);
    thud_vec3 down = thud_xyz(0, -0.96F, 0.28F);
    for (size_t i = 0; i < columns * DROP; i++) {
        size_t column = i / DROP, row = i % DROP;
        thud_vec3 at = thud_add(thud_xyz((float)column, 0, 0), thud_scale(down, (float)row));
        add_body(&scene, knot, row ? BODY_DYNAMIC : BODY_STATIC, at);
        if (row) add_joint(&scene, (JointDesc){i - 1, i, thud_sub(at, thud_scale(down, 0.5F)), false});
        if (row && column) add_joint(&scene, (JointDesc){i - DROP, i, thud_sub(at, thud_xyz(0.5F, 0, 0)), false});
    }
    return scene;
}

RigidScene scene_ropes(float size) {
    enum { LINKS = 20 };
    RigidScene scene = {.name = "ropes", .steps = 300};
    size_t link = add_shape_desc(&scene, SHAPE_CAPSULE, 0.1F, 0.36F, 0.1F), ropes = (size_t)at_least_two(100 * size);
    for (size_t i = 0; i < ropes * (LINKS + 1); i++) {
        size_t rope = i / (LINKS + 1), row = i % (LINKS + 1);
        thud_vec3 at = thud_xyz(0, -0.4F * (float)row, (float)rope);
        add_body(&scene, link, row ? BODY_DYNAMIC : BODY_STATIC, at)->velocity.x = 0.3F * (float)row;
        if (row) add_joint(&scene, (JointDesc){i - 1, i, thud_add(at, thud_xyz(0, 0.2F, 0)), false});
    }
    return scene;
}

// Two bodies that hang from `top`.
static void add_limb(RigidScene *scene, size_t trunk, size_t shape, thud_vec3 top) {
    float length = scene->shapes[shape].size.y + 0.02F;
    for (int lower = 0; lower < 2; lower++) {
        add_joint(scene, (JointDesc){lower ? scene->body_count - 1 : trunk, scene->body_count, top, lower});
        add_body(scene, shape, BODY_DYNAMIC, thud_xyz(top.x, top.y - length / 2, top.z));
        top.y -= length;
    }
}

RigidScene scene_ragdolls(float size) {
    int side = at_least_two(16 * sqrtf(size));
    RigidScene scene = on_dunes("ragdolls", 240, 2 * (float)side + 20);
    size_t chest = add_shape_desc(&scene, SHAPE_CAPSULE, 0.3F, 0.66F, 0.3F),
           head = add_shape_desc(&scene, SHAPE_SPHERE, 0.24F, 0.24F, 0.24F);
    size_t leg = add_shape_desc(&scene, SHAPE_CAPSULE, 0.17F, 0.43F, 0.17F),
           arm = add_shape_desc(&scene, SHAPE_CAPSULE, 0.13F, 0.32F, 0.13F);
    uint64_t seed = 5;
    for (int i = 0; i < side * side; i++) {
        thud_vec3 at = thud_add(grid_point(i, side, 2, 0), thud_xyz(0, bench_random(&seed, 2.2F, 4.2F), 0));
        thud_vec3 shove = bench_direction(&seed);
        size_t trunk = scene.body_count;
        add_body(&scene, chest, BODY_DYNAMIC, at);
        add_body(&scene, head, BODY_DYNAMIC, thud_add(at, thud_xyz(0, 0.47F, 0)));
        add_joint(&scene, (JointDesc){trunk, trunk + 1, thud_add(at, thud_xyz(0, 0.34F, 0)), false});
        for (int hand = -1; hand <= 1; hand += 2) {
            add_limb(&scene, trunk, leg, thud_add(at, thud_xyz(0.1F * (float)hand, -0.34F, 0)));
            add_limb(&scene, trunk, arm, thud_add(at, thud_xyz(0.27F * (float)hand, 0.26F, 0)));
        }
        for (size_t k = trunk; k < scene.body_count; k++) scene.bodies[k].velocity = shove;
    }
    return scene;
}

float shape_volume(const RigidScene *scene, const ShapeDesc *shape) {
    float volume = 0;
    for (size_t i = 0; i < shape->part_count; i++) volume += shape_volume(scene, &scene->shapes[shape->parts[i].shape]);
    if (shape->kind == SHAPE_COMPOUND) return volume;
    // A rock fills about half of the ball round it.
    thud_vec3 size = shape->kind == SHAPE_ROCK ? thud_xyz(0.76F, 0.76F, 0.76F) : shape->size;
    return size.x * size.z * (shape->kind == SHAPE_BOX ? size.y : THUD_PI / 4 * (size.y - size.x / 3));
}

// Moves the parts' centre of mass to the origin, where Bullet needs it.
static size_t add_compound(RigidScene *scene, const PartDesc *parts, size_t count) {
    ShapeDesc *compound = &scene->shapes[add_shape_desc(scene, SHAPE_COMPOUND, 0, 0, 0)];
    compound->parts = bench_allocate(count, sizeof *parts);
    thud_vec3 moment = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        compound->parts[compound->part_count++] = parts[i];
        moment = thud_add(moment, thud_scale(parts[i].position, shape_volume(scene, &scene->shapes[parts[i].shape])));
    }
    thud_vec3 centre = thud_scale(moment, 1 / shape_volume(scene, compound));
    for (size_t i = 0; i < count; i++) compound->parts[i].position = thud_sub(parts[i].position, centre);
    return scene->shape_count - 1;
}

RigidScene scene_chairs(float size) {
    enum { LAYERS = 6 };
    int side = at_least_two(10 * sqrtf(size));
    RigidScene scene = in_a_bin("chairs", 300, 1.5F * (float)side + 0.5F);
    size_t seat = add_shape_desc(&scene, SHAPE_BOX, 0.6F, 0.12F, 0.6F);
    size_t back = add_shape_desc(&scene, SHAPE_BOX, 0.6F, 0.5F, 0.12F);
    size_t leg = add_shape_desc(&scene, SHAPE_BOX, 0.12F, 0.44F, 0.12F);
    PartDesc parts[6] = {{seat, {0, 0, 0}, IDENTITY}, {back, {0, 0.31F, 0.24F}, IDENTITY}};
    for (int i = 0; i < 4; i++)
        parts[2 + i] = (PartDesc){leg, {i & 1 ? 0.24F : -0.24F, -0.28F, i & 2 ? 0.24F : -0.24F}, IDENTITY};
    size_t chair = add_compound(&scene, parts, BENCH_COUNT(parts));
    uint64_t seed = 6;
    for (int i = 0; i < side * side * LAYERS; i++) {
        thud_vec3 position = thud_add(grid_point(i, side, 1.5F, 1.5F), thud_xyz(0, 1, 0));
        add_body(&scene, chair, BODY_DYNAMIC, position)->rotation = random_rotation(&seed);
    }
    return scene;
}

RigidScene scene_branches(float size) {
    enum { LAYERS = 2, PARTS = 8 };
    int side = at_least_two(14 * sqrtf(size));
    RigidScene scene = on_dunes("branches", 300, 3.4F * (float)side + 40);
    size_t twig = add_shape_desc(&scene, SHAPE_CAPSULE, 0.16F, 0.9F, 0.16F);
    PartDesc parts[PARTS] = {{add_shape_desc(&scene, SHAPE_CAPSULE, 0.3F, 3, 0.3F), {0, 0, 0}, IDENTITY}};
    for (int i = 1; i < PARTS; i++) {
        thud_vec3 axis = {thud_cos(2.4F * (float)i), 0, thud_sin(2.4F * (float)i)};
        thud_quat rotation = thud_quat_about(axis, 1);
        thud_vec3 root = {0, 0.3F * (float)i - 1.4F, 0};
        parts[i] = (PartDesc){twig, thud_add(root, thud_rotate(rotation, thud_xyz(0, 0.5F, 0))), rotation};
    }
    size_t branch = add_compound(&scene, parts, PARTS);
    uint64_t seed = 7;
    for (int i = 0; i < side * side * LAYERS; i++) {
        BodyDesc *desc =
            add_body(&scene, branch, BODY_DYNAMIC, thud_add(grid_point(i, side, 3.4F, 3.4F), thud_xyz(0, 2.6F, 0)));
        desc->rotation = random_rotation(&seed);
        desc->velocity = thud_scale(bench_direction(&seed), 3);
    }
    return scene;
}

RigidScene scene_tumbler(float size) {
    int side = at_least_two(12 * cbrtf(size));
    float inside = 1.2F * (float)side + 1, out = inside / 2 + 0.5F;
    RigidScene scene = {.name = "tumbler", .steps = 300};
    size_t wall = add_shape_desc(&scene, SHAPE_BOX, inside + 2, 1, inside + 2);
    PartDesc parts[6];
    for (int i = 0; i < 6; i++) {
        thud_quat rotation = i < 4 ? thud_quat_about(thud_xyz(0, 0, 1), (float)i * THUD_PI / 2)
                                   : thud_quat_about(thud_xyz(1, 0, 0), ((float)i - 4.5F) * THUD_PI);
        parts[i] = (PartDesc){wall, thud_rotate(rotation, thud_xyz(0, out, 0)), rotation};
    }
    size_t box = add_compound(&scene, parts, BENCH_COUNT(parts));
    add_body(&scene, box, BODY_KINEMATIC, thud_xyz(0, inside / 2, 0))->spin = thud_xyz(0, 0, 5 / out);
    add_debris(&scene, side, side, 1.2F, 1);
    return scene;
}

RigidScene scene_raft(float size) {
    int side = at_least_two(55 * sqrtf(size));
    RigidScene scene = on_a_floor("raft", 200);
    float width = 1.2F * (float)side + 10;
    add_body(&scene, add_shape_desc(&scene, SHAPE_BOX, width, 0.5F, width), BODY_DYNAMIC, thud_xyz(0, 0.25F, 0));
    add_debris(&scene, side, 1, 1.2F, 1.2F);
    return scene;
}

RigidScene scene_grates(float size) {
    int side = at_least_two(18 * sqrtf(size));
    RigidScene scene = on_a_floor("grates", 30);
    size_t block = add_shape_desc(&scene, SHAPE_BOX, 0.4F, 0.3F, 0.4F), count = (size_t)side * (size_t)side;
    PartDesc *parts = bench_allocate(count, sizeof *parts);
    for (size_t i = 0; i < count; i++) parts[i] = (PartDesc){block, grid_point((int)i, side, 0.5F, 0), IDENTITY};
    size_t grate = add_compound(&scene, parts, count);
    free(parts);
    for (int i = 0; i < 3; i++) {
        BodyDesc *desc = add_body(&scene, grate, BODY_DYNAMIC, thud_xyz(0, 0.2F + 0.35F * (float)i, 0));
        desc->rotation = thud_quat_about(thud_xyz(0, 1, 0), 0.3F * (float)i);
        desc->velocity.x = i == 1 ? -5 : 5;
    }
    return scene;
}

void scene_add_bystanders(RigidScene *scene, size_t count, BodyState state) {
    size_t box = add_shape_desc(scene, SHAPE_BOX, 1, 1, 1);
    for (int i = 0; i < (int)count; i++)
        add_body(scene, box, state, thud_add(grid_point(i, 100, 3, 3), thud_xyz(0, 20, 0)));
}
