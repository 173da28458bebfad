// A loop is cut into runs, and each worker has a share of them. It takes from the front of its own share, then from
// the back of the others'. The caller waits for runs, not for workers, so a thread that is late holds up nothing.
#include "base/tasks.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "base/threads.h"

enum { RUN_BITS = 16, MAX_RUNS = (1 << RUN_BITS) - 1, TURNS_BEFORE_SLEEPING = 2000 };

typedef struct Counter {
    Atomic count;
    char padding[CACHE_LINE - sizeof(Atomic)];
} Counter;

struct Tasks {
    Counter shares[THUD_MAX_THREADS]; // the next run, and above it the end
    Counter finished;
    Counter sleepers;
    Counter alarm; // changes to wake the sleepers
    // The loop. A worker reads it only while it holds a run, so it is never stale.
    TaskRange body;
    void *context;
    uint32_t count, grain, grains_in_run;

    uint32_t workers;
    Atomic stopping;
    thud_jobs jobs;
    Crew *crew;
};

static bool share_is_empty(uint32_t share) { return (share & MAX_RUNS) >= share >> RUN_BITS; }

static uint32_t claim_run(Atomic *share, bool own) {
    for (;;) {
        uint32_t seen = shared_load(share);
        if (share_is_empty(seen)) return NO_INDEX;
        if (shared_replace(share, seen, own ? seen + 1 : seen - (1U << RUN_BITS)))
            return own ? seen & MAX_RUNS : (seen >> RUN_BITS) - 1;
    }
}

static void run_grains(TaskRange body, void *context, uint64_t begin, uint64_t end, uint32_t grain, uint32_t worker) {
    for (; begin < end; begin += grain)
        body(context, (uint32_t)begin, (uint32_t)(begin + grain < end ? begin + grain : end), worker);
}

static void drain_shares(Tasks *tasks, uint32_t worker) {
    uint32_t done = 0;
    for (uint32_t i = 0; i < tasks->workers; i++) {
        Atomic *share = &tasks->shares[(worker + i) % tasks->workers].count;
        for (uint32_t run; (run = claim_run(share, i == 0)) != NO_INDEX; done++) {
            uint64_t span = (uint64_t)tasks->grain * tasks->grains_in_run, end = (run + 1) * span;
            run_grains(tasks->body, tasks->context, run * span, end < tasks->count ? end : tasks->count, tasks->grain,
                       worker);
        }
    }
    if (done) shared_add(&tasks->finished.count, done);
}

static void drain_as_job(void *tasks, uint32_t worker) {
    FloatMode mode = float_mode_enter();
    drain_shares(tasks, worker);
    float_mode_leave(mode);
}

static void serve_loops(void *context, Crew *crew, uint32_t worker) {
    Tasks *tasks = context;
    Atomic *share = &tasks->shares[worker].count;
    (void)float_mode_enter();
    for (uint32_t turns = 0; !shared_load(&tasks->stopping); turns++) {
        if (!share_is_empty(shared_load(share))) {
            drain_shares(tasks, worker);
            turns = 0;
        } else if (turns < TURNS_BEFORE_SLEEPING) {
            wait_briefly(turns);
        } else {
            uint32_t alarm = shared_load(&tasks->alarm.count);
            shared_swap(&tasks->sleepers.count, 1);
            if (share_is_empty(shared_load(share)) && !shared_load(&tasks->stopping))
                crew_sleep(crew, &tasks->alarm.count, alarm);
            turns = 0;
        }
    }
}

static void wake_workers(Tasks *tasks) {
    shared_swap(&tasks->sleepers.count, 0);
    shared_add(&tasks->alarm.count, 1);
    crew_wake(tasks->crew);
}

Tasks *tasks_create(Allocator *allocator, uint32_t workers, thud_jobs jobs, thud_error *error) {
    Tasks *tasks = allocate_bytes(allocator, sizeof *tasks);
    if (!tasks) {
        refuse_memory(error, "the world's workers");
        return NULL;
    }
    *tasks = (Tasks){.workers = workers, .jobs = jobs};
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
    if (!jobs.run) tasks->workers = 1;
#endif
    if (tasks->workers == 1 || jobs.run) return tasks;
    bool complete = false;
    tasks->crew = crew_start(allocator, workers - 1, serve_loops, tasks, &complete);
    if (complete) return tasks;
    if (tasks->crew)
        refuse(error, THUD_ERROR_SYSTEM, "threads is %u, but the system would not start so many", (unsigned)workers);
    else
        refuse_memory(error, "the world's threads");
    tasks_destroy(allocator, tasks);
    return NULL;
}

void tasks_destroy(Allocator *allocator, Tasks *tasks) {
    if (tasks && tasks->crew) {
        shared_swap(&tasks->stopping, 1);
        wake_workers(tasks);
        crew_finish(allocator, tasks->crew);
    }
    release_bytes(allocator, tasks, sizeof *tasks);
}

uint32_t tasks_worker_count(const Tasks *tasks) { return tasks->workers; }

void tasks_for(Tasks *tasks, uint32_t count, uint32_t grain, TaskRange body, void *context) {
    if (tasks->workers == 1 || count <= grain) {
        run_grains(body, context, 0, count, grain, 0);
        return;
    }
    uint32_t grains = (count - 1) / grain + 1;
    tasks->body = body;
    tasks->context = context;
    tasks->count = count;
    tasks->grain = grain;
    tasks->grains_in_run = (grains - 1) / MAX_RUNS + 1;
    uint32_t runs = (grains - 1) / tasks->grains_in_run + 1, sharers = min_u32(runs, tasks->workers);
    shared_store(&tasks->finished.count, 0);
    for (uint32_t i = sharers; i-- > 0;)
        shared_swap(&tasks->shares[i].count, runs * i / sharers | runs * (i + 1) / sharers << RUN_BITS);
    if (tasks->jobs.run)
        tasks->jobs.run(tasks->jobs.context, drain_as_job, tasks, sharers);
    else if (shared_load(&tasks->sleepers.count))
        wake_workers(tasks);
    drain_shares(tasks, 0);
    for (uint32_t turns = 0; shared_load(&tasks->finished.count) < runs; turns++) wait_briefly(turns);
}
