// These work on the save's own columns, whose names and meaning are fixed, and not on today's records.
#include "serialize/save_v1.h"

#include "shapes/mesh/layout.h"

// A NULL column stands for the whole table.
bool was_bookkeeping_in_version_1(const SavedColumn *column) {
    // clang-format off
    static const char *const NAMES[][2] = {
        {"pushes", NULL}, {"drifts", NULL}, {"slots", NULL}, {"awake", NULL}, {"movers", NULL}, {"seekers", NULL},
        {"pair_ends", NULL}, {"awake_pairs", NULL}, {"contacts", NULL}, {"contact_tags", NULL}, {"joint_ends", NULL},
        {"awake_joints", NULL},
        {"world", "dynamics.free_pair"}, {"world", "dynamics.joint_count"},
        {"projectiles", "static_digest"}, {"projectiles", "other_digest"}, {"projectiles", "contact_features"},
        {"projectiles", "spare"},
        {"rigids", "inertia"}, {"rigids", "inverse_inertia"}, {"rigids", "core_centre"}, {"rigids", "rounding"},
        {"rigids", "core_half"}, {"rigids", "inner_radius"}, {"rigids", "outer_radius"}, {"rigids", "turn_radius"},
        {"rigids", "flags"}, {"rigids", "first_pair"}, {"rigids", "pair_count"}, {"rigids", "first_joint"},
        {"pairs", "contact"}, {"pairs", "slack"}, {"pairs", "stamp"}, {"pairs", "hint.words"},
        {"joints", "impulses"}, {"joints", "drives.motor"}, {"joints", "drives.spring"}, {"joints", "drives.low"},
        {"joints", "drives.high"}, {"joint_tags", "kind"}};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (saved_name_is(column->table, NAMES[i][0]) && (!NAMES[i][1] || saved_name_is(column->name, NAMES[i][1])))
            return true;
    return false;
}

enum { V1_MOVE_FRESH = 0 };
// Marks on the catalogue's shapes.
enum { SHAPE_UNNAMED, SHAPE_NAMED };

// Leaves alone a column that is missing, too short or of another width. The loader refuses those later.
static void rewrite_words(const SavedColumn *column, uint32_t row, uint32_t first, const void *words, size_t size) {
    if (!column || row >= column->rows || column->width != 4 || first + size / 4 > column->count) return;
    unsigned char *cell = (unsigned char *)column->cells + (size_t)row * column->stride + (size_t)4 * first;
    for (size_t i = 0; i < size; i++) {
        uint32_t word = 0;
        memcpy(&word, (const char *)words + i / 4 * 4, sizeof word);
        cell[i] = (unsigned char)(word >> 8 * (i % 4));
    }
}

static Vec3 saved_vector(const SavedColumn *column, uint32_t row, uint32_t first) {
    return v3(saved_float(column, row, first), saved_float(column, row, first + 1),
              saved_float(column, row, first + 2));
}

static Quat saved_rotation(const SavedColumn *column, uint32_t row, uint32_t first) {
    Vec3 v = saved_vector(column, row, first);
    return (Quat){v.x, v.y, v.z, saved_float(column, row, first + 3)};
}

static Transform saved_pose(const SavedColumn *column, uint32_t row) {
    return (Transform){saved_vector(column, row, 0), saved_rotation(column, row, 3), saved_vector(column, row, 7)};
}

static uint64_t saved_hash(const SavedColumn *shapes, uint32_t row) {
    return saved_bits(shapes, row, 4) | saved_bits(shapes, row, 5) << 32;
}

// The pose that puts today's vertices where `pose` put the old ones. `change` turns axes onto axes, or the scale is
// uniform, so the scale only trades places.
static Transform pose_for_today(const Transform *pose, const Transform *change) {
    Mat3 m = mat3_from_quat(change->rotation);
    Vec3 scale = pose->scale;
    if (scale.x != scale.y || scale.y != scale.z)
        scale = v3(v3_dot(v3_mul(m.x, m.x), scale), v3_dot(v3_mul(m.y, m.y), scale), v3_dot(v3_mul(m.z, m.z), scale));
    return (Transform){transform_point(pose, change->position), quat_mul(pose->rotation, change->rotation),
                       v3_mul(scale, change->scale)};
}

static Transform convert_pose(const SavedColumn *column, uint32_t row, const Transform *change) {
    Transform before = saved_pose(column, row), after = pose_for_today(&before, change);
    rewrite_words(column, row, 0, &after, sizeof after);
    return after;
}

// Yaw, pitch and roll were about the old axes. One of them alone becomes a turn about an axis of the world; more
// become the shortest way to the same end.
static void convert_move(const Loading *loading, uint32_t row, const Transform *change) {
    const SavedColumn *from = saved_column(loading, "kinematics", "from"),
                      *to = saved_column(loading, "kinematics", "to");
    const SavedColumn *arm = saved_column(loading, "kinematics", "arm"),
                      *own = saved_column(loading, "kinematics", "own_turn");
    const SavedColumn *shortest = saved_column(loading, "kinematics", "short_turn");
    const SavedColumn *last = saved_column(loading, "kinematics", "last_turn");
    if (saved_bits(saved_column(loading, "kinematics", "kind"), row, 0) == V1_MOVE_FRESH) return;
    Transform before = saved_pose(from, row), start = convert_pose(from, row, change),
              end = convert_pose(to, row, change);
    Vec3 lever = v3_add(saved_vector(arm, row, 0), v3_sub(start.position, before.position));
    rewrite_words(arm, row, 0, &lever, sizeof lever);
    Vec3 angles = saved_vector(own, row, 0), zero = v3_splat(0);
    if (v3_is_zero(angles)) return;
    bool alone = (angles.x != 0) + (angles.y != 0) + (angles.z != 0) == 1 &&
                 v3_is_zero(saved_vector(shortest, row, 0)) && v3_is_zero(saved_vector(last, row, 0));
    Vec3 turn = alone ? quat_rotate(before.rotation, v3(angles.y, angles.x, -angles.z))
                      : quat_to_rotation_vector(quat_mul(end.rotation, quat_inverse(start.rotation)));
    rewrite_words(own, row, 0, &zero, sizeof zero);
    rewrite_words(shortest, row, 0, &zero, sizeof zero);
    rewrite_words(last, row, 0, &turn, sizeof turn);
}

// Of the mesh that now stands in for a body's, or NULL. `shapes` is as the save had it.
static const Transform *change_of(const Catalogue *catalogue, const SavedColumn *shapes, uint32_t body) {
    const SetShape *entry = shape_set_find(&catalogue->stand_ins, saved_hash(shapes, body));
    return entry && saved_bits(shapes, body, 0) == THUD_SHAPE_MESH ? &shape_mesh(&entry->shape)->v1_space : NULL;
}

static void convert_joint_ends(const Loading *loading, const Catalogue *catalogue, const char *const names[3]) {
    const SavedColumn *bodies = saved_column(loading, "joint_tags", names[0]),
                      *living = saved_column(loading, "joint_tags", "b");
    const SavedColumn *anchors = saved_column(loading, "joints", names[1]),
                      *frames = saved_column(loading, "joints", names[2]);
    const SavedColumn *shapes = saved_column(loading, "bodies", "shape"),
                      *poses = saved_column(loading, "bodies", "place");
    for (uint32_t row = 0; bodies && bodies->stride && row < bodies->rows; row++) {
        uint32_t body = (uint32_t)saved_bits(bodies, row, 0);
        const Transform *change = saved_bits(living, row, 0) == NO_INDEX ? NULL : change_of(catalogue, shapes, body);
        if (!change) continue;
        Vec3 origin = v3_mul(saved_pose(poses, body).scale, change->position);
        Vec3 anchor = quat_unrotate(change->rotation, v3_sub(saved_vector(anchors, row, 0), origin));
        Quat frame = quat_mul(quat_inverse(change->rotation), saved_rotation(frames, row, 0));
        rewrite_words(anchors, row, 0, &anchor, sizeof anchor);
        rewrite_words(frames, row, 0, &frame, sizeof frame);
    }
}

static void convert_body(const Loading *loading, uint32_t row, Shape mesh) {
    const Transform *change = &shape_mesh(&mesh)->v1_space;
    const SavedColumn *box = saved_column(loading, "bodies", "box");
    Transform pose = convert_pose(saved_column(loading, "bodies", "place"), row, change);
    convert_pose(saved_column(loading, "bodies", "previous"), row, change);
    Vec3 centre = quat_unrotate(pose.rotation,
                                v3_sub(saved_vector(saved_column(loading, "bodies", "centre"), row, 0), pose.position));
    rewrite_words(saved_column(loading, "bodies", "local_centre"), row, 0, &centre, sizeof centre);
    Aabb bounds = aabb_union((Aabb){saved_vector(box, row, 0), saved_vector(box, row, 3)}, shape_bounds(&mesh, &pose));
    rewrite_words(box, row, 0, &bounds, sizeof bounds);
    const uint32_t hash[2] = {(uint32_t)mesh.geometry->hash, (uint32_t)(mesh.geometry->hash >> 32)};
    rewrite_words(saved_column(loading, "bodies", "shape"), row, 4, hash, sizeof hash);
    if (saved_bits(saved_column(loading, "bodies", "type"), row, 0) == THUD_KINEMATIC)
        convert_move(loading, (uint32_t)saved_bits(saved_column(loading, "bodies", "slot"), row, 0), change);
}

static bool lacks_mesh(const Catalogue *catalogue, const SavedColumn *shapes, uint32_t row) {
    uint64_t hash = saved_hash(shapes, row);
    return saved_bits(shapes, row, 0) == THUD_SHAPE_MESH && !shape_set_find(&catalogue->shapes, hash) &&
           !shape_set_find(&catalogue->stand_ins, hash);
}

// Only libthud-io sets `v1_space`, so a mesh that the game made, and has changed, is still refused.
static bool is_from_model(const Shape *shape) {
    return shape->kind == THUD_SHAPE_MESH && !v3_is_zero(shape_mesh(shape)->v1_space.scale);
}

static bool add_stand_in(Catalogue *catalogue, Allocator *allocator, uint64_t hash, Shape mesh) {
    shape_set_find(&catalogue->shapes, mesh.geometry->hash)->mark = SHAPE_NAMED;
    return shape_set_add(&catalogue->stand_ins, allocator, hash, mesh) != NULL;
}

// The mesh that the same body has now. If that body is gone, the next that the world keeps and the save has no use for.
static bool choose_stand_ins(const Loading *loading, Catalogue *catalogue, const Space *world) {
    const SavedColumn *shapes = saved_column(loading, "bodies", "shape");
    const SavedColumn *generations = saved_column(loading, "bodies", "generation");
    for (uint32_t row = 0; row < shapes->rows; row++) {
        SetShape *known = shape_set_find(&catalogue->shapes, saved_hash(shapes, row));
        if (known) known->mark = SHAPE_NAMED;
        uint32_t same = space_find(world, (thud_body){saved_bits(generations, row, 0) << 32 | row});
        if (lacks_mesh(catalogue, shapes, row) && same != NO_INDEX && is_from_model(&space_body(world, same)->shape) &&
            !add_stand_in(catalogue, world->allocator, saved_hash(shapes, row), space_body(world, same)->shape))
            return false;
    }
    const SetShape *entries = catalogue->shapes.entries.items;
    for (uint32_t row = 0, next = 0, count = catalogue->shapes.entries.count; row < shapes->rows; row++) {
        if (!lacks_mesh(catalogue, shapes, row)) continue;
        while (next < count && (entries[next].mark == SHAPE_NAMED || !is_from_model(&entries[next].shape))) next++;
        if (next < count && !add_stand_in(catalogue, world->allocator, saved_hash(shapes, row), entries[next].shape))
            return false;
    }
    return true;
}

bool replace_version_1_meshes(const Loading *loading, Catalogue *catalogue, const Space *world) {
    const SavedColumn *shapes = saved_column(loading, "bodies", "shape");
    if (!shapes || !shapes->stride) return true;
    if (!choose_stand_ins(loading, catalogue, world)) return false;
    convert_joint_ends(loading, catalogue, (const char *const[]){"a", "anchor_a", "frame_a"});
    convert_joint_ends(loading, catalogue, (const char *const[]){"b", "anchor_b", "frame_b"});
    for (uint32_t row = 0; row < shapes->rows; row++)
        if (change_of(catalogue, shapes, row))
            convert_body(loading, row, shape_set_find(&catalogue->stand_ins, saved_hash(shapes, row))->shape);
    // The modules have yet to show that they know these.
    for (uint32_t i = 0; i < loading->columns.count; i++) loading->columns.items[i].known = false;
    return true;
}
