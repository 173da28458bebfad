// KHR_physics_rigid_bodies and KHR_implicit_shapes.
#include "models.h"

// clang-format off
#define PHYSICS(...) "\"extensions\": {\"KHR_physics_rigid_bodies\": {" #__VA_ARGS__ "}}"

// Shape 0 is a wide slab with its top at y = 0.5, 1 a unit box, 2 a capsule, 3 a cone, 4 a sphere and 5 a plane.
static thud_scene *open_physics(const char *lists, const char *nodes) {
    static Text text;
    text.size = 0;
    text_add(&text, "\"extensions\": {\"KHR_physics_rigid_bodies\": {%s}, %s}, %s", lists, JSON(
        "KHR_implicit_shapes": {"shapes": [
            {"type": "box", "box": {"size": [40, 1, 40]}}, {"type": "box"},
            {"type": "capsule", "capsule": {"height": 1, "radiusTop": 0.5, "radiusBottom": 0.5}},
            {"type": "cylinder", "cylinder": {"height": 2, "radiusTop": 0, "radiusBottom": 1}},
            {"type": "sphere"}, {"type": "plane"}, {"type": "torus"}]}), nodes);
    return open_level(write_cube_gltf("physics.gltf", text.bytes));
}

static void colliders_have_their_shapes_and_what_is_drawn_has_none(void **state) {
    (void)state;
    thud_scene *scene = open_physics("", "\"scenes\": [{\"nodes\": [0, 1, 2, 3, 4, 5, 7]}], \"nodes\": ["
        "{\"name\": \"ground\", " PHYSICS("collider": {"geometry": {"shape": 5}}) "},"
        "{\"name\": \"pill\", \"translation\": [3, 0, 0], \"scale\": [-2, 2, 2], " PHYSICS("collider": {"geometry": {"shape": 2}}) "},"
        "{\"translation\": [6, 0, 0], " PHYSICS("collider": {"geometry": {"shape": 3}}) "},"
        "{\"translation\": [9, 0, 0], \"scale\": [1, 6, 1], " PHYSICS("collider": {"geometry": {"node": 6}}) "},"
        "{\"translation\": [12, 0, 0], \"mesh\": 0},"
        "{\"translation\": [15, 0, 0], \"scale\": [0, 0, 0], " PHYSICS("collider": {"geometry": {"shape": 1}}) "},"
        "{\"mesh\": 0}, {\"name\": \"ring\", " PHYSICS("collider": {"geometry": {"shape": 6}}) "}]");
    static const float HEIGHTS[][2] = {{-900, 0}, {3, 2}, {6.25F, 0.5F}, {9, 3}, {12, 0}, {15, 0}};
    for (size_t i = 0; i < sizeof HEIGHTS / sizeof *HEIGHTS; i++) assert_near(height_in(scene, HEIGHTS[i][0], 0), HEIGHTS[i][1], 1e-3);
    assert_int_equal(body_named(scene, "pill").shape.kind, THUD_SHAPE_CAPSULE);
    assert_int_equal(thud_scene_visuals(scene, NULL, NULL, 0), 12);
    assert_warns(scene, "\"ring\" has a collider of no shape that Thud knows");
    thud_scene_destroy(scene);
}

static void a_motion_is_in_its_nodes_space_and_carries_its_triggers(void **state) {
    (void)state;
    thud_scene *scene = open_physics("", "\"nodes\": ["
        "{\"name\": \"probe\", \"rotation\": [0, 0.70710678, 0, 0.70710678], \"scale\": [2, 2, 2], \"children\": [1],"
        PHYSICS("collider": {"geometry": {"shape": 1}},
                "motion": {"mass": 30, "gravityFactor": 0, "linearVelocity": [0, 0, 1], "centerOfMass": [0, 0.25, 0],
                           "inertiaDiagonal": [4, 5, 6], "inertiaOrientation": [0, 0, 0.70710678, 0.70710678]}) "},"
        "{\"name\": \"feeler\", \"translation\": [0, 2, 0], " PHYSICS("trigger": {"geometry": {"shape": 4}}) "},"
        "{\"name\": \"pinned\", \"translation\": [0, 0, 9], " PHYSICS("motion": {"mass": 0, "inertiaDiagonal": [0, 0, 0]}) "}]");
    thud_world *world = thud_scene_world(scene);
    thud_mass_properties mass = thud_body_get_mass(world, thud_scene_find(scene, "probe"));
    assert_near(mass.mass, 30, 1e-5);
    assert_vec3_near(mass.centre, thud_xyz(0, 0.5F, 0), 1e-6F);
    assert_vec3_near(thud_xyz(mass.inertia[0].x, mass.inertia[1].y, mass.inertia[2].z), thud_xyz(5, 4, 6), 1e-4F);
    run_steps(world, 60);
    assert_true(body_named(scene, "feeler").sensor);
    assert_vec3_near(body_named(scene, "feeler").position, thud_xyz(1, 4, 0), 1e-4F);
    assert_vec3_near(body_named(scene, "pinned").position, thud_xyz(0, 0, 9), 0);
    thud_scene_destroy(scene);
}

// The lower half of "pair" passes through the floor, which holds its upper half, and anything without a filter.
static void filters_hold_for_each_collider(void **state) {
    (void)state;
    thud_scene *scene = open_physics(JSON("collisionFilters": [{"collisionSystems": ["land"], "collideWithSystems": ["props"]},
                                                               {"collisionSystems": ["props"]}, {"collisionSystems": ["ghosts"]}]),
        "\"nodes\": [{" PHYSICS("collider": {"geometry": {"shape": 0}, "collisionFilter": 0}) "},"
        "{\"name\": \"pair\", \"translation\": [0, 3, 0], \"children\": [2], "
        PHYSICS("motion": {"mass": 10}, "collider": {"geometry": {"shape": 1}, "collisionFilter": 1}) "},"
        "{\"name\": \"lower\", \"translation\": [0, -1, 0], " PHYSICS("collider": {"geometry": {"shape": 1}, "collisionFilter": 2}) "},"
        "{\"name\": \"plain\", \"translation\": [5, 3, 0], " PHYSICS("motion": {}, "collider": {"geometry": {"shape": 1}}) "}]");
    run_steps(thud_scene_world(scene), 90);
    assert_near(body_named(scene, "pair").position.y, 1, 0.01);
    assert_near(body_named(scene, "plain").position.y, 1, 0.01);
    assert_near(body_named(scene, "pair").mass, 5, 1e-4);
    assert_near(body_named(scene, "lower").mass, 5, 1e-4);
    thud_scene_destroy(scene);
}

// Both slide from 3 m/s on a floor without friction. The one whose lower box has friction 1 stops after v^2 / (2 g 0.5).
static void materials_hold_for_each_collider_and_are_averaged(void **state) {
    (void)state;
    thud_scene *scene = open_physics(JSON("physicsMaterials": [{"dynamicFriction": 0, "staticFriction": 0}, {"dynamicFriction": 1}]),
        "\"nodes\": [{" PHYSICS("collider": {"geometry": {"shape": 0}, "physicsMaterial": 0}) "},"
        "{\"name\": \"soap\", \"translation\": [0, 1, 5], "
        PHYSICS("motion": {"linearVelocity": [3, 0, 0]}, "collider": {"geometry": {"shape": 1}, "physicsMaterial": 0}) "},"
        "{\"name\": \"shod\", \"translation\": [0, 2, 0], \"children\": [3], "
        PHYSICS("motion": {"linearVelocity": [3, 0, 0]}, "collider": {"geometry": {"shape": 1}, "physicsMaterial": 0}) "},"
        "{\"translation\": [0, -1, 0], \"scale\": [4, 1, 4], " PHYSICS("collider": {"geometry": {"shape": 1}, "physicsMaterial": 1}) "}]");
    run_steps(thud_scene_world(scene), 60);
    assert_near(body_named(scene, "soap").position.x, 3, 0.01);
    assert_near(body_named(scene, "shod").position.x, 9 / 9.81, 0.03);
    assert_warns(scene, "has a staticFriction of 0.6");
    thud_scene_destroy(scene);
}

// A box of 2 kg is joined to the world at the origin. Gives it after three seconds.
static thud_body_state after_joint(const char *joint) {
    static Text lists;
    lists.size = 0;
    text_add(&lists, "\"physicsJoints\": [%s]", joint);
    thud_scene *scene = open_physics(lists.bytes, "\"nodes\": [{" PHYSICS("joint": {"joint": 0, "connectedNode": 1}) "},"
        "{\"name\": \"box\", " PHYSICS("motion": {"mass": 2}, "collider": {"geometry": {"shape": 1}}) "}]");
    run_steps(thud_scene_world(scene), 180);
    thud_body_state box = thud_body_get_state(thud_scene_world(scene), thud_scene_find(scene, "box"));
    thud_scene_destroy(scene);
    return box;
}

#define PINNED "{\"linearAxes\": [0, 1, 2], \"max\": 0}"
#define ON_RAIL "{\"linearAxes\": [0, 2], \"max\": 0}, {\"angularAxes\": [0, 1, 2], \"max\": 0}"

static void limits_and_drives_act_on_their_own_axes(void **state) {
    (void)state;
    assert_vec3_near(after_joint("{\"limits\": [" ON_RAIL ", {\"linearAxes\": [1], \"min\": -2}]}").position, thud_xyz(0, -2, 0), 0.01F);
    assert_vec3_near(after_joint("{\"limits\": [{\"linearAxes\": [0, 1, 2], \"max\": 3}]}").position, thud_xyz(0, -3, 0), 0.01F);
    // It sags by m g / k, or by g / k if the drive is an acceleration.
    static const char *const MODES[] = {"force", "acceleration"};
    for (int i = 0; i < 2; i++) {
        static Text joint;
        joint.size = 0;
        text_add(&joint, "{\"limits\": [" ON_RAIL "], \"drives\": [" JSON({"type": "linear", "mode": "%s", "axis": 1,
                 "positionTarget": 1, "stiffness": 100, "damping": 20}) "]}", MODES[i]);
        assert_near(after_joint(joint.bytes).position.y, 1 - (i ? 1 : 2) * 0.0981, 0.005);
    }
    for (int axis = 0; axis < 3; axis++) {
        static Text joint;
        joint.size = 0;
        text_add(&joint, "{\"limits\": [" PINNED ", {\"angularAxes\": [%d, %d], \"max\": 0}], \"drives\": ["
                 JSON({"type": "angular", "mode": "force", "axis": %d, "velocityTarget": 3, "damping": 5}) "]}",
                 (axis + 1) % 3, (axis + 2) % 3, axis);
        assert_vec3_near(after_joint(joint.bytes).spin, thud_xyz(axis == 0 ? 3 : 0, axis == 1 ? 3 : 0, axis == 2 ? 3 : 0), 0.01F);
    }
}

static void a_bad_index_is_refused_with_its_place(void **state) {
    (void)state;
    write_cube_gltf("bad.gltf", "\"nodes\": [{\"name\": \"crate\", " PHYSICS("collider": {"geometry": {"shape": 3}}) "}]");
    thud_error error;
    assert_null(thud_scene_load_model("bad.gltf", NULL, NULL, &error));
    assert_error(error, THUD_ERROR_DATA, "bad.gltf: crate.collider.geometry.shape is 3, but \"shapes\" has 0 entries");
}
// clang-format on

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colliders_have_their_shapes_and_what_is_drawn_has_none),
        cmocka_unit_test(a_motion_is_in_its_nodes_space_and_carries_its_triggers),
        cmocka_unit_test(filters_hold_for_each_collider),
        cmocka_unit_test(materials_hold_for_each_collider_and_are_averaged),
        cmocka_unit_test(limits_and_drives_act_on_their_own_axes),
        cmocka_unit_test(a_bad_index_is_refused_with_its_place),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
