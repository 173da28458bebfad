// The commands that open a window. argv[0] is the command's name; each gives the exit status.
#ifndef WINDOW_COMMANDS_H
#define WINDOW_COMMANDS_H

int play_command(int argc, char **argv);
int view_command(int argc, char **argv);

#endif
