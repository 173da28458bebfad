// The `thud` command.
#include "run/run.h"
#ifdef HAS_WINDOW
#include "window/commands.h"
#endif

#include <stdio.h>
#include <string.h>

static const char USAGE[] = "Thud, a 3D game physics engine.\n"
                            "\n"
                            "Usage:\n"
                            "  thud play [SCENE or MODEL]   walk through a level, or play the built-in course\n"
                            "  thud view [SCENE or MODEL]   watch a scene, pause it and drag its bodies\n"
                            "  thud run SCENE --steps N     simulate without a window, and print JSON Lines\n"
                            "  thud --version               print the version\n"
                            "  thud --help                  print this\n"
                            "\n"
                            "`thud COMMAND --help` lists a command's options.\n";

static int window_command(int argc, char **argv) {
#ifdef HAS_WINDOW
    return strcmp(argv[0], "play") ? view_command(argc, argv) : play_command(argc, argv);
#else
    (void)argc;
    return complain("this build has no `%s`: install GLFW, libepoxy, cglm and stb, and build again", argv[0]);
#endif
}

int main(int argc, char **argv) {
    if (argc < 2) {
        (void)fputs(USAGE, stderr);
        return EXIT_BAD_INPUT;
    }
    const char *command = argv[1];
    if (argc == 3 && !strcmp(command, "help") && strcmp(argv[2], "help") != 0) {
        static char help[] = "--help";
        command = argv[1] = argv[2];
        argv[2] = help;
    }
    if (!strcmp(command, "run")) return run_command(argc - 1, argv + 1);
    if (!strcmp(command, "play") || !strcmp(command, "view")) return window_command(argc - 1, argv + 1);
    if (!strcmp(command, "--help") || !strcmp(command, "-h") || !strcmp(command, "help"))
        return fputs(USAGE, stdout) < 0;
    if (!strcmp(command, "--version")) return printf("thud %s\n", thud_version()) < 0;
    return complain("\"%s\" is no command: use play, view or run, or see `thud --help`", command);
}
