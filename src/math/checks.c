#include "math/checks.h"

static const float MIN_SCALE = 1e-6F, MAX_SCALE = 1e6F;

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
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "%s is (%g, %g, %g, %g), but must be a finite quaternion that is not zero; the identity rotation "
                      "is (0, 0, 0, 1)",
                      name, (double)rotation->x, (double)rotation->y, (double)rotation->z, (double)rotation->w);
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
