// How Thud's time and memory grow with the number of bodies, moving or not, and with one body's parts and contacts.
#include "rigid_scene.h"

#include <math.h>

enum { BYSTANDERS = 100000 };

// Bodies, counting a compound as its parts.
static double count_pieces(const RigidScene *scene) {
    double count = 0;
    for (size_t i = 0; i < scene->body_count; i++)
        count += fmax(1, (double)scene->shapes[scene->bodies[i].shape].part_count);
    return count;
}

static void race_ten_times(Bench *bench, const char *work, RigidScene (*make)(float size), float size) {
    RigidScene scenes[] = {make(size * bench->size), make(10 * size * bench->size)};
    RigidRun runs[2];
    Rival rivals[] = {{.name = "small"}, {.name = "large"}};
    for (int i = 0; i < 2; i++)
        runs[i] = (RigidRun){.bench = bench, .engine = &THUD_RIGID, .scene = &scenes[i], .threads = 1};
    rigid_race(bench, work, runs, rivals, 2);
    // Whole rows and columns make the growth not quite tenfold.
    double to_tenfold = 10 * count_pieces(&scenes[0]) / count_pieces(&scenes[1]);
    bench_figure(bench, work, "large", count_pieces(&scenes[1]), "bodies or parts");
    bench_at_most(bench, work, "growth in time", to_tenfold * rivals[1].best / rivals[0].best, 13);
    bench_at_most(bench, work, "growth in memory", to_tenfold * runs[1].peak_bytes / runs[0].peak_bytes, 10);
    for (int i = 0; i < 2; i++) scene_free(&scenes[i]);
}

static void race_bystanders(Bench *bench) {
    const char *work = "100,000 more beside a small pile";
    RigidScene scenes[] = {scene_pile(0.1F), scene_pile(0.1F), scene_pile(0.1F)};
    RigidRun runs[3];
    Rival rivals[] = {{.name = "none"}, {.name = "static"}, {.name = "asleep"}};
    scene_add_bystanders(&scenes[1], BYSTANDERS, BODY_STATIC);
    scene_add_bystanders(&scenes[2], BYSTANDERS, BODY_ASLEEP);
    // The first step takes in the new bodies, so it belongs to loading.
    for (int i = 0; i < 3; i++)
        runs[i] =
            (RigidRun){.bench = bench, .engine = &THUD_RIGID, .scene = &scenes[i], .threads = 1, .untimed_steps = 1};
    rigid_race(bench, work, runs, rivals, 3);
    bench_at_most(bench, work, "growth in time, static", rivals[1].best / rivals[0].best, 1.2);
    bench_at_most(bench, work, "growth in time, asleep", rivals[2].best / rivals[0].best, 1.2);
    for (int i = 0; i < 3; i++) scene_free(&scenes[i]);
}

void scaling_section(Bench *bench) {
    race_ten_times(bench, "ten times the walls", scene_walls, 0.3F);
    race_ten_times(bench, "ten times the pyramid", scene_pyramid, 0.3F);
    race_ten_times(bench, "ten times the pile", scene_pile, 0.3F);
    race_ten_times(bench, "ten times the terrain", scene_terrain, 0.3F);
    race_ten_times(bench, "ten times the net", scene_net, 0.3F);
    race_ten_times(bench, "ten times the ragdolls", scene_ragdolls, 0.3F);
    race_ten_times(bench, "ten times the chairs", scene_chairs, 0.3F);
    race_ten_times(bench, "ten times the branches", scene_branches, 0.3F);
    race_ten_times(bench, "ten times the contacts on one body", scene_raft, 0.3F);
    race_ten_times(bench, "ten times the parts", scene_grates, 0.3F);
    race_bystanders(bench);
}
