#include "scene/keys.h"
#include "scene/scene.h"

static bool read_wheels(Reader *reader, const Value *list, thud_vehicle_def *def) {
    def->wheel_count = json_array_size(list->json);
    thud_wheel_def *wheels = arena_allocate(&reader->scratch, def->wheel_count, sizeof *wheels);
    def->wheels = wheels;
    if (!wheels) return value_fail_memory(list);
    for (size_t i = 0; i < def->wheel_count; i++) {
        Value wheel = value_item(list, i);
        wheels[i] = thud_wheel_defaults();
        if (!value_read_keys(&wheel, WHEEL_KEYS, &wheels[i]) || !value_require(&wheel, "radius")) return false;
    }
    return value_check_list(list) && (def->wheel_count || value_fail(list, " is empty, but a vehicle needs a wheel"));
}

static bool read_vehicle(Reader *reader, const Value *vehicle) {
    thud_scene *scene = reader->scene;
    thud_vehicle_def def = thud_vehicle_defaults();
    Value body = value_member(vehicle, "body"), wheels = value_member(vehicle, "wheels"),
          gears = value_member(vehicle, "gears");
    if (!value_read_keys(vehicle, VEHICLE_KEYS, &def) || !value_require(vehicle, "body") ||
        !value_require(vehicle, "wheels") || !read_reference(scene, &body, &def.body) ||
        !read_wheels(reader, &wheels, &def) || !value_check_list(&gears))
        return false;
    if (json_array_size(gears.json) > THUD_MAX_GEARS)
        return value_fail(&gears, " may have at most %d top speeds", THUD_MAX_GEARS);
    if (gears.json && !value_read_floats(&gears, json_array_size(gears.json), def.gears)) return false;
    if (thud_vehicle_exists(scene->world, (thud_vehicle){def.body})) return value_fail(&body, " is a vehicle already");
    if (!thud_vehicle_create(scene->world, &def).body.id)
        return value_forward_world(vehicle, scene->world, VEHICLE_KEYS);
    size_t entity = (size_t)json_integer_value(json_object_get(scene->entity_names, json_string_value(body.json)));
    return read_driver_inputs(reader, vehicle, entity, def);
}

bool read_vehicles(Reader *reader, const Value *list) {
    for (size_t i = 0; i < json_array_size(list->json); i++) {
        Value vehicle = value_item(list, i);
        if (!read_vehicle(reader, &vehicle)) return false;
    }
    return value_check_list(list);
}
