// Messages on standard error. Each is one line, with control characters escaped.
#ifndef COMMAND_REPORT_H
#define COMMAND_REPORT_H

#include <thud/io.h>

enum { EXIT_BAD_INPUT = 2 };

// Gives EXIT_BAD_INPUT.
#ifdef __GNUC__
__attribute__((format(printf, 1, 2)))
#endif
int report(const char *format, ...);
// Gives the exit status that suits the error.
int report_error(const thud_error *error);
// Flushes standard output, and gives the exit status: a failure if anything could not be written.
int finish_output(void);

#endif
