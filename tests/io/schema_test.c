// The JSON Schema has exactly the reader's keys, kinds, words and defaults.
#include "files.h"
#include "scene/keys.h"

static json_t *schema;

static const json_t *resolved(const json_t *rule) {
    const char *reference = json_string_value(json_object_get(rule, "$ref"));
    return reference ? json_object_get(json_object_get(schema, "$defs"), strrchr(reference, '/') + 1) : rule;
}

static void assert_words_agree(const Word *words, const json_t *choices) {
    size_t count = 0;
    for (; words[count].name; count++) {
        assert_true(json_is_string(json_array_get(choices, count)));
        assert_string_equal(json_string_value(json_array_get(choices, count)), words[count].name);
    }
    assert_int_equal(json_array_size(choices), count);
}

static void assert_kind_agrees(const Key *key, const json_t *rule) {
    static const char *const TYPES[] = {
        [KEY_FLOAT] = "number", [KEY_ANGLE] = "number", [KEY_BOOL] = "boolean", [KEY_U32] = "integer",
        [KEY_U64] = "integer",  [KEY_VEC3] = "array",   [KEY_QUAT] = "array",   [KEY_WORDS] = "array"};
    const char *type = json_string_value(json_object_get(rule, "type"));
    if (TYPES[key->kind] && (!type || strcmp(type, TYPES[key->kind]) != 0))
        fail_msg("%s has the wrong type", key->name);
    if (key->kind == KEY_VEC3 || key->kind == KEY_QUAT)
        assert_int_equal(json_integer_value(json_object_get(rule, "maxItems")), key->kind == KEY_VEC3 ? 3 : 4);
    if (key->words)
        assert_words_agree(key->words,
                           json_object_get(key->kind == KEY_WORD ? rule : json_object_get(rule, "items"), "enum"));
}

static bool default_agrees(const Key *key, const json_t *stated, const void *member) {
    double number = json_number_value(stated);
    switch (key->kind) {
    case KEY_FLOAT:
        return *(const float *)member == (float)number;
    case KEY_ANGLE:
        return fabsf(*(const float *)member - radians_from(number)) < 1e-6F;
    case KEY_BOOL:
        return *(const bool *)member == json_is_true(stated);
    case KEY_U32:
        return *(const uint32_t *)member == number;
    default:
        for (size_t i = 0; (key->kind == KEY_VEC3 || key->kind == KEY_QUAT) && i < json_array_size(stated); i++)
            if (((const float *)member)[i] != (float)json_number_value(json_array_get(stated, i))) return false;
        return true;
    }
}

// `name` is that of a definition in the schema, or NULL for its top.
static void assert_agrees(const char *name, const Key *keys, const void *defaults) {
    const json_t *object = name ? json_object_get(json_object_get(schema, "$defs"), name) : schema;
    const json_t *rules = json_object_get(object, "properties");
    assert_true(json_is_false(json_object_get(object, "additionalProperties")));
    size_t count = 0;
    for (const Key *key = keys; key->name; key++, count++) {
        const json_t *rule = json_object_get(rules, key->name), *stated = json_object_get(rule, "default");
        if (!json_object_get(rule, "description")) fail_msg("the schema does not describe %s", key->name);
        assert_non_null(resolved(rule));
        assert_kind_agrees(key, resolved(rule));
        if (stated && defaults && !default_agrees(key, stated, (const char *)defaults + key->offset))
            fail_msg("%s has the wrong default", key->name);
    }
    assert_int_equal(json_object_size(rules), count);
}

static void the_schema_and_the_reader_agree(void **state) {
    (void)state;
    schema = json_load_file(SOURCE_FOLDER "/scenes/scene.schema.json", JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(schema);
    thud_world_def world = thud_world_defaults();
    thud_body_def body = thud_body_defaults();
    thud_mesh_def mesh = thud_mesh_defaults();
    thud_model_def model = thud_model_defaults();
    thud_move_def move = thud_move_defaults();
    thud_joint_def joint = thud_joint_defaults();
    thud_character_def character = thud_character_defaults();
    assert_agrees(NULL, SCENE_KEYS, &world);
    assert_agrees("bounds", BOUNDS_KEYS, NULL);
    assert_agrees("body", BODY_KEYS, &body);
    assert_agrees("part", PART_KEYS, &(thud_part){.transform = thud_transform_at(thud_xyz(0, 0, 0))});
    assert_agrees("mesh", MESH_KEYS, &mesh);
    assert_agrees("model", MODEL_KEYS, &model);
    assert_agrees("height_field", HEIGHT_FIELD_KEYS, NULL);
    assert_agrees("move", MOVE_KEYS, &move);
    assert_agrees("joint", JOINT_KEYS, &joint);
    assert_agrees("motor", MOTOR_KEYS, &joint.motor);
    assert_agrees("spring", SPRING_KEYS, &joint.spring);
    assert_agrees("character", CHARACTER_KEYS, &character);
    assert_agrees("input", INPUT_KEYS, &(thud_input){0});
    thud_material_def material = thud_material_defaults();
    thud_water_def water = thud_water_defaults();
    thud_field_def field = thud_field_defaults();
    thud_explosion_def explosion = thud_explosion_defaults();
    thud_vehicle_def vehicle = thud_vehicle_defaults();
    thud_wheel_def wheel = thud_wheel_defaults();
    assert_agrees("axes", AXES_KEYS, NULL);
    assert_agrees("axis", AXIS_KEYS, NULL);
    assert_agrees("drive", DRIVE_KEYS, &joint.drive);
    assert_agrees("frame", FRAME_KEYS, &joint.frame_a);
    assert_agrees("level", LEVEL_KEYS, &model);
    assert_agrees("material", MATERIAL_KEYS, &material);
    assert_agrees("water", WATER_KEYS, &water);
    assert_agrees("field", FIELD_KEYS, &field);
    assert_agrees("explosion", EXPLOSION_KEYS, &explosion);
    assert_agrees("vehicle", VEHICLE_KEYS, &vehicle);
    assert_agrees("wheel", WHEEL_KEYS, &wheel);
    assert_agrees("driver", DRIVER_KEYS, &(thud_vehicle_input){0});
    json_decref(schema);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_schema_and_the_reader_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
