#include "projectile/corner.h"

// The square of the sine of about one degree. Sides nearer to parallel would multiply any error too far.
static const float MIN_CORNER_SPREAD = 3e-4F;
// A fraction of the largest lack, for rounding.
static const float CORNER_SLACK = 1e-3F;

// Gains exactly what is lacking along the one, two or three sides in `set`.
static bool meet_sides(const Corner *corner, uint32_t set, float amounts[CORNER_SIDES]) {
    uint32_t sides[3] = {0}, count = 0;
    Vec3 rows[3] = {{0}};
    float deficits[3] = {0};
    for (; set; set &= set - 1, count++) {
        sides[count] = lowest_bit(set);
        rows[count] = corner->normals[sides[count]];
        deficits[count] = corner->deficits[sides[count]];
    }
    if (count == 1) {
        amounts[sides[0]] = deficits[0];
        return deficits[0] >= 0;
    }
    if (count == 2) rows[2] = v3_normalize(v3_cross(rows[0], rows[1]));
    Mat3 duals = {v3_cross(rows[1], rows[2]), v3_cross(rows[2], rows[0]), v3_cross(rows[0], rows[1])};
    float volume = v3_dot(rows[0], duals.x);
    if (volume * volume < MIN_CORNER_SPREAD) return false;
    Vec3 change = mat3_apply(&duals, v3(deficits[0], deficits[1], deficits[2]));
    Vec3 fractions = v3_scale(mat3_apply_transposed(&duals, change), 1 / (volume * volume));
    for (uint32_t i = 0; i < count; i++) {
        if (v3_axis(fractions, i) < 0) return false;
        amounts[sides[i]] = v3_axis(fractions, i);
    }
    return true;
}

static bool meets_all_sides(const Corner *corner, uint32_t set, const float amounts[CORNER_SIDES], float slack) {
    Vec3 change = v3_splat(0);
    for (uint32_t i = 0; i < corner->count; i++) change = v3_add_scaled(change, corner->normals[i], amounts[i]);
    for (uint32_t i = 0; i < corner->count; i++)
        if (!(set >> i & 1) && v3_dot(change, corner->normals[i]) < corner->deficits[i] - slack) return false;
    return true;
}

bool corner_solve(const Corner *corner, float amounts[CORNER_SIDES]) {
    static const uint8_t sets_by_size[] = {1, 2, 4, 8, 3, 5, 6, 9, 10, 12, 7, 11, 13, 14};
    float largest = 0;
    for (uint32_t i = 0; i < corner->count; i++) largest = max_f(largest, corner->deficits[i]);
    memset(amounts, 0, CORNER_SIDES * sizeof *amounts);
    if (largest == 0) return true;
    for (size_t i = 0; i < COUNT_OF(sets_by_size); i++) {
        uint32_t set = sets_by_size[i];
        if (set >> corner->count) continue;
        if (meet_sides(corner, set, amounts) && meets_all_sides(corner, set, amounts, CORNER_SLACK * largest))
            return true;
        memset(amounts, 0, CORNER_SIDES * sizeof *amounts);
    }
    return false;
}
