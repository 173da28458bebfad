#include "base/threads.h"

#include <time.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOGDI
#define NOMINMAX
#include <windows.h>
#else
#include <pthread.h>
#include <sched.h>
#endif
#if defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>
#endif

enum { TURNS_BEFORE_YIELDING = 400 };

typedef struct Hand {
    Crew *crew;
    uint32_t number;
#ifdef _WIN32
    HANDLE thread;
#else
    pthread_t thread;
#endif
} Hand;

struct Crew {
    void (*work)(void *context, Crew *crew, uint32_t number);
    void *context;
    uint32_t count;
    Hand hands[THUD_MAX_THREADS];
#ifdef _WIN32
    SRWLOCK lock;
    CONDITION_VARIABLE woken;
#else
    pthread_mutex_t lock;
    pthread_cond_t woken;
#endif
};

#ifdef _WIN32
static DWORD WINAPI run_hand(void *argument) {
    Hand *hand = argument;
    hand->crew->work(hand->crew->context, hand->crew, hand->number);
    return 0;
}
static void open_crew(Crew *crew) { InitializeSRWLock(&crew->lock), InitializeConditionVariable(&crew->woken); }
static void close_crew(Crew *crew) { (void)crew; }
static bool start_hand(Hand *hand) { return (hand->thread = CreateThread(NULL, 0, run_hand, hand, 0, NULL)) != NULL; }
static void join_hand(Hand *hand) { WaitForSingleObject(hand->thread, INFINITE), CloseHandle(hand->thread); }
static void lock_crew(Crew *crew) { AcquireSRWLockExclusive(&crew->lock); }
static void unlock_crew(Crew *crew) { ReleaseSRWLockExclusive(&crew->lock); }
static void await_crew(Crew *crew) { SleepConditionVariableSRW(&crew->woken, &crew->lock, INFINITE, 0); }
static void signal_crew(Crew *crew) { WakeAllConditionVariable(&crew->woken); }
static void yield_processor(void) { SwitchToThread(); }

double wall_clock_seconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks), QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}
#else
static void *run_hand(void *argument) {
    Hand *hand = argument;
    hand->crew->work(hand->crew->context, hand->crew, hand->number);
    return NULL;
}
static void open_crew(Crew *crew) {
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->woken, NULL);
}
static void close_crew(Crew *crew) {
    pthread_mutex_destroy(&crew->lock);
    pthread_cond_destroy(&crew->woken);
}
static void join_hand(Hand *hand) { pthread_join(hand->thread, NULL); }
static void lock_crew(Crew *crew) { pthread_mutex_lock(&crew->lock); }
static void unlock_crew(Crew *crew) { pthread_mutex_unlock(&crew->lock); }
static void await_crew(Crew *crew) { pthread_cond_wait(&crew->woken, &crew->lock); }
static void signal_crew(Crew *crew) { pthread_cond_broadcast(&crew->woken); }
static void yield_processor(void) { sched_yield(); }

static bool start_hand(Hand *hand) {
    // Some C libraries give a thread as little as 128 KiB unless asked.
    enum { STACK_BYTES = 2 << 20 };
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(&hand->thread, &attributes, run_hand, hand) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

double wall_clock_seconds(void) {
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
#endif

Crew *crew_start(Allocator *allocator, uint32_t count, void (*work)(void *context, Crew *crew, uint32_t number),
                 void *context, bool *complete) {
    Crew *crew = allocate_bytes(allocator, sizeof *crew);
    if (!crew) return NULL;
    *crew = (Crew){.work = work, .context = context};
    open_crew(crew);
    for (; crew->count < count; crew->count++) {
        crew->hands[crew->count] = (Hand){.crew = crew, .number = crew->count + 1};
        if (!start_hand(&crew->hands[crew->count])) break;
    }
    *complete = crew->count == count;
    return crew;
}

void crew_finish(Allocator *allocator, Crew *crew) {
    for (uint32_t i = 0; i < crew->count; i++) join_hand(&crew->hands[i]);
    close_crew(crew);
    release_bytes(allocator, crew, sizeof *crew);
}

void crew_sleep(Crew *crew, Atomic *signal, uint32_t seen) {
    lock_crew(crew);
    while (shared_load(signal) == seen) await_crew(crew);
    unlock_crew(crew);
}

void crew_wake(Crew *crew) {
    lock_crew(crew);
    signal_crew(crew);
    unlock_crew(crew);
}

void wait_briefly(uint32_t turns) {
    if (turns >= TURNS_BEFORE_YIELDING) yield_processor();
#if defined(__x86_64__) || defined(_M_X64)
    _mm_pause();
#endif
}
