#include "view/testbed.h"

#include "view/panels.h"
#include "window/list.h"
#include "window/numbers.h"

#define ORBIT_A_COUNT 0.006f // Radians for each count of the mouse.
#define STEEPEST 1.5f        // Radians: just short of straight down.
#define WARNING_SECONDS 10.0f
#define SLOW_MOTION 0.15f

const DrawSwitch draw_switches[6] = {
    {GLFW_KEY_G, "G", "shapes", THUD_DRAW_SHAPES},
    {GLFW_KEY_C, "C", "contacts", THUD_DRAW_CONTACTS},
    {GLFW_KEY_J, "J", "joints", THUD_DRAW_JOINTS},
    {GLFW_KEY_B, "B", "bounds", THUD_DRAW_BOUNDS},
    {GLFW_KEY_W, "W", "sweeps", THUD_DRAW_SWEEPS},
    {GLFW_KEY_N, "N", "normals", THUD_DRAW_NORMALS | THUD_DRAW_SMOOTH_NORMALS},
};

static const char *const built_in[] = {"pyramid", "dominoes", "seesaw", "bridge", "ragdolls", "course", "playground"};

// From the scene's "camera" towards its "target"; or else so that all of it shows.
static Orbit first_orbit(const Level *level) {
    const thud_property *properties = thud_scene_properties(level->scene);
    thud_vec3 middle = lerp_points(level->extent.min, level->extent.max, 0.5f);
    thud_vec3 away =
        thud_scale(thud_xyz(0.4f, 0.35f, 0.65f), distance_between(level->extent.min, level->extent.max) + 2);
    thud_vec3 target = thud_property_vec3(properties, "target", middle);
    away = thud_sub(thud_property_vec3(properties, "camera", thud_add(target, away)), target);
    return (Orbit){target, atan2f(away.x, away.z), atan2f(away.y, hypotf(away.x, away.z)), thud_length(away)};
}

static bool open_level(Testbed *testbed, LevelSource source, thud_error *error) {
    Level fresh;
    if (!level_load(&fresh, source, error)) return false;
    if (source.path != testbed->level.source.path) testbed->orbit = first_orbit(&fresh);
    level_free(&testbed->level);
    testbed->level = fresh;
    testbed->drag = (Drag){0};
    testbed->watch = watch_start(&fresh);
    testbed->stage_count = 0;
    level_report(&fresh, testbed->warning, sizeof testbed->warning);
    thud_world_set_timing(fresh.world, true);
    return true;
}

static void note_stage_times(Testbed *testbed) {
    thud_stage last[MAX_STAGES];
    size_t count = thud_world_stages(testbed->level.world, last, MAX_STAGES);
    if (count > MAX_STAGES) count = MAX_STAGES;
    double fraction = count != testbed->stage_count || testbed->paused ? 1 : 0.08;
    for (size_t i = 0; i < count; i++) {
        testbed->stages[i].name = last[i].name;
        testbed->stages[i].seconds += (last[i].seconds - testbed->stages[i].seconds) * fraction;
    }
    testbed->stage_count = count;
}

bool testbed_start(Testbed *testbed, const Options *options, thud_error *error) {
    *testbed = (Testbed){.draw_flags = options->debug ? THUD_DRAW_SHAPES | THUD_DRAW_CONTACTS | THUD_DRAW_JOINTS : 0};
    if (!open_level(testbed, level_source(options, built_in[0]), error)) return false;
    testbed->scenery = scenery_create();
    for (uint64_t i = 0; i < options->steps; i++) {
        thud_world_step(testbed->level.world);
        note_stage_times(testbed);
    }
    testbed->paused = options->steps > 0;
    testbed_draw(testbed, options->width, options->height);
    return true;
}

void testbed_free(Testbed *testbed) {
    picture_free(&testbed->picture);
    scenery_free(&testbed->scenery);
    level_free(&testbed->level);
}

static void change_level(Testbed *testbed, const Input *input, float seconds) {
    LevelSource source = testbed->level.source;
    bool changed = watch_due(&testbed->watch, &testbed->level, seconds), wanted = input->pressed[GLFW_KEY_R];
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        if (!input->pressed[GLFW_KEY_1 + i]) continue;
        source.path = built_in[i];
        source.model = thud_model_defaults();
        wanted = true;
    }
    thud_error error;
    if (!changed && !wanted) return;
    if (!open_level(testbed, source, &error))
        watch_failed(&testbed->watch, &error);
    else if (changed)
        watch_succeeded(&testbed->watch, &testbed->level);
}

static void use_mouse(Testbed *testbed, const Input *input) {
    const Picture *picture = &testbed->picture;
    Orbit *orbit = &testbed->orbit;
    thud_world *world = testbed->level.world;
    thud_ray ray =
        picture_ray(picture, input->pointer_x * picture->overlay.width, input->pointer_y * picture->overlay.height);
    if (input->pressed[MOUSE(LEFT)] || !input->down[MOUSE(LEFT)]) drag_release(&testbed->drag, world);
    if (input->pressed[MOUSE(LEFT)] && !input->down[GLFW_KEY_LEFT_SHIFT]) drag_grab(&testbed->drag, world, ray);
    float zoom = expf(-0.12f * input->scroll);
    if (testbed->drag.joint.id) {
        testbed->drag.distance = clamp(testbed->drag.distance / zoom, 0.5f, 1e4f);
        drag_aim(&testbed->drag, world, ray);
        return;
    }
    bool held = (input->down[MOUSE(LEFT)] && !input->pressed[MOUSE(LEFT)]) || input->down[MOUSE(RIGHT)];
    if (input->down[MOUSE(MIDDLE)] || (held && input->down[GLFW_KEY_LEFT_SHIFT])) {
        thud_vec3 slide = thud_sub(thud_scale(picture->camera.up, input->motion_y),
                                   thud_scale(picture->camera.right, input->motion_x));
        orbit->target = thud_add(orbit->target, thud_scale(slide, orbit->distance / 700));
    } else if (held) {
        orbit->yaw -= input->motion_x * ORBIT_A_COUNT;
        orbit->pitch += input->motion_y * ORBIT_A_COUNT;
    }
    orbit->distance *= zoom;
}

void testbed_update(Testbed *testbed, const Input *input, float seconds) {
    const bool *pressed = input->pressed;
    testbed->seconds += seconds;
    change_level(testbed, input, seconds);
    use_mouse(testbed, input);
    for (size_t i = 0; i < COUNT_OF(draw_switches); i++)
        if (pressed[draw_switches[i].key]) testbed->draw_flags ^= draw_switches[i].flags;
    testbed->slow ^= pressed[GLFW_KEY_T];
    testbed->hide_panels ^= pressed[GLFW_KEY_H];
    testbed->paused ^= pressed[GLFW_KEY_SPACE] || pressed[GLFW_KEY_P];
    if (pressed[GLFW_KEY_S] || pressed[GLFW_KEY_PERIOD]) {
        testbed->paused = true;
        thud_world_step(testbed->level.world);
    } else if (!testbed->paused) {
        thud_world_advance(testbed->level.world, (double)(testbed->slow ? seconds * SLOW_MOTION : seconds));
    } else {
        return;
    }
    note_stage_times(testbed);
}

void testbed_draw(Testbed *testbed, int width, int height) {
    Picture *picture = &testbed->picture;
    Orbit *orbit = &testbed->orbit;
    orbit->pitch = clamp(orbit->pitch, -STEEPEST, STEEPEST);
    orbit->distance = clamp(orbit->distance, 0.2f, 1e5f);
    thud_vec3 away = {sinf(orbit->yaw) * cosf(orbit->pitch), sinf(orbit->pitch), cosf(orbit->yaw) * cosf(orbit->pitch)};
    picture_begin(picture, width, height);
    picture->camera = camera_looking_at(away, thud_xyz(0, 0, 0));
    picture->camera.position = thud_add(orbit->target, thud_scale(away, orbit->distance));
    picture->field_of_view = 48 * THUD_DEGREE;
    picture->reach = 2.4f * orbit->distance;
    picture->seconds = testbed->seconds;
    scenery_draw(&testbed->scenery, &testbed->level, (thud_body){0}, picture);
    scenery_draw_debug(&testbed->level, (thud_body){0}, testbed->draw_flags, orbit->target, 1.5f * orbit->distance,
                       picture);
    if (thud_joint_exists(testbed->level.world, testbed->drag.joint)) {
        thud_vec3 held = thud_joint_get_state(testbed->level.world, testbed->drag.joint).anchor_b;
        picture_halo(picture, (Halo){held, 0.01f * orbit->distance, INK_WHITE, 2.5f});
        picture_halo(picture, (Halo){testbed->drag.target, 0.015f * orbit->distance, INK_GOLD, 2.5f});
    }
    if (!testbed->hide_panels) panels_draw(testbed, &picture->overlay);
    float top = watch_draw(&testbed->watch, &picture->overlay, picture->overlay.height - 200);
    if (testbed->warning[0] && testbed->watch.since_load < WARNING_SECONDS && !testbed->hide_panels)
        overlay_banner(&picture->overlay, top, INK_NAVY, 1, testbed->warning);
}
