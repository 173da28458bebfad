// Whatever order a wavefront takes, it must be one that a plain loop over the turns could not be told from.
#include "base/wavefront.h"
#include "support/check.h"

enum { MAX_PLACES = 400 };

typedef struct Row {
    uint32_t places, first;
    uint32_t next[MAX_PLACES]; // the turn after the last that each place took
    uint32_t front, widest;    // the furthest place so far, and the most that a later turn was behind that
} Row;

static void check_turn(void *context, uint32_t place, uint32_t turn, uint32_t worker) {
    (void)worker;
    Row *row = context;
    assert_true(place < row->places && (place + turn) % 2 == 1);
    assert_int_equal(row->next[place], turn < row->first + 2 ? row->first : turn - 1);
    if (place > 0) assert_int_equal(row->next[place - 1], turn);
    if (place + 1 < row->places) assert_int_equal(row->next[place + 1], turn);
    row->next[place] = turn + 1;
    row->front = max_u32(row->front, place);
    row->widest = max_u32(row->widest, row->front - place);
}

// The last worker comes first, and takes what the others would have from its far end.
static void run_jobs_in_reverse(void *context, void (*job)(void *data, uint32_t index), void *data, uint32_t count) {
    (void)context;
    while (count-- > 0) job(data, count);
}

static Row run_row(Tasks *tasks, uint32_t places, uint32_t first, uint32_t end, bool backwards) {
    Row row = {.places = places, .first = first};
    for (uint32_t i = 0; i < places; i++) row.next[i] = first;
    run_wavefront(&(Wavefront){tasks, check_turn, &row, places, backwards}, first, end);
    for (uint32_t i = 0; i < places; i++) assert_int_equal(row.next[i], (i + end) % 2 ? end - 1 : end);
    return row;
}

static void each_turn_comes_once_and_between_those_of_its_neighbours(void **state) {
    (void)state;
    Chance chance = {1};
    Allocator allocator = allocator_from(NULL);
    for (int trial = 0; trial < 600; trial++) {
        uint32_t workers = chance_below(&chance, 5),
                 places = 2 + chance_below(&chance, trial % 2 ? 30 : MAX_PLACES - 2);
        uint32_t first = chance_below(&chance, 3), end = first + 1 + chance_below(&chance, 36);
        Tasks *tasks =
            workers ? tasks_create(&allocator, workers, (thud_jobs){.run = run_jobs_in_reverse}, NULL) : NULL;
        run_row(tasks, places, first, end, chance_below(&chance, 2));
        tasks_destroy(&allocator, tasks);
    }
}

static void one_band_keeps_within_a_window(void **state) {
    (void)state;
    assert_int_equal(run_row(NULL, 99, 0, BAND_TURNS, false).widest, BAND_TURNS - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_turn_comes_once_and_between_those_of_its_neighbours),
        cmocka_unit_test(one_band_keeps_within_a_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
