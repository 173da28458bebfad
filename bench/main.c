// Runs the sections that are named on the command line, or all of them, and prints one Markdown table.
#include "bench.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SECTION(name) void name##_section(Bench *bench);
#include "sections.inc"
#undef SECTION

static const struct {
    const char *name;
    void (*run)(Bench *bench);
} SECTIONS[] = {
#define SECTION(name) {#name, name##_section},
#include "sections.inc"
};

static void print_usage(FILE *to) {
    (void)fputs("usage: thud_bench [SECTION...] [--laps N] [--size S] [--simd LEVEL] [--clock wall|cpu]\n"
                "                  [--model FILE [--scale S]]\nsections:",
                to);
    for (size_t i = 0; i < BENCH_COUNT(SECTIONS); i++) (void)fprintf(to, " %s", SECTIONS[i].name);
    (void)fputs("\n", to);
}

enum { MODEL = 256, SCALE, SIZE, CLOCK, LAPS, SIMD, HELP };

static const struct option OPTIONS[] = {
    {"model", required_argument, NULL, MODEL}, {"scale", required_argument, NULL, SCALE},
    {"size", required_argument, NULL, SIZE},   {"clock", required_argument, NULL, CLOCK},
    {"laps", required_argument, NULL, LAPS},   {"simd", required_argument, NULL, SIMD},
    {"help", no_argument, NULL, HELP},         {0}};

static bool set_option(Bench *bench, int option, const char *value) {
    char *end = NULL;
    double number = strtod(value, &end);
    if (*end || !(number > 0 && number <= 1e6)) number = 0;
    switch (option) {
    case MODEL:
        bench->model = value;
        return true;
    case SCALE:
        bench->model_scale = (float)number;
        return number > 0;
    case SIZE:
        bench->size = (float)number;
        return number > 0;
    case CLOCK:
        bench->cpu_time = strcmp(value, "cpu") == 0;
        return bench->cpu_time || strcmp(value, "wall") == 0;
    case LAPS:
        bench->laps = (int)number;
        return number >= 1;
    default:
        bench->simd = THUD_SIMD_AUTO;
        while (thud_simd_name(bench->simd) && strcmp(thud_simd_name(bench->simd), value) != 0) bench->simd++;
        return thud_simd_name(bench->simd) && thud_simd_supported(bench->simd);
    }
}

static int refuse(const char *word, const char *cause) {
    if (word) (void)fprintf(stderr, "thud_bench: '%s' %s\n", word, cause);
    print_usage(stderr);
    return 2;
}

static bool choose_section(const char *name, bool *chosen) {
    for (size_t i = 0; i < BENCH_COUNT(SECTIONS); i++)
        if (strcmp(SECTIONS[i].name, name) == 0) return chosen[i] = true;
    return false;
}

int main(int count, char **words) {
    Bench bench = {.model_scale = 1, .laps = 7, .size = 1};
    for (int option; (option = getopt_long(count, words, "", OPTIONS, NULL)) != -1;) {
        if (option == HELP) {
            print_usage(stdout);
            return 0;
        }
        if (option == '?') return refuse(NULL, NULL); // getopt_long has said why
        if (!set_option(&bench, option, optarg)) return refuse(optarg, "is no value for its option here");
    }
    bool chosen[BENCH_COUNT(SECTIONS)] = {false}, all = optind == count;
    for (int i = optind; i < count; i++)
        if (!choose_section(words[i], chosen)) return refuse(words[i], "is no section");

    printf("Thud %s, instruction set %s. Best lap by %s time; the spread is how much slower the median lap was.\n\n",
           thud_version(), thud_simd_name(bench.simd), bench.cpu_time ? "processor" : "wall");
    bench_print_heading();
    for (size_t i = 0; i < BENCH_COUNT(SECTIONS); i++) {
        bench.section = SECTIONS[i].name;
        if (all || chosen[i]) SECTIONS[i].run(&bench);
    }
    printf("\nTargets missed: %d\n", bench.missed_targets);
    return 0;
}
