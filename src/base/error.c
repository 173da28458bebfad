#include "base/error.h"

#include "math/vector.h"

#include <stdarg.h>
#include <stdio.h>

static const float MIN_SCALE = 1e-6F, MAX_SCALE = 1e6F;

bool refuse(thud_error *error, thud_result code, const char *format, ...) {
    if (!error) return false;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->code = code;
    return false;
}

bool refuse_memory(thud_error *error, const char *purpose) {
    return refuse(error, THUD_ERROR_MEMORY, "out of memory for %s", purpose);
}

bool check_given(const void *pointer, const char *name, thud_error *error) {
    return pointer || refuse(error, THUD_ERROR_ARGUMENT, "%s is NULL", name);
}

bool check_tag(uint32_t tag, const char *defaults_function, thud_error *error) {
    return tag == DEF_TAG || refuse(error, THUD_ERROR_ARGUMENT, "def must start from %s()", defaults_function);
}

bool check_range(float value, float low, float high, const char *name, thud_error *error) {
    if (value >= low && value <= high) return true;
    return refuse(error, THUD_ERROR_ARGUMENT, "%s is %g, but must be a number from %g to %g", name, (double)value,
                  (double)low, (double)high);
}

static bool refuse_vector(Vec3 v, const char *name, const char *cause, float limit, thud_error *error) {
    return refuse(error, THUD_ERROR_ARGUMENT, "%s is (%g, %g, %g), but %s %g", name, (double)v.x, (double)v.y,
                  (double)v.z, cause, (double)limit);
}

bool check_vector(Vec3 v, float limit, const char *name, thud_error *error) {
    return v3_within(v, limit) || refuse_vector(v, name, "each part must be a finite number of at most", limit, error);
}

bool check_point(Vec3 point, const char *name, thud_error *error) {
    return check_vector(point, THUD_MAX_COORDINATE, name, error);
}

bool check_direction(Vec3 *direction, const char *name, thud_error *error) {
    if (!check_vector(*direction, FLT_MAX, name, error)) return false;
    float largest = v3_max_component(v3_abs(*direction));
    if (largest < FLT_MIN) return refuse(error, THUD_ERROR_ARGUMENT, "%s is zero, but must have a direction", name);
    // Scaled first only where squaring would overflow or vanish.
    if (largest > 1e15F || largest < 1e-15F) *direction = v3_scale(*direction, 1 / largest);
    *direction = v3_scale(*direction, 1 / v3_length(*direction));
    return true;
}

bool check_rotation(Quat *rotation, const char *name, thud_error *error) {
    float square = quat_dot(*rotation, *rotation);
    if (!(square > 1e-30F && square < 1e30F))
        return refuse(
            error, THUD_ERROR_ARGUMENT,
            "%s is (%g, %g, %g, %g), but must be a finite quaternion that is not zero; no turn is (0, 0, 0, 1)", name,
            (double)rotation->x, (double)rotation->y, (double)rotation->z, (double)rotation->w);
    // One that is unit already keeps its bits, so that reading a pose and writing it back changes nothing.
    if (fabsf(square - 1) > 1e-6F) *rotation = quat_normalize(*rotation);
    return true;
}

bool check_scale(Vec3 scale, const char *name, thud_error *error) {
    if (!check_vector(scale, MAX_SCALE, name, error)) return false;
    return v3_min_component(v3_abs(scale)) >= MIN_SCALE ||
           refuse_vector(scale, name, "no part may be zero, or smaller than", MIN_SCALE, error);
}

bool check_transform(Transform *transform, thud_error *error) {
    return check_point(transform->position, "position", error) &&
           check_rotation(&transform->rotation, "rotation", error) && check_scale(transform->scale, "scale", error);
}
