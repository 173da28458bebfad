// Runs the sections that are named on the command line, or all of them, and prints one Markdown table.
#include "bench.h"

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

static bool read_option(Bench *bench, const char *option, const char *value) {
    char *end = NULL;
    double number = strtod(value, &end);
    bool positive = *end == '\0' && number > 0 && number <= 1e6;
    if (strcmp(option, "--model") == 0) {
        bench->model = value;
    } else if (strcmp(option, "--scale") == 0 && positive) {
        bench->model_scale = (float)number;
    } else if (strcmp(option, "--size") == 0 && positive) {
        bench->size = (float)number;
    } else if (strcmp(option, "--clock") == 0) {
        bench->cpu_time = strcmp(value, "cpu") == 0;
        return bench->cpu_time || strcmp(value, "wall") == 0;
    } else if (strcmp(option, "--laps") == 0 && positive && number >= 1) {
        bench->laps = (int)number;
    } else if (strcmp(option, "--simd") == 0) {
        bench->simd = THUD_SIMD_AUTO;
        while (thud_simd_name(bench->simd) && strcmp(thud_simd_name(bench->simd), value) != 0) bench->simd++;
        return thud_simd_name(bench->simd) && thud_simd_supported(bench->simd);
    } else {
        return false;
    }
    return true;
}

static bool choose_section(const char *name, bool *chosen) {
    for (size_t i = 0; i < BENCH_COUNT(SECTIONS); i++)
        if (strcmp(SECTIONS[i].name, name) == 0) return chosen[i] = true;
    return false;
}

int main(int count, char **words) {
    Bench bench = {.model_scale = 1, .laps = 7, .size = 1};
    bool chosen[BENCH_COUNT(SECTIONS)] = {false}, all = true;
    for (int i = 1; i < count; i++) {
        if (strcmp(words[i], "--help") == 0) {
            print_usage(stdout);
            return 0;
        }
        if (choose_section(words[i], chosen)) {
            all = false;
        } else if (i + 1 < count && read_option(&bench, words[i], words[i + 1])) {
            i++;
        } else {
            (void)fprintf(stderr, "thud_bench: '%s' is unknown, or its value is missing or can't be used\n", words[i]);
            print_usage(stderr);
            return 2;
        }
    }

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
