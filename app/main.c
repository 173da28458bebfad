// The `thud` command.
#include "command/commands.h"
#include "command/report.h"

#include <stdio.h>
#include <string.h>

#ifdef HAS_WINDOW
#define WITH_WINDOW(command) command
#else
#define WITH_WINDOW(command) NULL
#endif

typedef struct CommandInfo {
    Command command;
    const char *name, *arguments, *summary, *description;
    int (*run)(const Options *options);
} CommandInfo;

static const CommandInfo COMMANDS[] = {
    {COMMAND_PLAY, "play", "[SCENE or MODEL]", "walk through a level, or play the built-in course",
     "Walks through a level in first person; with none, plays the built-in course.\n"
     "`thud play playground` has a car, a pool, a small planet and things to throw.\n"
     "Without a display, a bot plays the course and a picture is saved.",
     WITH_WINDOW(play_command)},
    {COMMAND_VIEW, "view", "[SCENE or MODEL]", "watch a scene, pause it and drag its bodies",
     "Shows a level in the testbed; with none, the pyramid.\n"
     "Built in: pyramid, dominoes, seesaw, bridge, ragdolls, course, playground.",
     WITH_WINDOW(view_command)},
    {COMMAND_RUN, "run", "SCENE --steps N", "simulate without a window, and print JSON Lines",
     "Simulates a scene file. Prints a line of JSON with the state of each named body and\n"
     "character after the last step, then one with a summary.",
     run_command},
    {COMMAND_INSPECT, "inspect", "SCENE or MODEL", "list a file's nodes, materials and bodies",
     "Lists a model's nodes, triangles, sizes, materials and properties, and the bodies and\n"
     "joints that Thud makes of them.",
     inspect_command},
};

enum { COMMAND_COUNT = sizeof COMMANDS / sizeof *COMMANDS };

static void print_usage(FILE *to) {
    (void)fputs("Thud, a 3D game physics engine.\n\nUsage:\n", to);
    for (const CommandInfo *info = COMMANDS; info < COMMANDS + COMMAND_COUNT; info++)
        (void)fprintf(to, "  thud %s %-*s %s\n", info->name, 22 - (int)strlen(info->name), info->arguments,
                      info->summary);
    (void)fputs("  thud --version               print the version\n"
                "  thud --help                  print this\n"
                "\n"
                "`thud COMMAND --help` lists a command's options.\n",
                to);
}

static int print_help(const CommandInfo *info) {
    printf("Usage: thud %s %s [options]\n\n%s\n\n", info->name, info->arguments, info->description);
    options_print(info->command);
    printf("\nExit status: 0 on success, 2 for bad input, 1 for any other failure.\n");
    return finish_output();
}

static int start(const CommandInfo *info, int argc, char **argv) {
    Options options;
    int status = options_parse(&options, info->command, argc, argv);
    if (status) return status;
    if (options.help) return print_help(info);
    if (info->run) return info->run(&options);
    return report("this build has no `%s`: install GLFW, libepoxy, cglm and stb, and build again", info->name);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    bool help_on_command = argc == 3 && !strcmp(argv[1], "help");
    const char *name = argv[help_on_command ? 2 : 1];
    for (const CommandInfo *info = COMMANDS; info < COMMANDS + COMMAND_COUNT; info++)
        if (!strcmp(name, info->name)) return help_on_command ? print_help(info) : start(info, argc - 1, argv + 1);
    if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help"))
        print_usage(stdout);
    else if (!strcmp(name, "--version"))
        printf("thud %s\n", thud_version());
    else
        return report("\"%s\" is no command: use play, view, run or inspect, or see `thud --help`", name);
    return finish_output();
}
