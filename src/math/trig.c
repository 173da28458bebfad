// Sine, cosine and arctangent from plain arithmetic, since each C library rounds its own differently.
// Taylor series in doubles, on ranges small enough that the error is far below a float's last place.
#include "math/vector.h"

static const double QUARTER_TURN = 1.57079632679489661923;

// The sine of angle + quarters * pi / 2.
static float shifted_sine(double angle, double quarters) {
    if (!(fabs(angle) < 1e15)) return NAN;
    double nearest = floor(angle / QUARTER_TURN + 0.5);
    double x = angle - nearest * QUARTER_TURN, s = x * x;
    uint64_t quadrant = (uint64_t)(int64_t)(nearest + quarters);
    double value =
        quadrant & 1
            ? 1 + s * (-1. / 2 + s * (1. / 24 + s * (-1. / 720 + s * (1. / 40320 + s * (-1. / 3628800)))))
            : x * (1 + s * (-1. / 6 + s * (1. / 120 + s * (-1. / 5040 + s * (1. / 362880 + s * (-1. / 39916800))))));
    return (float)(quadrant & 2 ? -value : value);
}

float thud_sin(float angle) { return shifted_sine((double)angle, 0); }
float thud_cos(float angle) { return shifted_sine((double)angle, 1); }

// For t from 0 to 1. Halving the angle twice brings t under 0.2.
static double small_arctangent(double t) {
    t /= 1 + sqrt(1 + t * t);
    t /= 1 + sqrt(1 + t * t);
    double s = t * t;
    return 4 * t * (1 + s * (-1. / 3 + s * (1. / 5 + s * (-1. / 7 + s * (1. / 9 + s * (-1. / 11))))));
}

float thud_atan2(float y, float x) {
    double across = fabs((double)x), up = fabs((double)y);
    if (across == 0 && up == 0) return 0;
    double angle = up > across ? QUARTER_TURN - small_arctangent(across / up) : small_arctangent(up / across);
    if (x < 0) angle = 2 * QUARTER_TURN - angle;
    return (float)(y < 0 ? -angle : angle);
}
