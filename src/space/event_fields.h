// The lists of fields that the reports and the event queue share. Events never change the simulation, so worlds that
// ask for different kinds have the same hash.
#ifndef SPACE_EVENT_FIELDS_H
#define SPACE_EVENT_FIELDS_H

// clang-format off
#define EVENT_LIST(F, U, B, C, T) \
    U(T, a, "a") U(T, b, "b") U(T, user_data_a, "user_data_a") U(T, user_data_b, "user_data_b") U(T, joint, "joint") \
    U(T, point, "point") U(T, normal, "normal") U(T, smooth_normal, "smooth_normal") U(T, speed, "speed") \
    U(T, impulse, "impulse") U(T, triangle, "triangle") U(T, material, "material") U(T, material_b, "material_b") \
    U(T, sensor, "sensor") U(T, triangle_b, "triangle_b") U(T, part, "part") U(T, part_b, "part_b") \
    U(T, slide_speed, "slide_speed")

#define TOUCH_RECORD_LIST(F, U, B, C, T) \
    U(T, touch.a, "touch.a") U(T, touch.b, "touch.b") U(T, touch.feature_a, "touch.feature_a") \
    U(T, touch.feature_b, "touch.feature_b") U(T, touch.point, "touch.point") U(T, touch.normal, "touch.normal") \
    U(T, touch.speed, "touch.speed") U(T, touch.impulse, "touch.impulse") U(T, generation_a, "generation_a") \
    U(T, generation_b, "generation_b") U(T, flags, "flags")
// clang-format on

#endif
