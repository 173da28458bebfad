// A band of turns sweeps along the row, each turn one place behind the one before, so that a place comes from memory
// once for all of them (Wonnacott, "Achieving Scalable Locality with Time Skewing", 2002). Several workers each take a
// stretch, which narrows by a place at each end in each turn. Then they fill the valleys between the stretches.
#include "base/wavefront.h"

// With fewer stretches for each worker, some would be left idle, so they all take one turn at a time.
enum { MIN_STRETCHES = 2, MAX_STRETCHES = 4 };

typedef struct Band {
    const Wavefront *wave;
    uint32_t first_turn, turns, stretches;
    bool backwards;
} Band;

// In the band's first turn it has the places from `begin` up to `end`. Each later turn adds the slopes to those.
typedef struct Trapezoid {
    int32_t begin, end, begin_slope, end_slope;
} Trapezoid;

static uint32_t place_at(const Band *band, int32_t at) {
    return band->backwards ? band->wave->places - 1 - (uint32_t)at : (uint32_t)at;
}

static void sweep_trapezoid(const Band *band, Trapezoid shape, uint32_t worker) {
    const Wavefront *wave = band->wave;
    int32_t turns = (int32_t)band->turns, first_lag = 0;
    // Only every other front has turns to take.
    int32_t front = shape.begin + (int32_t)((place_at(band, shape.begin) + band->first_turn + 1) % 2);
    for (; front < shape.end + (turns - 1) * (shape.end_slope + 1); front += 2) {
        while (front - first_lag >= shape.end + first_lag * shape.end_slope) first_lag++;
        for (int32_t lag = first_lag; lag < turns && front - lag >= shape.begin + lag * shape.begin_slope; lag++)
            wave->take(wave->context, place_at(band, front - lag), band->first_turn + (uint32_t)lag, worker);
    }
}

static int32_t start_of_stretch(const Band *band, uint32_t stretch) {
    return (int32_t)((uint64_t)band->wave->places * stretch / band->stretches);
}

static void sweep_stretch(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Band *band = context;
    sweep_trapezoid(
        band,
        (Trapezoid){start_of_stretch(band, begin), start_of_stretch(band, end), begin > 0, -(end < band->stretches)},
        worker);
}

static void sweep_valley(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)begin;
    int32_t bottom = start_of_stretch(context, end);
    sweep_trapezoid(context, (Trapezoid){bottom, bottom, -1, 1}, worker);
}

// Shortens the band if the row is too short for the workers to share in stretches.
static void share_band(Band *band) {
    Tasks *tasks = band->wave->tasks;
    uint32_t workers = tasks_worker_count(tasks), room = band->wave->places / (2 * band->turns);
    bool in_stretches = band->turns > 1 && room >= MIN_STRETCHES * workers;
    band->stretches = in_stretches ? min_u32(room, MAX_STRETCHES * workers) : (band->wave->places + 1) / 2;
    if (!in_stretches) band->turns = 1;
    // So that each worker keeps to its own end.
    band->backwards = false;
    tasks_for(tasks, band->stretches, 1, sweep_stretch, band);
    if (in_stretches) tasks_for(tasks, band->stretches - 1, 1, sweep_valley, band);
}

void run_wavefront(const Wavefront *wave, uint32_t first, uint32_t end) {
    Band band = {.wave = wave, .first_turn = first, .stretches = 1, .backwards = wave->backwards};
    for (; band.first_turn < end; band.first_turn += band.turns, band.backwards = !band.backwards) {
        band.turns = min_u32(end - band.first_turn, BAND_TURNS);
        if (wave->tasks)
            share_band(&band);
        else
            sweep_stretch(&band, 0, 1, 0);
    }
}
