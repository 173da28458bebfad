// The commands of `thud`. Each gives the exit status.
#ifndef COMMAND_COMMANDS_H
#define COMMAND_COMMANDS_H

#include "command/options.h"

int run_command(const Options *options);
int inspect_command(const Options *options);
// These two are left out of a build without OpenGL.
int play_command(const Options *options);
int view_command(const Options *options);

#endif
