// Characters of random builds wander through random triangles and solids. The world's queries, which share no code
// with the controller's kernels, judge every step.
#include "support/yard.h"

#include <stdlib.h>

enum { SOUP_TRIANGLES = 400, WANDERERS = 6, WANDER_STEPS = 400 };
#define SOUP_HALF 5.F

typedef struct Wanderer {
    thud_character character;
    thud_character_def def;
    thud_character_state last;
    thud_input input;
    int idle, hung;
} Wanderer;

// Triangles from slivers to walls, half of them nearly level, on a plane and within bounds.
static Yard yard_of_soup(Chance *chance, thud_simd simd) {
    thud_world_def world = thud_world_defaults();
    world.simd = simd;
    Yard yard = {.world = thud_world_create(&world, NULL), .rate = 60};
    assert_ok(thud_world_set_bounds(yard.world, -SOUP_HALF, -SOUP_HALF, SOUP_HALF, SOUP_HALF));
    yard_add(&yard, def_of(thud_plane(), thud_xyz(0, 0, 0)));
    static thud_vec3 corners[3 * SOUP_TRIANGLES];
    uint32_t count = 20 + chance_below(chance, SOUP_TRIANGLES - 20);
    float height = chance_between(chance, 0.1F, 0.8F);
    for (uint32_t i = 0; i < count; i++) {
        thud_vec3 centre = chance_vector(chance, SOUP_HALF);
        centre.y = fabsf(centre.y) * height * height;
        float size = chance_between(chance, 0.1F, 1.2F);
        for (uint32_t k = 0; k < 3; k++) {
            thud_vec3 offset = chance_vector(chance, size * size);
            corners[3 * i + k] = thud_add(centre, thud_xyz(offset.x, offset.y * (i & 1 ? 1 : 0.2F), offset.z));
        }
        if (i % 16 == 0) corners[3 * i + 2] = thud_add(corners[3 * i], chance_vector(chance, 1e-4F));
    }
    yard_add(&yard, def_of(soup_shape(corners, count), thud_xyz(0, 0, 0)));
    for (int i = 0; i < 6; i++) {
        thud_body_def def = def_of(i % 3 ? thud_box(1, 1, 1) : thud_capsule(0.4F, 1), chance_vector(chance, SOUP_HALF));
        def.position.y = 0;
        def.rotation = chance_rotation(chance);
        def.scale = thud_add(thud_xyz(1, 1, 1), chance_vector(chance, 0.7F));
        yard_add(&yard, def);
    }
    return yard;
}

static Wanderer add_wanderer(Yard *yard, Chance *chance) {
    Wanderer wanderer = {.def = thud_character_defaults()};
    wanderer.def.ghost = true;
    wanderer.def.radius = chance_between(chance, 0.1F, 0.6F);
    wanderer.def.height = 2 * wanderer.def.radius + chance_between(chance, 0, 1.5F);
    wanderer.def.step_height = wanderer.def.height * chance_between(chance, 0, 0.4F);
    wanderer.def.max_slope = DEGREES(chance_between(chance, 25, 70));
    wanderer.def.eye_depth = 0;
    thud_vec3 start = chance_vector(chance, SOUP_HALF - 1);
    wanderer.character = yard_character(yard, wanderer.def, thud_xyz(start.x, 5, start.z));
    wanderer.last = thud_character_get_state(yard->world, wanderer.character);
    return wanderer;
}

static void steer_wanderer(const Yard *yard, Wanderer *wanderer, Chance *chance) {
    static const float speeds[] = {0, 0, 0.5F, 3, 5, 9, 40};
    wanderer->input.jump = chance_below(chance, 60) == 0;
    if (chance_below(chance, 30) == 0) {
        float speed = speeds[chance_below(chance, 7)];
        wanderer->input.move = chance_vector(chance, speed);
        wanderer->input.crouch = chance_below(chance, 4) == 0;
    }
    assert_ok(thud_character_steer(yard->world, wanderer->character, wanderer->input));
}

// NULL if all is well.
static const char *judge_wanderer(const Yard *yard, Wanderer *wanderer) {
    thud_character_state now = thud_character_get_state(yard->world, wanderer->character), last = wanderer->last;
    wanderer->last = now;
    const thud_filter level = {.kinds = THUD_FIND_STATIC};
    float radius = wanderer->def.radius, wish = hypotf(wanderer->input.move.x, wanderer->input.move.z) / 60;
    thud_transform middle = thud_transform_at(thud_add(now.position, thud_xyz(0, now.height / 2, 0)));
    thud_vec3 move = thud_sub(now.position, last.position), centre = thud_add(last.position, thud_xyz(0, radius, 0));
    bool walks = last.grounded && now.grounded && !wanderer->input.jump;
    wanderer->idle = walks && wish == 0 ? wanderer->idle + 1 : 0;
    wanderer->hung = !now.grounded && thud_length(move) < 1e-4F ? wanderer->hung + 1 : 0;

    if (thud_overlap(yard->world, thud_capsule(radius, now.height), middle, &level, NULL, 0)) return "inside";
    if (thud_length(move) > 0 && thud_length(move) < radius &&
        thud_cast_ray_any(yard->world, (thud_ray){centre, move, thud_length(move)}, &level))
        return "through";
    if (wanderer->idle > 2 && thud_length(move) > 0) return "creeping";
    if (wanderer->hung > 20) return "hung";
    if (walks && hypotf(move.x, move.z) > 1.05F * wish + 0.03F) return "jolted";
    middle.position.y -= radius / 2;
    if (now.grounded &&
        !thud_overlap(yard->world, thud_capsule(radius + 0.02F, now.height + radius), middle, &level, NULL, 0))
        return "floating";
    return NULL;
}

// With `rewinds`, the world is restored now and then, which empties what the characters keep of the level.
static uint64_t wander(uint64_t seed, thud_simd simd, bool rewinds, float *distance) {
    Chance chance = {seed};
    Yard yard = yard_of_soup(&chance, simd);
    Wanderer wanderers[WANDERERS];
    for (int i = 0; i < WANDERERS; i++) wanderers[i] = add_wanderer(&yard, &chance);
    for (int step = 0; step < WANDER_STEPS; step++) {
        for (int i = 0; i < WANDERERS; i++) steer_wanderer(&yard, &wanderers[i], &chance);
        if (rewinds && step % 3 == 0) {
            size_t size = thud_world_snapshot_size(yard.world);
            void *buffer = malloc(size);
            assert_ok(thud_world_snapshot(yard.world, buffer, size));
            run_steps(yard.world, step % 2);
            assert_ok(thud_world_restore(yard.world, buffer, size));
            free(buffer);
        }
        run_steps(yard.world, 1);
        for (int i = 0; i < WANDERERS; i++) {
            thud_vec3 from = wanderers[i].last.position;
            const char *fault = judge_wanderer(&yard, &wanderers[i]);
            if (fault) fail_msg("seed %d, character %d is %s in step %d", (int)seed, i, fault, step);
            *distance += thud_length(thud_sub(wanderers[i].last.position, from));
        }
    }
    uint64_t hash = thud_world_hash(yard.world);
    yard_close(&yard);
    return hash;
}

static void never_enters_crosses_creeps_or_hangs(void **state) {
    (void)state;
    const char *more = getenv("THUD_SOUPS");
    uint64_t soups = more ? strtoul(more, NULL, 10) : 30;
    float distance = 0;
    for (uint64_t seed = 1; seed <= soups; seed++) wander(seed, THUD_SIMD_AUTO, false, &distance);
    assert_true(distance > 10 * WANDERERS * (float)soups);
}

static void is_the_same_on_every_instruction_set_and_after_a_rewind(void **state) {
    (void)state;
    float distance = 0;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        uint64_t expected = wander(seed, THUD_SIMD_SCALAR, false, &distance);
        for (int simd = THUD_SIMD_SCALAR; simd <= THUD_SIMD_SIMD128; simd++)
            if (thud_simd_supported((thud_simd)simd))
                assert_true(wander(seed, (thud_simd)simd, simd & 1, &distance) == expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(never_enters_crosses_creeps_or_hangs),
        cmocka_unit_test(is_the_same_on_every_instruction_set_and_after_a_rewind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
